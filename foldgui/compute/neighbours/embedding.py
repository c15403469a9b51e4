"""Maps under which another distance orders rows as a Minkowski distance does, so that one search serves all.

Each takes (rows, columns) to (rows, some other number of columns).
"""

import numpy as np

from foldgui.base.threads import row_spans
from foldgui.compute.pca import principal_axes


class Embedding:
    """No change, for the Minkowski distances themselves."""

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        return rows

    def of_queries(self, queries: np.ndarray) -> np.ndarray:
        return self.of_rows(queries)

    def original_distances(self, distances: np.ndarray) -> np.ndarray:
        """The distances that those between the mapped rows stand for."""
        return distances


class Sphere(Embedding):
    """Rows of unit length, for the cosine distance.

    Two more axes take the rows and the queries that are all zero, which so lie at right angles to everything.
    """

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        return _unit_length(rows, axis_for_zeros=-2)

    def of_queries(self, queries: np.ndarray) -> np.ndarray:
        return _unit_length(queries, axis_for_zeros=-1)

    def original_distances(self, distances: np.ndarray) -> np.ndarray:
        return distances**2 / 2  # between unit vectors, ‖a - b‖² = 2 - 2 cos


class Whitening(Embedding):
    """The principal components of `x` (rows, columns) at unit variance, for the Mahalanobis distance."""

    def __init__(self, x: np.ndarray) -> None:
        # In units of each column's range, or a column in small units would pass for an empty direction.
        self._ranges = np.ptp(x, axis=0).astype(np.float64)
        self._ranges[self._ranges == 0] = 1
        axes = principal_axes(x / self._ranges, min(x.shape))
        variances = axes.variances[: len(axes.directions)]
        real = variances > variances[0] * 1e-12  # the others are rounding
        real[0] = True  # where all rows are equal, this leaves one column of zeros
        deviations = np.sqrt(variances[real])
        self._mean = axes.mean
        self._matrix = axes.directions[real].T / np.where(deviations > 0, deviations, np.inf)

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        # BLAS may round two copies of a row differently; float32 makes them equal again.
        whitened = np.empty((len(rows), self._matrix.shape[1]), np.float32)
        for span in row_spans(rows.shape):
            whitened[span] = (rows[span] / self._ranges - self._mean) @ self._matrix
        return whitened


def embedding_for(metric: str, x: np.ndarray) -> Embedding:
    """The map for a search among `x` (rows, columns)."""
    if metric == "cosine":
        return Sphere()
    if metric == "mahalanobis":
        return Whitening(x)
    return Embedding()


def _unit_length(rows: np.ndarray, axis_for_zeros: int) -> np.ndarray:
    """(rows, columns + 2)"""
    out = np.zeros((len(rows), rows.shape[1] + 2))
    for span in row_spans(rows.shape):
        block = rows[span].astype(np.float64)
        lengths = np.sqrt(np.einsum("ij,ij->i", block, block))
        np.divide(block, np.where(lengths > 0, lengths, 1)[:, None], out=out[span, :-2])
        out[span, axis_for_zeros] = lengths == 0
    return out
