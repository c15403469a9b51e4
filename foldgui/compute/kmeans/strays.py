"""Centres for the few far rows that a sample has missed.

Five rows among 200,000 are seldom in a sample of 20,000, but may hold most of the error. The first assignment
of all the rows shows the strays: those that lie farther from every centre than nearly all of the sample does.
They are counted one by one, while each row of the sample stands for many.
"""

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.kmeans.lloyd import Lloyd, two_nearest

STRAY_QUANTILE = 0.999  # of the sample's errors; a row beyond it is a stray
MOST_STRAYS = 1000  # the farthest; a far group of more rows is unlikely to be missing from the sample
CANDIDATES = 32  # the farthest strays, which are tried as centres


def with_centres_for_strays(
    x: np.ndarray, on_sample: Lloyd, patience: float, least_gain: float, progress: Progress
) -> Lloyd:
    """k-means on `x` (rows, columns), started at the centres found on a sample, some of them perhaps moved to strays.

    A centre moves if the strays gain more than the sample loses, and at least the share `least_gain` of the
    error. `patience` is that of `Lloyd.run`.
    """
    sample_weight = len(x) / len(on_sample.x)
    sample_errors = on_sample.errors()
    sample_error = sample_errors.sum() * sample_weight
    on_all = Lloyd(x, on_sample.centres, progress)
    strays, errors = _strays(on_all, np.sqrt(np.quantile(sample_errors, STRAY_QUANTILE)))
    waiting = stage(progress, 1, 1)
    moved: list[np.ndarray] = []
    while len(on_sample.centres) > 1 and errors.sum() > least_gain * sample_error:
        centre, lowered = _best_centre_among(strays, errors)
        gain = errors.sum() - lowered.sum()
        if gain <= least_gain * sample_error:
            break
        fewer = Lloyd(on_sample.x, _with_cheapest_pair_merged(on_sample.centres, on_sample.sizes), waiting)
        fewer.run(patience, lambda _: waiting(0.0, None))
        error_with_fewer = fewer.errors().sum() * sample_weight
        if gain <= error_with_fewer - sample_error:
            break
        moved.append(centre)
        on_sample = fewer
        sample_error = error_with_fewer
        errors = lowered
    if not moved:
        return on_all
    del on_all  # its bounds are large
    return Lloyd(x, np.vstack([on_sample.centres, *moved]), waiting)


def _strays(start: Lloyd, limit: float) -> tuple[np.ndarray, np.ndarray]:
    """The farthest rows (strays, columns) whose distance to their centre passes `limit`, and its square."""
    distances = start.first_distances()
    indices = np.flatnonzero(distances > limit)
    indices = indices[np.argsort(-distances[indices], kind="stable")[:MOST_STRAYS]]
    return start.x[indices], distances[indices] ** 2


def _best_centre_among(strays: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stray (columns,) that as a centre lowers the strays' `errors` (strays,) most, and the errors with it."""
    candidates = strays[np.argsort(-errors, kind="stable")[:CANDIDATES]]
    lowered = np.array([np.minimum(errors, two_nearest(strays, row[None])[1][:, 0]) for row in candidates])
    best = lowered.sum(axis=1).argmin()
    return candidates[best], lowered[best]


def _with_cheapest_pair_merged(centres: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """(k - 1, columns): the two clusters whose union adds least to the error become one (Ward, 1963)."""
    counts = np.maximum(sizes, 1e-9)  # an empty cluster costs nothing to merge, and must not divide by 0
    merges = []
    for a in range(1, len(centres)):
        gaps = ((centres[:a] - centres[a]) ** 2).sum(axis=1)
        costs = gaps * counts[:a] * counts[a] / (counts[:a] + counts[a])
        merges.append((costs.min(), int(costs.argmin()), a))
    pair = list(min(merges)[1:])
    union = np.average(centres[pair], axis=0, weights=counts[pair])
    return np.vstack([np.delete(centres, pair, axis=0), union])
