"""IDX files, as MNIST has its images and labels."""

import math
import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np

from foldgui.base.problem import Problem
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.readers.files import opened, read_all
from foldgui.data.readers.images import labelled

SIGNATURE = re.compile(rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]")  # two zeros, the type, the number of dimensions

_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def parse(raw: bytes, rows: int | None = None) -> np.ndarray:
    """The array in an IDX file, or just its first `rows`."""
    dtype = np.dtype(_TYPES[raw[2]])
    dimensions = raw[3]
    start = 4 + 4 * dimensions
    sizes = raw[4:start].ljust(4 * dimensions, b"\1")  # a header that is cut off fails the test of length below
    shape = list(struct.unpack(f">{dimensions}I", sizes))
    if rows is not None:
        shape[0] = rows
    if len(raw) < start + math.prod(shape) * dtype.itemsize:
        raise Problem("cut_off", "The file is cut off: it ends before all of its {n:,} rows.", n=shape[0])
    check_cells(shape[0], math.prod(shape[1:]))
    return np.frombuffer(raw, dtype, math.prod(shape), start).reshape(shape)


def read(raw: bytes, path: Path | None) -> Dataset:
    """Given the images it finds the labels beside them, and the other way round."""
    array = parse(raw)
    partner = _partner(path, holds_labels=array.ndim == 1) if path else None
    images = array
    labels = partner
    if array.ndim == 1 and partner is not None:
        images = partner
        labels = array
    if labels is None or labels.shape != images.shape[:1]:
        note = Problem("no_labels", "No matching label file was found beside the images.")
        return replace(Dataset.from_arrays(images), notes=(note,))
    return labelled(images, labels)


def _partner(path: Path, holds_labels: bool) -> np.ndarray | None:
    """The array of the file that goes with `path`, by MNIST's way of naming them."""
    own_name = path.name.removesuffix(".gz")
    if holds_labels:
        name = own_name.replace("labels", "images").replace("idx1", "idx3")
    else:
        name = own_name.replace("images", "labels").replace("idx3", "idx1")
    found = [other for other in (path.with_name(name), path.with_name(f"{name}.gz")) if other.is_file()]
    if name == own_name or not found:
        return None
    with opened(found[0]) as file:
        raw = read_all(file)
    return parse(raw) if SIGNATURE.match(raw) else None
