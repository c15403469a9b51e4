"""The copy of unsaved work that outlives a crash, and finding those of windows that are gone."""

import datetime
import json
import secrets
import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QLockFile, QObject, QSysInfo

from foldgui.base.files import remove_abandoned_drafts
from foldgui.base.places import writable_folder
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import brief, tr
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import one_shot
from foldgui.project.document import ProjectFile
from foldgui.project.file import SUFFIX, Project, save

T = TypeVar("T")

SECONDS = 15  # between two autosaves of a small table
CELLS_TO_DOUBLE = 1e7  # large data take the disk longer, so they are saved less often


@dataclass(frozen=True)
class Orphan:
    """The autosave of a window that is gone. Whoever holds its lock may offer it."""

    path: Path
    lock: QLockFile
    title: str
    file: ProjectFile | None  # that the work belonged to

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


class Autosave(QObject):
    def __init__(self, parent: QObject, workspace: Workspace, jobs: Jobs, project: Callable[[], Project]) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._jobs = jobs
        self._project = project
        self._path = writable_folder("autosave") / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = _lock_of(self._path)
        self._lock.tryLock(0)
        self._adopted: list[Orphan] = []
        self._writing = threading.Lock()
        self._n_asked = 0
        self._n_written = 0
        self._written_state: tuple[object, ...] = ()
        self._timer = one_shot(self, self.save)
        workspace.changed.connect(self._plan)

    def save(self) -> None:
        if self._workspace.unsaved:
            request = Request(work=self._writer(), done=lambda _: self._drop_adopted(), failed=self._complain)
            self._jobs.submit(self, request)
        elif not self._jobs.has(self):
            self._remove()

    def before(self, read: Callable[[Progress], T]) -> Callable[[Progress], T]:
        """`read`, after an autosave: a reader that runs out of memory may take the whole process with it."""
        if not (self._workspace.at_stake or self._workspace.has_unsaved_answers):
            return read
        write = self._writer()

        def guarded(progress: Progress) -> T:
            with suppress(Problem):  # a full disk must not keep files from opening
                write(stage(progress, 0, 0))
            return read(progress)

        return guarded

    def adopt(self, orphan: Orphan) -> None:
        """Its work is now open here. It goes only once this window has a copy of its own."""
        self._adopted.append(orphan)
        self.save()

    def close(self) -> None:
        """After the jobs have ended."""
        self._timer.stop()
        self._remove()
        self._lock.unlock()

    def _writer(self) -> Callable[[Progress], None]:
        workspace = self._workspace
        project = self._project()
        state = workspace.state
        file = workspace.document.file
        about = {
            "title": brief(file.path.name if file else workspace.data.name),
            "student": brief(workspace.lab_progress.student),
            "file": file and asdict(file) | {"path": str(file.path)},
        }
        self._n_asked += 1
        number = self._n_asked

        def write(progress: Progress) -> None:
            with self._writing:
                if number > self._n_written and state != self._written_state:  # a newer one may have got there first
                    # In the same archive, so that the work can never be recovered with another's file.
                    save(project, self._path, progress, comment=json.dumps(about).encode())
                    self._n_written = number
                    self._written_state = state

        return write

    def _plan(self) -> None:
        if not self._timer.isActive():
            n_cells = len(self._workspace.data) * len(self._workspace.data.columns)
            self._timer.start(int(1000 * SECONDS * (1 + n_cells / CELLS_TO_DOUBLE)))

    def _complain(self, problem: Problem) -> None:
        self._workspace.told.emit(tr("Autosave failed: {why}", why=str(problem)))

    def _remove(self) -> None:
        self._drop_adopted()
        self._written_state = ()
        with suppress(OSError):
            self._path.unlink()

    def _drop_adopted(self) -> None:
        while self._adopted:
            self._adopted.pop().discard()


def claim_orphan() -> Orphan | None:
    """The newest autosave that no living window holds."""
    folder = writable_folder("autosave")
    remove_abandoned_drafts(folder)
    for lock_file in folder.glob("*.lock"):
        if not lock_file.with_suffix(SUFFIX).exists() and (lock := _claim(lock_file)):
            lock.unlock()  # of a window that died with nothing to save
    times = {}
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):
            times[path] = path.stat().st_mtime
    for path in sorted(times, key=times.__getitem__, reverse=True):
        if lock := _claim(path):
            return _orphan(path, lock, datetime.datetime.fromtimestamp(times[path]))
    return None


def _orphan(path: Path, lock: QLockFile, time: datetime.datetime) -> Orphan:
    words = [f"{time:%Y-%m-%d %H:%M}"]
    file = None
    with suppress(OSError, zipfile.BadZipFile, ValueError, LookupError, TypeError), zipfile.ZipFile(path) as archive:
        about = json.loads(archive.comment)
        words = [*filter(None, (about["title"], about["student"])), *words]
        if about["file"]:
            file = ProjectFile(**about["file"] | {"path": Path(about["file"]["path"])})
    return Orphan(path, lock, " · ".join(map(str, words)), file)


def _claim(path: Path) -> QLockFile | None:
    lock = _lock_of(path)
    if lock.tryLock(0):
        return lock
    # Qt can tell only of this PC's processes that they are gone. A lock that a power cut has left empty, or that came
    # from another PC with the user's profile, would stand for ever.
    _, computer, _ = lock.getLockInfo()
    if computer != QSysInfo.machineHostName() and lock.removeStaleLockFile() and lock.tryLock(0):
        return lock
    return None


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock
