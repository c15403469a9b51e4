"""What a sheet shows beyond the values that calamine gives: formats, merged cells, hidden rows, unworked formulas."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.data.readers.shape import Row

Look = Literal["percent", "duration"]
Place = tuple[int, int]  # a row and a column of the sheet, from 0

_BUILT_IN: dict[int, Look] = {9: "percent", 10: "percent", 45: "duration", 47: "duration"}  # 0% 0.00% mm:ss mm:ss.0
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # in a format: text, padding, a colour or a condition
_MINUTES = re.compile(r"m+:?s+(?:\.0+)?|s+\.0+", re.IGNORECASE)  # with no hours, it is not a time of day


@dataclass
class Marks:
    looks: Iterable[tuple[int, int, Look]] = ()  # with each cell's row and column
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # the first and the last cell of each range
    hidden_rows: int = 0
    unworked_formulas: int = 0

    def notes(self) -> list[Problem]:
        hidden = Problem(
            "hidden_rows",
            "{n:,} {n:row is|rows are} hidden or filtered out in the sheet, but read with the others. "
            "To use only the rows in sight, copy them and paste them here.",
            n=self.hidden_rows,
        )
        unworked = Problem(
            "unworked_formulas",
            "The file holds no result for {n:,} {n:formula|formulas}, so there are gaps or zeros instead. "
            "Open it in a spreadsheet, recalculate, and save it.",
            n=self.unworked_formulas,
        )
        return [note for note in (hidden, unworked) if note.values["n"]]


def looks_of_styles(format_ids: Sequence[int], codes: Mapping[int, str]) -> dict[int, Look]:
    """By the index of each of Excel's cell styles that has one. `codes` are the workbook's own number formats."""
    looks = _BUILT_IN | {format_id: _look_of(code) for format_id, code in codes.items()}
    return {style: look for style, format_id in enumerate(format_ids) if (look := looks.get(format_id))}


@lru_cache(maxsize=256)  # most workbooks carry the same few dozen
def _look_of(code: str) -> Look | None:
    bare = _LITERAL.sub("", code).partition(";")[0]
    if "%" in bare:
        return "percent"
    return "duration" if _MINUTES.fullmatch(bare) else None


def fill_merged(rows: list[Row], corner: Place, merged: Iterable[tuple[Place, Place]], progress: Progress) -> None:
    """Give each range's value to all of its cells. `corner` is the place of the first cell of `rows`.

    A range that is alone in its row is a title or a footnote, and a row with no value of its own is only the lower
    half of a tall one. Filling those would make them look like data.
    """
    width = len(rows[0])
    values = [width - row.count("") for row in rows]
    cells_left = len(rows) * width
    for count, (first, last) in enumerate(merged):
        if count % 1000 == 0:
            progress(0.0, None)
        top = first[0] - corner[0]
        left = first[1] - corner[1]
        if not (0 <= top < len(rows) and 0 <= left < width and rows[top][left]):
            continue
        span = range(top, min(last[0] - corner[0] + 1, len(rows)))
        right = min(last[1] - corner[1] + 1, width)
        if last[1] > first[1] and values[top] == 1:
            continue
        cells_left -= len(span) * max(right - left, 1)
        if cells_left < 0:  # ranges that overlap, of which a small file could hold any number
            return
        for index in span:
            if values[index]:
                rows[index][left:right] = [cell or rows[top][left] for cell in rows[index][left:right]]
