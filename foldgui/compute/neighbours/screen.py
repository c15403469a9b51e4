"""Cheap lower bounds on distances, which rule out most rows as neighbours.

A bound is `row_term + query_term - 2 * product`. Rounding is paid for by shrinking the terms, so a
bound never exceeds the true distance and the search stays exact.
"""

import math
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import for_each, spans
from foldgui.compute import lanes
from foldgui.compute.jit import compiled
from foldgui.compute.neighbours.subspace import leading_basis, varying_columns
from foldgui.compute.products import byte_type, product, signed

RUN = lanes.LANES  # rows whose verdicts share one word
BASIS_SAMPLE = 2048  # rows from which the leading directions are taken
REDUCED_FROM = 96  # columns from which the screen looks for fewer dimensions
MOST_FOR_BASIS = 2048  # columns; finding a basis takes time as their cube
SHORT = 40  # on rows up to this long, storing a block product costs more than it saves
SHORT_WITH_AVX512 = 4096  # there our own loop outruns BLAS, until 32 rows no longer fit in the cache
BLOCK_CELLS = 2**19  # that are converted at a time
ROUNDING = 2.0**-23  # float32's
CLIP = 1e15  # its square leaves room in float32 for a sum over 10⁸ columns


class Packed(NamedTuple):
    """Rows or queries as the screen sees them."""

    values: np.ndarray  # (rows, width), or in groups for `lanes.pass_by_columns`
    terms: np.ndarray  # (rows,), shrunken


class Screen:
    """The rows `x[order]` in float32 or int8, for bounds on the Minkowski distance `p` to so many `queries`.

    The bounds come from the nearest of the norms 1, 2 and infinity. For norm 2 they are squared.
    """

    def __init__(
        self, x: np.ndarray, order: np.ndarray, p: float, queries: int, device: str, progress: Progress
    ) -> None:
        columns = x.shape[1]
        self.norm = _nearest_norm(p)
        self._p = p
        self._device = device
        self._members = tuple(range(lanes.group_size()))

        # At first: all the columns, centred and scaled by a few rows.
        few = x[order[: min(max(BLOCK_CELLS // columns, 8), 64)]].astype(np.float64)
        self._centre = few.mean(axis=0)
        few -= self._centre
        # A power of two near the data's spread, so that float32 neither overflows nor underflows.
        _, exponent = np.frexp(np.abs(few).max())
        self._unit = float(np.ldexp(1.0, int(exponent)))
        # The share by which terms shrink: a rounding for each column, and some for the steps around the sum.
        self._slack = (columns + 16) * ROUNDING * (1 if self.norm == 2 else 2)
        self._columns = np.arange(columns)
        self._basis: np.ndarray | None = None
        self._int8 = False
        self._choose_shortcut(x, order, queries, few)

        # A distance times this is at least the screen's own, by Hölder's inequality.
        self._scale = columns ** max(1 / self.norm - 1 / p, 0) / self._unit
        self._width = len(self._columns) if self._basis is None else self._basis.shape[1]
        long = self._width > (SHORT_WITH_AVX512 if lanes.AVX512 else SHORT)
        self.by_product = self.norm == 2 and (long or self._int8 or device != "cpu")
        self._fill(x, order, progress)

    def pack_queries(self, queries: np.ndarray) -> Packed:
        """`queries` (queries, columns), ready for `passing`."""
        indices = np.arange(len(queries))
        if self.by_product:
            return self._pack(queries, indices)
        group_size = len(self._members)
        values, terms = self._pack(queries, _padded(indices, group_size))
        return Packed(values.reshape(-1, group_size, self._width).mT.copy(), terms[: len(queries)])

    def passing(self, queries: Packed, cutoffs: np.ndarray, runs: slice) -> np.ndarray:
        """(queries, runs): a bit for every row of the run that may lie within the query's entry of `cutoffs`."""
        limits = np.empty_like(queries.terms)
        _limits(cutoffs, queries.terms, self._p, self._scale, self.norm, limits)
        terms = self._terms[runs].ravel()
        passed = np.empty((len(limits), runs.stop - runs.start), np.uint32)
        if self.by_product:
            products = product(queries.values, self._runs[runs].reshape(-1, self._width), self._device)
            lanes.pass_by_products(products, terms, limits, passed)
        else:
            lanes.pass_by_columns(queries.values, self._members, self._runs[runs], self.norm, terms, limits, passed)
        return passed

    def _choose_shortcut(self, x: np.ndarray, order: np.ndarray, queries: int, few_centred: np.ndarray) -> None:
        """Take the first that applies of: a few leading directions, int8, and only the columns that vary."""
        rows = len(order)
        columns = x.shape[1]
        reducible = self._p == 2 and columns >= REDUCED_FROM
        repays_a_basis = columns <= MOST_FOR_BASIS and min(queries, rows) > 2 * columns and rows > 2 * BASIS_SAMPLE
        if reducible and repays_a_basis:
            self._basis = leading_basis(self._pack(x, order[:BASIS_SAMPLE]).values)
            if self._basis is not None:
                self._slack *= 2 * np.sqrt(self._basis.shape[1]) + 2  # each direction's product is rounded too
                return
        long_bytes = x.dtype == np.uint8 and self.norm == 2 and columns > SHORT
        if long_bytes and byte_type(columns, queries * rows * columns, self._device) is np.int8:
            self._int8 = True
            self._unit = 1.0
        elif reducible:
            varying = varying_columns(few_centred / self._unit)
            if varying is not None:
                self._columns = varying
                self._centre = self._centre[varying]

    def _fill(self, x: np.ndarray, order: np.ndarray, progress: Progress) -> None:
        """The last run is filled up with copies of a row, whose term is NaN so that they never pass."""
        padded = _padded(order, RUN)
        runs = len(padded) // RUN
        shape = (runs, RUN, self._width) if self.by_product else (runs, self._width, RUN)
        self._runs = _aligned(shape, np.int8 if self._int8 else np.float32)
        self._terms = np.empty((runs, RUN), np.float32)

        def fill(span: slice) -> None:
            values, terms = self._pack(x, padded[span.start * RUN : span.stop * RUN])
            values = values.reshape(-1, RUN, self._width)
            self._runs[span] = values if self.by_product else values.mT
            self._terms[span] = terms.reshape(-1, RUN)

        for_each(fill, spans(runs, BLOCK_CELLS // RUN // x.shape[1]), progress)
        self._terms.ravel()[len(order) :] = np.nan

    def _pack(self, x: np.ndarray, indices: np.ndarray) -> Packed:
        """`x[indices]`, one after another."""
        if self._int8:
            values = signed(x[indices], np.int8)
            squares = np.einsum("ij,ij->i", values, values, dtype=np.int32)
            # The products are exact, so only the steps around the sum are paid for.
            return Packed(values, (squares * (1 - 16 * ROUNDING)).astype(np.float32))

        values = np.empty((len(indices), len(self._columns)), np.float32)
        squares = np.empty(len(indices), np.float32)
        scratch = np.empty(len(self._columns), x.dtype)
        _centre(x, indices, self._columns, self._centre, 1 / self._unit, scratch, values, squares)
        if self.norm != 2:
            ones = np.ones(values.shape[1], np.float32)
            terms = values @ ones if self.norm == 1 else 0
            return Packed(values, terms - np.float32(self._slack) * (np.abs(values) @ ones))
        if self._basis is None:
            return Packed(values, squares * np.float32(1 - self._slack))
        values = values @ self._basis
        return Packed(values, np.einsum("ij,ij->i", values, values) - np.float32(self._slack) * squares)


def _nearest_norm(p: float) -> float:
    if p < 2:
        return 1.0
    if p < 6:
        return 2.0
    return np.inf


def _padded(indices: np.ndarray, multiple: int) -> np.ndarray:
    """With the last one repeated, up to a length that is a multiple."""
    return np.concatenate([indices, indices[-1:].repeat(-len(indices) % multiple)])


def _aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Empty, and starting on a cache line: loads that straddle two are half as quick."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + lanes.CACHE_LINE, np.uint8)
    start = -room.ctypes.data % lanes.CACHE_LINE
    return room[start : start + size].view(dtype).reshape(shape)


@compiled
def _centre(
    x: np.ndarray,
    indices: np.ndarray,
    columns: np.ndarray,
    centre: np.ndarray,
    scale: float,
    gathered: np.ndarray,
    out: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Fill `out` (indices, columns) with that part of `x`, less `centre` (columns,) and times `scale`.

    `squares` (indices,) gets its rows' squared lengths. `gathered` (columns,) is scratch.
    """
    for i in range(len(indices)):
        row = x[indices[i]]
        if len(columns) < len(row):
            for j in range(len(columns)):
                gathered[j] = row[np.uint64(columns[j])]
            row = gathered
        total = np.float32(0)
        for j in range(len(row)):
            # Clipping only shortens distances, and keeps the squares finite.
            value = np.float32(min(max((row[j] - centre[j]) * scale, -CLIP), CLIP))
            out[i, j] = value
            total += value * value
        squares[i] = total


@compiled
def _limits(cutoffs: np.ndarray, terms: np.ndarray, p: float, scale: float, norm: float, out: np.ndarray) -> None:
    """Fill `out` with the cutoffs in the screen's units, less the queries' terms. All shapes are (queries,)."""
    for i in range(len(cutoffs)):
        if p == 2:  # the cutoff is already squared
            scaled = cutoffs[i] * scale * scale
        elif norm == 2:
            scaled = (cutoffs[i] * scale) ** 2
        else:
            scaled = cutoffs[i] * scale
        out[i] = scaled * (1 + 1e-6) + 1e-30 - terms[i]  # rounded up past float32's rounding and underflow
