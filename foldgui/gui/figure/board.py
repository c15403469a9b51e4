"""The charts of a picture, side by side."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from foldgui.gui.figure.look import Look
from foldgui.gui.figure.plot import Plot
from foldgui.views.picture import Chart, Picture


class Board(pg.GraphicsView):
    def __init__(self, parent: QWidget | None) -> None:
        self.picture, self.look = Picture(), Look()
        self._pool: list[Plot] = []
        self._selection: np.ndarray | None = None
        super().__init__(parent, background=None)

    @property
    def plots(self) -> list[Plot]:
        return self._pool[: len(self.picture.charts)]

    def show_picture(self, picture: Picture, hold: bool = False) -> None:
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
        self._selection, data = selection, self.picture.data
        fits = selection is not None and data is not None and len(selection) == len(data)
        for plot in self.plots:
            plot.selection = selection if fits else None
            plot.update()

    def arrange(self, hold: bool = False) -> None:
        charts, margin = self.picture.charts, 4
        columns = self.picture.columns or len(charts) or 1
        if len(charts) == 2 and self.width() < 1.05 * self.height():
            columns = 1
        look = self.look if self.look.vector else replace(self.look, density=self.devicePixelRatioF())
        width, height = (
            self.width() - 2 * margin,
            (self.height() - 2 * margin) / (math.ceil(len(charts) / columns) or 1),
        )
        for place, plot in enumerate(self._pool):
            plot.setVisible(place < len(charts))
            if place < len(charts):
                row, column = divmod(place, columns)
                weights = np.array([chart.weight for chart in charts[row * columns :][:columns]])
                weights *= width / weights.sum()
                rect = QRectF(margin + weights[:column].sum(), margin + row * height, weights[column], height)
                plot.show_chart(charts[place], rect, look, hold)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.arrange()
