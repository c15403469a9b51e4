"""Layers and charts that several panels use."""

from collections.abc import Callable, Sequence

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import Predictor
from foldgui.base.progress import Progress
from foldgui.base.text import brief, tr
from foldgui.data import painting
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.methods.metrics import Confusion
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.effects import Change, Effect, PredictFile, Select
from foldgui.views.picture import (
    Axis,
    Bars,
    Button,
    Chart,
    Gallery,
    Heat,
    Layer,
    Line,
    Points,
    Ramp,
    Range,
    Rule,
    extent,
)

MOST_IMAGES = 60
MOST_MISTAKES = 32  # that are shown as images
MOST_UNLIKE = 8  # the ratio of two axes' spreads beyond which equal units would squash the picture flat


def coloured(
    xy: np.ndarray,
    rows: np.ndarray,
    by: Column | None,
    *,
    size: float = 1.0,
    faint: bool = False,
    hover: Callable[[int], str] | None = None,
    pick: Callable[[int], Effect] | None = None,
) -> Points:
    """Rows as points, coloured by a column."""
    colours: np.ndarray | int = style.MAIN if by is None else by.values[rows]
    ramp = None
    if by and by.kind == "number":
        colours = by.values[rows].astype(np.float64)
        ramp = Ramp(*extent(by.values), by.name)
    return Points(xy, colours, by.levels if by else (), rows, ramp, size=size, faint=faint, hover=hover, pick=pick)


def plane_points(space: Space, progress: Progress, hover: Callable[[int], str] | None = None) -> Points:
    return coloured(space.plane(progress).xy, space.all_rows, space.data.target, hover=hover)


def plane_chart(
    space: Space,
    layers: Sequence[Layer],
    spans: tuple[Range, Range] | None = None,
    paint: bool = False,
    title: str = "",
) -> Chart:
    """A chart over the space's plane. With `paint`, rows can be put and moved on it where that makes sense."""
    plane = space.plane()
    has_own_axes = space.fold is None and space.x.shape[1] <= 2
    is_scaled = has_own_axes and space.is_scaled
    x, y = (tr("{name} (scaled)", name=label) if is_scaled and label else label for label in plane.labels)

    def values(across: float, up: float) -> Sequence[float]:
        return space.to_units(np.array([[across, up]]))[0].tolist()

    widths = np.ptp(plane.xy[:: max(len(plane.xy) // 2000, 1)], axis=0)
    return Chart(
        layers,
        Axis(x, spans and spans[0]),
        Axis(y, spans and spans[1]),
        title,
        equal=spans is None and widths.max() <= MOST_UNLIKE * widths.min(),
        paint=values if paint and has_own_axes and painting.is_paintable(space.data) else None,
    )


def padded(values: np.ndarray, share: float) -> Range:
    """Their extent with a margin at each end. It has a width even if they have none."""
    low, high = extent(values)
    margin = (high - low) * share + 1e-9
    return low - margin, high + margin


def spokes_chart(space: Space, index: int, neighbours: np.ndarray, progress: Progress) -> Chart:
    """One row, ringed, with a line to each of its neighbours. A click on another row turns to that."""
    xy = space.plane(progress).xy
    points = coloured(
        xy, space.all_rows, space.data.target, pick=lambda at: Change({"row": int(space.all_rows[at]) + 1})
    )
    spokes = Line.through(np.stack(np.broadcast_arrays(xy[index], xy[neighbours]), axis=1), width=style.THIN)
    return plane_chart(space, [spokes, points, Points(xy[[index]], style.INK, marker="ring", size=style.RING)])


def plane_remark(space: Space) -> str:
    """Says that the picture is flat though the work was not."""
    if space.x.shape[1] <= 2:
        return ""
    return tr("Computed in all {n:,} columns, and drawn in the plane of the first two components.", n=space.x.shape[1])


def reference(x: np.ndarray, y: np.ndarray, name: str = "", decor: bool = False) -> Line:
    """A dashed line to compare with, such as what theory gives."""
    return Line(x, y, style.INK, name, style.FINE, dashed=True, decor=decor)


def as_images(data: Dataset, values: np.ndarray) -> np.ndarray | None:
    """Rows of feature values as pictures, if the features are just the pixels."""
    if data.images is None or values.shape[1] != np.prod(data.images.shape[1:]):
        return None
    return values.reshape(len(values), *data.images.shape[1:])


def like_pixels(data: Dataset, images: np.ndarray) -> np.ndarray:
    """Computed pictures, kept within the range of the real ones."""
    assert data.images is not None
    return images.clip(data.images[:100].min(), data.images[:100].max())


def gallery_chart(gallery: Gallery, title: str = "") -> Chart:
    return Chart([gallery], title=title, bare=True)


def row_gallery(
    data: Dataset,
    rows: np.ndarray,
    captions: Sequence[str] = (),
    title: str = "",
    pick: Callable[[int], Effect] | None = None,
    marked: int | None = None,
) -> Chart:
    assert data.images is not None
    return gallery_chart(Gallery(data.images[rows], captions, rows, pick=pick, marked=marked), title)


def histogram(
    values: np.ndarray, bins: int = 40, span: Range | None = None, share: bool = False, name: str = ""
) -> Bars:
    """With `share`, the bars' heights are shares of all values."""
    low, high = span or extent(values)
    if high - low <= 1e-9 * abs(high):
        low, high = low - (abs(low) or 1), low + (abs(low) or 1)
    edges = np.linspace(low, high, bins + 1)
    counts = np.histogram(values, edges)[0] / (len(values) if share else 1)
    return Bars((edges[1:] + edges[:-1]) / 2, counts, (edges[1] - edges[0]) * 0.92, name=name)


def strongest(values: np.ndarray, names: Sequence[str], label: str, title: str = "", most: int = 15) -> Chart:
    """Sideways bars of the values that are largest in size."""
    top = np.argsort(-np.abs(values), kind="stable")[:most]
    colours = np.where(values[top] < 0, style.SECOND, style.MAIN)
    bars = Bars(np.arange(len(top)), values[top], 0.7, colours, sideways=True)
    return Chart([bars], Axis(label), Axis(names=[names[index] for index in top], flipped=True), title)


def count_heat(counts: np.ndarray, pick: Callable[[int, int], Effect]) -> Heat:
    return Heat(counts, Ramp(0, counts.max(), tr("Rows"), "pale", "d"), "d", pick=pick)


def confusion_charts(space: Space, predictions: Predictions, candidate: int = 0) -> tuple[Chart, Chart]:
    """The confusion matrix, whose cells select their rows, and the scores of each class."""
    levels = space.target.levels
    confusion = Confusion.of(predictions, candidate)

    def pick(real: int, called: int) -> Effect:
        return Select(predictions.rows[(predictions.truth == real) & (predictions.predicted[:, candidate] == called)])

    classes = Axis(tr("True class"), names=levels, flipped=True)
    scores = confusion.by_class()
    shares = Heat(np.array(list(scores.values())).T, Ramp(0, 1, tr("Score"), "pale", ".0%"), ".1%")
    return (
        Chart([count_heat(confusion.counts, pick)], Axis(tr("Predicted class"), names=levels), classes),
        Chart([shares], Axis(names=list(scores)), classes, weight=0.75),
    )


def predicted_chart(predictions: Predictions, candidate: int = 0, pick: Callable[[int], Effect] | None = None) -> Chart:
    """Of a numeric target, against the observed values. `pick` takes a row number."""
    rows = predictions.kept_rows
    truth = predictions.truth[: len(rows)]
    name = predictions.space.target.name
    picked = (lambda index: pick(int(rows[index]))) if pick else None
    points = Points(np.column_stack([truth, predictions.predicted[:, candidate]]), rows=rows, pick=picked)
    ends = np.array(extent(truth))
    same = Line(ends, ends, style.SOFT, width=style.THIN, dashed=True, decor=True)
    return Chart([same, points], Axis(name), Axis(tr("Predicted {name}", name=name)))


def residuals_chart(predictions: Predictions, candidate: int = 0) -> Chart:
    rows = predictions.kept_rows
    predicted = predictions.predicted[:, candidate]
    points = Points(np.column_stack([predicted, predictions.truth[: len(rows)] - predicted]), rows=rows)
    x = Axis(tr("Predicted {name}", name=predictions.space.target.name))
    return Chart([Rule(0, level=True), points], x, Axis(tr("Observed less predicted")))


def mistakes_chart(
    space: Space,
    predictions: Predictions,
    progress: Progress,
    candidate: int = 0,
    pick: Callable[[int], Effect] | None = None,
) -> Chart:
    """The rows that were got wrong: as images, or ringed among the others. `pick` takes a row number."""
    data = space.data
    is_wrong = predictions.predicted[:, candidate] != predictions.truth
    title = tr("{n:,} {n:mistake|mistakes}", n=int(is_wrong.sum()))
    is_wrong &= ~data.left_out[predictions.rows]  # rows that are set aside have no place in the space
    rows = predictions.rows[is_wrong]
    called = predictions.predicted[is_wrong, candidate]
    picked = (lambda index: pick(int(rows[index]))) if pick else None

    def caption(index: int) -> str:
        return f"{brief(space.target.text(rows[index]))} → {brief(space.target.levels[called[index]])}"

    if data.images is not None and len(rows):
        shown = rows[:MOST_MISTAKES]
        if len(shown) < len(rows):
            title += tr("; the first {n}", n=len(shown))
        return row_gallery(data, shown, list(map(caption, range(len(shown)))), title, pick=picked)
    xy = space.plane(progress).xy
    points = coloured(xy, space.all_rows, space.target, faint=True, size=style.SMALL)
    rings = Points(
        xy[space.indices_of(rows)], style.INK, rows=rows, marker="ring", hover=caption, pick=picked, size=style.SMALL
    )
    return plane_chart(space, [points, rings], title=title)


def predict_button(result: Predictor) -> Button:
    analysis = result.analysis
    assert isinstance(analysis, Analysis)
    readouts = {name: getattr(analysis, name) for name in analysis.readouts()}  # an option may have set one

    def choose_model(work: Work) -> Work:
        return work.with_settings(analysis.name, readouts).with_settings("predict", {"model": analysis.name})

    return Button(tr("Predict a file…"), PredictFile(choose_model))
