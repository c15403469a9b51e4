"""Orange's headers: three rows of names, types and roles; or one row of flagged names, such as cD#kind."""

import re
from dataclasses import replace

from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.readers.roles import unique_names, with_guessed_roles
from foldgui.data.readers.shape import Row

_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}  # or a list of classes, parted by spaces
_FLAGS = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}
# A role, a type or both. S#1 and C#2 number samples, and are not flagged.
_FLAGGED = re.compile(r"(?P<flags>[cmiw][CDST]?|[CDST][cmiw]?)#(?P<name>(?!\s*\d+$).+)")


def is_header(rows: list[Row]) -> bool:
    """Whether `rows` start with the three rows, and go on after them."""
    if len(rows) <= 3:
        return False
    names, types, flags = rows[:3]
    typed = sum(cell in _TYPES or " " in cell for cell in types)
    return (
        2 * typed > len(names)
        and any(cell in _TYPES for cell in types)
        and all(_first_word(cell) in _FLAGS for cell in flags)
    )


def is_whole_header(header: list[Row]) -> bool:
    """The same, for the header rows alone."""
    return is_header([*header, []])


def as_declared(columns: list[Column], types: Row, flags: Row) -> tuple[list[Column], list[str]]:
    """The columns with their declared kinds and target, and the names of those to ignore."""
    declared: list[Column] = []
    ignored = []
    for column, kind, flag in zip(columns, types, flags):
        if kind in ("d", "discrete") or " " in kind:
            column = column.as_kind("category")
        if _first_word(flag) in ("class", "c") and not any(other.role == "target" for other in declared):
            column = replace(column, role="target")
        elif _first_word(flag) in ("ignore", "i") or (flag.strip() and column.kind == "number"):
            ignored.append(column.name)
        declared.append(column)
    return declared, ignored


def with_flags_obeyed(data: Dataset) -> Dataset:
    """`data` as the flags in its columns' names declare it."""
    found = [_FLAGGED.fullmatch(column.name) for column in data.columns]
    if not any(found):
        return data
    names = unique_names([match["name"] if match else column.name for column, match in zip(data.columns, found)])
    letters = [match["flags"] if match else "" for match in found]
    types = [flags.strip("cmiw").lower() for flags in letters]
    roles = [flags.strip("CDST") for flags in letters]
    columns = [replace(column.as_role("ignored"), name=name) for column, name in zip(data.columns, names)]
    columns = [column.as_kind("text") if kind == "s" else column for column, kind in zip(columns, types)]
    columns, ignored = as_declared(columns, types, roles)
    return replace(with_guessed_roles(columns), notes=data.notes).with_role(ignored, "ignored")


def _first_word(cell: str) -> str:
    return next(iter(cell.split()), "")
