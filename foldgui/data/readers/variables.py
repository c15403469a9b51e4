"""Files of named arrays: which is the table and which are its labels; and numpy's .npy and .npz."""

import math
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, BinaryIO

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import listing
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.doubts import Doubt
from foldgui.data.limits import check_memory, check_table
from foldgui.data.options import ImportOptions
from foldgui.data.readers.result import Reading
from foldgui.data.readers.roles import with_guessed_roles
from foldgui.data.readers.vocabulary import is_target_name

_LABEL_NAME = re.compile(r"y|labels?|targets?|gnd|class(es)?|y_?train|train_?(y|labels)", re.IGNORECASE)
_BYTES_PER_LABEL = 32  # beside the array itself: its floats, and the sorting that finds its classes


@dataclass(frozen=True)
class Variable:
    """What a file says of an array, before the array is loaded."""

    shape: tuple[int, ...]
    item_bytes: int
    load: Callable[[], np.ndarray]
    is_text: bool = False  # a list of words, which can only label or name

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def is_vector_of(self, length: int) -> bool:
        return self.size == length and max(self.shape) == length


def read_npy(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    def rewound() -> BinaryIO:
        file.seek(0)
        return file

    variable = _npy_variable(rewound)
    if variable is None:
        raise Problem(
            "pickled", "The file holds pickled Python objects, which are not safe to open. Save plain numbers."
        )
    return of_variables({"x": replace(variable, is_text=False)}, options)


def read_npz(archive: zipfile.ZipFile, options: ImportOptions) -> Reading:
    members = [member for member in archive.namelist() if member.endswith(".npy")]
    found = {member.removesuffix(".npy"): _npy_variable(partial(archive.open, member)) for member in members}
    pickled = [name for name, variable in found.items() if variable is None]
    refusal = Problem(
        "pickled",
        "Left out, as pickled Python objects are not safe to open: {names}. Save them as plain numbers or strings, "
        "as with astype(str).",
        names=listing(pickled),
    )
    variables = {name: variable for name, variable in found.items() if variable}
    return of_variables(variables, options, refusal if pickled else None)


def _npy_variable(open_file: Callable[[], IO[bytes]]) -> Variable | None:
    """None for pickled objects: loading them would run the file's code."""
    file = open_file()
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    if dtype.hasobject:
        return None
    is_text = dtype.kind in "US" and math.prod(shape) in shape
    return Variable(shape, dtype.itemsize, lambda: np.lib.format.read_array(open_file(), allow_pickle=False), is_text)


def of_variables(
    variables: dict[str, Variable], options: ImportOptions, left_out: Problem | None = None, stacks_last: bool = False
) -> Reading:
    """The largest array gives the features; a vector with a value for each row gives the target.

    `left_out` tells of the file's other variables. `stacks_last` says that the format counts pictures on the last axis.
    """
    variables = {name: variable for name, variable in variables.items() if variable.shape and variable.size}
    arrays = tuple(name for name, variable in variables.items() if not variable.is_text)
    if not arrays:
        raise left_out or Problem("no_rows", "The file holds no array of numbers.")
    options.check_sheet(arrays)
    chosen = options.sheet or max(arrays, key=lambda name: variables[name].size)
    variable = variables.pop(chosen)
    notes = [left_out] if left_out else []
    is_stack = len(variable.shape) > 2
    rows_last = bool(options.transpose) != (is_stack and _counts_last(variable.shape, variables, stacks_last))
    x = _load_features(variable, rows_last)
    if x.dtype.names:  # a structured array, whose fields are the columns
        check_table(x.size, len(x.dtype.names), 8, x.nbytes)
        data = with_guessed_roles([Column.of_values(field, x[field].ravel()) for field in x.dtype.names])
    else:
        data = _with_vectors(x, chosen, variables)
    if is_stack and (rows_last or stacks_last):
        notes.append(_on_stack(chosen, x.shape))
    if options.sheet is None and any(name != chosen and not data.has(name) for name in arrays):
        note = Problem(
            "sheet",
            "Read the array “{name}”, one of {n}. Import options offers the others.",
            name=chosen,
            n=len(arrays),
        )
        notes.append(note)
    if x.ndim == 2 and not options.transpose and _labels_the_columns(variables, x.shape):
        data = replace(data, doubts=(Doubt("turned"), *(doubt for doubt in data.doubts if doubt.kind != "turned")))
    return Reading(replace(data, notes=(*notes, *data.notes)), replace(options, sheet=chosen), arrays)


def _counts_last(shape: tuple[int, ...], others: dict[str, Variable], usually: bool) -> bool:
    """Whether a stack is (height, width[, channels], pictures), and not (pictures, height, width[, channels])."""
    if len(shape) == 4 and (shape[2] in (1, 3)) != (shape[3] in (1, 3)):
        return shape[2] in (1, 3)
    first, last = (any(other.is_vector_of(shape[axis]) for other in others.values()) for axis in (0, -1))
    if first != last and (first or usually or shape[0] == shape[1]):
        return last
    ends_in_square = shape[0] != shape[1] == shape[2]
    return usually and not ends_in_square


def _on_stack(name: str, shape: tuple[int, ...]) -> Problem:
    return Problem(
        "stack",
        "Read “{name}” as {n:,} {n:picture|pictures} of {w} × {h}. “Samples are in columns”, in Import options, "
        "counts them along the other end of the array.",
        name=name,
        n=shape[0],
        w=shape[2],
        h=shape[1],
    )


def _load_features(variable: Variable, rows_last: bool) -> np.ndarray:
    axis = -1 if rows_last else 0
    rows = variable.shape[axis]
    check_table(rows, variable.size // rows, variable.item_bytes)  # `from_arrays` checks for the copy, if it makes one
    x = np.moveaxis(variable.load(), axis, 0)
    if x.flags.c_contiguous:
        x.flags.writeable = False  # so that it is not copied
    return x


def _with_vectors(x: np.ndarray, name: str, others: dict[str, Variable]) -> Dataset:
    width = x.size // len(x)
    given = _column_names(others, len(x), width)
    names = given or [f"{name}{index + 1}" for index in range(width)]
    data = Dataset.from_arrays(x, names=names)
    vectors = [other for other, variable in others.items() if other not in names and variable.is_vector_of(len(x))]
    vectors.sort(key=lambda vector: not _is_label_name(vector))
    columns = [_column(vector, others[vector]) for vector in vectors]
    columns = [column for column in columns if not column.gaps.all()]
    ids = [column for column in columns if len(column.levels) == len(x) and not _is_label_name(column.name)]
    labels = [column for column in columns if column not in ids]
    ids = [column.as_kind("text").as_role("id") for column in ids]
    if labels:
        return data.with_columns([labels[0].as_role("target"), *labels[1:], *ids])
    if not data.image_shape:
        guessed = with_guessed_roles([column.as_role("ignored") for column in data.columns], [bool(given)] * len(names))
        data = replace(data.with_columns(guessed.columns), doubts=guessed.doubts)
    return data.with_columns(ids) if ids else data


def _column(name: str, variable: Variable) -> Column:
    check_memory(variable.size * (variable.item_bytes + _BYTES_PER_LABEL))
    return Column.of_values(name, variable.load().ravel())


def _column_names(others: dict[str, Variable], rows: int, width: int) -> list[str] | None:
    """From a list of as many different words as there are columns."""
    for name, variable in others.items():
        if variable.is_text and rows != width and variable.is_vector_of(width) and not _is_label_name(name):
            column = _column(name, variable)
            if len(column.levels) == width:
                return [column.levels[code] for code in column.values]
    return None


def _labels_the_columns(others: dict[str, Variable], shape: tuple[int, ...]) -> bool:
    labels = [variable for name, variable in others.items() if _is_label_name(name)]
    of_rows, of_columns = (any(label.is_vector_of(length) for label in labels) for length in shape)
    return of_columns and not of_rows and shape[1] > 1


def _is_label_name(name: str) -> bool:
    field = name.rpartition(".")[2]
    return bool(_LABEL_NAME.fullmatch(field)) or is_target_name(field)
