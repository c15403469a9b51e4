"""Putting a column of dates in order. They are kept as the text that the file had."""

import re

import numpy as np

from foldgui.data.column import Column

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"\d{4}|\d\d?:")  # or a time of day alone
_PADDED = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?")
_FIRST_YEAR = 69  # of two digits that means the 1900s, as in POSIX


def times_of(column: Column) -> np.ndarray:
    """(rows,) numbers that rise with time, and NaN for gaps. A column of numbers gives its own."""
    if column.kind == "number":
        return np.where(column.gaps, np.nan, column.values)
    levels = column.levels
    order = list(range(len(levels)))
    if not all(map(_PADDED.fullmatch, levels[:: max(len(levels) // 1000, 1)])):  # those sort as they are spelt
        is_day_first = any(_starts_with_day(level) for level in levels)
        keys = [_sort_key(level, is_day_first) for level in levels]
        order.sort(key=keys.__getitem__)
    ranks = np.full(len(levels) + 1, np.nan)  # a gap, -1, picks the last
    ranks[order] = np.arange(len(levels))
    return ranks[column.values]


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", text)]


def _starts_with_day(text: str) -> bool:
    return any(12 < number <= 31 for number in _numbers(text)[:1])


def _sort_key(text: str, is_day_first: bool) -> list[int]:
    """The year, month and day, and then the time."""
    numbers = _numbers(text)
    month = next((number for number, name in enumerate(_MONTHS, 1) if name in text.lower()), None)
    if month and len(numbers) >= 2:
        day, year, *clock = numbers
    elif _YEAR_FIRST.match(text) or len(numbers) < 3:
        return numbers
    else:
        first, second, year, *clock = numbers
        day, month = (first, second) if is_day_first else (second, first)
    if year < 100:
        year += 1900 if year >= _FIRST_YEAR else 2000
    if clock and (half := re.search(r"(?i)([ap])m$", text)):
        clock[0] = clock[0] % 12 + (12 if half[1].lower() == "p" else 0)
    return [year, month, day, *clock]
