"""Dialogs: import options with their live preview, and small questions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.settings import Settings, specs
from foldgui.base.text import brief, sentences, tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.options import ImportOptions
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, configured, holding, label
from foldgui.gui.widgets.form import Form
from foldgui.gui.widgets.grid import Grid, Sheet

Buttons = QDialogButtonBox.StandardButton


def _ok_and_cancel(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class FormDialog(QDialog):
    """Edits one group of settings, and hands the result to `take`."""

    def __init__(self, parent: QWidget, title: str, settings: Settings, take: Callable[[Any], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.settings = settings
        self._take = take
        self.form = Form(specs(type(settings)).values())
        self.remark = label(wrap=True)
        self.form.chosen.connect(self._chosen)
        self.form.refused.connect(self._complain)
        self.buttons = _ok_and_cancel(self)
        self.lay_out()
        self.refresh()

    def lay_out(self) -> None:
        self.setLayout(box(self.form, self.remark, self.buttons, down=True, margin=14, spacing=10))
        self.setMinimumWidth(320)

    def refresh(self) -> None:
        self.form.show_values([self.settings])

    def _chosen(self, name: str, value: Any) -> None:
        self.settings = replace(self.settings, **{name: value})
        self.refresh()

    def _complain(self, problem: Problem) -> None:
        self.remark.setText(str(problem))

    def accept(self) -> None:
        self.buttons.setFocus()  # takes in what is still being typed
        super().accept()
        self._take(self.outcome())

    def outcome(self) -> Any:
        return self.settings


class ImportDialog(FormDialog):
    """Every guess is open to change, beside the table that it gives."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        jobs: Jobs,
        reading: Callable[[ImportOptions], Callable[[Progress], Dataset]],
        options: ImportOptions,
        take: Callable[[Dataset], None],
    ) -> None:
        """`reading` gives the work that reads the file with some options."""
        self._jobs = jobs
        self._reading = reading
        self.grid = Grid(workspace, jobs, selects=False)
        self._data: Dataset | None = None
        super().__init__(parent, tr("Import options"), options, take)
        self.finished.connect(self._forget)

    def lay_out(self) -> None:
        side = QScrollArea(widgetResizable=True)
        side.setFrameShape(QScrollArea.Shape.NoFrame)
        side.setWidget(holding(box(self.form, None, down=True, margin=4)))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 42))
        right = box(self.grid, self.remark, self.buttons, down=True, spacing=10, grow=0)
        self.setLayout(box(side, right, margin=12, spacing=12, grow=1))
        self.resize(1000, 560)

    def refresh(self) -> None:
        assert isinstance(self.settings, ImportOptions)
        self._show_form()
        self.buttons.button(Buttons.Ok).setEnabled(False)
        request = Request(
            title=tr("Reading"), work=self._reading(self.settings), done=self._preview, failed=self._refuse
        )
        self._jobs.submit("preview", request)

    def _show_form(self) -> None:
        source = self._data.source if self._data is not None else None
        self.form.show_values([self.settings], self._data, source.used.values() if source else None)

    def _preview(self, data: Dataset) -> None:
        self._data = data
        self._show_form()
        self.grid.show_sheet(Sheet.of_data(data))
        size = tr("{rows:,} rows and {columns:,} columns.", rows=len(data), columns=len(data.columns))
        self.remark.setText(sentences(size, *data.notes))
        self.buttons.button(Buttons.Ok).setEnabled(True)

    def _refuse(self, problem: Problem) -> None:
        self.grid.show_sheet(Sheet.of_table([]))
        self._complain(problem)

    def _forget(self) -> None:
        self._jobs.cancel("preview")
        self._jobs.cancel(self.grid)

    def outcome(self) -> Any:
        return self._data


class RenameDialog(QDialog):
    """The classes of a column, each open to a new name. `take` gets the names that changed."""

    def __init__(self, parent: QWidget, column: Column, take: Callable[[dict[str, str]], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Rename or merge classes"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._levels = column.levels
        self._take = take
        self.table = configured(QTableWidget(len(column.levels), 2), accessibleName=column.name)
        self.table.setHorizontalHeaderLabels([brief(column.name), tr("Rows")])
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        sizes = np.bincount(column.present, minlength=len(column.levels))
        for index, (level, size) in enumerate(zip(column.levels, sizes)):
            count = QTableWidgetItem(f"{size:,}")
            count.setFlags(Qt.ItemFlag.ItemIsEnabled)
            count.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.table.setItem(index, 0, QTableWidgetItem(level))
            self.table.setItem(index, 1, count)
        self.buttons = _ok_and_cancel(self)
        how = tr("Double-click a name to change it. Classes with the same name merge; an empty name makes gaps.")
        self.setLayout(box(label(how, wrap=True), self.table, self.buttons, down=True, margin=14, spacing=10, grow=1))
        self.resize(420, 400)

    def accept(self) -> None:
        self.buttons.setFocus()  # takes in what is still being typed
        names = {}
        for index, old in enumerate(self._levels):
            item = self.table.item(index, 0)
            if item and item.text().strip() != old:
                names[old] = item.text().strip()
        super().accept()
        if names:
            self._take(names)
