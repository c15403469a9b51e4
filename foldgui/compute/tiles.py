"""Exact nearest neighbours by tiles: a block product screens the rows, and those that pass are measured.

The rows are met in random order. Having seen a share f of them, a query keeps only about k·f
candidates and a safety margin, which tightens its bar long before a list of k would. A query whose
bet fails ends with fewer than k, and is searched again without betting.
"""

import math

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import checkpoint, spans
from foldgui.compute.distances import minkowski, squared
from foldgui.compute.jit import compiled, frozen
from foldgui.compute.screen import Screen
from foldgui.compute.shortlist import Shortlists, settle_all, shortlists, thin

RUN = 32  # bounds that are compared at once


class TileSearch:
    """A search among `x[rows]` under the Minkowski distance `p`, prepared for so many `queries`."""

    def __init__(
        self, x: np.ndarray, rows: np.ndarray, p: float, queries: int, device: str, progress: Progress
    ) -> None:
        self._x, self._p = frozen(x), float(p)
        self._order = np.random.default_rng(0).permutation(rows)
        # On long rows of bytes these two distances are quicker to measure than to bound.
        direct = x.dtype == np.uint8 and x.shape[1] >= 128 and p in (1, np.inf)
        self._screen = None if direct else Screen(self._x, self._order, p, queries, device, progress)
        self.block = 64 if x.shape[1] >= 128 and not 2 <= p < 6 else 256
        width = 1024 if p == 2 else min(max(2**16 // x.shape[1] // RUN, 1) * RUN, 2048) * (4 if direct else 1)
        self._tiles = spans(len(rows), 2**14 if device != "cpu" and p == 2 else width)

    def nearest(self, queries: np.ndarray, k: int, bet: bool = True) -> tuple[np.ndarray, np.ndarray]:
        queries, count = frozen(queries), len(queries)
        lists = shortlists(count, k)
        if screen := self._screen:
            packed = np.empty((count, screen.rows.shape[1]), screen.rows.dtype)
            norms = np.empty(count, np.float32)
            screen.pack(queries, np.arange(count), packed, norms)
        for tile in self._tiles:
            checkpoint()
            expected = k * tile.stop / len(self._order)
            keep = min(k, math.ceil(expected + 4 * math.sqrt(expected) + 4)) if bet else k
            if screen:
                bounds = (screen.products(packed, tile), screen.norms[tile], norms, screen.scale, screen.norm)
                _scan_screened(self._x, self._order[tile], queries, self._p, *bounds, keep, lists)
            else:
                _scan_all(self._x, self._order[tile], queries, self._p, keep, lists)
        settle_all(lists, k)
        found, distances, sizes = lists.found[:-1, :k].copy(), lists.distances[:-1, :k].copy(), lists.sizes
        if self._p == 2:
            np.sqrt(distances, out=distances, where=(sizes == k)[:, None])
        if len(lost := np.flatnonzero(sizes < k)):
            found[lost], distances[lost] = self.nearest(queries[lost], k, bet=False)
        return found, distances


@compiled
def _scan_screened(
    x: np.ndarray,
    rows: np.ndarray,
    queries: np.ndarray,
    p: float,
    products: np.ndarray,
    row_norms: np.ndarray,
    query_norms: np.ndarray,
    scale: float,
    norm: float,
    keep: int,
    lists: Shortlists,
) -> None:
    found, distances, sizes, bars, last, _ = lists
    two, width = np.float32(2), len(rows)
    for i in range(len(queries)):
        bar = np.float32(_in_screen_units(bars[i], p, scale, norm) - query_norms[i])
        for run in range((width + RUN - 1) // RUN):
            start = np.uint64(run * RUN)  # unsigned places need no check for wrapping round
            passed = np.uint32(0)
            if run < width // RUN:
                for step in range(RUN):
                    j = start + np.uint64(step)
                    passed |= np.uint32(np.uint32(row_norms[j] - two * np.float32(products[i, j]) <= bar) << step)
            else:
                for step in range(width % RUN):
                    j = start + np.uint64(step)
                    passed |= np.uint32(np.uint32(row_norms[j] - two * np.float32(products[i, j]) <= bar) << step)
            while passed:
                lowest = np.uint32(passed & -np.int64(passed))
                passed ^= lowest
                j = start + np.uint64((np.float32(lowest).view(np.int32) >> 23) - 127)  # the bit's place
                if row_norms[j] - two * np.float32(products[i, j]) <= bar:
                    if p == 2:
                        distance = squared(queries, i, x, rows[j])
                    else:
                        distance = minkowski(queries, i, x, rows[j], p, bars[i])
                    if distance < bars[i] or (distance == bars[i] and rows[j] < last[i]):
                        found[i, sizes[i]], distances[i, sizes[i]] = rows[j], distance
                        sizes[i] += 1
                        if sizes[i] >= 2 * keep + 8:
                            thin(lists, i, keep)
                            bar = np.float32(_in_screen_units(bars[i], p, scale, norm) - query_norms[i])
        if sizes[i] > keep + keep // 2:
            thin(lists, i, keep)


@compiled
def _in_screen_units(bar: float, p: float, scale: float, norm: float) -> float:
    """The bar, rounded up. Under p = 2 the lists hold squared distances."""
    scaled = bar * scale * scale if p == 2 else (bar * scale) ** 2 if norm == 2 else bar * scale
    return scaled * (1 + 1e-6) + 1e-30


@compiled
def _scan_all(
    x: np.ndarray,
    rows: np.ndarray,
    queries: np.ndarray,
    p: float,
    keep: int,
    lists: Shortlists,
) -> None:
    found, distances, sizes, bars, last, _ = lists
    for i in range(len(queries)):
        for row in rows:
            distance = minkowski(queries, i, x, row, p, bars[i])
            if distance < bars[i] or (distance == bars[i] and row < last[i]):
                found[i, sizes[i]], distances[i, sizes[i]] = row, distance
                sizes[i] += 1
                if sizes[i] >= 2 * keep + 8:
                    thin(lists, i, keep)
