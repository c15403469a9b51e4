"""A table's own steps of preparation, fitted on its training rows."""

from dataclasses import dataclass, replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import tr
from foldgui.base.threads import for_each, row_spans
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.matrix import TableMatrix
from foldgui.data.preparation import Prepare
from foldgui.methods.scaling import Filling


@dataclass(frozen=True, eq=False)
class _Preparer:
    filling: Filling  # first, as a gap would spread along its row
    is_number: np.ndarray  # (columns,); the indicators of categories are left alone
    steps: list[Prepare]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        x = np.array(self.filling.transform(x), np.float64)
        for step in self.steps if len(x) else ():
            x[:, self.is_number] = step(x[:, self.is_number])
        return x


def prepared(table: TableMatrix, progress: Progress) -> TableMatrix:
    """What analyses then call the table's units are the prepared values."""
    steps = table.data.preprocessing
    is_number = np.ones(len(table.names), bool)
    for indicators in table.categories:
        is_number[indicators] = False
    if not steps or not is_number.any():
        return table
    preparer = _Preparer(Filling(names=table.names, table=table), is_number, [])
    x = preparer(table.x)
    numbers = x if is_number.all() else x[:, is_number]
    for done, step in enumerate(steps):
        preparer.steps.append(step.fitted(numbers))
        _apply(preparer.steps[-1], numbers, stage(progress, done / len(steps), (done + 1) / len(steps)))
    x[:, is_number] = numbers
    note = Problem("prepared", "Prepared: {steps}.", steps=tr("; ").join(tr(step.title) for step in steps))
    test_x = preparer(table.test_x)
    return replace(table, x=x, test_x=test_x, has_gaps=False, prepare=preparer, notes=(note, *table.notes))


def _apply(prepare: Prepare, x: np.ndarray, progress: Progress) -> None:
    for_each(lambda span: np.copyto(x[span], prepare(x[span])), row_spans(x.shape), progress)


def baked(table: TableMatrix) -> Dataset:
    """The data with their prepared values in the place of the raw ones, to go with rows that are made from those."""
    data = table.data
    if not data.preprocessing:
        return data
    x = table.encoded(data)
    starts = np.cumsum([0, *(max(len(column.levels), 1) for column in data.features)])
    numbers = [
        Column(column.name, "number", x, int(start), role="feature")
        for column, start in zip(data.features, starts)
        if column.kind == "number"
    ]
    return replace(data.with_columns(numbers), preprocessing=(), image_shape=None)
