"""Matching the rows of two tables by a column of each, and finding those columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.text import brief, listing
from foldgui.data.column import Column

On = str | Sequence[str] | None  # the name of the key; or its names in the first table and in the second

MOST_CANDIDATES = 12  # in each table, from the likeliest, as every value of each is read
SAMPLED_KEYS = 5000  # of a column of the first table, which are plenty to tell a key from chance
LEAST_OVERLAP = 0.5  # of the shorter column's values, where neither names nor roles say that two columns are keys
LEAST_DISTINCT = 0.5  # of the second table's rows; a column that repeats more is an annotation, not a key with slips

_WHOLE = re.compile(r"0*(\d+)(?:\.0*)?")


class Keys(NamedTuple):
    ours: Column
    theirs: Column


def _loose(text: str) -> str:
    """Without regard to case, width, stray spaces or the way in which a whole number is written."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def codes_of(keys: Keys) -> tuple[np.ndarray, np.ndarray]:
    """For the rows of each table, numbers that are equal where keys match. A gap, or a key of ours alone, is -1.

    Keys that differ only loosely, as "a1" and "A1" do, match unless either table tells them apart.
    """
    ours, theirs = (column.as_kind("text") for column in keys)
    our_texts = [level.strip() for level in ours.levels]
    their_texts = [level.strip() for level in theirs.levels]
    code_of = {text: code for code, text in enumerate(their_texts) if text}
    our_codes = [code_of.get(text, -1) for text in our_texts]
    if -1 in our_codes:
        their_spelling = _only_spellings(code_of)
        twins = {text: their_spelling.get(key) for key, text in _only_spellings(our_texts).items()}
        our_codes = [code_of.get(twins.get(text) or text, -1) for text in our_texts]
    their_codes = [code_of.get(text, -1) for text in their_texts]
    return np.array([*our_codes, -1])[ours.values], np.array([*their_codes, -1])[theirs.values]


def _only_spellings(texts: Iterable[str]) -> dict[str, str]:
    """By its loose form, each text that shares it with no other."""
    forms = {text: _loose(text) for text in texts}
    uses = Counter(forms.values())
    return {form: text for text, form in forms.items() if uses[form] == 1}


def find_keys(ours: Sequence[Column], theirs: Sequence[Column], on: On, their_name: str) -> Keys:
    """A name in `on` that only one table has is paired with the other's column that fits best."""
    names = (on, on) if on is None or isinstance(on, str) else tuple(on)
    if len(names) != 2:
        raise Problem("bad_setting", "Give the name of the ID column, or a pair of names: one for each table.")
    named = [[column for column in side if column.name == name] for side, name in zip((ours, theirs), names)]
    if all(named):
        return Keys(named[0][0], named[1][0])
    if on is not None and not (isinstance(on, str) and any(named)):
        missing = next(name for name, found in zip(names, named) if not found)
        raise Problem("no_such_column", "There is no column “{name}” to match rows by.", name=missing)
    our_side = named[0] or _candidates(ours, theirs)
    their_side = named[1] or _candidates(theirs, ours)
    if best := _best(our_side, their_side, theirs[0], is_asked=on is not None):
        return best
    if not our_side or not their_side:
        raise Problem("no_key", "Both tables need a column of IDs to match their rows by. Give one the role ID.")
    raise no_match(Keys(our_side[0], their_side[0]), their_name)


def no_match(keys: Keys, their_name: str) -> Problem:
    return Problem(
        "no_match",
        "No row of {file} matches. Here {name} has {ours}; there {other} has {theirs}.",
        file=their_name,
        name=brief(keys.ours.name),
        ours=_examples(keys.ours),
        other=brief(keys.theirs.name),
        theirs=_examples(keys.theirs),
    )


def _examples(column: Column) -> str:
    return listing(dict.fromkeys(column.text(row) for row in np.flatnonzero(~column.gaps)[:3])) or "–"


def _candidates(columns: Sequence[Column], others: Sequence[Column]) -> list[Column]:
    """IDs, then columns that the other table names too, then the first one and those of words."""
    other_names = {_loose(column.name) for column in others}
    found = [column for column in columns if column.role == "id"]
    found += [column for column in columns if _loose(column.name) in other_names][:MOST_CANDIDATES]
    found += [columns[0], *(column for column in columns if column.kind != "number")]
    found = list(dict.fromkeys(found))[:MOST_CANDIDATES]
    return [c for c in found if c.kind != "number" or c.role == "id" or not np.any(c.present % 1)]


def _best(ours: list[Column], theirs: list[Column], their_first: Column, is_asked: bool) -> Keys | None:
    samples = {}
    for column in ours:
        levels = column.as_kind("text").levels
        samples[column] = set(map(_loose, levels[:: len(levels) // SAMPLED_KEYS + 1]))
    ranks = {}
    for other in theirs:
        values = set(map(_loose, other.as_kind("text").levels))
        is_distinct = len(values) > LEAST_DISTINCT * len(other.present)
        looks_like_key = other.role == "id" or other is their_first
        for column, sample in samples.items():
            n_shared = len(sample & values)
            is_namesake = _loose(column.name) == _loose(other.name)
            overlaps = n_shared >= LEAST_OVERLAP * min(len(sample), len(values))
            is_worded = column.kind != "number" and other.kind != "number"
            if column.role == "id" and (is_namesake or (is_worded and looks_like_key)):
                is_plausible = True
            elif is_worded or is_asked:
                is_plausible = is_distinct and overlaps
            else:  # small whole numbers overlap by chance
                is_plausible = is_distinct and overlaps and looks_like_key and (is_namesake or column.role == "id")
            if n_shared and is_plausible:
                # Words come first, as two tables that merely number their rows match in full, and wrongly.
                ranks[Keys(column, other)] = (is_distinct, column.role == "id", is_worded, n_shared, is_namesake)
    return max(ranks, key=ranks.__getitem__, default=None)
