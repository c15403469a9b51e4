"""A heat map: cells with their values printed in them, or one image if there are many."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from foldgui.gui.figure.drawing import Click, Drawing, PaintState
from foldgui.gui.figure.frame import Frame
from foldgui.gui.figure.images import as_image
from foldgui.gui.figure.legend import Entry, ramp_entry
from foldgui.gui.figure.look import Look, ramp_colours
from foldgui.views.picture import Heat

MANY_CELLS = 1000  # beyond this they are drawn as one image, with neither texts nor a mark
EXPORTED_SIDE = 2000  # pixels to which that image is enlarged, as readers of SVG and PDF blur what they enlarge
FONT_SIZES = (11, 9, 7)  # tried in turn until every text fits its cell
LIGHT_CELL = 0.52  # the brightness above which a cell's text is dark
MARK_COLOUR = 6  # the palette's dark orange
MARK_WIDTH = 3


def _text_colour(cell: QColor) -> QColor:
    """It depends on the cell alone, as ramps are the same in both themes."""
    brightness = 0.3 * cell.redF() + 0.6 * cell.greenF() + 0.1 * cell.blueF()
    return Look(dark=False).colour("ink" if brightness > LIGHT_CELL else "paper")


class HeatDrawing(Drawing[Heat]):
    def __init__(self, layer: Heat, frame: Frame, look: Look) -> None:
        super().__init__(layer, frame, look)
        rows, columns = layer.values.shape
        self._x_edges, self._y_edges = frame.pixels(np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5)

    @staticmethod
    def legend_entries(layer: Heat) -> list[Entry]:
        return [ramp_entry(layer.ramp)]

    def click(self, at: QPointF) -> Click | None:
        if not self.layer.pick:
            return None
        rows, columns = self.layer.values.shape
        row = round(self.frame.y.value(at.y()))
        column = round(self.frame.x.value(at.x()))
        if 0 <= row < rows and 0 <= column < columns:
            return Click(effect=self.layer.pick(row, column))
        return None

    def paint(self, painter: QPainter, state: PaintState) -> None:
        heat = self.layer
        gap_colour = np.uint32(self.look.colour("grid").rgba())
        palette = np.append(ramp_colours(heat.ramp.kind), gap_colour)  # a gap's step is -1
        argb = palette[heat.ramp.steps(heat.values)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if heat.values.size > MANY_CELLS:
            self._paint_image(painter, argb)
            return
        self._paint_cells(painter, argb)
        if heat.marked:
            inset = MARK_WIDTH / 2
            painter.setPen(self.look.pen(MARK_COLOUR, MARK_WIDTH))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self._cell(*heat.marked).adjusted(inset, inset, -inset, -inset))

    def _cell(self, row: int, column: int) -> QRectF:
        corner = QPointF(self._x_edges[column], self._y_edges[row])
        opposite = QPointF(self._x_edges[column + 1], self._y_edges[row + 1])
        return QRectF(corner, opposite).normalized()

    def _paint_image(self, painter: QPainter, argb: np.ndarray) -> None:
        rows, columns = argb.shape
        first_row_on_top = self._y_edges[-1] > self._y_edges[0]
        image = as_image(argb if first_row_on_top else argb[::-1])
        if self.look.vector:
            image = image.scaled(image.size() * (1 + EXPORTED_SIDE // max(rows, columns)))
        painter.drawImage(self._cell(0, 0).united(self._cell(rows - 1, columns - 1)), image)

    def _paint_cells(self, painter: QPainter, argb: np.ndarray) -> None:
        heat = self.layer
        texts = [format(value, heat.form) if heat.form and np.isfinite(value) else "" for value in heat.values.ravel()]
        texts_fit = self._choose_font(painter, texts)
        for (row, column), text in zip(np.ndindex(argb.shape), texts):
            cell = self._cell(row, column)
            colour = QColor.fromRgba(int(argb[row, column]))
            painter.fillRect(cell, colour)
            if texts_fit:
                painter.setPen(_text_colour(colour))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)

    def _choose_font(self, painter: QPainter, texts: list[str]) -> bool:
        """Sets the largest font in which all the texts fit a cell. False if there is none."""
        cell = self._cell(0, 0)
        for size in FONT_SIZES:
            painter.setFont(self.look.font(size))
            metrics = QFontMetricsF(painter.font())
            widest = max(map(metrics.horizontalAdvance, texts))
            if widest + 2 < cell.width() and metrics.ascent() < cell.height():
                return True
        return False
