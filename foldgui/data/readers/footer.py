"""The totals and footnotes below a table."""

import re

from foldgui.data.readers.shape import Row, Shape, is_blank

_TOTAL = re.compile(
    r"(grand |sub)?totals?( général)?|sum|summe|gesamt|mean|average|avg|moyenne|median|"
    r"[合总總小共] ?[计計]|总[和分]|平均[值分数]?|均值",
    re.IGNORECASE,
)
# Also the names of people and places, so these count only beside one of the above.
_STATISTIC = re.compile(
    r"s\.?d\.?|st\.? ?dev|std|sem?|max|min|maximum|minimum|count|n|all|标准差|最[大小高低][值分]?", re.IGNORECASE
)


def footer_length(tail: list[Row], shape: Shape) -> int:
    """How many of the last rows are totals or footnotes. Blank rows are not counted."""
    count = 0
    for place in range(len(tail) - 1, 0, -1):
        if is_blank(tail[place]):
            continue
        footer = _is_total(tail, place, shape) or _is_note(tail, place, shape, count)
        if not footer or _has_a_class(tail, place, shape):
            break
        count += 1
    return count


def _label(row: Row) -> str:
    return next(cell.strip() for cell in row if cell.strip())


def _has_a_class(tail: list[Row], place: int, shape: Shape) -> bool:
    """A label that other rows have too is data, even if it is "Mean"."""
    row = tail[place]
    repeated = sum(other[:1] == [_label(row)] for other in tail) > 1
    return shape.has_known_label(row) or (repeated and shape.counts(row)[0] > 0)


def _is_total(tail: list[Row], place: int, shape: Shape) -> bool:
    label = _label(tail[place])
    near = [other[0].strip(":： ") for other in tail[max(place - 5, 0) : place + 6] if other]
    named = _TOTAL.fullmatch(label.rstrip(":： ")) or (_STATISTIC.fullmatch(label) and any(map(_TOTAL.fullmatch, near)))
    return bool(named) and shape.full > 1


def _is_note(tail: list[Row], place: int, shape: Shape, footers_below: int) -> bool:
    row, label = tail[place], _label(tail[place])
    block = next((tail[p + 1 : place + 1] for p in range(place, max(place - 8, 0), -1) if is_blank(tail[p])), [])
    apart = bool(block) and not any(map(shape.is_data, block))  # parted from the data by a blank row
    sparse, (numbers, words) = not shape.is_wide(row), shape.counts(row)
    if sparse and apart:
        return True
    if numbers or not (sparse or words):
        return False
    prose = len(label) > 25 or re.search(r"^[#*(]|[:：]", label) or len(row) == 1 < shape.full or not row[0].strip()
    return bool(prose or apart or footers_below or (sparse and words))
