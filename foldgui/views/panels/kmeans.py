"""The k-means panel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.kmeans import SILHOUETTE_ROWS, KMeansResult
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, tr
from foldgui.compute.kmeans.lloyd import two_nearest
from foldgui.data.dataset import Dataset
from foldgui.views.effects import Change, Edit, Effect, Select
from foldgui.views.panels.maps import Grid
from foldgui.views.panels.parts import as_images, like_pixels, plane_chart, plane_remark
from foldgui.views.picture import Axis, Button, Chart, Gallery, Heat, Layer, Line, Picture, Points, Ramp, Rule
from foldgui.views.scene import PanelPlan, Scene, View

MOST_CELLS = 60  # clusters up to which their cells are drawn


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    step: int | None = setting(
        None,
        mark("Step"),
        mark("Rows are assigned at odd steps, and centres move at even ones."),
        low=0,
        high=10**4,
        slider=(0, 10),
        play=True,
        unset=mark("Last"),
    )
    most_k: int = setting(
        10, mark("Largest k"), mark("At most 30 values up to this are tried."), low=2, high=1000, slider=(2, 50)
    )


def _chart(
    scene: Scene, result: KMeansResult, centres: np.ndarray, labels: np.ndarray, trail: np.ndarray | None = None
) -> Chart:
    """The rows in the colours of `labels`, the cells of `centres`, and those centres ready to be dragged."""
    space, plane = result.space, result.space.plane(scene.quiet)
    flat = plane.of(centres)
    layers: list[Layer] = []
    grid = Grid.over(plane.xy, scene.aspect, 160) if space.x.shape[1] <= 2 and 1 < len(centres) <= MOST_CELLS else None
    if grid:
        winners, squares = two_nearest(plane.lifted(grid.points), centres)
        layers += grid.regions(winners, (squares[:, 1] - squares[:, 0]) / squares.max(), np.arange(len(centres)))
    layers.append(Points(plane.xy[: len(labels)], labels, result.names, space.all_rows[: len(labels)]))
    if trail is not None:
        paths = plane.of(trail.reshape(-1, trail.shape[2])).reshape(len(trail), -1, 2).transpose(1, 0, 2)
        layers.append(Line.through(paths, width=1.5, dots=paths.size < 600))

    def moved(which: int, x: float, y: float) -> Effect:
        start = centres.copy()
        start[which] += np.diff(plane.lifted(np.array([flat[which], (x, y)])), axis=0)[0]
        return Change({"start": space.to_units(start).tolist(), "step": 1}, view="steps")

    movable = space.fold is None or scene.analysis.fold_kind != "kernel"
    size = 1 if len(centres) <= MOST_CELLS else 0.5
    layers.append(Points(flat, np.arange(len(flat)), marker="centre", size=size, move=moved if movable else None))
    return plane_chart(space, layers, grid.spans if grid else (None, None))


def _buttons(scene: Scene, result: KMeansResult) -> list[Button]:
    def added(work: Any) -> Any:
        return work.with_added_columns(
            scene.data.with_added(tr("Cluster"), result.space.all_rows, result.all_labels() + 1, "category")
        )

    forget = [Button(tr("Forget the dragged centres"), Change({"start": None}))] if scene.analysis.start else []
    return [Button(tr("Add clusters to the table"), Edit(added)), *forget]


def clusters(scene: Scene) -> Picture:
    result: KMeansResult = scene.result
    chart = _chart(scene, result, result.history[-1], result.all_labels())
    return Picture([chart], result.finding() + plane_remark(result.space), buttons=_buttons(scene, result))


def _watched(scene: Scene) -> tuple[Any, Dataset]:
    """The search for the best start leaves nothing to watch."""
    searched = scene.analysis.init == "best" and scene.analysis.start is None
    return replace(scene.analysis, init="random") if searched else scene.analysis, scene.data


def steps(scene: Scene) -> Picture:
    analysis, _ = _watched(scene)
    searched = analysis is not scene.analysis
    result: KMeansResult = scene.run(analysis)
    history, x = result.history, result.space.x
    last = 2 * len(history) - 1
    step = last if scene.options.step is None else min(scene.options.step, last)
    centres, labels = history[step // 2], np.full(len(x), -1)
    if step == 0:
        sentence = tr("The centres are placed. Drag them, or play.")
    else:
        labels, squares = two_nearest(x, history[(step - 1) // 2], scene.quiet)
        if step % 2 == 0:
            sentence = tr("Update {n}: each centre moves to the mean of its rows.", n=step // 2)
        elif step < last:
            sentence = tr(
                "Assign {n}: each row joins its nearest centre. The sum of squared errors is {sse:.6g}.",
                n=step // 2 + 1,
                sse=squares[:, 0].sum(),
            )
        else:
            sentence = f"{tr('No row moves any more.')} {result.finding()}"
    sentence += (" " + tr("This run starts from random rows.") if searched else "") + plane_remark(result.space)
    again = Button(tr("Another start"), Change({"seed": (scene.analysis.seed + 1) % 2**31, "start": None, "step": 0}))
    chart = _chart(scene, result, centres, labels, history[: step // 2 + 1])
    return Picture([chart], sentence, result.notes, buttons=[again], tops={"step": last}, automatic={"step": last})


def elbow(scene: Scene) -> Picture:
    analysis, most = replace(scene.analysis, k=1, start=None), scene.options.most_k
    space = scene.once(analysis, lambda: analysis.space(scene.data, scene.quiet))

    def drawn(found: np.ndarray) -> Picture:
        ks, errors, widths = found.T
        top = min(most, len(space.x))
        rule = Rule(
            scene.analysis.k, f"k = {scene.analysis.k}", move=lambda k: Change({"k": int(np.clip(round(k), 1, top))})
        )
        x = Axis(tr("Clusters k"), (0.5, top + 0.5), whole=True)
        charts = [
            Chart([Line(ks, errors, 0, dots=True), rule], x, Axis(tr("Sum of squared errors"))),
            Chart([Line(ks, widths, 1, dots=True), rule], x, Axis(tr("Mean silhouette"))),
        ]
        sentence = tr("Look for the elbow, where the error stops falling steeply.")
        if np.isfinite(widths).any():
            sentence += " " + tr(
                "The silhouette is widest at k = {k:g}: {width:.2f}.",
                k=ks[np.nanargmax(widths)],
                width=np.nanmax(widths),
            )
        if len(space.x) > SILHOUETTE_ROWS:
            sentence += " " + tr("Silhouettes are from {n:,} random rows.", n=SILHOUETTE_ROWS)
        return Picture(charts, sentence, space.notes)

    return drawn(scene.once((analysis, most), lambda: analysis.over_k(scene.data, most, scene.streaming(drawn))))


def centres(scene: Scene) -> Picture:
    result: KMeansResult = scene.result
    if (images := as_images(scene.data, result.centres[:200])) is None:
        return Picture(
            [],
            tr("Centres are in the units of the table."),
            table=result.centre_table(),
            buttons=_buttons(scene, result),
        )
    captions = [f"{place + 1} ({size:,})" for place, size in enumerate(result.sizes[:200])]
    gallery = Gallery(
        like_pixels(scene.data, images), captions, pick=lambda which: Select(result.rows[result.labels == which])
    )
    return Picture([Chart([gallery], bare=True)], result.finding(), buttons=_buttons(scene, result))


def classes(scene: Scene) -> Picture:
    result: KMeansResult = scene.result
    counts, target = result.against_classes(), scene.data.target
    if counts is None or target is None or not 0 < len(target.levels) <= 1000:
        raise Problem("no_target", "There are no classes to compare with. Give a category the role Target.")

    def pick(cluster: int, code: int) -> Effect:
        return Select(result.rows[(result.labels == cluster) & (target.values[result.rows] == code)])

    heat = Heat(counts, Ramp(0, counts.max(), tr("Rows"), "pale", "d"), "d", pick=pick)
    return Picture(
        [Chart([heat], Axis(target.name, names=target.levels), Axis(names=result.names, flipped=True))],
        result.finding(),
    )


def spaces(scene: Scene) -> Picture:
    """The same rows clustered in four spaces, all drawn in one plane."""
    base = replace(scene.analysis, start=None, fold=None, scale="standard")
    scale = "auto" if scene.data.image_shape else "standard"
    shown = scene.once(scale, lambda: replace(base, scale=scale).space(scene.data, scene.quiet))
    ways = {
        tr("Raw"): replace(base, scale="none"),
        tr("Standardised"): base,
        tr("Whitened"): replace(base, scale=scale, fold=min(*shown.x.shape, 50), fold_kind="whiten"),
        tr("Kernel-folded"): replace(base, scale=scale, fold=max(base.k, 3), fold_kind="kernel"),
    }
    xy, charts, agreements = shown.plane(scene.quiet).xy[: len(shown.x)], list[Chart](), {}
    for done, (name, analysis) in enumerate(ways.items()):
        scene.progress(done / len(ways), Picture(charts, notes=shown.notes[1:], columns=2) if charts else None)
        result: KMeansResult = scene.run(analysis)
        if (agreement := result.agreement()) is not None:
            agreements[name] = agreement
            name = f"{name}: {agreement:z.2f}"
        charts = [*charts, plane_chart(shown, [Points(xy, result.labels, rows=shown.rows, size=0.8)], title=name)]
    sentence = tr("One method in four spaces: changing the space changes what is easy to cluster.")
    if agreements:
        sentence += " " + tr(
            "Each number is the agreement with the classes; the closest is {space}.",
            space=max(agreements, key=lambda name: agreements[name]),
        )
    return Picture(charts, sentence + plane_remark(shown), shown.notes[1:], columns=2)


_MAIN = ("k", "init", "scale")
PANEL = PanelPlan(
    "kmeans",
    mark("k-means"),
    Options,
    (
        View("clusters", mark("Clusters"), "kmeans", clusters, _MAIN),
        View("steps", mark("Step by step"), "kmeans", steps, ("step", "k", "init"), runs=False, shows=_watched),
        View("elbow", mark("Choose k"), "kmeans", elbow, ("most_k", "k", "scale"), runs=False),
        View("centres", mark("Centres"), "kmeans", centres, _MAIN),
        View("classes", mark("Against classes"), "kmeans", classes, _MAIN),
        View("spaces", mark("Four spaces"), "kmeans", spaces, ("k", "init"), hides=("scale",), runs=False),
    ),
    "kmeans",
)
