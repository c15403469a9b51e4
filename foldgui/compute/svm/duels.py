"""From the decisions between each two classes to one answer for a row: one-vs-one voting.

`sums[i, a, b]`, of shape (rows, classes, classes), is what class a's support vectors add to row i's decision
between a and b. With `biases` (classes, classes), that decision value is

    sums[i, a, b] + sums[i, b, a] + biases[a, b]

and the later of the two classes wins the duel unless it is negative.
"""

import numpy as np

from foldgui.compute.jit import compiled


def winners_and_margins(sums: np.ndarray, biases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The class that wins most duels, and its least decision value in its own favour, each (rows,).

    A tie goes to the class that sorts first, as in LIBSVM.
    """
    if len(biases) == 2:
        value = _only_decision(sums, biases)
        return (value >= 0).astype(np.int64), np.abs(value)
    winners = np.empty(len(sums), np.int64)
    margins = np.empty(len(sums))
    _vote(sums, biases, winners, margins)
    return winners, margins


def scores(sums: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """(rows, classes), higher is likelier, and the winner's is the highest.

    For two classes they are minus and plus the decision value. For more they are scikit-learn's "ovr" shape:
    the duels won, plus the sum of the decision values squeezed into (-1/3, 1/3). There, of classes with equally
    many duels, the more confident one comes first. Here the winner of the tie is lifted just above it.
    """
    if len(biases) == 2:
        value = _only_decision(sums, biases)
        table = np.column_stack([-value, value])
    else:
        won = np.zeros(sums.shape[:2])
        confidence = np.zeros(sums.shape[:2])
        _tally(sums, biases, won, confidence)
        table = won + confidence / (3 * (np.abs(confidence) + 1))
    winners, _ = winners_and_margins(sums, biases)
    overturned = np.flatnonzero(table.argmax(axis=1) != winners)
    table[overturned, winners[overturned]] = np.nextafter(table[overturned].max(axis=1), np.inf)
    return table


def _only_decision(sums: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """The decision values (rows,) where there are two classes."""
    return sums[:, 0, 1] + sums[:, 1, 0] + biases[0, 1]


@compiled
def _duel(sums: np.ndarray, biases: np.ndarray, i: int, a: int, b: int) -> tuple[bool, float]:
    """Whether class a beats b for row i, and the decision value in a's favour."""
    value = sums[i, a, b] + sums[i, b, a] + biases[a, b]
    a_is_later = a > b
    return (value >= 0) == a_is_later, value if a_is_later else -value


@compiled
def _vote(sums: np.ndarray, biases: np.ndarray, winners: np.ndarray, margins: np.ndarray) -> None:
    """Fill `winners` and `margins`, each (rows,)."""
    for i in range(len(sums)):
        most_won = -1
        for a in range(len(biases)):
            won = 0
            margin = np.inf
            for b in range(len(biases)):
                if b != a:
                    wins, value = _duel(sums, biases, i, a, b)
                    won += wins
                    margin = min(margin, value)
            if won > most_won:
                most_won = won
                winners[i] = a
                margins[i] = margin


@compiled
def _tally(sums: np.ndarray, biases: np.ndarray, won: np.ndarray, confidence: np.ndarray) -> None:
    """Add each class's duels to `won` and its decision values to `confidence`, each (rows, classes)."""
    for i in range(len(sums)):
        for a in range(len(biases)):
            for b in range(len(biases)):
                if b != a:
                    wins, value = _duel(sums, biases, i, a, b)
                    won[i, a] += wins
                    confidence[i, a] += value
