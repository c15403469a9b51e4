"""pyqtgraph's axis, with one level of ticks that never collide."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from foldgui.gui.figure.look import Look
from foldgui.views.picture import Axis

LONGEST_NAME = 170  # pixels


class TickAxis(pg.AxisItem):
    def __init__(self, side: str, parent: Any) -> None:
        super().__init__(side, parent=parent)
        self.enableAutoSIPrefix(False)
        self._upright, self._axis, self._look, self._room = side == "left", Axis(), Look(), float(LONGEST_NAME)

    def dress(self, axis: Axis, look: Look, room: float) -> None:
        """`room` is the most width that a name may take."""
        self._axis, self._room = axis, min(room, LONGEST_NAME * look.zoom)
        if look != self._look or self.style["tickFont"] is None:
            self._look = look
            pen = look.pen("soft")
            self.setPen(pen)
            self._pen.setCosmetic(False)  # or it would be a hairline in a 600 dpi file
            self.setTextPen(look.colour("soft"))
            self.setStyle(tickFont=look.font(11), tickLength=4, tickAlpha=255, hideOverlappingLabels=False)
            self.style["textFillLimits"] = []

    def places(self, low: float, high: float, pixels: float) -> list[float]:
        low, high = sorted((low, high))
        metrics = QFontMetricsF(self._look.font(11))
        if self._axis.names:
            widest = max(map(metrics.horizontalAdvance, self._axis.names[:200])) + 6
            need = metrics.ascent() + 1 if self._upright else min(widest, 44 * self._look.zoom)
            step = math.ceil(need * (high - low) / max(pixels, 1)) or 1
            return [float(place) for place in range(0, len(self._axis.names), step) if low <= place <= high]
        most = max(pixels / ((42 if self._upright else 72) * self._look.zoom), 2)
        if self._axis.log and 0.7 < high - low < 600:
            factors = (1, 2, 5) if 3 * (high - low) <= most else (1,)
            decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / most))
            return [place for decade in decades for f in factors if low <= (place := decade + math.log10(f)) <= high]
        if self._axis.log:
            low, high = 10.0 ** np.clip([low, high], -300, 300)
        if not 0 < (rough := (high - low) / most) < np.inf:
            return []
        power = 10.0 ** math.floor(math.log10(rough))
        spacing = max(next(f * power for f in (1, 2, 5, 10) if f * power >= rough * 0.85), self._axis.whole)
        values = [n * spacing for n in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)][:40]
        return [math.log10(value) for value in values] if self._axis.log else values

    def texts(self, places: list[float], pixels: float) -> list[str]:
        if self._axis.names:
            metrics = QFontMetricsF(self._look.font(11))
            room = self._room if self._upright else pixels / max(len(places), 1) - 3
            return [metrics.elidedText(self._axis.names[int(p)], Qt.TextElideMode.ElideRight, room) for p in places]
        values = [10**place if self._axis.log else place for place in places]
        if self._axis.percent:
            return [f"{value * 100:.8g}%".replace("-", "−") for value in values]
        return [format(value, ",.12g" if 1e-4 <= abs(value) < 1e10 else ".6g").replace("-", "−") for value in values]

    def need(self, low: float, high: float, pixels: float) -> float:
        """The width of the upright axis's texts."""
        texts = self.texts(self.places(low, high, pixels), pixels)
        return max(map(QFontMetricsF(self._look.font(11)).horizontalAdvance, texts), default=0) + 12

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        return [(1.0, self.places(minVal, maxVal, self._length()))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return self.texts(values, self._length())

    def _length(self) -> float:
        return float(self.size().height() if self._upright else self.size().width())

    def boundingRect(self) -> Any:
        return self.rect().adjusted(-40, -12, 40, 12)

    def paint(self, painter: QPainter, *_: Any) -> None:
        # Straight onto the painter: pyqtgraph's cached QPicture scales text wrongly on other devices.
        painter.setFont(self._look.font(11))
        painter.setClipRect(self.boundingRect())  # an SVG file would else go on with the last item's clip
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
