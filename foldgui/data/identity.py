"""Finding rows again after their file was sorted or changed."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from foldgui.data.column import Column
from foldgui.data.dataset import Dataset


def same_rows(old: Dataset, rows: Sequence[int], new: Dataset) -> dict[int, int]:
    """Where `rows` of `old` are in `new`: by their cells, or else by an ID that no other row has."""
    shared = [c.name for c in old.columns if new.has(c.name) and new.column(c.name).kind == c.kind]
    ids = [column.name for column in old.ids if column.name in shared]
    moved: dict[int, int] = {}
    for names in filter(None, (shared, ids)):
        before, after = (_fingerprints([data.column(name) for name in names]) for data in (old, new))
        twins: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, prints in enumerate((before, after)):
            for row in np.flatnonzero(np.isin(prints, before[rows])).tolist():
                twins[int(prints[row])][side].append(row)
        for were, are in twins.values():
            if names is shared or len(were) == len(are) == 1:  # of equal rows, the first stays the first
                moved = dict(zip(were, are)) | moved
    return {row: moved[row] for row in rows if row in moved}


def _fingerprints(columns: Sequence[Column]) -> np.ndarray:
    prints = np.zeros(len(columns[0].values), np.uint64)
    for column in columns:
        if column.kind == "number":
            cells = np.where(column.gaps, np.inf, column.values.astype(np.float64)).view(np.uint64)
        else:
            cells = np.array([*map(hash, column.levels), 0], np.int64).view(np.uint64)[column.values]
        prints = (prints ^ cells) * np.uint64(0x9E3779B97F4A7C15)
        prints ^= prints >> np.uint64(32)
    return prints
