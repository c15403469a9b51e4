"""The local outlier factor, also for tables in which many rows are copies."""

import numpy as np

from foldgui.base.progress import Progress
from foldgui.compute.neighbours.search import Distance
from foldgui.methods.coarseness import distances_past_copies


def k_distances(x: np.ndarray, distances: np.ndarray, distance: Distance, progress: Progress) -> np.ndarray:
    """(rows,): how far each row of `x` (rows, columns) reaches, from its neighbours' `distances` (rows, K).

    That is to its K-th neighbour. A row with K copies or more would reach nowhere and be infinitely dense, so it
    reaches to the nearest row that differs.
    """
    reach = distances[:, -1].copy()
    if len(piled := np.flatnonzero(reach == 0)):
        reach[piled] = distances_past_copies(x, distances[:, 0] == 0, piled, distance, progress)
    return reach


def local_outlier_factors(indices: np.ndarray, distances: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """(rows,), from each row's neighbours (rows, K) and their `k_distances`. Breunig et al., 2000.

    The training rows, among which the neighbours are, come first.
    """
    reachability = np.maximum(distances, reach[indices]).mean(axis=1)
    # scikit-learn's guard against dividing by 0, shrunk for data in tiny units.
    guard = 1e-10 * min(float(reachability[: len(reach)].mean()) or 1, 1)
    density = 1 / (reachability + guard)
    return density[indices].mean(axis=1) / density
