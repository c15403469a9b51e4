"""LIBSVM's sparse text, `label index:value ...`, through scikit-learn."""

import re
from dataclasses import replace
from typing import BinaryIO

from foldgui.base.progress import Progress
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells, check_memory, check_table
from foldgui.data.options import ImportOptions
from foldgui.data.readers.files import PIECE
from foldgui.data.readers.result import Reading

_LABEL = rb"[-+]?[\d.]+(?:[eE][-+]?\d+)?"
# A row of zeros is a bare label. Only so many are passed over, as a file of one column has nothing else.
_BARE_LINES = rb"(?:[ \t]*+(?:%b)?[ \t\r]*(?:#[^\n]*)?\n){0,1000}+" % _LABEL
SIGNATURE = re.compile(_BARE_LINES + rb"[ \t]*%b(?: +qid:\d+)?(?:[ \t]+\d+:[-+\d.eE]+)+\s*(?:#|\n|$)" % _LABEL)

_BYTES_PER_ENTRY = 32  # a value and its index, 8 bytes each, in the parsed matrix and in a slice of it


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    from sklearn.datasets import load_svmlight_file

    start = file.tell()
    entries = sum(piece.count(b":") for piece in iter(lambda: file.read(PIECE), b""))
    check_memory(entries * _BYTES_PER_ENTRY)
    file.seek(start)
    try:
        sparse, labels = load_svmlight_file(file, zero_based=True)
    except OverflowError:  # an index that does not fit in 32 bits
        file.seek(start)
        _check_largest_index(file)
        raise
    rows, end = sparse.shape
    first = 1 if sparse.indices.min(initial=1) > 0 else 0  # most files count their features from 1
    check_table(rows, end - first, 8, entries * _BYTES_PER_ENTRY // 2)
    progress(0.0, None)
    x = sparse[:, first:].toarray()
    x.flags.writeable = False  # so that it is not copied
    data = Dataset.from_arrays(x, names=[str(index) for index in range(first, end)])
    target = Column.of_values("label", labels).as_role("target")
    return Reading(replace(data, columns=(target, *data.columns), omits_zeros=True), options)


def _check_largest_index(file: BinaryIO) -> None:
    rows = 0
    largest = 0
    for line in file:
        entries = line.partition(b"#")[0]
        if entries.strip():
            rows += 1
            largest = max([largest, *map(int, re.findall(rb"\s(\d+):", entries))])
    check_cells(rows, largest)
