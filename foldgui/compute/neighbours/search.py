"""Exact nearest neighbours under any distance, in bounded memory. Equal distances go to the earlier row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import CORES, for_each, in_parallel, row_spans, spans
from foldgui.compute.pca import principal_axes

if TYPE_CHECKING:
    from foldgui.compute.neighbours.tiles import TileSearch

R = TypeVar("R")

POWERS = {"manhattan": 1.0, "chebyshev": np.inf}


@dataclass(frozen=True)
class Distance:
    metric: str = "euclidean"
    p: float = 2.0  # for "minkowski"
    device: str = "cpu"

    @property
    def power(self) -> float:
        return self.p if self.metric == "minkowski" else POWERS.get(self.metric, 2.0)


EUCLIDEAN = Distance()


class Neighbours:
    """Finds the `k` rows of `x` that are nearest to each of about so many `queries`."""

    def __init__(
        self, x: np.ndarray, k: int, queries: int, distance: Distance = EUCLIDEAN, progress: Progress = silent
    ) -> None:
        self.k, self._given = k, x
        self._cosine = distance.metric == "cosine"
        self._mapped = _to_minkowski(x, distance.metric)
        self._x = self._mapped(x, 0)
        rows = _without_spare_copies(self._x, k + 1)
        self._search: TreeSearch | TileSearch
        if TreeSearch.suits(self._x, k, queries, distance.power):
            self._search = TreeSearch(self._x, rows, distance.power)
        else:
            from foldgui.compute.neighbours import tiles  # which imports numba

            self._search = tiles.TileSearch(self._x, rows, distance.power, queries, distance.device, progress)

    def each_block(
        self, queries: np.ndarray, use: Callable[[slice, np.ndarray, np.ndarray], R], progress: Progress
    ) -> Iterator[R]:
        """`use(span, neighbours, distances)` for the queries block by block, nearest first."""
        return in_parallel(
            lambda span: use(span, *self._find(queries[span], self.k)), self._blocks(len(queries)), progress
        )

    def _find(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        found, distances = self._search.nearest(self._mapped(queries, 1), k)
        return found, distances**2 / 2 if self._cosine else distances

    def _blocks(self, count: int) -> list[slice]:
        """Of equal size, and as many for one core as for another."""
        most = min(self._search.block, max(2**21 // self.k, 1))
        rounds = max(-(-count // (most * CORES)), 1)
        return spans(count, max(-(-count // (rounds * CORES)), min(most, 32)))

    def of(self, queries: np.ndarray | None, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours and their distances, each of shape (queries, k).

        Without queries, each row of `x` is asked for, and is not its own neighbour.
        """
        count = len(self._x if queries is None else queries)
        found, distances = np.empty((count, self.k), np.int32), np.empty((count, self.k))
        # A tree answers twice as fast when one query lies near the last.
        order = (
            self._search.leaf_order(count)
            if queries is None and isinstance(self._search, TreeSearch)
            else np.arange(count)
        )

        def work(span: slice) -> None:
            own = order[span]
            if queries is None:
                found[own], distances[own] = without_self(own, *self._find(self._given[own], self.k + 1))
            else:
                found[span], distances[span] = self._find(queries[span], self.k)

        for_each(work, self._blocks(count), progress)
        return found, distances


def nearest(
    x: np.ndarray, queries: np.ndarray | None, k: int, distance: Distance = EUCLIDEAN, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """The `k` rows of `x` nearest to each query, and their distances."""
    search = Neighbours(x, k, len(x if queries is None else queries), distance, stage(progress, 0, 0))
    return search.of(queries, progress)


def without_self(own: np.ndarray, found: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Drop from each list the row that asked: that row itself, not whatever lies at distance 0."""
    others = found != own[:, None]
    others[others.all(axis=1), -1] = False  # earlier copies of the row crowded it out
    return found[others].reshape(len(found), -1), distances[others].reshape(len(found), -1)


class TreeSearch:
    """scipy's k-d tree over `x[rows]`, with ties settled."""

    block = 4096

    def __init__(self, x: np.ndarray, rows: np.ndarray, p: float) -> None:
        from scipy.spatial import cKDTree

        self._tree = cKDTree(x[rows], balanced_tree=False, compact_nodes=False)
        self._rows, self._p = rows.astype(np.int32), p

    def leaf_order(self, count: int) -> np.ndarray:
        return np.asarray(self._tree.indices) if count == len(self._rows) else np.arange(count)

    @staticmethod
    def suits(x: np.ndarray, k: int, queries: int, p: float) -> bool:
        """A tree wins while the rows outnumber the cells that a search has to visit."""
        crowded = x.shape[1] < 12 and len(x) > (k + 20) * 2 ** (x.shape[1] + 2)
        return crowded and queries * len(x) > 2e7 and p in (1, 2, np.inf) and 1e-30 < np.abs(x).max() < 1e30

    def nearest(self, queries: np.ndarray, k: int, spare: int = 1) -> tuple[np.ndarray, np.ndarray]:
        asked = min(k + spare, len(self._rows))
        distances, found = (part.reshape(len(queries), -1) for part in self._tree.query(queries, asked, p=self._p))
        tied = np.flatnonzero((distances[:, 1:] == distances[:, :-1]).any(axis=1))
        order = np.lexsort((found[tied], distances[tied]))
        found[tied] = np.take_along_axis(found[tied], order, axis=1)
        found = self._rows[found[:, :k]]
        # A tie that reaches the end of the list may go on, so those queries ask for more.
        if asked < len(self._rows) and len(again := np.flatnonzero(distances[:, k - 1] == distances[:, -1])):
            distinct, back = np.unique(queries[again], axis=0, return_inverse=True)
            found[again] = self.nearest(distinct, k, asked + spare + 4)[0][back]
        return found, np.ascontiguousarray(distances[:, :k])


def _to_minkowski(x: np.ndarray, metric: str) -> Callable[[np.ndarray, int], np.ndarray]:
    """A map of rows (side 0) and queries (side 1) under which `metric` orders as a Minkowski distance."""
    if metric == "cosine":
        return _on_sphere
    if metric == "mahalanobis":
        # In units of each column's range, or a column in small units would pass for an empty direction.
        widths = np.ptp(x, axis=0).astype(np.float64)
        widths[widths == 0] = 1
        axes = principal_axes(x / widths, min(x.shape))
        real = axes.variances[: len(axes.directions)] > axes.variances[0] * 1e-12
        real[0] = True
        spread = np.sqrt(axes.variances[: len(real)][real])
        whitening = axes.directions[real].T / np.where(spread > 0, spread, np.inf)
        # BLAS may round two copies of a row differently; float32 makes them equal again.
        return lambda rows, side: np.concatenate(
            [((rows[span] / widths - axes.mean) @ whitening).astype(np.float32) for span in row_spans(rows.shape)]
        )
    return lambda rows, side: rows


def _on_sphere(rows: np.ndarray, side: int) -> np.ndarray:
    """Rows of unit length. A row of zeros gets an axis of its own, at right angles to every row and query."""
    out = np.zeros((len(rows), rows.shape[1] + 2))
    for span in row_spans(rows.shape):
        block = rows[span].astype(np.float64)
        length = np.sqrt(np.einsum("ij,ij->i", block, block))
        np.divide(block, np.where(length > 0, length, 1)[:, None], out=out[span, :-2])
        out[span, side - 2] = length == 0
    return out


def _without_spare_copies(x: np.ndarray, most: int) -> np.ndarray:
    """The row numbers, less all but the first `most` copies of any row: later ones can be nobody's neighbour."""
    rows = np.arange(len(x))
    weights = np.random.default_rng(0).random(x.shape[1])
    sample = x[:: max(len(x) // 256, 1)] @ weights
    if len(x) < 8 * most or len(np.unique(sample)) > 0.9 * len(sample):
        return rows
    order = np.argsort(np.concatenate([x[span] @ weights for span in row_spans(x.shape)]), kind="stable")
    first = np.ones(len(x), bool)
    for span in row_spans((len(x) - 1, x.shape[1])):
        first[1:][span] = (x[order[1:][span]] != x[order[:-1][span]]).any(axis=1)
    first[1:] |= order[1:] < order[:-1]
    return np.sort(order[rows - np.maximum.accumulate(np.where(first, rows, 0)) < most])
