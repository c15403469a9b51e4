"""One chart on the scene: a view box for zooming, two axes, a legend and the layers."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from foldgui.gui.figure import layers
from foldgui.gui.figure.axis import TickAxis
from foldgui.gui.figure.cloud import Cloud
from foldgui.gui.figure.frame import Frame, Scale, full_ranges
from foldgui.gui.figure.legend import Legend
from foldgui.gui.figure.look import Look
from foldgui.views.picture import Area, Bars, Chart, Gallery, Heat, Labels, Line, Points, Rule, Span

_DRAW: dict[type, Any] = {
    Line: layers.draw_line,
    Area: layers.draw_area,
    Bars: layers.draw_bars,
    Heat: layers.draw_heat,
    Span: layers.draw_span,
}


class Plot(pg.GraphicsWidget):
    """Plots are reused from picture to picture: each dropped one would leak over a megabyte."""

    def __init__(self) -> None:
        super().__init__()
        self.box = pg.ViewBox(self, enableMenu=False, enableMouse=False)
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self._redraw)
        self._bottom, self._left = TickAxis("bottom", self), TickAxis("left", self)
        for axis in (self._bottom, self._left):
            axis.linkToView(self.box)
        self.chart, self.look, self.zoomed = Chart(()), Look(), False
        self.selection: np.ndarray | None = None
        self._legend = Legend(self.chart, 0, self.look)
        self._clouds: dict[int, Cloud] = {}

    def show_chart(self, chart: Chart, rect: QRectF, look: Look, hold: bool) -> None:
        """`hold` keeps the range as it is, for a drag that is going on."""
        self.zoomed = self.zoomed and (chart.x.label, chart.y.label) == (self.chart.x.label, self.chart.y.label)
        self.chart, self.look, self._clouds = chart, look, {}
        self.setGeometry(rect)
        self._bottom.dress(chart.x, look, rect.width())
        self._left.dress(chart.y, look, rect.width() / 3)
        if not hold:
            self._arrange()
        self.update()

    def _arrange(self) -> None:
        chart, look, (width, height) = self.chart, self.look, self.size().toTuple()
        x_range, y_range = self.box.viewRange() if self.zoomed else full_ranges(chart)
        line = 18 * look.zoom
        left = (
            4
            if chart.bare
            else max(self._left.need(y_range[0], y_range[1], height - 4 * line), 30 * look.zoom)
            + line * bool(chart.y.label)
            + 4
        )
        bottom = 4 if chart.bare else line + 4 + line * bool(chart.x.label)
        right = 4 if chart.bare else 18 * look.zoom
        self._legend = Legend(chart, width - min(left, 60 * look.zoom) - 4, look)
        top = 6 + (line + 2) * bool(chart.title) + self._legend.height
        inner = QRectF(left, top, max(width - left - right, 10), max(height - top - bottom, 10))
        self.box.setAspectLocked(False)
        self.box.setGeometry(inner)
        self.box.invertY(chart.y.flipped)
        if chart.equal:  # widen the tighter range; pyqtgraph's own lock would crop instead
            unit = max((x_range[1] - x_range[0]) / inner.width(), (y_range[1] - y_range[0]) / inner.height())
            x_range, y_range = (
                (np.mean(r) - unit * n / 2, np.mean(r) + unit * n / 2)
                for r, n in ((x_range, inner.width()), (y_range, inner.height()))
            )
        self.box.setRange(xRange=x_range, yRange=y_range, padding=0)
        self._left.setWidth(left)
        self._bottom.setHeight(bottom)
        self._left.setGeometry(QRectF(0, top, left, inner.height()))
        self._bottom.setGeometry(QRectF(left, inner.bottom(), inner.width(), bottom))
        for axis in (self._bottom, self._left):
            axis.setVisible(not chart.bare)

    def reset_zoom(self) -> None:
        self.zoomed = False
        self._arrange()

    def _redraw(self) -> None:
        self.update()

    @property
    def frame(self) -> Frame:
        (left, right), (low, high) = self.box.viewRange()
        width, height = self.box.size().toTuple()
        ends = (low, high) if self.chart.y.flipped else (high, low)
        return Frame(Scale.of(self.chart.x, left, right, width), Scale.of(self.chart.y, *ends, height), width, height)

    def local(self, on_scene: QPointF) -> QPointF:
        """A place on the scene, in the frame's pixels."""
        return on_scene - self.pos() - self.box.pos()

    def clouds(self) -> list[Cloud]:
        frame = self.frame
        for place, layer in enumerate(self.chart.layers):
            if isinstance(layer, Points) and (place not in self._clouds or self._clouds[place].frame != frame):
                self._clouds[place] = Cloud(layer, frame, self.look)
        return list(self._clouds.values())

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_texts(painter)
        frame, look, taken = self.frame, self.look, list[QRectF]()
        painter.translate(self.box.pos())
        painter.setClipRect(QRectF(0, 0, frame.width, frame.height))
        if not self.chart.bare and not any(isinstance(layer, Heat) for layer in self.chart.layers):
            self._paint_grid(painter, frame)
        self.clouds()
        for place, layer in enumerate(self.chart.layers):
            painter.save()
            if isinstance(layer, Points):
                self._clouds[place].paint(painter, self.selection)
            elif isinstance(layer, Gallery):
                layers.draw_gallery(painter, layer, frame, look, self.selection)
            elif isinstance(layer, Labels):
                layers.draw_labels(painter, layer, frame, look, taken)
            elif isinstance(layer, Rule):
                layers.draw_rule(painter, layer, frame, look, taken)
            else:
                _DRAW[type(layer)](painter, layer, frame, look)
            painter.restore()

    def _paint_grid(self, painter: QPainter, frame: Frame) -> None:
        x_range, y_range = self.box.viewRange()
        painter.setPen(self.look.pen("grid"))
        for place in () if self.chart.x.names else self._bottom.places(x_range[0], x_range[1], frame.width):
            at = (place - frame.x.start) * frame.x.factor
            painter.drawLine(QLineF(at, 0, at, frame.height))
        for place in () if self.chart.y.names else self._left.places(y_range[0], y_range[1], frame.height):
            at = (place - frame.y.start) * frame.y.factor
            painter.drawLine(QLineF(0, at, frame.width, at))

    def _paint_texts(self, painter: QPainter) -> None:
        chart, look, inner, line = self.chart, self.look, self.box.geometry(), 18 * self.look.zoom
        indent = min(inner.left(), 60 * look.zoom)

        def write(box: QRectF, text: str, bold: bool = False, align: Qt.AlignmentFlag = layers.CENTRED) -> None:
            painter.setFont(look.font(13 if bold else 12, bold))
            painter.setPen(look.colour("ink"))
            painter.drawText(box, align, QFontMetricsF(painter.font()).elidedText(text, layers.RIGHT, box.width()))

        write(QRectF(indent, 3, self.width() - indent, line + 2), chart.title, True, Qt.AlignmentFlag.AlignVCenter)
        if not chart.bare:
            write(QRectF(inner.left(), self.height() - line - 1, inner.width(), line), chart.x.label)
            painter.save()
            painter.rotate(-90)
            write(QRectF(-inner.bottom() - line, 2, inner.height() + 2 * line, line), chart.y.label)
            painter.restore()
        painter.save()
        painter.translate(indent, inner.top() - self._legend.height)
        self._legend.paint(painter)
        painter.restore()
