"""Principal axes of a matrix, whatever its shape.

| The matrix                | The method                                        |
|---------------------------|---------------------------------------------------|
| small                     | its SVD                                           |
| tall                      | the eigenpairs of the columns' products           |
| wide                      | the eigenpairs of the rows' products              |
| large both ways           | Lanczos' method, with no matrix of products       |
| columns of far-off scales | one of the last three, once for each scale        |

The dense solvers are numpy's, as scipy's hold the GIL and would freeze the window. Lanczos' method is scipy's
ARPACK, which comes back to Python for each product.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import for_each, in_parallel, row_spans, serial_blas, spans
from foldgui.compute.scatter import deflate, origin_for, product_type, scatter_matrix, shifted

SMALL = 200_000  # cells up to which the SVD is quick; it keeps even the tiniest variances accurate
MOST_FOR_EIGH = 1200  # eigh cannot be stopped, and takes a quarter of a second at this size

# An eigenvalue of a matrix of products is off by about 1e-16 of the largest one.
LOST = 1e-10  # so below this share of the largest, it has fewer than six good digits
RESOLVED = 1e-6  # and above this share, ten
LEAST_PEELED = 100  # axes that `_scale_by_scale` may find, however few were asked for


@dataclass(frozen=True, eq=False)
class Axes:
    mean: np.ndarray  # (columns,)
    directions: np.ndarray  # (components, columns), unit length, the largest entry positive
    variances: np.ndarray  # falling, divisor n - 1; at least one for each direction, and all if they came free
    column_variances: np.ndarray  # (columns,)

    @property
    def total(self) -> float:
        return float(self.column_variances.sum())

    def project(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """The scores (rows, components) of `x` (rows, columns)."""
        scores = np.empty((len(x), len(self.directions)))
        dtype = product_type(x)
        origin = origin_for(self.mean, self.column_variances, dtype)
        directions: np.ndarray = self.directions.T.astype(dtype)
        offset = self.directions @ (self.mean - origin)

        def project_block(span: slice) -> None:
            np.subtract(shifted(x[span], origin) @ directions, offset, out=scores[span])

        for_each(project_block, row_spans(x.shape), progress)
        return scores

    def restore(self, scores: np.ndarray) -> np.ndarray:
        """The rows (rows, columns) that `scores` (rows, the first few components) stand for."""
        return scores @ self.directions[: scores.shape[1]] + self.mean


class Eigenpairs(NamedTuple):
    values: np.ndarray  # falling; at least one for each vector
    vectors: np.ndarray  # (size, count), one in each column


class _Decomposition(NamedTuple):
    mean: np.ndarray  # (columns,)
    squares: np.ndarray  # (columns,) each centred column's sum of squares
    pairs: Eigenpairs  # of the scatter matrix


@serial_blas()
def principal_axes(x: np.ndarray, components: int, progress: Progress = silent) -> Axes:
    """At most `components` axes of the centred rows of `x` (rows, columns)."""
    rows, columns = x.shape
    components = min(components, rows, columns)
    mean, squares, pairs = _decompose(x, components, progress)
    faintest = squares.min(where=squares > 0, initial=np.inf)
    if x.size > SMALL and faintest < LOST * pairs.values[0]:
        pairs = _scale_by_scale(x, components, faintest, stage(progress, 1, 1))
    divisor = max(rows - 1, 1)
    return Axes(
        mean=mean,
        directions=with_fixed_signs(pairs.vectors.T),
        variances=np.maximum(pairs.values, 0) / divisor,
        column_variances=squares / divisor,
    )


def with_fixed_signs(directions: np.ndarray) -> np.ndarray:
    """`directions` (components, columns), the largest entry of each made positive.

    Of equal ones it is the first, whatever the rounding.
    """
    size = np.abs(directions)
    largest = (size >= size.max(axis=1, keepdims=True) * (1 - 1e-9)).argmax(axis=1)
    negative = directions[np.arange(len(directions)), largest] < 0
    return directions * np.where(negative, -1.0, 1.0)[:, None]


@serial_blas()
def leading_eigenpairs(matrix: np.ndarray, count: int, progress: Progress = silent) -> Eigenpairs:
    """The eigenvalues (all, or only `count`) and the first `count` vectors of a semidefinite `matrix` (size, size)."""
    size = len(matrix)
    if size > MOST_FOR_EIGH and count < size // 10:
        return _lanczos(matrix, count, progress, squared=False)
    live = np.flatnonzero(matrix.diagonal() != 0)  # such as the pixels that are ever inked
    if len(live) < count:
        live = np.arange(size)
    values, vectors = np.linalg.eigh(matrix[np.ix_(live, live)])
    leading = np.zeros((size, count))
    leading[live] = vectors[:, ::-1][:, :count]
    return Eigenpairs(np.pad(values[::-1], (0, size - len(live))), leading)


def _decompose(x: np.ndarray, count: int, progress: Progress, without: np.ndarray | None = None) -> _Decomposition:
    """`count` axes of `x` (rows, columns), or of what is left of it `without` (directions, columns)."""
    rows, columns = x.shape
    if x.size > SMALL and columns <= min(rows, 4 * MOST_FOR_EIGH):
        mean, scatter = scatter_matrix(x, stage(progress, 0, 0.8), without)
        pairs = leading_eigenpairs(scatter, count, stage(progress, 0.8, 1))
        return _Decomposition(mean, scatter.diagonal().copy(), pairs)
    # Measured from the first row, a constant column becomes exactly 0.
    origin = x[0].astype(np.float64)
    centred = x - origin
    shift = centred.mean(axis=0)
    centred -= shift
    if without is not None:
        for span in row_spans(centred.shape):
            progress(0.0, None)
            centred[span] = deflate(centred[span], without)
    if x.size <= SMALL:
        _, singular_values, directions = np.linalg.svd(centred, full_matrices=False)
        pairs = Eigenpairs(singular_values**2, directions[:count].T)
    elif rows > 4 * MOST_FOR_EIGH:
        pairs = _lanczos(centred, count, progress, squared=True)
    else:
        pairs = _by_products_of_rows(centred, count, progress)
    return _Decomposition(origin + shift, np.einsum("ij,ij->j", centred, centred), pairs)


def _scale_by_scale(x: np.ndarray, count: int, faintest: float, progress: Progress) -> Eigenpairs:
    """`count` axes of `x` (rows, columns) where some columns dwarf others, as a timestamp in milliseconds does.

    The rounding of the large axes then swamps the small ones. So the axes that are resolved are taken out of
    the rows themselves, and the rest is decomposed again, until `faintest`, the least sum of squares of a
    column, is no longer lost.
    """
    wanted = count if min(x.shape) > MOST_FOR_EIGH else min(max(count, LEAST_PEELED), *x.shape)
    peeled_values = np.zeros(0)
    peeled = np.zeros((0, x.shape[1]))
    while True:
        values, vectors = _decompose(x, wanted - len(peeled), progress, without=peeled).pairs
        # Where the rank has run out, a vector may point anywhere, also along one that is already peeled.
        orthonormal = np.linalg.qr(np.hstack([peeled.T, vectors]))[0]
        directions = deflate(orthonormal.T[len(peeled) :], peeled)
        resolved = int(np.sum(values > RESOLVED * values[0]))
        if faintest >= LOST * values[0] or not 0 < resolved < len(directions):
            break
        peeled_values = np.concatenate([peeled_values, values[:resolved]])
        peeled = np.vstack([peeled, directions[:resolved]])
    values = np.concatenate([peeled_values, values])[: min(x.shape)]
    return Eigenpairs(values, np.vstack([peeled, directions])[:count].T)


def _by_products_of_rows(centred: np.ndarray, count: int, progress: Progress) -> Eigenpairs:
    """`count` axes of a wide matrix `centred` (rows, columns), from its Gram matrix (rows, rows)."""
    rows, columns = centred.shape
    # A block takes about 2³⁰ multiplications, between which Stop is heard.
    blocks = spans(columns, min(max(2**30 // rows**2, 256), 4096))
    gram = np.asarray(sum(in_parallel(lambda span: centred[:, span] @ centred[:, span].T, blocks, progress)))
    values, vectors = leading_eigenpairs(gram, count, stage(progress, 1, 1))
    directions = _directions_for(centred, values[: vectors.shape[1]], vectors, stage(progress, 1, 1))
    return Eigenpairs(values, directions.T)


def _directions_for(centred: np.ndarray, values: np.ndarray, vectors: np.ndarray, progress: Progress) -> np.ndarray:
    """Orthonormal directions (count, columns) from the Gram matrix's `values` (count,) and `vectors` (rows, count).

    They are made orthonormal by Cholesky QR, in blocks, as numpy's QR could not be stopped.
    """
    columns = centred.shape[1]
    blocks = row_spans(centred.T.shape, 2**20)
    real = values > values[0] * 1e-13  # the others are rounding
    weights = (vectors[:, real] / np.sqrt(values[real])).T
    directions = np.empty((len(values), columns))
    # Where the rank has run out, any direction will do.
    directions[~real] = np.random.default_rng(0).standard_normal((np.sum(~real), columns))

    def fill(span: slice) -> np.ndarray:
        directions[real, span] = weights @ centred[:, span]
        return directions[:, span] @ directions[:, span].T

    overlaps = sum(in_parallel(fill, blocks, progress))
    inverse_factor = np.linalg.inv(np.linalg.cholesky(overlaps))

    def orthonormalise(span: slice) -> None:
        directions[:, span] = inverse_factor @ directions[:, span]

    for_each(orthonormalise, blocks, progress)
    return directions


def _lanczos(matrix: np.ndarray, count: int, progress: Progress, squared: bool) -> Eigenpairs:
    """`count` eigenpairs of `matrix` (size, size), or if `squared` of AᵀA for A = `matrix` (rows, size).

    Each product is a chance to stop.
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    size = matrix.shape[1]
    unit = float(np.abs(matrix).max())  # dividing by it keeps the products finite
    if unit == 0:
        return Eigenpairs(np.zeros(count), np.eye(size, count))
    steps = 0

    def times(vector: np.ndarray) -> np.ndarray:
        nonlocal steps
        steps += 1
        progress(steps / (steps + 3 * count + 30), None)  # the number of steps is unknown, so this only nears 1
        image = matrix @ vector / unit
        return matrix.T @ image / unit if squared else image

    start = np.random.default_rng(0).normal(size=size)
    operator = LinearOperator((size, size), times, dtype=np.float64)
    values, vectors = eigsh(operator, min(count, size - 1), which="LA", v0=start, tol=1e-12)
    power = 2 if squared else 1
    return Eigenpairs(values[::-1] * unit**power, vectors[:, ::-1])
