"""Exact distances between two rows, for compiled loops. They take differences, so the origin is no matter."""

from importlib import import_module
from typing import Any

import numpy as np

from foldgui.compute.jit import Deferred, compiled

_squared_bytes: Any = Deferred(lambda: import_module("foldgui.compute.lanes").squared_bytes)


@compiled
def squared(a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    """The squared Euclidean distance from `a[i]` to `b[j]`."""
    if a.itemsize == 1 and b.itemsize == 1 and a.shape[1] < 2**15:
        return _squared_bytes(a[i], b[j])
    total = 0.0
    for c in range(a.shape[1]):
        gap = np.float64(a[i, c]) - np.float64(b[j, c])
        total += gap * gap
    return total


@compiled
def minkowski(a: np.ndarray, i: int, b: np.ndarray, j: int, p: float, bar: float) -> float:
    """The Minkowski distance from `a[i]` to `b[j]`; or, where it is past `bar`, some number past `bar`."""
    columns = a.shape[1]
    if a.itemsize == 1 and b.itemsize == 1 and p == 1:
        whole = np.int32(0)
        for c in range(columns):
            whole = np.int32(whole + abs(np.int32(np.int32(a[i, c]) - np.int32(b[j, c]))))
        return np.float64(whole)
    total = 0.0
    if p == 1:
        for c in range(columns):
            total += abs(np.float64(a[i, c]) - np.float64(b[j, c]))
        return total
    if a.itemsize == 1 and b.itemsize == 1:
        widest = np.uint8(0)
        for c in range(columns):
            one, other = np.uint8(a[i, c]), np.uint8(b[j, c])
            widest = max(widest, np.uint8(max(one, other) - min(one, other)))
        largest = np.float64(widest)
    else:
        # Floats that are not negative sort as their bits do, and an integer maximum uses SIMD.
        bits = np.int64(0)
        for c in range(columns):
            bits = max(bits, np.float64(abs(np.float64(a[i, c]) - np.float64(b[j, c]))).view(np.int64))
        largest = np.int64(bits).view(np.float64)
    if p == np.inf or largest > bar or largest == 0:
        return largest
    # Dividing by a power of two keeps the powers finite, and equal sums equal.
    unit = np.int64(np.float64(max(largest, 1e-300)).view(np.int64) & -(2**52)).view(np.float64)
    scale = 1 / unit
    if p == 3 or p == 4:
        for c in range(columns):
            gap = abs(np.float64(a[i, c]) - np.float64(b[j, c])) * scale
            total += gap * gap * gap * (gap if p == 4 else 1.0)
        return (total * unit**p) ** (1 / p) if 1e-50 < unit < 1e50 else unit * total ** (1 / p)
    most = (bar * scale) ** p * (1 + 1e-9)
    for c in range(columns):
        if a[i, c] != b[j, c]:
            total += (abs(np.float64(a[i, c]) - np.float64(b[j, c])) * scale) ** p
            if total > most:
                return np.inf
    return unit * total ** (1 / p)
