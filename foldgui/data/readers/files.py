"""A file's bytes within the limits, and its text."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from itertools import islice
from pathlib import Path

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.data.limits import MAX_CELLS, check_bytes, check_cells
from foldgui.data.options import ENCODINGS

PIECE = 2**24
# A lone accented letter or sign, or two small letters within a word. Chinese encodings read °C as 蚓.
_WESTERN = re.compile(rb"(?<![\x80-\xff])[\xc0-\xff\xb0-\xb3\xb5\xa3\x80](?![\x80-\xff])|(?<=[a-z])[\xdf-\xff]{2}")


def contents(path: Path, progress: Progress = silent) -> bytes:
    """The bytes of a file, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            check_bytes(size := path.stat().st_size)
            start = file.read(2**20)
            if not start.startswith(b"\x1f\x8b"):
                if size > MAX_CELLS and start.isascii() and b"\0" not in start:  # text: count cells from the start
                    cells = max(map(start.count, (b",", b";", b"\t"))) + (lines := start.count(b"\n") + 1)
                    check_cells(lines * size // len(start), cells // lines)
                file.seek(0)
                return file.read()
            file.seek(0)
            pieces: list[bytes] = []
            with gzip.GzipFile(fileobj=file) as packed:
                while piece := packed.read(PIECE):
                    pieces.append(piece)
                    progress(file.tell() / size, None)
                    # At this rate, what would all of it come to?
                    check_bytes(max(len(pieces) * PIECE, int(len(pieces) * PIECE * size / file.tell() * 0.8)))
            return b"".join(pieces)
    except FileNotFoundError:
        raise Problem("no_such_file", "There is no file {path}.", path=str(path)) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise Problem("cut_off", "The compressed file is cut off or damaged.") from None
    except OSError as error:
        raise Problem("unreadable", "{path} cannot be read: {why}.", path=str(path), why=error.strerror) from None


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Text in any of `ENCODINGS` as UTF-8, and the encoding that it had."""
    if raw.isascii() and b"\0" not in raw:  # the same bytes in all of them but UTF-16
        return raw, encoding or "utf_8"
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
    return text.encode(), encoding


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
