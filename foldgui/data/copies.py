"""Rows that are copies of each other, told from the repeats that coarse columns bring by chance."""

from collections.abc import Sequence

import numpy as np

from foldgui.data.agreement import agreement_within
from foldgui.data.column import Column

# Fewer copies than this share of the rows can move a score by at most a point, and change no split.
LEAST_SHARE = 0.01
LEAST_AGREEMENT = 0.5  # of the targets of equal rows. Different cases that only look alike leak nothing.
MOST_BY_CHANCE = 0.5  # of the repeats that shuffled columns may show too
PAIRS_IN_SAMPLE = 9  # that are expected at the least share, so that one sample in 8,000 shows none
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio: odd, and its bits have no pattern


def mixed(prints: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Fingerprints (rows,) of uint64, after one more column of any values of 64 bits."""
    prints = (prints ^ cells.view(np.uint64)) * _MIXER
    prints ^= prints >> np.uint64(32)
    return prints * _MIXER


def copies_among(features: Sequence[Column], target: Column | None, rows: np.ndarray) -> np.ndarray | None:
    """For each of `rows`, a number from 0 that it shares with its copies; None if there are too few to matter."""
    if not _has_repeats(features, _some(rows, np.sqrt(PAIRS_IN_SAMPLE / LEAST_SHARE * len(rows)))):
        return None
    groups = _equal_rows(features, rows)
    n_repeats = _n_repeats(groups)
    is_many = n_repeats > max(LEAST_SHARE * len(rows), 1)
    return groups if is_many and _are_copies(features, target, rows, groups) else None


def copied_rows(
    features: Sequence[Column], target: Column | None, training_rows: np.ndarray, test_rows: np.ndarray
) -> np.ndarray:
    """The numbers of the test rows that are copies of training rows."""
    none = test_rows[:0]
    pairs = PAIRS_IN_SAMPLE / LEAST_SHARE * len(training_rows)  # of a test row and a training row, in the samples
    some_test = _some(test_rows, np.sqrt(pairs))
    if not len(test_rows) or not _has_repeats(features, np.r_[some_test, _some(training_rows, pairs / len(some_test))]):
        return none
    rows = np.concatenate([training_rows, test_rows])
    groups = _equal_rows(features, rows)
    copied = test_rows[np.isin(groups[len(training_rows) :], groups[: len(training_rows)])]
    is_many = len(copied) > max(LEAST_SHARE * len(test_rows), 1)
    return copied if is_many and _are_copies(features, target, rows, groups) else none


def _some(rows: np.ndarray, count: float) -> np.ndarray:
    if count >= len(rows):
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, int(count) + 1, replace=False))


def _are_copies(features: Sequence[Column], target: Column | None, rows: np.ndarray, groups: np.ndarray) -> bool:
    by_chance = _n_repeats(_equal_rows(features, rows, shuffled=True))
    if by_chance > MOST_BY_CHANCE * _n_repeats(groups):
        return False
    return target is None or agreement_within(target, rows, groups) >= LEAST_AGREEMENT


def _n_repeats(groups: np.ndarray) -> int:
    return len(groups) - int(groups.max(initial=-1)) - 1


def _has_repeats(features: Sequence[Column], rows: np.ndarray) -> bool:
    return _n_repeats(_equal_rows(features, rows)) > 0


def _equal_rows(features: Sequence[Column], rows: np.ndarray, shuffled: bool = False) -> np.ndarray:
    """(rows,) numbers from 0, in the order in which they first appear, that are equal where all features are.

    Only the rows that are still tied look at further columns, so most tables take just a few. With `shuffled`, each
    cell comes from a random row.
    """
    rng = np.random.default_rng(0)
    prints = np.zeros(len(rows), np.uint64)
    tied = np.arange(len(rows))
    # In random order, as neighbouring columns, such as the pixels of a margin, say much the same.
    for count, index in enumerate(rng.permutation(len(features)), 1):
        sources = rng.choice(rows, len(tied)) if shuffled else rows[tied]
        cells = features[index].values[sources].astype(np.float64) + 0.0  # adding 0 turns -0 into 0
        cells[np.isnan(cells)] = np.inf
        prints[tied] = mixed(prints[tied], cells)
        if count.bit_count() == 1 or count == len(features):  # after 1, 2, 4 ... columns
            _, inverse, sizes = np.unique(prints[tied], return_inverse=True, return_counts=True)
            tied = tied[sizes[inverse] > 1]
        if not len(tied):
            return np.arange(len(rows))
    _, first, inverse = np.unique(prints[tied], return_index=True, return_inverse=True)
    originals = np.arange(len(rows))
    originals[tied] = tied[first][inverse]
    return np.unique(originals, return_inverse=True)[1]
