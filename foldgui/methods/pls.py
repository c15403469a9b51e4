"""Partial least squares, as scikit-learn's PLSRegression has it. For classes, the targets are their indicators."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import mark, tr
from foldgui.base.threads import row_spans
from foldgui.compute.pca import with_fixed_signs
from foldgui.compute.scatter import scatter_matrix
from foldgui.methods.discriminants import LinearMap
from foldgui.methods.folds import FOLDS, Fold, numbered
from foldgui.methods.learners import Block, Learner, LinearModel, Model
from foldgui.methods.steps import Training, class_sums, clipped

MOST_TRIED = 20  # components, unless more are asked for; calibrations seldom gain past 15
EXHAUSTED = 1e-10  # of the first covariance; what is left below it is rounding
MOST_FOR_SCATTER = 2000  # columns, whose scatter matrix then takes 32 MB


@dataclass(frozen=True, eq=False)
class PartialLeastSquares:
    """The components are nested, so it serves for every number of them up to its own."""

    mean: np.ndarray  # (columns,)
    weights: np.ndarray  # (components, columns) of unit length, for the columns as earlier components leave them
    rotations: np.ndarray  # (components, columns), for the columns themselves
    target_loadings: np.ndarray  # (components, targets), for standardised targets
    squares: np.ndarray  # (components,) the sum of each one's squared scores
    target_mean: np.ndarray  # (targets,)
    target_spread: np.ndarray

    @staticmethod
    def of(training: Training, most: int, progress: Progress = silent) -> "PartialLeastSquares":
        """By Dayal and MacGregor's kernel algorithm (1997), which leaves the rows as they are."""
        mean, scattered = _scatter_product(training.x, stage(progress, 0, 0.5))
        covariances, target_mean, target_spread = _covariances(training, mean)
        n_columns = len(mean)
        weights, rotations, loadings = np.zeros((3, most, n_columns))
        target_loadings = np.zeros((most, len(target_mean)))
        squares = np.zeros(most)
        least = EXHAUSTED * np.linalg.norm(covariances)
        for index in range(most):
            progress(0.5 + 0.5 * index / most, None)
            if np.linalg.norm(covariances) <= least:  # later components are zero, and change no prediction
                break
            weights[index] = with_fixed_signs(np.linalg.svd(covariances, full_matrices=False).U[:, :1].T)[0]
            rotations[index] = weights[index] - (loadings[:index] @ weights[index]) @ rotations[:index]
            product = scattered(rotations[index])
            squares[index] = rotations[index] @ product
            loadings[index] = product / squares[index]
            target_loadings[index] = rotations[index] @ covariances / squares[index]
            covariances = covariances - np.outer(product, target_loadings[index])
        return PartialLeastSquares(mean, weights, rotations, target_loadings, squares, target_mean, target_spread)

    def coefficients(self, size: int) -> np.ndarray:
        """(targets, columns), in the targets' own units."""
        return (self.target_loadings[:size] * self.target_spread).T @ self.rotations[:size]

    def importances(self, size: int) -> np.ndarray:
        """VIP, (columns,): the root of a column's share of the explained variance, with 1 for an equal share."""
        explained = self.squares[:size] * np.sum(self.target_loadings[:size] ** 2, axis=1)
        return np.sqrt(len(self.mean) * (explained @ self.weights[:size] ** 2) / (explained.sum() or 1))

    def fold(self, size: int) -> LinearMap:
        return LinearMap(names=numbered("LV", size), mean=self.mean, directions=self.rotations[:size])

    def classifier(self, size: int, equal_priors: bool) -> LinearModel:
        """The highest predicted indicator wins; with `equal_priors`, as a multiple of its class's share."""
        is_present = self.target_mean > 0
        divisors = np.where(is_present & equal_priors, self.target_mean, 1)
        weights = self.coefficients(size) / divisors[:, None]
        return LinearModel(weights, np.where(is_present, self.target_mean / divisors - weights @ self.mean, -np.inf))

    def regression(self, size: int) -> "LinearRegression":
        (weights,) = self.coefficients(size)
        return LinearRegression(weights, float(self.target_mean[0] - weights @ self.mean))


def _scatter_product(x: np.ndarray, progress: Progress) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """The mean of `x` (rows, columns), and a function that multiplies a vector by its scatter matrix."""
    if x.shape[1] <= min(len(x), MOST_FOR_SCATTER):
        mean, scatter = scatter_matrix(x, progress)
        return mean, lambda vector: scatter @ vector
    mean = x.mean(axis=0, dtype=np.float64)
    centred = x - mean
    return mean, lambda vector: (centred @ vector) @ centred


def _covariances(training: Training, mean: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centred columns times the standardised targets, (columns, targets); and the targets' means and spreads."""
    y = training.target
    if training.n_classes:
        target_mean = np.bincount(y, minlength=training.n_classes) / len(y)
        spread = np.sqrt(target_mean * (1 - target_mean))
        products = class_sums(training, mean).T
    else:
        target_mean = np.array([y.mean()])
        spread = np.array([y.std()])
        centred = y - target_mean
        products = np.sum([centred[span] @ (training.x[span] - mean) for span in row_spans(training.x.shape)], axis=0)
    spread = np.where(spread > 0, spread, 1)
    return np.reshape(products, (len(mean), -1)) / spread, target_mean, spread


@dataclass(frozen=True, eq=False)
class LinearRegression(Model):
    weights: np.ndarray  # (columns,)
    bias: float

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return x @ self.weights + self.bias

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return np.zeros((len(x), 0))


@dataclass(frozen=True, eq=False)
class EverySizePls(Model):
    """It predicts as its largest size does."""

    pls: PartialLeastSquares
    has_classes: bool
    equal_priors: bool

    def of_size(self, size: int) -> Model:
        return self.pls.classifier(size, self.equal_priors) if self.has_classes else self.pls.regression(size)

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.of_size(len(self.pls.squares)).predict(x)

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.of_size(len(self.pls.squares)).decision_scores(x)

    def blocks(self, x: np.ndarray, progress: Progress = silent) -> Iterator[Block]:
        models = [self.of_size(size + 1) for size in range(len(self.pls.squares))]
        for span in row_spans(x.shape):
            rows = x[span].astype(np.float64, copy=False)
            yield Block(span, np.column_stack([model.predict(rows) for model in models]))


@dataclass(frozen=True, kw_only=True)
class PlsForEverySize(Learner):
    """The candidates are 1 to `components` components."""

    name = "pls"
    title = mark("PLS")
    predicts_numbers = True

    components: int
    equal_priors: bool = False

    @property
    def n_candidates(self) -> int:
        return self.components

    def only(self, candidate: int) -> "PlsForEverySize":
        return replace(self, components=candidate + 1)

    def fit(self, training: Training, progress: Progress = silent) -> EverySizePls:
        pls = PartialLeastSquares.of(training, self.components, progress)
        return EverySizePls(pls, training.n_classes > 0, self.equal_priors)


@FOLDS.add
@dataclass(frozen=True, kw_only=True)
class PlsFold(Fold):
    name = "pls"
    title = mark("PLS")
    needs_target = True
    is_invertible = False

    @classmethod
    def sizes_to_try(cls, training: Training) -> list[int]:
        """It needs fewer components than PCA."""
        return super().sizes_to_try(training)[:1]

    def fit(self, training: Training, progress: Progress = silent) -> LinearMap:
        notes: list[Problem] = []
        size = clipped(self.components, min(training.x.shape), tr("Components"), notes)
        fold = PartialLeastSquares.of(training, size, progress).fold(size)
        return LinearMap(names=fold.names, notes=tuple(notes), mean=fold.mean, directions=fold.directions)
