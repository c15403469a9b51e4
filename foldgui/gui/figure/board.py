"""The charts of a picture, side by side."""

import math
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from foldgui.gui.figure.layers import drawing_class
from foldgui.gui.figure.look import Look
from foldgui.gui.figure.plot import Plot
from foldgui.views.picture import Chart, Picture

MARGIN = 4  # pixels round all the charts
NARROW = 1.05  # below this ratio of width to height, two charts go one above the other


class Board(pg.GraphicsView):
    def __init__(self, parent: QWidget | None) -> None:
        # First, as pyqtgraph's constructor calls resizeEvent.
        self.picture = Picture()
        self.look = Look()
        self._pool: list[Plot] = []
        self._selection: np.ndarray | None = None
        super().__init__(parent, background=None)

    @property
    def plots(self) -> list[Plot]:
        return self._pool[: len(self.picture.charts)]

    def show_picture(self, picture: Picture, hold: bool = False) -> None:
        """`hold` keeps the charts' ranges as they are, for a drag that is going on."""
        for chart in picture.charts:
            for layer in chart.layers:
                drawing_class(layer)  # refuses an unknown one now, as an error while Qt paints can crash the process
        hold = hold and len(picture.charts) == len(self.picture.charts)
        self.picture = picture
        while len(self._pool) < len(picture.charts):
            self._pool.append(Plot())
            self.scene().addItem(self._pool[-1])
        for plot in self._pool[len(picture.charts) :]:
            plot.show_chart(Chart(()), QRectF(), self.look, hold=True)  # lets go of the old data
        self.arrange(hold)
        self.set_selection(self._selection)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.setBackground(look.colour("paper"))
        self.arrange()

    def set_selection(self, selection: np.ndarray | None) -> None:
        """A mask over the rows; None if none is selected."""
        self._selection = selection
        data = self.picture.data
        fits = selection is not None and data is not None and len(selection) == len(data)
        for plot in self.plots:
            plot.selection = selection if fits else None
            plot.update()

    def arrange(self, hold: bool = False) -> None:
        charts = self.picture.charts
        look = self.look if self.look.vector else replace(self.look, density=self.devicePixelRatioF())
        for index, plot in enumerate(self._pool):
            plot.setVisible(index < len(charts))
            if index < len(charts):
                plot.show_chart(self.chart_on_show(index), self._rect_of(index), look, hold)

    def chart_on_show(self, index: int) -> Chart:
        return self.picture.charts[index]

    def _rect_of(self, index: int) -> QRectF:
        """Rows are equally high. In a row, the charts share the width by their weights."""
        charts = self.picture.charts
        columns = self.picture.columns or len(charts)
        if len(charts) == 2 and self.width() < NARROW * self.height():
            columns = 1
        row, column = divmod(index, columns)
        height = (self.height() - 2 * MARGIN) / math.ceil(len(charts) / columns)
        weights = np.array([chart.weight for chart in charts[row * columns : (row + 1) * columns]])
        widths = weights * ((self.width() - 2 * MARGIN) / weights.sum())
        return QRectF(MARGIN + widths[:column].sum(), MARGIN + row * height, widths[column], height)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.arrange()
