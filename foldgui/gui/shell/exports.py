"""Handing results on: figures, numbers, predictions, scripts and the report."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from foldgui.analyses.result import Table
from foldgui.base.files import replacing
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import sentences, tr
from foldgui.gui.docks.panel import Panel
from foldgui.gui.figure.export import Paper, as_raster, as_vector, encoded, numbers_behind
from foldgui.gui.shell import reporting
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets import basic
from foldgui.gui.widgets.dialogs import FormDialog
from foldgui.gui.widgets.theme import preferences
from foldgui.project.file import SUFFIX
from foldgui.project.loading import load_like, notes_from
from foldgui.project.marks import mark_sheet
from foldgui.project.script import script
from foldgui.project.tables import data_table, write_table
from foldgui.views.effects import Predict
from foldgui.views.picture import Picture
from foldgui.views.scene import Titles


def remembered_paper() -> Paper:
    return Paper(**json.loads(str(preferences().value("paper", "{}"))))


class Exports(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._workspace, self._jobs = window, workspace, jobs

    def _submit(
        self, key: Any, work: Callable[[Progress], Any], done: Callable[[Any], Any], vital: bool = False
    ) -> None:
        def finish(result: Any) -> None:
            try:
                done(result)
            except Problem as problem:
                self._workspace.refused.emit(problem)

        self._jobs.submit(
            ("export", key), Request(tr("Exporting"), work, finish, self._workspace.refused.emit, vital=vital)
        )

    def _write(self, path: Path, work: Callable[[Progress], Any], notes: Sequence[Problem] = ()) -> None:
        """`work` may add to `notes`, which the user then sees."""

        def done(_: Any) -> None:
            self._workspace.told.emit(saved := tr("Saved {name}.", name=path.name))
            if notes:
                self._workspace.refused.emit(Problem("saved_with_notes", "{text}", text=sentences(saved, *notes)))

        self._submit(path, work, done, vital=True)

    def _stem(self, panel: Panel | None = None) -> str:
        stem = self._workspace.stem
        return f"{stem}-{panel.plan.name}-{panel.view.name}" if panel else stem

    def _is_ready(self, panel: Panel, charts: bool) -> bool:
        if ready := panel.is_complete and bool(panel.picture.charts or (panel.picture.table and not charts)):
            return ready
        self._workspace.refused.emit(Problem("no_picture", "There is no finished picture in this view."))
        return False

    def _with_picture(self, panel: Panel, paper: Paper, use: Callable[[Picture], None]) -> None:
        """The view is drawn again for the shape of the paper."""
        self._submit(object(), panel.runner.drawing(reporting.aspect_of(paper)), use)

    def copy_figure(self, panel: Panel) -> None:
        paper = remembered_paper()

        def copy(picture: Picture) -> None:
            QApplication.clipboard().setImage(as_raster(picture, replace(paper, dpi=min(paper.dpi, 300))))
            self._workspace.told.emit(tr("Copied."))

        if panel.picture.table and not panel.picture.charts:
            panel.stage.grid.copy()
        elif self._is_ready(panel, charts=True):
            self._with_picture(panel, paper, copy)

    def export_figure(self, panel: Panel) -> None:
        if self._is_ready(panel, charts=True):
            FormDialog(
                self._window, tr("Export the figure"), remembered_paper(), partial(self._export_on, panel)
            ).open()

    def _export_on(self, panel: Panel, paper: Paper) -> None:
        preferences().setValue("paper", json.dumps(paper.values()))
        kinds = f"{paper.format.upper()} (*.{paper.format})"
        if not (path := basic.ask_path(self._window, tr("Export the figure"), kinds, self._stem(panel))):
            return

        def drawn(picture: Picture) -> None:
            made = (as_vector if paper.format in ("svg", "pdf") else as_raster)(picture, paper)

            def store(_: Progress) -> None:
                with replacing(path) as file:
                    file.write(made if isinstance(made, bytes) else encoded(made, paper.format))

            self._write(path, store)

        self._with_picture(panel, paper, drawn)

    def edit_titles(self, panel: Panel) -> None:
        group = panel.plan.titles_group(panel.view)

        def take(titles: Titles) -> None:
            self._workspace.edit(lambda work: work.with_settings(group, titles.values()))

        FormDialog(self._window, tr("Title and axis labels"), self._workspace.work.options(group, Titles), take).open()

    def save_table(self, name: str, make: Callable[[Progress], Table], notes: Sequence[Problem] = ()) -> None:
        if path := basic.ask_path(self._window, tr("Save the table"), "CSV (*.csv);;Excel (*.xlsx)", name):
            self._write(path, lambda progress: write_table(make(progress), path, progress), notes)

    def export_numbers(self, panel: Panel) -> None:
        picture = panel.picture
        if self._is_ready(panel, charts=False):
            self.save_table(self._stem(panel), lambda _: numbers_behind(picture))

    def export_data(self) -> None:
        data = self._workspace.data
        self.save_table(f"{self._stem()}-foldgui", lambda _: data_table(data))

    def mark_sheet(self) -> None:
        if folder := basic.ask_path(self._window, tr("The folder of hand-ins"), folder=True):
            self.save_table(tr("marks"), lambda progress: mark_sheet(sorted(folder.rglob(f"*{SUFFIX}")), progress))

    def predict(self, effect: Predict) -> None:
        if not (path := basic.ask_path(self._window, tr("Rows to predict"))):
            return
        data, notes = self._workspace.data, list[Problem]()

        def make(progress: Progress) -> Table:
            other = load_like(path, data, progress)
            table, remarks = effect.make(other, progress)
            notes.extend([*remarks, *notes_from(other)])
            return table

        self.save_table(f"{path.stem}-predicted", make, notes)

    def copy_script(self, panel: Panel) -> None:
        workspace, name = self._workspace, panel.view.analysis
        try:
            if not name:
                raise Problem("no_script", "This view runs no analysis.")
            saved = None if workspace.unsaved else workspace.now.path
            QApplication.clipboard().setText(
                script(workspace.work, *panel.plan.shown_by(panel.view, workspace.work), saved)
            )
            workspace.told.emit(tr("Copied."))
        except Problem as problem:
            workspace.refused.emit(problem)

    def report(self) -> None:
        if not (path := basic.ask_path(self._window, tr("Report"), "HTML (*.html);;PDF (*.pdf)", self._stem())):
            return
        work, title, drawn = self._workspace.work, self._stem(), list[reporting.Shown]()

        def draw_next(shown: list[reporting.Shown]) -> None:
            if len(drawn) == len(shown):
                self._write(path, lambda _: reporting.write(work, title, drawn, path))
                return
            drawn.append(reporting.drawn(shown[len(drawn)]))
            self._submit(path, lambda _: shown, draw_next)  # a breath between figures keeps the window live

        self._submit(path, partial(reporting.pictures, work), draw_next)
