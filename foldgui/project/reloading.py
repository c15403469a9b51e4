"""Reload: the user's edits, made again on a file that has changed. Each one that cannot be is named."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import brief, listing, mark, tr
from foldgui.data.annotations import gathered
from foldgui.data.dataset import Dataset
from foldgui.project.following import followed_rows
from foldgui.project.loading import load
from foldgui.project.recipe import ADDED_COLUMNS, CELL_EDITS, FILE_EDITS, PAINTED, ROW_EDITS, UNRECORDED, DataEdit, Load
from foldgui.project.work import Work, work_on

Files = dict[tuple[str, str], Dataset | Problem]  # by the name of the edit, and the source

_COLUMN_EDITS = {
    "with_role": mark("the role"),
    "with_kind": mark("the kind"),
    "with_log": mark("the logarithm"),
    "with_renamed": mark("the renamed classes"),
    "with_gap_code": mark("the code for gaps"),
}
_UNREPEATABLE = {
    PAINTED: Problem("edits_lost", "Points that were painted or moved are not in the file, and are gone."),
    UNRECORDED: Problem("edits_lost", "The file was read afresh, without the edits that the project held."),
}


@dataclass(frozen=True, eq=False)
class Reloaded:
    work: Work  # only its data, its recipe and the numbers of its last selection are new
    moves: np.ndarray  # (old rows,) where each row is now, or -1
    losses: Notes  # they are among the data's notes too


def reloaded(old: Work, data: Dataset, progress: Progress = silent) -> Reloaded:
    """The work `old` on freshly read `data`."""
    assert data.source is not None
    start = work_on(data, data.source.origin)
    files = _read_files(old, stage(progress, 0, 0.3))
    # Rows are found again by their cells, so the columns are edited once before anything that names rows.
    unplaced = _Replay(old, files, None).applied_to(start, stage(progress, 0.3, 0.4))
    moves = followed_rows(old, unplaced.data, stage(progress, 0.4, 0.9))
    replay = _Replay(old, files, moves)
    fresh = replay.applied_to(start, stage(progress, 0.9, 1))
    losses = tuple(replay.losses())
    data = replace(fresh.data, notes=(*losses, *fresh.data.notes))
    return Reloaded(replace(old, data=data, recipe=fresh.recipe).renumbered(moves), moves, losses)


def _read_files(old: Work, progress: Progress) -> Files:
    found: Files = {}
    for edit in old.recipe.edits:
        if edit.name in FILE_EDITS:
            source, options = edit.arguments[:2]
            try:
                found[edit.name, source] = load(source, progress=progress, **options)
            except Problem as problem:
                found[edit.name, source] = problem
    return found


class _Replay:
    """One pass through the old recipe. Without `moves`, the edits that name rows are passed over."""

    def __init__(self, old: Work, files: Files, moves: np.ndarray | None) -> None:
        self._old = old
        self._files = files
        self._moves = moves
        self._notes: list[Problem] = []
        self._missing: dict[str, list[str]] = {}  # the columns that are gone, by edit
        self._refused: dict[str, dict[str, Problem]] = {}  # why a column refused, by edit and column
        self._kept_test_rows: DataEdit | None = None
        self._lost_cells: dict[str, set[int]] = {}  # the edited rows that are gone, by column

    def applied_to(self, work: Work, progress: Progress) -> Work:
        edits = self._old.recipe.edits
        late: list[DataEdit] = []
        for done, edit in enumerate(edits):
            progress(done / len(edits), None)
            if self._kept_test_rows and edit.name in ROW_EDITS:  # it may name rows that are not there yet
                late.append(edit)
            elif self._kept_test_rows and edit.name in CELL_EDITS:  # the edits that follow may need its column
                late += self._for_rows_from(edit, len(work.data))
                work = self._applied(work, edit)
            else:
                work = self._applied(work, edit)
        if self._kept_test_rows:
            work = self._with_old_test_rows(work, self._kept_test_rows)
        for edit in late:
            work = self._applied(work, edit)
        return work

    def losses(self) -> Iterator[Problem]:
        for edit, names in self._missing.items():
            yield Problem(
                "edits_lost",
                "Not kept, as the file no longer has {n:this column|these columns}: {edit} of {names}.",
                edit=tr(_COLUMN_EDITS[edit]),
                names=listing(dict.fromkeys(names), 8),
                n=len(set(names)),
            )
        for edit, reasons in self._refused.items():
            yield Problem(
                "edits_lost",
                "Not kept: {edit} of {names}. {why}",
                edit=tr(_COLUMN_EDITS[edit]),
                names=listing(reasons, 8),
                why=str(next(iter(reasons.values()))),
            )
        yield from dict.fromkeys(self._notes)
        if self._moves is not None and (n := int(np.sum(self._old.data.left_out & (self._moves < 0)))):
            yield Problem("rows_lost", "{n:,} of the rows that were left out could not be found again.", n=n)
        for name, rows in self._lost_cells.items():
            yield Problem(
                "rows_lost",
                "Not kept, as {n:its row|their rows} could not be found again: your values of {name} for {names}.",
                n=len(rows),
                name=brief(name),
                names=listing(map(self._old.data.row_name, sorted(rows))),
            )
        split = self._old.recipe.test_rows_edit
        is_by_hand = split is not None and split.name == "with_test_rows"
        if self._moves is not None and is_by_hand and (n := int(np.sum(self._old.data.test & (self._moves < 0)))):
            yield Problem("rows_lost", "{n:,} of the test rows that you chose could not be found again.", n=n)

    def _applied(self, work: Work, edit: DataEdit) -> Work:
        if edit.name in _COLUMN_EDITS:
            return self._with_column_edit(work, edit)
        if edit.name == "with_test":
            return self._with_test_file(work, edit)
        if edit.name == "with_annotations":
            return self._with_annotations(work, edit)
        if edit.name == ADDED_COLUMNS:
            return self._with_added_columns(work, edit.arguments[0])
        if edit.name in ROW_EDITS:
            return self._with_marked_rows(work, edit)
        if edit.name in CELL_EDITS:
            return self._with_cells(work, edit)
        if edit.name in _UNREPEATABLE:
            self._notes.append(_UNREPEATABLE[edit.name])
            return work
        return self._tried(work, edit.name, *edit.arguments)

    def _tried(self, work: Work, name: str, *arguments: object) -> Work:
        try:
            return work.edited(name, *arguments)
        except Problem as problem:  # such as grouping by a column that is gone
            self._notes.append(Problem("edits_lost", "An edit was not kept. {why}", why=str(problem)))
            return work

    def _with_column_edit(self, work: Work, edit: DataEdit) -> Work:
        """One column that refuses does not cost the others their edit."""
        with suppress(Problem):
            return work.edited(edit.name, *edit.arguments)
        named, *rest = edit.arguments
        is_single = isinstance(named, str)
        able = []
        for name in [named] if is_single else named:
            if not work.data.has(name):
                if self._old.data.has(name):
                    self._missing.setdefault(edit.name, []).append(name)
                continue
            alone = replace(work.data, columns=(work.data.column(name),))
            try:
                getattr(alone, edit.name)(name if is_single else [name], *rest)
            except Problem as problem:
                self._refused.setdefault(edit.name, {})[name] = problem
            else:
                able.append(name)
        if not able:
            return work
        return work.edited(edit.name, named if is_single else able, *rest)

    def _with_test_file(self, work: Work, edit: DataEdit) -> Work:
        source, options = edit.arguments
        other = self._files[edit.name, source]
        if isinstance(other, Dataset):
            try:
                return work.with_test(other, Load(source, options))
            except Problem as problem:
                other = problem
        if edit is self._old.recipe.test_rows_edit:
            self._kept_test_rows = edit
        else:
            self._notes.append(_test_rows_lost(source, other))
        return work

    def _with_old_test_rows(self, work: Work, edit: DataEdit) -> Work:
        """Their file cannot be used, but the work still holds them."""
        source, options = edit.arguments
        rows = self._old.data.taken(np.flatnonzero(self._old.data.test))
        # Their classes bear the new names already, and rows are left out again by their own edits.
        rows = replace(rows, left_out=np.zeros(len(rows), bool))
        unrenamed = replace(work, data=replace(work.data, renamed_classes={}))
        try:
            joined = unrenamed.with_test(rows, Load(source, options))
        except Problem as problem:
            self._notes.append(_test_rows_lost(source, problem))
            return work
        self._notes.append(
            Problem(
                "old_test_rows",
                "{name} could not be read again, so its {n:,} test {n:row was|rows were} kept as before.",
                name=Path(source).name,
                n=len(rows),
            )
        )
        return replace(joined, data=replace(joined.data, renamed_classes=work.data.renamed_classes))

    def _with_annotations(self, work: Work, edit: DataEdit) -> Work:
        """If their file cannot be used, the columns stay as they were, and the next Reload tries it again."""
        source, options, on = edit.arguments
        other = self._files[edit.name, source]
        if isinstance(other, Dataset):
            try:
                joined = work.with_annotations(other, Load(source, options), on)
            except Problem as problem:
                other = problem
            else:
                if gone := [name for name in edit.memo if not joined.data.has(name)]:
                    self._notes.append(_columns_gone(source, gone))
                return joined
        self._notes.append(
            Problem(
                "old_annotations",
                "{name} could not be joined again, so its columns were kept as before. {why}",
                name=Path(source).name,
                why=str(other),
            )
        )
        old = self._old.data
        data = self._with_old_columns(work.data, edit.memo)
        data = data.with_role([c.name for c in old.ids if c.name in edit.memo and data.has(c.name)], "id")
        if data.target is None and old.target and old.target.name in edit.memo and data.has(old.target.name):
            data = data.with_role([old.target.name], "target")
        return replace(work, data=data, recipe=work.recipe.then(edit.name, *edit.arguments, memo=edit.memo))

    def _with_old_columns(self, data: Dataset, names: Sequence[str]) -> Dataset:
        """Each row keeps its old value, and a new row gets a gap. Roles are set by the edits that follow."""
        if self._moves is None:
            return data
        sources = np.full(len(data), -1)
        found = np.flatnonzero((self._moves >= 0) & (self._moves < len(data)))
        sources[self._moves[found]] = found
        old = self._old.data
        return data.with_columns(gathered([old.column(n) for n in names if old.has(n) and not data.has(n)], sources))

    def _with_added_columns(self, work: Work, names: list[str]) -> Work:
        if self._moves is None:
            return work
        if taken := [name for name in names if work.data.has(name)]:
            self._notes.append(
                Problem("edits_lost", "The file's own {names} took the place of what you added.", names=listing(taken))
            )
        data = self._with_old_columns(work.data, names)
        found = [name for name in self._old.data.found_columns if name in names and name not in taken]
        return work.with_added_columns(replace(data, found_columns=(*data.found_columns, *found)))

    def _with_marked_rows(self, work: Work, edit: DataEdit) -> Work:
        if self._moves is None:
            return work
        rows, *rest = edit.arguments
        return self._tried(work, edit.name, self._moved(rows, len(work.data)), *rest)

    def _with_cells(self, work: Work, edit: DataEdit) -> Work:
        if self._moves is None:
            return work
        rows, name = edit.cells
        if lost := [row for row in rows if row < len(self._moves) and self._moves[row] < 0]:
            self._lost_cells.setdefault(name, set()).update(lost)
        moved = self._moved(rows, len(work.data))
        if not moved:
            return work
        return self._tried(work, edit.name, moved[0] if edit.name == "with_cell" else moved, *edit.arguments[1:])

    def _for_rows_from(self, edit: DataEdit, first: int) -> list[DataEdit]:
        """What a cell edit does to the rows that are now numbered from `first` on."""
        moves = np.zeros(0) if self._moves is None else self._moves
        rows = [row for row in edit.cells[0] if row < len(moves) and moves[row] >= first]
        if not rows:
            return []
        return [edit if edit.name == "with_cell" else DataEdit(edit.name, (rows, *edit.arguments[1:]))]

    def _moved(self, rows: Sequence[int], n_rows: int) -> list[int]:
        """Where they are now, among the first `n_rows`."""
        assert self._moves is not None
        moved = self._moves[[row for row in rows if row < len(self._moves)]]
        return list(moved[(moved >= 0) & (moved < n_rows)].tolist())


def _test_rows_lost(source: str, problem: Problem) -> Problem:
    return Problem("edits_lost", "Not kept: the test rows of {name}. {why}", name=Path(source).name, why=str(problem))


def _columns_gone(source: str, names: list[str]) -> Problem:
    return Problem("edits_lost", "{name} no longer gives {names}.", name=Path(source).name, names=listing(names))
