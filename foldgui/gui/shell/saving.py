"""Saving the project, and making sure of it before the work gives way to other work."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import tr
from foldgui.gui.shell.asking import ask_destination, wait_while
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.marking import Marker
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets import basic
from foldgui.labs.checking import Marked, marked
from foldgui.project.destination import destination
from foldgui.project.document import ProjectFile
from foldgui.project.file import SUFFIX, Project, save


@dataclass(frozen=True)
class _Saved:
    file: ProjectFile
    marked: Marked


class Saving(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, jobs: Jobs, marker: Marker, layout: Callable[[], str]
    ) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self._jobs = jobs
        self._marker = marker
        self._layout = layout

    def project(self) -> Project:
        """All that is open, as it is now."""
        workspace = self._workspace
        return Project(workspace.work, workspace.selection, workspace.lab_progress, self._layout())

    def save(self, ask: bool = False) -> None:
        with self._jobs.holding_data():
            wait_while(self._window, self._jobs, lambda: self._jobs.has(self))  # the last save changes the file
            path = None if ask else self._own_path()
            if path is None:
                kinds = {SUFFIX: tr("foldgui project")}
                inputs = [file for file in self._workspace.work.input_files() if file != self._workspace.path]
                path = ask_destination(self._window, tr("Save"), kinds, self._workspace.stem, inputs)
        if path:
            self._save_to(path)

    def may_replace(self, answers_too: bool = False) -> bool:
        """Offers to save what would be lost with the document. False if the user wants to stay, or saving failed."""
        workspace = self._workspace
        with self._jobs.holding_data():
            wait_while(self._window, self._jobs, lambda: self._jobs.has(self))
            at_stake = workspace.at_stake or (answers_too and workspace.has_unsaved_answers)
            return not at_stake or self._is_saved_or_given_up()

    def may_close(self) -> bool:
        """Files that are being written are finished first. If one fails, the window stays to say so."""
        with self._jobs.holding_data():
            n_failures = self._jobs.n_vital_failures
            wait_while(self._window, self._jobs, lambda: self._jobs.has_vital)
            if self._jobs.n_vital_failures > n_failures:
                return False
            return not self._workspace.unsaved or self._is_saved_or_given_up()

    def _is_saved_or_given_up(self) -> bool:
        wants_to_save = basic.ask_to_save(self._window)
        if not wants_to_save:
            return wants_to_save is not None
        self.save()
        wait_while(self._window, self._jobs, lambda: self._jobs.has(self))
        return not self._workspace.unsaved

    def _own_path(self) -> Path | None:
        """The document's file, if it may be written again."""
        file = self._workspace.document.file
        if file is None or not file.is_for(self._workspace.lab_progress):
            return None
        try:
            # A project is known by its content, so it may bear any name, and keeps it.
            found = destination(file.path, [SUFFIX, file.path.suffix.lower()], expected=file.revision)
        except Problem as refusal:
            basic.tell(self._window, str(refusal))
            return None
        if found.question and not basic.ask_to_replace(self._window, str(found.question)):
            return None
        return found.path

    def _save_to(self, path: Path) -> None:
        checks = self._marker.settle()
        project = self.project()
        document = self._workspace.document
        moment = document.now

        def work(progress: Progress) -> _Saved:
            answers = marked(project.lab_progress, checks, stage(progress, 0, 0))
            revision = save(replace(project, lab_progress=answers.progress), path, progress)
            return _Saved(ProjectFile(path.absolute(), revision, answers.progress.student), answers)

        def done(saved: _Saved) -> None:
            for check, verdict in saved.marked.verdicts.items():
                self._marker.take(check, verdict)
            self._workspace.mark_saved(document, moment, saved.marked.progress, saved.file)
            self._workspace.told.emit(tr("Saved {name}.", name=path.name))

        request = Request(title=tr("Saving"), work=work, done=done, failed=self._workspace.refused.emit, vital=True)
        self._jobs.submit(self, request)
