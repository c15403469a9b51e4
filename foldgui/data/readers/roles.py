"""Which column is the target, which are IDs, and which are features."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldgui.data.arrays import guess_image_shape, is_bytes, mostly_empty
from foldgui.data.column import Column, number_matrix
from foldgui.data.splits import FEWEST_GROUPS

_TARGET = re.compile(
    r"class(es|e)?|label|target|species|outcome|diagnosis|response|digit|类别|類別|分类|标签|標籤|种类|品种|目标",
    re.IGNORECASE,
)
_LIKELY_TARGET = re.compile(r"type|group|category|variety|treatment|cultivar|quality|类型|组别|分组", re.IGNORECASE)
_DATE = re.compile(r"(.*[ _.-])?date([ _.-].*)?|.*日期", re.IGNORECASE)
_ID = re.compile(
    r"(?i:(.*[ _.-])?(id|no\.?|nr)|id[ _.-].*|index|key|row|row\.?names|obs|sample|subject|name|unnamed: 0|#|"
    r"(sample|subject|patient|case|record|serial|row)[ _.-]?(number|num|name|code|id))|"
    r".*[a-z](ID|Id)|.*(编号|序号|学号|編號|姓名)"
)


# What is often measured more than once.
_UNIT = re.compile(
    r"(sample|subject|patient|participant|individual|animal|mouse|donor|specimen|well)([ _.-]?(id|no\.?|name|code))?|"
    r".*[ _.-]id|id|(样品|样本|患者|病人|受试者|个体|井)(编?号|名称?)?",
    re.IGNORECASE,
)
_REPLICATE = re.compile(
    r"(tech\w*[ _.-]?|bio\w*[ _.-]?)?rep(licate|eat)?([ _.-]?(no\.?|number))?|重复|平行样?", re.IGNORECASE
)


def is_target_name(name: str) -> bool:
    return _TARGET.fullmatch(name) is not None


def unique_names(names: Sequence[str]) -> list[str]:
    """Blank names become col1, col2 ...; a repeated name gets (2), (3) ..."""
    given, taken = set(names), dict[str, int]()
    found = []
    for place, name in enumerate(names):
        base = unique = name or f"col{place + 1}"
        while unique in taken or (unique != name and unique in given):
            taken[base] = taken.get(base, 1) + 1
            unique = f"{base} ({taken[base]})"
        taken[unique] = 1
        found.append(unique)
    return found


def with_roles(columns: Sequence[Column], named: Sequence[bool]) -> tuple[list[Column], tuple[int, ...] | None]:
    """Guess the roles that the file does not declare. Also gives the shape of the images, if the rows are any.

    `named` says which columns got their names from the file.
    """
    columns, shape = _with_pixels(list(columns))
    empty = set(mostly_empty(columns))
    spare = [c for c in columns if c.role == "ignored" and c not in empty]
    spare = [column for column in spare if not _is_bookkeeping(column)] or spare
    names = {column for column, has_name in zip(columns, named) if has_name}
    ids = {c for c in spare if _is_id(c, columns, c in names, bool(names))} if len(spare) > 1 else set()
    spare = [column for column in spare if column not in ids]
    target = None
    if not any(column.role == "target" for column in columns):
        target = spare[0] if shape and len(spare) == 1 else _target(spare, names)
    has_numbers = shape or any(column.kind == "number" and column is not target for column in spare)
    usable = [column for column in spare if not is_target_name(column.name)]  # a second label would leak the first
    features = {c for c in usable if c.kind == ("number" if has_numbers else "category") and not shape}

    def cast(column: Column) -> Column:
        role = "target" if column is target else "id" if column in ids else "feature" if column in features else None
        return column.as_role(role) if role else column  # type: ignore[arg-type]

    return list(map(cast, columns)), shape


def _is_bookkeeping(column: Column) -> bool:
    """The number of a replicate, or a spreadsheet's day numbers."""
    if column.kind == "number" and _DATE.fullmatch(column.name):
        return bool(np.all(np.abs(column.present - 45_000) < 25_000))
    return _REPLICATE.fullmatch(column.name) is not None


def _has_other_classes(column: Column, columns: list[Column]) -> bool:
    return any(is_target_name(other.name) or other.kind == "category" for other in columns if other is not column)


def _is_id(column: Column, columns: list[Column], named: bool, has_header: bool) -> bool:
    first = column is columns[0]
    if column.kind == "date":
        return False
    if named and _UNIT.fullmatch(column.name) and len(column.levels) >= FEWEST_GROUPS:
        return len(column.levels) > 20 or column.kind == "text" or _has_other_classes(column, columns)
    if column.kind != "number":
        distinct = len(column.levels) >= 0.95 * len(column.present) and len(column.levels) > 2
        return (distinct and (first or len(column.levels) == len(column.values))) or (
            column.kind == "text" and (first or bool(_ID.fullmatch(column.name)))
        )
    by_name = (named and (_ID.fullmatch(column.name) or _UNIT.fullmatch(column.name))) or (
        first and has_header and not named
    )
    if not (by_name or first):
        return False
    values = column.present
    if np.any(values != np.round(values)):
        return False
    if by_name:
        return column.name != "NO" or bool(np.all(np.diff(values) > 0))  # NO is also a gas
    counting = len(values) > 4 and values[0] in (0, 1) and np.all(np.diff(values) == 1) and column.name not in "xXt"
    serial = len(values) > 20 and values.min() >= 100 and len(np.unique(values)) > 0.9 * len(values)
    if counting or not serial:
        return bool(counting)
    # Amounts can be sorted, or large, too: so ask for small steps, many columns, or a size all of its own.
    rising = np.all(np.diff(values) > 0) and (np.median(np.diff(values)) <= 2 or len(columns) > 10)
    others = [np.abs(c.present[:100]).max(initial=0) for c in columns[1:20] if c.kind == "number"]
    return bool(rising or (not named and len(others) > 1 and values.min() > 100 * max(*others, 100)))


def _target(columns: list[Column], named: set[Column]) -> Column | None:
    if len(columns) < 2:
        return None

    def has_classes(column: Column, most: int = 20) -> bool:
        if column.kind == "number":
            return column.has_few_codes(most) and np.ptp(column.present) > 0 and len(column.values) > 5
        return column.kind == "category" and len(column.levels) > 1

    first, last = columns[0], columns[-1]
    for column in reversed(columns):
        if column in named and _TARGET.fullmatch(column.name) and column.kind != "date":
            return column
    coordinates = any(column.name in ("x", "X") for column in columns)
    if last.name in ("y", "Y") and (has_classes(last, 2) or last.kind != "number" or not coordinates):
        return last
    for column in reversed(columns):
        if _LIKELY_TARGET.fullmatch(column.name) and has_classes(column):
            return column
    categories = [column for column in columns if column.kind == "category" and has_classes(column)]
    if last in categories:
        return last
    # Whole numbers are a label only where they stand out from the columns beside them.
    coded = [c for c in (last, first) if c.kind == "number" and has_classes(c, 2 if c in named else 20)]
    if last in coded and (last not in named or not all(has_classes(c, 2) for c in columns[-4:-1])):
        return last
    if categories:
        return first if first in categories else categories[-1]
    if first in coded and first not in named:
        return first
    measured = all(c.kind == "number" and not c.has_few_codes() for c in columns[-4:-1])
    return last if last.kind == "number" and measured and has_classes(last, 10) and len(last.values) >= 30 else None


def _with_pixels(columns: list[Column]) -> tuple[list[Column], tuple[int, ...] | None]:
    """A run of columns that fills a square with grey values becomes one block of features."""
    side = int(np.sqrt(len(columns)))
    spare = len(columns) - side * side
    if side < 16 or spare > 3:
        return columns, None

    def is_pixel(column: Column) -> bool:
        return (
            column.kind == "number"
            and column.role == "ignored"
            and not (_TARGET.fullmatch(column.name) or _ID.fullmatch(column.name))
        )

    starts = [start for start in range(spare + 1) if all(map(is_pixel, columns[start : start + side * side]))]
    # A corner pixel hardly varies and a label does, so prefer the run that leaves out the livelier end.
    starts.sort(
        key=lambda s: sum(
            np.mean(c.values != c.values[0]) + (c.values.max() < 100) * (c.values.max() > 0)
            for c in (columns[s], columns[s + side * side - 1])
        )
    )
    for start in starts[:1]:
        run = columns[start : start + side * side]
        block = number_matrix(run)
        if shape := guess_image_shape(block):
            block = np.ascontiguousarray(block, np.uint8 if is_bytes(block) else block.dtype)
            pixels = [replace(c, role="feature") for c in Column.of_block([c.name for c in run], block)]
            others = [
                replace(c, block=c.values.copy()[:, None], slot=0)
                for c in [*columns[:start], *columns[start + len(run) :]]
            ]
            return [*others[:start], *pixels, *others[start:]], shape
    return columns, None
