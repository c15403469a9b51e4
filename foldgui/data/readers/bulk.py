"""The body of a large, regular text table, through polars, a piece at a time.

A frame's columns are named by their indices: "0", "1" and so on.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import for_each, spans
from foldgui.data.limits import check_cells, check_memory, check_table
from foldgui.data.readers.cells import Parsed
from foldgui.data.readers.plan import Plan
from foldgui.data.readers.roles import unique_names
from foldgui.data.readers.turning import Turn

PIECE = 2**24  # bytes between two chances to stop
GAPS = ["NA", "NaN", "nan", "N/A", "#N/A", "?", "null", "NULL"]

_INLINE_BYTES = 12  # polars keeps a string this short inside the 16 bytes of its cell
_BYTES_PER_PIECE_COLUMN = 6000  # measured: what polars spends on each column of each piece, whatever its length


@dataclass(frozen=True)
class Body:
    """The bytes of a file that hold the rows of data."""

    file: BinaryIO
    start: int
    stop: int
    mark: str  # what parts the cells
    expected_rows: int  # judged by the first lines

    @property
    def size(self) -> int:
        return self.stop - self.start


def parsed_columns(body: Body, plan: Plan, progress: Progress) -> list[Parsed] | None:
    """None where the body is not regular enough. `start_polars` must have been called."""
    import polars as pl

    try:
        frame = _FrameReader(body, plan, stage(progress, 0, 0.9)).read()
    except pl.exceptions.PolarsError:
        return None
    return _columns_of(frame, plan, stage(progress, 0.9, 1))


def turned_rows(body: Body, plan: Plan, turn: Turn, progress: Progress) -> tuple[list[str], list[Parsed]] | None:
    """The name and the values of each row. None unless the samples hold only plain numbers and gaps."""
    import polars as pl

    try:
        frame = _FrameReader(body, plan, stage(progress, 0, 0.9)).read_numbers(set(turn.samples))
    except pl.exceptions.PolarsError:
        return None
    if frame is None:
        return None
    if frame.dtypes[0] == pl.String and _has_other_lines(frame.to_series(0).fill_null("").to_list(), plan):
        return None
    check_table(len(turn.samples), len(frame), 8)
    cells = {index: frame.to_series(index).fill_null("").to_list() for index in turn.naming.columns}
    numbers = frame.select(map(str, turn.samples))
    block = np.empty((numbers.width, len(frame)), order="F")
    for span in spans(len(frame), max(2**20 // numbers.width, 1)):  # 8 MB at a time
        progress(0.9 + 0.1 * span.start / len(frame), None)
        block[:, span] = numbers[span].to_numpy().T
    return turn.naming.names(cells, len(frame)), list(block.T)


class _FrameReader:
    """Lets polars parse the columns that are plain numbers, and keeps the others as text."""

    def __init__(self, body: Body, plan: Plan, progress: Progress) -> None:
        self._body = body
        self._plan = plan
        self._progress = progress
        self._piece_size = max(PIECE, 512 * plan.width)  # polars pays for each column of each piece
        self._sample = [[cell for cell in column if cell not in GAPS] for column in zip(*plan.sample)]
        # polars would read a point as a decimal mark too, where it groups thousands.
        self._points_are_safe = plan.parser.is_plain(["1.234"]) or not self._may_group_by_points()
        self._decimal_comma = self._points_are_safe and plan.parser.decimal == "comma" and body.mark != ","
        # Each spelling of a gap costs polars a twentieth more time, so those of the first rows are tried alone.
        self._likely_gaps = sorted({cell for row in plan.sample for cell in row if cell in GAPS})

    def read(self) -> Any:
        import polars as pl

        numeric = self._plain_columns()
        try:
            frame = self._read(numeric)
        except pl.exceptions.ComputeError:
            frame = None  # read again outside this block, whose traceback holds what was read so far
        if frame is None:
            frame = self._read_around_stray_cells(numeric)
        codes = [str(index) for index in sorted(numeric) if _may_be_codes(self._sample[index], frame.to_series(index))]
        if codes:
            frame = frame.with_columns(self._read(set()).select(codes))
        return frame

    def read_numbers(self, numeric: set[int]) -> Any:
        """With just these columns as numbers; None if their first cells are not all plain."""
        empty = {index for index in numeric if not any(self._sample[index])}
        return self._read(numeric) if self._points_are_safe and numeric <= self._plain_columns() | empty else None

    def _may_group_by_points(self) -> bool:
        return any(re.search(rb"\.\d{3}(?!\d)", piece) for piece in self._pieces())

    def _plain_columns(self) -> set[int]:
        """The indices of the columns whose first cells are all plain numbers."""
        if not self._points_are_safe:
            return set()
        with_points = replace(self._plan.parser, decimal="point")
        plain = set()
        for index, cells in enumerate(self._sample):
            if self._decimal_comma:
                cells = [cell.replace(",", ".") for cell in cells]
            if any(cells) and with_points.is_plain(cells):
                plain.add(index)
        return plain

    def _read_around_stray_cells(self, numeric: set[int]) -> Any:
        """All as text, and then as numbers the columns that allow it."""
        import polars as pl

        self._likely_gaps = GAPS
        frame = self._read(set())
        if self._decimal_comma:
            return frame
        check_memory(8 * len(frame) * len(numeric))
        cast = frame.select(pl.col(list(map(str, sorted(numeric)))).cast(pl.Float64, strict=False)).get_columns()
        return frame.with_columns(column for column in cast if column.null_count() == frame[column.name].null_count())

    def _read(self, numeric: set[int]) -> Any:
        import polars as pl

        types = {str(index): pl.Float64 if index in numeric else pl.String for index in range(self._plan.width)}
        arguments = {
            "has_header": False,
            "schema": pl.Schema(types),
            "separator": self._body.mark,
            "decimal_comma": self._decimal_comma,
        }
        frames = []
        rows = 0
        bytes_read = 0
        for piece in self._pieces():
            expected_rows = rows * self._body.size // bytes_read if bytes_read else self._body.expected_rows
            self._check_room(numeric, expected_rows, share_left=1 - bytes_read / self._body.size)
            frames.append(_frame(piece, arguments, self._likely_gaps))
            rows += len(frames[-1])
            bytes_read += len(piece)
        check_cells(rows, self._plan.width)
        return pl.concat(frames, rechunk=False)

    def _check_room(self, numeric: set[int], rows: int, share_left: float) -> None:
        """polars aborts when memory runs out, so before each piece there must be room for all that is to come."""
        width = self._plan.width
        texts = [cells for index, cells in enumerate(self._sample) if index not in numeric]
        long_text = sum(len(cell) for cells in texts for cell in cells if len(cell) > _INLINE_BYTES)
        row_in_frame = 8 * len(numeric) + 16 * len(texts) + 2 * long_text / len(self._plan.sample)
        pieces = self._body.size // self._piece_size + 1
        frames = rows * row_in_frame + pieces * width * _BYTES_PER_PIECE_COLUMN
        finished = rows * (9 * len(numeric) + 4 * len(texts))
        one_piece = 4 * min(self._piece_size, self._body.size)  # its bytes, its lines, and polars' buffers
        check_memory(int(frames * share_left + finished + one_piece))

    def _pieces(self) -> Iterator[bytes]:
        """Whole rows: a piece never ends inside a line or a quoted cell."""
        body = self._body
        file = body.file
        start = body.start
        while start < body.stop:
            self._progress((start - body.start) / body.size, None)
            file.seek(start + self._piece_size)
            stop = min(start + self._piece_size + len(file.readline()), body.stop)
            file.seek(start)
            parts = [file.read(stop - start)]
            quotes = parts[0].count(b'"') if b'"' in parts[0] else 0  # searching is quicker than counting
            while quotes % 2 and file.tell() < body.stop and parts[-1]:
                parts.append(file.readline())
                quotes += parts[-1].count(b'"')
                if len(parts) % 10_000 == 0:
                    self._give_up_if_quote_stays_open(file.tell() - stop)
            start = max(file.tell(), stop)
            yield b"".join(parts)

    def _give_up_if_quote_stays_open(self, extra_bytes: int) -> None:
        """A lone quote, as in 5", would make all the rest of the file one piece."""
        import polars as pl

        if extra_bytes > 4 * self._piece_size:
            raise pl.exceptions.ShapeError("a quote does not close")


def _may_be_codes(sample: list[str], column: Any) -> bool:
    """Whether whole numbers go on to have leading zeros, or more digits than a float holds."""
    if not all(map(str.isdigit, sample)) or not column.dtype.is_float():
        return False
    digits = min(map(len, sample))
    return bool(column.max() >= 1e15 or (digits > 2 and column.min() < 10 ** (digits - 1)))


def _frame(piece: bytes, arguments: dict[str, Any], likely_gaps: list[str]) -> Any:
    import polars as pl

    mark = arguments["separator"].encode()
    if mark == b" ":  # columns may be aligned by runs of them
        piece = b"\n".join(b" ".join(line.split()) for line in piece.splitlines())
    if b'"' in piece and mark + b' "' in piece:
        raise pl.exceptions.ShapeError("polars takes a quote after a space for a letter")
    frame = None
    if likely_gaps != GAPS:
        with suppress(pl.exceptions.ComputeError):
            frame = pl.read_csv(piece, null_values=likely_gaps or None, **arguments)
    if frame is None:
        frame = pl.read_csv(piece, null_values=GAPS, **arguments)
    return _without_blank_rows(frame, piece, mark)


def _without_blank_rows(frame: Any, piece: bytes, mark: bytes) -> Any:
    """polars fills up a blank or short row with gaps, and says nothing. A short one raises here."""
    import polars as pl

    ending_in_a_gap = frame.to_series(-1).is_null().arg_true().to_list()
    if not ending_in_a_gap:
        return frame
    lines = piece.splitlines()
    if len(lines) != len(frame):
        raise pl.exceptions.ShapeError("a row may be short")
    kept = np.ones(len(frame), bool)
    for row in ending_in_a_gap:
        if not lines[row].strip(mark + b'" '):
            kept[row] = False
        elif lines[row].count(mark) < frame.width - 1:
            raise pl.exceptions.ShapeError("a row is short")
    return frame if kept.all() else frame.filter(kept)


def _columns_of(frame: Any, plan: Plan, progress: Progress) -> list[Parsed] | None:
    """None if a line in the body is not data."""
    import polars as pl

    is_number = [kind == pl.Float64 for kind in frame.dtypes]
    numbers = frame.drop(str(index) for index, number in enumerate(is_number) if not number)
    number_columns = iter(_as_block(numbers, len(frame), progress).T)
    columns: list[Parsed] = []
    for index, name in enumerate(unique_names(plan.names)):
        if is_number[index]:
            columns.append(next(number_columns))
            continue
        progress(1.0, None)
        check_memory(64 * len(frame))  # copies of the column, and a table of its hashes
        column = frame.to_series(index).fill_null("")
        distinct = column.unique(maintain_order=True)
        plan.parser.check_room(len(distinct), distinct.estimated_size())
        cells = distinct.to_list()
        if index == 0 and _has_other_lines(cells, plan):
            return None
        if index in plan.shape.numeric and _repeats_header(cells, index, plan):
            return None
        progress(1.0, None)
        codes = column.cast(pl.Enum(distinct)).to_physical().to_numpy()
        columns.append(plan.parser.parse_distinct(name, cells, codes, stage(progress, 1, 1)))
    return columns


def _as_block(numbers: Any, rows: int, progress: Progress) -> np.ndarray:
    """A frame of floats as one array, (rows, columns), in column order."""
    check_memory(8 * rows * numbers.width)
    block = np.empty((rows, numbers.width), order="F")

    def copy(span: slice) -> None:
        block[span] = numbers[span].to_numpy()

    if numbers.width:
        for_each(copy, spans(rows, max(2**18 // numbers.width, 1024)), progress)
    return block


def _repeats_header(cells: list[str], index: int, plan: Plan) -> bool:
    return any(index < len(row) and row[index] and row[index] in cells for row in plan.block_headers)


def _has_other_lines(first_cells: list[str], plan: Plan) -> bool:
    """Whether a row starts as a comment, a ruled line or a repeated header does."""
    header_starts = {row[0] for row in plan.repeats if row}
    filled = (cell for cell in first_cells if cell and cell not in GAPS)
    return any(cell.startswith(("#", "---", "\ufeff")) or cell in header_starts for cell in filled)
