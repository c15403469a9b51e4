"""Texts beside points or at the tips of arrows. A text that finds no free position is left out."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPolygonF

from foldgui.base.text import brief
from foldgui.gui.figure.drawing import Drawing, PaintState
from foldgui.gui.figure.look import TEXT_SIZE
from foldgui.views.picture import Colour, Labels

# Beside a point, only these turns from straight up are tried: far off, a name would mislead.
TURNS_AT_POINT = (0, 0.6, -0.6, 1.3, -1.3, 2.1, -2.1, 3.1)
# An arrow's text may lie further off, as a thin line leads to it. It should lie beyond the tip and off the shafts.
TURNS_AT_ARROW = np.linspace(-2.1, 2.1, 15)
FARTHEST = 130  # pixels from the tip
DISTANCE_STEP = 12
PIXELS_PER_RADIAN = 22  # a turn of one radian is as bad as so much more distance
GUARDED_SHAFTS = 20  # texts keep clear of so many of the first arrows,
GUARDED_SHARES = (0.3, 0.6, 0.85)  # at these shares of their length

PADDING = 3  # pixels left and right of a text
BACKING_OPACITY = 0.78
BARB_LENGTH = 9
BARB_ANGLES = (160, 200)  # degrees from the arrow's direction


class Offset(NamedTuple):
    """Where to try a text, seen from its anchor."""

    distance: float  # pixels
    turn: float  # radians from the best direction


class Placement(NamedTuple):
    box: QRectF
    leader: QLineF | None  # from the anchor to a text that is not right beside it


def _square(centre: QPointF, half_side: float) -> QRectF:
    return QRectF(centre.x() - half_side, centre.y() - half_side, 2 * half_side, 2 * half_side)


class LabelsDrawing(Drawing[Labels]):
    def paint(self, painter: QPainter, state: PaintState) -> None:
        labels = self.layer
        painter.setFont(self.look.font(TEXT_SIZE))
        metrics = QFontMetricsF(painter.font())
        origin_x, origin_y = self.frame.pixels(np.zeros(1), np.zeros(1))
        origin = QPointF(origin_x[0], origin_y[0])
        anchors = [QPointF(x, y) for x, y in zip(*self.frame.pixels(labels.xy[:, 0], labels.xy[:, 1]))]
        colours = labels.colours or ["ink"] * len(anchors)
        state.occupied += [_square(anchor, 2) for anchor in anchors]
        if labels.arrows:
            for anchor, colour in zip(anchors, colours):
                self._paint_arrow(painter, QLineF(origin, anchor), colour)
            for anchor, share in product(anchors[:GUARDED_SHAFTS], GUARDED_SHARES):
                state.occupied.append(_square(origin + (anchor - origin) * share, 1))
        offsets = self._offsets()
        for anchor, text, colour in zip(anchors, map(brief, labels.texts), colours):
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 2 * PADDING, metrics.height())
            shaft = anchor - origin
            heading = math.atan2(shaft.y(), shaft.x()) if labels.arrows else -math.pi / 2
            if placement := self._find_room(box, anchor, heading, offsets, state.occupied):
                state.occupied.append(placement.box)
                self._paint_text(painter, placement, text, colour)

    def _offsets(self) -> list[Offset]:
        """The best first."""
        if not self.layer.arrows:
            return [Offset(self.layer.gap, turn) for turn in TURNS_AT_POINT]
        distances = range(self.layer.gap, FARTHEST, DISTANCE_STEP)
        offsets = [Offset(distance, turn) for distance, turn in product(distances, TURNS_AT_ARROW)]
        return sorted(offsets, key=lambda offset: offset.distance + PIXELS_PER_RADIAN * abs(offset.turn))

    def _find_room(
        self, box: QRectF, anchor: QPointF, heading: float, offsets: list[Offset], occupied: list[QRectF]
    ) -> Placement | None:
        """Moves `box` to the first offset at which it is in the frame and covers nothing."""
        whole_frame = QRectF(0, 0, self.frame.width, self.frame.height)
        width, height = box.width(), box.height()
        for distance, turn in offsets:
            across = math.cos(heading + turn)
            down = math.sin(heading + turn)
            outward = max(abs(across), abs(down))
            to_centre = QPointF(across * (distance + width / 2 / outward), down * (distance + height / 2 / outward))
            box.moveCenter(anchor + to_centre)
            if self.layer.arrows:  # at the edge it slides along, or a small figure would lose it
                box.moveLeft(min(max(box.left(), 0.5), self.frame.width - width - 0.5))
            if whole_frame.contains(box) and not any(map(box.intersects, occupied)):
                leader = QLineF(anchor, anchor + QPointF(across, down) * distance)
                return Placement(box, leader if distance > self.layer.gap else None)
        return None

    def _paint_text(self, painter: QPainter, placement: Placement, text: str, colour: Colour) -> None:
        box, leader = placement
        if leader is not None:
            painter.setPen(self.look.pen("soft", width=0.7))
            painter.drawLine(leader)
        painter.fillRect(box, self.look.colour("paper", BACKING_OPACITY))
        painter.setPen(self.look.colour("ink"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        if isinstance(colour, int):
            underline = QRectF(box.left() + PADDING, box.bottom() - 1.5, box.width() - 2 * PADDING, 2)
            painter.fillRect(underline, self.look.colour(colour))

    def _paint_arrow(self, painter: QPainter, shaft: QLineF, colour: Colour) -> None:
        painter.setPen(self.look.pen(colour, width=1.4))
        painter.drawLine(shaft)
        tip = shaft.p2()
        length = min(BARB_LENGTH * self.look.zoom, shaft.length())
        barbs = [tip + QLineF.fromPolar(length, shaft.angle() + angle).p2() for angle in BARB_ANGLES]
        painter.setBrush(self.look.colour(colour))
        painter.drawPolygon(QPolygonF([tip, *barbs]))
