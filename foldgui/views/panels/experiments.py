"""Experiments that do not use the open data. They open from the Lessons menu."""

import numpy as np

from foldgui.analyses.simulations.cover import CoverResult
from foldgui.analyses.simulations.crowding import CrowdingResult
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.views.picture import Area, Axis, Chart, Layer, Line, Picture, Points
from foldgui.views.scene import PanelPlan, Scene, View


def cover(scene: Scene) -> Picture:
    result: CoverResult = scene.result
    dimensions = np.arange(result.points) + 1
    simulated = Points(
        np.column_stack([dimensions[: len(result.shares)], result.shares]), 0, [tr("Simulated")], size=1.2
    )
    layers: list[Layer] = [Line(dimensions, result.expected, "ink", tr("Theory"), 1.4, dashed=True), simulated]
    chart = Chart(layers, Axis(tr("Dimensions"), whole=True), Axis(tr("Labellings that a plane parts"), percent=True))
    return Picture([chart], result.finding())


def crowding_chart(result: CrowdingResult) -> Chart:
    x = result.dimensions
    band = Area.band(x, result.nearest, result.farthest, "soft", opacity=0.1)
    layers: list[Layer] = [band, Line(x, result.farthest, 1, tr("Farthest")), Line(x, result.nearest, 0, tr("Nearest"))]
    return Chart(
        layers,
        Axis(tr("Dimensions"), log=True),
        Axis(tr("Distance over the mean distance")),
        tr("Random rows in a cube"),
    )


PANEL = PanelPlan(
    "experiments",
    mark("Experiments"),
    Settings,
    (
        View("cover", mark("Cover's theorem"), "cover", cover, ("points", "runs")),
        View(
            "crowding",
            mark("High dimensions"),
            "crowding",
            lambda scene: Picture([crowding_chart(scene.result)], scene.result.finding()),
            ("rows", "dimensions"),
        ),
    ),
    "svm",
    hidden=True,
)
