"""What all docks share: the open document, the lab progress and the look. Docks never talk to each other."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from foldgui.base.problem import Problem, Reply
from foldgui.base.text import tr
from foldgui.data import painting
from foldgui.data.dataset import Dataset
from foldgui.data.doubts import REREAD
from foldgui.gui.figure.look import Look
from foldgui.gui.state.commands import Command
from foldgui.labs.checking import Check
from foldgui.project.document import Document, Moment, ProjectFile
from foldgui.project.lab_progress import AnswerKey, LabProgress, lab_key
from foldgui.project.work import Work


class Workspace(QObject):
    changed = Signal()
    selection_changed = Signal()
    look_changed = Signal()
    refused = Signal(object)  # a Problem, for the banner
    told = Signal(str)  # for the status bar
    command_wanted = Signal(str)
    reread_wanted = Signal(str, object)  # an import option, and its new value

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.document = Document(Work(replace(painting.blank(), name="")))
        self.lab_progress = LabProgress()
        self.unmarked: dict[AnswerKey, Check] = {}  # the answers whose marking has not ended
        self.look = Look()
        self.dragging = False
        self._saved_progress = self.lab_progress

    @property
    def work(self) -> Work:
        return self.document.now.work

    @property
    def data(self) -> Dataset:
        return self.work.data

    @property
    def selection(self) -> np.ndarray | None:
        """A mask over the rows; None if it would be empty."""
        return self.document.now.selection

    @property
    def path(self) -> Path | None:
        return self.document.file.path if self.document.file else None

    @property
    def is_empty(self) -> bool:
        """Before the first data have arrived."""
        return not self.data.name

    @property
    def stem(self) -> str:
        """A name for files that come of this work."""
        file = self.document.file
        progress = self.lab_progress
        if file and file.is_for(progress):
            return file.path.stem
        if file or not progress.is_blank:
            return f"{progress.student or tr('answers')}-{lab_key(progress.lab)}"
        is_file_name = self.data.source is not None and isinstance(self.data.source.origin, Path)
        return Path(self.data.name).stem if is_file_name else self.data.name

    @property
    def has_unsaved_answers(self) -> bool:
        return self.lab_progress.entries() != self._saved_progress.entries()

    @property
    def unsaved(self) -> bool:
        return self.document.is_unsaved or self.has_unsaved_answers

    @property
    def at_stake(self) -> bool:
        """Whether more than a few moved sliders would be lost with the document. Lab answers go along to other data."""
        if self.document.file:
            return self.unsaved
        return self.document.is_unsaved and self.document.now.is_edited

    @property
    def state(self) -> tuple[object, ...]:
        """Equal for as long as nothing that is worth saving changes."""
        return self.document, self.document.now.version, self.lab_progress.entries()

    @property
    def can_undo(self) -> bool:
        return self.document.can_undo

    @property
    def can_redo(self) -> bool:
        return self.document.can_redo

    def ask_for(self, command: Command) -> None:
        self.command_wanted.emit(command)

    def open(self, document: Document, lab_progress: LabProgress | None = None, *, is_saved: bool = True) -> None:
        """Without `lab_progress`, the open lab and its answers go along."""
        self.document = document
        if lab_progress is not None:
            self.lab_progress = lab_progress
            self._saved_progress = lab_progress if is_saved else LabProgress()
            self.unmarked = {}
        self._announce(selection_too=True)

    def start_over(self, work: Work) -> None:
        """Other data for a lab's step. Notes are shelved with the name of their data, and come back with them."""
        shelf = dict(self.lab_progress.shelved_notes)
        if notes := {panel: note for panel, note in self.work.notes.items() if note}:
            shelf[self.data.name] = _joined(shelf.get(self.data.name, {}), notes)
        self.document.start_over(replace(work, notes=shelf.pop(work.data.name, {})))
        self.lab_progress = replace(self.lab_progress, shelved_notes=shelf)
        self._announce(selection_too=True)

    def edit(self, change: Callable[[Work], Work], ongoing: bool = False, moves: np.ndarray | None = None) -> bool:
        """One undoable step. `ongoing` edits up to the next `seal` count as one. See `Document.push` for `moves`."""
        old = self.work
        try:
            work = change(old)
        except Problem as problem:
            self.refused.emit(problem)
            return False
        if work is not old:
            selection = self.selection
            self.document.push(work, merge=ongoing and self.dragging, moves=moves)
            self._announce(selection_too=self.selection is not selection)
            self.dragging = ongoing
        return True

    def reply(self, reply: Reply) -> None:
        if reply.edit == REREAD:
            self.reread_wanted.emit(*reply.arguments)
        else:
            self.edit(lambda work: work.regrouped(reply.edit, *reply.arguments))

    def seal(self) -> None:
        self.dragging = False

    def amend(self, change: Callable[[Work], Work], quietly: bool = False) -> None:
        """A change of what is looked at: no undo step, and nothing to save."""
        self.document.amend(change(self.work))
        if not quietly:
            self.changed.emit()

    def record(self, lab_progress: LabProgress) -> None:
        if lab_progress != self.lab_progress:
            self.lab_progress = lab_progress
            self.changed.emit()

    def mark_saved(self, document: Document, moment: Moment, lab_progress: LabProgress, file: ProjectFile) -> None:
        """`moment` and `lab_progress` are in the file, though the user may have gone on since."""
        document.mark_saved(moment, file)
        if document is self.document:
            self._saved_progress = lab_progress
        self.changed.emit()

    def undo(self) -> None:
        self._travel(self.document.undo)

    def redo(self) -> None:
        self._travel(self.document.redo)

    def select(self, rows: np.ndarray, add: bool = False) -> None:
        mask = self.selection.copy() if add and self.selection is not None else np.zeros(len(self.data), bool)
        mask[rows[rows < len(mask)]] = True
        self.document.select(mask if mask.any() else None)
        self.selection_changed.emit()

    def set_look(self, look: Look) -> None:
        self.look = look
        self.look_changed.emit()

    def _travel(self, move: Callable[[], None]) -> None:
        selection = self.selection
        move()
        self._announce(selection_too=self.selection is not selection)

    def _announce(self, selection_too: bool) -> None:
        self.dragging = False
        self.changed.emit()
        if selection_too:
            self.selection_changed.emit()


def _joined(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    return {panel: "\n\n".join(filter(None, (old.get(panel), new.get(panel)))) for panel in {**old, **new}}
