"""The body of a large, regular text table, through polars, a piece at a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import for_each, spans
from foldgui.data.polars_runtime import choose_runtime
from foldgui.data.readers.roles import unique_names
from foldgui.data.readers.table import Plan, Typed

PIECE = 2**24  # bytes between two chances to stop
GAPS = ["NA", "NaN", "nan", "N/A", "#N/A", "?", "null", "NULL"]


def typed_columns(file: BinaryIO, body: slice, mark: str, settled: Plan, progress: Progress) -> list[Typed] | None:
    """None where the bytes `body` of the file are not regular enough."""
    choose_runtime()
    import polars as pl

    def pieces() -> Iterator[bytes]:
        # polars pays for each column of each piece, so a wide table gets larger ones.
        return _pieces(file, body, max(PIECE, 512 * settled.width), stage(progress, 0, 0.9))

    typist = settled.typist
    # polars would read a point as a decimal mark too, where it groups thousands.
    safe = typist.is_plain(["1.234"]) or not any(re.search(rb"\.\d{3}(?!\d)", piece) for piece in pieces())
    commas, judge = safe and typist.decimal == "comma" and mark != ",", replace(typist, decimal="point")
    sample = [[cell for cell in cells if cell not in GAPS] for cells in zip(*settled.sample)]
    plain = [
        safe and any(cells) and judge.is_plain([cell.replace(",", ".") for cell in cells] if commas else cells)
        for cells in sample
    ]
    # Each spelling of a gap costs polars a twentieth more time, so those of the first rows are tried alone.
    seen = sorted({cell for row in settled.sample for cell in row if cell in GAPS})

    def read(numbers: list[bool]) -> Any:
        schema = pl.Schema({str(place): pl.Float64 if number else pl.String for place, number in enumerate(numbers)})
        how = {"has_header": False, "schema": schema, "separator": mark, "decimal_comma": commas}
        return pl.concat([_frame(piece, how, seen) for piece in pieces()], rechunk=False)

    try:
        try:
            frame = read(plain)
        except pl.exceptions.ComputeError:  # a stray cell further down: read text, and cast the columns that allow it
            seen = GAPS
            frame = read([False] * len(plain))
            tried = [] if commas else [str(place) for place, number in enumerate(plain) if number]
            cast = frame.select(pl.col(tried).cast(pl.Float64, strict=False)).get_columns()
            frame = frame.with_columns(one for one in cast if one.null_count() == frame[one.name].null_count())
        if codes := [str(at) for at, cells in enumerate(sample) if plain[at] and _may_be_codes(cells, frame, at)]:
            frame = frame.with_columns(read([False] * len(plain)).select(codes))
    except pl.exceptions.PolarsError:
        return None
    return _typed(frame, settled, stage(progress, 0.9, 1))


def _may_be_codes(sample: list[str], frame: Any, place: int) -> bool:
    """Whether whole numbers go on to have leading zeros, or more digits than a float holds."""
    if not all(map(str.isdigit, sample)) or not (column := frame.to_series(place)).dtype.is_float():
        return False
    digits = min(map(len, sample))
    return bool(column.max() >= 1e15 or (digits > 2 and column.min() < 10 ** (digits - 1)))


def _pieces(file: BinaryIO, body: slice, size: int, progress: Progress) -> Iterator[bytes]:
    """Whole rows: a piece never ends inside a line or a quoted cell."""
    start = body.start
    while start < body.stop:
        progress((start - body.start) / (body.stop - body.start), None)
        file.seek(start + size)
        stop = min(start + size + len(file.readline()), body.stop)
        file.seek(start)
        parts = [file.read(stop - start)]
        quotes = parts[0].count(b'"') if b'"' in parts[0] else 0
        while quotes % 2 and file.tell() < body.stop and parts[-1]:
            parts.append(file.readline())
            quotes += parts[-1].count(b'"')
        start = max(file.tell(), stop)
        yield b"".join(parts)


def _frame(piece: bytes, how: dict[str, Any], likely_gaps: list[str]) -> Any:
    """Without its blank rows."""
    import polars as pl

    frame, mark = None, how["separator"].encode()
    if mark == b" ":  # columns may be aligned by runs of them
        piece = b"\n".join(b" ".join(line.split()) for line in piece.splitlines())
    if b'"' in piece and mark + b' "' in piece:
        raise pl.exceptions.ShapeError("polars takes a quote after a space for a letter")
    if likely_gaps != GAPS:
        with suppress(pl.exceptions.ComputeError):
            frame = pl.read_csv(piece, null_values=likely_gaps or None, **how)
    frame = pl.read_csv(piece, null_values=GAPS, **how) if frame is None else frame
    # polars fills up a blank or short row with gaps, and says nothing.
    doubtful, kept = frame.to_series(-1).is_null().arg_true().to_list(), np.ones(len(frame), bool)
    lines = piece.splitlines() if doubtful else []
    for place in doubtful:
        if len(lines) == len(frame) and not lines[place].strip(mark + b'" '):
            kept[place] = False
        elif len(lines) != len(frame) or lines[place].count(mark) < frame.width - 1:
            raise pl.exceptions.ShapeError("a row may be short")
    return frame if kept.all() else frame.filter(kept)


def _typed(frame: Any, settled: Plan, progress: Progress) -> list[Typed] | None:
    import polars as pl

    is_number = [kind == pl.Float64 for kind in frame.dtypes]
    numbers = frame.drop(str(place) for place, number in enumerate(is_number) if not number)
    block = np.empty((len(frame), numbers.width), order="F")

    def copy(span: slice) -> None:
        block[span] = numbers[span].to_numpy()

    for_each(copy, spans(len(block), max(2**18 // numbers.width, 1024)) if numbers.width else [], progress)
    typed: list[Typed] = []
    next_numbers = iter(block.T)
    for place, name in enumerate(unique_names(settled.names)):
        if is_number[place]:
            typed.append(next(next_numbers))
            continue
        progress(1.0, None)
        column = frame.to_series(place).fill_null("")
        distinct = column.unique(maintain_order=True)
        cells = distinct.to_list()
        if place == 0 and any(_is_not_data(cell, settled) for cell in cells if cell and cell not in GAPS):
            return None
        codes = column.cast(pl.Enum(distinct)).to_physical().to_numpy()
        typed.append(settled.typist.of_distinct(name, cells, codes))
    return typed


def _is_not_data(first_cell: str, settled: Plan) -> bool:
    """A comment, a ruled line or a repeated header."""
    return first_cell.startswith(("#", "---", "\ufeff")) or any(row[:1] == [first_cell] for row in settled.repeats)
