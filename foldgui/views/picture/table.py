"""The numbers behind a picture, as one table."""

from collections.abc import Sequence

import numpy as np

from foldgui.analyses.result import Table
from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset
from foldgui.views.picture.chart import Chart, Picture
from foldgui.views.picture.layer import Numbers

NO_ROW = -1


def numbers_behind(picture: Picture) -> Table:
    """The picture's own table; or else its charts' numbers, one point to a row."""
    if picture.table:
        return picture.table
    parts: list[Numbers] = []
    chart_names: list[str] = []  # one for each part
    for chart in picture.charts:
        for layer in chart.layers:
            if len(picture.charts) == 1 and (table := layer.own_table(chart.x, chart.y)):
                return table
            if numbers := layer.numbers(chart.x, chart.y):
                parts.append(numbers)
                chart_names.append(_name_of(chart))
    if not parts:
        raise Problem("no_numbers", "This view has no numbers to save.")
    return _stacked(parts, chart_names, picture)


def _name_of(chart: Chart) -> str:
    return chart.title or " / ".join(label for label in (chart.x.label, chart.y.label) if label)


def _stacked(parts: Sequence[Numbers], chart_names: Sequence[str], picture: Picture) -> Table:
    """The parts one below the other, without the columns that none of them fills."""

    def column(cells: Sequence[object], dtype: type) -> np.ndarray:
        """`cells` has for each part a (points,) array, or one value for all its points."""
        return np.concatenate([np.broadcast_to(np.array(cell, dtype), len(part.x)) for cell, part in zip(cells, parts)])

    table: Table = []
    if len(picture.charts) == 1:
        x_name = picture.charts[0].x.label or "x"
        y_name = picture.charts[0].y.label or "y"
    else:
        x_name, y_name = "x", "y"
        table.append((tr("Chart"), column(chart_names, object)))
    rows = column([NO_ROW if part.rows is None else part.rows for part in parts], int)
    if picture.data is not None and (rows >= 0).any():
        table += _row_columns(picture.data, rows)
    table.append((tr("Series"), column([part.series for part in parts], object)))
    table.append((x_name, column([part.x for part in parts], float)))
    table.append((y_name, column([part.y for part in parts], float)))
    values = column([np.nan if part.values is None else part.values for part in parts], float)
    if np.isfinite(values).any():
        table.append((tr("Value"), values))
    return table


def _row_columns(data: Dataset, rows: np.ndarray) -> Table:
    """The number and the IDs of each of `rows`, left empty for a point that is no row."""
    known = rows >= 0
    table: Table = [(tr("Row"), np.where(known, rows + 1, np.nan))]
    for column in data.ids:
        empty = np.nan if column.kind == "number" else ""
        table.append((column.name, np.where(known, column.labels(rows), empty)))
    return table
