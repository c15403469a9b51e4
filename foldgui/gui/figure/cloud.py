"""Drawing, finding and lassoing points: markers for thousands, one raster for millions."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from foldgui.base.threads import spans
from foldgui.gui.figure.frame import Frame, Scale, along, as_image
from foldgui.gui.figure.look import Look, marker_path, ramp_colours
from foldgui.views.picture import MANY_POINTS, Points

MANY_SHAPES = 20_000  # a vector file with more would be too slow to open
DIMMED = 0.22


def stamp(painter: QPainter, look: Look, marker: str, code: int, colour: QColor, radius: float, chosen: bool) -> None:
    """One marker at the origin."""
    if marker == "ring":
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(colour, 1.1 * look.zoom))
        painter.drawEllipse(QPointF(), radius * 1.75, radius * 1.75)
        return
    painter.setBrush(colour)
    if marker == "centre":
        painter.setPen(look.pen("ink", 2))
    else:
        painter.setPen(look.pen("ink", 1.2) if chosen else look.pen("paper", 0.5, opacity=0.7))
    painter.drawPath(marker_path(code, radius))


@lru_cache(maxsize=2000)
def _sprite(look: Look, marker: str, code: int, rgba: int, radius: float, chosen: bool) -> QImage:
    side = 2 * int((radius * 1.9 + 2 * look.zoom) * look.density + 1)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    image.setDevicePixelRatio(look.density)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2 / look.density, side / 2 / look.density)
        stamp(painter, look, marker, code, QColor.fromRgba(rgba), radius, chosen)
    return image


class Cloud:
    """One layer of points in one frame. Places count in the layer's drawing order."""

    def __init__(self, points: Points, frame: Frame, look: Look) -> None:
        self.points, self.frame, self._look = points, frame, look
        count = len(points.x)
        self._raster = count > (MANY_SHAPES if look.vector else MANY_POINTS)
        base = 4.2 if count <= 60 else 3.6 if count <= 700 else 2.9 if count <= 2500 else 2.2
        self._radius = round((7 if points.marker == "centre" else base) * points.size * look.zoom, 1)
        # A raster cell is one dot, so that a point costs one write however large it is drawn.
        self._cell = (2.6 if count <= 15_000 else 2 if count <= 150_000 else 1) * look.zoom if self._raster else 1
        self._shape = (int(frame.height / self._cell) + 3, int(frame.width / self._cell) + 3)
        self._cells = self._find_cells()
        self._image: tuple[object, QImage] | None = None
        self._top: np.ndarray | None = None

    def _find_cells(self) -> np.ndarray:
        """Each point's cell in a grid with a rim, which catches the points outside the frame."""
        cells = np.empty(len(self.points.x), np.intp)
        rows, columns = self._shape

        def along_one(scale: Scale, values: np.ndarray, end: int) -> np.ndarray:
            places = along(scale.axis, values) - (scale.start - self._cell / scale.factor)
            places *= scale.factor / self._cell
            with np.errstate(invalid="ignore"):
                whole = places.astype(np.int32).view(np.uint32)
            # Unsigned, what is negative, huge or NaN lies past the far rim, or at 0.
            return whole.clip(np.uint32(0), np.uint32(end - 1), out=whole)

        for span in spans(len(cells), 2**15):  # so that the steps stay in the cache
            down = along_one(self.frame.y, self.points.y[span], rows)
            down *= columns
            np.add(down, along_one(self.frame.x, self.points.x[span], columns), out=cells[span])
        return cells

    def _colours(self) -> np.ndarray:
        """0xAARRGGBB by code; the last is for -1."""
        points, look = self.points, self._look
        if points.ramp:
            colours = ramp_colours(points.ramp.kind).tolist()
        elif isinstance(points.colours, str):
            colours = [look.colour(points.colours).rgba()]
        else:
            colours = np.resize(
                [look.colour(code).rgba() for code in range(10)], int(points.used.max(initial=0)) + 1
            ).tolist()
        return np.array([*colours, look.colour(-1).rgba()], np.uint32)

    def paint(self, painter: QPainter, selection: np.ndarray | None) -> None:
        points, look = self.points, self._look
        if points.rows is None:
            selection = None
        if self._raster:
            if self._image is None or self._image[0] is not selection:
                self._image = (selection, self._rastered(selection))
            image = self._image[1]
            if look.vector:  # readers of SVG and PDF blur what they enlarge
                image = image.scaled(image.size() * max(round(self._cell * look.density), 1))
            painter.drawImage(
                QRectF(-self._cell, -self._cell, *(side * self._cell for side in self._shape[::-1])), image
            )
            if selection is not None and np.count_nonzero(selection) <= 500:
                self._stamp(painter, self._chosen(selection), True, 1.0, 3.6 * look.zoom)
            return
        opacity = 0.35 if points.faint else 1.0 if points.marker != "class" or len(points.x) <= 60 else 0.88
        self._stamp(painter, np.arange(len(points.x)), False, opacity if selection is None else DIMMED, self._radius)
        if selection is not None:
            self._stamp(painter, self._chosen(selection), True, 1.0, self._radius * 1.1)

    def _chosen(self, selection: np.ndarray) -> np.ndarray:
        return np.flatnonzero(selection[self.points.rows][self.points.order])

    def _stamp(self, painter: QPainter, places: np.ndarray, chosen: bool, opacity: float, radius: float) -> None:
        points, look, colours = self.points, self._look, self._colours()
        x, y = self.frame.pixels(points.x[places], points.y[places])
        inside = (x > -20) & (x < self.frame.width + 20) & (y > -20) & (y < self.frame.height + 20)
        x, y, codes = x[inside], y[inside], points.codes[places][inside]
        alpha = int(opacity * 255) << 24
        kinds = {
            c: (0 if points.ramp else c % 70 if c > 0 else 0, int(colours[c]) & 0xFFFFFF | alpha)
            for c in np.unique(codes).tolist()
        }
        if look.shapes:
            for left, top, code in zip(x.tolist(), y.tolist(), codes.tolist()):
                painter.translate(left, top)
                stamp(painter, look, points.marker, kinds[code][0], QColor.fromRgba(kinds[code][1]), radius, chosen)
                painter.translate(-left, -top)
        elif kinds:
            sprites = {code: _sprite(look, points.marker, *kind, radius, chosen) for code, kind in kinds.items()}
            half = next(iter(sprites.values())).width() / 2 / look.density
            for left, top, code in zip((x - half).tolist(), (y - half).tolist(), codes.tolist()):
                painter.drawImage(QPointF(left, top), sprites[code])

    def _topmost(self) -> np.ndarray:
        """The place of the last point in each cell; -1 where there is none."""
        if self._top is None:
            top = np.full(self._shape, -1, np.int32)
            top.ravel()[self._cells] = np.arange(len(self._cells), dtype=np.int32)
            top[[0, -1]] = top[:, [0, -1]] = -1
            self._top = top
        return self._top

    def _rastered(self, selection: np.ndarray | None) -> QImage:
        colours, codes = self._colours(), self.points.codes
        opacity = DIMMED if selection is not None else 0.4 if self.points.faint else 1.0
        dimmed = (colours.view(np.uint8) * opacity).astype(np.uint8).view(np.uint32)
        taken = self._topmost() >= 0
        argb = np.zeros(self._shape, np.uint32)
        argb[taken] = dimmed.take(codes.take(self._topmost()[taken]))
        if selection is not None:
            chosen = self._chosen(selection)
            argb.ravel()[self._cells[chosen]] = colours[codes[chosen]]
        argb[[0, -1]] = argb[:, [0, -1]] = 0
        return as_image(argb)

    def nearest(self, at: QPointF, reach: float = 9) -> int | None:
        """The index in `xy` of the point under the pointer."""
        row, column, cells = at.y() / self._cell + 1, at.x() / self._cell + 1, reach * self._look.zoom / self._cell
        top, left = max(int(row - cells), 0), max(int(column - cells), 0)
        window = self._topmost()[top : max(int(row + cells) + 1, 0), left : max(int(column + cells) + 1, 0)]
        down, across = np.nonzero(window >= 0)
        if not len(down):
            return None
        best = np.hypot(down + top + 0.5 - row, across + left + 0.5 - column).argmin()
        return int(self.points.order[window[down[best], across[best]]])

    def within(self, outline: QPolygonF) -> np.ndarray:
        """The indices in `xy` of the points inside a lasso."""
        rows, columns = self._shape
        mask = QImage(columns, rows, QImage.Format.Format_Grayscale8)
        mask.fill(0)
        path = QPainterPath()
        path.addPolygon(outline)
        path.setFillRule(Qt.FillRule.WindingFill)
        with QPainter(mask) as painter:
            painter.translate(1, 1)
            painter.scale(1 / self._cell, 1 / self._cell)
            painter.fillPath(path, QColor("white"))
        inside = np.frombuffer(mask.constBits(), np.uint8).reshape(rows, -1)[:, :columns] > 0
        inside[[0, -1]] = inside[:, [0, -1]] = False
        return self.points.order.take(np.flatnonzero(inside.take(self._cells)))
