"""Rows that are put, moved and erased by hand. A position gives one value for each feature."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldgui.base.text import tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset, Defaults

_SIDE = 28  # of an MNIST image, in pixels
_PEN_REACH = 1.8  # ink is full to 0.8 pixels from a stroke and gone at 1.8, so a line is about 2.5 wide
_STROKE_SPAN = 17.5  # which, with the width of the line, fills MNIST's box of 20


def blank() -> Dataset:
    features = [column.as_role("feature") for column in Column.of_block(["x1", "x2"], np.zeros((0, 2)))]
    target = replace(Column.of_codes("class", np.zeros(0), ["A", "B"]), role="target")
    return Dataset.of_columns(tr("Painted data"), [*features, target], defaults=Defaults(scale="none"), is_painted=True)


def is_paintable(data: Dataset) -> bool:
    """Whether a point in a plane says all about a row."""
    plain = all(column.kind == "number" and column.log_shift is None for column in data.features)
    return (
        plain
        and not data.preprocessing
        and len(data.features) == 2
        and (data.target is None or data.target.kind == "category")
    )


def with_point(data: Dataset, position: Sequence[float], label: str) -> Dataset:
    """A new training row. A label that is not yet a class becomes the last one."""
    values = dict(zip(data.features, position))

    def longer(column: Column) -> Column:
        if column.kind == "number":
            return replace(column, block=np.append(column.values, values.get(column, np.nan))[:, None], slot=0)
        levels = column.levels
        code = -1
        if column is data.target:
            levels = levels if label in levels else (*levels, label)
            code = levels.index(label)
        return replace(column, block=np.append(column.values, np.int32(code))[:, None], levels=levels)

    columns = tuple(map(longer, data.columns))
    return replace(data, columns=columns, test=np.append(data.test, False), left_out=np.append(data.left_out, False))


def with_moved(data: Dataset, row: int, position: Sequence[float]) -> Dataset:
    moved = []
    for column, value in zip(data.features, position):
        values = column.values.astype(np.float64)
        values[row] = value
        moved.append(replace(column, block=values[:, None], slot=0))
    return data.with_columns(moved)


def erased(data: Dataset, rows: np.ndarray) -> Dataset:
    """Painted rows are gone; rows from a file are only left out."""
    if not data.is_painted:
        return data.leaving_out(rows)
    return data.taken(np.delete(np.arange(len(data)), rows))


def digit(strokes: Sequence[Sequence[Sequence[float]]]) -> np.ndarray:
    """An image as MNIST has its digits, (28, 28) of bytes: fitted into 20 × 20, with the centre of mass in the middle.

    Each stroke has shape (points, 2), with y upwards.
    """
    lines = [np.array(stroke, np.float64) * (1, -1) for stroke in strokes]
    corners = np.concatenate(lines)
    scale = _STROKE_SPAN / (np.ptp(corners, axis=0).max() or 1)
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    points = (np.concatenate([_along(line) for line in lines]) - middle) * scale + (_SIDE - 1) / 2
    points = np.unique(points.round(1), axis=0)
    pixels = np.stack(np.meshgrid(np.arange(_SIDE), np.arange(_SIDE)), axis=-1).reshape(-1, 2)
    ink = _ink(pixels, points)
    centre_of_mass = ink @ pixels / ink.sum()
    ink = _ink(pixels, points + np.round(_SIDE / 2 - centre_of_mass))
    return (ink * 255).round().astype(np.uint8).reshape(_SIDE, _SIDE)


def _along(line: np.ndarray) -> np.ndarray:
    """The first point of `line`, (points, 2), and twelve on each of its segments."""
    steps = np.linspace(0, 1, 12)[:, None, None]
    between = line[:-1] + steps * np.diff(line, axis=0)
    return np.concatenate([line[:1], between.reshape(-1, 2)])


def _ink(pixels: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(pixels,) from 0 to 1, by the distance from each of `pixels`, (pixels, 2), to the nearest of `points`."""
    distances = np.linalg.norm(pixels[:, None] - points, axis=2).min(axis=1)
    return np.clip(_PEN_REACH - distances, 0, 1)
