"""The PCA panel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.pca import PcaResult
from foldgui.base.settings import setting
from foldgui.base.text import brief, mark, tr
from foldgui.compute.pca import scatter_matrix
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.project.work import Work
from foldgui.views.effects import Change, Edit, Effect
from foldgui.views.panels.overlays import ellipses, strongest_arrows
from foldgui.views.panels.parts import as_images, coloured, histogram, like_pixels, strongest
from foldgui.views.panels.solid import Solid, TurnOptions
from foldgui.views.picture import (
    Axis,
    Bars,
    Button,
    Chart,
    Gallery,
    Heat,
    Labels,
    Layer,
    Line,
    Picture,
    Ramp,
    Rule,
)
from foldgui.views.scene import PanelPlan, Scene, View

CLUSTERS, NOTHING = "\0clusters", "\0nothing"  # no column has such a name
MOST_GROUPED = 60
TABLES = {
    "variances": mark("Variances"),
    "directions": mark("Directions"),
    "correlations": mark("Correlations"),
    "contributions": mark("Contributions"),
    "cos2": "cos²",
    "scores": mark("Scores"),
}
CONVENTIONS = {
    "variances": mark("Variances have the divisor n − 1."),
    "directions": mark("Each direction is an eigenvector of unit length, with its largest entry positive."),
    "correlations": mark("The correlation of each feature with each component's scores."),
    "contributions": mark("The squared direction in percent: each component's contributions add up to 100."),
    "cos2": mark("The squared correlation: the share of a feature's variance that a component holds."),
    "scores": mark("The scaled and centred rows, projected onto the directions."),
}


def _colourings(data: Dataset) -> dict[str, str]:
    columns = [
        c for c in data.columns if c.kind in ("number", "category") and not (data.image_shape and c.role == "feature")
    ]
    return {NOTHING: tr("Nothing"), CLUSTERS: tr("k-means cluster")} | {c.name: c.name for c in columns[:1000]}


@dataclass(frozen=True, kw_only=True)
class Options(TurnOptions):
    across: int = setting(
        1, mark("Component across"), mark("Which component to draw."), low=1, high=1000, slider=(1, 10)
    )
    up: int = setting(2, mark("Component up"), mark("Which component to draw."), low=1, high=1000, slider=(1, 10))
    colour: str | None = setting(
        None,
        mark("Colour by"),
        mark("Any column, or the k-means panel's clusters."),
        offer=_colourings,
        unset=mark("Target"),
    )
    ellipses: str = setting(
        "none",
        mark("Ellipses"),
        mark("One for each class, from a normal fitted to its scores."),
        choices={"none": mark("None"), "rows": mark("95% of the rows"), "mean": mark("95% for the mean")},
    )
    row_names: str = setting(
        "few",
        mark("Name the rows"),
        mark("Up to 100, from the outermost, as far as there is room."),
        choices={"few": mark("Automatic"), "on": mark("Yes"), "off": mark("No")},
    )
    flip_across: bool = setting(False, mark("Flip across"), mark("A component's sign is only a convention."))
    flip_up: bool = setting(False, mark("Flip up"), mark("A component's sign is only a convention."))
    arrows: int = setting(
        12, mark("Arrows"), mark("So many of the strongest features are drawn."), low=1, high=100, slider=(1, 40)
    )
    table: str = setting("variances", mark("Table"), mark("Which numbers to show."), choices=TABLES)


def _at_least(scene: Scene, count: int) -> PcaResult:
    enough = len(scene.result.names) >= min(count, scene.result.most_components)
    return scene.result if enough else scene.run(replace(scene.analysis, components=count))


def _scores(result: PcaResult, places: list[int]) -> np.ndarray:
    """Training rows, then test rows; zeros for components that the data lack."""
    scores = np.zeros((len(result.space.all_rows), len(places)))
    for column, place in enumerate(places):
        if place < len(result.names):
            scores[:, column] = np.concatenate([result.scores[:, place], result.test_scores[:, place]])
    return scores


def _label(result: PcaResult, place: int) -> str:
    return f"{result.names[place]} ({result.variance_ratio[place]:.1%})" if place < len(result.names) else ""


def _colouring(scene: Scene) -> Column | None:
    name, data = scene.options.colour, scene.data
    if name == CLUSTERS:
        clusters = scene.run(scene.work.analysis("kmeans"))
        codes = np.full(len(data), -1)
        codes[clusters.space.all_rows] = clusters.all_labels()
        return Column.of_codes("", codes, clusters.names)
    return None if name == NOTHING else data.column(name) if name and data.has(name) else data.target


def _picture(scene: Scene, charts: list[Chart], sentence: str, **rest: Any) -> Picture:
    result, most = scene.result, min(scene.result.most_components, 200)

    def added(work: Work) -> Work:
        data = scene.data
        for name, values in zip(result.names, np.concatenate([result.scores, result.test_scores]).T):
            data = data.with_added(name, result.space.all_rows, values)
        return work.with_added_columns(data)

    tops = {"components": most, "across": min(most, 20), "up": min(most, 20)}
    fold = {"fold": len(result.names), "fold_kind": "pca" if scene.analysis.kernel == "linear" else "kernel"}
    buttons = [
        Button(tr("Add scores to the table"), Edit(added)),
        Button(tr("Fold the other panels to {n}", n=len(result.names)), Change(fold)),
    ]
    return Picture(charts, sentence, buttons=buttons, tops=tops, **rest)


def _pair(scene: Scene) -> tuple[PcaResult, list[int], np.ndarray, str]:
    """A result that has the two components that are drawn; their places, signs, and share in words."""
    options = scene.options
    result = _at_least(scene, max(options.across, options.up))
    places = [min(asked, max(len(result.names), least)) - 1 for asked, least in ((options.across, 1), (options.up, 2))]
    return result, places, np.where([options.flip_across, options.flip_up], -1, 1), result.kept_by(places)


def scores(scene: Scene, biplot: bool = False) -> Picture:
    result, places, signs, sentence = _pair(scene)
    xy, by = _scores(result, places) * signs, _colouring(scene)
    points = coloured(xy, result.space.all_rows, by, faint=biplot and len(xy) > 1000)
    layers: list[Layer] = [points]
    if scene.options.ellipses != "none" and points.names:
        layers += ellipses(points, scene.options.ellipses, named=not biplot)
        if scene.options.ellipses == "rows":
            sentence += " " + tr("Each ellipse holds 95% of a normal fitted to its class.")
        else:
            sentence += " " + tr("Each ellipse is the 95% confidence region for its class's mean.")
    if biplot:
        arrows, remark = strongest_arrows(
            result, result.directions * np.sqrt(result.variances)[:, None], places, scene.options.arrows
        )
        factor = (
            0.75 * np.quantile(np.hypot(*xy[:: max(len(xy) // 5000, 1)].T), 0.98) / (np.hypot(*arrows.xy.T).max() or 1)
        )
        layers.append(replace(arrows, xy=arrows.xy * signs * factor))
        sentence += " " + tr("Arrows are the loadings, {factor:.3g} times as long.", factor=factor) + remark
    if scene.options.row_names == "on" or (
        scene.options.row_names == "few" and scene.data.ids and len(xy) <= 60 and not biplot
    ):
        outermost = np.argsort(-np.hypot(*xy.T))[:100]
        layers.append(Labels(xy[outermost], list(map(scene.data.row_name, result.space.all_rows[outermost]))))
    x, y = (Axis(_label(result, place)) for place in places)
    return _picture(scene, [Chart(layers, x, y, equal=True)], sentence)


def circle(scene: Scene) -> Picture:
    result, places, signs, sentence = _pair(scene)
    arrows, remark = strongest_arrows(result, result.correlations, places, scene.options.arrows)
    turn = np.linspace(0, 2 * np.pi, 120)
    ring = Line(np.cos(turn), np.sin(turn), "soft", width=1, decor=True)
    x, y = (Axis(_label(result, place), (-1.15, 1.15)) for place in places)
    sentence += " " + tr("An arrow near the circle is a feature that this plane shows well.") + remark
    return _picture(scene, [Chart([ring, replace(arrows, xy=arrows.xy * signs)], x, y, equal=True)], sentence)


def solid(scene: Scene) -> Picture:
    result = _at_least(scene, 3)
    xyz = scene.once(result, lambda: np.asfortranarray(_scores(result, [0, 1, 2])))
    box = Solid(xyz.min(axis=0), xyz.max(axis=0), scene.options, true_shape=True)
    chart = box.chart(
        [coloured(box.flat(xyz), result.space.all_rows, _colouring(scene))], [_label(result, n) for n in range(3)]
    )
    return _picture(scene, [chart], result.kept_by(range(3)), hint=tr("Drag to turn."))


def scree(scene: Scene) -> Picture:
    kept = len(scene.result.names)
    # Every variance comes free, unless the table is both long and wide.
    result = (
        scene.result
        if len(scene.result.fold.variances) >= min(scene.result.most_components, 50)
        else _at_least(scene, 50)
    )
    shares = result.fold.variances[: min(result.most_components, max(50, -(-kept // 50) * 50))] / result.fold.total
    numbers = np.arange(len(shares)) + 1

    def cut(at: float) -> Effect:
        return Change({"components": int(np.clip(round(at - 0.5), 1, len(shares)))})

    def drawn(chance: np.ndarray | None) -> Picture:
        layers: list[Layer] = [Bars(numbers, shares, 0.8, np.where(numbers <= kept, 0, -1), tr("Share"))]
        layers.append(Line(numbers, shares.cumsum(), 1, tr("Cumulative share"), dots=len(shares) <= 30))
        sentence = scene.result.finding()
        if chance is not None:
            by_chance = chance[: len(shares)] / result.fold.total
            layers.append(Line(numbers[: len(by_chance)], by_chance, "ink", tr("By chance"), 1.3, dashed=True))
            sentence += " " + tr("Parallel analysis suggests {n}.", n=result.suggested(chance))
        layers.append(Rule(kept + 0.5, tr("Keep {n}", n=kept), move=cut))
        x = Axis(tr("Component"), (0.4, len(shares) + 0.6), whole=True)
        return _picture(scene, [Chart(layers, x, Axis(tr("Share of the variance"), (0, 1.04), percent=True))], sentence)

    def shuffled() -> np.ndarray:
        scene.preview(drawn(None))
        return result.chance_variances(scene.quiet)

    return drawn(scene.once(result.space, shuffled) if scene.analysis.kernel == "linear" else None)


def groups(scene: Scene) -> Picture:
    """PCA as a clustering of columns."""
    result: PcaResult = scene.result
    strength, x = np.abs(result.correlations), result.space.x
    order = np.argsort(-strength.max(axis=0), kind="stable")[:MOST_GROUPED]
    order = order[np.argsort(strength.argmax(axis=0)[order], kind="stable")]
    follows = strength.argmax(axis=0)[order]
    scatter = scatter_matrix(x[:, order], scene.quiet)[1]
    spread = np.sqrt(np.where(scatter.diagonal() > 0, scatter.diagonal(), np.nan))
    layers: list[Layer] = [Heat(scatter / spread / spread[:, None], Ramp(-1, 1, tr("Correlation"), "signed"), ".2f")]
    for group in np.unique(follows):
        low, high = np.flatnonzero(follows == group)[[0, -1]] + (-0.5, 0.5)
        layers.append(
            Line(np.array([low, high, high, low, low]), np.array([low, low, high, high, low]), decor=True, width=2.5)
        )
    names = [result.space.names[place] for place in order]
    left = [f"{result.names[group]} · {name}" for name, group in zip(names, follows)]
    sentence = tr(
        "Each feature is grouped under the component that it follows most closely, as rows are under a centre."
    )
    if x.shape[1] > len(order):
        sentence += " " + tr("The {n} strongest of {all:,} features are drawn.", n=len(order), all=x.shape[1])
    return _picture(scene, [Chart(layers, Axis(names=names), Axis(names=left, flipped=True))], sentence)


def directions(scene: Scene) -> Picture:
    result = _at_least(scene, 24 if scene.data.image_shape else 1)
    sentence = tr(CONVENTIONS["directions"])
    if (images := as_images(scene.data, result.directions[:60])) is not None:
        reach = float(np.abs(images).max())
        gallery = Gallery(
            images, [_label(result, place) for place in range(len(images))], ramp=Ramp(-reach, reach, kind="signed")
        )
        return _picture(scene, [Chart([gallery], bare=True)], f"{sentence} {tr('Red is positive and blue negative.')}")
    charts = [
        strongest(row, result.space.names, "", _label(result, place)) for place, row in enumerate(result.directions[:4])
    ]
    return _picture(scene, charts, sentence, columns=2)


def unfold(scene: Scene) -> Picture:
    result: PcaResult = scene.result
    space, kept = result.space, len(result.names)
    title = tr("From {n} {n:component|components}", n=kept)
    if (real := as_images(scene.data, space.prepared.unscaled(space.rows[:12]))) is not None:
        rebuilt = like_pixels(scene.data, result.reconstructed(result.scores[:12]).reshape(real.shape))
        sides = [
            Chart([Gallery(images, rows=space.rows[:12])], title=name, bare=True)
            for name, images in ((tr("Original"), real), (title, rebuilt))
        ]
    else:
        # The two features that the next component would help the most, so that the loss can be seen.
        pair = np.resize(np.argsort(-np.abs(_at_least(scene, 2).directions[:2]).sum(axis=0), kind="stable")[:2], 2)
        scaling, axes = space.prepared.scaling, result.axes
        xys = [space.x[:, pair].astype(np.float64), result.scores @ axes.directions[:, pair] + axes.mean[pair]]
        if scaling.centre is not None and scaling.spread is not None:
            xys = [xy * scaling.spread[pair] + scaling.centre[pair] for xy in xys]
        ends = np.array([xys[0].min(axis=0), xys[0].max(axis=0)])
        x, y = (
            Axis(brief(space.names[p]), (a - (b - a) / 10 - 1e-9, b + (b - a) / 10 + 1e-9))
            for p, (a, b) in zip(pair, ends.T)
        )
        sides = [
            Chart([coloured(xy, space.rows, scene.data.target)], x, y, name)
            for name, xy in zip((tr("Original"), title), xys)
        ]
    blank = Chart((), Axis(tr("Row")), Axis(tr("Squared error")))
    if space.x.size > 10**6:
        scene.preview(_picture(scene, [*sides, blank, blank], result.finding(), columns=2))
    errors, rows = result.errors(scene.quiet), space.all_rows
    each = replace(coloured(np.column_stack([rows + 1, errors]), rows, scene.data.target, size=0.8), names=())
    charts = [
        *sides,
        replace(blank, layers=[each]),
        Chart([histogram(errors)], Axis(tr("Squared error")), Axis(tr("Rows"), whole=True)),
    ]
    worst = scene.data.row_name(rows[errors.argmax()])
    return _picture(scene, charts, f"{result.finding()} {tr('Row {name} is rebuilt worst.', name=worst)}", columns=2)


def tables(scene: Scene) -> Picture:
    result, which = scene.result, scene.options.table
    if which == "scores":
        return _picture(scene, [], tr(CONVENTIONS[which]), table=result.score_table(), table_rows=result.space.all_rows)
    wide = _at_least(scene, 10)
    return _picture(
        scene,
        [],
        tr(CONVENTIONS[which]),
        table=wide.variance_table() if which == "variances" else wide.feature_table(which),
    )


_PLANE = ("flip_across", "flip_up")
PANEL = PanelPlan(
    "pca",
    mark("PCA"),
    Options,
    (
        View(
            "scores",
            mark("Scores"),
            "pca",
            scores,
            ("across", "up", "colour", "scale"),
            ("ellipses", "row_names", *_PLANE),
            reads=("kmeans",),
        ),
        View(
            "biplot",
            mark("Biplot"),
            "pca",
            lambda scene: scores(scene, biplot=True),
            ("arrows", "colour", "ellipses", "scale"),
            ("across", "up", "row_names", *_PLANE),
            reads=("kmeans",),
        ),
        View("circle", mark("Circle"), "pca", circle, ("across", "up", "arrows", "scale"), _PLANE, ("components",)),
        View("solid", mark("3-D"), "pca", solid, ("colour", "yaw", "pitch", "scale"), reads=("kmeans",)),
        View("scree", mark("Scree"), "pca", scree, ("components", "scale")),
        View("directions", mark("Directions"), "pca", directions, ("components", "scale")),
        View("groups", mark("Column groups"), "pca", groups, ("components", "scale")),
        View("unfold", mark("Unfold"), "pca", unfold, ("components", "scale")),
        View("tables", mark("Tables"), "pca", tables, ("table", "components", "scale")),
    ),
    "pca",
)
