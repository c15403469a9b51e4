"""Agglomerative clustering by the nearest-neighbour chain (Müllner, 2011), with Lance and Williams's updates.

The chain goes from a cluster to its nearest, until two are each other's nearest, and merges those. Under these
linkages a merged cluster is never nearer to a third than both its parts were, so the rest of the chain stays valid.

The gap between rows i < j is `gaps[offsets[i] + j]`: the upper triangle, at 4 × rows² bytes.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import for_each, spans
from foldgui.compute.distances import squared
from foldgui.compute.jit import compiled, frozen

WARD = 0
AVERAGE = 1
COMPLETE = 2
METHODS = {"ward": WARD, "average": AVERAGE, "complete": COMPLETE}

BLOCK_WORK = 2**25  # multiplications in a block of distances: some hundredths of a second, which Stop waits for
MOST_BLOCK_ROWS = 32  # they stay in the cache, and each is written to a stream of its own
MERGES_AT_ONCE = 100  # as long again, among 10,000 rows


class _Chain(NamedTuple):
    """A cluster goes by the last of its rows."""

    gaps: np.ndarray  # (pairs,); for Ward, squared
    offsets: np.ndarray  # (rows,)
    sizes: np.ndarray  # (rows,) each cluster's weight
    alive: np.ndarray  # (rows,) the clusters that are left come first, rising
    links: np.ndarray  # (rows,) the chain
    n_links: np.ndarray  # (1,)
    pairs: np.ndarray  # (rows - 1, 2) the merges so far
    heights: np.ndarray  # (rows - 1,)


def linkage(x: np.ndarray, method: str, weights: np.ndarray | None = None, progress: Progress = silent) -> np.ndarray:
    """scipy's linkage matrix, (rows - 1, 4), of `x` (rows, columns) under the Euclidean distance.

    A row of weight w, in `weights` (rows,), merges as w equal rows would. The last column still counts it once.
    """
    x = frozen(x)
    n_rows = len(x)
    rows = np.arange(n_rows)
    chain = _Chain(
        gaps=np.empty(n_rows * (n_rows - 1) // 2),
        offsets=rows * n_rows - (rows + 1) * (rows + 2) // 2,
        sizes=np.ones(n_rows) if weights is None else np.array(weights, np.float64),
        alive=rows.copy(),
        links=np.empty(n_rows, np.int64),
        n_links=np.zeros(1, np.int64),
        pairs=np.empty((n_rows - 1, 2), np.int64),
        heights=np.empty(n_rows - 1),
    )
    # Gaps are in a unit near the data's range, so that Ward's squares stay finite. A power of two costs no digits.
    unit = 2.0 ** int(np.frexp(float(x.max()) - float(x.min()))[1])
    code = METHODS[method]
    blocks = spans(n_rows, min(BLOCK_WORK // x.size, MOST_BLOCK_ROWS))
    for_each(partial(_measure, x, code, 1 / unit, chain), blocks, stage(progress, 0, 0.4))
    for span in spans(n_rows - 1, MERGES_AT_ONCE):
        progress(1 - 0.6 * (1 - span.start / n_rows) ** 2, None)
        _merge(chain, code, span)
    heights = np.sqrt(chain.heights) if code == WARD else chain.heights
    return _numbered(chain.pairs, heights * unit)


def _numbered(pairs: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The linkage matrix of merges that are in any order and name a row of each side, in `pairs` (merges, 2)."""
    n_rows = len(pairs) + 1
    order = np.argsort(heights, kind="stable")
    parents = list(range(2 * n_rows - 1))
    counts = [1] * n_rows

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    children = []
    for node, pair in enumerate(pairs[order].tolist(), n_rows):
        first, second = sorted(map(root, pair))
        parents[first] = node
        parents[second] = node
        counts.append(counts[first] + counts[second])
        children.append((first, second))
    return np.column_stack([np.reshape(children, (-1, 2)), heights[order], counts[n_rows:]])


@compiled
def _measure(x: np.ndarray, method: int, scale: float, chain: _Chain, span: slice) -> None:
    """Fill in the gaps from the rows in `span` to all later rows of `x` (rows, columns)."""
    sizes = chain.sizes
    for j in range(span.start + 1, len(x)):
        for i in range(span.start, min(span.stop, j)):
            gap = np.sqrt(squared(x, i, x, j)) * scale
            if method == WARD:
                gap = gap * gap * (2 * sizes[i] * sizes[j] / (sizes[i] + sizes[j]))
            chain.gaps[chain.offsets[i] + j] = gap


@compiled
def _place(offsets: np.ndarray, a: int, b: int) -> int:
    """Where the gap between two clusters is kept."""
    return offsets[min(a, b)] + max(a, b)


@compiled
def _merge(chain: _Chain, method: int, span: slice) -> None:
    """Make the merges whose numbers are in `span`."""
    links = chain.links
    n_links = chain.n_links[0]
    for step in range(span.start, span.stop):
        n_alive = len(chain.alive) - step
        if n_links == 0:
            links[0] = chain.alive[0]
            n_links = 1
        while True:
            before = links[n_links - 2] if n_links > 1 else -1
            nearest = _nearest(chain, n_alive, links[n_links - 1], before)
            if nearest == before:
                break
            links[n_links] = nearest
            n_links += 1
        n_links -= 2
        gone = min(links[n_links], links[n_links + 1])
        kept = max(links[n_links], links[n_links + 1])
        chain.pairs[step, 0] = gone
        chain.pairs[step, 1] = kept
        chain.heights[step] = chain.gaps[_place(chain.offsets, gone, kept)]
        _join(chain, method, n_alive, gone, kept)
    chain.n_links[0] = n_links


@compiled
def _nearest(chain: _Chain, n_alive: int, cluster: int, before: int) -> int:
    """The cluster nearest to `cluster`. A tie goes to `before`, if that is not -1, or the chain could circle."""
    nearest = before
    least = chain.gaps[_place(chain.offsets, cluster, before)] if before >= 0 else np.inf
    for index in range(n_alive):
        other = chain.alive[index]
        if other != cluster:
            gap = chain.gaps[_place(chain.offsets, cluster, other)]
            if gap < least:
                least = gap
                nearest = other
    return nearest


@compiled
def _join(chain: _Chain, method: int, n_alive: int, gone: int, kept: int) -> None:
    """Make `kept` the union of the two clusters, and take `gone` off the list."""
    gaps = chain.gaps
    between = gaps[_place(chain.offsets, gone, kept)]
    n_gone = chain.sizes[gone]
    n_kept = chain.sizes[kept]
    for index in range(n_alive):
        other = chain.alive[index]
        if other > gone:
            chain.alive[index - 1] = other
        if other in (gone, kept):
            continue
        place = _place(chain.offsets, kept, other)
        to_gone = gaps[_place(chain.offsets, gone, other)]
        to_kept = gaps[place]
        if method == WARD:
            n_other = chain.sizes[other]
            total = (n_gone + n_other) * to_gone + (n_kept + n_other) * to_kept - n_other * between
            gap = total / (n_gone + n_kept + n_other)
        elif method == AVERAGE:
            gap = (n_gone * to_gone + n_kept * to_kept) / (n_gone + n_kept)
        else:
            gap = max(to_gone, to_kept)
        gaps[place] = max(gap, min(to_gone, to_kept))  # so that not even rounding brings the union nearer
    chain.sizes[kept] = n_gone + n_kept
