"""The frame of every dock, and the two simple ones: the table and the selection."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QLayout, QStackedWidget, QWidget

from foldgui.base.text import brief, tr
from foldgui.gui.figure.figure import Figure
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, button, holding, label, tool
from foldgui.gui.widgets.grid import Grid, Sheet
from foldgui.views.effects import Select
from foldgui.views.panels.parts import row_gallery
from foldgui.views.picture import Picture

SHOWN_IMAGES = 24


class Dock(QDockWidget):
    """A dock that does no work while it is hidden or behind another tab."""

    closed = Signal()
    manual = "data"  # its page in docs/

    def __init__(self, name: str, title: str, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(title.replace("&", "&&"))
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.workspace, self.jobs, self.in_sight = workspace, jobs, False
        self._moving = False
        self.visibilityChanged.connect(self._note_sight)
        workspace.changed.connect(self._refresh_in_sight)

    def furnish(self, body: QWidget, *head: QWidget | QLayout) -> None:
        """`head` goes into the title bar, by whose empty part the dock is dragged."""
        floater = tool("float", tr("Float or dock this panel"), self._float)
        bar = box(*head, floater, tool("close", tr("Close this panel"), self.close), spacing=0, grow=0)
        bar.setContentsMargins(8, 0, 4, 0)
        self.setTitleBarWidget(holding(bar))
        self.setWidget(body)

    def _float(self) -> None:
        was = QRect(self.mapToGlobal(QPoint()), self.size())
        self.setFloating(not self.isFloating())
        if self.isFloating():  # or it would lie exactly over the next tab
            self.setGeometry(was.adjusted(60, 60, 60 - was.width() // 5, 60 - was.height() // 5))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isFloating():  # a title bar of our own leaves it without a frame
            with QPainter(self) as painter:
                painter.setPen(self.workspace.look.colour("soft"))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def bring_forward(self) -> None:
        self.show()
        self.raise_()
        # Qt turns to a tab on this event, which raise_ leaves out for a dock that is already on top.
        QCoreApplication.sendEvent(self, QEvent(QEvent.Type.ZOrderChange))

    @contextmanager
    def being_moved(self) -> Iterator[None]:
        """While Qt lays docks out anew, it shows each one for a moment."""
        self._moving = True
        try:
            yield
        finally:
            self._moving = False
            self._seen(self.in_sight)

    def _note_sight(self, visible: bool) -> None:
        self.in_sight = visible
        if not self._moving:
            self._seen(visible)

    def _seen(self, visible: bool) -> None:
        for part in (self.widget(), self.titleBarWidget()):
            if part:  # to Qt a dock behind another tab is visible, and the Tab key would walk into it
                part.setEnabled(visible)
        if visible:
            self._refresh_in_sight()
        else:
            self.rest()

    def _refresh_in_sight(self) -> None:
        if self.in_sight and not self.workspace.is_empty:
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def rest(self) -> None:
        """It has gone out of sight."""


class TableDock(Dock):
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__("table", tr("Table"), workspace, jobs)
        self.grid = Grid(workspace, jobs)
        self.furnish(self.grid, label(tr("Click a name to sort. Marked rows light up in every picture."), "soft"))

    def refresh(self) -> None:
        if self.grid.cells.sheet.data is not self.workspace.data:
            self.grid.show_sheet(Sheet.of_data(self.workspace.data))


class SelectionDock(Dock):
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__("selection", tr("Selection"), workspace, jobs)
        self.title = label(tr("Selection"), "heading")
        self.hint = label(
            tr("Click a point, or draw a lasso round some. They light up in every panel."), "soft", wrap=True
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(12)
        self.grid, self.pages = Grid(workspace, jobs, selects=False), QStackedWidget()
        self.figure = Figure(self.pages)
        self.figure.asked.connect(self._asked)
        for page in (self.hint, self.grid, self.figure):
            self.pages.addWidget(page)
        self.leave = button(tr("Leave out"), lambda: workspace.wanted.emit("leave-out"))
        self.bring = button(tr("Bring back"), lambda: workspace.wanted.emit("bring-back"))
        self.furnish(
            holding(box(self.pages, box(self.leave, self.bring, margin=6), down=True, spacing=0, grow=0)), self.title
        )
        self._shown: tuple[Any, ...] = ()
        workspace.selection_changed.connect(self._refresh_in_sight)
        workspace.look_changed.connect(self._refresh_in_sight)

    def _asked(self, effect: Select) -> None:
        self.workspace.select(effect.rows)

    def refresh(self) -> None:
        data, selection = self.workspace.data, self.workspace.selection
        now = (data, selection, self.workspace.look)
        if self._shown and all(new is old for new, old in zip(now, self._shown)):
            return
        self._shown = now
        rows = np.zeros(0, int) if selection is None else np.flatnonzero(selection)
        self.title.setText(tr("Selection: {n:,} {n:row|rows}", n=len(rows)) if len(rows) else tr("Selection"))
        self.leave.setEnabled(not data.left_out[rows].all())
        self.bring.setEnabled(bool((data.left_out[rows] if len(rows) else data.left_out).any()))
        self.bring.setText(tr("Bring back") if len(rows) else tr("Bring all back"))
        images = data.images is not None and len(rows) > 0
        self.pages.setCurrentWidget(self.figure if images else self.grid if len(rows) else self.hint)
        self.grid.show_sheet(Sheet.of_table([]) if images or not len(rows) else Sheet.of_data(data, rows))
        self.figure.set_look(self.workspace.look)
        shown = rows[:SHOWN_IMAGES]
        captions = [brief(data.target.text(row) if data.target else data.row_name(row)) for row in shown]
        self.figure.show_picture(Picture([row_gallery(data, shown, captions)] if images else []))
