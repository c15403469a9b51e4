"""The SVM panel: the exact solver, the gradient trainer, and the kernel explained."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from foldgui.analyses.gradient_svm import GradientResult, GradientSvm
from foldgui.analyses.mercer import Mercer
from foldgui.analyses.svm import SupportOnly, SupportOnlyResult, Svm, SvmResult, is_regression
from foldgui.analyses.svm_search import SvmSearch, SvmSearchResult
from foldgui.base.progress import Progress
from foldgui.base.text import mark, tr
from foldgui.methods.space import Space
from foldgui.methods.svm import SvmModel, SvrModel
from foldgui.methods.svm_grid import Cell
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.effects import Change, Effect, Open
from foldgui.views.panels import maps, parts, tube
from foldgui.views.panels.kernel import LiftOptions, lift, mercer
from foldgui.views.panels.maps import PLANE_OPTIONS, Mesh
from foldgui.views.picture import Axis, Button, Chart, Heat, Layer, Line, Picture, Ramp, Rule
from foldgui.views.scene import PanelPlan, Query, Scene, View

MAP_WORK = 3e7  # products for one map, so that it follows a slider
COLOURED_SCORES = 0.15  # below the best cell, that the colours tell apart


@dataclass(frozen=True, kw_only=True)
class Options(tube.TubeOptions, LiftOptions):
    pass


def _mapped(kind: type[Svm | SupportOnly], work: Work, options: Options) -> Query:
    analysis: Svm | SupportOnly = work.analysis(kind)
    if is_regression(work.data):
        return tube.drawn_query(analysis, work, options)
    return maps.drawn_query(analysis, work, options)


def _map(space: Space, model: SvmModel, aspect: float, progress: Progress) -> tuple[Mesh, list[Layer]]:
    plane = space.plane(progress)
    machine = model.machine
    n_columns = space.x.shape[1]
    size = 176  # where the map is one small product of matrices
    if n_columns != 2 or not machine.kernel.shift_free or machine.classes != 2:
        work_per_cell = len(machine.support) * (machine.classes + n_columns / 20)
        size = int(np.clip(np.sqrt(MAP_WORK / work_per_cell), 64, 160))
    mesh = Mesh.over(plane.xy, aspect, size)
    if n_columns == 2:
        winners, margins = machine.predict_grid(mesh.xs, mesh.ys, progress)
    else:
        winners, margins = machine.predict_with_margin(plane.lifted(mesh.points), progress)
    return mesh, mesh.regions(winners, margins, model.classes, bands=True)


def _full_model_button(result: SvmResult, is_drawn: bool) -> Button:
    return parts.predict_button(result) if is_drawn else Button(tr("See the full model"), Change({}, view="scores"))


def boundary(scene: Scene[SvmResult, Options]) -> Picture:
    result = scene.result
    if isinstance(result.model, SvrModel):
        return Picture(
            [tube.chart(result.space, result.model, scene.progress)],
            tube.drawn_remark(scene.work),
            tube.drawn_notes(scene),
            buttons=[_full_model_button(result, tube.is_full_model(scene.work))],
            automatic={"gamma": result.gamma},
        )
    return Picture(
        [_boundary_chart(scene, result.model)],
        maps.drawn_remark(scene),
        maps.drawn_notes(scene),
        buttons=[_full_model_button(result, maps.is_full_model(scene))],
        automatic={"gamma": result.gamma},
    )


def _boundary_chart(scene: Scene[SvmResult, Options], model: SvmModel) -> Chart:
    space = scene.result.space
    mesh, layers = _map(space, model, scene.aspect, scene.progress)

    def hover(index: int) -> str:
        (winner,), (margin,) = model.predict_with_margin(space.vectors(np.array([index])))
        is_right = winner == space.target.values[space.all_rows[index]]
        return tr(
            "Distance from the boundary: {margin:.3g} margins\nWeight α: {weight:.4g}",
            margin=margin if is_right else -margin,
            weight=model.alphas[index] if index < len(space.x) else 0,
        )

    points = parts.plane_points(space, scene.progress, hover)
    layers += [points, maps.support_rings(points.xy[model.machine.support], tr("Support vector"))]
    return parts.plane_chart(space, layers, mesh.spans, paint=space.data is scene.data)


def scores(scene: Scene[SvmResult, Options]) -> Picture:
    result = scene.result
    held_out = result.judged(scene.progress)
    if held_out.n_classes:
        mistakes = parts.mistakes_chart(result.space, held_out, scene.progress)
        charts = [*parts.confusion_charts(result.space, held_out), mistakes]
    else:
        charts = [parts.predicted_chart(held_out), parts.residuals_chart(held_out)]
    return Picture(charts, columns=2, buttons=[parts.predict_button(result)], automatic={"gamma": result.gamma})


def search(scene: Scene[SvmSearchResult, Options]) -> Picture:
    result = scene.result
    analysis = result.analysis
    is_linear = analysis.kernel == "linear"

    def pick(row: int, column: int) -> Effect:
        return Change({**result.settings_at(Cell(row, column)), "tuned": True})

    gamma = result.gammas[len(result.gammas) // 2] if is_linear or analysis.gamma is None else analysis.gamma
    is_taken = np.isclose(result.gammas, gamma, atol=0)[:, None] & np.isclose(result.cs, analysis.c, atol=0)
    taken = next((Cell(row, column) for row, column in np.argwhere(is_taken)), None)
    best = float(result.grid[result.search.best])
    measure = tr("Balanced accuracy") if result.search.balanced else tr("Accuracy")
    measure, form = (measure, ".1%") if result.space.target.levels else ("R²", ".3f")
    ramp = Ramp(max(float(np.nanmin(result.grid)), best - COLOURED_SCORES), best, measure, form=form)
    x = Axis("C", names=[f"{c:g}" for c in result.cs])
    y = Axis(names=[""]) if is_linear else Axis(tr("Gamma"), names=[f"{gamma:g}" for gamma in result.gammas])
    return Picture(
        [Chart([Heat(result.grid, ramp, form, taken, pick)], x, y)],
        hint=tr("Click a cell to take it."),
        buttons=[Button(tr("Take the best"), pick(*result.search.best))],
        automatic={"gamma": float(gamma)},
    )


def merged(scene: Scene[SupportOnlyResult, Options]) -> Picture:
    result = scene.result
    space = result.svm.space
    sides = [
        (tr("All rows"), result.svm.model, np.arange(len(space.x))),
        (tr("Only the support vectors"), result.refitted, result.svm.model.support),
    ]
    charts = []
    for title, model, indices in sides:
        if isinstance(model, SvrModel):
            charts.append(tube.chart(space, model, scene.progress, indices, title))
            continue
        mesh, layers = _map(space, model, scene.aspect / 2.15, scene.progress)  # half the width, less a second axis
        points = parts.coloured(space.plane(scene.progress).xy[indices], space.rows[indices], space.target)
        charts.append(parts.plane_chart(space, [*layers, points], mesh.spans, title=title))
    has_tubes = is_regression(scene.data)
    return Picture(
        charts,
        tube.drawn_remark(scene.work) if has_tubes else maps.drawn_remark(scene),
        tube.drawn_notes(scene) if has_tubes else maps.drawn_notes(scene),
        buttons=[Button(tr("Open them as the data"), Open(result.dataset))],
        automatic={"gamma": result.svm.gamma},
    )


def gradient(scene: Scene[GradientResult, Options]) -> Picture:
    result = scene.result
    return Picture(
        [_hyperplane_chart(scene), _objective_chart(result)],
        buttons=[parts.predict_button(result)],
        tops={"epoch": result.analysis.epochs},
        automatic={"epoch": len(result.planes) - 1},
    )


def _hyperplane_chart(scene: Scene[GradientResult, Options]) -> Chart:
    result = scene.result
    space = result.space
    projection = result.along_w(scene.progress) if space.x.shape[1] > 2 else None
    xy = projection.transform(space.x) if projection else space.plane().xy[: len(space.x)]
    mesh = Mesh.over(xy, scene.aspect * 0.65, 48)  # the chart has two thirds of the width, and its lines are straight
    cells = projection.inverse(mesh.points) if projection else space.plane().lifted(mesh.points)
    values = result.plane.values(cells)
    codes = np.array([result.learner.negative, result.learner.positive])
    layers = mesh.regions((values > 0).astype(int), np.abs(values), codes, bands=True)
    layers.append(parts.coloured(xy, space.rows, space.target))
    layers.append(maps.support_rings(xy[result.inside_margin], tr("On or inside the margin")))
    if result.analysis.exact:
        exact = mesh.level(result.optimum().values(cells))
        layers.append(Line.through(exact, style.SPECIAL, name=tr("Exact"), dashed=True, width=style.BOLD))
    if projection is None:
        return parts.plane_chart(space, layers, mesh.spans)
    x, y = map(Axis, projection.names, mesh.spans)
    return Chart(layers, x, y)


def _objective_chart(result: GradientResult) -> Chart:
    epochs = result.analysis.epochs
    n_planes = len(result.planes)
    layers: list[Layer] = [Line(np.arange(n_planes), result.objectives, style.MAIN, dots=n_planes <= 31)]
    if result.analysis.exact:
        least = np.full(2, result.optimum().objective)
        layers.append(Line(np.array([0, epochs]), least, style.SPECIAL, tr("Exact"), dashed=True))

    def move(at: float) -> Effect:
        return Change({"epoch": int(np.clip(round(at), 0, epochs))})

    layers.append(Rule(result.epoch, str(result.epoch), move=move))
    x = Axis(tr("Epoch"), (-0.03 * epochs, 1.03 * epochs), whole=True)
    return Chart(layers, x, Axis(tr("Objective"), log=True), weight=0.5)


_KERNEL = ("kernel", "c", "epsilon", "gamma", "degree")
PANEL = PanelPlan[Options](
    name="svm",
    title=mark("SVM"),
    options=Options,
    manual="svm",
    views=(
        View(
            name="boundary",
            title=mark("Boundary"),
            analysis=Svm,
            query=partial(_mapped, Svm),
            draw=boundary,
            sight=(*_KERNEL, *PLANE_OPTIONS, "column"),
        ),
        View(name="scores", title=mark("Full model"), analysis=Svm, draw=scores, sight=_KERNEL),
        View(name="search", title=mark("Tune"), analysis=SvmSearch, draw=search, sight=(*_KERNEL, "class_weight")),
        View(
            name="gradient",
            title=mark("Gradient descent"),
            analysis=GradientSvm,
            draw=gradient,
            sight=("epoch", "penalty", "learning_rate", "batch", "epochs", "exact"),
        ),
        View(
            name="merged",
            title=mark("Only support vectors"),
            analysis=SupportOnly,
            query=partial(_mapped, SupportOnly),
            draw=merged,
            sight=(*_KERNEL, *PLANE_OPTIONS, "column"),
        ),
        View(
            name="lift",
            title=mark("Lift"),
            analysis=Svm,
            query=partial(_mapped, Svm),
            draw=lift,
            sight=("height", *_KERNEL),
            more=("yaw", "pitch", *PLANE_OPTIONS),
            has_finding=False,
        ),
        View(
            name="mercer",
            title=mark("Mercer"),
            analysis=Mercer,
            draw=mercer,
            sight=("kernel", "gamma", "degree", "coef0"),
        ),
    ),
)
