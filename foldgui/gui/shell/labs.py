"""Starting labs, never over the user's own work."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.widgets import basic
from foldgui.labs.lesson import lab_key, lab_text, parse, read_lab
from foldgui.views.panels import VIEWS

if TYPE_CHECKING:
    from foldgui.gui.shell.window import Window


class Labs(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        window.documents.lab_found.connect(self.open)

    def choose(self) -> None:
        if path := basic.ask_path(self._window, tr("Open a lab file")):
            self.open(path)

    def open(self, path: Path) -> None:
        try:
            text = read_lab(path)
            parse(text, VIEWS)
        except Problem as problem:
            self._window.banner.say(f"{path.name}: {problem}")
        else:
            self.start(text)

    def start(self, lab: str) -> None:
        """`lab` is a built-in lab's name, or a lab's text. It goes on from the last step that was answered."""
        workspace, work = self._workspace, self._workspace.work
        own = not work.data.credit or (not work.lab and (workspace.unsaved or workspace.now.path))
        if own and not workspace.is_empty:
            self._in_new_window(lambda other: other.labs.start(lab))
            return
        answered = [answer.step for key, answer in work.answers.items() if key.startswith(f"{lab_key(lab)}/")]
        step = min(max(answered, default=1), len(parse(lab_text(lab), VIEWS).steps)) - 1
        workspace.amend(lambda work: replace(work, lab=lab, lab_step=step))
        self._window.show_lessons()

    def go_on_elsewhere(self) -> None:
        """Set the open step up beside data of the user's own."""

        def go_on(other: "Window") -> None:
            other.show_lessons()
            other.lessons.refresh()
            other.lessons.set_up.click()

        self._in_new_window(go_on)

    def _in_new_window(self, then: Callable[["Window"], None]) -> None:
        other, work = self._window.open_another(), self._workspace.work

        def move_in() -> None:
            other.workspace.amend(lambda fresh: fresh.with_lab_of(work))
            then(other)
            other.banner.say(tr("The lab has this window. Your own data are safe in the other one."), warning=False)

        other.documents.opened.connect(move_in, Qt.ConnectionType.SingleShotConnection)

    def clear(self) -> None:
        """For the next student at the same computer. It is fresh work, so Save cannot overwrite the last one's file."""
        if self._window.documents.may_replace():
            work = self._workspace.work
            self._workspace.open(replace(work, answers={}, student="", notes={}, settings={}, shown=(), lab_step=0))
