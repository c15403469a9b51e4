"""Which rows belong together, and must stay on one side of every split: replicates, copies and neighbours in time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgui.base.problem import Problem, Reply
from foldgui.base.text import brief, mark
from foldgui.base.threads import serial_blas
from foldgui.data import evidence
from foldgui.data.column import Column
from foldgui.data.copies import copied_rows, copies_among
from foldgui.data.dates import times_of
from foldgui.data.evidence import Evidence
from foldgui.data.splits import FEWEST_GROUPS, Groups, TimeBlocks

GROUPINGS = {
    "auto": mark("Automatic"),
    "column": mark("The same {name}"),
    "time": mark("Blocks of {name}"),
    "copies": mark("Only copies"),
    "none": mark("Nothing"),
}
BY_COLUMN = ("column", "time")  # the groupings that name one
MOST_SUSPECTS = 40  # columns of each role that are looked at, from both ends of the table
CELLS_FOR_SUSPECTS = 500_000  # and fewer in a long table, as each is sorted
MOST_INTERLEAVED = 0.2  # of the test rows that may lie next to a training row in time


class Grouping(NamedTuple):
    how: str = "auto"  # a key of GROUPINGS
    column: str = ""

    def question(self) -> Problem:
        """For a grouping that the data only hint at."""
        decline = Reply(mark("No"), "with_grouping", ("copies",))
        name = brief(self.column)
        if self.how == "time":
            question = Problem(
                "ask_time",
                "Rows that are close in {name} are alike, which may flatter the score. Is it time?",
                name=name,
            )
            return question.asking(Reply(mark("Yes, hold out blocks of it"), "with_grouping", tuple(self)), decline)
        question = Problem(
            "ask_grouping",
            "Rows with the same {name} are alike, which may flatter the score. Must it hold for a new {name}?",
            name=name,
        )
        return question.asking(Reply(mark("Yes, keep them together"), "with_grouping", tuple(self)), decline)


class RelatedRows(NamedTuple):
    """The numbers of test rows that training rows give away."""

    copied: np.ndarray
    grouped: np.ndarray  # by the column, or in time


@dataclass(frozen=True, eq=False)
class Relations:
    """What a table's rows are grouped by."""

    features: Sequence[Column]
    target: Column | None
    how: str  # any key of GROUPINGS but "auto"
    column: Column | None = None
    doubt: Grouping | None = None  # what the data hint at, if nothing is sure

    def strata(self, rows: np.ndarray) -> np.ndarray:
        """The class of each row, or one stratum for all where there are no classes."""
        return self.target.values[rows] if self.target and self.target.levels else np.zeros(len(rows), np.int32)

    def groups(self, rows: np.ndarray) -> Groups:
        if self.how == "time" and self.column:
            return TimeBlocks.of_times(times_of(self.column)[rows])
        numbers = _numbered(self.column, rows) if self.column else None
        copies = None if self.how == "none" else copies_among(self.features, self._target_at(rows), rows)
        if copies is not None:
            numbers = copies if numbers is None else _joined(numbers, copies)
        return Groups.of(self.strata(rows), numbers, has_copies=copies is not None)

    def related(self, training_rows: np.ndarray, test_rows: np.ndarray) -> RelatedRows:
        none = test_rows[:0]
        if self.how == "none" or not len(test_rows) or not len(training_rows):
            return RelatedRows(none, none)
        rows = np.concatenate([training_rows, test_rows])
        copied = copied_rows(self.features, self._target_at(rows), training_rows, test_rows)
        if self.column is None:
            return RelatedRows(copied, none)
        if self.how == "time":
            is_test = np.argsort(times_of(self.column)[rows], kind="stable") >= len(training_rows)
            n_borders = np.count_nonzero(np.diff(is_test))
            return RelatedRows(copied, test_rows if n_borders > max(MOST_INTERLEAVED * len(test_rows), 2) else none)
        ours, theirs = np.split(_numbered(self.column, rows), [len(training_rows)])
        return RelatedRows(copied, test_rows[np.isin(theirs, ours)])

    def _target_at(self, rows: np.ndarray) -> Column | None:
        return self.target if self.target and not self.target.gaps[rows].any() else None


@serial_blas()
def relations_of(columns: Sequence[Column], rows: np.ndarray, asked: Grouping, suspects_features: bool) -> Relations:
    """As `asked`, or else from what the training `rows` show. An ID that repeats needs no further evidence."""
    features = [column for column in columns if column.role == "feature"]
    target = next((column for column in columns if column.role == "target"), None)
    named = next((column for column in columns if column.name == asked.column and column is not target), None)
    if asked.how in ("none", "copies") or (asked.how in BY_COLUMN and named):
        return Relations(features, target, asked.how, named if asked.how in BY_COLUMN else None)
    if repeated := _repeated_id(columns, rows):
        return Relations(features, target, "column", repeated)
    rows = rows[~target.gaps[rows]] if target else rows
    if target is None or len(rows) < 2 * evidence.FEWEST_REPEATED:
        return Relations(features, target, "copies")

    most = int(np.clip(CELLS_FOR_SUSPECTS // len(rows), 4, MOST_SUSPECTS))
    unused = _ends([column for column in columns if column.role in ("id", "ignored")], most)
    suspects = [*unused, *(_ends(features, most) if suspects_features else ())]
    found = [(evidence.of_time(column, features, target, rows), "time", column) for column in unused]
    found += [(evidence.of_replicates(column, features, target, rows), "column", column) for column in suspects]
    strength = max((strength for strength, _, _ in found), default=Evidence.NONE)
    if strength == Evidence.NONE:
        return Relations(features, target, "copies")
    strongest = [(how, column) for one, how, column in found if one == strength]
    # Time comes first, and then the largest groups, which usually hold the smaller ones whole.
    how, column = min(strongest, key=lambda pair: (pair[0] != "time", len(np.unique(pair[1].values[rows]))))
    if strength == Evidence.STRONG:
        return Relations(features, target, how, column)
    return Relations(features, target, "copies", doubt=Grouping(how, column.name))


def _ends(columns: list[Column], most: int) -> list[Column]:
    return columns if len(columns) <= most else [*columns[: most // 2], *columns[-most // 2 :]]


def _repeated_id(columns: Sequence[Column], rows: np.ndarray) -> Column | None:
    """The one that makes the largest groups."""
    counts = {column: _numbered(column, rows).max(initial=-1) + 1 for column in columns if column.role == "id"}
    repeated = [column for column, count in counts.items() if FEWEST_GROUPS <= count < len(rows)]
    return min(repeated, key=counts.__getitem__, default=None)


def _numbered(column: Column, rows: np.ndarray) -> np.ndarray:
    """(rows,) a number from 0 for each value. Each gap gets one of its own."""
    values = np.where(column.gaps, np.nan, column.values)[rows]
    return np.unique(values, return_inverse=True, equal_nan=False)[1]


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The smallest groups that hold those of both, each (rows,) and numbered from 0."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_first = first.max() + 1
    size = n_first + second.max() + 1
    links = coo_array((np.ones(len(first)), (first, n_first + second)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][first])
