"""What a view shows, described without Qt.

A picture holds arrays, texts and styles. It also holds callbacks, which give a point's tooltip or turn a gesture into
an effect, so it is not plain data: it cannot be saved or compared, and the window's thread calls into it later.
Views make pictures on worker threads. The screen, exported figures and reports all draw the same one.
"""

from foldgui.views.picture.chart import Button, Chart, Picture
from foldgui.views.picture.dendrogram import Dendrogram, Groups
from foldgui.views.picture.journey import Journey
from foldgui.views.picture.layer import Bounds, Layer, Numbers
from foldgui.views.picture.layers import MANY_POINTS, Area, Bars, Gallery, Heat, Labels, Line, Points, Rule, Span
from foldgui.views.picture.scales import PALETTE_SIZE, Axis, Colour, Ramp, Range, extent
from foldgui.views.picture.table import numbers_behind

__all__ = [
    "MANY_POINTS",
    "PALETTE_SIZE",
    "Area",
    "Axis",
    "Bars",
    "Bounds",
    "Button",
    "Chart",
    "Colour",
    "Dendrogram",
    "Gallery",
    "Groups",
    "Heat",
    "Journey",
    "Labels",
    "Layer",
    "Line",
    "Numbers",
    "Picture",
    "Points",
    "Ramp",
    "Range",
    "Rule",
    "Span",
    "extent",
    "numbers_behind",
]
