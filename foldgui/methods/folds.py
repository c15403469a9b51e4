"""Folds: steps to fewer, or better, columns."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.registry import Registry
from foldgui.base.text import mark, tr
from foldgui.base.threads import in_parallel, row_spans, spans
from foldgui.compute.pca import Axes, leading_eigenpairs, with_fixed_signs
from foldgui.compute.svm.kernels import Gram, Kernel
from foldgui.methods.steps import Step, Training, Transform, clipped

LANDMARKS = 1000  # rows that kernel PCA is fitted on; its time grows with their cube
GAMMA_LIMITS = (1e-12, 1e12)
MOST_TRIED = 50  # components in Fold & merge
ROUNDING = 1e-12  # a variance below this share of the first is only rounding

Pass = Literal["first", "thorough", "none"]


@dataclass(frozen=True, kw_only=True)
class Fold(Step):
    components: int = 2

    # In which pass Fold & merge tries it: the first is for the folds that are quick on all of MNIST.
    tried_in: ClassVar[Pass] = "thorough"

    @classmethod
    def sizes_to_try(cls, training: Training) -> list[int]:
        """A fifth, half and all of the most components that still fold anything."""
        most = min(MOST_TRIED, min(training.x.shape) - 1)
        return sorted({size for size in (max(round(most / 5), 1), round(most / 2), most) if 0 < size <= most})


FOLDS = Registry[Fold]()


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection(Transform):
    """(x - mean) @ directions.T, for any linear fold with orthonormal directions."""

    mean: np.ndarray  # (columns,)
    directions: np.ndarray  # (components, columns)

    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return (x - self.mean) @ self.directions.T

    def inverse(self, x: np.ndarray) -> np.ndarray:
        return x @ self.directions[: x.shape[1]] + self.mean

    @property
    def numbers_stored(self) -> int:
        return self.directions.size + self.mean.size


@dataclass(frozen=True, eq=False, kw_only=True)
class PrincipalComponents(Projection):
    variances: np.ndarray  # of the components, and of as many later ones as came free
    column_variances: np.ndarray
    spread: np.ndarray  # (components,) that the scores are divided by

    @property
    def total_variance(self) -> float:
        return float(self.column_variances.sum())

    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        scores = Axes(self.mean, self.directions, self.variances, self.column_variances).project(x, progress)
        scores /= self.spread
        return scores

    def inverse(self, x: np.ndarray) -> np.ndarray:
        return super().inverse(x * self.spread[: x.shape[1]])


@FOLDS.add
@dataclass(frozen=True, kw_only=True)
class PcaFold(Fold):
    name = "pca"
    title = mark("PCA")
    tried_in: ClassVar[Pass] = "first"

    def fit(self, training: Training, progress: Progress = silent) -> PrincipalComponents:
        notes: list[Problem] = []
        n_components = clipped(self.components, min(training.x.shape), tr("Components"), notes)
        axes = training.axes(n_components, progress)
        return PrincipalComponents(
            names=numbered("PC", n_components),
            notes=tuple(notes),
            mean=axes.mean,
            directions=axes.directions[:n_components],
            variances=axes.variances,
            column_variances=axes.column_variances,
            spread=np.ones(n_components),
        )


@FOLDS.add
@dataclass(frozen=True, kw_only=True)
class WhitenedPcaFold(PcaFold):
    name = "whiten"
    title = mark("PCA, whitened")
    tried_in = "none"  # it stores just what PCA stores

    def fit(self, training: Training, progress: Progress = silent) -> PrincipalComponents:
        plain = super().fit(training, progress)
        variances = plain.variances[: len(plain.names)]
        # A component that is only rounding must not be blown up to the size of the real ones.
        is_real = variances > variances[0] * ROUNDING
        return replace(plain, spread=np.sqrt(np.where(is_real, variances, 1)))


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelComponents(Transform):
    kernel: Kernel
    landmarks: np.ndarray  # (landmarks, columns)
    weights: np.ndarray  # (landmarks, components)
    offset: np.ndarray  # (components,)
    variances: np.ndarray  # of the components, and of as many later ones as came free
    total_variance: float

    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        gram = Gram(self.kernel, self.landmarks, np.float64, x.size * len(self.landmarks))
        weights = self.weights - self.weights.mean(axis=0)  # centres each row of the kernel

        def project(span: slice) -> np.ndarray:
            return gram.between(gram.pack(x[span]), gram.rows) @ weights

        blocks = in_parallel(project, spans(len(x), 256), progress)
        return np.concatenate([np.zeros((0, len(self.offset))), *blocks]) - self.offset

    @property
    def numbers_stored(self) -> int:
        return self.landmarks.size + self.weights.size + self.offset.size


@FOLDS.add
@dataclass(frozen=True, kw_only=True)
class KernelPcaFold(Fold):
    """Under the RBF kernel."""

    name = "kernel"
    title = mark("Kernel PCA")
    is_invertible = False

    gamma: float | None = None  # None for `scale_gamma`

    @classmethod
    def sizes_to_try(cls, training: Training) -> list[int]:
        """It can have more components than there are columns. Rings take three, and spirals about ten."""
        most = min(len(training.x), LANDMARKS) - 1
        return sorted({min(max(size, 3), most) for size in [*super().sizes_to_try(training), 10]})

    def fit(self, training: Training, progress: Progress = silent) -> KernelComponents:
        x = training.x
        notes: list[Problem] = []
        n_components = clipped(self.components, min(len(x), LANDMARKS), tr("Components"), notes)
        kernel = Kernel("rbf", self.gamma or scale_gamma(x))
        if len(x) > LANDMARKS:
            x = x[np.sort(np.random.default_rng(0).choice(len(x), LANDMARKS, replace=False))]
            notes.append(Problem("landmarks", "Kernel PCA fitted on {n:,} landmark rows.", n=LANDMARKS))
        gram = kernel.matrix(x, x)
        means = gram.mean(axis=0)
        gram += means.mean() - means - means[:, None]
        values, vectors = leading_eigenpairs(gram, n_components, progress)
        values = np.maximum(values, 0)
        is_real = values[:n_components] > max(values[0], 1) * ROUNDING
        weights = with_fixed_signs(vectors.T).T * is_real / np.sqrt(np.where(is_real, values[:n_components], 1))
        divisor = max(len(x) - 1, 1)
        return KernelComponents(
            names=numbered("KPC", n_components),
            notes=tuple(notes),
            kernel=kernel,
            landmarks=x,
            weights=weights,
            offset=means @ weights,
            variances=values / divisor,
            total_variance=float(values.sum()) / divisor,
        )


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def scale_gamma(x: np.ndarray) -> float:
    """scikit-learn's default for `x` (rows, columns): 1 / (columns × the variance of all values together)."""
    origin = float(x[0, 0])

    def moments(span: slice) -> tuple[int, float, float]:
        block = np.subtract(x[span], origin, dtype=np.float64).ravel()
        mean = block.mean()
        block -= mean
        return block.size, mean, block @ block

    counts, means, squares = map(np.array, zip(*in_parallel(moments, row_spans(x.shape))))
    variance = (squares.sum() + counts @ (means - counts @ means / x.size) ** 2) / x.size
    return float(1 / (x.shape[1] * variance)) if variance > 1e-305 else 1.0  # below that the inverse overflows
