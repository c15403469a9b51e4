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
from typing import Any, BinaryIO

from foldgui.base.files import unreadable
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.data.limits import MAX_CELLS, check_bytes, check_cells, check_memory
from foldgui.data.options import ENCODINGS

PIECE = 2**22  # bytes between two chances to stop

_CODECS = {"big5": "cp950"}  # Windows' Big5 has more letters, such as 恒 and 裏


@contextmanager
def opened(path: Path, progress: Progress = silent) -> Iterator[BinaryIO]:
    """A file to read and seek in, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            check_bytes(size)
            start = file.read(2**20)
            file.seek(0)
            if size > MAX_CELLS:  # a smaller file cannot hold too many cells
                _check_cells_of_text(start, size)
            yield _unpacked(file, size, progress) if start.startswith(b"\x1f\x8b") else file
    except OSError as error:
        raise unreadable(path, error) from None


def _check_cells_of_text(start: bytes, size: int) -> None:
    """Judge a text file of `size` bytes by its start."""
    if not start.isascii() or b"\0" in start:
        return
    lines = start.count(b"\n") + 1
    separators = max(map(start.count, (b",", b";", b"\t")))
    check_cells(lines * size // len(start), (separators + lines) // lines)


def _unpacked(file: BinaryIO, size: int, progress: Progress) -> BinaryIO:
    out = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=file) as packed:
            while out.write(packed.read(PIECE)):
                share_done = file.tell() / size
                progress(share_done, None)
                # What all would come to at this rate, less a fifth, as the rest may pack differently.
                expected = int(out.tell() * max(0.8 / share_done, 1))
                check_bytes(expected)
                _check_growth(out, expected)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise Problem("cut_off", "The compressed file is cut off or damaged.") from None
    out.seek(0)
    return out


def _check_growth(out: io.BytesIO, final_size: int) -> None:
    check_memory(final_size * 9 // 8 - out.tell())  # BytesIO grows by an eighth at a time


def bytes_left(file: BinaryIO) -> int:
    position = file.tell()
    end = file.seek(0, io.SEEK_END)
    file.seek(position)
    return end - position


class _Watched(io.RawIOBase):
    """Reports how much has been read from a file. After an exception the file seems to have ended.

    Exceptions are kept and not raised, as compiled libraries lose them or turn them into errors of their own.
    """

    def __init__(self, file: BinaryIO, progress: Progress, passes: int) -> None:
        self.error: Exception | None = None
        self._file: Any = file  # BinaryIO does not declare `readinto`
        self._progress = progress
        self._bytes_expected = max(passes * bytes_left(file), 1)
        self._bytes_read = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return int(self._file.seek(offset, whence))

    def readinto(self, buffer: Any, /) -> int:
        if self.error:
            return 0
        try:
            self._progress(min(self._bytes_read / self._bytes_expected, 1), None)
            count = int(self._file.readinto(memoryview(buffer)[:PIECE]))
        except Exception as error:
            self.error = error
            return 0
        self._bytes_read += count
        return count


@contextmanager
def watched(file: BinaryIO, progress: Progress, passes: int = 1) -> Iterator[BinaryIO]:
    """`file`, calling `progress` as it is read, so that a library can be stopped. It is read `passes` times."""
    source = _Watched(file, progress, passes)
    try:
        # A small buffer, because compressed bytes can stand for a thousand times as many.
        yield io.BufferedReader(source, 2**16)
    finally:
        if source.error:
            raise source.error from None


def read_all(file: BinaryIO, progress: Progress = silent) -> bytes:
    size = bytes_left(file)
    check_memory(size)
    with watched(file, progress) as stoppable:
        return stoppable.read(size)


def _pieces(file: BinaryIO, progress: Progress) -> Iterator[bytes]:
    """All of a file. Reading it so is ten times quicker than into one fresh block of memory, and can be stopped."""
    file.seek(0)
    while piece := file.read(PIECE):
        progress(0.0, None)
        yield piece


def as_utf8(file: BinaryIO, encoding: str | None, progress: Progress = silent) -> tuple[BinaryIO, str]:
    """Text in any of `ENCODINGS` as UTF-8, wound to its first letter; and the encoding that it had."""
    # ASCII is the same in all of them but UTF-16, which has zero bytes.
    if all(piece.isascii() and b"\0" not in piece for piece in _pieces(file, progress)):
        file.seek(0)
        return file, encoding or "utf_8"
    encoding = encoding or _likely_encoding(file, progress)
    if not encoding or _looks_binary(file, encoding):
        raise Problem(
            "not_a_table", "This is a binary file of a kind that foldgui does not read. Save it as CSV or xlsx."
        )
    text = _recoded(file, encoding, progress)
    text.seek(0)
    if text.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        text.seek(0)
    return text, encoding


def _looks_binary(file: BinaryIO, encoding: str) -> bool:
    """Whether more than about 2% of the first letters are control characters."""
    file.seek(0)
    start = file.read(4096).decode(encoding, "replace")
    controls = sum(letter < " " and letter not in "\t\r\n" for letter in start)
    return controls > 1 + len(start) / 50


def _recoded(file: BinaryIO, encoding: str, progress: Progress) -> BinaryIO:
    """A copy in UTF-8. A file that is in UTF-8 already is only checked."""
    size = file.seek(0, io.SEEK_END)
    copy = io.BytesIO()
    line = 1
    try:
        for text in codecs.iterdecode(_pieces(file, progress), _CODECS.get(encoding, encoding)):
            line += text.count("\n")
            if encoding != "utf_8":
                copy.write(text.encode())
                _check_growth(copy, copy.tell() * size // file.tell())
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise Problem(
            "wrong_encoding", "Line {line:,} is not in the encoding {name}.", line=line, name=encoding
        ) from None
    return file if encoding == "utf_8" else copy


def _likely_encoding(file: BinaryIO, progress: Progress) -> str | None:
    import chardet

    # It is shown just the cells that can tell: numbers would drown them, and they may come only late in the file.
    file.seek(0)
    with watched(file, stage(progress, 0, 0)) as stoppable:
        lines = list(islice((line for line in stoppable if not line.isascii()), 200))
    cells = dict.fromkeys(cell for line in lines for cell in re.split(rb"[,;\t\r\n]", line) if not cell.isascii())
    found = chardet.detect(b" ".join(cells), include_encodings=ENCODINGS, compat_names=False)["encoding"] or ""
    return next((name for name in ENCODINGS if found.replace("-", "_").startswith(name)), None)
