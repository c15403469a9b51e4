"""Scores of predictions, and how sure they are. `Estimate.of` is the one place that makes a score."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from foldgui.base.text import tr
from foldgui.base.threads import row_spans
from foldgui.methods.predictions import Predictions

Z = 1.959964  # every interval is a 95% one

Metric = Literal["accuracy", "balanced_accuracy", "r2"]


class Interval(NamedTuple):
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Estimate:
    value: float
    low: float
    high: float
    baseline: float  # the score of always naming the commonest training class, or the mean
    metric: Metric
    rmse: float | None = None  # for a numeric target

    @staticmethod
    def of(predictions: Predictions, candidate: int = 0, balanced: bool = False) -> "Estimate":
        interval = intervals(predictions, balanced)
        return Estimate(
            value=float(scores(predictions, balanced)[candidate]),
            low=float(interval.low[candidate]),
            high=float(interval.high[candidate]),
            baseline=baseline(predictions, balanced),
            metric=metric_of(predictions, balanced),
            rmse=None if predictions.n_classes else float(root_mean_squared_errors(predictions)[candidate]),
        )

    def worded(self) -> str:
        if self.metric == "r2":
            return tr("R² {score:.3f}, RMSE {rmse:.4g}", score=self.value, rmse=self.rmse)
        return tr("{score:.2%} (95% interval {low:.1%} to {high:.1%})", score=self.value, low=self.low, high=self.high)

    def brief(self) -> str:
        return f"R² {self.value:.3f}" if self.metric == "r2" else f"{self.value:.1%}"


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


def intervals(predictions: Predictions, balanced: bool = False) -> Interval:
    """Around `scores`, each candidate on its own."""
    values = scores(predictions, balanced)
    n_rows = predictions.n_rows
    if not predictions.n_classes:
        variance = predictions.error_squares / n_rows - (predictions.errors / n_rows) ** 2
        half = Z * np.sqrt(np.maximum(variance, 0) / n_rows)
        return Interval(values - half, np.minimum(values + half, 1))
    sizes = predictions.n_done[predictions.n_done > 0]
    # A mean of recalls is as sure as a plain share of this many rows.
    return wilson(values, len(sizes) ** 2 / (1 / sizes).sum() if balanced else n_rows)


def wilson(shares: np.ndarray, n_rows: float) -> Interval:
    """Wilson's interval for shares of so many rows."""
    middle = (shares + Z**2 / (2 * n_rows)) / (1 + Z**2 / n_rows)
    half = Z * np.sqrt(np.maximum(shares * (1 - shares), 0) / n_rows + Z**2 / (4 * n_rows**2)) / (1 + Z**2 / n_rows)
    return Interval(middle - half, middle + half)


def baseline(predictions: Predictions, balanced: bool = False) -> float:
    if not predictions.n_classes:
        return 0.0
    is_right = predictions.truth == predictions.commonest
    return float(is_right.any() / len(np.unique(predictions.truth)) if balanced else is_right.mean())


def as_good_as(predictions: Predictions, best: int, balanced: bool = False) -> np.ndarray:
    """Which candidates are not measurably worse than `best`, by a paired test on the rows: a mask (candidates,)."""
    n_rows, n_candidates = predictions.predicted.shape
    total = np.zeros(n_candidates)
    squares = np.zeros(n_candidates)
    for span in row_spans(predictions.predicted.shape):
        predicted = predictions.predicted[span]
        truth = predictions.truth[span, None]
        if predictions.n_classes:
            loss = (predicted != truth).astype(np.float32)
        else:
            loss = ((predicted - truth) / predictions.deviation) ** 2
        extra = loss - loss[:, [best]]
        if balanced and predictions.n_classes:
            extra /= predictions.n_done[truth]
        total += extra.sum(axis=0)
        squares += np.einsum("ij,ij->j", extra, extra)
    return total <= Z * np.sqrt(np.maximum(squares - total**2 / n_rows, 0))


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
