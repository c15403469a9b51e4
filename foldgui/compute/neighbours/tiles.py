"""Exact nearest neighbours by tiles: a screen rules out most rows, and those that pass are measured.

The rows are met in random order. Having seen a share f of them, a query keeps only about k·f
candidates and a safety margin, which tightens its cutoff long before a list of k would. A query whose
bet fails ends with fewer than k, and is searched again without betting.

Under p = 2, distances stay squared until the end.
"""

import math

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import ceil_div, checkpoint
from foldgui.compute.distances import minkowski, squared
from foldgui.compute.jit import compiled, frozen
from foldgui.compute.lanes import prefetch
from foldgui.compute.neighbours.screen import RUN, Screen
from foldgui.compute.neighbours.shortlist import Shortlists, settle_all, shortlists, thin

LONG = 128  # columns from which a row counts as long
TILE_BYTES = 2**19  # of rows in a tile, so that what is measured stays in the cache
# Queries in a block. Each is a whole number of groups, whichever size `lanes` gives those.
BLOCK = 504
SLOW_BLOCK = 60  # for long rows that no Euclidean screen thins out
PREFETCH_AHEAD = 2  # rows


class TileSearch:
    """A search among `x[rows]` under the Minkowski distance `p`, prepared for so many `queries`.

    Equal distances go to the earlier of `rows`, so the shortlists hold ranks: indices into `rows`.
    """

    def __init__(
        self, x: np.ndarray, rows: np.ndarray, p: float, queries: int, device: str, progress: Progress
    ) -> None:
        self._x = frozen(x)
        self._p = float(p)
        self._rows = rows.astype(np.int32)
        self._ranks = np.random.default_rng(0).permutation(len(rows)).astype(np.int32)
        self._order = rows[self._ranks]
        long = x.shape[1] >= LONG
        # On long rows of bytes these two distances are quicker to measure than to bound.
        unscreened = x.dtype == np.uint8 and long and p in (1, np.inf)
        self._screen = None if unscreened else Screen(self._x, self._order, self._p, queries, device, progress)
        euclidean = self._screen is not None and self._screen.norm == 2
        self.block = SLOW_BLOCK if long and not euclidean else BLOCK

        most_runs = min(max(TILE_BYTES // x[0].nbytes // RUN, 1), 256)
        if self._screen and self._screen.by_product:
            most_runs = 32 if device == "cpu" else 512  # on the CPU, a block's stored products then take 2 MB
        elif euclidean:  # few rows pass, so the screen is most of the work
            most_runs = max(most_runs, 32)
        self._tiles = _doubling_tiles(ceil_div(len(rows), RUN), most_runs)

    def nearest(self, queries: np.ndarray, k: int, bet: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """The indices and distances, each (queries, k), of the rows nearest to `queries` (queries, columns)."""
        queries = frozen(queries)
        lists = shortlists(len(queries), k)
        packed = self._screen.pack_queries(queries) if self._screen else None
        for tile in self._tiles:
            checkpoint()
            rows = self._order[tile.start * RUN : tile.stop * RUN]
            ranks = self._ranks[tile.start * RUN : tile.stop * RUN]
            keep = _bet(k, seen=tile.stop * RUN, total=len(self._order)) if bet else k
            if self._screen and packed:
                passed = self._screen.passing(packed, lists.cutoffs, tile)
            else:
                passed = _all_passing(len(queries), len(rows))
            busy_runs, candidates = np.empty((2, len(rows) + 1), np.uint32)
            _measure(self._x, rows, ranks, queries, self._p, passed, keep, lists, busy_runs, candidates)

        settle_all(lists, k)
        indices = self._rows.take(lists.indices[:, :k], mode="clip")  # an incomplete list ends in rubbish
        distances = lists.distances[:, :k].copy()
        complete = lists.sizes == k
        if self._p == 2:
            np.sqrt(distances, out=distances, where=complete[:, None])
        if not complete.all():
            indices[~complete], distances[~complete] = self.nearest(queries[~complete], k, bet=False)
        return indices, distances


def _doubling_tiles(runs: int, most_runs: int) -> list[slice]:
    """The runs in each tile. The screen learns of a lower cutoff only between tiles, so they start small."""
    tiles = []
    start = 0
    while start < runs:
        size = min(max(start, 1), most_runs)
        tiles.append(slice(start, min(start + size, runs)))
        start += size
    return tiles


def _bet(k: int, seen: int, total: int) -> int:
    """Of the k neighbours, the most that are likely to be among the rows seen: the mean and four deviations."""
    expected = k * seen / total
    return min(k, math.ceil(expected + 4 * math.sqrt(expected) + 4))


def _all_passing(queries: int, rows: int) -> np.ndarray:
    """What `Screen.passing` returns, (queries, runs), if it rules nothing out."""
    runs = ceil_div(rows, RUN)
    passed = np.full((queries, runs), 2**RUN - 1, np.uint32)
    passed[:, -1] >>= runs * RUN - rows
    return passed


@compiled
def _measure(
    x: np.ndarray,
    rows: np.ndarray,
    ranks: np.ndarray,
    queries: np.ndarray,
    p: float,
    passed: np.ndarray,
    keep: int,
    lists: Shortlists,
    busy_runs: np.ndarray,
    candidates: np.ndarray,
) -> None:
    """Add to the lists those of the tile's `rows` whose bits are set in `passed` (queries, runs).

    The last two are scratch for `_list_passing`.
    """
    indices = lists.indices
    distances = lists.distances
    for i in range(len(queries)):
        count = _list_passing(passed[i], busy_runs, candidates)
        size = lists.sizes[i]
        cutoff = lists.cutoffs[i]
        last = lists.last[i]
        for a in range(count):
            row = np.uint64(rows[candidates[a]])
            rank = ranks[candidates[a]]
            prefetch(x[np.uint64(rows[candidates[min(a + PREFETCH_AHEAD, count - 1)]])])
            distance = squared(queries, i, x, row) if p == 2 else minkowski(queries, i, x, row, p, cutoff)
            # Every row is written, and only those that belong are counted: a branch could not be foreseen.
            indices[i, np.uint64(size)] = rank
            distances[i, np.uint64(size)] = distance
            size += (distance < cutoff) | ((distance == cutoff) & (rank < last))
            if size == indices.shape[1]:
                lists.sizes[i] = size
                thin(lists, i, keep)
                size = lists.sizes[i]
                cutoff = lists.cutoffs[i]
                last = lists.last[i]
        lists.sizes[i] = size
        if size > keep + keep // 4:
            thin(lists, i, keep)


@compiled
def _list_passing(passed: np.ndarray, busy_runs: np.ndarray, out: np.ndarray) -> int:
    """Write the places in the tile whose bits are set in `passed` (runs,) into `out` (rows,), and return their count.

    `busy_runs` (runs,) is scratch.
    """
    busy = 0
    for run in range(len(passed)):
        busy_runs[np.uint64(busy)] = run
        busy += passed[run] != 0
    count = 0
    for run in busy_runs[:busy]:
        bits = np.int64(passed[run])
        while bits:
            lowest = bits & -bits
            bits ^= lowest
            lane = (np.float32(lowest).view(np.int32) >> 23) - 127  # a power of two's exponent
            out[np.uint64(count)] = run * RUN + lane
            count += 1
    return count
