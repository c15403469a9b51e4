"""Colours, markers and type. One palette gives a class the same look everywhere."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPainterPath, QPen, QPolygonF

from foldgui.views.picture import Colour

# Petroff's ten colours (arXiv:2107.02270), which stay apart under the common kinds of colour blindness.
_CLASSES = (
    "#3f90da",
    "#ffa90e",
    "#bd1f01",
    "#832db6",
    "#92dadd",
    "#a96b59",
    "#e76300",
    "#b9ac70",
    "#94a4a2",
    "#717581",
)
_ON_DARK = {"#bd1f01": "#e5482c", "#832db6": "#ad66db"}
_ON_LIGHT = {"#92dadd": "#4fbfc4", "#ffa90e": "#f59e00"}
_RAMPS = {
    "rising": ("#440154", "#3b528b", "#21918c", "#5ec962", "#f2d81c"),
    "signed": ("#2166ac", "#8fc0dc", "#f7f7f7", "#f4a582", "#b2182b"),
    "pale": ("#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b"),
}
# Corners and the turn of the first, for each marker but the circle; a negative count makes a star.
_SHAPES = ((3, 90, 1.3), (4, 45, 1.2), (4, 0, 1.28), (3, 270, 1.3), (-5, 90, 1.5), (5, 90, 1.12))


@dataclass(frozen=True)
class Look:
    dark: bool = False
    zoom: float = 1.0  # of text, lines and markers
    density: float = 1.0  # device pixels for each of ours
    vector: bool = False  # for a file, which may be seen at any size
    shapes: bool = False  # markers are shapes and not sprites

    def colour(self, colour: Colour, opacity: float = 1.0) -> QColor:
        if isinstance(colour, str):
            light, dark = {
                "paper": ("#ffffff", "#1b1e23"),
                "ink": ("#1d2329", "#e8ebee"),
                "soft": ("#68737e", "#9aa5b0"),
                "grid": ("#e6e9ed", "#2e333a"),
                "accent": ("#1f6fc0", "#6cb1f5"),
            }[colour]
            name = dark if self.dark else light
        elif colour < 0:
            name = "#5f6872" if self.dark else "#b9c0c7"
        else:
            name = _CLASSES[colour % len(_CLASSES)]
            name = (_ON_DARK if self.dark else _ON_LIGHT).get(name, name)
        made = QColor(name)
        made.setAlphaF(opacity)
        return made

    def pen(self, colour: Colour, width: float = 1.0, dashed: bool = False, opacity: float = 1.0) -> QPen:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return QPen(
            self.colour(colour, opacity), width * self.zoom, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin
        )

    def font(self, size: int = 12, bold: bool = False) -> QFont:
        font = QFont(QGuiApplication.font())
        font.setPixelSize(round(size * self.zoom))
        font.setBold(bold)
        if self.vector:  # hinted widths do not scale
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font


@cache
def ramp_colours(kind: str) -> np.ndarray:
    """256 colours as 0xAARRGGBB."""
    stops = np.array([QColor(name).getRgb()[:3] for name in _RAMPS[kind]])  # type: ignore[index]
    red, green, blue = (
        np.interp(np.arange(256), np.linspace(0, 255, len(stops)), part).astype(np.uint32) for part in stops.T
    )
    return np.uint32(0xFF000000) | red << 16 | green << 8 | blue


@cache
def marker_path(code: int, radius: float) -> QPainterPath:
    """The marker of a class. Seven shapes under ten colours repeat only after seventy classes."""
    path = QPainterPath()
    if (shape := max(code, 0) % (len(_SHAPES) + 1)) == 0:
        path.addEllipse(QPointF(), radius, radius)
        return path
    corners, turn, reach = _SHAPES[shape - 1]
    count = corners if corners > 0 else -2 * corners
    angles = np.radians(turn + np.arange(count) * 360 / count)
    lengths = radius * reach * np.where((np.arange(count) % 2 == 1) & (corners < 0), 0.5, 1)
    path.addPolygon(QPolygonF([QPointF(r * np.cos(a), -r * np.sin(a)) for r, a in zip(lengths, angles)]))
    path.closeSubpath()
    return path
