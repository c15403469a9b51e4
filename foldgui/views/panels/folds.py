"""The Folds panel: any fold in motion, and the folds that know the target."""

from dataclasses import replace

import numpy as np

from foldgui.analyses.lda import Lda, LdaResult
from foldgui.analyses.pls import Pls, PlsResult
from foldgui.analyses.supervised import SupervisedFoldResult
from foldgui.base.progress import Progress
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.views import style
from foldgui.views.effects import Change, Effect
from foldgui.views.panels import curves, parts, prototypes, see_fold
from foldgui.views.picture import Axis, Button, Chart, Layer, Line, Picture, Rule
from foldgui.views.scene import PanelPlan, Scene, View

HELD_OUT = mark("Each row is placed by a fold that never saw it.")
LOWEST_R2 = -0.5  # that the curve shows; a size far worse than guessing would flatten the others


def _scores_chart(result: SupervisedFoldResult, labels: list[str], progress: Progress) -> Chart:
    rows, positions = result.held_out_scores(progress)
    target = result.space.target
    if positions.shape[1] > 1:
        return Chart([parts.coloured(positions[:, :2], rows, target)], Axis(labels[0]), Axis(labels[1]))
    if not target.levels:
        xy = np.column_stack([positions[:, 0], target.values[rows]])
        return Chart([parts.coloured(xy, rows, None)], Axis(labels[0]), Axis(target.name))
    strips = target.values[rows] + np.random.default_rng(0).uniform(-0.3, 0.3, len(rows))
    points = replace(parts.coloured(np.column_stack([positions[:, 0], strips]), rows, target), names=())
    y = Axis(target.name, (-0.6, len(target.levels) - 0.4), names=target.levels, flipped=True)
    return Chart([points], Axis(labels[0]), y)


def _size_chart(result: SupervisedFoldResult) -> Chart:
    sizes = np.array(result.sizes)
    performance = result.performance
    values = result.choosing_scores

    def move(at: float) -> Effect:
        return Change({"components": int(np.clip(round(at), 1, sizes[-1]))})

    layers: list[Layer] = [
        Line(sizes, np.where(values >= min(LOWEST_R2, values.max()), values, np.nan), style.VALIDATION, dots=True),
        Rule(performance.baseline, tr("Guessing"), level=True),
        Rule(result.components, str(result.components), move=move),
    ]
    y = Axis(tr("{measure} in validation", measure=performance.measure), percent=performance.metric != "r2")
    return Chart(layers, Axis(tr("Components"), (0.5, sizes[-1] + 0.5), whole=True), y, weight=0.55)


def _with_controls(picture: Picture, result: SupervisedFoldResult, kind: str, n_axes: int) -> Picture:
    fold = Button(tr("Fold KNN and SVM to {n}", n=n_axes), Change({"fold": n_axes, "fold_kind": kind}))
    return replace(
        picture,
        buttons=[parts.predict_button(result), fold],
        tops={"components": max(result.sizes[-1], 2)},
        automatic={"components": result.components},
    )


def lda(scene: Scene[LdaResult, Settings]) -> Picture:
    result = scene.result
    fold = result.fold
    labels = [f"{name} ({share:.1%})" for name, share in zip(fold.names, fold.shares)]
    matrix, _ = parts.confusion_charts(result.space, result.judged(scene.progress))
    charts = [_scores_chart(result, labels, scene.progress), replace(matrix, weight=0.9)]
    return _with_controls(Picture(charts, tr(HELD_OUT)), result, "lda", len(fold.names))


def pls(scene: Scene[PlsResult, Settings]) -> Picture:
    result = scene.result
    charts = [_scores_chart(result, list(result.fold.names), scene.progress)]
    if not scene.data.is_derived:
        result.validation(scene.progress)
        charts.append(_size_chart(result))
    return _with_controls(Picture(charts, tr(HELD_OUT)), result, "pls", result.components)


def predicted(scene: Scene[PlsResult, Settings]) -> Picture:
    result = scene.result
    held_out = result.judged(scene.progress)
    if held_out.n_classes:
        charts = list(parts.confusion_charts(result.space, held_out))
    else:
        charts = [parts.predicted_chart(held_out), replace(parts.residuals_chart(held_out), weight=0.7)]
    return _with_controls(Picture(charts), result, "pls", result.components)


def importances(scene: Scene[PlsResult, Settings]) -> Picture:
    result = scene.result
    result.judged(scene.progress)  # for the finding, where it can be stopped
    space = result.space
    vip = result.vip
    sentence = tr("A feature with a VIP above 1 counts for more than an equal share. Coefficients are as scaled.")
    if scene.data.positions is None:
        chart = parts.strongest(vip, space.names, "VIP", most=20)
        charts = [replace(chart, layers=[*chart.layers, Rule(1)])]
    else:
        levels = space.target.levels[: curves.MOST_CLASSES] or ("",)
        lines = [curves.line(space, result.coefficients[code], code, level) for code, level in enumerate(levels)]
        charts = [
            curves.chart(space, [curves.line(space, vip, style.INK), Rule(1, level=True)], "VIP"),
            curves.chart(space, lines, tr("Coefficient")),
        ]
    picture = Picture(charts, sentence, table=result.feature_table(), columns=1)
    return _with_controls(picture, result, "pls", result.components)


_MAIN = ("components", "scale")
PANEL = PanelPlan(
    name="folds",
    title=mark("Folds"),
    options=Settings,
    manual="folds",
    views=(
        see_fold.VIEW,
        View(name="lda", title=mark("LDA"), analysis=Lda, draw=lda, sight=_MAIN),
        View(name="pls", title=mark("PLS"), analysis=Pls, draw=pls, sight=_MAIN),
        View(name="predicted", title=mark("PLS predictions"), analysis=Pls, draw=predicted, sight=_MAIN),
        View(name="vip", title=mark("VIP and coefficients"), analysis=Pls, draw=importances, sight=_MAIN),
        prototypes.VIEW,
    ),
)
