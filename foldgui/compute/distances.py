"""Exact distances between two rows, for compiled loops. They take differences, so the origin is no matter.

Each takes the rows as `a[i]` and `b[j]`, of matrices (rows, columns) of bytes or floats.
"""

from importlib import import_module
from typing import Any

import numpy as np

from foldgui.compute.jit import Deferred, compiled

MOST_BYTES = 2**15 - 1  # in a row whose squared distance, at most 255² a column, still fits in an int32
EXPONENT_BITS = -(2**52)  # of a float64; the mask keeps its sign too

_squared_bytes: Any = Deferred(lambda: import_module("foldgui.compute.lanes").squared_bytes)


@compiled
def squared(a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    """The squared Euclidean distance from `a[i]` to `b[j]`."""
    if a.itemsize == 1 and b.itemsize == 1 and a.shape[1] <= MOST_BYTES:
        return _squared_bytes(a[i], b[j])
    total = 0.0
    for c in range(a.shape[1]):
        gap = np.float64(a[i, c]) - np.float64(b[j, c])
        total += gap * gap
    return total


@compiled
def minkowski(a: np.ndarray, i: int, b: np.ndarray, j: int, p: float, cutoff: float) -> float:
    """The Minkowski distance from `a[i]` to `b[j]`; or, where it is past `cutoff`, some number past `cutoff`."""
    if p == 1:
        return _manhattan(a, i, b, j)
    widest = _chebyshev(a, i, b, j)  # no Minkowski distance is less
    if p == np.inf or widest > cutoff or widest == 0:
        return widest
    # Dividing by a power of two keeps the powers finite, and equal sums equal.
    unit = np.int64(np.float64(max(widest, 1e-300)).view(np.int64) & EXPONENT_BITS).view(np.float64)
    scale = 1 / unit
    total = 0.0
    if p == 3 or p == 4:  # by multiplying, which uses SIMD
        for c in range(a.shape[1]):
            gap = abs(np.float64(a[i, c]) - np.float64(b[j, c])) * scale
            total += gap * gap * gap * (gap if p == 4 else 1.0)
        if 1e-50 < unit < 1e50:  # then equal sums have equal roots, whatever their units
            return (total * unit**p) ** (1 / p)
        return unit * total ** (1 / p)
    most = (cutoff * scale) ** p * (1 + 1e-9)  # rounded up, so that a row at the cutoff is measured
    for c in range(a.shape[1]):
        if a[i, c] != b[j, c]:
            total += (abs(np.float64(a[i, c]) - np.float64(b[j, c])) * scale) ** p
            if total > most:
                return np.inf
    return unit * total ** (1 / p)


@compiled
def _manhattan(a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    """The sum of the gaps between `a[i]` and `b[j]`."""
    if a.itemsize == 1 and b.itemsize == 1:
        whole = np.int32(0)
        for c in range(a.shape[1]):
            # numba widens each integer result to 64 bits unless it is cast back.
            whole = np.int32(whole + abs(np.int32(np.int32(a[i, c]) - np.int32(b[j, c]))))
        return np.float64(whole)
    total = 0.0
    for c in range(a.shape[1]):
        total += abs(np.float64(a[i, c]) - np.float64(b[j, c]))
    return total


@compiled
def _chebyshev(a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    """The widest gap between `a[i]` and `b[j]`."""
    if a.itemsize == 1 and b.itemsize == 1:
        widest = np.uint8(0)
        for c in range(a.shape[1]):
            one = np.uint8(a[i, c])
            other = np.uint8(b[j, c])
            widest = max(widest, np.uint8(max(one, other) - min(one, other)))
        return np.float64(widest)
    # Floats that are not negative sort as their bits do, and an integer maximum uses SIMD.
    bits = np.int64(0)
    for c in range(a.shape[1]):
        gap = np.float64(abs(np.float64(a[i, c]) - np.float64(b[j, c])))
        bits = max(bits, gap.view(np.int64))
    return np.int64(bits).view(np.float64)
