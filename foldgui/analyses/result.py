"""What every analysis gives back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset

# Named columns of one length. Not a dict: a user's column may bear the name of one of ours.
Table = list[tuple[str, Sequence[Any] | np.ndarray]]


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    notes: Notes  # what was done to the data, and what could not be

    @abstractmethod
    def finding(self) -> str:
        """What was found, in a plain sentence."""

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """The main numbers, ready for JSON."""

    @abstractmethod
    def tables(self) -> dict[str, Table]:
        """All the numbers, by file name."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.finding()}>"


def row_columns(data: Dataset, rows: np.ndarray) -> Table:
    """What tells rows apart: their numbers from 1, their IDs and their targets."""
    known = [*data.ids, *([data.target] if data.target else [])]
    table: Table = [(tr("Row"), rows + 1), *((column.name, column.labels(rows)) for column in known)]
    if data.test.any():
        table.append((tr("Part"), np.where(data.test[rows], tr("test"), tr("training"))))
    return table


def clipped(asked: int, most: int, name: str, notes: list[Problem]) -> int:
    """`asked`, or as much as the data allow, with a note."""
    if asked > most:
        source = Problem("clipped", "{name} lowered to {most:,}, the most that these data allow.", name=name, most=most)
        notes.append(source)
    return min(asked, most)
