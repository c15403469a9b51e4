"""Points sorted into a grid over the frame, so that a raster, the pointer and a lasso can each find them at once."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF

from foldgui.base.threads import spans
from foldgui.gui.figure.frame import Frame, Scale, linearised
from foldgui.views.picture import Points

BLOCK = 2**15  # points at a time, so that the steps stay in the cache
EXTRA_CELLS = 3  # the rim at both ends, and the cell that the frame's edge cuts


def clear_rim(grid: np.ndarray, empty: int) -> None:
    """Fills the first and last row and column of a (rows, columns) array."""
    grid[[0, -1]] = empty
    grid[:, [0, -1]] = empty


class Cloud:
    """The grid has a rim of one cell, which catches the points outside the frame.

    `shape` is the grid's (rows, columns). `cells` is (points,): each one's flat index in it, in the drawing order.
    """

    def __init__(self, points: Points, frame: Frame, cell_size: float, reach: float) -> None:
        """`cell_size` is in pixels; so is `reach`, how far from a point the pointer may be."""
        self.cell_size = cell_size
        self._points = points
        self._reach = reach
        rows = int(frame.height / cell_size) + EXTRA_CELLS
        columns = int(frame.width / cell_size) + EXTRA_CELLS
        self.shape = (rows, columns)
        self.cells = np.empty(len(points.x), np.intp)
        for block in spans(len(self.cells), BLOCK):
            row_starts = self._cells_along(frame.y, points.y[block], rows)
            row_starts *= columns
            np.add(row_starts, self._cells_along(frame.x, points.x[block], columns), out=self.cells[block])
        self._topmost: np.ndarray | None = None

    def _cells_along(self, scale: Scale, values: np.ndarray, count: int) -> np.ndarray:
        """For (points,) values on one axis, each one's cell from 0 to `count` - 1."""
        rim_start = scale.start - self.cell_size / scale.factor
        positions = linearised(scale.axis, values) - rim_start
        positions *= scale.factor / self.cell_size
        with np.errstate(invalid="ignore"):
            cells = positions.astype(np.int32).view(np.uint32)
        # Unsigned, what is negative, huge or NaN lies past the far rim, or at 0.
        return cells.clip(np.uint32(0), np.uint32(count - 1), out=cells)

    def topmost(self) -> np.ndarray:
        """(rows, columns): the last point in each cell, by its index in the drawing order; -1 where there is none."""
        if self._topmost is None:
            topmost = np.full(self.shape, -1, np.int32)
            topmost.ravel()[self.cells] = np.arange(len(self.cells), dtype=np.int32)
            clear_rim(topmost, -1)
            self._topmost = topmost
        return self._topmost

    def nearest(self, at: QPointF) -> int | None:
        """The index in `xy` of the point under the pointer."""
        row = at.y() / self.cell_size + 1
        column = at.x() / self.cell_size + 1
        reach = self._reach / self.cell_size
        top = max(int(row - reach), 0)
        bottom = max(int(row + reach) + 1, 0)
        left = max(int(column - reach), 0)
        right = max(int(column + reach) + 1, 0)
        window = self.topmost()[top:bottom, left:right]
        down, across = np.nonzero(window >= 0)
        if not len(down):
            return None
        best = np.hypot(down + top + 0.5 - row, across + left + 0.5 - column).argmin()
        return int(self._points.order[window[down[best], across[best]]])

    def within(self, lasso: QPolygonF) -> np.ndarray:
        """(found,): the indices in `xy` of the points inside a lasso."""
        rows, columns = self.shape
        mask = QImage(columns, rows, QImage.Format.Format_Grayscale8)
        mask.fill(0)
        path = QPainterPath()
        path.addPolygon(lasso)
        path.setFillRule(Qt.FillRule.WindingFill)
        with QPainter(mask) as painter:
            painter.translate(1, 1)
            painter.scale(1 / self.cell_size, 1 / self.cell_size)
            painter.fillPath(path, QColor("white"))
        padded_lines = np.frombuffer(mask.constBits(), np.uint8).reshape(rows, -1)
        inside = padded_lines[:, :columns] > 0
        clear_rim(inside, False)
        return self._points.order.take(np.flatnonzero(inside.take(self.cells)))
