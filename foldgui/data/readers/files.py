"""A file's bytes within the limits, and its text."""

import gzip
import zlib
from pathlib import Path

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.data.limits import MAX_CELLS, check_bytes, check_cells
from foldgui.data.options import ENCODINGS

PIECE = 2**24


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
    from charset_normalizer import from_bytes

    # Left to its defaults it samples five places, and misses a file whose only Chinese comes late.
    match = from_bytes(
        raw,
        cp_isolation=[encoding] if encoding else [*ENCODINGS, "utf_16_le"],
        steps=min(len(raw) // 512 + 1, 2000),
        threshold=10 if encoding else 0.5,
        preemptive_behaviour=False,
    ).best()
    if match is None and encoding:
        raise Problem("wrong_encoding", "The file is not in that encoding.")
    start = "" if match is None else str(match)[:4096]
    if match is None or sum(letter < " " and letter not in "\t\r\n" for letter in start) > 1 + len(start) / 50:
        raise Problem(
            "not_a_table", "This is a binary file of a kind that foldgui does not read. Save it as CSV or xlsx."
        )
    return str(match).removeprefix("\ufeff").encode(), match.encoding.removesuffix("_le")
