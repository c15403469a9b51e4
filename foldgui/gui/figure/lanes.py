"""Where the parts of a dendrogram go, in pixels."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF

from foldgui.base.text import brief
from foldgui.gui.figure.frame import Frame
from foldgui.gui.figure.look import SMALL_TEXT_SIZE, Look
from foldgui.views.picture import Dendrogram

TREE_SHARE = 0.4  # of the width
WIDEST_HEAT_COLUMN = 64  # a table of few columns leaves the rest to the tree
NAMES_SHARE = 0.2  # of the width, at most
COLUMN_TREE_SHARE = 0.1  # of the height
COLUMN_NAMES_SHARE = 0.2  # of the height, at most
NAME_SIZES = (SMALL_TEXT_SIZE, 10, 9, 8)  # tried in turn until each name has room; smaller ones cannot be read
SMALLEST_ON_PAPER = 7  # about 5 points, the least that journals take
LINE_SPACING = 1.05  # times the size of the type

# These grow with the look's zoom.
GAP = 4
CLASS_WIDTH = 12
MARK_WIDTH = 5  # for the selection
AXIS_HEIGHT = 38  # the ticks, their numbers and the label
CUT_LABEL_HEIGHT = 22
SIDE_MARGIN = 8


def name_sizes(look: Look) -> tuple[int, ...]:
    return (*NAME_SIZES, SMALLEST_ON_PAPER) if look.vector else NAME_SIZES


def name_size(room: float, look: Look) -> int | None:
    """The largest type for names that are `room` pixels apart."""
    return next((size for size in name_sizes(look) if size * LINE_SPACING * look.zoom <= room), None)


def margins(layer: Dendrogram, size: QSizeF, look: Look) -> QMarginsF:
    """Above the rows lie the cut's grip and the columns' tree; below them, the heights and the columns' names."""
    metrics = QFontMetricsF(look.font(SMALL_TEXT_SIZE))
    longest = max(metrics.horizontalAdvance(brief(name)) for name in layer.heat.names) + 2 * GAP * look.zoom
    above = 0 if layer.heat.column_tree is None else COLUMN_TREE_SHARE * size.height()
    spacing = (1 - TREE_SHARE) * size.width() / len(layer.heat.names)  # at best
    are_upright = longest > spacing / 2 and (layer.heat.column_tree is None or name_size(spacing, look))
    below = min(longest, COLUMN_NAMES_SHARE * size.height()) if are_upright else 0
    side = SIDE_MARGIN * look.zoom
    return QMarginsF(side, max(above, CUT_LABEL_HEIGHT * look.zoom), side, max(below, AXIS_HEIGHT * look.zoom))


class Lanes(NamedTuple):
    """From left to right. Each is as high as the frame."""

    tree: QRectF
    classes: QRectF
    names: QRectF
    marks: QRectF
    heat: QRectF

    @staticmethod
    def of(layer: Dendrogram, frame: Frame, look: Look, widest_name: float) -> "Lanes":
        gap = GAP * look.zoom
        classes = CLASS_WIDTH * look.zoom if layer.classes else 0
        names = min(math.ceil(widest_name), NAMES_SHARE * frame.width)
        marks = MARK_WIDTH * look.zoom
        between = classes + names + marks + 3 * gap
        widest_heat = WIDEST_HEAT_COLUMN * look.zoom * len(layer.heat.names)
        # The tree's width does not depend on the names, so the cut stays where it is when a zoom brings them in.
        tree = max(TREE_SHARE * frame.width, (1 - NAMES_SHARE / 2) * frame.width - widest_heat)
        widths = [tree, classes, names, marks, max(frame.width - tree - between, 1)]
        lefts = np.cumsum([0, tree + gap / 2, classes + gap, names + gap, marks + gap / 2])
        return Lanes(*(QRectF(left, 0, width, frame.height) for left, width in zip(lefts, widths)))
