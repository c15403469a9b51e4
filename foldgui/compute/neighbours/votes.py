"""What the nearest 1, 2, ... K neighbours predict, in one pass of running votes.

Every array has the shape (queries, K), with the nearest neighbour first.
"""

import numpy as np

from foldgui.compute.jit import compiled


def vote_weights(distances: np.ndarray, by_distance: bool) -> np.ndarray:
    """One vote each, or 1 / distance. Exact matches then take all the weight, as in scikit-learn."""
    if not by_distance:
        return np.ones(distances.shape)
    exact = distances == 0
    has_exact_match = exact[:, :1]
    inverse = 1 / np.where(exact, 1, distances)
    return np.where(has_exact_match, exact, inverse)


def running_means(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted mean after each neighbour."""
    return np.cumsum(values * weights, axis=1) / np.cumsum(weights, axis=1)


def running_winners(labels: np.ndarray, weights: np.ndarray, classes: int) -> np.ndarray:
    """The leading class after each neighbour. A tie goes to the class that sorts first."""
    winners = np.empty(labels.shape, np.int32)
    _tally(labels, weights, np.zeros(classes), winners)
    return winners


@compiled
def _tally(labels: np.ndarray, weights: np.ndarray, votes: np.ndarray, winners: np.ndarray) -> None:
    """Fill `winners`. `votes` (classes,) is scratch, and is all zero before and after each query."""
    for i in range(len(labels)):
        leader = labels[i, 0]
        for k in range(labels.shape[1]):
            label = labels[i, k]
            votes[label] += weights[i, k]
            if votes[label] > votes[leader] or (votes[label] == votes[leader] and label < leader):
                leader = label
            winners[i, k] = leader
        for k in range(labels.shape[1]):
            votes[labels[i, k]] = 0
