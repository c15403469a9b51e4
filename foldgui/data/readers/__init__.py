"""Readers. A file is known by its first bytes, never by its extension.

Each reader checks the limits and the free memory before it builds anything large, and calls `progress` as it goes.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from foldgui.base.problem import Problem
from foldgui.base.progress import Cancelled, Progress, silent, stage
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_bytes
from foldgui.data.options import ImportOptions, Source
from foldgui.data.readers import arff, delimited, idx, images, libsvm, matlab, orange, spss, variables, workbook
from foldgui.data.readers.files import PIECE, as_utf8, opened, read_all, watched
from foldgui.data.readers.result import Reading
from foldgui.data.readers.roles import with_subjects_as_ids
from foldgui.data.readers.suspect_cells import with_doubts

Reader = Callable[[BinaryIO, ImportOptions, Progress], Reading]

_PICTURE_OR_PDF = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff")
# Programs that export a web page as .xls start it with any tag, or pack it as mail.
_MARKUP_OR_JSON = re.compile(
    rb"\s*(?:<(?:!doctype|!--|\?xml|(?:html|head|meta|link|title|style|script|body|div|center|form|table|workbook)[\s>])"
    rb"|mime-version:|\{|\[[{\n])",
    re.IGNORECASE,
)


def read(origin: Path | bytes, options: ImportOptions, progress: Progress = silent) -> Dataset:
    """A file, a folder of pictures, or pasted cells."""
    if isinstance(origin, bytes):
        name = tr("Pasted cells")
        reading = _by_content(io.BytesIO(origin), None, options, stage(progress, 0.2, 1))
    else:
        name = origin.name
        reading = _read_path(origin, options, progress)
        origin = origin.absolute()
    data = replace(reading.data, name=name, source=Source(origin, options, reading.used, reading.sheets))
    return with_subjects_as_ids(with_doubts(data))


def _read_path(path: Path, options: ImportOptions, progress: Progress) -> Reading:
    if path.is_dir():
        return Reading(images.read(path, progress), options)
    with opened(path, stage(progress, 0, 0.2)) as file:
        return _by_content(file, path, options, stage(progress, 0.2, 1))


def _by_content(file: BinaryIO, path: Path | None, options: ImportOptions, progress: Progress) -> Reading:
    start = _peek(file)
    if len(start) < 4096 and not start.strip(b" \t\r\n\xef\xbb\xbf"):
        raise Problem("empty_file", "The file is empty.")
    if idx.SIGNATURE.match(start):
        return Reading(idx.read(read_all(file, progress), path), options)
    if reader := _binary_reader(start):
        return _through_library(reader, file, options, progress)
    if start.startswith(_PICTURE_OR_PDF):
        raise Problem(
            "not_a_table", "This is a picture or a PDF, not a table. For pictures, open the folder that holds them."
        )
    text, encoding = as_utf8(file, options.encoding, progress)
    return _read_text(text, replace(options, encoding=encoding), progress)


def _read_text(text: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    start = _peek(text)
    if _MARKUP_OR_JSON.match(start):
        raise Problem(
            "not_a_table", "This is a web page, XML or JSON. Open it in a spreadsheet and save it as CSV or xlsx."
        )
    # These two go through the file twice: to size the table, and to read it.
    if arff.SIGNATURE.match(start):
        return _through_library(arff.read, text, options, progress, passes=2)
    if libsvm.SIGNATURE.match(start):
        return _through_library(libsvm.read, text, options, progress, passes=2)
    reading = delimited.read(text, options, progress)
    return Reading(orange.with_flags_obeyed(reading.data), reading.used)


def _peek(file: BinaryIO) -> bytes:
    start = file.read(PIECE)
    file.seek(-len(start), io.SEEK_CUR)
    return start


def _binary_reader(start: bytes) -> Reader | None:
    readers: dict[bytes, Reader] = {
        b"PK\3\4": _read_zip,
        b"\xd0\xcf\x11\xe0": workbook.read,
        b"\x93NUMPY": variables.read_npy,
        b"MATLAB ": matlab.read,
        b"$FL2": spss.read,
        b"$FL3": spss.read,
    }
    if matlab.V4_SIGNATURE.match(start):
        return matlab.read
    return next((reader for signature, reader in readers.items() if start.startswith(signature)), None)


def _read_zip(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    archive = zipfile.ZipFile(file)
    check_bytes(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    if any(name.endswith(".npy") for name in names):
        return variables.read_npz(archive, options)
    if any(name.startswith(("word/", "ppt/")) for name in names):
        raise Problem("not_a_table", "This is a document or a slide show. Copy its table, and paste it here.")
    if not any(name.startswith("xl/") or name == "content.xml" for name in names):
        raise Problem("not_a_table", "This is a zip archive, not a table. Unpack it first.")
    file.seek(0)
    return workbook.read(file, options, progress)


def _through_library(
    reader: Reader, file: BinaryIO, options: ImportOptions, progress: Progress, passes: int = 1
) -> Reading:
    """Run a reader that hands the file to another library, which knows nothing of Stop or of Problems."""
    with watched(file, stage(progress, 0, 0.5), passes) as stoppable, _errors_as_damage():
        return reader(stoppable, options, stage(progress, 0.5, 1))


@contextmanager
def _errors_as_damage() -> Iterator[None]:
    """Each library has errors of its own for a damaged file; to users they are all the same."""
    try:
        yield
    except (Problem, Cancelled, MemoryError, ImportError):
        raise
    except Exception as error:
        raise Problem(
            "damaged", "The file is cut off, damaged or locked by a password ({why}).", why=brief(str(error), 80)
        ) from error
