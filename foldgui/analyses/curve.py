"""How KNN scores on one set of rows at every K, gathered block by block."""

from dataclasses import dataclass, replace

import numpy as np

from foldgui.analyses.scoring import Z, wilson
from foldgui.base.threads import row_spans
from foldgui.compute.jit import compiled

MOST_KEPT = 2**25  # predicted amounts that are kept, for pictures and the paired test; scores count every row


@dataclass(frozen=True, eq=False)
class Curve:
    truth: np.ndarray  # class codes or amounts, for all the rows to come
    classes: int  # 0 for amounts
    predictions: np.ndarray  # (rows, K); filled as blocks arrive
    counts: np.ndarray  # rows so far of each class; for amounts, one count
    sums: np.ndarray  # (classes, K) right answers; for amounts, (2, K) sums of squared errors and their squares
    unit: float = 1.0  # of those errors

    @staticmethod
    def empty(truth: np.ndarray, classes: int, k: int, keep: bool = True) -> "Curve":
        rows = len(truth) if classes else min(len(truth), MOST_KEPT // k)
        predictions = np.zeros((rows * keep, k), np.min_scalar_type(classes) if classes else np.float64)
        unit = 1.0 if classes else float(truth.std()) or 1.0
        return Curve(truth, classes, predictions, np.zeros(classes or 1), np.zeros((classes or 2, k)), unit)

    def plus(self, places: np.ndarray, predicted: np.ndarray) -> "Curve":
        """With a block of rows scored. Its predictions go into the array that all stages of the curve share."""
        kept, truth = places < len(self.predictions), self.truth[places]
        self.predictions[places[kept]] = predicted if kept.all() else predicted[kept]
        sums = self.sums.copy()
        if not self.classes:
            errors = ((predicted - truth[:, None]) / self.unit) ** 2
            sums += errors.sum(axis=0), (errors**2).sum(axis=0)
            return replace(self, counts=self.counts + len(places), sums=sums)
        _count_right(truth, predicted, sums)
        return replace(self, counts=self.counts + np.bincount(truth, minlength=self.classes), sums=sums)

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    @property
    def rmse(self) -> np.ndarray:
        return np.sqrt(self.sums[0] / self.rows) * self.unit

    def scores(self, balanced: bool = False) -> np.ndarray:
        """Accuracy, the mean of the classes' recalls, or R²."""
        if not self.classes:
            return 1 - self.sums[0] / self.rows if self.truth.std() > 0 else np.full(self.sums.shape[1], np.nan)
        seen = self.counts > 0
        return (
            (self.sums[seen] / self.counts[seen, None]).mean(axis=0) if balanced else self.sums.sum(axis=0) / self.rows
        )

    def interval(self, balanced: bool = False) -> tuple[np.ndarray, np.ndarray]:
        scores = self.scores(balanced)
        if not self.classes:
            mean, square = self.sums / self.rows
            half = Z * np.sqrt(np.maximum(square - mean**2, 0) / self.rows)
            return scores - half, np.minimum(scores + half, 1)
        seen = self.counts[self.counts > 0]
        return wilson(scores, len(seen) ** 2 / (1 / seen).sum() if balanced else self.rows)

    def as_good_as(self, k: int, balanced: bool = False) -> tuple[int, int]:
        """The least and greatest K that are not measurably worse than `k`, by a paired test on these rows."""
        sums, rows = np.zeros((2, self.sums.shape[1])), len(self.predictions)
        for span in row_spans(self.predictions.shape):
            predicted, truth = self.predictions[span], self.truth[span, None]
            loss = (predicted != truth).astype(np.float32) if self.classes else ((predicted - truth) / self.unit) ** 2
            extra = loss - loss[:, [k - 1]]
            if balanced and self.classes:
                extra /= self.counts[truth]
            sums += extra.sum(axis=0), np.einsum("ij,ij->j", extra, extra)
        alike = np.flatnonzero(sums[0] <= Z * np.sqrt(np.maximum(sums[1] - sums[0] ** 2 / rows, 0)))
        return int(alike[0]) + 1, int(alike[-1]) + 1


@compiled
def _count_right(truth: np.ndarray, predicted: np.ndarray, right: np.ndarray) -> None:
    for i in range(len(truth)):
        code = truth[i]
        for k in range(predicted.shape[1]):
            right[code, k] += predicted[i, k] == code
