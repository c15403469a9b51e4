"""How strongly each pair of neighbours attracts: the P of van der Maaten and Hinton (2008)."""

import math
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import ceil_div, for_each, in_parallel, row_spans, spans
from foldgui.compute.jit import compiled
from foldgui.compute.neighbours.search import nearest

NEIGHBOURS_PER_PERPLEXITY = 3  # the usual cut: a Gaussian has next to no weight on further rows
# Powers of two, for a row's precision times its mean squared gap: from even weights to all on the nearest.
PRECISION_RANGE = (-8, 24)
HALVINGS = 15  # of that range, which leave the perplexity within about 0.1%
BLOCKS = 12  # in which the matrix is made symmetric: each reads all of it, but Stop is heard between them
LEAST_EXPONENT = -40  # smaller weights are of no account, and near the end of float32 they are slow


class Affinities(NamedTuple):
    """A symmetric sparse matrix whose entries sum to 1. Row i has the entries `starts[i]` to `starts[i + 1]`."""

    starts: np.ndarray  # (rows + 1,) int64
    others: np.ndarray  # (entries,) uint32: the column of each
    weights: np.ndarray  # (entries,) float32


def affinities(x: np.ndarray, perplexity: float, order: np.ndarray, progress: Progress = silent) -> Affinities:
    """Among the rows of `x[order]`, for `x` (rows, columns) and a permutation `order` (rows,)."""
    n_rows = len(x)
    k = min(math.ceil(NEIGHBOURS_PER_PERPLEXITY * perplexity), n_rows - 1)
    found, distances = nearest(x, None, k, progress=stage(progress, 0, 0.85))
    new_index = np.argsort(order).astype(np.int32)
    others = np.empty((n_rows, k), np.int32)
    weights = np.empty((n_rows, k), np.float32)

    def weigh(span: slice) -> None:
        others[span] = new_index[found[order[span]]]
        weights[span] = conditional_weights(distances[order[span]], perplexity) / (2 * n_rows)

    for_each(weigh, row_spans(others.shape, cells=2**16), stage(progress, 0.85, 0.95))
    return _plus_transpose(others, weights, stage(progress, 0.95, 1))


def _plus_transpose(others: np.ndarray, weights: np.ndarray, progress: Progress) -> Affinities:
    """Of the matrix whose row i has `weights[i]` in the columns `others[i]`; both are (rows, k)."""
    from scipy.sparse import csr_array

    n_rows, k = others.shape
    starts = np.arange(0, others.size + 1, k, dtype=np.int32 if others.size < 2**31 else np.int64)
    one_way = csr_array((weights.ravel(), others.ravel(), starts), shape=(n_rows, n_rows))

    def both_ways(span: slice) -> csr_array:
        return one_way[span] + one_way[:, span].T.tocsr()

    blocks = list(in_parallel(both_ways, spans(n_rows, ceil_div(n_rows, BLOCKS)), progress))
    lengths = np.concatenate([[0], *(np.diff(block.indptr) for block in blocks)])
    return Affinities(
        starts=np.cumsum(lengths, dtype=np.int64),
        others=np.concatenate([block.indices for block in blocks], dtype=np.uint32, casting="unsafe"),
        weights=np.concatenate([block.data for block in blocks]),
    )


def conditional_weights(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """(rows, k): Gaussian weights for ascending `distances` (rows, k). Each row sums to 1 and has that perplexity."""
    gaps = distances**2 - distances[:, :1] ** 2
    mean_gaps = gaps.mean(axis=1, keepdims=True)
    gaps = (gaps / np.where(mean_gaps > 0, mean_gaps, 1)).astype(np.float32)
    low, high = PRECISION_RANGE
    powers = np.full(len(gaps), (low + high) / 2, np.float32)
    stride = (high - low) / 4
    for _ in range(HALVINGS):
        exponents = gaps * -np.exp2(powers)[:, None]
        np.maximum(exponents, LEAST_EXPONENT, out=exponents)
        weights = np.exp(exponents)
        totals = np.einsum("ij->i", weights)
        entropies = np.log(totals) - np.einsum("ij,ij->i", weights, exponents) / totals
        powers += np.where(entropies > math.log(perplexity), stride, -stride)
        stride /= 2
    return weights / totals[:, None]


def attract(pairs: Affinities, xy: np.ndarray, span: slice, out: np.ndarray) -> None:
    """Write Σⱼ pᵢⱼ (yᵢ - yⱼ) / (1 + d²ᵢⱼ) into `out` for the rows in `span`. `xy` and `out` are (rows, 2) float32."""
    longest = np.diff(pairs.starts[span.start : span.stop + 1]).max()
    gathered = np.empty(2 * longest, np.float32)
    _attract(pairs, xy.view(np.uint64).ravel(), xy[span], span.start, gathered.view(np.uint64), gathered, out[span])


@compiled
def _attract(
    pairs: Affinities,
    packed: np.ndarray,
    own: np.ndarray,
    first: int,
    gathered_packed: np.ndarray,
    gathered: np.ndarray,
    out: np.ndarray,
) -> None:
    """A packed point is its x and y as one number. A row's neighbours are gathered first, so that the sums use SIMD."""
    for i in range(len(own)):
        start = pairs.starts[first + i]
        stop = pairs.starts[first + i + 1]
        others = pairs.others[start:stop]
        weights = pairs.weights[start:stop]
        for j in range(len(others)):
            gathered_packed[j] = packed[others[j]]
        pull_x = np.float32(0)
        pull_y = np.float32(0)
        for j in range(len(others)):
            dx = own[i, 0] - gathered[np.uint64(2 * j)]
            dy = own[i, 1] - gathered[np.uint64(2 * j + 1)]
            strength = weights[j] / (np.float32(1) + dx * dx + dy * dy)
            pull_x += strength * dx
            pull_y += strength * dy
        out[i, 0] = pull_x
        out[i, 1] = pull_y
