"""New values in some cells of a column. A changed column gets a block of its own, so its neighbours are not copied."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.text import brief
from foldgui.data.column import Column, in_order, number_text
from foldgui.data.limits import MAX_VALUE

Cell = float | str | None  # None, NaN and "" are gaps


def as_number(value: Cell) -> float | None:
    """NaN for a gap, and None for what is no number."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return math.nan
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def as_label(value: Cell) -> str:
    """The name of a class, or "" for a gap."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return "" if math.isnan(value) else number_text(float(value))
    return "" if value is None else str(value)


def cells_of(column: Column, rows: Sequence[int]) -> list[Cell]:
    """Exactly, and in a form that JSON can hold."""
    cells = column.labels(np.array(rows, int)).tolist()
    return [None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in cells]


def with_cell(columns: Sequence[Column], column: Column, row: int, value: Cell, is_pixel: bool) -> list[Column]:
    """Those of `columns` that change when one of them gets a new value."""
    if column.kind != "number":
        return [with_label(column, np.array([row]), as_label(value))]
    number = _checked_number(column, value)
    if is_pixel:
        return _with_pixel(columns, column, row, number)
    values = column.values.astype(_type_for(column.block.dtype, number))
    values[row] = number
    return [column.holding(values)]


def with_label(column: Column, rows: np.ndarray, label: str) -> Column:
    """The `rows` join a class, which may be new. A class that loses its last row is gone."""
    levels = list(column.levels)
    codes = column.values.copy()
    if label and label not in levels:
        place = _place_of(label, column)
        levels.insert(place, label)
        codes[codes >= place] += 1
    left = np.unique(codes[rows])
    codes[rows] = levels.index(label) if label else -1
    emptied = left[(left >= 0) & ~np.isin(left, codes)]
    for code in emptied[::-1]:
        del levels[code]
    codes -= np.searchsorted(emptied, codes).astype(np.int32)
    return replace(column.holding(codes), levels=tuple(levels))


def _place_of(label: str, column: Column) -> int:
    if column.kind != "category":  # there may be millions of these, and nothing hangs on their order
        return bisect(column.levels, label)
    if column.levels != in_order(set(column.levels)):  # the file declared an order of its own
        return len(column.levels)
    return in_order({*column.levels, label}).index(label)


def _checked_number(column: Column, value: Cell) -> float:
    number = as_number(value)
    name = brief(column.name)
    if number is None:
        raise Problem(
            "not_a_number",
            "“{text}” is not a number, and {name} holds numbers. For a gap, leave the cell empty.",
            text=brief(str(value)),
            name=name,
        )
    if abs(number) > MAX_VALUE:
        raise Problem("too_large", "A value must lie within ±{limit:g}.", limit=MAX_VALUE)
    if number < 0 and column.log_shift is not None:
        raise Problem("cannot_log", "The logarithm of {name} is taken, so it cannot be negative.", name=name)
    return number


def _is_byte(number: float) -> bool:
    return 0 <= number <= 255 and number.is_integer()


def _type_for(old: np.dtype, number: float) -> np.dtype:
    """The narrowest that holds the old values, and the new one as well as it was given."""
    if old == np.uint8 and _is_byte(number):
        return old
    if old == np.float64:
        return old
    with np.errstate(over="ignore"):
        narrow = np.float32(number)
    kept = float(str(narrow)) if old == np.float32 else float(narrow)  # beside other float32s, its digits suffice
    return np.dtype(np.float32 if kept == number or math.isnan(number) else np.float64)


def pixel_refusal(column: Column) -> Problem:
    if column.block.dtype == np.uint8:
        return Problem("bad_pixel", "A pixel must be a whole number from 0 to 255, and cannot be a gap.")
    return Problem("bad_pixel", "A pixel must be a number like the others, and cannot be a gap.")


def _with_pixel(columns: Sequence[Column], pixel: Column, row: int, number: float) -> list[Column]:
    """The images are one block, so all of it is copied."""
    old = pixel.block
    if not (_is_byte(number) if old.dtype == np.uint8 else abs(number) <= float(np.finfo(old.dtype).max)):
        raise pixel_refusal(pixel)
    block = old.copy()
    block[row, pixel.slot] = number
    block.flags.writeable = False
    return [replace(column, block=block) for column in columns if column.block is old]
