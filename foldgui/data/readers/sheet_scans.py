"""Looking through a sheet without building it. The size that a file declares is never trusted."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Protocol
from xml.parsers import expat

from foldgui.base.progress import Progress
from foldgui.data.readers.extent import Extent
from foldgui.data.readers.marks import Marks

_PIECE = 2**18  # bytes of XML between two chances to stop; few enough to stay in the cache while they are searched
_CONTROL_CHARACTERS = bytes(code for code in range(32) if code not in b"\t\n\r")

Attributes = dict[str, str]


class Scan(Protocol):
    """Of one kind of workbook. A sheet is known by its index and its name in calamine's list."""

    raw: bytes  # the file as calamine may safely open it
    bytes_to_open: int

    def extent(self, index: int, name: str) -> Extent | None:
        """For a sheet that is yet to be built, or has a stray cell."""

    def marks(self, index: int, name: str) -> Marks:
        """Only after `extent`."""


def pieces_of(archive: zipfile.ZipFile, member: str, progress: Progress) -> Iterator[bytes]:
    with archive.open(member) as file:
        while piece := file.read(_PIECE):
            progress(0.0, None)
            yield piece


def whole_rows(pieces: Iterable[bytes], row_end: bytes) -> Iterator[bytes]:
    """The same XML, cut only after `row_end`."""
    waiting: list[bytes] = []
    for piece in pieces:
        rows, found, rest = piece.rpartition(row_end)
        if found:
            yield b"".join([*waiting, rows, found])
            waiting.clear()
        waiting.append(rest)
    yield b"".join(waiting)


def walk(pieces: Iterable[bytes], on_element: Callable[[str, Attributes], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    # calamine forgives some faults of XML, such as a control character, so it is left to judge them.
    with suppress(expat.ExpatError):
        for piece in pieces:
            parser.Parse(piece.translate(None, _CONTROL_CHARACTERS))
