"""The columns of a second table, laid beside the rows that they belong to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.text import brief, listing
from foldgui.data.column import Column, free_name, number_matrix
from foldgui.data.keys import Keys, On, codes_of, find_keys, no_match
from foldgui.data.limits import check_cells, check_memory


class Annotations(NamedTuple):
    columns: list[Column]  # with a row for each of ours: new ones under free names, and ours with gaps filled
    target: str | None  # the name of the one that the second table would have predicted
    notes: Notes

    def before(self, earlier: Notes) -> Notes:
        """Once gaps are filled, what an earlier join said of its unmatched rows may no longer hold."""
        fills = any(note.name == "filled_columns" for note in self.notes)
        return (*self.notes, *(note for note in earlier if not fills or note.name != "unmatched_rows"))


def annotations(ours: Sequence[Column], theirs: Sequence[Column], on: On, file: str) -> Annotations:
    """They are ignored until the user gives them a role, except IDs, which may say that rows belong together.

    A column that we have already, and that nowhere contradicts ours, fills its gaps.
    """
    keys = find_keys(ours, theirs, on, file)
    offered = [column for column in theirs if column is not keys.theirs]
    check_cells(len(keys.ours.values), len(ours) + len(offered))
    sources, repeats = _sources(keys, offered, file)
    known = {column.name: column for column in ours}
    taken = {*known, *(column.name for column in offered)}
    added: dict[Column, Column] = {}
    filled: list[Column] = []
    same: list[str] = []
    for given, column in zip(offered, map(_without_empty_classes, gathered(offered, sources))):
        namesake = known.get(column.name)
        if namesake is None or not _agree(namesake, column):
            name = free_name(column.name, taken) if namesake else column.name
            taken.add(name)
            added[given] = replace(column, name=name, role="id" if given.role == "id" else "ignored")
        elif np.any(namesake.gaps & ~column.gaps):
            filled.append(_filled(namesake, column))
        else:
            same.append(column.name)
    columns = [*added.values(), *filled]
    if not columns:
        raise Problem("nothing_to_join", "{file} has no column that the data lack.", file=file)
    renamed = [column.name for given, column in added.items() if column.name != given.name]
    notes = (
        _joined_note(columns, keys, sources, file),
        *_unmatched_notes(keys, sources),
        *repeats,
        *_clash_notes(renamed, [column.name for column in filled], same),
    )
    return Annotations(columns, _target(added), notes)


def gathered(columns: Sequence[Column], sources: np.ndarray) -> list[Column]:
    """The columns' values at the rows `sources`, with a gap for -1. They have no role and no logarithm."""
    groups = defaultdict(list)
    for column in columns:
        groups[id(column.block), column.kind == "number"].append(column)
    found = {}
    is_missing = sources < 0
    for (_, holds_numbers), group in groups.items():
        check_memory(8 * len(sources) * len(group))
        block = number_matrix(group)[sources]
        if is_missing.any():
            block = block.astype(np.float32) if block.dtype == np.uint8 else block
            block[is_missing] = np.nan if holds_numbers else -1
        block.flags.writeable = False
        for slot, column in enumerate(group):
            found[column] = replace(column, block=block, slot=slot, role="ignored", log_shift=None)
    return [found[column] for column in columns]


def _sources(keys: Keys, offered: Sequence[Column], file: str) -> tuple[np.ndarray, Notes]:
    """For each of our rows the number of theirs, or -1. A key may repeat there only with the same annotations."""
    our_codes, their_codes = codes_of(keys)
    rows = np.flatnonzero(np.isin(their_codes, our_codes[our_codes >= 0]))
    if not len(rows):
        raise no_match(keys, file)
    first_rows = np.full(max(our_codes.max(), their_codes.max()) + 2, -1)  # -1, no match, picks the last
    codes, firsts = np.unique(their_codes[rows], return_index=True)
    first_rows[codes] = rows[firsts]
    repeats = np.delete(rows, firsts)
    if not len(repeats):
        return first_rows[our_codes], ()
    originals = first_rows[their_codes[repeats]]
    differs = np.zeros(len(repeats), bool)
    for column in offered:
        again, first = column.values[repeats], column.values[originals]
        differs |= (again != first) & ~(np.isnan(again) & np.isnan(first))
    if differs.any():
        raise Problem(
            "repeated_keys",
            "{file} has rows that differ but share their {name}: {names}. Keep one row for each, and join it again.",
            file=file,
            name=brief(keys.theirs.name),
            names=_listed(keys.theirs, repeats[differs]),
        )
    note = Problem("repeated_rows", "Listed more than once, alike: {names}.", names=_listed(keys.theirs, repeats))
    return first_rows[our_codes], (note,)


def _listed(key: Column, rows: np.ndarray) -> str:
    """A row without a key goes by its number."""
    return listing(dict.fromkeys(key.text(row) or f"#{row + 1}" for row in rows.tolist()), 6)


def _agree(ours: Column, theirs: Column) -> bool:
    """Wherever both have a value."""
    rows = np.flatnonzero(~ours.gaps & ~theirs.gaps)
    if ours.kind == "number":
        return theirs.kind == "number" and np.array_equal(ours.values[rows], theirs.values[rows])
    return np.array_equal(ours.labels(rows), theirs.as_kind("text").labels(rows))


def _filled(ours: Column, theirs: Column) -> Column:
    both = ours.joined(theirs)
    our_values, their_values = np.split(both.values, 2)
    return both.holding(np.where(ours.gaps, their_values, our_values))


def _without_empty_classes(column: Column) -> Column:
    if column.kind == "number":
        return column
    levels = tuple(column.levels[code] for code in np.unique(column.present).tolist())
    return column if levels == column.levels else replace(column.holding(column.codes_in(levels)), levels=levels)


def _target(added: dict[Column, Column]) -> str | None:
    """A table of just IDs and classes has no target of its own, as nothing in it could predict one."""
    declared = next((column for given, column in added.items() if given.role == "target"), None)
    if declared or len(added) != 1:
        return declared.name if declared else None
    (only,) = added.values()
    has_classes = only.has_few_codes() if only.kind == "number" else len(only.levels) < len(only.present)
    return only.name if has_classes and only.role != "id" and only.kind != "date" else None


def _joined_note(columns: Sequence[Column], keys: Keys, sources: np.ndarray, file: str) -> Problem:
    return Problem(
        "annotated",
        "Joined from {file} by {name}, for {n:,} of {rows:,} rows: {names}.",
        file=file,
        name=brief(keys.ours.name),
        n=int(np.sum(sources >= 0)),
        rows=len(sources),
        names=listing(column.name for column in columns),
    )


def _unmatched_notes(keys: Keys, sources: np.ndarray) -> Notes:
    rows = np.flatnonzero(sources < 0)
    if not len(rows):
        return ()
    names = _listed(keys.ours, rows)
    return (Problem("unmatched_rows", "{n:,} {n:row|rows} found no match: {names}.", n=len(rows), names=names),)


def _clash_notes(renamed: list[str], filled: list[str], same: list[str]) -> Iterator[Problem]:
    if renamed:
        yield Problem("renamed_columns", "Renamed, as the data use the name already: {names}.", names=listing(renamed))
    if filled:
        yield Problem(
            "filled_columns", "Only gaps were filled, as the data have {names} already.", names=listing(filled)
        )
    if same:
        yield Problem("known_columns", "Not added, as the data hold the same: {names}.", names=listing(same))
