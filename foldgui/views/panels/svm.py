"""The SVM panel: the exact solver, the gradient trainer, and the kernel explained."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.gradient_svm import GradientResult
from foldgui.analyses.svm import Search, SvmResult, scored
from foldgui.base.settings import setting
from foldgui.base.text import mark, tr
from foldgui.compute.pca import principal_axes
from foldgui.compute.svm.machine import Machine
from foldgui.views.effects import Change, Effect, Open
from foldgui.views.panels import parts
from foldgui.views.panels.kernel import lift, mercer
from foldgui.views.panels.maps import Grid, PlaneOptions, drawn_model, drawn_problem, notes_of
from foldgui.views.panels.solid import TurnOptions
from foldgui.views.picture import Axis, Button, Chart, Heat, Layer, Line, Picture, Points, Ramp, Rule
from foldgui.views.scene import PanelPlan, Scene, View


@dataclass(frozen=True, kw_only=True)
class Options(PlaneOptions, TurnOptions):
    epoch: int | None = setting(
        None,
        mark("Epoch"),
        mark("Play through the training."),
        low=0,
        high=10**4,
        slider=(0, 10),
        play=True,
        unset=mark("Last"),
    )
    exact: bool = setting(
        False, mark("Show the exact solution"), mark("What the exact solver finds for the same problem.")
    )
    height: int = setting(
        40, mark("Lift"), mark("Play to watch the points rise."), low=0, high=40, slider=(0, 40), play=True
    )


def _map(scene: Scene, result: SvmResult, machine: Machine, aspect: float) -> tuple[Grid, list[Layer]]:
    plane, columns = result.space.plane(scene.quiet), result.space.x.shape[1]
    if columns == 2 and machine.kernel.shift_free and machine.classes == 2:
        size = 176
    else:  # every cell meets every support vector
        size = int(np.clip(np.sqrt(3e7 / (len(machine.support) * (machine.classes + columns / 20))), 64, 160))
    grid = Grid.over(plane.xy, aspect, size)
    if columns == 2:
        winners, margins = machine.predict_grid(grid.xs, grid.ys, scene.quiet)
    else:
        winners, margins = machine.predict_with_margin(plane.lifted(grid.points), scene.quiet)
    return grid, grid.regions(winners, margins, result.classes, bands=True)


def _rings(xy: np.ndarray, name: str) -> Points:
    return Points(xy, "ink", [name], marker="ring", size=0.85, faint=len(xy) > 150)


def _buttons(result: SvmResult) -> dict[str, Any]:
    return {"buttons": [parts.predict_button(result.space, result.codes_for)], "automatic": {"gamma": result.gamma}}


def boundary(scene: Scene) -> Picture:
    analysis, data, remark = drawn_problem(scene)
    result: SvmResult = scene.run(analysis, data)
    space, machine = result.space, result.machine
    grid, layers = _map(scene, result, machine, scene.aspect)

    def hover(place: int) -> str:
        winner, margin = (part[0] for part in machine.predict_with_margin(space.vectors(np.array([place]))))
        margin *= 1 if result.classes[winner] == space.target.values[space.all_rows[place]] else -1
        weight = result.alphas[place] if place < len(space.x) else 0
        return tr(
            "Distance from the boundary: {margin:.3g} margins\nWeight α: {weight:.4g}", margin=margin, weight=weight
        )

    points = parts.plane_points(space, scene.quiet, hover=hover)
    chart = parts.plane_chart(
        space,
        [*layers, points, _rings(points.xy[machine.support], tr("Support vector"))],
        grid.spans,
        paint=data is scene.data,
    )
    picture = Picture([chart], f"{result.counted()} {remark}", notes_of(result, remark), **_buttons(result))
    if (analysis, data) != (scene.analysis, scene.data):  # nobody should predict with a model made for a picture
        picture.buttons = [Button(tr("See the full model"), Change({}, view="scores"))]
    if not result.is_scored:  # five more fits must not hold the boundary back
        scene.preview(picture)
        result.validated(scene.quiet)
    return replace(picture, sentence=f"{result.finding()} {remark}")


def scores(scene: Scene) -> Picture:
    result: SvmResult = scene.result
    rows, predicted = result.held_out(scene.quiet)
    charts = [
        *parts.confusion_charts(result.space, rows, predicted),
        parts.mistakes_chart(scene.quiet, result.space, rows, predicted),
    ]
    return Picture(charts, result.finding(), columns=2, **_buttons(result))


def search(scene: Scene) -> Picture:
    analysis, linear = replace(scene.analysis, c=1.0, gamma=None), scene.analysis.kernel == "linear"
    space = scene.once(analysis, lambda: analysis.space(scene.data, scene.quiet, needs_target=True))
    measure = tr("Balanced accuracy") if analysis.class_weight == "balanced" else tr("Accuracy")
    so_far: list[Search] = scene.once(analysis, list)  # a click on a cell must not lose the others

    def drawn(found: Search) -> Picture:
        so_far[:] = [found]

        def pick(row: int, column: int) -> Effect:
            gamma = {} if linear else {"gamma": float(np.clip(found.gammas[row], 1e-12, 1e12))}
            return Change({"c": float(found.cs[column])} | gamma)

        gamma = found.gammas[0] if linear else scene.analysis.gamma or found.gammas[len(found.gammas) // 2]
        taken = np.argwhere(
            np.isclose(found.gammas, gamma, atol=0)[:, None] & np.isclose(found.cs, scene.analysis.c, atol=0)
        )
        # Of equal scores, the lowest C and then the lowest gamma: the smoothest boundary.
        column, row = np.unravel_index(np.nanargmax(found.scores.T), found.scores.T.shape)
        best = float(found.scores[row, column])
        ramp = Ramp(max(float(np.nanmin(found.scores)), best - 0.15), best, measure, form=".1%")
        heat = Heat(found.scores, ramp, ".1%", tuple(taken[0]) if len(taken) else None, pick)
        x, y = (
            Axis("C", names=[f"{c:g}" for c in found.cs]),
            Axis("" if linear else tr("Gamma"), names=[""] if linear else [f"{g:g}" for g in found.gammas]),
        )
        setting = f"C = {found.cs[column]:g}" + ("" if linear else f", γ = {found.gammas[row]:g}")
        sentence = tr(
            "Five-fold validation is best at {setting}: {score:.1%}.",
            setting=setting,
            score=best,
        )
        return Picture(
            [Chart([heat], x, y)],
            sentence,
            space.notes,
            hint=tr("Click a cell to take it."),
            buttons=[Button(tr("Take the best"), pick(int(row), int(column)))],
            automatic={"gamma": float(gamma)},
        )

    return drawn(analysis.search(scene.data, scene.streaming(drawn), *so_far))


def merged(scene: Scene) -> Picture:
    analysis, data, remark = drawn_problem(scene)
    result: SvmResult = scene.run(analysis, data)
    space, kept = result.space, np.sort(result.machine.support)
    again, xy, charts = result.merged(scene.quiet), space.plane(scene.quiet).xy, []
    sides = [(tr("All rows"), result.machine, np.arange(len(space.x))), (tr("Only the support vectors"), again, kept)]
    for title, machine, places in sides:
        grid, layers = _map(scene, result, machine, scene.aspect / 2.15)
        points = parts.coloured(xy[places], space.rows[places], space.target)
        charts.append(parts.plane_chart(space, [*layers, points], grid.spans, title=title))
    same = np.mean(again.predict(space.x, scene.quiet) == result.machine.predict(space.x, scene.quiet))
    sentence = tr(
        "Fitted again on {n:,} support vectors, {share:.1%} of the rows, "
        "it gives the same class for {same:.1%} of them.",
        n=len(kept),
        share=len(kept) / len(space.x),
        same=same,
    )
    opened = Open(
        lambda: space.prepared.as_dataset(
            tr("Support vectors"), space.prepared.x[kept], space.target.values[space.rows[kept]]
        )
    )
    buttons = [Button(tr("Open them as the data"), opened)]
    return Picture(
        charts, f"{sentence} {remark}", notes_of(result, remark), buttons=buttons, automatic={"gamma": result.gamma}
    )


def gradient(scene: Scene) -> Picture:
    result: GradientResult = scene.result
    space, last, epochs = result.space, len(result.planes) - 1, scene.analysis.epochs
    epoch = last if scene.options.epoch is None else min(scene.options.epoch, last)
    plane, sentence, x = result.planes[epoch], result.state(epoch), space.x
    lifted: Callable[[np.ndarray], np.ndarray]
    if x.shape[1] <= 2:
        xy, lifted = space.plane().xy[: len(x)], space.plane().lifted
    else:
        # Across, the direction of w, so that every row's true margin shows; up, the widest direction left.
        spare = scene.once(space, lambda: principal_axes(x, 2, scene.quiet))
        across = plane[:-1] / (np.linalg.norm(plane[:-1]) or 1)
        up = max((d - (d @ across) * across for d in spare.directions), key=np.linalg.norm)
        axes = replace(spare, directions=np.array([across, up / (np.linalg.norm(up) or 1)]))
        xy, lifted = axes.project(x), axes.restore
    grid = Grid.over(xy, scene.aspect * 0.65, 48)
    origin, steps = lifted(np.zeros((1, 2))), lifted(np.eye(2))

    def values(plane: np.ndarray) -> np.ndarray:
        return grid.points @ ((steps - origin) @ plane[:-1]) + origin @ plane[:-1] + plane[-1]

    layers = grid.regions((values(plane) > 0).astype(int), np.abs(values(plane)), np.array(result.pair), bands=True)
    inside = result.signs * (x @ plane[:-1] + plane[-1]) <= 1
    layers += [parts.coloured(xy, space.rows, space.target), _rings(xy[inside], tr("On or inside the margin"))]
    numbers = np.arange(last + 1)
    loss: list[Layer] = [Line(numbers, result.objectives, 0, dots=last <= 30)]
    if scene.options.exact:
        best, least = scene.once((space, result.pair, scene.analysis.penalty), lambda: result.optimum(scene.quiet))
        layers.append(Line.through(grid.level(values(best)), 3, name=tr("Exact"), dashed=True, width=2.5))
        loss += [Line(np.array([0, epochs]), np.full(2, least), 3, tr("Exact"), dashed=True)]
        sentence += " " + tr(
            "That is {gap:.2%} above the optimum, {least:.6g}.", gap=result.objectives[epoch] / least - 1, least=least
        )
    loss.append(Rule(epoch, str(epoch), move=lambda at: Change({"epoch": int(np.clip(round(at), 0, epochs))})))
    chart = (
        parts.plane_chart(space, layers, grid.spans)
        if x.shape[1] <= 2
        else Chart(layers, Axis(tr("Along w"), grid.spans[0]), Axis(tr("The widest direction beside w"), grid.spans[1]))
    )
    curve = Chart(
        loss,
        Axis(tr("Epoch"), (-0.03 * epochs, 1.03 * epochs), whole=True),
        Axis(tr("Objective"), log=True),
        weight=0.5,
    )
    buttons = [parts.predict_button(space, lambda rows, _: result.codes_for(rows))]
    picture = Picture([chart, curve], sentence, buttons=buttons, tops={"epoch": epochs}, automatic={"epoch": last})
    if not result.finished or epoch < last:
        return picture
    scene.preview(picture)
    return replace(picture, sentence=f"{sentence} {scored(space, *result.held_out(scene.quiet))}")


_KERNEL = ("kernel", "c", "gamma", "degree")
_PLANE = ("plane", "column_x", "column_y")
PANEL = PanelPlan(
    "svm",
    mark("SVM"),
    Options,
    (
        View("boundary", mark("Boundary"), "svm", boundary, (*_KERNEL, *_PLANE), runs=False, shows=drawn_model),
        View("scores", mark("Full model"), "svm", scores, _KERNEL),
        View("search", mark("Tune"), "svm", search, (*_KERNEL, "class_weight"), runs=False),
        View(
            "gradient",
            mark("Gradient descent"),
            "gradient-svm",
            gradient,
            ("epoch", "penalty", "learning_rate", "batch", "epochs", "exact"),
        ),
        View("merged", mark("Only support vectors"), "svm", merged, (*_KERNEL, *_PLANE), runs=False, shows=drawn_model),
        View(
            "lift",
            mark("Lift"),
            "svm",
            lift,
            ("height", *_KERNEL),
            ("yaw", "pitch", *_PLANE),
            runs=False,
            shows=drawn_model,
        ),
        View(
            "mercer",
            mark("Mercer"),
            "svm",
            mercer,
            ("kernel", "gamma", "degree", "coef0"),
            hides=("c", "class_weight", "device"),
            runs=False,
        ),
    ),
    "svm",
)
