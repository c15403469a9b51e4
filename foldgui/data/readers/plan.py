"""How a table will be read, settled from its first and last rows."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from foldgui.base.problem import Problem
from foldgui.base.text import brief
from foldgui.data.doubts import Doubt
from foldgui.data.limits import check_cells
from foldgui.data.options import ImportOptions
from foldgui.data.readers import orange
from foldgui.data.readers.cells import ColumnParser
from foldgui.data.readers.footer import footer_length
from foldgui.data.readers.header import MOST_HEADER_ROWS, names_from, with_top
from foldgui.data.readers.numbers import decimal_mark, parse
from foldgui.data.readers.orientation import samples_in_columns
from foldgui.data.readers.preamble import find_preamble
from foldgui.data.readers.shape import SAMPLED_COLUMNS, Row, Shape, filled, is_blank
from foldgui.data.readers.turning import Turn

HEAD_ROWS = 200
TAIL_ROWS = 40


@dataclass
class Plan:
    used: ImportOptions
    header: list[Row]
    names: list[str]  # "" where the file gives none
    sample: list[Row]  # the first rows of data
    parser: ColumnParser
    notes: list[Problem]
    start: int  # the index of the first row of data
    shape: Shape
    turn: Turn | None  # where the samples are in columns
    doubts: tuple[Doubt, ...]

    @property
    def width(self) -> int:
        return len(self.names)

    @cached_property
    def repeats(self) -> list[Row]:
        """The header rows that are skipped where they come again. One of numbers could as well be data."""
        return [row for row in self.header if not all(parse(cell) or not cell for cell in row)]

    @cached_property
    def block_headers(self) -> list[Row]:
        """Those of `repeats` that are known by their other cells where the first is the title of a block."""
        return [row for row in self.repeats if filled(row[1:]) > 1 and self.shape.is_wordy(["", *row[1:]])]

    def is_repeat(self, row: Row) -> bool:
        return row in self.repeats or any(row[1:] == header[1:] for header in self.block_headers)


def make_plan(head: list[Row], tail: list[Row] | None, options: ImportOptions) -> Plan:
    """`tail` is None where `head` is the whole table."""
    unskipped = head[options.skip_top or 0 :]
    if all(map(is_blank, unskipped)):
        raise Problem("no_rows", "There are no rows of data.")
    check_cells(len(unskipped), max(map(len, unskipped)))
    shape = Shape.of(unskipped)
    used = with_top(head, shape, options)
    turn, doubts = _orientation(head, shape, options, used)
    top = turn.preamble.top if turn else used.skip_top or 0
    start = turn.preamble.start if turn else top + (used.header_rows or 0)
    ending = head[start:][-TAIL_ROWS:] if tail is None else tail
    footer_rows = footer_length(ending, shape) if used.skip_bottom is None else used.skip_bottom

    sample = [row for row in head[start:] if not is_blank(row)]
    if tail is None:
        sample = sample[: max(len(sample) - footer_rows, 0)]
    if not sample:
        raise Problem("no_rows", "There is a header, but there are no rows of data below it.")

    notes = _notes_on_skipped(head[:top], ending, footer_rows)
    header = head[top:start]
    if len(header) > 1 and not turn and not orange.is_header(head):
        notes.append(Problem("header_rows", "The first {n} rows were read as names and units.", n=len(header)))
    if turn:
        notes = [*turn.notes(was_asked=bool(options.transpose)), *notes]
    elif not header and options.header_rows is None:
        notes.append(Problem("no_header", "No header was found, so the columns are numbered."))
    names = turn.preamble.names if turn else _column_names(header, sample, notes)

    cells = (cell for row in [*sample, *(tail or ())] for cell in row[:SAMPLED_COLUMNS])
    decimal = options.decimal or decimal_mark(map(parse, cells))
    used = replace(used, skip_top=top, header_rows=min(start - top, MOST_HEADER_ROWS), transpose=turn is not None)
    return Plan(
        used=replace(used, skip_bottom=footer_rows, decimal=decimal),
        header=header,
        names=names,
        sample=sample,
        parser=ColumnParser(options, decimal, semicolons=options.separator == "semicolon"),
        notes=notes,
        start=start,
        shape=shape,
        turn=turn,
        doubts=doubts,
    )


def _orientation(
    head: list[Row], shape: Shape, options: ImportOptions, guessed: ImportOptions
) -> tuple[Turn | None, tuple[Doubt, ...]]:
    """How to turn the table, if it is to be turned; or else the doubt whether it should be."""
    if options.transpose is False or (options.transpose is None and orange.is_header(head)):
        return None, ()
    preamble = find_preamble(head, shape, options, guessed)
    verdict = "surely" if options.transpose else samples_in_columns(preamble, shape)
    if verdict == "surely":
        return Turn.of(preamble, shape), ()
    return None, (Doubt("turned"),) if verdict == "perhaps" else ()


def _notes_on_skipped(top: list[Row], ending: list[Row], footer_rows: int) -> list[Problem]:
    notes = []
    above = [row for row in top if not is_blank(row)]
    if above:
        example = brief(" ".join(above[0]))
        notes.append(
            Problem(
                "rows_above", "Skipped {n} {n:row|rows} above the table: “{example}”.", n=len(above), example=example
            )
        )
    below = [row for row in ending if not is_blank(row)][-footer_rows:] if footer_rows else []
    if below:
        example = brief(" ".join(below[0]))
        notes.append(
            Problem(
                "rows_below", "Skipped {n} {n:row|rows} below the table: “{example}”.", n=footer_rows, example=example
            )
        )
    return notes


def _column_names(header: list[Row], sample: list[Row], notes: list[Problem]) -> list[str]:
    """Adds to `notes` if the header is shorter than the rows."""
    width = Counter(map(len, sample)).most_common(1)[0][0]
    named = max(map(len, header), default=width)
    if named == width - 1 and any(len(row) == width and row[-1].strip() for row in sample):
        header = [["", *row] for row in header]
        notes.append(
            Problem(
                "header_short",
                "The header has {n} names but the rows have {width} cells. The first column was taken as unnamed, "
                "as R writes it: check that the names stand over the right columns.",
                n=named,
                width=width,
            )
        )
    elif named < width and any(cell.strip() for row in sample for cell in row[named:width]):
        notes.append(
            Problem("header_short", "The header has {n} names but the rows have {width} cells.", n=named, width=width)
        )
    names = names_from(header, max(width, named))
    are_quoted = all(len(name) > 2 and name[0] == name[-1] == "'" for name in names if name)
    return [name[1:-1] for name in names] if are_quoted else names
