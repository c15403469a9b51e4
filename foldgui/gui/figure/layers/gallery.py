"""Images in rows, with captions below."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from foldgui.gui.figure.drawing import Click, Drawing, PaintState
from foldgui.gui.figure.frame import Frame
from foldgui.gui.figure.images import as_argb, as_image
from foldgui.gui.figure.look import SMALL_TEXT_SIZE, Look, ramp_colours
from foldgui.views.picture import Gallery

# In pixels.
GAP = 4  # between images
CAPTION_HEIGHT = 16
WIDEST_IMAGE = 220
EXPORTED_WIDTH = 200  # to which an image is enlarged, as readers of SVG and PDF blur what they enlarge
MARK_WIDTH = 3

MARK_COLOUR = 1  # the palette's amber


def gallery_cells(gallery: Gallery, frame: Frame, look: Look) -> list[QRectF]:
    """Where each image goes, as large as they all fit. Its caption goes below."""
    count, image_height, image_width = gallery.images.shape[:3]
    if not count:
        return []
    caption_height = CAPTION_HEIGHT * look.zoom if gallery.captions else 0

    def width_with(columns: int) -> float:
        room_across = frame.width / columns - GAP
        room_down = frame.height / math.ceil(count / columns) - caption_height - GAP
        return min(room_across, room_down * image_width / image_height, WIDEST_IMAGE * look.zoom)

    columns = gallery.columns or max(range(count, 0, -1), key=width_with)
    width = max(width_with(columns), 1)
    height = width * image_height / image_width
    left = (frame.width - columns * (width + GAP) + GAP) / 2
    cells = []
    for index in range(count):
        row, column = divmod(index, columns)
        top = GAP / 2 + row * (height + caption_height + GAP)
        cells.append(QRectF(left + column * (width + GAP), top, width, height))
    return cells


class GalleryDrawing(Drawing[Gallery]):
    def click(self, at: QPointF) -> Click | None:
        gallery = self.layer
        for index, cell in enumerate(gallery_cells(gallery, self.frame, self.look)):
            if cell.contains(at):
                return Click(
                    effect=gallery.pick(index) if gallery.pick else None,
                    row=None if gallery.rows is None else int(gallery.rows[index]),
                )
        return None

    def paint(self, painter: QPainter, state: PaintState) -> None:
        look = self.look
        argb = self._argb()
        painter.setFont(look.font(SMALL_TEXT_SIZE))
        metrics = QFontMetricsF(painter.font())
        for index, cell in enumerate(gallery_cells(self.layer, self.frame, look)):
            image = as_image(argb[index])
            if look.vector:
                image = image.scaled(image.size() * (1 + EXPORTED_WIDTH // image.width()))
            painter.drawImage(cell, image)
            if self._is_marked(index, state.selection):
                painter.setPen(look.pen(MARK_COLOUR, MARK_WIDTH))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(cell)
            if self.layer.captions:
                box = QRectF(cell.left() - GAP / 2, cell.bottom() + 1, cell.width() + GAP, CAPTION_HEIGHT * look.zoom)
                caption = metrics.elidedText(self.layer.captions[index], Qt.TextElideMode.ElideRight, box.width())
                painter.setPen(look.colour("ink"))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, caption)

    def _argb(self) -> np.ndarray:
        """(count, height, width) of 0xAARRGGBB."""
        images = self.layer.images
        in_colour = images.ndim == 4
        ramp = self.layer.ramp
        if not ramp:
            return as_argb(images, in_colour)
        values = images.mean(axis=3) if in_colour else images
        return ramp_colours(ramp.kind)[ramp.steps(values)]

    def _is_marked(self, index: int, selection: np.ndarray | None) -> bool:
        if index == self.layer.marked:
            return True
        rows = self.layer.rows
        return selection is not None and rows is not None and bool(selection[rows[index]])
