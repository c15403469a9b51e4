"""Marking answers in the background.

An answer is marked as it is typed, against the work of that moment, and the verdict is shown once the student asks.
So nothing that the student does next, such as going on or saving, can leave it unmarked.
"""

from functools import partial

from PySide6.QtCore import QObject, Signal

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.labs.checking import Check, Verdict, unsettled_check


class Marker(QObject):
    hinted = Signal(object, object)  # the key of an answer that the student had checked, and a Problem to show

    def __init__(self, parent: QObject, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._jobs = jobs
        self._last: Verdict | None = None  # it holds its results, so that the next keystroke is marked at once

    def mark(self, check: Check) -> None:
        self._workspace.unmarked[check.key] = check
        request = Request(
            title=tr("Checking"),
            work=check.verdict,
            done=partial(self.take, check),
            failed=partial(self._failed, check),
            patient=True,
        )
        self._jobs.submit((self, check.key), request)

    def settle(self) -> list[Check]:
        """Before the step is left or the work is saved. Gives the checks that are then under way."""
        workspace = self._workspace
        again = unsettled_check(workspace.lab_progress, workspace.work)
        if again and again.key not in workspace.unmarked:
            self.mark(again)
        for check in list(workspace.unmarked.values()):
            if not self._jobs.has((self, check.key)):  # it was stopped
                self.mark(check)
        return list(workspace.unmarked.values())

    def take(self, check: Check, verdict: Verdict) -> None:
        self._last = verdict
        if self._workspace.unmarked.get(check.key) is not check:  # the answer has changed since, or the student has
            return
        del self._workspace.unmarked[check.key]
        self._workspace.lab_progress = check.recorded_in(self._workspace.lab_progress, verdict)
        self._workspace.changed.emit()
        if verdict.hint:
            self._failed(check, verdict.hint)

    def _failed(self, check: Check, problem: Problem) -> None:
        if check.is_asked_for:
            self.hinted.emit(check.key, problem)
