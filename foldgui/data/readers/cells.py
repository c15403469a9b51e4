"""From the cells of one column to numbers, categories, text or dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.text import brief, listing
from foldgui.data.column import Column
from foldgui.data.options import ImportOptions
from foldgui.data.readers.numbers import GAPS, ND, UNDETECTED, Number, decimal_mark, is_gap, parse
from foldgui.data.readers.roles import is_target_name

MOST_DIRTY = 0.2  # the share of cells that may be stray text in a column of numbers
BELOW_LIMIT = {"half": 0.5, "limit": 1.0, "zero": 0.0, "gap": np.nan}

_PLAIN = re.compile(r"[-+0-9.eE\n ]*")
_CODE = re.compile(r"^ *(?:0\d+|\d{16,}) *$", re.MULTILINE)  # digits that a number would lose
_MONTH = r"(?:[^\W\d]{3,10}\.?)"
_DATE = re.compile(
    rf"(?:\d{{4}}[-/.年]\d\d?(?:[-/.月]\d\d?日?|月)?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|"
    rf"\d\d?\.?[- ](?:de )?{_MONTH}[- ](?:de )?\d\d(?:\d\d)?|{_MONTH} \d\d?,? \d{{4}})"
    r"(?:[T ]+\d\d?:\d\d.{0,20})?|\d\d?:\d\d(?::\d\d)?"
)


@dataclass
class Typist:
    """Types the columns of one file, and gathers what there is to say about them."""

    options: ImportOptions
    decimal: str | None  # what the whole file suggests
    semicolons: bool = False  # where cells are parted by semicolons, a comma is likely the decimal mark
    _remarks: dict[str, list[tuple[str, str, int]]] = field(default_factory=dict)

    def is_plain(self, cells: Sequence[str]) -> bool:
        """Whether float() reads these cells as they are meant."""
        joined = "\n".join(cells)
        if not _PLAIN.fullmatch(joined) or _CODE.search(joined):
            return False
        return "." not in joined or self.decimal == "point" or (self.decimal is None and not self.semicolons)

    def of_cells(self, name: str, cells: Sequence[str]) -> np.ndarray | Column:
        """An array for numbers, which the caller puts into one block; else a column."""
        if self.is_plain(cells):
            try:
                return np.array(cells, np.float64)
            except ValueError:
                pass
        place: dict[str, int] = {}
        codes = np.array([place.setdefault(cell, len(place)) for cell in cells], np.int64)
        return self.of_distinct(name, list(place), codes)

    def of_distinct(self, name: str, distinct: list[str], codes: np.ndarray) -> np.ndarray | Column:
        """Each row's cell is `distinct[code]`."""
        counts = np.bincount(codes, minlength=len(distinct))
        trial = [cell for cell in distinct[:: max(len(distinct) // 200, 1)] if not is_gap(cell)]
        if len(distinct) < 400 or 2 * sum(parse(cell) is not None for cell in trial) >= len(trial):
            numbers = self._numbers(name, distinct, counts)
            if numbers is not None:
                return numbers[codes]
        return self._words(name, distinct, codes, counts)

    def _numbers(self, name: str, distinct: list[str], counts: np.ndarray) -> np.ndarray | None:
        parsed = [parse(cell) for cell in distinct]
        good = np.array([number is not None for number in parsed])
        dirty = [place for place in np.flatnonzero(~good) if not is_gap(distinct[place])]
        stray, read = int(counts[dirty].sum()), int(counts[good].sum())
        if stray > max(MOST_DIRTY * (stray + read), read > 1) or (not read and set(map(_clean, distinct)) != {""}):
            return None
        if stray and good.sum() <= 5 and stray > 1 and counts[good].min() > 1 and len(dirty) < stray:
            return None  # a few repeated codes, such as 1, 2, 3 and "4+"
        limits = [bool(number.limit) for number in parsed if number]
        if (limits and all(limits) and len({n.limit for n in parsed if n}) > 1) or (
            is_target_name(name) and (stray or any(limits)) and len(distinct) < 50
        ):
            return None  # classes such as <=50 and >50, or 0 to 9 and A
        marked = any(number and number.point != number.comma for number in parsed)
        if not marked and _CODE.search("\n".join(distinct)) and len({len(d.strip()) for d in distinct} - {0}) <= 2:
            return None
        if len(units := {number.unit for number in parsed if number and number.unit}) > 1:
            self._remark("mixed_units", name, listing(sorted(units)), 1)
            return None
        values = self._values(name, distinct, parsed)
        if stray:
            self._remark("stray_text", name, distinct[dirty[0]], stray)
        self._fill_undetected(name, distinct, counts, values)
        for limit, remark in (("<", "below_limit"), (">", "above_limit")):
            if places := [place for place, number in enumerate(parsed) if number and number.limit == limit]:
                values[places] *= BELOW_LIMIT[self.options.below_limit] if limit == "<" else 1
                self._remark(remark, name, distinct[places[0]], int(counts[places].sum()))
        if units:
            self._remark("units", name, units.pop(), 1)
        return values

    def _fill_undetected(self, name: str, distinct: list[str], counts: np.ndarray, values: np.ndarray) -> None:
        """Cells such as BDL name no limit, so it is taken to be the column's least number above 0."""
        words = {place: distinct[place].strip().lower() for place in np.flatnonzero(np.isnan(values))}
        low = UNDETECTED | ND if self.options.nd_is_low else UNDETECTED
        for spellings, remark in ((low, "undetected"), (ND - low, "nd_as_gap")):
            if places := [place for place, word in words.items() if word in spellings]:
                self._remark(remark, name, distinct[places[0]], int(counts[places].sum()))
                if spellings is low and np.any(values > 0):
                    values[places] = values[values > 0].min() * BELOW_LIMIT[self.options.below_limit]

    def _values(self, name: str, distinct: list[str], parsed: list[Number | None]) -> np.ndarray:
        mark = self.options.decimal or decimal_mark(parsed) or self.decimal
        values = np.full(len(parsed), np.nan)
        doubted = False
        for place, number in enumerate(parsed):
            if number is None:
                continue
            first, second = number.point, number.comma
            if mark == "comma" or (mark is None and self.semicolons and "," in distinct[place]):
                first, second = second, first
            values[place] = second if first is None else first
            if mark is None and first != second and not doubted and (self.semicolons or "," in distinct[place]):
                self._remark("ambiguous_number", name, f"{distinct[place].strip()} → {values[place]:.15g}", 1)
                doubted = True
        return values

    def _words(self, name: str, distinct: list[str], codes: np.ndarray, counts: np.ndarray) -> Column:
        words = list(map(_clean, distinct))
        if "+" in words:  # then a minus is its opposite, and not a gap
            words = ["-" if cell.strip() == "-" else word for cell, word in zip(distinct, words)]
        if len(words) < 10_000:
            words = self._settle_case(name, words, counts)
        levels = sorted(set(words) - {""})
        place = {level: code for code, level in enumerate(levels)}
        codes = np.array([place.get(word, -1) for word in words], np.int32)[codes]
        sample, filled = levels[:: max(len(levels) // 100, 1)], int(np.sum(codes >= 0))
        if sum(_DATE.fullmatch(level) is not None for level in sample) >= 0.8 * len(sample):
            return Column.of_codes(name, codes, levels, "date")
        repeated = len(levels) <= max(filled / 2, 2) or len(levels) < min(filled, 10)
        return Column.of_codes(name, codes, levels, "category" if repeated else "text")

    def _settle_case(self, name: str, words: list[str], counts: np.ndarray) -> list[str]:
        tally: Counter[str] = Counter()
        for word, count in zip(words, counts.tolist()):
            tally[word] += count
        usual: dict[str, str] = {}
        for word, _ in tally.most_common():
            usual.setdefault(word.casefold(), word)
        if self.options.merge_case:
            return [usual[word.casefold()] for word in words]
        if twin := next((word for word in tally if usual[word.casefold()] != word), None):
            self._remark("case_twins", name, f"{usual[twin.casefold()]}, {twin}", 1)
        return words

    def _remark(self, kind: str, column: str, example: str, count: int) -> None:
        self._remarks.setdefault(kind, []).append((column, example, count))

    def notes(self) -> list[Problem]:
        notes = []
        for kind, remarks in self._remarks.items():
            facts = {
                "names": listing(column for column, _, _ in remarks),
                "example": brief(remarks[0][1]),
                "n": sum(count for _, _, count in remarks),
            }
            notes.append(Problem(kind, _REMARKS[kind].source, **facts))
        return notes


def _clean(cell: str) -> str:
    """Without stray spaces and invisible characters; "" for a gap."""
    if not cell.isascii() or not cell.isprintable():
        cell = re.sub("[\0\u200b\ufeff]", "", unicodedata.normalize("NFC", cell))
    cell = " ".join(cell.split())
    # Na, Nan and Null can be names; the spellings of programs are not.
    return "" if cell.lower() in GAPS and (not cell.istitle() or not cell.isalpha()) else cell


_REMARKS = {
    problem.name: problem
    for problem in (
        Problem("stray_text", "In {names}, {n:,} {n:cell|cells} such as “{example}” held no number and became gaps."),
        Problem(
            "below_limit",
            "In {names}, {n:,} {n:value|values} such as “{example}” lay below a limit. Import options says what "
            "stands in for them; by default, half the limit.",
        ),
        Problem(
            "undetected",
            "In {names}, {n:,} {n:cell|cells} such as “{example}” lay below a limit, taken to be the column's least "
            "number. Import options says what stands in for them; by default, half the limit.",
        ),
        Problem(
            "nd_as_gap", "In {names}, {n:,} {n:cell|cells} such as “{example}” became gaps, as if it meant no data."
        ),
        Problem("above_limit", "In {names}, {n:,} {n:value|values} such as “{example}” were read as the limit."),
        Problem("units", "In {names}, a unit such as “{example}” was dropped from the numbers."),
        Problem("mixed_units", "{names} mixes units ({example}), so it was read as text."),
        Problem(
            "ambiguous_number",
            "In {names}, the mark could be a decimal mark or group thousands. It was read as in {example}; "
            "set the decimal mark in Import options if that is wrong.",
        ),
        Problem(
            "case_twins",
            "In {names}, some names differ only in case ({example}). They were kept apart; "
            "Import options can merge them.",
        ),
    )
}
