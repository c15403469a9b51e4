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
from foldgui.base.files import replacing, unwritable
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.text import tr
from foldgui.base.threads import spans
from foldgui.data.dataset import Dataset
from foldgui.data.polars_runtime import start_polars

STRIP = 1000  # columns that polars writes at once; its time grows faster than their number
_SHEET_ROWS = 2**20  # Excel's limits
_SHEET_COLUMNS = 2**14
_FORMULA = re.compile(r"\s*[=@]|[\t\r]|\s*[-+](?![\d.]*\Z)")


def data_table(data: Dataset, rows: np.ndarray | None = None) -> Table:
    """The data with their added columns; marked, where there are test rows or rows left out."""
    chosen: Any = slice(None) if rows is None else rows
    table: Table = [(column.name, column.labels(chosen)) for column in data.columns]
    if data.test.any() or data.left_out.any():
        parts = np.array([tr("training"), tr("test"), tr("left out")], dtype=object)
        part_of_row = np.where(data.left_out, 2, data.test)
        table.append((tr("Part"), parts[part_of_row[chosen]]))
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
        if path.suffix.lower() == ".xlsx":
            _write_xlsx(table, file, progress)
        else:
            _write_csv(table, file, progress)


def _is_numbers(values: Sequence[Any] | np.ndarray) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind in "iuf"


def _write_csv(table: Table, file: BinaryIO, progress: Progress) -> None:
    header = io.StringIO()
    csv.writer(header).writerow(guarded(name) for name, _ in table)
    file.write(header.getvalue().encode("utf-8-sig"))  # without the mark, Excel garbles Chinese
    rows = len(table[0][1])
    strips = spans(len(table), STRIP)
    # Strips are cut into rows again to be joined, so their rows end in something that no cell holds.
    row_end = "\r\n" if len(strips) == 1 else f"\n{secrets.token_hex(8)}"
    for span in spans(rows, max(2**18 // len(table), 250)):
        texts = []
        for strip in strips:
            rows_done = span.start + (span.stop - span.start) * strip.start / len(table)
            progress(rows_done / rows, None)
            texts.append(_as_csv([values[span] for _, values in table[strip]], row_end))
        if len(strips) == 1:
            file.write(texts[0])
        else:
            rows_by_strip = (text.split(row_end.encode())[:-1] for text in texts)
            file.writelines(b",".join(parts) + b"\r\n" for parts in zip(*rows_by_strip))


def _as_csv(columns: list[Any], row_end: str) -> bytes:
    start_polars()
    import polars as pl

    series = {}
    for index, values in enumerate(columns):
        if _is_numbers(values):
            series[str(index)] = pl.Series(values, nan_to_null=True)
        else:
            safe = {value: guarded(str(value)) or None for value in set(values)}
            series[str(index)] = pl.Series([safe[value] for value in values], dtype=pl.String)
    text = io.BytesIO()
    pl.DataFrame(series).write_csv(text, include_header=False, line_terminator=row_end)
    return text.getvalue()


class _Watched(io.BytesIO):
    """Lets a library that is writing to it be stopped. It raises once, as the library's clean-up writes too."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def write(self, data: Any, /) -> int:
        progress = self._progress
        self._progress = silent
        progress(1.0, None)
        self._progress = progress
        return super().write(data)

    def close(self) -> None:
        """It stays open: after a failure the library's zip file writes to it whenever that is collected."""


def _write_xlsx(table: Table, file: BinaryIO, progress: Progress) -> None:
    """The sheet is first written to the temporary folder, which may be on another disk than `file`."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    if len(table[0][1]) >= _SHEET_ROWS or len(table) > _SHEET_COLUMNS:
        raise Problem("too_large", "A sheet holds at most 1,048,575 rows and 16,384 columns. Save this table as CSV.")
    packed = _Watched(progress)
    try:
        # Not the workbook's own `with`: after Stop it would still pack all that was written.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            # `use_zip64` only allows that format, which a sheet of over 2 GB needs; smaller files stay plain.
            book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
            _fill_sheet(book, table, progress)
            book.close()
    except (OSError, FileCreateError) as error:
        cause = error if isinstance(error, OSError) else error.args[0]  # `close` wraps the OSError
        raise unwritable(Path(tempfile.gettempdir()), cause) from None
    file.write(packed.getbuffer())


def _fill_sheet(book: Any, table: Table, progress: Progress) -> None:
    sheet = book.add_worksheet()
    bold = book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, (name, _) in enumerate(table):
        sheet.set_column(column, column, min(max(len(name) + 3, 11), 40))
        sheet.write_string(0, column, name, bold)
    rows = len(table[0][1])
    for span in spans(rows, max(10_000 // len(table), 1)):
        progress(span.start / rows, None)
        columns = [np.asarray(values[span]).tolist() for _, values in table]
        for row, cells in enumerate(zip(*columns), span.start + 1):
            for column, value in enumerate(cells):
                if not isinstance(value, str) and abs(value) < np.inf:
                    sheet.write_number(row, column, value)
                elif text := cell_text(value):
                    sheet.write_string(row, column, text)
