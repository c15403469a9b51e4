"""Condensed nearest neighbours (Hart, 1968), a batch at a time."""

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.neighbours.search import nearest


def condensed(x: np.ndarray, codes: np.ndarray, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    """The ascending indices of rows from which 1-NN gets every row right, contradictory duplicates aside.

    `x` has the shape (rows, columns), and its class `codes` the shape (rows,).
    """
    kept = np.zeros(len(x), bool)
    nearest_kept = np.zeros(len(x), np.int64)
    distance_to_kept = np.full(len(x), np.inf)
    _, first_of_each_class = np.unique(codes, return_index=True)
    batch = np.sort(first_of_each_class)
    has_ties = False
    while len(batch):
        kept[batch] = True
        found, distances = nearest(x[batch], x, min(len(batch), 2), progress=stage(progress, 0, 0))
        distance_to_new = distances[:, 0]
        has_ties |= bool(np.any(distance_to_new == distance_to_kept) or np.any(distances[:, 1:] == distances[:, :1]))
        closer = distance_to_new < distance_to_kept
        nearest_kept[closer] = batch[found[closer, 0]]
        distance_to_kept[closer] = distance_to_new[closer]
        wrong = np.flatnonzero((codes[nearest_kept] != codes) & ~kept)
        if has_ties and not len(wrong):  # which way a tie goes depends on all the rows that are kept
            found, _ = nearest(x[kept], x, 1, progress=stage(progress, 0, 0))
            batch = np.flatnonzero((codes[kept][found[:, 0]] != codes) & ~kept)
            continue
        # Growing by a tenth keeps nearly as few rows as adding one at a time, in far fewer searches.
        batch_size = max(int(kept.sum()) // 10, 1)
        batch = np.sort(rng.permutation(wrong)[:batch_size])
    return np.flatnonzero(kept)
