"""Finding rows again after their file was sorted or changed."""

from collections.abc import Sequence

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.data.column import Column
from foldgui.data.copies import mixed
from foldgui.data.dataset import Dataset


def row_moves(old: Dataset, new: Dataset, progress: Progress = silent) -> np.ndarray:
    """Where each row of `old` is in `new`, or -1: (old rows,).

    A row is known by its cells, or else by an ID that no other row has. Of equal rows, the first stays the first.
    """
    shared = [column.name for column in old.columns if new.has(column.name)]
    shared = [name for name in shared if new.column(name).kind == old.column(name).kind]
    moves = np.full(len(old), -1)
    if not shared:
        return moves
    before = fingerprints([old.column(name) for name in shared], stage(progress, 0, 0.45))
    after = fingerprints([new.column(name) for name in shared], stage(progress, 0.45, 0.9))
    before = mixed(before, _occurrences(before))
    progress(0.9, None)
    after = mixed(after, _occurrences(after))
    _, found, places = np.intersect1d(before, after, return_indices=True)
    moves[found] = places
    ids = [column.name for column in old.ids if column.name in shared]
    if ids and len(found) < len(old):
        progress(0.95, None)
        _match_by_id(moves, *(fingerprints([data.column(name) for name in ids]) for data in (old, new)))
    return moves


def fingerprints(columns: Sequence[Column], progress: Progress = silent) -> np.ndarray:
    """A number for each row that is equal just where the cells are, but for a chance of 2⁻⁶⁴: (rows,) uint64."""
    prints = np.zeros(len(columns[0].values), np.uint64)
    for done, column in enumerate(columns):
        progress(done / len(columns), None)
        if column.kind == "number":
            cells = np.where(column.gaps, np.inf, column.values.astype(np.float64) + 0.0)  # adding 0 turns -0 into 0
        else:
            cells = np.array([*map(hash, column.levels), 0], np.int64)[column.values]
        prints = mixed(prints, cells)
    return prints


def _occurrences(values: np.ndarray) -> np.ndarray:
    """For each value, how many equal ones come before it."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    counts = np.empty(len(values), np.int64)
    counts[order] = np.arange(len(values)) - np.searchsorted(ordered, ordered)
    return counts


def _match_by_id(moves: np.ndarray, old_ids: np.ndarray, new_ids: np.ndarray) -> None:
    """Fills in `moves` for the rows whose cells have changed."""
    old_rows = _rows_of_single_values(old_ids)
    new_rows = _rows_of_single_values(new_ids)
    _, in_old, in_new = np.intersect1d(old_ids[old_rows], new_ids[new_rows], return_indices=True)
    moves[old_rows[in_old]] = new_rows[in_new]


def _rows_of_single_values(values: np.ndarray) -> np.ndarray:
    _, first, counts = np.unique(values, return_index=True, return_counts=True)
    return first[counts == 1]
