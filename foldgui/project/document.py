"""A document: the work on one data set, with its own undo history, selection and file."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from foldgui.project.file import Revision
from foldgui.project.lab_progress import LabProgress
from foldgui.project.work import Work

MOST_STEPS = 200
MOST_BYTES = 2**30  # that the undo history may hold beside the current data


@dataclass(frozen=True)
class ProjectFile:
    """The file that a document belongs to, as it was last read or written."""

    path: Path
    revision: Revision
    student: str  # whose name it holds
    is_handout: bool = False  # it came with a lab and no name, so it may be everybody's

    def is_for(self, progress: LabProgress) -> bool:
        """Whether Save may go to this file unasked, with that student's answers."""
        return not self.is_handout and self.student in ("", progress.student)


@dataclass(frozen=True, eq=False)
class Moment:
    """One step of the history."""

    work: Work
    is_edited: bool = False  # whether it holds more than data as they were opened, and some settings
    selection: np.ndarray | None = None  # a mask over the rows; None if it would be empty
    version: object = field(default_factory=object)  # shared by moments that differ only in what is looked at
    numbering: object = field(default_factory=object)  # shared by moments in which a row's number means the same


class Document:
    def __init__(self, work: Work, file: ProjectFile | None = None, *, is_saved: bool = True) -> None:
        """`is_saved` says that the work can be had again, from `file` or else from the data's source."""
        self.file = file
        self._history = [Moment(work, is_edited=not is_saved)]
        self._index = 0
        self._saved_version = self.now.version if is_saved else None

    @property
    def now(self) -> Moment:
        return self._history[self._index]

    @property
    def is_unsaved(self) -> bool:
        return self.now.version is not self._saved_version

    @property
    def can_undo(self) -> bool:
        return self._index > 0

    @property
    def can_redo(self) -> bool:
        return self._index < len(self._history) - 1

    def push(self, work: Work, *, merge: bool = False, moves: np.ndarray | None = None) -> None:
        """A new step or, with `merge`, more of the last one.

        `moves` says where each row went if they were renumbered, with -1 for those that are gone.
        """
        old = self.now
        is_edited = old.is_edited or work.data is not old.work.data
        is_edited = is_edited or (work.notes, work.titles) != (old.work.notes, old.work.titles)
        moment = replace(old, work=work, is_edited=is_edited, version=object())
        if moves is not None or len(work.data) != len(old.work.data):
            moment = replace(moment, selection=_moved(old.selection, moves, len(work.data)), numbering=object())
        kept = self._history[: self._index + (not merge)]
        self._history = [*kept, moment][-MOST_STEPS:]
        if work.data is not old.work.data:
            self._forget_old_data()
        self._index = len(self._history) - 1

    def amend(self, work: Work) -> None:
        """A change of what is looked at: no step, and nothing to save."""
        self._history[self._index] = replace(self.now, work=work)

    def select(self, selection: np.ndarray | None) -> None:
        self._history[self._index] = replace(self.now, selection=selection)

    def undo(self) -> None:
        self._go_to(self._index - self.can_undo)

    def redo(self) -> None:
        self._go_to(self._index + self.can_redo)

    def mark_saved(self, moment: Moment, file: ProjectFile) -> None:
        """`moment` is in the file, though the user may have gone on since."""
        self._saved_version = moment.version
        self.file = file

    def start_over(self, work: Work) -> None:
        """A lab's step brings other data into the same hand-in. Undo does not lead back to the old ones."""
        self._history = [Moment(work, is_edited=bool(work.notes))]
        self._index = 0

    def _go_to(self, index: int) -> None:
        left = self.now
        self._index = index
        if self.now.numbering is left.numbering:  # Undo leaves the selection alone where it can
            self.select(left.selection)

    def _forget_old_data(self) -> None:
        counted_columns: set[int] = set()
        counted_blocks: set[int] = set()
        total = 0
        for index in reversed(range(len(self._history))):
            columns = self._history[index].work.data.columns
            if id(columns) in counted_columns:
                continue
            sizes = {id(column.block): column.block.nbytes for column in columns}
            if counted_columns:  # the current data are held in any case
                total += sum(size for block, size in sizes.items() if block not in counted_blocks)
            counted_columns.add(id(columns))
            counted_blocks.update(sizes)
            if total > MOST_BYTES:
                del self._history[: index + 1]
                return


def _moved(selection: np.ndarray | None, moves: np.ndarray | None, n_rows: int) -> np.ndarray | None:
    if selection is None or moves is None:
        return None
    mask = np.zeros(n_rows, bool)
    mask[moves[selection & (moves >= 0)]] = True
    return mask if mask.any() else None
