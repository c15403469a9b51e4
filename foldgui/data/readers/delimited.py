"""Delimited text. The csv module reads small and odd files; `bulk` reads the body of large, regular ones."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.data.limits import check_cells, check_memory
from foldgui.data.options import ImportOptions
from foldgui.data.polars_runtime import start_polars
from foldgui.data.readers import bulk, table, wrapped
from foldgui.data.readers.plan import HEAD_ROWS, TAIL_ROWS, make_plan
from foldgui.data.readers.result import Reading
from foldgui.data.readers.separators import MARKS, guess_separator, rejoin_prose, split
from foldgui.data.readers.shape import Row, is_blank

LARGE = 300_000  # bytes from which polars is worth importing

_SAMPLE_BYTES = 2**20  # of the lines at each end from which the plan is made
_CELLS_PER_REPORT = 50_000


def read(file: BinaryIO, options: ImportOptions, progress: Progress) -> Reading:
    """`file` holds UTF-8 from where it stands."""
    start = file.tell()
    if hint := re.match(rb'"?sep=(.)"?\r?\n', file.read(16)):  # a first line that Excel obeys
        hinted = next((name for name, mark in MARKS.items() if mark.encode() == hint[1]), None)
        options = replace(options, separator=options.separator or hinted)
        start += hint.end()
    text = slice(start, file.seek(0, io.SEEK_END))
    skipped = options.skip_top or 0
    first_lines = _first_lines(_lines(file, start), skipped)
    if options.separator != "none" and wrapped.are_wrapped(first_lines[skipped:]):
        file = wrapped.unwrap(_lines(file, start), text.stop, stage(progress, 0, 0))
        text = slice(0, file.seek(0, io.SEEK_END))
        first_lines = _first_lines(_lines(file, 0), skipped)
    separator = options.separator or guess_separator(first_lines[skipped:])
    options = replace(options, separator=separator)

    has_one_byte_mark = len(MARKS.get(separator, "").encode()) == 1
    suits_polars = text.stop > LARGE and has_one_byte_mark
    if suits_polars and (reading := _read_large(file, text, first_lines, options, progress)):
        return reading
    rows = _all_rows(file, text, separator, stage(progress, 0, 0.5))
    if separator in ("spaces", "aligned"):
        rejoin_prose(rows)
    file.seek(text.stop - 1)
    return table.from_rows(rows, options, progress, open_end=file.read() not in b"\r\n")


def _all_rows(file: BinaryIO, text: slice, separator: str, progress: Progress) -> list[Row]:
    rows = []
    cells = 0
    next_report = _CELLS_PER_REPORT
    for row in split(_lines(file, text.start), separator):
        rows.append(row)
        cells += len(row) + 1
        if cells >= next_report:
            next_report = cells + _CELLS_PER_REPORT
            share_done = file.tell() / text.stop
            progress(share_done, None)
            check_cells(len(rows), len(row))
            _check_memory_for_rest(rows, cells, share_done)
    return rows


def _check_memory_for_rest(rows: list[Row], cells: int, share_done: float) -> None:
    """Supposes that the rest of the file is like the rows so far."""
    recent = [cell for row in rows[-20:] for cell in row[:50]]
    # Python shares the strings of one letter. Others are rounded up to 16 bytes, and each cell has a pointer.
    string_bytes = sum(sys.getsizeof(cell) + 8 for cell in recent if len(cell) > 1) / max(len(recent), 1)
    held = cells * (string_bytes + 10) + len(rows) * 100
    to_convert = cells * table.BYTES_PER_CELL + len(rows) * table.BYTES_PER_ROW
    check_memory(int((held + to_convert) / share_done - held))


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
    for line in islice(lines, skipped + HEAD_ROWS):
        found.append(line)
        size += len(line)
        if len(line) > _SAMPLE_BYTES:  # refuse too many columns before they are split into strings
            check_cells(1, _fewest_cells(line))
            check_memory(12 * size)
        if size > _SAMPLE_BYTES and len(found) > skipped + 10:
            break
    return found


def _fewest_cells(line: str) -> int:
    """How many cells a line surely has, if its commonest mark parts them. A comma may be a decimal mark instead."""
    unquoted = re.sub(r'"[^"]*"', "", line)
    return 1 + (max(map(unquoted.count, ";\t|")) or unquoted.count(","))


def _last_lines(file: BinaryIO, after: int, end: int, line_bytes: int) -> list[str]:
    """Whole lines from the end, none before the byte `after`. A line has about `line_bytes`."""
    start = file.seek(max(end - _SAMPLE_BYTES - 4 * line_bytes, after - 1))
    whole_lines = io.BytesIO(file.read(end - start)).readlines()[1:]
    return [line.decode() for line in whole_lines[-TAIL_ROWS:]]


def _read_large(
    file: BinaryIO, text: slice, first_lines: list[str], options: ImportOptions, progress: Progress
) -> Reading | None:
    """None where the body is not regular enough for polars, or there is no room to start it."""
    sizes = [len(line.encode()) for line in first_lines]
    last_lines = _last_lines(file, text.start + sum(sizes), text.stop, max(sizes))
    head = list(split(first_lines, options.separator, whole=False))
    tail = list(split(last_lines, options.separator, whole=False))
    if len(head) != len(first_lines) or len(tail) != len(last_lines) or not tail:
        return None
    if options.separator == "spaces" and any(len(row) != len(head[-1]) for row in [*head, *tail]):
        return None
    plan = make_plan(head, tail, options)

    begin = text.start + sum(sizes[: plan.start])
    end = text.stop
    footer_rows = plan.used.skip_bottom or 0
    while tail and (footer_rows or is_blank(tail[-1])):
        if not is_blank(tail.pop()):
            footer_rows -= 1
        end -= len(last_lines.pop().encode())
    expected_rows = (end - begin) * len(first_lines) // sum(sizes)
    check_cells(expected_rows, plan.width)
    if not tail or any(len(row) != plan.width for row in [*plan.sample, tail[-1]]):
        return None
    try:
        start_polars()
    except Problem:
        return None
    body = bulk.Body(file, begin, end, MARKS[options.separator or "comma"], expected_rows)
    if plan.turn:
        check_cells(plan.width, expected_rows)
        found = bulk.turned_rows(body, plan, plan.turn, stage(progress, 0, 0.9))
        return None if found is None else table.assemble_turned(plan, plan.turn, *found)
    columns = bulk.parsed_columns(body, plan, stage(progress, 0, 0.9))
    return None if columns is None else table.assemble(plan, columns, options)
