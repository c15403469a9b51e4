"""xlsx, xls and ods, through calamine."""

import datetime
import io
import re
import zipfile
from dataclasses import replace
from typing import Any

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.options import ImportOptions
from foldgui.data.readers import table


def read(raw: bytes, options: ImportOptions, progress: Progress) -> tuple[Dataset, ImportOptions, tuple[str, ...]]:
    from python_calamine import CalamineWorkbook

    if raw.startswith(b"PK"):
        _check_dimensions(zipfile.ZipFile(io.BytesIO(raw)))
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    names = tuple(book.sheet_names)
    options.check_sheet(names)
    name, cells, most = "", list[list[Any]](), -1
    for tried in [options.sheet] if options.sheet else names:
        progress(0.0, None)
        sheet = book.get_sheet_by_name(tried, load_merged_cells=False)
        check_cells(sheet.height, sheet.width)
        top = sheet.to_python(nrows=table.HEAD_ROWS) if sheet.height else []
        numbers = sum(isinstance(cell, int | float) for row in top for cell in row)
        if (weight := 10 * numbers + sheet.height * sheet.width) > most and sheet.height:
            name, chosen, most = tried, sheet, weight
        if numbers >= 10 and sheet.height > 3:  # the first real table, and not a cover sheet
            break
    cells = chosen.to_python() if name else []
    rows: list[list[str]] = []
    while cells:  # popping frees each row as it is converted
        if len(rows) % 1000 == 0:
            progress(0.5 * len(rows) / (len(rows) + len(cells)), None)
        rows.append(list(map(_text, cells.pop())))
    data, used = table.from_rows(rows[::-1], options, progress)
    if len(names) > 1 and options.sheet is None:
        note = Problem(
            "sheet", "Read the sheet “{name}”, one of {n}. Import options offers the others.", name=name, n=len(names)
        )
        data = replace(data, notes=(note, *data.notes))
    return data, replace(used, sheet=name), names


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 could pass for 1234
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _check_dimensions(archive: zipfile.ZipFile) -> None:
    """calamine fills the whole rectangle, so one stray cell far away would take all memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                if found := re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096)):
                    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(found[1])))
                    check_cells(int(found[2]), columns)
