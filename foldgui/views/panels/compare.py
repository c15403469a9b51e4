"""The Compare panel."""

from dataclasses import replace

import numpy as np

from foldgui.analyses.compare import Compare, CompareResult, Entry
from foldgui.analyses.importance import Importance, ImportanceResult, patch_grid
from foldgui.analyses.predict import Predict, PredictResult
from foldgui.analyses.predicting import Predictor
from foldgui.analyses.roc import Roc, RocResult
from foldgui.analyses.settings import class_choices, has_classes
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings
from foldgui.base.text import brief, mark, tr
from foldgui.project.loading import notes_from
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.effects import Change, Edit, Effect, PredictFile, Save, Select, Visit
from foldgui.views.panels import curves, parts
from foldgui.views.picture import (
    Area,
    Axis,
    Bars,
    Button,
    Chart,
    Heat,
    Labels,
    Layer,
    Line,
    Picture,
    Points,
    Ramp,
    Rule,
    extent,
)
from foldgui.views.scene import PanelPlan, Query, Scene, View

OWN_VIEWS = {
    "knn": "knn/sweep",
    "svm": "svm/scores",
    "lda": "folds/lda",
    "pls": "folds/pls",
    "prototypes": "folds/prototypes",
}
MOST_BARS = 20
MOST_CURVE_POINTS = 1000
N_BINS = 30
WHOLE = (-0.03, 1.03)  # the span of an axis of shares


def _whiskers(lows: np.ndarray, highs: np.ndarray) -> Line:
    """An interval across, at each of the heights 0, 1, 2 ..."""
    paths = [np.array([(low, height), (high, height)]) for height, (low, high) in enumerate(zip(lows, highs))]
    return Line.through(paths, style.INK, width=style.FINE, decor=False)


def _opening(result: CompareResult, entry: Entry) -> Effect:
    analysis = result.on_its_own(entry)
    if analysis is None:
        return Change({})

    def set_up(work: Work) -> Work:
        if work.data.preprocessing != entry.attempt.preparation:
            work = work.with_steps([step.described_for_scripts() for step in entry.attempt.preparation])
        return work.with_settings(analysis.name, analysis.values())

    return Visit(OWN_VIEWS[analysis.name], set_up)


def ranking(scene: Scene[CompareResult, Settings]) -> Picture:
    result = scene.result
    entries = result.ranking
    best = entries[0].score
    values, lows, highs = np.array([(entry.score.value, entry.score.low, entry.score.high) for entry in entries]).T
    points = Points(
        np.column_stack([values, np.arange(len(entries))]),
        np.array([int(not entry.is_as_good) for entry in entries]),
        (tr("As good as the best"), tr("Measurably worse")),
        size=style.RING,
        hover=lambda index: f"{entries[index].described}: {entries[index].score.brief()}",
        pick=lambda index: _opening(result, entries[index]),
    )
    span = parts.padded(np.r_[np.maximum(lows, np.minimum(values, -0.5)), highs, best.baseline], 0.04)
    x = Axis(tr("{measure} in validation", measure=best.measure), span, percent=best.metric != "r2")
    y = Axis(span=(-0.6, len(entries) - 0.4), names=[entry.method for entry in entries], flipped=True)
    labels = Labels(points.xy, [entry.score.number(entry.score.value) for entry in entries], gap=8)
    chart = Chart([Rule(best.baseline), _whiskers(lows, highs), points, labels], x, y)
    buttons = [parts.predict_button(result)] if result.finished else []
    if result.on_its_own(entries[0]):
        buttons.append(Button(tr("Open the best in its panel"), _opening(result, entries[0])))
    buttons.append(Button(tr("Save the ranking…"), Save("ranking", result.ranking_table)))
    return Picture([chart], hint=tr("Click a point to open that model."), buttons=buttons)


def _scored(work: Work, options: Settings) -> Query:
    """A numeric target has no curves, so there it is the model itself."""
    roc = work.analysis(Roc)
    if not has_classes(work.data):
        return Query(roc.source, work.data)
    if roc.positive and roc.positive not in class_choices(work.data):  # it was a class of another target
        roc = replace(roc, positive=None, threshold=None)
    return Query(roc, work.data)


def held_out_scores(scene: Scene[RocResult | Predictor, Settings]) -> Picture:
    result = scene.result
    if isinstance(result, Predictor):
        judged = result.judged(scene.progress)
        return Picture([parts.predicted_chart(judged), replace(parts.residuals_chart(judged), weight=0.7)])
    charts = [*_curve_charts(result), _threshold_chart(result), _confusion_chart(result)]
    hint = tr("Drag the threshold. Scores rank the rows, and are not probabilities.")
    return Picture(charts, columns=2, hint=hint, automatic={"threshold": 0})


def _curve_charts(result: RocResult) -> list[Chart]:
    curve = result.curve
    some = np.unique(np.linspace(0, len(curve.thresholds) - 1, MOST_CURVE_POINTS).astype(int))
    recalls = np.r_[0, curve.recalls[some]]
    (found, missed), (false_alarms, rest) = result.confusion.counts
    recall = found / (found + missed)
    share = np.mean(result.is_positive)
    roc: list[Layer] = [
        parts.reference(np.array([0, 1]), np.array([0, 1]), decor=True),
        Line(np.r_[0, curve.false_positive_rates[some]], recalls, style.MAIN),
        Points(np.array([(false_alarms / (false_alarms + rest), recall)]), style.INK, size=style.LARGE),
    ]
    precision: list[Layer] = [
        parts.reference(np.array([0, 1]), np.array([share, share]), decor=True),
        Line(recalls.repeat(2)[1:-1], curve.precisions[some].repeat(2), style.MAIN),
    ]
    if found + false_alarms:
        precision.append(Points(np.array([(recall, found / (found + false_alarms))]), style.INK, size=style.LARGE))

    def shares(label: str) -> Axis:
        return Axis(label, WHOLE, percent=True)

    roc_title = tr("ROC: area {area:.3f}", area=curve.roc_area)
    precision_title = tr("Precision–recall: area {area:.3f}", area=curve.average_precision)
    return [
        Chart(roc, shares(tr("False positive rate")), shares(tr("Recall")), roc_title),
        Chart(precision, shares(tr("Recall")), shares(tr("Precision")), precision_title),
    ]


def _sides(result: RocResult) -> tuple[str, str]:
    """The names of the class to find, and of the rest."""
    levels = result.predictor.space.target.levels
    others = [levels[code] for code in result.curves if code != result.code]
    return result.positive, others[0] if len(others) == 1 else tr("Others")


def _move_threshold(at: float) -> Effect:
    return Change({"threshold": float(f"{at:.4g}")})


def _threshold_chart(result: RocResult) -> Chart:
    """The scores of the class to find and of the rest, each as shares of itself."""
    span = extent(result.scores)
    positive, rest = _sides(result)
    layers: list[Layer] = []
    for name, colour, is_in in ((positive, style.MAIN, result.is_positive), (rest, style.SECOND, ~result.is_positive)):
        bars = parts.histogram(result.scores[is_in], N_BINS, span, share=True)
        half = (bars.places[1] - bars.places[0]) / 2
        x = np.column_stack([bars.places - half, bars.places + half]).ravel()
        y = bars.lengths.repeat(2)
        layers += [Area.band(x, 0 * y, y, colour), Line(x, y, colour, brief(name), style.MEDIUM)]
    layers.append(Rule(result.threshold, f"{result.threshold:.3g}", move=_move_threshold))
    return Chart(layers, Axis(tr("Score for {name}", name=brief(positive))), Axis(tr("Share"), percent=True))


def _confusion_chart(result: RocResult) -> Chart:
    def pick(real: int, called: int) -> Effect:
        is_called = result.scores > result.threshold
        return Select(result.rows[(result.is_positive != real) & (is_called != called)])

    names = _sides(result)
    heat = parts.count_heat(result.confusion.counts, pick)
    return Chart([heat], Axis(tr("Predicted class"), names=names), Axis(tr("True class"), names=names, flipped=True))


def importance(scene: Scene[ImportanceResult, Settings]) -> Picture:
    result = scene.result
    space = result.predictor.space
    performance = result.predictor.performance
    label = tr("{measure} lost when shuffled", measure=performance.measure)
    is_share = performance.metric != "r2"
    values, lows, highs = np.array([(loss.value, loss.low, loss.high) for loss in result.losses]).T
    top = result.order[:MOST_BARS]
    mattering = set(result.mattering)
    names = [result.pieces[index].name for index in top]
    colours = np.array([style.MAIN if name in mattering else style.GREY for name in names])
    bars = Bars(np.arange(len(top)), values[top], 0.7, colours, sideways=True)
    charts = [
        Chart([bars, _whiskers(lows[top], highs[top])], Axis(label, percent=is_share), Axis(names=names, flipped=True))
    ]
    if grid := patch_grid(space.data):
        ramp = Ramp(0, max(values.max(), 1e-9), form=".1%" if is_share else ".3g")
        charts.append(Chart([Heat(values.reshape(grid), ramp)], y=Axis(flipped=True), equal=True, bare=True))
    elif space.data.positions is not None:
        along = np.repeat(values, [len(piece.columns) for piece in result.pieces])
        chart = curves.chart(space, [curves.line(space, along, style.MAIN), Rule(0, level=True)], label)
        charts.append(replace(chart, y=Axis(label, parts.padded(np.r_[0, values], 0.04), percent=is_share)))
    return Picture(charts, buttons=[Button(tr("Save the table…"), Save("importance", result.table))])


def _new_rows(work: Work, options: Settings) -> Query | None:
    if work.new_rows:
        return Query(replace(work.analysis(Predict), rows=work.new_rows.data), work.data)
    return Query(work.analysis(Predict), work.data) if _has_blank_targets(work) else None


def _has_blank_targets(work: Work) -> bool:
    return bool(work.data.target and (work.data.target.gaps & ~work.data.left_out).any())


def predictions(scene: Scene[PredictResult | None, Settings]) -> Picture:
    result = scene.result
    if result is None:
        raise Problem("nothing_to_predict", "Drop a file of new rows here, or leave the target of some rows blank.")
    buttons = [
        Button(tr("Save the predictions…"), Save("predicted", result.table)),
        Button(tr("Predict a file…"), PredictFile()),
    ]
    notes = result.notes
    if scene.work.new_rows:
        notes = (*notes_from(result.new), *notes)
        if _has_blank_targets(scene.work):
            forget = Edit(lambda work: replace(work, new_rows=None), needs_rows=False)
            buttons.append(Button(tr("Predict the blank rows"), forget))
    return Picture([_placed(result, scene)], table=result.table(), notes=notes, buttons=buttons)


def _placed(result: PredictResult, scene: Scene[PredictResult | None, Settings]) -> Chart:
    """The new rows in the colours of their predictions, over the faint training rows."""
    space = result.predictor.space
    plane = space.plane(scene.progress)
    known = parts.coloured(plane.xy[: len(space.x)], space.rows, space.target, faint=True, size=style.SMALL)
    shown = np.flatnonzero(~result.is_blank)
    predicted = result.predicted

    def hover(index: int) -> str:
        row = shown[index]
        name = brief(result.ids[0].text(row)) if result.ids else str(result.numbers[row] + 1)
        return f"{name} → {predicted[row] if space.target.levels else format(predicted[row], '.4g')}"

    xy = plane.of(result.x)
    layers = [
        known,
        Points(xy[shown], result.codes[shown], known.names, ramp=known.ramp, size=style.LARGE, hover=hover),
    ]
    if result.is_unlike.any():
        names = (tr("Unlike the training rows"),)
        layers.append(Points(xy[result.is_unlike], style.INK, names, marker="ring", size=style.RING))
    return replace(parts.plane_chart(space, layers), equal=False)


PANEL = PanelPlan(
    name="compare",
    title=mark("Compare"),
    options=Settings,
    manual="compare",
    views=(
        View(name="ranking", title=mark("Ranking"), analysis=Compare, draw=ranking, sight=("effort", "scale")),
        View(
            name="scores",
            title=mark("Held-out scores"),
            analysis=Roc,
            query=_scored,
            draw=held_out_scores,
            sight=("model", "positive", "threshold"),
            streams=False,
        ),
        View(
            name="importance",
            title=mark("Columns that matter"),
            analysis=Importance,
            draw=importance,
            sight=("model",),
            streams=False,
        ),
        View(
            name="predictions",
            title=mark("Predictions"),
            analysis=Predict,
            query=_new_rows,
            draw=predictions,
            sight=("model",),
            streams=False,
        ),
    ),
)
