"""A two-class SVM of any size, by decomposition: `smo` improves one working set of rows after another.

The unknowns and their negative gradient are those of `smo`. The gap is the greatest negative gradient of a
row that can rise, less the least of a row that can fall. The dual is solved when it is within the tolerance.
"""

from dataclasses import dataclass

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import CORES, for_each, row_spans
from foldgui.compute.svm import smo
from foldgui.compute.svm.kernels import Gram, Packed
from foldgui.compute.svm.row_cache import BLOCK_ENTRIES, RowCache

TOLERANCE = 1e-3  # LIBSVM's
INNER_SHARE = 0.9  # of the tolerance, for a working set, so that rounding does not call for another round
GAP_SHARE = 0.02  # of the whole gap: a working set is solved no further, as the other rows will move it again
FIRST_GAP = 2.0  # at w = 0, where the negative gradient is y
CACHE_BYTES = 768 * 2**20  # for all class pairs that run at once
NEWCOMERS = 256  # rows that join the working set in a round
MOST_WORKING = 2048  # rows, whose kernel then takes 32 MB
WHOLE_WORK = 1e8  # multiplications, about, up to which an easy problem is one working set
ENTRY_OVERHEAD = 16  # the fixed cost of a kernel entry in that count
IDLE_ROUNDS = 60  # rounds without a gain beyond rounding, after which the solver gives up


@dataclass(frozen=True, eq=False)
class Solution:
    weights: np.ndarray  # (rows,) y·α
    bias: float
    objective: float  # of the dual: w·Kw / 2 - Σα
    converged: bool


def solve(gram: Gram, rows: Packed, y: np.ndarray, c: np.ndarray, progress: Progress) -> Solution:
    """`y` (rows,) is ±1, and `c` (rows,) bounds each row's α."""
    low = np.where(y > 0, 0.0, -c)
    high = np.where(y > 0, c, 0.0)
    w = np.zeros(len(y))
    negative_gradient = y.astype(np.float64)
    if _is_one_working_set(gram, rows):
        smo.improve(_whole_kernel(gram, rows), w, negative_gradient, low, high, TOLERANCE * INNER_SHARE, progress)

    cache = None  # made when first needed, as is the jitter
    jitter = np.zeros(0)
    objective = _objective(w, y, negative_gradient)
    idle_rounds = 0
    done = 0.0
    last_moved = np.zeros(0, np.int64)
    while True:
        rising = np.where(w < high, negative_gradient, -np.inf)
        falling = np.where(w > low, negative_gradient, np.inf)
        free = (w > low) & (w < high)
        gap = rising.max() - falling.min()
        if not gap > TOLERANCE or idle_rounds > IDLE_ROUNDS:
            break
        if cache is None:
            cache = RowCache(gram, rows, CACHE_BYTES // CORES)
            # At first all rows of a class tie. Mixing them keeps a sorted file from misleading the choice.
            jitter = np.random.default_rng(0).random(len(y)) * 1e-9
        done = max(done, _fraction_done(gap))
        report = stage(progress, done, done)
        report(0.0, None)

        chosen = _working_set(rising + jitter, falling + jitter, free, last_moved)
        tolerance = TOLERANCE * INNER_SHARE
        if len(chosen) < len(y):
            tolerance = max(tolerance, gap * GAP_SHARE)
        improved = w[chosen]
        kernel = cache.square(chosen, report)
        smo.improve(kernel, improved, negative_gradient[chosen], low[chosen], high[chosen], tolerance, report)

        change = improved - w[chosen]
        w[chosen] = improved
        last_moved = chosen[change != 0]
        cache.subtract(last_moved, change[change != 0], negative_gradient, report)

        reached = _objective(w, y, negative_gradient)
        gained = objective - reached > 1e-12 * abs(reached)
        idle_rounds = 0 if gained else idle_rounds + 1
        objective = min(objective, reached)

    # Each free row lies on its margin. With none, any bias between the two sides will do, as in LIBSVM.
    bias = negative_gradient[free].mean() if free.any() else (rising.max() + falling.min()) / 2
    return Solution(weights=w, bias=float(bias), objective=objective, converged=bool(gap <= TOLERANCE))


def _is_one_working_set(gram: Gram, rows: Packed) -> bool:
    easy = gram.dtype == np.float32  # C is low, so SMO takes about a step for each support vector
    work = len(rows) ** 2 * (rows.values.shape[1] + ENTRY_OVERHEAD)
    return len(rows) <= NEWCOMERS or (easy and work < WHOLE_WORK)


def _whole_kernel(gram: Gram, rows: Packed) -> np.ndarray:
    """(rows, rows)"""
    kernel = np.empty((len(rows), len(rows)), gram.dtype)
    for_each(lambda span: gram.between(rows[span], rows, kernel[span]), row_spans(kernel.shape, BLOCK_ENTRIES))
    return kernel


def _objective(w: np.ndarray, y: np.ndarray, negative_gradient: np.ndarray) -> float:
    """w·Kw / 2 - w·y, as Kw is y less the negative gradient. All shapes are (rows,)."""
    return -float(w @ (y + negative_gradient)) / 2


def _fraction_done(gap: float) -> float:
    """How far the gap has come towards the tolerance, on a log scale."""
    return float(np.clip(np.log(FIRST_GAP / gap) / np.log(FIRST_GAP / TOLERANCE), 0, 1))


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
