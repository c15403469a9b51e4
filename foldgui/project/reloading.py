"""Reload: the user's edits, made again on a file that has changed. Each one that cannot be is named."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import listing, mark, tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.identity import row_moves
from foldgui.project.loading import load
from foldgui.project.recipe import ADDED_COLUMNS, PAINTED, ROW_EDITS, UNRECORDED, DataEdit, Load
from foldgui.project.work import Work, work_on

_COLUMN_EDITS = {
    "with_role": mark("the role"),
    "with_kind": mark("the kind"),
    "with_log": mark("the logarithm"),
    "with_renamed": mark("the renamed classes"),
}
_UNREPEATABLE = {
    PAINTED: Problem("edits_lost", "Points that were painted or moved are not in the file, and are gone."),
    UNRECORDED: Problem("edits_lost", "The file was read afresh, without the edits that the project held."),
}


@dataclass(frozen=True, eq=False)
class Reloaded:
    work: Work  # only its data and recipe are new
    moves: np.ndarray  # (old rows,) where each row is now, or -1
    losses: Notes  # they are among the data's notes too


def reloaded(old: Work, data: Dataset, progress: Progress = silent) -> Reloaded:
    """The work `old` on freshly read `data`."""
    assert data.source is not None
    start = work_on(data, data.source.origin)
    test_files = _read_test_files(old, stage(progress, 0, 0.3))
    # Rows are found again by their cells, so the columns are edited once before anything that names rows.
    unplaced = _Replay(old, test_files, None).applied_to(start, stage(progress, 0.3, 0.4))
    moves = row_moves(old.data, unplaced.data, stage(progress, 0.4, 0.9))
    replay = _Replay(old, test_files, moves)
    fresh = replay.applied_to(start, stage(progress, 0.9, 1))
    losses = tuple(replay.losses())
    data = replace(fresh.data, notes=(*losses, *fresh.data.notes))
    return Reloaded(replace(old, data=data, recipe=fresh.recipe), moves, losses)


def _read_test_files(old: Work, progress: Progress) -> dict[str, Dataset | Problem]:
    found: dict[str, Dataset | Problem] = {}
    for edit in old.recipe.edits:
        if edit.name == "with_test":
            source, options = edit.arguments
            try:
                found[source] = load(source, progress=progress, **options)
            except Problem as problem:
                found[source] = problem
    return found


class _Replay:
    """One pass through the old recipe. Without `moves`, the edits that name rows are passed over."""

    def __init__(self, old: Work, test_files: dict[str, Dataset | Problem], moves: np.ndarray | None) -> None:
        self._old = old
        self._test_files = test_files
        self._moves = moves
        self._notes: list[Problem] = []
        self._missing: dict[str, list[str]] = {}  # the columns that are gone, by edit
        self._refused: dict[str, dict[str, Problem]] = {}  # why a column refused, by edit and column
        self._kept_test_rows: DataEdit | None = None

    def applied_to(self, work: Work, progress: Progress) -> Work:
        edits = self._old.recipe.edits
        late: list[DataEdit] = []
        for done, edit in enumerate(edits):
            progress(done / len(edits), None)
            if self._kept_test_rows and edit.name in ROW_EDITS:  # it may name rows that are not there yet
                late.append(edit)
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

    def _applied(self, work: Work, edit: DataEdit) -> Work:
        if edit.name in _COLUMN_EDITS:
            return self._with_column_edit(work, edit)
        if edit.name == "with_test":
            return self._with_test_file(work, edit)
        if edit.name == ADDED_COLUMNS:
            return self._with_added_columns(work, edit.arguments[0])
        if edit.name in ROW_EDITS:
            return self._with_rows_left_out(work, edit)
        if edit.name in _UNREPEATABLE:
            self._notes.append(_UNREPEATABLE[edit.name])
            return work
        try:
            return work.edited(edit.name, *edit.arguments)
        except Problem as problem:  # such as grouping by a column that is gone
            self._notes.append(Problem("edits_lost", "An edit was not kept. {why}", why=str(problem)))
            return work

    def _with_column_edit(self, work: Work, edit: DataEdit) -> Work:
        """One column that refuses does not cost the others their edit."""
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
        other = self._test_files[source]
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

    def _with_added_columns(self, work: Work, names: list[str]) -> Work:
        """Each row keeps its old value, and a new row gets a gap."""
        if self._moves is None:
            return work
        sources = np.full(len(work.data), -1)
        found = np.flatnonzero((self._moves >= 0) & (self._moves < len(work.data)))
        sources[self._moves[found]] = found
        columns = [_gathered(self._old.data.column(name), sources) for name in names if not work.data.has(name)]
        if taken := [name for name in names if work.data.has(name)]:
            self._notes.append(
                Problem("edits_lost", "The file's own {names} took the place of what you added.", names=listing(taken))
            )
        return work.with_added_columns(work.data.with_columns(columns))

    def _with_rows_left_out(self, work: Work, edit: DataEdit) -> Work:
        if self._moves is None:
            return work
        rows, *rest = edit.arguments
        moved = self._moves[[row for row in rows if row < len(self._moves)]]
        return work.edited(edit.name, moved[(moved >= 0) & (moved < len(work.data))].tolist(), *rest)


def _test_rows_lost(source: str, problem: Problem) -> Problem:
    return Problem("edits_lost", "Not kept: the test rows of {name}. {why}", name=Path(source).name, why=str(problem))


def _gathered(column: Column, sources: np.ndarray) -> Column:
    """The column's values at the rows `sources`, with a gap for -1. Its role is set by the edits that follow."""
    gap = np.nan if column.kind == "number" else np.int32(-1)
    values = np.where(sources >= 0, column.values[sources], gap)
    return replace(column, block=values[:, None], slot=0, role="ignored", log_shift=None)
