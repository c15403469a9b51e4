"""The header of a table, among titles, groups and units."""

import re
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

from foldgui.data.options import ImportOptions
from foldgui.data.readers.numbers import UNITS, Number, is_gap, parse
from foldgui.data.readers.shape import Row, Shape, filled, is_blank

_CORNER = re.compile(
    r"(samples?|names?|country|region|dose|student|gene|group|item|subject|time|year|样[品本]|地区|名称|姓名)?",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"[(\[（].*[)\]）]|{UNITS}|[$€£¥]|USD|EUR|units?|单位|-")
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
_ORANGE_FLAGS = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}


def with_top(head: list[Row], shape: Shape, options: ImportOptions) -> ImportOptions:
    """`options` with `skip_top` and `header_rows` filled in."""
    start = options.skip_top or 0
    top, count = _find_header(head[start:], shape)
    if options.skip_top is not None:
        top, count = 0, top + count if count and top <= 2 else 0
    if options.transpose and count:  # what looks like units may be the row of classes
        top, count = next(place for place, row in enumerate(head[start:]) if shape.is_wide(row) or place == top), 1
    count = count if options.header_rows is None else options.header_rows
    return replace(options, skip_top=start + top, header_rows=min(count, 10))


def _find_header(rows: list[Row], shape: Shape) -> tuple[int, int]:
    """Where the header starts, and how many rows it has; or where the data start, and 0."""
    if is_orange(rows):
        return 0, 3
    used = [place for place, row in enumerate(rows) if not is_blank(row)]
    wide = [place for place in used if shape.is_wide(rows[place])] or used or [0]
    if not shape.numeric:
        return wide[0], int(bool(rows) and not shape.has_known_label(rows[wide[0]]))
    data = [place for place in wide if shape.is_data(rows[place])] or [len(rows)]
    first = data[0]
    # A few rows of facts, such as "Year, 2024", may stand above the real header, parted from it by a blank row.
    for above, place in pairwise(used):
        before = bisect_left(data, place)
        fresh = place > above + 1 and place in wide and shape.is_wordy(rows[place]) and rows[place] not in rows[:place]
        if fresh and 0 < before <= 10 and before < len(data) - before:
            first = data[before]
            break
    names = [p for p in wide if p < first and shape.is_wordy(rows[p]) and not any(p < d < first for d in data)]
    unnamed = first != data[-1] and (not names or filled(rows[names[-1]]) < filled(rows[first]))

    if unnamed and _names_in_numbers(rows[first], [rows[p] for p in data if p > first], shape):
        return first, 1
    if names:
        return _header_among(rows, names, first, shape)
    while first > 0 and len(rows[first - 1]) == len(rows[first]) > 1:
        numbers, words = shape.counts(rows[first - 1])
        if words or not numbers:
            break
        first -= 1  # a row of data with many gaps
    return first, 0


def _header_among(rows: list[Row], names: list[int], first: int, shape: Shape) -> tuple[int, int]:
    """`names` are the wordy rows above `first`, the first clear row of data."""
    top = end = names[-1]
    while top - 1 in names and _is_full_header(rows[top - 1], shape) and not _is_units(rows[top], shape):
        numbers, words = shape.counts(rows[top])
        if not (numbers or words < 2 or len(set(rows[top])) < filled(rows[top]) or shape.has_known_label(rows[top])):
            break
        top = end = top - 1  # the lower one is a row of data with stray words, such as "absent"
    below = rows[end + 1] if end + 1 < first else []
    if top - 1 in names and _is_units(rows[top], shape):
        top -= 1
    elif filled(below) and _is_units(below, shape) and (shape.is_wordy(below) or {"-", ""} >= set(below)):
        end += 1  # units for a few of the columns, or dashes for none
    elif top > 0 and not _is_full_header(rows[top], shape) and filled(rows[top - 1]) > 1:
        top -= 1  # the names need the groups above them
    return top, end - top + 1


def _is_full_header(row: Row, shape: Shape) -> bool:
    """Whether a row names every column, but perhaps the first, and no two alike."""
    return len({cell.strip() for cell in row} - {""}) >= shape.full - (not row[0].strip()) and ":" not in row[0]


def _is_units(row: Row, shape: Shape) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    unlabelled = not any(row[place].strip() for place in shape.seen if place < len(row))
    wordy = unlabelled and not shape.counts(row)[0] and len(set(cells)) < shape.full - bool(shape.seen)
    return wordy or 2 * sum(_UNIT.fullmatch(cell) is not None for cell in cells) > len(cells)


def _names_in_numbers(row: Row, below: list[Row], shape: Shape) -> bool:
    """Whether a row of numbers names the columns: years, wavelengths, doses, "24h", or 0, 1, 2."""

    def numbers(cells: Row) -> list[Number]:
        return [number for place in shape.numeric if place < len(cells) and (number := parse(cells[place]))]

    def values(cells: Row) -> list[float]:
        return [(number.comma if number.point is None else number.point) or 0 for number in numbers(cells)]

    def steps(cells: Row) -> set[float]:
        """Empty unless the numbers only rise or only fall."""
        found = {round(b - a, 6) for a, b in pairwise(values(cells))}
        return found if found and (min(found) > 0 or max(found) < 0) else set()

    own, corner = values(row), row[0].strip()
    if shape.has_known_label(row) or (len(own) > 1 and not steps(row)):
        return False
    if all(number.unit for number in numbers(row)) and not any(number.unit for number in numbers(below[0])):
        return True
    # The corner names the rows, and is not one of them.
    if (0 in shape.numeric and not parse(corner) and not is_gap(corner)) or (
        0 in shape.seen and _CORNER.fullmatch(corner)
    ):
        return True
    whole = all(value % 1 == 0 for value in own)
    years = whole and all(1800 <= value <= 2200 for value in own)
    if len(own) < 2 or (years and all(1800 <= value <= 2200 for value in values(below[0]))):
        return False
    counting = whole and steps(row) == {1} and own[0] in (0, 1)
    if years or (counting and all(any(value % 1 for value in values(other)) for other in below[:3])):
        return True
    return not steps(below[0]) and (
        len(own) >= 12
        or (len(steps(row)) == 1 and len(own) > 5)
        or (counting and (not corner or (own[0] == 0 and len(own) > 3)))
    )


def is_orange(rows: list[Row]) -> bool:
    """Orange's three header rows: names, types and roles."""
    return (
        len(rows) > 3
        and 2 * sum(cell in _ORANGE_TYPES or " " in cell for cell in rows[1]) > len(rows[0])
        and any(cell in _ORANGE_TYPES for cell in rows[1])
        and all((cell.split() or [""])[0] in _ORANGE_FLAGS for cell in rows[2])
    )


def names_from(header: list[Row], width: int) -> list[str]:
    """One name for each column; "" where the header has none."""
    rows = [[" ".join(cell.split()) for cell in [*row, *[""] * width][:width]] for row in header if not is_blank(row)]
    if not rows:
        return [""] * width
    if len(rows) == 1 or is_orange([*header, []]) or len(set(rows[0]) - {""}) >= len(set(rows[1]) - {""}):
        return rows[0]
    groups, group = [], ""
    for cell in rows[0]:  # a merged cell names the columns up to the next
        group = cell or group
        groups.append(group)
    return [f"{group} {name}".strip() if name else own for group, own, name in zip(groups, rows[0], rows[1])]
