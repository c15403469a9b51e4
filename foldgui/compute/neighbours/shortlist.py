"""Each query's candidates so far, for compiled loops.

Query i has `sizes[i]` rows in `found[i]`, in no order: all that it has met up to its bar. Of rows exactly
at the bar, only those before `last[i]` belong. Appending and now and then thinning by a histogram takes
half the time of a heap, whose branches cannot be foreseen.
"""

from typing import NamedTuple

import numpy as np

from foldgui.compute.jit import compiled

ANY_ROW = 2**31 - 1


class Shortlists(NamedTuple):
    found: np.ndarray  # the last row of this and of `distances` is scratch
    distances: np.ndarray
    sizes: np.ndarray
    bars: np.ndarray
    last: np.ndarray
    bins: np.ndarray  # scratch


def shortlists(queries: int, k: int) -> Shortlists:
    shape = (queries + 1, 2 * k + 16)
    lists = np.empty(shape, np.int32), np.empty(shape), np.zeros(queries, np.int64)
    return Shortlists(*lists, np.full(queries, np.inf), np.full(queries, ANY_ROW), np.empty(shape[1] + 1, np.int32))


@compiled
def thin(lists: Shortlists, i: int, keep: int) -> None:
    """Lower the bar so that at least `keep` rows stay, and not many more."""
    found, distances, bins, size = lists.found[i], lists.distances[i], lists.bins, lists.sizes[i]
    low, factor = _binning(distances, size, min(size, 64))
    bins[:64] = 0
    for a in range(size):
        bins[np.uint64((distances[a] - low) * factor) if factor else np.uint64(0)] += 1
    cut, stay = 0, bins[0]
    while stay < keep:
        cut += 1
        stay += bins[cut]
    if stay > keep + keep // 4 + 4 or not factor:  # ties
        settle(lists, i, keep)
        return
    stay, bar = 0, 0.0
    for a in range(size):
        distance = distances[a]
        found[stay], distances[stay] = found[a], distance
        stays = (distance - low) * factor < cut + 1
        stay += stays
        bar = max(bar, distance if stays else 0.0)
    lists.sizes[i] = stay
    if bar < lists.bars[i]:
        lists.bars[i], lists.last[i] = bar, ANY_ROW


@compiled
def settle(lists: Shortlists, i: int, keep: int) -> None:
    """Sort by distance and then by row, and keep just the first `keep`. A bucket sort leaves little to insert."""
    found, distances, bins, size = lists.found[i], lists.distances[i], lists.bins, lists.sizes[i]
    rows, values = lists.found[-1], lists.distances[-1]
    low, factor = _binning(distances, size, size)
    bins[: size + 1] = 0
    for a in range(size):
        bins[1 + (int((distances[a] - low) * factor) if factor else 0)] += 1
    for b in range(size):
        bins[b + 1] += bins[b]
    for a in range(size):
        b = int((distances[a] - low) * factor) if factor else 0
        rows[bins[b]], values[bins[b]] = found[a], distances[a]
        bins[b] += 1
    for a in range(size):
        row, value, b = rows[a], values[a], a
        while b > 0 and (distances[b - 1] > value or (distances[b - 1] == value and found[b - 1] > row)):
            found[b], distances[b] = found[b - 1], distances[b - 1]
            b -= 1
        found[b], distances[b] = row, value
    if size >= keep:
        lists.sizes[i], lists.bars[i], lists.last[i] = keep, distances[keep - 1], found[keep - 1]


@compiled
def settle_all(lists: Shortlists, keep: int) -> None:
    for i in range(len(lists.sizes)):
        settle(lists, i, keep)


@compiled
def _binning(distances: np.ndarray, size: int, count: int) -> tuple[float, float]:
    """`(distance - low) * factor` is below `count`. The factor is 0 where the range is of no use."""
    least, most = np.int64(2**63 - 1), np.int64(0)
    for a in range(size):  # floats that are not negative sort as their bits do, and integers use SIMD
        bits = np.float64(distances[a]).view(np.int64)
        least, most = min(least, bits), max(most, bits)
    low, high = np.int64(least).view(np.float64), np.int64(most).view(np.float64)
    return low, (count - 0.5) / (high - low) if 1e-305 < high - low < np.inf else 0.0
