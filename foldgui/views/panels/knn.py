"""The KNN panel."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from foldgui.analyses.knn import USUAL_K, KnnResult, KnnSweep
from foldgui.analyses.knn_dimensions import KnnDimensions, KnnDimensionsResult
from foldgui.analyses.knn_votes import KnnDigit, KnnDigitResult, KnnVote, KnnVoteResult, Vote
from foldgui.analyses.settings import METRICS
from foldgui.base.problem import Problem
from foldgui.base.settings import setting, specs
from foldgui.base.text import mark, tr
from foldgui.methods import metrics
from foldgui.methods.space import Space
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.effects import Change, Effect
from foldgui.views.panels import maps, parts
from foldgui.views.panels.experiments import crowding_chart
from foldgui.views.panels.maps import PLANE_OPTIONS, Mesh, PlaneOptions
from foldgui.views.picture import (
    Area,
    Axis,
    Bars,
    Button,
    Chart,
    Gallery,
    Layer,
    Line,
    Picture,
    Points,
    Rule,
    Span,
    extent,
)
from foldgui.views.scene import PanelPlan, Query, Scene, View

MOST_VOTED = 12  # classes that get a bar
N_CONTOURS = 8  # of a numeric target


@dataclass(frozen=True, kw_only=True)
class Options(PlaneOptions):
    measure: str = setting(
        "score",
        mark("Show"),
        mark("Balanced accuracy gives every class the same weight."),
        choices={
            "score": mark("Accuracy or R²"),
            "balanced": mark("Balanced accuracy"),
            "above": mark("Points above the lowest"),
        },
    )
    pins: Any = ()  # each a name and its scores

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            pins = tuple((str(name), tuple(map(float, scores))) for name, scores in self.pins)
        except (TypeError, ValueError):
            raise Problem("bad_setting", "The pinned curves are damaged.") from None
        object.__setattr__(self, "pins", pins)


KnnScene = Scene[KnnResult, Options]


def _measured(kind: type[KnnSweep | KnnVote], work: Work, options: Options) -> Query:
    return Query(replace(work.analysis(kind), balanced=options.measure == "balanced"), work.data)


def _mapped(work: Work, options: Options) -> Query:
    return maps.drawn_query(_measured(KnnSweep, work, options).analysis, work, options)


def _with_controls(picture: Picture, result: KnnResult) -> Picture:
    buttons = [*picture.buttons, parts.predict_button(result)]
    return replace(picture, buttons=buttons, tops={"k": result.k_max}, automatic={"k": result.k})


def _k_rule(result: KnnResult) -> Rule:
    return Rule(result.k, f"K = {result.k}", move=lambda at: Change({"k": int(np.clip(round(at), 1, result.k_max))}))


def _above_lowest_chart(result: KnnResult) -> Chart:
    """The classic staircase."""
    scores = metrics.scores(result.held_out)
    name, colour = (tr("Test"), style.TEST) if result.held_out.is_test else (tr("Validation"), style.VALIDATION)
    width = 1.0 if result.k_max > 60 else 0.8  # gaps between many bars would only shimmer
    bars = Bars(np.arange(result.k_max) + 1, (scores - scores.min()) * 100, width, colour, name)
    x = Axis(tr("Neighbours K"), (0, result.k_max + 1), whole=True)
    return Chart([bars, _k_rule(result)], x, Axis(tr("Points above the lowest")))


def _fit_spans(result: KnnResult) -> list[Layer]:
    good = result.good_ks()
    if good is None:
        return []
    runs = np.split(good, np.flatnonzero(np.diff(good) > 1) + 1)
    names = [tr("As good as the best"), *[""] * len(runs)]
    spans: list[Layer] = [Span(run[0] - 0.5, run[-1] + 0.5, style.GOOD, name) for run, name in zip(runs, names)]
    if good[0] > 1:
        spans.insert(0, Span(0.5, good[0] - 0.5, style.OVERFITS, tr("Overfits")))
    if good[-1] < result.k_max:
        spans.append(Span(good[-1] + 0.5, result.k_max + 0.5, style.UNDERFITS, tr("Underfits")))
    return spans


def _sweep_chart(scene: KnnScene, in_full: bool) -> Chart:
    result = scene.result
    if scene.options.measure == "above":
        return _above_lowest_chart(result)
    ks = np.arange(result.k_max) + 1
    balanced = result.is_balanced and scene.options.measure == "balanced"
    layers = _fit_spans(result) if in_full else []
    if result.training and in_full:
        layers.append(Line(ks, metrics.scores(result.training, balanced), style.SOFT, tr("Training"), style.FINE))
    for name, curve, colour in (
        (tr("Validation"), result.validation, style.VALIDATION),
        (tr("Test"), result.test, style.TEST),
    ):
        if curve:
            layers.append(Area.band(ks, *result.band(curve, balanced), colour, opacity=style.BAND, decor=False))
            layers.append(Line(ks, metrics.scores(curve, balanced), colour, name))
    if result.validation and result.is_balanced and not balanced:  # it is what chooses K
        name = tr("{part}, balanced", part=tr("Validation"))
        layers.append(
            Line(ks, metrics.scores(result.validation, True), style.VALIDATION, name, style.FINE, dashed=True)
        )
    for colour, (name, scores) in zip(style.PINNED, scene.options.pins if in_full else ()):
        layers.append(Line(np.arange(len(scores)) + 1, np.array(scores), colour, name, style.MEDIUM, dashed=True))
    layers += [Rule(metrics.baseline(result.held_out, balanced), tr("Guessing"), level=True), _k_rule(result)]
    has_classes = bool(result.space.target.levels)
    label = tr("Balanced accuracy") if balanced else tr("Accuracy")
    x = Axis(tr("Neighbours K"), (0.8, result.k_max * 1.05), log=True, whole=True)
    return Chart(layers, x, Axis(label if has_classes else "R²", percent=has_classes))


def _pin_name(analysis: KnnSweep) -> str:
    words = [tr(METRICS[analysis.metric])]
    words += [
        specs(KnnSweep)[name].worded(value)
        for name, value in analysis.changed().items()
        if name in ("weights", "scale")
    ]
    if analysis.fold:
        words.append(tr("fold to {n}", n=analysis.fold))
    return ", ".join(words)


def sweep(scene: KnnScene) -> Picture:
    result = scene.result
    pins = scene.options.pins
    sentence = ""
    if result.finished and scene.options.measure == "above":
        shown = metrics.scores(result.held_out)
        sentence = tr("Highest {high:.2%}, lowest {low:.2%}.", high=shown.max(), low=shown.min())
    pin = (
        _pin_name(result.analysis),
        metrics.scores(result.validation or result.held_out, scene.options.measure == "balanced").tolist(),
    )
    buttons = [Button(tr("Pin this curve"), Change({"pins": [*pins, pin][-len(style.PINNED) :]}))]
    if pins:
        buttons.append(Button(tr("Remove the pins"), Change({"pins": ()})))
    return _with_controls(Picture([_sweep_chart(scene, in_full=True)], sentence, buttons=buttons), result)


def mistakes(scene: KnnScene) -> Picture:
    result = scene.result
    if not result.finished:
        return sweep(scene)
    held_out = result.held_out
    candidate = result.k - 1
    charts = [_sweep_chart(scene, in_full=False)]

    def pick(row: int) -> Effect:
        return Change({"row": row + 1}, view="neighbours")

    if held_out.n_classes:
        matrix, scores = parts.confusion_charts(result.space, held_out, candidate)
        wrong = parts.mistakes_chart(result.space, held_out, scene.progress, candidate, pick)
        charts += [replace(matrix, weight=0.9), wrong, replace(scores, weight=0.9)]
    else:
        charts.append(parts.predicted_chart(held_out, candidate, pick))
    return _with_controls(Picture(charts, hint=tr("Click a mistake to see its neighbours."), columns=2), result)


def _vote_chart(space: Space, vote: Vote) -> Chart:
    target = space.target
    if vote.shares is None:
        points = Points(np.column_stack([vote.distances, target.values[vote.rows]]), rows=vote.rows)
        return Chart(
            [points, Rule(vote.outcome, tr("Mean"), level=True)], Axis(tr("Distance")), Axis(target.name), weight=0.6
        )
    voted = np.argsort(-vote.shares, kind="stable")[: min(np.count_nonzero(vote.shares), MOST_VOTED)]
    bars = Bars(np.arange(len(voted)), vote.shares[voted], 0.6, voted)
    x = Axis(names=[target.levels[code] for code in voted], span=(-0.7, len(voted) - 0.3))
    return Chart([bars], x, Axis(tr("Share of the vote"), (0, 1.02), percent=True), weight=0.5)


def _neighbour_gallery(space: Space, vote: Vote, first: np.ndarray, title: str) -> Chart:
    assert space.data.images is not None
    rows = vote.rows[: parts.MOST_IMAGES - 1]
    images = np.concatenate([first[None], space.data.images[rows]])
    return parts.gallery_chart(Gallery(images, ["?", *map(space.target.text, rows)], marked=0), title)


def neighbours(scene: Scene[KnnVoteResult, Options]) -> Picture:
    result = scene.result
    space = result.sweep.space
    images = scene.data.images
    if images is None:
        chart = parts.spokes_chart(space, space.index_of(result.row), result.vote.indices, scene.progress)
    else:
        title = tr("The row, then its neighbours from the nearest")
        chart = _neighbour_gallery(space, result.vote, images[result.row], title)
    remark = parts.plane_remark(space) if images is None else ""
    return _with_controls(Picture([chart, _vote_chart(space, result.vote)], remark), result.sweep)


def decision_map(scene: KnnScene) -> Picture:
    result = scene.result
    space = result.space
    plane = space.plane(scene.progress)

    def mapped() -> tuple[Mesh, np.ndarray]:
        """With the votes at every K, (cells, K). A slice through many columns is dear, so its mesh is coarse."""
        mesh = Mesh.over(plane.xy, scene.aspect, 150 if space.x.shape[1] <= 20 else 48)
        model = result.model(result.k_max)
        return mesh, model.running_votes(*model.neighbours(plane.lifted(mesh.points), scene.progress))

    mesh, votes = scene.once((space, result.analysis.basis(), scene.aspect), mapped)
    predicted = votes[:, result.k - 1]
    if space.target.levels:
        layers = mesh.regions(predicted, np.ones(len(votes)), np.arange(len(space.target.levels)))
    else:
        levels = np.linspace(*extent(predicted), N_CONTOURS + 2)[1:-1]
        contours = [line for level in levels for line in mesh.level(predicted, level)]
        layers = [Line.through(contours, style.SOFT, width=style.THIN)]
    layers.append(parts.plane_points(space, scene.progress))
    chart = parts.plane_chart(space, layers, mesh.spans, paint=space.data is scene.data)
    picture = _with_controls(Picture([chart], maps.drawn_remark(scene), maps.drawn_notes(scene)), result)
    return picture if maps.is_full_model(scene) else replace(picture, buttons=())


def dimensions(scene: Scene[KnnDimensionsResult, Options]) -> Picture:
    result = scene.result
    x = Axis(tr("Components kept"), (0.9, result.sizes[-1] * 1.1), log=True, whole=True)
    y = Axis(result.performance.measure, percent=result.has_classes)
    line = Line(result.sizes[: len(result.scores)], result.scores, style.MAIN, dots=True)
    chart = Chart([line], x, y, tr("These data, K = {k}", k=result.k))
    return Picture([crowding_chart(result.crowding), chart], automatic={"k": USUAL_K})


def draw_digit(scene: Scene[KnnDigitResult, Options]) -> Picture:
    result = scene.result
    strokes = result.analysis.strokes
    frame = Line.through([np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])], style.SOFT, width=style.THIN)
    pad = Chart(
        [frame, Line.through([np.array(stroke) for stroke in strokes], width=style.PEN)],
        Axis(span=(0, 1.01)),
        Axis(span=(-0.01, 1.01)),
        tr("Draw here"),
        equal=True,
        bare=True,
        stroke=lambda path: Change({"strokes": [*strokes, path.round(3).tolist()]}),
    )
    charts = [pad]
    if result.vote and result.image is not None:
        gallery = _neighbour_gallery(result.space, result.vote, result.image, tr("Your digit, then its neighbours"))
        charts += [replace(gallery, weight=0.8), _vote_chart(result.space, result.vote)]
    return Picture(charts, buttons=[Button(tr("Clear"), Change({"strokes": ()}))], automatic={"k": USUAL_K})


_CHOICES = ("k", "metric", "p", "weights")
PANEL = PanelPlan(
    name="knn",
    title=mark("KNN"),
    options=Options,
    manual="knn",
    views=(
        View(
            name="sweep",
            title=mark("K sweep"),
            analysis=KnnSweep,
            query=partial(_measured, KnnSweep),
            draw=sweep,
            sight=(*_CHOICES, "measure"),
        ),
        View(
            name="mistakes",
            title=mark("Mistakes"),
            analysis=KnnSweep,
            query=partial(_measured, KnnSweep),
            draw=mistakes,
            sight=_CHOICES,
        ),
        View(
            name="neighbours",
            title=mark("Neighbours"),
            analysis=KnnVote,
            query=partial(_measured, KnnVote),
            draw=neighbours,
            sight=("row", *_CHOICES),
            streams=False,
        ),
        View(
            name="map",
            title=mark("Decision map"),
            analysis=KnnSweep,
            query=_mapped,
            draw=decision_map,
            sight=(*_CHOICES, *PLANE_OPTIONS),
            streams=False,
        ),
        View(
            name="dimensions",
            title=mark("High dimensions"),
            analysis=KnnDimensions,
            draw=dimensions,
            sight=_CHOICES,
            hides=("k_max",),
        ),
        View(name="digit", title=mark("Draw a digit"), analysis=KnnDigit, draw=draw_digit, sight=_CHOICES),
    ),
)
