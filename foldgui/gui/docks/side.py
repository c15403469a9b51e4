"""The column beside a picture: a few settings, the rest under More, buttons, and the user's notes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QComboBox, QFrame, QPlainTextEdit, QScrollArea, QToolButton, QWidget

from foldgui.base.settings import Settings
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, button, configured, empty, holding, label
from foldgui.gui.widgets.form import Field, Form, Player
from foldgui.gui.widgets.steps import StepsEditor
from foldgui.gui.widgets.theme import icon
from foldgui.views.effects import Change
from foldgui.views.picture import Button, Picture
from foldgui.views.scene import AnyView, PanelPlan

WIDTH = 232  # pixels
LEAST_WIDTH = 210
MOST_CLASSES = 100  # that can be chosen to paint with


class Brushes(QWidget):
    """What the pointer does on a chart that can be painted."""

    chosen = Signal(str, str)  # the tool, and the class of new points

    def __init__(self) -> None:
        super().__init__()
        self.tools: dict[str, QToolButton] = {}
        self.classes = configured(QComboBox(), accessibleName=tr("Class"))
        group = QButtonGroup(self)
        for name, text in (("select", tr("Select")), ("add", tr("Add")), ("move", tr("Move")), ("erase", tr("Erase"))):
            made = self.tools[name] = configured(QToolButton(), text=text, checkable=True, checked=name == "select")
            made.setStyleSheet("padding: 3px 0px")
            made.toggled.connect(self._tell)
            group.addButton(made)
        self.classes.currentIndexChanged.connect(self._tell)
        self._labels: list[str] = []
        self.setLayout(
            box(label(tr("Points")), box(*self.tools.values(), spacing=0), self.classes, down=True, spacing=2)
        )

    def offer(self, data: Dataset) -> None:
        levels = list(data.target.levels[:MOST_CLASSES]) if data.target else []
        unused = (letter * length for length in count(1) for letter in ascii_uppercase)
        labels = [*levels, next(name for name in unused if name not in levels)]
        if labels != self._labels:
            current = self._labels[self.classes.currentIndex()] if self._labels else ""
            self._labels = labels
            with QSignalBlocker(self.classes):
                self.classes.clear()
                self.classes.addItems([*(brief(level, 20) for level in levels), tr("New class")])
                self.classes.setCurrentIndex(labels.index(current) if current in levels else 0)
        self._tell()

    def _tell(self) -> None:
        if tool := next((name for name, made in self.tools.items() if made.isChecked()), None):
            self.classes.setVisible(tool == "add" and len(self._labels) > 1)
            self.chosen.emit(tool, self._labels[self.classes.currentIndex()] if self._labels else "")


class Side(QScrollArea):
    asked = Signal(object, bool)

    def __init__(self, plan: PanelPlan[Any], workspace: Workspace) -> None:
        super().__init__()
        self._plan = plan
        self._workspace = workspace
        self._view: AnyView | None = None
        self._forms: list[Form] = []
        self._buttons: Sequence[Button] = ()
        self._ready = False
        self.more = configured(
            QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon), text=tr("More"), checkable=True
        )
        self.more.toggled.connect(self._unfold)
        self.brushes = Brushes()
        self.notes = configured(
            QPlainTextEdit(), placeholderText=tr("Notes for the report"), accessibleName=tr("Notes for the report")
        )
        self.notes.setTabChangesFocus(True)
        self.notes.setUndoRedoEnabled(False)
        self.notes.setFixedHeight(58)
        self.notes.installEventFilter(self)
        self.notes.textChanged.connect(self._noted)
        self.steps = StepsEditor() if any(view.edits_steps for view in plan.views) else None
        self._sight = box(down=True)
        self._rest = box(down=True)
        self.actions_box = box(down=True, spacing=4)
        parts = (self._sight, self.brushes, box(self.more, None), self._rest, self.actions_box, None, self.notes)
        if self.steps:
            self.steps.asked.connect(self.asked)
            self.steps.released.connect(workspace.seal)
            self.steps.refused.connect(workspace.refused)
        self.setWidget(holding(box(*filter(None, [self.steps]), *parts, down=True, margin=10, spacing=8)))
        self.brushes.hide()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def fields(self) -> dict[str, Field]:
        return {name: field for form in self._forms for name, field in form.fields.items()}

    def rebuild(self) -> None:
        self._view = None

    def _build(self, view: AnyView) -> None:
        in_sight, rest = self._plan.form_specs(view)
        self._view = view
        self._forms = [Form(in_sight), Form(rest)]
        for layout, form in zip((self._sight, self._rest), self._forms):
            empty(layout)
            layout.addWidget(form)
            form.chosen.connect(self._chosen)
            form.released.connect(self._workspace.seal)
            form.refused.connect(self._workspace.refused)
        self.more.setVisible(bool(rest))
        self.notes.setVisible(self._workspace.look.zoom == 1)  # nobody writes notes on a projector
        self._unfold(self.more.isChecked())
        brushes = self.brushes.minimumSizeHint().width() + 20 + self.verticalScrollBar().sizeHint().width()
        wanted = round(min(WIDTH * self._workspace.look.zoom, self.window().width() / 5))
        self.setFixedWidth(max(wanted, brushes, LEAST_WIDTH))
        self._chain_tabs()

    def _chain_tabs(self) -> None:
        """Fields are made after the rest, and would else come last in the tab order."""
        items = map(self.actions_box.itemAt, range(self.actions_box.count()))
        buttons = [item.widget() for item in items if item]
        stops: list[QWidget] = [self]
        for part in filter(
            None, [self.steps, *self._forms[:1], self.brushes, self.more, *self._forms[1:], *buttons, self.notes]
        ):
            for widget in [part, *part.findChildren(QWidget)]:
                if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is self.window():
                    stops.append(widget)
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)

    def _unfold(self, on: bool) -> None:
        self.more.setIcon(icon("down" if on else "forward"))
        self._forms[1].setVisible(on)

    def _chosen(self, name: str, value: object, ongoing: bool) -> None:
        self.asked.emit(Change({name: value}), ongoing)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:  # what was typed in one go is one step to undo
            self._workspace.seal()
        return super().eventFilter(watched, event)

    def _noted(self) -> None:
        text = self.notes.toPlainText()
        name = self._plan.name
        if text != self._workspace.work.notes.get(name, ""):
            self._workspace.edit(lambda work: replace(work, notes={**work.notes, name: text}), ongoing=True)

    def show_state(self, view: AnyView, groups: Sequence[Settings], picture: Picture, ready: bool) -> None:
        """`ready` says that the picture is up to date."""
        if view is not self._view:
            self._build(view)
        work = self._workspace.work
        for form in self._forms:
            form.show_values(groups, work.data, picture.automatic, picture.tops)
        for field in self.fields.values():
            if isinstance(field, Player):
                field.ready = ready
        if (note := work.notes.get(self._plan.name, "")) != self.notes.toPlainText():
            self.notes.setPlainText(note)
        if self.steps:
            self.steps.show_data(work.data)
        paintable = any(chart.paint for chart in picture.charts)
        self.brushes.setVisible(paintable)
        if paintable:
            self.brushes.offer(work.data)
        self.show_buttons(picture.buttons, ready)

    def show_buttons(self, buttons: Sequence[Button], ready: bool) -> None:
        if [one.label for one in buttons] != [one.label for one in self._buttons]:
            empty(self.actions_box)
            for index, one in enumerate(buttons):
                self.actions_box.addWidget(button(one.label, partial(self._press, index)))
            self._chain_tabs()
        self._buttons = buttons
        self._ready = ready

    def _press(self, index: int) -> None:
        if self._ready:
            self.asked.emit(self._buttons[index].effect, False)
        else:
            self._workspace.told.emit(tr("Wait until the picture is up to date."))
