"""Weka's ARFF, dense and sparse, through liac-arff."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.data.column import Column
from foldgui.data.limits import check_table
from foldgui.data.options import ImportOptions
from foldgui.data.readers.result import Reading
from foldgui.data.readers.roles import with_guessed_roles

SIGNATURE = re.compile(rb"(?:\s*%[^\n]*\n)*\s*@relation", re.IGNORECASE)

# As Weka reads a line: commas and white space only part the words, and % starts a comment.
_WORD = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
# Other programs leave values of several words unquoted, which commas still tell apart.
_PHRASE = r" *([^\s,{}]+(?: +[^\s,{}]+)+) *"
_PHRASE_IN_ROW = re.compile(rf"(?:^|(?<=,)){_PHRASE}(?=,|$)")
_PHRASE_IN_LIST = re.compile(rf"(?<=[{{,]){_PHRASE}(?=[,}}])")
_QUOTED_OR_SPARSE = re.compile(r"""['"%]|^{""")
_NUMERIC = "NUMERIC"
_TYPES = {"real": _NUMERIC, "integer": _NUMERIC, "date": "STRING"}  # liac-arff cuts integers off, and refuses dates
_BYTES_PER_CELL = 16  # a pointer in the table of objects, and a float in the finished column
_BYTES_PER_VALUE = 32  # the Python object of a value that the file spells out; text adds its length


@dataclass
class _Size:
    rows: int = 0
    columns: int = 0
    values: int = 0  # in a sparse file, far fewer than the cells
    text_bytes: int = 0
    sparse: bool = True  # every row is written as {index value, ...}


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    import arff as liac

    start = file.tell()
    size = _size_of(file)
    check_table(size.rows, size.columns, _BYTES_PER_CELL, size.values * _BYTES_PER_VALUE + size.text_bytes)
    file.seek(start)
    lines = _Lines(file, size.columns)
    parsed = liac.load(lines, return_type=liac.LOD_GEN if size.sparse else liac.DENSE_GEN)
    if not size.rows:
        raise Problem("no_rows", "There are no rows of data.")
    attributes = parsed["attributes"]
    try:
        cells = _cells(parsed["data"], attributes, size, stage(progress, 0, 0))
    except liac.ArffException as error:
        error.line = lines.count  # liac-arff leaves it out when it yields the rows one by one
        raise
    columns = []
    for index, (name, kind) in enumerate(attributes):
        progress(index / len(attributes), None)
        values = cells[:, index]
        column = Column.of_values(name, values.astype(np.float64) if kind == _NUMERIC else values)
        columns.append(column.as_kind("text") if kind == "STRING" else column)
    if columns[-1].kind == "category":  # Weka's convention
        columns[-1] = columns[-1].as_role("target")
    data = with_guessed_roles(columns)
    if lines.has_weights:
        note = Problem("weights", "The rows have weights, which were left out: every row counts the same.")
        data = replace(data, notes=(note, *data.notes))
    return Reading(data, options)


def _size_of(file: BinaryIO) -> _Size:
    size = _Size()
    for line in file:
        keyword = line.lstrip().lower()
        if keyword.startswith(b"@data"):
            break
        if keyword.startswith(b"@attribute"):
            size.columns += 1
    for line in map(bytes.strip, file):
        if line and not line.startswith(b"%"):
            size.rows += 1
            size.values += line.count(b",") + 1 if line.startswith(b"{") else size.columns
            size.text_bytes += len(line)
            size.sparse = size.sparse and line.startswith(b"{")
    return size


class _Lines:
    """A file's lines, respelt where Weka allows more than liac-arff does."""

    def __init__(self, file: BinaryIO, columns: int) -> None:
        self._file = file
        self._columns = columns
        self.count = 0
        self.has_weights = False

    def __iter__(self) -> Iterator[str]:
        in_data = False
        for line in map(str.strip, map(bytes.decode, self._file)):
            self.count += 1
            has_commas = line.count(",") == self._columns - 1 > 0 if in_data else "," in line
            if has_commas and " " in line and not _QUOTED_OR_SPARSE.search(line):
                line = (_PHRASE_IN_ROW if in_data else _PHRASE_IN_LIST).sub(r"'\1'", line)
            if in_data:
                yield line if self._is_plain(line) else self._row(line)
            else:
                declaration = _declaration(_words(line))
                in_data = declaration == "@data"
                yield declaration

    def _is_plain(self, line: str) -> bool:
        if "%" in line:
            return False
        if line.startswith("{"):
            return line.count("{") == 1 and line.count(" ") <= 2 * line.count(",") + 1 and "\t" not in line
        return line.count(",") == self._columns - 1 and not line.endswith("}")

    def _row(self, line: str) -> str:
        words = _words(line)
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            self.has_weights = self.has_weights or float(words[-2]) != 1
            del words[-3:]
        if words[:1] != ["{"]:
            return ",".join(words)
        return "{" + ",".join(map(" ".join, zip(words[1:-1:2], words[2:-1:2], strict=True))) + words[-1]


def _words(line: str) -> list[str]:
    return [word for word in _WORD.findall(line) if not word.startswith("%")]


def _declaration(words: list[str]) -> str:
    """Without what may follow a type: a range, the format of a date, or a weight."""
    keyword = words[0].lower() if words else ""
    if keyword == "@relation":
        return "@relation data"
    if keyword != "@attribute" or len(words) < 3:
        return keyword
    name, kind, *rest = words[1:]
    kind = kind.lower().partition("[")[0]
    if kind == "relational":
        raise Problem(
            "unsupported",
            "“{name}” holds a table in each row. Flatten it with Weka's filter MultiInstanceToPropositional.",
            name=name,
        )
    if kind == "{" and "}" in rest:
        kind = "{" + ",".join(rest[: rest.index("}")]) + "}"
    return f"@attribute {name} {_TYPES.get(kind, kind)}"


def _cells(rows: Iterable[Any], attributes: list[tuple[str, Any]], size: _Size, progress: Progress) -> np.ndarray:
    """(rows, columns) of objects: numbers, strings, and None for gaps. A row is a list, or a dict if it is sparse."""
    cells = np.empty((size.rows, len(attributes)), object)
    omitted = np.array([_omitted_value(kind) for _, kind in attributes], object)
    rows_per_report = max(2**16 // len(attributes), 1)
    count = 0
    for row in rows:
        if count % rows_per_report == 0:
            progress(count / size.rows, None)
        if size.sparse:
            cells[count] = omitted
            cells[count, list(row)] = np.array(list(row.values()), object)
        else:
            cells[count] = row
        count += 1
    return cells[:count]


def _omitted_value(kind: str | list[str]) -> float | str:
    """What a sparse row means by leaving an attribute out: zero, or the first of the declared classes."""
    if isinstance(kind, list):
        return kind[0]
    return "0" if kind == "STRING" else 0.0
