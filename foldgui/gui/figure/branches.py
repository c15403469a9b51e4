"""The straight lines of which a tree is drawn."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPen

from foldgui.methods.hierarchy import Tree


class Branches(NamedTuple):
    """Each line belongs to a node: it is the stem above it, or the bar that joins its children."""

    nodes: np.ndarray  # (lines,)
    heights: np.ndarray  # (lines, 2) of its ends, the higher first
    places: np.ndarray  # (lines, 2)

    @staticmethod
    def of(tree: Tree, first: float, last: float, finest: float) -> "Branches":
        """Those between two places. A node that spans fewer places than `finest` is one line, down to the leaves."""
        is_seen = (tree.stops > first) & (tree.starts < last)
        is_open = is_seen & (tree.stops - tree.starts >= finest)
        is_open[: tree.n_leaves] = False
        bars = np.flatnonzero(is_open)
        children = tree.children[bars - tree.n_leaves]
        stems = np.append(children.ravel(), len(is_open) - 1)
        tops = np.append(np.repeat(tree.heights[bars], 2), tree.top)
        stem_heights = np.column_stack([tops, np.where(is_open[stems], tree.heights[stems], 0)])
        return Branches(
            nodes=np.concatenate([bars, stems]),
            heights=np.concatenate([np.column_stack([tree.heights[bars]] * 2), stem_heights]),
            places=np.concatenate([tree.places[children], np.column_stack([tree.places[stems]] * 2)]),
        )


def draw_lines(painter: QPainter, pen: QPen, x: np.ndarray, y: np.ndarray) -> None:
    """`x` and `y` are (lines, 2), the pixels of their ends."""
    painter.setPen(pen)
    painter.drawLines([QLineF(*ends) for ends in np.stack([x, y], axis=2).reshape(-1, 4).tolist()])


def nearest_line(x: np.ndarray, y: np.ndarray, at: QPointF, reach: float) -> int | None:
    """Of level and upright lines whose ends are at the pixels `x` and `y` (lines, 2), if one is within `reach`."""
    across = np.clip(at.x(), x.min(axis=1), x.max(axis=1)) - at.x()
    down = np.clip(at.y(), y.min(axis=1), y.max(axis=1)) - at.y()
    distances = np.hypot(across, down)
    nearest = int(distances.argmin())
    return nearest if distances[nearest] <= reach else None
