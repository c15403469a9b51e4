"""The header of a table, among titles, groups and units."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from foldgui.data.options import ImportOptions
from foldgui.data.readers import orange
from foldgui.data.readers.layout_words import AXIS, plain
from foldgui.data.readers.numbers import UNITS, Number, is_gap, parse
from foldgui.data.readers.shape import Row, Shape, filled, is_blank

_CORNER = re.compile(
    r"(samples?|names?|country|region|dose|student|gene|group|item|subject|time|year|样[品本]|地区|名称|姓名)?",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"[(\[（].*[)\]）]|{UNITS}|[$€£¥]|USD|EUR|units?|单位|-")
MOST_HEADER_ROWS = 10  # as in `ImportOptions.header_rows`
_FEWEST_IN_ORDER = 5  # fewer numbers fall in order by chance
_OFF_SCALE = 20  # times the largest value below, as wavelengths are above absorbances


class _Header(NamedTuple):
    top: int  # the index of its first row; or of the first row of data, if it has no rows
    rows: int


def with_top(head: list[Row], shape: Shape, options: ImportOptions) -> ImportOptions:
    """`options` with `skip_top` and `header_rows` filled in."""
    skipped = options.skip_top or 0
    rows = head[skipped:]
    header = _find_header(rows, shape)
    if options.skip_top is not None:  # the table starts there, so a header found just below takes in the rows between
        is_near = header.rows > 0 and header.top <= 2
        header = _Header(0, header.top + header.rows if is_near else 0)
    count = header.rows if options.header_rows is None else options.header_rows
    return replace(options, skip_top=skipped + header.top, header_rows=min(count, MOST_HEADER_ROWS))


def is_unit(cell: str) -> bool:
    return _UNIT.fullmatch(cell.strip()) is not None


def _find_header(rows: list[Row], shape: Shape) -> _Header:
    if count := _survey_header_rows(rows):
        return _Header(0, count)
    header = _names_and_units(rows, shape)
    below = rows[header.top + header.rows :]
    if header.rows == 1 and _is_second_axis(below, shape):
        return _Header(header.top, 2)
    return header


def _survey_header_rows(rows: list[Row]) -> int:
    """Qualtrics writes short names, then the questions, and mostly a row of codes for itself. 0 for other files."""
    if len(rows) > 2 and filled(rows[2]) and all(cell.startswith('{"ImportId"') for cell in rows[2] if cell):
        return 3
    return 2 if [row[:1] for row in rows[:2]] == [["StartDate"], ["Start Date"]] else 0


def _is_second_axis(rows: list[Row], shape: Shape) -> bool:
    """Whether the first of `rows` gives the columns another scale, such as wavelengths below wavenumbers."""
    if len(rows) < 2 or not rows[0]:
        return False
    corner = rows[0][0].strip()
    if AXIS.fullmatch(plain(corner)):
        values = _values(rows[0], shape)
        return len(values) >= _FEWEST_IN_ORDER and bool(_steps(values)) and not shape.has_known_label(rows[0])
    return not corner and _is_off_scale(rows[0], rows[1:], shape)


def _is_off_scale(row: Row, below: list[Row], shape: Shape) -> bool:
    """Whether a row's numbers are in order, and far above all those below."""
    values = _values(row, shape)
    if len(values) < _FEWEST_IN_ORDER or not _steps(values):
        return False
    largest = max((abs(value) for other in below[:20] for value in _values(other, shape)), default=0)
    return 0 < _OFF_SCALE * largest < min(values)


def _names_and_units(rows: list[Row], shape: Shape) -> _Header:
    if orange.is_header(rows):
        return _Header(0, 3)
    # These lists hold indices of rows.
    used = [index for index, row in enumerate(rows) if not is_blank(row)]
    wide = [index for index in used if shape.is_wide(rows[index])] or used or [0]
    if not shape.numeric:
        has_names = bool(rows) and not shape.has_known_label(rows[wide[0]])
        return _Header(wide[0], int(has_names))
    data = [index for index in wide if shape.is_data(rows[index])] or [len(rows)]

    first = _first_data_row(rows, used, wide, data, shape)
    data_above = max((index for index in data if index < first), default=0)
    names = [index for index in wide if data_above <= index < first and shape.is_wordy(rows[index])]
    if first != data[-1] and (not names or filled(rows[names[-1]]) < filled(rows[first])):
        below = [rows[index] for index in data if index > first]
        if _names_in_numbers(rows[first], below, shape):
            return _Header(first, 1)
    if names:
        return _header_among(rows, names, first, shape)
    while first > 0 and _is_data_with_gaps(rows[first - 1], len(rows[first]), shape):
        first -= 1
    return _Header(first, 0)


def _first_data_row(rows: list[Row], used: list[int], wide: list[int], data: list[int], shape: Shape) -> int:
    """A few rows of facts, such as "Year, 2024", may stand above the real header, parted from it by a blank row."""
    for above, index in pairwise(used):
        row = rows[index]
        follows_blank = index > above + 1
        if follows_blank and index in wide and shape.is_wordy(row) and not _was_above(rows, index):
            facts = bisect_left(data, index)
            if 0 < facts <= 10 and facts < len(data) - facts:
                return data[facts]
    return data[0]


def _was_above(rows: list[Row], index: int) -> bool:
    """Whether a row came before, but for its first cell, where each block of a table may have its title."""
    row = rows[index]
    return row in rows[:index] or (filled(row[1:]) > 1 and any(other[1:] == row[1:] for other in rows[:index]))


def _is_data_with_gaps(row: Row, width: int, shape: Shape) -> bool:
    numbers, words = shape.counts(row)
    return width > 1 and len(row) == width and numbers > 0 and not words


def _header_among(rows: list[Row], names: list[int], first: int, shape: Shape) -> _Header:
    """`names` are the wordy rows above `first`, the first clear row of data."""
    top = names[-1]
    while (
        top - 1 in names
        and _is_full_header(rows[top - 1], shape)
        and not _is_units(rows[top], shape)
        and _is_data_with_words(rows[top], shape)
    ):
        top -= 1
    below = rows[top + 1] if top + 1 < first else []
    if top - 1 in names and _is_units(rows[top], shape):
        return _Header(top - 1, 2)
    if filled(below) and _is_units(below, shape) and (shape.is_wordy(below) or set(below) <= {"-", ""}):
        return _Header(top, 2)  # units for a few of the columns, or dashes for none
    if top > 0 and not _is_full_header(rows[top], shape) and filled(rows[top - 1]) > 1:
        return _Header(top - 1, 2)  # the names need the groups above them
    return _Header(top, 1)


def _is_data_with_words(row: Row, shape: Shape) -> bool:
    """Whether a wordy row may yet be data, with stray words such as "absent"."""
    numbers, words = shape.counts(row)
    has_repeats = len(set(row)) < filled(row)
    return numbers > 0 or words < 2 or has_repeats or shape.has_known_label(row)


def _is_full_header(row: Row, shape: Shape) -> bool:
    """Whether a row names every column, but perhaps the first, and no two alike."""
    names = {cell.strip() for cell in row} - {""}
    needed = shape.usual_filled if row[0].strip() else shape.usual_filled - 1
    return len(names) >= needed and ":" not in row[0]


def _is_units(row: Row, shape: Shape) -> bool:
    """Mostly known units; or too few words for names, and those only over the numbers."""
    cells = [cell.strip() for cell in row if cell.strip()]
    over_numbers = [row[index] for index in shape.numeric if index < len(row) and row[index].strip("- ")]
    if _are_units(cells) or (len(over_numbers) > 1 and _are_units(over_numbers) and not _is_full_header(row, shape)):
        return True
    stands_over_labels = any(row[index].strip() for index in shape.labels if index < len(row))
    names_needed = shape.usual_filled - 1 if shape.labels else shape.usual_filled
    return not stands_over_labels and not shape.counts(row).numbers and len(set(cells)) < names_needed


def _are_units(cells: list[str]) -> bool:
    return 2 * sum(map(is_unit, cells)) > len(cells)


def _names_in_numbers(row: Row, below: list[Row], shape: Shape) -> bool:
    """Whether a row of numbers names the columns: years, wavelengths, doses, "24h", or 0, 1, 2."""
    values = _values(row, shape)
    steps = _steps(values)
    if shape.has_known_label(row) or (len(values) > 1 and not steps):
        return False
    units_below = any(number.unit for number in _numbers(below[0], shape))
    if all(number.unit for number in _numbers(row, shape)) and not units_below:
        return True
    corner = row[0].strip()
    if _names_the_rows(corner, shape) or _is_off_scale(row, below[_is_second_axis(below, shape) :], shape):
        return True
    if len(values) > 2 and AXIS.fullmatch(plain(corner)):
        return True

    values_below = _values(below[0], shape)
    are_whole = all(value % 1 == 0 for value in values)
    are_years = are_whole and _in_range_of_years(values)
    if len(values) < 2 or (are_years and _in_range_of_years(values_below)):
        return False
    counts_up = are_whole and steps == {1} and values[0] in (0, 1)
    fractions_below = all(any(value % 1 for value in _values(other, shape)) for other in below[:3])
    if are_years or (counts_up and fractions_below):
        return True
    if _steps(values_below):  # the data are in order too, so order says nothing
        return False
    is_long_run = len(values) >= 12 or (len(steps) == 1 and len(values) > 5)
    return is_long_run or (counts_up and (not corner or (values[0] == 0 and len(values) > 3)))


def _names_the_rows(corner: str, shape: Shape) -> bool:
    """Whether the first cell of a row is the name of the first column, and not one of its values."""
    if 0 in shape.numeric:
        return not parse(corner) and not is_gap(corner)
    return 0 in shape.labels and _CORNER.fullmatch(corner) is not None


def _numbers(row: Row, shape: Shape) -> list[Number]:
    parsed = (parse(row[index]) for index in shape.numeric if index < len(row))
    return [number for number in parsed if number]


def _values(row: Row, shape: Shape) -> list[float]:
    return [(number.comma if number.point is None else number.point) or 0 for number in _numbers(row, shape)]


def _steps(values: list[float]) -> set[float]:
    """The differences between neighbours; empty unless the values only rise or only fall."""
    steps = {round(after - before, 6) for before, after in pairwise(values)}
    return steps if steps and (min(steps) > 0 or max(steps) < 0) else set()


def _in_range_of_years(values: list[float]) -> bool:
    return all(1800 <= value <= 2200 for value in values)


def names_from(header: list[Row], width: int) -> list[str]:
    """One name for each column; "" where the header has none."""
    padding = [""] * width
    rows = [[" ".join(cell.split()) for cell in (row + padding)[:width]] for row in header if not is_blank(row)]
    if not rows:
        return padding
    if len(rows) == 1 or orange.is_whole_header(header):
        return rows[0]
    upper, lower = rows[:2]
    names = _grouped(upper, lower)
    distinct = len(set(upper) - {""})
    if distinct < len(set(lower) - {""}):
        return names
    tells_more = len(set(names) - {""}) > distinct + (not upper[0] and bool(lower[0]))
    return names if tells_more and not _are_units(list(filter(None, lower))) else upper  # or names above units


def _grouped(upper: Row, lower: Row) -> list[str]:
    names = []
    group = ""
    for above, name in zip(upper, lower):
        group = above or group  # a merged cell names the columns up to the next
        names.append(f"{group} {name}".strip() if name and name != above else above)
    return names
