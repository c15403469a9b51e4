"""One column of a table."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise, permutations
from typing import Any, Literal

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.text import listing, mark

Kind = Literal["number", "category", "text", "date"]
Role = Literal["feature", "target", "id", "ignored"]

KINDS: dict[Kind, str] = {
    "number": mark("Number"),
    "category": mark("Category"),
    "text": mark("Text"),
    "date": mark("Date"),
}
ROLES: dict[Role, str] = {
    "feature": mark("Feature"),
    "target": mark("Target"),
    "id": mark("ID"),
    "ignored": mark("Ignored"),
}
FEW_CLASSES = 20  # a whole-numbered target with at most this many values holds classes; otherwise it is numeric
LEAST_RUN = 8  # columns that lie side by side, on average, for copying them run by run to be the quicker way
_BOOLEAN_SPELLINGS = (("False", "True"), ("0", "1"))


def number_text(value: float) -> str:
    """A number as a label: 3 for 3.0, and every digit that matters otherwise."""
    return str(int(value)) if abs(value) < 1e16 and value == int(value) else repr(float(value))


def free_name(name: str, taken: Container[str]) -> str:
    """A name that is taken gets a number."""
    return next(free for free in chain([name], (f"{name} ({n})" for n in count(2))) if free not in taken)


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, with NaN for gaps; or codes into `levels`, with -1 for gaps.

    The values are `block[:, slot]`. Neighbouring columns share a block, so that the feature matrix is
    usually a view and bytes stay bytes.
    """

    name: str
    kind: Kind
    block: np.ndarray
    slot: int = 0
    levels: tuple[str, ...] = ()
    role: Role = "ignored"
    log_shift: float | None = None  # if set, analyses see log10(value + log_shift)
    verbatim: bool = False  # a script gave its levels as strings, so "1" is not the number 1

    @staticmethod
    def of_block(names: Sequence[str], block: np.ndarray) -> list["Column"]:
        """A number column for each column of `block`, (rows, columns), which becomes read-only."""
        block.flags.writeable = False
        return [Column(name, "number", block, slot) for slot, name in enumerate(names)]

    @staticmethod
    def of_codes(name: str, codes: np.ndarray, levels: Sequence[str], kind: Kind = "category") -> "Column":
        """`codes` has shape (rows,), and indexes `levels`."""
        block = codes.astype(np.int32)[:, None]
        block.flags.writeable = False
        return Column(name, kind, block, levels=tuple(levels))

    @staticmethod
    def of_values(name: str, values: Any) -> "Column":
        """Numbers, or else a category in which None, NaN and "" are gaps."""
        has_strings = isinstance(values, list | tuple) and any(isinstance(value, str) for value in values)
        array = np.asarray(values, object if has_strings else None)  # or numpy would spell NaN and None out
        if array.dtype.kind in "iuf":
            return Column.of_block([name], array.astype(np.float64)[:, None])[0]
        if array.dtype.kind == "O":
            return Column._of_objects(name, array)
        levels, codes = np.unique(array.astype(str), return_inverse=True)
        if len(levels) and levels[0] == "":
            levels = levels[1:]
            codes = codes - 1
        return replace(Column.of_codes(name, codes, levels.tolist()), verbatim=array.dtype.kind != "b")

    @staticmethod
    def _of_objects(name: str, array: np.ndarray) -> "Column":
        if not any(isinstance(value, str | bytes | bool) for value in array):
            return Column.of_values(name, array.astype(np.float64))
        # Not through an array of strings, which would give every cell the room of the longest.
        texts = ["" if value is None or value != value else str(value) for value in array]  # only NaN is not itself
        levels = sorted(set(texts) - {""})
        code_of = {level: code for code, level in enumerate(levels)}
        codes = np.array([code_of.get(text, -1) for text in texts])
        return replace(Column.of_codes(name, codes, levels), verbatim=True)

    @property
    def values(self) -> np.ndarray:
        return self.block[:, self.slot]

    @property
    def gaps(self) -> np.ndarray:
        """Which rows have no usable value. An infinite number counts as none."""
        return ~np.isfinite(self.values) if self.kind == "number" else self.values < 0

    @property
    def present(self) -> np.ndarray:
        return self.values[~self.gaps]

    def holding(self, values: np.ndarray) -> "Column":
        """With other (rows,) values, in a block of its own."""
        block = values[:, None]
        block.flags.writeable = False
        return replace(self, block=block, slot=0)

    def text(self, row: int) -> str:
        value = self.values[row]
        if self.kind == "number":
            digits = 7 if self.block.itemsize < 8 else 15  # all that a float32 or a float64 is sure of
            return "" if np.isnan(value) else format(value, f".{digits}g")
        return self.levels[value] if value >= 0 else ""

    def labels(self, rows: np.ndarray) -> np.ndarray:
        """The values of `rows` as users know them: numbers, or strings."""
        if self.kind == "number":
            return self.values[rows]
        return np.array([*self.levels, ""], dtype=object)[self.values[rows]]

    def named(self, codes: np.ndarray) -> np.ndarray:
        """Class codes as a script gave the classes: numbers or booleans if all levels are, else strings."""
        if self.levels == ("False", "True") and not self.verbatim:
            return codes.astype(bool)
        if self._levels_are_numbers():
            numbers = np.array([*map(float, self.levels)])
            if not np.any(numbers % 1):
                numbers = numbers.astype(np.int64)
            return numbers[codes]
        return np.array(self.levels, dtype=object)[codes]

    def _levels_are_numbers(self) -> bool:
        try:
            return not self.verbatim and all(number_text(float(level)) == level for level in self.levels)
        except (ValueError, OverflowError):
            return False

    def as_kind(self, kind: Kind) -> "Column":
        _require_one_of(kind, KINDS)
        if (kind == "number") == (self.kind == "number"):
            return replace(self, kind=kind)
        if kind != "number":
            numbers = np.unique(self.present)
            codes = np.where(self.gaps, -1, np.searchsorted(numbers, self.values))
            changed = Column.of_codes(self.name, codes, [number_text(n) for n in numbers], kind)
            return replace(changed, role=self.role)
        try:
            numbers = np.array([*map(float, self.levels), np.nan])
        except ValueError:
            raise Problem("not_numbers", "Column “{name}” holds text that is not a number.", name=self.name) from None
        return replace(Column.of_values(self.name, numbers[self.values]), role=self.role)

    def as_role(self, role: Role) -> "Column":
        """A target or feature that is not numbers is a category; so is a target of few whole numbers."""
        _require_one_of(role, ROLES)
        if self.kind == "number" and "target" not in (role, self.role):  # `replace` is slow for 50,000 columns
            return Column(self.name, self.kind, self.block, self.slot, (), role, self.log_shift)
        becomes_target = role == "target" and self.role != "target"
        leaves_target = self.role == "target" and role != "target"
        holds_words = role in ("target", "feature") and self.kind in ("text", "date")
        holds_codes = becomes_target and self.kind == "number" and self.has_few_codes()
        column = self.as_kind("category") if holds_words or holds_codes else self
        if leaves_target and self.levels and self._levels_are_numbers():
            column = self.as_kind("number")  # it was a category only because it was the target
        return column if column.role == role else replace(column, role=role)

    def has_few_codes(self, most: int = FEW_CLASSES) -> bool:
        """Whether this number column holds at most `most` whole numbers, some of them repeated."""
        present = self.present
        if len(np.unique(present[:1000])) > most:  # which spares most columns a sort of all their rows
            return False
        if np.any(present != np.round(present)):
            return False
        return len(np.unique(present)) <= min(most, max(len(present) - 1, 2))

    def logged(self, on: bool = True, shift: float = 0.0) -> "Column":
        if not on:
            return replace(self, log_shift=None)
        if self.kind != "number" or np.any(self.present < 0):
            raise Problem(
                "cannot_log",
                "Column “{name}” cannot be logged: that needs numbers, none of them negative.",
                name=self.name,
            )
        if shift not in (0, 1):
            raise Problem("bad_setting", "The shift of a logarithm must be 0 or 1.")
        return replace(self, log_shift=float(shift))

    def renamed(self, classes: Mapping[str, str]) -> "Column":
        """`classes` maps old names to new. Classes that get one name are merged, and "" makes gaps."""
        if self.kind == "number":
            raise Problem("not_classes", "Column “{name}” holds numbers, not classes.", name=self.name)
        names = replace(self, levels=tuple(classes.get(level, level) for level in self.levels))
        levels = in_order(set(names.levels) - {""})
        return replace(self, block=names.codes_in(levels)[:, None], slot=0, levels=levels)

    def joined(self, other: "Column") -> "Column":
        """This column with the rows of `other` below. Levels are matched by name."""
        other = other.as_kind(self.kind)
        for ours, theirs in permutations(_BOOLEAN_SPELLINGS):
            if self.levels == ours and set(other.levels) <= set(theirs):
                other = replace(other, levels=tuple(ours[theirs.index(level)] for level in other.levels))
        if self.kind == "number":
            return replace(self, block=np.concatenate([self.values, other.values])[:, None], slot=0)
        levels = in_order({*self.levels, *other.levels})
        codes = np.concatenate([self.codes_in(levels), other.codes_in(levels)])
        return replace(self, block=codes[:, None], slot=0, levels=levels)

    def codes_in(self, levels: Sequence[str]) -> np.ndarray:
        """Each row's index among other `levels`; -1 for a gap or a level that is not among them."""
        code_of = {level: code for code, level in enumerate(levels)}
        new_codes = [code_of.get(level, -1) for level in self.levels]
        return np.array([*new_codes, -1], np.int32)[self.values]  # a gap, -1, picks the last


def _require_one_of(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise Problem("bad_setting", "“{name}” is not one of {names}.", name=name, names=listing(known))


def in_order(levels: set[str]) -> tuple[str, ...]:
    """By value if all are numbers, and else by their letters."""
    try:
        return tuple(sorted(sorted(levels), key=float))
    except ValueError:
        return tuple(sorted(levels))


def number_matrix(columns: Sequence[Column]) -> np.ndarray:
    """Number columns side by side, (rows, columns): a view if they lie so in one block, else a copy."""
    first = columns[0]
    if all(column.block is first.block for column in columns):
        slots = [column.slot for column in columns]
        if slots == list(range(first.slot, first.slot + len(slots))):
            return first.block[:, first.slot : first.slot + len(slots)]
        return first.block[:, slots]
    starts = [at for at, column in enumerate(columns) if at == 0 or not _follows(column, columns[at - 1])]
    if len(starts) * LEAST_RUN <= len(columns):  # as after a cell of a wide table was edited
        return np.hstack([number_matrix(columns[start:stop]) for start, stop in pairwise([*starts, len(columns)])])
    return np.array([column.values for column in columns]).T


def _follows(column: Column, before: Column) -> bool:
    return column.block is before.block and column.slot == before.slot + 1
