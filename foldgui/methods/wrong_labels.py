"""Rows whose target disagrees with that of their neighbours."""

import numpy as np

from foldgui.base.progress import Progress
from foldgui.compute.neighbours.search import nearest
from foldgui.compute.neighbours.votes import running_winners, vote_weights
from foldgui.methods.steps import Training

USUAL_K = 5
# If more of a class is outvoted, it overlaps the others and its labels are not at fault. Coin flips give a fifth.
MOST_WRONG = 1 / 3
OUTVOTED = 0.5  # a disagreement above this means that another class has three quarters of the vote


def disagreement(own: np.ndarray, n_classes: int, indices: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """(rows,): the strongest other class's share of the vote less the row's own; or the absolute error of a number.

    `own` (rows,) is the target. `indices` and `distances` are (rows, K), of the neighbours among those rows.
    """
    theirs = own[indices]
    weights = vote_weights(distances, by_distance=True)
    weights = weights / weights.sum(axis=1, keepdims=True)
    if not n_classes:
        return np.abs(own - (theirs * weights).sum(axis=1))
    against = weights * (theirs != own[:, None])
    rival = running_winners(theirs, against, n_classes)[:, -1:]
    return (against * (theirs == rival)).sum(axis=1) - (weights - against).sum(axis=1)


def overlapping_classes(codes: np.ndarray, scores: np.ndarray, n_classes: int) -> np.ndarray:
    """The codes of those that are mostly outvoted, as a rare one among common ones is. Both arrays are (rows,)."""
    sizes = np.bincount(codes, minlength=n_classes)
    return np.flatnonzero(np.bincount(codes, scores > OUTVOTED, n_classes) > MOST_WRONG * sizes)


def most_doubtful(training: Training, share: float, progress: Progress) -> np.ndarray:
    """The indices of at most `share` of the rows: those that disagree most, but for overlapping classes."""
    k = min(USUAL_K, len(training.x) - 1)
    if k < 1:
        return np.zeros(0, int)
    scores = disagreement(training.target, training.n_classes, *nearest(training.x, None, k, progress=progress))
    if training.n_classes:
        scores[np.isin(training.target, overlapping_classes(training.target, scores, training.n_classes))] = -1
    worst = np.argsort(-scores, kind="stable")[: round(share * len(scores))]
    return worst[scores[worst] > 0]
