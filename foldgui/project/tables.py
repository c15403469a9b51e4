"""Tables as CSV and xlsx files in which text stays text."""

import csv
import io
import re
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from foldgui.analyses.result import Table
from foldgui.base.files import replacing
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.text import tr
from foldgui.base.threads import spans
from foldgui.data.dataset import Dataset
from foldgui.data.polars_runtime import start_polars

STRIP = 1000  # columns that polars writes at once; its time grows faster than their number
_FORMULA = re.compile(r"\s*[=@]|[\t\r]|\s*[-+](?![\d.]*\Z)")


def data_table(data: Dataset, rows: np.ndarray | None = None) -> Table:
    """The data with their added columns; marked, where there are test rows or rows left out."""
    chosen: Any = slice(None) if rows is None else rows
    table: Table = [(column.name, column.labels(chosen)) for column in data.columns]
    if data.test.any() or data.left_out.any():
        parts = np.array([tr("training"), tr("test"), tr("left out")], dtype=object)
        table.append((tr("Part"), parts[np.where(data.left_out, 2, data.test)[chosen]]))
    return table


def guarded(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def cell_text(value: Any, digits: int = 15) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else format(value, f".{digits}g")
    return str(value)


def as_text(table: Table) -> str:
    """Tab-separated, for the clipboard."""
    out = io.StringIO()
    writer = csv.writer(out, "excel-tab", lineterminator="\n")
    writer.writerow(guarded(name) for name, _ in table)
    for row in zip(*(values for _, values in table)):
        writer.writerow(guarded(value) if isinstance(value, str) else cell_text(value) for value in row)
    return out.getvalue()


def write_table(table: Table, path: Path, progress: Progress = silent) -> None:
    """xlsx if the path ends so, and else CSV."""
    with replacing(path) as file:
        (_write_xlsx if path.suffix.lower() == ".xlsx" else _write_csv)(table, file, progress)


def _is_numbers(values: Sequence[Any] | np.ndarray) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind in "iuf"


def _write_csv(table: Table, file: BinaryIO, progress: Progress) -> None:
    header = io.StringIO()
    csv.writer(header).writerow(guarded(name) for name, _ in table)
    file.write(header.getvalue().encode("utf-8-sig"))  # without the mark, Excel garbles Chinese
    rows, strips = len(table[0][1]), spans(len(table), STRIP)
    end = "\r\n" if len(strips) == 1 else f"\n{secrets.token_hex(8)}"  # no cell holds this
    for span in spans(rows, max(2**18 // len(table), 250)):
        parts = []
        for strip in strips:
            progress((span.start + (span.stop - span.start) * strip.start / len(table)) / rows, None)
            parts.append(_as_csv([values[span] for _, values in table[strip]], end))
        if len(strips) > 1:
            parts = [b",".join(cells) + b"\r\n" for cells in zip(*(part.split(end.encode())[:-1] for part in parts))]
        file.writelines(parts)


def _as_csv(columns: list[Any], end: str) -> bytes:
    start_polars()
    import polars as pl

    series, text = {}, io.BytesIO()
    for place, values in enumerate(columns):
        if _is_numbers(values):
            series[str(place)] = pl.Series(values, nan_to_null=True)
        else:
            safe = {value: guarded(str(value)) or None for value in set(values)}
            series[str(place)] = pl.Series([safe[value] for value in values], dtype=pl.String)
    pl.DataFrame(series).write_csv(text, include_header=False, line_terminator=end)
    return text.getvalue()


class _Watched(io.BytesIO):
    """Lets a library that is writing to it be stopped. It raises once, as the library's clean-up writes too."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def write(self, data: Any, /) -> int:
        progress, self._progress = self._progress, silent
        progress(1.0, None)
        self._progress = progress
        return super().write(data)


def _write_xlsx(table: Table, file: BinaryIO, progress: Progress) -> None:
    import xlsxwriter

    rows = len(table[0][1])
    if rows >= 2**20 or len(table) > 2**14:
        raise Problem("too_large", "A sheet holds at most 1,048,575 rows and 16,384 columns. Save this table as CSV.")
    packed = _Watched(progress)
    # Not the workbook's own `with`: after Stop it would still pack all that was written.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, (name, _) in enumerate(table):
            sheet.set_column(place, place, min(max(len(name) + 3, 11), 40))
            sheet.write_string(0, place, name, bold)
        for span in spans(rows, max(10_000 // len(table), 1)):
            progress(span.start / rows, None)
            for row, cells in enumerate(
                zip(*(np.asarray(values[span]).tolist() for _, values in table)), span.start + 1
            ):
                for place, value in enumerate(cells):
                    if not isinstance(value, str) and abs(value) < np.inf:
                        sheet.write_number(row, place, value)
                    elif text := cell_text(value):
                        sheet.write_string(row, place, text)
        book.close()
    file.write(packed.getbuffer())
