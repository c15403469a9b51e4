"""The Paint panel: a plane on which rows are put, moved and erased."""

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.data import painting
from foldgui.data.column import number_matrix
from foldgui.views.panels.parts import coloured
from foldgui.views.picture import Axis, Chart, Picture
from foldgui.views.scene import PanelPlan, Scene, View


def canvas(scene: Scene) -> Picture:
    data = scene.data
    if not painting.is_paintable(data):
        raise Problem("not_paintable", "Painting needs data with just two features. Start on an empty plane.")
    xy = number_matrix(data.features).astype(np.float64)
    rows = np.flatnonzero(~data.left_out & np.isfinite(xy).all(axis=1))
    blank = bool(data.hints.get("painted"))
    x, y = (Axis(column.name, (-5, 5) if blank else None) for column in data.features)
    chart = Chart([coloured(xy[rows], rows, data.target)], x, y, equal=blank, paint=lambda x, y: (x, y))
    return Picture(
        [chart],
        tr("{n:,} {n:point|points}. Choose a class, then click or drag. Every panel works on these rows.", n=len(rows)),
    )


PANEL = PanelPlan(
    "paint", mark("Paint"), Settings, (View("canvas", mark("Paint"), "", canvas, runs=False),), "data", hidden=True
)
