"""Exact nearest neighbours in few columns, by scipy's k-d tree."""

import numpy as np

MOST_COLUMNS = 11
LEAST_PAIRS = 2e7  # queries × rows


class TreeSearch:
    """A search among `x[rows]` under the Minkowski distance `p`. Equal distances go to the earlier of `rows`."""

    block = 4096  # queries at a time

    def __init__(self, x: np.ndarray, rows: np.ndarray, p: float) -> None:
        from scipy.spatial import cKDTree

        self._tree = cKDTree(x[rows], balanced_tree=False, compact_nodes=False)  # both make it quicker to build
        self._rows = rows.astype(np.int32)
        self._p = p

    @staticmethod
    def suits(x: np.ndarray, k: int, queries: int, p: float) -> bool:
        """A tree wins while the rows of `x` (rows, columns) outnumber the cells that a search has to visit."""
        rows, columns = x.shape
        if columns > MOST_COLUMNS or rows <= (k + 20) * 2 ** (columns + 2):
            return False
        if queries * rows <= LEAST_PAIRS or p not in (1, 2, np.inf):
            return False
        return bool(1e-30 < np.abs(x).max() < 1e30)  # far from where squares underflow or overflow

    def leaf_order(self, count: int) -> np.ndarray:
        """The `count` rows of `x` with near ones side by side, if the tree holds them all; else in their order."""
        return self._rows[self._tree.indices] if count == len(self._rows) else np.arange(count)

    def nearest(self, queries: np.ndarray, k: int, spare: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """The indices and distances, each (queries, k), of the rows nearest to `queries` (queries, columns).

        The tree gives tied rows in any order, so it is asked for `spare` more, to see where a tie ends.
        """
        asked = min(k + spare, len(self._rows))
        distances, in_tree = self._tree.query(queries, asked, p=self._p)
        distances = distances.reshape(len(queries), -1)
        in_tree = in_tree.reshape(len(queries), -1)
        tied = np.flatnonzero((distances[:, 1:] == distances[:, :-1]).any(axis=1))
        order = np.lexsort((in_tree[tied], distances[tied]))
        in_tree[tied] = np.take_along_axis(in_tree[tied], order, axis=1)
        indices = self._rows[in_tree[:, :k]]
        # A tie that reaches the end of the list may go on, so those queries ask for more.
        unsettled = np.flatnonzero(distances[:, k - 1] == distances[:, -1])
        if len(unsettled) and asked < len(self._rows):
            distinct, inverse = np.unique(queries[unsettled], axis=0, return_inverse=True)
            settled, _ = self.nearest(distinct, k, spare=asked + spare + 4)
            indices[unsettled] = settled[inverse]
        return indices, np.ascontiguousarray(distances[:, :k])
