"""Filling gaps and scaling columns, a block of rows at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.threads import for_each, in_parallel, row_spans, serial_blas, spans
from foldgui.data.limits import MAX_VALUE


def constant_columns(x: np.ndarray) -> np.ndarray:
    """The places of the columns that hold one value."""
    places = np.arange(x.shape[1])
    for span in [slice(0, 32), *row_spans(x.shape)]:
        if len(places):
            places = places[(x[span][:, places] == x[0, places]).all(axis=0)]
    return places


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
    if max(np.max(x, where=np.isfinite(x), initial=0), -np.min(x, where=np.isfinite(x), initial=0)) > MAX_VALUE:
        raise Problem(
            "values_too_large", "Some values are beyond ±{limit:g}. Change their unit first.", limit=MAX_VALUE
        )


def _column_means(x: np.ndarray) -> np.ndarray:
    """The mean of each column's finite values; 0 if it has none."""
    present = np.isfinite(x)
    # Measured from a value of its own, a constant column's mean is that value exactly.
    origin = np.nan_to_num(x[present.argmax(axis=0), np.arange(x.shape[1])], nan=0, posinf=0, neginf=0)
    origin = origin.astype(np.float64)
    total = sum(np.sum(x[span] - origin, axis=0, where=present[span]) for span in row_spans(x.shape))
    return origin + total / np.maximum(present.sum(axis=0), 1)


def _mean_and_deviation(x: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """One pass that loses no precision far from the origin: blocks are centred, then pooled."""
    origin = x[0].astype(np.float64)

    def moments(span: slice) -> tuple[int, np.ndarray, np.ndarray]:
        block = x[span] - origin
        mean = np.ones(len(block)) @ block / len(block)
        block -= mean
        return len(block), mean, np.einsum("ij,ij->j", block, block)

    counts, means, squares = map(np.array, zip(*in_parallel(moments, row_spans(x.shape), progress)))
    mean = counts @ means / len(x)
    variance = (squares.sum(axis=0) + counts @ (means - mean) ** 2) / max(len(x) - 1, 1)
    return origin + mean, np.sqrt(variance)


@dataclass(frozen=True, eq=False)
class Scaling:
    """(x - centre) / spread, after gaps are filled with the training means."""

    train: np.ndarray
    centre: np.ndarray | None = None  # None: the values are left as they are
    spread: np.ndarray | None = None

    @staticmethod
    def fit(train: np.ndarray, method: str, has_gaps: bool, progress: Progress = silent) -> "Scaling":
        check_size(train)
        plain = Scaling(train)
        if method == "none":
            return plain
        x = plain.filled(train) if has_gaps else train
        if method == "standard":
            centre, spread = _mean_and_deviation(x, progress)
        else:
            centre = x.min(axis=0).astype(np.float64)
            spread = x.max(axis=0) - centre
        return Scaling(train, centre, np.where(spread > 0, spread, 1.0))

    @cached_property
    def _fill(self) -> np.ndarray:
        return _column_means(self.train)

    def filled(self, x: np.ndarray) -> np.ndarray:
        present = np.isfinite(x)
        return x if present.all() else np.where(present, x, self._fill)

    def apply(self, x: np.ndarray, progress: Progress = silent, *, complete: bool = False) -> np.ndarray:
        """`x` filled and scaled. `complete` promises that it has no gaps."""
        if x is not self.train:
            check_size(x)
        x = x if complete else self.filled(x)
        centre, spread = self.centre, self.spread
        if centre is None or spread is None:
            return x
        scaled = np.empty(x.shape)

        def scale(span: slice) -> None:
            np.subtract(x[span], centre, out=scaled[span])
            scaled[span] /= spread

        for_each(scale, row_spans(x.shape), progress)
        return scaled

    def undo(self, x: np.ndarray) -> np.ndarray:
        return x if self.centre is None or self.spread is None else x * self.spread + self.centre
