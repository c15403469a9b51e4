"""Which column is the target, which are IDs, and which are features."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldgui.data.arrays import SMALLEST_SIDE, guess_image_shape, is_bytes, mostly_empty
from foldgui.data.column import FEW_CLASSES, Column, number_matrix
from foldgui.data.dataset import Dataset
from foldgui.data.evidence import FEWEST_REPEATED
from foldgui.data.limits import check_memory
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
_SUBJECT = re.compile(
    r"(sample|subject|patient|participant|individual|animal|mouse|donor|specimen|well)([ _.-]?(id|no\.?|name|code))?|"
    r".*[ _.-]id|id|(样品|样本|患者|病人|受试者|个体|井)(编?号|名称?)?",
    re.IGNORECASE,
)
_REPLICATE = re.compile(
    r"(tech\w*[ _.-]?|bio\w*[ _.-]?)?rep(licate|eat)?([ _.-]?(no\.?|number))?|重复|平行样?", re.IGNORECASE
)
FEWEST_COUNTED = 10  # rows; fewer measurements can run on by chance


def is_target_name(name: str) -> bool:
    return _TARGET.fullmatch(name) is not None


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


def with_guessed_roles(columns: list[Column]) -> Dataset:
    """The data set of columns that all got their names from the file."""
    columns, image_shape = with_roles(columns, [True] * len(columns))
    return Dataset.of_columns("", columns, image_shape=image_shape)


def with_roles(columns: Sequence[Column], named: Sequence[bool]) -> tuple[list[Column], tuple[int, ...] | None]:
    """Guess the roles that the file does not declare. Also gives the shape of the images, if the rows are any.

    `named` says which columns got their names from the file.
    """
    columns, image_shape = _with_pixels(list(columns))
    named_columns = {column for column, has_name in zip(columns, named) if has_name}
    empty = set(mostly_empty(columns))
    undecided = [column for column in columns if column.role == "ignored" and column not in empty]
    undecided = [column for column in undecided if not _is_bookkeeping(column)] or undecided

    ids = set()
    if len(undecided) > 1:
        ids = {column for column in undecided if _is_id(column, columns, named_columns)}
    undecided = [column for column in undecided if column not in ids]

    counters = {column for column in undecided if _is_counter(column, column is columns[0])}

    target = None
    if not any(column.role == "target" for column in columns):
        target = undecided[0] if image_shape and len(undecided) == 1 else _target(undecided, named_columns)
    undecided = [column for column in undecided if column is not target]
    features = set() if image_shape else _features([column for column in undecided if column not in counters])
    if len(features) <= (target is None) and not image_shape:  # then the counter is an axis, as x is for y
        features |= {column for column in undecided if column in counters}

    def with_role(column: Column) -> Column:
        if column is target:
            return column.as_role("target")
        if column in ids or (column in counters and column not in features):
            return column.as_role("id")
        return column.as_role("feature") if column in features else column

    return list(map(with_role, columns)), image_shape


def _features(columns: list[Column]) -> set[Column]:
    """The numbers; or the categories, in a table without numbers. A second label is none, as it leaks the first."""
    kind = "number" if any(column.kind == "number" for column in columns) else "category"
    return {column for column in columns if column.kind == kind and not is_target_name(column.name)}


def _is_counter(column: Column, is_first: bool) -> bool:
    """Whether it numbers the rows: whole numbers that all differ and leave few out, in any order."""
    if column.kind != "number":
        return False
    first = column.values[:FEWEST_COUNTED]
    if len(first) < FEWEST_COUNTED:
        counts_up = first[0] in (0, 1) and np.all(np.diff(first) == 1)
        return bool(is_first and len(first) > 4 and counts_up and column.name not in "xXt")
    if len(set(first.tolist())) < FEWEST_COUNTED or np.any(first % 1 > 0):
        return False
    values = column.present.astype(np.float64)
    if len(values) < FEWEST_COUNTED or np.any(values % 1):
        return False
    steps = np.diff(np.sort(values))
    return bool(steps.min() > 0 and np.median(steps) == 1 and np.mean(steps <= 2) > 0.9)


def _is_bookkeeping(column: Column) -> bool:
    """The number of a replicate, or a spreadsheet's day numbers."""
    if column.kind == "number" and _DATE.fullmatch(column.name):
        return bool(np.all(np.abs(column.present - 45_000) < 25_000))  # days from 1900: the years 1954 to 2091
    return _REPLICATE.fullmatch(column.name) is not None


def _is_id(column: Column, columns: list[Column], named: set[Column]) -> bool:
    if column.kind == "date":
        return False
    if column in named and _SUBJECT.fullmatch(column.name) and len(column.levels) >= FEWEST_GROUPS:
        # A few repeated subjects are the classes, unless something else could be.
        return len(column.levels) >= FEWEST_REPEATED or column.kind == "text" or _has_other_classes(column, columns)
    if column.kind == "number":
        return _is_numeric_id(column, columns, named)
    is_first = column is columns[0]
    nearly_all_differ = len(column.levels) >= 0.95 * len(column.present) and len(column.levels) > 2
    if nearly_all_differ and (is_first or len(column.levels) == len(column.values)):
        return True
    return column.kind == "text" and (is_first or _ID.fullmatch(column.name) is not None)


def _has_other_classes(column: Column, columns: list[Column]) -> bool:
    return any(is_target_name(other.name) or other.kind == "category" for other in columns if other is not column)


def _is_numeric_id(column: Column, columns: list[Column], named: set[Column]) -> bool:
    is_first = column is columns[0]
    if column in named:
        header_says_so = bool(_ID.fullmatch(column.name) or _SUBJECT.fullmatch(column.name))
    else:
        header_says_so = is_first and bool(named)  # an empty corner, as R and pandas write it
    if not header_says_so and not is_first:
        return False
    values = column.present
    if np.any(values != np.round(values)):
        return False
    steps = np.diff(values)
    rises = bool(np.all(steps > 0))
    if header_says_so:
        return column.name != "NO" or rises  # NO is also a gas
    may_be_serial = len(values) > 20 and values.min() >= 100 and len(np.unique(values)) > 0.9 * len(values)
    if not may_be_serial or _is_counter(column, is_first):
        return False
    # Measurements can be sorted, or large, too: so ask for small steps, many columns, or a size all of its own.
    if rises and (np.median(steps) <= 2 or len(columns) > 10):
        return True
    sizes = [np.abs(other.present[:100]).max(initial=0) for other in columns[1:20] if other.kind == "number"]
    return bool(column not in named and len(sizes) > 1 and values.min() > 100 * max(*sizes, 100))


def _has_classes(column: Column, most: int = FEW_CLASSES) -> bool:
    """`most` limits the classes of a column of numbers only."""
    if column.kind == "number":
        return bool(column.has_few_codes(most) and np.ptp(column.present) > 0 and len(column.values) > 5)
    return column.kind == "category" and len(column.levels) > 1


def _target(columns: list[Column], named: set[Column]) -> Column | None:
    if len(columns) < 2:
        return None
    return _target_by_name(columns, named) or _target_by_position(columns, named)


def _target_by_name(columns: list[Column], named: set[Column]) -> Column | None:
    for column in reversed(columns):
        if column in named and is_target_name(column.name) and column.kind != "date":
            return column
    last = columns[-1]
    has_x = any(column.name in ("x", "X") for column in columns)  # then a y of numbers may be a coordinate
    if last.name in ("y", "Y") and (_has_classes(last, 2) or last.kind != "number" or not has_x):
        return last
    for column in reversed(columns):
        if _LIKELY_TARGET.fullmatch(column.name) and _has_classes(column):
            return column
    return None


def _target_by_position(columns: list[Column], named: set[Column]) -> Column | None:
    first = columns[0]
    last = columns[-1]
    beside_last = columns[-4:-1]
    categories = [column for column in columns if column.kind == "category" and _has_classes(column)]
    if last in categories:
        return last
    # Whole numbers are a label only where they stand out from the columns beside them.
    if last.kind == "number":
        if last not in named and _has_classes(last):
            return last
        if last in named and _has_classes(last, 2) and not all(_has_classes(column, 2) for column in beside_last):
            return last
    if categories:
        return first if first in categories else categories[-1]
    if first.kind == "number" and first not in named and _has_classes(first):
        return first
    follows_measurements = all(column.kind == "number" and not column.has_few_codes() for column in beside_last)
    if last.kind == "number" and follows_measurements and _has_classes(last, 10) and len(last.values) >= 30:
        return last
    return None


def _with_pixels(columns: list[Column]) -> tuple[list[Column], tuple[int, ...] | None]:
    """A run of columns that fills a square with grey values becomes one block of features."""
    start = _start_of_pixels(columns)
    if start is None:
        return columns, None
    stop = start + math.isqrt(len(columns)) ** 2
    run = columns[start:stop]
    block = number_matrix(run)
    check_memory(2 * block.size)  # as bytes, and the test that they are
    image_shape = guess_image_shape(block)
    if not image_shape:
        return columns, None
    block = np.ascontiguousarray(block, np.uint8 if is_bytes(block) else block.dtype)
    pixels = [replace(column, role="feature") for column in Column.of_block([column.name for column in run], block)]

    def copied(column: Column) -> Column:
        """So that it does not keep the old block of floats alive."""
        return replace(column, block=column.values.copy()[:, None], slot=0)

    return [*map(copied, columns[:start]), *pixels, *map(copied, columns[stop:])], image_shape


def _start_of_pixels(columns: list[Column]) -> int | None:
    """The index from which a square number of columns could be pixels, with at most three others around them."""
    side = math.isqrt(len(columns))
    count = side * side
    others = len(columns) - count
    if side < SMALLEST_SIDE or others > 3:
        return None
    starts = [start for start in range(others + 1) if all(map(_may_be_pixel, columns[start : start + count]))]
    return min(
        starts,
        key=lambda start: _likeness_to_label(columns[start]) + _likeness_to_label(columns[start + count - 1]),
        default=None,
    )


def _may_be_pixel(column: Column) -> bool:
    has_telling_name = is_target_name(column.name) or _ID.fullmatch(column.name)
    return column.kind == "number" and column.role == "ignored" and not has_telling_name


def _likeness_to_label(column: Column) -> float:
    """From 0 to 2. A corner pixel hardly varies, while a label does, and is small."""
    values = column.values
    is_small = 0 < values.max() < 100
    return float(np.mean(values != values[0]) + is_small)
