"""Delimited text. The csv module reads small and odd files; polars reads the body of large, regular ones."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.options import ImportOptions
from foldgui.data.readers import layout, table
from foldgui.data.readers.layout import Row
from foldgui.data.readers.numbers import is_gap, parse
from foldgui.data.readers.roles import unique_names

MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " ", "wide_comma": "，"}
LARGE = 300_000  # bytes from which polars is worth importing
CHUNK = 2**27  # bytes between two chances to stop
GAPS = ["NA", "NaN", "nan", "N/A", "#N/A", "?", "null", "NULL"]


def read(utf8: bytes, options: ImportOptions, progress: Progress) -> tuple[Dataset, ImportOptions]:
    told = re.match(rb'"?sep=(.)"?\r?\n', utf8)  # Excel's hint
    if told:
        separator = next((name for name, mark in MARKS.items() if mark.encode() == told[1]), None)
        utf8, options = utf8[told.end() :], replace(options, separator=options.separator or separator)
    first = _first_lines(utf8, options.skip_top or 0)
    options = replace(options, separator=options.separator or _guess_separator(first[options.skip_top or 0 :]))
    large = len(utf8) > LARGE and len(MARKS.get(options.separator or "", "").encode()) == 1 and not options.transpose
    if large and (found := _read_large(utf8, first, options, progress)):
        return found
    rows, lines = [], io.BytesIO(utf8)
    text = io.TextIOWrapper(lines, "utf-8", newline="")
    for row in _split(text, options.separator):
        rows.append(row)
        if len(rows) % max(50_000 // (len(row) + 1), 1) == 0:
            check_cells(len(rows), len(row))
            progress(0.5 * lines.tell() / len(utf8), None)
    if options.separator in ("spaces", "aligned"):
        rows = _with_prose_whole(rows)
    return table.from_rows(rows, options, progress, open_end=not utf8.endswith((b"\n", b"\r")))


def _first_lines(utf8: bytes, skipped: int) -> list[str]:
    found: list[str] = []
    size = 0
    for line in islice(io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline=""), skipped + table.HEAD_ROWS):
        found.append(line)
        size += len(line)
        if size > 2**20 and len(found) > skipped + 10:
            break
    return found


def _split(lines: Iterable[str], separator: str | None, whole: bool = True) -> Iterator[Row]:
    """`whole` says that the lines are all of the file, so that a quote left open is a fault."""
    if separator == "none":
        yield from ([line.strip().strip('"')] for line in lines)
        return
    if separator == "aligned":
        yield from (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
        return
    if separator == "spaces":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader, count = csv.reader(watched(), delimiter=MARKS[separator or "comma"], skipinitialspace=True), 0
    try:
        for count, row in enumerate(reader, 1):
            if ended and whole:  # the reader ran out of lines in the middle of this row
                raise Problem(
                    "open_quote", "A quote that opens in row {row:,} never closes. The file may be cut off.", row=count
                )
            yield row
    except csv.Error:
        if whole:
            raise Problem(
                "open_quote", "A quote that opens in row {row:,} never closes. The file may be cut off.", row=count + 1
            ) from None


def _with_prose_whole(rows: list[Row]) -> list[Row]:
    """Spaces also part the words of titles and comments; this joins them again. numpy writes names after a #."""
    usual = (
        Counter(len(row) for row in rows[: table.HEAD_ROWS] if row).most_common(1)[0][0]
        if any(rows[: table.HEAD_ROWS])
        else 0
    )
    for place, row in enumerate(rows):
        if row and row[0].startswith("#") and not is_gap(row[0]):
            names = [cell for cell in [row[0].lstrip("#"), *row[1:]] if cell]
            last = place < 30 and place + 1 < len(rows) and all(map(parse, rows[place + 1][1:] or ["-"]))
            rows[place] = names if last and len(names) == usual else [" ".join(row)]
        elif len(row) not in (0, usual, usual - 1) and 2 * sum(parse(cell) is not None for cell in row) < min(
            len(row), usual
        ):
            rows[place] = [" ".join(row)] if place < 30 or place > len(rows) - 30 else row
    return rows


def _guess_separator(lines: list[str]) -> str:
    """The one that cuts the most rows into equally many cells, and leaves the most numbers whole."""
    lines = [line[:20_000] for line in lines if line.strip() and not line.startswith("#")] or lines
    lines = [line.rpartition('"')[0] if len(line) == 20_000 and line.count('"') % 2 else line for line in lines]

    def score(separator: str) -> float:
        rows = list(_split(lines, separator, whole=False))
        widths = Counter(len(row) for row in rows if len(row) > 1 or separator == "none")
        if not widths:
            return 0
        usual = widths.most_common(1)[0][0]
        even = sum(count if width == usual else count * 0.5 for width, count in widths.items()) / len(rows)
        cells = [cell for row in rows[-40:] for cell in row[:40]]
        numeric = sum(len(cell) for cell in cells if parse(cell)) / (sum(map(len, cells)) or 1)
        if separator == "none" and all(re.search(r"\d[ ，]\d", cell) for cell in cells[-3:]):
            return 0.1  # "120 340" is far more often two numbers than one
        if separator == "none":
            return 0.1 + 1.3999 * numeric**4
        return (
            even * (0.5 + numeric) * {"spaces": 0.8, "aligned": 0.79}.get(separator, 1) if even > 0.3 or numeric else 0
        )

    return max(("tab", "semicolon", "comma", "bar", "wide_comma", "spaces", "aligned", "none"), key=score)


def _read_large(
    utf8: bytes, first: list[str], options: ImportOptions, progress: Progress
) -> tuple[Dataset, ImportOptions] | None:
    """None where the body is not regular enough for polars."""
    head, end, last = list(_split(first, options.separator, whole=False)), len(utf8), list[str]()
    head_size = sum(len(line.encode()) for line in first)
    while len(last) < table.TAIL_ROWS and len(utf8) - end < 2**20 and end > head_size:
        start = utf8.rfind(b"\n", 0, end - 1) + 1
        last.insert(0, utf8[start:end].decode())
        end = start
    tail = list(_split(last, options.separator, whole=False))
    if len(head) != len(first) or len(tail) != len(last) or end <= head_size or not tail:
        return None
    if options.separator == "spaces" and any(len(row) != len(head[-1]) for row in [*head, *tail]):
        return None
    settled = table.plan(head, tail, options)
    begin, end, footer = (
        sum(len(line.encode()) for line in first[: settled.start]),
        len(utf8),
        settled.used.skip_bottom or 0,
    )
    while tail and (footer or layout.is_blank(tail[-1])):
        footer -= not layout.is_blank(tail.pop())
        end -= len(last.pop().encode())
    check_cells((end - begin) * len(first) // head_size, settled.width)
    mark = MARKS[options.separator or "comma"]
    spaced = mark == " " and any(re.search(r"^ |  |\t| \r?\n", line) for line in first)
    if not tail or spaced or any(len(row) != settled.width for row in [*settled.sample, tail[-1]]):
        return None
    typed = _typed_by_polars(utf8, begin, end, mark, settled, stage(progress, 0, 0.9))
    return None if typed is None else table.assemble(settled, typed, options)


def _typed_by_polars(
    utf8: bytes, begin: int, end: int, mark: str, settled: table.Plan, progress: Progress
) -> list[table.Typed] | None:
    import polars as pl

    typist, names = settled.typist, unique_names(settled.names)
    # polars would read a point as a decimal mark too, where it groups thousands.
    commas = typist.decimal == "comma" and mark != "," and not re.search(rb"\.\d", utf8[begin:end])
    judge = replace(typist, decimal="point") if commas else typist
    plain = []
    for cells in zip(*settled.sample):
        plain.append(
            judge.is_plain([cell.replace(",", ".") if commas else cell for cell in cells if cell not in GAPS])
            and any(cells)
        )

    def frame(kinds: list[bool]) -> Any:
        schema = {str(place): pl.Float64 if kind else pl.String for place, kind in enumerate(kinds)}
        parts, start = [], begin
        while start < end:
            progress((start - begin) / (end - begin), None)
            stop = (utf8.find(b"\n", start + CHUNK, end) + 1) or end
            if stop < end and utf8.count(b'"', start, stop) % 2:  # the cut fell inside a quoted cell
                stop = end
            whole = (start, stop) == (begin, len(utf8))  # then the bytes need no copying
            chunk, skipped = (utf8, utf8.count(b"\n", 0, begin)) if whole else (utf8[start:stop], 0)
            read = {"separator": mark, "decimal_comma": commas, "null_values": GAPS, "skip_lines": skipped}
            parts.append(pl.read_csv(chunk, has_header=False, schema=schema, **read))  # type: ignore[arg-type]
            start = stop
        return pl.concat(parts, rechunk=False)

    try:
        try:
            body = frame(plain)
        except pl.exceptions.ComputeError:  # a stray cell further down: read text, and cast the columns that allow it
            body = frame([False] * len(plain))
            tried = [] if commas else [str(place) for place, kind in enumerate(plain) if kind]
            cast = body.select(pl.col(tried).cast(pl.Float64, strict=False)).get_columns()
            body = body.with_columns(column for column in cast if column.null_count() == body[column.name].null_count())
    except pl.exceptions.PolarsError:
        return None
    columns = body.get_columns()
    if all(column.null_count() for column in columns):
        void = body.select(pl.all_horizontal(pl.all().is_null())).to_series().to_numpy(writable=True)
        lines = utf8[begin:end].splitlines() if void.any() else []
        if void.any() and len(lines) != len(void):
            return None
        void[void] = [not lines[place].strip(f'{mark}" '.encode()) for place in np.flatnonzero(void)]  # NA,NA stays
        columns = body.filter(~void).get_columns()
    typed: list[table.Typed] = []
    numbers = iter(pl.DataFrame([column for column in columns if column.dtype == pl.Float64]).to_numpy().T)
    for place, (name, column) in enumerate(zip(names, columns)):
        if column.dtype == pl.Float64:
            typed.append(next(numbers))
            continue
        progress(1.0, None)
        column = column.fill_null("")
        distinct = column.unique(maintain_order=True)
        cells = distinct.to_list()
        if place == 0 and any(
            cell.startswith(("#", "---")) or [cell] in (row[:1] for row in settled.repeats) for cell in cells if cell
        ):
            return None  # comments, rules or repeated headers
        typed.append(typist.of_distinct(name, cells, column.cast(pl.Enum(distinct)).to_physical().to_numpy()))
    return typed
