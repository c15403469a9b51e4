"""What every analysis gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from foldgui.base.problem import Notes
from foldgui.base.progress import Progress
from foldgui.base.settings import Settings
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset

T = TypeVar("T")

# Named columns of one length. Not a dict: a user's column may bear the name of one of ours.
Table = list[tuple[str, Sequence[Any] | np.ndarray]]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ABC):
    analysis: Settings
    notes: Notes  # what was done to the data, and what could not be
    # What is computed only when it is asked for. Results that differ only in a readout share it.
    _later: dict[Hashable, Any] = field(default_factory=dict)

    @abstractmethod
    def finding(self) -> str:
        """What was found, in plain sentences."""

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """The main numbers, ready for JSON."""

    @abstractmethod
    def tables(self) -> dict[str, Table]:
        """All the numbers, by file name."""

    def provisional_finding(self) -> str | None:
        """What can be said at once, if `finding` must first do dear work such as a validation."""
        return None

    def complete(self, progress: Progress) -> None:  # noqa: B027
        """Do that work, where it can be watched and stopped."""

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._later:
            self._later[key] = make()
        return self._later[key]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.finding()}>"


def row_columns(data: Dataset, rows: np.ndarray) -> Table:
    """What tells rows apart: their numbers from 1, their IDs and their targets."""
    known = [*data.ids, *([data.target] if data.target else [])]
    table: Table = [(tr("Row"), rows + 1), *((column.name, column.labels(rows)) for column in known)]
    if data.test.any():
        table.append((tr("Part"), np.where(data.test[rows], tr("test"), tr("training"))))
    return table


def dataset_table(data: Dataset) -> Table:
    return [(column.name, column.labels(np.arange(len(data)))) for column in data.columns]
