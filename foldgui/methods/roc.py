"""ROC and precision–recall curves: what one class against the rest gets at every threshold."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from foldgui.methods.metrics import Confusion


def rarest_class(codes: np.ndarray) -> int:
    """Among those in `codes` (rows,); of equally rare ones, the last."""
    sizes = np.bincount(codes)
    return int(min(np.flatnonzero(sizes)[::-1], key=sizes.__getitem__))


def leads(decision_scores: np.ndarray) -> np.ndarray:
    """(rows, classes): by how much each class's score is above the best of the others. The winner's is at least 0.

    Only such differences mean the same in every row. A class that cannot be predicted trails all that can.
    """
    is_finite = np.isfinite(decision_scores)
    table = np.where(is_finite, decision_scores, np.min(decision_scores, where=is_finite, initial=0) - 1)
    second, first = np.hsplit(np.sort(table, axis=1)[:, -2:], 2)
    return table - np.where(table == first, second, first)


@dataclass(frozen=True, eq=False)
class Curve:
    """Each array is (distinct scores,), from the highest: the rows with that score or more are called positive."""

    thresholds: np.ndarray
    true_positives: np.ndarray
    false_positives: np.ndarray

    @staticmethod
    def of(values: np.ndarray, is_positive: np.ndarray) -> "Curve":
        """Both are (rows,), with at least one positive row and one negative."""
        order = np.argsort(-values)
        ends = np.flatnonzero(np.diff(values[order], append=-np.inf))
        true_positives = np.cumsum(is_positive[order])[ends]
        return Curve(values[order[ends]], true_positives, ends + 1 - true_positives)

    @property
    def recalls(self) -> np.ndarray:
        return self.true_positives / self.true_positives[-1]

    @property
    def false_positive_rates(self) -> np.ndarray:
        return self.false_positives / self.false_positives[-1]

    @property
    def precisions(self) -> np.ndarray:
        return self.true_positives / (self.true_positives + self.false_positives)

    @property
    def roc_area(self) -> float:
        return float(np.trapezoid(np.r_[0, self.recalls], np.r_[0, self.false_positive_rates]))

    @property
    def average_precision(self) -> float:
        """The area under the precision–recall curve, in steps: straight lines between its points would flatter."""
        return float(np.diff(self.recalls, prepend=0) @ self.precisions)

    def confusion(self, threshold: float) -> Confusion:
        """Of calling the rows above `threshold` positive. The positive class comes first."""
        n_above = np.count_nonzero(self.thresholds > threshold)
        called = np.array([np.r_[0, self.true_positives][n_above], np.r_[0, self.false_positives][n_above]])
        real = np.array([self.true_positives[-1], self.false_positives[-1]])
        return Confusion(np.column_stack([called, real - called]))


def effective_rows(area: float, n_positive: int, n_negative: int) -> float:
    """So many rows would give a share that is as sure as this ROC area. From Hanley and McNeil's variance, 1982."""
    dependence = 1 + (n_positive - 1) * (1 - area) / (2 - area) + (n_negative - 1) * area / (1 + area)
    return n_positive * n_negative / dependence


def area_per_accuracy(area: float) -> float:
    """How much ROC area goes with a little more balanced accuracy, where both classes' scores are normal.

    There the accuracy is Φ(z) and the area Φ(√2·z). It turns what choosing added to the one into the other.
    """
    if not 0 < area < 1:
        return 0.0
    return math.sqrt(2) * math.exp(-(NormalDist().inv_cdf(area) ** 2) / 4)
