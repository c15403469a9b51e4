"""Small dialogs that mend the table: classes from the selection or from the rows' names, and a code for gaps."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QWidget,
)

from foldgui.base.problem import Problem
from foldgui.base.text import brief, listing, tr
from foldgui.data import gap_codes, name_parts
from foldgui.data.column import Column, free_name
from foldgui.data.dataset import OWN_CLASSES
from foldgui.data.name_parts import Part
from foldgui.gui.figure.collation import shown_order
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, label, literal
from foldgui.gui.widgets.cell_editor import typed_number
from foldgui.gui.widgets.grid import Grid, Sheet
from foldgui.project.work import Work

Buttons = QDialogButtonBox.StandardButton

PREVIEWED_ROWS = 500  # spread over the table; enough to show every class of any size that could be learned
WIDTH = 58  # digits


class MendingDialog(QDialog):
    """OK makes one edit. If that is refused, the dialog stays open and says why."""

    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.workspace = workspace
        self.form = QFormLayout()
        self.remark = label("", "soft", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark.setMinimumHeight(3 * self.fontMetrics().lineSpacing())  # so that the buttons stay where they are
        self.buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(box(self.form, self.remark, self.buttons, down=True, margin=14, spacing=10))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * WIDTH))
        self._numbering = workspace.document.now.numbering
        workspace.changed.connect(self._give_way)

    def _give_way(self) -> None:
        """To other data, which a file that was being read may bring."""
        if self.workspace.document.now.numbering is not self._numbering:
            self.reject()

    def edited(self, work: Work) -> Work:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            work = self.edited(self.workspace.work)
        except Problem as problem:
            self.remark.setText(str(problem))
            return
        super().accept()
        self.workspace.edit(lambda _: work)


class _ClassesDialog(MendingDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, title: str, column: str) -> None:
        super().__init__(parent, workspace, title)
        self.column = QLineEdit(column)
        self.as_target = QCheckBox()
        self.column.textChanged.connect(self.refresh)

    def add_column_rows(self) -> None:
        self.form.addRow(tr("In the column"), self.column)
        self.form.addRow(self.as_target)

    @property
    def column_name(self) -> str:
        return self.column.text().strip()

    def refresh(self) -> None:
        target = self.workspace.data.target
        self.as_target.setVisible(target is not None and target.name != self.column_name)
        if target:
            self.as_target.setText(literal(tr("Make it the target, in place of {name}", name=brief(target.name, 20))))

    def targeted(self, work: Work) -> Work:
        is_wanted = self.as_target.isChecked() and not self.as_target.isHidden()
        return work.regrouped("with_role", [self.column_name], "target") if is_wanted else work


class SelectionClassDialog(_ClassesDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, rows: list[int]) -> None:
        data = workspace.data
        made = [edit.cells[1] for edit in workspace.work.recipe.edits if edit.name == "with_class"]
        column = made[-1] if made else free_name(tr(OWN_CLASSES), [column.name for column in data.columns])
        super().__init__(parent, workspace, tr("Make a class from the selection"), column)
        self._rows = rows
        known = data.column(column).levels if data.has(column) else ()
        names = (tr("Class {number}", number=number) for number in range(1, len(known) + 2))
        self.name = QLineEdit(next(name for name in names if name not in known))
        self.name.selectAll()
        self.form.addRow(tr("Name of the class"), self.name)
        self.add_column_rows()
        self.refresh()
        self.name.setFocus()

    def refresh(self) -> None:
        super().refresh()
        data = self.workspace.data
        levels = data.column(self.column_name).levels if data.has(self.column_name) else ()
        n = len(self._rows)
        if levels:
            names = listing(levels[code] for code in shown_order(levels))
            text = tr("For {n:,} selected {n:row|rows}. The column has {names} so far.", n=n, names=names)
        else:
            text = tr("For {n:,} selected {n:row|rows}. To add another class, select other rows and come back.", n=n)
        self.remark.setText(text)

    def edited(self, work: Work) -> Work:
        return self.targeted(work.regrouped("with_class", self._rows, self.name.text().strip(), self.column_name))


class NameClassesDialog(_ClassesDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, jobs: Jobs, names: Column) -> None:
        column = free_name(tr(OWN_CLASSES), [column.name for column in workspace.data.columns])
        super().__init__(parent, workspace, tr("Make classes from the row names"), column)
        n_rows = len(names.values)
        rows = np.linspace(0, n_rows - 1, min(n_rows, PREVIEWED_ROWS)).round().astype(int)
        self._heading = names.name
        self._names = [names.text(row) for row in rows]
        self._parts = name_parts.parts_offered(self._names) or [name_parts.STEM]
        self.part = QComboBox()
        self.part.addItems([_title_of(part) for part in self._parts])
        self.part.currentIndexChanged.connect(self.refresh)
        self.preview = Grid(workspace, jobs, selects=False)
        self.preview.horizontalHeader().setSectionsClickable(False)
        self.preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.form.addRow(tr("Part of the name"), self.part)
        self.add_column_rows()
        self.form.addRow(self.preview)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        classes = [name_parts.part_of(name, self._parts[self.part.currentIndex()]) for name in self._names]
        firsts = {name: row for row, name in reversed(list(enumerate(classes)))}
        rows = list(dict.fromkeys([*sorted(firsts.values()), *range(len(classes))]))  # one of each class on top
        names_shown = [self._names[row] for row in rows]
        classes_shown = [classes[row] for row in rows]
        self.preview.show_sheet(Sheet.of_table([(self._heading, names_shown), (self.column_name, classes_shown)]))
        sizes = Counter(filter(None, classes))
        found = sorted(sizes)
        found = [found[index] for index in shown_order(found)]
        if len(self._names) == len(self.workspace.data):
            names = listing(f"{brief(name, 16)} ({sizes[name]})" for name in found)
            text = tr("{n:,} {n:class|classes}: {names}.", n=len(found), names=names)
        else:
            text = tr("In a sample of the rows: {names}.", names=listing(brief(name, 16) for name in found))
        if self.workspace.data.has(self.column_name):
            text = tr("This replaces what {name} holds now.", name=brief(self.column_name))
        self.remark.setText(text)

    def edited(self, work: Work) -> Work:
        part = self._parts[self.part.currentIndex()]
        return self.targeted(work.regrouped("with_class_from_names", part, self.column_name))


def _title_of(part: Part) -> str:
    if part == name_parts.STEM:
        return tr("All but the number at the end")
    if isinstance(part, str):
        return tr("The first letters")
    return tr("The last piece") if part < 0 else tr("Piece {number}", number=part + 1)


class GapCodeDialog(MendingDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, jobs: Jobs, columns: Sequence[Column]) -> None:
        super().__init__(parent, workspace, tr("Declare a code for gaps"))
        self._jobs = jobs
        # Among all columns, 99 is a code in the answers, and still the number of a person.
        self._columns = [column for column in columns if column.role != "id"] or columns
        self.code = QLineEdit(placeholderText="9999")
        self.code.textChanged.connect(self._count)
        self.form.addRow(tr("This value means “missing”"), self.code)
        self.finished.connect(lambda: jobs.cancel("gap-code"))
        self._count()

    def _declared(self) -> tuple[Sequence[Column], float | str]:
        """A word is the code of the columns that hold words, and of no others."""
        text = self.code.text().strip()
        number = typed_number(text, self.workspace.data)
        worded = [column for column in self._columns if column.kind != "number"]
        if isinstance(number, float) and len(worded) < len(self._columns):
            return self._columns, number
        return worded or self._columns, text

    def _count(self) -> None:
        columns, code = self._declared()
        names = listing((column.name for column in columns), 3)

        def show(n: int) -> None:
            self.remark.setText(tr("{n:,} {n:cell|cells} of {names} will be {n:a gap|gaps}.", n=n, names=names))

        self._jobs.cancel("gap-code")
        if code == "":
            self.remark.setText(tr("In {names}, and in files of test rows or rows to predict.", names=names))
        else:
            request = Request(work=lambda _: gap_codes.count(columns, code), done=show, failed=lambda _: None)
            self._jobs.submit("gap-code", request)

    def edited(self, work: Work) -> Work:
        columns, code = self._declared()
        return work.regrouped("with_gap_code", [column.name for column in columns], code)
