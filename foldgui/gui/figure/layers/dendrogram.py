"""A tree with its cut, its leaves and their heat map. Only what a pixel can show is drawn."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPolygonF

from foldgui.base.text import brief, tr
from foldgui.gui.figure import lanes
from foldgui.gui.figure.axis import NUMBER_SPACING_ACROSS, TICK_LENGTH, number_text, round_ticks
from foldgui.gui.figure.branches import Branches, draw_lines, nearest_line
from foldgui.gui.figure.drawing import Click, Drawing, Handle, Hover, PaintState
from foldgui.gui.figure.frame import Frame, Scale
from foldgui.gui.figure.images import as_image
from foldgui.gui.figure.layers.heat import EXPORTED_SIDE
from foldgui.gui.figure.layers.rule import RuleDrawing
from foldgui.gui.figure.legend import Entry, ramp_entry
from foldgui.gui.figure.look import SMALL_TEXT_SIZE, TEXT_SIZE, Look, ramp_colours
from foldgui.views.picture import PALETTE_SIZE, Axis, Dendrogram

# In pixels.
POINTER_REACH = 7
CUT_REACH = 4  # less, so that the branches which it crosses can be clicked
FINEST_BRANCH = 1.5  # a subtree that is narrower is one line
ROOMY_ROW = 10  # rows that are this high get wider lines
ROOMY_LINE = 2  # widths are whole, so that lines are sharp and even
SELECTED_GROWTH = 1

MOST_CLUSTER_ENTRIES = PALETTE_SIZE  # past them the colours repeat, and a legend tells nothing
CLASS_SAMPLES = 12  # of the rows that share a line; they lie side by side, so the strip shows the classes' shares
UNSELECTED_OPACITY = 0.5
WASH_OPACITY = 0.14
TICK_CROWDING = 0.7  # of the usual spacing, as heights are short numbers on a short axis


class DendrogramDrawing(Drawing[Dendrogram]):
    def __init__(self, layer: Dendrogram, frame: Frame, look: Look) -> None:
        super().__init__(layer, frame, look)
        n_rows = len(layer.rows)
        self._first = int(np.clip(math.floor(frame.y.value(0.0)), 0, n_rows - 1))
        self._last = int(np.clip(math.ceil(frame.y.value(frame.height)), self._first + 1, n_rows))
        # A band is a row, or the rows that share a line of the device's pixels.
        n_bands = min(self._last - self._first, max(int(frame.height * look.density), 1))
        self._bands = np.linspace(self._first, self._last, n_bands + 1).round().astype(int)
        self._name_size = lanes.name_size(frame.y.factor, look)
        self._names: list[str] = []
        widest = 0.0
        if self._name_size:
            self._names = [brief(layer.name_of(row)) for row in layer.rows[self._first : self._last].tolist()]
            widest = max(map(QFontMetricsF(look.font(self._name_size, bold=True)).horizontalAdvance, self._names))
        self.lanes = lanes.Lanes.of(layer, frame, look, widest)
        self.heights = Scale.of(Axis(), layer.tree.top, 0, self.lanes.tree.width())
        self._columns = Scale.of(Axis(), 0, layer.heat.column_edges[-1], self.lanes.heat.width())
        finest = FINEST_BRANCH / (frame.y.factor * look.density)
        self.branches = Branches.of(layer.tree, self._first, self._last, finest)
        self._x = self.heights.pixel(self.branches.heights)
        self._y = self._down(self.branches.places)

    @staticmethod
    def legend_entries(layer: Dendrogram) -> list[Entry]:
        clusters = layer.clusters
        entries = [ramp_entry(layer.ramp)]
        if len(clusters.names) <= MOST_CLUSTER_ENTRIES:
            entries += [Entry(name, "line", int(colour)) for name, colour in zip(clusters.names, clusters.colours)]
        if classes := layer.classes:
            used = np.flatnonzero(np.bincount(classes.codes + 1)[1:]).tolist()
            entries += [Entry(brief(classes.names[code]), "box", int(classes.colours[code])) for code in used]
        return entries

    @staticmethod
    def margins(layer: Dendrogram, size: QSizeF, look: Look) -> QMarginsF:
        return lanes.margins(layer, size, look)

    def _down(self, places: np.ndarray) -> np.ndarray:
        return self.frame.pixels(np.zeros(0), places)[1]

    def handle(self, at: QPointF) -> Handle | None:
        """The cut is taken by its line, or anywhere above or below the tree."""
        move = self.layer.cut.move
        is_on_line = abs(at.x() - self.heights.pixel(self.layer.cut.at)) <= CUT_REACH
        is_outside = not 0 <= at.y() <= self.frame.height and at.x() <= self.lanes.tree.right()
        if not move or not (is_on_line or is_outside):
            return None
        return Handle(move=lambda x, y: move(self.heights.value(self.frame.x.pixel(x))))

    def _place_at(self, at: QPointF) -> int | None:
        """Of the row under the pointer, to the right of the tree."""
        place = math.floor(self.frame.y.value(at.y()))
        is_inside = at.x() > self.lanes.tree.right() and 0 <= at.y() <= self.frame.height
        return place if is_inside and self._first <= place < self._last else None

    def _node_at(self, at: QPointF) -> int | None:
        if not 0 <= at.y() <= self.frame.height:
            return None
        line = nearest_line(self._x, self._y, at, POINTER_REACH)
        return None if line is None else int(self.branches.nodes[line])

    def _rows_under(self, node: int) -> np.ndarray:
        return self.layer.rows[self.layer.tree.starts[node] : self.layer.tree.stops[node]]

    def click(self, at: QPointF) -> Click | None:
        if (place := self._place_at(at)) is not None:
            return Click(row=int(self.layer.rows[place]))
        node = self._node_at(at)
        return None if node is None else Click(rows=self._rows_under(node))

    def hover(self, at: QPointF) -> Hover | None:
        layer = self.layer
        if (place := self._place_at(at)) is not None:
            lines = [layer.clusters.names[layer.clusters.codes[place]]]
            if self.lanes.heat.contains(at) and not layer.tree.is_of_centres:
                column = self._columns.value(at.x() - self.lanes.heat.left())
                strip = int(np.searchsorted(layer.heat.column_edges[1:-1], column))
                lines.append(f"{brief(layer.heat.names[strip])}: {layer.heat.values[place, strip]:.4g}")
            return Hover(row=int(layer.rows[place]), text="\n".join(lines))
        if (node := self._node_at(at)) is None:
            return None
        rows = self._rows_under(node)
        if len(rows) == 1:
            return Hover(row=int(rows[0]), text=None)
        text = tr("{n:,} rows, merged at height {height:.3g}", n=len(rows), height=layer.tree.heights[node])
        return Hover(row=None, text=text)

    @property
    def takes_lasso(self) -> bool:
        return True

    def rows_within(self, lasso: QPolygonF) -> np.ndarray:
        """All from its top to its bottom."""
        box = lasso.boundingRect()
        ends = self.frame.y.value(np.array([box.top(), box.bottom()]))
        first, last = np.clip(ends.round(), self._first, self._last).astype(int)
        return self.layer.rows[first:last]

    def paint(self, painter: QPainter, state: PaintState) -> None:
        selected = None if state.selection is None else state.selection[self.layer.rows]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.look.vector)
        if selected is not None:
            self._paint_selection(painter, selected)
        self._paint_tree(painter, selected)
        self._paint_classes(painter)
        self._paint_names(painter, selected)
        heat = self.layer.heat
        cells = ramp_colours(self.layer.ramp.kind)[self.layer.ramp.steps(heat.means(self._bands))]
        self._paint_bands(painter, self.lanes.heat, cells, heat.column_edges)
        room = lanes.margins(self.layer, QSizeF(*self.frame.outer), self.look)
        painter.setClipRect(QRectF(0, 0, self.frame.width, self.frame.height).marginsAdded(room))
        self._paint_column_tree(painter, room.top())
        self._paint_column_names(painter, room.bottom())
        self._paint_heights(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_cut(painter, state)

    def _paint_selection(self, painter: QPainter, selected: np.ndarray) -> None:
        """A band lights up if any of its rows is selected, so that one row among thousands shows."""
        is_lit = np.logical_or.reduceat(selected[: self._last], self._bands[:-1])
        runs = self._bands[np.flatnonzero(np.diff(is_lit, prepend=False, append=False))]
        marks = self.lanes.marks
        for top, bottom in self._down(runs).reshape(-1, 2).tolist():
            height = max(bottom - top, 1)
            painter.fillRect(QRectF(0, top, marks.left(), height), self.look.colour("accent", WASH_OPACITY))
            painter.fillRect(QRectF(marks.left(), top, marks.width(), height), self.look.colour("ink"))

    def _paint_tree(self, painter: QPainter, selected: np.ndarray | None) -> None:
        layer = self.layer
        tree = layer.tree
        nodes = self.branches.nodes
        is_whole = np.zeros(len(nodes), bool)  # whether all its rows are selected
        if selected is not None:
            n_unselected = np.concatenate([[0], np.cumsum(~selected)])
            is_whole = n_unselected[tree.stops[nodes]] == n_unselected[tree.starts[nodes]]
        codes = layer.clusters.codes[tree.starts[nodes]]
        is_in_cluster = codes == layer.clusters.codes[tree.stops[nodes] - 1]
        colours = layer.clusters.colours[codes] % PALETTE_SIZE
        cut = self.heights.pixel(layer.cut.at)
        width = ROOMY_LINE if self.frame.y.factor >= ROOMY_ROW else 1.0

        def draw(colour: int | str, which: np.ndarray, x: np.ndarray) -> None:
            usual = self.look.pen(colour, width, opacity=1.0 if selected is None else UNSELECTED_OPACITY)
            for pen, lines in ((usual, ~is_whole), (self.look.pen(colour, width + SELECTED_GROWTH), is_whole)):
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)
                draw_lines(painter, pen, x[which & lines], self._y[which & lines])

        # A cluster's own stem changes colour at the cut.
        draw("soft", ~is_in_cluster, self._x)
        draw("soft", is_in_cluster & (self._x[:, 0] < cut), np.minimum(self._x, cut))
        for colour in np.unique(colours[is_in_cluster]).tolist():
            draw(colour, is_in_cluster & (colours == colour), np.maximum(self._x, cut))

    def _paint_classes(self, painter: QPainter) -> None:
        classes = self.layer.classes
        if classes is None:
            return
        shares = (np.arange(CLASS_SAMPLES) + 0.5) / CLASS_SAMPLES
        places = self._bands[:-1, None] + (np.diff(self._bands)[:, None] * shares).astype(int)
        palette = np.array([self.look.colour(int(colour)).rgba() for colour in (*classes.colours, -1)], np.uint32)
        cells = palette[np.sort(classes.codes[places], axis=1)]
        self._paint_bands(painter, self.lanes.classes, cells, np.arange(CLASS_SAMPLES + 1))

    def _paint_bands(self, painter: QPainter, lane: QRectF, argb: np.ndarray, edges: np.ndarray) -> None:
        """`argb` is (bands, strips), and `edges` (strips + 1,) says how the strips share the lane.

        The image has the device's pixels or more, as readers of SVG and PDF blur what they enlarge.
        """
        top, bottom = np.clip(self._down(self._bands[[0, -1]]), 0, self.frame.height)
        density = min(self.look.density, EXPORTED_SIDE / self.frame.height)

        def middles(start: float, end: float, pixels: float) -> np.ndarray:
            count = max(round(pixels * density), 1)
            return start + (np.arange(count) + 0.5) * (end - start) / count

        bands = np.searchsorted(self._bands[1:-1], self.frame.y.value(middles(top, bottom, bottom - top)), "right")
        strips = np.searchsorted(edges[1:-1], middles(0, edges[-1], lane.width()), "right")
        painter.drawImage(QRectF(lane.left(), top, lane.width(), bottom - top), as_image(argb[bands][:, strips]))

    def _paint_names(self, painter: QPainter, selected: np.ndarray | None) -> None:
        lane = self.lanes.names
        size = self._name_size or SMALL_TEXT_SIZE
        for place, name in enumerate(self._names, self._first):
            middle = self.frame.y.pixel(place + 0.5)
            if min(middle, self.frame.height - middle) < size * self.look.zoom / 2:  # the frame would cut it
                continue
            is_selected = selected is not None and bool(selected[place])
            painter.setFont(self.look.font(size, bold=is_selected))
            painter.setPen(self.look.colour("ink" if is_selected or selected is None else "soft"))
            _write(painter, lane.left(), middle, lane.width(), name)

    def _paint_column_tree(self, painter: QPainter, room: float) -> None:
        tree = self.layer.heat.column_tree
        if tree is None:
            return
        branches = Branches.of(tree, 0, len(tree.leaves), FINEST_BRANCH / (self._columns.factor * self.look.density))
        gap = lanes.GAP * self.look.zoom / 2
        x = self.lanes.heat.left() + self._columns.pixel(branches.places)
        y = -gap - branches.heights / tree.top * (room - 2 * gap)
        draw_lines(painter, self.look.pen("soft"), x, y)

    def _paint_column_names(self, painter: QPainter, room: float) -> None:
        """Level if all fit so, else upright. Columns in their own order may be thinned; those of a tree may not."""
        heat = self.layer.heat
        look = self.look
        names = [brief(name) for name in heat.names]
        middles = self.lanes.heat.left() + self._columns.pixel((heat.column_edges[1:] + heat.column_edges[:-1]) / 2)
        spacing = self.lanes.heat.width() / len(names)
        gap = lanes.GAP * look.zoom
        top = self.frame.height + gap
        painter.setPen(look.colour("soft"))
        painter.setFont(look.font(SMALL_TEXT_SIZE))
        metrics = QFontMetricsF(painter.font())
        if max(map(metrics.horizontalAdvance, names)) + gap <= spacing:
            for name, middle in zip(names, middles):
                _write_centred(painter, middle, top, name)
            return
        size = lanes.name_size(spacing, look)
        if size is None and heat.column_tree is not None:
            count = tr("{n:,} columns", n=int(heat.column_edges[-1]))
            _write_centred(painter, self.lanes.heat.center().x(), top, count)
            return
        step = 1 if size else math.ceil(2 * metrics.height() / spacing)
        longest = max(names, key=metrics.horizontalAdvance)
        for smaller in (one for one in lanes.name_sizes(look) if one <= (size or SMALL_TEXT_SIZE)):
            painter.setFont(look.font(smaller))
            if QFontMetricsF(painter.font()).horizontalAdvance(longest) <= room - gap:
                break
        painter.save()
        painter.rotate(90)
        for name, middle in list(zip(names, middles))[step // 2 :: step]:
            _write(painter, top, -middle, room - gap, name)
        painter.restore()

    def _paint_heights(self, painter: QPainter) -> None:
        look = self.look
        lane = self.lanes.tree
        level = self.frame.height + lanes.GAP * look.zoom / 2
        tip = level + TICK_LENGTH * look.zoom
        painter.setPen(look.pen("soft"))
        painter.setFont(look.font(SMALL_TEXT_SIZE))
        painter.drawLine(QLineF(0, level, lane.right(), level))
        metrics = QFontMetricsF(painter.font())
        most = max(lane.width() / (TICK_CROWDING * NUMBER_SPACING_ACROSS * look.zoom), 2)
        for tick in round_ticks(0, self.layer.tree.top, most, whole=False):
            x = self.heights.pixel(tick)
            text = number_text(tick, percent=False)
            painter.drawLine(QLineF(x, level, x, tip))
            _write_centred(painter, max(x, metrics.horizontalAdvance(text) / 2), tip, text)
        painter.setPen(look.colour("ink"))
        painter.setFont(look.font(TEXT_SIZE))
        below_numbers = tip + metrics.ascent() + 2
        metrics = QFontMetricsF(painter.font())
        label = metrics.elidedText(self.frame.x.axis.label, Qt.TextElideMode.ElideRight, lane.width())
        _write_centred(painter, lane.center().x(), below_numbers, label)

    def _paint_cut(self, painter: QPainter, state: PaintState) -> None:
        """Its label lies above the tree, where it hides no branch."""
        frame = replace(self.frame, x=self.heights, width=self.lanes.tree.width())
        above = lanes.CUT_LABEL_HEIGHT * self.look.zoom
        RuleDrawing(replace(self.layer.cut, label=""), frame, self.look).paint(painter, state)
        painter.translate(0, -above)
        RuleDrawing(self.layer.cut, replace(frame, height=above), self.look).paint(painter, state)


def _write(painter: QPainter, left: float, middle: float, width: float, text: str) -> None:
    metrics = QFontMetricsF(painter.font())
    shortened = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width + 1)
    painter.drawText(QPointF(left, middle + metrics.capHeight() / 2), shortened)


def _write_centred(painter: QPainter, middle: float, top: float, text: str) -> None:
    metrics = QFontMetricsF(painter.font())
    painter.drawText(QPointF(middle - metrics.horizontalAdvance(text) / 2, top + metrics.ascent()), text)
