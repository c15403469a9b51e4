"""The legend: a few lines above a chart, so that it never covers the data."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from foldgui.base.text import brief, tr
from foldgui.gui.figure.cloud import stamp
from foldgui.gui.figure.frame import as_image
from foldgui.gui.figure.look import Look, ramp_colours
from foldgui.views.picture import Area, Bars, Chart, Colour, Heat, Line, Points, Ramp, Span

MOST_LINES = 3


@dataclass(frozen=True)
class Entry:
    text: str
    kind: str  # a marker, "line", "dashes", "box", "shade", "ramp" or "none"
    colour: Colour = "ink"
    ramp: Ramp | None = None


def entries(chart: Chart) -> list[Entry]:
    found = []
    for layer in chart.layers:
        if isinstance(layer, Points | Heat) and layer.ramp:
            found.append(Entry(format(layer.ramp.high, layer.ramp.form), "ramp", ramp=layer.ramp))
        elif isinstance(layer, Points) and layer.names:
            if isinstance(layer.colours, int | str):
                found.append(Entry(layer.names[0], layer.marker, layer.colours))
            else:
                found += [Entry(brief(layer.names[code], 80), layer.marker, int(code)) for code in layer.used[:1000]]
        elif isinstance(layer, Line) and layer.name:
            found.append(Entry(layer.name, "dashes" if layer.dashed else "line", layer.colour))
        elif isinstance(layer, Bars) and layer.name:
            found.append(Entry(layer.name, "box", layer.colours if isinstance(layer.colours, int | str) else 0))
        elif isinstance(layer, Area | Span) and layer.name:
            found.append(Entry(layer.name, "shade", layer.colour))
    return list(dict.fromkeys(found))


class Legend:
    def __init__(self, chart: Chart, width: float, look: Look) -> None:
        self._look, self._metrics = look, QFontMetricsF(look.font(12))
        self._placed: list[tuple[Entry, QRectF]] = []
        line, left, top = self._metrics.height() + 2, 0.0, 0.0
        every = sorted(entries(chart), key=lambda entry: entry.kind == "shade")  # these are the least missed
        for place, entry in enumerate(every):
            need = self._key_width(entry) + self._metrics.horizontalAdvance(entry.text) + 2
            if left and left + need > width:
                left, top = 0, top + line
            last_line = top >= (MOST_LINES - 1) * line
            if last_line and place < len(every) - 1 and left + need > width - 110 * look.zoom:
                more = Entry(tr("and {n:,} more", n=len(every) - place), "none")
                self._placed.append((more, QRectF(left, top, width - left, line)))
                break
            self._placed.append((entry, QRectF(left, top, min(need, width), line)))
            left += need + 12 * look.zoom
        self.height = top + line + 2 if every else 0.0

    def _lead(self, ramp: Ramp) -> str:
        return f"{brief(ramp.label)}  {ramp.low:{ramp.form}} ".lstrip()

    def _key_width(self, entry: Entry) -> float:
        if entry.ramp:
            return self._metrics.horizontalAdvance(self._lead(entry.ramp)) + 96 * self._look.zoom
        return {"line": 24, "dashes": 24, "none": 0}.get(entry.kind, 18) * self._look.zoom

    def paint(self, painter: QPainter) -> None:
        look = self._look
        painter.setFont(look.font(12))
        for entry, box in self._placed:
            key = QRectF(
                box.left(), box.center().y() - 5 * look.zoom, self._key_width(entry) - 5 * look.zoom, 10 * look.zoom
            )
            painter.setPen(look.colour("ink"))
            text = box.adjusted(self._key_width(entry), 0, 0, 0)
            painter.drawText(
                text,
                Qt.AlignmentFlag.AlignVCenter,
                self._metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, text.width() + 1),
            )
            if entry.ramp:
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self._lead(entry.ramp))
                key.setLeft(key.right() - 90 * look.zoom)
                painter.drawImage(key, as_image(ramp_colours(entry.ramp.kind)[None]))
            elif entry.kind in ("line", "dashes"):
                painter.setPen(look.pen(entry.colour, 2, entry.kind == "dashes"))
                painter.drawLine(QLineF(key.left(), key.center().y(), key.right(), key.center().y()))
            elif entry.kind in ("box", "shade"):
                painter.fillRect(key, look.colour(entry.colour, 0.85 if entry.kind == "box" else 0.25))
            elif entry.kind != "none":
                painter.save()
                painter.translate(key.center())
                code, radius = entry.colour if isinstance(entry.colour, int) else 0, 3 if entry.kind == "ring" else 4.2
                stamp(painter, look, entry.kind, code, look.colour(entry.colour), radius * look.zoom, False)
                painter.restore()
