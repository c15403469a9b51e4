"""Columns from numpy arrays, and the recognition of pixels."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.threads import in_parallel, row_spans, serial_blas
from foldgui.data.column import Column
from foldgui.data.limits import check_cells, check_memory

SMALLEST_SIDE = 16  # a table with fewer than 16 × 16 columns is never taken for images


def is_bytes(x: np.ndarray) -> bool:
    """Whether every value is a whole number from 0 to 255."""
    if x.dtype == np.uint8:
        return True
    with np.errstate(invalid="ignore"):
        # The first rows settle it for most arrays that are not.
        return all(np.array_equal(part, part.astype(np.uint8)) for part in (x[:16], x))


def guess_image_shape(x: np.ndarray) -> tuple[int, ...] | None:
    """The square that the rows of `x` fill, if they look like grey pixels. `x` is (rows, columns)."""
    side = math.isqrt(x.shape[1])
    if side * side != x.shape[1] or side < SMALLEST_SIDE:
        return None
    if is_bytes(x) and x.max() > 127:  # small counts and codes are bytes too, but pictures use the upper half
        return (side, side)
    is_scaled_mnist = side == 28 and x.min() >= 0 and x.max() <= 1
    return (side, side) if is_scaled_mnist else None


def mostly_empty(columns: Sequence[Column]) -> list[Column]:
    """The columns in which more than half of the rows are gaps."""
    suspect: dict[int, np.ndarray] = {}  # by the id of a block, for each of its slots
    for column in columns:
        if id(column.block) not in suspect:
            # A mostly empty column has a gap among any half of its rows; most have one much sooner.
            suspect[id(column.block)] = may_have_gaps(column.block[: len(column.block) // 2 + 1])
    return [
        column
        for column in columns
        if (column.kind != "number" or suspect[id(column.block)][column.slot]) and column.gaps.mean() > 0.5
    ]


@serial_blas()
def may_have_gaps(x: np.ndarray) -> np.ndarray:
    """From (rows, columns) to (columns,): False where all of a column's values are surely finite.

    A column's sum is finite only if all its values are, and BLAS sums in one quick pass.
    """
    if x.dtype.kind != "f":
        return np.zeros(x.shape[1], bool)

    def suspect(span: slice) -> np.ndarray:
        with np.errstate(invalid="ignore", over="ignore"):
            return ~np.isfinite(np.ones(len(x[span]), x.dtype) @ x[span])

    none = np.zeros(x.shape[1], bool)  # the answer for no rows
    return np.any([none, *in_parallel(suspect, row_spans(x.shape, 2**22))], axis=0)


def columns_of(x: Any, y: Any, names: Sequence[str] | None) -> tuple[list[Column], tuple[int, ...] | None]:
    """The columns for features `x` and target `y`, and the shape of the images if `x` holds any.

    `x` is (rows,), (rows, columns) or (rows, height, width[, 1 or 3]). `y` is (rows,), (rows, 1) or None.
    """
    block = _numbers(x)
    shape: tuple[int, ...] | None = block.shape[1:] if block.ndim > 2 else None
    if shape and len(shape) == 3 and shape[2] == 1:
        shape = shape[:2]
    if shape and shape[2:] not in ((), (3,)):
        raise Problem("bad_shape", "An array of shape {shape} is neither a table nor images.", shape=block.shape)
    block = block.reshape(len(block), -1)
    shape = shape or guess_image_shape(block)
    if names is None:
        prefix = "pixel" if shape else "x"
        names = [f"{prefix}{index + 1}" for index in range(block.shape[1])]
    if len(set(names)) != block.shape[1] or len(names) != block.shape[1]:
        raise Problem("bad_names", "There must be one name for each column, and no two alike.")
    columns = Column.of_block(names, block)
    empty = set(mostly_empty(columns))
    columns = [column if column in empty else column.as_role("feature") for column in columns]
    if y is not None:
        columns.append(_target(y, len(block), "target" if "y" in names else "y"))
    return columns, shape


def _numbers(x: Any) -> np.ndarray:
    """`x` as bytes or floats that the caller can no longer change."""
    try:
        array = np.asarray(x)
        if array.dtype.kind not in "biuf":
            array = array.astype(np.float64, casting="unsafe" if array.dtype.kind in "OUS" else "safe")
    except (TypeError, ValueError):
        raise Problem("not_numbers", "The features must be a rectangular array of real numbers.") from None
    if array.size == 0 or array.ndim == 0:
        raise Problem("no_rows", "There are no rows of data.")
    check_cells(len(array), array.size // len(array))
    if array.dtype in (np.uint8, np.float32, np.float64):
        if not array.flags.writeable:
            return array.view()
        check_memory(array.nbytes)
        return array.copy(order="C")
    check_memory(2 * array.size)  # for the test of bytes
    if is_bytes(array):
        return array.astype(np.uint8)
    check_memory(8 * array.size)
    return array.astype(np.float64)


def _target(y: Any, rows: int, name: str) -> Column:
    # numpy would turn a list of numbers and strings into strings, and refuse one of ragged rows.
    mixed = isinstance(y, list | tuple) and len({(isinstance(value, str), np.shape(value)) for value in y}) > 1
    values = np.array(y, object) if mixed else np.asarray(y)
    if values.shape not in ((rows,), (rows, 1)) or (mixed and any(map(np.ndim, values.ravel()))):
        raise Problem(
            "bad_shape",
            "The target needs one value for each of the {rows:,} rows, but its shape is {shape}.",
            rows=rows,
            shape=values.shape,
        )
    column = Column.of_values(name, values.ravel())
    if values.dtype.kind in "iu":
        column = column.as_kind("category")
    return column.as_role("target")


def gap_counts(columns: Sequence[Column]) -> list[int]:
    """How many gaps each column has. Going block by block is far quicker than down each column."""
    counts: dict[int, np.ndarray] = {}  # by the id of a block
    for column in columns:
        if id(column.block) not in counts:
            counts[id(column.block)] = _gaps_in_block(column.block, holds_numbers=column.kind == "number")
    return [int(counts[id(column.block)][column.slot]) for column in columns]


def _gaps_in_block(block: np.ndarray, holds_numbers: bool) -> np.ndarray:
    """From (rows, columns) to (columns,)."""
    counts = np.zeros(block.shape[1], int)
    for span in row_spans(block.shape):
        gaps = ~np.isfinite(block[span]) if holds_numbers else block[span] < 0
        if gaps.any():
            counts += gaps.sum(axis=0)
    return counts
