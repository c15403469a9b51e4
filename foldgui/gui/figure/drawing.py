"""The one shape that drawing and pointing at any kind of layer has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPolygonF

from foldgui.gui.figure.frame import Frame
from foldgui.gui.figure.legend import Entry
from foldgui.gui.figure.look import Look
from foldgui.views.effects import Effect
from foldgui.views.picture import Layer

L = TypeVar("L", bound=Layer)


@dataclass(eq=False)
class PaintState:
    """What the layers of a chart share while it is painted once."""

    selection: np.ndarray | None  # a mask over the data's rows
    occupied: list[QRectF] = field(default_factory=list)  # what the next text must keep clear of


@dataclass(frozen=True, kw_only=True)
class Click:
    """What a click on a layer asks for."""

    effect: Effect | None = None
    row: int | None = None  # to select
    rows: np.ndarray | None = None  # likewise


@dataclass(frozen=True, kw_only=True)
class Hover:
    """What a layer has to say in a tooltip."""

    row: int | None
    text: str | None


@dataclass(frozen=True, kw_only=True)
class Handle:
    """Something that a drag can move."""

    move: Callable[[float, float], Effect]  # to x, y in the chart's units
    anywhere: bool = False  # it need not be under the pointer, and jumps there at the press


class Drawing(ABC, Generic[L]):
    """One layer in one frame; a zoom or a resize makes a new one. Positions are in the frame's pixels.

    Only `paint` is required. By default a layer is not in the legend, and takes no notice of the pointer.
    """

    def __init__(self, layer: L, frame: Frame, look: Look) -> None:
        self.layer = layer
        self.frame = frame
        self.look = look

    @staticmethod
    def legend_entries(layer: L) -> list[Entry]:
        """Static, because the frame depends on the legend's height."""
        return []

    @staticmethod
    def margins(layer: L, size: QSizeF, look: Look) -> QMarginsF:
        """The room that it draws in round the frame of a bare chart of that size. It must widen its clip to do so."""
        return QMarginsF()

    @abstractmethod
    def paint(self, painter: QPainter, state: PaintState) -> None:
        """The painter is clipped to the frame, and restored afterwards. Draw all text as plain text."""

    def click(self, at: QPointF) -> Click | None:
        return None

    def hover(self, at: QPointF) -> Hover | None:
        return None

    def handle(self, at: QPointF) -> Handle | None:
        return None

    def row_at(self, at: QPointF) -> int | None:
        """The row of the data that a brush would move or erase."""
        return None

    @property
    def takes_lasso(self) -> bool:
        return False

    def rows_within(self, lasso: QPolygonF) -> np.ndarray:
        """(found,) row numbers."""
        return np.zeros(0, int)
