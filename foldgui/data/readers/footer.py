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
    for index in range(len(tail) - 1, 0, -1):
        if is_blank(tail[index]):
            continue
        is_footer = _is_total(tail, index, shape) or _is_note(tail, index, shape, count)
        if not is_footer or _has_a_class(tail, index, shape):
            break
        count += 1
    return count


def _label(row: Row) -> str:
    return next(cell.strip() for cell in row if cell.strip())


def _has_a_class(tail: list[Row], index: int, shape: Shape) -> bool:
    """A label that other rows have too is data, even if it is "Mean"."""
    row = tail[index]
    is_repeated = sum(other[:1] == [_label(row)] for other in tail) > 1
    return shape.has_known_label(row) or (is_repeated and shape.counts(row).numbers > 0)


def _is_total(tail: list[Row], index: int, shape: Shape) -> bool:
    if shape.usual_filled <= 1:
        return False
    label = _label(tail[index])
    if _TOTAL.fullmatch(label.rstrip(":： ")):
        return True
    labels_nearby = [other[0].strip(":： ") for other in tail[max(index - 5, 0) : index + 6] if other]
    return _STATISTIC.fullmatch(label) is not None and any(map(_TOTAL.fullmatch, labels_nearby))


def _is_note(tail: list[Row], index: int, shape: Shape, footers_below: int) -> bool:
    row = tail[index]
    is_apart = _is_set_apart(tail, index, shape)
    is_narrow = not shape.is_wide(row)
    if is_narrow and is_apart:
        return True
    numbers, words = shape.counts(row)
    if numbers or not (is_narrow or words):
        return False
    return is_apart or footers_below > 0 or (is_narrow and words > 0) or _is_prose(row, shape)


def _is_set_apart(tail: list[Row], index: int, shape: Shape) -> bool:
    """Whether a blank row stands a few rows above, with no data between."""
    for above in range(index, max(index - 8, 0), -1):
        if is_blank(tail[above]):
            return not any(map(shape.is_data, tail[above + 1 : index + 1]))
    return False


def _is_prose(row: Row, shape: Shape) -> bool:
    label = _label(row)
    is_marked = re.search(r"^[#*(]|[:：]", label) is not None
    has_no_separator = len(row) == 1 and shape.usual_filled > 1
    return len(label) > 25 or is_marked or has_no_separator or not row[0].strip()
