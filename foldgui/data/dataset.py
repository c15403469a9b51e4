"""The frozen table that every analysis starts from."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.text import brief, listing, mark
from foldgui.data import arrays, editing, gap_codes, name_parts
from foldgui.data.annotations import annotations
from foldgui.data.column import Column, Kind, Role, free_name, number_matrix
from foldgui.data.doubts import QUESTIONS, Doubt
from foldgui.data.gap_codes import GapCodes
from foldgui.data.keys import On
from foldgui.data.naming import respellings
from foldgui.data.options import Source
from foldgui.data.preparation import Preparation, preparations_of
from foldgui.data.relations import BY_COLUMN, GROUPINGS, Grouping, RelatedRows, Relations, relations_of
from foldgui.data.spectra import positions_of

GAP_RULES = {
    "auto": mark("Automatic"),
    "drop": mark("Leave those rows out"),
    "fill": mark("Fill with the mean"),
    "half-minimum": mark("Fill with half the least value"),
    "zero": mark("Fill with 0"),
}
SCALES = ("standard", "pareto", "range", "none")
OWN_CLASSES = mark("My classes")  # the column that classes are made in, unless another is named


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
    preprocessing: tuple[Preparation, ...] = ()
    grouping: Grouping = Grouping()
    dismissed_ids: tuple[str, ...] = ()  # the names of columns that the user does not want rows grouped by
    found_columns: tuple[str, ...] = ()  # the names of those whose classes were found in the features, as clusters are
    # Rows that are left out of the fitting, and still scored in validation.
    odd_rows: tuple[int, ...] = ()  # for their features
    doubted_rows: tuple[int, ...] = ()  # for their target, so that each part of a validation must pick its own
    notes: Notes = ()  # what reading the file found
    doubts: tuple[Doubt, ...] = ()  # about how it was read, until the user settles them
    defaults: Defaults = Defaults()
    # For each column, the old name of a class and its new one, so that a second file is renamed alike.
    renamed_classes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    gap_codes: GapCodes = field(default_factory=dict)  # the numbers that a second file's gaps are written as
    is_sample: bool = False  # one of the built-in ones
    is_painted: bool = False
    is_derived: bool = False  # its training rows were generated or picked by a model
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

    @property
    def questions(self) -> Notes:
        """One for each doubt, in the order in which to ask them."""
        return tuple(doubt.question() for kind in QUESTIONS for doubt in self.doubts if doubt.kind == kind)

    def dismissing(self, kind: str) -> "Dataset":
        """The guess stands, and the first question of this kind is not asked again."""
        first = next((doubt for doubt in self.doubts if doubt.kind == kind), None)
        return replace(self, doubts=tuple(doubt for doubt in self.doubts if doubt is not first))

    def _settling(self, kind: str, is_settled: Callable[[Doubt], bool] = lambda _: True) -> "Dataset":
        return replace(self, doubts=tuple(d for d in self.doubts if d.kind != kind or not is_settled(d)))

    @property
    def row_names(self) -> Column | None:
        """The ID that users know the rows by."""
        return min(self.ids, key=lambda column: column.kind == "number", default=None)

    def row_name(self, row: int) -> str:
        """What users call a row: its ID, or else its number from 1."""
        names = self.row_names
        return (names.text(row) if names else "") or str(row + 1)

    def _is_pixel(self, column: Column) -> bool:
        return self.image_shape is not None and column.block.shape[1] == math.prod(self.image_shape)

    def taken(self, rows: np.ndarray) -> "Dataset":
        """Just these rows, as a table of their own."""
        blocks = {id(column.block): column.block for column in self.columns}
        blocks = {key: block[rows] for key, block in blocks.items()}
        columns = tuple(replace(column, block=blocks[id(column.block)]) for column in self.columns)
        return replace(
            self,
            columns=columns,
            test=self.test[rows],
            left_out=self.left_out[rows],
            odd_rows=tuple(np.flatnonzero(np.isin(rows, self.odd_rows)).tolist()),
            doubted_rows=tuple(np.flatnonzero(np.isin(rows, self.doubted_rows)).tolist()),
        )

    def with_columns(self, changed: Iterable[Column]) -> "Dataset":
        """Each given column replaces the one of its name, or is added at the end."""
        return replace(self, columns=tuple((self._by_name | {c.name: c for c in changed}).values()))

    def with_added(self, name: str, rows: np.ndarray, values: np.ndarray, kind: Kind = "number") -> "Dataset":
        """A new, ignored column with `values` at `rows`. A name that is taken gets a number.

        A category that is added so comes of an analysis, and is one of the `found_columns`.
        """
        whole = np.full(len(self), np.nan)
        whole[rows] = values
        column = Column.of_values(free_name(name, self._by_name), whole).as_kind(kind)
        return self.with_columns([column])._marking_found(column.name, kind == "category")

    def _marking_found(self, name: str, is_found: bool) -> "Dataset":
        others = tuple(other for other in self.found_columns if other != name)
        return replace(self, found_columns=(*others, name) if is_found else others)

    def with_role(self, names: Iterable[str], role: Role) -> "Dataset":
        """There is one target at most: the old one is ignored, unless it was numbers and only a doubtful guess."""
        changed = [self.column(name).as_role(role) for name in names]
        if role == "target" and len(changed) > 1:
            raise Problem("many_targets", "Only one column can be the target.")
        if role == "target" and self.target:
            old = self.target.as_role("ignored")
            was_a_guess = old.kind == "number" and any(doubt.kind == "target" for doubt in self.doubts)
            changed.insert(0, old.as_role("feature") if was_a_guess else old)
        # Ignoring an ID says that its rows are independent, which the data must not overrule.
        dismissed = [c.name for c in self.ids if role == "ignored" and any(c.name == new.name for new in changed)]
        data = replace(self.with_columns(changed), dismissed_ids=(*self.dismissed_ids, *dismissed))
        return data if role != "target" and data.target is self.target else data._settling("target")

    def without_target(self) -> "Dataset":
        """A target that was numbers goes back among the features, unless they are pixels. Any other is ignored."""
        data = self._settling("target")
        if self.target is None:
            return data
        is_measured = self.target.as_role("ignored").kind == "number" and self.image_shape is None
        return data.with_role([self.target.name], "feature" if is_measured else "ignored")

    def _with_first_target(self, name: str | None) -> "Dataset":
        return self if self.target or name is None else self.with_role([name], "target")

    def with_annotations(self, other: "Dataset", on: On = None) -> "Dataset":
        """The columns of `other`, matched by the ID column `on`: a name, a pair of names, or None to find it.

        They are ignored until they get a role, but its target is taken if there is none. The new `notes` say which
        rows found no match.
        """
        found = annotations(self.columns, other.columns, on, other.name)
        data = replace(self.with_columns(found.columns), notes=found.before(self.notes))
        return data._with_first_target(found.target)

    def with_class(self, rows: Any, name: str, column: str = OWN_CLASSES) -> "Dataset":
        """The `rows` become the class `name` of a column. A new column is the target if there is none."""
        numbers = np.flatnonzero(self._mask(rows))
        label = editing.as_label(name)
        if not len(numbers) or not label.strip():
            raise Problem("bad_setting", "A class needs a name, and at least one row.")
        classes = editing.with_label(self._column_for_classes(column), numbers, label)
        return self._with_classes(classes)._marking_found(column, True)

    def with_class_from_names(self, part: name_parts.Part = name_parts.STEM, column: str = OWN_CLASSES) -> "Dataset":
        """A column of classes from a `part` of each row's ID. A new column is the target if there is none.

        "stem" is all but the number at the end, "letters" the first letters, and 0, 1 or -1 a piece between marks
        such as _ and -.
        """
        if self.row_names is None:
            raise Problem("no_row_names", "The rows have no names. Give the column that names them the role ID.")
        classes = name_parts.classes_from(self.row_names, part)
        classes = replace(classes, name=column, role=self._column_for_classes(column).role)
        return self._with_classes(classes)._marking_found(column, False)

    def _column_for_classes(self, name: str) -> Column:
        if not name.strip():
            raise Problem("bad_setting", "The column needs a name.")
        if not self.has(name):
            return Column.of_codes(name, np.full(len(self), -1), ())
        if self.column(name).kind != "category" or self.column(name) is self.row_names:
            raise Problem("not_classes", "{name} is not a column of classes. Choose another name.", name=brief(name))
        return self.column(name)

    def _with_classes(self, column: Column) -> "Dataset":
        return self.with_columns([column])._with_first_target(None if self.has(column.name) else column.name)

    def with_cell(self, row: int, name: str, value: editing.Cell) -> "Dataset":
        """One cell gets a number or a class. None or "" makes it a gap."""
        self._mask(row)  # which refuses a row that is not there
        column = self.column(name)
        data = self.with_columns(editing.with_cell(self.columns, column, row, value, self._is_pixel(column)))
        levels = data.column(name).levels
        return data._settling("spellings", lambda d: name in d.columns and set(d.values[::2]).isdisjoint(levels))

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

    def with_log(self, names: Iterable[str], on: bool = True, shift: float = 0.0) -> "Dataset":
        """Analyses will see log10(x + shift). A zero then counts as half the least positive training value."""
        return self.with_columns([self.column(name).logged(on, shift) for name in names])

    def with_renamed(self, name: str, classes: Mapping[str, str]) -> "Dataset":
        """The column's classes under new names; equal names merge, and "" makes a gap. Test and new rows follow."""
        data = self.with_columns([self.column(name).renamed(classes)])._remembering({name: classes})
        return data._settling("spellings", lambda doubt: name in doubt.columns)

    def _remembering(self, renamings: Mapping[str, Mapping[str, str]]) -> "Dataset":
        known = dict(self.renamed_classes)
        for name, classes in renamings.items():
            known[name] = {**classes, **{old: classes.get(new, new) for old, new in known.get(name, {}).items()}}
        return replace(self, renamed_classes=known)

    def with_gap_code(self, names: Iterable[str], code: float | str) -> "Dataset":
        """In these columns `code`, such as 9999 or "unknown", stands for a gap. Test and new rows follow."""
        columns = [self.column(name) for name in names]
        gap_codes.check(columns, code)
        blanked = gap_codes.blanked(columns, code)
        for column in blanked:
            if self._is_pixel(self.column(column.name)):
                raise editing.pixel_refusal(self.column(column.name))
        codes = gap_codes.recorded(self.gap_codes, columns, code, self.renamed_classes)
        data = replace(self.with_columns(blanked), gap_codes=codes)._remembering(gap_codes.renamings(columns, code))
        return data._settling("gap_code", lambda doubt: gap_codes.is_code(doubt.values[0], code))

    def with_gap_rule(self, rule: str) -> "Dataset":
        """What to do with rows that have gaps: "auto", "drop", or fill them by "fill", "half-minimum" or "zero"."""
        if rule not in GAP_RULES:
            raise Problem("bad_setting", "The rule for gaps must be auto, drop, fill, half-minimum or zero.")
        return replace(self, gap_rule=rule)._settling("blanks")

    def with_preprocessing(self, steps: Iterable[Any]) -> "Dataset":
        """These steps take the place of any before, such as ["snv", ("derivative", {"order": 2, "window": 17})]."""
        return replace(self, preprocessing=preparations_of(steps))

    def with_scaling(self, scale: str) -> "Dataset":
        """What the automatic scaling is, for every analysis."""
        if scale not in SCALES:
            raise Problem("bad_setting", "“{name}” is not one of {names}.", name=scale, names=listing(SCALES))
        return replace(self, defaults=self.defaults._replace(scale=scale))

    @property
    def scale(self) -> str:
        """What the automatic scaling comes to."""
        return self.defaults.scale or ("none" if self.image_shape else "standard")

    @cached_property
    def positions(self) -> np.ndarray | None:
        """Of the features, if they are the points of a curve such as a spectrum."""
        return None if self.image_shape else positions_of(self.features)

    def with_grouping(self, how: str, column: str = "") -> "Dataset":
        """Which rows stay together in every split: "auto", "none", "copies", or by a "column" or blocks of "time"."""
        if how not in GROUPINGS:
            raise Problem("bad_setting", "“{name}” is not one of {names}.", name=how, names=listing(GROUPINGS, 5))
        return replace(self, grouping=Grouping(how, self.column(column).name if how in BY_COLUMN else ""))

    def leaving_out(self, rows: Any, out: bool = True) -> "Dataset":
        """Leave out `rows` (row numbers or a mask), or bring them back."""
        is_named = self._mask(rows)
        return replace(
            self,
            left_out=np.where(is_named, out, self.left_out),
            odd_rows=tuple(row for row in self.odd_rows if not is_named[row]),
            doubted_rows=tuple(row for row in self.doubted_rows if not is_named[row]),
        )

    def setting_aside(self, rows: Any, by_target: bool = False) -> "Dataset":
        """Training `rows` leave the fitting, and are still scored. `by_target` says that it picked them out."""
        numbers = np.flatnonzero(self._mask(rows) & ~self.test & ~self.left_out).tolist()
        data = self.leaving_out(numbers)
        if by_target:
            return replace(data, doubted_rows=(*data.doubted_rows, *numbers))
        return replace(data, odd_rows=(*data.odd_rows, *numbers))

    def _mask(self, rows: Any) -> np.ndarray:
        mask = np.zeros(len(self), bool)
        try:
            mask[rows] = True
        except IndexError:
            raise Problem("no_such_row", "Rows are numbered from 0 to {last:,}.", last=len(self) - 1) from None
        return mask

    def with_split(self, share: float = 0.25, seed: int = 0) -> "Dataset":
        """A seeded `share` of the rows, the same from each class, become the test rows.

        Rows that were set aside by their target come back, as the new test rows helped to pick them.
        """
        if not 0 <= share < 1:
            raise Problem("bad_setting", "The share of test rows must be at least 0 and less than 1.")
        self.require_real_rows()
        data = replace(self, test=np.zeros(len(self), bool))
        if share == 0:
            return data
        data = data.leaving_out(list(self.doubted_rows), False)
        rows = np.flatnonzero(~data.left_out | data._mask(list(data.odd_rows)))
        test = data._mask(rows[data.relations.groups(rows).held_out(share, seed)])
        return replace(data.leaving_out(test, False), test=test)

    def with_test_rows(self, rows: Any) -> "Dataset":
        """These `rows` become the only test rows. As in `with_split`, those that were left out by choice stay out."""
        self.require_real_rows()
        data = replace(self, test=np.zeros(len(self), bool))
        chosen = self._mask(rows)
        if not chosen.any():
            return data
        data = data.leaving_out(list(self.doubted_rows), False)
        test = chosen & (~data.left_out | data._mask(list(data.odd_rows)))
        if not test.any():
            raise Problem("no_rows", "These rows are all left out. Bring them back first.")
        if np.all(test | data.left_out):
            raise Problem("no_rows", "That would leave no training rows.")
        return replace(data.leaving_out(test, False), test=test)

    def require_real_rows(self) -> None:
        """Before training rows are held out to be scored."""
        if self.is_derived:
            raise Problem(
                "derived_rows",
                "These training rows were made or picked by a model, so scoring on them would flatter. "
                "Only real test rows can score them.",
            )

    @cached_property
    def relations(self) -> Relations:
        """As the training rows show them. Only in a file may a feature be a subject's number."""
        rows = np.flatnonzero(~self.left_out & ~self.test)
        suspects_features = self.source is not None and self.image_shape is None
        columns = [c for c in self.columns if c.role != "ignored" or c.name not in self.dismissed_ids]
        return relations_of(self.columns if self.grouping.column else columns, rows, self.grouping, suspects_features)

    @cached_property
    def related_test_rows(self) -> RelatedRows:
        is_used = ~self.left_out & ~self.target.gaps if self.target else ~self.left_out
        return self.relations.related(np.flatnonzero(is_used & ~self.test), np.flatnonzero(is_used & self.test))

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
        if names := respellings(self._by_name, other._by_name):
            other = replace(other, columns=tuple(replace(c, name=names.get(c.name, c.name)) for c in other.columns))
        if self.gap_codes:
            other = other.with_columns(gap_codes.followed(other.columns, self.gap_codes))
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
        worded = [c for c in self.columns if c.kind == "category" or (c.levels and c.name in self.renamed_classes)]
        shared = [c for c in worded if other.has(c.name)]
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
