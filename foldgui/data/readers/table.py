"""From rows of cells, out of any text file or sheet, to a data set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import brief
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.options import ImportOptions
from foldgui.data.readers.cells import Typist
from foldgui.data.readers.footer import footer_length
from foldgui.data.readers.header import is_orange, names_from, with_top
from foldgui.data.readers.numbers import decimal_mark, parse
from foldgui.data.readers.roles import unique_names, with_roles
from foldgui.data.readers.shape import Row, Shape, is_blank, is_comment

HEAD_ROWS = 200
TAIL_ROWS = 40

Typed = np.ndarray | Column


@dataclass
class Plan:
    """How a table will be read, settled from its first and last rows."""

    used: ImportOptions
    header: list[Row]
    names: list[str]  # "" where the file gives none
    sample: list[Row]  # the first rows of data
    typist: Typist
    notes: list[Problem]

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def repeats(self) -> list[Row]:
        """The header rows that are skipped where they come again. One of numbers could as well be data."""
        return [row for row in self.header if not all(parse(cell) or not cell for cell in row)]

    @property
    def start(self) -> int:
        """The place of the first row of data."""
        return (self.used.skip_top or 0) + (self.used.header_rows or 0)


def plan(head: list[Row], tail: list[Row] | None, options: ImportOptions) -> Plan:
    """`tail` is None where `head` is the whole table."""
    if all(map(is_blank, head[options.skip_top or 0 :])):
        raise Problem("no_rows", "There are no rows of data.")
    shape = Shape.of(head[options.skip_top or 0 :])
    used = with_top(head, shape, options)
    top, start = used.skip_top or 0, (used.skip_top or 0) + (used.header_rows or 0)
    ending = head[start:][-TAIL_ROWS:] if tail is None else tail
    if used.skip_bottom is None:
        used = replace(used, skip_bottom=footer_length(ending, shape))
    sample = [row for row in head[start:] if not is_blank(row)]
    sample = sample[: max(len(sample) - (used.skip_bottom or 0), 0)] if tail is None else sample
    if not sample:
        raise Problem("no_rows", "There is a header, but there are no rows of data below it.")
    notes = []
    if above := [row for row in head[:top] if not is_blank(row)]:
        example = brief(" ".join(above[0]))
        notes.append(
            Problem(
                "rows_above", "Skipped {n} {n:row|rows} above the table: “{example}”.", n=len(above), example=example
            )
        )
    if used.skip_bottom and (below := [row for row in ending if not is_blank(row)][-used.skip_bottom :]):
        example = brief(" ".join(below[0]))
        notes.append(
            Problem(
                "rows_below",
                "Skipped {n} {n:row|rows} below the table: “{example}”.",
                n=used.skip_bottom,
                example=example,
            )
        )
    header = head[top:start]
    if len(header) > 1 and not is_orange(head):
        notes.append(Problem("header_rows", "The first {n} rows were read as names and units.", n=len(header)))
    width = Counter(map(len, sample)).most_common(1)[0][0]
    given = max(map(len, header), default=width)
    if (
        given == width - 1
        and any(row[width - 1 : width] != [""] for row in sample)
        and any(len(row) == width and row[-1].strip() for row in sample)
    ):
        header = [["", *row] for row in header]
        notes.append(
            Problem(
                "header_short",
                "The header has {n} names but the rows have {width} cells. The first column was taken as unnamed, "
                "as R writes it: check that the names stand over the right columns.",
                n=given,
                width=width,
            )
        )
    elif given < width and any(cell.strip() for row in sample for cell in row[given:width]):
        notes.append(
            Problem("header_short", "The header has {n} names but the rows have {width} cells.", n=given, width=width)
        )
    elif not header and options.header_rows is None:
        notes.append(Problem("no_header", "No header was found, so the columns are numbered."))
    cells = (cell for row in [*sample, *(tail or ())] for cell in row[:300])
    typist = Typist(options, options.decimal or decimal_mark(map(parse, cells)), options.separator == "semicolon")
    names = names_from(header, max(width, given))
    return Plan(replace(used, decimal=typist.decimal), head[top:start], names, sample, typist, notes)


def head_of(rows: list[Row], options: ImportOptions) -> list[Row]:
    widest = max(map(len, rows[:30]), default=1) or 1
    return rows[: (options.skip_top or 0) + min(max(200_000 // widest, 20), HEAD_ROWS)]


def from_rows(
    rows: list[Row], options: ImportOptions, progress: Progress, *, open_end: bool = False
) -> tuple[Dataset, ImportOptions]:
    """`open_end` says that the last line has no line break, as in a file that was cut off."""
    head = head_of(rows, options)
    settled = plan(head, None if len(head) == len(rows) else rows[max(len(head) - 1, len(rows) - TAIL_ROWS) :], options)
    width, repeats = settled.width, settled.repeats
    numbered = [
        (number, row)
        for number, row in enumerate(rows[settled.start :], settled.start + 1)
        if row
        and (row[0][:1].isdigit() or not (is_blank(row) or (is_comment(row, width) and number < len(rows) - TAIL_ROWS)))
        and row not in repeats
    ]
    open_end = open_end and options.skip_bottom is None and not settled.used.skip_bottom and len(numbered) > 1
    if open_end and len(numbered[-1][1]) < min(len(row) for _, row in numbered[-50:-1]):
        raise Problem("cut_off", "The file seems cut off: its last row, {row:,}, is incomplete.", row=numbered[-1][0])
    numbered = numbered[: max(len(numbered) - (settled.used.skip_bottom or 0), 0)]
    body = _even([item for item in numbered if not (item[1][0][:1] == "#" and is_comment(item[1], width))], settled)
    if options.transpose:
        turned = [
            list(column) for column in zip_longest(*([settled.names] if settled.header else []), *body, fillvalue="")
        ]
        fresh = replace(options, skip_top=0, header_rows=None, skip_bottom=0, transpose=False)
        data, _ = from_rows(turned, fresh, progress)
        return replace(data, notes=(*settled.notes, *data.notes)), settled.used
    check_cells(len(body), width)
    typed = []
    for place, name in enumerate(unique_names(settled.names)):
        progress(0.5 + 0.5 * place / width, None)
        typed.append(settled.typist.of_cells(name, [row[place] for row in body]))
    return assemble(settled, typed, options)


def _even(numbered: list[tuple[int, Row]], settled: Plan) -> list[Row]:
    """The rows, each with a cell for every column."""
    width, short = settled.width, []
    if not numbered:
        raise Problem("no_rows", "There are no rows of data.")
    for number, row in numbered:
        if len(row) == width:
            continue
        spaced = settled.used.separator in ("spaces", "aligned")  # there, nothing says which cell is missing
        if any(cell.strip() for cell in row[width:]) or (spaced and len(row) < width):
            raise Problem(
                "ragged_row",
                "Row {row:,} has {n} {n:cell|cells} where the others have {width}: “{example}”. "
                "Check the separator and the quotes.",
                row=number,
                n=len(row),
                width=width,
                example=brief(" ".join(row)),
            )
        if len(row) < width and any(settled.names[len(row) :]):
            short.append(number)
        row += [""] * (width - len(row))
    if short:
        note = Problem(
            "short_rows",
            "{n:,} {n:row ends|rows end} early, the first at row {row:,}; the missing cells became gaps.",
            n=len(short),
            row=short[0],
        )
        settled.notes.append(note)
    return [row for _, row in numbered]


def assemble(settled: Plan, typed: Sequence[Typed], options: ImportOptions) -> tuple[Dataset, ImportOptions]:
    """The data set of typed columns. Its numbers share one block."""
    names, notes, used = unique_names(settled.names), settled.notes, settled.used
    keep = [p for p, one in enumerate(typed) if settled.names[p] or isinstance(one, Column) or not np.isnan(one).all()]
    numeric = [place for place in keep if isinstance(typed[place], np.ndarray)]
    if not keep:
        raise Problem("no_rows", "There are no rows of data.")
    made = {place: column for place in keep if isinstance(column := typed[place], Column)}
    if numeric:
        block = _side_by_side([one for place in numeric if isinstance(one := typed[place], np.ndarray)])
        if options.skip_bottom is None and _ends_in_sums(block, list(made.values())):
            block, made = block[:-1], {place: replace(c, block=c.block[:-1]) for place, c in made.items()}
            used = replace(used, skip_bottom=(used.skip_bottom or 0) + 1)
            notes.append(Problem("total_row", "Skipped the last row: it holds the sums of the others."))
        made |= dict(zip(numeric, Column.of_block([names[place] for place in numeric], block)))
    columns, ignored = [made[place] for place in keep], list[str]()
    if is_orange([*settled.header, []]):
        columns, ignored = _as_orange_declares(
            columns, *([[*row, *[""] * len(names)][p] for p in keep] for row in settled.header[1:])
        )
    columns, shape = with_roles(columns, [bool(settled.names[place]) for place in keep])
    data = Dataset.of_columns("", columns, image_shape=shape, notes=(*notes, *settled.typist.notes()))
    return data.with_role(ignored, "ignored"), used


def _side_by_side(columns: list[np.ndarray]) -> np.ndarray:
    """One block. Columns that are all of one array already, as polars gives them, are not copied again."""
    base, shape = columns[0].base, (len(columns[0]), len(columns))
    if isinstance(base, np.ndarray) and base.shape == shape and all(column.base is base for column in columns):
        return base
    return np.stack(columns).T


def _ends_in_sums(block: np.ndarray, words: list[Column]) -> bool:
    """Whether the last row has no label, and adds up the rows above in every column that it fills."""
    given = np.isfinite(block[-1]) & (block[-1] != 0)
    if len(block) < 5 or not given.any() or any(column.values[-1] >= 0 for column in words):
        return False
    if not words and (given.sum() < 2 or len(block) < 10):  # a few rising numbers can add up by chance
        return False
    first = int(given.argmax())
    with np.errstate(all="ignore"):
        return all(
            np.isclose(np.nansum(block[:-1, places], axis=0), block[-1, places], rtol=1e-4, atol=0).all()
            for places in ([first], given)
        ) and bool(np.count_nonzero(block[:-1, first]) > 3)


def _as_orange_declares(columns: list[Column], types: Row, flags: Row) -> tuple[list[Column], list[str]]:
    """The columns with their declared kinds and target, and the names of those to ignore."""
    declared, ignored = list[Column](), list[str]()
    for column, kind, flag in zip(columns, types, flags):
        if kind in ("d", "discrete") or " " in kind:
            column = column.as_kind("category")
        if flag.split()[:1] in (["class"], ["c"]) and not any(c.role == "target" for c in declared):
            column = replace(column, role="target")
        elif flag.strip() and column.kind == "number":
            ignored.append(column.name)
        declared.append(column)
    return declared, ignored
