"""From a table to the matrix that an analysis sees. All that is fitted is fitted on training rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import listing, mark
from foldgui.base.threads import for_each, row_spans, serial_blas
from foldgui.data.arrays import may_have_gaps, mostly_empty
from foldgui.data.column import Column, number_matrix
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.scaling import Scaling, constant_columns
from foldgui.data.splits import Units

MOST_DROPPED = 0.1  # the share of rows that gaps may cost before they are filled instead
SCALED = {
    "standard": mark("Standardised."),
    "range": mark("Scaled to the range 0 to 1."),
    "none": mark("Not scaled."),
}


@dataclass(frozen=True, eq=False)
class Prepared:
    """Training and test rows as matrices, with the recipe that made them."""

    data: Dataset
    names: tuple[str, ...]  # of the matrix columns; a category has one for each level
    rows: np.ndarray  # the row numbers of `x`
    x: np.ndarray
    test_rows: np.ndarray
    test_x: np.ndarray
    scaling: Scaling
    notes: Notes

    @cached_property
    def units(self) -> Units:
        """Of the training rows."""
        return self.data.units(self.rows)

    def matrix_of(self, other: Dataset) -> np.ndarray:
        """Every row of another table, prepared as the training rows were. Gaps are filled."""
        return self.scaling.apply(_encoded(self.data.features, self.data.matched(other)))

    def unscaled(self, rows: np.ndarray) -> np.ndarray:
        """Some rows with their gaps filled, in the units of the table."""
        return self.scaling.filled(_take(_encoded(self.data.features, self.data), rows))

    def as_dataset(self, name: str, x: np.ndarray, target: np.ndarray | None) -> Dataset:
        """Rows of the prepared kind as a table in the original units. `target` holds codes or amounts."""
        values, features = self.scaling.undo(x), self.data.features
        block = None if self.data.images is None else features[0].block
        if block is not None and block.dtype == np.uint8:
            values = values.round().clip(0, 255).astype(np.uint8)
        values, columns, place = np.array(values), [], 0
        for feature in features:
            if feature.kind != "number":
                codes = values[:, place : place + len(feature.levels)].argmax(axis=1)
                columns.append(replace(feature, block=codes.astype(np.int32)[:, None], slot=0))
            else:
                if feature.log_shift is not None:
                    values[:, place] = np.maximum(10 ** values[:, place] - feature.log_shift, 0)
                columns.append(replace(feature, block=values, slot=place))
            place += max(len(feature.levels), 1)
        if target is not None and self.data.target:
            columns.append(replace(self.data.target, block=target[:, None], slot=0))
        shape = self.data.image_shape if block is not None and block.shape[1] == place else None
        return Dataset.of_columns(name, columns, image_shape=shape, hints=self.data.hints)


@serial_blas()
def prepare(data: Dataset, scale: str, *, needs_target: bool = False, progress: Progress = silent) -> Prepared:
    if not data.features:
        raise Problem("no_features", "There are no features. Give a column of numbers the role Feature.")
    notes: list[Problem] = []
    usable = ~data.left_out
    if n := int(data.left_out.sum()):
        notes.append(Problem("rows_left_out", "{n:,} {n:row|rows} left out by choice.", n=n))
    if needs_target:
        usable = _with_target(data, usable, notes)
    if empty := mostly_empty([c for c in data.columns if c.role == "ignored" and c.kind == "number"]):
        names = listing(column.name for column in empty)
        notes.append(Problem("empty_columns", "Ignored as mostly empty: {names}.", names=names))

    raw = _encoded(data.features, data)
    usable, filling = _settle_gaps(data, raw, usable, notes)
    rows, test_rows = np.flatnonzero(usable & ~data.test), np.flatnonzero(usable & data.test)
    if len(rows) == 0:
        raise Problem("no_rows", "No training rows are left. Bring rows back, or fill their gaps.")

    if scale == "auto":
        scale = data.hints.get("scale", "none" if data.image_shape else "standard")
    train = _take(raw, rows, stage(progress, 0, 0))
    scaling = Scaling.fit(train, scale, filling, stage(progress, 0, 0.5))
    x = scaling.apply(train, stage(progress, 0.5, 1), complete=not filling)
    test_x = scaling.apply(_take(raw, test_rows, stage(progress, 1, 1)), stage(progress, 1, 1), complete=not filling)
    matrix_names = _names(data.features)
    if not data.image_shape and len(rows) > 1 and len(constant := constant_columns(x)):
        names = listing(matrix_names[place] for place in constant)
        notes.append(Problem("constant_columns", "Constant, so of no use: {names}.", names=names))
    notes.insert(0, Problem(f"scale_{scale}", SCALED[scale]))
    if needs_target and data.ids and (name := data.units(rows).name):
        notes.append(_group_note(data.column(name), rows, test_rows))
    return Prepared(data, matrix_names, rows, x, test_rows, test_x, scaling, tuple(notes))


def _group_note(column: Column, rows: np.ndarray, test_rows: np.ndarray) -> Problem:
    if n := int(np.sum(np.isin(column.values[test_rows], column.values[rows]) & ~column.gaps[test_rows])):
        return Problem(
            "shared_groups",
            "{n:,} test {n:row shares its|rows share their} {name} with training rows, which flatters the test score.",
            n=n,
            name=column.name,
        )
    return Problem("grouped", "Rows with the same {name} stay together in every split.", name=column.name)


def _with_target(data: Dataset, usable: np.ndarray, notes: list[Problem]) -> np.ndarray:
    if data.target is None:
        raise Problem("no_target", "There is nothing to predict. Give one column the role Target.")
    unlabelled = data.target.gaps & usable
    if n := int(unlabelled.sum()):
        notes.append(Problem("no_target_value", "{n:,} {n:row|rows} with no target value left out.", n=n))
    return usable & ~unlabelled


def _settle_gaps(data: Dataset, raw: np.ndarray, usable: np.ndarray, notes: list[Problem]) -> tuple[np.ndarray, bool]:
    """The rows that stay, and whether any gap is left to fill."""
    suspect = may_have_gaps(raw)
    if not suspect.any():
        return usable, False
    part = raw if suspect.all() else raw[:, suspect]
    incomplete = ~np.isfinite(part).all(axis=1) & usable
    if n := int(np.isinf(part).sum(axis=1)[usable].sum()):
        notes.append(Problem("infinite_values", "{n:,} infinite {n:value|values} treated as gaps.", n=n))
    dropped = np.zeros(len(data), bool)
    for side in (~data.test, data.test):  # each on its own, so that test rows never decide what is fitted
        cheap = incomplete[side].sum() <= MOST_DROPPED * usable[side].sum()
        if data.gap_rule == "drop" or (data.gap_rule == "auto" and cheap):
            dropped |= incomplete & side
    if n := int(dropped.sum()):
        notes.append(Problem("gaps_dropped", "{n:,} {n:row|rows} with gaps left out.", n=n))
    if n := int((incomplete & ~dropped).sum()):
        notes.append(Problem("gaps_filled", "Gaps in {n:,} {n:row|rows} filled with the training means.", n=n))
    return usable & ~dropped, n > 0


def _take(x: np.ndarray, rows: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """`x[rows]` for ascending rows, without a copy when they are one run."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
        return x[rows[0] : rows[-1] + 1]
    taken = np.empty((len(rows), x.shape[1]), x.dtype)
    for_each(lambda span: np.copyto(taken[span], x[rows[span]]), row_spans(taken.shape), progress)
    return taken


def _names(features: Sequence[Column]) -> tuple[str, ...]:
    names = []
    for column in features:
        if column.kind != "number":
            names += [f"{column.name}={level}" for level in column.levels]
        elif column.log_shift is None:
            names.append(column.name)
        else:
            names.append(f"log10({column.name}{' + 1' if column.log_shift else ''})")
    return tuple(names)


def _encoded(features: Sequence[Column], data: Dataset) -> np.ndarray:
    """The columns of `data` that bear the names of `features`, logged and one-hot as those are."""
    columns = features
    if features is not data.features:
        found = (data.column(feature.name) for feature in features)
        columns = [c if c.kind == f.kind else c.as_kind(f.kind) for c, f in zip(found, features)]
    if all(feature.kind == "number" and feature.log_shift is None for feature in features):
        return number_matrix(columns)
    check_cells(len(data), sum(max(len(feature.levels), 1) for feature in features))
    parts = []
    for feature, column in zip(features, columns):
        if feature.kind != "number":
            one_hot = column.codes_in(feature.levels)[:, None] == np.arange(len(feature.levels))
            parts.append(np.where(column.gaps[:, None], np.nan, one_hot))
        elif feature.log_shift is None:
            parts.append(column.values)
        else:
            shifted = column.values.astype(np.float64) + feature.log_shift
            parts.append(np.log10(np.where(shifted > 0, shifted, np.nan)))
    return np.column_stack(parts)
