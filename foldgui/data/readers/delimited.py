"""Delimited text. The csv module reads small and odd files; `bulk` reads the body of large, regular ones."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.options import ImportOptions
from foldgui.data.readers import bulk, table
from foldgui.data.readers.numbers import is_gap, parse
from foldgui.data.readers.shape import Row, is_blank

MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " ", "wide_comma": "，"}
LARGE = 300_000  # bytes from which polars is worth importing


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> tuple[Dataset, ImportOptions]:
    """`file` holds UTF-8 from where it stands."""
    start = file.tell()
    if told := re.match(rb'"?sep=(.)"?\r?\n', file.read(16)):  # Excel's hint
        separator = next((name for name, mark in MARKS.items() if mark.encode() == told[1]), None)
        options = replace(options, separator=options.separator or separator)
    whole = slice(start + (told.end() if told else 0), file.seek(0, io.SEEK_END))
    first = _first_lines(_lines(file, whole.start), options.skip_top or 0)
    options = replace(options, separator=options.separator or _guess_separator(first[options.skip_top or 0 :]))
    large = whole.stop > LARGE and len(MARKS.get(options.separator or "", "").encode()) == 1 and not options.transpose
    if large and (found := _read_large(file, whole, first, options, progress)):
        return found
    rows = []
    for row in _split(_lines(file, whole.start), options.separator):
        rows.append(row)
        if len(rows) % max(50_000 // (len(row) + 1), 1) == 0:
            check_cells(len(rows), len(row))
            progress(0.5 * file.tell() / whole.stop, None)
    if options.separator in ("spaces", "aligned"):
        rows = _with_prose_whole(rows)
    file.seek(whole.stop - 1)
    return table.from_rows(rows, options, progress, open_end=file.read() not in b"\r\n")


def _lines(file: BinaryIO, start: int) -> Iterator[str]:
    file.seek(start)
    text = io.TextIOWrapper(file, "utf-8", newline="")
    try:
        yield from (line.removeprefix("\ufeff") for line in iter(text.readline, ""))  # files may have been joined
    finally:
        if not file.closed:
            text.detach()  # or it would close the file


def _first_lines(lines: Iterable[str], skipped: int) -> list[str]:
    found: list[str] = []
    size = 0
    for line in islice(lines, skipped + table.HEAD_ROWS):
        found.append(line)
        size += len(line)
        if size > 2**20 and len(found) > skipped + 10:
            break
    return found


def _last_lines(file: BinaryIO, after: int, end: int, width: int) -> list[str]:
    """Whole lines from the end, none before the place `after`. A line has about `width` bytes."""
    start = file.seek(max(end - 2**20 - 4 * width, after - 1))
    return [line.decode() for line in io.BytesIO(file.read(end - start)).readlines()[1:][-table.TAIL_ROWS :]]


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
    with suppress(csv.Error):  # a cell that goes on and on
        for row in reader:
            if ended and whole:  # the reader ran out of lines in the middle of this row
                break
            count += 1
            yield row
        else:
            return
    if whole:
        raise Problem(
            "open_quote", "A quote that opens in row {row:,} never closes. The file may be cut off.", row=count + 1
        )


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
    file: BinaryIO, whole: slice, first: list[str], options: ImportOptions, progress: Progress
) -> tuple[Dataset, ImportOptions] | None:
    """None where the body is not regular enough for polars."""
    sizes = [len(line.encode()) for line in first]
    last = _last_lines(file, whole.start + sum(sizes), whole.stop, max(sizes))
    head, tail = (list(_split(lines, options.separator, whole=False)) for lines in (first, last))
    if len(head) != len(first) or len(tail) != len(last) or not tail:
        return None
    if options.separator == "spaces" and any(len(row) != len(head[-1]) for row in [*head, *tail]):
        return None
    settled = table.plan(head, tail, options)
    begin, end, footer = whole.start + sum(sizes[: settled.start]), whole.stop, settled.used.skip_bottom or 0
    while tail and (footer or is_blank(tail[-1])):
        footer -= not is_blank(tail.pop())
        end -= len(last.pop().encode())
    check_cells((end - begin) * len(first) // sum(sizes), settled.width)
    mark = MARKS[options.separator or "comma"]
    if not tail or any(len(row) != settled.width for row in [*settled.sample, tail[-1]]):
        return None
    typed = bulk.typed_columns(file, slice(begin, end), mark, settled, stage(progress, 0, 0.9))
    return None if typed is None else table.assemble(settled, typed, options)
