"""How much input foldgui takes.

The fixed limits are checked before the memory, so that a file past them is called too large on every machine.
"""

import math

from foldgui.base.problem import Problem
from foldgui.data import memory

MAX_BYTES = 2 * 1024**3  # of a file, and of what a compressed file expands to
MAX_CELLS = 250_000_000
MAX_COLUMNS = 200_000
MAX_VALUE = 1e151  # beyond it, sums of squares overflow

SMALL_NEED = 2**24  # bytes that are taken without asking the system, so that small files pay nothing for the check
BYTES_PER_COLUMN = 1000  # its name, its `Column`, and the copies made while roles are guessed


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Problem(
            "too_large",
            "The file holds more than {limit:g} GB of data, which is foldgui's limit.",
            limit=MAX_BYTES / 1024**3,
        )


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        raise Problem(
            "too_large",
            "A table of {rows:,} rows and {columns:,} columns is past foldgui's limit of "
            "{most_cells:,} cells or {most_columns:,} columns.",
            rows=rows,
            columns=columns,
            most_cells=MAX_CELLS,
            most_columns=MAX_COLUMNS,
        )


def check_memory(needed_bytes: int) -> None:
    """Refuse work that would take `needed_bytes` on top of what the process holds now, if so much is not free.

    Waiting for MemoryError is not enough: polars and calamine abort the process, and Linux kills it.
    """
    if needed_bytes < SMALL_NEED:
        return
    memory.spare_addresses()
    free = memory.free_bytes()
    if needed_bytes > free:
        raise Problem(
            "no_memory",
            "This needs about {needed:,} MB of memory, and only {free:,} MB are free. "
            "Close other programs, or use fewer rows or columns.",
            needed=math.ceil(needed_bytes / 1e6),
            free=math.floor(free / 1e6),
        )


def check_table(rows: int, columns: int, bytes_per_cell: int, other_bytes: int = 0) -> None:
    """Refuse a table that is past the limits, or that there is no memory to build."""
    check_cells(rows, columns)
    check_memory(rows * columns * bytes_per_cell + columns * BYTES_PER_COLUMN + other_bytes)
