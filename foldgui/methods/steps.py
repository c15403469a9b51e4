"""The shape of every step between a table and a model: filling gaps, scaling and folds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.registry import Named
from foldgui.base.settings import Settings
from foldgui.base.threads import in_parallel, row_spans
from foldgui.compute.pca import MOST_FOR_EIGH, Axes, principal_axes

MOST_UNEQUAL = 1.5  # the largest training class over the smallest; guessing then gets at most 60% of two classes
_SPARE_AXES = 10  # found at once in a wide table, so that the first moves of a slider need no more


@dataclass(frozen=True, eq=False)
class Training:
    """All that may be fitted on. No test row ever gets into one."""

    x: np.ndarray  # (rows, columns)
    y: np.ndarray | None = None  # (rows,) class codes as int32, or the numbers of a numeric target as float64
    n_classes: int = 0  # 0 for a numeric target, or none; some classes may have no row here
    names: tuple[str, ...] = ()  # of the columns
    categories: tuple[slice, ...] = ()  # before any step, the columns that are the indicators of one category
    _axes: list[Axes] = field(default_factory=list, init=False)

    @property
    def target(self) -> np.ndarray:
        assert self.y is not None  # made sure of by `needs_target`
        return self.y

    @property
    def is_imbalanced(self) -> bool:
        """Whether scores must be balanced: plain accuracy would reward never naming a small class."""
        if not self.n_classes:
            return False
        sizes = np.bincount(self.target)
        return bool(sizes.max() > MOST_UNEQUAL * sizes[sizes > 0].min())

    def axes(self, n_axes: int, progress: Progress = silent) -> Axes:
        """At least so many principal axes, as far as `x` has them. They are kept, as a slider asks again and again."""
        known = self._axes[-1] if self._axes else None
        if known is None or len(known.directions) < min(n_axes, *self.x.shape):
            all_come_free = self.x.shape[1] <= MOST_FOR_EIGH
            known = principal_axes(self.x, MOST_FOR_EIGH if all_come_free else max(n_axes, _SPARE_AXES), progress)
            self._axes[:] = [known]
        return known


@dataclass(frozen=True, eq=False, kw_only=True)
class Transform(ABC):
    """A fitted step."""

    names: tuple[str, ...]  # of the columns that come out
    notes: Notes = ()

    @abstractmethod
    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(rows, columns in) to (rows, columns out), for any rows."""

    def inverse(self, x: np.ndarray) -> np.ndarray:
        """(rows, columns out) back to (rows, columns in), as nearly as can be."""
        raise Problem("no_way_back", "This fold has no way back to the columns. Choose linear PCA for this.")

    @property
    @abstractmethod
    def numbers_stored(self) -> int:
        """How many numbers it takes to keep it."""


@dataclass(frozen=True, kw_only=True)
class Step(Settings, Named, ABC):
    """Frozen settings, so that a tuple of steps is the key of the space that they make."""

    needs_target: ClassVar[bool] = False
    is_invertible: ClassVar[bool] = True

    @abstractmethod
    def fit(self, training: Training, progress: Progress = silent) -> Transform: ...


def class_sums(training: Training, origin: np.ndarray) -> np.ndarray:
    """(classes, columns): the sum of each class's rows, measured from `origin` (columns,)."""
    classes = np.arange(training.n_classes)[:, None]

    def of_block(span: slice) -> np.ndarray:
        return (training.target[span] == classes).astype(np.float64) @ (training.x[span] - origin)

    return np.sum(list(in_parallel(of_block, row_spans(training.x.shape))), axis=0)


def clipped(asked: int, most: int, name: str, notes: list[Problem]) -> int:
    """`asked`, or as much as the data allow, with a note."""
    if asked > most:
        notes.append(
            Problem("clipped", "{name} lowered to {most:,}, the most that these data allow.", name=name, most=most)
        )
    return min(asked, most)
