"""The KNN panel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.knn import METRICS, KnnResult
from foldgui.analyses.simulations.crowding import Crowding
from foldgui.base.problem import Problem
from foldgui.base.progress import stage
from foldgui.base.settings import setting, specs
from foldgui.base.text import brief, mark, tr
from foldgui.compute.neighbours.votes import vote_weights
from foldgui.data import painting
from foldgui.views.effects import Change, Effect
from foldgui.views.panels import parts
from foldgui.views.panels.experiments import crowding_chart
from foldgui.views.panels.maps import Grid, PlaneOptions, drawn_model, drawn_problem, notes_of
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
from foldgui.views.scene import PanelPlan, Scene, View

MOST_PINS = 5


@dataclass(frozen=True, kw_only=True)
class Options(PlaneOptions):
    k: int | None = setting(
        None,
        mark("Neighbours K"),
        mark("Moving K needs no new search. Automatic is the choice of validation."),
        low=1,
        high=2000,
        slider=(1, 200),
    )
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
    row: int | None = setting(
        None, mark("Row"), mark("Or click a mistake."), low=1, high=10**9, unset=mark("First mistake")
    )
    pins: Any = ()  # each a name and its scores
    strokes: Any = ()  # of the drawn digit

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            object.__setattr__(
                self, "pins", tuple((str(name), tuple(map(float, scores))) for name, scores in self.pins)
            )
            object.__setattr__(
                self, "strokes", tuple(tuple((float(x), float(y)) for x, y in line) for line in self.strokes if line)
            )
        except (TypeError, ValueError):
            raise Problem("bad_setting", "The pinned curves or the drawing are damaged.") from None


def _k(scene: Scene, result: KnnResult) -> int:
    return min(scene.options.k or result.chosen_k(scene.options.measure == "balanced") or 5, result.k_max)


def _picture(
    scene: Scene, result: KnnResult, charts: list[Chart], sentence: str, buttons: Any = (), **rest: Any
) -> Picture:
    k = _k(scene, result)
    predict = parts.predict_button(result.space, lambda x, progress: result.codes_for(x, k, progress))
    return Picture(
        charts,
        sentence,
        result.notes,
        buttons=[*buttons, predict],
        tops={"k": result.k_max},
        automatic={"k": k},
        **rest,
    )


def _at_k(result: KnnResult, k: int, balanced: bool = False) -> str:
    curve, _ = result.judged()
    if result.test:
        return tr("At K = {k} the test rows get {score}.", k=k, score=result.worded(curve, k, balanced))
    return tr("At K = {k} validation gets {score}.", k=k, score=result.worded(curve, k, balanced))


def _sweep_chart(scene: Scene, result: KnnResult, full: bool) -> Chart:
    measure, ks = scene.options.measure, np.arange(result.k_max) + 1
    balanced, above = measure == "balanced" and bool(result.classes), measure == "above"
    layers: list[Layer] = []
    if (best := result.chosen_k(balanced)) and (held := result.validation) and not above and full:
        low, high = scene.once((result, balanced), lambda: held.as_good_as(best, balanced))
        layers += [Span(0.5, low - 0.5, 2, tr("Overfits"))] if low > 1 else []
        layers.append(Span(low - 0.5, high + 0.5, 4, tr("As good as the best")))
        layers += [Span(high + 0.5, result.k_max + 0.5, 8, tr("Underfits"))] if high < result.k_max else []
    curves = [(tr("Validation"), result.validation, 0), (tr("Test"), result.test, 1)]
    if above:
        name, curve, colour = curves[1] if result.test else curves[0]
        assert curve is not None
        layers.append(
            Bars(ks, (curve.scores() - curve.scores().min()) * 100, 1.0 if len(ks) > 60 else 0.8, colour, name)
        )
    else:
        if result.training and full:
            layers.append(Line(ks, result.training.scores(balanced), "soft", tr("Training"), 1.3))
        for name, curve, colour in curves:
            if curve:
                layers += [
                    Area.band(ks, *curve.interval(balanced), colour, opacity=0.14, decor=False),
                    Line(ks, curve.scores(balanced), colour, name),
                ]
        for place, (name, scores) in enumerate(scene.options.pins if full else ()):
            layers.append(
                Line(np.arange(len(scores)) + 1, np.array(scores), (3, 5, 6, 7, 2)[place % 5], name, 1.6, dashed=True)
            )
        layers.append(Rule(result.guessing(balanced), tr("Guessing"), level=True))
    k = _k(scene, result)
    layers.append(Rule(k, f"K = {k}", move=lambda at: Change({"k": int(np.clip(round(at), 1, result.k_max))})))
    label = tr("Accuracy") if result.classes else "R²"
    if above or balanced:
        label = specs(Options)["measure"].worded(measure)
    x = Axis(
        tr("Neighbours K"),
        (0.8, result.k_max * 1.05) if not above else (0, result.k_max + 1),
        log=not above,
        whole=True,
    )
    return Chart(layers, x, Axis(label, percent=bool(result.classes) and not above))


def sweep(scene: Scene) -> Picture:
    result: KnnResult = scene.result
    analysis, pins, balanced = scene.analysis, scene.options.pins, scene.options.measure == "balanced"
    sentence, scores = result.finding(balanced), (result.validation or result.judged()[0]).scores(balanced)
    if result.finished and scene.options.measure == "above":
        shown = result.judged()[0].scores()
        sentence += " " + tr("Highest {high:.2%}, lowest {low:.2%}.", high=shown.max(), low=shown.min())
    elif result.finished:
        sentence += " " + _at_k(result, _k(scene, result), balanced) if scene.options.k else ""
        sentence += " " + tr("Guessing gets {score:.1%}.", score=result.guessing(balanced)) if result.classes else ""
    told = [
        tr(METRICS[analysis.metric]),
        *(specs(type(analysis))[n].worded(v) for n, v in analysis.changed().items() if n in ("weights", "scale")),
    ]
    name = ", ".join([*told, *([tr("fold to {n}", n=analysis.fold)] if analysis.fold else [])])
    buttons = [Button(tr("Pin this curve"), Change({"pins": [*pins[1 - MOST_PINS :], (name, scores.tolist())]}))]
    buttons += [Button(tr("Remove the pins"), Change({"pins": ()}))] if pins else []
    return _picture(scene, result, [_sweep_chart(scene, result, True)], sentence, buttons)


def mistakes(scene: Scene) -> Picture:
    result: KnnResult = scene.result
    if not result.finished:
        return sweep(scene)
    (curve, rows), k = result.judged(), _k(scene, result)
    predicted, charts = curve.predictions[:, k - 1], [_sweep_chart(scene, result, False)]

    def pick(row: int) -> Effect:
        return Change({"row": row + 1}, view="neighbours")

    if result.classes:
        matrix, scores = parts.confusion_charts(result.space, rows, predicted)
        wrong = parts.mistakes_chart(scene.quiet, result.space, rows, predicted, pick)
        charts += [replace(matrix, weight=0.9), wrong, replace(scores, weight=0.9)]
    else:
        truth, name = curve.truth[: len(rows)], result.space.target.name
        points = Points(np.column_stack([truth, predicted]), rows=rows, pick=lambda place: pick(int(rows[place])))
        same = Line(np.array(extent(truth)), np.array(extent(truth)), "soft", width=1, dashed=True, decor=True)
        charts.append(Chart([same, points], Axis(name), Axis(tr("Predicted {name}", name=name))))
    return _picture(
        scene, result, charts, _at_k(result, k), hint=tr("Click a mistake to see its neighbours."), columns=2
    )


def _vote(result: KnnResult, found: np.ndarray, distances: np.ndarray) -> tuple[Chart, str]:
    """How some neighbours vote, and for what."""
    target, analysis = result.space.target, result.analysis
    theirs, weights = (
        target.values[result.space.rows[found]],
        vote_weights(distances[None], analysis.weights == "distance")[0],
    )
    outcome = analysis.votes(theirs[None], distances[None], result.classes)[0, -1]
    if not result.classes:
        layers: list[Layer] = [
            Points(np.column_stack([distances, theirs]), rows=result.space.rows[found]),
            Rule(outcome, tr("Mean"), level=True),
        ]
        return Chart(layers, Axis(tr("Distance")), Axis(target.name), weight=0.6), f"{outcome:.5g}"
    shares = np.bincount(theirs, weights) / weights.sum()
    voted = np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), 12)]
    bars, names = Bars(np.arange(len(voted)), shares[voted], 0.6, voted), [target.levels[code] for code in voted]
    x = Axis(names=names, span=(-0.7, len(voted) - 0.3))
    return Chart([bars], x, Axis(tr("Share of the vote"), (0, 1.02), percent=True), weight=0.5), brief(
        target.levels[outcome]
    )


def _neighbour_gallery(result: KnnResult, found: np.ndarray, first: np.ndarray, title: str) -> Chart:
    data, rows = result.space.data, result.space.rows[found[: parts.MOST_IMAGES - 1]]
    assert data.images is not None
    gallery = Gallery(
        np.concatenate([first[None], data.images[rows]]), ["?", *map(result.space.target.text, rows)], marked=0
    )
    return Chart([gallery], title=title, bare=True)


def neighbours(scene: Scene) -> Picture:
    result: KnnResult = scene.result
    if not result.finished:
        return sweep(scene)
    (curve, rows), k, space = result.judged(), _k(scene, result), result.space
    misses = np.abs(curve.predictions[:, k - 1] - curve.truth[: len(rows)])
    row = scene.options.row - 1 if scene.options.row else int(rows[(misses > 0 if result.classes else misses).argmax()])
    place = parts.place_of(space, row)
    found, distances = scene.once(
        (result, row), lambda: result.neighbours(space.vectors(np.array([place])), result.k_max + 1, scene.quiet)
    )
    others = found[0] != place
    found, distances = found[0][others][:k], distances[0][others][:k]
    votes, outcome = _vote(result, found, distances)
    if scene.data.images is not None:
        chart = _neighbour_gallery(
            result, found, scene.data.images[row], tr("The row, then its neighbours from the nearest")
        )
    else:
        chart = parts.spokes_chart(space, place, found, scene.quiet)
    sentence = tr(
        "Row {name} is {truth}; its {k} nearest {k:neighbour says|neighbours say} {outcome}.",
        name=scene.data.row_name(row),
        truth=brief(space.target.text(row)),
        k=len(found),
        outcome=outcome,
    )
    return _picture(
        scene, result, [chart, votes], sentence + (parts.plane_remark(space) if scene.data.images is None else "")
    )


def decision_map(scene: Scene) -> Picture:
    analysis, data, remark = drawn_problem(scene)
    result: KnnResult = scene.run(analysis, data)
    space, k = result.space, _k(scene, result)
    plane, y = space.plane(scene.quiet), space.target.values[space.rows]

    def mapped() -> tuple[Grid, np.ndarray]:
        grid = Grid.over(plane.xy, scene.aspect, 150 if space.x.shape[1] <= 20 else 48)
        found, distances = result.neighbours(plane.lifted(grid.points), result.k_max, scene.quiet)
        return grid, analysis.votes(y[found], distances, result.classes)

    grid, votes = scene.once((result, scene.aspect), mapped)
    points = parts.plane_points(space, scene.quiet)
    if result.classes:
        layers = grid.regions(votes[:, k - 1], np.ones(len(votes)), np.arange(result.classes))
    else:
        levels = np.linspace(*extent(votes[:, k - 1]), 10)[1:-1]
        layers = [Line.through([line for at in levels for line in grid.level(votes[:, k - 1], at)], "soft", width=1)]
    chart = parts.plane_chart(space, [*layers, points], grid.spans, paint=data is scene.data)
    picture = replace(_picture(scene, result, [chart], f"{_at_k(result, k)} {remark}"), notes=notes_of(result, remark))
    # Nobody should predict with a model that was made for a picture.
    return picture if (analysis, data) == (scene.analysis, scene.data) else replace(picture, buttons=())


def dimensions(scene: Scene) -> Picture:
    base = replace(scene.analysis, fold=None, k_max=min(scene.analysis.k_max, scene.options.k or 5))
    space = scene.once(base, lambda: base.space(scene.data, scene.quiet, needs_target=True))
    counts = np.unique(np.geomspace(1, min(*space.x.shape, 1000), 9).round().astype(int))
    # The sentence recommends a fold, and test rows never choose.
    base = replace(base, validation="loo" if base.validation == "none" else base.validation)
    crowding = scene.run(Crowding())

    def drawn(scores: list[float]) -> Picture:
        x = Axis(tr("Components kept"), (0.9, counts[-1] * 1.1), log=True, whole=True)
        y = Axis(tr("Validation accuracy") if space.target.levels else "R²", percent=bool(space.target.levels))
        chart = Chart(
            [Line(counts[: len(scores)], np.array(scores), 0, dots=True)], x, y, tr("These data, K = {k}", k=base.k_max)
        )
        best = tr("These data do best with {n} {n:component|components}.", n=counts[np.argmax(scores)])
        return Picture(
            [crowding_chart(crowding), chart], f"{crowding.finding()} {best}", space.notes, automatic={"k": 5}
        )

    def scored() -> list[float]:
        scores: list[float] = []
        for done, count in enumerate(counts):
            result = replace(base, fold=int(count)).run(
                scene.data, stage(scene.progress, done / len(counts), (done + 1) / len(counts))
            )
            scores.append(float(result.validation_scores[-1]))
            scene.progress((done + 1) / len(counts), drawn(scores))
        return scores

    return drawn(scene.once(base, scored))


def draw_digit(scene: Scene) -> Picture:
    data, strokes = scene.data, scene.options.strokes
    space = scene.once(scene.analysis, lambda: scene.analysis.space(data, scene.quiet, needs_target=True))
    if data.images is None or data.images.shape[1:] != (28, 28) or len(space.prepared.names) != 784:
        raise Problem("needs_mnist", "Drawing needs images of 28 × 28, such as the MNIST samples.")
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    ink = Line.through([np.array(line) for line in strokes], width=10)
    pad = Chart(
        [Line.through([square], "soft", width=1), ink],
        Axis(span=(0, 1.01)),
        Axis(span=(-0.01, 1.01)),
        tr("Draw here"),
        equal=True,
        bare=True,
    )
    pad.stroke = lambda path: Change({"strokes": [*strokes, path.round(3).tolist()]})
    rest: Any = {"notes": space.notes, "buttons": [Button(tr("Clear"), Change({"strokes": ()}))], "automatic": {"k": 5}}
    if not strokes:
        return Picture([pad], tr("Draw a digit with the mouse. It will be centred and sized as MNIST's are."), **rest)
    image = painting.digit(strokes)
    image = image if data.images[:50].max() > 1 else image / 255
    result = KnnResult((), scene.analysis, space, 1)
    found, distances = (
        part[0] for part in result.neighbours(space.from_units(image.reshape(1, -1)), scene.options.k or 5, scene.quiet)
    )
    votes, outcome = _vote(result, found, distances)
    gallery = replace(_neighbour_gallery(result, found, image, tr("Your digit, then its neighbours")), weight=0.8)
    return Picture(
        [pad, gallery, votes],
        tr("Its {k} nearest {k:neighbour says|neighbours say} {outcome}.", k=len(found), outcome=outcome),
        **rest,
    )


_CHOICES = ("k", "metric", "p", "weights")
PANEL = PanelPlan(
    "knn",
    mark("KNN"),
    Options,
    (
        View("sweep", mark("K sweep"), "knn", sweep, (*_CHOICES, "measure")),
        View("mistakes", mark("Mistakes"), "knn", mistakes, _CHOICES),
        View("neighbours", mark("Neighbours"), "knn", neighbours, ("row", *_CHOICES)),
        View(
            "map",
            mark("Decision map"),
            "knn",
            decision_map,
            (*_CHOICES, "plane", "column_x", "column_y"),
            runs=False,
            shows=drawn_model,
        ),
        View("dimensions", mark("High dimensions"), "knn", dimensions, _CHOICES, hides=("k_max",), runs=False),
        View(
            "digit",
            mark("Draw a digit"),
            "knn",
            draw_digit,
            _CHOICES,
            hides=("k_max", "validation", "folds", "seed"),
            runs=False,
        ),
    ),
    "knn",
)
