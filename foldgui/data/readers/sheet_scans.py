"""Finding the extent of a sheet without building it. The size that a file declares is never trusted."""

import io
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from foldgui.base.progress import Progress
from foldgui.data.readers.extent import SMALL_AREA, Extent, Occupied, column_index

_PIECE = 2**18  # bytes of XML between two chances to stop; few enough to stay in the cache while they are searched
_CONTROL_CHARACTERS = bytes(code for code in range(32) if code not in b"\t\n\r")
_MOST_DIGITS = 7  # of a row's number or a column's letters
_ROWS_REPEATED = re.compile(rb"number-rows-repeated=.(\d+)")
_COLUMNS_REPEATED = re.compile(rb"number-columns-repeated=.(\d+)")

Attributes = dict[str, str]


def _pieces(archive: zipfile.ZipFile, member: str, progress: Progress) -> Iterator[bytes]:
    with archive.open(member) as file:
        while piece := file.read(_PIECE):
            progress(0.0, None)
            yield piece


def _whole_rows(pieces: Iterator[bytes], row_end: bytes) -> Iterator[bytes]:
    """The same XML, cut only after `row_end`. What follows the last row is dropped."""
    waiting: list[bytes] = []
    for piece in pieces:
        rows, found, rest = piece.rpartition(row_end)
        if found:
            yield b"".join([*waiting, rows, found])
            waiting.clear()
        waiting.append(rest)
    # The last `row_end` may lie across two pieces.
    yield b"".join(b"".join(waiting).rpartition(row_end)[:2])


def _is_plausible(bound: Extent) -> bool:
    """Whether a rectangle is small or well filled, so that no stray cell need be looked for."""
    return bound.area <= max(SMALL_AREA, 2 * bound.values)


def _walk(pieces: Iterator[bytes], on_element: Callable[[str, Attributes], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    # calamine forgives some faults of XML, such as a control character, so it is left to judge them.
    with suppress(expat.ExpatError):
        for piece in pieces:
            parser.Parse(piece.translate(None, _CONTROL_CHARACTERS))


def xlsx_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """For each sheet's name, the member of the archive that holds it."""
    members = {name.lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in members:  # .xlsb, whose sheets are not XML
        return {}
    relations = ElementTree.fromstring(archive.read(members["xl/_rels/workbook.xml.rels"]))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    found = {}
    for sheet in ElementTree.fromstring(archive.read(members["xl/workbook.xml"])).iterfind(".//{*}sheet"):
        relation_id = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        target = targets.get(relation_id, "").lower()
        for member in (str(PurePosixPath("/xl", target)).lstrip("/"), target):
            if member in members:
                found[sheet.get("name", "")] = members[member]
    return found


def xlsx_extent(archive: zipfile.ZipFile, member: str, sheet: str, progress: Progress) -> Extent:
    bound = _xlsx_bound(_pieces(archive, member, progress))
    if bound and _is_plausible(bound):
        return bound
    cells = _XlsxCells(sheet)
    _walk(_pieces(archive, member, progress), cells.on_element)
    return cells.occupied.checked_extent()


def _xlsx_bound(pieces: Iterator[bytes]) -> Extent | None:
    """The rectangle from A1 around all cells, even those that have only a format. Far quicker than parsing.

    None if rows or cells do not give their addresses as Excel writes them.
    """
    height = 0
    width = 0
    values = 0
    for text in _whole_rows(pieces, b"row>"):
        xml = np.frombuffer(text, np.uint8)
        references = np.flatnonzero(_starts(xml, b' r="')) + 4
        row_references = np.flatnonzero(_starts(xml, b'row r="')) + 7
        columns = _numbers_at(xml, references, first="A", worth=1, base=26)
        rows = _numbers_at(xml, row_references, first="0", worth=0, base=10)
        cell_ends = int(np.count_nonzero(_starts(xml, b"c>")))
        row_ends = np.count_nonzero(_starts(xml, b"row>"))
        if cell_ends > np.count_nonzero(columns) or row_ends > np.count_nonzero(rows):
            return None
        height = int(rows.max(initial=height))
        width = int(columns.max(initial=width))
        values += cell_ends
    return Extent(height, width, values) if height and width else None


def _starts(xml: np.ndarray, word: bytes) -> np.ndarray:
    """Whether `word` starts at each of the bytes `xml` where it would fit. Several times as quick as `bytes.count`."""
    places = max(len(xml) - len(word) + 1, 0)
    found = xml[:places] == word[0]
    for offset in range(1, len(word)):
        found &= xml[offset : offset + places] == word[offset]
    return found


def _numbers_at(xml: np.ndarray, places: np.ndarray, first: str, worth: int, base: int) -> np.ndarray:
    """The number written at each of `places`, in `base` digits of which the `first` has this `worth`.

    0 where there is none, or one of too many digits.
    """
    numbers = np.zeros(len(places), np.int64)
    goes_on = np.ones(len(places), bool)
    for offset in range(_MOST_DIGITS + 1):
        digits = xml.take(places + offset, mode="clip") - np.uint8(ord(first))  # a lower byte wraps around
        goes_on &= digits < base
        if not goes_on.any():
            break
        numbers = np.where(goes_on, numbers * base + digits + worth, numbers)
    numbers[goes_on] = 0
    return numbers


class _XlsxCells:
    """A row or cell without an address follows the one before it."""

    def __init__(self, sheet: str) -> None:
        self.occupied = Occupied(sheet)
        self._row = -1
        self._column = -1

    def on_element(self, tag: str, attributes: Attributes) -> None:
        tag = tag.rpartition(":")[2]
        address = attributes.get("r")
        if tag == "row":
            self._row = int(address) - 1 if address else self._row + 1
            self._column = -1
        elif tag == "c" and address:
            letters = address.rstrip("0123456789")
            self._row = int(address[len(letters) :]) - 1
            self._column = column_index(letters)
        elif tag == "c":
            self._column += 1
        elif tag in ("v", "is"):  # a value, or an inline string
            self.occupied.add(self._row, self._column)


def ods_extents(archive: zipfile.ZipFile, progress: Progress) -> list[Extent]:
    """One for each sheet, or one for all together."""
    bound = _ods_bound(_pieces(archive, "content.xml", progress))
    if _is_plausible(bound):
        return [bound]
    cells = _OdsCells()
    _walk(_pieces(archive, "content.xml", progress), cells.on_element)
    return [sheet.checked_extent() for sheet in cells.sheets]


def _ods_bound(pieces: Iterator[bytes]) -> Extent:
    """The rectangle around all sheets, laid one below the other. It looks at rows, not cells, and so is quicker."""
    height = 0
    width = 0
    values = 0
    rows_passed = 0  # since the last row with a value
    for text in _whole_rows(pieces, b"</table:table-row>"):
        for place, sheet in enumerate(text.split(b"</table:table>")):
            if place:  # the empty rows at the end of a sheet are never built
                rows_passed = 0
            filled = _up_to_last_value(sheet)
            if filled:
                height += rows_passed + _ods_rows(filled)
                rows_passed = 0
            rows_passed += _ods_rows(sheet[len(filled) :])
            for row in map(_up_to_last_value, filled.split(b"</table:table-row>")):  # nor are a row's last empty cells
                cells = row.count(b"<table:table-cell") + row.count(b"<table:covered-table-cell")
                width = max(width, cells + _extra(_COLUMNS_REPEATED, row))
                values += cells
    return Extent(height, width, values)


def _up_to_last_value(text: bytes) -> bytes:
    last_value = text.rfind(b"office:value-type")
    return text[: text.find(b">", last_value)] if last_value >= 0 else b""


def _ods_rows(text: bytes) -> int:
    return text.count(b"<table:table-row") + _extra(_ROWS_REPEATED, text)


def _extra(repeated: re.Pattern[bytes], text: bytes) -> int:
    """How many more rows or cells `text` stands for than it spells out."""
    counts = repeated.findall(text)
    return sum(map(int, counts)) - len(counts)


class _OdsCells:
    """Cells have no addresses here. One element can stand for a run of equal rows or cells."""

    def __init__(self) -> None:
        self.sheets: list[Occupied] = []
        self._row = 0
        self._row_repeats = 0
        self._column = 0

    def on_element(self, tag: str, attributes: Attributes) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self._add(repeats)
            self._column += repeats
        elif tag == "table:table-row":
            self._row += self._row_repeats
            self._row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif tag == "table:table":
            self.sheets.append(Occupied(attributes.get("table:name", "")))
            self._row = 0
            self._row_repeats = 0

    def _add(self, repeats: int) -> None:
        if repeats == 1 and self._row_repeats == 1:
            self.sheets[-1].add(self._row, self._column)
        else:
            self.sheets[-1].add_block(self._row, self._column, self._row_repeats, repeats)


# Types of record in an .xls stream, by the names of Microsoft's specification, MS-XLS.
_EOF = 0x000A
_FILE_PASS = 0x002F
_BOUND_SHEET = 0x0085
_MUL_RK = 0x00BD  # a run of numbers in one row
_ONE_VALUE = {0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}  # Formula, RString, LabelSst, Number ... RK


def xls_extents(raw: bytes, progress: Progress) -> list[Extent]:
    """Nothing for a file that is locked or is no workbook; calamine says which."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(raw)) as container:
        names = [name for name in ("Workbook", "Book") if container.exists(name)]
        if not names:
            return []
        stream = container.openstream(names[0]).read()
    extents = []
    for kind, body in _records(stream, 0, progress):
        if kind == _FILE_PASS:
            return []
        if kind == _BOUND_SHEET:
            (start,) = struct.unpack_from("<I", body)
            occupied = Occupied(_xls_sheet_name(body, is_biff8=names[0] == "Workbook"))
            _add_xls_cells(occupied, _records(stream, start, progress))
            extents.append(occupied.checked_extent())
    return extents


def _records(stream: bytes, position: int, progress: Progress) -> Iterator[tuple[int, bytes]]:
    """The type and the body of each record, up to the end of the part that starts at `position`."""
    next_report = position
    while position + 4 <= len(stream):
        if position >= next_report:
            progress(0.0, None)
            next_report += _PIECE
        kind, length = struct.unpack_from("<HH", stream, position)
        if kind == _EOF:
            return
        position += 4 + length
        yield kind, stream[position - length : position]


def _xls_sheet_name(body: bytes, is_biff8: bool) -> str:
    if not is_biff8:
        return body[7:].decode("latin-1")
    is_wide = body[7] & 1
    return body[8:].decode("utf-16-le" if is_wide else "latin-1", "replace")


def _add_xls_cells(occupied: Occupied, records: Iterator[tuple[int, bytes]]) -> None:
    for kind, body in records:
        if kind in _ONE_VALUE:
            occupied.add(*struct.unpack_from("<HH", body))
        elif kind == _MUL_RK:
            row, column = struct.unpack_from("<HH", body)
            occupied.add_block(row, column, 1, (len(body) - 6) // 6)  # 6 bytes for each number, and 6 around them
