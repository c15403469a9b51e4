"""Condensed nearest neighbours (Hart, 1968), a batch at a time."""

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.neighbours.search import nearest


def condensed(x: np.ndarray, codes: np.ndarray, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    """Ascending places of rows from which 1-NN gets every row right, contradictory duplicates aside."""
    kept = np.zeros(len(x), bool)
    best, distance = np.zeros(len(x), np.int64), np.full(len(x), np.inf)
    new = np.sort(np.unique(codes, return_index=True)[1])
    while len(new):
        kept[new] = True
        found, far = (part[:, 0] for part in nearest(x[new], x, 1, progress=stage(progress, 0, 0)))
        closer = (far < distance) | ((far == distance) & (new[found] < best))
        best[closer], distance[closer] = new[found[closer]], far[closer]
        wrong = np.flatnonzero((codes[best] != codes) & ~kept)
        # Growing by a tenth keeps nearly as few rows as adding one at a time, in far fewer searches.
        new = np.sort(rng.permutation(wrong)[: max(int(kept.sum()) // 10, 1)])
    return np.flatnonzero(kept)
