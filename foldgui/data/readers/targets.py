"""Which column is to be predicted, and how sure that is.

A column earns points for what its name, its place and its values say. Points are log odds: one more makes a column
about 2.7 times as likely. Having no target competes with them, at `NO_TARGET`.
"""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldgui.data.column import FEW_CLASSES, Column
from foldgui.data.readers import vocabulary
from foldgui.data.readers.vocabulary import Name

NO_TARGET = 2.2
# The leads that need no question. Mistaking one target for another is the worse error.
LEAD_OVER_RIVAL = 1.0
LEAD_OVER_NONE = 0.55
WORTH_OFFERING = 2.5  # how far behind the best a column may be, and still get a button
MOST_OFFERED = 3
MOST_WEIGHED = 200  # columns at each end of a wide table; between them, only a telling name counts
SAMPLE_ROWS = 2000

# The points for a name that is just such a word, by whether the values are classes or amounts.
CLASS_WORDS = (
    (vocabulary.LABELS, 3.5),
    (vocabulary.EVENTS, 3.5),
    (vocabulary.GROUPS, 2.8),
    (vocabulary.AMOUNTS, 2.0),
    (vocabulary.KINDS, 1.5),
)
AMOUNT_WORDS = (
    (vocabulary.AMOUNTS, 4.3),
    (vocabulary.LABELS, 3.0),
    (vocabulary.EVENTS, 2.2),
    (vocabulary.WORTHS, 3.0),
    (vocabulary.MARKS, 1.4),
)
TELLING = 2.5  # points of a name beside which a column with none is less likely


class Shape(Enum):
    WORDS = "a few different words"
    TWO_NUMBERS = "such as 0 and 1"
    CODES = "a few whole numbers that count up from -1, 0 or 1"
    AMOUNTS = "any other numbers"
    OTHER = "texts, dates, constants"


class TargetGuess(NamedTuple):
    column: Column | None
    rivals: list[Column]  # if it is not sure: the columns to offer, from the likeliest


class _Table:
    """What the evidence for one column needs to know of the others."""

    def __init__(self, columns: Sequence[Column], named: set[Column]) -> None:
        self.columns = columns
        self.last_number = next((column for column in reversed(columns) if column.kind == "number"), None)
        self.has_header = bool(named)
        ends = [*columns[:MOST_WEIGHED], *columns[MOST_WEIGHED:][-MOST_WEIGHED:]]
        telling = [c for c in columns[MOST_WEIGHED:-MOST_WEIGHED] if c.levels or vocabulary.is_target_name(c.name)]
        self.names = {column: Name(column.name if column in named else "") for column in [*ends, *telling]}
        self.shapes = {column: _shape(column) for column in self.names}
        self.n_of_shape = Counter(self.shapes.values())
        discrete = [column for column, shape in self.shapes.items() if shape not in (Shape.AMOUNTS, Shape.OTHER)]
        self.n_with_answers = Counter(map(_answers, discrete))
        self.n_in_family = Counter(name.family for name in self.names.values() if name.family)

    def is_in_series(self, column: Column) -> bool:
        """As x1 is with x2, or one wavelength with the next."""
        return self.n_in_family[self.names[column].family or ""] >= 2

    @cached_property
    def outside_series(self) -> list[Column]:
        return [column for column in self.names if not self.is_in_series(column)]


def guess_target(columns: Sequence[Column], named: set[Column]) -> TargetGuess:
    """Among `columns`, in the file's order and without its IDs. `named` are those with a name from the file."""
    if len(columns) < 2:
        return TargetGuess(None, [])
    points = weighed(columns, named)
    ranked = sorted(points, key=points.__getitem__)[::-1]  # of equals, the later
    if not ranked:
        return TargetGuess(None, [])
    best = points[ranked[0]]
    guess = ranked[0] if best > NO_TARGET else None
    has_rival = guess is not None and len(ranked) > 1 and best - points[ranked[1]] < LEAD_OVER_RIVAL
    if abs(best - NO_TARGET) >= LEAD_OVER_NONE and not has_rival:
        return TargetGuess(guess, [])
    return TargetGuess(guess, [column for column in ranked[:MOST_OFFERED] if points[column] > best - WORTH_OFFERING])


def weighed(columns: Sequence[Column], named: set[Column]) -> dict[Column, float]:
    table = _Table(columns, named)
    by_name = {
        column: _by_name(column, table)
        for column, shape in table.shapes.items()
        if shape is not Shape.OTHER or (vocabulary.is_target_name(column.name) and column.kind != "date")
    }
    silence = 1.5 if max(by_name.values(), default=0) >= TELLING else 0.0
    weights = {}
    for column, points in by_name.items():
        by_values = _by_values(column, table)
        if points >= TELLING and table.shapes[column] is not Shape.AMOUNTS:  # it need not stand out as well
            by_values = max(by_values, 0.0)
        weights[column] = points - silence * (points <= 0) + _by_place(column, table) + by_values
    return weights


def _by_name(column: Column, table: _Table) -> float:
    name = table.names[column]
    shape = table.shapes[column]
    has_classes = shape is not Shape.AMOUNTS
    if table.is_in_series(column):
        return 1.0 if name.joined == "y" and len(table.n_in_family) > 1 else -3.0  # y1 and y2 beside x1, x2 ...
    if name.is_one_of(vocabulary.LABELS):
        return 7.0 if has_classes else 6.0
    if name.text in ("y", "Y"):
        is_coordinate = any(other.text in ("x", "X") for other in table.names.values()) and not has_classes
        return -1.0 if is_coordinate else 6.0
    meanings = CLASS_WORDS if has_classes else AMOUNT_WORDS
    points = max(_match(name, words) * weight for words, weight in meanings)
    if name.starts_with(vocabulary.ASKING) and has_classes:
        points += 1.0
    if points >= 2 and column is table.columns[-1]:  # two signs that agree
        points += 1.0
    if name.ends_in(vocabulary.TRAITS):  # a trait will do, where nothing else has classes
        points -= 0.8 if has_classes and table.n_with_answers.total() == 1 else 1.5
    return points


def _match(name: Name, words: vocabulary.Words) -> float:
    """From 0 to 1: the whole name counts most, then its last word."""
    if name.is_one_of(words):
        return 1.0
    if name.ends_in(words):
        return 0.85
    return 0.5 if name.holds(words) else 0.0


def _by_place(column: Column, table: _Table) -> float:
    """People put the target last, or else first; and beside a series, it is the column that is not of it."""
    points = 0.0
    if column is table.columns[-1]:
        points += 2.3 if table.shapes[column] is Shape.WORDS else 1.8
    elif column is table.columns[0] or column is table.last_number:
        points += 1.0
    if points and not table.has_header and table.shapes[column] is not Shape.AMOUNTS:
        points += 0.8  # with no name to tell it, its owner has only the place
    n_outside = len(table.outside_series)
    if not table.is_in_series(column) and len(table.names) - n_outside >= max(2, 2 * n_outside):
        points += 3.5 if n_outside == 1 else 1.5
    return points


def _by_values(column: Column, table: _Table) -> float:
    """Classes count for more the fewer other columns look like them."""
    shape = table.shapes[column]
    counts = table.n_of_shape
    if shape is Shape.AMOUNTS or shape is Shape.OTHER:
        return -1.0
    n_alike = {
        Shape.WORDS: counts[Shape.WORDS],
        Shape.TWO_NUMBERS: counts[Shape.TWO_NUMBERS] + counts[Shape.CODES] / 4 + counts[Shape.WORDS] / 2,
        Shape.CODES: counts[Shape.CODES] + counts[Shape.TWO_NUMBERS] / 2 + counts[Shape.WORDS] / 2,
    }[shape]
    alone = {Shape.WORDS: 2.7, Shape.TWO_NUMBERS: 2.1, Shape.CODES: 1.8}[shape]
    points = max(alone - 1.3 * float(np.log(n_alike)), -0.7)
    if table.n_with_answers[_answers(column)] >= 3:  # it is one of a battery of questions
        points -= 1.0
    values = _sample(column)
    n_classes = len(np.unique(values))
    if np.count_nonzero(np.diff(values)) < n_classes:  # the file is sorted by it
        points += 0.8
    if n_classes > FEW_CLASSES or len(values) < 3 * n_classes:
        points -= 1.5
    return points - float(column.gaps.any())


def _sample(column: Column) -> np.ndarray:
    values = column.values[:: max(len(column.values) // SAMPLE_ROWS, 1)]
    return values[np.isfinite(values)] if column.kind == "number" else values[values >= 0]


def _answers(column: Column) -> tuple[str | float, ...]:
    return column.levels or tuple(np.unique(_sample(column)).tolist())


def _shape(column: Column) -> Shape:
    if column.kind != "number":
        return Shape.WORDS if column.kind == "category" and len(column.levels) > 1 else Shape.OTHER
    first = column.values[:5].tolist()
    if len(set(first)) > 1 and any(value % 1 > 0 for value in first):  # which settles most columns at once
        return Shape.AMOUNTS
    if not column.has_few_codes() or len(column.values) <= 5:
        return Shape.AMOUNTS
    codes = np.unique(column.present)
    if len(codes) < 2:
        return Shape.OTHER
    if len(codes) == 2 and codes[0] <= 2:
        return Shape.TWO_NUMBERS
    return Shape.CODES if codes[0] in (-1, 0, 1) and np.ptp(codes) < 1.5 * len(codes) else Shape.AMOUNTS
