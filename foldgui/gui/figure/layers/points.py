"""Points: markers for thousands, one raster for millions."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPolygonF

from foldgui.base.text import brief
from foldgui.gui.figure.cloud import Cloud, clear_rim
from foldgui.gui.figure.drawing import Click, Drawing, Handle, Hover, PaintState
from foldgui.gui.figure.frame import Frame
from foldgui.gui.figure.images import as_image
from foldgui.gui.figure.legend import Entry, ramp_entry
from foldgui.gui.figure.look import CLASS_COLOURS, Look, ramp_colours
from foldgui.gui.figure.markers import Marker, draw_marker, shape_of, sprite
from foldgui.views.picture import MANY_POINTS, Points

MANY_SHAPES = 20_000  # a vector file with more would be too slow to open
FEW_POINTS = 60  # so few are drawn largest, and opaque
MOST_OUTLINED = 500  # over a raster, a selection of up to so many rows gets markers too
MOST_ENTRIES = 1000  # classes offered to the legend
LONGEST_ENTRY = 80  # characters

OPACITY = 0.88
FAINT_OPACITY = 0.35
FAINT_RASTER_OPACITY = 0.4
UNSELECTED_OPACITY = 0.22


class Size(NamedTuple):
    most_points: float
    pixels: float


# The more points, the smaller each one.
MARKER_RADII = (Size(FEW_POINTS, 4.2), Size(700, 3.6), Size(2500, 2.9), Size(np.inf, 2.2))
RASTER_CELLS = (Size(15_000, 2.6), Size(150_000, 2), Size(np.inf, 1))
CENTRE_RADIUS = 7
RADIUS_OVER_RASTER = 3.6
SELECTED_GROWTH = 1.1
OVERHANG = 20  # pixels outside the frame within which a marker is still drawn, as part of it may show
POINTER_REACH = 9  # pixels


def _size_for(count: int, sizes: Sequence[Size]) -> float:
    return next(size.pixels for size in sizes if count <= size.most_points)


class PointsDrawing(Drawing[Points]):
    def __init__(self, layer: Points, frame: Frame, look: Look) -> None:
        super().__init__(layer, frame, look)
        count = len(layer.xy)
        self._is_raster = count > (MANY_SHAPES if look.vector else MANY_POINTS)
        # A raster cell is one dot, so that a point costs one write however large it is drawn.
        cell = _size_for(count, RASTER_CELLS) * look.zoom if self._is_raster else 1
        self.cloud = Cloud(layer, frame, cell, reach=POINTER_REACH * look.zoom)
        self._raster: QImage | None = None
        self._raster_selection: np.ndarray | None = None  # that the raster was made with

    @staticmethod
    def legend_entries(layer: Points) -> list[Entry]:
        if layer.ramp:
            return [ramp_entry(layer.ramp)]
        if not layer.names:
            return []
        if not isinstance(layer.colours, np.ndarray):
            return [Entry(layer.names[0], layer.marker, layer.colours)]
        codes = layer.used[:MOST_ENTRIES].tolist()
        return [Entry(brief(layer.names[code], LONGEST_ENTRY), layer.marker, code) for code in codes]

    def click(self, at: QPointF) -> Click | None:
        pick = self.layer.pick
        index = self.cloud.nearest(at) if pick or self.layer.rows is not None else None
        if index is None:
            return None
        return Click(effect=pick(index) if pick else None, row=self._row(index))

    def hover(self, at: QPointF) -> Hover | None:
        describe = self.layer.hover
        index = self.cloud.nearest(at) if describe or self.layer.rows is not None else None
        if index is None:
            return None
        return Hover(row=self._row(index), text=describe(index) if describe else None)

    def handle(self, at: QPointF) -> Handle | None:
        if not self.layer.move:
            return None
        index = self.cloud.nearest(at)
        return None if index is None else Handle(move=partial(self.layer.move, index))

    def row_at(self, at: QPointF) -> int | None:
        if self.layer.rows is None:
            return None
        index = self.cloud.nearest(at)
        return None if index is None else self._row(index)

    def _row(self, index: int) -> int | None:
        return None if self.layer.rows is None else int(self.layer.rows[index])

    @property
    def takes_lasso(self) -> bool:
        return self.layer.rows is not None

    def rows_within(self, lasso: QPolygonF) -> np.ndarray:
        if self.layer.rows is None:
            return super().rows_within(lasso)
        return self.layer.rows[self.cloud.within(lasso)]

    def paint(self, painter: QPainter, state: PaintState) -> None:
        selection = None if self.layer.rows is None else state.selection
        if self._is_raster:
            self._paint_raster(painter, selection)
            if selection is not None and np.count_nonzero(selection) <= MOST_OUTLINED:
                radius = RADIUS_OVER_RASTER * self.look.zoom
                self._paint_markers(painter, self._selected(selection), radius, selected=True)
            return
        radius = self._marker_radius()
        opacity = self._marker_opacity() if selection is None else UNSELECTED_OPACITY
        self._paint_markers(painter, np.arange(len(self.layer.xy)), radius, opacity)
        if selection is not None:
            self._paint_markers(painter, self._selected(selection), radius * SELECTED_GROWTH, selected=True)

    def _marker_radius(self) -> float:
        points = self.layer
        radius = CENTRE_RADIUS if points.marker == "centre" else _size_for(len(points.xy), MARKER_RADII)
        return round(radius * points.size * self.look.zoom, 1)

    def _marker_opacity(self) -> float:
        if self.layer.faint:
            return FAINT_OPACITY
        if self.layer.marker == "class" and len(self.layer.xy) > FEW_POINTS:
            return OPACITY
        return 1.0

    def _selected(self, selection: np.ndarray) -> np.ndarray:
        """The selected points' indices in the drawing order."""
        return np.flatnonzero(selection[self.layer.rows][self.layer.order])

    def _palette(self) -> np.ndarray:
        """(codes + 1,) of 0xAARRGGBB; the last is for the code -1."""
        points = self.layer
        if points.ramp:
            colours = ramp_colours(points.ramp.kind).tolist()
        elif isinstance(points.colours, str):
            colours = [self.look.colour(points.colours).rgba()]
        else:
            cycle = [self.look.colour(code).rgba() for code in range(len(CLASS_COLOURS))]
            colours = np.resize(cycle, int(points.used.max(initial=0)) + 1).tolist()
        return np.array([*colours, self.look.colour(-1).rgba()], np.uint32)

    def _paint_markers(
        self, painter: QPainter, indices: np.ndarray, radius: float, opacity: float = 1.0, selected: bool = False
    ) -> None:
        """`indices` count in the drawing order."""
        points = self.layer
        look = self.look
        x, y = self.frame.pixels(points.x[indices], points.y[indices])
        inside = (x > -OVERHANG) & (x < self.frame.width + OVERHANG)
        inside &= (y > -OVERHANG) & (y < self.frame.height + OVERHANG)
        x, y = x[inside], y[inside]
        codes = points.codes[indices][inside]
        palette = self._palette()
        alpha = int(opacity * 255) << 24
        markers = {
            code: Marker(
                style=points.marker,
                shape=0 if points.ramp else shape_of(code),
                argb=(int(palette[code]) & 0xFFFFFF) | alpha,
                radius=radius,
                selected=selected,
            )
            for code in np.unique(codes).tolist()
        }
        if look.shapes:
            for left, top, code in zip(x.tolist(), y.tolist(), codes.tolist()):
                painter.translate(left, top)
                draw_marker(painter, markers[code], look)
                painter.translate(-left, -top)
        elif markers:
            sprites = {code: sprite(marker, look) for code, marker in markers.items()}
            half = next(iter(sprites.values())).width() / 2 / look.density  # they are all of one size
            for left, top, code in zip((x - half).tolist(), (y - half).tolist(), codes.tolist()):
                painter.drawImage(QPointF(left, top), sprites[code])

    def _paint_raster(self, painter: QPainter, selection: np.ndarray | None) -> None:
        if self._raster is None or self._raster_selection is not selection:
            self._raster = self._make_raster(selection)
            self._raster_selection = selection
        image = self._raster
        cell = self.cloud.cell_size
        if self.look.vector:  # readers of SVG and PDF blur what they enlarge
            image = image.scaled(image.size() * max(round(cell * self.look.density), 1))
        rows, columns = self.cloud.shape
        painter.drawImage(QRectF(-cell, -cell, columns * cell, rows * cell), image)

    def _make_raster(self, selection: np.ndarray | None) -> QImage:
        """One pixel for each cell of the cloud, in the colour of its topmost point. Selected points lie above."""
        opacity = FAINT_RASTER_OPACITY if self.layer.faint else 1.0
        if selection is not None:
            opacity = UNSELECTED_OPACITY
        palette = self._palette()
        # The image is premultiplied, so opacity scales all four bytes.
        dimmed = (palette.view(np.uint8) * opacity).astype(np.uint8).view(np.uint32)
        codes = self.layer.codes
        topmost = self.cloud.topmost()
        filled = topmost >= 0
        argb = np.zeros(self.cloud.shape, np.uint32)
        argb[filled] = dimmed.take(codes.take(topmost[filled]))
        if selection is not None:
            selected = self._selected(selection)
            argb.ravel()[self.cloud.cells[selected]] = palette[codes[selected]]
        clear_rim(argb, 0)
        return as_image(argb)
