"""Formats that say what they hold: ARFF, LIBSVM, SPSS, MATLAB and numpy."""

import io
import math
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from foldgui.base.problem import Problem
from foldgui.data.column import Column, number_text
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.options import ImportOptions
from foldgui.data.readers.roles import is_target_name, unique_names, with_roles

ARFF = re.compile(rb"(?:\s*%[^\n]*\n)*\s*@relation", re.IGNORECASE)
LIBSVM = re.compile(rb"(?:#[^\n]*\n)*[-+]?[\d.]+(?: +qid:\d+)?(?:[ \t]+\d+:[-+\d.eE]+)+\s*(?:#|\n|$)")
_LABELS = re.compile(r"y|labels?|targets?|gnd|class(es)?|y_?train|train_?(y|labels)", re.IGNORECASE)


def _guessed(columns: list[Column]) -> Dataset:
    columns, shape = with_roles(columns, [True] * len(columns))
    return Dataset.of_columns("", columns, image_shape=shape)


def arff(utf8: bytes) -> Dataset:
    import arff as liac

    parsed = liac.loads(re.sub(r"(?im)^(@attribute\s+(?:'.*?'|\".*?\"|\S+))\s+date\b.*$", r"\1 STRING", utf8.decode()))
    if not parsed["data"]:
        raise Problem("no_rows", "There are no rows of data.")
    columns = []
    for (name, kind), values in zip(parsed["attributes"], zip(*parsed["data"])):
        column = Column.of_values(name, np.array(values, dtype=object))
        columns.append(column.as_kind("text") if kind == "STRING" else column)
    if columns[-1].kind == "category":  # Weka's convention
        columns[-1] = columns[-1].as_role("target")
    return _guessed(columns)


def libsvm(utf8: bytes) -> Dataset:
    from sklearn.datasets import load_svmlight_file

    x, y = load_svmlight_file(io.BytesIO(utf8), zero_based=True)
    check_cells(*x.shape)
    first = int(x.indices.min(initial=1) > 0)
    data = Dataset.from_arrays(x[:, first:].toarray(), names=[str(place) for place in range(first, x.shape[1])])
    return replace(
        data, columns=(Column.of_values("label", y).as_role("target"), *data.columns), hints={"sparse": True}
    )


def spss(raw: bytes) -> Dataset:
    import pyreadstat

    _, meta = pyreadstat.read_sav(io.BytesIO(raw), metadataonly=True, output_format="dict")
    check_cells(meta.number_rows or 0, meta.number_columns)
    values, meta = pyreadstat.read_sav(io.BytesIO(raw), output_format="dict")
    columns = []
    for name, cells in values.items():
        if not len(cells):
            raise Problem("no_rows", "There are no rows of data.")
        dated = any(hasattr(cell, "isoformat") for cell in cells[:100])
        column = Column.of_values(name, np.array([str(c) if dated and c else c for c in cells], dtype=object))
        labels = meta.variable_value_labels.get(name, {})
        scale = meta.variable_measure.get(name) in ("scale", "ordinal") and not is_target_name(name)  # such as ratings
        if column.kind == "number" and labels and set(np.unique(column.present)) <= set(labels) and not scale:
            column = column.as_kind("category")
            named = {number_text(code): label for code, label in labels.items()}
            column = replace(column, levels=tuple(unique_names([named[level] for level in column.levels])))
        columns.append(column.as_kind("date") if dated else column)
    return _guessed(columns)


def matlab(raw: bytes, options: ImportOptions) -> tuple[Dataset, ImportOptions, tuple[str, ...]]:
    from scipy.io import loadmat, whosmat

    if raw.startswith(b"MATLAB 7.3"):
        raise Problem("unsupported", "This is a MATLAB 7.3 file. In MATLAB, save it again with the option -v7.")
    shapes = {
        name: shape
        for name, shape, kind in whosmat(io.BytesIO(raw))
        if kind not in ("struct", "cell", "char", "object")
    }

    def fetch(name: str) -> Any:
        value = loadmat(io.BytesIO(raw), variable_names=[name])[name]
        return value.toarray() if hasattr(value, "toarray") else value

    return _of_variables(shapes, fetch, options)


def numpy(raw: bytes, options: ImportOptions) -> tuple[Dataset, ImportOptions, tuple[str, ...]]:
    """.npy and .npz. Pickled objects are refused: loading them would run the file's code."""
    archive = zipfile.ZipFile(io.BytesIO(raw)) if raw.startswith(b"PK") else None

    def opened(name: str) -> Any:
        return archive.open(f"{name}.npy") if archive else io.BytesIO(raw)

    shapes = {}
    for name in [name[:-4] for name in archive.namelist() if name.endswith(".npy")] if archive else ["x"]:
        stream = opened(name)
        old = np.lib.format.read_magic(stream) == (1, 0)
        shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(stream)
        if not dtype.hasobject:
            shapes[name] = shape
        elif not archive:
            raise Problem(
                "pickled", "The file holds pickled Python objects, which are not safe to open. Save plain numbers."
            )
    return _of_variables(shapes, lambda name: np.lib.format.read_array(opened(name), allow_pickle=False), options)


def _of_variables(
    shapes: dict[str, tuple[int, ...]], fetch: Callable[[str], Any], options: ImportOptions
) -> tuple[Dataset, ImportOptions, tuple[str, ...]]:
    """The largest array gives the features; a vector with a value for each row gives the target."""
    shapes = {name: shape for name, shape in shapes.items() if shape and all(shape)}
    if not shapes:
        raise Problem("no_rows", "The file holds no array of numbers.")
    options.check_sheet(shapes)
    name = options.sheet or max(shapes, key=lambda name: math.prod(shapes[name]))

    check_cells(shapes[name][0], math.prod(shapes[name][1:]))
    x = fetch(name)
    x = x.T if options.transpose and x.ndim == 2 else x
    used, sheets = replace(options, sheet=name), tuple(shapes)
    if x.dtype.names:
        return _guessed([Column.of_values(field, x[field].ravel()) for field in x.dtype.names]), used, sheets
    vectors = [other for other, shape in shapes.items() if other != name and math.prod(shape) == max(shape) == len(x)]
    vectors.sort(key=lambda other: not _LABELS.fullmatch(other))
    names = [f"{name}{place + 1}" for place in range(x.size // len(x))]
    data = Dataset.from_arrays(x, names=names)
    extra = [Column.of_values(other, fetch(other).ravel()) for other in vectors if other not in names]
    if extra:
        data = data.with_columns([extra[0].as_role("target"), *extra[1:]])
    elif not data.image_shape:
        columns, _ = with_roles([column.as_role("ignored") for column in data.columns], [False] * len(names))
        data = data.with_columns(columns)
    if len(shapes) > 1 + len(extra) and options.sheet is None:
        note = Problem(
            "sheet", "Read the array “{name}”, one of {n}. Import options offers the others.", name=name, n=len(shapes)
        )
        data = replace(data, notes=(note,))
    return data, used, sheets
