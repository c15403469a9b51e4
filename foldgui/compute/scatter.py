"""Sums of products of centred columns, a block of rows at a time, so that the table is never copied whole."""

from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.threads import in_parallel, spans

LARGE = 4_000_000  # cells from which bytes and float32 are multiplied in float32
ORIGIN_SAMPLE = 500  # rows, about, whose mean is the origin; it need only lie within the data's spread
NARROW = 200  # columns up to which one task takes several blocks


class Scatter(NamedTuple):
    mean: np.ndarray  # (columns,)
    matrix: np.ndarray  # (columns, columns): the covariance times rows - 1


def scatter_matrix(x: np.ndarray, progress: Progress = silent, without: np.ndarray | None = None) -> Scatter:
    """The column means of `x` (rows, columns), and the sums of products of its centred columns.

    With `without` (directions, columns), the sums are in float64, and of what `deflate` leaves of each row.
    The mean is then of no use.
    """
    rows, columns = x.shape
    dtype = product_type(x) if without is None else np.float64
    # Measured from the first row, a constant column's mean is its value exactly, so it stays 0 below.
    first = x[0].astype(np.float64)
    sample = x[:: max(rows // ORIGIN_SAMPLE, 1)] - first
    origin = origin_for(first + sample.mean(axis=0), sample.var(axis=0), dtype)
    # Each product also mirrors its triangle, so wide blocks are made longer.
    least_rows = 3000 if NARROW < columns < 2000 else 1024
    block_rows = max(2**17 // columns, least_rows)
    task_rows = 4 * block_rows if columns <= NARROW else block_rows

    def sums_over(task: slice) -> tuple[np.ndarray, np.ndarray]:
        sums = np.zeros(columns)
        products = np.zeros((columns, columns))
        for part in spans(task.stop - task.start, block_rows):
            block = shifted(x[task][part], origin)
            if without is not None:
                block = deflate(block, without)
            sums += np.ones(len(block), dtype) @ block
            products += block.T @ block
        return sums, products

    sums = np.zeros(columns)
    matrix = np.zeros((columns, columns))
    for task_sums, task_products in in_parallel(sums_over, spans(rows, task_rows), progress):
        sums += task_sums
        matrix += task_products
    shift = sums / rows
    matrix -= np.outer(shift, sums)
    return Scatter(mean=origin.astype(np.float64) + shift, matrix=matrix)


def deflate(rows: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """`rows` (rows, columns) less their parts along the orthonormal `directions` (directions, columns)."""
    for _ in range(2):  # the second round removes the rounding error of the first
        rows = rows - (rows @ directions.T) @ directions
    return rows


def product_type(x: np.ndarray) -> type:
    """The float type in which the blocks of `x` are multiplied."""
    return np.float32 if x.itemsize < 8 and x.size > LARGE else np.float64


def origin_for(mean: np.ndarray, variances: np.ndarray, dtype: type) -> np.ndarray:
    """What to subtract before multiplying, so that little cancels afterwards: nothing, if the data lie about 0.

    All shapes are (columns,).
    """
    if np.all(np.abs(mean) <= 2 * np.sqrt(variances)):
        return np.zeros(len(mean), dtype)
    return mean.astype(dtype)


def shifted(x: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """`x` (rows, columns) less `origin` (columns,), in the origin's type. It may be `x` itself."""
    if origin.any():
        return np.subtract(x, origin, dtype=origin.dtype)
    return x.astype(origin.dtype, copy=False)
