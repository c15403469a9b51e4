"""Finding the columns of a table that are the pixels of a picture."""

import math
from dataclasses import replace

import numpy as np

from foldgui.data.arrays import SMALLEST_SIDE, guess_image_shape, is_bytes
from foldgui.data.column import Column, number_matrix
from foldgui.data.limits import check_memory
from foldgui.data.readers.vocabulary import IDENTIFIERS, Name, is_target_name


def with_pixels(columns: list[Column]) -> tuple[list[Column], tuple[int, ...] | None]:
    """A run of columns that fills a square with grey values becomes one block of features."""
    start = _start_of_pixels(columns)
    if start is None:
        return columns, None
    stop = start + math.isqrt(len(columns)) ** 2
    run = columns[start:stop]
    block = number_matrix(run)
    check_memory(2 * block.size)  # as bytes, and the test that they are
    image_shape = guess_image_shape(block)
    if not image_shape:
        return columns, None
    block = np.ascontiguousarray(block, np.uint8 if is_bytes(block) else block.dtype)
    pixels = [replace(column, role="feature") for column in Column.of_block([column.name for column in run], block)]

    def copied(column: Column) -> Column:
        """So that it does not keep the old block of floats alive."""
        return replace(column, block=column.values.copy()[:, None], slot=0)

    return [*map(copied, columns[:start]), *pixels, *map(copied, columns[stop:])], image_shape


def _start_of_pixels(columns: list[Column]) -> int | None:
    """The index from which a square number of columns could be pixels, with at most three others around them."""
    side = math.isqrt(len(columns))
    count = side * side
    others = len(columns) - count
    if side < SMALLEST_SIDE or others > 3:
        return None
    starts = [start for start in range(others + 1) if all(map(_may_be_pixel, columns[start : start + count]))]
    return min(
        starts,
        key=lambda start: _likeness_to_label(columns[start]) + _likeness_to_label(columns[start + count - 1]),
        default=None,
    )


def _may_be_pixel(column: Column) -> bool:
    has_telling_name = is_target_name(column.name) or Name(column.name).is_one_of(IDENTIFIERS)
    return column.kind == "number" and column.role == "ignored" and not has_telling_name


def _likeness_to_label(column: Column) -> float:
    """From 0 to 2. A corner pixel hardly varies, while a label does, and is small."""
    values = column.values
    is_small = 0 < values.max() < 100
    return float(np.mean(values != values[0]) + is_small)
