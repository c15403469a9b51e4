"""Typing into a cell of the data."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QToolTip, QWidget

from foldgui.base.problem import Problem
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.data.editing import Cell
from foldgui.data.readers import numbers
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import tip
from foldgui.gui.widgets.sheet import Index, SheetModel

_COMMITTING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


def typed_number(text: str, data: Dataset) -> Cell:
    """As a cell of the file would be read: a number, None for a gap, or else the text."""
    if text.lower() in numbers.GAPS:
        return None
    number = numbers.parse(text)
    if number is None or number.limit:
        return text
    uses_comma = data.source is not None and data.source.used.decimal == "comma"
    usual, other = (number.comma, number.point) if uses_comma else (number.point, number.comma)
    return other if usual is None else usual


class CellEditor(QLineEdit):
    def __init__(self, parent: QWidget, data: Dataset, row: int, name: str) -> None:
        super().__init__(parent)
        self.row = row
        self.name = name
        column = data.column(name)
        text = column.text(row)
        if column.kind == "number" and data.source is not None and data.source.used.decimal == "comma":
            text = text.replace(".", ",")  # or 1.234, changed in one digit, would be read as thousands
        self.setText(text)
        self.setAccessibleName(name)
        self.settled_text = self.text()  # which stands for what the cell holds


class CellDelegate(QStyledItemDelegate):
    """Each cell that is changed is one edit of the workspace. What is refused stays in the editor, to be mended."""

    def __init__(self, cells: SheetModel, workspace: Workspace) -> None:
        super().__init__(cells)
        self._cells = cells
        self._workspace = workspace

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        row = int(self._cells.order[index.row()])
        return CellEditor(parent, self._workspace.data, row, self._cells.sheet.names[index.column()])

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """It has the cell's whole value already, of which the table may show only a part."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, CellEditor)
        if problem := self._commit(editor):
            self._workspace.refused.emit(problem)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        is_commit = is_key and isinstance(event, QKeyEvent) and event.key() in _COMMITTING_KEYS
        if is_commit and isinstance(editor, CellEditor) and (problem := self._commit(editor)):
            QToolTip.showText(editor.mapToGlobal(editor.rect().bottomLeft()), tip(str(problem)), editor)
            self._workspace.told.emit(str(problem))
            return True
        return super().eventFilter(editor, event)

    def _commit(self, editor: CellEditor) -> Problem | None:
        work = self._workspace.work
        if editor.text() == editor.settled_text or self._cells.sheet.data is not work.data:
            return None
        column = work.data.column(editor.name)
        text = editor.text().strip()
        value = typed_number(text, work.data) if column.kind == "number" else text
        edit = work.edited if column.role == "feature" else work.regrouped
        try:
            edited = edit("with_cell", editor.row, editor.name, value)
        except Problem as problem:
            return problem
        editor.settled_text = editor.text()
        self._workspace.edit(lambda _: edited)
        is_new_class = column.kind == "category" and text and text not in column.levels
        self._workspace.told.emit(tr("“{name}” is a new class.", name=brief(text)) if is_new_class else "")
        return None
