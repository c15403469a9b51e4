"""Values that stand for "missing", such as 9999."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.text import brief
from foldgui.data.column import Column, number_matrix
from foldgui.data.editing import Cell, as_label, as_number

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
    number = number_of(code)
    blocks = [] if number is None else _by_block(columns)
    n_numbers = sum(np.count_nonzero(number_matrix(group) == number) for group in blocks)
    codes = [(c, [at for at, level in enumerate(c.levels) if is_code(level, code)]) for c in columns if c.levels]
    return int(n_numbers + sum(np.isin(column.values, found).sum() for column, found in codes))


def renaming(column: Column, code: Cell) -> dict[str, str]:
    """That makes gaps of the code among classes, also in a later file if this one has none."""
    return dict.fromkeys([as_label(code), *(level for level in column.levels if is_code(level, code))], "")


def blanked(columns: Sequence[Column], number: float) -> list[Column]:
    """Those of the number columns that change when `number` becomes a gap."""
    changed = []
    for group in _by_block(columns):
        values = number_matrix(group)
        with np.errstate(over="ignore"):
            is_gap = values == number
        if is_gap.any():
            block = np.where(is_gap, np.float32(np.nan), values)  # which widens bytes, and leaves floats as they are
            block.flags.writeable = False
            changed += [replace(column, block=block, slot=slot) for slot, column in enumerate(group)]
    return changed


def recorded(known: GapCodes, names: Iterable[str], number: float) -> GapCodes:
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
        classes = [column.renamed(renaming(column, number)) for column in named if column.kind != "number"]
        changed |= {column.name: column for column in (*blanked(named, number), *classes)}
    return list(changed.values())


def _by_block(columns: Sequence[Column]) -> list[list[Column]]:
    """The number columns. Going block by block is far quicker than down each column."""
    groups = defaultdict(list)
    for column in columns:
        if column.kind == "number":
            groups[id(column.block)].append(column)
    return list(groups.values())
