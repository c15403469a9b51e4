"""How far the target is the same within groups of rows."""

import numpy as np

from foldgui.data.column import Column


def agreement_within(target: Column, rows: np.ndarray, groups: np.ndarray) -> float:
    """1 if the rows of a group always share their target, and about 0 if they do so only as often as any two rows.

    `groups` (rows,) are numbered from 0. For classes this is a kappa, and for numbers an intraclass correlation.
    """
    values = target.values[rows]
    freedom = len(rows) - np.count_nonzero(np.bincount(groups))
    overall = _scatter(values, np.zeros_like(groups), bool(target.levels))
    if freedom == 0 or overall == 0:
        return 0.0
    return 1 - (_scatter(values, groups, bool(target.levels)) / freedom) / (overall / (len(rows) - 1))


def _scatter(values: np.ndarray, groups: np.ndarray, are_classes: bool) -> float:
    """The sum of squares about each group's mean; for classes, that of their indicators."""
    sizes = np.maximum(np.bincount(groups), 1)
    if are_classes:
        n_classes = int(values.max()) + 1
        cells, counts = np.unique(groups.astype(np.int64) * n_classes + values, return_counts=True)
        return float(len(values) - np.sum(counts**2 / sizes[cells // n_classes]))
    numbers = values / (np.abs(values).max() or 1)  # so that squares cannot overflow
    means = np.bincount(groups, numbers) / sizes
    return float(np.sum((numbers - means[groups]) ** 2))
