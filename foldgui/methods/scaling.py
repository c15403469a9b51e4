"""The steps that fill gaps and scale columns, a block of rows at a time."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.registry import Registry
from foldgui.base.text import mark
from foldgui.base.threads import for_each, in_parallel, row_spans, serial_blas, spans
from foldgui.data.limits import MAX_VALUE
from foldgui.data.matrix import TableMatrix
from foldgui.methods.steps import Step, Training, Transform

SCALINGS = Registry[Step]()


@dataclass(frozen=True, eq=False, kw_only=True)
class Filling(Transform):
    """Gaps become the training means, or low values. These are found when the first gap is met, as most have none."""

    table: TableMatrix

    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        check_size(x)
        present = np.isfinite(x)
        return x if present.all() else np.where(present, x, self.fills)

    def inverse(self, x: np.ndarray) -> np.ndarray:
        return x

    @property
    def numbers_stored(self) -> int:
        return len(self.names)

    @cached_property
    def fills(self) -> np.ndarray:
        low = self.table.low_fills()
        return np.where(np.isnan(low), self._means(), low)

    def _means(self) -> np.ndarray:
        """Of each column's finite values, (columns,); 0 if it has none."""
        x = self.table.x
        present = np.isfinite(x)
        # Measured from a value of its own, a constant column's mean is that value exactly.
        first = x[present.argmax(axis=0), np.arange(x.shape[1])]
        origin = np.nan_to_num(first, nan=0, posinf=0, neginf=0).astype(np.float64)
        total = sum(np.sum(x[span] - origin, axis=0, where=present[span]) for span in row_spans(x.shape))
        return origin + total / np.maximum(present.sum(axis=0), 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Unchanged(Transform):
    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return x

    def inverse(self, x: np.ndarray) -> np.ndarray:
        return x

    @property
    def numbers_stored(self) -> int:
        return 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Scaled(Transform):
    """(x - centre) / spread"""

    centre: np.ndarray  # (columns,)
    spread: np.ndarray

    @staticmethod
    def of(training: Training, centre: np.ndarray, spread: np.ndarray, note: Problem) -> "Scaled":
        """A constant column is only shifted."""
        return Scaled(names=training.names, notes=(note,), centre=centre, spread=np.where(spread > 0, spread, 1.0))

    def transform(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        scaled = np.empty(x.shape)

        def scale(span: slice) -> None:
            np.subtract(x[span], self.centre, out=scaled[span])
            scaled[span] /= self.spread

        for_each(scale, row_spans(x.shape), progress)
        return scaled

    def inverse(self, x: np.ndarray) -> np.ndarray:
        return x * self.spread + self.centre

    @property
    def numbers_stored(self) -> int:
        return self.centre.size + self.spread.size


@SCALINGS.add
@dataclass(frozen=True, kw_only=True)
class Standardise(Step):
    """The standard deviation has the divisor n - 1. A category's indicators have a variance of 1 in all."""

    name = "standard"
    title = mark("Standardise")

    def fit(self, training: Training, progress: Progress = silent) -> Scaled:
        mean, deviation = _mean_and_deviation(training.x, progress)
        for indicators in training.categories:
            deviation[indicators] = np.linalg.norm(deviation[indicators])
        return Scaled.of(training, mean, deviation, Problem("scale_standard", "Standardised."))


@dataclass(frozen=True, kw_only=True)
class StandardiseMixed(Standardise):
    """For PCA, an indicator is divided by the root of its share. That makes it FAMD, or on categories alone MCA."""

    def fit(self, training: Training, progress: Progress = silent) -> Scaled:
        mean, deviation = _mean_and_deviation(training.x, progress)
        n_rows = len(training.x)
        for indicators in training.categories:
            deviation[indicators] = np.sqrt(mean[indicators].clip(0) * n_rows / max(n_rows - 1, 1))
        if sum(indicators.stop - indicators.start for indicators in training.categories) == len(mean):
            note = Problem("scale_mca", "On categories alone, this is multiple correspondence analysis (MCA).")
        else:
            note = Problem("scale_famd", "On numbers and categories, this is factor analysis of mixed data (FAMD).")
        return Scaled.of(training, mean, deviation, note)


@SCALINGS.add
@dataclass(frozen=True, kw_only=True)
class Pareto(Step):
    """By the root of the standard deviation, so that large peaks still count for more, but less so."""

    name = "pareto"
    title = mark("Pareto")

    def fit(self, training: Training, progress: Progress = silent) -> Scaled:
        standard = Standardise().fit(training, progress)
        return Scaled.of(training, standard.centre, np.sqrt(standard.spread), Problem("scale_pareto", "Pareto scaled."))


@SCALINGS.add
@dataclass(frozen=True, kw_only=True)
class ScaleToRange(Step):
    name = "range"
    title = mark("Range 0 to 1")

    def fit(self, training: Training, progress: Progress = silent) -> Scaled:
        lowest = training.x.min(axis=0).astype(np.float64)
        spread = training.x.max(axis=0) - lowest
        for indicators in training.categories:
            spread[indicators] = np.sqrt(2)  # two levels differ in two indicators, and are then 1 apart
        return Scaled.of(training, lowest, spread, Problem("scale_range", "Scaled to the range 0 to 1."))


@SCALINGS.add
@dataclass(frozen=True, kw_only=True)
class NoScaling(Step):
    name = "none"
    title = mark("None")

    def fit(self, training: Training, progress: Progress = silent) -> Unchanged:
        return Unchanged(names=training.names, notes=(Problem("scale_none", "Not scaled."),))


def constant_columns(x: np.ndarray) -> np.ndarray:
    """The indices of the columns of `x` (rows, columns) that hold one value."""
    indices = np.arange(x.shape[1])
    for span in [slice(0, 32), *row_spans(x.shape)]:  # a few rows rule out nearly all
        if len(indices):
            indices = indices[(x[span][:, indices] == x[0, indices]).all(axis=0)]
    return indices


@serial_blas()
def check_size(x: np.ndarray) -> None:
    """Refuse values whose squares overflow."""
    if x.dtype != np.float64 or x.size == 0:
        return
    flat = x.ravel(order="K")  # a view, unless the columns were picked from a wider block

    def is_small(span: slice) -> bool:
        with np.errstate(over="ignore", invalid="ignore"):
            return bool(flat[span] @ flat[span] < MAX_VALUE**2)

    if all(list(in_parallel(is_small, spans(x.size, 2**22)))):
        return
    present = np.isfinite(x)
    if max(np.max(x, where=present, initial=0), -np.min(x, where=present, initial=0)) > MAX_VALUE:
        raise Problem(
            "values_too_large", "Some values are beyond ±{limit:g}. Change their unit first.", limit=MAX_VALUE
        )


class _Moments(NamedTuple):
    n_rows: int
    mean: np.ndarray
    squares: np.ndarray  # summed about that mean


def _mean_and_deviation(x: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Each (columns,). One pass that loses no precision far from the origin: blocks are centred, then pooled."""
    origin = x[0].astype(np.float64)

    def moments(span: slice) -> _Moments:
        block = x[span] - origin
        mean = np.ones(len(block)) @ block / len(block)
        block -= mean
        return _Moments(len(block), mean, np.einsum("ij,ij->j", block, block))

    counts, means, squares = map(np.array, zip(*in_parallel(moments, row_spans(x.shape), progress)))
    mean = counts @ means / len(x)
    variance = (squares.sum(axis=0) + counts @ (means - mean) ** 2) / max(len(x) - 1, 1)
    return origin + mean, np.sqrt(variance)
