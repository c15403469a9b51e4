"""The Fold & merge panel."""

from collections.abc import Sequence

import numpy as np

from foldgui.analyses.consistency import Consistency, ConsistencyResult
from foldgui.analyses.fold_merge import MERGES, FoldMerge, FoldMergeResult, Trial
from foldgui.analyses.kept_rows import KeptRows, KeptRowsResult
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.project.tables import data_table
from foldgui.views import style
from foldgui.views.effects import Change, Effect, Open, Save
from foldgui.views.panels import merge, parts
from foldgui.views.picture import Area, Axis, Button, Chart, Gallery, Labels, Layer, Line, Picture, Points
from foldgui.views.scene import PanelPlan, Scene, View

MOST_SHOWN = 100  # kept rows, as images or as centres


def _placed(trials: Sequence[Trial]) -> np.ndarray:
    return np.array([(trial.numbers, trial.merit) for trial in trials])


def _show_trial(index: int) -> Effect:
    return Change({"trial": index + 1}, view="kept")


def trade_offs(scene: Scene[FoldMergeResult, Settings]) -> Picture:
    result = scene.result
    trials = result.trials
    smallest = result.smallest()
    least = result.least_score()
    across_all = np.array([(1e-3, least), (1e15, least)])
    layers: list[Layer] = [
        Line.through([across_all], style.SOFT, name=tr("Allowed loss"), width=style.FINE, dashed=True),
        Line.through([_placed(result.frontier())], name=tr("Best trade-offs"), width=style.FINE),
        Points(
            _placed(trials),
            np.array([list(MERGES).index(trial.merge) for trial in trials]),
            [tr(title) for title in MERGES.values()],
            size=style.LARGE,
            hover=lambda index: trials[index].described(),
            pick=_show_trial,
        ),
        Points(_placed([smallest]), style.INK, marker="ring", size=style.RING),
        Labels(_placed([smallest]), [smallest.name()], gap=15),
    ]
    measure = tr("Balanced accuracy in validation") if smallest.is_balanced else tr("Validation accuracy")
    chart = Chart(layers, Axis(tr("Numbers stored"), log=True), Axis(measure, percent=True))
    return Picture([chart], buttons=[] if result.thorough else [Button(tr("Try more"), Change({"effort": "all"}))])


def kept(scene: Scene[KeptRowsResult, Settings]) -> Picture:
    trial = scene.result.trial
    trials = scene.result.all_trials.trials
    space = trial.space
    data = scene.once(trial, trial.kept_rows)
    if data.images is None:
        plane = space.plane(scene.progress)
        real = Points(plane.xy[: len(space.x)], space.training.target, rows=space.rows, faint=True)
        marker, size = ("centre", style.SMALL) if len(trial.kept) <= MOST_SHOWN else ("class", 1)
        stored = Points(plane.of(trial.kept), trial.codes, space.target.levels, marker=marker, size=size)
        chart = parts.plane_chart(space, [real, stored])
    else:
        spaced = np.unique(np.linspace(0, len(data) - 1, MOST_SHOWN).astype(int))
        some = np.argsort(trial.codes, kind="stable")[spaced]
        gallery = Gallery(data.images[some], [space.target.levels[code] for code in trial.codes[some]])
        chart = parts.gallery_chart(gallery, tr("{n:,} of {rows:,} rows", n=len(some), rows=len(data)))
    buttons = [
        Button(tr("Open them as the data"), Open(trial.dataset)),
        Button(tr("Save them…"), Save("kept", lambda: data_table(data))),
    ]
    return Picture([chart], buttons=buttons, tops={"trial": len(trials)}, automatic={"trial": trials.index(trial) + 1})


def table(scene: Scene[FoldMergeResult, Settings]) -> Picture:
    return Picture(table=scene.result.tables()["trials"], table_pick=_show_trial)


def consistency(scene: Scene[ConsistencyResult, Settings]) -> Picture:
    result = scene.result
    low, high = result.intervals
    layers: list[Layer] = []
    for side, (name, colour) in enumerate(((tr("Before the fold"), style.MAIN), (tr("After the fold"), style.SECOND))):
        layers.append(Area.band(result.sizes, low[:, side], high[:, side], colour, decor=False))
        layers.append(Line(result.sizes, result.scores[:, side], colour, name, dots=True))
    chart = Chart(layers, Axis(tr("Training rows"), log=True), Axis(tr("Test accuracy"), percent=True))
    return Picture([chart], automatic={"components": result.components})


PANEL = PanelPlan(
    name="fold-merge",
    title=mark("Fold & merge"),
    options=Settings,
    manual="fold-merge",
    views=(
        View(
            name="trade-offs",
            title=mark("Trade-offs"),
            analysis=FoldMerge,
            draw=trade_offs,
            sight=("allowed_loss", "effort", "scale"),
        ),
        View(name="kept", title=mark("What was kept"), analysis=KeptRows, draw=kept, sight=("trial", "allowed_loss")),
        View(name="table", title=mark("All trials"), analysis=FoldMerge, draw=table, sight=("allowed_loss", "effort")),
        View(
            name="consistency",
            title=mark("Consistency"),
            analysis=Consistency,
            draw=consistency,
            sight=("components", "kind", "scale"),
        ),
        *merge.VIEWS,
    ),
)
