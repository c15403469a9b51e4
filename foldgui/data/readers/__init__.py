"""Readers. A file is known by its first bytes, never by its extension."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from foldgui.base.problem import Problem
from foldgui.base.progress import Cancelled, Progress, silent, stage
from foldgui.base.text import brief, tr
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_bytes
from foldgui.data.options import ImportOptions, Source
from foldgui.data.readers import delimited, images, scientific, workbook
from foldgui.data.readers.files import as_utf8, contents

Read = tuple[Dataset, ImportOptions, tuple[str, ...]]


def read(origin: Path | bytes, options: ImportOptions, progress: Progress = silent) -> Dataset:
    """A file, a folder of pictures, or pasted cells."""
    path = origin if isinstance(origin, Path) else None
    if path and path.is_dir():
        data, used, sheets = images.folder(path, progress), options, tuple[str, ...]()
    else:
        raw = origin if isinstance(origin, bytes) else contents(origin, stage(progress, 0, 0.2))
        data, used, sheets = _by_content(raw, path, options, stage(progress, 0.2, 1))
    name = path.name if path else tr("Pasted cells")
    return replace(data, name=name, source=Source(path.absolute() if path else origin, options, used, sheets))


def _by_content(raw: bytes, path: Path | None, options: ImportOptions, progress: Progress) -> Read:
    if not raw or (len(raw) < 4096 and not raw.strip(b" \t\r\n\xef\xbb\xbf")):
        raise Problem("empty_file", "The file is empty.")
    if images.IDX.match(raw):
        return images.idx(raw, path), options, ()
    if raw.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x93NUMPY", b"MATLAB ", b"$FL2", b"$FL3")):
        return _guarded(_binary, raw, options, progress)
    if raw.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
        raise Problem(
            "not_a_table", "This is a picture or a PDF, not a table. For pictures, open the folder that holds them."
        )
    utf8, encoding = as_utf8(raw, options.encoding)
    options = replace(options, encoding=encoding)
    if utf8[:200].lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"<table", b"{", b"[{", b"[\n")):
        raise Problem(
            "not_a_table", "This is a web page, XML or JSON. Open it in a spreadsheet and save it as CSV or xlsx."
        )
    if scientific.ARFF.match(utf8):
        return _guarded(lambda *_: (scientific.arff(utf8), options, ()), raw, options, progress)
    if scientific.LIBSVM.match(utf8[: 2**22]):
        return _guarded(lambda *_: (scientific.libsvm(utf8), options, ()), raw, options, progress)
    return *delimited.read(utf8, options, progress), ()


def _binary(raw: bytes, options: ImportOptions, progress: Progress) -> Read:
    if raw.startswith(b"PK"):
        members = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        check_bytes(sum(member.file_size for member in members))
        if any(member.filename.endswith(".npy") for member in members):
            return scientific.numpy(raw, options)
        if not any(member.filename.startswith("xl/") or member.filename == "content.xml" for member in members):
            raise Problem("not_a_table", "This is a zip archive, not a table. Unpack it first.")
    if raw.startswith((b"PK", b"\xd0")):
        return workbook.read(raw, options, progress)
    if raw.startswith(b"$FL"):
        return scientific.spss(raw), options, ()
    return (scientific.matlab if raw.startswith(b"MATLAB") else scientific.numpy)(raw, options)


def _guarded(reader: Callable[..., Read], raw: bytes, options: ImportOptions, progress: Progress) -> Read:
    """Each library has errors of its own for a damaged file; to users they are all the same."""
    try:
        return reader(raw, options, progress)
    except (Problem, Cancelled, MemoryError, ImportError):
        raise
    except Exception as error:
        raise Problem(
            "damaged", "The file is cut off, damaged or locked by a password ({why}).", why=brief(str(error), 80)
        ) from error
