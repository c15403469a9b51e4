"""How much input foldgui takes. Each limit is checked before the memory is."""

from foldgui.base.problem import Problem

MAX_BYTES = 2 * 1024**3  # of a file, and of what a compressed file expands to
MAX_CELLS = 250_000_000
MAX_COLUMNS = 200_000
MAX_VALUE = 1e151  # beyond it, sums of squares overflow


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
