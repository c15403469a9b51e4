"""Layers and charts that several panels use."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from foldgui.analyses.new_rows import predicted_rows
from foldgui.analyses.scoring import class_table, confusion
from foldgui.analyses.space import Space
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import brief, tr
from foldgui.data import painting
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.views.effects import Change, Effect, Predict, Select
from foldgui.views.picture import Axis, Bars, Button, Chart, Gallery, Heat, Layer, Line, Points, Ramp, extent

MOST_IMAGES = 60


def coloured(xy: np.ndarray, rows: np.ndarray, by: Column | None, **style: Any) -> Points:
    """Rows as points, coloured by a column."""
    if by is None:
        return Points(xy, 0, rows=rows, **style)
    values = by.values[rows]
    if by.kind == "number":
        return Points(xy, values.astype(np.float64), rows=rows, ramp=Ramp(*extent(by.values), by.name), **style)
    return Points(xy, values, by.levels, rows, **style)


def plane_points(space: Space, progress: Progress, **style: Any) -> Points:
    return coloured(space.plane(progress).xy, space.all_rows, space.data.target, **style)


def plane_chart(
    space: Space, layers: Sequence[Layer], spans: Any = (None, None), paint: bool = False, **style: Any
) -> Chart:
    """A chart over the space's plane. With `paint`, rows can be put and moved on it where that makes sense."""
    plane, own = space.plane(), space.fold is None and space.x.shape[1] <= 2
    scaled = own and space.prepared.scaling.centre is not None
    x, y = (tr("{name} (scaled)", name=label) if scaled and label else label for label in plane.labels)

    def values(across: float, up: float) -> Sequence[float]:
        return space.to_units(np.array([[across, up]]))[0].tolist()

    # Columns in units of their own would be squashed flat by equal axes.
    widths = np.ptp(plane.xy[:: max(len(plane.xy) // 2000, 1)], axis=0)
    equal = spans[0] is None and widths.max() <= 8 * widths.min()
    painter = values if paint and own and painting.is_paintable(space.data) else None
    return Chart(layers, Axis(x, spans[0]), Axis(y, spans[1]), equal=equal, paint=painter, **style)


def place_of(space: Space, row: int) -> int:
    """A row's place in `space.all_rows`."""
    if not len(places := np.flatnonzero(space.all_rows == row)):
        raise Problem("no_such_row", "Row {n:,} does not take part. Choose another.", n=row + 1)
    return int(places[0])


def spokes_chart(space: Space, place: int, found: np.ndarray, progress: Progress) -> Chart:
    """One row, ringed, with a line to each of its neighbours. A click on another row turns to that."""
    points = plane_points(space, progress, pick=lambda at: Change({"row": int(space.all_rows[at]) + 1}))
    spokes = Line.through(np.stack(np.broadcast_arrays(points.xy[place], points.xy[found]), axis=1), width=1)
    return plane_chart(space, [spokes, points, Points(points.xy[[place]], "ink", marker="ring", size=1.4)])


def plane_remark(space: Space) -> str:
    """Says that the picture is flat though the work was not."""
    if space.x.shape[1] <= 2:
        return ""
    return " " + tr(
        "Computed in all {n:,} columns, and drawn in the plane of the first two components.", n=space.x.shape[1]
    )


def as_images(data: Dataset, values: np.ndarray) -> np.ndarray | None:
    """Rows of feature values as pictures, if the features are just the pixels."""
    if data.images is None or values.shape[1] != np.prod(data.images.shape[1:]):
        return None
    return values.reshape(len(values), *data.images.shape[1:])


def like_pixels(data: Dataset, images: np.ndarray) -> np.ndarray:
    """Computed pictures, kept within the range of the real ones."""
    assert data.images is not None
    return images.clip(data.images[:100].min(), data.images[:100].max())


def row_gallery(data: Dataset, rows: np.ndarray, captions: Sequence[str] = (), title: str = "", **style: Any) -> Chart:
    assert data.images is not None
    return Chart([Gallery(data.images[rows], captions, rows, **style)], title=title, bare=True)


def histogram(values: np.ndarray, bins: Any = 40, span: Any = None, share: bool = False, **style: Any) -> Bars:
    """With `share`, the bars' heights are shares of all values."""
    low, high = span or extent(values)
    edges = (
        np.linspace(low, high, bins + 1)
        if high - low > 1e-9 * abs(high)
        else low + np.linspace(-1, 1, bins + 1) * (abs(low) or 1)
    )
    counts = np.histogram(values, edges)[0] / (len(values) if share else 1)
    return Bars((edges[1:] + edges[:-1]) / 2, counts, (edges[1] - edges[0]) * 0.92, **style)


def strongest(values: np.ndarray, names: Sequence[str], label: str, title: str = "", most: int = 15) -> Chart:
    """Sideways bars of the values that are largest in size."""
    top = np.argsort(-np.abs(values), kind="stable")[:most]
    bars = Bars(np.arange(len(top)), values[top], 0.7, np.where(values[top] < 0, 1, 0), sideways=True)
    return Chart([bars], Axis(label), Axis(names=[names[place] for place in top], flipped=True), title)


def confusion_charts(space: Space, rows: np.ndarray, predicted: np.ndarray) -> tuple[Chart, Chart]:
    """The confusion matrix, whose cells select their rows, and the scores of each class."""
    levels, truth = space.target.levels, space.target.values[rows]
    counts = confusion(truth, predicted, len(levels))

    def pick(real: int, called: int) -> Effect:
        return Select(rows[(truth == real) & (predicted == called)])

    classes = Axis(tr("True class"), names=levels, flipped=True)
    cells = Heat(counts, Ramp(0, counts.max(), tr("Rows"), "pale", "d"), "d", pick=pick)
    scores = class_table(counts, levels)[2:]
    shares = Heat(np.array([values for _, values in scores]).T, Ramp(0, 1, tr("Score"), "pale", ".0%"), ".1%")
    return (
        Chart([cells], Axis(tr("Predicted class"), names=levels), classes),
        Chart([shares], Axis(names=[name for name, _ in scores]), classes, weight=0.75),
    )


def mistakes_chart(
    progress: Progress,
    space: Space,
    rows: np.ndarray,
    predicted: np.ndarray,
    pick: Callable[[int], Effect] | None = None,
) -> Chart:
    """The rows that were got wrong: as images, or ringed among the others. `pick` takes a row number."""
    data, levels = space.data, space.target.levels
    wrong = np.flatnonzero(predicted != space.target.values[rows])
    title = tr("{n:,} {n:mistake|mistakes}", n=len(wrong))
    picked = (lambda place: pick(int(rows[wrong[place]]))) if pick else None

    def caption(place: int) -> str:
        return f"{brief(space.target.text(rows[wrong[place]]))} → {brief(levels[predicted[wrong[place]]])}"

    if data.images is not None and len(wrong):
        shown = min(len(wrong), 32)
        title += "" if shown == len(wrong) else tr("; the first {n}", n=shown)
        return row_gallery(data, rows[wrong[:shown]], list(map(caption, range(shown))), title, pick=picked)
    points, places = plane_points(space, progress, faint=True, size=0.8), np.zeros(len(data), int)
    places[space.all_rows] = np.arange(len(space.all_rows))
    rings = Points(
        points.xy[places[rows[wrong]]], "ink", rows=rows[wrong], marker="ring", hover=caption, pick=picked, size=0.8
    )
    return plane_chart(space, [points, rings], title=title)


def predict_button(space: Space, predict: Callable[[np.ndarray, Progress], np.ndarray]) -> Button:
    """`predict` gives codes or amounts for rows of the space."""

    return Button(tr("Predict a file…"), Predict(partial(predicted_rows, space, predict)))
