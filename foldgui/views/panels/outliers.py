"""The Outliers panel."""

from dataclasses import replace

import numpy as np

from foldgui.analyses.outliers import (
    IN_ISLAND,
    LONE,
    METHODS,
    OutlierReason,
    OutlierReasonResult,
    Outliers,
    OutliersResult,
)
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.views import style
from foldgui.views.effects import Change, Edit, Effect
from foldgui.views.panels import parts
from foldgui.views.picture import Axis, Button, Chart, Layer, Picture, Points, Rule
from foldgui.views.scene import PanelPlan, Scene, View

LISTED = 1000  # rows of the ranked list, unless more are outliers
SHOWN_IMAGES = 40


def _with_controls(picture: Picture, result: OutliersResult) -> Picture:
    rows, by_target = result.cleaning
    label = tr("Leave out training outliers") if len(result.test_scores) else tr("Leave the outliers out")
    leave = Button(label, Edit(lambda work: work.edited("setting_aside", rows, by_target)))
    return replace(picture, buttons=[leave] if rows else [], automatic={"share": result.share_above(result.threshold)})


def scatter(scene: Scene[OutliersResult, Settings]) -> Picture:
    result = scene.result
    space = result.space
    scores = result.all_scores
    points = parts.plane_points(space, scene.progress, lambda index: tr("Score {score:.4g}", score=scores[index]))
    layers: list[Layer] = [points]
    kinds = result.kinds()
    for kind, name, colour in ((LONE, tr("Lone outlier"), style.INK), (IN_ISLAND, tr("In an island"), style.SPECIAL)):
        if len(indices := np.flatnonzero(kinds == kind)):
            rows = space.all_rows[indices]
            layers.append(Points(points.xy[indices], colour, [name], rows, marker="ring", size=style.LARGE))
    threshold = result.threshold
    rule = Rule(threshold, f"{threshold:.3g}", move=lambda at: Change({"share": round(result.share_above(at), 6)}))
    bars = parts.histogram(scores, 30)
    y = Axis(tr("Rows"), (0.6, bars.lengths.max() * 1.3), log=True)
    histogram = Chart([bars, rule], Axis(tr(METHODS[result.analysis.method])), y, weight=0.5)
    return _with_controls(Picture([parts.plane_chart(space, layers), histogram], parts.plane_remark(space)), result)


def ranked(scene: Scene[OutliersResult, Settings]) -> Picture:
    result = scene.result
    order = result.ranking()[: max(LISTED, int(np.sum(result.all_scores > result.threshold)))]
    rows = result.space.all_rows[order]
    table = result.ranked_table(order)
    charts = []

    def explain(index: int) -> Effect:
        return Change({"row": int(rows[index]) + 1}, view="why")

    if scene.data.images is None:
        most = [result.space.names[np.abs(result.differences(index)).argmax()] for index in order[:LISTED]]
        table.append((tr("Differs most in"), most + [""] * (len(order) - len(most))))
    else:
        target = scene.data.target
        captions = [target.text(row) if target else str(row + 1) for row in rows[:SHOWN_IMAGES]]
        charts.append(parts.row_gallery(scene.data, rows[:SHOWN_IMAGES], captions, pick=explain))
    hint = tr("Double-click a row to see why it is odd.")
    return _with_controls(Picture(charts, hint=hint, table=table, table_rows=rows, table_pick=explain), result)


def why(scene: Scene[OutlierReasonResult, Settings]) -> Picture:
    result = scene.result
    space = result.outliers.space
    data = scene.data
    if data.images is None:
        spokes = parts.spokes_chart(space, result.index, result.outliers.all_neighbours[result.index], scene.progress)
        columns = parts.strongest(result.differences, space.names, tr("Less its neighbours' mean"), most=12)
        charts = [spokes, replace(columns, weight=0.75)]
    else:
        shown = np.append(result.row, result.neighbours[: parts.MOST_IMAGES - 1])
        captions = [data.target.text(row) for row in shown] if data.target else ()
        charts = [
            parts.row_gallery(data, shown, captions, tr("The row, then its neighbours from the nearest"), marked=0)
        ]
    return _with_controls(Picture(charts), result.outliers)


_MAIN = ("method", "k", "share", "metric", "p")
PANEL = PanelPlan(
    name="outliers",
    title=mark("Outliers"),
    options=Settings,
    manual="outliers",
    views=(
        View(name="scatter", title=mark("Map"), analysis=Outliers, draw=scatter, sight=_MAIN),
        View(name="ranked", title=mark("Ranked list"), analysis=Outliers, draw=ranked, sight=_MAIN),
        View(
            name="why",
            title=mark("Why it is odd"),
            analysis=OutlierReason,
            draw=why,
            sight=("row", "method", "k", "metric", "p"),
        ),
    ),
)
