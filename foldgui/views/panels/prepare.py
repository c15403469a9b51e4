"""The Prepare panel: the steps that every other panel works after."""

import numpy as np

from foldgui.analyses.prepared import Prepared, PreparedResult
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.views.effects import Save
from foldgui.views.panels import curves
from foldgui.views.picture import Button, Picture
from foldgui.views.scene import PanelPlan, Scene, View

MOST_CURVES = 120  # more only darken the picture


def before_and_after(scene: Scene[PreparedResult, Settings]) -> Picture:
    result = scene.result
    space = result.space
    n_rows = len(result.rows)
    shown = np.sort(np.random.default_rng(0).permutation(n_rows)[:MOST_CURVES])
    stages = {tr("As read"): result.raw(shown)}
    if scene.data.preprocessing:
        stages[tr("After the steps")] = result.values[shown]
    if space.is_scaled:
        stages[tr("Then scaled")] = result.scaled[shown]
    charts = [
        curves.chart(space, curves.rows(space, values, result.rows[shown], scene.data.target, not place), title=title)
        for place, (title, values) in enumerate(stages.items())
    ]
    sentence = tr("{n:,} of {rows:,} rows are drawn.", n=len(shown), rows=n_rows) if len(shown) < n_rows else ""
    save = Button(tr("Save the prepared rows…"), Save("prepared", lambda: result.tables()["prepared"]))
    return Picture(charts, sentence, columns=1, buttons=[save])


PANEL = PanelPlan(
    name="prepare",
    title=mark("Prepare"),
    options=Settings,
    manual="prepare",
    hidden=True,
    views=(
        View(
            name="steps",
            title=mark("Before and after"),
            analysis=Prepared,
            draw=before_and_after,
            hides=("scale",),
            edits_steps=True,
        ),
    ),
)
