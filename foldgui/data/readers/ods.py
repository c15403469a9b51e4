"""The extents and the marks of the sheets in an ods file. calamine builds all of them as it opens the file."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from foldgui.base.progress import Progress
from foldgui.data.limits import check_memory
from foldgui.data.readers.extent import Extent, Occupied, bytes_to_build
from foldgui.data.readers.marks import Look, Marks
from foldgui.data.readers.sheet_scans import Attributes, pieces_of, walk, whole_rows

_CONTENT = "content.xml"
_ROW_START = b"<table:table-row"
_ROW_END = b"</table:table-row>"
_SHEET_END = b"</table:table>"
_ROWS_REPEATED = re.compile(rb"number-rows-repeated=.(\d+)")
_COLUMNS_REPEATED = re.compile(rb"number-columns-repeated=.(\d+)")
_ROWS_SPANNED = re.compile(rb"number-rows-spanned=.(\d+)")
_COLUMNS_SPANNED = re.compile(rb"number-columns-spanned=.(\d+)")
_HOURS = re.compile(rb"time-value=.PT(\d+)H")
_CELL = re.compile(rb"<table:(?:covered-)?table-cell[^>]*")
_ROW = re.compile(rb"<table:table-row[ >/][^<]*")
_WHOLE_CELL = re.compile(rb"<table:((?:covered-)?table-cell)\b(?:[^>]*/>|.*?(?:</table:\1>|\Z))", re.DOTALL)
# Each with a letter that plain numbers lack. One letter is found far more quickly than a word.
_MARKS = {b'value-type="percentage"': b"g", b"office:time-value": b"H", b"-spanned=": b"d", b"table:visibility": b"b"}


class OdsScan:
    def __init__(self, raw: bytes, archive: zipfile.ZipFile, progress: Progress) -> None:
        self.raw = raw
        self._archive = archive
        self._progress = progress
        self._marked_sheets: set[int] = set()
        self._extents: list[Extent] = []  # found only if there may be a stray cell
        bound = _bound(self._noting_marks())
        if not bound.is_plausible:
            self._extents = _extents(self._texts())
        self.bytes_to_open = bytes_to_build(self._extents or [bound])
        if any(extent.stray for extent in self._extents):
            self.raw = self._without_strays()

    def extent(self, index: int, name: str) -> Extent | None:
        return next((extent for extent in self._extents[index : index + 1] if extent.stray), None)

    def marks(self, index: int, name: str) -> Marks:
        if index not in self._marked_sheets:
            return Marks()
        found = _SheetMarks()
        for sheet, text in _by_sheet(self._texts()):
            if sheet == index:
                found.add(text)
            elif sheet > index:
                break
        return found.finished()

    def _noting_marks(self) -> Iterator[bytes]:
        for sheet, text in _by_sheet(self._texts()):
            if sheet not in self._marked_sheets and _marks_in(text):
                self._marked_sheets.add(sheet)
            yield text

    def _texts(self) -> Iterator[bytes]:
        return whole_rows(pieces_of(self._archive, _CONTENT, self._progress), _ROW_END)

    def _without_strays(self) -> bytes:
        """A copy in which each sheet with a stray cell is empty. It is measured again, and must prove harmless."""
        check_memory(2 * self._archive.getinfo(_CONTENT).file_size)
        strays = {index for index, extent in enumerate(self._extents) if extent.stray}
        texts = [_WHOLE_CELL.sub(b"", text) if sheet in strays else text for sheet, text in _by_sheet(self._texts())]
        for extent in _extents(texts):
            if extent.stray:
                raise extent.stray
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as copy:
            for member in ("mimetype", "META-INF/manifest.xml"):
                copy.writestr(member, self._archive.read(member))
            with copy.open(_CONTENT, "w") as content:
                content.writelines(texts)
        return out.getvalue()


def _marks_in(text: bytes) -> list[bytes]:
    return [mark for mark, letter in _MARKS.items() if letter in text and mark in text]


def _by_sheet(texts: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The same XML, cut after each sheet too, with the index of the sheet."""
    sheet = 0
    for text in texts:
        *ended, rest = text.split(_SHEET_END)
        for part in ended:
            yield sheet, part + _SHEET_END
            sheet += 1
        yield sheet, rest


def _bound(texts: Iterable[bytes]) -> Extent:
    """The rectangle around all sheets, laid one below the other. It looks at rows, not cells, and so is quicker.

    `texts` are cut after rows and after each sheet.
    """
    height = 0
    width = 0
    values = 0
    rows_passed = 0  # since the last row with a value
    for text in texts:
        filled = _up_to_last_value(text)
        rows = filled.split(_ROW_START)
        has_repeats = b"d" in filled  # of "repeated"
        if filled:
            height += rows_passed + len(rows) - 1 + (_extra(_ROWS_REPEATED, filled) if has_repeats else 0)
            rows_passed = 0
        rows_passed += _rows_in(text[len(filled) :])
        if text.endswith(_SHEET_END):  # the empty rows at the end of a sheet are never built
            rows_passed = 0
        for row in map(_up_to_last_value, rows):  # nor are a row's last empty cells
            cells = row.count(b"<table:")
            values += cells
            if has_repeats and b"columns-repeated" in row:
                cells += _extra(_COLUMNS_REPEATED, row)
            if cells > width:
                width = cells
    return Extent(height, width, values)


def _up_to_last_value(text: bytes) -> bytes:
    last_value = text.rfind(b"office:value-type")
    return text[: text.find(b">", last_value) + 1] if last_value >= 0 else b""


def _rows_in(text: bytes) -> int:
    return text.count(_ROW_START) + _extra(_ROWS_REPEATED, text)


def _extra(repeated: re.Pattern[bytes], text: bytes) -> int:
    """How many more rows or cells `text` stands for than it spells out."""
    counts = repeated.findall(text)
    return sum(map(int, counts)) - len(counts)


def _extents(texts: Iterable[bytes]) -> list[Extent]:
    cells = _Cells()
    walk(texts, cells.on_element)
    return [sheet.extent() for sheet in cells.sheets]


class _Cells:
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


class _SheetMarks:
    """Goes through one sheet. Only rows that have a mark are split into cells."""

    def __init__(self) -> None:
        self._marks = Marks()
        self._row = 0
        self._looks: list[tuple[int, int, Look]] = []
        self._times: dict[int, list[int]] = defaultdict(list)  # for each column, the rows that hold one
        self._most_hours: dict[int, int] = defaultdict(int)

    def add(self, text: bytes) -> None:
        tags = list(_ROW.finditer(text))
        marks = _marks_in(text)
        for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(text)]):
            rows = range(self._row, self._row + 1 + _extra(_ROWS_REPEATED, tag[0]))
            self._row = rows.stop
            if not marks:
                continue
            cells = _up_to_last_value(text[tag.end() : end])
            if cells and (b'"collapse"' in tag[0] or b'"filter"' in tag[0]):
                self._marks.hidden_rows += len(rows)
            if any(mark in cells for mark in marks):
                self._add_cells(cells, rows)

    def _add_cells(self, cells: bytes, rows: range) -> None:
        column = 0
        for cell in _CELL.findall(cells):
            columns = range(column, column + 1 + _extra(_COLUMNS_REPEATED, cell))
            column = columns.stop
            if b"office:value-type" not in cell:
                continue
            if b'"percentage"' in cell:
                self._looks += [(*place, "percent") for place in product(rows, columns)]
            elif hours := _HOURS.search(cell):
                for index in columns:
                    self._times[index] += rows
                    self._most_hours[index] = max(self._most_hours[index], int(hours[1]))
            if b"-spanned=" in cell:
                below = _extra(_ROWS_SPANNED, cell)
                beside = _extra(_COLUMNS_SPANNED, cell)
                self._marks.merged += [((row, columns[0]), (row + below, columns[0] + beside)) for row in rows]

    def finished(self) -> Marks:
        """The format has one type for times of day and durations. These stay under an hour, or pass a day."""
        for column, rows in self._times.items():
            if not 0 < self._most_hours[column] < 24:
                self._looks += [(row, column, "duration") for row in rows]
        self._marks.looks = self._looks
        return self._marks
