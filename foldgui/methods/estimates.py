"""Scores with their 95% intervals. `Estimate` is the one place that makes a score for people to quote.

An interval counts independent units, not rows: a subject's replicates, a row's copies or a block of time are one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgui.base.text import tr
from foldgui.base.threads import row_spans
from foldgui.methods.metrics import Metric, Z, baseline, merits, metric_of, row_weights, scores
from foldgui.methods.predictions import Predictions

# In a validation, two rows each help to predict the other, so their errors go together. For a model whose
# predictions are linear in the labels, that doubles the variance of the score.
VALIDATION_VARIANCE = 2
N_DRAWS = 400  # of the bootstrap; its own error is then about a tenth of a point
MOST_BUNDLES = 500  # that are drawn; more units are dealt into so many at random, which changes no variance
UNSEEN_DIFFERENCES = 2  # units that are added to a paired difference, so that seeing none among a few proves nothing


class Interval(NamedTuple):
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Estimate:
    value: float
    low: float
    high: float
    baseline: float  # the score of always naming the commonest class, or the mean
    metric: Metric
    rmse: float | None = None  # for a numeric target

    @staticmethod
    def of(predictions: Predictions, candidate: int = 0, balanced: bool = False) -> "Estimate":
        """Of a candidate that was not chosen by these predictions."""
        return _estimate(predictions, candidate, balanced, float(scores(predictions, balanced)[candidate]))

    @staticmethod
    def of_best(predictions: Predictions, balanced: bool = False) -> "Estimate":
        """Of the candidate with the best score, less what choosing it adds."""
        values = scores(predictions, balanced)
        best = int(np.nan_to_num(values).argmax())
        return _estimate(predictions, best, balanced, float(values[best]) - _optimism(predictions, best, balanced))

    def or_lower(self, predictions: Predictions, candidate: int, balanced: bool) -> "Estimate":
        """For a candidate that was picked by hand from the same curve, which can claim no more than this best one."""
        is_lower = scores(predictions, balanced)[candidate] < self.value
        return Estimate.of(predictions, candidate, balanced) if is_lower else self

    @property
    def beats_guessing(self) -> bool:
        return self.low > self.baseline

    @property
    def measure(self) -> str:
        return {"accuracy": tr("Accuracy"), "balanced_accuracy": tr("Balanced accuracy"), "r2": "R²"}[self.metric]

    def number(self, value: float, decimals: int = 1) -> str:
        return f"{value:.3f}".replace("-", "−") if self.metric == "r2" else f"{value:.{decimals}%}"

    def brief(self) -> str:
        return f"R² {self.number(self.value)}" if self.metric == "r2" else self.number(self.value)

    def summary(self) -> dict[str, float | str]:
        return {name: getattr(self, name) for name in ("value", "low", "high", "baseline", "metric")}


def _estimate(predictions: Predictions, candidate: int, balanced: bool, value: float) -> Estimate:
    low, high = _interval(predictions, np.array([candidate]), balanced, np.array([value]))
    return Estimate(
        value=value,
        low=float(low[0]),
        high=float(high[0]),
        baseline=baseline(predictions, balanced),
        metric=metric_of(predictions, balanced),
        rmse=None if predictions.n_classes else float(np.sqrt(1 - value) * predictions.deviation),
    )


def intervals(predictions: Predictions, balanced: bool = False) -> Interval:
    """Around `scores`, each candidate on its own."""
    values = scores(predictions, balanced)
    return _interval(predictions, np.arange(len(values)), balanced, values)


def _interval(predictions: Predictions, candidates: np.ndarray, balanced: bool, values: np.ndarray) -> Interval:
    """Around `values`, which are as sure as the scores of `candidates`."""
    inflation = 1 if predictions.is_test else VALIDATION_VARIANCE
    if predictions.n_classes:
        return wilson(values, _effective_rows(predictions, candidates, balanced) / inflation)
    if predictions.is_complete:
        units = predictions.units[: len(predictions.predicted)]
        variances = _variances(predictions, candidates, balanced, units) * len(units) / predictions.n_rows
        n_units = len(np.unique(units))
    else:  # while a curve firms up, only the sums are known
        n_units = predictions.n_rows
        variances = np.maximum(predictions.error_squares / n_units - (1 - values) ** 2, 0) / n_units
    half = _student(n_units - 1) * np.sqrt(variances * inflation)
    return Interval(values - half, np.minimum(values + half, 1))


def wilson(shares: np.ndarray, n_rows: float | np.ndarray) -> Interval:
    """Wilson's interval for shares of so many rows."""
    middle = (shares + Z**2 / (2 * n_rows)) / (1 + Z**2 / n_rows)
    half = Z * np.sqrt(np.maximum(shares * (1 - shares), 0) / n_rows + Z**2 / (4 * n_rows**2)) / (1 + Z**2 / n_rows)
    return Interval(np.clip(middle - half, 0, shares), np.clip(middle + half, shares, 1))


def _student(freedom: int) -> float:
    """Student's t in place of Z, by the Cornish-Fisher expansion: within 1% from four degrees of freedom."""
    freedom = max(freedom, 1)
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)


def _effective_rows(predictions: Predictions, candidates: np.ndarray, balanced: bool) -> float | np.ndarray:
    """How many independent rows would give a share that is as sure: from the number of units to that of the rows."""
    sizes = predictions.n_done[predictions.n_done > 0]
    n_rows = len(sizes) ** 2 / (1 / sizes).sum() if balanced else predictions.n_rows
    if not predictions.is_grouped:
        return n_rows
    n_units = 1 / np.sum(np.bincount(predictions.units, row_weights(predictions, balanced)) ** 2)  # Kish's
    if not predictions.is_complete:
        return min(n_units, n_rows)
    shares = scores(predictions, balanced)[candidates]
    variances = _variances(predictions, candidates, balanced, predictions.units)
    # As if one more unit had been wholly wrong: a few units without an error cannot show that rows are independent.
    doubt = 1 / (n_units + 1)
    return np.clip((shares * (1 - shares) + doubt) / (variances + doubt / n_units), min(n_units, n_rows), n_rows)


def _variances(predictions: Predictions, candidates: np.ndarray, balanced: bool, units: np.ndarray) -> np.ndarray:
    """Of the candidates' scores, from how the units differ: the cluster-robust variance of a ratio, (candidates,)."""
    sums, sizes = _unit_sums(predictions, candidates, balanced, _bundled(units))
    residuals = sums - sizes[:, None] * sums.sum(axis=0) / (sizes.sum() or 1)
    return np.sum(residuals**2, axis=0) * len(sums) / max(len(sums) - 1, 1) / (sizes.sum() or 1) ** 2


def _bundled(units: np.ndarray) -> np.ndarray:
    """(rows,) numbered from 0 to at most MOST_BUNDLES - 1, with no number missing."""
    _, numbers = np.unique(units, return_inverse=True)
    return np.random.default_rng(0).permutation(numbers.max() + 1)[numbers] % MOST_BUNDLES


def _unit_sums(
    predictions: Predictions, candidates: np.ndarray, balanced: bool, units: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A score is the ratio of two sums over the rows. These are each unit's: (units, candidates) and (units,)."""
    weights = row_weights(predictions, balanced)[: len(units)]
    sums = np.zeros((units.max() + 1, len(candidates)))
    order = np.argsort(units, kind="stable")
    for span in row_spans((len(units), len(candidates))):
        indices = order[span]
        present, starts = np.unique(units[indices], return_index=True)
        sums[present] += np.add.reduceat(merits(predictions, indices, candidates) * weights[indices, None], starts)
    if predictions.n_classes:
        return sums, np.bincount(units, weights)
    truth = predictions.truth[: len(units)]
    return sums, np.bincount(units, weights * ((truth - truth.mean()) / predictions.deviation) ** 2)


def _optimism(predictions: Predictions, best: int, balanced: bool) -> float:
    """What choosing the best candidate adds to its score: Tsamardinos, Greasidou and Borboudakis, 2018.

    Units are drawn with replacement, the best candidate is picked on those, and it is scored on the others.
    """
    n_rows, n_candidates = predictions.predicted.shape
    if n_candidates == 1:
        return 0.0
    # For a balanced score each class is drawn on its own where it can be, so that no draw lacks a rare one.
    strata = predictions.truth[:n_rows] if balanced else np.zeros(n_rows, int)
    units = predictions.units[:n_rows]
    _, first, numbers = np.unique(units, return_index=True, return_inverse=True)
    if np.any(strata[first][numbers] != strata):
        strata = np.zeros(n_rows, int)
    most = max(MOST_BUNDLES // len(np.unique(strata)), 20)  # bundles for each stratum; 20 still leave some undrawn
    _, first, bundles = np.unique(
        strata.astype(np.int64) * most + _bundled(units) % most, return_index=True, return_inverse=True
    )
    sums, sizes = _unit_sums(predictions, np.arange(n_candidates), balanced, bundles)
    counts = _bootstrap_counts(strata[first])
    picks = (counts @ sums).argmax(axis=1)
    is_undrawn = counts == 0
    is_undrawn[:, ~is_undrawn.any(axis=0)] = True  # a class of one unit, which is wrong whatever is picked
    out_of_bag = np.sum(sums[:, picks].T * is_undrawn, axis=0) / is_undrawn.sum(axis=0)
    return max(float(sums[:, best].sum() - out_of_bag.sum()) / (sizes.sum() or 1), 0.0)


def _bootstrap_counts(strata: np.ndarray) -> np.ndarray:
    """How often each unit is drawn, (draws, units). `strata` (units,) is ascending."""
    starts = np.searchsorted(strata, strata)
    sizes = np.searchsorted(strata, strata, side="right") - starts
    drawn = starts + (np.random.default_rng(0).random((N_DRAWS, len(strata))) * sizes).astype(int)
    cells = drawn + np.arange(N_DRAWS)[:, None] * len(strata)
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape).astype(np.float64)


@dataclass(frozen=True)
class Loss:
    """By how much one model scores below another on the same test rows."""

    value: float
    low: float
    high: float
    error: float  # the standard error

    @staticmethod
    def of(before: Predictions, after: Predictions, balanced: bool = False) -> "Loss":
        """`before` has one candidate. Those of `after` are repeats, and are averaged."""
        units = _bundled(before.units[: min(len(before.predicted), len(after.predicted))])
        sums, sizes = _unit_sums(before, np.zeros(1, int), balanced, units)
        sums_after, _ = _unit_sums(after, np.arange(after.predicted.shape[1]), balanced, units)
        lost = (sums[:, 0] - sums_after.mean(axis=1)) / (sizes.sum() or 1)
        value = float(lost.sum())
        variance = np.sum((lost - value * sizes / (sizes.sum() or 1)) ** 2)
        weights = row_weights(before, balanced)
        one_unit = np.sum(np.bincount(before.units, weights) ** 2)  # its weight, on average
        error = float(np.sqrt(variance + UNSEEN_DIFFERENCES * one_unit**2))
        half = _student(len(lost) - 1) * error
        return Loss(value, value - half, value + half, error)

    def in_validation(self) -> "Loss":
        """As sure as it is where the rows were not test rows, and helped to predict each other."""
        half = (self.high - self.value) * VALIDATION_VARIANCE**0.5
        return Loss(self.value, self.value - half, self.value + half, self.error * VALIDATION_VARIANCE**0.5)


def is_measurably_worse(predictions: Predictions, best: Predictions, balanced: bool) -> bool:
    """Both are of one candidate, in the same validation."""
    return Loss.of(best, predictions, balanced).in_validation().low > 0
