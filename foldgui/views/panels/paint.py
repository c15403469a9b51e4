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

BLANK_SPAN = (-5.0, 5.0)


def canvas(scene: Scene[None, Settings]) -> Picture:
    data = scene.data
    if not painting.is_paintable(data):
        raise Problem("not_paintable", "Painting needs data with just two features. Start on an empty plane.")
    xy = number_matrix(data.features).astype(np.float64)
    rows = np.flatnonzero(~data.left_out & np.isfinite(xy).all(axis=1))
    is_painted = data.is_painted
    x, y = (Axis(column.name, BLANK_SPAN if is_painted else None) for column in data.features)
    chart = Chart([coloured(xy[rows], rows, data.target)], x, y, equal=is_painted, paint=lambda x, y: (x, y))
    sentence = tr(
        "{n:,} {n:point|points}. Choose a class, then click or drag. Every panel works on these rows.", n=len(rows)
    )
    return Picture([chart], sentence)


PANEL = PanelPlan(
    name="paint",
    title=mark("Paint"),
    options=Settings,
    views=(View(name="canvas", title=mark("Paint"), analysis=None, draw=canvas),),
    manual="data",
    hidden=True,
)
