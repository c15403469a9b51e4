import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPolygonF

from foldgui.gui.figure.figure import Figure
from foldgui.views.picture import Chart, Picture, Points


def test_a_raster_holds_just_the_points_in_its_frame(qtbot):
    xy = np.random.default_rng(0).uniform(-1, 1, (30_000, 2))
    xy[:6] = [[-3, 0], [0, 3], [1e12, 0], [0, -1e150], [np.nan, 0], [0, np.inf]]
    qtbot.addWidget(figure := Figure(None))
    figure.resize(600, 400)
    figure.show_picture(Picture([Chart([Points(xy, "ink", rows=np.arange(len(xy)))])]))
    figure.grab()  # which fits the frame to the points
    figure.plots[0].box.setRange(xRange=(-1.5, 1.5), yRange=(-1.5, 1.5))
    figure.grab()
    everywhere = QPolygonF([QPointF(x, y) for x, y in ((-99, -99), (999, -99), (999, 999), (-99, 999))])
    assert sorted(figure.plots[0].clouds()[0].within(everywhere)) == list(range(6, len(xy)))
