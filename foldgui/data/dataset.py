"""The frozen table that every analysis starts from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.text import listing, mark
from foldgui.data import arrays
from foldgui.data.column import Column, Kind, Role, number_matrix
from foldgui.data.options import Source
from foldgui.data.splits import Groups

GAP_RULES = {
    "auto": mark("Automatic"),
    "drop": mark("Leave those rows out"),
    "fill": mark("Fill with the mean"),
}


class Defaults(NamedTuple):
    """What the automatic settings mean for some data; None for the usual."""

    scale: str | None = None
    gamma: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Columns with roles, and marks on rows.

    Rows are never removed, only marked as test rows or as left out. A row's number, from 0, thus
    means the same in every result and view.
    """

    name: str
    columns: tuple[Column, ...]
    test: np.ndarray  # (rows,) bool
    left_out: np.ndarray  # (rows,) bool
    image_shape: tuple[int, ...] | None = None  # of the picture that each row's pixel columns make
    gap_rule: str = "auto"
    notes: Notes = ()  # what reading the file found
    defaults: Defaults = Defaults()
    # For each column, the old name of a class and its new one, so that a second file is renamed alike.
    renamed_classes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    is_sample: bool = False  # one of the built-in ones
    is_painted: bool = False
    omits_zeros: bool = False  # as LIBSVM files do, so that a column which a file lacks is all 0
    credit: str = ""
    source: Source | None = None

    @staticmethod
    def of_columns(name: str, columns: Iterable[Column], **details: Any) -> "Dataset":
        columns = tuple(columns)
        none = np.zeros(len(columns[0].block), bool)
        return Dataset(name, columns, none, none, **details)

    @staticmethod
    def from_arrays(x: Any, y: Any = None, *, names: Sequence[str] | None = None) -> "Dataset":
        """Features `x` of shape (rows, columns), or images of shape (rows, height, width[, 3]).

        A target `y` of integers, booleans or strings holds classes; one of floats holds amounts,
        unless it has only a few whole values.
        """
        columns, shape = arrays.columns_of(x, y, names)
        return Dataset.of_columns("arrays", columns, image_shape=shape)

    def __len__(self) -> int:
        return len(self.test)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} rows, {len(self.features)} features>"

    @cached_property
    def features(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == "feature")

    @cached_property
    def target(self) -> Column | None:
        return next((column for column in self.columns if column.role == "target"), None)

    @cached_property
    def ids(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == "id")

    @cached_property
    def images(self) -> np.ndarray | None:
        """Every row as a picture, (rows, height, width[, 3]), whatever the pixels' roles."""
        if self.image_shape is None:
            return None
        size = int(np.prod(self.image_shape))
        block = next((c.block for c in self.columns if c.block.shape[1] == size), None)
        return None if block is None else block.reshape(len(self), *self.image_shape)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            raise Problem(
                "no_such_column",
                "{data} has no column “{name}”. Its columns are {names}.",
                data=self.name,
                name=name,
                names=listing(self._by_name, 8),
            )
        return self._by_name[name]

    def has(self, name: str) -> bool:
        return name in self._by_name

    def row_name(self, row: int) -> str:
        """What users call a row: its ID, or else its number from 1."""
        named = sorted(self.ids, key=lambda column: column.kind == "number")
        return (named[0].text(row) if named else "") or str(row + 1)

    def taken(self, rows: np.ndarray) -> "Dataset":
        """Just these rows, as a table of their own."""
        blocks = {id(column.block): column.block for column in self.columns}
        blocks = {key: block[rows] for key, block in blocks.items()}
        columns = tuple(replace(column, block=blocks[id(column.block)]) for column in self.columns)
        return replace(self, columns=columns, test=self.test[rows], left_out=self.left_out[rows])

    def with_columns(self, changed: Iterable[Column]) -> "Dataset":
        """Each given column replaces the one of its name, or is added at the end."""
        return replace(self, columns=tuple((self._by_name | {c.name: c for c in changed}).values()))

    def with_added(self, name: str, rows: np.ndarray, values: np.ndarray, kind: Kind = "number") -> "Dataset":
        """A new, ignored column with `values` at `rows`. A name that is taken gets a number."""
        unique = next(n for n in chain([name], (f"{name} ({i})" for i in count(2))) if not self.has(n))
        whole = np.full(len(self), np.nan)
        whole[rows] = values
        return self.with_columns([Column.of_values(unique, whole).as_kind(kind)])

    def with_role(self, names: Iterable[str], role: Role) -> "Dataset":
        """There is one target at most: the old one is ignored, and never becomes a feature unasked."""
        changed = [self.column(name).as_role(role) for name in names]
        if role == "target" and len(changed) > 1:
            raise Problem("many_targets", "Only one column can be the target.")
        if role == "target" and self.target:
            changed.insert(0, self.target.as_role("ignored"))
        return self.with_columns(changed)

    def with_features(self, names: Iterable[str]) -> "Dataset":
        """Exactly these columns are the features, in this order."""
        chosen = [self.column(name).as_role("feature") for name in dict.fromkeys(names)]
        data = self.with_role([column.name for column in self.features], "ignored").with_columns(chosen)
        in_order = iter(chosen)
        return replace(data, columns=tuple(next(in_order) if c.role == "feature" else c for c in data.columns))

    def with_kind(self, names: Iterable[str], kind: Kind) -> "Dataset":
        changed = [self.column(name).as_kind(kind) for name in names]
        if kind in ("text", "date"):
            changed = [c if c.role == "id" else c.as_role("ignored") for c in changed]
        return self.with_columns(changed)

    def with_log(self, names: Iterable[str], on: bool = True) -> "Dataset":
        return self.with_columns([self.column(name).logged(on) for name in names])

    def with_renamed(self, name: str, classes: Mapping[str, str]) -> "Dataset":
        """The column's classes under new names; equal names merge, and "" makes a gap. Test and new rows follow."""
        known = self.renamed_classes
        so_far = {old: classes.get(new, new) for old, new in known.get(name, {}).items()}
        renamed = {**known, name: {**classes, **so_far}}
        return replace(self.with_columns([self.column(name).renamed(classes)]), renamed_classes=renamed)

    def with_gap_rule(self, rule: str) -> "Dataset":
        """What to do with rows that have gaps: "auto", "drop" or "fill"."""
        if rule not in GAP_RULES:
            raise Problem("bad_setting", "The rule for gaps must be auto, drop or fill.")
        return replace(self, gap_rule=rule)

    def leaving_out(self, rows: Any, out: bool = True) -> "Dataset":
        """Leave out `rows` (row numbers or a mask), or bring them back."""
        left_out = self.left_out.copy()
        try:
            left_out[rows] = out
        except IndexError:
            raise Problem("no_such_row", "Rows are numbered from 0 to {last:,}.", last=len(self) - 1) from None
        return replace(self, left_out=left_out)

    def with_split(self, share: float = 0.25, seed: int = 0) -> "Dataset":
        """A seeded `share` of the rows, the same from each class, become the test rows."""
        if not 0 <= share < 1:
            raise Problem("bad_setting", "The share of test rows must be at least 0 and less than 1.")
        rows = np.flatnonzero(~self.left_out)
        test = np.zeros(len(self), bool)
        test[rows] = self.groups(rows).held_out(share, seed)
        return replace(self, test=test)

    def groups(self, rows: np.ndarray) -> Groups:
        """How `rows` are split. Those that share an ID, such as replicates, stay on one side."""
        ids = {column.name: np.where(column.gaps, np.nan, column.values)[rows] for column in self.ids}
        return Groups.of(self.strata(rows), ids)

    def strata(self, rows: np.ndarray) -> np.ndarray:
        """The class of each row, or one stratum for all where there are no classes."""
        if self.target and self.target.kind == "category":
            return self.target.values[rows]
        return np.zeros(len(rows), np.int32)

    def with_test(self, other: "Dataset") -> "Dataset":
        """The rows of `other`, matched by column name, are added below as the only test rows."""
        other = self.matched(other)
        blank = Column.of_values("", np.full(len(other), np.nan))
        pairs = [(c, other.column(c.name) if other.has(c.name) else blank) for c in self.columns]
        blocks: dict[int, list[tuple[Column, Column]]] = {}
        joined = []
        for mine, theirs in pairs:
            if mine.kind == "number" and (theirs.kind == "number" or mine.role == "feature"):
                blocks.setdefault(id(mine.block), []).append((mine, theirs.as_kind("number")))
            elif mine.role == "target":
                joined.append(mine.joined(theirs))
            else:
                joined.append((mine.as_kind("text") if mine.kind == "number" else mine).joined(theirs))
        for group in blocks.values():
            block = np.concatenate([number_matrix(side) for side in zip(*group)])
            joined += [replace(mine, block=block, slot=slot) for slot, (mine, _) in enumerate(group)]
        return replace(
            self.with_columns(joined),
            test=np.repeat([False, True], [len(self), len(other)]),
            left_out=np.concatenate([self.left_out, other.left_out]),
        )

    def matched(self, other: Any) -> "Dataset":
        """Test or new rows, made sure to have every feature. A bare array gives them in their order."""
        if not isinstance(other, Dataset):
            other = Dataset.from_arrays(other, names=[column.name for column in self.features])
        missing = [column.name for column in self.features if not other.has(column.name)]
        if missing and other.omits_zeros and self.omits_zeros:
            return other.with_columns(Column.of_block(missing, np.zeros((len(other), len(missing)))))
        if missing:
            raise Problem(
                "missing_columns",
                "{data} lacks {n:this feature|these features}: {names}.",
                data=other.name,
                n=len(missing),
                names=listing(missing),
            )
        by_place = (self.image_shape and other.image_shape) or self.name == other.name == "arrays"
        if by_place and len(other.features) > sum(self.has(c.name) for c in other.features):
            raise Problem("different_columns", "The new rows have more columns than the training rows.")
        shared = [c for c in self.columns if c.kind == "category" and other.has(c.name)]
        spelt = [new for c in shared if (new := self._spelt_as(c, other.column(c.name))) is not other.column(c.name)]
        return other.with_columns(spelt) if spelt else other

    def _spelt_as(self, ours: Column, theirs: Column) -> Column:
        """Another table's classes, renamed and merged as these were."""
        fold: Callable[[str], str] = str.casefold if self.source and self.source.asked.merge_case else str
        renamed = self.renamed_classes.get(ours.name, {})
        if not renamed and fold is str:
            return theirs
        theirs = theirs.as_kind("category")
        spelling = {fold(level): level for level in ours.levels} | {fold(old): new for old, new in renamed.items()}
        return theirs.renamed({level: spelling.get(fold(level), level) for level in theirs.levels})
