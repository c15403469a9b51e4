"""From rows of cells, out of any text file or sheet, to a data set."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import brief
from foldgui.base.threads import spans
from foldgui.data.column import Column
from foldgui.data.limits import check_memory, check_table
from foldgui.data.options import ImportOptions
from foldgui.data.readers import orange
from foldgui.data.readers.cells import Parsed
from foldgui.data.readers.plan import HEAD_ROWS, TAIL_ROWS, Plan, make_plan
from foldgui.data.readers.result import Reading
from foldgui.data.readers.roles import unique_names, with_guessed_roles
from foldgui.data.readers.shape import Row, is_blank, is_comment
from foldgui.data.readers.turning import Turn

# What `from_rows` needs beyond the rows that it is given.
BYTES_PER_CELL = 17  # a float in its column, and another in the block of all
BYTES_PER_ROW = 120  # its number, its place in lists, and its share of parsing one column


def from_rows(rows: list[Row], options: ImportOptions, progress: Progress, *, open_end: bool = False) -> Reading:
    """Reports progress from 0.5 on. `open_end` says that the last line has no line break, as in a file cut off."""
    head = _head_of(rows, options)
    tail = None if len(head) == len(rows) else rows[max(len(head) - 1, len(rows) - TAIL_ROWS) :]
    plan = make_plan(head, tail, options)
    indices = _data_rows(rows, plan, stage(progress, 0.5, 0.5))
    footer_rows = plan.used.skip_bottom or 0
    if open_end and options.skip_bottom is None and not footer_rows:
        _check_last_row(rows, indices)
    indices = indices[: max(len(indices) - footer_rows, 0)]
    indices = [index for index in indices if not (rows[index][0][:1] == "#" and is_comment(rows[index], plan.width))]
    if not indices:
        raise Problem("no_rows", "There are no rows of data.")

    # Before short rows are filled up: under a wide header, a few bytes can stand for many cells.
    pointers = 8 * max(len(indices) * plan.width - sum(map(len, rows)), 0)
    if plan.turn:
        check_table(plan.width, len(indices), BYTES_PER_CELL, pointers)
    else:
        check_table(len(indices), plan.width, BYTES_PER_CELL, pointers)
    body = _evened(rows, indices, plan, stage(progress, 0.5, 0.5))
    if plan.turn:
        return _turned(body, plan, plan.turn, stage(progress, 0.5, 1))
    columns = []
    for index, name in enumerate(unique_names(plan.names)):
        share_done = 0.5 + 0.5 * index / plan.width
        progress(share_done, None)
        cells = [row[index] for row in body]
        columns.append(plan.parser.parse_cells(name, cells, stage(progress, share_done, share_done)))
    return assemble(plan, columns, options)


def _head_of(rows: list[Row], options: ImportOptions) -> list[Row]:
    """The rows to make the plan from. A wide table gives fewer: about 200,000 cells, but at least 20 rows."""
    widest = max(map(len, rows[:30]), default=1) or 1
    count = min(max(200_000 // widest, 20), HEAD_ROWS)
    return rows[: (options.skip_top or 0) + count]


def _data_rows(rows: list[Row], plan: Plan, progress: Progress) -> list[int]:
    """The indices of the rows below the header, without blank rows, comments and repeats of the header.

    Comments near the end stay for now, because the plan has counted them among the rows of the footer.
    """
    last_cells = {row[-1] for row in plan.repeats}
    width = plan.width
    tail_start = len(rows) - TAIL_ROWS - 1

    def is_skipped(index: int, row: Row) -> bool:
        return is_blank(row) or (index < tail_start and is_comment(row, width))

    indices: list[int] = []
    repeated = []
    for span in spans(len(rows), max(200_000 // width, 1)):
        progress(span.start / len(rows), None)
        for index in range(max(span.start, plan.start), span.stop):
            row = rows[index]
            # Most rows start with a number, which is far quicker to see than that they are not blank.
            if row and (row[0].lstrip("-")[:1].isdigit() or not is_skipped(index, row)):
                if row[-1] not in last_cells or not plan.is_repeat(row):
                    indices.append(index)
                    continue
                if indices and _is_block_title(rows, indices[-1], index, width):
                    repeated.append(indices.pop())
                repeated.append(index)
    if repeated:
        note = Problem(
            "repeated_header",
            "Skipped {n:,} {n:row|rows} where the header comes again, from row {row:,}: “{example}”.",
            n=len(repeated),
            row=repeated[0] + 1,
            example=brief(" ".join(rows[repeated[0]])),
        )
        plan.notes.append(note)
    return indices


def _is_block_title(rows: list[Row], index: int, header: int, width: int) -> bool:
    """Whether a lone cell stands on top of a repeated header."""
    return index == header - 1 and width > 2 and sum(bool(cell.strip()) for cell in rows[index]) == 1


def _check_last_row(rows: list[Row], indices: list[int]) -> None:
    if len(indices) > 1 and len(rows[indices[-1]]) < min(len(rows[index]) for index in indices[-50:-1]):
        raise Problem("cut_off", "The file seems cut off: its last row, {row:,}, is incomplete.", row=indices[-1] + 1)


def _evened(rows: list[Row], indices: list[int], plan: Plan, progress: Progress) -> list[Row]:
    """The rows at `indices`, each with a cell for every column."""
    width = plan.width
    last_named = max((index for index, name in enumerate(plan.names) if name), default=-1)
    is_spaced = plan.used.separator in ("spaces", "aligned")  # there, nothing says which cell is missing
    short = []
    for count, index in enumerate(index for index in indices if len(rows[index]) != width):
        if count % 1000 == 0:
            progress(index / len(rows), None)
        row = rows[index]
        if any(cell.strip() for cell in row[width:]) or (is_spaced and len(row) < width):
            raise Problem(
                "ragged_row",
                "Row {row:,} has {n} {n:cell|cells} where the others have {width}: “{example}”. "
                "Check the separator and the quotes.",
                row=index + 1,
                n=len(row),
                width=width,
                example=brief(" ".join(row)),
            )
        if len(row) <= last_named:
            short.append(index)
        row += [""] * (width - len(row))
    if short:
        note = Problem(
            "short_rows",
            "{n:,} {n:row ends|rows end} early, the first at row {row:,}; the missing cells became gaps.",
            n=len(short),
            row=short[0] + 1,
        )
        plan.notes.append(note)
    return [rows[index] for index in indices]


def _turned(body: list[Row], plan: Plan, turn: Turn, progress: Progress) -> Reading:
    names = turn.naming.names({index: [row[index] for row in body] for index in turn.naming.columns}, len(body))
    parsed = []
    for index, (name, row) in enumerate(zip(unique_names(names), body)):
        share_done = index / len(body)
        progress(share_done, None)
        parsed.append(plan.parser.parse_cells(name, turn.cells_of(row), stage(progress, share_done, share_done)))
    return assemble_turned(plan, turn, names, parsed)


def assemble_turned(plan: Plan, turn: Turn, names: list[str], parsed: Sequence[Parsed]) -> Reading:
    """`names` and `parsed` are for the rows of measurements, each of which becomes a column."""
    described = turn.descriptions()
    titles = unique_names([title for title, _ in described])
    all_names = unique_names([*titles, *names])
    first = [plan.parser.parse_cells(name, cells, silent) for name, (_, cells) in zip(all_names, described)]
    columns = [
        replace(column, name=name) if isinstance(column, Column) else column
        for name, column in zip(all_names, [*first, *parsed])
    ]
    turned = replace(plan, header=[], names=[*titles, *names])
    reading = assemble(turned, columns, replace(plan.used, skip_bottom=0))  # no sample is a sum of the others
    return replace(reading, data=turn.settled(reading.data))


def assemble(plan: Plan, parsed: Sequence[Parsed], options: ImportOptions) -> Reading:
    """The data set of parsed columns. Its numbers share one block, and columns without name or value are dropped."""
    names = unique_names(plan.names)
    used = plan.used
    columns: dict[int, Column] = {}
    numbers: dict[int, np.ndarray] = {}
    for index, column in enumerate(parsed):
        if isinstance(column, Column):
            columns[index] = column
        elif plan.names[index] or not np.isnan(column).all():
            numbers[index] = column
    if numbers:
        block = _side_by_side(list(numbers.values()))
        if options.skip_bottom is None and _ends_in_sums(block, list(columns.values())):
            block = block[:-1]
            columns = {index: replace(column, block=column.block[:-1]) for index, column in columns.items()}
            used = replace(used, skip_bottom=(used.skip_bottom or 0) + 1)
            plan.notes.append(Problem("total_row", "Skipped the last row: it holds the sums of the others."))
        columns.update(zip(numbers, Column.of_block([names[index] for index in numbers], block)))
    if not columns:
        raise Problem("no_rows", "There are no rows of data.")

    kept = sorted(columns)
    ordered = [columns[index] for index in kept]
    ignored: list[str] = []
    if orange.is_whole_header(plan.header):
        types, flags = ([row[index] if index < len(row) else "" for index in kept] for row in plan.header[1:])
        ordered, ignored = orange.as_declared(ordered, types, flags)
    data = with_guessed_roles(ordered, [bool(plan.names[index]) for index in kept])
    data = replace(data, notes=(*plan.notes, *plan.parser.remarks.notes()), doubts=(*plan.doubts, *data.doubts))
    return Reading(data.with_role(ignored, "ignored"), used)


def _side_by_side(columns: list[np.ndarray]) -> np.ndarray:
    """One block, (rows, columns). Columns that are all of one array already, as `bulk` gives them, are not copied."""
    base = columns[0].base
    shape = (len(columns[0]), len(columns))
    if isinstance(base, np.ndarray) and base.shape == shape and all(column.base is base for column in columns):
        return base
    check_memory(len(columns) * columns[0].nbytes)
    return np.stack(columns).T


def _ends_in_sums(block: np.ndarray, words: list[Column]) -> bool:
    """Whether the last row of `block`, (rows, columns), has no label and adds up the rows above wherever filled."""
    filled = np.isfinite(block[-1]) & (block[-1] != 0)
    has_label = any(column.values[-1] >= 0 for column in words)
    if len(block) < 5 or not filled.any() or has_label:
        return False
    if not words and (filled.sum() < 2 or len(block) < 10):  # a few rising numbers can add up by chance
        return False

    def adds_up(columns: list[int] | np.ndarray) -> bool:
        with np.errstate(all="ignore"):
            sums = np.nansum(block[:-1, columns], axis=0)
            return bool(np.isclose(sums, block[-1, columns], rtol=1e-4, atol=0).all())

    first = int(filled.argmax())  # one column is tried alone, which settles it for nearly every table
    return adds_up([first]) and adds_up(filled) and bool(np.count_nonzero(block[:-1, first]) > 3)
