"""How the data came to be as they are. Scripts repeat a recipe, and Reload applies it to a changed file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from foldgui.data.dataset import OWN_CLASSES

# Edits that are methods of `Dataset`, with its arguments.
SCRIPTED_EDITS = (
    "with_role",
    "with_kind",
    "with_log",
    "with_renamed",
    "with_gap_rule",
    "with_preprocessing",
    "with_scaling",
    "with_split",
    "with_grouping",
    "dismissing",
    "leaving_out",
    "setting_aside",
    "with_test",
    "with_test_rows",
    "without_target",
    "with_gap_code",
    "with_annotations",
    "with_class",
    "with_class_from_names",
    "with_cell",
)
FILE_EDITS = ("with_test", "with_annotations")  # whose first two arguments, a source and import options, give a table
ROW_EDITS = ("leaving_out", "setting_aside", "with_test_rows")  # that mark the rows in their first argument
CELL_EDITS = ("with_cell", "with_class")  # that write into some cells of one column
TEST_ROW_EDITS = ("with_split", "with_test", "with_test_rows")
ADDED_COLUMNS = "added_columns"  # its one argument is the list of their names
PAINTED = "painted"
UNRECORDED = "unrecorded"  # whatever was done to the data of a project whose format did not list it
EDITS = (*SCRIPTED_EDITS, ADDED_COLUMNS, PAINTED, UNRECORDED)


@dataclass(frozen=True)
class Load:
    """The arguments of `foldgui.load`."""

    source: str
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class DataEdit:
    name: str  # one of EDITS
    arguments: tuple[Any, ...] = ()
    # For Reload: what the cells of a cell edit held before, or the names of the columns that annotations added.
    memo: tuple[Any, ...] = ()

    @property
    def cells(self) -> tuple[list[int], str]:
        """The rows and the column of one of CELL_EDITS."""
        if self.name == "with_cell":
            return [self.arguments[0]], self.arguments[1]
        rows, _, *column = self.arguments
        return rows, column[0] if column else OWN_CLASSES


@dataclass(frozen=True)
class Recipe:
    load: Load | None = None  # None for data that were painted, pasted or generated
    edits: tuple[DataEdit, ...] = ()

    def then(self, name: str, *arguments: Any, memo: tuple[Any, ...] = ()) -> "Recipe":
        edit = DataEdit(name, arguments, memo)
        if name == PAINTED and self.edits[-1:] == (edit,):
            return self
        return replace(self, edits=(*self.edits, edit))

    @property
    def is_scriptable(self) -> bool:
        """If not, only a project file can give a script the data."""
        return self.load is not None and all(edit.name in SCRIPTED_EDITS for edit in self.edits)

    @property
    def test_rows_edit(self) -> DataEdit | None:
        """The edit that settled the present test rows."""
        return next((edit for edit in reversed(self.edits) if edit.name in TEST_ROW_EDITS), None)

    def files(self) -> list[Path]:
        sources = [edit.arguments[0] for edit in self.edits if edit.name in FILE_EDITS]
        if self.load:
            sources.append(self.load.source)
        return [Path(source) for source in sources]
