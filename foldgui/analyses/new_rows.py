"""Predictions for another table, with a remark on each row that the model could not see whole."""

from collections.abc import Callable

import numpy as np

from foldgui.analyses.result import Table
from foldgui.analyses.scoring import prediction_table
from foldgui.analyses.space import Space
from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress
from foldgui.base.text import listing, sentences, tr
from foldgui.data.dataset import Dataset


def predicted_rows(
    space: Space, predict: Callable[[np.ndarray, Progress], np.ndarray], other: Dataset, progress: Progress
) -> tuple[Table, Notes]:
    """`predict` gives codes or amounts for rows of the space. A row with no usable value gets no prediction."""
    rows = np.arange(len(other))
    name, values = prediction_table(space.target, other, rows, predict(space.matrix_of(other), progress))[-1]
    predicted, remarks = np.array(values), np.full(len(rows), "", object)
    names, (gaps, unseen) = np.array([column.name for column in space.data.features], object), _faults(space, other)
    for row in (doubtful := np.flatnonzero((gaps | unseen).any(axis=1))):
        if (gaps[row] | unseen[row]).all():
            predicted[row], remarks[row] = "" if space.target.levels else np.nan, tr("Nothing to predict from.")
            continue
        remarks[row] = sentences(
            tr("Filled with the training mean: {names}.", names=listing(names[gaps[row]])) * bool(gaps[row].any()),
            tr("A value never seen in training: {names}.", names=listing(names[unseen[row]])) * bool(unseen[row].any()),
        )
    table: Table = [(c.name, c.labels(rows)) for c in other.columns if c.role != "feature" or other.images is None]
    if not len(doubtful):
        return [*table, (name, predicted)], ()
    note = Problem(
        "doubtful_rows", "{n:,} {n:row has|rows have} gaps or unknown values; see the last column.", n=len(doubtful)
    )
    return [*table, (name, predicted), (tr("Remark"), remarks)], (note,)


def _faults(space: Space, other: Dataset) -> np.ndarray:
    """(gaps or unseen classes, rows, features)"""
    other, faults = space.data.matched(other), np.zeros((2, len(other), len(space.data.features)), bool)
    for place, feature in enumerate(space.data.features):
        column = other.column(feature.name).as_kind(feature.kind)
        faults[0, :, place] = column.gaps
        if feature.kind != "number":
            faults[1, :, place] = ~np.isin(column.codes_in(feature.levels), feature.values[space.rows]) & ~column.gaps
        elif feature.log_shift is not None:
            faults[0, :, place] |= column.values <= -feature.log_shift
    return faults
