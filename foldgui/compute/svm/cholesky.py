"""A Cholesky factor from which rows can be deleted, for compiled loops.

The lower triangle of `factor[:count, :count]` is the L for which LLᵀ is the matrix.
"""

import numpy as np

from foldgui.compute.jit import compiled


@compiled
def factorise(matrix: np.ndarray, indices: np.ndarray, ridge: float, factor: np.ndarray) -> bool:
    """Fill `factor` for the rows and columns `indices` (count,) of `matrix`, plus `ridge` on the diagonal.

    False if that is not positive definite.
    """
    for a in range(len(indices)):
        for b in range(a + 1):
            total = 0.0
            for c in range(b):
                total += factor[a, c] * factor[b, c]
            rest = matrix[indices[a], indices[b]] - total
            if b < a:
                factor[a, b] = rest / factor[b, b]
            elif rest + ridge > 0:
                factor[a, a] = np.sqrt(rest + ridge)
            else:
                return False
    return True


@compiled
def solve(factor: np.ndarray, count: int, vector: np.ndarray) -> None:
    """Replace `vector[:count]` by (LLᵀ)⁻¹ times it: forward, then back substitution."""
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
def delete_row(factor: np.ndarray, count: int, deleted: int, column: np.ndarray) -> None:
    """Make `factor` that of the matrix without the row and column `deleted`. `column` (count,) is scratch.

    The later rows move up, and Givens rotations fold the deleted column into them: a rank-one update.
    """
    for a in range(deleted, count - 1):
        column[a] = factor[a + 1, deleted]
        for b in range(a + 1):
            factor[a, b] = factor[a + 1, b + (b >= deleted)]
    for b in range(deleted, count - 1):
        radius = np.hypot(factor[b, b], column[b])
        cosine = factor[b, b] / radius
        sine = column[b] / radius
        factor[b, b] = radius
        for a in range(b + 1, count - 1):
            entry = factor[a, b]
            extra = column[a]
            factor[a, b] = cosine * entry + sine * extra
            column[a] = cosine * extra - sine * entry
