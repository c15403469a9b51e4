"""The PCA panel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from foldgui.analyses.kmeans import KMeans
from foldgui.analyses.pca import Pca, PcaResult
from foldgui.analyses.reconstruction import Reconstruction, ReconstructionResult
from foldgui.analyses.scree import Scree, ScreeResult
from foldgui.base.settings import setting
from foldgui.base.text import brief, mark, sentences, tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.effects import Change, Edit, Effect
from foldgui.views.panels import curves, parts
from foldgui.views.panels.overlays import ellipses, strongest_arrows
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
    Points,
    Ramp,
    Rule,
)
from foldgui.views.scene import PanelPlan, Query, Scene, View

CLUSTERS = "\0clusters"  # no column has such a name
NOTHING = "\0nothing"
MOST_GROUPED = 60  # features
MOST_CURVES = 6  # directions
MOST_BEYOND = 8  # rows beyond a limit that are named
MOST_NAMED = 100  # rows
MOST_RINGED = 60  # test rows; more are a sample like the others, and not a few that were set apart
FEW_ROWS = 60  # up to which they are named unasked
ARROW_REACH = 0.75  # of the longest arrow, as a share of the cloud's radius
TABLES = {
    "variances": mark("Variances"),
    "directions": mark("Directions"),
    "correlations": mark("Correlations"),
    "contributions": mark("Contributions"),
    "cos2": "cos²",
    "scores": mark("Scores"),
    "supplementary": mark("Supplementary columns"),
}
CONVENTIONS = {
    "variances": mark("Variances have the divisor n − 1."),
    "directions": mark("Each direction is an eigenvector of unit length, with its largest entry positive."),
    "correlations": mark("The correlation of each feature with each component's scores."),
    "contributions": mark("The squared direction in percent: each component's contributions add up to 100."),
    "cos2": mark("The squared correlation: the share of a feature's variance that a component holds."),
    "scores": mark("The scaled and centred rows, projected onto the directions."),
    "supplementary": mark("Columns that took no part: a number's correlations, and a level's mean scores."),
}


def _colourings(data: Dataset) -> dict[str, str]:
    columns = [column for column in data.columns if not (data.image_shape and column.role == "feature")]
    names = [column.name for column in columns if column.kind in ("number", "category")][:1000]
    return {NOTHING: tr("Nothing"), CLUSTERS: tr("k-means cluster")} | dict(zip(names, names))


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


PcaScene = Scene[PcaResult, Options]


def _about(work: Work, numbers: list[int]) -> Query:
    """PCA with at least the components that are drawn, and a finding about just those."""
    pca = work.analysis(Pca)
    numbers = sorted(set(numbers))
    n_components = max(pca.components, *numbers)
    about = None if len(numbers) == n_components else ",".join(map(str, numbers))
    return Query(replace(pca, components=n_components, about=about), work.data)


def _about_plane(work: Work, options: Options) -> Query:
    return _about(work, [options.across, options.up])


def _about_solid(work: Work, options: Options) -> Query:
    return _about(work, [1, 2, 3])


def _drawn_indices(scene: PcaScene) -> list[int]:
    """Of the components across and up. Data of one column are drawn against a second that they lack."""
    n_components = len(scene.result.names)
    return [min(scene.options.across, n_components) - 1, min(scene.options.up, max(n_components, 2)) - 1]


def _signs(options: Options) -> np.ndarray:
    return np.where([options.flip_across, options.flip_up], -1, 1)


def _columns(values: np.ndarray, indices: list[int]) -> np.ndarray:
    """Of `values` (anything, components), with zeros for the components that the data lack."""
    chosen = np.zeros((len(values), len(indices)), order="F")
    for column, index in enumerate(indices):
        if index < values.shape[1]:
            chosen[:, column] = values[:, index]
    return chosen


def _scores(result: PcaResult, indices: list[int]) -> np.ndarray:
    """Training rows, then test rows."""
    return np.asfortranarray(np.concatenate([_columns(result.scores, indices), _columns(result.test_scores, indices)]))


def _label(result: PcaResult, index: int) -> str:
    return f"{result.names[index]} ({result.variance_ratio[index]:.1%})" if index < len(result.names) else ""


def _colouring(scene: PcaScene) -> Column | None:
    name = scene.options.colour
    data = scene.data
    if name == CLUSTERS:
        clusters = scene.run(scene.work.analysis(KMeans))
        codes = np.full(len(data), -1)
        codes[clusters.space.all_rows] = clusters.all_labels()
        return Column.of_codes("", codes, clusters.names)
    if name == NOTHING:
        return None
    return data.column(name) if name and data.has(name) else data.target


def _with_controls(picture: Picture, result: PcaResult, work: Work) -> Picture:
    """The buttons act on the components that are kept, though more may be drawn."""
    pca = work.analysis(Pca)
    n_kept = min(pca.components, len(result.names))

    def with_scores(now: Work) -> Work:
        data = now.data
        for name, values in zip(result.names, _scores(result, list(range(n_kept))).T):
            data = data.with_added(name, result.space.all_rows, values)
        return now.with_added_columns(data)

    fold = {"fold": n_kept, "fold_kind": pca.fold_kind, "fold_gamma": pca.gamma}
    buttons = [
        Button(tr("Add scores to the table"), Edit(with_scores)),
        Button(tr("Fold the other panels to {n}", n=n_kept), Change(fold)),
    ]
    most = result.most_components
    return replace(
        picture, buttons=buttons, tops={"components": min(most, 200), "across": min(most, 20), "up": min(most, 20)}
    )


def scores(scene: PcaScene, biplot: bool = False) -> Picture:
    result = scene.result
    options = scene.options
    indices = _drawn_indices(scene)
    xy = _scores(result, indices) * _signs(options)
    is_faint = biplot and (len(xy) > 1000 or bool(result.space.table.categories))
    points = parts.coloured(xy, result.space.all_rows, _colouring(scene), faint=is_faint)
    layers: list[Layer] = [points]
    remarks = []
    if options.ellipses != "none" and points.names:
        layers += ellipses(points, of_means=options.ellipses == "mean", named=not biplot)
        if options.ellipses == "rows":
            remarks.append(tr("Each ellipse holds 95% of a normal fitted to its class."))
        else:
            remarks.append(tr("Each ellipse is the 95% confidence region for its class's mean."))
    if 0 < len(result.test_scores) <= MOST_RINGED and not biplot:
        name = tr("Test or supplementary row")
        layers.append(Points(xy[len(result.rows) :], style.INK, [name], marker="ring", size=style.SMALL))
    for layer, remark in [*_arrows(scene, xy), *_levels(scene)] if biplot else ():
        layers.append(layer)
        remarks.append(remark)
    has_few_names = scene.data.ids and len(xy) <= FEW_ROWS and not biplot
    if options.row_names == "on" or (options.row_names == "few" and has_few_names):
        outermost = np.argsort(-np.hypot(*xy.T))[:MOST_NAMED]
        layers.append(Labels(xy[outermost], list(map(scene.data.row_name, result.space.all_rows[outermost]))))
    x, y = (Axis(_label(result, index)) for index in indices)
    return _with_controls(Picture([Chart(layers, x, y, equal=True)], sentences(*remarks)), result, scene.work)


def _numeric_features(result: PcaResult) -> np.ndarray:
    """Their indices among the columns of the space."""
    indicators = [index for category in result.space.table.categories for index in range(category.start, category.stop)]
    return np.delete(np.arange(len(result.space.names)), indicators)


def _arrows(scene: PcaScene, xy: np.ndarray) -> Iterator[tuple[Layer, str]]:
    result = scene.result
    numeric = _numeric_features(result)
    if not len(numeric):
        return
    tips = _columns(result.loadings.T[numeric], _drawn_indices(scene)) * _signs(scene.options)
    arrows, remark = strongest_arrows(tips, [result.space.names[index] for index in numeric], scene.options.arrows)
    radius = np.quantile(np.hypot(*xy[:: max(len(xy) // 5000, 1)].T), 0.98)
    factor = ARROW_REACH * radius / (np.hypot(*arrows.xy.T).max() or 1)
    length = tr("Arrows are the loadings, {factor:.3g} times as long.", factor=factor)
    yield replace(arrows, xy=arrows.xy * factor), sentences(length, remark)


def _levels(scene: PcaScene) -> Iterator[tuple[Layer, str]]:
    """Those of the categories among the features that lie furthest out."""
    levels = scene.result.levels()
    if not levels.names:
        return
    xy = _columns(levels.values, _drawn_indices(scene)) * _signs(scene.options)
    outermost = np.argsort(-np.hypot(*xy.T), kind="stable")[: 2 * scene.options.arrows]
    yield Points(xy[outermost], style.SECOND, marker="centre", size=style.SMALL / 2), ""
    yield Labels(xy[outermost], [levels.names[i] for i in outermost]), tr("Each level lies at the mean of its rows.")


def circle(scene: PcaScene) -> Picture:
    result = scene.result
    indices = _drawn_indices(scene)
    tips = _columns(result.correlations.T, indices) * _signs(scene.options)
    arrows, remark = strongest_arrows(tips, result.space.names, scene.options.arrows)
    angles = np.linspace(0, 2 * np.pi, 120)
    ring = Line(np.cos(angles), np.sin(angles), style.SOFT, width=style.THIN, decor=True)
    x, y = (Axis(_label(result, index), (-1.15, 1.15)) for index in indices)
    sentence = sentences(tr("An arrow near the circle is a feature that this plane shows well."), remark)
    extra = result.supplementary()
    if extra.names:
        tips = _columns(extra.values, indices) * _signs(scene.options)
        others, _ = strongest_arrows(tips, extra.names, scene.options.arrows)
        colours = [*[style.INK] * len(arrows.texts), *[style.SECOND] * len(others.texts)]
        arrows = Labels(np.vstack([arrows.xy, others.xy]), [*arrows.texts, *others.texts], colours, arrows=True)
        sentence = sentences(sentence, tr("Orange ones are supplementary: they took no part in the fold."))
    return _with_controls(Picture([Chart([ring, arrows], x, y, equal=True)], sentence), result, scene.work)


def solid(scene: PcaScene) -> Picture:
    result = scene.result
    xyz = scene.once(result.folded, lambda: _scores(result, [0, 1, 2]))
    box = Solid(xyz.min(axis=0), xyz.max(axis=0), scene.options, true_shape=True)
    points = parts.coloured(box.flat(xyz), result.space.all_rows, _colouring(scene))
    chart = box.chart([points], [_label(result, index) for index in range(3)])
    return _with_controls(Picture([chart], hint=tr("Drag to turn.")), result, scene.work)


def scree(scene: Scene[ScreeResult, Options]) -> Picture:
    result = scene.result
    shares = result.shares
    n_kept = len(result.pca.names)
    numbers = np.arange(len(shares)) + 1

    def cut(at: float) -> Effect:
        return Change({"components": int(np.clip(round(at - 0.5), 1, len(shares)))})

    layers: list[Layer] = [
        Bars(numbers, shares, 0.8, np.where(numbers <= n_kept, style.MAIN, style.GREY), tr("Share")),
        Line(numbers, shares.cumsum(), style.SECOND, tr("Cumulative share"), dots=len(shares) <= 30),
    ]
    if result.chance_shares is not None:
        by_chance = result.chance_shares[: len(shares)]
        layers.append(parts.reference(numbers[: len(by_chance)], by_chance, tr("By chance")))
    layers.append(Rule(n_kept + 0.5, tr("Keep {n}", n=n_kept), move=cut))
    x = Axis(tr("Component"), (0.4, len(shares) + 0.6), whole=True)
    y = Axis(tr("Share of the variance"), (0, 1.04), percent=True)
    return _with_controls(Picture([Chart(layers, x, y)]), result.pca, scene.work)


def groups(scene: PcaScene) -> Picture:
    result = scene.result
    found = result.column_groups(MOST_GROUPED, scene.progress)
    layers: list[Layer] = [Heat(found.correlations, Ramp(-1, 1, tr("Correlation"), "signed"), ".2f")]
    for component in np.unique(found.components):
        low, high = np.flatnonzero(found.components == component)[[0, -1]] + (-0.5, 0.5)
        square = np.array([[low, low], [high, low], [high, high], [low, high], [low, low]])
        layers.append(Line(square[:, 0], square[:, 1], decor=True, width=style.BOLD))
    names = [result.space.names[index] for index in found.features]
    left = [f"{result.names[component]} · {name}" for name, component in zip(names, found.components)]
    sentence = tr(
        "Each feature is grouped under the component that it follows most closely, as rows are under a centre."
    )
    if (n_features := len(result.space.names)) > len(names):
        sentence = sentences(
            sentence, tr("The {n} strongest of {all:,} features are drawn.", n=len(names), all=n_features)
        )
    chart = Chart(layers, Axis(names=names), Axis(names=left, flipped=True))
    return _with_controls(Picture([chart], sentence), result, scene.work)


def directions(scene: PcaScene) -> Picture:
    result = scene.result.with_components(24 if scene.data.image_shape else 1, scene.progress)
    sentence = tr(CONVENTIONS["directions"])
    images = parts.as_images(scene.data, result.directions[: parts.MOST_IMAGES])
    if scene.data.positions is not None:
        first = enumerate(result.directions[:MOST_CURVES])
        lines = [curves.line(result.space, direction, index, _label(result, index)) for index, direction in first]
        chart = curves.chart(result.space, [Rule(0, level=True), *lines], tr("Direction"))
        return _with_controls(Picture([chart], sentence), result, scene.work)
    if images is None:
        first = enumerate(result.directions[:4])
        charts = [
            parts.strongest(direction, result.space.names, "", _label(result, index)) for index, direction in first
        ]
        return _with_controls(Picture(charts, sentence, columns=2), result, scene.work)
    reach = float(np.abs(images).max())
    captions = [_label(result, index) for index in range(len(images))]
    chart = parts.gallery_chart(Gallery(images, captions, ramp=Ramp(-reach, reach, kind="signed")))
    return _with_controls(
        Picture([chart], sentences(sentence, tr("Red is positive and blue negative."))), result, scene.work
    )


def unfold(scene: Scene[ReconstructionResult, Options]) -> Picture:
    result = scene.result
    rows = result.pca.space.all_rows
    layers: list[Layer] = []
    x = Axis(tr("Hotelling's T², within the fold"))
    y = Axis(tr("Residual Q, off the fold"))
    if len(result.errors):
        xy = np.column_stack([result.t2, result.errors])
        worst = np.flatnonzero((xy > (result.t2_limit, result.q_limit)).any(axis=1))
        worst = worst[np.argsort(-(xy[worst] / (xy.max(axis=0) + 1e-300)).max(axis=1))][:MOST_BEYOND]
        x = replace(x, span=parts.padded(np.r_[0, result.t2, result.t2_limit], 0.06))
        y = replace(y, span=parts.padded(np.r_[0, result.errors, result.q_limit], 0.06))
        layers = [
            replace(parts.coloured(xy, rows, scene.data.target, size=style.SMALL), names=()),
            Rule(min(result.t2_limit, 1e300), "95%"),
            Rule(result.q_limit, "95%", level=True),
            Labels(xy[worst], list(map(scene.data.row_name, rows[worst]))),
        ]
    limits = Chart(layers, x, y, weight=1.4)
    return _with_controls(Picture([*_before_and_after(scene), limits]), result.pca, scene.work)


def _before_and_after(scene: Scene[ReconstructionResult, Options]) -> list[Chart]:
    pca = scene.result.pca
    space = pca.space
    titles = (tr("Original"), tr("From {n} {n:component|components}", n=len(pca.names)))
    images = parts.as_images(scene.data, space.filled.x[:12])
    if images is not None:
        rebuilt = parts.like_pixels(scene.data, pca.reconstructed(pca.scores[:12]).reshape(images.shape))
        galleries = [Gallery(side, rows=space.rows[:12]) for side in (images, rebuilt)]
        return list(map(parts.gallery_chart, galleries, titles))
    if scene.data.positions is not None:
        some = np.arange(len(space.rows))[:: -(-len(space.rows) // 40)]
        sides = (space.filled.x[some], pca.reconstructed(pca.scores[some]))
        return [
            curves.chart(space, curves.rows(space, values, space.rows[some], scene.data.target, False), title=title)
            for title, values in zip(titles, sides)
        ]
    # The two features that weigh most in the first plane, so that the loss can be seen.
    weights = np.abs(pca.with_components(2, scene.progress).directions[:2]).sum(axis=0)
    pair = np.resize(np.argsort(-weights, kind="stable")[:2], 2)
    sides = scene.result.of_features(pair)
    x, y = (Axis(brief(space.names[index]), parts.padded(real, 0.1)) for index, real in zip(pair, sides[0].T))
    return [Chart([parts.coloured(xy, space.rows, scene.data.target)], x, y, title) for title, xy in zip(titles, sides)]


def tables(scene: PcaScene) -> Picture:
    result = scene.result
    which = scene.options.table
    picture = Picture(sentence=tr(CONVENTIONS[which]))
    if which == "scores":
        picture = replace(picture, table=result.score_table(), table_rows=result.space.all_rows)
    elif which == "supplementary":
        picture = replace(picture, table=result.supplementary_table())
    else:
        wide = result.with_components(10, scene.progress)
        picture = replace(
            picture, table=wide.variance_table() if which == "variances" else wide.feature_tables()[which]
        )
    return _with_controls(picture, result, scene.work)


_FLIPS = ("flip_across", "flip_up")
_KEPT = ("components", "scale")
PANEL = PanelPlan(
    name="pca",
    title=mark("PCA"),
    options=Options,
    manual="pca",
    views=(
        View(
            name="scores",
            title=mark("Scores"),
            analysis=Pca,
            query=_about_plane,
            draw=scores,
            sight=("across", "up", "colour", "scale"),
            more=("ellipses", "row_names", *_FLIPS),
            also_reads=(KMeans,),
        ),
        View(
            name="biplot",
            title=mark("Biplot"),
            analysis=Pca,
            query=_about_plane,
            draw=partial(scores, biplot=True),
            sight=("arrows", "colour", "ellipses", "scale"),
            more=("across", "up", "row_names", *_FLIPS),
            also_reads=(KMeans,),
        ),
        View(
            name="circle",
            title=mark("Circle"),
            analysis=Pca,
            query=_about_plane,
            draw=circle,
            sight=("across", "up", "arrows", "scale"),
            more=_FLIPS,
            hides=("components",),
        ),
        View(
            name="solid",
            title=mark("3-D"),
            analysis=Pca,
            query=_about_solid,
            draw=solid,
            sight=("colour", "yaw", "pitch", "scale"),
            also_reads=(KMeans,),
        ),
        View(name="scree", title=mark("Scree"), analysis=Scree, draw=scree, sight=_KEPT),
        View(
            name="directions", title=mark("Directions"), analysis=Pca, draw=directions, sight=_KEPT, has_finding=False
        ),
        View(name="groups", title=mark("Column groups"), analysis=Pca, draw=groups, sight=_KEPT, has_finding=False),
        View(name="unfold", title=mark("Unfold, T² and Q"), analysis=Reconstruction, draw=unfold, sight=_KEPT),
        View(
            name="tables", title=mark("Tables"), analysis=Pca, draw=tables, sight=("table", *_KEPT), has_finding=False
        ),
    ),
)
