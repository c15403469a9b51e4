"""Opening and saving: data, projects, and the autosaved copy that outlives a crash."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtWidgets import QApplication, QMainWindow

from foldgui.base.places import writable_folder
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import tr
from foldgui.data import painting
from foldgui.data.dataset import Dataset
from foldgui.data.options import ImportOptions
from foldgui.data.readers import read
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets import basic
from foldgui.gui.widgets.banner import Banner, Offer
from foldgui.gui.widgets.dialogs import ImportDialog
from foldgui.gui.widgets.theme import preferences
from foldgui.labs.lesson import is_lab
from foldgui.project.file import SUFFIX, Project, is_project, open_project, save
from foldgui.project.loading import SAMPLE, load, load_like, notes_from, reread
from foldgui.project.work import Work, work_on

RECENT = 10
AUTOSAVE_SECONDS = 15
# Problems that Import options may get round.
MISREAD = ("ragged_row", "open_quote", "cut_off", "no_rows", "not_a_table", "wrong_encoding")


def recent_files() -> list[str]:
    return list(json.loads(str(preferences().value("recent", "[]"))))


class Documents(QObject):
    opened = Signal(str)  # a project's layout, or ""
    lab_found = Signal(object)  # the path of a lab file, which was to be opened like data

    def __init__(self, window: QMainWindow, workspace: Workspace, jobs: Jobs, banner: Banner) -> None:
        super().__init__(window)
        self._window, self._workspace, self._jobs, self._banner = window, workspace, jobs, banner
        self._spare = writable_folder("autosave") / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = _lock_of(self._spare)
        self._lock.tryLock(0)
        self._recovered: Path | None = None
        self._timer = basic.one_shot(self, self.autosave)
        workspace.changed.connect(self._plan_autosave)

    def may_replace(self, closing: bool = False) -> bool:
        """Offers to save unsaved work. False if the user wants to stay, or if saving failed."""
        self._jobs.finish_vital()
        if not (self._workspace.unsaved if closing else self._workspace.at_stake):
            return True
        answer = basic.ask_to_save(self._window)
        if answer:
            self.save()
            self._jobs.finish_vital()
        return answer is False or not self._workspace.unsaved

    def choose(self, folder: bool = False) -> None:
        if path := basic.ask_path(self._window, tr("Open"), folder=folder):
            self.open(path)

    def open(self, source: str | Path | bytes) -> None:
        """A file, folder or project, "sample:NAME", or pasted cells. If it fails, what is open stays."""
        if isinstance(source, str) and not source.startswith(SAMPLE):
            source = Path(source)
        if isinstance(source, Path) and not self._workspace.is_empty and is_lab(source):
            self.lab_found.emit(source)
            return
        if not self.may_replace():
            return

        def reading(progress: Progress) -> Project | Work:
            if isinstance(source, Path) and is_project(source):
                return open_project(source, progress)
            return work_on(load(source, progress=progress), source)

        self._jobs.submit(
            "open", Request(tr("Reading"), reading, partial(self._arrive, source), partial(self._refuse, source))
        )

    def _arrive(self, source: str | Path | bytes, read: Project | Work) -> None:
        if isinstance(source, Path):
            known = dict.fromkeys([str(source.absolute()), *recent_files()])
            preferences().setValue("recent", json.dumps(list(known)[:RECENT]))
        if not self._workspace.is_empty:
            self._banner.hide()
        if isinstance(read, Project):
            self._take_project(read, source if isinstance(source, Path) else None)
        else:
            self.take(read, saved=not isinstance(source, bytes))

    def _take_project(self, project: Project, path: Path | None) -> None:
        self._workspace.open(project.work, path and path.absolute(), saved=path is not None)
        self._workspace.select(np.flatnonzero(project.selection))
        self.opened.emit(project.layout)

    def take(self, work: Work, saved: bool = True) -> None:
        """Fresh work. An open lab and its answers go along."""
        old = self._workspace.work
        carried = work.with_lab_of(old)
        self._workspace.open(carried, saved=saved and not old.answers)
        self.opened.emit("")
        self._raise_doubts(work.data)

    def _raise_doubts(self, data: Dataset) -> None:
        """The notes that only the user can settle go into the banner."""
        options = [(tr("Import options…"), self.import_options)]
        offers: dict[str, Sequence[Offer]] = {
            "rows_lost": (),
            "edits_lost": (),
            "ambiguous_number": options,
            "header_short": options,
            "nd_as_gap": [(tr("It means not detected"), partial(self.reload, nd_is_low=True))],
            "case_twins": [(tr("Merge them"), partial(self.reload, merge_case=True))],
        }
        notes = {note.name: note for note in data.notes}
        if name := next((name for name in offers if name in notes), None):
            self._banner.say(str(notes[name]), offers[name], warning=name != "case_twins")

    def _refuse(self, source: str | Path | bytes, problem: Problem) -> None:
        offers = []
        if not isinstance(source, str) and problem.name in MISREAD:
            offers.append((tr("Import options…"), partial(self.import_options, source)))
        self._banner.say(f"{source.name}: {problem}" if isinstance(source, Path) else str(problem), offers)
        if self._workspace.is_empty and source != f"{SAMPLE}penguins":
            self.open(f"{SAMPLE}penguins")

    def paste(self) -> None:
        self.open(QApplication.clipboard().text().encode(errors="replace"))

    def paint(self) -> bool:
        if allowed := self.may_replace():
            self._jobs.cancel("open")
            self.take(Work(painting.blank()))
        return allowed

    def open_made(self, make: Callable[[], Dataset]) -> None:
        if self.may_replace():
            self._submit(lambda _: Work(make()), lambda work: self.take(work, saved=False))

    def _submit(self, work: Callable[[Progress], Any], done: Callable[[Any], Any]) -> None:
        self._jobs.submit("open", Request(tr("Reading"), work, done, self._workspace.refused.emit))

    def reload(self, **changes: Any) -> None:
        if source := self._workspace.data.source:
            self._reread(partial(read, source.origin, replace(source.asked, **changes)))

    def _reread(self, reading: Callable[[Progress], Dataset]) -> None:
        old = self._workspace.work

        def done(fresh: Work) -> None:
            self._workspace.edit(lambda work: replace(work, data=fresh.data, recipe=fresh.recipe))
            self._banner.hide()
            self._raise_doubts(fresh.data)

        self._submit(lambda progress: reread(old, reading(progress)), done)

    def import_options(self, failed: Path | bytes | None = None) -> None:
        """For the open file, or for one that could not be read."""
        window, source = (self._window, self._workspace, self._jobs), self._workspace.data.source
        if failed is not None:
            ImportDialog(*window, failed, ImportOptions(), lambda data: self.take(work_on(data, failed))).open()
        elif source:
            ImportDialog(*window, source.origin, source.asked, lambda data: self._reread(lambda _: data)).open()

    def choose_test_file(self) -> None:
        if path := basic.ask_path(self._window, tr("Test rows")):
            old = self._workspace.work

            def done(joined: Work) -> None:
                self._workspace.edit(
                    lambda work: (
                        replace(work, data=joined.data, recipe=joined.recipe) if work.data is old.data else work
                    )
                )

            def joining(progress: Progress) -> Work:
                other = load_like(path, old.data, progress)
                joined = old.with_test(work_on(other, path))
                return replace(joined, data=replace(joined.data, notes=(*old.data.notes, *notes_from(other))))

            self._submit(joining, done)

    def _project(self) -> Project:
        workspace = self._workspace
        selection = np.zeros(len(workspace.data), bool) if workspace.selection is None else workspace.selection
        return Project(workspace.work, selection, layout_of(self._window))

    def save(self, ask: bool = False) -> None:
        moment = self._workspace.now
        path = None if ask else moment.path
        kinds = f"{tr('foldgui project')} (*{SUFFIX})"
        if not (path := path or basic.ask_path(self._window, tr("Save"), kinds, self._workspace.stem)):
            return

        def done(_: None) -> None:
            self._workspace.mark_saved(moment, path)
            self._workspace.told.emit(tr("Saved {name}.", name=path.name))

        self._jobs.submit(
            "save",
            Request(tr("Saving"), partial(save, self._project(), path), done, self._workspace.refused.emit, vital=True),
        )

    def _plan_autosave(self) -> None:
        if not self._timer.isActive():
            cells = len(self._workspace.data) * len(self._workspace.data.columns)
            self._timer.start(int(1000 * AUTOSAVE_SECONDS * (1 + cells / 1e7)))  # large data take the disk longer

    def autosave(self) -> None:
        def failed(problem: Problem) -> None:
            self._workspace.told.emit(tr("Autosave failed: {why}", why=str(problem)))

        if self._workspace.unsaved:
            self._jobs.submit(
                "autosave", Request("", partial(save, self._project(), self._spare), self._drop_recovered, failed)
            )
        elif not self._jobs.has("autosave"):
            self._spare.unlink(missing_ok=True)

    def _drop_recovered(self, _: None = None) -> None:
        if self._recovered:
            self._recovered.unlink(missing_ok=True)
        self._recovered = None

    def offer_recovery(self) -> bool:
        """An autosaved file whose lock no living window holds was left by a crash."""
        for path in sorted(self._spare.parent.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            if path != self._spare and (lock := _lock_of(path)).tryLock(0):
                lock.unlock()
                offers = [
                    (tr("Recover it"), partial(self._recover, path)),
                    (tr("Discard it"), partial(path.unlink, missing_ok=True)),
                ]
                self._banner.say(tr("foldgui was not closed properly, and there is unsaved work from then."), offers)
                return True
        return False

    def _recover(self, path: Path) -> None:
        def done(project: Project) -> None:
            self._take_project(project, None)
            self._recovered = path  # it goes only once this window has its own copy
            self.autosave()

        if self.may_replace():
            self._submit(partial(open_project, path), done)

    def close(self) -> None:
        """After the jobs have ended."""
        self._timer.stop()
        self._drop_recovered()
        self._spare.unlink(missing_ok=True)
        self._lock.unlock()


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock


def layout_of(window: QMainWindow) -> str:
    return bytes(window.saveState().toBase64().data()).decode()
