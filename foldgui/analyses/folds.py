"""Folds: maps to fewer columns, fitted on training rows."""

from dataclasses import dataclass, replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.threads import in_parallel, row_spans, spans
from foldgui.compute.pca import Axes, leading_eigenpairs, with_fixed_signs
from foldgui.compute.svm.kernels import Gram, Kernel

LANDMARKS = 1000


def scale_gamma(x: np.ndarray) -> float:
    """scikit-learn's default: 1 / (columns × the variance of all values together)."""
    origin = float(x[0, 0])

    def moments(span: slice) -> tuple[int, float, float]:
        block = np.subtract(x[span], origin, dtype=np.float64).ravel()
        mean = block.mean()
        block -= mean
        return block.size, mean, block @ block

    counts, means, squares = map(np.array, zip(*in_parallel(moments, row_spans(x.shape))))
    variance = (squares.sum() + counts @ (means - counts @ means / x.size) ** 2) / x.size
    return float(1 / (x.shape[1] * variance)) if variance > 1e-305 else 1.0


@dataclass(frozen=True, eq=False)
class LinearFold:
    """Principal components, perhaps each scaled to variance 1."""

    axes: Axes
    spread: np.ndarray

    @staticmethod
    def of(axes: Axes, components: int, whiten: bool = False) -> "LinearFold":
        variances = axes.variances[:components]
        # A component that is only rounding must not be blown up to the size of the real ones.
        real = whiten & (variances > variances[0] * 1e-12)
        return LinearFold(replace(axes, directions=axes.directions[:components]), np.sqrt(np.where(real, variances, 1)))

    @property
    def variances(self) -> np.ndarray:
        return self.axes.variances

    @property
    def total(self) -> float:
        return self.axes.total

    @property
    def numbers(self) -> int:
        """How many numbers it takes to store the fold."""
        return self.axes.directions.size + self.axes.mean.size

    def project(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        scores = self.axes.project(x, progress)
        scores /= self.spread
        return scores

    def restore(self, scores: np.ndarray) -> np.ndarray:
        return self.axes.restore(scores * self.spread[: scores.shape[1]])


@dataclass(frozen=True, eq=False)
class KernelFold:
    """Kernel PCA under the RBF kernel, fitted on at most `LANDMARKS` rows."""

    kernel: Kernel
    landmarks: np.ndarray
    weights: np.ndarray  # (landmarks, components)
    offset: np.ndarray
    variances: np.ndarray
    total: float

    @staticmethod
    def fit(x: np.ndarray, components: int, gamma: float, progress: Progress = silent) -> "KernelFold":
        if len(x) > LANDMARKS:
            x = x[np.sort(np.random.default_rng(0).choice(len(x), LANDMARKS, replace=False))]
        kernel = Kernel("rbf", gamma)
        gram = kernel.matrix(x, x)
        means = gram.mean(axis=0)
        gram += means.mean() - means - means[:, None]
        values, vectors = leading_eigenpairs(gram, components, progress)
        values = np.maximum(values, 0)
        real = values[:components] > max(values[0] * 1e-12, 1e-12)
        weights = with_fixed_signs(vectors.T).T * real / np.sqrt(np.where(real, values[:components], 1))
        divisor = max(len(x) - 1, 1)
        return KernelFold(kernel, x, weights, means @ weights, values / divisor, float(values.sum()) / divisor)

    @property
    def numbers(self) -> int:
        return self.landmarks.size + self.weights.size + self.offset.size

    def project(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        gram = Gram(self.kernel, self.landmarks, np.float64, x.size * len(self.landmarks))
        weights = self.weights - self.weights.mean(axis=0)  # centres each row of the kernel
        blocks = in_parallel(lambda s: gram.between(gram.pack(x[s]), gram.rows) @ weights, spans(len(x), 256), progress)
        return np.concatenate([np.zeros((0, len(self.offset))), *blocks]) - self.offset

    def restore(self, scores: np.ndarray) -> np.ndarray:
        raise Problem("no_way_back", "Kernel PCA has no way back to the columns. Choose linear PCA for this.")


Fold = LinearFold | KernelFold
