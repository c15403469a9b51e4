"""From a table to a matrix of numbers: which rows take part, logarithms, and indicators for categories.

Only the value that a logged zero takes is fitted here. Gaps that are to be filled stay NaN; filling and
scaling are steps, in `methods`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldgui.base.problem import Notes, Problem, Reply
from foldgui.base.progress import Progress, silent
from foldgui.base.text import listing, mark
from foldgui.base.threads import for_each, row_spans
from foldgui.data.agreement import agreement_within
from foldgui.data.arrays import may_have_gaps, mostly_empty
from foldgui.data.column import Column, number_matrix
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.preparation import Prepare
from foldgui.data.splits import Groups

LOW_RULES = ("half-minimum", "zero")  # for gaps that mean that nothing was found
MOST_OFFERED_LEVELS = 50  # of an unused category that one click makes a feature
MOST_DROPPED = 0.1  # the share of rows that gaps may cost before they are filled instead


@dataclass(frozen=True, eq=False)
class TableMatrix:
    data: Dataset
    names: tuple[str, ...]  # of the columns of `x`; a category has one for each level
    rows: np.ndarray  # the row numbers of `x`
    x: np.ndarray  # (training rows, columns)
    test_rows: np.ndarray
    test_x: np.ndarray
    has_gaps: bool  # in `x` or `test_x`
    zeros: Mapping[str, float]  # what a zero counts as, in each logged feature
    notes: Notes
    prepare: Prepare = lambda x: x  # the data's steps of preparation, once they are fitted

    @cached_property
    def validated_rows(self) -> np.ndarray:
        """The training rows, and those that are set aside from the fitting but still scored."""
        aside = np.array([*self.data.odd_rows, *self.data.doubted_rows], int)
        if not len(aside) or self.data.target is None:
            return self.rows
        return np.union1d(self.rows, aside[~self.data.target.gaps[aside]])

    @cached_property
    def groups(self) -> Groups:
        """Of `validated_rows`."""
        return self.data.relations.groups(self.validated_rows)

    @cached_property
    def test_groups(self) -> Groups:
        return self.data.relations.groups(self.test_rows)

    def low_fills(self) -> np.ndarray:
        """What a gap becomes in each column of `x` under a rule that fills low, (columns,); NaN for the mean.

        Half the least value means nothing in a category, or in a column that has negative values.
        """
        fills = np.full(len(self.names), np.nan)
        if self.data.gap_rule not in LOW_RULES:
            return fills
        starts = np.cumsum([0, *(n_encoded([feature]) for feature in self.data.features)])
        for start, feature in zip(starts, self.data.features):
            if feature.kind != "number":
                continue
            values = feature.values[self.rows]
            if self.data.gap_rule == "half-minimum" and np.any(values < 0):
                continue
            fill = _half_least(values) if self.data.gap_rule == "half-minimum" else 0.0
            if feature.log_shift is not None:
                fill = np.log10(fill + feature.log_shift or self.zeros[feature.name])
            fills[start] = fill
        return fills

    @cached_property
    def categories(self) -> tuple[slice, ...]:
        """For each category among the features, the columns of `x` that are its indicators."""
        if len(self.names) == len(self.data.features):
            return ()
        ends = np.cumsum([n_encoded([feature]) for feature in self.data.features]).tolist()
        return tuple(slice(end - len(c.levels), end) for c, end in zip(self.data.features, ends) if c.levels)

    def encoded(self, other: Dataset) -> np.ndarray:
        """Every row of another table, with the columns of `x`."""
        return self.prepare(self.unprepared(other))

    def unprepared(self, other: Dataset) -> np.ndarray:
        return _encoded(self.data.features, self.data.matched(other), self.zeros)

    def as_dataset(self, name: str, x: np.ndarray, y: np.ndarray | None) -> Dataset:
        """The reverse, for rows `x` (rows, columns) that a model has made. `y` holds class codes or numbers."""
        features = self.data.features
        pixels = None if self.data.images is None else features[0].block
        if pixels is not None and pixels.dtype == np.uint8:
            x = x.round().clip(0, 255).astype(np.uint8)
        values = np.array(x)
        columns = []
        index = 0
        for feature in features:
            if feature.kind == "number":
                if feature.log_shift is not None:
                    values[:, index] = np.maximum(10 ** values[:, index] - feature.log_shift, 0)
                columns.append(replace(feature, block=values, slot=index))
            else:
                codes = values[:, index : index + len(feature.levels)].argmax(axis=1)
                columns.append(replace(feature, block=codes.astype(np.int32)[:, None], slot=0))
            index += n_encoded([feature])
        if y is not None and self.data.target:
            columns.append(replace(self.data.target, block=y[:, None], slot=0))
        shape = self.data.image_shape if pixels is not None and pixels.shape[1] == index else None
        return Dataset.of_columns(
            name,
            columns,
            image_shape=shape,
            defaults=self.data.defaults,
            renamed_classes=self.data.renamed_classes,
            gap_codes=self.data.gap_codes,
            is_painted=self.data.is_painted,
            omits_zeros=self.data.omits_zeros,
        )


def table_matrix(data: Dataset, *, needs_target: bool = False, progress: Progress = silent) -> TableMatrix:
    if not data.features:
        raise Problem("no_features", "There are no features. Give a column of numbers the role Feature.")
    notes = _left_out_notes(data)
    usable = ~data.left_out
    if needs_target:
        usable = _with_target(data, usable, notes)
    zeros = _stand_ins_for_zero(data, usable & ~data.test)
    notes += _zeros_notes(data, usable) if zeros else []
    matrix = _encoded(data.features, data, zeros)
    usable, has_gaps = _settle_gaps(data, matrix, usable, notes)
    rows = np.flatnonzero(usable & ~data.test)
    test_rows = np.flatnonzero(usable & data.test)
    if len(rows) == 0:
        raise Problem("no_rows", "No training rows are left. Bring rows back, or fill their gaps.")
    return TableMatrix(
        data=data,
        names=_names(data.features),
        rows=rows,
        x=_take(matrix, rows, progress),
        test_rows=test_rows,
        test_x=_take(matrix, test_rows, progress),
        has_gaps=has_gaps,
        zeros=zeros,
        notes=(*notes, *data.questions),
    )


def n_encoded(features: Sequence[Column]) -> int:
    """How many columns of the matrix they take."""
    return sum(max(len(feature.levels), 1) for feature in features)


def _left_out_notes(data: Dataset) -> list[Problem]:
    """The rows and columns that take no part by the user's, or the reader's, choice."""
    notes = []
    n_aside = len(data.odd_rows) + len(data.doubted_rows)
    if n := int(data.left_out.sum()) - n_aside:
        notes.append(Problem("rows_left_out", "{n:,} {n:row|rows} left out by choice.", n=n))
    if n_aside:
        notes.append(
            Problem("rows_set_aside", "{n:,} {n:outlier is|outliers are} not fitted on, but still scored.", n=n_aside)
        )
    ignored = [column for column in data.columns if column.role == "ignored"]
    empty = mostly_empty([column for column in ignored if column.kind == "number"])
    if empty:
        names = listing(column.name for column in empty)
        notes.append(Problem("empty_columns", "Ignored as mostly empty: {names}.", names=names))
    said = set(empty)
    if unused := [column for column in ignored if column not in said]:
        names = listing((column.name for column in unused), 3)
        note = Problem("unused_columns", "{n:,} {n:column|columns} not used: {names}.", n=len(unused), names=names)
        usable = [column.name for column in unused if _could_be_feature(column, data)]
        label = mark("Use them") if len(usable) == len(unused) > 1 else mark("Use {name}")
        reply = Reply(label, "with_role", (usable, "feature"), listing(usable, 2))
        notes.append(note.offering(reply) if usable else note)
    return notes


def _could_be_feature(column: Column, data: Dataset) -> bool:
    """Texts and dates say nothing as categories, and a column that only renames the classes would give them away."""
    if column.kind not in ("number", "category") or len(column.levels) > MOST_OFFERED_LEVELS:
        return False
    if not data.target or not data.target.levels or not column.levels:
        return True
    rows = np.flatnonzero(~column.gaps & ~data.target.gaps)[:: max(len(data) // 5000, 1)]
    return not len(rows) or agreement_within(data.target, rows, column.values[rows]) < 1


def _stand_ins_for_zero(data: Dataset, rows: np.ndarray) -> dict[str, float]:
    """For each logged feature, half its least positive value among the training `rows`."""
    return {c.name: _half_least(c.values[rows]) for c in data.features if c.log_shift is not None}


def _half_least(values: np.ndarray) -> float:
    """Of those that are positive; any positive number will do if none is."""
    positive = values[np.isfinite(values) & (values > 0)]
    return float(positive.min()) / 2 if len(positive) else 1.0


def _zeros_notes(data: Dataset, usable: np.ndarray) -> list[Problem]:
    names = [column.name for column in data.features if column.log_shift == 0 and np.any(column.values[usable] == 0)]
    if not names:
        return []
    return [
        Problem(
            "logged_zeros",
            "Before the logarithm, zeros became half the least positive training value: {names}.",
            names=listing(names),
        )
    ]


def _with_target(data: Dataset, usable: np.ndarray, notes: list[Problem]) -> np.ndarray:
    if data.target is None:
        problem = Problem("no_target", "There is nothing to predict. Give one column the role Target.")
        usable_columns = [
            column for column in data.columns if column.kind in ("number", "category") and column.role != "id"
        ]
        ends = dict.fromkeys([*usable_columns[-1:], *usable_columns[:1]]) if len(usable_columns) > 1 else {}
        raise problem.offering(
            *(Reply(mark("Predict {name}"), "with_role", ([c.name], "target"), c.name) for c in ends)
        )
    unlabelled = data.target.gaps & usable
    if n := int(unlabelled.sum()):
        notes.append(Problem("no_target_value", "{n:,} {n:row|rows} with no target value left out.", n=n))
    return usable & ~unlabelled


def _settle_gaps(
    data: Dataset, matrix: np.ndarray, usable: np.ndarray, notes: list[Problem]
) -> tuple[np.ndarray, bool]:
    """The mask of the rows that stay, and whether any gap is left to fill."""
    suspect = may_have_gaps(matrix)
    if not suspect.any():
        return usable, False
    part = matrix if suspect.all() else matrix[:, suspect]
    incomplete = ~np.isfinite(part).all(axis=1) & usable
    if n := int(np.isinf(part).sum(axis=1)[usable].sum()):
        notes.append(Problem("infinite_values", "{n:,} infinite {n:value|values} treated as gaps.", n=n))
    dropped = np.zeros(len(data), bool)
    for side in (~data.test, data.test):  # each on its own, so that test rows never decide what is fitted
        is_cheap = incomplete[side].sum() <= MOST_DROPPED * usable[side].sum()
        if data.gap_rule == "drop" or (data.gap_rule == "auto" and is_cheap):
            dropped |= incomplete & side
    if n := int(dropped.sum()):
        notes.append(Problem("gaps_dropped", "{n:,} {n:row|rows} with gaps left out.", n=n))
    n_filled = int((incomplete & ~dropped).sum())
    if n_filled and data.gap_rule == "zero":
        notes.append(Problem("gaps_filled", "Gaps in {n:,} {n:row|rows} filled with 0.", n=n_filled))
    elif n_filled and data.gap_rule == "half-minimum":
        notes.append(
            Problem("gaps_filled", "Gaps in {n:,} {n:row|rows} filled with half the least training value.", n=n_filled)
        )
    elif n_filled:
        notes.append(Problem("gaps_filled", "Gaps in {n:,} {n:row|rows} filled with the training means.", n=n_filled))
    return usable & ~dropped, n_filled > 0


def _take(x: np.ndarray, rows: np.ndarray, progress: Progress) -> np.ndarray:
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


def _encoded(features: Sequence[Column], data: Dataset, zeros: Mapping[str, float]) -> np.ndarray:
    """The columns of `data` that bear the names of `features`, logged and one-hot as those are."""
    columns = features
    if features is not data.features:
        found = [data.column(feature.name) for feature in features]
        columns = [one if one.kind == like.kind else one.as_kind(like.kind) for one, like in zip(found, features)]
    if all(feature.kind == "number" and feature.log_shift is None for feature in features):
        return number_matrix(columns)
    check_cells(len(data), n_encoded(features))
    parts = []
    for feature, column in zip(features, columns):
        if feature.kind != "number":
            one_hot = column.codes_in(feature.levels)[:, None] == np.arange(len(feature.levels))
            parts.append(np.where(column.gaps[:, None], np.nan, one_hot))
        elif feature.log_shift is None:
            parts.append(column.values)
        else:
            shifted = column.values.astype(np.float64) + feature.log_shift
            shifted[shifted == 0] = zeros[feature.name]
            parts.append(np.log10(np.where(shifted > 0, shifted, np.nan)))
    return np.column_stack(parts)
