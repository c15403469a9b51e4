"""Columns that are no measurements: IDs, counters, and records of how the data were collected."""

from collections.abc import Sequence

import numpy as np

from foldgui.data.column import Column
from foldgui.data.evidence import FEWEST_REPEATED
from foldgui.data.readers.vocabulary import (
    DESIGN,
    IDENTIFIERS,
    NUMBERINGS,
    SUBJECTS,
    SURVEY_RECORDS,
    Name,
    is_target_name,
)
from foldgui.data.splits import FEWEST_GROUPS

FEWEST_COUNTED = 10  # rows; fewer measurements can run on by chance
FEWEST_SURVEY_RECORDS = 4  # of a platform's own columns; fewer may be anybody's "status" or "duration"
NEARLY_ALL = 0.9


def is_counter(column: Column, is_first: bool) -> bool:
    """Whether it numbers the rows: whole numbers that all differ and leave few out, in any order."""
    if column.kind != "number":
        return False
    first = column.values[:FEWEST_COUNTED]
    if len(first) < FEWEST_COUNTED:
        counts_up = first[0] in (0, 1) and np.all(np.diff(first) == 1)
        return bool(is_first and len(first) > 4 and counts_up and column.name not in "xXt")
    if len(set(first.tolist())) < FEWEST_COUNTED or not _are_whole(first):
        return False
    values = column.present.astype(np.float64)
    if len(values) < FEWEST_COUNTED or not _are_whole(values):
        return False
    steps = np.diff(np.sort(values))
    return bool(steps.min() > 0 and np.median(steps) == 1 and np.mean(steps <= 2) > NEARLY_ALL)


def _are_whole(values: np.ndarray) -> bool:
    return bool(np.all((values == np.round(values)) | np.isnan(values)))


def records(columns: Sequence[Column]) -> set[Column]:
    """Those that say how the data were collected, such as a batch, a judge or a survey's duration."""
    names = {column: Name(column.name) for column in columns}
    of_platform = {column for column, name in names.items() if name.joined in SURVEY_RECORDS}
    designed = {column for column, name in names.items() if _is_design(column, name)}
    of_dates = {column for column, name in names.items() if name.joined in ("year", "month", "day")}
    return (
        designed
        | (of_dates if len(of_dates) == 3 else set())
        | (of_platform if len(of_platform) >= FEWEST_SURVEY_RECORDS else set())
    )


def _is_design(column: Column, name: Name) -> bool:
    words = [
        word for word in name.words if word not in ("no", "number", "num", "tech", "technical", "bio", "biological")
    ]
    if not words or name.family or not all(Name(word).is_one_of(DESIGN) for word in words):
        is_dated = column.kind == "number" and (name.ends_in(frozenset(["date", "日期"])) or words[:1] == ["date"])
        return is_dated and bool(np.all(np.abs(column.present - 45_000) < 25_000))  # a spreadsheet's 1954 to 2091
    if words[0].startswith("year") and column.kind == "number":  # and not years of something
        return bool(np.all((column.present >= 1000) & (column.present < 2200)))
    if words == ["date"]:
        return True
    return name.joined not in ("runs", "orders", "blocks") and (column.kind != "number" or _are_whole(column.present))


def is_id(column: Column, columns: Sequence[Column], named: set[Column]) -> bool:
    """`named` are the columns that got their names from the file."""
    if column.kind == "date":
        return False
    is_first = column is columns[0]
    if column.kind == "number":
        return _are_whole(column.values[:FEWEST_COUNTED]) and _is_numeric_id(column, columns, named)
    n_levels = len(column.levels)
    if column in named and _names_an_id(Name(column.name)) and n_levels >= FEWEST_GROUPS:
        # A few repeated subjects are the classes, unless something else could be.
        return n_levels >= FEWEST_REPEATED or column.kind == "text" or _has_other_classes(column, columns)
    nearly_all_differ = n_levels >= 0.95 * len(column.present) and n_levels > 2
    if nearly_all_differ and (is_first or n_levels == len(column.values)):
        return True
    return column.kind == "text" and (is_first or _names_an_id(Name(column.name)))


def _names_an_id(name: Name) -> bool:
    if name.is_one_of(IDENTIFIERS) or (name.is_one_of(SUBJECTS) and not name.family):
        return name.joined not in ("cases", "records", "students", "customers", "employees", "patients")
    if name.ends_in(NUMBERINGS) and name.starts_with(SUBJECTS):
        return True
    # An index or a key may be a measure, as of body mass.
    return name.words[:1] == ["id"] or name.ends_in(IDENTIFIERS - {"index", "key", "row", "observation", "obs"})


def _has_other_classes(column: Column, columns: Sequence[Column]) -> bool:
    return any(is_target_name(other.name) or other.kind == "category" for other in columns if other is not column)


def _is_numeric_id(column: Column, columns: Sequence[Column], named: set[Column]) -> bool:
    is_first = column is columns[0]
    # An empty corner is how R and pandas head their row names.
    header_says_so = _names_an_id(Name(column.name)) if column in named else is_first and bool(named)
    if not header_says_so and not is_first:
        return False
    values = column.present.astype(np.float64)
    if not _are_whole(values):
        return False
    steps = np.diff(values)
    rises = bool(np.all(steps > 0))
    n_values = len(np.unique(values))
    if header_says_so:
        is_gas = column.name == "NO" and not rises
        return not is_gas and (n_values > 2 or len(values) < FEWEST_COUNTED)
    if len(values) <= 20 or values.min() < 100 or n_values <= NEARLY_ALL * len(values) or is_counter(column, is_first):
        return False
    # Measurements can be sorted, or large, too: so ask for small steps, many columns, or a size all of its own.
    if rises and (np.median(steps) <= 2 or len(columns) > 10):
        return True
    sizes = [np.abs(other.present[:100]).max(initial=0) for other in columns[1:20] if other.kind == "number"]
    return bool(column not in named and len(sizes) > 1 and np.median(values) > 100 * max(np.median(sizes), 100))
