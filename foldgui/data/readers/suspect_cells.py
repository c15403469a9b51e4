"""Cells that may not mean what they say: codes for gaps, misspelt classes, and blanks for "nothing found"."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.data.arrays import may_have_gaps
from foldgui.data.column import Column, number_matrix, number_text
from foldgui.data.dataset import Dataset
from foldgui.data.doubts import Doubt

GAP_CODES = (99, 999, 9999, 99999, 999999, 999.9, 9999.9, 9999.99, -9, -99, -999, -9999, -99999, -99.9, -999.9, -99.99)
CODE_DISTANCE = 2  # how many ranges of the other values a code lies beyond them
SAMPLE_CELLS = 2_000_000
PLACEHOLDERS = frozenset(
    ["待判", "待定", "待测", "待预测", "待分类", "未知", "tbd", "to predict", "unlabelled", "unlabeled"]
)
MOST_LEVELS = 1000  # in which other spellings are looked for
FEWEST_BLANKS = 4  # in a class; fewer can all be blank by chance


def with_doubts(data: Dataset) -> Dataset:
    data = _without_placeholders(data)
    if data.image_shape:
        return data
    used = [column for column in data.columns if column.role in ("feature", "target")]
    numbers = [column for column in used if column.kind == "number"]
    doubts = [*_gap_codes(numbers), *_spellings(used), *_blanks(numbers, data.target)]
    return replace(data, doubts=(*data.doubts, *doubts)) if doubts else data


def _without_placeholders(data: Dataset) -> Dataset:
    """A "class" that only marks the rows whose class is wanted."""
    target = data.target
    if target is None or len(target.levels) <= 2:
        return data
    name = next((level for level in target.levels if level.casefold() in PLACEHOLDERS), None)
    if name is None:
        return data
    note = Problem(
        "placeholder_class",
        "“{name}” marks {n:,} {n:row|rows} to predict, and is no class.",
        name=name,
        n=int(np.sum(target.values == target.levels.index(name))),
    )
    return replace(data.with_renamed(target.name, {name: ""}), notes=(*data.notes, note))


def _sample(numbers: list[Column]) -> np.ndarray:
    """(some rows, columns)"""
    stride = max(len(numbers) * len(numbers[0].values) // SAMPLE_CELLS, 1)
    if len({id(column.block) for column in numbers}) > 1:
        return np.array([column.values[::stride] for column in numbers]).T
    return numbers[0].block[::stride][:, [column.slot for column in numbers]]


def _gap_codes(numbers: list[Column]) -> Iterator[Doubt]:
    if not numbers or not len(numbers[0].values):
        return
    x = _sample(numbers)
    columns_by_code: dict[float, list[str]] = {}
    for extremes in (np.fmax.reduce(x), np.fmin.reduce(x)):
        for index in np.flatnonzero(np.isin(extremes, GAP_CODES)):
            code = float(extremes[index])
            others = x[(x[:, index] != code) & np.isfinite(x[:, index]), index].astype(np.float64)
            if len(others) > 4 and np.abs(others - code).min() > CODE_DISTANCE * np.ptp(others) > 0:
                columns_by_code.setdefault(code, []).append(numbers[index].name)
    for code, names in columns_by_code.items():
        # Among thousands of counts, some have one large value that happens to be 99.
        if abs(code) > 99 or len(numbers) < 100 or len(names) > len(numbers) / 20:
            yield Doubt("gap_code", tuple(names), (number_text(code),))


def _spellings(columns: list[Column]) -> Iterator[Doubt]:
    for column in columns:
        if not 1 < len(column.levels) <= MOST_LEVELS:
            continue
        counts = np.bincount(column.present, minlength=len(column.levels))
        usual: dict[str, int] = {}
        pairs: list[str] = []
        for code in np.argsort(-counts, kind="stable"):
            level = column.levels[code]
            key = "".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".。,;!")
            first = usual.setdefault(key, code)
            is_symbol = len(key) <= 2 and counts[code] > counts[first] / 10  # such as the genotypes AA, Aa and aa
            if first != code and not is_symbol:
                pairs += [level, column.levels[first]]
        if pairs:
            yield Doubt("spellings", (column.name,), tuple(pairs))


def _blanks(numbers: list[Column], target: Column | None) -> Iterator[Doubt]:
    """Filled with the mean, a marker that one class lacks would take the values of the others."""
    if target is None or not 1 < len(target.levels) <= MOST_LEVELS or not numbers:
        return
    suspects = [numbers[index] for index in np.flatnonzero(may_have_gaps(_sample(numbers)))]
    if not suspects:
        return
    gaps = ~np.isfinite(number_matrix(suspects))
    shares = {
        level: gaps[is_member].mean(axis=0)
        for code, level in enumerate(target.levels)
        if np.count_nonzero(is_member := target.values == code) >= FEWEST_BLANKS
    }
    is_found_somewhere = np.min([np.ones(len(suspects)), *shares.values()], axis=0) < 0.2
    for level, share in shares.items():
        if len(absent := np.flatnonzero((share == 1) & is_found_somewhere)):
            yield Doubt("blanks", tuple(suspects[index].name for index in absent[:100]), (level,))
            return
