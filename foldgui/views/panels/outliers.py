"""The Outliers panel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.outliers import METHODS, OutliersResult
from foldgui.base.settings import Settings, setting
from foldgui.base.text import listing, mark, tr
from foldgui.views.effects import Change, Edit, Effect
from foldgui.views.panels import parts
from foldgui.views.picture import Axis, Button, Chart, Layer, Picture, Points, Rule
from foldgui.views.scene import PanelPlan, Scene, View

LISTED = 1000  # rows of the ranked list, unless more are outliers


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    # Each method has its own scale, so the threshold is kept as the share of rows above it.
    share: float | None = setting(
        None,
        mark("Outliers (%)"),
        mark("Or drag the threshold. Automatic flags only the rows that lie far beyond the rest."),
        low=0,
        high=100,
        slider=(0, 20),
    )
    row: int | None = setting(
        None, mark("Row"), mark("Or click a row of the ranked list."), low=1, high=10**9, unset=mark("Strangest")
    )


def _ranked(scene: Scene) -> tuple[np.ndarray, float]:
    """The places from the strangest, and the threshold."""
    result, share = scene.result, scene.options.share
    order = scene.once(result, result.ranking)
    if share is None:
        return order, result.threshold
    return order, float(result.all_scores[order[min(round(share / 100 * len(order)), len(order) - 1)]])


def _picture(scene: Scene, threshold: float, charts: list[Chart], sentence: str, **rest: Any) -> Picture:
    result: OutliersResult = scene.result
    odd = result.rows[result.scores > threshold].tolist()  # dropping hard test rows would flatter every test score
    label = tr("Leave out training outliers") if len(result.test_scores) else tr("Leave the outliers out")
    leave = Button(label, Edit(lambda work: work.edited("leaving_out", odd)))
    return Picture(
        charts,
        sentence,
        buttons=[leave] if odd else [],
        automatic={"share": 100 * float(np.mean(result.all_scores > threshold))},
        **rest,
    )


def _explain(result: OutliersResult, place: int) -> Effect:
    return Change({"row": int(result.space.all_rows[place]) + 1}, view="why")


def scatter(scene: Scene) -> Picture:
    result: OutliersResult = scene.result
    space, scores, threshold = result.space, result.all_scores, _ranked(scene)[1]
    points = parts.plane_points(space, scene.quiet, hover=lambda place: tr("Score {score:.4g}", score=scores[place]))
    layers: list[Layer] = [points]
    kinds = result.kinds(threshold)
    for kind, name, colour in ((1, tr("Lone outlier"), "ink"), (2, tr("In an island"), 3)):
        if len(places := np.flatnonzero(kinds == kind)):
            layers.append(Points(points.xy[places], colour, [name], space.all_rows[places], marker="ring", size=1.15))
    rule = Rule(
        threshold, f"{threshold:.3g}", move=lambda at: Change({"share": round(100 * float(np.mean(scores > at)), 6)})
    )
    bars = parts.histogram(scores, 30)
    rows = Axis(tr("Rows"), (0.6, bars.lengths.max() * 1.3), log=True)
    charts = [parts.plane_chart(space, layers), Chart([bars, rule], Axis(tr(METHODS[result.method])), rows, weight=0.5)]
    return _picture(scene, threshold, charts, result.finding(threshold) + parts.plane_remark(space))


def ranked(scene: Scene) -> Picture:
    result: OutliersResult = scene.result
    order, threshold = _ranked(scene)
    order = order[: max(LISTED, int(np.sum(result.all_scores > threshold)))]
    rows, charts = result.space.all_rows[order], []
    if scene.data.images is not None:
        target = scene.data.target
        captions = [target.text(row) if target else str(row + 1) for row in rows[:40]]
        charts = [parts.row_gallery(scene.data, rows[:40], captions, pick=lambda at: _explain(result, order[at]))]
    table = result.ranked_table(order, threshold)
    if scene.data.images is None:
        most = [result.space.names[np.abs(result.differences(place)).argmax()] for place in order[:LISTED]]
        table.append((tr("Differs most in"), most + [""] * (len(order) - len(most))))
    return _picture(
        scene,
        threshold,
        charts,
        result.finding(threshold),
        hint=tr("Double-click a row to see why it is odd."),
        table=table,
        table_rows=rows,
        table_pick=lambda at: _explain(result, order[at]),
    )


def why(scene: Scene) -> Picture:
    result: OutliersResult = scene.result
    space, data, (order, threshold) = result.space, scene.data, _ranked(scene)
    row = scene.options.row - 1 if scene.options.row else int(space.all_rows[order[0]])
    place = parts.place_of(space, row)
    found = result.all_neighbours[place]
    if data.images is not None:
        shown = np.append(row, space.rows[found[: parts.MOST_IMAGES - 1]])
        captions = [data.target.text(one) for one in shown] if data.target else ()
        charts = [
            parts.row_gallery(data, shown, captions, tr("The row, then its neighbours from the nearest"), marked=0)
        ]
    else:
        columns = parts.strongest(result.differences(place), space.names, tr("Less its neighbours' mean"), most=12)
        charts = [parts.spokes_chart(space, place, found, scene.quiet), replace(columns, weight=0.75)]
    sentence = tr(
        "Row {name} scores {score:.4g}, number {rank:,} of {rows:,}. Its neighbours are the rows {names}.",
        name=data.row_name(row),
        score=result.all_scores[place],
        rank=int(np.flatnonzero(order == place)[0]) + 1,
        rows=len(order),
        names=listing(map(data.row_name, space.rows[found]), 8),
    )
    return _picture(scene, threshold, charts, sentence)


_MAIN = ("method", "k", "share", "metric", "p")
PANEL = PanelPlan(
    "outliers",
    mark("Outliers"),
    Options,
    (
        View("scatter", mark("Map"), "outliers", scatter, _MAIN),
        View("ranked", mark("Ranked list"), "outliers", ranked, _MAIN),
        View("why", mark("Why it is odd"), "outliers", why, ("row", "method", "k", "metric", "p")),
    ),
    "outliers",
)
