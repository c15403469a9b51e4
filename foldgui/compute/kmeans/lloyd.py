"""k-means steps that skip most distances, and update centres from the moved rows only.

Each row keeps an upper bound on the distance to its centre, and for each group of centres a lower bound on
the distance to the others in it (Yinyang k-means; Ding et al., 2015). A row whose upper bound is below all
its lower bounds cannot change its cluster. With a centre in each group that is Elkan's method; with one
group, Hamerly's.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.threads import CORES, ceil_div, for_each, row_spans, spans
from foldgui.compute.distances import squared
from foldgui.compute.jit import compiled, frozen

MOST_BOUNDS = 2**24  # lower bounds, about: 128 MB
MOST_STEPS = 2000
# Short rows are measured about as quickly as a bound is read, so their centres share bounds.
GROUP_CELLS = 150  # centres × columns that a group has at least,
MOST_IN_GROUP = 24  # unless that takes more centres than this
ROW_OVERHEAD = 8  # the fixed cost of one distance, counted in columns, when work is cut into blocks
SLACK = 1 + 1e-9  # widens an upper bound, so that rounding never skips a centre that ties


class Bounds(NamedTuple):
    """Each is stored with the drift so far folded in, so that a row at rest costs no write.

    Row i is at most `upper[i] + drift[its label]` from its centre, and at least `lower[i, g] - group_drift[g]`
    from the other centres of group g.
    """

    upper: np.ndarray  # (rows,)
    lower: np.ndarray  # (rows, groups)
    drift: np.ndarray  # (k,) the length of each centre's path so far
    group_drift: np.ndarray  # (groups,) the sum, over the steps, of the longest move in the group
    group_size: int

    def of_rows(self, span: slice) -> "Bounds":
        return Bounds(self.upper[span], self.lower[span], self.drift, self.group_drift, self.group_size)


class _Block(NamedTuple):
    """Views of some rows, made once: on a small table, making them takes as long as assigning the rows."""

    x: np.ndarray
    bounds: Bounds
    next_labels: np.ndarray


class Lloyd:
    """Plain k-means on `x` (rows, columns) from `centres` (k, columns). `labels` always belong to `centres`."""

    def __init__(self, x: np.ndarray, centres: np.ndarray, progress: Progress = silent) -> None:
        rows, columns = x.shape
        k = len(centres)
        self.x = frozen(x)
        self.centres = np.array(centres, np.float64, order="C")
        self.labels = np.full(rows, -1, np.int32)
        self.sizes = np.zeros(k, np.int64)
        self.steps = 0
        self.converged = False
        self._next_labels = np.zeros(rows, np.int32)
        self._origin = x[0].astype(np.float64)  # sums are of the rows less this, so that they keep their digits
        self._sums = np.zeros((k, columns))
        self._bounds = _loose_bounds(rows, columns, k)
        self._blocks = [
            _Block(self.x[span], self._bounds.of_rows(span), self._next_labels[span])
            for span in _row_blocks(rows, work_per_row=k * (columns + ROW_OVERHEAD))
        ]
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
        if np.count_nonzero(self.sizes) < len(self.sizes) and not self._refill():
            self.converged = True
            return 0
        centres = self.centres.copy()  # callers keep the earlier ones
        _move_centres(self._sums, self.sizes, self._origin, centres, self._bounds)
        self.centres = centres
        moved = self._assign(silent)
        self.steps += 1
        self.converged = moved == 0
        return moved

    def errors(self) -> np.ndarray:
        """Each row's squared distance to its centre, (rows,)."""
        errors = np.empty(len(self.x))

        def measure(span: slice) -> None:
            _errors(self.x[span], self.centres, self.labels[span], errors[span])

        for_each(measure, row_spans(self.x.shape, 2**22))
        return errors

    def first_distances(self) -> np.ndarray:
        """Before any step, each row's distance to its centre, (rows,). It is free: the bounds are still exact."""
        assert self.steps == 0
        return frozen(self._bounds.upper)

    def _assign(self, progress: Progress) -> int:
        """Give each row to its nearest centre. Returns how many changed."""

        def assign_block(block: _Block) -> None:
            row = np.empty((1, self.x.shape[1]))
            doubtful = np.empty(len(self._bounds.group_drift), np.int64)
            _assign(block.x, self.centres, block.bounds, block.next_labels, row, doubtful)

        for_each(assign_block, self._blocks, progress)
        return _transfer(self.x, self._origin, self.labels, self._next_labels, self._sums, self.sizes)

    def _refill(self) -> bool:
        """An empty cluster takes the row that lies farthest from its centre, as in scikit-learn.

        False if every row lies on its centre, as far as rounding lets one tell.
        """
        errors = self.errors()
        empty = np.flatnonzero(self.sizes == 0)
        # A centre is rounded twice: in the running sum, and when the origin is added back.
        rounding = ((1e-11 * (self.centres - self._origin)) ** 2 + (1e-15 * self.centres) ** 2).sum(axis=1)
        off_centre = np.flatnonzero(errors > rounding[self.labels])
        farthest = off_centre[np.argsort(-errors[off_centre], kind="stable")[: len(empty)]]
        self._next_labels[farthest] = empty[: len(farthest)]
        self._bounds.upper[farthest] = np.inf
        self._bounds.lower[farthest] = 0
        _transfer(self.x, self._origin, self.labels, self._next_labels, self._sums, self.sizes)
        return len(farthest) > 0


def two_nearest(x: np.ndarray, centres: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
    """For `x` (rows, columns) and `centres` (k, columns), each row's nearest centre, (rows,).

    With it come the squared distances to the nearest two, (rows, 2).
    """
    x = frozen(x)
    centres = np.array(centres, np.float64, order="C")
    labels = np.empty(len(x), np.int32)
    distances = np.empty((len(x), 2))

    def measure(span: slice) -> None:
        _two_nearest(x[span], centres, labels[span], distances[span], np.empty((1, x.shape[1])))

    work_per_row = len(centres) * (x.shape[1] + ROW_OVERHEAD)
    for_each(measure, spans(len(x), max(2**25 // work_per_row, 16)), progress)
    return labels, distances


def _loose_bounds(rows: int, columns: int, k: int) -> Bounds:
    """Bounds that rule nothing out."""
    size_for_speed = min(ceil_div(GROUP_CELLS, columns), MOST_IN_GROUP)
    size_for_memory = ceil_div(rows * k, MOST_BOUNDS)
    group_size = min(max(size_for_speed, size_for_memory), k)
    groups = ceil_div(k, group_size)
    return Bounds(
        upper=np.full(rows, np.inf),
        lower=np.zeros((rows, groups)),
        drift=np.zeros(k),
        group_drift=np.zeros(groups),
        group_size=group_size,
    )


def _row_blocks(rows: int, work_per_row: int) -> list[slice]:
    """Blocks of at most 2²⁷ multiplications, between which Stop is heard. From 2²⁴ in all, each core gets one."""
    size = max(min(2**27 // work_per_row, 2**16), 64)
    if rows * work_per_row > 2**24:
        size = min(size, ceil_div(rows, CORES))
    return spans(rows, size)


@compiled
def _assign(
    x: np.ndarray, centres: np.ndarray, bounds: Bounds, labels: np.ndarray, row: np.ndarray, doubtful: np.ndarray
) -> None:
    """Update `labels` (rows,) and `bounds`. A tie goes to the first centre.

    `row` (1, columns) and `doubtful` (groups,) are scratch.
    """
    upper, lower, drift, group_drift, group_size = bounds
    groups = len(group_drift)
    for i in range(len(x)):
        label = np.int64(labels[i])
        radius = (upper[i] + drift[label]) * SLACK + 1e-12 * drift[label]  # the drift's own rounding, too
        doubts = 0
        for g in range(groups):
            doubts += lower[i, g] - group_drift[g] <= radius
        if doubts == 0:
            continue

        for c in range(x.shape[1]):
            row[0, c] = x[i, c]  # made float64 once, for all the centres
        best = squared(row, 0, centres, label)
        radius = np.sqrt(best)
        doubts = 0
        for g in range(groups):  # listed without a branch, which could not be foreseen
            doubtful[doubts] = g
            doubts += lower[i, g] - group_drift[g] <= radius * SLACK

        for g in doubtful[:doubts]:
            if lower[i, g] - group_drift[g] > radius * SLACK:  # the radius has shrunk meanwhile
                continue
            second = np.inf  # the nearest of this group that is not the row's own centre
            for other in range(g * group_size, min((g + 1) * group_size, len(centres))):
                if other == label:
                    continue
                distance = squared(row, 0, centres, other)
                if distance < best or (distance == best and other < label):
                    # The centre that is given up now counts for its group's lower bound.
                    home = label // group_size
                    if home == g:
                        second = min(second, best)
                    else:
                        lower[i, home] = min(lower[i, home], radius + group_drift[home])
                    label = np.int64(other)
                    best = distance
                    radius = np.sqrt(distance)
                else:
                    second = min(second, distance)
            lower[i, g] = np.sqrt(second) + group_drift[g]
        labels[i] = label
        upper[i] = radius - drift[label]


@compiled
def _transfer(
    x: np.ndarray, origin: np.ndarray, labels: np.ndarray, wanted: np.ndarray, sums: np.ndarray, sizes: np.ndarray
) -> int:
    """Make `labels` the `wanted` ones, both (rows,), with `sums` (k, columns) and `sizes` (k,) to match.

    Returns how many rows moved. The label -1 is no cluster.
    """
    moved = 0
    for i in range(len(x)):
        old = labels[i]
        new = wanted[i]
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
                # An empty cluster's sum is exactly 0, and not what rounding has left.
                sums[old, c] = sums[old, c] - (x[i, c] - origin[c]) if sizes[old] else 0.0
    return moved


@compiled
def _move_centres(sums: np.ndarray, sizes: np.ndarray, origin: np.ndarray, centres: np.ndarray, bounds: Bounds) -> None:
    """Put `centres` (k, columns) at their rows' means, and add the moves to the drift. An empty one stays."""
    for g in range(len(bounds.group_drift)):
        longest = 0.0
        for j in range(g * bounds.group_size, min((g + 1) * bounds.group_size, len(centres))):
            if sizes[j] == 0:
                continue
            total = 0.0
            for c in range(centres.shape[1]):
                mean = origin[c] + sums[j, c] / sizes[j]
                total += (mean - centres[j, c]) ** 2
                centres[j, c] = mean
            move = np.sqrt(total)
            bounds.drift[j] += move
            longest = max(longest, move)
        bounds.group_drift[g] += longest


@compiled
def _errors(x: np.ndarray, centres: np.ndarray, labels: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` (rows,) with each row's squared distance to its centre."""
    for i in range(len(x)):
        out[i] = squared(x, i, centres, np.int64(labels[i]))


@compiled
def _two_nearest(x: np.ndarray, centres: np.ndarray, labels: np.ndarray, out: np.ndarray, row: np.ndarray) -> None:
    """Fill `labels` (rows,) and `out` (rows, 2) for `two_nearest`. `row` (1, columns) is scratch."""
    for i in range(len(x)):
        for c in range(x.shape[1]):
            row[0, c] = x[i, c]
        label = 0
        best = np.inf
        second = np.inf
        for j in range(len(centres)):
            distance = squared(row, 0, centres, j)
            if distance < second:
                if distance < best:
                    label = j
                    second = best
                    best = distance
                else:
                    second = distance
        labels[i] = label
        out[i, 0] = best
        out[i, 1] = second
