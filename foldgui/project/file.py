"""The .foldgui file: a zip of one JSON document and plain arrays. docs/projects.md has the format."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from foldgui.base.files import replacing, unreadable
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import row_spans
from foldgui.data.limits import check_bytes, check_memory
from foldgui.project import schema
from foldgui.project.lab_progress import LabProgress
from foldgui.project.migrations import VERSION, Json, migrate
from foldgui.project.schema import require
from foldgui.project.work import Work

SUFFIX = ".foldgui"
DOCUMENT = "project.json"
_TYPES = ("uint8", "int32", "float32", "float64", "bool")
_PIECE = 2**22  # bytes that are read between two chances to stop
_MOST_EXPANSION = 100  # of a large document; real ones, even lists of numbered columns, pack to a thirtieth at best

Revision = int  # a checksum of what a project file holds


@dataclass(frozen=True, eq=False)
class Project:
    work: Work
    selection: np.ndarray | None = None  # (rows,) bool
    lab_progress: LabProgress = LabProgress()
    layout: str = ""  # of the docks, in Qt's own form
    revision: Revision = 0  # of the file that it was read from


def is_project(path: Path) -> bool:
    """By its suffix, or by the name of its first member."""
    try:
        if not path.is_file():  # reading from a device could wait for ever
            return False
        with path.open("rb") as file:
            return path.suffix.lower() == SUFFIX or file.read(42)[30:] == DOCUMENT.encode()
    except OSError:
        return False


def save(project: Project, path: Path, progress: Progress = silent, comment: bytes = b"") -> Revision:
    """`comment` becomes that of the archive, and is no part of the format."""
    data = project.work.data
    document = {
        "format": "foldgui",
        "version": VERSION,
        **schema.work_as_json(project.work),
        "lab_progress": schema.progress_as_json(project.lab_progress),
        "layout": project.layout,
    }
    selection = np.zeros(len(data), bool) if project.selection is None else project.selection
    arrays = {f"block{number}": block for number, block in enumerate(schema.blocks_of(data).values())}
    arrays["rows"] = np.column_stack([data.test, data.left_out, selection])
    total = sum(array.size for array in arrays.values()) or 1
    done = 0
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = comment
        archive.writestr(DOCUMENT, json.dumps(document))
        for name, array in arrays.items():
            # Measured floats hardly shrink, and deflating them is ten times slower than the disk.
            is_stored = array.dtype.kind == "f" and array.size > 10**5
            archive.compression = zipfile.ZIP_STORED if is_stored else zipfile.ZIP_DEFLATED
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                _write_array(member, array, stage(progress, done / total, (done + array.size) / total))
            done += array.size
        return _revision(archive)


def _write_array(member: IO[bytes], array: np.ndarray, progress: Progress) -> None:
    header = np.lib.format.header_data_from_array_1_0(array)
    np.lib.format.write_array_header_1_0(member, header)
    ordered = array.T if header["fortran_order"] else array
    for span in row_spans(ordered.shape, 2**20) if array.size else ():
        progress(span.start / len(ordered), None)
        member.write(np.ascontiguousarray(ordered[span]).data.cast("B"))


def open_project(path: Path, progress: Progress = silent) -> Project:
    with _opened(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_bytes(unpacked // 2)  # the same cells take more room as float64 than as text
        check_memory(unpacked)
        document = _document(archive)
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        arrays = {}
        for done, name in enumerate(names):
            here = stage(progress, done / len(names), (done + 1) / len(names))
            arrays[name.removesuffix(".npy")] = _read_array(archive, name, here)
        selection = np.array(arrays["rows"][:, 2], bool)
        return Project(
            work=schema.work_from_json(document, arrays),
            selection=selection if selection.any() else None,
            lab_progress=schema.progress_from_json(document["lab_progress"]),
            layout=schema.texts([document["layout"]])[0],
            revision=_revision(archive),
        )


def read_lab_progress(path: Path) -> LabProgress:
    """Without the data, which may be large."""
    with _opened(path) as archive:
        return schema.progress_from_json(_document(archive)["lab_progress"])


def revision_of(path: Path) -> Revision | None:
    """None if the file is no project."""
    try:
        with _opened(path) as archive:
            return _revision(archive)
    except Problem:
        return None


def _revision(archive: zipfile.ZipFile) -> Revision:
    """From the members' own checksums: times are too coarse on a USB stick, and change when a file is synced."""
    return zlib.crc32(repr([(member.filename, member.CRC) for member in archive.infolist()]).encode())


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """Whatever goes wrong while it is read becomes a Problem."""
    damaged = Problem("damaged_project", "{name} is damaged, or is not a foldgui project.", name=path.name)
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (FileNotFoundError, PermissionError) as error:
        raise unreadable(path, error) from None
    except Problem as problem:
        raise (damaged if problem.name == "bad_setting" else problem) from None
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, *schema.DAMAGE):
        raise damaged from None


def _document(archive: zipfile.ZipFile) -> Json:
    member = archive.getinfo(DOCUMENT)
    # Parsed, JSON takes many times its size, so a small file must not unpack to a large document.
    require(member.file_size <= max(_MOST_EXPANSION * member.compress_size, 2**25))
    document = json.loads(archive.read(DOCUMENT))
    require(document["format"] == "foldgui")
    if document["version"] > VERSION:
        raise Problem("newer_project", "This project was saved by a newer foldgui. Update foldgui to open it.")
    migrate(document)
    return document


def _read_array(archive: zipfile.ZipFile, name: str, progress: Progress) -> np.ndarray:
    with archive.open(name) as member:
        require(np.lib.format.read_magic(member) == (1, 0))
        shape, is_transposed, dtype = np.lib.format.read_array_header_1_0(member)
        require(dtype.name in _TYPES and len(shape) == 2)
        size = math.prod(shape) * dtype.itemsize
        require(size <= archive.getinfo(name).file_size)
        content = np.empty(size, np.uint8)
        for start in range(0, size, _PIECE):
            progress(start / size, None)
            wanted = min(_PIECE, size - start)
            piece = member.read(wanted)
            require(len(piece) == wanted)
            content[start : start + wanted] = np.frombuffer(piece, np.uint8)
        require(not member.read(1))  # reaching the end checks the CRC
    array = content.view(dtype).reshape(shape, order="F" if is_transposed else "C")
    array.flags.writeable = False
    return array
