"""Colours, pens and type. One palette gives a class the same look everywhere."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPen

from foldgui.gui.figure.images import OPAQUE
from foldgui.views.picture import Colour
from foldgui.views.picture.scales import RAMP_STEPS

# In pixels, before the look's zoom.
SMALL_TEXT_SIZE = 11
TEXT_SIZE = 12
TITLE_SIZE = 13

BAR_OPACITY = 0.85  # in the chart and in the legend


class Shades(NamedTuple):
    """A colour in each theme."""

    light: str
    dark: str


# Petroff's ten colours (arXiv:2107.02270), which stay apart under the common kinds of colour blindness.
# Two are darkened for light paper, and two lightened for dark.
CLASS_COLOURS = (
    Shades("#3f90da", "#3f90da"),
    Shades("#f59e00", "#ffa90e"),
    Shades("#bd1f01", "#e5482c"),
    Shades("#832db6", "#ad66db"),
    Shades("#4fbfc4", "#92dadd"),
    Shades("#a96b59", "#a96b59"),
    Shades("#e76300", "#e76300"),
    Shades("#b9ac70", "#b9ac70"),
    Shades("#94a4a2", "#94a4a2"),
    Shades("#717581", "#717581"),
)
_NO_CLASS = Shades("#b9c0c7", "#5f6872")
_NAMED_COLOURS = {
    "paper": Shades("#ffffff", "#1b1e23"),
    "ink": Shades("#1d2329", "#e8ebee"),
    "soft": Shades("#68737e", "#9aa5b0"),
    "grid": Shades("#e6e9ed", "#2e333a"),
    "accent": Shades("#1f6fc0", "#6cb1f5"),
}
_RAMPS = {
    "rising": ("#440154", "#3b528b", "#21918c", "#5ec962", "#f2d81c"),
    "signed": ("#2166ac", "#8fc0dc", "#f7f7f7", "#f4a582", "#b2182b"),
    "pale": ("#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b"),
}


@dataclass(frozen=True)
class Look:
    dark: bool = False
    zoom: float = 1.0  # of text, lines and markers
    density: float = 1.0  # device pixels for each of ours
    vector: bool = False  # for a file, which may be seen at any size
    shapes: bool = False  # markers are shapes and not sprites

    def colour(self, colour: Colour, opacity: float = 1.0) -> QColor:
        if isinstance(colour, str):
            shades = _NAMED_COLOURS[colour]
        elif colour < 0:
            shades = _NO_CLASS
        else:
            shades = CLASS_COLOURS[colour % len(CLASS_COLOURS)]
        made = QColor(shades.dark if self.dark else shades.light)
        made.setAlphaF(opacity)
        return made

    def pen(self, colour: Colour, width: float = 1.0, dashed: bool = False, opacity: float = 1.0) -> QPen:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return QPen(
            self.colour(colour, opacity), width * self.zoom, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin
        )

    def font(self, size: int = TEXT_SIZE, bold: bool = False) -> QFont:
        font = QFont(QGuiApplication.font())
        font.setPixelSize(round(size * self.zoom))
        font.setBold(bold)
        if self.vector:  # hinted widths do not scale
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font


@cache
def ramp_colours(kind: str) -> np.ndarray:
    """(256,) of 0xAARRGGBB."""
    stops = [QColor(name) for name in _RAMPS[kind]]
    stop_steps = np.linspace(0, RAMP_STEPS - 1, len(stops))

    def channel(levels: list[int]) -> np.ndarray:
        return np.interp(np.arange(RAMP_STEPS), stop_steps, levels).astype(np.uint32)

    red = channel([stop.red() for stop in stops])
    green = channel([stop.green() for stop in stops])
    blue = channel([stop.blue() for stop in stops])
    return OPAQUE | red << 16 | green << 8 | blue
