"""Models F that, with Gaussian noise, stand in for rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from foldgui.analyses.folds import scale_gamma
from foldgui.analyses.scoring import knn_predictions
from foldgui.base.progress import Progress, stage
from foldgui.base.threads import serial_blas
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd
from foldgui.compute.neighbours.search import nearest
from foldgui.compute.pca import principal_axes
from foldgui.compute.svm import machine
from foldgui.compute.svm.kernels import Kernel

Draw = Callable[[int, np.random.Generator], np.ndarray]


@dataclass(frozen=True, eq=False)
class Generator:
    fitted: np.ndarray  # (rows, outputs): what F makes of each real row
    residuals: np.ndarray  # the same shape, over the spread that the noise is given; 0 where it has none
    numbers: int  # that it takes to store F and its noise
    draw: Draw  # so many new rows
    linked: bool = False  # whether its noise has the correlations between the columns


def _normal(z: np.ndarray, progress: Progress) -> tuple[int, Draw]:
    """A full Gaussian: its size, and how to draw from it."""
    axes, columns = principal_axes(z, min(z.shape), progress), z.shape[1]
    rank = max(int(np.sum(axes.variances[: len(axes.directions)] > axes.variances[0] * 1e-12)), 1)
    spread = np.sqrt(axes.variances[:rank])
    return columns + rank * columns - rank * (rank - 1) // 2, lambda n, rng: axes.restore(
        rng.standard_normal((n, rank)) * spread
    )


def _plus_noise(z: np.ndarray, fitted: np.ndarray, numbers: int, draw: Draw) -> Generator:
    """F with independent noise of each column's own spread."""
    residuals = z - fitted
    spread = np.sqrt(np.mean(residuals**2, axis=0))
    spread[spread <= 1e-9 * z.std(axis=0).max()] = 0
    residuals /= np.where(spread > 0, spread, np.inf)
    return Generator(
        fitted,
        residuals,
        numbers + len(spread),
        lambda count, rng: draw(count, rng) + rng.standard_normal((count, len(spread))) * spread,
    )


def gaussian(z: np.ndarray, size: int, rng: np.random.Generator, progress: Progress) -> Generator:
    numbers, draw = _normal(z, progress)
    return replace(
        _plus_noise(z, np.broadcast_to(z.mean(axis=0), z.shape), 0, draw), numbers=numbers, draw=draw, linked=True
    )


def centres(z: np.ndarray, size: int, rng: np.random.Generator, progress: Progress) -> Generator:
    lloyd = Lloyd(z, starts.searched(z, min(size, len(z)), rng, progress)).run(on_step=lambda _: progress(1.0, None))
    return around(z, lloyd.centres, lloyd.labels)


def around(z: np.ndarray, points: np.ndarray, labels: np.ndarray) -> Generator:
    """Each row is one of a few points, plus noise."""
    shares = np.bincount(labels, minlength=len(points)) / len(labels)
    numbers = points.size + len(points)
    return _plus_noise(z, points[labels], numbers, lambda n, rng: points[rng.choice(len(points), n, p=shares)])


def components(z: np.ndarray, size: int, rng: np.random.Generator, progress: Progress) -> Generator:
    axes = principal_axes(z, size, progress)
    spread = np.sqrt(axes.variances[: len(axes.directions)])
    numbers = axes.directions.size + z.shape[1] + len(spread)
    fitted = axes.restore(axes.project(z))
    return _plus_noise(z, fitted, numbers, lambda n, rng: axes.restore(rng.standard_normal((n, len(spread))) * spread))


def support_vectors(z: np.ndarray, codes: np.ndarray, progress: Progress) -> list[Generator]:
    """For each class: its support vectors under the default RBF machine, plus noise."""
    fitted = machine.fit(z, codes, np.ones(codes.max() + 1), Kernel("rbf", scale_gamma(z)), progress=progress)
    found = []
    for code, points in enumerate(np.split(fitted.vectors, fitted.starts[1:-1])):
        rows = z[codes == code]
        labels = nearest(points, rows, 1, progress=stage(progress, 1, 1))[0][:, 0]
        found.append(around(rows, points.astype(np.float64), labels))
    return found


@serial_blas()
def regression(z: np.ndarray, model: str, size: int, progress: Progress) -> Generator:
    """The last column from the others, plus noise. New features come from a Gaussian, kept within their range."""
    x, y = z[:, :-1], z[:, -1]
    numbers, draw_x = _normal(x, stage(progress, 0, 0.3))
    low, high = x.min(axis=0), x.max(axis=0)
    if model == "knn":
        # Left out of its own neighbours, a row's residual is as large as a new row's would be.
        fitted = y[nearest(x, None, min(size, len(x) - 1), progress=stage(progress, 0.3, 1))[0]].mean(axis=1)
        numbers, spent = numbers + z.size, 0

        def predict(rows: np.ndarray) -> np.ndarray:
            return knn_predictions(x, y, rows, size, stage(progress, 1, 1))
    else:

        def terms(rows: np.ndarray) -> np.ndarray:
            unit = (2 * rows - low - high) / np.where(high > low, high - low, 1)
            powers = range(1, (size if model == "polynomial" else 1) + 1)
            return np.column_stack([np.ones(len(rows)), *(unit**power for power in powers)])

        weights, _, spent, _ = np.linalg.lstsq(terms(x), y)
        numbers += len(weights)

        def predict(rows: np.ndarray) -> np.ndarray:
            return terms(rows) @ weights

        fitted = predict(x)
    spread = np.sqrt(np.sum((y - fitted) ** 2) / max(len(y) - spent, 1))

    def draw(count: int, rng: np.random.Generator) -> np.ndarray:
        rows = draw_x(count, rng).clip(low, high)
        return np.column_stack([rows, predict(rows) + rng.standard_normal(count) * spread])

    residuals = (y - fitted) / (spread if spread > 1e-9 * y.std() else np.inf)
    return Generator(fitted[:, None], residuals[:, None], numbers + 2 * x.shape[1] + 1, draw)
