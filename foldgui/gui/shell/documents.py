"""Opening data and projects, and reading them again. Until something has been read whole, what is open stays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import brief, sentences, tr
from foldgui.data import painting
from foldgui.data.dataset import Dataset
from foldgui.data.options import ImportOptions
from foldgui.data.readers import read
from foldgui.gui.shell.autosave import Autosave, Orphan
from foldgui.gui.shell.saving import Saving
from foldgui.gui.state import preferences
from foldgui.gui.state.jobs import READING, Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets import basic
from foldgui.gui.widgets.banner import Banner, Offer
from foldgui.gui.widgets.dialogs import ImportDialog
from foldgui.labs.lesson import is_lab
from foldgui.project.document import Document, ProjectFile
from foldgui.project.file import Project, is_project, open_project
from foldgui.project.loading import SAMPLE, load, load_like, notes_from
from foldgui.project.reloading import Reloaded, reloaded
from foldgui.project.work import Work, load_of, work_on

T = TypeVar("T")
Source = str | Path | bytes  # "sample:NAME", a file or folder, or pasted cells

FIRST_SAMPLE = f"{SAMPLE}penguins"
MOST_RECENT = 10
# Problems that Import options may get round.
MISREAD = ("ragged_row", "open_quote", "cut_off", "no_rows", "not_a_table", "wrong_encoding")


class Documents(QObject):
    opened = Signal(str)  # a project's layout, or ""
    lab_found = Signal(object)  # the path of a lab file, which was to be opened like data

    def __init__(
        self, window: QWidget, workspace: Workspace, jobs: Jobs, banner: Banner, saving: Saving, autosave: Autosave
    ) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self._jobs = jobs
        self._banner = banner
        self._saving = saving
        self._autosave = autosave
        workspace.reread_wanted.connect(self._reread)

    def choose(self, folder: bool = False) -> None:
        if path := basic.ask_path(self._window, tr("Open"), folder=folder):
            self.open(path)

    def open(self, source: Source) -> None:
        if isinstance(source, str) and not source.startswith(SAMPLE):
            source = Path(source)
        refuse = partial(self._refuse, source)
        if isinstance(source, Path) and not self._workspace.is_empty and is_lab(source):
            self.lab_found.emit(source)
        elif isinstance(source, Path) and is_project(source):
            self._replace(partial(open_project, source), partial(self._take_project, source), refuse, answers_too=True)
        else:
            self._replace(lambda progress: load(source, progress=progress), partial(self._take_data, source), refuse)

    def paste(self) -> None:
        self.open(QApplication.clipboard().text().encode(errors="replace"))

    def paint(self) -> bool:
        if not self._saving.may_replace():
            return False
        self._jobs.cancel(READING)
        self._take(Document(Work(painting.blank())))
        return True

    def open_made(self, make: Callable[[], Dataset]) -> None:
        """Rows that were generated or merged from the open data. One click leads back."""
        old = self._workspace.document

        def take(data: Dataset) -> None:
            self._take(Document(Work(data), is_saved=False))
            back = (tr("Back to {name}", name=brief(old.now.work.data.name, 24)), partial(self._go_back, old))
            self._banner.say(tr("These rows are now the data."), [back], warning=False)

        self._replace(lambda _: make(), take, self._workspace.refused.emit)

    def recover(self, orphan: Orphan) -> None:
        def take(project: Project) -> None:
            self._open_project(project, orphan.file, is_saved=False)
            self._autosave.adopt(orphan)

        self._replace(partial(open_project, orphan.path), take, partial(self._refuse, orphan.path), answers_too=True)

    def reload(self, **changes: Any) -> None:
        """`changes` are to the import options."""
        if source := self._workspace.data.source:
            self._reload_from(partial(read, source.origin, replace(source.asked, **changes)))

    def _reread(self, option: str, value: object) -> None:
        self.reload(**{option: value})

    def import_options(self) -> None:
        source = self._workspace.data.source
        document = self._workspace.document
        if source is None:
            return

        def take(data: Dataset) -> None:
            assert data.source is not None
            if self._workspace.document is document and data.source.used.sheet == source.used.sheet:
                self._reload_from(lambda _: data)
            else:  # another sheet is other data, to which neither the notes nor the project belong
                self._take_previewed(source.origin, data)

        self._ask_options(source.origin, source.asked, take)

    def choose_test_file(self) -> None:
        with self._jobs.holding_data():
            path = basic.ask_path(self._window, tr("Test rows"))
        if path:
            self._join_test_file(path)

    def choose_annotations(self) -> None:
        with self._jobs.holding_data():
            path = basic.ask_path(self._window, tr("Annotations"))
        if path:
            self._join_annotations(path)

    def _read(
        self, work: Callable[[Progress], T], done: Callable[[T], object], failed: Callable[[Problem], object]
    ) -> None:
        self._jobs.submit(
            READING, Request(title=tr("Reading"), work=self._autosave.before(work), done=done, failed=failed)
        )

    def _replace(
        self,
        work: Callable[[Progress], T],
        take: Callable[[T], object],
        failed: Callable[[Problem], object],
        answers_too: bool = False,
    ) -> None:
        """Reads what takes the document's place. The user is asked again if they have gone on working meanwhile."""
        if not self._saving.may_replace(answers_too):
            return
        agreed = self._workspace.state

        def arrive(found: T) -> None:
            if self._workspace.state == agreed or self._saving.may_replace(answers_too):
                take(found)

        self._read(work, arrive, failed)

    def _take_data(self, source: Source, data: Dataset) -> None:
        self._remember(source)
        self._take(Document(work_on(data, source), is_saved=not isinstance(source, bytes)))
        self._raise_doubts(data)

    def _take_previewed(self, source: Path | bytes, data: Dataset) -> None:
        self._replace(lambda _: data, partial(self._take_data, source), self._workspace.refused.emit)

    def _take(self, document: Document) -> None:
        self._clear_banner()
        self._workspace.open(document)
        self.opened.emit("")

    def _go_back(self, document: Document) -> None:
        self._replace(lambda _: document, self._take, self._workspace.refused.emit)

    def _take_project(self, path: Path, project: Project) -> None:
        self._remember(path)
        progress = project.lab_progress
        is_handout = bool(progress.lab) and not progress.student
        self._open_project(project, ProjectFile(path.absolute(), project.revision, progress.student, is_handout))

    def _open_project(self, project: Project, file: ProjectFile | None, is_saved: bool = True) -> None:
        document = Document(project.work, file, is_saved=is_saved)
        document.select(project.selection)
        self._clear_banner()
        self._workspace.open(document, project.lab_progress, is_saved=is_saved)
        self.opened.emit(project.layout)

    def _clear_banner(self) -> None:
        """What it says is about the data that go. A message from before the first data, such as the welcome, stays."""
        if not self._workspace.is_empty:
            self._banner.hide()

    @staticmethod
    def _remember(source: Source) -> None:
        if isinstance(source, Path):
            recent = dict.fromkeys([source.absolute(), *preferences.RECENT.get()])
            preferences.RECENT.set(tuple(recent)[:MOST_RECENT])

    def _raise_doubts(self, data: Dataset) -> None:
        """The notes that only the user can settle go into the banner."""
        options = [(tr("Import options…"), self.import_options)]
        offers: dict[str, Sequence[Offer]] = {
            "ambiguous_number": options,
            "header_short": options,
            "nd_as_gap": [(tr("It means not detected"), partial(self.reload, nd_is_low=True))],
        }
        notes = {note.name: note for note in data.notes}
        if name := next((name for name in offers if name in notes), None):
            self._banner.say(str(notes[name]), offers[name])

    def _refuse(self, source: Source, problem: Problem) -> None:
        offers = []
        if not isinstance(source, str) and problem.name in MISREAD:
            ask = partial(self._ask_options, source, ImportOptions(), partial(self._take_previewed, source))
            offers.append((tr("Import options…"), ask))
        self._banner.say(f"{source.name}: {problem}" if isinstance(source, Path) else str(problem), offers)
        if self._workspace.is_empty and source != FIRST_SAMPLE:
            self.open(FIRST_SAMPLE)

    def _ask_options(self, origin: Path | bytes, options: ImportOptions, take: Callable[[Dataset], None]) -> None:
        def reading(chosen: ImportOptions) -> Callable[[Progress], Dataset]:
            return self._autosave.before(partial(read, origin, chosen))

        ImportDialog(self._window, self._workspace, self._jobs, reading, options, take).open()

    def _reload_from(self, reading: Callable[[Progress], Dataset]) -> None:
        document = self._workspace.document
        old = self._workspace.work

        def work(progress: Progress) -> tuple[Dataset, Reloaded]:
            data = reading(stage(progress, 0, 0.8))
            return data, reloaded(old, data, stage(progress, 0.8, 1))

        def done(found: tuple[Dataset, Reloaded]) -> None:
            data, fresh = found
            if self._workspace.document is not document or self._workspace.data.source is not old.data.source:
                return
            if self._workspace.data is not old.data:  # edits were made meanwhile, and they are kept too
                self._reload_from(lambda _: data)
                return
            change = partial(replace, data=fresh.work.data, recipe=fresh.work.recipe)
            self._workspace.edit(lambda work: change(work).renumbered(fresh.moves), moves=fresh.moves)
            self._banner.hide()
            self._raise_doubts(data)
            if fresh.losses:
                self._banner.say(sentences(*fresh.losses), [(tr("Undo"), self._workspace.undo)])

        self._read(work, done, self._workspace.refused.emit)

    def _join_test_file(self, path: Path) -> None:
        def work(old: Work, progress: Progress) -> Work:
            other = load_like(path, old.data, progress)
            joined = old.with_test(other, load_of(other, path))
            return replace(joined, data=replace(joined.data, notes=(*old.data.notes, *notes_from(other))))

        self._join(work)

    def _join_annotations(self, path: Path) -> None:
        def work(old: Work, progress: Progress) -> Work:
            other = load(path, progress=progress)
            joined = old.regrouping(old.with_annotations(other, load_of(other, path)))
            return replace(joined, data=replace(joined.data, notes=(*joined.data.notes, *notes_from(other))))

        def tell(old: Dataset, new: Dataset) -> None:
            notes = [note for note in new.notes if note not in old.notes and note.name != "second_file"]
            target = new.target if old.target is None else None
            role = tr("{name} is now the target.", name=brief(target.name)) if target else ""
            self._banner.say(sentences(*notes, role), [(tr("Undo"), self._workspace.undo)], warning=len(notes) > 1)

        self._join(work, tell)

    def _join(
        self, work: Callable[[Work, Progress], Work], then: Callable[[Dataset, Dataset], object] | None = None
    ) -> None:
        """`work` reads a second file into the open data. `then` gets them as they were, and as they are."""
        document = self._workspace.document
        old = self._workspace.work

        def done(joined: Work) -> None:
            if self._workspace.data is old.data:
                self._workspace.edit(partial(replace, data=joined.data, recipe=joined.recipe))
                if then:
                    then(old.data, joined.data)
            elif self._workspace.document is document:  # it was edited meanwhile
                self._join(work, then)

        self._read(partial(work, old), done, self._workspace.refused.emit)
