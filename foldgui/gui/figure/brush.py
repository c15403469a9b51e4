"""Painting data with the pointer: adding, moving and erasing rows."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF

from foldgui.data import painting
from foldgui.data.dataset import Dataset
from foldgui.gui.figure.plot import Plot
from foldgui.project.work import Work
from foldgui.views.effects import Edit

BRUSH_STEP = 16  # pixels between two points of a painted stroke


class Brush:
    """One drag with a painting tool. Each tool is a method from a position in the plot's pixels to an edit."""

    def __init__(
        self,
        plot: Plot,
        start: QPointF,
        label: str,
        features_at: Callable[[QPointF], Sequence[float]],
        shown_data: Callable[[], Dataset | None],
    ) -> None:
        """`label` is the class of added rows. `shown_data` is asked anew each time, as edits change the picture."""
        self._plot = plot
        self._label = label
        self._features_at = features_at
        self._shown_data = shown_data
        self._held_row = self._row_at(start)
        self._last_added: QPointF | None = None

    def _row_at(self, at: QPointF) -> int | None:
        for drawing in reversed(self._plot.drawings()):
            row = drawing.row_at(at)
            if row is not None:
                return row
        return None

    def add(self, at: QPointF) -> Edit | None:
        if self._last_added is not None and (at - self._last_added).manhattanLength() <= BRUSH_STEP:
            return None
        self._last_added = at
        return Edit(lambda work: work.with_painted(painting.with_point(work.data, self._features_at(at), self._label)))

    def move(self, at: QPointF) -> Edit | None:
        row = self._held_row
        if row is None:
            return None
        return Edit(lambda work: work.with_painted(painting.with_moved(work.data, row, self._features_at(at))))

    def erase(self, at: QPointF) -> Edit | None:
        row = self._row_at(at)
        if row is None:
            return None
        shown = self._shown_data()

        def erased(work: Work) -> Work:
            if work.data is not shown:  # erasing renumbers the rows, so a picture of older data must not erase again
                return work
            return work.with_painted(painting.erased(work.data, np.array([row])))

        return Edit(erased)
