"""Where the table lies among titles, headers, units, totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from foldgui.data.options import ImportOptions
from foldgui.data.readers.numbers import UNITS, is_gap, parse

Row = list[str]

_TOTAL = re.compile(
    r"(grand |sub)?totals?( général)?|sum|summe|gesamt|mean|average|avg|moyenne|median|sd|std|stdev|"
    r"[合总總小共] ?[计計]|总和|平均值?|均值|标准差",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"[(\[（].*[)\]）]|{UNITS}|[$€£¥]|USD|EUR|units?|单位|-")
_RULE = re.compile(r"[-=_*+:| ]*")
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
_ORANGE_FLAGS = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def is_blank(row: Row) -> bool:
    """Empty, or a ruled line such as `-----`."""
    joined = "".join(row)
    return not joined.strip() or (_RULE.fullmatch(joined) is not None and max(map(len, row)) >= 3)


def is_comment(row: Row, width: int) -> bool:
    return row[0].startswith("#") and 2 * filled(row) <= width and not is_gap(row[0])


@dataclass(frozen=True)
class Shape:
    """What the rows of data look like, learnt from a sample."""

    full: int  # cells that a typical row fills
    numeric: tuple[int, ...]  # the places of the columns of numbers
    seen: dict[int, Counter[str]]  # the values in each other column

    @staticmethod
    def of(rows: list[Row]) -> "Shape":
        rows = [row for row in rows if not is_blank(row)]
        counted = [(row, sum(parse(cell) is not None for cell in row[:300])) for row in rows]
        most = sorted(count for _, count in counted)[len(rows) * 3 // 4]
        body = [row for row, count in counted if 2 * count >= most]
        full = sorted(map(filled, body))[len(body) * 2 // 3]
        numeric, seen = [], {}
        for place in range(min(max(map(len, body)), 300)):
            cells = [row[place].strip() for row in body if place < len(row) and not is_gap(row[place])]
            if cells and sum(parse(cell) is not None for cell in cells) >= 0.5 * len(cells):
                numeric.append(place)
            else:
                seen[place] = Counter(cells)
        return Shape(full, tuple(numeric), seen)

    def counts(self, row: Row) -> tuple[int, int]:
        """How many numbers, and how many words, a row has in the columns of numbers."""
        cells = [row[place] for place in self.numeric if place < len(row) and row[place].strip()]
        numbers = sum(parse(cell) is not None for cell in cells)
        return numbers, sum(not is_gap(cell) or cell.strip() in ("x", "X") for cell in cells) - numbers

    def is_wide(self, row: Row) -> bool:
        return 2 * filled(row) > self.full or (filled(row) == self.full - 1 > 0 and not row[0].strip())

    def is_data(self, row: Row) -> bool:
        numbers, words = self.counts(row)
        return self.is_wide(row) and numbers > words

    def is_wordy(self, row: Row) -> bool:
        numbers, words = self.counts(row)
        return words >= max(numbers, 1)

    def has_known_label(self, row: Row) -> bool:
        return any(place in self.seen and self.seen[place][cell.strip()] > 1 for place, cell in enumerate(row[:300]))


def with_top(head: list[Row], shape: Shape, options: ImportOptions) -> ImportOptions:
    """`options` with `skip_top` and `header_rows` filled in."""
    start = options.skip_top or 0
    top, count = _find_header(head[start:], shape)
    if options.skip_top is not None:
        top, count = 0, top + count if count and top <= 2 else 0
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
        before = sum(row < place for row in data)
        fresh = place > above + 1 and place in wide and shape.is_wordy(rows[place]) and rows[place] not in rows[:place]
        if fresh and 0 < before <= 10 and before < len(data) - before:
            first = data[before]
            break
    names = [p for p in wide if p < first and shape.is_wordy(rows[p]) and not any(p < d < first for d in data)]
    counted = (
        first != data[-1] and _is_axis(rows[first], shape) and not _is_axis(rows[data[data.index(first) + 1]], shape)
    )
    if counted and (not names or filled(rows[names[-1]]) < filled(rows[first])):
        return first, 1
    if not names:
        while (
            first > 0
            and len(rows[first - 1]) == len(rows[first]) > 1
            and shape.counts(rows[first - 1])[0]
            and not shape.counts(rows[first - 1])[1]
        ):
            first -= 1  # rows of data with many gaps
        return first, 0
    top = end = names[-1]
    if top - 1 in names and _is_units(rows[top], rows[top - 1]):
        top -= 1
    elif (
        top - 1 in names
        and shape.counts(rows[top])[1] < 2 <= filled(rows[top - 1])
        and shape.has_known_label(rows[top])
    ):
        top = end = top - 1  # the lower one is a row of data with a stray word
    elif (
        end + 1 < first and filled(rows[end + 1]) and (shape.is_wordy(rows[end + 1]) or {"-", ""} >= set(rows[end + 1]))
    ):
        end += 1  # units for a few of the columns, or dashes for none
    labels = [cell.strip() for cell in rows[top][: shape.full]]
    if top == end > 0 and len(set(labels) - {""}) < len(labels) - 1 + bool(labels[0]) and filled(rows[top - 1]) > 1:
        top -= 1  # the names need the groups above them
    return top, end - top + 1


def _is_units(row: Row, above: Row) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    poorer = len(set(cells)) < len({cell.strip() for cell in above} - {""})
    return poorer or 2 * sum(_UNIT.fullmatch(cell) is not None for cell in cells) > len(cells)


def _is_axis(row: Row, shape: Shape) -> bool:
    """Whether a row of numbers names the columns: years, wavelengths, or 0, 1, 2."""
    parsed = [parse(row[place]) for place in shape.numeric if place < len(row)]
    values = [number.point for number in parsed if number and number.point is not None]
    steps = {round(b - a, 6) for a, b in pairwise(values)}
    if not steps or not (min(steps) > 0 or max(steps) < 0) or shape.has_known_label(row):
        return False
    years = all(1800 <= value <= 2200 and value == int(value) for value in values)
    counting = steps == {1} and values[0] == 0 and (len(values) > 3 or not row[0].strip())
    return years or counting or len(values) >= 12 or (len(steps) == 1 and len(values) > 5)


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
    if len(rows) == 1 or is_orange([*header, []]) or _is_units(rows[1], rows[0]):
        return rows[0]
    groups, group = [], ""
    for cell in rows[0]:  # a merged cell names the columns up to the next
        group = cell or group
        groups.append(group)
    return [f"{group} {name}".strip() if name else own for group, own, name in zip(groups, rows[0], rows[1])]


def footer_length(tail: list[Row], shape: Shape) -> int:
    """How many of the last rows are totals or footnotes. Blank rows are not counted."""
    count = 0
    for place in range(len(tail) - 1, 0, -1):
        row = tail[place]
        if is_blank(row):
            continue
        label = next(cell.strip() for cell in row if cell.strip())
        block = next((tail[p + 1 : place + 1] for p in range(place, max(place - 8, 0), -1) if is_blank(tail[p])), [])
        apart = bool(block) and not any(map(shape.is_data, block))
        numbers, words = shape.counts(row)
        if shape.has_known_label(row):
            break
        prose = len(label) > 25 or re.search(r"^[#*(]|[:：]", label) is not None or len(row) == 1 < shape.full
        prose = prose or not row[0].strip()
        sparse = not shape.is_wide(row)
        total = _TOTAL.fullmatch(label.rstrip(":： ")) is not None and shape.full > 1
        note = (sparse and apart) or (
            not numbers and (sparse or words) and (prose or apart or count or (sparse and words))
        )
        if not (total or note):
            break
        count += 1
    return count
