"""What the rows of data in a file look like, so that titles, headers and footers can be told from them."""

import re
from collections import Counter
from dataclasses import dataclass

from foldgui.data.readers.numbers import is_gap, parse

Row = list[str]

_RULE = re.compile(r"[-=_*+:| ]*")


def filled(row: Row) -> int:
    return len(row) - list(map(str.strip, row)).count("")


def is_blank(row: Row) -> bool:
    """Empty, or a ruled line such as `-----`."""
    joined = "".join(row)
    return not joined.strip() or (_RULE.fullmatch(joined) is not None and max(map(len, row)) >= 3)


def is_comment(row: Row, width: int) -> bool:
    return row[0].startswith("#") and 2 * filled(row) <= width and not is_gap(row[0]) and not any(map(parse, row[1:]))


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
        return numbers, sum(not is_gap(cell) or cell.strip() in ("x", "X", "Na") for cell in cells) - numbers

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
