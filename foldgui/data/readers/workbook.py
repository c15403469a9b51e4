"""xlsx, xls and ods, through calamine."""

import datetime
import io
import zipfile
from dataclasses import replace
from typing import Any, BinaryIO

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.data.limits import check_cells, check_memory
from foldgui.data.options import ImportOptions
from foldgui.data.readers import sheet_scans, table
from foldgui.data.readers.extent import Extent
from foldgui.data.readers.files import read_all
from foldgui.data.readers.plan import HEAD_ROWS
from foldgui.data.readers.result import Reading
from foldgui.data.readers.shape import Row

_CALAMINE_CELL_BYTES = 32


class _Workbook:
    """calamine's workbook, with each sheet measured before calamine builds it: it aborts when memory runs out."""

    def __init__(self, raw: bytes, progress: Progress) -> None:
        from python_calamine import CalamineWorkbook

        self._progress = progress
        self._archive = zipfile.ZipFile(io.BytesIO(raw)) if raw.startswith(b"PK") else None
        self._members: dict[str, str] = {}  # of the sheets that are built only when they are asked for
        needed = 2 * len(raw)  # calamine copies the file
        if self._archive is None:
            check_memory(needed)  # and so does the scan
            needed += _bytes_to_open(sheet_scans.xls_extents(raw, progress))
        elif "content.xml" in self._archive.namelist():
            needed += _bytes_to_open(sheet_scans.ods_extents(self._archive, progress))
        else:
            self._members = sheet_scans.xlsx_members(self._archive)
            strings = [member for member in self._archive.infolist() if "sharedstrings" in member.filename.lower()]
            needed += 3 * sum(member.file_size for member in strings)  # in calamine's list, in cells, and in Python
        check_memory(needed)
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        self.names = tuple(self._book.sheet_names)

    def sheet(self, name: str) -> Any:
        self._progress(0.0, None)
        if self._archive and name in self._members:
            extent = sheet_scans.xlsx_extent(self._archive, self._members[name], name, self._progress)
            check_cells(extent.height, extent.width)
            check_memory(extent.bytes_to_read)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        check_cells(sheet.height, sheet.width)
        return sheet


def _bytes_to_open(sheets: list[Extent]) -> int:
    """For xls and ods, all of whose sheets calamine builds at once. One of them is then read."""
    built = sum(sheet.area for sheet in sheets) * _CALAMINE_CELL_BYTES
    return built + max((sheet.bytes_to_read for sheet in sheets), default=0)


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    book = _Workbook(read_all(file), stage(progress, 0, 0))
    options.check_sheet(book.names)
    sheet = _likeliest_sheet(book, (options.sheet,) if options.sheet else book.names)
    rows = _text_rows(sheet, stage(progress, 0, 0.5)) if sheet else []
    reading = table.from_rows(rows, options, progress)
    data = reading.data
    if len(book.names) > 1 and options.sheet is None:
        note = Problem(
            "sheet",
            "Read the sheet “{name}”, one of {n}. Import options offers the others.",
            name=sheet.name,
            n=len(book.names),
        )
        data = replace(data, notes=(note, *data.notes))
    return Reading(data, replace(reading.used, sheet=sheet.name), book.names)


def _likeliest_sheet(book: _Workbook, names: tuple[str, ...]) -> Any:
    """The weightiest sheet up to the first real table, which passes over a cover sheet. None if all are empty."""
    best = None
    best_weight = -1
    for name in names:
        sheet = book.sheet(name)
        if not sheet.height:
            continue
        numbers = sum(isinstance(cell, int | float) for row in sheet.to_python(nrows=HEAD_ROWS) for cell in row)
        weight = 10 * numbers + sheet.height * sheet.width
        if weight > best_weight:
            best = sheet
            best_weight = weight
        if numbers >= 10 and sheet.height > 3:
            break
    return best


def _text_rows(sheet: Any, progress: Progress) -> list[Row]:
    cells = sheet.to_python()
    rows_per_report = max(30_000 // sheet.width, 1)
    rows: list[Row] = []
    while cells:  # popping frees each row as it is converted
        if len(rows) % rows_per_report == 0:
            progress(len(rows) / sheet.height, None)
        rows.append(list(map(_text, cells.pop())))
    rows.reverse()
    return rows


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        has_three_decimals = text[-4:-3] == "." and "e" not in text
        return text + "0" if has_three_decimals else text  # 1.234 could pass for 1234
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
