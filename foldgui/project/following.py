"""Following rows into a file that is read again, when their cells were edited or added to in the window."""

from dataclasses import replace

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.data.column import Column
from foldgui.data.dataset import OWN_CLASSES, Dataset
from foldgui.data.editing import Cell, as_label, as_number
from foldgui.data.gap_codes import is_code
from foldgui.data.identity import row_moves
from foldgui.project.recipe import CELL_EDITS, Recipe
from foldgui.project.work import Work


def followed_rows(old: Work, new: Dataset, progress: Progress) -> np.ndarray:
    """Where each old row is in `new`, or -1: (old rows,). `new` has had all edits but those that name rows."""
    derived = _derived_columns(old.recipe)
    new = replace(new, columns=tuple(column for column in new.columns if column.name not in derived))
    former = {name: cells for name, cells in _former_cells(old.recipe).items() if old.data.has(name) and new.has(name)}
    if not former:
        return row_moves(old.data, new, progress)
    unedited = old.data.with_columns(_restored(old.data.column(name), cells) for name, cells in former.items())
    moves = row_moves(unedited, new, stage(progress, 0, 0.8))
    lost = np.flatnonzero(moves < 0)
    free = np.setdiff1d(np.arange(len(new)), moves)
    if len(lost) and len(free):  # the same correction may have been made in the file since
        places = row_moves(old.data.taken(lost), new.taken(free), stage(progress, 0.8, 1))
        moves[lost[places >= 0]] = free[places[places >= 0]]
    return moves


def _derived_columns(recipe: Recipe) -> set[str]:
    """They come of a row's ID, so they tell nothing more about it, and may change while the row does not."""
    names: set[str] = set()
    for edit in recipe.edits:
        if edit.name == "with_annotations":
            names.update(edit.memo)
        elif edit.name == "with_class_from_names":
            names.update(edit.arguments[1:] or [OWN_CLASSES])
    return names


def _former_cells(recipe: Recipe) -> dict[str, dict[int, Cell]]:
    """By column and row, what each edited cell would hold if only the edits of whole columns had been made."""
    former: dict[str, dict[int, Cell]] = {}
    for edit in recipe.edits:
        if edit.name in CELL_EDITS and edit.memo:
            rows, name = edit.cells
            cells = former.setdefault(name, {})
            for row, cell in zip(rows, edit.memo):
                cells.setdefault(row, cell)
        elif edit.name == "with_renamed" and edit.arguments[0] in former:
            name, classes = edit.arguments
            former[name] = {row: classes.get(as_label(cell), cell) for row, cell in former[name].items()}
        elif edit.name == "with_gap_code":
            names, code = edit.arguments
            for name in former.keys() & set(names):
                former[name] = {row: None if is_code(as_label(c), code) else c for row, c in former[name].items()}
    return former


def _restored(column: Column, cells: dict[int, Cell]) -> Column:
    """Only to compare rows by, so its levels are in no order."""
    cells = {row: cell for row, cell in cells.items() if row < len(column.values)}
    if column.kind == "number":
        values = column.values.astype(np.float64)
        values[list(cells)] = np.array([as_number(cell) for cell in cells.values()], np.float64)  # None becomes NaN
        return column.holding(values)
    labels = [as_label(cell) for cell in cells.values()]
    levels = tuple(dict.fromkeys([*column.levels, *filter(None, labels)]))
    code_of = {level: code for code, level in enumerate(levels)}
    codes = column.values.copy()
    codes[list(cells)] = [code_of.get(label, -1) for label in labels]
    return replace(column.holding(codes), levels=levels)
