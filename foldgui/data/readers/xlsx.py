"""The extent and the marks of a sheet in an xlsx file. calamine builds only the sheets that it is asked for."""

import html
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from xml.etree import ElementTree

import numpy as np

from foldgui.base.progress import Progress
from foldgui.data.limits import check_memory
from foldgui.data.readers.extent import Extent, Occupied, column_index
from foldgui.data.readers.marks import Look, Marks, Place, looks_of_styles
from foldgui.data.readers.sheet_scans import Attributes, pieces_of, walk, whole_rows

_MOST_DIGITS = 7  # of a row's number or a column's letters
_BYTES_PER_RANGE = 250  # three tuples and their numbers

_ADDRESS = re.compile(rb"""[^>]*?\sr=["']([A-Z]+)(\d+)""")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")
_HIDDEN_ROW = re.compile(rb"""hidden=["'](?:1|true)["'][^>/]*>(?:(?!row>).)*?[<:](?:v|is)>""", re.DOTALL)
_FORMULA = rb"<f(?: [^>]*/>|(?: [^>]*)?>[^<]*</f>)"
_WITHOUT_RESULT = re.compile(_FORMULA + rb"(?:<v ?/>|<v></v>|</c>)")
_WITH_RESULT = re.compile(_FORMULA + rb"<v>(?!0?<)")  # other than 0
_NUMBER_FORMAT = re.compile(
    r'numFmt (?=[^>]*?numFmtId="(\d+)"|formatCode="[^"]*" numFmtId="(\d+)")[^>]*?formatCode="([^"]*)"'
)
_CELL_STYLE = re.compile(r'[<:]xf\b(?:[^>]*?numFmtId="(\d+)")?')


class XlsxScan:
    def __init__(self, raw: bytes, archive: zipfile.ZipFile, progress: Progress) -> None:
        self.raw = raw
        strings = [member for member in archive.infolist() if "sharedstrings" in member.filename.lower()]
        self.bytes_to_open = 3 * sum(member.file_size for member in strings)  # in calamine's list, cells, and Python
        self._archive = archive
        self._progress = progress
        self._members = {name.lower(): name for name in archive.namelist()}
        self._book = self._read("xl/workbook.xml")  # none in an .xlsb, whose sheets are not XML
        self._sheets = self._sheet_members() if self._book else {}
        self._marks: dict[str, Marks] = {}

    def extent(self, index: int, name: str) -> Extent | None:
        if name not in self._sheets:
            return None
        bound = _bound(self._marked(name))
        if bound and bound.is_plausible:
            return bound
        occupied = Occupied(name)
        walk(self._pieces(name), _Cells(occupied).on_element)
        return occupied.extent()

    def marks(self, index: int, name: str) -> Marks:
        marks = self._marks.get(name, Marks())
        if name in self._sheets and self._styles:
            marks.looks = _styled_cells(whole_rows(self._pieces(name), b"row>"), self._styles)
        return marks

    def _read(self, member: str) -> bytes:
        if member not in self._members:
            return b""
        check_memory(2 * self._archive.getinfo(self._members[member]).file_size)
        return self._archive.read(self._members[member])

    def _pieces(self, name: str) -> Iterator[bytes]:
        return pieces_of(self._archive, self._sheets[name], self._progress)

    def _sheet_members(self) -> dict[str, str]:
        """For each sheet's name, the member of the archive that holds it."""
        relations = ElementTree.fromstring(self._read("xl/_rels/workbook.xml.rels"))
        targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        found = {}
        for sheet in ElementTree.fromstring(self._book).iterfind(".//{*}sheet"):
            relation_id = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            target = targets.get(relation_id, "").lower()
            for member in (str(PurePosixPath("/xl", target)).lstrip("/"), target):
                if member in self._members:
                    found[sheet.get("name", "")] = self._members[member]
        return found

    @cached_property
    def _styles(self) -> dict[int, Look]:
        xml = self._read("xl/styles.xml").decode(errors="replace")
        formats, _, rest = xml.partition("cellXfs")
        codes = {int(before or after): html.unescape(code) for before, after, code in _NUMBER_FORMAT.findall(formats)}
        return looks_of_styles([int(found or 0) for found in _CELL_STYLE.findall(rest.partition("cellXfs")[0])], codes)

    def _marked(self, name: str) -> Iterator[bytes]:
        """The sheet's XML, whose marks are gathered as it passes.

        Rows of plain values lack the letters f, h and m, and one letter is found far more quickly than a word.
        """
        marks = self._marks[name] = Marks()
        formulas = 0
        # XlsxWriter stores 0 for each formula, and asks the spreadsheet to work them out.
        has_results = b"fullCalcOnLoad" not in self._book
        for text in whole_rows(self._pieces(name), b"row>"):
            if b"h" in text:
                marks.hidden_rows += len(_HIDDEN_ROW.findall(text))
            if b"f" in text:
                tags = (_tag_before(text, found.start()) for found in _WITHOUT_RESULT.finditer(text))
                marks.unworked_formulas += sum(b't="str"' not in tag for tag in tags)  # that result is empty text
                has_results = has_results or _WITH_RESULT.search(text) is not None
                formulas += 0 if has_results else text.count(b"<f>") + text.count(b"<f ")
            if b"m" in text:
                marks.merged += [(_place(*found[:2]), _place(*found[2:])) for found in _MERGED.findall(text)]
                check_memory(len(marks.merged) * _BYTES_PER_RANGE)
            yield text
        if not has_results:
            marks.unworked_formulas = formulas


def _tag_before(text: bytes, position: int) -> bytes:
    """The last tag that starts before `position`."""
    start = text.rfind(b"<", 0, position)
    return text[start : text.find(b">", start)]


def _place(letters: bytes, digits: bytes) -> Place:
    return int(digits) - 1, column_index(letters.decode())


def _styled_cells(texts: Iterable[bytes], styles: dict[int, Look]) -> Iterator[tuple[int, int, Look]]:
    styled = re.compile(rb""" s=["'](%b)["']""" % b"|".join(b"%d" % style for style in styles))
    for text in texts:
        for found in styled.finditer(text):
            if address := _ADDRESS.match(text, text.rfind(b"<", 0, found.start())):
                yield int(address[2]) - 1, column_index(address[1].decode()), styles[int(found[1])]


def _bound(texts: Iterable[bytes]) -> Extent | None:
    """The rectangle from A1 around all cells, even those that have only a format. Far quicker than parsing.

    None if rows or cells do not give their addresses as Excel writes them.
    """
    height = 0
    width = 0
    values = 0
    has_addresses = True
    for text in texts:  # to the end in any case, as they gather the marks
        if b"row>" not in text:
            continue
        xml = np.frombuffer(text, np.uint8)
        references = np.flatnonzero(_starts(xml, b' r="')) + 4
        row_references = np.flatnonzero(_starts(xml, b'row r="')) + 7
        columns = _numbers_at(xml, references, first="A", worth=1, base=26)
        rows = _numbers_at(xml, row_references, first="0", worth=0, base=10)
        cell_ends = int(np.count_nonzero(_starts(xml, b"c>")))
        row_ends = np.count_nonzero(_starts(xml, b"row>"))
        if cell_ends > np.count_nonzero(columns) or row_ends > np.count_nonzero(rows):
            has_addresses = False
        height = int(rows.max(initial=height))
        width = int(columns.max(initial=width))
        values += cell_ends
    return Extent(height, width, values) if has_addresses and height and width else None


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


class _Cells:
    """A row or cell without an address follows the one before it."""

    def __init__(self, occupied: Occupied) -> None:
        self._occupied = occupied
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
            self._occupied.add(self._row, self._column)
