"""A two-class SVM of any size: working sets for `smo`, over a bounded cache of kernel rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import CORES, for_each, row_spans, spans
from foldgui.compute.jit import compiled
from foldgui.compute.svm import smo
from foldgui.compute.svm.kernels import Gram, Packed

TOLERANCE = 1e-3  # LIBSVM's
CACHE_BYTES = 768 * 2**20  # for all class pairs that run at once
NEWCOMERS = 256  # rows that join the working set in a round
MOST_WORKING = 2048
WHOLE_WORK = 1e8  # multiplications, about, up to which an easy problem is one working set
IDLE_ROUNDS = 60  # rounds without a gain beyond rounding, after which the solver gives up


@dataclass(frozen=True, eq=False)
class Solution:
    weights: np.ndarray  # y·α for each row
    bias: float
    objective: float  # of the dual: w·Kw / 2 - Σα
    converged: bool


def solve(gram: Gram, rows: Packed, y: np.ndarray, c: np.ndarray, progress: Progress) -> Solution:
    """`y` is ±1, and `c` bounds each row's α."""
    low, high = np.where(y > 0, 0.0, -c), np.where(y > 0, c, 0.0)
    w, pull = np.zeros(len(y)), y.astype(np.float64)
    easy = gram.dtype == np.float32  # C is low, so SMO takes about a step for each support vector
    if len(y) <= NEWCOMERS or (easy and len(y) ** 2 * (rows.values.shape[1] + 16) < WHOLE_WORK):
        kernel = np.empty((len(y), len(y)), gram.dtype)
        for_each(lambda part: gram.between(rows[part], rows, kernel[part]), row_spans(kernel.shape, 2**19))
        smo.improve(kernel, w, pull, low, high, TOLERANCE * 0.9, progress)
    cache, jitter = None, np.zeros(0)
    objective, idle, done, recent = -float(w @ (y + pull)) / 2, 0, 0.0, np.zeros(0, np.int64)
    while True:
        rising, falling = np.where(w < high, pull, -np.inf), np.where(w > low, pull, np.inf)
        top, bottom = rising.max(), falling.min()
        gap = top - bottom
        if not gap > TOLERANCE or idle > IDLE_ROUNDS:
            break
        if cache is None:
            # At first all rows of a class pull alike. Mixing them keeps a sorted file from misleading the choice.
            cache, jitter = RowCache(gram, rows), np.random.default_rng(0).random(len(y)) * 1e-9
        done = max(done, float(np.clip(np.log(2 / gap) / np.log(2 / TOLERANCE), 0, 1)))
        here = stage(progress, done, done)
        here(0.0, None)
        free = (w > low) & (w < high)
        chosen = _working_set(rising + jitter, falling + jitter, free, recent)
        before = w[chosen]
        after, kernel = before.copy(), cache.square(chosen, here)
        aim = TOLERANCE * 0.9 if len(chosen) == len(y) else max(TOLERANCE * 0.9, gap * 0.02)
        smo.improve(kernel, after, pull[chosen], low[chosen], high[chosen], aim, here)
        moved = after != before
        recent = chosen[moved]
        w[chosen] = after
        cache.subtract(recent, (after - before)[moved], pull, here)
        gain = objective - (lower := -float(w @ (y + pull)) / 2)
        objective, idle = min(objective, lower), 0 if gain > 1e-12 * abs(lower) else idle + 1
    free = (w > low) & (w < high)
    bias = pull[free].mean() if free.any() else (top + bottom) / 2
    return Solution(w, float(bias), objective, bool(gap <= TOLERANCE))


def _working_set(rising: np.ndarray, falling: np.ndarray, free: np.ndarray, recent: np.ndarray) -> np.ndarray:
    """The free rows, those that moved last, and the bound rows that most want to move."""
    if len(free) <= NEWCOMERS:
        return np.arange(len(free))
    stay = np.flatnonzero(free)
    crowded = len(stay) > MOST_WORKING - NEWCOMERS
    if crowded:  # then only the worst of them take part, beside some that have just moved
        stay, half = recent[free[recent]][:NEWCOMERS], 3 * NEWCOMERS // 2
    else:
        half = max(NEWCOMERS // 2, min(len(stay) // 8, NEWCOMERS))
    wish_up, wish_down = -rising, falling.copy()
    wish_up[stay] = wish_down[stay] = np.inf
    up, down = np.argpartition(wish_up, half)[:half], np.argpartition(wish_down, half)[:half]
    return np.unique(np.concatenate([stay, up[wish_up[up] < np.inf], down[wish_down[down] < np.inf]]))


class RowCache:
    """Whole rows of the kernel matrix. A row is computed only once its weight moves."""

    def __init__(self, gram: Gram, rows: Packed) -> None:
        self._gram, self._rows = gram, rows
        count = len(rows)
        # A batch takes some tens of milliseconds, so that Stop is heard.
        self._batch = int(np.clip(min(4e9 / rows.values.size, 2**22 / count), 1, 256))
        room = max(CACHE_BYTES // CORES // (count * np.dtype(gram.dtype).itemsize), self._batch)
        self._linear = gram.kernel.name == "linear" and rows.values.dtype == np.float64 and not rows.terms.any()
        self._store = np.empty((0 if self._linear else min(count, room), count), gram.dtype)
        self._slot_of = np.full(count, -1)
        self._row_in = np.full(len(self._store), -1)
        self._last_use = np.arange(len(self._store)) - len(self._store)
        self._clock = 0

    def square(self, chosen: np.ndarray, progress: Progress) -> np.ndarray:
        """The kernel among the chosen rows, in float64."""
        slots = self._slot_of[chosen]
        new = np.flatnonzero(slots < 0)
        fresh = self._rows[chosen[new]]
        among_new = np.empty((len(new), len(new)), self._gram.dtype)
        for span in spans(len(new), max(int(4e9 / max(fresh.values.size, 1)), 1)):
            progress(0.0, None)
            among_new[span] = self._gram.between(fresh[span], fresh)
        square = np.empty((len(chosen), len(chosen)))
        _assemble(self._store, slots, chosen, new, among_new, square)
        return square

    def subtract(self, moved: np.ndarray, by: np.ndarray, pull: np.ndarray, progress: Progress) -> None:
        """pull -= K[moved].T @ by."""
        if self._linear:
            pull -= self._rows.values @ (by @ self._rows.values[moved])
            return
        held = self._slot_of[moved] >= 0
        self._use(self._slot_of[moved[held]], by[held], pull)
        missing, by = moved[~held], by[~held]
        for span in spans(len(missing), self._batch):
            progress(0.0, None)
            rows = missing[span]
            slots = np.argpartition(self._last_use, len(rows) - 1)[: len(rows)]
            evicted = self._row_in[slots]
            self._slot_of[evicted[evicted >= 0]] = -1
            self._slot_of[rows], self._row_in[slots] = slots, rows
            for_each(partial(self._fill, slots, self._rows[rows]), spans(len(pull), 2**19 // len(rows)))
            self._use(slots, by[span], pull)

    def _fill(self, slots: np.ndarray, rows: Packed, part: slice) -> None:
        self._store[slots, part] = self._gram.between(rows, self._rows[part])

    def _use(self, slots: np.ndarray, by: np.ndarray, pull: np.ndarray) -> None:
        self._clock += 1
        self._last_use[slots] = self._clock
        _subtract_rows(self._store, slots, by, pull)


@compiled
def _subtract_rows(store: np.ndarray, slots: np.ndarray, by: np.ndarray, pull: np.ndarray) -> None:
    for a in range(len(slots)):
        slot, factor = slots[a], by[a]
        for t in range(len(pull)):
            pull[t] -= factor * store[slot, t]


@compiled
def _assemble(
    store: np.ndarray, slots: np.ndarray, chosen: np.ndarray, new: np.ndarray, among_new: np.ndarray, out: np.ndarray
) -> None:
    for a in range(len(chosen)):
        if slots[a] >= 0:
            for b in range(len(chosen)):
                out[a, b] = store[slots[a], chosen[b]]
            for b in new:
                out[b, a] = out[a, b]
    for a in range(len(new)):
        for b in range(len(new)):
            out[new[a], new[b]] = among_new[a, b]
