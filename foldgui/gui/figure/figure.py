"""The board under the hand: it turns the pointer into effects."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from foldgui.base.text import brief, tr
from foldgui.data import painting
from foldgui.gui.figure.board import Board
from foldgui.gui.figure.frame import as_image
from foldgui.gui.figure.layers import as_argb, gallery_cells
from foldgui.gui.figure.plot import Plot
from foldgui.views.effects import Edit, Effect, Select
from foldgui.views.picture import Gallery, Heat, Points, Rule

SLOP = 4  # pixels that a click may move
BRUSH_STEP = 16  # pixels between two points of a painted stroke


@dataclass
class Drag:
    plot: Plot
    path: list[QPointF]  # in the plot's pixels
    follow: Callable[[QPointF], Effect | None] | None = None  # None draws a lasso or a stroke
    moved: bool = False
    panning: bool = False


class Figure(Board):
    """Left drags lasso, or move what can be moved. The wheel zooms, other buttons pan, a double click resets."""

    asked = Signal(object, bool)  # an effect, and whether it is part of a drag that goes on
    released = Signal()
    menu_wanted = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.tool, self.label = "select", ""  # what painting does, and with which class
        self._drag: Drag | None = None
        self.setAcceptDrops(False)  # the window takes dropped files
        self.setMinimumSize(160, 90)

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None and self._drag.follow is not None

    def _under(self, position: QPointF) -> tuple[Plot, QPointF] | None:
        return next(((plot, plot.local(position)) for plot in self.plots if plot.geometry().contains(position)), None)

    def _point(self, plot: Plot, at: QPointF, wanted: Callable[[Points], object]) -> tuple[Points, int] | None:
        for cloud in reversed(plot.clouds()):
            if wanted(cloud.points) and (index := cloud.nearest(at)) is not None:
                return cloud.points, index
        return None

    def _follower(self, plot: Plot, start: QPointF) -> Callable[[QPointF], Effect | None] | None:
        """What a drag from `start` does at each place, unless it is a lasso."""
        chart, frame = plot.chart, plot.frame

        def place(at: QPointF) -> tuple[float, float]:
            x, y = np.clip(at.x(), 0, frame.width), np.clip(at.y(), 0, frame.height)
            return float(frame.x.value(x)), float(frame.y.value(y))

        if chart.paint and self.tool != "select":
            values = chart.paint
            return self._painter(plot, start, lambda at: values(*place(at)))
        if (found := self._point(plot, start, lambda points: points.move)) and (move := found[0].move):
            return lambda at: move(found[1], *place(at))
        for rule in chart.layers:
            if isinstance(rule, Rule) and (slide := rule.move):
                return lambda at: slide(place(at)[0])
        if turn := chart.turn:
            return lambda at: turn(at.x() - start.x(), at.y() - start.y())
        return None

    def _painter(
        self, plot: Plot, start: QPointF, values: Callable[[QPointF], Any]
    ) -> Callable[[QPointF], Effect | None]:
        def row_at(at: QPointF) -> int | None:
            found = self._point(plot, at, lambda points: points.rows is not None)
            return None if found is None or found[0].rows is None else int(found[0].rows[found[1]])

        held, label, tool, dabs = row_at(start), self.label, self.tool, list[QPointF]()

        def follow(at: QPointF) -> Effect | None:
            shown = self.picture.data
            if tool == "add" and (not dabs or (at - dabs[-1]).manhattanLength() > BRUSH_STEP):
                dabs.append(at)
                return Edit(lambda work: work.with_data(painting.with_point(work.data, values(at), label)))
            if tool == "move" and held is not None:
                return Edit(lambda work: work.with_data(painting.with_moved(work.data, held, values(at))))
            if tool == "erase" and (row := row_at(at)) is not None:
                # Erasing renumbers the rows, so a picture of older data must not erase again.
                return Edit(
                    lambda work: work.with_data(painting.erased(shown, np.array([row]))) if work.data is shown else work
                )
            return None

        return follow

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (under := self._under(event.position())):
            return
        plot, at = under
        left = event.button() == Qt.MouseButton.LeftButton
        self._drag = Drag(plot, [at], self._follower(plot, at) if left else None, panning=not left)
        if self._drag.follow and (plot.chart.paint or any(isinstance(one, Rule) for one in plot.chart.layers)):
            self._emit(self._drag.follow(at), True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (drag := self._drag):
            self._point_at(event.position())
            return
        at = drag.plot.local(event.position())
        drag.moved = drag.moved or (at - drag.path[0]).manhattanLength() > SLOP
        if drag.panning and drag.moved and not drag.plot.chart.bare:
            frame, step = drag.plot.frame, drag.path[-1] - at
            drag.plot.zoomed = True
            drag.plot.box.translateBy(x=step.x() / frame.x.factor, y=step.y() / frame.y.factor)
        elif drag.follow and drag.moved:
            self._emit(drag.follow(at), True)
        drag.path.append(at)
        if not drag.follow:
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag is None:
            return
        add = bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))
        plot = drag.plot
        if drag.panning:
            if not drag.moved:
                self.menu_wanted.emit(event.globalPosition().toPoint())
        elif drag.follow:
            self.released.emit()
            self.arrange()
        elif plot.chart.stroke:
            x, y = np.array([point.toTuple() for point in drag.path]).T
            self._emit(plot.chart.stroke(np.column_stack([plot.frame.x.value(x), plot.frame.y.value(y)])))
        elif not drag.moved:
            self._click(plot, drag.path[0], add)
        elif rows := [
            c.points.rows[c.within(QPolygonF(drag.path))] for c in plot.clouds() if c.points.rows is not None
        ]:
            self._emit(Select(np.concatenate(rows), add))
        self.viewport().update()

    def _click(self, plot: Plot, at: QPointF, add: bool) -> None:
        found: tuple[Points | Gallery, int] | None = self._point(plot, at, lambda p: p.pick or p.rows is not None)
        for layer in plot.chart.layers:
            if isinstance(layer, Gallery):
                cells = gallery_cells(layer, plot.frame, plot.look)
                found = next(((layer, place) for place, cell in enumerate(cells) if cell.contains(at)), None)
            elif isinstance(layer, Heat) and layer.pick:
                row, column = round(plot.frame.y.value(at.y())), round(plot.frame.x.value(at.x()))
                if 0 <= row < layer.values.shape[0] and 0 <= column < layer.values.shape[1]:
                    self._emit(layer.pick(row, column))
                return
        if found and found[0].pick:
            self._emit(found[0].pick(found[1]))
        if found and found[0].rows is not None:
            self._emit(Select(found[0].rows[[found[1]]], add))
        elif not found and not add and any(cloud.points.rows is not None for cloud in plot.clouds()):
            self._emit(Select(np.zeros(0, int)))

    def _emit(self, effect: Effect | None, ongoing: bool = False) -> None:
        if effect is not None:
            self.asked.emit(effect, ongoing)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (under := self._under(event.position())) and under[0].zoomed:
            under[0].reset_zoom()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (under := self._under(event.position())) and not under[0].chart.bare:
            plot, at = under
            frame, factor = plot.frame, 0.9985 ** event.angleDelta().y()
            centre = (at.x() / frame.x.factor + frame.x.start, at.y() / frame.y.factor + frame.y.start)
            plot.zoomed = True
            plot.box.scaleBy((factor, factor), centre)

    def _point_at(self, position: QPointF) -> None:
        shape = Qt.CursorShape.ArrowCursor
        if under := self._under(position):
            plot, at = under
            if plot.chart.stroke or (plot.chart.paint and self.tool != "select"):
                shape = Qt.CursorShape.CrossCursor
            elif self._follower(plot, at):
                shape = Qt.CursorShape.OpenHandCursor
        self.viewport().setCursor(shape)
        if QToolTip.isVisible():
            QToolTip.showText(self.mapToGlobal(position.toPoint()), self.tip(position), self)

    def tip(self, position: QPointF) -> str:
        """What there is to say of the point under the pointer, as rich text."""
        under, data, lines = self._under(position), self.picture.data, []
        if not under or not (found := self._point(*under, lambda points: points.hover or points.rows is not None)):
            return ""
        points, index = found
        image = ""
        if data is not None and points.rows is not None:
            row = int(points.rows[index])
            lines.append(brief(data.row_name(row)) if data.ids else tr("Row {n:,}", n=row + 1))
            lines += [f"{brief(data.target.name)}: {brief(data.target.text(row))}"] if data.target else []
            if data.images is not None:
                png = QBuffer()
                as_image(as_argb(data.images[row], data.images.ndim == 4)).scaledToWidth(84).save(png, "PNG")  # type: ignore[call-overload]
                image = f'<br><img src="data:image/png;base64,{bytes(png.data().toBase64().data()).decode()}">'
        lines += [points.hover(index)] if points.hover else []
        return f'<p style="white-space: pre">{escape(chr(10).join(lines))}{image}</p>'

    def viewportEvent(self, event: Any) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), self.tip(QPointF(event.pos())), self)
            return True
        return bool(super().viewportEvent(event))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        drag = self._drag
        if drag and drag.moved and not drag.follow and not drag.panning:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-drag.plot.local(QPointF()))
            if drag.plot.chart.stroke:
                painter.setPen(self.look.pen("ink", 10))
                painter.drawPolyline(QPolygonF(drag.path))
            elif any(cloud.points.rows is not None for cloud in drag.plot.clouds()):
                painter.setPen(self.look.pen("accent", 1.5))
                painter.setBrush(self.look.colour("accent", 0.12))
                painter.drawPolygon(QPolygonF(drag.path))
