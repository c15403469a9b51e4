"""Drawing every kind of layer but points. All text is drawn as plain text."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from foldgui.base.text import brief
from foldgui.gui.figure.frame import Frame, as_image
from foldgui.gui.figure.look import Look, ramp_colours
from foldgui.views.picture import Area, Bars, Gallery, Heat, Labels, Line, Rule, Span

CENTRED = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.TextElideMode.ElideRight


def draw_line(painter: QPainter, line: Line, frame: Frame, look: Look) -> None:
    x, y = frame.pixels(np.asarray(line.x, np.float64), np.asarray(line.y, np.float64))
    pen = look.pen(line.colour, line.width, line.dashed, line.opacity)
    if line.opacity < 1 and not look.vector:
        pen.setWidth(0)  # Qt draws hairlines twenty times as fast
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    # One path with many crossings is far slower to stroke than its parts.
    whole = np.isfinite(x) & np.isfinite(y)
    edges = np.flatnonzero(np.diff(whole, prepend=False, append=False))
    for start, stop in zip(edges[::2], edges[1::2]):
        painter.drawPolyline(pg.functions.arrayToQPolygonF(x[start:stop], y[start:stop]))
    if line.dots or whole.sum() == 1:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.colour(line.colour))
        for left, top in zip(x[whole], y[whole]):
            painter.drawEllipse(QPointF(left, top), 3 * look.zoom, 3 * look.zoom)


def draw_area(painter: QPainter, area: Area, frame: Frame, look: Look) -> None:
    path = QPainterPath()
    for outline in area.outlines:
        path.addPolygon(pg.functions.arrayToQPolygonF(*frame.pixels(outline[:, 0], outline[:, 1])))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, look.vector)  # a line usually covers the edge
    painter.fillPath(path, look.colour(area.colour, area.opacity))


def draw_bars(painter: QPainter, bars: Bars, frame: Frame, look: Look) -> None:
    across, up = (frame.y, frame.x) if bars.sideways else (frame.x, frame.y)
    starts, stops = (across.pixel(bars.places + side * bars.width / 2) for side in (-1, 1))
    base = frame.height if up.axis.log else float(np.clip(up.pixel(0.0), -3e4, 3e4))
    colours = bars.colours.tolist() if isinstance(bars.colours, np.ndarray) else [bars.colours] * len(starts)
    for start, stop, tip, colour in zip(starts, stops, np.clip(up.pixel(bars.lengths), -3e4, 3e4), colours):
        if math.isfinite(tip):
            corners = (
                (base, start, tip - base, stop - start) if bars.sideways else (start, base, stop - start, tip - base)
            )
            painter.fillRect(QRectF(*corners).normalized(), look.colour(colour, 0.85))


def draw_heat(painter: QPainter, heat: Heat, frame: Frame, look: Look) -> None:
    rows, columns = heat.values.shape
    argb = np.append(ramp_colours(heat.ramp.kind), np.uint32(look.colour("grid").rgba()))[heat.ramp.steps(heat.values)]
    xs, ys = frame.pixels(np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5)

    def cell(row: int, column: int) -> QRectF:
        return QRectF(QPointF(xs[column], ys[row]), QPointF(xs[column + 1], ys[row + 1])).normalized()

    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if heat.values.size > 1000:
        image = as_image(argb[:: 1 if ys[-1] > ys[0] else -1])
        image = image.scaled(image.size() * (1 + look.vector * (2000 // max(rows, columns))))
        painter.drawImage(cell(0, 0).united(cell(rows - 1, columns - 1)), image)
        return
    texts = [format(value, heat.form) if heat.form and np.isfinite(value) else "" for value in heat.values.ravel()]
    for size in (11, 9, 7):
        painter.setFont(look.font(size))
        metrics, room = QFontMetricsF(painter.font()), cell(0, 0)
        if fits := max(map(metrics.horizontalAdvance, texts)) + 2 < room.width() and metrics.ascent() < room.height():
            break
    for (row, column), text in zip(np.ndindex(rows, columns), texts):
        colour = QColor.fromRgba(int(argb[row, column]))
        painter.fillRect(cell(row, column), colour)
        if fits:
            light = 0.3 * colour.redF() + 0.6 * colour.greenF() + 0.1 * colour.blueF() > 0.52
            painter.setPen(QColor("#1d2329" if light else "white"))
            painter.drawText(cell(row, column), CENTRED, text)
    if heat.marked:
        painter.setPen(look.pen(6, 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(cell(*heat.marked).adjusted(1.5, 1.5, -1.5, -1.5))


def draw_labels(painter: QPainter, labels: Labels, frame: Frame, look: Look, taken: list[QRectF]) -> None:
    """`taken` holds the places of the chart's texts so far."""
    painter.setFont(look.font(12))
    metrics, origin = QFontMetricsF(painter.font()), QPointF(*map(float, frame.pixels(np.zeros(()), np.zeros(()))))
    anchors = [QPointF(x, y) for x, y in zip(*frame.pixels(labels.xy[:, 0], labels.xy[:, 1]))]
    colours, whole = labels.colours or ["ink"] * len(anchors), QRectF(0, 0, frame.width, frame.height)
    for anchor, colour in zip(anchors if labels.arrows else (), colours):
        _arrow(painter, QLineF(origin, anchor), look, colour)
    taken += [QRectF(anchor.x() - 2, anchor.y() - 2, 4, 4) for anchor in anchors]
    gap = labels.gap
    tries = [(gap, turn) for turn in (0, 0.6, -0.6, 1.3, -1.3, 2.1, -2.1, 3.1)]  # far off, a name would mislead
    if labels.arrows:  # but a thin line can lead to an arrow's, which should lie beyond the tip and off the shafts
        tries = sorted(product(range(gap, 130, 12), np.linspace(-2.1, 2.1, 15)), key=lambda at: at[0] + 22 * abs(at[1]))
        shafts = [origin + (anchor - origin) * share for anchor in anchors[:20] for share in (0.3, 0.6, 0.85)]
        taken += [QRectF(point.x() - 1, point.y() - 1, 2, 2) for point in shafts]
    for anchor, text, colour in zip(anchors, map(brief, labels.texts), colours):
        width, height = metrics.horizontalAdvance(text) + 6, metrics.height()
        heading = math.atan2((anchor - origin).y(), (anchor - origin).x()) if labels.arrows else -math.pi / 2
        for reach, turn in tries:
            across, down = math.cos(heading + turn), math.sin(heading + turn)
            outward = max(abs(across), abs(down))
            box = QRectF(0, 0, width, height)
            box.moveCenter(
                anchor + QPointF(across * (reach + width / 2 / outward), down * (reach + height / 2 / outward))
            )
            if labels.arrows:  # at the edge it slides along, or a small figure would lose it
                box.moveLeft(min(max(box.left(), 0.5), frame.width - width - 0.5))
            if whole.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box)
                if reach > gap:
                    painter.setPen(look.pen("soft", 0.7))
                    painter.drawLine(anchor, anchor + QPointF(across, down) * reach)
                painter.fillRect(box, look.colour("paper", 0.78))
                painter.setPen(look.colour("ink"))
                painter.drawText(box, CENTRED, text)
                if isinstance(colour, int):
                    painter.fillRect(QRectF(box.left() + 3, box.bottom() - 1.5, width - 6, 2), look.colour(colour))
                break


def _arrow(painter: QPainter, shaft: QLineF, look: Look, colour: int | str) -> None:
    painter.setPen(look.pen(colour, 1.4))
    painter.drawLine(shaft)
    barbs = [QLineF.fromPolar(min(9 * look.zoom, shaft.length()), shaft.angle() + turn).p2() for turn in (160, 200)]
    painter.setBrush(look.colour(colour))
    painter.drawPolygon(QPolygonF([shaft.p2(), *(shaft.p2() + barb for barb in barbs)]))


def draw_rule(painter: QPainter, rule: Rule, frame: Frame, look: Look, taken: list[QRectF]) -> None:
    at = float((frame.y if rule.level else frame.x).pixel(rule.at))
    if not 0 <= at <= (frame.height if rule.level else frame.width):
        return
    rule = replace(rule, move=None) if look.vector else rule  # on paper there is nothing to drag
    colour = "accent" if rule.move else rule.colour
    painter.setPen(look.pen(colour, 2 if rule.move else 1.2, dashed=not rule.move))
    painter.drawLine(QLineF(0, at, frame.width, at) if rule.level else QLineF(at, 0, at, frame.height))
    if not rule.label:
        return
    painter.setFont(look.font(11, bold=bool(rule.move)))
    metrics, text = QFontMetricsF(painter.font()), f"‹ {rule.label} ›" if rule.move else rule.label
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 2)
    if rule.level:
        box.moveTo(frame.width - box.width() - 2, at - box.height() - 1 if at > box.height() else at + 1)
    else:
        left = at - box.width() / 2 if rule.move else at + 2
        box.moveTo(max(min(left, frame.width - box.width()), 0), frame.height - box.height() - 2 if rule.move else 2)
    while any(map(box.intersects, taken)):
        box.translate(0, box.height() + 1)
    taken.append(box)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(look.colour("accent") if rule.move else look.colour("paper", 0.8))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(look.colour("paper" if rule.move else "soft"))
    painter.drawText(box, CENTRED, text)


def draw_span(painter: QPainter, span: Span, frame: Frame, look: Look) -> None:
    left, right = np.clip(frame.x.pixel(np.array([span.low, span.high])), -1, frame.width + 1)
    painter.fillRect(QRectF(left, 0, right - left, frame.height), look.colour(span.colour, 0.12))


def gallery_cells(gallery: Gallery, frame: Frame, look: Look) -> list[QRectF]:
    """Where each image goes, as large as they all fit. Its caption goes below."""
    count, height, width = gallery.images.shape[:3]
    gap, caption = 4, 16 * look.zoom * bool(gallery.captions)

    def side(columns: int) -> float:
        room = frame.height / math.ceil(count / columns) - caption - gap
        return min(frame.width / columns - gap, room * width / height, 220 * look.zoom)

    columns = gallery.columns or max(range(count, 0, -1), key=side, default=1)
    across = max(side(columns), 1) if count else 1
    down = across * height / width
    left = (frame.width - columns * (across + gap) + gap) / 2
    return [
        QRectF(left + place % columns * (across + gap), 2 + place // columns * (down + caption + gap), across, down)
        for place in range(count)
    ]


def as_argb(images: np.ndarray, colour: bool) -> np.ndarray:
    """Images in grey or in colour, stretched from their least value to their greatest."""
    low, high = min(np.nanmin(images, initial=0), 0), np.nanmax(images, initial=0)
    levels = np.nan_to_num((images - np.float64(low)) * (255 / (float(high) - float(low) or 1))).astype(np.uint32)
    return np.uint32(0xFF000000) | (levels @ np.array([65536, 256, 1], np.uint32) if colour else levels * 0x010101)


def draw_gallery(painter: QPainter, gallery: Gallery, frame: Frame, look: Look, selection: np.ndarray | None) -> None:
    images, ramp = gallery.images, gallery.ramp
    if ramp:
        argb = ramp_colours(ramp.kind)[ramp.steps(images.mean(axis=3) if images.ndim == 4 else images)]
    else:
        argb = as_argb(images, images.ndim == 4)
    painter.setFont(look.font(11))
    metrics = QFontMetricsF(painter.font())
    for place, cell in enumerate(gallery_cells(gallery, frame, look)):
        image = as_image(argb[place])
        painter.drawImage(cell, image.scaled(image.size() * (1 + 200 // image.width())) if look.vector else image)
        if place == gallery.marked or (
            selection is not None and gallery.rows is not None and selection[gallery.rows[place]]
        ):
            painter.setPen(look.pen(1, 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(cell)
        if gallery.captions:
            painter.setPen(look.colour("ink"))
            box = QRectF(cell.left() - 2, cell.bottom() + 1, cell.width() + 4, 16 * look.zoom)
            painter.drawText(box, CENTRED, metrics.elidedText(gallery.captions[place], RIGHT, box.width()))
