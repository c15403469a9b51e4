"""SPSS's .sav and .zsav, through pyreadstat."""

from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.data.column import Column, number_text
from foldgui.data.limits import MAX_CELLS, check_table
from foldgui.data.options import ImportOptions
from foldgui.data.readers.result import Reading
from foldgui.data.readers.roles import unique_names, with_guessed_roles
from foldgui.data.readers.vocabulary import is_target_name

_BYTES_PER_CELL = 64  # measured: pyreadstat makes a Python object of each


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    _, metadata = _parse(file, metadataonly=True)
    check_table(_row_count(file, metadata), metadata.number_columns, _BYTES_PER_CELL)
    values, metadata = _parse(file)
    columns = []
    for index, (name, cells) in enumerate(values.items()):
        progress(index / len(values), None)
        columns.append(_column(name, cells, metadata))
    return Reading(with_guessed_roles(columns), options)


def _parse(file: BinaryIO, **arguments: Any) -> tuple[dict[str, Any], Any]:
    """The cells of each variable, and the metadata."""
    import pyreadstat

    file.seek(0)
    values, metadata = pyreadstat.read_sav(file, output_format="dict", **arguments)
    return values, metadata


def _row_count(file: BinaryIO, metadata: Any) -> int:
    """Some programs leave the count out of the header. One variable is then read, as far as the limit."""
    if metadata.number_rows:
        return int(metadata.number_rows)
    first = metadata.column_names[0]
    values, _ = _parse(file, usecols=[first], row_limit=MAX_CELLS // metadata.number_columns + 1)
    return len(values[first])


def _column(name: str, cells: Any, metadata: Any) -> Column:
    if not len(cells):
        raise Problem("no_rows", "There are no rows of data.")
    if any(hasattr(cell, "isoformat") for cell in cells[:100]):
        dates = np.array([str(cell) if cell else cell for cell in cells], dtype=object)
        return Column.of_values(name, dates).as_kind("date")
    column = Column.of_values(name, np.array(cells, dtype=object))
    labels = metadata.variable_value_labels.get(name, {})
    is_rating = metadata.variable_measure.get(name) in ("scale", "ordinal") and not is_target_name(name)
    if column.kind != "number" or not labels or is_rating:
        return column
    if not set(np.unique(column.present)) <= set(labels):
        return column
    column = column.as_kind("category")
    label_of = {number_text(code): label for code, label in labels.items()}
    return replace(column, levels=tuple(unique_names([label_of[level] for level in column.levels])))
