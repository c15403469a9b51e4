"""The marker of a point: its shape, how it is drawn, and its ready-made image."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from foldgui.gui.figure.look import Look

RING_RADIUS = 1.75  # in marker radii: more than any shape's reach, so that a ring goes round a marker
SPRITE_RADIUS = 1.9  # likewise, with room for a ring
STAR_WAIST = 0.5  # of a star's reach


class Polygon(NamedTuple):
    corners: int
    first_angle: float  # degrees, anticlockwise from the right
    reach: float  # of the corners, in marker radii
    star: bool = False


# Shape 0 is the circle, and these follow.
POLYGONS = (
    Polygon(corners=3, first_angle=90, reach=1.3),
    Polygon(corners=4, first_angle=45, reach=1.2),
    Polygon(corners=4, first_angle=0, reach=1.28),
    Polygon(corners=3, first_angle=270, reach=1.3),
    Polygon(corners=5, first_angle=90, reach=1.5, star=True),
    Polygon(corners=5, first_angle=90, reach=1.12),
)


class Marker(NamedTuple):
    style: str  # "class", "ring" or "centre"
    shape: int
    argb: int
    radius: float
    selected: bool = False


def shape_of(code: int) -> int:
    """The shape of a class. Seven shapes under ten colours repeat only after seventy classes."""
    return max(code, 0) % (len(POLYGONS) + 1)


@cache
def _outline(shape: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == 0:
        path.addEllipse(QPointF(), radius, radius)
        return path
    polygon = POLYGONS[shape - 1]
    count = 2 * polygon.corners if polygon.star else polygon.corners
    angles = np.radians(polygon.first_angle + np.arange(count) * 360 / count)
    lengths = np.full(count, radius * polygon.reach)
    if polygon.star:
        lengths[1::2] *= STAR_WAIST
    corners = [QPointF(length * np.cos(angle), -length * np.sin(angle)) for length, angle in zip(lengths, angles)]
    path.addPolygon(QPolygonF(corners))
    path.closeSubpath()
    return path


def draw_marker(painter: QPainter, marker: Marker, look: Look) -> None:
    """At the painter's origin."""
    colour = QColor.fromRgba(marker.argb)
    if marker.style == "ring":
        radius = marker.radius * RING_RADIUS
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(colour, 1.1 * look.zoom))
        painter.drawEllipse(QPointF(), radius, radius)
        return
    painter.setBrush(colour)
    if marker.style == "centre":
        painter.setPen(look.pen("ink", width=2))
    elif marker.selected:
        painter.setPen(look.pen("ink", width=1.2))
    else:
        painter.setPen(look.pen("paper", width=0.5, opacity=0.7))
    painter.drawPath(_outline(marker.shape, marker.radius))


@lru_cache(maxsize=2000)
def sprite(marker: Marker, look: Look) -> QImage:
    """The marker in the middle of a square image, with room for its pen."""
    side = 2 * int((marker.radius * SPRITE_RADIUS + 2 * look.zoom) * look.density + 1)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    image.setDevicePixelRatio(look.density)
    middle = side / 2 / look.density
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(middle, middle)
        draw_marker(painter, marker, look)
    return image
