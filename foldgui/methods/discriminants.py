"""Linear discriminant analysis, after a PCA whose size keeps it sound when columns are many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import mark, tr
from foldgui.base.threads import in_parallel, row_spans
from foldgui.compute.pca import with_fixed_signs
from foldgui.data.splits import part_numbers
from foldgui.methods.folds import FOLDS, ROUNDING, Fold, Pass, numbered
from foldgui.methods.learners import LEARNERS, Block, Learner, LinearModel
from foldgui.methods.steps import Training, Transform, class_sums, clipped

SIZES = (1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 70, 100, 150, 200)
ROWS_PER_COLUMN = 5  # from which the covariance of all columns is known well enough to need no PCA
RIDGE = 1e-9  # of a component's variance, so that a direction without spread within the classes can be inverted
INNER_PARTS = 5


def sizes_for(training: Training) -> tuple[int, ...]:
    """The numbers of principal components to choose among."""
    n_rows, n_columns = training.x.shape
    n_classes = len(np.unique(training.target))
    if n_rows >= ROWS_PER_COLUMN * n_columns:
        return (n_columns,)
    # Near as many components as a validation part has rows, the covariance within the classes is singular.
    most = min(n_columns, max(int(0.7 * n_rows) - n_classes, 1))
    return tuple(sorted({min(size, most) for size in SIZES}))


@dataclass(frozen=True, eq=False)
class Discriminants:
    """LDA for every number of principal components at once.

    Whitening by a Cholesky factor is nested: the first columns of `whitening` depend only on the first components.
    """

    mean: np.ndarray  # (columns,)
    whitening: np.ndarray  # (columns, components), after which the covariance within the classes is the identity
    centres: np.ndarray  # (classes, components), there
    priors: np.ndarray  # (classes,); 0 for a class without a row

    @staticmethod
    def of(training: Training, most: int, equal_priors: bool, progress: Progress = silent) -> "Discriminants":
        if not training.n_classes:
            raise Problem("needs_classes", "LDA needs classes. For a numeric target, use PLS.")
        axes = training.axes(most, progress)
        variances = axes.variances[: min(most, len(axes.directions))]
        n_real = max(int(np.sum(variances > variances[0] * ROUNDING)), 1)
        spread = np.sqrt(np.where(variances[:n_real] > 0, variances[:n_real], 1))
        sphering = axes.directions[:n_real].T / spread
        sizes = np.bincount(training.target, minlength=training.n_classes)
        centres = class_sums(training, axes.mean) / np.maximum(sizes, 1)[:, None] @ sphering
        # The sphered components have the identity as their covariance, so what the centres leave is within.
        n_rows = len(training.x)
        scatter = (n_rows - 1 + n_rows * RIDGE) * np.eye(n_real) - centres.T @ (centres * sizes[:, None])
        factor = np.linalg.cholesky(scatter / max(n_rows - np.count_nonzero(sizes), 1))
        inverse = np.linalg.inv(factor).T
        weights = (sizes > 0) if equal_priors else sizes
        return Discriminants(axes.mean, sphering @ inverse, centres @ inverse, weights / weights.sum())

    def model(self, size: int) -> LinearModel:
        """Its decision scores are the logarithms of the posteriors, but for a constant."""
        centres = self.centres[:, :size]
        weights = centres @ self.whitening[:, :size].T
        with np.errstate(divide="ignore"):
            biases = np.log(self.priors) - np.sum(centres**2, axis=1) / 2 - weights @ self.mean
        return LinearModel(weights, biases)

    def fold(self, size: int) -> "DiscriminantAxes":
        """The directions in which the centres lie furthest apart, the strongest first."""
        centres = self.centres[:, :size]
        spread = (centres - self.priors @ centres) * np.sqrt(self.priors)[:, None]
        _, strengths, rotation = np.linalg.svd(spread, full_matrices=False)
        n_axes = min(max(int(np.count_nonzero(self.priors)) - 1, 1), len(strengths))
        directions = with_fixed_signs(rotation[:n_axes] @ self.whitening[:, :size].T)
        shares = strengths[:n_axes] ** 2 / (np.sum(strengths**2) or 1)
        return DiscriminantAxes(names=numbered("LD", n_axes), mean=self.mean, directions=directions, shares=shares)


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearMap(Transform):
    """(x - mean) @ directions.T, where the directions need not be orthonormal."""

    mean: np.ndarray  # (columns,)
    directions: np.ndarray  # (components, columns)

    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        blocks = in_parallel(lambda span: (x[span] - self.mean) @ self.directions.T, row_spans(x.shape), progress)
        return np.concatenate([np.zeros((0, len(self.directions))), *blocks])

    @property
    def numbers_stored(self) -> int:
        return self.directions.size + self.mean.size


@dataclass(frozen=True, eq=False, kw_only=True)
class DiscriminantAxes(LinearMap):
    shares: np.ndarray  # (axes,) of the variance between the classes


@dataclass(frozen=True, eq=False)
class EverySizeModel(LinearModel):
    """It predicts as its last size does."""

    discriminants: Discriminants
    sizes: Sequence[int]

    def blocks(self, x: np.ndarray, progress: Progress = silent) -> Iterator[Block]:
        models = [self.discriminants.model(size) for size in self.sizes]
        for span in row_spans(x.shape):
            yield Block(span, np.column_stack([model.predict(x[span]) for model in models]))


@dataclass(frozen=True, kw_only=True)
class LdaForEverySize(Learner):
    name = "lda"
    title = mark("LDA")

    sizes: tuple[int, ...]
    equal_priors: bool

    @property
    def n_candidates(self) -> int:
        return len(self.sizes)

    def only(self, candidate: int) -> "LdaForEverySize":
        return replace(self, sizes=(self.sizes[candidate],))

    def fit(self, training: Training, progress: Progress = silent) -> EverySizeModel:
        discriminants = Discriminants.of(training, max(self.sizes), self.equal_priors, progress)
        last = discriminants.model(self.sizes[-1])
        return EverySizeModel(last.weights, last.biases, discriminants, self.sizes)


def _self_chosen(training: Training, progress: Progress) -> tuple[Discriminants, int]:
    """With the size that a cross-validation within the training rows finds best."""
    sizes = sizes_for(training)
    learner = LdaForEverySize(sizes=sizes, equal_priors=training.is_imbalanced)
    discriminants = learner.fit(training, stage(progress, 0, 1 / (INNER_PARTS + 1))).discriminants
    if len(sizes) == 1:
        return discriminants, sizes[0]
    y = training.target
    weights = 1 / np.bincount(y)[y] if learner.equal_priors else np.ones(len(y))
    parts = part_numbers(y, INNER_PARTS, seed=0)
    merits = np.zeros(len(sizes))
    for part in np.unique(parts):
        is_held = parts == part
        model = learner.fit(Training(training.x[~is_held], y[~is_held], training.n_classes), stage(progress, 1, 1))
        predicted = np.concatenate([block.predicted for block in model.blocks(training.x[is_held])])
        merits += weights[is_held] @ (predicted == y[is_held, None])
    return discriminants, sizes[merits.argmax()]


@LEARNERS.add
@dataclass(frozen=True, kw_only=True)
class LdaLearner(Learner):
    name = "lda"
    title = mark("LDA")

    def fit(self, training: Training, progress: Progress = silent) -> LinearModel:
        discriminants, size = _self_chosen(training, progress)
        return discriminants.model(size)


@FOLDS.add
@dataclass(frozen=True, kw_only=True)
class LdaFold(Fold):
    name = "lda"
    title = mark("LDA")
    needs_target = True
    is_invertible = False
    tried_in: ClassVar[Pass] = "thorough"

    @classmethod
    def sizes_to_try(cls, training: Training) -> list[int]:
        """One axis fewer than the classes holds all that LDA finds."""
        return [min(max(len(np.unique(training.target)) - 1, 1), training.x.shape[1])]

    def fit(self, training: Training, progress: Progress = silent) -> LinearMap:
        discriminants, size = _self_chosen(training, progress)
        axes = discriminants.fold(size)
        notes: list[Problem] = []
        n_kept = clipped(self.components, len(axes.names), tr("Components"), notes)
        return replace(axes, names=axes.names[:n_kept], directions=axes.directions[:n_kept], notes=tuple(notes))
