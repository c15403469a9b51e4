"""MATLAB's .mat files, of versions 4 to 7, through scipy."""

import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import listing
from foldgui.data.limits import check_memory
from foldgui.data.options import ImportOptions
from foldgui.data.readers.files import bytes_left
from foldgui.data.readers.result import Reading
from foldgui.data.readers.variables import Variable, of_variables

# Version 4 has no magic word. In either byte order: a type, the shape, whether it is complex, and a counted name.
V4_SIGNATURE = re.compile(
    rb"(?:[\0-\x34]\0\0\0.{8}[\0\1]\0\0\0[\2-\x40]\0\0\0|\0\0[\3\4].{9}\0\0\0[\0\1]\0\0\0[\2-\x40])[A-Za-z]\w*\0",
    re.DOTALL,
)

# Classes of array, by the numbers of MathWorks' "MAT-File Format".
_CELL = 1
_STRUCT = 2
_CHAR = 4
_DOUBLE = 6
_OPAQUE = 17  # a table, string, categorical or datetime
_ITEM_BYTES = {5: 8, _DOUBLE: 8, 7: 4, 8: 1, 9: 1, 10: 2, 11: 2, 12: 4, 13: 4, 14: 8, 15: 8}  # sparse ... uint64
_COMPRESSED = 15  # a type of element
_HEAD_BYTES = 1024  # hold an array's class, shape and name, even behind zlib's tables
_GROWTH = 4  # scipy makes an array of some 250 bytes out of a cell of 64


class _Entry(NamedTuple):
    name: str
    kind: int
    shape: tuple[int, ...]
    unpacked_bytes: int


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    start = file.read(128)
    if start.startswith(b"MATLAB 7.3") or start.endswith((b"\0\2IM", b"\2\0MI")):
        raise Problem("unsupported", "This is a MATLAB 7.3 file. In MATLAB, save it again with the option -v7.")
    order = "<" if start.endswith(b"IM") else ">"
    entries = list(_entries(file, order) if start.startswith(b"MATLAB") else _entries_of_v4(file))
    variables: dict[str, Variable] = {}
    left = []
    for entry in entries:
        for name, variable in _variables_in(file, entry):
            if variable:
                variables[name] = variable
            else:
                left.append(name)
    refusal = Problem(
        "matlab_objects",
        "Left out, as only MATLAB can read such tables, strings or nested data: {names}. In MATLAB, export a table "
        "with writetable, or convert with double or cellstr and save again.",
        names=listing(left),
    )
    return of_variables(variables, options, refusal if left else None, stacks_last=True)


def _entries(file: BinaryIO, order: str) -> Iterator[_Entry]:
    """scipy's `whosmat` fails on a table or a string, and does not tell how large a struct is."""
    while tag := file.read(8):
        kind, size = struct.unpack(f"{order}II", tag)
        if not 0 < size <= bytes_left(file):
            raise EOFError("a variable is incomplete")
        end = file.tell() + size
        head = file.read(min(size, _HEAD_BYTES))
        head = zlib.decompressobj().decompress(head, _HEAD_BYTES) if kind == _COMPRESSED else tag + head
        unpacked_bytes, flags = struct.unpack_from(f"{order}4xI8xI", head)
        fields = _fields(head[24:], order)
        sides = b"" if flags & 0xFF == _OPAQUE else next(fields)
        shape = struct.unpack(f"{order}{len(sides) // 4}i", sides)
        if name := next(fields).decode("latin-1"):  # the nameless one holds the insides of objects
            yield _Entry(name, flags & 0xFF, shape, unpacked_bytes)
        file.seek(end)


def _fields(head: bytes, order: str) -> Iterator[bytes]:
    while True:
        kind, size = struct.unpack_from(f"{order}II", head)
        if short := kind >> 16:  # up to four bytes lie within the tag
            yield head[4 : 4 + short]
            head = head[8:]
        else:
            yield head[8 : 8 + size]
            head = head[8 + size + -size % 8 :]


def _entries_of_v4(file: BinaryIO) -> Iterator[_Entry]:
    from scipy.io import whosmat

    for name, shape, kind in whosmat(file, chars_as_strings=False):
        yield _Entry(name, _CHAR if kind == "char" else _DOUBLE, tuple(map(int, shape)), 0)


def _variables_in(file: BinaryIO, entry: _Entry) -> Iterator[tuple[str, Variable | None]]:
    """None for what cannot be used."""
    if entry.kind in _ITEM_BYTES:
        yield entry.name, Variable(entry.shape, _ITEM_BYTES[entry.kind], lambda: _dense(_load(file, entry.name)))
    elif entry.kind == _CHAR:
        text = Variable(entry.shape[:1], 4 * entry.shape[-1], lambda: _rows_of(_load(file, entry.name)), is_text=True)
        yield entry.name, text
    elif entry.kind == _CELL and _is_vector(entry.shape):
        yield entry.name, Variable(entry.shape, 8, lambda: _cells_of(_load_nested(file, entry)), is_text=True)
    elif entry.kind == _STRUCT:
        yield from _parts_of(entry.name, _load_nested(file, entry))
    else:
        yield entry.name, None


def _load(file: BinaryIO, name: str) -> Any:
    from scipy.io import loadmat

    return loadmat(file, variable_names=[name])[name]


def _load_nested(file: BinaryIO, entry: _Entry) -> Any:
    check_memory(_GROWTH * entry.unpacked_bytes)
    return _load(file, entry.name)


def _parts_of(name: str, value: Any) -> Iterator[tuple[str, Variable | None]]:
    """The arrays within a struct, named as in MATLAB: data.X."""
    from scipy.io.matlab import MatlabFunction, MatlabObject, MatlabOpaque

    if value is None or isinstance(value, MatlabFunction | MatlabObject | MatlabOpaque):
        yield name, None
    elif value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _parts_of(f"{name}.{field}", value[field].item())
    elif value.dtype.kind in "biufc":
        yield name, Variable(value.shape, value.dtype.itemsize, partial(_dense, value))
    elif value.dtype.kind == "U":
        yield name, Variable(value.shape, value.dtype.itemsize, partial(_rows_of, value), is_text=True)
    elif value.dtype.kind == "O" and _is_vector(value.shape):
        yield name, Variable(value.shape, 8, partial(_cells_of, value), is_text=True)
    else:
        yield name, None


def _is_vector(shape: tuple[int, ...]) -> bool:
    return sum(side > 1 for side in shape) <= 1


def _dense(array: Any) -> np.ndarray:
    return np.asarray(array.toarray(order="C") if hasattr(array, "toarray") else array)


def _rows_of(characters: np.ndarray) -> np.ndarray:
    return np.strings.rstrip(characters)  # MATLAB pads them to one length


def _cells_of(cells: np.ndarray) -> np.ndarray:
    """A word or a number from each cell; None from one that holds nothing, or more."""
    plain = (cell if type(cell) is np.ndarray and cell.dtype.kind in "biufU" else np.empty(0) for cell in cells.flat)
    return np.array([cell.item() if cell.size == 1 else None for cell in plain], object)
