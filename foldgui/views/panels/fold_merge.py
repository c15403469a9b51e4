"""The Fold & merge panel."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.consistency import ConsistencyResult
from foldgui.analyses.fold_merge import MERGES, FoldMergeResult, Trial
from foldgui.analyses.scoring import wilson
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, tr
from foldgui.project.tables import data_table
from foldgui.views.effects import Change, Open, Save
from foldgui.views.panels import parts
from foldgui.views.picture import Area, Axis, Button, Chart, Gallery, Labels, Layer, Line, Picture, Points
from foldgui.views.scene import PanelPlan, Scene, View


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    loss: float = setting(
        2.0,
        mark("Allowed loss (points)"),
        mark("How much validation accuracy may be given up."),
        low=0,
        high=100,
        slider=(0, 10),
    )
    trial: int | None = setting(
        None,
        mark("Trial"),
        mark("Or click a point of the chart."),
        low=1,
        high=1000,
        slider=(1, 50),
        unset=mark("Smallest"),
    )


def _described(trial: Trial) -> str:
    return tr(
        "{name} stores {n:,} numbers: {validation:.2%} in validation, {test:.2%} on the test rows.",
        name=trial.name(),
        n=trial.numbers,
        validation=trial.validation_score,
        test=trial.test_score,
    )


def trade_offs(scene: Scene) -> Picture:
    result: FoldMergeResult = scene.result
    trials, loss = result.trials, scene.options.loss / 100

    def placed(some: Any) -> np.ndarray:
        return np.array([(trial.numbers, trial.validation_score) for trial in some])

    points = Points(
        placed(trials),
        np.array([list(MERGES).index(trial.merge) for trial in trials]),
        [tr(name) for name in MERGES.values()],
        size=1.2,
        hover=lambda place: _described(trials[place]),
        pick=lambda place: Change({"trial": place + 1}, view="kept"),
    )
    smallest, least = result.smallest(loss), trials[0].validation_score - loss
    layers: list[Layer] = [
        Line.through(
            [np.array([(1e-3, least), (1e15, least)])], "soft", name=tr("Allowed loss"), width=1.2, dashed=True
        ),
        Line.through([placed(result.frontier())], name=tr("Best trade-offs"), width=1.3),
        points,
        Points(placed([smallest]), "ink", marker="ring", size=1.3),
        Labels(placed([smallest]), [smallest.name()], gap=15),
    ]
    chart = Chart(layers, Axis(tr("Numbers stored"), log=True), Axis(tr("Validation accuracy"), percent=True))
    buttons = [] if result.thorough else [Button(tr("Try more"), Change({"effort": "all"}))]
    return Picture([chart], result.finding(loss), buttons=buttons)


def kept(scene: Scene) -> Picture:
    result: FoldMergeResult = scene.result
    asked = scene.options.trial
    trial = result.trials[min(asked, len(result.trials)) - 1] if asked else result.smallest(scene.options.loss / 100)
    space, data = trial.space, scene.once(trial, trial.dataset)
    if data.images is not None:
        some = np.argsort(trial.codes, kind="stable")[np.unique(np.linspace(0, len(data) - 1, 100).astype(int))]
        gallery = Gallery(data.images[some], [space.target.levels[code] for code in trial.codes[some]])
        chart = Chart([gallery], title=tr("{n:,} of {rows:,} rows", n=len(some), rows=len(data)), bare=True)
    else:
        marker = "centre" if len(trial.kept) <= 100 else "class"
        stored = Points(
            space.plane(scene.quiet).of(trial.kept),
            trial.codes,
            space.target.levels,
            marker=marker,
            size=0.75 if marker == "centre" else 1,
        )
        chart = parts.plane_chart(
            space,
            [
                Points(space.plane().xy[: len(space.x)], space.target.values[space.rows], rows=space.rows, faint=True),
                stored,
            ],
        )
    buttons = [
        Button(tr("Open them as the data"), Open(lambda: data)),
        Button(tr("Save them…"), Save("kept", lambda: data_table(data))),
    ]
    return Picture(
        [chart],
        _described(trial),
        buttons=buttons,
        tops={"trial": len(result.trials)},
        automatic={"trial": result.trials.index(trial) + 1},
    )


def table(scene: Scene) -> Picture:
    finding = scene.result.finding(scene.options.loss / 100)
    return Picture(
        [],
        finding,
        table=scene.result.tables()["trials"],
        table_pick=lambda place: Change({"trial": place + 1}, view="kept"),
    )


def consistency(scene: Scene) -> Picture:
    result: ConsistencyResult = scene.result
    layers: list[Layer] = []
    for colour, (name, scores) in enumerate(zip((tr("Before the fold"), tr("After the fold")), result.scores.T)):
        band = Area.band(result.sizes, *wilson(scores, result.right.shape[2]), colour, decor=False)
        layers += [band, Line(result.sizes, scores, colour, name, dots=True)]
    chart = Chart(layers, Axis(tr("Training rows"), log=True), Axis(tr("Test accuracy"), percent=True))
    return Picture([chart], result.finding(), automatic={"components": result.components})


PANEL = PanelPlan(
    "fold-merge",
    mark("Fold & merge"),
    Options,
    (
        View("trade-offs", mark("Trade-offs"), "fold-merge", trade_offs, ("loss", "effort", "scale")),
        View("kept", mark("What was kept"), "fold-merge", kept, ("trial", "loss")),
        View("table", mark("All trials"), "fold-merge", table, ("loss", "effort")),
        View("consistency", mark("Consistency"), "consistency", consistency, ("components", "kind", "scale")),
    ),
    "fold-merge",
)
