"""Files of named arrays: MATLAB's .mat, and numpy's .npy and .npz."""

import math
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, BinaryIO

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_memory, check_table
from foldgui.data.options import ImportOptions
from foldgui.data.readers.result import Reading
from foldgui.data.readers.roles import with_guessed_roles

_LABEL_NAME = re.compile(r"y|labels?|targets?|gnd|class(es)?|y_?train|train_?(y|labels)", re.IGNORECASE)
_BYTES_PER_LABEL = 32  # beside the array itself: its floats, and the sorting that finds its classes


@dataclass(frozen=True)
class _Variable:
    """What a file says of an array, before the array is loaded."""

    shape: tuple[int, ...]
    item_bytes: int

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def is_vector_of(self, length: int) -> bool:
        return self.size == length and max(self.shape) == length


def read_matlab(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    from scipy.io import loadmat, whosmat

    if file.read(10) == b"MATLAB 7.3":
        raise Problem("unsupported", "This is a MATLAB 7.3 file. In MATLAB, save it again with the option -v7.")
    item_bytes = {"logical": 1, "int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int32": 4, "uint32": 4, "single": 4}
    variables = {
        name: _Variable(tuple(map(int, shape)), item_bytes.get(kind, 8))
        for name, shape, kind in whosmat(file)
        if kind not in ("struct", "cell", "char", "object")
    }

    def load(name: str) -> np.ndarray:
        array = loadmat(file, variable_names=[name])[name]
        return np.asarray(array.toarray(order="C") if hasattr(array, "toarray") else array)

    return _of_variables(variables, load, options)


def read_npy(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    variable = _npy_header(file)
    if variable is None:
        raise Problem(
            "pickled", "The file holds pickled Python objects, which are not safe to open. Save plain numbers."
        )
    file.seek(0)
    return _of_variables({"x": variable}, lambda _: np.lib.format.read_array(file, allow_pickle=False), options)


def read_npz(archive: zipfile.ZipFile, options: ImportOptions) -> Reading:
    variables = {}
    for member in archive.namelist():
        if member.endswith(".npy") and (variable := _npy_header(archive.open(member))):
            variables[member.removesuffix(".npy")] = variable

    def load(name: str) -> np.ndarray:
        return np.lib.format.read_array(archive.open(f"{name}.npy"), allow_pickle=False)

    return _of_variables(variables, load, options)


def _npy_header(file: IO[bytes]) -> _Variable | None:
    """None for pickled objects: loading them would run the file's code."""
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    return None if dtype.hasobject else _Variable(shape, dtype.itemsize)


def _of_variables(
    variables: dict[str, _Variable], load: Callable[[str], np.ndarray], options: ImportOptions
) -> Reading:
    """The largest array gives the features; a vector with a value for each row gives the target."""
    variables = {name: variable for name, variable in variables.items() if variable.shape and variable.size}
    if not variables:
        raise Problem("no_rows", "The file holds no array of numbers.")
    options.check_sheet(variables)
    chosen = options.sheet or max(variables, key=lambda name: variables[name].size)
    used = replace(options, sheet=chosen)
    x = _load_features(chosen, variables[chosen], load, options.transpose)
    if x.dtype.names:  # a structured array, whose fields are the columns
        check_table(x.size, len(x.dtype.names), 8, x.nbytes)
        fields = [Column.of_values(field, x[field].ravel()) for field in x.dtype.names]
        return Reading(with_guessed_roles(fields), used, tuple(variables))

    names = [f"{chosen}{index + 1}" for index in range(x.size // len(x))]
    data = Dataset.from_arrays(x, names=names)
    vectors = [name for name, variable in variables.items() if name != chosen and variable.is_vector_of(len(x))]
    vectors.sort(key=lambda name: not _LABEL_NAME.fullmatch(name))
    extra = []
    for name in vectors:
        if name not in names:
            check_memory(len(x) * (variables[name].item_bytes + _BYTES_PER_LABEL))
            extra.append(Column.of_values(name, load(name).ravel()))
    if extra:
        data = data.with_columns([extra[0].as_role("target"), *extra[1:]])
    elif not data.image_shape:
        guessed = with_guessed_roles([column.as_role("ignored") for column in data.columns], [False] * len(names))
        data = replace(data.with_columns(guessed.columns), doubts=guessed.doubts)
    if len(variables) > 1 + len(extra) and options.sheet is None:
        note = Problem(
            "sheet",
            "Read the array “{name}”, one of {n}. Import options offers the others.",
            name=chosen,
            n=len(variables),
        )
        data = replace(data, notes=(note,))
    return Reading(data, used, tuple(variables))


def _load_features(name: str, variable: _Variable, load: Callable[[str], np.ndarray], transpose: bool) -> np.ndarray:
    transpose = transpose and len(variable.shape) == 2
    rows = variable.shape[1] if transpose else variable.shape[0]
    check_table(rows, variable.size // rows, variable.item_bytes)  # `from_arrays` checks for the copy, if it makes one
    x = load(name).T if transpose else load(name)
    if x.flags.c_contiguous:
        x.flags.writeable = False  # so that it is not copied
    return x
