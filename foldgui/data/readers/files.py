"""A file's bytes within the limits, and its text."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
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
# A lone accented letter or sign, or two small letters within a word. Chinese encodings read °C as 蚓.
_WESTERN = re.compile(rb"(?<![\x80-\xff])[\xc0-\xff\xb0-\xb3\xb5\xa3\x80](?![\x80-\xff])|(?<=[a-z])[\xdf-\xff]{2}")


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


def pieces(file: BinaryIO) -> Iterator[bytes]:
    """All of a file, from its start. Reading it so is ten times quicker than into one fresh block of memory."""
    file.seek(0)
    return iter(lambda: file.read(PIECE), b"")


def as_utf8(file: BinaryIO, encoding: str | None) -> tuple[BinaryIO, str]:
    """Text in any of `ENCODINGS` as UTF-8, and the encoding that it had."""
    plain = all(piece.isascii() and b"\0" not in piece for piece in pieces(file))
    file.seek(0)
    if plain:  # the same bytes in all of them but UTF-16
        return file, encoding or "utf_8"
    raw = file.read()
    encoding = encoding or _likely_encoding(raw)
    try:
        text = raw.decode(encoding).removeprefix("\ufeff") if encoding else "\0\0"
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Problem(
            "wrong_encoding", "Line {line:,} is not in the encoding {name}.", line=line, name=encoding
        ) from None
    if (
        not encoding
        or sum(letter < " " and letter not in "\t\r\n" for letter in text[:4096]) > 1 + len(text[:4096]) / 50
    ):
        raise Problem(
            "not_a_table", "This is a binary file of a kind that foldgui does not read. Save it as CSV or xlsx."
        )
    return io.BytesIO(text.encode()), encoding


def _likely_encoding(raw: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Given the whole file it samples a few places, and would miss Chinese that comes only late.
    telling = (line for line in io.BytesIO(raw) if not line.isascii())
    sample = raw[:4096] if raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else b"".join(islice(telling, 100))
    matches = from_bytes(
        sample, cp_isolation=[*ENCODINGS, "gb2312"], steps=40, threshold=100, preemptive_behaviour=False
    )
    fitting = [name for match in matches for name in match.could_be_from_charset]
    # They come best first, but other text is hardly ever valid as these by chance.
    western = ("cp1252",) if _WESTERN.sub(b"", sample).isascii() else ()
    likely = next((name for name in ("utf_16", "utf_8", *western, "gb2312", *fitting) if name in fitting), None)
    return "gb18030" if likely == "gb2312" else likely
