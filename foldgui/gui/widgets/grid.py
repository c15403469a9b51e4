"""A table that sorts, copies and scrolls through millions of rows, tied to the shared selection."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from foldgui.base.progress import Progress
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.gui.figure.collation import shown_order
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.cell_editor import CellDelegate
from foldgui.gui.widgets.sheet import Sheet, SheetModel
from foldgui.project.tables import as_text

__all__ = ["Grid", "Sheet"]

MOST_COPIED = 5_000_000  # cells

# Columns are fitted to a sample of their cells, so that a large table opens as fast as a small one.
FITTED_COLUMNS = 60
SAMPLED_ROWS = 25
MANY_COLUMNS = 12
SAMPLED_ROWS_OF_MANY = 8
FITTED_NAME = 30  # characters

# In pixels.
ROW_PADDING = 6
ROW_HEADER_PADDING = 18
COLUMN_PADDING = 20
WIDEST_COLUMN = 300


class Sorting(NamedTuple):
    column: int
    descending: bool


class Marked(NamedTuple):
    """The cells that the user has marked."""

    indices: np.ndarray  # of their rows in the sheet, in the order shown
    columns: np.ndarray


def _sort_order(keys: np.ndarray, descending: bool) -> np.ndarray:
    """The (rows,) indices that sort (rows,) keys."""
    if descending and keys.dtype.kind == "f":
        return np.argsort(-keys, kind="stable")  # keeps the gaps last
    if keys.dtype == object:
        names, codes = np.unique(keys.astype(str), return_inverse=True)
        keys = np.argsort(shown_order(names.tolist()))[codes]
    order = np.argsort(keys, kind="stable")
    return order[::-1] if descending else order


class Grid(QTableView):
    picked = Signal(int)  # an index in the sheet, by a double click or Enter

    def __init__(self, workspace: Workspace, jobs: Jobs, selects: bool = True) -> None:
        super().__init__()
        self._workspace = workspace
        self._jobs = jobs
        self._selects = selects  # whether marking cells selects their rows everywhere
        self._selecting = False  # while it passes a selection on or takes one in, so that it does not answer itself
        self._sorting: Sorting | None = None
        self.cells = SheetModel(self, workspace)
        self.setModel(self.cells)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setAccessibleName(tr("Table"))
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setResizeContentsPrecision(0)
            # A header that shares the selection walks every cell to see if its section is selected.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.activated.connect(self._activated)
        workspace.selection_changed.connect(self._follow_selection)

    def show_sheet(self, sheet: Sheet) -> None:
        same_columns = list(sheet.names) == list(self.cells.sheet.names)
        scrolled = self.verticalScrollBar().value()
        self._jobs.cancel(self)
        self._sorting = None
        self.horizontalHeader().setSortIndicatorShown(False)
        self._fit_row_header(sheet.data)
        self.cells.set_sheet(sheet)
        self.updateGeometries()
        self._fit_columns(sheet)
        if same_columns:
            self.verticalScrollBar().setValue(scrolled)

    def show_changed(self, sheet: Sheet) -> None:
        """The same rows and columns with other values. The order, the marks and the scrolling stay."""
        self.cells.sheet = sheet
        self._fit_row_header(sheet.data)
        self.updateGeometries()
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def allow_edits(self) -> None:
        """For a grid that shows all the rows of the workspace's data."""
        self.cells.is_editable = True
        self.setItemDelegate(CellDelegate(self.cells, self._workspace))

    def _fit_row_header(self, data: Dataset | None) -> None:
        header = self.verticalHeader()
        metrics = QFontMetrics(self.font())
        header.setDefaultSectionSize(metrics.height() + ROW_PADDING)
        header.setVisible(data is not None)
        if data is None:
            return
        # Qt would measure only the first rows.
        marks = [tr("test") if data.test.any() else "", tr("left out") if data.left_out.any() else ""]
        widest = max(metrics.horizontalAdvance(f"{len(data)} {mark}") for mark in marks)
        header.setFixedWidth(widest + ROW_HEADER_PADDING)

    def _fit_columns(self, sheet: Sheet) -> None:
        metrics = QFontMetrics(self.font())
        sampled = SAMPLED_ROWS if len(sheet.names) < MANY_COLUMNS else SAMPLED_ROWS_OF_MANY
        rows = range(min(sheet.length, sampled))
        for column, name in enumerate(sheet.names[:FITTED_COLUMNS]):
            texts = [brief(name, FITTED_NAME) + "  ", *(self.cells.text(row, column) for row in rows)]
            widest = max(map(metrics.horizontalAdvance, texts))
            self.setColumnWidth(column, min(widest + COLUMN_PADDING, WIDEST_COLUMN))

    def _sort(self, column: int) -> None:
        sheet = self.cells.sheet
        descending = self._sorting == Sorting(column, descending=False)  # a second click turns it round
        self._sorting = Sorting(column, descending)

        def find_order(_: Progress) -> np.ndarray:
            return _sort_order(sheet.keys(column), descending)

        def show(order: np.ndarray) -> None:
            self.cells.set_sheet(self.cells.sheet, order)
            direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
            self.horizontalHeader().setSortIndicatorShown(True)
            self.horizontalHeader().setSortIndicator(column, direction)

        self._jobs.submit(
            self, Request(title=tr("Sorting"), work=find_order, done=show, failed=self._workspace.refused.emit)
        )

    def _activated(self, index: QModelIndex) -> None:
        self.picked.emit(int(self.cells.order[index.row()]))

    def _marked(self) -> Marked:
        rows = np.zeros(self.cells.rowCount(), bool)
        columns = np.zeros(self.cells.columnCount(), bool)
        blocks = self.selectionModel().selection()
        for block in map(blocks.at, range(blocks.count())):
            rows[block.top() : block.bottom() + 1] = True
            columns[block.left() : block.right() + 1] = True
        return Marked(self.cells.order[rows], np.flatnonzero(columns))

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self.viewport().update()
        if not self._selects or self._selecting:
            return
        rows = self.cells.sheet.rows
        if rows is not None:
            self._selecting = True
            self._workspace.select(rows[self._marked().indices])
            self._selecting = False

    def _follow_selection(self) -> None:
        if self._selects and not self._selecting:
            self._selecting = True
            self.clearSelection()
            self._selecting = False
            if self.isVisible():
                self._scroll_to_selection()
        self.viewport().update()

    def _scroll_to_selection(self) -> None:
        selection = self._workspace.selection
        rows = self.cells.sheet.rows
        if selection is None or rows is None or not len(rows):
            return
        if rows.max() >= len(selection):  # the sheet is of other data
            return
        first_selected = int(selection[rows[self.cells.order]].argmax())
        first_column_in_sight = max(self.columnAt(0), 0)
        self.scrollTo(self.cells.index(first_selected, first_column_in_sight))

    def copy(self) -> None:
        """The marked cells under their names; all, if none is marked."""
        sheet = self.cells.sheet
        indices, columns = self._marked()
        if not len(indices):
            indices = self.cells.order
            columns = np.arange(len(sheet.names))
        if len(indices) * len(columns) > MOST_COPIED:
            self._workspace.told.emit(tr("That is too much for the clipboard. Export it as a file."))
            return

        def text(_: Progress) -> str:
            return as_text([(sheet.names[column], sheet.cells(column, indices)) for column in columns])

        request = Request(
            title=tr("Copying"), work=text, done=QApplication.clipboard().setText, failed=self._workspace.refused.emit
        )
        self._jobs.submit("copy", request)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
