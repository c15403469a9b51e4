"""Rows that a model made or picked, as a table of their own. Real rows that it never saw come along to score them."""

from dataclasses import replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.relations import Grouping


def picked(name: str, real: Dataset, rows: np.ndarray, test_rows: np.ndarray) -> Dataset:
    """Some `rows` of a table with all their columns, and below them its `test_rows`."""
    data = real.taken(np.concatenate([rows, test_rows]))
    is_test = np.arange(len(data)) >= len(rows)
    return _marked(replace(data, name=name, test=is_test, source=None, is_sample=False), real)


def made(rows: Dataset, real: Dataset, test_rows: np.ndarray) -> Dataset:
    """New `rows` in the columns of a real table, and below them its `test_rows` with their IDs."""
    if not len(test_rows):
        return replace(rows, is_derived=True)
    gaps = np.full(len(rows), np.nan)
    ids = [replace(Column.of_values(c.name, gaps).as_kind(c.kind), role=c.role) for c in identifying(real)]
    # The real rows bear the new names of any renamed classes already.
    joined = replace(rows.with_columns(ids), renamed_classes={}).with_test(real.taken(test_rows))
    return _marked(replace(joined, renamed_classes=rows.renamed_classes), real)


def identifying(real: Dataset) -> list[Column]:
    """Its IDs, and any other column that says which rows belong together."""
    return [c for c in real.columns if c.role == "id" or (c is real.relations.column and c.role == "ignored")]


def _marked(data: Dataset, real: Dataset) -> Dataset:
    """The new training rows cannot show which test rows belong together, so the real table says it."""
    column = real.relations.column
    grouping = Grouping(real.relations.how, column.name) if column and data.has(column.name) else real.grouping
    n_test_rows = int(data.test.sum())
    note = Problem(
        "real_test_rows",
        "The last {n:,} {n:row is a real test row|rows are real test rows}, which alone can score the others.",
        n=n_test_rows,
    )
    return replace(data, is_derived=True, grouping=grouping, notes=(note,) if n_test_rows else ())
