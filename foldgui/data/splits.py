"""Seeded, stratified choices of rows. This is the one place that knows which rows must stay together."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

FEWEST_GROUPS = 5  # an ID with fewer values could not fill the five parts of a cross-validation


def _dealt(strata: np.ndarray, seed: int) -> np.ndarray:
    """The indices stratum by stratum, shuffled within each."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    return shuffled[np.argsort(strata[shuffled], kind="stable")]


def held_out(strata: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask (rows,) of `share` of each stratum. Every stratum keeps a row for training."""
    order = _dealt(strata, seed)
    # Rounding the running total, not each stratum, keeps the overall share right.
    chosen = np.diff(np.floor(np.arange(len(strata) + 1) * share + 0.5)) > 0
    starts = np.unique(strata[order], return_index=True)[1]
    chosen[starts[np.logical_and.reduceat(chosen, starts)]] = False
    mask = np.zeros(len(strata), bool)
    mask[order] = chosen
    return mask


def part_numbers(strata: np.ndarray, n_parts: int, seed: int) -> np.ndarray:
    """Each row's part in a cross-validation, (rows,). Parts differ by at most one row, in all and in each stratum."""
    numbers = np.empty(len(strata), np.int64)
    numbers[_dealt(strata, seed)] = np.arange(len(strata)) % n_parts
    return numbers


@dataclass(frozen=True, eq=False)
class Groups:
    """What is dealt out: rows that must stay together, or else each row on its own."""

    strata: np.ndarray  # (groups,)
    of_rows: np.ndarray  # (rows,) each row's group
    name: str = ""  # of the column that makes the groups; "" for single rows

    @staticmethod
    def of(strata: np.ndarray, ids: Mapping[str, np.ndarray]) -> "Groups":
        """By the ID that makes the largest groups, if any repeats. A NaN is a group of its own."""
        groups = Groups(strata, np.arange(len(strata)))
        for name, values in ids.items():
            _, first, of_rows = np.unique(values, return_index=True, return_inverse=True, equal_nan=False)
            if FEWEST_GROUPS <= len(first) < len(groups.strata):
                groups = Groups(strata[first], of_rows, name)
        return groups

    def held_out(self, share: float, seed: int) -> np.ndarray:
        return held_out(self.strata, share, seed)[self.of_rows]

    def part_numbers(self, n_parts: int, seed: int) -> np.ndarray:
        return part_numbers(self.strata, n_parts, seed)[self.of_rows]
