"""SPSS's .sav and .zsav, through pyreadstat."""

from collections import Counter
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import listing
from foldgui.data.column import Column, number_text
from foldgui.data.limits import MAX_CELLS, check_table
from foldgui.data.options import ImportOptions
from foldgui.data.readers import ratings
from foldgui.data.readers.result import Reading
from foldgui.data.readers.roles import unique_names, with_guessed_roles
from foldgui.data.readers.vocabulary import is_target_name

_BYTES_PER_CELL = 64  # measured: pyreadstat makes a Python object of each
_MOST_DIGIT_CLASSES = 5  # a string variable with more different numbers is a survey program's counter or timer
_ICONV_NAMES = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GB18030", "big5": "CP950", "cp1252": "WINDOWS-1252"}


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    _, metadata = _parse(file, options, metadataonly=True)
    check_table(_row_count(file, options, metadata), metadata.number_columns, _BYTES_PER_CELL)
    values, metadata = _parse(file, options)
    scales = _scales(metadata)
    columns = []
    unanswered = []
    for index, (name, cells) in enumerate(values.items()):
        progress(index / len(values), None)
        column = _column(name, cells)
        labels = metadata.variable_value_labels.get(name, {})
        if name not in scales:
            column = _with_labels(column, labels)
        elif column.kind == "number" and (gaps := np.isin(column.values, ratings.non_answers(labels))).any():
            column = Column.of_values(name, np.where(gaps, np.nan, column.values))
            unanswered.append(name)
        columns.append(column)
    data = with_guessed_roles(columns)
    if unanswered:
        note = Problem(
            "non_answers", "In {names}, answers such as “don't know” became gaps.", names=listing(unanswered)
        )
        data = replace(data, notes=(note, *data.notes))
    declared = next((name for name, iconv in _ICONV_NAMES.items() if iconv == metadata.file_encoding), None)
    return Reading(data, replace(options, encoding=options.encoding or declared))


def _parse(file: BinaryIO, options: ImportOptions, **arguments: Any) -> tuple[dict[str, Any], Any]:
    """The cells of each variable, and the metadata."""
    import pyreadstat

    file.seek(0)
    encoding = _ICONV_NAMES.get(options.encoding or "")
    try:
        values, metadata = pyreadstat.read_sav(file, output_format="dict", encoding=encoding, **arguments)
    except (UnicodeError, pyreadstat.ReadstatError) as error:
        if not isinstance(error, UnicodeError) and "encoding" not in str(error):
            raise
        raise Problem(
            "wrong_encoding", "The text in this SPSS file is in another encoding. Choose it in Import options."
        ) from error
    return values, metadata


def _row_count(file: BinaryIO, options: ImportOptions, metadata: Any) -> int:
    """Some programs leave the count out of the header. One variable is then read, as far as the limit."""
    if metadata.number_rows:
        return int(metadata.number_rows)
    first = metadata.column_names[0]
    values, _ = _parse(file, options, usecols=[first], row_limit=MAX_CELLS // metadata.number_columns + 1)
    return len(values[first])


def _scales(metadata: Any) -> set[str]:
    """The labelled variables whose codes are amounts. SPSS calls any few codes nominal, so the labels count too."""
    coded = {
        name: labels
        for name, labels in metadata.variable_value_labels.items()
        if metadata.readstat_variable_types.get(name) != "string" and not is_target_name(name)
    }
    measures = metadata.variable_measure
    sharers = Counter(tuple(labels.items()) for name, labels in coded.items() if measures.get(name) != "nominal")
    return {
        name
        for name, labels in coded.items()
        if measures.get(name) in ("scale", "ordinal") or ratings.is_scale(labels, sharers[tuple(labels.items())])
    }


def _column(name: str, cells: Any) -> Column:
    if not len(cells):
        raise Problem("no_rows", "There are no rows of data.")
    if hasattr(next((cell for cell in cells if cell is not None), None), "isoformat"):
        dates = np.array([str(cell) if cell else cell for cell in cells], dtype=object)
        return Column.of_values(name, dates).as_kind("date")
    column = Column.of_values(name, np.array(cells, dtype=object))
    holds_serials = len(column.levels) > _MOST_DIGIT_CLASSES and all(level.isdigit() for level in column.levels)
    return column.as_kind("text") if holds_serials else column


def _with_labels(column: Column, labels: dict[Any, str]) -> Column:
    """A category under its labels, if each of its codes has one."""
    if not labels or column.kind == "date":
        return column
    if not set(np.unique(column.present) if column.kind == "number" else column.levels) <= set(labels):
        return column
    column = column.as_kind("category")
    label_of = {code if isinstance(code, str) else number_text(code): label for code, label in labels.items()}
    return replace(column, levels=tuple(unique_names([label_of[level] for level in column.levels])))
