"""The SVM dual on a working set whose kernel matrix is in memory.

The unknowns are w, which for classes is y·α, each between `low` and `high`, with a fixed sum. The negative
gradient is y - Kw, which is also the bias that would put each row on its margin. The dual is solved when no row
that can rise has a greater negative gradient than a row that can fall.

`kernel` has the shape (size, size), and the vectors have the shape (size,).
"""

from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress
from foldgui.compute.jit import compiled
from foldgui.compute.svm import cholesky

INDEX_BITS = 12  # a working set has at most 2**12 rows
MOST_FREE = 400  # rows up to which a Newton step costs less than the SMO steps that it saves
MOST_BURSTS = 40  # of SMO steps, after which the caller chooses another working set
FLAT = 1e-12  # LIBSVM's stand-in for a curvature that is not positive
NEVER = -1e300  # the score of a row that cannot be chosen; finite, so that differences stay numbers


class _NewtonScratch(NamedTuple):
    factor: np.ndarray  # (free, free)
    direction: np.ndarray  # (free,)
    spare: np.ndarray  # (free,)


def improve(
    kernel: np.ndarray,
    w: np.ndarray,
    negative_gradient: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: float,
    progress: Progress,
) -> int:
    """Change `w` and `negative_gradient` until the gap is within `tolerance`, or a budget is spent. Returns the steps.

    SMO alone crawls when C is large and the kernel nearly singular, so a set that resists it also gets
    Newton steps on its free rows.
    """
    size = len(w)
    diagonal = kernel.diagonal().astype(np.float64)
    scores = np.empty(size)
    steps = 0
    for burst in range(MOST_BURSTS):
        allowed = 4 * size if burst == 0 else size // 2 + 20
        taken = _smo(
            kernel, diagonal, w, negative_gradient, low, high, tolerance, allowed, scores, scores.view(np.int64)
        )
        steps += taken
        if taken < allowed:
            break
        progress(0.0, None)
        free = np.flatnonzero((w > low) & (w < high))
        count = len(free)
        if 2 < count <= MOST_FREE:
            scratch = _NewtonScratch(factor=np.empty((count, count)), direction=np.empty(count), spare=np.empty(count))
            _newton(kernel, free, w, negative_gradient, low, high, scratch)
    return steps


@compiled
def _argmax(bits: np.ndarray) -> int:
    """The index of the largest float, given their bits (size,). An integer maximum uses SIMD; argmax does not.

    The index rides in the lowest bits, so of floats that differ only there, the last wins.
    """
    best = np.int64(-(2**63))
    for t in range(len(bits)):
        ordered = bits[t] ^ ((bits[t] >> 63) & (2**63 - 1))  # the bits of negative floats sort backwards
        best = max(best, (ordered >> INDEX_BITS << INDEX_BITS) | t)
    return best & (2**INDEX_BITS - 1)


@compiled
def _smo(
    kernel: np.ndarray,
    diagonal: np.ndarray,
    w: np.ndarray,
    negative_gradient: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: float,
    most_steps: int,
    scores: np.ndarray,
    score_bits: np.ndarray,
) -> int:
    """Raise one row and lower another, chosen by second-order gain (Fan, Chen and Lin, 2005). Returns the steps.

    `scores` is scratch, and `score_bits` is a view of it.
    """
    size = len(w)
    for t in range(size):
        scores[t] = negative_gradient[t] if w[t] < high[t] else NEVER
    for step in range(most_steps):
        # Row i rises: of those that can, it has the greatest negative gradient.
        i = _argmax(score_bits)
        top = scores[i]
        own_diagonal = diagonal[i]

        # Row j falls: of those that can, it gains most together with i.
        violations = 0
        for t in range(size):
            gap = top - negative_gradient[t]
            gap = gap if (w[t] > low[t]) & (gap > 0) else 0.0
            curvature = own_diagonal + diagonal[t] - 2 * kernel[i, t]
            scores[t] = gap * gap / (curvature if curvature > 0 else FLAT)
            violations += gap > tolerance
        if violations == 0:
            return step
        j = _argmax(score_bits)

        curvature = own_diagonal + diagonal[j] - 2 * kernel[i, j]
        room_above = high[i] - w[i]
        room_below = w[j] - low[j]
        move = min((top - negative_gradient[j]) / (curvature if curvature > 0 else FLAT), room_above, room_below)
        # A row that reaches its bound is put exactly on it.
        w[i] = high[i] if move == room_above else w[i] + move
        w[j] = low[j] if move == room_below else w[j] - move
        for t in range(size):
            value = negative_gradient[t] - move * (np.float64(kernel[i, t]) - np.float64(kernel[j, t]))
            negative_gradient[t] = value
            scores[t] = value if w[t] < high[t] else NEVER
    return most_steps


@compiled
def _newton(
    kernel: np.ndarray,
    free: np.ndarray,
    w: np.ndarray,
    negative_gradient: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    scratch: _NewtonScratch,
) -> None:
    """Head for the optimum over the rows `free`; drop from them the first that meets its bound, and go on."""
    if not _factorise_with_ridge(kernel, free, scratch.factor):
        return
    direction = scratch.direction
    count = len(free)
    while count > 1:
        _newton_direction(free, count, negative_gradient, scratch)

        # The ridge bends the direction, so its length comes from an exact line search.
        slope = 0.0
        curvature = 0.0
        longest = np.inf  # the length at which the row `free[blocker]` meets its bound
        blocker = -1
        for a in range(count):
            row = free[a]
            slope += direction[a] * negative_gradient[row]
            for b in range(count):
                curvature += direction[a] * direction[b] * kernel[row, free[b]]
            if direction[a] != 0:
                bound = high[row] if direction[a] > 0 else low[row]
                room = (bound - w[row]) / direction[a]
                if room < longest:
                    longest = room
                    blocker = a
        if not slope > 0 or blocker < 0:
            return
        length = min(longest, slope / curvature) if curvature > 0 else longest

        for a in range(count):
            row = free[a]
            move = length * direction[a]
            w[row] = min(max(w[row] + move, low[row]), high[row])
            for t in range(len(w)):
                negative_gradient[t] -= move * kernel[row, t]
        if length < longest:
            return

        blocked = free[blocker]
        w[blocked] = high[blocked] if direction[blocker] > 0 else low[blocked]
        cholesky.delete_row(scratch.factor, count, blocker, scratch.spare)
        count -= 1
        for a in range(blocker, count):
            free[a] = free[a + 1]


@compiled
def _factorise_with_ridge(kernel: np.ndarray, free: np.ndarray, factor: np.ndarray) -> bool:
    """Fill `factor` (free, free), raising the ridge until that works. False once it is as large as the kernel."""
    ridge = 0.0
    for a in range(len(free)):
        ridge = max(ridge, abs(kernel[free[a], free[a]]) * 1e-11)
    while not cholesky.factorise(kernel, free, ridge, factor):
        ridge *= 100
        if not 0 < ridge < abs(kernel[free[0], free[0]]):
            return False
    return True


@compiled
def _newton_direction(free: np.ndarray, count: int, negative_gradient: np.ndarray, scratch: _NewtonScratch) -> None:
    """Fill `scratch.direction[:count]` with the d for which Kd = negative gradient - bias, and Σd = 0."""
    direction = scratch.direction
    per_bias = scratch.spare  # K⁻¹1
    for a in range(count):
        # Taking off a constant moves only the bias, and leaves less to cancel.
        direction[a] = negative_gradient[free[a]] - negative_gradient[free[0]]
        per_bias[a] = 1.0
    cholesky.solve(scratch.factor, count, direction)
    cholesky.solve(scratch.factor, count, per_bias)
    bias = direction[:count].sum() / per_bias[:count].sum()
    for a in range(count):
        direction[a] -= bias * per_bias[a]
    rounding = direction[:count].sum() / count
    for a in range(count):
        direction[a] -= rounding
