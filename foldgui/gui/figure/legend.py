"""The legend: a few lines above a chart, so that it never covers the data."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from foldgui.base.text import brief, tr
from foldgui.gui.figure.collation import shown_order
from foldgui.gui.figure.images import as_image
from foldgui.gui.figure.look import BAR_OPACITY, TEXT_SIZE, Look, ramp_colours
from foldgui.gui.figure.markers import Marker, draw_marker, shape_of
from foldgui.views.picture import Colour, Ramp

MOST_LINES = 3
SHADE_OPACITY = 0.25

# In pixels, before the look's zoom. A key is the sample before an entry's text; its width includes the gap after it.
KEY_WIDTHS = {
    "class": 18,
    "ring": 18,
    "centre": 18,
    "box": 18,
    "shade": 18,
    "line": 24,
    "dashes": 24,
    "ramp": 96,
    "none": 0,
}
KEY_HEIGHT = 10
KEY_GAP = 5
RAMP_LENGTH = 90
MARKER_RADII = {"class": 4.2, "centre": 4.2, "ring": 3}
ENTRY_GAP = 12
ROOM_FOR_MORE = 110  # kept free on the last line, for "and 12 more"


@dataclass(frozen=True)
class Entry:
    text: str
    symbol: str  # one of KEY_WIDTHS
    colour: Colour = "ink"
    ramp: Ramp | None = None


def ramp_entry(ramp: Ramp) -> Entry:
    """Its text is the high end. The label and the low end are part of its key."""
    return Entry(format(ramp.high, ramp.form), "ramp", ramp=ramp)


def _before_ramp(ramp: Ramp) -> str:
    return f"{brief(ramp.label)}  {ramp.low:{ramp.form}} ".lstrip()


def _with_classes_in_order(entries: list[Entry]) -> list[Entry]:
    """Each keeps its colour and marker."""
    ordered = []
    for (_, is_class), group in groupby(entries, key=lambda entry: (entry.symbol, isinstance(entry.colour, int))):
        run = list(group)
        ordered += [run[index] for index in shown_order([entry.text for entry in run])] if is_class else run
    return ordered


class _Placed(NamedTuple):
    entry: Entry
    box: QRectF


class Legend:
    def __init__(self, entries: Iterable[Entry], width: float, look: Look) -> None:
        self._look = look
        self._metrics = QFontMetricsF(look.font(TEXT_SIZE))
        self._line_height = self._metrics.height() + 2
        distinct = _with_classes_in_order(list(dict.fromkeys(entries)))
        shades_last = sorted(distinct, key=lambda entry: entry.symbol == "shade")  # these are the least missed
        self._placed = self._lay_out(shades_last, width)
        self.height = self._placed[-1].box.bottom() + 2 if self._placed else 0.0

    def _lay_out(self, entries: list[Entry], width: float) -> list[_Placed]:
        """From left to right and line by line. What does not fit is counted in a last entry."""
        zoom = self._look.zoom
        placed = []
        left, top = 0.0, 0.0
        for index, entry in enumerate(entries):
            needed = self._key_width(entry) + self._metrics.horizontalAdvance(entry.text) + 2
            if left and left + needed > width:
                left = 0
                top += self._line_height
            remaining = len(entries) - index
            on_last_line = top >= (MOST_LINES - 1) * self._line_height
            if on_last_line and remaining > 1 and left + needed > width - ROOM_FOR_MORE * zoom:
                more = Entry(tr("and {n:,} more", n=remaining), "none")
                placed.append(_Placed(more, QRectF(left, top, width - left, self._line_height)))
                break
            placed.append(_Placed(entry, QRectF(left, top, min(needed, width), self._line_height)))
            left += needed + ENTRY_GAP * zoom
        return placed

    def _key_width(self, entry: Entry) -> float:
        width = KEY_WIDTHS[entry.symbol] * self._look.zoom
        if entry.ramp:
            width += self._metrics.horizontalAdvance(_before_ramp(entry.ramp))
        return width

    def paint(self, painter: QPainter) -> None:
        painter.setFont(self._look.font(TEXT_SIZE))
        for entry, box in self._placed:
            text_box = box.adjusted(self._key_width(entry), 0, 0, 0)
            text = self._metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, text_box.width() + 1)
            painter.setPen(self._look.colour("ink"))
            painter.drawText(text_box, Qt.AlignmentFlag.AlignVCenter, text)
            self._paint_key(painter, entry, box)

    def _paint_key(self, painter: QPainter, entry: Entry, box: QRectF) -> None:
        look = self._look
        height = KEY_HEIGHT * look.zoom
        key = QRectF(box.left(), box.center().y() - height / 2, self._key_width(entry) - KEY_GAP * look.zoom, height)
        if entry.ramp:
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, _before_ramp(entry.ramp))
            key.setLeft(key.right() - RAMP_LENGTH * look.zoom)
            painter.drawImage(key, as_image(ramp_colours(entry.ramp.kind)[None]))
        elif entry.symbol in ("line", "dashes"):
            painter.setPen(look.pen(entry.colour, width=2, dashed=entry.symbol == "dashes"))
            painter.drawLine(QLineF(key.left(), key.center().y(), key.right(), key.center().y()))
        elif entry.symbol == "box":
            painter.fillRect(key, look.colour(entry.colour, BAR_OPACITY))
        elif entry.symbol == "shade":
            painter.fillRect(key, look.colour(entry.colour, SHADE_OPACITY))
        elif entry.symbol in MARKER_RADII:
            marker = Marker(
                style=entry.symbol,
                shape=shape_of(entry.colour) if isinstance(entry.colour, int) else 0,
                argb=look.colour(entry.colour).rgba(),
                radius=MARKER_RADII[entry.symbol] * look.zoom,
            )
            painter.save()
            painter.translate(key.center())
            draw_marker(painter, marker, look)
            painter.restore()
