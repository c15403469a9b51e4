"""Each query's candidates so far, for compiled loops.

Query i has `sizes[i]` rows in `indices[i]`, in no order: all that it has met up to the distance `cutoffs[i]`.
Of rows exactly at the cutoff, only those before `last[i]` may join. Appending and now and then thinning by a
histogram takes half the time of a heap, whose branches cannot be foreseen.
"""

from typing import NamedTuple

import numpy as np

from foldgui.compute.jit import compiled

ANY_ROW = 2**31 - 1  # for `last`: after every int32 index
BINS = 64  # at most, in the histogram that thins a list


class Shortlists(NamedTuple):
    indices: np.ndarray  # (queries, capacity)
    distances: np.ndarray  # (queries, capacity)
    sizes: np.ndarray  # (queries,)
    cutoffs: np.ndarray  # (queries,)
    last: np.ndarray  # (queries,)
    # Scratch, for one list at a time:
    spare_indices: np.ndarray  # (capacity,)
    spare_distances: np.ndarray  # (capacity,)
    bins: np.ndarray  # (capacity + 1,)


def shortlists(queries: int, k: int) -> Shortlists:
    """Empty lists, with room for more than `k` rows beyond those that thinning keeps."""
    capacity = 2 * k + 16
    return Shortlists(
        indices=np.empty((queries, capacity), np.int32),
        distances=np.empty((queries, capacity)),
        sizes=np.zeros(queries, np.int64),
        cutoffs=np.full(queries, np.inf),
        last=np.full(queries, ANY_ROW),
        spare_indices=np.empty(capacity, np.int32),
        spare_distances=np.empty(capacity),
        bins=np.empty(capacity + 1, np.int32),
    )


@compiled
def thin(lists: Shortlists, i: int, keep: int) -> None:
    """Lower query i's cutoff so that at least `keep` rows stay, and not many more."""
    indices = lists.indices[i]
    distances = lists.distances[i]
    size = lists.sizes[i]
    counts = lists.bins
    low, factor = _binning(distances, size, min(size, BINS))
    if not factor:
        settle(lists, i, keep)
        return
    counts[:BINS] = 0
    for a in range(size):
        counts[np.uint64((distances[a] - low) * factor)] += 1

    last_bin = 0
    staying = counts[0]
    while staying < keep:
        last_bin += 1
        staying += counts[last_bin]
    if staying > keep + keep // 4 + 4:  # ties crowd the last bin
        settle(lists, i, keep)
        return

    # Every row is written, and only those that stay are counted, which needs no branch.
    kept = 0
    cutoff = 0.0
    for a in range(size):
        distance = distances[a]
        indices[kept] = indices[a]
        distances[kept] = distance
        stays = (distance - low) * factor < last_bin + 1
        kept += stays
        cutoff = max(cutoff, distance if stays else 0.0)
    lists.sizes[i] = kept
    if cutoff < lists.cutoffs[i]:
        lists.cutoffs[i] = cutoff
        lists.last[i] = ANY_ROW


@compiled
def settle(lists: Shortlists, i: int, keep: int) -> None:
    """Sort query i's list by distance and then by row, and keep just the first `keep`."""
    indices = lists.indices[i]
    distances = lists.distances[i]
    size = lists.sizes[i]

    # A bucket sort into the spare list leaves little for the insertion sort to do.
    starts = lists.bins
    low, factor = _binning(distances, size, size)
    starts[: size + 1] = 0
    for a in range(size):
        bucket = int((distances[a] - low) * factor) if factor else 0
        starts[bucket + 1] += 1
    for bucket in range(size):
        starts[bucket + 1] += starts[bucket]
    for a in range(size):
        bucket = int((distances[a] - low) * factor) if factor else 0
        slot = starts[bucket]
        lists.spare_indices[slot] = indices[a]
        lists.spare_distances[slot] = distances[a]
        starts[bucket] += 1

    for a in range(size):
        row = lists.spare_indices[a]
        distance = lists.spare_distances[a]
        b = a
        while b > 0 and (distances[b - 1] > distance or (distances[b - 1] == distance and indices[b - 1] > row)):
            indices[b] = indices[b - 1]
            distances[b] = distances[b - 1]
            b -= 1
        indices[b] = row
        distances[b] = distance

    if size >= keep:
        lists.sizes[i] = keep
        lists.cutoffs[i] = distances[keep - 1]
        lists.last[i] = indices[keep - 1]


@compiled
def settle_all(lists: Shortlists, keep: int) -> None:
    """`settle` for every query."""
    for i in range(len(lists.sizes)):
        settle(lists, i, keep)


@compiled
def _binning(distances: np.ndarray, size: int, bins: int) -> tuple[float, float]:
    """`low` and `factor` that put `(distances[:size] - low) * factor` from 0 to below `bins`.

    The factor is 0 where the range is of no use: infinite, or so small that the factor would be.
    """
    least = np.int64(2**63 - 1)
    most = np.int64(0)
    for a in range(size):  # floats that are not negative sort as their bits do, and integers use SIMD
        bits = np.float64(distances[a]).view(np.int64)
        least = min(least, bits)
        most = max(most, bits)
    low = np.int64(least).view(np.float64)
    high = np.int64(most).view(np.float64)
    if 1e-305 < high - low < np.inf:
        return low, (bins - 0.5) / (high - low)
    return low, 0.0
