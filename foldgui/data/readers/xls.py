"""The extents and the marks of the sheets in an xls file. calamine builds all of them as it opens the file."""

import io
import struct
from array import array
from collections.abc import Iterator

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.data.limits import check_memory
from foldgui.data.readers.extent import Extent, Occupied, bytes_to_build
from foldgui.data.readers.marks import Look, Marks, looks_of_styles

# Types of record, by the names of Microsoft's specification, MS-XLS.
_EOF = 0x000A
_FILE_PASS = 0x002F
_BOUND_SHEET = 0x0085
_XF = 0x00E0  # a cell style
_FORMAT = 0x041E
_ROW = 0x0208
_MUL_RK = 0x00BD  # a run of numbers in one row
_IS_ONE_VALUE = np.zeros(2**16, bool)
_IS_ONE_VALUE[[0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E]] = True  # Formula, RString, LabelSst ... RK
_HIDDEN = 0x20  # among the flags of a Row
_BYTES_PER_REPORT = 2**18
_BYTES_PER_BYTE = 12  # a cell takes as few as 6 bytes of the file, and about 70 in the arrays that place it


class XlsScan:
    def __init__(self, raw: bytes, progress: Progress) -> None:
        import olefile

        check_memory(3 * len(raw))  # the stream, and the places of its records
        self.raw = raw
        self._progress = progress
        with olefile.OleFileIO(io.BytesIO(raw)) as container:
            if container.exists("EncryptedPackage"):  # an xlsx
                raise locked()
            if container.exists("WordDocument") or container.exists("PowerPoint Document"):
                raise Problem("not_a_table", "This is a document or a slide show. Copy its table, and paste it here.")
            name = "Workbook" if container.exists("Workbook") else "Book"
            if container.listdir() and not container.exists(name):
                raise Problem(
                    "not_a_table", "This is a binary file of a kind that foldgui does not read. Save it as CSV or xlsx."
                )
            self._stream = container.openstream(name).read()
        self._is_biff8 = name == "Workbook"
        book = _Records(self._stream, 0, progress)
        if book.bodies(_FILE_PASS):
            raise locked()
        codes = {_number(body): self._text(body[2:], 2 if self._is_biff8 else 1) for body in book.bodies(_FORMAT)}
        self._styles = looks_of_styles(book.numbers(book.places(_XF) + 2).tolist(), codes)
        sheets = book.bodies(_BOUND_SHEET)
        self._starts = [int.from_bytes(body[:4], "little") for body in sheets]
        self._last_read: tuple[int, _Records] | None = None
        self._names = [self._text(body[6:], 1) for body in sheets]
        self._extents = self._measured_sheets()
        self.bytes_to_open = bytes_to_build(self._extents)
        if any(extent.stray for extent in self._extents):
            self.raw = self._without_strays(name)

    def extent(self, index: int, name: str) -> Extent | None:
        return next((extent for extent in self._extents[index : index + 1] if extent.stray), None)

    def marks(self, index: int, name: str) -> Marks:
        records = self._records(index)
        rows = records.places(_ROW)
        hidden = records.numbers(rows[records.numbers(rows + 12) & _HIDDEN > 0])
        marks = Marks(looks=self._looks(records) if self._styles else ())
        if len(hidden):
            marks.hidden_rows = int(np.isin(hidden, records.cells()[0]).sum())
        return marks

    def _looks(self, records: "_Records") -> Iterator[tuple[int, int, Look]]:
        cells = records.cells()
        for row, column, style in cells[:, np.isin(cells[2], list(self._styles))].T:
            yield int(row), int(column), self._styles[style]

    def _records(self, index: int) -> "_Records":
        if self._last_read is None or self._last_read[0] != index:
            self._last_read = (index, _Records(self._stream, self._starts[index], self._progress))
        return self._last_read[1]

    def _measured_sheets(self) -> list[Extent]:
        """Goes from the last sheet to the first, whose records are the likeliest to be wanted again."""
        self._last_read = None
        return [self._measured(index) for index in reversed(range(len(self._starts)))][::-1]

    def _measured(self, index: int) -> Extent:
        rows, columns, _ = self._records(index).cells()
        if not len(rows):
            return Extent(0, 0, 0)
        bound = Extent(int(np.ptp(rows)) + 1, int(np.ptp(columns)) + 1, len(rows))
        if bound.is_plausible:
            return bound
        occupied = Occupied(self._names[index])
        for row, column in zip(rows, columns):
            occupied.add(int(row), int(column))
        return occupied.extent()

    def _text(self, counted: bytes, count_bytes: int) -> str:
        letters = counted[count_bytes:]
        if not self._is_biff8:
            return letters.decode("latin-1")
        is_wide = _number(letters) & 1
        return letters[1:].decode("utf-16-le" if is_wide else "latin-1", "replace")

    def _without_strays(self, name: str) -> bytes:
        """A copy in which each sheet with a stray cell ends where it starts. It is measured again."""
        import olefile

        check_memory(3 * len(self.raw))
        stream = bytearray(self._stream)
        for start, extent in zip(self._starts, self._extents):
            if extent.stray:
                struct.pack_into("<H", stream, start, _EOF)
        self._stream = bytes(stream)
        for extent in self._measured_sheets():
            if extent.stray:
                raise extent.stray
        copy = io.BytesIO(self.raw)
        olefile.OleFileIO(copy, write_mode=True).write_stream(name, self._stream)
        return copy.getvalue()


def locked() -> Problem:
    return Problem("locked", "The workbook is locked. In a spreadsheet, remove its password or protection and save it.")


def _number(body: bytes) -> int:
    return int.from_bytes(body[:2], "little")


class _Records:
    """Those of the part of a stream that starts at `position`. Each has a type, a length and a body."""

    def __init__(self, stream: bytes, position: int, progress: Progress) -> None:
        self._stream = stream
        self._pairs = np.ndarray(max(len(stream) - 1, 0), "<u2", stream, strides=(1,))  # one starts at every byte
        head_at = struct.Struct("<HH").unpack_from
        found = array("q")
        start = position
        kind = 0
        while kind != _EOF and position + 4 <= len(stream):
            progress(0.0, None)
            stop = min(position + _BYTES_PER_REPORT, len(stream) - 3)
            while kind != _EOF and position < stop:
                found.append(position)
                kind, length = head_at(stream, position)
                position += 4 + length
        check_memory((position - start) * _BYTES_PER_BYTE)
        self._places = np.asarray(found) + 4
        self._kinds = self.numbers(self._places - 4)

    def numbers(self, places: np.ndarray) -> np.ndarray:
        """The number of two bytes at each of `places` in the stream."""
        return self._pairs[np.minimum(places, len(self._pairs) - 1)].astype(np.int32)

    def places(self, kind: int) -> np.ndarray:
        """Where the bodies of the records of one type start."""
        return self._places[self._kinds == kind]

    def bodies(self, kind: int) -> list[bytes]:
        return [self._stream[at : at + _number(self._stream[at - 2 : at])] for at in self.places(kind).tolist()]

    def cells(self) -> np.ndarray:
        """(3, cells): the row, the column and the style of each cell that has a value."""
        singles = self._places[_IS_ONE_VALUE[self._kinds]]
        cells = self.numbers(singles + np.array([[0], [2], [4]]))
        runs = self.places(_MUL_RK)
        if not len(runs):
            return cells
        counts = np.maximum(self.numbers(runs - 2) - 6, 0) // 6  # 6 bytes for each number, and 6 around them
        places = np.repeat(runs, counts)
        steps = np.arange(len(places)) - np.repeat(counts.cumsum() - counts, counts)
        in_runs = [self.numbers(places), self.numbers(places + 2) + steps, self.numbers(places + 4 + 6 * steps)]
        return np.hstack([cells, in_runs])
