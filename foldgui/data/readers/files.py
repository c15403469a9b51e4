"""A file's bytes within the limits, and its text."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from foldgui.base.files import unreadable
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.data.limits import MAX_CELLS, check_bytes, check_cells
from foldgui.data.options import ENCODINGS

PIECE = 2**22


@contextmanager
def opened(path: Path, progress: Progress = silent) -> Iterator[BinaryIO]:
    """A file to read and seek in, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            check_bytes(size := path.stat().st_size)
            start = file.read(2**20)
            if size > MAX_CELLS and start.isascii() and b"\0" not in start:  # text: count cells from the start
                cells = max(map(start.count, (b",", b";", b"\t"))) + (lines := start.count(b"\n") + 1)
                check_cells(lines * size // len(start), cells // lines)
            file.seek(0)
            yield _unpacked(file, size, progress) if start.startswith(b"\x1f\x8b") else file
    except OSError as error:
        raise unreadable(path, error) from None


def _unpacked(file: BinaryIO, size: int, progress: Progress) -> BinaryIO:
    out = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=file) as packed:
            while out.write(packed.read(PIECE)):
                progress(file.tell() / size, None)
                check_bytes(int(out.tell() * max(0.8 * size / file.tell(), 1)))  # what all would come to, at this rate
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise Problem("cut_off", "The compressed file is cut off or damaged.") from None
    out.seek(0)
    return out


def contents(path: Path) -> bytes:
    with opened(path) as file:
        return file.read()


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    """All of a file. Reading it so is ten times quicker than into one fresh block of memory, and can be stopped."""
    file.seek(0)
    return iter(lambda: file.read(PIECE), b"")


def as_utf8(file: BinaryIO, encoding: str | None, progress: Progress = silent) -> tuple[BinaryIO, str]:
    """Text in any of `ENCODINGS` as UTF-8, wound to its first letter; and the encoding that it had."""
    if all(piece.isascii() and b"\0" not in piece for piece in _pieces(file)):  # the same in all of them but UTF-16
        file.seek(0)
        return file, encoding or "utf_8"
    encoding = encoding or _likely_encoding(file)
    file.seek(0)
    start = file.read(4096).decode(encoding or "ascii", "replace")
    if not encoding or sum(letter < " " and letter not in "\t\r\n" for letter in start) > 1 + len(start) / 50:
        raise Problem(
            "not_a_table", "This is a binary file of a kind that foldgui does not read. Save it as CSV or xlsx."
        )
    out, lines = file if encoding == "utf_8" else io.BytesIO(), 1
    try:
        for text in codecs.iterdecode(_pieces(file), encoding):
            progress(0.0, None)
            lines += text.count("\n")
            if out is not file:
                out.write(text.encode())
    except UnicodeError as error:
        lines += getattr(error, "object", b"").count(b"\n", 0, getattr(error, "start", 0))
        raise Problem(
            "wrong_encoding", "Line {line:,} is not in the encoding {name}.", line=lines, name=encoding
        ) from None
    out.seek(0)
    out.seek(len(codecs.BOM_UTF8) * out.read(4).startswith(codecs.BOM_UTF8))
    return out, encoding


def _likely_encoding(file: BinaryIO) -> str | None:
    import chardet

    # It is shown just the cells that can tell: numbers would drown them, and they may come only late in the file.
    file.seek(0)
    lines = islice((line for line in file if not line.isascii()), 200)
    cells = dict.fromkeys(cell for line in lines for cell in re.split(rb"[,;\t\r\n]", line) if not cell.isascii())
    found = chardet.detect(b" ".join(cells), include_encodings=ENCODINGS, compat_names=False)["encoding"] or ""
    return next((name for name in ENCODINGS if found.replace("-", "_").startswith(name)), None)
