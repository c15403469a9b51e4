"""Plain scores of predictions, as curves show them. `estimates` says how sure they are."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from foldgui.base.text import tr
from foldgui.base.threads import row_spans
from foldgui.methods.predictions import Predictions

Z = 1.959964  # every interval is a 95% one

Metric = Literal["accuracy", "balanced_accuracy", "r2"]


def metric_of(predictions: Predictions, balanced: bool) -> Metric:
    if not predictions.n_classes:
        return "r2"
    return "balanced_accuracy" if balanced else "accuracy"


def scores(predictions: Predictions, balanced: bool = False) -> np.ndarray:
    """Accuracy, the mean of the classes' recalls, or R²: (candidates,), over the rows so far."""
    if not predictions.n_classes:
        if predictions.truth.std() == 0:
            return np.full(len(predictions.errors), np.nan)
        return 1 - predictions.errors / predictions.n_rows
    if not balanced:
        return predictions.n_right.sum(axis=0) / predictions.n_rows
    seen = predictions.n_done > 0
    return (predictions.n_right[seen] / predictions.n_done[seen, None]).mean(axis=0)


def root_mean_squared_errors(predictions: Predictions) -> np.ndarray:
    return np.sqrt(predictions.errors / predictions.n_rows) * predictions.deviation


def row_weights(predictions: Predictions, balanced: bool) -> np.ndarray:
    """(rows,), adding up to 1: the same for every row, or for every class."""
    truth = predictions.truth
    if not balanced or not predictions.n_classes:
        return np.full(len(truth), 1 / len(truth))
    sizes = np.bincount(truth)
    return 1 / (sizes[truth] * np.count_nonzero(sizes))


def merits(predictions: Predictions, indices: np.ndarray | slice, candidates: np.ndarray | slice) -> np.ndarray:
    """(rows, candidates): whether each is right, or minus its squared error over the target's variance."""
    predicted = predictions.predicted[indices][:, candidates]
    truth = predictions.truth[indices, None]
    return predicted == truth if predictions.n_classes else -(((predicted - truth) / predictions.deviation) ** 2)


def baseline(predictions: Predictions, balanced: bool = False) -> float:
    """The best score that one answer for all rows could get."""
    if not predictions.n_classes:
        return 0.0
    sizes = np.bincount(predictions.truth)
    return float(1 / np.count_nonzero(sizes) if balanced else sizes.max() / sizes.sum())


def never_found(predictions: Predictions, candidate: int = 0) -> np.ndarray:
    """The codes of the classes of which no row is predicted rightly."""
    if not predictions.n_classes:
        return np.zeros(0, int)
    return np.flatnonzero((predictions.n_done > 0) & (predictions.n_right[:, candidate] == 0))


def as_good_as(predictions: Predictions, best: int, balanced: bool = False) -> np.ndarray:
    """Which candidates are not measurably worse than `best`: a mask (candidates,).

    Each has a paired test on the rows. All then get the margin of the median one that passes, so that none counts
    as good while one with a higher score does not.
    """
    n_rows, n_candidates = predictions.predicted.shape
    weights = row_weights(predictions, balanced)[:n_rows]
    total = np.zeros(n_candidates)
    squares = np.zeros(n_candidates)
    for span in row_spans(predictions.predicted.shape):
        merit = merits(predictions, span, slice(None)).astype(np.float64)
        extra = merit[:, [best]] - merit
        total += weights[span] @ extra
        squares += weights[span] ** 2 @ extra**2
    margins = Z * np.sqrt(np.maximum(squares - total**2 / n_rows, 0))
    passing = margins[(total <= margins) & (margins > 0)]
    return total <= (np.median(passing) if len(passing) else 0) + 1e-12


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: np.ndarray  # (true class, predicted class)

    @staticmethod
    def of(predictions: Predictions, candidate: int = 0) -> "Confusion":
        n_classes = predictions.n_classes
        pairs = predictions.truth.astype(np.int64) * n_classes + predictions.predicted[:, candidate]
        return Confusion(np.bincount(pairs, minlength=n_classes**2).reshape(n_classes, n_classes))

    def by_class(self) -> dict[str, np.ndarray]:
        """Each class's recall, precision and F1, by their names; NaN where there is no row to divide by."""
        right = self.counts.diagonal()
        real = self.counts.sum(axis=1)
        called = self.counts.sum(axis=0)
        with np.errstate(invalid="ignore"):
            return {tr("Recall"): right / real, tr("Precision"): right / called, "F1": 2 * right / (real + called)}
