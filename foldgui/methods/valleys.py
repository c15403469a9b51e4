"""Whether rows form clusters at all: whether a valley, with fewer rows than on both its sides, parts them.

k-means cuts any cloud into pieces, and their silhouette may be wide. But in one convex cloud with a log-concave
density (normal or uniform, however stretched), a window halfway between two places expects no fewer rows than the
same window at the emptier of the two. So the pieces' centres serve only as places to look.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd
from foldgui.compute.pca import principal_axes
from foldgui.methods.coarseness import off_the_grid
from foldgui.methods.space import Space

SEEN_ROWS = 2000  # enough to part two normal clouds three standard deviations apart
SEEN_CELLS = 4e6  # of a wide table, which keeps its PCA under a second
LEAST_SEEN_ROWS = 200  # however wide
MOST_COMPONENTS = 10  # further ones add more noise than gaps

USUAL_KS = range(2, 11)  # always looked at, so that a low "Largest k" hides no valley
MOST_K = 60  # the pairs of centres grow as k², and their rows become too few
STARTS = 3  # of k-means++; one often puts a centre between two clusters
LEAST_SIZE = 5  # rows of a cluster; fewer cannot stand out even from an empty valley

HALF_WIDTHS = (1 / 8, 1 / 4)  # of the windows, in the centres' distance: for narrow valleys, and the widest that fits
TUBE = 0.9  # the share of two clusters' rows that the windows are wide enough for; wider ones take in other clusters

# The depth, in standard errors, that a valley needs at k = 2, and how that grows with the log of the k - 1 places
# where one might be. The hardest cloud, one uniform column, gets there in 1 to 4% of runs.
LEAST_DEPTH = 2.4
DEPTH_PER_LOG = 0.55


def has_valley(space: Space, ks: Iterable[int], seed: int, progress: Progress) -> bool:
    """Whether a valley parts the training rows, between the centres of k-means for the usual k or any of `ks`."""
    rng = np.random.default_rng(seed)
    n_seen = int(np.clip(SEEN_CELLS / space.unfolded.x.shape[1], LEAST_SEEN_ROWS, SEEN_ROWS))
    # Left on their grid, ratings would have an empty valley between every two answers.
    x = off_the_grid(space, rng.permutation(len(space.x))[:n_seen], rng)
    scores = principal_axes(x, MOST_COMPONENTS, stage(progress, 0, 0.3)).project(x)
    scores /= np.abs(scores).max() or 1
    tried = sorted(k for k in {*USUAL_KS, *ks} if 2 <= k <= min(MOST_K, len(x) // LEAST_SIZE))
    for done, k in enumerate(tried):
        here = stage(progress, 0.3 + 0.7 * done / len(tried), 0.3 + 0.7 * (done + 1) / len(tried))
        leading = np.ascontiguousarray(scores[:, :k])  # k centres span no more
        if _parting_depth(_clustered(leading, k, rng, here)) > LEAST_DEPTH + DEPTH_PER_LOG * np.log(k - 1):
            return True
    return False


def _clustered(x: np.ndarray, k: int, rng: np.random.Generator, progress: Progress) -> Lloyd:
    """The best of a few runs of k-means on `x` (rows, components)."""
    waiting = stage(progress, 0, 0)
    runs = [Lloyd(x, starts.plus_plus(x, k, rng, waiting)).run(starts.PATIENCE) for _ in range(STARTS)]
    return min(runs, key=lambda run: run.errors().sum())


def _parting_depth(clusters: Lloyd) -> float:
    """The depth of the deepest valley that there is no way round, going from one centre to a neighbouring one.

    The arms of a skewed or bent cloud have valleys between them, but are joined elsewhere.
    """
    kept = np.flatnonzero(clusters.sizes >= LEAST_SIZE)
    centres = clusters.centres[kept]
    squares = ((centres[:, None] - centres) ** 2).sum(axis=2)
    depths = np.where(squares > 0, np.inf, -np.inf)
    for a, b in combinations(range(len(kept)), 2):
        are_neighbours = (squares[a] + squares[b] >= squares[a, b]).all()  # in Gabriel's graph
        if are_neighbours and squares[a, b] > 0:
            is_theirs = (clusters.labels == kept[a]) | (clusters.labels == kept[b])
            depths[a, b] = depths[b, a] = _depth(clusters.x - centres[a], centres[b] - centres[a], is_theirs)
    for through in range(len(kept)):  # Floyd and Warshall, for the way whose deepest valley is shallowest
        depths = np.minimum(depths, np.maximum(depths[:, through, None], depths[through]))
    return float(depths.max(initial=-np.inf))


def _depth(x: np.ndarray, end: np.ndarray, is_theirs: np.ndarray) -> float:
    """By how many standard errors the rows of `x` (rows, components) are fewer halfway than at both ends of a line.

    The line runs from 0 to `end` (components,). `is_theirs` (rows,) marks the rows of the two clusters there.
    """
    along = x @ end / (end @ end)
    aside = np.einsum("ij,ij->i", x, x) / (end @ end) - along**2
    along = along[aside <= np.quantile(aside[is_theirs], TUBE) + 1e-9]  # in one column, `aside` is only rounding
    offsets = np.abs(along - np.array([[0], [0.5], [1]]))
    counts = np.array([(offsets < half_width).sum(axis=1) for half_width in HALF_WIDTHS])
    first, middle, last = np.sqrt(counts.T + 3 / 8)  # Anscombe's transform: each has a variance of 1/4
    return float(np.sqrt(2) * (np.minimum(first, last) - middle).max())
