"""What all panels share: the work, its undo history, and the selection. Panels never talk to each other."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from foldgui.base.problem import Problem
from foldgui.data import painting
from foldgui.data.dataset import Dataset
from foldgui.gui.figure.look import Look
from foldgui.labs.lesson import lab_key
from foldgui.project.work import Work

MOST_STEPS = 200
MOST_BYTES = 2**30  # that the undo history may hold beside the current data


@dataclass(frozen=True, eq=False)
class Moment:
    work: Work
    path: Path | None  # of the project that it belongs to
    stamp: object  # shared by moments that differ only in what is looked at
    edited: bool = False  # whether it holds more than data as they were opened and some settings
    opening: object = field(default_factory=object)  # shared by the moments since data or a project were opened


class Workspace(QObject):
    changed = Signal()
    selection_changed = Signal()
    look_changed = Signal()
    refused = Signal(object)  # a Problem, for the banner
    told = Signal(str)  # for the status bar
    wanted = Signal(str)  # a command of the window, by name

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._history = [Moment(Work(replace(painting.blank(), name="")), None, object())]
        self._place, self.dragging = 0, False
        self._saved: object = self._history[0].stamp
        self.selection: np.ndarray | None = None  # a mask over the rows; None if it would be empty
        self.look = Look()

    @property
    def now(self) -> Moment:
        return self._history[self._place]

    @property
    def work(self) -> Work:
        return self.now.work

    @property
    def data(self) -> Dataset:
        return self.work.data

    @property
    def is_empty(self) -> bool:
        """Before the first data have arrived."""
        return not self.data.name

    @property
    def stem(self) -> str:
        """A name for files that come of this work."""
        work = self.work
        hand_in = "-".join(filter(None, (work.student, lab_key(work.lab)))) if work.answers else ""
        return self.now.path.stem if self.now.path else hand_in or Path(work.data.name).stem

    @property
    def unsaved(self) -> bool:
        return self.now.stamp is not self._saved

    @property
    def at_stake(self) -> bool:
        """Whether opening other data would push aside more than a few moved sliders."""
        return self.unsaved and (self.now.edited or self.now.path is not None)

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._history) - 1

    def open(self, work: Work, path: Path | None = None, *, saved: bool = True) -> None:
        """Other data, or a project. Undo still brings back what was there."""
        moment, first = Moment(work, path, object(), edited=not saved), self.is_empty
        self._saved = moment.stamp if saved else None
        self.selection = None
        self._push(moment, overwrite=first)
        self.selection_changed.emit()

    def edit(self, change: Callable[[Work], Work], ongoing: bool = False) -> bool:
        """One undoable step. All `ongoing` edits up to the next `seal` count as one."""
        old = self.work
        try:
            work = change(old)
        except Problem as problem:
            self.refused.emit(problem)
            return False
        if work is not old:
            edited = self.now.edited or work.data is not old.data or work.notes != old.notes
            self._push(replace(self.now, work=work, stamp=object(), edited=edited), overwrite=ongoing and self.dragging)
            self.dragging = ongoing
        return True

    def seal(self) -> None:
        self.dragging = False

    def amend(self, change: Callable[[Work], Work], quietly: bool = False) -> None:
        """A change of what is looked at: no undo step, and nothing to save."""
        self._history[self._place] = replace(self.now, work=change(self.work))
        if not quietly:
            self.changed.emit()

    def record(self, change: Callable[[Work], Work]) -> None:
        """A change to the lab's answers, which Undo never takes back."""
        changed = change(self.work)
        if (changed.answers, changed.student) != (self.work.answers, self.work.student):
            self._history = [
                replace(one, work=one.work.with_lab_of(changed), stamp=object(), edited=True)
                if one.opening is self.now.opening
                else one
                for one in self._history
            ]
            self.changed.emit()

    def mark_saved(self, moment: Moment, path: Path) -> None:
        """`moment` is in the file, though the user may have gone on since."""
        self._saved = moment.stamp
        self._history = [
            replace(one, path=path) if one.path == moment.path and one.work.data.name == moment.work.data.name else one
            for one in self._history
        ]
        self.changed.emit()

    def undo(self) -> None:
        self._go(self._place - self.can_undo, self.data)

    def redo(self) -> None:
        self._go(self._place + self.can_redo, self.data)

    def _push(self, moment: Moment, overwrite: bool) -> None:
        before = self.data
        self._history = [*self._history[: self._place + (not overwrite)], moment][-MOST_STEPS:]
        if moment.work.data is not before:
            self._forget_old_data()
        self._go(len(self._history) - 1, before)

    def _forget_old_data(self) -> None:
        seen: dict[int, int] = {}
        for place in range(len(self._history) - 1, -1, -1):
            data = self._history[place].work.data
            if id(data.columns) not in seen:
                current = place == len(self._history) - 1
                seen[id(data.columns)] = 0
                seen = {id(column.block): 0 if current else column.block.nbytes for column in data.columns} | seen
            if sum(seen.values()) > MOST_BYTES:
                del self._history[: place + 1]
                return

    def _go(self, place: int, before: Dataset) -> None:
        self._place, self.dragging = place, False
        if self.selection is not None and (len(before), before.name) != (len(self.data), self.data.name):
            self.selection = None
            self.selection_changed.emit()
        self.changed.emit()

    def select(self, rows: np.ndarray, add: bool = False) -> None:
        mask = self.selection.copy() if add and self.selection is not None else np.zeros(len(self.data), bool)
        mask[rows[rows < len(mask)]] = True
        self.selection = mask if mask.any() else None
        self.selection_changed.emit()

    def set_look(self, look: Look) -> None:
        self.look = look
        self.look_changed.emit()
