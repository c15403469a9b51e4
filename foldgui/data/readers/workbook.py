"""xlsx, xls and ods, through calamine."""

import datetime
import io
import re
import zipfile
from dataclasses import replace
from typing import Any, BinaryIO

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.data.limits import check_cells, check_memory
from foldgui.data.options import ImportOptions
from foldgui.data.readers import table
from foldgui.data.readers.extent import Extent
from foldgui.data.readers.files import read_all
from foldgui.data.readers.marks import Look, Marks, fill_merged
from foldgui.data.readers.ods import OdsScan
from foldgui.data.readers.plan import HEAD_ROWS
from foldgui.data.readers.result import Reading
from foldgui.data.readers.shape import Row
from foldgui.data.readers.sheet_scans import Scan
from foldgui.data.readers.xls import XlsScan, locked
from foldgui.data.readers.xlsx import XlsxScan

_CELLS_PER_REPORT = 30_000
_ISO_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")  # calamine leaves one of a day or more so in an ods


class _Workbook:
    """calamine's workbook, with each sheet measured before calamine builds it: it aborts when memory runs out."""

    def __init__(self, raw: bytes, progress: Progress) -> None:
        from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

        self._progress = progress
        self._scan = _scan_of(raw, progress)
        check_memory(2 * len(self._scan.raw) + self._scan.bytes_to_open)  # calamine copies the file
        try:
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(self._scan.raw))
        except PasswordError:
            raise locked() from None
        self.names = tuple(self._book.sheet_names)
        self.visible = tuple(one.name for one in self._book.sheets_metadata if one.visible == SheetVisibleEnum.Visible)
        self.passed_over: list[Extent] = []  # the sheets that were asked for and have a stray cell

    def sheet(self, name: str) -> Any:
        """None if it is empty or has a stray cell."""
        self._progress(0.0, None)
        extent = self._scan.extent(self.names.index(name), name)
        if extent and extent.stray:
            self.passed_over.append(extent)
            return None
        if extent:
            check_cells(extent.height, extent.width)
            check_memory(extent.bytes_to_read)
        # calamine would parse an xlsx sheet twice for its merged cells, and does not know those of an ods.
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=isinstance(self._scan, XlsScan))
        check_cells(sheet.height, sheet.width)
        return sheet if sheet.height else None

    def marks(self, sheet: Any) -> Marks:
        marks = self._scan.marks(self.names.index(sheet.name), sheet.name)
        return replace(marks, merged=sheet.merged_cell_ranges) if isinstance(self._scan, XlsScan) else marks


def _scan_of(raw: bytes, progress: Progress) -> Scan:
    if not raw.startswith(b"PK"):
        return XlsScan(raw, progress)
    archive = zipfile.ZipFile(io.BytesIO(raw))
    return (OdsScan if "content.xml" in archive.namelist() else XlsxScan)(raw, archive, progress)


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    book = _Workbook(read_all(file), stage(progress, 0, 0))
    options.check_sheet(book.names)
    if options.sheet:
        sheet = _likeliest_sheet(book, (options.sheet,))
    else:
        hidden = tuple(name for name in book.names if name not in book.visible)
        sheet = _likeliest_sheet(book, book.visible) or _likeliest_sheet(book, hidden)
    if sheet is None:
        raise Problem("no_rows", "There are no rows of data.")
    notes = []
    if len(book.names) > 1 and options.sheet is None:
        note = Problem(
            "sheet",
            "Read the sheet “{name}”, one of {n}. Import options offers the others.",
            name=sheet.name,
            n=len(book.names),
        )
        notes.append(note)
    marks = book.marks(sheet)
    notes += [*(extent.stray for extent in book.passed_over if extent.stray), *marks.notes()]
    texts = _Texts()
    rows = texts.rows_of(sheet, marks, stage(progress, 0, 0.5))
    if marks.merged:
        fill_merged(rows, sheet.start, marks.merged, stage(progress, 0.5, 0.5))
    if texts.has_percentages:
        notes.append(Problem("percentages", "Percentages were read as they are shown: 12% is 12."))
    if texts.has_durations:
        notes.append(Problem("durations", "Durations were read as numbers of seconds."))
    try:
        reading = table.from_rows(rows, options, progress)
    except Problem as refusal:
        if refusal.name == "no_rows" and marks.unworked_formulas:
            raise marks.notes()[-1] from None
        raise
    data = replace(reading.data, notes=(*notes, *reading.data.notes))
    return Reading(data, replace(reading.used, sheet=sheet.name), book.names)


def _likeliest_sheet(book: _Workbook, names: tuple[str, ...]) -> Any:
    """The weightiest sheet up to the first real table, which passes over a cover sheet. None if all are empty.

    A stray cell refuses the file only if its sheet holds more than the one that would be read in its place.
    """
    best = None
    best_weight = -1
    for sheet in filter(None, map(book.sheet, names)):
        numbers = sum(isinstance(cell, int | float) for row in sheet.to_python(nrows=HEAD_ROWS) for cell in row)
        weight = 10 * numbers + sheet.height * sheet.width
        if weight > best_weight:
            best = sheet
            best_weight = weight
        if numbers >= 10 and sheet.height > 3:
            return best
    for extent in book.passed_over:
        if extent.stray and (best is None or extent.values > best.height * best.width):
            raise extent.stray
    return best


class _Texts:
    """Cells as a CSV file of the sheet would have them, but with all their digits."""

    def __init__(self) -> None:
        self.has_durations = False
        self.has_percentages = False

    def rows_of(self, sheet: Any, marks: Marks, progress: Progress) -> list[Row]:
        cells = sheet.to_python()
        top, left = sheet.start
        height = sheet.height
        width = sheet.width
        for count, (row, column, look) in enumerate(marks.looks):
            if count % _CELLS_PER_REPORT == 0:
                progress(0.0, None)
            if 0 <= row - top < height and 0 <= column - left < width:
                cells[row - top][column - left] = self._as_shown(cells[row - top][column - left], look)
        rows_per_report = max(_CELLS_PER_REPORT // width, 1)
        rows: list[Row] = []
        while cells:  # popping frees each row as it is converted
            if len(rows) % rows_per_report == 0:
                progress(len(rows) / height, None)
            rows.append([_number_text(cell) if type(cell) is float else self._text(cell) for cell in cells.pop()])
        rows.reverse()
        return rows

    def _text(self, cell: Any) -> str:
        if isinstance(cell, str):
            return cell
        if isinstance(cell, datetime.timedelta):
            self.has_durations = True
            return _number_text(cell.total_seconds())
        if isinstance(cell, datetime.datetime):
            return cell.isoformat(" ").removesuffix(" 00:00:00")
        return str(cell).upper() if isinstance(cell, bool) else str(cell)

    def _as_shown(self, cell: Any, look: Look) -> Any:
        if look == "percent":
            if type(cell) not in (int, float):
                return cell
            self.has_percentages = True
            return float(f"{cell * 100:.15g}")  # all the digits that a spreadsheet keeps; 0.07 * 100 is not quite 7
        if isinstance(cell, datetime.time):
            return datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min
        if isinstance(cell, str) and (parts := _ISO_DURATION.fullmatch(cell)):
            return datetime.timedelta(hours=int(parts[1]), minutes=int(parts[2]), seconds=float(parts[3]))
        return cell


def _number_text(number: float) -> str:
    text = repr(number).removesuffix(".0")
    has_three_decimals = text[-4:-3] == "." and "e" not in text
    return text + "0" if has_three_decimals else text  # 1.234 could pass for 1234
