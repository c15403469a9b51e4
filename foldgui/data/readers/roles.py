"""Which column is the target, which are IDs, and which are features."""

from collections.abc import Sequence

from foldgui.data.arrays import mostly_empty
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.doubts import Doubt
from foldgui.data.readers import bookkeeping
from foldgui.data.readers.pixels import with_pixels
from foldgui.data.readers.targets import TargetGuess, guess_target
from foldgui.data.readers.vocabulary import is_target_name

MOST_NAMES_READ = 400  # at the ends of a wide table, where its IDs and records are


def unique_names(names: Sequence[str]) -> list[str]:
    """Blank names become col1, col2 ...; a repeated name gets (2), (3) ..."""
    given = set(names)
    uses: dict[str, int] = {}
    found = []
    for index, name in enumerate(names):
        base = name or f"col{index + 1}"
        unique = base
        while unique in uses or (unique != name and unique in given):
            uses[base] = uses.get(base, 1) + 1
            unique = f"{base} ({uses[base]})"
        uses[unique] = 1
        found.append(unique)
    return found


def with_guessed_roles(columns: Sequence[Column], named: Sequence[bool] | None = None) -> Dataset:
    """With the roles that the file does not declare. `named` says which columns it named; by default, all."""
    columns, image_shape = with_pixels(list(columns))
    named_columns = {column for column, has_name in zip(columns, named or [True] * len(columns)) if has_name}
    empty = set(mostly_empty(columns))
    undecided = [column for column in columns if column.role == "ignored" and column not in empty]
    half = MOST_NAMES_READ // 2
    suspects = [
        column for at, column in enumerate(undecided) if column.levels or not half <= at < len(undecided) - half
    ]

    ids = {column for column in suspects if len(undecided) > 1 and bookkeeping.is_id(column, columns, named_columns)}
    counters = {column for column in suspects if bookkeeping.is_counter(column, column is columns[0])} - ids
    records = bookkeeping.records(suspects) - ids
    set_apart = ids | counters | records
    measured = [column for column in undecided if column not in set_apart]

    guess = TargetGuess(next((column for column in columns if column.role == "target"), None), [])
    if guess.column is None and image_shape and len(measured) == 1:
        guess = TargetGuess(measured[0], [])
    elif guess.column is None:
        guess = guess_target(measured if len(measured) > 1 else [c for c in undecided if c not in ids], named_columns)
    features = set() if image_shape else _features([column for column in measured if column is not guess.column])
    if len(features) <= (guess.column is None) and not image_shape:  # then a counter or year is an axis, as x is for y
        features |= counters or _features([column for column in records if column.kind == "number"])

    def with_role(column: Column) -> Column:
        if column is guess.column:
            return column.as_role("target")
        if column in features:
            return column.as_role("feature")
        return column.as_role("id") if column in ids or column in counters else column

    doubts = (Doubt("target", tuple(column.name for column in guess.rivals)),) if guess.rivals else ()
    return Dataset.of_columns("", map(with_role, columns), image_shape=image_shape, doubts=doubts)


def _features(columns: list[Column]) -> set[Column]:
    """The numbers; and the categories, if there is at most one number. A second label is none: it leaks the first."""
    columns = [column for column in columns if not is_target_name(column.name)]
    numbers = {column for column in columns if column.kind == "number"}
    return numbers | {column for column in columns if column.kind == "category" and len(numbers) <= 1}


def with_subjects_as_ids(data: Dataset, may_take_feature: bool = True) -> Dataset:
    """As a feature, a subject's number would give the class away where the subjects are sorted by it."""
    column = data.relations.column if data.relations.how == "column" else None
    if column is None or column.role == "id" or (column.role == "feature" and not may_take_feature):
        return data
    return data.with_role([column.name], "id")
