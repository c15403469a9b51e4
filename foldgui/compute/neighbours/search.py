"""Exact nearest neighbours under any distance, in bounded memory.

Equal distances go by `tie_order`, so that a file which is sorted by class favours no class.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import CORES, ceil_div, for_each, in_parallel, row_spans, spans
from foldgui.compute.neighbours.embedding import embedding_for
from foldgui.compute.neighbours.tree import TreeSearch

if TYPE_CHECKING:
    from foldgui.compute.neighbours.tiles import TileSearch

R = TypeVar("R")

POWERS = {"manhattan": 1.0, "chebyshev": np.inf}
BLOCK_NEIGHBOURS = 2**21  # queries × k in a block: 16 MB of distances
LEAST_BLOCK = 32  # queries; fewer are not split up for the cores
LEAST_WORK = 2**18  # multiplications; nor is less work, which is done before a thread has woken
NEIGHBOUR_WORK = 50  # what keeping and sorting one neighbour costs, counted in multiplications
TIE_SEED = 2**31  # any that no setting can take, so that ties do not follow the shuffle of a split


@dataclass(frozen=True)
class Distance:
    metric: str = "euclidean"
    p: float = 2.0  # for "minkowski"
    device: str = "cpu"

    @property
    def power(self) -> float:
        """The p of the Minkowski distance by which the search runs."""
        return self.p if self.metric == "minkowski" else POWERS.get(self.metric, 2.0)


EUCLIDEAN = Distance()


def tie_order(n_rows: int) -> np.ndarray:
    """A fixed shuffle of the rows. Of two at the same distance, the one that comes first in it is the nearer."""
    return np.random.default_rng(TIE_SEED).permutation(n_rows)


class Neighbours:
    """Finds the `k` rows of `x` (rows, columns) that are nearest to each of about so many `queries`."""

    def __init__(
        self, x: np.ndarray, k: int, queries: int, distance: Distance = EUCLIDEAN, progress: Progress = silent
    ) -> None:
        self.k = k
        self._x = x
        self._embedding = embedding_for(distance.metric, x)
        embedded = self._embedding.of_rows(x)
        rows = _without_spare_copies(embedded, most=k + 1)  # one more, as a row may ask for itself
        self._search: TreeSearch | TileSearch
        if TreeSearch.suits(embedded, k, queries, distance.power):
            self._search = TreeSearch(embedded, rows, distance.power)
        else:
            from foldgui.compute.neighbours import tiles  # which imports numba

            self._search = tiles.TileSearch(embedded, rows, distance.power, queries, distance.device, progress)

    def each_block(
        self, queries: np.ndarray, use: Callable[[slice, np.ndarray, np.ndarray], R], progress: Progress
    ) -> Iterator[R]:
        """`use(span, indices, distances)` for `queries` (queries, columns), block by block.

        Both arrays have the shape (queries in the span, k), with the nearest first.
        """

        def use_block(span: slice) -> R:
            indices, distances = self._find(queries[span], self.k)
            return use(span, indices, distances)

        return in_parallel(use_block, self._blocks(len(queries)), progress)

    def of(self, queries: np.ndarray | None, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours' indices and distances, each (queries, k), for `queries` (queries, columns).

        Without queries, each row of `x` is asked for, and is not its own neighbour.
        """
        count = len(self._x if queries is None else queries)
        indices = np.empty((count, self.k), np.int32)
        distances = np.empty((count, self.k))
        order = np.arange(count)
        if queries is None and isinstance(self._search, TreeSearch):
            order = self._search.leaf_order(count)  # a tree answers twice as fast when one query lies near the last

        def find_block(span: slice) -> None:
            if queries is None:
                own = order[span]
                indices[own], distances[own] = without_self(own, *self._find(self._x[own], self.k + 1))
            else:
                indices[span], distances[span] = self._find(queries[span], self.k)

        for_each(find_block, self._blocks(count), progress)
        return indices, distances

    def _find(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        indices, distances = self._search.nearest(self._embedding.of_queries(queries), k)
        return indices, self._embedding.original_distances(distances)

    def _blocks(self, count: int) -> list[slice]:
        """Of equal size, and as many for one core as for another."""
        largest = min(self._search.block, max(BLOCK_NEIGHBOURS // self.k, 1))
        blocks_per_core = max(ceil_div(count, largest * CORES), 1)
        size = ceil_div(count, blocks_per_core * CORES)
        least = max(LEAST_BLOCK, LEAST_WORK // (self._x.size + NEIGHBOUR_WORK * self.k))
        return spans(count, max(size, min(largest, least)))


def nearest(
    x: np.ndarray, queries: np.ndarray | None, k: int, distance: Distance = EUCLIDEAN, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """The indices and distances, each (queries, k), of the rows of `x` nearest to each query. See `Neighbours.of`."""
    search = Neighbours(x, k, len(x if queries is None else queries), distance, stage(progress, 0, 0))
    return search.of(queries, progress)


def without_self(own: np.ndarray, found: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Drop from each list the row that asked: that row itself, not whatever lies at distance 0.

    `own` (queries,) holds those rows' indices. The other two go from (queries, k + 1) to (queries, k).
    """
    others = found != own[:, None]
    others[others.all(axis=1), -1] = False  # other copies of the row crowded it out
    return found[others].reshape(len(found), -1), distances[others].reshape(len(found), -1)


def _without_spare_copies(x: np.ndarray, most: int) -> np.ndarray:
    """The indices of `x` (rows, columns), in their `tie_order`, less all but the first `most` copies of any row.

    Later copies can be nobody's neighbour. Leaving some of them in costs only time, so where a sample shows
    few copies they are not looked for.
    """
    shuffled = tie_order(len(x))
    weights = np.random.default_rng(0).random(x.shape[1])  # a row's product with these serves as its hash
    sample = x[:: max(len(x) // 256, 1)] @ weights
    if len(x) < 8 * most or len(np.unique(sample)) > 0.9 * len(sample):
        return shuffled

    # In the order of their hashes, copies form a streak, in their tie order.
    hashes = np.concatenate([x[span] @ weights for span in row_spans(x.shape)])
    ranks = np.argsort(hashes[shuffled], kind="stable")
    current = shuffled[ranks[1:]]
    previous = shuffled[ranks[:-1]]
    breaks = ranks[1:] < ranks[:-1]  # as when rounding has given two copies different hashes
    for span in row_spans((len(current), x.shape[1])):
        breaks[span] |= (x[current[span]] != x[previous[span]]).any(axis=1)
    starts_a_streak = np.concatenate([[True], breaks])
    positions = np.arange(len(x))
    streak_start = np.maximum.accumulate(np.where(starts_a_streak, positions, 0))
    return shuffled[np.sort(ranks[positions - streak_start < most])]
