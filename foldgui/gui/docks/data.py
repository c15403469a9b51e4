"""The Data dock: how the file was read, and each column's kind and role."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QItemSelectionModel, QModelIndex, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSizePolicy,
    QTableView,
)

from foldgui.base.text import brief, tr
from foldgui.data.arrays import gap_counts
from foldgui.data.column import KINDS, ROLES, Column
from foldgui.data.dataset import GAP_RULES, Dataset
from foldgui.data.relations import BY_COLUMN, GROUPINGS
from foldgui.data.samples import credit_of
from foldgui.gui.docks.dock import Dock
from foldgui.gui.figure.look import Look
from foldgui.gui.state.commands import Command
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, button, configured, holding, label, tip
from foldgui.gui.widgets.dialogs import RenameDialog
from foldgui.gui.widgets.mending import GapCodeDialog
from foldgui.gui.widgets.sheet import Index, in_shown_order
from foldgui.methods.validation import MOST_CLASSES
from foldgui.views import style

SHARES = (0.2, 0.25, 0.3, 0.5)
SPARK_ROWS = 5000  # that a small histogram looks at
FEW_COLUMNS = 12  # so many are all in sight, and the search waits for Ctrl+F
SIGNS = {"number": "#", "category": "C", "text": "T", "date": "D"}
Role = Qt.ItemDataRole
NAME, KIND, GAPS, ROLE = range(4)


def spark(column: Column, look: Look) -> QPixmap:
    values = column.values[:: max(len(column.values) // SPARK_ROWS, 1)]
    if column.kind != "number":
        counts = np.bincount(values[values >= 0])[:12]
    else:
        values = values[np.isfinite(values)].astype(np.float64)
        if column.log_shift is not None:
            values = np.log10(values[values > -column.log_shift] + column.log_shift)
        shares = (values / 2 - values.min(initial=np.inf) / 2) / ((np.ptp(values / 2) if len(values) else 0) or 1)
        counts = np.bincount((shares * 11.999).astype(int), minlength=12)
    pixmap = QPixmap(108, 48)
    plain = style.MAIN if column.role in ("feature", "target") else style.GREY
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        for index, share in enumerate(counts / max(counts.max(initial=0), 1)):
            width = pixmap.width() / len(counts)
            height = max(45 * share, 3 * (share > 0))  # a bar with any row at all can be seen
            bar = QRectF(width * index, 48 - height, width - 2, height)
            painter.fillRect(bar, look.colour(index if column.role == "target" and column.levels else plain))
    pixmap.setDevicePixelRatio(3)
    return pixmap


class ColumnsModel(QAbstractTableModel):
    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.columns: tuple[Column, ...] = ()
        self._gaps: dict[str, int] = {}  # by the name of a column
        self._sparks: dict[int, QPixmap] = {}

    def set_columns(self, columns: tuple[Column, ...]) -> None:
        begin, end = self.beginResetModel, self.endResetModel
        if [c.name for c in columns] == [c.name for c in self.columns]:  # then the marks and the scrolling stay
            begin, end = self.layoutAboutToBeChanged.emit, self.layoutChanged.emit
        begin()
        self.columns = columns
        self._sparks = {}
        end()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.columns)

    def columnCount(self, parent: Any = None) -> int:
        return 4

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        wanted = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return (tr("Column"), "", tr("Gaps"), tr("Role"))[section] if wanted else None

    def set_gaps(self, gaps: dict[str, int]) -> None:
        self._gaps = gaps
        if self.columns:
            self.dataChanged.emit(self.index(0, GAPS), self.index(len(self.columns) - 1, GAPS))

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        column = self.columns[index.row()]
        part = index.column()
        if role == Role.DisplayRole:
            if part == GAPS:
                return f"{gaps:,}" if (gaps := self._gaps.get(column.name, 0)) else ""
            sign = SIGNS[column.kind] if column.log_shift is None else "lg"
            return (brief(column.name), sign, "", f"{tr(ROLES[column.role])} ▾")[part]
        if role == Role.DecorationRole and part == NAME:
            if index.row() not in self._sparks:
                self._sparks[index.row()] = spark(column, self._workspace.look)
            return self._sparks[index.row()]
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            missing = tr("{n:,} {n:gap|gaps}", n=self._gaps.get(column.name, 0))
            text = f"{column.name}\n{tr(KINDS[column.kind])} · {tr(ROLES[column.role])} · {missing}"
            return tip(text) if role == Role.ToolTipRole else text
        if role == Role.ForegroundRole:
            if part == ROLE and column.role == "target":
                return self._workspace.look.colour(style.ACCENT)
            is_used = part in (NAME, ROLE) and column.role in ("feature", "target")
            return self._workspace.look.colour(style.INK if is_used else style.SOFT)
        if role == Role.TextAlignmentRole and part != NAME:
            return Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        return None


class ColumnsView(QTableView):
    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """A click on the kind or role of a marked column opens the menu for all that are marked."""
        is_plain_click = isinstance(event, QMouseEvent) and event.modifiers() == Qt.KeyboardModifier.NoModifier
        if is_plain_click and index.column() in (KIND, ROLE) and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)


def _gaps_by_name(data: Dataset) -> dict[str, int]:
    return {column.name: n for column, n in zip(data.columns, gap_counts(data.columns)) if n}


class DataDock(Dock):
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__("data", tr("Data"), workspace, jobs)
        self.title = label(tr("Data"), "heading")
        self.size_line = label("", "soft", wrap=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.notes = configured(QPlainTextEdit(), readOnly=True, accessibleName=tr("How the file was read"))
        self.notes.setTabChangesFocus(True)
        self.notes.setObjectName("soft")
        # Otherwise the two scroll bars can make room for each other in turn, for ever.
        self.notes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.notes.document().setDocumentMargin(0)
        self.options = button(tr("Import options…"), lambda: workspace.ask_for(Command.IMPORT_OPTIONS))
        self.model = ColumnsModel(self, workspace)
        self.join = button(tr("Join a file…"), lambda: workspace.ask_for(Command.JOIN))
        self.join.setToolTip(tip(tr("Adds the columns of a second file, such as groups or doses, matched by ID.")))
        self.search = configured(QLineEdit(clearButtonEnabled=True), accessibleName=tr("Find columns"))
        self.search.setPlaceholderText(tr("Find columns; Enter marks them"))
        self.search.textChanged.connect(self._list_columns)
        self.search.returnPressed.connect(self._mark_found)
        self.view = ColumnsView()
        self._set_up_view()
        self.test = QComboBox()
        self.gaps = QComboBox()
        self.grouping = QComboBox()
        self.grouping.setToolTip(
            tip(tr("Automatic finds replicates, copies and neighbours in time, and never splits them."))
        )
        lower = QFormLayout()
        self.gaps.addItems([tr(text) for text in GAP_RULES.values()])
        self.gaps.setToolTip(
            tip(tr("Automatic leaves such rows out if that costs at most a tenth of them, and else fills the gaps."))
        )
        for name, combo, act in (
            (tr("Test rows"), self.test, self._choose_test),
            (tr("Keep together"), self.grouping, self._choose_grouping),
            (tr("Rows with gaps"), self.gaps, self._choose_gaps),
        ):
            combo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            combo.setAccessibleName(name)
            combo.activated.connect(act)
            lower.addRow(name, combo)
        self.steps = button("", lambda: workspace.ask_for(Command.SHOW_PREPARE))
        self.steps.setStyleSheet("padding: 3px 6px")
        lower.addRow(tr("Prepare"), self.steps)
        lower.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for made in (self.options, self.join):
            made.setMinimumWidth(1)  # the dock may be narrower than the two
        upper = box(self.size_line, self.notes, box(self.options, self.join), self.search, down=True, spacing=4)
        upper.setContentsMargins(8, 0, 8, 6)
        lower.setContentsMargins(8, 6, 8, 6)
        lower.setSpacing(6)
        self.set_contents(holding(box(upper, self.view, lower, down=True, spacing=0, grow=1)), self.title)
        self._shown: tuple[Dataset, Look] | None = None
        self._document = workspace.document
        workspace.look_changed.connect(self.refresh_in_sight)

    def _set_up_view(self) -> None:
        view = self.view
        view.setModel(self.model)
        view.setAccessibleName(tr("Columns"))
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.verticalHeader().hide()
        header = view.horizontalHeader()
        header.setMinimumSectionSize(10)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        # A header that shares the selection walks every row to see if its section is selected.
        header.setSelectionModel(QItemSelectionModel(self.model, view))
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._pop_up)
        view.clicked.connect(self._clicked)
        view.activated.connect(self._activated)

    def refresh(self) -> None:
        data = self.workspace.data
        metrics = self.fontMetrics()
        if self._shown == (data, self.workspace.look):
            return
        self._shown = (data, self.workspace.look)
        if self._document is not self.workspace.document:
            self._document = self.workspace.document
            self.search.clear()
        self.title.setText(brief(data.name, 30))
        self.title.setToolTip(tip(data.name))
        tests = int((data.test & ~data.left_out).sum())
        self.notes.setPlainText("\n".join(filter(None, [*map(str, data.notes), credit_of(data)])))
        self.notes.setVisible(bool(data.notes or data.credit))
        self._fit_notes()
        n_steps = len(data.preprocessing)
        self.steps.setText(tr("{n} {n:step|steps}…", n=n_steps) if n_steps else tr("Add steps…"))
        self.options.setVisible(data.source is not None)
        self.search.setVisible(len(data.columns) > FEW_COLUMNS or bool(self.search.text()))
        self._list_columns()
        self.model.set_gaps({})
        self.jobs.submit(
            self, Request(work=lambda _: _gaps_by_name(data), done=self.model.set_gaps, failed=lambda _: None)
        )
        self.view.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        widest_role = max(metrics.horizontalAdvance(f"{tr(role)} ▾") for role in ROLES.values())
        for part, width in (
            (KIND, metrics.horizontalAdvance("lg") + 9),
            (GAPS, metrics.horizontalAdvance(tr("Gaps")) + 14),
            (ROLE, widest_role + 10),
        ):
            self.view.setColumnWidth(part, width)
        self.gaps.setCurrentIndex(list(GAP_RULES).index(data.gap_rule))
        self.grouping.clear()
        for how, text in GROUPINGS.items():
            if how not in BY_COLUMN or how == data.grouping.how:
                self.grouping.addItem(tr(text, name=brief(data.grouping.column, 20)), how)
        self.grouping.setCurrentIndex(self.grouping.findData(data.grouping.how))
        self.test.clear()
        shares = [tr("Hold out {share:.0%}", share=share) for share in SHARES]
        self.test.addItems([tr("None"), *shares, tr("From a file…"), tr("The selected rows")])
        if tests:
            self.test.addItem(tr("{n:,} {n:row|rows}", n=tests))
            self.test.setCurrentIndex(self.test.count() - 1)

    def begin_search(self) -> None:
        self.search.show()
        self.search.setFocus()
        self.search.selectAll()

    def _list_columns(self) -> None:
        """Those whose names hold every word that is searched for."""
        data = self.workspace.data
        found = data.columns
        words = self.search.text().casefold().split()
        for word in words:
            found = tuple(column for column in found if word in column.name.casefold())
        self.model.set_columns(found)
        used = len(data) - int(data.left_out.sum())
        if used == len(data):
            rows = tr("{n:,} {n:row|rows}", n=used)
        else:
            rows = tr("{n:,} of {rows:,} rows", n=used, rows=len(data))
        parts = [rows, tr("{n:,} {n:feature|features}", n=len(data.features))]
        if words:
            parts.append(tr("{n:,} found", n=len(found)))
        self.size_line.setText(" · ".join(parts))

    def _mark_found(self) -> None:
        self.view.setFocus()
        self.view.selectAll()

    def _fit_notes(self) -> None:
        metrics = self.fontMetrics()
        room = max(self.width() - 30, 100)
        text = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, self.notes.toPlainText())
        self.notes.setFixedHeight(min(text.height(), 5 * metrics.lineSpacing()) + 8)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._fit_notes()

    def _choose_test(self, index: int) -> None:
        self._shown = None
        if index <= len(SHARES):
            self.workspace.edit(lambda work: work.edited("with_split", (0.0, *SHARES)[index], 0))
        elif index == len(SHARES) + 1:
            self.workspace.ask_for(Command.TEST_FILE)
        elif index == len(SHARES) + 2:
            self.workspace.ask_for(Command.TEST_SELECTION)
        self.refresh()

    def _choose_grouping(self, index: int) -> None:
        how = self.grouping.itemData(index)
        if how != self.workspace.data.grouping.how:
            self.workspace.edit(lambda work: work.regrouped("with_grouping", how))

    def _choose_gaps(self, index: int) -> None:
        self.workspace.edit(lambda work: work.edited("with_gap_rule", list(GAP_RULES)[index]))

    def _clicked(self, index: QModelIndex) -> None:
        is_marking = QGuiApplication.keyboardModifiers() != Qt.KeyboardModifier.NoModifier
        if index.column() in (KIND, ROLE) and not is_marking:
            self._activated(index)

    def _activated(self, index: QModelIndex) -> None:
        self._pop_up(self.view.visualRect(index).bottomLeft())

    def _pop_up(self, at: QPoint) -> None:
        if menu := self.menu():
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(self.view.viewport().mapToGlobal(at))

    def menu(self) -> QMenu | None:
        """What can be done to the marked columns."""
        marked = self.view.selectionModel().selection()
        blocks = list(map(marked.at, range(marked.count())))
        chosen = [column for block in blocks for column in self.model.columns[block.top() : block.bottom() + 1]]
        if not chosen:
            return None
        menu = QMenu(self)

        def offer(text: str, on: bool, edit: str, value: Any, columns: list[Column] = chosen) -> None:
            action = menu.addAction(text)
            action.setCheckable(True)
            action.setChecked(on)
            action.triggered.connect(partial(self._edit, edit, [column.name for column in columns], value))

        one_hot = any(column.kind != "number" for column in chosen)
        for role, text in ROLES.items():
            shown = tr("Feature (one-hot)") if role == "feature" and one_hot else tr(text)
            offer(shown, all(column.role == role for column in chosen), "with_role", role)
        menu.addSeparator()
        for kind, text in KINDS.items():
            offer(tr(text), all(column.kind == kind for column in chosen), "with_kind", kind)
        menu.addSeparator()
        numbers = [column for column in chosen if column.kind == "number"]
        if numbers := [column for column in numbers if column.role == "feature"] or numbers:
            logged = all(column.log_shift is not None for column in numbers)
            offer(tr("Take the logarithm"), logged, "with_log", not logged, numbers)
        menu.addAction(tr("Declare a code for gaps") + "…", partial(self._declare_gap_code, chosen))
        if chosen == [self.workspace.data.row_names]:
            from_names = partial(self.workspace.ask_for, Command.NAME_CLASSES)
            menu.addAction(tr("Make classes from the row names") + "…", from_names)
        if one_hot and len(chosen) == 1 and len(chosen[0].levels) <= MOST_CLASSES:
            menu.addAction(tr("Rename or merge classes") + "…", partial(self._rename, chosen[0]))
        return menu

    def _rename(self, column: Column) -> None:
        RenameDialog(self, in_shown_order(column), partial(self._edit, "with_renamed", column.name)).open()

    def _declare_gap_code(self, columns: list[Column]) -> None:
        GapCodeDialog(self, self.workspace, self.jobs, columns).open()

    def _edit(self, edit: str, names: list[str] | str, value: Any, *_: Any) -> None:
        self.workspace.edit(lambda work: work.regrouped(edit, names, value))
