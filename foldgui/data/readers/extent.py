"""Where the values of a sheet lie, and whether the rectangle around them may be built.

calamine fills that whole rectangle, so one stray cell far from the table would take gigabytes.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

from foldgui.base.problem import Problem
from foldgui.data.limits import check_cells, check_memory

SMALL_AREA = 2_000_000  # cells that take under a second and 100 MB, even if they are empty

# Measured peaks, from the file to the data set.
_BYTES_PER_CELL = 48
_BYTES_PER_VALUE = 115  # on top of that, for a cell that is not empty
_BYTES_PER_ROW = 300
_CALAMINE_CELL_BYTES = 32


@dataclass(frozen=True)
class Extent:
    """The rectangle around a sheet's values."""

    height: int
    width: int
    values: int
    stray: Problem | None = None  # names a cell that makes it too large to build

    @property
    def area(self) -> int:
        return self.height * self.width

    @property
    def is_plausible(self) -> bool:
        """Whether it is small or well filled, so that no stray cell need be looked for."""
        return self.area <= max(SMALL_AREA, 2 * self.values)

    @property
    def bytes_to_read(self) -> int:
        return self.area * _BYTES_PER_CELL + self.values * _BYTES_PER_VALUE + self.height * _BYTES_PER_ROW


def bytes_to_build(sheets: list[Extent]) -> int:
    """For xls and ods, all of whose sheets calamine builds at once. One of them is then read."""
    sheets = [sheet for sheet in sheets if not sheet.stray]  # those are emptied first
    built = sum(sheet.area for sheet in sheets) * _CALAMINE_CELL_BYTES
    return built + max((sheet.bytes_to_read for sheet in sheets), default=0)


@dataclass
class Occupied:
    """The rows and columns of one sheet that hold a value, numbered from 0."""

    sheet: str
    values: int = 0
    rows: dict[int, int] = field(default_factory=dict)  # for each, a column in which it has a value
    columns: dict[int, int] = field(default_factory=dict)  # for each, a row in which it has a value

    def add(self, row: int, column: int) -> None:
        self.values += 1
        self.rows[row] = column
        self.columns[column] = row

    def add_block(self, row: int, column: int, height: int, width: int) -> None:
        """A value that is repeated downwards and to the right."""
        self.values += height * width
        if height * width > 1000:  # a few bytes of the file can ask for any number of cells
            check_cells(max(height, len(self.rows)), width)
            check_memory(Extent(height, width, self.values).bytes_to_read)
        self.rows.update(dict.fromkeys(range(row, row + height), column))
        self.columns.update(dict.fromkeys(range(column, column + width), row))

    def extent(self) -> Extent:
        """Raises a Problem if the table itself is past the limits."""
        extent = Extent(_span(self.rows), _span(self.columns), self.values)
        # Empty rows and columns are counted, not empty cells: a table may well be mostly gaps.
        if extent.area > max(SMALL_AREA, 10 * len(self.rows) * len(self.columns)):
            stray = Problem(
                "too_large",
                "Cell {cell} of the sheet “{sheet}” lies far from the other cells, and makes the table {rows:,} rows "
                "by {columns:,} columns. Delete it, or copy the table to a new workbook.",
                cell=self._stray_address(extent),
                sheet=self.sheet,
                rows=extent.height,
                columns=extent.width,
            )
            return replace(extent, stray=stray)
        check_cells(extent.height, extent.width)
        return extent

    def _stray_address(self, extent: Extent) -> str:
        if extent.height / len(self.rows) > extent.width / len(self.columns):
            row = _outlier(self.rows)
            column = self.rows[row]
        else:
            column = _outlier(self.columns)
            row = self.columns[column]
        return f"{_column_letters(column)}{row + 1}"


def _span(indices: dict[int, int]) -> int:
    return max(indices) - min(indices) + 1 if indices else 0


def _outlier(indices: dict[int, int]) -> int:
    """The outermost index on the side of the widest gap that has fewer of them."""
    ordered = sorted(indices)
    gaps = [after - before for before, after in pairwise(ordered)]
    before_gap = gaps.index(max(gaps)) + 1
    return ordered[0] if 2 * before_gap < len(ordered) else ordered[-1]


@lru_cache(maxsize=2**14)  # as many as a sheet has
def column_index(letters: str) -> int:
    """0 for A, 26 for AA."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _column_letters(index: int) -> str:
    before, last = divmod(index, 26)
    return (_column_letters(before - 1) if before else "") + chr(ord("A") + last)
