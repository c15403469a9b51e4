"""pyqtgraph's axis, with one level of ticks that never collide.

A tick's position is in linearised units: on a log axis it is an exponent of ten.
"""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from foldgui.gui.figure.frame import LARGEST_EXPONENT
from foldgui.gui.figure.look import SMALL_TEXT_SIZE, Look
from foldgui.views.picture import Axis

# In pixels.
LONGEST_NAME = 170
NAME_SLOT = 44  # along the bottom, longer names are cut short rather than thinned out further
NAME_GAP = 6
NUMBER_SPACING_UP = 42
NUMBER_SPACING_ACROSS = 72
TICK_LENGTH = 4
TEXT_PADDING = 12  # of the upright axis, for its ticks and the gaps round its texts
OVERHANG_ACROSS = 40  # a text at the end of an axis reaches beyond it
OVERHANG_DOWN = 12

MEASURED_NAMES = 200  # the first so many decide the spacing
MOST_TICKS = 40
CROWDING = 0.85  # a round step may be this share of the step that was aimed at
FEWEST_DECADES = 0.7  # a log axis that spans fewer gets evenly spaced values, like a linear one
LOG_FACTORS = (1, 2, 5)


def round_ticks(low: float, high: float, most: float, whole: bool) -> list[float]:
    """About `most` multiples of 1, 2 or 5 times a power of ten."""
    rough_step = (high - low) / most
    if not 0 < rough_step < np.inf:
        return []
    power = 10.0 ** math.floor(math.log10(rough_step))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough_step * CROWDING)
    if whole:
        step = max(step, 1)
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [multiple * step for multiple in multiples[:MOST_TICKS]]


def _log_ticks(low: float, high: float, most: float, whole: bool) -> list[float]:
    """The exponents of powers of ten, and of twice and five times those if there is room."""
    decades = high - low
    if not FEWEST_DECADES < decades < 2 * LARGEST_EXPONENT:
        least, greatest = 10.0 ** np.clip([low, high], -LARGEST_EXPONENT, LARGEST_EXPONENT)
        return [math.log10(value) for value in round_ticks(least, greatest, most, whole)]
    factors = LOG_FACTORS if len(LOG_FACTORS) * decades <= most else (1,)
    exponents = range(math.floor(low), math.ceil(high) + 1, math.ceil(decades / most))
    ticks = [exponent + math.log10(factor) for exponent in exponents for factor in factors]
    return [tick for tick in ticks if low <= tick <= high]


def number_text(value: float, percent: bool) -> str:
    """With too few digits for a float's rounding error to show, and a true minus sign."""
    if percent:
        text = f"{value * 100:.8g}%"
    elif 1e-4 <= abs(value) < 1e10:
        text = f"{value:,.12g}"
    else:
        text = f"{value:.6g}"
    return text.replace("-", "−")


class TickAxis(pg.AxisItem):
    def __init__(self, side: str, parent: QGraphicsItem) -> None:
        super().__init__(side, parent=parent)
        self.enableAutoSIPrefix(False)
        self._upright = side == "left"
        self._axis = Axis()
        self._look = Look()
        self._longest_name = float(LONGEST_NAME)

    def configure(self, axis: Axis, look: Look, longest_name: float) -> None:
        self._axis = axis
        self._longest_name = min(longest_name, LONGEST_NAME * look.zoom)
        if look == self._look and self.style["tickFont"] is not None:
            return
        self._look = look
        self.setPen(look.pen("soft"))
        self._pen.setCosmetic(False)  # or it would be a hairline in a 600 dpi file
        self.setTextPen(look.colour("soft"))
        font = look.font(SMALL_TEXT_SIZE)
        self.setStyle(tickFont=font, tickLength=TICK_LENGTH, tickAlpha=255, hideOverlappingLabels=False)
        self.style["textFillLimits"] = []

    def _metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self._look.font(SMALL_TEXT_SIZE))

    def tick_positions(self, low: float, high: float, pixels: float) -> list[float]:
        """For an axis that is `pixels` long."""
        low, high = sorted((low, high))
        if self._axis.names:
            return self._name_ticks(low, high, pixels)
        spacing = NUMBER_SPACING_UP if self._upright else NUMBER_SPACING_ACROSS
        most = max(pixels / (spacing * self._look.zoom), 2)
        if self._axis.log:
            return _log_ticks(low, high, most, self._axis.whole)
        return round_ticks(low, high, most, self._axis.whole)

    def _name_ticks(self, low: float, high: float, pixels: float) -> list[float]:
        """Every name, or every second, third ... as there is room."""
        names = self._axis.names
        metrics = self._metrics()
        if self._upright:
            slot = metrics.ascent() + 1
        else:
            widest = max(map(metrics.horizontalAdvance, names[:MEASURED_NAMES]))
            slot = min(widest + NAME_GAP, NAME_SLOT * self._look.zoom)
        step = math.ceil(slot * (high - low) / max(pixels, 1)) or 1
        return [float(index) for index in range(0, len(names), step) if low <= index <= high]

    def _tick_texts(self, ticks: list[float], pixels: float) -> list[str]:
        axis = self._axis
        if axis.names:
            metrics = self._metrics()
            room = self._longest_name if self._upright else pixels / max(len(ticks), 1) - NAME_GAP / 2
            return [metrics.elidedText(axis.names[int(tick)], Qt.TextElideMode.ElideRight, room) for tick in ticks]
        return [number_text(10**tick if axis.log else tick, axis.percent) for tick in ticks]

    def needed_width(self, low: float, high: float, pixels: float) -> float:
        """For the upright axis's texts."""
        texts = self._tick_texts(self.tick_positions(low, high, pixels), pixels)
        return max(map(self._metrics().horizontalAdvance, texts), default=0) + TEXT_PADDING

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        return [(1.0, self.tick_positions(minVal, maxVal, self._length()))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return self._tick_texts(values, self._length())

    def _length(self) -> float:
        return float(self.size().height() if self._upright else self.size().width())

    def boundingRect(self) -> QRectF:
        return self.rect().adjusted(-OVERHANG_ACROSS, -OVERHANG_DOWN, OVERHANG_ACROSS, OVERHANG_DOWN)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        # Straight onto the painter: pyqtgraph's cached QPicture scales text wrongly on other devices.
        painter.setFont(self._look.font(SMALL_TEXT_SIZE))
        painter.setClipRect(self.boundingRect())  # an SVG file would else go on with the last item's clip
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
