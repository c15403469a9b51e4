"""The board under the hand: it turns the pointer into effects."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from foldgui.gui.figure.board import Board
from foldgui.gui.figure.brush import Brush
from foldgui.gui.figure.plot import Plot
from foldgui.gui.figure.tooltip import tooltip
from foldgui.gui.figure.travel import Travel
from foldgui.views.effects import Effect, Select
from foldgui.views.picture import Chart, Picture

CLICK_TOLERANCE = 4  # pixels that a click may move
WHEEL_ZOOM = 0.9985  # for each unit of Qt's wheel angle; a notch of 120 shows a sixth less
STROKE_WIDTH = 10
ADDING_KEYS = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Pointer(NamedTuple):
    plot: Plot
    at: QPointF  # in the plot's pixels


class Follower(NamedTuple):
    """What a drag asks for while it goes on."""

    effect_at: Callable[[QPointF], Effect | None]
    acts_on_press: bool  # or only once the pointer has moved


@dataclass
class Drag:
    plot: Plot
    path: list[QPointF]  # in the plot's pixels
    follower: Follower | None = None  # None draws a lasso or a stroke
    moved: bool = False
    panning: bool = False


def _takes_lasso(plot: Plot) -> bool:
    return any(drawing.takes_lasso for drawing in plot.drawings())


class Figure(Board):
    """Left drags lasso, or move what can be moved. The wheel zooms, other buttons pan, a double click resets.

    Of the layers under the pointer, the topmost that answers has its way.
    """

    asked = Signal(object, bool)  # an effect, and whether it is part of a drag that goes on
    released = Signal()
    menu_wanted = Signal(object)

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.tool = "select"  # or, where a chart can be painted, "add", "move" or "erase"
        self.label = ""  # the class of added rows
        self._drag: Drag | None = None
        self.travel = Travel(self)
        self.setAcceptDrops(False)  # the window takes dropped files
        self.setMinimumSize(160, 90)

    def show_picture(self, picture: Picture, hold: bool = False) -> None:
        self.travel.head_for(picture)
        super().show_picture(picture, hold)

    def chart_on_show(self, index: int) -> Chart:
        return self.travel.now(super().chart_on_show(index))

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None and self._drag.follower is not None

    def _pointer(self, position: QPointF) -> Pointer | None:
        """None outside the charts."""
        for plot in self.plots:
            if plot.geometry().contains(position):
                return Pointer(plot, plot.local(position))
        return None

    def _follower(self, plot: Plot, start: QPointF) -> Follower | None:
        """What a left drag from `start` does, unless it is a lasso or a stroke."""
        frame = plot.frame
        paint = plot.chart.paint
        turn = plot.chart.turn

        def values(at: QPointF) -> tuple[float, float]:
            return frame.values_inside(at.x(), at.y())

        if paint and self.tool != "select":
            brush = Brush(plot, start, self.label, lambda at: paint(*values(at)), lambda: self.picture.data)
            tools = {"add": brush.add, "move": brush.move, "erase": brush.erase}
            return Follower(tools[self.tool], acts_on_press=True)
        offered = (drawing.handle(start) for drawing in reversed(plot.drawings()))
        handles = [handle for handle in offered if handle]
        if handles:
            handle = min(handles, key=lambda handle: handle.anywhere)  # one that is under the pointer comes first
            return Follower(lambda at: handle.move(*values(at)), acts_on_press=handle.anywhere or paint is not None)
        if turn:
            return Follower(lambda at: turn(at.x() - start.x(), at.y() - start.y()), acts_on_press=False)
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event.position())
        if not pointer:
            return
        plot, at = pointer
        if event.button() != Qt.MouseButton.LeftButton:
            self._drag = Drag(plot, [at], panning=True)
            return
        follower = self._follower(plot, at)
        self._drag = Drag(plot, [at], follower)
        if follower and follower.acts_on_press:
            self._emit(follower.effect_at(at), ongoing=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if not drag:
            self._hover(event.position())
            return
        at = drag.plot.local(event.position())
        if (at - drag.path[0]).manhattanLength() > CLICK_TOLERANCE:
            drag.moved = True
        if drag.moved and drag.panning and drag.plot.chart.can_zoom:
            drag.plot.pan(drag.path[-1] - at)
        elif drag.moved and drag.follower:
            self._emit(drag.follower.effect_at(at), ongoing=True)
        drag.path.append(at)
        if not drag.follower:
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag is None:
            return
        self._drag = None
        add = bool(event.modifiers() & ADDING_KEYS)
        plot = drag.plot
        if drag.panning:
            if not drag.moved:
                self.menu_wanted.emit(event.globalPosition().toPoint())
        elif drag.follower:
            self.released.emit()
            self.arrange()
        elif plot.chart.stroke:
            x = plot.frame.x.value(np.array([point.x() for point in drag.path]))
            y = plot.frame.y.value(np.array([point.y() for point in drag.path]))
            self._emit(plot.chart.stroke(np.column_stack([x, y])))
        elif drag.moved:
            self._lasso(plot, QPolygonF(drag.path), add)
        else:
            self._click(plot, drag.path[0], add)
        self.viewport().update()

    def _lasso(self, plot: Plot, lasso: QPolygonF, add: bool) -> None:
        rows = [drawing.rows_within(lasso) for drawing in plot.drawings() if drawing.takes_lasso]
        if rows:
            self._emit(Select(np.concatenate(rows), add))

    def _click(self, plot: Plot, at: QPointF, add: bool) -> None:
        for drawing in reversed(plot.drawings()):
            if click := drawing.click(at):
                self._emit(click.effect)
                if click.row is not None:
                    self._emit(Select(np.array([click.row]), add))
                if click.rows is not None:
                    self._emit(Select(click.rows, add))
                return
        if not add and _takes_lasso(plot):  # a click on nothing is an empty lasso
            self._emit(Select(np.zeros(0, int)))

    def _emit(self, effect: Effect | None, ongoing: bool = False) -> None:
        if effect is not None:
            self.asked.emit(effect, ongoing)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event.position())
        if pointer and pointer.plot.zoomed:
            pointer.plot.reset_zoom()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        pointer = self._pointer(event.position())
        if pointer and pointer.plot.chart.can_zoom:
            pointer.plot.zoom(WHEEL_ZOOM ** event.angleDelta().y(), pointer.at)

    def _hover(self, position: QPointF) -> None:
        self.viewport().setCursor(self._cursor_shape(position))
        if QToolTip.isVisible():
            QToolTip.showText(self.mapToGlobal(position.toPoint()), self.tip(position), self)

    def _cursor_shape(self, position: QPointF) -> Qt.CursorShape:
        if pointer := self._pointer(position):
            chart = pointer.plot.chart
            if chart.stroke or (chart.paint and self.tool != "select"):
                return Qt.CursorShape.CrossCursor
            if self._follower(pointer.plot, pointer.at):
                return Qt.CursorShape.OpenHandCursor
        return Qt.CursorShape.ArrowCursor

    def tip(self, position: QPointF) -> str:
        """What there is to say of the point under the pointer, as rich text."""
        if pointer := self._pointer(position):
            for drawing in reversed(pointer.plot.drawings()):
                if hover := drawing.hover(pointer.at):
                    return tooltip(hover, self.picture.data)
        return ""

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.tip(QPointF(event.pos())), self)
            return True
        return bool(super().viewportEvent(event))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        """The stroke or the lasso that is being drawn."""
        drag = self._drag
        if not drag or not drag.moved or drag.follower or drag.panning:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-drag.plot.local(QPointF()))
        if drag.plot.chart.stroke:
            painter.setPen(self.look.pen("ink", STROKE_WIDTH))
            painter.drawPolyline(QPolygonF(drag.path))
        elif _takes_lasso(drag.plot):
            painter.setPen(self.look.pen("accent", width=1.5))
            painter.setBrush(self.look.colour("accent", opacity=0.12))
            painter.drawPolygon(QPolygonF(drag.path))
