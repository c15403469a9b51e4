"""Readers. A file is known by its first bytes, never by its extension."""

import io
import zipfile
from collections.abc import Iterator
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
from foldgui.data.readers import delimited, images, scientific, workbook
from foldgui.data.readers.files import PIECE, as_utf8, opened

Read = tuple[Dataset, ImportOptions, tuple[str, ...]]


def read(origin: Path | bytes, options: ImportOptions, progress: Progress = silent) -> Dataset:
    """A file, a folder of pictures, or pasted cells."""
    path = origin if isinstance(origin, Path) else None
    if path and path.is_dir():
        data, used, sheets = images.folder(path, progress), options, tuple[str, ...]()
    else:
        with io.BytesIO(origin) if isinstance(origin, bytes) else opened(origin, stage(progress, 0, 0.2)) as file:
            data, used, sheets = _by_content(file, path, options, stage(progress, 0.2, 1))
    name = path.name if path else tr("Pasted cells")
    return replace(data, name=name, source=Source(path.absolute() if path else origin, options, used, sheets))


def _by_content(file: BinaryIO, path: Path | None, options: ImportOptions, progress: Progress) -> Read:
    start = _start(file)
    if len(start) < 4096 and not start.strip(b" \t\r\n\xef\xbb\xbf"):
        raise Problem("empty_file", "The file is empty.")
    if images.IDX.match(start):
        return images.idx(file.read(), path), options, ()
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x93NUMPY", b"MATLAB ", b"$FL2", b"$FL3")):
        with _guarded():
            return _binary(file.read(), options, progress)
    if start.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
        raise Problem(
            "not_a_table", "This is a picture or a PDF, not a table. For pictures, open the folder that holds them."
        )
    text, encoding = as_utf8(file, options.encoding, progress)
    start, options = _start(text), replace(options, encoding=encoding)
    if start[:200].lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"<table", b"{", b"[{", b"[\n")):
        raise Problem(
            "not_a_table", "This is a web page, XML or JSON. Open it in a spreadsheet and save it as CSV or xlsx."
        )
    for pattern, reader in ((scientific.ARFF, scientific.arff), (scientific.LIBSVM, scientific.libsvm)):
        if pattern.match(start):
            with _guarded():
                return reader(text.read()), options, ()
    return *delimited.read(text, options, progress), ()


def _start(file: BinaryIO) -> bytes:
    start = file.read(PIECE)
    file.seek(-len(start), io.SEEK_CUR)
    return start


def _binary(raw: bytes, options: ImportOptions, progress: Progress) -> Read:
    if raw.startswith(b"PK"):
        members = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        check_bytes(sum(member.file_size for member in members))
        if any(member.filename.endswith(".npy") for member in members):
            return scientific.numpy(raw, options)
        if any(member.filename.startswith(("word/", "ppt/")) for member in members):
            raise Problem("not_a_table", "This is a document or a slide show. Copy its table, and paste it here.")
        if not any(member.filename.startswith("xl/") or member.filename == "content.xml" for member in members):
            raise Problem("not_a_table", "This is a zip archive, not a table. Unpack it first.")
    if raw.startswith((b"PK", b"\xd0")):
        return workbook.read(raw, options, progress)
    if raw.startswith(b"$FL"):
        return scientific.spss(raw), options, ()
    return (scientific.matlab if raw.startswith(b"MATLAB") else scientific.numpy)(raw, options)


@contextmanager
def _guarded() -> Iterator[None]:
    """Each library has errors of its own for a damaged file; to users they are all the same."""
    try:
        yield
    except (Problem, Cancelled, MemoryError, ImportError):
        raise
    except Exception as error:
        raise Problem(
            "damaged", "The file is cut off, damaged or locked by a password ({why}).", why=brief(str(error), 80)
        ) from error
