"""The k-means panel."""

import numpy as np

from foldgui.analyses.choose_k import ChooseK, ChooseKResult
from foldgui.analyses.kmeans import Assignment, KMeans, KMeansResult
from foldgui.analyses.kmeans_steps import KMeansStepResult, KMeansSteps
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.methods.validation import MOST_CLASSES
from foldgui.views import style
from foldgui.views.effects import Change, Effect, Select
from foldgui.views.panels import curves, differences, parts
from foldgui.views.panels.maps import Mesh
from foldgui.views.panels.tree import TREE, add_clusters_button
from foldgui.views.picture import Axis, Button, Chart, Gallery, Layer, Line, Picture, Points, Rule
from foldgui.views.scene import PanelPlan, Scene, View

MOST_CELLS = 60  # clusters up to which their cells are drawn
MESH_SIZE = 160
MOST_CENTRES = 200  # that are shown as images


def _chart(result: KMeansResult, trail: np.ndarray, labels: np.ndarray, aspect: float, progress: Progress) -> Chart:
    """The rows in the colours of `labels`, and the centres at the end of `trail` with their cells, to be dragged."""
    space = result.space
    plane = space.plane(progress)
    centres = trail[-1]
    flat = plane.of(centres)
    layers: list[Layer] = []
    spans = None
    if space.x.shape[1] <= 2 and 1 < len(centres) <= MOST_CELLS:
        mesh = Mesh.over(plane.xy, aspect, MESH_SIZE)
        cells = Assignment.of(plane.lifted(mesh.points), centres)
        layers += mesh.regions(
            cells.labels, (cells.second - cells.nearest) / cells.second.max(), np.arange(len(centres))
        )
        spans = mesh.spans
    layers.append(Points(plane.xy[: len(labels)], labels, result.names, space.all_rows[: len(labels)]))
    if len(trail) > 1:
        paths = plane.of(trail.reshape(-1, trail.shape[2])).reshape(len(trail), -1, 2).transpose(1, 0, 2)
        layers.append(Line.through(paths, width=style.MEDIUM, dots=paths.size < 600))

    def moved(which: int, x: float, y: float) -> Effect:
        start = centres.copy()
        before, after = plane.lifted(np.array([flat[which], (x, y)]))
        start[which] += after - before
        return Change({"start": space.to_units(start).tolist(), "step": 1}, view="steps")

    size = 1 if len(centres) <= MOST_CELLS else 0.5
    move = moved if space.is_invertible else None
    layers.append(Points(flat, np.arange(len(flat)), marker="centre", size=size, move=move))
    return parts.plane_chart(space, layers, spans)


def _buttons(result: KMeansResult) -> list[Button]:
    buttons = [add_clusters_button(result)]
    if result.analysis.start:
        buttons.append(Button(tr("Forget the dragged centres"), Change({"start": None})))
    return buttons


def clusters(scene: Scene[KMeansResult, Settings]) -> Picture:
    result = scene.result
    chart = _chart(result, result.history[-1:], result.all_labels(), scene.aspect, scene.progress)
    return Picture([chart], parts.plane_remark(result.space), buttons=_buttons(result))


def steps(scene: Scene[KMeansStepResult, Settings]) -> Picture:
    result = scene.result
    again = Button(tr("Another start"), Change({"seed": (result.analysis.seed + 1) % 2**31, "step": 0}))
    return Picture(
        [_chart(result.run, result.trail, result.labels, scene.aspect, scene.progress)],
        parts.plane_remark(result.run.space),
        buttons=[again],
        tops={"step": result.last_step},
        automatic={"step": result.last_step},
    )


def elbow(scene: Scene[ChooseKResult, Settings]) -> Picture:
    result = scene.result
    k = result.analysis.k
    top = min(result.analysis.most_k, result.n_rows)
    rule = Rule(k, f"k = {k}", move=lambda at: Change({"k": int(np.clip(round(at), 1, top))}))
    x = Axis(tr("Clusters k"), (0.5, top + 0.5), whole=True)
    errors = Chart(
        [Line(result.ks, result.inertias, style.MAIN, dots=True), rule], x, Axis(tr("Sum of squared errors"))
    )
    widths = Chart([Line(result.ks, result.silhouettes, style.SECOND, dots=True), rule], x, Axis(tr("Mean silhouette")))
    return Picture([errors, widths])


def _centre_curves(result: KMeansResult) -> Chart:
    is_named = len(result.sizes) <= curves.MOST_CLASSES
    lines = [
        curves.line(result.space, centre, index, name if is_named else "")
        for index, (centre, name) in enumerate(zip(result.centres[:MOST_CENTRES], result.names))
    ]
    return curves.chart(result.space, lines)


def centres(scene: Scene[KMeansResult, Settings]) -> Picture:
    result = scene.result
    images = parts.as_images(scene.data, result.centres[:MOST_CENTRES])
    if images is None:
        sentence = tr("Centres are in the units of the table.")
        charts = [] if scene.data.positions is None else [_centre_curves(result)]
        return Picture(charts, sentence, table=result.centre_table(), buttons=_buttons(result))
    captions = [f"{index + 1} ({size:,})" for index, size in enumerate(result.sizes[:MOST_CENTRES])]
    gallery = Gallery(
        parts.like_pixels(scene.data, images), captions, pick=lambda which: Select(result.rows[result.labels == which])
    )
    return Picture([parts.gallery_chart(gallery)], buttons=_buttons(result))


def classes(scene: Scene[KMeansResult, Settings]) -> Picture:
    result = scene.result
    counts = result.against_classes()
    if counts is None or not 0 < counts.shape[1] <= MOST_CLASSES:
        raise Problem("no_target", "There are no classes to compare with. Give a category the role Target.")
    target = result.space.target

    def pick(cluster: int, code: int) -> Effect:
        return Select(result.rows[(result.labels == cluster) & (target.values[result.rows] == code)])

    x = Axis(target.name, names=target.levels)
    return Picture([Chart([parts.count_heat(counts, pick)], x, Axis(names=result.names, flipped=True))])


_MAIN = ("k", "init", "scale")
PANEL = PanelPlan(
    name="kmeans",
    title=mark("Clusters"),
    options=Settings,
    manual="kmeans",
    views=(
        View(name="clusters", title=mark("k-means"), analysis=KMeans, draw=clusters, sight=_MAIN),
        View(name="steps", title=mark("Step by step"), analysis=KMeansSteps, draw=steps, sight=("step", "k", "init")),
        View(name="elbow", title=mark("Choose k"), analysis=ChooseK, draw=elbow, sight=("most_k", "k", "scale")),
        View(name="centres", title=mark("Centres"), analysis=KMeans, draw=centres, sight=_MAIN),
        differences.VIEW,
        View(name="classes", title=mark("Against classes"), analysis=KMeans, draw=classes, sight=_MAIN),
        TREE,
    ),
)
