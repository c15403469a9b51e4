"""A table that sorts, copies and scrolls through millions of rows, tied to the shared selection."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from foldgui.analyses.result import Table
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import tip
from foldgui.project.tables import as_text, cell_text

MOST_COPIED = 5_000_000  # cells
Role = Qt.ItemDataRole


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells on demand, so that showing a table costs nothing for the rows out of sight."""

    names: Sequence[str]
    length: int
    cells: Callable[[int, Any], Any]  # of a column, at some places
    keys: Callable[[int], np.ndarray]  # to sort a column by
    rows: np.ndarray | None = None  # the row number behind each place
    data: Dataset | None = None  # for the marks on rows
    digits: int = 6

    @staticmethod
    def of_table(table: Table, rows: np.ndarray | None = None) -> "Sheet":
        columns = [values if isinstance(values, np.ndarray) else np.array(values, object) for _, values in table]
        length = len(columns[0]) if columns else 0
        return Sheet(
            [name for name, _ in table], length, lambda column, at: columns[column][at], columns.__getitem__, rows
        )

    @staticmethod
    def of_data(data: Dataset, rows: np.ndarray | None = None) -> "Sheet":
        shown = np.arange(len(data)) if rows is None else rows

        def cells(place: int, at: Any) -> Any:
            column = data.columns[place]
            return (
                column.text(shown[at]) if isinstance(at, int) and column.kind != "number" else column.labels(shown[at])
            )

        return Sheet(
            [c.name for c in data.columns],
            len(shown),
            cells,
            lambda place: data.columns[place].values[shown],
            shown,
            data,
            10,
        )


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, workspace: Workspace) -> None:
        super().__init__(parent)
        self.sheet, self.order, self._workspace = Sheet.of_table([]), np.zeros(0, int), workspace

    def set_sheet(self, sheet: Sheet, order: np.ndarray | None = None) -> None:
        self.beginResetModel()
        self.sheet, self.order = sheet, np.arange(sheet.length) if order is None else order
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return self.sheet.length

    def columnCount(self, parent: Any = None) -> int:
        return len(self.sheet.names)

    def _row(self, place: int) -> int | None:
        return None if self.sheet.rows is None else int(self.sheet.rows[self.order[place]])

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.TextAlignmentRole):
            value = self.sheet.cells(index.column(), int(self.order[index.row()]))
            if role == Role.DisplayRole:
                return " " * isinstance(value, str) + brief(
                    cell_text(value, min(self.sheet.digits, 7) if isinstance(value, np.float32) else self.sheet.digits),
                    200,
                )
            return Qt.AlignmentFlag.AlignVCenter | (
                Qt.AlignmentFlag.AlignLeft if isinstance(value, str) else Qt.AlignmentFlag.AlignRight
            )
        if role in (Role.BackgroundRole, Role.ForegroundRole) and (row := self._row(index.row())) is not None:
            selection, data, look = self._workspace.selection, self.sheet.data, self._workspace.look
            if role == Role.BackgroundRole and selection is not None and row < len(selection) and selection[row]:
                return look.colour("accent", 0.2)
            if role == Role.ForegroundRole and data is not None and data.left_out[row]:
                return look.colour("soft", 0.8)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role in (Role.DisplayRole, Role.ToolTipRole) and section < len(self.sheet.names):
                return (brief if role == Role.DisplayRole else tip)(self.sheet.names[section])
        elif (
            role == Role.DisplayRole
            and (data := self.sheet.data) is not None
            and (row := self._row(section)) is not None
        ):
            return f"{row + 1} {tr('left out') if data.left_out[row] else tr('test') if data.test[row] else ''}"
        return None


class Grid(QTableView):
    picked = Signal(int)  # a place in the sheet, by a double click or Enter

    def __init__(self, workspace: Workspace, jobs: Jobs, selects: bool = True) -> None:
        super().__init__()
        self._workspace, self._jobs, self._selects, self._selecting = workspace, jobs, selects, False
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
        self._sorted: tuple[int, bool] | None = None

    def show_sheet(self, sheet: Sheet) -> None:
        same_columns, scrolled = list(sheet.names) == list(self.cells.sheet.names), self.verticalScrollBar().value()
        self._jobs.cancel(self)
        self._sorted = None
        self.horizontalHeader().setSortIndicatorShown(False)
        metrics = QFontMetrics(self.font())
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        self.verticalHeader().setVisible(sheet.data is not None)
        if (data := sheet.data) is not None:  # Qt would measure only the first rows
            marks = (tr("test") * bool(data.test.any()), tr("left out") * bool(data.left_out.any()))
            self.verticalHeader().setFixedWidth(max(metrics.horizontalAdvance(f"{len(data)} {m}") for m in marks) + 18)
        self.cells.set_sheet(sheet)
        self.updateGeometries()
        for place, name in enumerate(sheet.names[:60]):
            texts = [
                brief(name, 30) + "  ",
                *(
                    self.cells.data(self.cells.index(row, place))
                    for row in range(min(sheet.length, 25 if len(sheet.names) < 12 else 8))
                ),
            ]
            self.setColumnWidth(place, min(max(map(metrics.horizontalAdvance, texts)) + 20, 300))
        if same_columns:
            self.verticalScrollBar().setValue(scrolled)

    def _sort(self, column: int) -> None:
        sheet, falling = self.cells.sheet, self._sorted == (column, False)
        self._sorted = (column, falling)

        def ordered(_: Any) -> np.ndarray:
            keys = sheet.keys(column)
            if falling and keys.dtype.kind == "f":
                return np.argsort(-keys, kind="stable")  # keeps the gaps last
            return np.argsort(keys.astype(str) if keys.dtype == object else keys, kind="stable")[
                :: -1 if falling else 1
            ]

        def show(order: np.ndarray) -> None:
            self.cells.set_sheet(sheet, order)
            self.horizontalHeader().setSortIndicatorShown(True)
            self.horizontalHeader().setSortIndicator(
                column, Qt.SortOrder.DescendingOrder if falling else Qt.SortOrder.AscendingOrder
            )

        self._jobs.submit(self, Request(tr("Sorting"), ordered, show, self._workspace.refused.emit))

    def _activated(self, index: QModelIndex) -> None:
        self.picked.emit(int(self.cells.order[index.row()]))

    def _chosen(self) -> tuple[np.ndarray, np.ndarray]:
        """The places and the columns of the cells that the user has marked."""
        rows, columns = np.zeros(self.cells.rowCount(), bool), np.zeros(self.cells.columnCount(), bool)
        marked = self.selectionModel().selection()
        for block in map(marked.at, range(marked.count())):
            rows[block.top() : block.bottom() + 1] = columns[block.left() : block.right() + 1] = True
        return self.cells.order[rows], np.flatnonzero(columns)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self.viewport().update()
        if self._selects and (rows := self.cells.sheet.rows) is not None and not self._selecting:
            self._selecting = True
            self._workspace.select(rows[self._chosen()[0]])
            self._selecting = False

    def _follow_selection(self) -> None:
        selection, rows = self._workspace.selection, self.cells.sheet.rows
        if not self._selecting and self._selects:
            self._selecting = True
            self.clearSelection()
            self._selecting = False
            if (
                self.isVisible()
                and selection is not None
                and rows is not None
                and len(rows)
                and rows.max() < len(selection)
            ):
                self.scrollTo(
                    self.cells.index(int(selection[rows[self.cells.order]].argmax()), max(self.columnAt(0), 0))
                )
        self.viewport().update()

    def copy(self) -> None:
        """The marked cells under their names; all, if none is marked."""
        sheet, (places, columns) = self.cells.sheet, self._chosen()
        if not len(places):
            places, columns = self.cells.order, np.arange(len(sheet.names))
        if len(places) * len(columns) > MOST_COPIED:
            self._workspace.told.emit(tr("That is too much for the clipboard. Export it as a file."))
            return

        def text(_: Any) -> str:
            return as_text([(sheet.names[column], sheet.cells(column, places)) for column in columns])

        self._jobs.submit(
            "copy", Request(tr("Copying"), text, QApplication.clipboard().setText, self._workspace.refused.emit)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
