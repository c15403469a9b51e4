"""Exact nearest neighbours by tiles: a screen rules out most rows, and those that pass are measured.

The rows are met in random order. Having seen a share f of them, a query keeps only about k·f
candidates and a safety margin, which tightens its bar long before a list of k would. A query whose
bet fails ends with fewer than k, and is searched again without betting.
"""

import math
from itertools import pairwise

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import checkpoint
from foldgui.compute.distances import minkowski, squared
from foldgui.compute.jit import compiled, frozen
from foldgui.compute.lanes import prefetch
from foldgui.compute.neighbours.screen import RUN, Screen
from foldgui.compute.neighbours.shortlist import Shortlists, settle_all, shortlists, thin


class TileSearch:
    """A search among `x[rows]` under the Minkowski distance `p`, prepared for so many `queries`."""

    def __init__(
        self, x: np.ndarray, rows: np.ndarray, p: float, queries: int, device: str, progress: Progress
    ) -> None:
        self._x, self._p = frozen(x), float(p)
        self._order = np.random.default_rng(0).permutation(rows)
        # On long rows of bytes these two distances are quicker to measure than to bound.
        direct = x.dtype == np.uint8 and x.shape[1] >= 128 and p in (1, np.inf)
        self._screen = None if direct else Screen(self._x, self._order, self._p, queries, device, progress)
        euclidean = self._screen is not None and self._screen.norm == 2
        self.block = 60 if x.shape[1] >= 128 and not euclidean else 504
        most = min(max(2**19 // x[0].nbytes // RUN, 1), 256)  # runs in a tile: what is measured stays in the cache
        if self._screen and self._screen.by_product:
            most = 32 if device == "cpu" else 512
        elif euclidean:  # few rows pass, so the screen is most of the work
            most = max(most, 32)
        # A bar moves only between tiles, so they start small and double.
        edges, runs = [0], -(-len(rows) // RUN)
        while edges[-1] < runs:
            edges.append(min(edges[-1] + min(max(edges[-1], 1), most), runs))
        self._tiles = [slice(*pair) for pair in pairwise(edges)]

    def nearest(self, queries: np.ndarray, k: int, bet: bool = True) -> tuple[np.ndarray, np.ndarray]:
        queries, count = frozen(queries), len(queries)
        lists = shortlists(count, k)
        packed = self._screen.asking(queries) if self._screen else None
        for tile in self._tiles:
            checkpoint()
            rows = self._order[tile.start * RUN : tile.stop * RUN]
            expected = k * tile.stop * RUN / len(self._order)
            keep = min(k, math.ceil(expected + 4 * math.sqrt(expected) + 4)) if bet else k
            if self._screen and packed:
                passed = self._screen.passing(*packed, lists.bars, tile)
            else:
                passed = np.full((count, tile.stop - tile.start), 2**RUN - 1, np.uint32)
                passed[:, -1] >>= -len(rows) % RUN
            _measure(self._x, rows, queries, self._p, passed, keep, lists, np.empty((2, len(rows) + 1), np.uint32))
        settle_all(lists, k)
        found, distances, sizes = lists.found[:-1, :k].copy(), lists.distances[:-1, :k].copy(), lists.sizes
        if self._p == 2:
            np.sqrt(distances, out=distances, where=(sizes == k)[:, None])
        if len(lost := np.flatnonzero(sizes < k)):
            found[lost], distances[lost] = self.nearest(queries[lost], k, bet=False)
        return found, distances


@compiled
def _measure(
    x: np.ndarray,
    rows: np.ndarray,
    queries: np.ndarray,
    p: float,
    passed: np.ndarray,
    keep: int,
    lists: Shortlists,
    scratch: np.ndarray,
) -> None:
    """Add the rows that passed to the lists. Counting stands in for branches, which could not be foreseen."""
    found, distances, sizes, bars, last, _ = lists
    for i in range(len(queries)):
        count = _listed(passed[i], rows, scratch[0], scratch[1])
        size, bar, before = sizes[i], bars[i], last[i]
        for place in range(count):
            row = scratch[1, place]
            prefetch(x[scratch[1, min(place + 2, count - 1)]])
            distance = squared(queries, i, x, row) if p == 2 else minkowski(queries, i, x, row, p, bar)
            found[i, np.uint64(size)], distances[i, np.uint64(size)] = row, distance
            size += (distance < bar) | ((distance == bar) & (row < before))
            if size == found.shape[1]:
                sizes[i] = size
                thin(lists, i, keep)
                size, bar, before = sizes[i], bars[i], last[i]
        sizes[i] = size
        if size > keep + keep // 4:
            thin(lists, i, keep)


@compiled
def _listed(passed: np.ndarray, rows: np.ndarray, runs: np.ndarray, out: np.ndarray) -> int:
    """Write the rows whose bits are set into `out`, and return how many they are."""
    busy = count = 0
    for run in range(len(passed)):
        runs[np.uint64(busy)] = run
        busy += passed[run] != 0
    for run in runs[:busy]:
        bits = np.int64(passed[run])
        while bits:
            lowest = bits & -bits
            bits ^= lowest
            place = (np.float32(lowest).view(np.int32) >> 23) - 127  # a power of two's exponent
            out[np.uint64(count)] = rows[np.uint64(run * RUN + place)]
            count += 1
    return count
