"""The space in which an analysis works: a table after some steps, each fitted on the training rows alone."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import listing, tr
from foldgui.base.threads import serial_blas
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.matrix import TableMatrix, table_matrix
from foldgui.methods.folds import Fold, PcaFold, Projection
from foldgui.methods.preparing import baked, prepared
from foldgui.methods.scaling import Filling, Scaled, check_size, constant_columns
from foldgui.methods.steps import Step, Training, Transform

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Plane:
    """Two axes to draw a space in: its own if it has no more than two, else its first two components."""

    labels: tuple[str, str]
    n_columns: int
    projection: Projection | None
    xy: np.ndarray  # (rows, 2): the training rows, then the test rows

    def of(self, x: np.ndarray) -> np.ndarray:
        """(rows, columns) to (rows, 2)"""
        return _flattened(x, self.projection)

    def lifted(self, xy: np.ndarray) -> np.ndarray:
        """The points of the space, (rows, columns), that lie in the plane at `xy`."""
        if self.projection is None:
            return xy[:, : self.n_columns]
        return self.projection.inverse(xy[:, : len(self.projection.directions)])


def _flattened(x: np.ndarray, projection: Projection | None) -> np.ndarray:
    flat = projection.transform(x) if projection else x.astype(np.float64)
    return np.pad(flat, ((0, 0), (0, 2 - flat.shape[1])))


@dataclass(frozen=True, eq=False)
class Space:
    table: TableMatrix
    steps: tuple[Step, ...]
    parent: "Space | None"  # before the last step
    transform: Transform  # the last step, fitted; with no step, the filling of gaps
    x: np.ndarray  # (training rows, columns)
    test_x: np.ndarray
    _children: WeakValueDictionary[Step, "Space"] = field(default_factory=WeakValueDictionary)
    _memo: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def data(self) -> Dataset:
        return self.table.data

    @property
    def names(self) -> tuple[str, ...]:
        return self.transform.names

    @property
    def rows(self) -> np.ndarray:
        """The row numbers of `x`."""
        return self.table.rows

    @property
    def test_rows(self) -> np.ndarray:
        return self.table.test_rows

    @property
    def fair_test_indices(self) -> np.ndarray:
        """Of the test rows that no training row gives away, in `test_rows`."""
        return np.flatnonzero(~np.isin(self.test_rows, np.concatenate(self.data.related_test_rows)))

    @property
    def all_rows(self) -> np.ndarray:
        return np.concatenate([self.rows, self.test_rows])

    @property
    def target(self) -> Column:
        assert self.data.target is not None  # made sure of by `needs_target`
        return self.data.target

    @cached_property
    def training(self) -> Training:
        target = self.data.target
        categories = () if self.parent else self.table.categories
        if target is None or target.gaps[self.rows].any():
            return Training(self.x, names=self.names, categories=categories)
        return Training(self.x, self.truth(self.rows), len(target.levels), self.names, categories)

    @cached_property
    def is_imbalanced(self) -> bool:
        return self.training.is_imbalanced

    def truth(self, rows: np.ndarray) -> np.ndarray:
        """The target at some row numbers, in the types of `Training.y`."""
        return self.target.values[rows].astype(np.int32 if self.target.levels else np.float64)

    @property
    def fold(self) -> Fold | None:
        last = self.steps[-1] if self.steps else None
        return last if isinstance(last, Fold) else None

    @property
    def unfolded(self) -> "Space":
        """The space before any fold, whose columns are still those of the table."""
        return self.parent.unfolded if self.fold and self.parent else self

    @property
    def filled(self) -> "Space":
        """The space before any step."""
        return self.parent.filled if self.parent else self

    @property
    def is_scaled(self) -> bool:
        return isinstance(self.transform, Scaled) or (self.parent is not None and self.parent.is_scaled)

    @property
    def is_invertible(self) -> bool:
        return all(step.is_invertible for step in self.steps)

    @property
    def notes(self) -> Notes:
        """How it was scaled, then what became of the rows, then how it was folded."""
        if self.parent is None:
            return (*self.table.notes, *self.transform.notes)
        if self.fold is None:
            return (*self.transform.notes, *self.parent.notes)
        folded = Problem(
            "folded",
            "After a fold to {n} {n:component|components} ({kind}).",
            n=len(self.names),
            kind=tr(self.fold.title),
        )
        flattering = Problem(
            "supervised_fold",
            "That fold was fitted to the target, so a map parts the training rows better than new ones.",
        )
        return (*self.parent.notes, *self.transform.notes, folded, *([flattering] if self.fold.needs_target else []))

    def then(self, step: Step, progress: Progress = silent) -> "Space":
        """After one more step. It is kept for as long as somebody holds it, so a slider prepares nothing again."""
        child = self._children.get(step)
        if child is None:
            transform = step.fit(self.training, stage(progress, 0, 0.6))
            x = transform.transform(self.x, stage(progress, 0.6, 1))
            test_x = transform.transform(self.test_x, stage(progress, 1, 1))
            child = self._children[step] = Space(self.table, (*self.steps, step), self, transform, x, test_x)
        return child

    def vectors(self, indices: np.ndarray) -> np.ndarray:
        """Some rows by their indices in `all_rows`."""
        out = np.empty((len(indices), self.x.shape[1]), self.x.dtype)
        is_training = indices < len(self.x)
        out[is_training] = self.x[indices[is_training]]
        out[~is_training] = self.test_x[indices[~is_training] - len(self.x)]
        return out

    def index_of(self, row: int) -> int:
        """A row's index in `all_rows`."""
        indices = np.flatnonzero(self.all_rows == row)
        if not len(indices):
            raise Problem("no_such_row", "Row {n:,} does not take part. Choose another.", n=row + 1)
        return int(indices[0])

    def indices_of(self, rows: np.ndarray) -> np.ndarray:
        """The same for many rows, all of which take part."""
        indices = np.zeros(len(self.data), int)
        indices[self.all_rows] = np.arange(len(self.all_rows))
        return indices[rows]

    def matrix_of(self, other: Dataset) -> np.ndarray:
        """Every row of another table, after the steps as they were fitted."""
        return self.from_units(self.table.encoded(other))

    def from_units(self, values: np.ndarray) -> np.ndarray:
        """Rows in the table's units, (rows, columns of the table), into this space."""
        return self.transform.transform(self.parent.from_units(values) if self.parent else values)

    def to_units(self, x: np.ndarray) -> np.ndarray:
        before = self.transform.inverse(x)
        return self.parent.to_units(before) if self.parent else before

    def as_dataset(self, name: str, x: np.ndarray, y: np.ndarray | None) -> Dataset:
        """Rows of this space as a table, in the original columns and units."""
        return replace(self.table, data=self.baked).as_dataset(name, self.to_units(x), y)

    @cached_property
    def baked(self) -> Dataset:
        """The data in the units of `to_units`, which are the prepared ones."""
        return baked(self.table)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, kept with the space: for what depends on nothing else."""
        if key not in self._memo:
            self._memo[key] = make()
        return self._memo[key]

    def plane(self, progress: Progress = silent) -> Plane:
        return self.once(Plane, lambda: self._plane(progress))

    def _plane(self, progress: Progress) -> Plane:
        projection = None
        labels = (*self.names, "")
        if self.x.shape[1] > 2:
            projection = PcaFold(components=2).fit(self.training, progress)
            are_leading_components = self.fold and np.all(np.diff(self.x[:, :3].var(axis=0)) < -1e-9)
            labels = self.names if are_leading_components else ("PC1", "PC2")
        xy = np.concatenate([_flattened(self.x, projection), _flattened(self.test_x, projection)])
        return Plane((labels[0], labels[1]), self.x.shape[1], projection, xy)


_filled_spaces: WeakValueDictionary[tuple[Dataset, bool], Space] = WeakValueDictionary()


@serial_blas()
def space_of(data: Dataset, steps: Sequence[Step], progress: Progress = silent, *, needs_target: bool = False) -> Space:
    """With `needs_target`, rows without one take no part."""
    needs_target = needs_target or any(step.needs_target for step in steps)
    # Where the target has no gaps, all analyses share one space.
    is_plain = data.target is not None and not data.target.gaps.any()
    key = (data, needs_target and not is_plain)
    space = _filled_spaces.get(key)
    if space is None:
        table = table_matrix(data, needs_target=needs_target, progress=stage(progress, 0, 0))
        space = _filled_spaces[key] = _filled(prepared(table, stage(progress, 0, 0)))
    for done, step in enumerate(steps):
        space = space.then(step, stage(progress, done / len(steps), (done + 1) / len(steps)))
    return space


def _filled(table: TableMatrix) -> Space:
    filling = Filling(names=table.names, table=table)
    x = table.x
    test_x = table.test_x
    if table.has_gaps:
        x = filling.transform(x)
        test_x = filling.transform(test_x)
    else:  # which spares a pass over every cell
        check_size(x)
        check_size(test_x)
    if not table.data.image_shape and len(x) > 1 and len(constant := constant_columns(x)):
        names = listing(table.names[index] for index in constant)
        note = Problem("constant_columns", "Constant, so of no use: {names}.", names=names)
        filling = Filling(names=table.names, table=table, notes=(note,))
    return Space(table, (), None, filling, x, test_x)
