"""Lines, areas, bars and spans: the layers that have no text and take no notice of the pointer."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from foldgui.gui.figure.drawing import Drawing, PaintState
from foldgui.gui.figure.frame import FARTHEST_PIXEL
from foldgui.gui.figure.legend import Entry
from foldgui.gui.figure.look import BAR_OPACITY
from foldgui.views.picture import Area, Bars, Line, Span

DOT_RADIUS = 3  # pixels
SPAN_OPACITY = 0.12


class LineDrawing(Drawing[Line]):
    @staticmethod
    def legend_entries(layer: Line) -> list[Entry]:
        symbol = "dashes" if layer.dashed else "line"
        return [Entry(layer.name, symbol, layer.colour)] if layer.name else []

    def paint(self, painter: QPainter, state: PaintState) -> None:
        line = self.layer
        look = self.look
        x, y = self.frame.pixels(np.asarray(line.x, np.float64), np.asarray(line.y, np.float64))
        pen = look.pen(line.colour, line.width, line.dashed, line.opacity)
        if line.opacity < 1 and not look.vector:
            pen.setWidth(0)  # Qt draws hairlines twenty times as fast
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # One path with many crossings is far slower to stroke than its parts.
        finite = np.isfinite(x) & np.isfinite(y)
        edges = np.flatnonzero(np.diff(finite, prepend=False, append=False))
        for start, stop in zip(edges[::2], edges[1::2]):
            painter.drawPolyline(pg.functions.arrayToQPolygonF(x[start:stop], y[start:stop]))
        if line.dots or finite.sum() == 1:  # a line of one point would not show
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.colour(line.colour))
            radius = DOT_RADIUS * look.zoom
            for left, top in zip(x[finite], y[finite]):
                painter.drawEllipse(QPointF(left, top), radius, radius)


class AreaDrawing(Drawing[Area]):
    @staticmethod
    def legend_entries(layer: Area) -> list[Entry]:
        return [Entry(layer.name, "shade", layer.colour)] if layer.name else []

    def paint(self, painter: QPainter, state: PaintState) -> None:
        path = QPainterPath()
        for outline in self.layer.outlines:
            x, y = self.frame.pixels(outline[:, 0], outline[:, 1])
            path.addPolygon(pg.functions.arrayToQPolygonF(x, y))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.look.vector)  # a line usually covers the edge
        painter.fillPath(path, self.look.colour(self.layer.colour, self.layer.opacity))


class BarsDrawing(Drawing[Bars]):
    @staticmethod
    def legend_entries(layer: Bars) -> list[Entry]:
        colour = 0 if isinstance(layer.colours, np.ndarray) else layer.colours
        return [Entry(layer.name, "box", colour)] if layer.name else []

    def paint(self, painter: QPainter, state: PaintState) -> None:
        bars = self.layer
        breadth_scale = self.frame.y if bars.sideways else self.frame.x
        length_scale = self.frame.x if bars.sideways else self.frame.y
        starts = breadth_scale.pixel(bars.places - bars.width / 2)
        stops = breadth_scale.pixel(bars.places + bars.width / 2)
        tips = np.clip(length_scale.pixel(bars.lengths), -FARTHEST_PIXEL, FARTHEST_PIXEL)
        if length_scale.axis.log:  # which has no zero
            base = self.frame.height
        else:
            base = float(np.clip(length_scale.pixel(0.0), -FARTHEST_PIXEL, FARTHEST_PIXEL))
        colours = bars.colours.tolist() if isinstance(bars.colours, np.ndarray) else [bars.colours] * len(starts)
        for start, stop, tip, colour in zip(starts, stops, tips, colours):
            if not math.isfinite(tip):
                continue
            if bars.sideways:
                bar = QRectF(base, start, tip - base, stop - start)
            else:
                bar = QRectF(start, base, stop - start, tip - base)
            painter.fillRect(bar.normalized(), self.look.colour(colour, BAR_OPACITY))


class SpanDrawing(Drawing[Span]):
    @staticmethod
    def legend_entries(layer: Span) -> list[Entry]:
        return [Entry(layer.name, "shade", layer.colour)] if layer.name else []

    def paint(self, painter: QPainter, state: PaintState) -> None:
        ends = self.frame.x.pixel(np.array([self.layer.low, self.layer.high]))
        left, right = np.clip(ends, -1, self.frame.width + 1)
        shade = self.look.colour(self.layer.colour, SPAN_OPACITY)
        painter.fillRect(QRectF(left, 0, right - left, self.frame.height), shade)
