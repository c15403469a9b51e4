"""The tube of a support vector regression, over one column."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from foldgui.analyses.result import Result
from foldgui.analyses.svm import SupportOnly, Svm, is_regression
from foldgui.base.problem import Notes
from foldgui.base.progress import Progress
from foldgui.base.settings import setting, specs
from foldgui.base.text import mark, tr
from foldgui.data.dataset import Dataset
from foldgui.data.matrix import n_encoded
from foldgui.methods.space import Space
from foldgui.methods.svm import SvrModel
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.panels import maps
from foldgui.views.picture import Area, Axis, Chart, Layer, Line, Points, Range, extent
from foldgui.views.scene import Query, Scene, number_columns

CURVE_POINTS = 400  # about one for every two pixels


def _only_for_classes(name: str) -> Any:
    """An option of the maps, hidden where a tube is drawn instead."""
    spec = specs(maps.PlaneOptions)[name]

    def needs(data: Dataset) -> bool:
        return not is_regression(data) and (spec.needs is None or spec.needs(data))

    return field(default=spec.default, metadata={"spec": replace(spec, needs=needs)})


def _has_columns_to_choose(data: Dataset) -> bool:
    """A pixel alone says little, and a step along the rows needs all the columns."""
    return len(data.features) > 1 and bool(number_columns(data)) and not data.image_shape and not data.preprocessing


@dataclass(frozen=True, kw_only=True)
class TubeOptions(maps.PlaneOptions):
    plane: str = _only_for_classes("plane")
    column_x: str | None = _only_for_classes("column_x")
    column_y: str | None = _only_for_classes("column_y")
    column: str | None = setting(
        None,
        mark("Across"),
        mark("The column to use."),
        offer=number_columns,
        needs=lambda data: is_regression(data) and _has_columns_to_choose(data),
    )


def is_full_model(work: Work) -> bool:
    """If not, the tube is of a model that was made for the picture."""
    return 1 in (n_encoded(work.data.features), work.fold.fold)


def drawn_query(analysis: Svm | SupportOnly, work: Work, options: TubeOptions) -> Query:
    """The model that can be drawn as a curve."""
    if is_full_model(work):
        return Query(analysis, work.data)
    if not _has_columns_to_choose(work.data):
        return Query(replace(analysis, fold=1), work.data)
    offered = number_columns(work.data)
    name = options.column if options.column in offered else next(iter(offered))
    return maps.columns_query(analysis, work.data, [str(name)])


def drawn_remark(work: Work) -> str:
    if is_full_model(work):
        return ""
    if _has_columns_to_choose(work.data):
        return tr("This model was fitted anew on the one column that is drawn.")
    return tr("This model was fitted anew on the one component that is drawn.")


def drawn_notes(scene: Scene[Result, TubeOptions]) -> Notes:
    """What was done only for the picture is told of in the remark, and is not the user's to undo."""
    if is_full_model(scene.work):
        return scene.result.notes
    done = "unused_columns" if _has_columns_to_choose(scene.data) else "folded"
    return tuple(note for note in scene.result.notes if note.name != done)


def chart(
    space: Space,
    model: SvrModel,
    progress: Progress,
    only: np.ndarray | None = None,
    title: str = "",
) -> Chart:
    """Of a space with one column, in the table's units. It shows all rows, or `only` some by their indices."""
    shown = space if space.fold else space.filled
    xy = np.column_stack([np.concatenate([shown.x, shown.test_x]), space.truth(space.all_rows)])
    xs = np.linspace(*extent(xy[:, 0]), CURVE_POINTS)
    curve = model.predict(xs[:, None] if space.fold else space.from_units(xs[:, None]), progress)
    low = curve - model.half_width
    high = curve + model.half_width

    def hover(index: int) -> str:
        (predicted,) = model.predict(space.vectors(np.array([index])))
        return tr(
            "Observed less predicted: {residual:.3g}\nWeight α − α*: {weight:.4g}",
            residual=xy[index, 1] - predicted,
            weight=model.alphas[index] if index < len(space.x) else 0,
        )

    layers: list[Layer] = [Area.band(xs, low, high, style.SECOND, opacity=style.REGION, name=tr("Tube, ±ε"))]
    if only is None:
        layers.append(Points(xy, style.MAIN, rows=space.all_rows, hover=hover))
        if len(model.support):
            layers.append(maps.support_rings(xy[model.support], tr("Support vector")))
    else:
        layers.append(Points(xy[only], style.MAIN, rows=space.all_rows[only]))
    rims = [np.column_stack([xs, low]), np.column_stack([xs, high])]
    layers.append(Line.through(rims, style.SECOND, width=style.THIN, dashed=True))
    layers.append(Line(xs, curve, style.SECOND, tr("Predicted {name}", name=space.target.name), style.BOLD))
    # The axes are those of the rows, so that they stand still while a slider moves the tube.
    return Chart(layers, Axis(shown.names[0], _span(xy[:, 0])), Axis(space.target.name, _span(xy[:, 1])), title)


def _span(values: np.ndarray) -> Range:
    """Their extent with some room, in a unit of any size."""
    low, high = extent(values)
    room = (high - low or abs(high) or 1) * (maps.ROOM - 1) / 2
    return low - room, high + room
