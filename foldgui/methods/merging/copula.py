"""A Gaussian copula: new rows whose columns each keep their own distribution and range, and their correlations."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.pca import principal_axes
from foldgui.methods.folds import ROUNDING
from foldgui.methods.merging.valid_rows import is_few_valued

MOST_KNOTS = 25  # about a quarter of a standard deviation apart
ROWS_FOR_A_KNOT = 10  # so that the knots stay far fewer than the rows
TRIAL_ROWS = 2000  # drawn to see what the copula makes; correlations are then good to 0.02
MOST_TUNED = 300  # columns; tuning takes time as their cube
TUNING_ROUNDS = 10  # each makes up half of what a correlation lacks; whole steps overshoot near ±1
TILT = 1e-9  # of a column's range: equal quantiles rise by this, so that drawn values keep the order of their scores
TOO_WIDE = 2  # times the real spread along an axis; chance does not reach it


@dataclass(frozen=True, eq=False)
class _Margins:
    """Each column to normal scores and back, by a few of its quantiles."""

    scores: np.ndarray  # (knots,) evenly spaced, from that of the least row to that of the greatest
    quantiles: np.ndarray  # (columns, knots)

    @staticmethod
    def of(x: np.ndarray) -> "_Margins":
        """`x` is (rows, columns)."""
        n_rows = len(x)
        reach = NormalDist().inv_cdf(1 - 0.5 / max(n_rows, 2))
        scores = np.linspace(-reach, reach, min(2 + n_rows // ROWS_FOR_A_KNOT, MOST_KNOTS))
        ranks = np.array([NormalDist().cdf(score) for score in scores]) * n_rows - 0.5
        return _Margins(scores, np.array([np.interp(ranks, np.arange(n_rows), np.sort(column)) for column in x.T]))

    def to_scores(self, x: np.ndarray) -> np.ndarray:
        """(rows, columns) to the same shape, standardised."""
        columns = []
        for column, quantiles in zip(x.T, self.quantiles):
            distinct, ties = np.unique(quantiles, return_inverse=True)
            columns.append(np.interp(column, distinct, np.bincount(ties, self.scores) / np.bincount(ties)))
        return _standardised(np.column_stack(columns))

    def from_scores(self, scores: np.ndarray) -> np.ndarray:
        """(rows, columns) to the same shape, within each column's range. Scores beyond it are mirrored back."""
        reach = self.scores[-1]
        within = np.abs((scores - reach) % (4 * reach) - 2 * reach) - reach
        even = np.linspace(self.quantiles[:, 0], self.quantiles[:, -1], len(self.scores), axis=1)
        rising = self.quantiles + TILT * (even - self.quantiles)
        return np.column_stack([np.interp(column, self.scores, knots) for column, knots in zip(within.T, rising)])


@dataclass(frozen=True, eq=False)
class Copula:
    margins: _Margins
    factor: np.ndarray  # (rank, columns): from independent N(0, 1) values to the columns' normal scores
    # Where one column is about the sum of others, the margins blur that, and a regression's weights there are wild.
    # Along such axes, (axes, columns), the share `excess` (axes,) of the distance from `mean` is taken off again.
    mean: np.ndarray
    thin_axes: np.ndarray
    excess: np.ndarray

    @staticmethod
    def of(x: np.ndarray, progress: Progress) -> "Copula":
        """`x` is (rows, columns)."""
        n_rows, n_columns = x.shape
        rng = np.random.default_rng(0)
        margins = _Margins.of(x)
        scores = margins.to_scores(x)
        axes = principal_axes(scores, min(x.shape), stage(progress, 0, 0.5))
        variances = axes.variances[: len(axes.directions)]
        rank = max(int(np.sum(variances > variances[0] * ROUNDING)), 1)
        factor = axes.directions[:rank] * np.sqrt(variances[:rank, None])
        if n_columns >= n_rows:
            return Copula(margins, factor, x.mean(axis=0), np.empty((0, n_columns)), np.empty(0))
        if n_columns <= MOST_TUNED and (few_valued := [i for i, column in enumerate(x.T) if is_few_valued(column)]):
            factor = _tuned(scores, few_valued, rng)
        axes = principal_axes(x, n_columns, stage(progress, 0.5, 1))
        real = np.sqrt(axes.variances)
        trial = axes.project(margins.from_scores(rng.standard_normal((TRIAL_ROWS, len(factor))) @ factor)).std(axis=0)
        is_thin = trial > TOO_WIDE * real + ROUNDING * real[0]
        return Copula(margins, factor, axes.mean, axes.directions[is_thin], 1 - real[is_thin] / trial[is_thin])

    @property
    def numbers_stored(self) -> int:
        rank, n_columns = self.factor.shape
        triangle = rank * n_columns - rank * (rank - 1) // 2
        thin = self.mean.size + self.thin_axes.size + self.excess.size if len(self.excess) else 0
        return self.margins.quantiles.size + triangle + thin

    def draw(self, n_rows: int, rng: np.random.Generator) -> np.ndarray:
        """(rows, columns)"""
        rows = self.margins.from_scores(rng.standard_normal((n_rows, len(self.factor))) @ self.factor)
        if not len(self.excess):
            return rows
        rows -= ((rows - self.mean) @ self.thin_axes.T * self.excess) @ self.thin_axes
        return rows.clip(self.margins.quantiles[:, 0], self.margins.quantiles[:, -1])


def _standardised(x: np.ndarray) -> np.ndarray:
    spread = x.std(axis=0)
    return (x - x.mean(axis=0)) / np.where(spread > 0, spread, 1)


def _tuned(scores: np.ndarray, few_valued: list[int], rng: np.random.Generator) -> np.ndarray:
    """A factor (columns, columns) that gives the correlations of `scores` (rows, columns).

    Cutting a Gaussian into a few values weakens its correlations, so they are raised until they come out right.
    """
    wanted = scores.T @ scores / len(scores)
    picks = np.linspace(0, len(scores) - 1, TRIAL_ROWS).round().astype(int)
    rising = np.sort(scores[:, few_valued], axis=0)[picks]
    normal = np.linalg.qr(_standardised(rng.standard_normal((TRIAL_ROWS, len(wanted))))).Q * np.sqrt(TRIAL_ROWS)
    factor = _factor(wanted)
    for _ in range(TUNING_ROUNDS):
        trial = normal @ factor
        for index, values in zip(few_valued, rising.T):
            trial[np.argsort(trial[:, index]), index] = values
        trial = _standardised(trial)
        factor = _factor(factor.T @ factor + (wanted - trial.T @ trial / TRIAL_ROWS) / 2)
    return factor


def _factor(correlations: np.ndarray) -> np.ndarray:
    """F, for which FᵀF is a true correlation matrix near to `correlations`. Both are (columns, columns)."""
    values, vectors = np.linalg.eigh(correlations)
    factor = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
    sizes = np.linalg.norm(factor, axis=0)
    return factor / np.where(sizes > 0, sizes, 1)
