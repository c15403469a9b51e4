"""Rows that are put, moved and erased by hand. A place gives one value for each feature."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldgui.base.text import tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset


def blank() -> Dataset:
    features = [column.as_role("feature") for column in Column.of_block(["x1", "x2"], np.zeros((0, 2)))]
    target = replace(Column.of_codes("class", np.zeros(0), ["A", "B"]), role="target")
    return Dataset.of_columns(tr("Painted data"), [*features, target], hints={"scale": "none", "painted": True})


def is_paintable(data: Dataset) -> bool:
    """Whether a point in a plane says all about a row."""
    plain = all(column.kind == "number" and column.log_shift is None for column in data.features)
    return plain and len(data.features) == 2 and (data.target is None or data.target.kind == "category")


def with_point(data: Dataset, place: Sequence[float], label: str) -> Dataset:
    """A new training row. A label that is not yet a class becomes the last one."""
    values = dict(zip(data.features, place))

    def longer(column: Column) -> Column:
        if column.kind == "number":
            return replace(column, block=np.append(column.values, values.get(column, np.nan))[:, None], slot=0)
        levels, code = column.levels, -1
        if column is data.target:
            levels = levels if label in levels else (*levels, label)
            code = levels.index(label)
        return replace(column, block=np.append(column.values, np.int32(code))[:, None], levels=levels)

    columns = tuple(map(longer, data.columns))
    return replace(data, columns=columns, test=np.append(data.test, False), left_out=np.append(data.left_out, False))


def with_moved(data: Dataset, row: int, place: Sequence[float]) -> Dataset:
    moved = []
    for column, value in zip(data.features, place):
        values = column.values.astype(np.float64)
        values[row] = value
        moved.append(replace(column, block=values[:, None], slot=0))
    return data.with_columns(moved)


def erased(data: Dataset, rows: np.ndarray) -> Dataset:
    """Painted rows are gone; rows from a file are only left out."""
    if not data.hints.get("painted"):
        return data.leaving_out(rows)
    columns = tuple(replace(c, block=np.delete(c.values, rows)[:, None], slot=0) for c in data.columns)
    return replace(data, columns=columns, test=np.delete(data.test, rows), left_out=np.delete(data.left_out, rows))


def digit(strokes: Sequence[Sequence[Sequence[float]]]) -> np.ndarray:
    """Strokes, y upwards, as MNIST has its digits: fitted into 20 × 20, with the centre of mass amid 28 × 28."""
    lines = [np.array(stroke, np.float64) * (1, -1) for stroke in strokes]
    every = np.concatenate(lines)
    scale = 17.5 / (np.ptp(every, axis=0).max() or 1)
    steps = np.linspace(0, 1, 12)[:, None, None]
    dense = [line[:1] for line in lines] + [
        (line[:-1] + steps * np.diff(line, axis=0)).reshape(-1, 2) for line in lines
    ]
    points = (np.concatenate(dense) - (every.min(axis=0) + every.max(axis=0)) / 2) * scale + 13.5
    points = np.unique(points.round(1), axis=0)
    pixels = np.stack(np.meshgrid(np.arange(28), np.arange(28)), axis=-1).reshape(-1, 2)
    for _ in range(2):  # the first pass finds the centre of mass
        ink = np.clip(1.8 - np.linalg.norm(pixels[:, None] - points, axis=2).min(axis=1), 0, 1)
        points = points + np.round(14 - ink @ pixels / ink.sum())
    return (ink * 255).round().astype(np.uint8).reshape(28, 28)
