"""Handing results on: figures, numbers, predictions, scripts and the report."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from foldgui.analyses.result import Table
from foldgui.base.files import replacing
from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import listing, sentences, tr
from foldgui.gui.docks.panel import Panel
from foldgui.gui.figure.export import Paper, as_raster, as_vector, encoded
from foldgui.gui.shell import reporting
from foldgui.gui.shell.asking import ask_destination
from foldgui.gui.shell.autosave import Autosave
from foldgui.gui.shell.dock_window import DockWindow
from foldgui.gui.state import preferences
from foldgui.gui.state.jobs import Request
from foldgui.gui.widgets import basic
from foldgui.gui.widgets.dialogs import FormDialog
from foldgui.labs.checking import marked
from foldgui.labs.marks import files_in, mark_sheet
from foldgui.project.file import Project
from foldgui.project.loading import load_like
from foldgui.project.script import script
from foldgui.project.tables import data_table, write_table
from foldgui.project.work import NewRows, Titles, load_of
from foldgui.views.effects import PredictFile, Visit
from foldgui.views.picture import Picture, numbers_behind
from foldgui.views.report import Shown, pictures

T = TypeVar("T")

TABLE_KINDS = {".csv": "CSV", ".xlsx": "Excel"}
REPORT_KINDS = {".html": "HTML", ".pdf": "PDF"}
PREDICTIONS = "compare/predictions"
CLIPBOARD_DPI = 300  # at most; other programs paste a finer image far too large


class Exports(QObject):
    def __init__(self, window: DockWindow, autosave: Autosave) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = window.workspace
        self._autosave = autosave

    def copy_figure(self, panel: Panel) -> None:
        paper = preferences.PAPER.get()

        def copy(picture: Picture) -> None:
            QApplication.clipboard().setImage(as_raster(picture, replace(paper, dpi=min(paper.dpi, CLIPBOARD_DPI))))
            self._workspace.told.emit(tr("Copied."))

        if panel.picture.table and not panel.picture.charts:
            panel.stage.grid.copy()
        elif self._is_ready(panel, needs_charts=True):
            self._submit(panel.runner.drawing(reporting.aspect_of(paper)), copy)

    def export_figure(self, panel: Panel) -> None:
        if self._is_ready(panel, needs_charts=True):
            export = partial(self._export_on, panel)
            FormDialog(self._window, tr("Export the figure"), preferences.PAPER.get(), export).open()

    def edit_titles(self, panel: Panel) -> None:
        name = panel.plan.full_name(panel.view)

        def take(titles: Titles) -> None:
            self._workspace.edit(lambda work: replace(work, titles={**work.titles, name: titles}))

        titles = panel.plan.titles(panel.view, self._workspace.work)
        FormDialog(self._window, tr("Title and axis labels"), titles, take).open()

    def save_table(self, stem: str, make: Callable[[Progress], Table]) -> None:
        if path := self._ask(tr("Save the table"), TABLE_KINDS, stem):
            self._write(path, lambda progress: write_table(make(progress), path, progress))

    def export_numbers(self, panel: Panel) -> None:
        picture = panel.picture
        if self._is_ready(panel, needs_charts=False):
            self.save_table(self._stem(panel), lambda _: numbers_behind(picture))

    def export_data(self) -> None:
        data = self._workspace.data
        self.save_table(f"{self._workspace.stem}-foldgui", lambda _: data_table(data))

    def mark_sheet(self) -> None:
        folder = basic.ask_path(self._window, tr("The folder of hand-ins"), folder=True)
        path = self._ask(tr("Save the table"), TABLE_KINDS, tr("marks")) if folder else None
        if folder is None or path is None:
            return

        def write(progress: Progress) -> Notes:
            sheet = mark_sheet(files_in([folder], path), progress)
            write_table(sheet.table(), path)
            names = [entry.file.name for entry in sheet.skipped]
            skipped = Problem("skipped", "Skipped {names}; the sheet says why.", names=listing(names))
            return (skipped,) if names else ()

        self._write(path, write)

    def predict(self, effect: PredictFile, source: Path | None = None) -> None:
        data = self._workspace.data
        source = source or basic.ask_path(self._window, tr("Rows to predict"))
        if source is None:
            return

        def read(progress: Progress) -> NewRows:
            other = load_like(source, data, progress)
            data.matched(other)  # which refuses a file that lacks features
            return NewRows(other, load_of(other, source))

        def show(rows: NewRows) -> None:
            self._window.visit(Visit(PREDICTIONS, lambda work: replace(effect.choose_model(work), new_rows=rows)))

        self._submit(self._autosave.before(read), show, tr("Reading"))

    def copy_script(self, panel: Panel) -> None:
        workspace = self._workspace
        try:
            query = panel.plan.query(panel.view, workspace.work)
            if query is None:
                raise Problem("no_script", "This view runs no analysis.")
            saved = None if workspace.unsaved else workspace.path
            QApplication.clipboard().setText(script(workspace.work, query.analysis, query.data, saved))
            workspace.told.emit(tr("Copied."))
        except Problem as problem:
            workspace.refused.emit(problem)

    def report(self) -> None:
        title = self._workspace.stem
        path = self._ask(tr("Report"), REPORT_KINDS, title)
        if path is None:
            return
        checks = self._window.marker.settle()
        work = self._workspace.work
        answers = self._workspace.lab_progress
        images: list[QImage | None] = []

        def compute(progress: Progress) -> tuple[list[Shown], Project]:
            views = pictures(work, reporting.aspect_of(reporting.PAPER), progress)
            return views, Project(work, lab_progress=marked(answers, checks, stage(progress, 1, 1)).progress)

        def draw_next(found: tuple[list[Shown], Project]) -> None:
            views, project = found
            if len(images) == len(views):
                self._write(path, lambda _: reporting.write(project, title, views, images, path))
                return
            images.append(reporting.drawn(views[len(images)]))
            self._submit(lambda _: found, draw_next)  # a breath between figures keeps the window live

        self._submit(compute, draw_next)

    def _export_on(self, panel: Panel, paper: Paper) -> None:
        preferences.PAPER.set(paper)
        if not self._is_ready(panel, needs_charts=True):
            return
        drawing = panel.runner.drawing(reporting.aspect_of(paper))  # anew, for the shape of the paper
        path = self._ask(tr("Export the figure"), {f".{paper.format}": paper.format.upper()}, self._stem(panel))
        if path is None:
            return

        def store(picture: Picture) -> None:
            made = as_vector(picture, paper) if paper.format in ("svg", "pdf") else as_raster(picture, paper)

            def write(_: Progress) -> None:
                with replacing(path) as file:
                    file.write(made if isinstance(made, bytes) else encoded(made, paper.format))

            self._write(path, write)

        self._submit(drawing, store)

    def _ask(self, title: str, kinds: Mapping[str, str], stem: str) -> Path | None:
        with self._window.jobs.holding_data():
            return ask_destination(self._window, title, kinds, stem, self._workspace.work.input_files())

    def _submit(self, work: Callable[[Progress], T], done: Callable[[T], object], title: str = "") -> None:
        def finish(result: T) -> None:
            try:
                done(result)
            except Problem as problem:
                self._workspace.refused.emit(problem)

        request = Request(
            title=title or tr("Exporting"), work=work, done=finish, failed=self._workspace.refused.emit, vital=True
        )
        self._window.jobs.submit(object(), request)

    def _write(self, path: Path, write: Callable[[Progress], Notes | None]) -> None:
        """`write` may give notes, which the user then sees."""

        def done(notes: Notes | None) -> None:
            saved = tr("Saved {name}.", name=path.name)
            self._workspace.told.emit(saved)
            if notes:
                self._window.banner.say(sentences(saved, *notes))

        self._submit(write, done)

    def _stem(self, panel: Panel) -> str:
        return f"{self._workspace.stem}-{panel.plan.name}-{panel.view.name}"

    def _is_ready(self, panel: Panel, needs_charts: bool) -> bool:
        has_content = panel.picture.charts or (panel.picture.table and not needs_charts)
        if panel.is_complete and has_content:
            return True
        self._workspace.refused.emit(Problem("no_picture", "There is no finished picture in this view."))
        return False
