"""The space in which an analysis works: the data prepared, and perhaps folded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from foldgui.analyses.folds import LANDMARKS, Fold, KernelFold, LinearFold, scale_gamma
from foldgui.analyses.result import clipped
from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, tr
from foldgui.compute.pca import MOST_FOR_EIGH, Axes, principal_axes
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.prepare import Prepared, prepare

FOLD_KINDS = {"pca": mark("PCA"), "whiten": mark("PCA, whitened"), "kernel": mark("Kernel PCA")}


@dataclass(frozen=True, eq=False)
class Plane:
    """Two axes to draw a space in: its own if it has no more than two, else its first two components."""

    labels: tuple[str, str]
    columns: int
    axes: Axes | None
    xy: np.ndarray  # the training rows, then the test rows

    def of(self, x: np.ndarray) -> np.ndarray:
        flat = self.axes.project(x) if self.axes else x.astype(np.float64)
        return np.pad(flat, ((0, 0), (0, 2 - flat.shape[1])))

    def lifted(self, xy: np.ndarray) -> np.ndarray:
        """The points of the space that lie in the plane at `xy`."""
        return self.axes.restore(xy[:, : len(self.axes.directions)]) if self.axes else xy[:, : self.columns]


@dataclass(frozen=True, eq=False)
class Space:
    prepared: Prepared
    names: tuple[str, ...]
    x: np.ndarray  # (training rows, columns)
    test_x: np.ndarray
    fold: Fold | None
    notes: Notes
    _memo: dict[str, Any] = field(default_factory=dict)

    @property
    def data(self) -> Dataset:
        return self.prepared.data

    @property
    def rows(self) -> np.ndarray:
        """The row numbers of `x`."""
        return self.prepared.rows

    @property
    def test_rows(self) -> np.ndarray:
        return self.prepared.test_rows

    @property
    def all_rows(self) -> np.ndarray:
        return np.concatenate([self.rows, self.test_rows])

    @property
    def target(self) -> Column:
        assert self.data.target is not None  # made sure of by `needs_target`
        return self.data.target

    def vectors(self, places: np.ndarray) -> np.ndarray:
        """Some rows by their places in `all_rows`."""
        out = np.empty((len(places), self.x.shape[1]), self.x.dtype)
        train = places < len(self.x)
        out[train], out[~train] = self.x[places[train]], self.test_x[places[~train] - len(self.x)]
        return out

    def matrix_of(self, other: Dataset) -> np.ndarray:
        """Every row of another table, prepared and folded as the training rows were."""
        return self._folded(self.prepared.matrix_of(other))

    def from_units(self, values: np.ndarray) -> np.ndarray:
        return self._folded(self.prepared.scaling.apply(values))

    def to_units(self, x: np.ndarray) -> np.ndarray:
        return self.prepared.scaling.undo(self.fold.restore(x) if self.fold else x)

    def _folded(self, x: np.ndarray) -> np.ndarray:
        return self.fold.project(x) if self.fold else x

    def axes(self, count: int, progress: Progress = silent) -> Axes:
        """At least `count` principal axes, as far as the data have them."""
        known: Axes | None = self._memo.get("axes")
        if known is None or len(known.directions) < min(count, *self.x.shape):
            spare = MOST_FOR_EIGH if self.x.shape[1] <= MOST_FOR_EIGH else max(count, 10)
            known = self._memo["axes"] = principal_axes(self.x, spare, progress)
        return known

    def plane(self, progress: Progress = silent) -> Plane:
        if "plane" not in self._memo:
            axes = None if self.x.shape[1] <= 2 else LinearFold.of(self.axes(2, progress), 2).axes
            if axes is None or (self.fold and np.all(np.diff(self.x[:, :3].var(axis=0)) < -1e-9)):
                labels = (*self.names, "")[:2] if axes is None else self.names[:2]
            else:
                labels = ("PC1", "PC2")
            plane = Plane((labels[0], labels[1]), self.x.shape[1], axes, self.x)
            self._memo["plane"] = replace(plane, xy=np.concatenate([plane.of(self.x), plane.of(self.test_x)]))
        return self._memo["plane"]

    def folded(self, count: int, kind: str, gamma: float | None = None, progress: Progress = silent) -> "Space":
        """This space after a fold to `count` components."""
        notes = list(self.notes)
        fold: Fold
        if kind == "kernel":
            count = clipped(count, min(len(self.x), LANDMARKS), tr("Components"), notes)
            gamma = gamma or self.data.hints.get("gamma") or scale_gamma(self.x)
            fold = KernelFold.fit(self.x, count, gamma, stage(progress, 0, 0.3))
            if len(self.x) > LANDMARKS:
                notes.append(Problem("landmarks", "Kernel PCA fitted on {n:,} landmark rows.", n=LANDMARKS))
        else:
            count = clipped(count, min(self.x.shape), tr("Components"), notes)
            fold = LinearFold.of(self.axes(count, stage(progress, 0, 0.7)), count, kind == "whiten")
        names = tuple(f"{'KPC' if kind == 'kernel' else 'PC'}{place + 1}" for place in range(count))
        x, test_x = fold.project(self.x, stage(progress, 0.7, 1)), fold.project(self.test_x, stage(progress, 1, 1))
        return Space(self.prepared, names, x, test_x, fold, tuple(notes))

    def splits(self, folds: int, seed: int) -> Iterator[tuple[np.ndarray, Dataset]]:
        """For each validation fold: its places in `rows`, and the data with just those as test rows."""
        numbers = self.prepared.units.fold_numbers(folds, seed)
        outside = np.ones(len(self.data), bool)
        outside[self.rows] = False
        for number in range(numbers.max() + 1):
            test = np.zeros(len(self.data), bool)
            test[self.rows[numbers == number]] = True
            yield np.flatnonzero(numbers == number), replace(self.data, test=test, left_out=outside, gap_rule="fill")


# Held only as long as some result holds the space, so a slider does not prepare the data again.
_spaces: WeakValueDictionary[tuple[Any, ...], Space] = WeakValueDictionary()


@dataclass(frozen=True, kw_only=True)
class OnData(Settings):
    """An analysis of a data set."""

    scale: str = setting(
        "auto",
        mark("Scaling"),
        mark("Automatic standardises tables and leaves images alone. It is fitted on the training rows."),
        choices={
            "auto": mark("Automatic"),
            "standard": mark("Standardise"),
            "range": mark("Range 0 to 1"),
            "none": mark("None"),
        },
    )

    def space(self, data: Dataset, progress: Progress = silent, *, needs_target: bool = False) -> Space:
        if not isinstance(data, Dataset):
            raise Problem("not_a_dataset", "Give a data set from foldgui.load or Dataset.from_arrays.")
        # Where the target has no gaps and no ID could group rows, all analyses share one space.
        plain = data.target is not None and not data.target.gaps.any() and not data.ids
        key = (id(data), self.scale, needs_target and not plain)
        if (space := _spaces.get(key)) is None:
            prepared = prepare(data, self.scale, needs_target=needs_target, progress=progress)
            space = _spaces[key] = Space(prepared, prepared.names, prepared.x, prepared.test_x, None, prepared.notes)
        return space


@dataclass(frozen=True, kw_only=True)
class Folding(Settings):
    fold: int | None = setting(
        None,
        mark("After a fold to"),
        mark("Work on so many components instead of the columns. The fold is fitted on the training rows."),
        low=1,
        high=1000,
        unset=mark("No fold"),
    )
    fold_kind: str = setting(
        "pca",
        mark("Kind of fold"),
        mark("Whitening gives every component the same variance; kernel PCA bends the space."),
        choices=FOLD_KINDS,
        when=lambda self: self.fold is not None,
    )


@dataclass(frozen=True, kw_only=True)
class AfterFold(Folding, OnData):
    """An analysis that can work after a fold."""

    def space(self, data: Dataset, progress: Progress = silent, *, needs_target: bool = False) -> Space:
        plain = super().space(data, stage(progress, 0, 0.2 if self.fold else 1), needs_target=needs_target)
        if self.fold is None:
            return plain
        key = (id(plain), self.fold, self.fold_kind)
        if (space := _spaces.get(key)) is None:
            space = plain.folded(self.fold, self.fold_kind, progress=stage(progress, 0.2, 1))
            note = Problem(
                "folded",
                "After a fold to {n} {n:component|components} ({kind}).",
                n=len(space.names),
                kind=tr(FOLD_KINDS[self.fold_kind]),
            )
            space = _spaces[key] = replace(space, notes=(*space.notes, note), _memo={"unfolded": plain})
        return space


def with_test_rows(data: Dataset, seed: int, share: float = 0.25) -> tuple[Dataset, list[Problem]]:
    """For analyses that need real rows to judge by: the data's own test rows, or else a seeded share."""
    if (data.test & ~data.left_out).any():
        return data, []
    data = data.with_split(share, seed)
    if not data.test.any():
        raise Problem("too_few_rows", "There are too few rows to hold some out.")
    return data, [Problem("held_out", "{n:,} {n:row|rows} held out for testing.", n=int(data.test.sum()))]


def device_setting() -> Any:
    return setting(
        "cpu",
        mark("Device"),
        mark("CUDA needs an NVIDIA card and a CUDA build of torch."),
        choices={"cpu": mark("CPU"), "cuda": mark("CUDA")},
    )


def gamma_setting(when: Callable[[Any], bool]) -> Any:
    return setting(
        None,
        mark("Gamma"),
        mark("How quickly likeness falls with distance. Automatic is 1 / (columns × variance)."),
        low=1e-12,
        high=1e12,
        slider=(1e-3, 1e2),
        log=True,
        when=when,
    )
