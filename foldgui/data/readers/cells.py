"""From the cells of one column to numbers, categories, text or dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.text import listing
from foldgui.base.threads import spans
from foldgui.data.column import Column
from foldgui.data.limits import check_memory
from foldgui.data.options import ImportOptions
from foldgui.data.readers.numbers import GAPS, ND, UNDETECTED, Number, decimal_mark, is_gap, parse
from foldgui.data.readers.remarks import Remarks
from foldgui.data.readers.vocabulary import is_target_name

T = TypeVar("T")
Parsed = np.ndarray | Column  # numbers stay a bare array, (rows,), for the caller to put into one block

MOST_STRAY = 0.2  # the share of cells that may be stray text in a column of numbers
BELOW_LIMIT = {"half": 0.5, "limit": 1.0, "zero": 0.0, "gap": np.nan}  # factors of the limit

_PLAIN = re.compile(r"[-+0-9.eE\n ]*")
_CODE = re.compile(r"\n *(?:0\d+|\d{16,}) *$", re.MULTILINE)  # a line break is found far quicker than ^
_MONTH = r"(?:[^\W\d]{3,10}\.?)"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.年]\d\d?(?:[-/.月]\d\d?日?|月)?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|"
    rf"\d\d?\.?[- ](?:de )?{_MONTH}[- ](?:de )?\d\d(?:\d\d)?|{_MONTH} \d\d?,? \d{{4}})"
    r"(?:[T ]+\d\d?:\d\d.{0,20})?|\d\d?:\d\d(?::\d\d)?"
)
# Beside one of these, NA is North America or Namibia.
_REGIONS = frozenset(["EU", "AS", "AF", "OC", "EMEA", "APAC", "LATAM", "ZA"])
_BYTES_PER_DISTINCT = 280  # measured: a string, its cleaned or parsed form, and their entries in lists and dicts


@dataclass(frozen=True)
class _Cells:
    """A column by its distinct cells, so that each is looked at once."""

    name: str
    distinct: list[str]
    counts: np.ndarray  # (distinct,) how many rows hold each


@dataclass
class ColumnParser:
    """Parses the columns of one file, and gathers what there is to say about them."""

    options: ImportOptions
    decimal: str | None  # what the whole file suggests
    semicolons: bool = False  # where cells are parted by semicolons, a comma is likely the decimal mark
    remarks: Remarks = field(default_factory=Remarks)

    def is_plain(self, cells: Sequence[str]) -> bool:
        """Whether float() reads these cells as they are meant."""
        joined = "\n".join(cells)
        if not _PLAIN.fullmatch(joined) or _has_code(joined):
            return False
        return "." not in joined or self.decimal == "point" or (self.decimal is None and not self.semicolons)

    @staticmethod
    def check_room(distinct: int, text_bytes: int) -> None:
        """Before `parse_distinct` of so many cells, of so many bytes in all."""
        check_memory(distinct * _BYTES_PER_DISTINCT + 2 * text_bytes)

    def parse_cells(self, name: str, cells: Sequence[str], progress: Progress) -> Parsed:
        if self.is_plain(cells):
            try:
                return np.array(cells, np.float64)
            except ValueError:  # a gap, or a cell such as "1-2"
                pass
        code_of: dict[str, int] = {}
        codes = np.array([code_of.setdefault(cell, len(code_of)) for cell in cells], np.int64)
        self.check_room(len(code_of), 0)
        return self.parse_distinct(name, list(code_of), codes, progress)

    def parse_distinct(self, name: str, distinct: list[str], codes: np.ndarray, progress: Progress) -> Parsed:
        """`codes` has shape (rows,), and each row's cell is `distinct[code]`."""
        cells = _Cells(name, distinct, np.bincount(codes, minlength=len(distinct)))
        if len(distinct) < 400 or _seem_numeric(distinct):
            numbers = self._numbers(cells, progress)
            if numbers is not None:
                return numbers[codes]
        return self._words(cells, codes, progress)

    def _numbers(self, cells: _Cells, progress: Progress) -> np.ndarray | None:
        """The value of each distinct cell; None if the column is not one of numbers."""
        parsed = _map(parse, cells.distinct, progress)
        strays = [index for index, number in enumerate(parsed) if not number and not is_gap(cells.distinct[index])]
        if _are_words(cells, parsed, strays):
            return None
        units = {number.unit for number in parsed if number and number.unit}
        if len(units) > 1:
            self.remarks.add("mixed_units", cells.name, listing(sorted(units)))
            return None
        progress(1.0, None)
        values = self._values(cells, parsed)
        self._remark_on(cells, strays, "stray_text")
        self._fill_undetected(cells, values)
        below = [index for index, number in enumerate(parsed) if number and number.limit == "<"]
        above = [index for index, number in enumerate(parsed) if number and number.limit == ">"]
        if below:
            values[below] *= BELOW_LIMIT[self.options.below_limit]
        self._remark_on(cells, below, "below_limit")
        self._remark_on(cells, above, "above_limit")
        if units:
            self.remarks.add("units", cells.name, units.pop())
        return values

    def _remark_on(self, cells: _Cells, indices: list[int], kind: str) -> None:
        if indices:
            self.remarks.add(kind, cells.name, cells.distinct[indices[0]], int(cells.counts[indices].sum()))

    def _fill_undetected(self, cells: _Cells, values: np.ndarray) -> None:
        """Cells such as BDL name no limit, so it is taken to be the column's least number above 0."""
        words = {index: cells.distinct[index].strip().lower() for index in np.flatnonzero(np.isnan(values)).tolist()}
        low_words = UNDETECTED | ND if self.options.nd_is_low else UNDETECTED
        low = [index for index, word in words.items() if word in low_words]
        no_data = [index for index, word in words.items() if word in ND and word not in low_words]
        self._remark_on(cells, low, "undetected")
        self._remark_on(cells, no_data, "nd_as_gap")
        if low and np.any(values > 0):
            values[low] = values[values > 0].min() * BELOW_LIMIT[self.options.below_limit]

    def _values(self, cells: _Cells, parsed: list[Number | None]) -> np.ndarray:
        """Each number by the likelier decimal mark, or by the other where only that fits; NaN for the rest."""
        mark = self.options.decimal or decimal_mark(parsed) or self.decimal
        values = np.full(len(parsed), np.nan)
        remarked = False
        for index, (cell, number) in enumerate(zip(cells.distinct, parsed)):
            if number is None:
                continue
            if mark == "comma" or (mark is None and self.semicolons and "," in cell):
                values[index] = number.point if number.comma is None else number.comma
            else:
                values[index] = number.comma if number.point is None else number.point
            if mark is None and not remarked and number.point != number.comma and (self.semicolons or "," in cell):
                self.remarks.add("ambiguous_number", cells.name, f"{cell.strip()} → {values[index]:.15g}")
                remarked = True
        return values

    def _words(self, cells: _Cells, codes: np.ndarray, progress: Progress) -> Column:
        words = _map(_clean, cells.distinct, progress)
        if "+" in words:  # then a minus is its opposite, and not a gap
            words = ["-" if cell.strip() == "-" else word for cell, word in zip(cells.distinct, words)]
        if not _REGIONS.isdisjoint(words):
            words = ["NA" if cell.strip() == "NA" else word for cell, word in zip(cells.distinct, words)]
        if len(words) < 10_000:
            words = self._settle_case(cells, words)
        levels = sorted(set(words) - {""})
        progress(1.0, None)
        code_of = {level: code for code, level in enumerate(levels)}
        codes = np.array(_map(lambda word: code_of.get(word, -1), words, progress), np.int32)[codes]
        sample = levels[:: max(len(levels) // 100, 1)]
        if sum(_DATE.fullmatch(level) is not None for level in sample) >= 0.8 * len(sample):
            return Column.of_codes(cells.name, codes, levels, "date")
        filled = int(np.sum(codes >= 0))
        levels_repeat = len(levels) <= max(filled / 2, 2) or len(levels) < min(filled, 10)
        return Column.of_codes(cells.name, codes, levels, "category" if levels_repeat else "text")

    def _settle_case(self, cells: _Cells, words: list[str]) -> list[str]:
        """Words that differ only in case take the commonest spelling, or else are remarked on."""
        tally: Counter[str] = Counter()
        for word, count in zip(words, cells.counts.tolist()):
            tally[word] += count
        usual: dict[str, str] = {}
        for word, _ in tally.most_common():
            usual.setdefault(word.casefold(), word)
        if self.options.merge_case:
            return [usual[word.casefold()] for word in words]
        if twin := next((word for word in tally if usual[word.casefold()] != word), None):
            self.remarks.add("case_twins", cells.name, f"{usual[twin.casefold()]}, {twin}")
        return words


def _map(function: Callable[[str], T], cells: list[str], progress: Progress) -> list[T]:
    """`map`, with chances to stop."""
    results: list[T] = []
    for span in spans(len(cells), 20_000):
        progress(span.start / len(cells), None)
        results.extend(map(function, cells[span]))
    return results


def _seem_numeric(distinct: list[str]) -> bool:
    """By about 200 of the cells, which spares a long column of words from being parsed."""
    trial = [cell for cell in distinct[:: max(len(distinct) // 200, 1)] if not is_gap(cell)]
    return 2 * sum(parse(cell) is not None for cell in trial) >= len(trial)


def _are_words(cells: _Cells, parsed: list[Number | None], strays: list[int]) -> bool:
    """Whether a column is better read as words. `strays` index the cells that are neither numbers nor gaps."""
    numbers = [number for number in parsed if number]
    number_counts = cells.counts[np.array([number is not None for number in parsed])]
    number_rows = int(number_counts.sum())
    stray_rows = int(cells.counts[strays].sum())
    if not number_rows:  # an empty column passes for numbers
        return bool(stray_rows) or set(map(_clean, cells.distinct)) != {""}
    always_allowed = 1 if number_rows > 1 else 0
    if stray_rows > max(MOST_STRAY * (stray_rows + number_rows), always_allowed):
        return True
    if len(numbers) <= 5 and number_counts.min() > 1 and stray_rows > len(strays):
        return True  # a few repeated codes, such as 1, 2, 3 and "4+"
    limits = {number.limit for number in numbers}
    if limits == {"<", ">"}:
        return True  # classes such as <=50 and >50
    if is_target_name(cells.name) and (stray_rows or any(limits)) and len(cells.distinct) < 50:
        return True  # classes such as 0 to 9 and A
    if any(number.point != number.comma for number in numbers):  # a decimal mark, which no code has
        return False
    lengths = {len(cell.strip()) for cell in cells.distinct} - {0}
    return len(lengths) <= 2 and _has_code("\n".join(cells.distinct))  # postcodes and the like


def _has_code(lines: str) -> bool:
    """Whether a line is digits, some of which a number would lose."""
    return _CODE.search("\n" + lines) is not None


def _clean(cell: str) -> str:
    """Without stray spaces and invisible characters; "" for a gap."""
    if not cell.isascii() or not cell.isprintable():
        cell = re.sub("[\0\u200b\ufeff]", "", unicodedata.normalize("NFC", cell))
    cell = " ".join(cell.split())
    # Na, Nan and Null can be names; the spellings of programs are not.
    return "" if cell.lower() in GAPS and (not cell.istitle() or not cell.isalpha()) else cell
