"""The dual of an SVM of any size, by decomposition: `smo` improves one working set of rows after another.

Two classes and a regression are one problem: the least w·Kw / 2 - w·y + ε Σ|w|, for w between `low` and `high` with
Σw = 0. For classes, y is ±1 and ε is 0. The residuals are y - Kw. The negative gradient is the residual less ε where
w is positive, and plus ε where it is negative. In a pass over a working set each w keeps to one side of 0, so
`smo` never meets that kink, and a regression has one unknown for each row, where LIBSVM has two.

The gap is the greatest negative gradient of a row that can rise, less the least of a row that can fall. The dual is
solved when it is within the tolerance.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import CORES, for_each, row_spans
from foldgui.compute.svm import smo
from foldgui.compute.svm.kernels import Gram, Packed
from foldgui.compute.svm.row_cache import BLOCK_ENTRIES, RowCache

TOLERANCE = 1e-3  # LIBSVM's
INNER_SHARE = 0.9  # of the tolerance, for a working set, so that rounding does not call for another round
GAP_SHARE = 0.02  # of the whole gap: a working set is solved no further, as the other rows will move it again
CACHE_BYTES = 768 * 2**20  # for all class pairs that run at once
NEWCOMERS = 256  # rows that join the working set in a round
MOST_WORKING = 2048  # rows, whose kernel then takes 32 MB
WHOLE_WORK = 1e8  # multiplications, about, up to which an easy problem is one working set
ENTRY_OVERHEAD = 16  # the fixed cost of a kernel entry in that count
MOST_PASSES = 20  # over a working set, between which rows change sides; a regression seldom takes ten
IDLE_ROUNDS = 60  # rounds without a gain beyond rounding, after which the solver gives up


@dataclass(frozen=True, eq=False)
class Dual:
    """All arrays have the shape (rows,)."""

    y: np.ndarray
    low: np.ndarray
    high: np.ndarray
    epsilon: float = 0.0

    @staticmethod
    def of_classes(signs: np.ndarray, c: np.ndarray) -> "Dual":
        """`signs` are ±1, and `c` bounds each row's α. Then w is y·α."""
        return Dual(signs, np.where(signs > 0, 0.0, -c), np.where(signs > 0, c, 0.0))

    @staticmethod
    def of_numbers(y: np.ndarray, c: float, epsilon: float) -> "Dual":
        """Then w is α - α*."""
        return Dual(y, np.full(len(y), -c, np.float64), np.full(len(y), c, np.float64), epsilon)

    def __getitem__(self, which: np.ndarray) -> "Dual":
        return Dual(self.y[which], self.low[which], self.high[which], self.epsilon)

    def objective(self, w: np.ndarray, residuals: np.ndarray) -> float:
        """Kw is y less the residuals."""
        return float(self.epsilon * np.abs(w).sum() - w @ (self.y + residuals) / 2)


@dataclass(frozen=True, eq=False)
class Solution:
    weights: np.ndarray  # (rows,) w
    bias: float
    objective: float
    converged: bool


class _Slopes(NamedTuple):
    """How far some weights are from the optimum."""

    rising: np.ndarray  # (rows,) the negative gradient on the way up; -∞ where a row cannot rise
    falling: np.ndarray  # (rows,) and on the way down; ∞ where it cannot fall
    free: np.ndarray  # (rows,) a mask of those that are neither at a bound nor at the kink
    gap: float

    @staticmethod
    def at(dual: Dual, w: np.ndarray, residuals: np.ndarray) -> "_Slopes":
        can_rise = w < dual.high
        can_fall = w > dual.low
        free = can_rise & can_fall
        upwards = residuals
        downwards = residuals
        if dual.epsilon:
            upwards = residuals - np.where(w >= 0, dual.epsilon, -dual.epsilon)
            downwards = residuals - np.where(w > 0, dual.epsilon, -dual.epsilon)
            free &= w != 0
        rising = np.where(can_rise, upwards, -np.inf)
        falling = np.where(can_fall, downwards, np.inf)
        return _Slopes(rising, falling, free, rising.max() - falling.min())

    @property
    def bias(self) -> float:
        """Each free row lies on its margin. With none, any bias between the two sides will do, as in LIBSVM."""
        if self.free.any():
            return float(self.rising[self.free].mean())
        return float(self.rising.max() + self.falling.min()) / 2


def solve(gram: Gram, rows: Packed, dual: Dual, progress: Progress) -> Solution:
    w = np.zeros(len(rows))
    residuals = dual.y.astype(np.float64)
    if _is_one_working_set(gram, rows):
        _improve(_whole_kernel(gram, rows), dual, w, residuals, TOLERANCE * INNER_SHARE, progress)

    slopes = _Slopes.at(dual, w, residuals)
    first_gap = slopes.gap
    cache = None  # made when first needed, as is the jitter
    jitter = np.zeros(0)
    objective = dual.objective(w, residuals)
    idle_rounds = 0
    done = 0.0
    last_moved = np.zeros(0, np.int64)
    while slopes.gap > TOLERANCE and idle_rounds <= IDLE_ROUNDS:
        if cache is None:
            cache = RowCache(gram, rows, CACHE_BYTES // CORES)
            # At first all rows of a class tie. Mixing them keeps a sorted file from misleading the choice.
            jitter = np.random.default_rng(0).random(len(w)) * 1e-9
        done = max(done, _fraction_done(slopes.gap, first_gap))
        report = stage(progress, done, done)
        report(0.0, None)

        chosen = _working_set(slopes.rising + jitter, slopes.falling + jitter, slopes.free, last_moved)
        tolerance = TOLERANCE * INNER_SHARE
        if len(chosen) < len(w):
            tolerance = max(tolerance, slopes.gap * GAP_SHARE)
        improved = w[chosen]
        _improve(cache.square(chosen, report), dual[chosen], improved, residuals[chosen], tolerance, report)

        change = improved - w[chosen]
        w[chosen] = improved
        last_moved = chosen[change != 0]
        cache.subtract(last_moved, change[change != 0], residuals, report)
        slopes = _Slopes.at(dual, w, residuals)

        reached = dual.objective(w, residuals)
        gained = objective - reached > 1e-12 * abs(reached)
        idle_rounds = 0 if gained else idle_rounds + 1
        objective = min(objective, reached)

    return Solution(weights=w, bias=slopes.bias, objective=objective, converged=bool(slopes.gap <= TOLERANCE))


def _improve(
    kernel: np.ndarray, dual: Dual, w: np.ndarray, residuals: np.ndarray, tolerance: float, progress: Progress
) -> None:
    """Change `w` and `residuals`, each (size,), for a working set whose `kernel` is (size, size)."""
    if not dual.epsilon:
        smo.improve(kernel, w, residuals, dual.low, dual.high, tolerance, progress)
        return
    for _ in range(MOST_PASSES):
        slopes = _Slopes.at(dual, w, residuals)
        if not slopes.gap > tolerance:
            return
        progress(0.0, None)
        # A row at 0 gets the side of the curve that it lies on. The worst violators can then move as they need to.
        is_above = np.where(w == 0, residuals > slopes.bias, w > 0)
        low = np.where(is_above, 0.0, dual.low)
        high = np.where(is_above, dual.high, 0.0)
        shift = np.where(is_above, dual.epsilon, -dual.epsilon)
        negative_gradient = residuals - shift
        smo.improve(kernel, w, negative_gradient, low, high, tolerance, progress)
        np.add(negative_gradient, shift, out=residuals)


def _is_one_working_set(gram: Gram, rows: Packed) -> bool:
    easy = gram.dtype == np.float32  # C is low, so SMO takes about a step for each support vector
    work = len(rows) ** 2 * (rows.values.shape[1] + ENTRY_OVERHEAD)
    return len(rows) <= NEWCOMERS or (easy and work < WHOLE_WORK)


def _whole_kernel(gram: Gram, rows: Packed) -> np.ndarray:
    """(rows, rows)"""
    kernel = np.empty((len(rows), len(rows)), gram.dtype)
    for_each(lambda span: gram.between(rows[span], rows, kernel[span]), row_spans(kernel.shape, BLOCK_ENTRIES))
    return kernel


def _fraction_done(gap: float, first_gap: float) -> float:
    """How far the gap has come towards the tolerance, on a log scale."""
    return float(np.clip(np.log(first_gap / gap) / np.log(first_gap / TOLERANCE), 0, 1))


def _working_set(rising: np.ndarray, falling: np.ndarray, free: np.ndarray, last_moved: np.ndarray) -> np.ndarray:
    """The ascending indices of the free rows, and of the others that violate optimality most.

    `rising` and `falling` (rows,) are the negative gradient, but -∞ and ∞ where a row cannot move that way.
    `free` (rows,) is a mask, and `last_moved` holds indices.
    """
    if len(free) <= NEWCOMERS:
        return np.arange(len(free))
    staying = np.flatnonzero(free)
    if len(staying) > MOST_WORKING - NEWCOMERS:
        # Too many are free, so only the worst of them take part, beside some that have just moved.
        staying = last_moved[free[last_moved]][:NEWCOMERS]
        each_way = 3 * NEWCOMERS // 2
    else:
        each_way = max(NEWCOMERS // 2, min(len(staying) // 8, NEWCOMERS))
    to_rise = _least(-rising, each_way, excluded=staying)
    to_fall = _least(falling, each_way, excluded=staying)
    return np.unique(np.concatenate([staying, to_rise, to_fall]))


def _least(values: np.ndarray, count: int, excluded: np.ndarray) -> np.ndarray:
    """The indices of the `count` least of `values` (rows,), less those that are `excluded` or infinite."""
    values = values.copy()
    values[excluded] = np.inf
    indices = np.argpartition(values, count)[:count]
    return indices[values[indices] < np.inf]
