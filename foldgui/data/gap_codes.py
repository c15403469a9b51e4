"""Values that stand for "missing", such as 9999."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.text import brief
from foldgui.data.column import Column, number_matrix
from foldgui.data.editing import Cell, as_label, as_number, with_label

GapCodes = Mapping[str, tuple[float, ...]]  # by the name of a column


def number_of(code: Cell) -> float | None:
    number = as_number(code)
    return number if number is not None and math.isfinite(number) else None


def is_code(text: str, code: Cell) -> bool:
    """Whether a cell's `text` is the code, as "9999.0" is 9999."""
    number = number_of(code)
    return text == as_label(code) or (number is not None and number_of(text) == number)


def check(columns: Sequence[Column], code: Cell) -> None:
    if not as_label(code).strip():
        raise Problem("bad_setting", "Give the value that stands for a gap, such as 9999.")
    if number_of(code) is None and (column := next((c for c in columns if c.kind == "number"), None)):
        raise Problem(
            "not_a_number",
            "{name} holds numbers, so “{text}” cannot be its code for gaps.",
            name=brief(column.name),
            text=brief(str(code)),
        )


def count(columns: Sequence[Column], code: Cell) -> int:
    """How many cells hold the code."""
    in_numbers = sum(np.count_nonzero(is_gap) for _, _, is_gap in _hits_by_block(columns, code))
    return int(in_numbers + sum(len(_rows_of_class(column, code)) for column in columns if column.levels))


def blanked(columns: Sequence[Column], code: Cell) -> list[Column]:
    """Those of the columns that change when the code becomes a gap."""
    changed = [with_label(c, rows, "") for c in columns if c.levels and len(rows := _rows_of_class(c, code))]
    for group, values, is_gap in _hits_by_block(columns, code):
        block = np.where(is_gap, np.float32(np.nan), values)  # which widens bytes, and leaves floats as they are
        block.flags.writeable = False
        changed += [replace(column, block=block, slot=slot) for slot, column in enumerate(group)]
    return changed


def renamings(columns: Sequence[Column], code: Cell) -> dict[str, dict[str, str]]:
    """Among classes the code is one more renaming, so that a second file meets them all in their order."""
    return {column.name: {as_label(code): ""} for column in columns if column.kind != "number"}


def recorded(known: GapCodes, columns: Sequence[Column], code: Cell, renamed: Mapping[str, Container[str]]) -> GapCodes:
    """Where a class of that name was `renamed`, a second file's is renamed too, and is no gap."""
    number = number_of(code)
    if number is None:
        return known
    label = as_label(number)
    names = [column.name for column in columns if label not in renamed.get(column.name, ())]
    return {**known, **{name: tuple(dict.fromkeys([*known.get(name, ()), number])) for name in names}}


def followed(columns: Sequence[Column], codes: GapCodes) -> list[Column]:
    """Those of another table's columns that change when they are read with these codes."""
    names_by_code = defaultdict(list)
    for column in columns:
        for number in codes.get(column.name, ()):
            names_by_code[number].append(column.name)
    given = {column.name: column for column in columns}
    changed: dict[str, Column] = {}
    for number, names in names_by_code.items():
        named = [changed.get(name, given[name]) for name in names]
        changed |= {column.name: column for column in blanked(named, number)}
    return list(changed.values())


def _rows_of_class(column: Column, code: Cell) -> np.ndarray:
    return np.flatnonzero(
        np.isin(column.values, [at for at, level in enumerate(column.levels) if is_code(level, code)])
    )


def _hits_by_block(columns: Sequence[Column], code: Cell) -> Iterator[tuple[list[Column], np.ndarray, np.ndarray]]:
    """The number columns of each block that holds the code, their values, and where it is: both (rows, columns).

    Going block by block is far quicker than down each column.
    """
    number = number_of(code)
    groups = defaultdict(list)
    for column in columns:
        if column.kind == "number" and number is not None:
            groups[id(column.block)].append(column)
    for group in groups.values():
        values = number_matrix(group)
        with np.errstate(over="ignore"):
            is_gap = values == number
        if is_gap.any():
            yield group, values, is_gap
