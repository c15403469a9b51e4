"""A line across the chart: dashed, or solid with a grip if it can be dragged."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from foldgui.gui.figure.drawing import Drawing, Handle, PaintState
from foldgui.gui.figure.look import SMALL_TEXT_SIZE
from foldgui.views.picture import Rule

# In pixels, for the label.
PADDING_ACROSS = 5
PADDING_DOWN = 1
INSET = 2  # from the frame's edge, or from an upright line
CORNER_RADIUS = 4


class RuleDrawing(Drawing[Rule]):
    def handle(self, at: QPointF) -> Handle | None:
        move = self.layer.move
        if not move:
            return None
        return Handle(move=lambda x, y: move(x), anywhere=True)

    @property
    def _has_grip(self) -> bool:
        return self.layer.move is not None and not self.look.vector  # on paper there is nothing to drag

    def paint(self, painter: QPainter, state: PaintState) -> None:
        rule = self.layer
        frame = self.frame
        if rule.level:
            position = float(frame.y.pixel(rule.at))
            in_sight = 0 <= position <= frame.height
            line = QLineF(0, position, frame.width, position)
        else:
            position = float(frame.x.pixel(rule.at))
            in_sight = 0 <= position <= frame.width
            line = QLineF(position, 0, position, frame.height)
        if not in_sight:
            return
        if self._has_grip:
            painter.setPen(self.look.pen("accent", width=2))
        else:
            painter.setPen(self.look.pen(rule.colour, width=1.2, dashed=True))
        painter.drawLine(line)
        if rule.label:
            self._paint_label(painter, position, state.occupied)

    def _paint_label(self, painter: QPainter, position: float, occupied: list[QRectF]) -> None:
        look = self.look
        painter.setFont(look.font(SMALL_TEXT_SIZE, bold=self._has_grip))
        metrics = QFontMetricsF(painter.font())
        text = f"‹ {self.layer.label} ›" if self._has_grip else self.layer.label
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 2 * PADDING_ACROSS, metrics.height() + 2 * PADDING_DOWN)
        box.moveTo(self._label_corner(position, box.width(), box.height()))
        while any(map(box.intersects, occupied)):
            box.translate(0, box.height() + 1)
        occupied.append(box)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.colour("accent") if self._has_grip else look.colour("paper", opacity=0.8))
        painter.drawRoundedRect(box, CORNER_RADIUS, CORNER_RADIUS)
        painter.setPen(look.colour("paper" if self._has_grip else "soft"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _label_corner(self, position: float, width: float, height: float) -> QPointF:
        """At the right end of a level line, at the foot of one with a grip, or beside the top of any other."""
        if self.layer.level:
            fits_above = position > height
            top = position - height - 1 if fits_above else position + 1
            return QPointF(self.frame.width - width - INSET, top)
        if self._has_grip:
            left = position - width / 2
            top = self.frame.height - height - INSET
        else:
            left = position + INSET
            top = INSET
        return QPointF(max(min(left, self.frame.width - width), 0), top)
