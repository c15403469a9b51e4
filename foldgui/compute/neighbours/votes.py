"""What the nearest 1, 2, ... K neighbours predict, in one pass of running votes."""

import numpy as np

from foldgui.compute.jit import compiled


def vote_weights(distances: np.ndarray, by_distance: bool) -> np.ndarray:
    """One vote each, or 1 / distance. Exact matches then take all the weight, as in scikit-learn."""
    if not by_distance:
        return np.ones(distances.shape)
    exact = distances == 0
    return np.where(exact[:, :1], exact, 1 / np.where(exact, 1, distances))


def running_means(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.cumsum(values * weights, axis=1) / np.cumsum(weights, axis=1)


def running_winners(labels: np.ndarray, weights: np.ndarray, classes: int) -> np.ndarray:
    """The leading class after each neighbour. A tie goes to the class that sorts first."""
    winners = np.empty(labels.shape, np.int32)
    _tally(labels, weights, np.zeros(classes), winners)
    return winners


@compiled
def _tally(labels: np.ndarray, weights: np.ndarray, tally: np.ndarray, winners: np.ndarray) -> None:
    for i in range(len(labels)):
        leader = labels[i, 0]
        for k in range(labels.shape[1]):
            label = labels[i, k]
            tally[label] += weights[i, k]
            if tally[label] > tally[leader] or (tally[label] == tally[leader] and label < leader):
                leader = label
            winners[i, k] = leader
        for k in range(labels.shape[1]):
            tally[labels[i, k]] = 0
