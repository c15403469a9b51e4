"""The cells of a table, and Qt's model of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from foldgui.analyses.result import Table
from foldgui.base.text import brief, tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.gui.figure.collation import shown_order
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import tip
from foldgui.project.tables import cell_text

Role = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex

DATA_DIGITS = 10
FLOAT32_DIGITS = 7  # more would show its rounding error
LONGEST_CELL = 200  # characters

_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemNeverHasChildren
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable


def in_shown_order(column: Column) -> Column:
    """With its classes coded in the order in which they are shown."""
    levels = tuple(column.levels[code] for code in shown_order(column.levels))
    return column if levels == column.levels else replace(column.holding(column.codes_in(levels)), levels=levels)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells on demand, so that showing a table costs nothing for the rows out of sight."""

    names: Sequence[str]
    length: int
    cells: Callable[[int, np.ndarray], np.ndarray]  # of a column, at some indices
    keys: Callable[[int], np.ndarray]  # to sort a column by
    rows: np.ndarray | None = None  # the row number behind each index
    data: Dataset | None = None  # whose columns these are
    digits: int = 6

    @staticmethod
    def of_table(table: Table, rows: np.ndarray | None = None) -> "Sheet":
        columns = [values if isinstance(values, np.ndarray) else np.array(values, object) for _, values in table]
        return Sheet(
            names=[name for name, _ in table],
            length=len(columns[0]) if columns else 0,
            cells=lambda column, indices: columns[column][indices],
            keys=lambda column: columns[column],
            rows=rows,
        )

    @staticmethod
    def of_data(data: Dataset, rows: np.ndarray | None = None) -> "Sheet":
        shown = np.arange(len(data)) if rows is None else rows
        return Sheet(
            names=[column.name for column in data.columns],
            length=len(shown),
            cells=lambda column, indices: data.columns[column].labels(shown[indices]),
            keys=lambda column: in_shown_order(data.columns[column]).values[shown],
            rows=shown,
            data=data,
            digits=DATA_DIGITS,
        )

    def cell(self, column: int, index: int) -> object:
        """One cell, as a number or as text."""
        if self.data is not None and self.rows is not None and self.data.columns[column].kind != "number":
            return self.data.columns[column].text(self.rows[index])
        return self.cells(column, np.array([index]))[0]


class SheetModel(QAbstractTableModel):
    """`order` has the sheet's index for each position, from the top of the table down."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self.sheet = Sheet.of_table([])
        self.order = np.zeros(0, int)
        self.is_editable = False
        self._workspace = workspace

    def set_sheet(self, sheet: Sheet, order: np.ndarray | None = None) -> None:
        self.beginResetModel()
        self.sheet = sheet
        self.order = np.arange(sheet.length) if order is None else order
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self.sheet.length

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.sheet.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.is_editable else _READ_ONLY

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | Qt.AlignmentFlag | QColor | None:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            is_text = isinstance(self._cell(index.row(), index.column()), str)
            side = Qt.AlignmentFlag.AlignLeft if is_text else Qt.AlignmentFlag.AlignRight
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Role.BackgroundRole and self._is_selected(index.row()):
            return self._workspace.look.colour("accent", opacity=0.2)
        if role == Role.ForegroundRole and self._is_left_out(index.row()):
            return self._workspace.look.colour("soft", opacity=0.8)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if orientation == Qt.Orientation.Vertical:
            return self._row_heading(section) if role == Role.DisplayRole else None
        if section >= len(self.sheet.names):
            return None
        if role == Role.DisplayRole:
            return brief(self.sheet.names[section])
        if role == Role.ToolTipRole:
            return tip(self.sheet.names[section])
        return None

    def text(self, position: int, column: int) -> str:
        value = self._cell(position, column)
        digits = min(self.sheet.digits, FLOAT32_DIGITS) if isinstance(value, np.float32) else self.sheet.digits
        text = brief(cell_text(value, digits), LONGEST_CELL)
        return f" {text}" if isinstance(value, str) else text  # the space parts it from a number on its left

    def _cell(self, position: int, column: int) -> object:
        return self.sheet.cell(column, int(self.order[position]))

    def _row(self, position: int) -> int | None:
        return None if self.sheet.rows is None else int(self.sheet.rows[self.order[position]])

    def _is_selected(self, position: int) -> bool:
        row = self._row(position)
        selection = self._workspace.selection
        return row is not None and selection is not None and row < len(selection) and bool(selection[row])

    def _is_left_out(self, position: int) -> bool:
        row = self._row(position)
        return row is not None and self.sheet.data is not None and bool(self.sheet.data.left_out[row])

    def _row_heading(self, position: int) -> str | None:
        data = self.sheet.data
        if data is None:
            return None
        row = self._row(position)
        if row is None:
            return None
        mark = ""
        if data.left_out[row]:
            mark = tr("left out")
        elif data.test[row]:
            mark = tr("test")
        return f"{row + 1} {mark}"
