"""What the rows of data in a file look like, so that titles, headers and footers can be told from them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple

from foldgui.data.readers.numbers import is_gap, parse

Row = list[str]

SAMPLED_COLUMNS = 300  # of a wide table, only so many are looked at

_RULE = re.compile(r"[-=_*+:| ]*")
_NAMES_LIKE_GAPS = ("x", "X", "Na")  # a coordinate, and sodium


def filled(row: Row) -> int:
    return len(row) - list(map(str.strip, row)).count("")


def is_blank(row: Row) -> bool:
    """Empty, or a ruled line such as `-----`."""
    joined = "".join(row)
    return not joined.strip() or (_RULE.fullmatch(joined) is not None and max(map(len, row)) >= 3)


def is_comment(row: Row, width: int) -> bool:
    return row[0].startswith("#") and 2 * filled(row) <= width and not is_gap(row[0]) and not any(map(parse, row[1:]))


class Counts(NamedTuple):
    """What a row has in the columns of numbers."""

    numbers: int
    words: int


@dataclass(frozen=True)
class Shape:
    """What the rows of data look like, learnt from a sample."""

    usual_filled: int  # cells that a typical row fills
    numeric: tuple[int, ...]  # the indices of the columns of numbers
    labels: dict[int, Counter[str]]  # the values in each other column

    @staticmethod
    def of(rows: list[Row]) -> "Shape":
        """Quantiles above the median are taken, since titles and notes hold fewer cells than data do."""
        rows = [row for row in rows if not is_blank(row)]
        number_counts = [sum(parse(cell) is not None for cell in row[:SAMPLED_COLUMNS]) for row in rows]
        usual_numbers = sorted(number_counts)[len(rows) * 3 // 4]
        body = [row for row, count in zip(rows, number_counts) if 2 * count >= usual_numbers]
        usual_filled = sorted(map(filled, body))[len(body) * 2 // 3]
        numeric = []
        labels = {}
        for index in range(min(max(map(len, body)), SAMPLED_COLUMNS)):
            cells = [row[index].strip() for row in body if index < len(row) and not is_gap(row[index])]
            if cells and sum(parse(cell) is not None for cell in cells) >= 0.5 * len(cells):
                numeric.append(index)
            else:
                labels[index] = Counter(cells)
        return Shape(usual_filled, tuple(numeric), labels)

    def counts(self, row: Row) -> Counts:
        cells = [row[index] for index in self.numeric if index < len(row) and row[index].strip()]
        others = list(filterfalse(parse, cells))
        words = sum(not is_gap(cell) or cell.strip() in _NAMES_LIKE_GAPS for cell in others)
        return Counts(len(cells) - len(others), words)

    def is_wide(self, row: Row) -> bool:
        """Whether a row fills over half as many cells as data do, or all but the first."""
        count = filled(row)
        lacks_only_corner = count > 0 and count == self.usual_filled - 1 and not row[0].strip()
        return 2 * count > self.usual_filled or lacks_only_corner

    def is_data(self, row: Row) -> bool:
        numbers, words = self.counts(row)
        return self.is_wide(row) and numbers > words

    def is_wordy(self, row: Row) -> bool:
        numbers, words = self.counts(row)
        return words >= max(numbers, 1)

    def has_known_label(self, row: Row) -> bool:
        """Whether a row holds a label that comes more than once in its column."""
        return any(index < len(row) and seen[row[index].strip()] > 1 for index, seen in self.labels.items())
