"""Turning a table whose samples are in columns, so that each of its rows becomes a column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foldgui.base.problem import Problem
from foldgui.base.text import listing
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.readers.annotations import Naming, naming_of, sample_columns
from foldgui.data.readers.layout_words import CLASSES, DESIGN, plain
from foldgui.data.readers.preamble import Preamble
from foldgui.data.readers.shape import Row, Shape
from foldgui.data.readers.vocabulary import is_target_name

_FEWEST_BELOW = 10  # rows of measurements, for numbers among the rows of words to be mere facts about the samples


@dataclass(frozen=True)
class Turn:
    preamble: Preamble
    samples: dict[int, str]  # the name in each column that is one
    naming: Naming

    @staticmethod
    def of(preamble: Preamble, shape: Shape) -> "Turn":
        samples = sample_columns(preamble, shape)
        if not samples:
            raise Problem("no_rows", "There are no rows of data.")
        return Turn(preamble, samples, naming_of(preamble, samples))

    @property
    def set_aside(self) -> list[str]:
        """The names of the columns that describe the features. One that only names them is not lost."""
        naming = self.naming.keys if self.naming.name is None else (self.naming.name,)
        kept = {*self.samples, *(naming if len(naming) == 1 else ())}
        return [name for index, name in enumerate(self.preamble.names) if name and index not in kept]

    def cells_of(self, row: Row) -> Row:
        return [row[index] for index in self.samples]

    def descriptions(self) -> list[tuple[str, Row]]:
        """The first columns of the turned table, by name: the samples' names, their classes and the like."""
        found = [(self._title(row), self.cells_of(row)) for row in self.preamble.labels]
        if any(self.samples.values()):
            corner = "" if self.set_aside else self._title(self.preamble.names)
            found.insert(0, (corner or "Sample", list(self.samples.values())))
        return found

    def _title(self, row: Row) -> str:
        left = [" ".join(cell.split()) for cell in row[: min(self.samples)]]
        return next(filter(None, left), "")

    def notes(self, was_asked: bool) -> list[Problem]:
        notes = []
        if not was_asked:
            notes.append(
                Problem(
                    "turned",
                    "The samples are in columns, so the table was turned. Import options can turn it back.",
                )
            )
        if names := self.set_aside:
            notes.append(
                Problem(
                    "set_aside",
                    "Set aside {n:,} {n:column that is no sample|columns that are no samples}: {names}.",
                    n=len(names),
                    names=listing(names, 8),
                )
            )
        return notes

    def settled(self, data: Dataset) -> Dataset:
        """The roles that the layout tells, in place of those guessed from the columns alone."""
        has_names = any(self.samples.values())
        count = len(self.preamble.labels) + has_names
        names = data.columns[:has_names]
        labels = data.columns[has_names:count]
        measured = data.columns[count:]
        changed = [column.as_role("feature") for column in measured if _is_misjudged(column)]
        if len(measured) >= _FEWEST_BELOW:
            changed += [column.as_role("ignored") for column in labels if column.role == "feature"]
        changed += [column.as_role("ignored") for column in labels if _is_design_id(column)]
        changed += [column.as_role("id") for column in names if _all_differ(column)]
        data = data.with_columns(changed)
        if target := _class_row(labels):
            if data.target and data.target.name != target.name:
                data = data.with_role([data.target.name], "ignored")
            data = data.with_role([target.name], "target")
            data = replace(data, doubts=tuple(doubt for doubt in data.doubts if doubt.kind != "target"))
        return data


def _is_misjudged(column: Column) -> bool:
    """Among thousands of counts, some look like row numbers or class codes by chance."""
    if column.role == "id":
        return column.kind == "number"
    has_codes = column.role == "target" and bool(column.levels) and all(map(str.isdigit, column.levels))
    return has_codes and not is_target_name(column.name) and not CLASSES.fullmatch(plain(column.name))


def _is_design_id(column: Column) -> bool:
    """A batch's number or an injection's place names no sample."""
    return column.role == "id" and DESIGN.fullmatch(plain(column.name)) is not None


def _all_differ(column: Column) -> bool:
    return len(set(column.values.tolist())) == len(column.values)


def _class_row(labels: Sequence[Column]) -> Column | None:
    """The one that is called so, or else the first with classes."""
    titled = [column for column in labels if CLASSES.fullmatch(plain(column.name)) and len(column.present)]
    classes = [column for column in labels if column.kind == "category" and len(column.levels) > 1]
    return next(iter([*(column for column in titled if column in classes), *titled, *classes]), None)
