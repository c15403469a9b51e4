"""See the fold: the same rows under each fold, travelling from one to the next."""

from dataclasses import replace

import numpy as np

from foldgui.analyses.picture_of_rows import PictureOfRows
from foldgui.analyses.see_fold import KINDS, WHOLE_WAY, SeeFold, SeeFoldResult
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.views.panels import parts
from foldgui.views.picture import Axis, Chart, Journey, Picture
from foldgui.views.scene import Scene, View

STRIP_HEIGHT = 0.25  # of its length, for a fold with one axis


def _chart(picture: PictureOfRows, kind: str) -> Chart:
    xy = picture.scores
    labels = picture.names
    if xy.shape[1] == 1:
        heights = np.random.default_rng(0).uniform(0, STRIP_HEIGHT * np.ptp(xy), len(xy))
        xy = np.column_stack([xy, heights])
        labels = (*labels, tr("Spread at random"))
    points = parts.coloured(xy, picture.rows, picture.space.data.target)
    return Chart([points], Axis(labels[0]), Axis(labels[1]), tr(KINDS[kind]), equal=True, space=kind)


def see_fold(scene: Scene[SeeFoldResult, Settings]) -> Picture:
    result = scene.result
    analysis = result.analysis
    chart = _chart(result.end, analysis.kind)
    if result.start is not None:
        start = _chart(result.start, analysis.origin)
        share = (analysis.way or 0) / WHOLE_WAY
        title = tr("{start} → {end}: {share:.0%} of the way", share=share, start=start.title, end=chart.title)
        between = Journey(start, chart).at(share)
        x = replace(between.x, label=f"{start.x.label} → {chart.x.label}")
        y = replace(between.y, label=f"{start.y.label} → {chart.y.label}")
        chart = replace(between, x=x, y=y, title=title)
    return Picture([chart], automatic={"way": WHOLE_WAY})


VIEW = View(
    name="see",
    title=mark("See the fold"),
    analysis=SeeFold,
    draw=see_fold,
    sight=("kind", "origin", "way", "perplexity", "gamma", "scale"),
)
