"""Principal axes of a matrix, whatever its shape.

Only numpy's solvers are used: scipy's hold the GIL and would freeze the window.
"""

from dataclasses import dataclass

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import for_each, in_parallel, row_spans, serial_blas, spans

SMALL = 200_000  # cells up to which the SVD is quick; it keeps even the tiniest variances accurate
LARGE = 4_000_000  # cells from which bytes and float32 are multiplied in float32
MOST_FOR_EIGH = 1200  # eigh cannot be stopped, and takes a quarter of a second at this size


@dataclass(frozen=True, eq=False)
class Axes:
    mean: np.ndarray  # (columns,)
    directions: np.ndarray  # (components, columns), unit length, the largest entry positive
    variances: np.ndarray  # falling, divisor n - 1; at least one for each direction, and all if they came free
    column_variances: np.ndarray

    @property
    def total(self) -> float:
        return float(self.column_variances.sum())

    def project(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        scores = np.empty((len(x), len(self.directions)))
        dtype = np.float32 if x.itemsize < 8 and x.size > LARGE else np.float64
        origin, directions = _origin(self.mean, self.column_variances, dtype), self.directions.T.astype(dtype)
        offset = self.directions @ (self.mean - origin)

        def work(span: slice) -> None:
            np.subtract(_less(x[span], origin) @ directions, offset, out=scores[span])

        for_each(work, row_spans(x.shape), progress)
        return scores

    def restore(self, scores: np.ndarray) -> np.ndarray:
        """The rows that the first few scores stand for."""
        return scores @ self.directions[: scores.shape[1]] + self.mean


@serial_blas()
def principal_axes(x: np.ndarray, components: int, progress: Progress = silent) -> Axes:
    """At most `components` axes of the centred rows."""
    rows, columns = x.shape
    components = min(components, rows, columns)
    if x.size > SMALL and rows >= columns and columns <= 4 * MOST_FOR_EIGH:
        mean, scatter = scatter_matrix(x, stage(progress, 0, 0.8))
        squares = scatter.diagonal().copy()
        values, vectors = leading_eigenpairs(scatter, components, stage(progress, 0.8, 1))
        directions = vectors.T
    else:
        origin = x[0].astype(np.float64)
        centred = x - origin
        shift = centred.mean(axis=0)
        centred -= shift
        mean, squares = origin + shift, np.einsum("ij,ij->j", centred, centred)
        values, directions = _axes_of_centred(centred, components, progress)
    divisor = max(rows - 1, 1)
    return Axes(mean, with_fixed_signs(directions), np.maximum(values, 0) / divisor, squares / divisor)


def _origin(mean: np.ndarray, variances: np.ndarray, dtype: type) -> np.ndarray:
    """What to subtract before multiplying, so that little cancels afterwards: nothing, if the data lie about 0."""
    return (mean * 0 if np.all(np.abs(mean) <= 2 * np.sqrt(variances)) else mean).astype(dtype)


def _less(x: np.ndarray, origin: np.ndarray) -> np.ndarray:
    return np.subtract(x, origin, dtype=origin.dtype) if origin.any() else x.astype(origin.dtype, copy=False)


def with_fixed_signs(directions: np.ndarray) -> np.ndarray:
    """The largest entry of each row is made positive; of equal ones, the first, whatever the rounding."""
    size = np.abs(directions)
    largest = (size >= size.max(axis=1, keepdims=True) * (1 - 1e-9)).argmax(axis=1)
    return directions * np.where(directions[np.arange(len(directions)), largest] < 0, -1.0, 1.0)[:, None]


def _axes_of_centred(centred: np.ndarray, components: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    if centred.size <= SMALL:
        _, singular, directions = np.linalg.svd(centred, full_matrices=False)
        return singular**2, directions[:components]
    if len(centred) > 4 * MOST_FOR_EIGH:
        values, vectors = _krylov(centred, components, progress, squared=True)
        return values, vectors.T
    size = max(2**30 // len(centred) ** 2, 256)
    parts = in_parallel(lambda s: centred[:, s] @ centred[:, s].T, spans(centred.shape[1], min(size, 4096)), progress)
    values, vectors = leading_eigenpairs(np.asarray(sum(parts)), components, stage(progress, 1, 1))
    return values, _directions_for(centred, values[: vectors.shape[1]], vectors, stage(progress, 1, 1))


def _directions_for(centred: np.ndarray, values: np.ndarray, vectors: np.ndarray, progress: Progress) -> np.ndarray:
    """Orthonormal directions from the eigenpairs of the rows' products. numpy's QR could not be stopped."""
    real, blocks = values > values[0] * 1e-13, row_spans(centred.T.shape, 2**20)
    weights, directions = (vectors[:, real] / np.sqrt(values[real])).T, np.empty((len(values), centred.shape[1]))
    # Where the rank has run out, any direction will do.
    directions[~real] = np.random.default_rng(0).standard_normal((np.sum(~real), centred.shape[1]))

    def rough(span: slice) -> np.ndarray:
        directions[real, span] = weights @ centred[:, span]
        return directions[:, span] @ directions[:, span].T

    def straighten(span: slice) -> None:
        directions[:, span] = inverse @ directions[:, span]

    inverse = np.linalg.inv(np.linalg.cholesky(sum(in_parallel(rough, blocks, progress))))
    for_each(straighten, blocks, progress)
    return directions


def scatter_matrix(x: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
    """The column means, and the sums of products of the centred columns."""
    dtype = np.float32 if x.itemsize < 8 and x.size > LARGE else np.float64
    # Measured from the first row, a constant column's mean is its value exactly, so it stays 0 below.
    first = x[0].astype(np.float64)
    sample = x[:: max(len(x) // 500, 1)] - first
    origin = _origin(first + sample.mean(axis=0), sample.var(axis=0), dtype)
    step = max(2**17 // x.shape[1], 3000 if 200 < x.shape[1] < 2000 else 1024)  # each product also mirrors its triangle

    def work(span: slice) -> tuple[np.ndarray, np.ndarray]:
        sums, products = np.zeros(x.shape[1]), np.zeros((x.shape[1],) * 2)
        for part in spans(span.stop - span.start, step):
            block = _less(x[span][part], origin)
            sums += np.ones(len(block), dtype) @ block
            products += block.T @ block
        return sums, products

    sums, scatter = np.zeros(x.shape[1]), np.zeros((x.shape[1],) * 2)
    for part in in_parallel(work, spans(len(x), step * (4 if x.shape[1] <= 200 else 1)), progress):
        sums += part[0]
        scatter += part[1]
    shift = sums / len(x)
    scatter -= np.outer(shift, sums)
    return origin.astype(np.float64) + shift, scatter


@serial_blas()
def leading_eigenpairs(matrix: np.ndarray, count: int, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
    """The falling eigenvalues of a symmetric matrix (all, or only `count`), and the first `count` vectors."""
    if len(matrix) > MOST_FOR_EIGH and count < len(matrix) // 10:
        return _krylov(matrix, count, progress, squared=False)
    live = np.flatnonzero(matrix.diagonal() != 0)  # such as the pixels that are ever inked
    if len(live) < count:
        live = np.arange(len(matrix))
    values, vectors = np.linalg.eigh(matrix[np.ix_(live, live)])
    leading = np.zeros((len(matrix), count))
    leading[live] = vectors[:, ::-1][:, :count]
    return np.pad(values[::-1], (0, len(matrix) - len(live))), leading


def _krylov(matrix: np.ndarray, count: int, progress: Progress, squared: bool) -> tuple[np.ndarray, np.ndarray]:
    """ARPACK on `matrix`, or on its transpose times itself. Each product is a chance to stop."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    size, unit, steps = matrix.shape[1], float(np.abs(matrix).max()), 0
    if unit == 0:
        return np.zeros(count), np.eye(size, count)

    def times(vector: np.ndarray) -> np.ndarray:
        nonlocal steps
        steps += 1
        progress(steps / (steps + 3 * count + 30), None)
        image = matrix @ vector / unit
        return matrix.T @ image / unit if squared else image

    start = np.random.default_rng(0).normal(size=size)
    operator = LinearOperator((size, size), times, dtype=np.float64)
    values, vectors = eigsh(operator, min(count, size - 1), which="LA", v0=start, tol=1e-12)
    return values[::-1] * unit ** (1 + squared), vectors[:, ::-1]
