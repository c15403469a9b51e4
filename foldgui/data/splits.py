"""Seeded, stratified choices of rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

FEWEST_GROUPS = 5  # an ID with fewer values could not fill five folds


def _dealt(strata: np.ndarray, seed: int) -> np.ndarray:
    """The rows stratum by stratum, shuffled within each."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    return shuffled[np.argsort(strata[shuffled], kind="stable")]


def held_out(strata: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask of `share` of each stratum. Every stratum keeps a row for training."""
    order = _dealt(strata, seed)
    # Rounding the running total, not each stratum, keeps the overall share right.
    chosen = np.diff(np.floor(np.arange(len(strata) + 1) * share + 0.5)) > 0
    starts = np.unique(strata[order], return_index=True)[1]
    chosen[starts[np.logical_and.reduceat(chosen, starts)]] = False
    mask = np.zeros(len(strata), bool)
    mask[order] = chosen
    return mask


def fold_numbers(strata: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's validation fold. Folds differ by at most one row, in all and in each stratum."""
    numbers = np.empty(len(strata), np.int64)
    numbers[_dealt(strata, seed)] = np.arange(len(strata)) % folds
    return numbers


@dataclass(frozen=True, eq=False)
class Units:
    """What is dealt out: single rows, or groups of rows that must stay together."""

    strata: np.ndarray  # of the units
    of_rows: np.ndarray  # each row's unit
    name: str = ""  # of the column that makes the groups; "" for single rows

    @staticmethod
    def of(strata: np.ndarray, ids: Mapping[str, np.ndarray]) -> "Units":
        """By the ID that makes the largest groups, if any repeats. A NaN is a group of its own."""
        units = Units(strata, np.arange(len(strata)))
        for name, values in ids.items():
            _, first, groups = np.unique(values, return_index=True, return_inverse=True, equal_nan=False)
            if FEWEST_GROUPS <= len(first) < len(units.strata):
                units = Units(strata[first], groups, name)
        return units

    def held_out(self, share: float, seed: int) -> np.ndarray:
        return held_out(self.strata, share, seed)[self.of_rows]

    def fold_numbers(self, folds: int, seed: int) -> np.ndarray:
        return fold_numbers(self.strata, folds, seed)[self.of_rows]
