"""Experiments that do not use the open data. They open from the Lessons menu."""

import numpy as np

from foldgui.analyses.simulations.cover import Cover, CoverResult
from foldgui.analyses.simulations.crowding import Crowding, CrowdingResult
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.views import style
from foldgui.views.panels import parts
from foldgui.views.picture import Area, Axis, Chart, Line, Picture, Points
from foldgui.views.scene import PanelPlan, Scene, View


def cover(scene: Scene[CoverResult, Settings]) -> Picture:
    result = scene.result
    dimensions = np.arange(result.points) + 1
    xy = np.column_stack([dimensions[: len(result.shares)], result.shares])
    layers = [
        parts.reference(dimensions, result.expected, tr("Theory")),
        Points(xy, style.MAIN, [tr("Simulated")], size=style.LARGE),
    ]
    x = Axis(tr("Dimensions"), whole=True)
    return Picture([Chart(layers, x, Axis(tr("Labellings that a plane parts"), percent=True))])


def crowding_chart(result: CrowdingResult) -> Chart:
    layers = [
        Area.band(result.dimensions, result.nearest, result.farthest, style.SOFT, opacity=style.WASH),
        Line(result.dimensions, result.farthest, style.SECOND, tr("Farthest")),
        Line(result.dimensions, result.nearest, style.MAIN, tr("Nearest")),
    ]
    x = Axis(tr("Dimensions"), log=True)
    return Chart(layers, x, Axis(tr("Distance over the mean distance")), tr("Random rows in a cube"))


def crowding(scene: Scene[CrowdingResult, Settings]) -> Picture:
    return Picture([crowding_chart(scene.result)])


PANEL = PanelPlan(
    name="experiments",
    title=mark("Experiments"),
    options=Settings,
    manual="svm",
    hidden=True,
    views=(
        View(name="cover", title=mark("Cover's theorem"), analysis=Cover, draw=cover, sight=("points", "runs")),
        View(
            name="crowding",
            title=mark("High dimensions"),
            analysis=Crowding,
            draw=crowding,
            sight=("rows", "dimensions"),
        ),
    ),
)
