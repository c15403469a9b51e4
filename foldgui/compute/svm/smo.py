"""The SVM dual on a working set whose kernel matrix is in memory.

The unknowns are w = y·α, each between `low` and `high`, with a fixed sum. `pull` is y - Kw: minus the
gradient, and the bias that would put each row on its margin. The dual is solved when no row that can
rise pulls harder than a row that can fall.
"""

import numpy as np

from foldgui.base.progress import Progress
from foldgui.compute.jit import compiled

PLACE_BITS = 12  # a working set has at most 2**12 rows
MOST_FREE = 400  # rows up to which a Newton step costs less than the SMO steps that it saves
FLAT = 1e-12  # LIBSVM's stand-in for a curvature that is not positive


def improve(
    kernel: np.ndarray,
    w: np.ndarray,
    pull: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: float,
    progress: Progress,
) -> int:
    """Change `w` and `pull` until the gap is within `tolerance`, or a budget is spent. Returns the steps.

    SMO alone crawls when C is large and the kernel nearly singular, so a set that resists it also gets
    Newton steps on its free rows.
    """
    size, steps = len(w), 0
    diagonal, scores = kernel.diagonal().astype(np.float64), np.empty(size)
    for attempt in range(40):
        burst = 4 * size if attempt == 0 else size // 2 + 20
        taken = _smo(kernel, diagonal, w, pull, low, high, tolerance, burst, scores, scores.view(np.int64))
        steps += taken
        if taken < burst:
            break
        progress(0.0, None)
        if 2 < len(free := np.flatnonzero((w > low) & (w < high))) <= MOST_FREE:
            room = (np.empty((len(free), len(free))), np.empty((3, len(free))))
            _newton(kernel, free, w, pull, low, high, *room)
    return steps


@compiled
def _largest(bits: np.ndarray) -> int:
    """The place of the largest float, given their bits. An integer maximum uses SIMD; argmax does not."""
    best = np.int64(-(2**63))
    for t in range(len(bits)):
        ordered = bits[t] ^ ((bits[t] >> 63) & (2**63 - 1))
        best = max(best, (ordered >> PLACE_BITS << PLACE_BITS) | t)
    return best & (2**PLACE_BITS - 1)


@compiled
def _smo(
    kernel: np.ndarray,
    diagonal: np.ndarray,
    w: np.ndarray,
    pull: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: float,
    most: int,
    scores: np.ndarray,
    bits: np.ndarray,
) -> int:
    """Pairs chosen by second-order gain (Fan, Chen and Lin, 2005). `bits` is a view of `scores`."""
    size = len(w)
    for t in range(size):
        scores[t] = pull[t] if w[t] < high[t] else -1e300
    for step in range(most):
        i = _largest(bits)
        top, own, violations = scores[i], diagonal[i], 0
        for t in range(size):
            gap = top - pull[t]
            gap = gap if (w[t] > low[t]) & (gap > 0) else 0.0
            curvature = own + diagonal[t] - 2 * kernel[i, t]
            scores[t] = gap * gap / (curvature if curvature > 0 else FLAT)
            violations += gap > tolerance
        if violations == 0:
            return step
        j = _largest(bits)
        curvature = own + diagonal[j] - 2 * kernel[i, j]
        above, below = high[i] - w[i], w[j] - low[j]
        move = min((top - pull[j]) / (curvature if curvature > 0 else FLAT), above, below)
        w[i] = high[i] if move == above else w[i] + move
        w[j] = low[j] if move == below else w[j] - move
        for t in range(size):
            value = pull[t] - move * (np.float64(kernel[i, t]) - np.float64(kernel[j, t]))
            pull[t] = value
            scores[t] = value if w[t] < high[t] else -1e300
    return most


@compiled
def _newton(
    kernel: np.ndarray,
    free: np.ndarray,
    w: np.ndarray,
    pull: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    factor: np.ndarray,
    vectors: np.ndarray,
) -> None:
    """Head for the optimum over the free rows; drop the first that meets its bound, and go on."""
    count, ridge = len(free), 0.0
    for a in range(count):
        ridge = max(ridge, abs(kernel[free[a], free[a]]) * 1e-11)
    while not _cholesky(kernel, free, ridge, factor):
        ridge *= 100
        if not 0 < ridge < abs(kernel[free[0], free[0]]):
            return
    direction, ones, bend = vectors[0], vectors[1], vectors[2]
    while count > 1:
        for a in range(count):
            direction[a], ones[a] = pull[free[a]] - pull[free[0]], 1.0
        _solve(factor, count, direction)
        _solve(factor, count, ones)
        bias = direction[:count].sum() / ones[:count].sum()
        for a in range(count):
            direction[a] -= bias * ones[a]
        drift = direction[:count].sum() / count
        slope, curvature, reach, blocker = 0.0, 0.0, np.inf, -1
        for a in range(count):
            direction[a] -= drift
        for a in range(count):
            row = free[a]
            slope += direction[a] * pull[row]
            for b in range(count):
                curvature += direction[a] * direction[b] * kernel[row, free[b]]
            if direction[a] != 0:
                room = ((high[row] if direction[a] > 0 else low[row]) - w[row]) / direction[a]
                if room < reach:
                    reach, blocker = room, a
        if not slope > 0 or blocker < 0:
            return
        length = min(reach, slope / curvature) if curvature > 0 else reach
        for a in range(count):
            row, move = free[a], length * direction[a]
            w[row] = min(max(w[row] + move, low[row]), high[row])
            for t in range(len(w)):
                pull[t] -= move * kernel[row, t]
        if length < reach:
            return
        w[free[blocker]] = high[free[blocker]] if direction[blocker] > 0 else low[free[blocker]]
        _drop(factor, count, blocker, bend)
        count -= 1
        for a in range(blocker, count):
            free[a] = free[a + 1]


@compiled
def _cholesky(kernel: np.ndarray, free: np.ndarray, ridge: float, factor: np.ndarray) -> bool:
    """The lower factor of the free rows' kernel plus a ridge; False if that is not positive definite."""
    for a in range(len(free)):
        for b in range(a + 1):
            total = 0.0
            for c in range(b):
                total += factor[a, c] * factor[b, c]
            total = kernel[free[a], free[b]] - total
            if b < a:
                factor[a, b] = total / factor[b, b]
            elif total + ridge > 0:
                factor[a, a] = np.sqrt(total + ridge)
            else:
                return False
    return True


@compiled
def _solve(factor: np.ndarray, count: int, vector: np.ndarray) -> None:
    for a in range(count):
        total = 0.0
        for b in range(a):
            total += factor[a, b] * vector[b]
        vector[a] = (vector[a] - total) / factor[a, a]
    for a in range(count - 1, -1, -1):
        value = vector[a] / factor[a, a]
        vector[a] = value
        for b in range(a):
            vector[b] -= factor[a, b] * value


@compiled
def _drop(factor: np.ndarray, count: int, gone: int, bend: np.ndarray) -> None:
    """Take a row out of a Cholesky factor: a rank-one update of the rows below it."""
    for a in range(gone, count - 1):
        bend[a] = factor[a + 1, gone]
        for b in range(a + 1):
            factor[a, b] = factor[a + 1, b + (b >= gone)]
    for b in range(gone, count - 1):
        radius = np.hypot(factor[b, b], bend[b])
        cosine, sine = factor[b, b] / radius, bend[b] / radius
        factor[b, b] = radius
        for a in range(b + 1, count - 1):
            factor[a, b], bend[a] = cosine * factor[a, b] + sine * bend[a], cosine * bend[a] - sine * factor[a, b]
