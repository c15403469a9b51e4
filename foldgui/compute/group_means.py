"""The mean of each group of rows."""

import numpy as np

from foldgui.compute.jit import compiled, frozen


def group_means(x: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """(n_groups, columns) for `x` (rows, columns), whose rows are in `groups` (rows,). That of an empty one is 0."""
    sums = np.zeros((n_groups, x.shape[1]))
    _add_up(frozen(x), frozen(groups.astype(np.int64)), sums)
    sums /= np.maximum(np.bincount(groups, minlength=n_groups), 1)[:, None]
    return sums


@compiled
def _add_up(x: np.ndarray, groups: np.ndarray, sums: np.ndarray) -> None:
    """Add each row of `x` (rows, columns) to its group's in `sums` (groups, columns)."""
    for i in range(len(x)):
        for c in range(x.shape[1]):
            sums[groups[i], c] += x[i, c]
