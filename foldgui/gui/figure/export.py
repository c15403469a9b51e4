"""A picture as a file: on white whatever the theme, at a size in millimetres."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from foldgui.analyses.result import Table
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, tr
from foldgui.gui.figure.board import Board
from foldgui.gui.figure.look import Look
from foldgui.views.picture import Bars, Gallery, Heat, Labels, Line, Picture, Points

PIXELS_PER_MM = 96 / 25.4  # so that 12-pixel type prints at 9 points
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


def _draw(picture: Picture, paper: Paper, device: Any, target: QRectF) -> None:
    board, size = _board(), (paper.size * PIXELS_PER_MM).toSize()
    board.resize(size)
    board.set_look(
        Look(
            zoom=paper.text / 9,
            density=paper.dpi / 96,
            vector=True,
            shapes=not isinstance(device, QImage),
        )
    )
    board.show_picture(picture)
    with QPainter(device) as painter:
        painter.fillRect(target, board.look.colour("paper"))
        board.scene().render(painter, target, QRectF(0, 0, size.width(), size.height()))
    board.show_picture(Picture())


def as_raster(picture: Picture, paper: Paper) -> QImage:
    width, height = (round(side / 25.4 * paper.dpi) for side in (paper.width, paper.size.height()))
    if width * height > MOST_PIXELS:
        raise Problem("too_large", "That would be more than 100 million pixels. Lower the size or the dots per inch.")
    image = QImage(width, height, QImage.Format.Format_RGB32)
    _draw(picture, paper, image, QRectF(image.rect()))
    image.setDotsPerMeterX(round(paper.dpi / 0.0254))
    image.setDotsPerMeterY(round(paper.dpi / 0.0254))
    return image


def encoded(image: QImage, kind: str) -> bytes:
    """Any thread may call this."""
    out = QBuffer()
    writer = QImageWriter(out, kind.encode())
    writer.setCompression(1 if kind == "tiff" else 30)  # LZW, or quick deflating
    writer.write(image)
    return bytes(out.data().data())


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
    device.setResolution(96)
    _draw(picture, paper, device, target)
    return bytes(out.data().data())


def numbers_behind(picture: Picture) -> Table:
    """The picture's own table; or else its charts' numbers, one point to a row."""
    if picture.table:
        return picture.table
    parts: list[tuple[Any, ...]] = []  # chart, series, row, x, y, value
    for chart in picture.charts:
        name = chart.title or " / ".join(filter(None, (chart.x.label, chart.y.label)))
        for layer in chart.layers:
            if isinstance(layer, Points):
                colours, by_class = layer.colours, isinstance(layer.colours, np.ndarray) and not layer.ramp
                series = (
                    np.array([*layer.names, ""], object)[colours]
                    if by_class and layer.names
                    else "".join(layer.names[:1])
                )
                parts.append((name, series, layer.rows, *layer.xy.T, colours if layer.ramp else np.nan))
            elif isinstance(layer, Line) and not layer.decor:
                parts.append((name, layer.name, None, layer.x, layer.y, np.nan))
            elif isinstance(layer, Labels):
                parts.append((name, np.array(layer.texts, object), None, *layer.xy.T, np.nan))
            elif isinstance(layer, Bars):
                names = (chart.y if layer.sideways else chart.x).names
                parts.append(
                    (name, np.array(names, object) if names else layer.name, None, layer.places, layer.lengths, np.nan)
                )
            elif isinstance(layer, Heat) and len(picture.charts) == 1 and chart.x.names:
                return [(f"{chart.y.label} \\ {chart.x.label}", chart.y.names), *zip(chart.x.names, layer.values.T)]
            elif isinstance(layer, Heat):
                down, across = np.indices(layer.values.shape).reshape(2, -1)
                parts.append(
                    (
                        name,
                        np.array(chart.y.names, object)[down] if chart.y.names else "",
                        None,
                        across + 1,
                        down + 1,
                        layer.values.ravel(),
                    )
                )
            elif isinstance(layer, Gallery):
                image, down, across = np.indices(layer.images.shape).reshape(layer.images.ndim, -1)[:3]
                series = np.array(layer.captions, object)[image] if layer.captions else image + 1
                parts.append(
                    (
                        name,
                        series,
                        None if layer.rows is None else layer.rows[image],
                        across + 1,
                        down + 1,
                        layer.images.ravel(),
                    )
                )
    return _stacked(parts, picture)


def _stacked(parts: list[tuple[Any, ...]], picture: Picture) -> Table:
    if not parts:
        raise Problem("no_numbers", "This view has no numbers to save.")

    def column(place: int, dtype: type, none: Any = None) -> np.ndarray:
        cells: list[np.ndarray] = [np.array(none if part[place] is None else part[place], dtype) for part in parts]
        return np.concatenate([np.broadcast_to(cell, len(part[3])) for cell, part in zip(cells, parts)])

    rows, values, only = column(2, int, -1), column(5, float), picture.charts[0] if len(picture.charts) == 1 else None
    table: Table = [] if only else [(tr("Chart"), column(0, object))]
    if picture.data is not None and (rows >= 0).any():
        table.append((tr("Row"), np.where(rows >= 0, rows + 1, np.nan)))
        table += [
            (c.name, np.where(rows >= 0, c.labels(rows), np.nan if c.kind == "number" else ""))
            for c in picture.data.ids
        ]
    table.append((tr("Series"), column(1, object)))
    table += [((only and only.x.label) or "x", column(3, float)), ((only and only.y.label) or "y", column(4, float))]
    return [*table, (tr("Value"), values)] if np.isfinite(values).any() else table
