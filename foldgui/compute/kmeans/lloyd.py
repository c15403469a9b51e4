"""k-means steps that skip most distances, and update centres from the moved rows only.

Each row keeps an upper bound on the distance to its centre and a lower bound for each group of centres
(Ding et al., 2015). With a centre in each group that is Elkan's method; with one group, Hamerly's.
"""

from collections.abc import Callable

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.threads import CORES, for_each, in_parallel, row_spans, spans
from foldgui.compute.distances import squared
from foldgui.compute.jit import compiled, frozen

MOST_BOUNDS = 2**24
MOST_STEPS = 2000


class Lloyd:
    """Plain k-means from given centres. `labels` always belong to `centres`."""

    def __init__(self, x: np.ndarray, centres: np.ndarray, progress: Progress = silent) -> None:
        self.x, self.centres = frozen(x), np.array(centres, np.float64, order="C")
        (rows, columns), k = x.shape, len(centres)
        # Short rows are measured about as quickly as a bound is read, so their centres share bounds.
        self._group = min(max(min(-(-150 // columns), 24), -(-rows * k // MOST_BOUNDS)), k)
        self._group_starts = np.arange(0, k, self._group)
        self.labels, self._next = np.full(rows, -1, np.int32), np.zeros(rows, np.int32)
        # Bounds are stored with the drift so far folded in, so that a row at rest costs no write.
        self._upper, self._lower = np.full(rows, np.inf), np.zeros((rows, len(self._group_starts)))
        self._drift, self._group_drift = np.zeros(k), np.zeros(len(self._group_starts))
        self._origin = x[0].astype(np.float64)
        self._sums, self.sizes = np.zeros((k, columns)), np.zeros(k, np.int64)
        size = max(min(2**27 // (k * (columns + 8)), 2**16), 64)
        self._blocks = spans(rows, min(size, -(-rows // CORES)) if rows * k * (columns + 8) > 2**24 else size)
        self.steps, self.converged = 0, False
        self._assign(progress)

    def run(self, patience: float = 0.0, on_step: Callable[["Lloyd"], None] | None = None) -> "Lloyd":
        """Step until no row moves, or until no more than the share `patience` of them does."""
        while not self.converged and self.steps < MOST_STEPS:
            moved = self.step()
            if on_step:
                on_step(self)
            if moved <= patience * len(self.x):
                break
        return self

    def step(self) -> int:
        """Move the centres to their rows' means and assign the rows again. Returns how many changed."""
        if not self.sizes.all() and not self._refill():
            self.converged = True
            return 0
        centres = self.centres.copy()
        _move(self._sums, self.sizes, self._origin, centres, self._drift, self._group, self._group_drift)
        self.centres = centres
        moved = self._assign(silent)
        self.steps, self.converged = self.steps + 1, moved == 0
        return moved

    def errors(self) -> np.ndarray:
        """Each row's squared distance to its centre."""
        out = np.empty(len(self.x))
        for_each(lambda s: _errors(self.x[s], self.centres, self.labels[s], out[s]), row_spans(self.x.shape, 2**22))
        return out

    def _assign(self, progress: Progress) -> int:
        def work(span: slice) -> None:
            bounds = (self._upper[span], self._lower[span], self._drift, self._group_drift)
            scratch = np.empty((1, self.x.shape[1])), np.empty(len(self._group_starts), np.int64)
            _assign(self.x[span], self.centres, self._group, *bounds, self._next[span], *scratch)

        for_each(work, self._blocks, progress)
        return _transfer(self.x, self._origin, self.labels, self._next, self._sums, self.sizes)

    def _refill(self) -> bool:
        """An empty cluster takes the row that lies farthest from its centre, as in scikit-learn.

        False if every row lies on its centre, as far as rounding lets one tell.
        """
        errors, empty, own = self.errors(), np.flatnonzero(self.sizes == 0), self.centres
        rounding = ((1e-11 * (own - self._origin)) ** 2 + (1e-15 * own) ** 2).sum(axis=1)
        off = np.flatnonzero(errors > rounding[self.labels])
        farthest = off[np.argsort(-errors[off], kind="stable")[: len(empty)]]
        self._next[farthest], self._upper[farthest], self._lower[farthest] = empty[: len(farthest)], np.inf, 0
        _transfer(self.x, self._origin, self.labels, self._next, self._sums, self.sizes)
        return len(farthest) > 0


def two_nearest(x: np.ndarray, centres: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest centre, and its squared distances to the nearest two, (rows, 2)."""
    x, centres = frozen(x), np.array(centres, np.float64, order="C")

    def work(span: slice) -> tuple[np.ndarray, np.ndarray]:
        labels, distances = np.empty(len(x[span]), np.int32), np.empty((len(x[span]), 2))
        _two_nearest(x[span], centres, labels, distances, np.empty((1, x.shape[1])))
        return labels, distances

    blocks = spans(len(x), max(2**25 // (len(centres) * (x.shape[1] + 8)), 16))
    labels, distances = map(np.concatenate, zip(*in_parallel(work, blocks, progress)))
    return labels, distances


@compiled
def _assign(
    x: np.ndarray,
    centres: np.ndarray,
    group: int,
    upper: np.ndarray,
    lower: np.ndarray,
    drift: np.ndarray,
    group_drift: np.ndarray,
    labels: np.ndarray,
    row: np.ndarray,
    doubtful: np.ndarray,
) -> None:
    groups = len(group_drift)
    for i in range(len(x)):
        label = np.int64(labels[i])
        reach = (upper[i] + drift[label]) * (1 + 1e-9) + 1e-12 * drift[label]
        doubts = 0
        for g in range(groups):
            doubts += lower[i, g] - group_drift[g] <= reach
        if doubts == 0:
            continue
        for c in range(x.shape[1]):
            row[0, c] = x[i, c]
        best = squared(row, 0, centres, label)
        reach = np.sqrt(best)
        doubts = 0
        for g in range(groups):  # listed without a branch, which could not be foreseen
            doubtful[doubts] = g
            doubts += lower[i, g] - group_drift[g] <= reach * (1 + 1e-9)
        for g in doubtful[:doubts]:
            if lower[i, g] - group_drift[g] > reach * (1 + 1e-9):
                continue
            second = np.inf  # the nearest of this group that is not the row's own centre
            for other in range(g * group, min(g * group + group, len(centres))):
                if other == label:
                    continue
                distance = squared(row, 0, centres, other)
                if distance < best or (distance == best and other < label):
                    home = label // group
                    if home == g:
                        second = min(second, best)
                    else:
                        lower[i, home] = min(lower[i, home], reach + group_drift[home])
                    label, best, reach = np.int64(other), distance, np.sqrt(distance)
                else:
                    second = min(second, distance)
            lower[i, g] = np.sqrt(second) + group_drift[g]
        labels[i], upper[i] = label, reach - drift[label]


@compiled
def _transfer(
    x: np.ndarray, origin: np.ndarray, labels: np.ndarray, wanted: np.ndarray, sums: np.ndarray, sizes: np.ndarray
) -> int:
    moved = 0
    for i in range(len(x)):
        old, new = labels[i], wanted[i]
        if old == new:
            continue
        moved += 1
        labels[i] = new
        sizes[new] += 1
        for c in range(x.shape[1]):
            sums[new, c] += x[i, c] - origin[c]
        if old >= 0:
            sizes[old] -= 1
            for c in range(x.shape[1]):
                sums[old, c] = sums[old, c] - (x[i, c] - origin[c]) if sizes[old] else 0.0
    return moved


@compiled
def _move(
    sums: np.ndarray,
    sizes: np.ndarray,
    origin: np.ndarray,
    centres: np.ndarray,
    drift: np.ndarray,
    group: int,
    group_drift: np.ndarray,
) -> None:
    for g in range(len(group_drift)):
        farthest = 0.0
        for j in range(g * group, min(g * group + group, len(centres))):
            if sizes[j]:
                total = 0.0
                for c in range(centres.shape[1]):
                    mean = origin[c] + sums[j, c] / sizes[j]
                    total += (mean - centres[j, c]) ** 2
                    centres[j, c] = mean
                drift[j] += np.sqrt(total)
                farthest = max(farthest, np.sqrt(total))
        group_drift[g] += farthest


@compiled
def _errors(x: np.ndarray, centres: np.ndarray, labels: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(x)):
        out[i] = squared(x, i, centres, np.int64(labels[i]))


@compiled
def _two_nearest(x: np.ndarray, centres: np.ndarray, labels: np.ndarray, out: np.ndarray, row: np.ndarray) -> None:
    for i in range(len(x)):
        for c in range(x.shape[1]):
            row[0, c] = x[i, c]
        label, best, second = 0, np.inf, np.inf
        for j in range(len(centres)):
            distance = squared(row, 0, centres, j)
            if distance < second:
                if distance < best:
                    label, best, second = j, distance, best
                else:
                    second = distance
        labels[i], out[i, 0], out[i, 1] = label, best, second
