"""The frame of every dock."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QRect, Signal
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QLayout, QWidget

from foldgui.base.text import tr
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, holding, tool


class Dock(QDockWidget):
    """A dock that does no work while it is hidden or behind another tab."""

    closed = Signal()
    manual = "data"  # its page in docs/

    def __init__(self, name: str, title: str, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(title.replace("&", "&&"))
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.workspace = workspace
        self.jobs = jobs
        self.in_sight = False
        self._moving = False
        self.visibilityChanged.connect(self._note_sight)
        workspace.changed.connect(self.refresh_in_sight)

    def set_contents(self, body: QWidget, *head: QWidget | QLayout) -> None:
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
            self.refresh_in_sight()
        else:
            self.rest()

    def refresh_in_sight(self) -> None:
        if self.in_sight and not self.workspace.is_empty:
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def rest(self) -> None:
        """It has gone out of sight."""
