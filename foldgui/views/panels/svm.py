"""The SVM panel: the exact solver, the gradient trainer, and the kernel explained."""

from functools import partial

import numpy as np

from foldgui.analyses.gradient_svm import GradientResult, GradientSvm
from foldgui.analyses.mercer import Mercer
from foldgui.analyses.svm import SupportOnly, SupportOnlyResult, Svm, SvmResult
from foldgui.analyses.svm_search import SvmSearch, SvmSearchResult
from foldgui.base.progress import Progress
from foldgui.base.text import mark, tr
from foldgui.methods.space import Space
from foldgui.methods.svm import SvmModel
from foldgui.methods.svm_grid import Cell
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.effects import Change, Effect, Open
from foldgui.views.panels import maps, parts
from foldgui.views.panels.kernel import LiftOptions, lift, mercer
from foldgui.views.panels.maps import PLANE_OPTIONS, Mesh
from foldgui.views.picture import Axis, Button, Chart, Heat, Layer, Line, Picture, Points, Ramp, Rule
from foldgui.views.scene import PanelPlan, Query, Scene, View

Options = LiftOptions

MAP_WORK = 3e7  # products for one map, so that it follows a slider
COLOURED_SCORES = 0.15  # below the best cell, that the colours tell apart


def _mapped(kind: type[Svm | SupportOnly], work: Work, options: Options) -> Query:
    return maps.drawn_query(work.analysis(kind), work, options)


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


def _rings(xy: np.ndarray, name: str) -> Points:
    return Points(xy, style.INK, [name], marker="ring", size=style.SMALL, faint=len(xy) > 150)


def boundary(scene: Scene[SvmResult, Options]) -> Picture:
    result = scene.result
    space = result.space
    mesh, layers = _map(space, result.model, scene.aspect, scene.progress)

    def hover(index: int) -> str:
        (winner,), (margin,) = result.model.predict_with_margin(space.vectors(np.array([index])))
        is_right = winner == space.target.values[space.all_rows[index]]
        return tr(
            "Distance from the boundary: {margin:.3g} margins\nWeight α: {weight:.4g}",
            margin=margin if is_right else -margin,
            weight=result.model.alphas[index] if index < len(space.x) else 0,
        )

    points = parts.plane_points(space, scene.progress, hover)
    layers += [points, _rings(points.xy[result.model.machine.support], tr("Support vector"))]
    to_full_model = Button(tr("See the full model"), Change({}, view="scores"))
    return Picture(
        [parts.plane_chart(space, layers, mesh.spans, paint=space.data is scene.data)],
        maps.drawn_remark(scene),
        maps.drawn_notes(scene),
        buttons=[parts.predict_button(result) if maps.is_full_model(scene) else to_full_model],
        automatic={"gamma": result.gamma},
    )


def scores(scene: Scene[SvmResult, Options]) -> Picture:
    result = scene.result
    held_out = result.held_out(scene.progress)
    charts = [
        *parts.confusion_charts(result.space, held_out),
        parts.mistakes_chart(result.space, held_out, scene.progress),
    ]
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
    ramp = Ramp(max(float(np.nanmin(result.grid)), best - COLOURED_SCORES), best, measure, form=".1%")
    x = Axis("C", names=[f"{c:g}" for c in result.cs])
    y = Axis(names=[""]) if is_linear else Axis(tr("Gamma"), names=[f"{gamma:g}" for gamma in result.gammas])
    return Picture(
        [Chart([Heat(result.grid, ramp, ".1%", taken, pick)], x, y)],
        hint=tr("Click a cell to take it."),
        buttons=[Button(tr("Take the best"), pick(*result.search.best))],
        automatic={"gamma": float(gamma)},
    )


def merged(scene: Scene[SupportOnlyResult, Options]) -> Picture:
    result = scene.result
    space = result.svm.space
    xy = space.plane(scene.progress).xy
    sides = [
        (tr("All rows"), result.svm.model, np.arange(len(space.x))),
        (tr("Only the support vectors"), result.refitted, result.svm.model.support),
    ]
    charts = []
    for title, model, indices in sides:
        mesh, layers = _map(space, model, scene.aspect / 2.15, scene.progress)  # half the width, less a second axis
        points = parts.coloured(xy[indices], space.rows[indices], space.target)
        charts.append(parts.plane_chart(space, [*layers, points], mesh.spans, title=title))
    return Picture(
        charts,
        maps.drawn_remark(scene),
        maps.drawn_notes(scene),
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
    layers.append(_rings(xy[result.inside_margin], tr("On or inside the margin")))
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


_KERNEL = ("kernel", "c", "gamma", "degree")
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
            sight=(*_KERNEL, *PLANE_OPTIONS),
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
            sight=(*_KERNEL, *PLANE_OPTIONS),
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
