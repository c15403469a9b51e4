"""The three header rows of Orange's .tab files: names, types and roles."""

from dataclasses import replace

from foldgui.data.column import Column
from foldgui.data.readers.shape import Row

_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}  # or a list of classes, parted by spaces
_FLAGS = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}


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
        elif flag.strip() and column.kind == "number":
            ignored.append(column.name)
        declared.append(column)
    return declared, ignored


def _first_word(cell: str) -> str:
    return next(iter(cell.split()), "")
