"""A picture as a file: on white whatever the theme, at a size in millimetres."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark
from foldgui.gui.figure.board import Board
from foldgui.gui.figure.images import encoded
from foldgui.gui.figure.look import Look
from foldgui.views.picture import Picture, numbers_behind

__all__ = ["Paper", "as_raster", "as_vector", "encoded", "numbers_behind"]

MM_PER_INCH = 25.4
LAYOUT_DPI = 96  # pictures are laid out in pixels of this size,
TEXT_POINTS = 9  # so that 12-pixel type prints at this one
PIXELS_PER_MM = LAYOUT_DPI / MM_PER_INCH
MOST_PIXELS = 10**8


@dataclass(frozen=True, kw_only=True)
class Paper(Settings):
    format: str = setting(
        "png",
        mark("Format"),
        mark("SVG and PDF stay sharp at any size."),
        choices={"png": "PNG", "tiff": "TIFF", "svg": "SVG", "pdf": "PDF"},
    )
    width: float = setting(
        170.0, mark("Width (mm)"), mark("One column of a journal is about 85 mm."), low=50, high=1000
    )
    height: float | None = setting(None, mark("Height (mm)"), mark("Text keeps its size."), low=40, high=1000)
    text: float = setting(9.0, mark("Text (points)"), mark("Lines and markers follow it."), low=5, high=30)
    dpi: int = setting(300, mark("Dots per inch"), mark("Journals ask for 300 or more."), low=72, high=1200)

    @property
    def size(self) -> QSizeF:
        """In millimetres. A narrow figure is squarer, as its legend and axes take as much room."""
        return QSizeF(self.width, self.height or self.width / 2 + 30)


@cache
def _board() -> Board:
    return Board(None)


def _draw(picture: Picture, paper: Paper, device: QPaintDevice, target: QRectF) -> None:
    size = (paper.size * PIXELS_PER_MM).toSize()
    look = Look(
        zoom=paper.text / TEXT_POINTS,
        density=paper.dpi / LAYOUT_DPI,
        vector=True,
        shapes=not isinstance(device, QImage),
    )
    board = _board()
    board.resize(size)
    board.set_look(look)
    board.show_picture(picture)
    with QPainter(device) as painter:
        painter.fillRect(target, look.colour("paper"))
        board.scene().render(painter, target, QRectF(0, 0, size.width(), size.height()))
    board.show_picture(Picture())  # lets go of the data


def as_raster(picture: Picture, paper: Paper) -> QImage:
    width = round(paper.size.width() / MM_PER_INCH * paper.dpi)
    height = round(paper.size.height() / MM_PER_INCH * paper.dpi)
    if width * height > MOST_PIXELS:
        raise Problem("too_large", "That would be more than 100 million pixels. Lower the size or the dots per inch.")
    image = QImage(width, height, QImage.Format.Format_RGB32)
    _draw(picture, paper, image, QRectF(image.rect()))
    dots_per_metre = round(paper.dpi / MM_PER_INCH * 1000)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def as_vector(picture: Picture, paper: Paper) -> bytes:
    out = QBuffer()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    target = QRectF(QPointF(), paper.size * PIXELS_PER_MM)
    device: QSvgGenerator | QPdfWriter
    if paper.format == "svg":
        # pyqtgraph's own SVG exporter fails on the simplest line; version 1.1 is needed for clipping.
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        device.setOutputDevice(out)
        device.setTitle(picture.charts[0].title or "foldgui")
        device.setDescription(picture.sentence)
        device.setSize(target.size().toSize())
        device.setViewBox(target)
    else:
        device = QPdfWriter(out)
        device.setCreator("foldgui")
        device.setPageSize(QPageSize(paper.size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
        device.setPageMargins(QMarginsF())
    device.setResolution(LAYOUT_DPI)
    _draw(picture, paper, device, target)
    return bytes(out.data().data())
