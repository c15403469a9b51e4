"""One chart on the scene: a view box for zooming, two axes, a legend and the layers."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from foldgui.gui.figure.axis import TickAxis
from foldgui.gui.figure.cloud import Cloud
from foldgui.gui.figure.drawing import Drawing, PaintState
from foldgui.gui.figure.frame import Frame, Scale, full_view
from foldgui.gui.figure.layers import drawing_class
from foldgui.gui.figure.layers.points import PointsDrawing
from foldgui.gui.figure.legend import Legend
from foldgui.gui.figure.look import TEXT_SIZE, TITLE_SIZE, Look
from foldgui.views.picture import Bounds, Chart, Range

# In pixels.
PADDING = 4
TOP_PADDING = 6
SMALLEST_FRAME = 10
# These grow with the look's zoom.
LINE_HEIGHT = 18
NARROWEST_AXIS = 30
RIGHT_MARGIN = 18  # the last tick's text reaches into it
DEEPEST_INDENT = 60  # of the title and the legend, which otherwise start where the frame does

FEWEST_IN_LIST = 5  # units of y that a chart which scrolls keeps in sight
LINES_ROUND_FRAME = 4  # a guess at the lines of text above and below the frame, until they are laid out


def _with_equal_units(view: Bounds, width: float, height: float) -> Bounds:
    """Widens the tighter range; pyqtgraph's own lock would crop instead."""
    left, right = view.x
    low, high = view.y
    per_pixel = max((right - left) / width, (high - low) / height)

    def around(middle: float, pixels: float) -> Range:
        return middle - per_pixel * pixels / 2, middle + per_pixel * pixels / 2

    return Bounds(x=around((left + right) / 2, width), y=around((low + high) / 2, height))


class Plot(pg.GraphicsWidget):
    """Plots are reused from picture to picture: each dropped one would leak over a megabyte."""

    def __init__(self) -> None:
        super().__init__()
        self.box = pg.ViewBox(self, enableMenu=False, enableMouse=False)
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self._redraw)
        self._bottom = TickAxis("bottom", self)
        self._left = TickAxis("left", self)
        for axis in (self._bottom, self._left):
            axis.linkToView(self.box)
        self.chart = Chart(())
        self.look = Look()
        self.zoomed = False  # or panned, by the user
        self.selection: np.ndarray | None = None
        self._legend = Legend((), 0, self.look)
        self._above_frame = 0.0  # between the legend and the frame
        self._drawings: list[Drawing] = []

    def show_chart(self, chart: Chart, rect: QRectF, look: Look, hold: bool) -> None:
        """`hold` keeps the range as it is, for a drag that is going on."""
        if chart.x.label != self.chart.x.label or chart.y.label != self.chart.y.label:
            self.zoomed = False
        if chart.scrolls and full_view(chart) != full_view(self.chart):  # another list
            self.zoomed = False
        self.chart = chart
        self.look = look
        self._drawings = []
        self.setGeometry(rect)
        self._bottom.configure(chart.x, look, longest_name=rect.width())
        self._left.configure(chart.y, look, longest_name=rect.width() / 3)
        if not hold or chart.scrolls:  # whose range no drag changes, though its legend may
            self._arrange()
        self.update()

    @property
    def _line_height(self) -> float:
        return LINE_HEIGHT * self.look.zoom

    def _indent(self, frame_left: float) -> float:
        return min(frame_left, DEEPEST_INDENT * self.look.zoom)

    def _view(self) -> Bounds:
        """What is in sight, in linearised units."""
        (left, right), (low, high) = self.box.viewRange()
        return Bounds(x=(left, right), y=(low, high))

    def _axis_margins(self, view: Bounds) -> QMarginsF:
        """The room for the axes and their labels. Only a layer asks for any at the top."""
        if self.chart.bare:
            y_label = self._line_height if self.chart.scrolls and self.chart.y.label else 0
            margins = QMarginsF(PADDING + y_label, 0, PADDING, PADDING)
            for layer in self.chart.layers:
                margins += drawing_class(layer).margins(layer, self.size(), self.look)
            return margins
        line = self._line_height
        texts = self._left.needed_width(*view.y, self.height() - LINES_ROUND_FRAME * line)
        y_label = line if self.chart.y.label else 0
        x_label = line if self.chart.x.label else 0
        left = max(texts, NARROWEST_AXIS * self.look.zoom) + y_label + PADDING
        return QMarginsF(left, 0, RIGHT_MARGIN * self.look.zoom, line + PADDING + x_label)

    def _arrange(self) -> None:
        chart = self.chart
        view = self._view() if self.zoomed else full_view(chart)
        margins = self._axis_margins(view)
        entries = [entry for layer in chart.layers for entry in drawing_class(layer).legend_entries(layer)]
        self._above_frame = margins.top()
        self._legend = Legend(entries, self.width() - self._indent(margins.left()) - PADDING, self.look)
        title_height = self._line_height + 2 if chart.title else 0
        top = TOP_PADDING + title_height + self._legend.height + margins.top()
        width = max(self.width() - margins.left() - margins.right(), SMALLEST_FRAME)
        height = max(self.height() - top - margins.bottom(), SMALLEST_FRAME)
        self.box.setAspectLocked(False)
        self.box.setGeometry(QRectF(margins.left(), top, width, height))
        self.box.invertY(chart.y.flipped)
        if chart.equal:
            view = _with_equal_units(view, width, height)
        self.box.setRange(xRange=view.x, yRange=view.y, padding=0)
        self._left.setWidth(margins.left())
        self._bottom.setHeight(margins.bottom())
        self._left.setGeometry(QRectF(0, top, margins.left(), height))
        self._bottom.setGeometry(QRectF(margins.left(), top + height, width, margins.bottom()))
        for axis in (self._bottom, self._left):
            axis.setVisible(not chart.bare)

    def pan(self, step: QPointF) -> None:
        """Moves the view by so many pixels."""
        frame = self.frame
        if self.chart.scrolls:
            self._scroll_to(step.y(), frame.height)
            return
        self.zoomed = True
        self.box.translateBy(x=step.x() / frame.x.factor, y=step.y() / frame.y.factor)

    def zoom(self, factor: float, at: QPointF) -> None:
        """Multiplies both ranges, so that what is under the pixel `at` stays there."""
        frame = self.frame
        if self.chart.scrolls:
            factor = max(factor, min(FEWEST_IN_LIST * abs(frame.y.factor) / frame.height, 1))
            self._scroll_to(at.y() * (1 - factor), frame.height * factor)
            return
        self.zoomed = True
        self.box.scaleBy((factor, factor), (frame.x.linear(at.x()), frame.y.linear(at.y())))

    def _scroll_to(self, top: float, height: float) -> None:
        """Shows what is now at these pixels, as far as the ends of the list allow."""
        first, last = full_view(self.chart).y
        low, high = sorted(self.frame.y.linear(np.array([top, top + height])))
        length = min(high - low, last - first)
        low = min(max(low, first), last - length)
        self.zoomed = length < last - first
        self.box.setRange(yRange=(low, low + length), padding=0)

    def reset_zoom(self) -> None:
        self.zoomed = False
        self._arrange()

    def _redraw(self) -> None:
        self.update()

    @property
    def frame(self) -> Frame:
        view = self._view()
        width, height = self.box.size().toTuple()
        left, right = view.x
        top, bottom = view.y if self.chart.y.flipped else reversed(view.y)
        x = Scale.of(self.chart.x, left, right, width)
        y = Scale.of(self.chart.y, top, bottom, height)
        return Frame(x, y, width, height, outer=(self.width(), self.height()))

    def local(self, on_scene: QPointF) -> QPointF:
        """A position on the scene, in the frame's pixels."""
        return on_scene - self.pos() - self.box.pos()

    def drawings(self) -> list[Drawing]:
        """One for each layer, from the bottom up. They are kept until the chart or the frame changes."""
        frame = self.frame
        if not self._drawings or self._drawings[0].frame != frame:
            self._drawings = [drawing_class(layer)(layer, frame, self.look) for layer in self.chart.layers]
        return self._drawings

    def clouds(self) -> list[Cloud]:
        """The grids behind the layers of points, for tests and benchmarks."""
        return [drawing.cloud for drawing in self.drawings() if isinstance(drawing, PointsDrawing)]

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_texts(painter)
        frame = self.frame
        painter.translate(self.box.pos())
        painter.setClipRect(QRectF(0, 0, frame.width, frame.height))
        if not self.chart.bare and not self.chart.is_filled:
            self._paint_grid(painter, frame)
        state = PaintState(self.selection)
        for drawing in self.drawings():
            painter.save()
            drawing.paint(painter, state)
            painter.restore()

    def _paint_grid(self, painter: QPainter, frame: Frame) -> None:
        view = self._view()
        painter.setPen(self.look.pen("grid"))
        if not self.chart.x.names:
            for tick in self._bottom.tick_positions(*view.x, frame.width):
                x = (tick - frame.x.start) * frame.x.factor
                painter.drawLine(QLineF(x, 0, x, frame.height))
        if not self.chart.y.names:
            for tick in self._left.tick_positions(*view.y, frame.height):
                y = (tick - frame.y.start) * frame.y.factor
                painter.drawLine(QLineF(0, y, frame.width, y))

    def _paint_texts(self, painter: QPainter) -> None:
        """The title, the axes' labels and the legend."""
        chart = self.chart
        inner = self.box.geometry()
        line = self._line_height
        indent = self._indent(inner.left())
        painter.setPen(self.look.colour("ink"))
        painter.setFont(self.look.font(TITLE_SIZE, bold=True))
        title_box = QRectF(indent, TOP_PADDING / 2, self.width() - indent, line + 2)
        _write(painter, title_box, chart.title, Qt.AlignmentFlag.AlignVCenter)
        painter.setFont(self.look.font(TEXT_SIZE))
        if not chart.bare:
            x_box = QRectF(inner.left(), self.height() - line - 1, inner.width(), line)
            _write(painter, x_box, chart.x.label, Qt.AlignmentFlag.AlignCenter)
        if not chart.bare or chart.scrolls:
            painter.save()
            painter.rotate(-90)
            y_box = QRectF(-inner.bottom() - line, 2, inner.height() + 2 * line, line)
            _write(painter, y_box, chart.y.label, Qt.AlignmentFlag.AlignCenter)
            painter.restore()
        painter.save()
        painter.translate(indent, inner.top() - self._above_frame - self._legend.height)
        self._legend.paint(painter)
        painter.restore()


def _write(painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
    shortened = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, align, shortened)
