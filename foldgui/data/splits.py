"""Seeded, stratified choices of rows, or of whole groups of them."""

from dataclasses import dataclass

import numpy as np

FEWEST_GROUPS = 5  # an ID with fewer values could not fill the five parts of a cross-validation
TIME_BLOCKS = 10  # that count as independent in an interval: two for each of those parts
# The share of the rows, on each side of a held-out stretch, that is not fitted on. Without it, independent random
# walks score 66%; with a tenth, up to 55%; with this, at most 52%.
TIME_GAP = 0.15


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
    has_copies: bool = False

    @staticmethod
    def of(strata: np.ndarray, of_rows: np.ndarray | None, has_copies: bool = False) -> "Groups":
        """Both arrays are (rows,). A group is in the stratum of its first row."""
        if of_rows is None:
            return Groups(strata, np.arange(len(strata)))
        _, first, of_rows = np.unique(of_rows, return_index=True, return_inverse=True)
        return Groups(strata[first], of_rows, has_copies)

    @property
    def are_single_rows(self) -> bool:
        return len(self.strata) == len(self.of_rows)

    def held_out(self, share: float, seed: int) -> np.ndarray:
        return held_out(self.strata, share, seed)[self.of_rows]

    def part_numbers(self, n_parts: int, seed: int) -> np.ndarray:
        return part_numbers(self.strata, n_parts, seed)[self.of_rows]

    def apart_from(self, is_held: np.ndarray) -> np.ndarray:
        """The mask of the rows that may be fitted on while those of the mask `is_held` are judged."""
        return ~is_held


@dataclass(frozen=True, eq=False, kw_only=True)
class TimeBlocks(Groups):
    """Each part is one stretch of time, and the test rows are the last."""

    places: np.ndarray  # (rows,) the share of the rows that are earlier

    @staticmethod
    def of_times(times: np.ndarray) -> "TimeBlocks":
        """`times` is (rows,). A row without one counts as the earliest."""
        times = np.nan_to_num(times, nan=-np.inf)
        places = np.searchsorted(np.sort(times), times) / max(len(times), 1)
        blocks = _stretches(places, TIME_BLOCKS)
        return TimeBlocks(np.zeros(blocks.max(initial=-1) + 1, np.int32), blocks, places=places)

    def held_out(self, share: float, seed: int) -> np.ndarray:
        return self.places >= 1 - share

    def part_numbers(self, n_parts: int, seed: int) -> np.ndarray:
        return _stretches(self.places, n_parts)

    def apart_from(self, is_held: np.ndarray) -> np.ndarray:
        held = self.places[is_held]
        is_far = (self.places < held.min() - TIME_GAP) | (self.places > held.max() + TIME_GAP)
        return is_far if is_far.any() else ~is_held


def _stretches(places: np.ndarray, count: int) -> np.ndarray:
    """Numbered from 0. There are fewer than `count` where many rows share a time."""
    return np.unique((places * count).astype(int), return_inverse=True)[1]
