"""Models F that, with Gaussian noise, stand in for rows. Each is fitted to a matrix `z` of shape (rows, columns)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.neighbours.search import nearest
from foldgui.compute.pca import principal_axes
from foldgui.methods.folds import ROUNDING
from foldgui.methods.knn import Knn
from foldgui.methods.merging.copula import Copula
from foldgui.methods.merging.shapes import Centres, Curve, Flat, Shape
from foldgui.methods.reducers import SupportVectors, clustered
from foldgui.methods.steps import Training

NO_SPREAD = 1e-9  # of residuals, as a share of the data's own: what is left is only rounding


class NewRows(NamedTuple):
    rows: np.ndarray  # (rows, columns)
    places: np.ndarray  # on F, from which they grew


@dataclass(frozen=True, eq=False, kw_only=True)
class Generator:
    shape: Shape
    places: np.ndarray  # of the real rows, on it
    fitted: np.ndarray  # (rows, outputs): what F makes of each real row
    residuals: np.ndarray  # the same shape, over each column's spread; 0 where it has none
    numbers_stored: int  # for F and its noise
    # So many new rows. A regression draws only the features, and has no places until those are settled.
    draw: Callable[[int, np.random.Generator], NewRows]
    has_correlated_noise: bool = False
    only_repeats: bool = False  # whether it has no noise at all, and so draws the real rows again


class _Source(NamedTuple):
    """F without its noise."""

    shape: Centres | Flat
    places: np.ndarray  # of the real rows
    numbers_stored: int
    draw_places: Callable[[int, np.random.Generator], np.ndarray]  # so many new ones


def _plus_noise(z: np.ndarray, fitted: np.ndarray, source: _Source, degrees_of_freedom: int = 0) -> Generator:
    """F with independent noise of each column's own spread. The fit has used up `degrees_of_freedom` rows."""
    residuals = z - fitted
    spread = np.sqrt(np.sum(residuals**2, axis=0) / max(len(z) - degrees_of_freedom, 1))
    whole = z.std(axis=0)
    spread[spread <= NO_SPREAD * whole.max()] = 0
    residuals /= np.where(spread > 0, spread, np.inf)
    spread = np.minimum(spread, whole)  # the gaps between a few support vectors can be wider than their class

    def draw(n_rows: int, rng: np.random.Generator) -> NewRows:
        places = source.draw_places(n_rows, rng)
        return NewRows(source.shape.locate(places) + rng.standard_normal((n_rows, len(spread))) * spread, places)

    return Generator(
        shape=source.shape,
        places=source.places,
        fitted=fitted,
        residuals=residuals,
        numbers_stored=source.numbers_stored + len(spread),
        draw=draw,
    )


def _around(
    z: np.ndarray, points: np.ndarray, labels: np.ndarray, fitted: np.ndarray, degrees_of_freedom: int
) -> Generator:
    """Each row is one of a few `points`, as often as `labels` (rows,) names it, plus noise as large as `z - fitted`."""
    shares = np.bincount(labels, minlength=len(points)) / len(labels)

    def draw_places(n_rows: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(len(points), n_rows, p=shares)

    source = _Source(Centres(points), labels, points.size + len(points), draw_places)
    generator = _plus_noise(z, fitted, source, degrees_of_freedom)
    return replace(generator, only_repeats=not generator.residuals.any())


def spread_within(z: np.ndarray, members: list[np.ndarray]) -> np.ndarray:
    """Each column's spread (columns,) within the classes `members`, pooled; if they have none, that of all rows."""
    squares = sum(len(rows) * np.var(z[rows] - z[rows[0]].astype(np.float64), axis=0) for rows in members)
    return np.sqrt(squares / (len(z) - len(members))) if np.any(squares) else z.std(axis=0)


def gaussian(z: np.ndarray, size: int, rng: np.random.Generator, progress: Progress) -> Generator:
    """With the full covariance. Its shape is its mean, and all the rest is correlated noise."""
    axes = principal_axes(z, min(z.shape), progress)
    n_columns = z.shape[1]
    rank = max(int(np.sum(axes.variances[: len(axes.directions)] > axes.variances[0] * ROUNDING)), 1)
    spread = np.sqrt(axes.variances[:rank])
    numbers_stored = n_columns + rank * n_columns - rank * (rank - 1) // 2  # the mean, and a triangular factor

    def draw(n_rows: int, rng: np.random.Generator) -> NewRows:
        return NewRows(axes.restore(rng.standard_normal((n_rows, rank)) * spread), np.zeros(n_rows, int))

    mean = z.mean(axis=0)
    about_mean = _around(z, mean[None], np.zeros(len(z), int), np.broadcast_to(mean, z.shape), 0)
    return replace(about_mean, numbers_stored=numbers_stored, draw=draw, has_correlated_noise=True, only_repeats=False)


def centres(z: np.ndarray, size: int, rng: np.random.Generator, progress: Progress) -> Generator:
    clusters = clustered(z, size, rng, progress)
    n_centres = int(np.count_nonzero(clusters.sizes))
    return _around(z, clusters.centres, clusters.labels, clusters.centres[clusters.labels], n_centres)


def components(z: np.ndarray, size: int, rng: np.random.Generator, progress: Progress) -> Generator:
    axes = principal_axes(z, size, progress)
    spread = np.sqrt(axes.variances[: len(axes.directions)])

    def draw_places(n_rows: int, rng: np.random.Generator) -> np.ndarray:
        return rng.standard_normal((n_rows, len(spread))) * spread

    scores = axes.project(z)
    source = _Source(Flat(axes), scores, axes.directions.size + z.shape[1] + len(spread), draw_places)
    return _plus_noise(z, axes.restore(scores), source)


def support_vectors(training: Training, progress: Progress) -> list[Generator]:
    """For each class: its support vectors under the default RBF machine, plus noise."""
    support = SupportVectors(c=1.0).reduce(training, progress).training
    found = []
    for code in np.unique(training.target):
        rows = training.x[training.target == code]
        points = np.unique(support.x[support.target == code], axis=0).astype(np.float64)
        indices, _ = nearest(points, rows, min(2, len(points)), progress=stage(progress, 1, 1))
        # A support vector is measured from the next one, as a new row would be: from itself it would have no noise.
        is_own = (points[indices[:, 0]] == rows).all(axis=1)
        fitted = points[np.where(is_own, indices[:, -1], indices[:, 0])]
        found.append(_around(rows, points, indices[:, 0], fitted, 0))
    return found


class _Regression(NamedTuple):
    predict: Callable[[np.ndarray, Progress], np.ndarray]
    fitted: np.ndarray  # (rows,)
    numbers_stored: int
    degrees_of_freedom: int  # that the fit has used up


def polynomial_regression(z: np.ndarray, degree: int, progress: Progress) -> Generator:
    """The last column from the powers of each of the others."""
    x = z[:, :-1]
    low = x.min(axis=0)
    high = x.max(axis=0)

    def terms(rows: np.ndarray) -> np.ndarray:
        within_one = (2 * rows - low - high) / np.where(high > low, high - low, 1)
        return np.column_stack([np.ones(len(rows)), *(within_one**power for power in range(1, degree + 1))])

    weights, _, rank, _ = np.linalg.lstsq(terms(x), z[:, -1])
    regression = _Regression(lambda rows, _: terms(rows) @ weights, terms(x) @ weights, len(weights), int(rank))
    return _from_regression(z, regression, progress)


def knn_regression(z: np.ndarray, k: int, progress: Progress) -> Generator:
    """The last column from its mean among the nearest rows."""
    training = Training(z[:, :-1], z[:, -1])
    model = Knn(k=k).fit(training)
    # Left out of its own neighbours, a row's residual is as large as a new row's would be.
    indices, _ = nearest(training.x, None, min(k, len(z) - 1), progress=stage(progress, 0, 0.7))
    fitted = training.target[indices].mean(axis=1)
    regression = _Regression(model.predict, fitted, z.size, 0)
    return _from_regression(z, regression, stage(progress, 0.7, 1))


def _from_regression(z: np.ndarray, regression: _Regression, progress: Progress) -> Generator:
    """New features come from a Gaussian copula, so each keeps its own distribution; the target, from F plus noise."""
    x = z[:, :-1]
    y = z[:, -1]
    features = Copula.of(x, progress)
    errors = y - regression.fitted
    spread = np.sqrt(np.sum(errors**2) / max(len(y) - regression.degrees_of_freedom, 1))

    def draw(n_rows: int, rng: np.random.Generator) -> NewRows:
        return NewRows(features.draw(n_rows, rng), np.empty(0))

    residuals = errors / (spread if spread > NO_SPREAD * y.std() else np.inf)
    return Generator(
        shape=Curve(regression.predict, spread),
        places=regression.fitted,
        fitted=regression.fitted[:, None],
        residuals=residuals[:, None],
        numbers_stored=features.numbers_stored + regression.numbers_stored + 1,
        draw=draw,
    )
