"""Starting labs, never over the user's own work."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.shell.dock_window import DockWindow
from foldgui.gui.shell.saving import Saving
from foldgui.gui.state.jobs import READING
from foldgui.gui.widgets import basic
from foldgui.labs.lesson import lab_text, parse, read_lab
from foldgui.project.document import Document
from foldgui.project.lab_progress import LabProgress, lab_key
from foldgui.project.work import Work


class Labs(QObject):
    def __init__(
        self, window: DockWindow, saving: Saving, in_new_window: Callable[[Callable[["Labs"], None]], None]
    ) -> None:
        """`in_new_window` opens one, and hands its `Labs` to the function that it is given."""
        super().__init__(window)
        self._window = window
        self._workspace = window.workspace
        self._saving = saving
        self._in_new_window = in_new_window

    def choose(self) -> None:
        if path := basic.ask_path(self._window, tr("Open a lab file")):
            self.open(path)

    def open(self, path: Path) -> None:
        try:
            text = read_lab(path)
            parse(text)
        except Problem as problem:
            self._window.banner.say(f"{path.name}: {problem}")
        else:
            self.start(text)

    def start(self, lab: str) -> None:
        """`lab` is a built-in lab's name, or a lab's text. It goes on from the last step that was answered."""
        workspace = self._workspace
        progress = workspace.lab_progress
        is_in_use = not progress.lab and (workspace.unsaved or workspace.path is not None)
        if (workspace.work.is_own or is_in_use) and not workspace.is_empty:
            self._move_out(lambda other: other.start(lab))
            return
        self._window.marker.settle()
        answered = [key.step for key in progress.answers if key.lab == lab_key(lab)]
        step = min(max(answered, default=1), len(parse(lab_text(lab)).steps))
        workspace.record(replace(progress, lab=lab, step=step - 1))
        self._window.show_lessons()

    def go_on_elsewhere(self) -> None:
        """Set the open step up beside data of the user's own."""
        self._move_out(Labs._set_step_up)

    def clear(self) -> None:
        """For the next student at the same computer: a new document, with no history and no file."""
        if not self._saving.may_replace(answers_too=True):
            return
        self._window.jobs.cancel(READING)
        old = self._workspace.work
        lab = self._workspace.lab_progress.lab
        # Step 0 is no step, but says that the data are still the lab's and not the user's own.
        work = Work(old.data, old.recipe, set_up_for=old.set_up_for and f"{lab_key(lab)}/0")
        can_be_had_again = old.recipe.load is not None and (not old.recipe.edits or bool(old.set_up_for))
        self._workspace.open(Document(work, is_saved=can_be_had_again), LabProgress(lab=lab))

    def _set_step_up(self) -> None:
        self._window.show_lessons()
        self._window.lessons.refresh()
        self._window.lessons.set_up.click()

    def _move_out(self, then: Callable[["Labs"], None]) -> None:
        self._window.marker.settle()
        progress = self._workspace.lab_progress
        unmarked = dict(self._workspace.unmarked)

        def move_in(other: Labs) -> None:
            other._workspace.record(progress)
            other._workspace.unmarked = unmarked
            other._window.marker.settle()
            then(other)
            safe = tr("The lab has this window. Your own data are safe in the other one.")
            other._window.banner.say(safe, warning=False)

        self._in_new_window(move_in)
