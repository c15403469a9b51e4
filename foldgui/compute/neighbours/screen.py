"""Cheap lower bounds on distances, which rule out most rows as neighbours.

A bound is `row_term + query_term - 2 * product`. Rounding is paid for by shrinking the terms, so a
bound never exceeds the true distance and the search stays exact.
"""

import math

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import for_each, serial_blas, spans
from foldgui.compute import lanes
from foldgui.compute.jit import compiled
from foldgui.compute.products import byte_type, product, signed

RUN = lanes.LANES  # rows whose verdicts share one word
SAMPLE = 2048  # rows from which the leading directions are taken
KEPT_VARIANCE = 0.91  # measured best on MNIST and Fashion-MNIST: fewer directions mean more rechecks
LIVELY_VARIANCE = 0.95  # the same, for plain columns
SHORT = 40  # on rows up to this long, storing a block product costs more than it saves
SHORT_WITH_AVX512 = 4096  # there our own loop outruns BLAS, until 32 rows no longer fit in the cache
ROUNDING = 2.0**-23


class Screen:
    """The rows `x[order]` in float32 or int8, for bounds on the Minkowski distance `p`.

    The bounds come from the nearest of the norms 1, 2 and infinity. For norm 2 they are squared.
    """

    def __init__(
        self, x: np.ndarray, order: np.ndarray, p: float, queries: int, device: str, progress: Progress
    ) -> None:
        columns = x.shape[1]
        self._p, self._device = p, device
        self.norm = 1.0 if p < 2 else 2.0 if p < 6 else np.inf
        few = x[order[: min(max(2**19 // columns, 8), 64)]].astype(np.float64)
        self._centre = few.mean(axis=0)
        few -= self._centre
        # A power of two near the data's spread, so that float32 neither overflows nor underflows.
        self._unit = float(np.ldexp(1.0, int(np.frexp(np.abs(few).max())[1])))
        self._slack = (columns + 16) * ROUNDING * (1 if self.norm == 2 else 2)
        self._columns = np.arange(columns)
        self._basis: np.ndarray | None = None
        self._int8 = False
        if p == 2 and 96 <= columns <= 2048 and min(queries, len(order)) > 2 * columns and len(order) > 2 * SAMPLE:
            self._find_basis(x, order[:SAMPLE])
        if self._basis is None and x.dtype == np.uint8 and self.norm == 2 and columns > SHORT:
            self._int8 = byte_type(columns, queries * len(order) * columns, device) is np.int8
        if self._int8:
            self._unit = 1.0
        elif self._basis is None and p == 2 and columns >= 96:
            self._find_lively_columns(few / self._unit)
        # A distance times this is at least the screen's own, by Hölder's inequality.
        self._scale = columns ** max(1 / self.norm - 1 / p, 0) / self._unit
        self._width = len(self._columns) if self._basis is None else self._basis.shape[1]
        long = self._width > (SHORT_WITH_AVX512 if lanes.AVX512 else SHORT)
        self.by_product = self.norm == 2 and (long or self._int8 or device != "cpu")
        self._fill(x, order, progress)

    def _fill(self, x: np.ndarray, order: np.ndarray, progress: Progress) -> None:
        """The last run is filled up with copies of a row, whose term is NaN so that they never pass."""
        padded = _filled_up(order, RUN)
        shape = (RUN, self._width) if self.by_product else (self._width, RUN)
        self._runs = _aligned((len(padded) // RUN, *shape), np.int8 if self._int8 else np.float32)
        self._terms = np.empty((len(padded) // RUN, RUN), np.float32)

        def fill(span: slice) -> None:
            rows, terms = self.packed(x, padded[span.start * RUN : span.stop * RUN])
            rows = rows.reshape(-1, RUN, self._width)
            self._runs[span], self._terms[span] = rows if self.by_product else rows.mT, terms.reshape(-1, RUN)

        for_each(fill, spans(len(self._runs), 2**19 // RUN // x.shape[1]), progress)
        self._terms.ravel()[len(order) :] = np.nan

    def packed(self, x: np.ndarray, which: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`x[which]` as the screen sees them, and their shrunken terms."""
        if self._int8:
            rows = signed(x[which], np.int8)
            return rows, (np.einsum("ij,ij->i", rows, rows, dtype=np.int32) * (1 - 16 * ROUNDING)).astype(np.float32)
        rows, squares = np.empty((len(which), len(self._columns)), np.float32), np.empty(len(which), np.float32)
        _centre(x, which, self._columns, self._centre, 1 / self._unit, np.empty(rows.shape[1], x.dtype), rows, squares)
        if self.norm != 2:
            ones = np.ones(rows.shape[1], np.float32)
            return rows, (rows @ ones if self.norm == 1 else 0) - np.float32(self._slack) * (np.abs(rows) @ ones)
        if self._basis is None:
            return rows, squares * np.float32(1 - self._slack)
        rows = rows @ self._basis
        return rows, np.einsum("ij,ij->i", rows, rows) - np.float32(self._slack) * squares

    def asking(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The queries and their terms, for `passing`."""
        which = np.arange(len(queries))
        if self.by_product:
            return self.packed(queries, which)
        rows, terms = self.packed(queries, _filled_up(which, lanes.GROUP))
        return rows.reshape(-1, lanes.GROUP, self._width).mT.copy(), terms[: len(which)]

    def passing(self, queries: np.ndarray, terms: np.ndarray, bars: np.ndarray, runs: slice) -> np.ndarray:
        """For each query and each run, a bit for every row that may lie within the query's bar."""
        limits, out = np.empty_like(terms), np.empty((len(terms), runs.stop - runs.start), np.uint32)
        _limits(bars, terms, self._p, self._scale, self.norm, limits)
        if self.by_product:
            products = product(queries, self._runs[runs].reshape(-1, self._width), self._device)
            lanes.pass_by_products(products, self._terms[runs].ravel(), limits, out)
        else:
            lanes.pass_by_columns(queries, self._runs[runs], self.norm, self._terms[runs].ravel(), limits, out)
        return out

    def _find_lively_columns(self, centred: np.ndarray) -> None:
        """Distance in some columns is a lower bound: a tight one if the others hardly vary, like an image's rim."""
        variances = np.einsum("ij,ij->j", centred, centred)
        order = np.argsort(-variances)
        enough = int(np.searchsorted(np.cumsum(variances[order]), LIVELY_VARIANCE * variances.sum())) + 1
        if 16 < enough < 0.6 * len(order):
            self._columns = np.sort(order[:enough])
            self._centre = self._centre[self._columns]

    @serial_blas()
    def _find_basis(self, x: np.ndarray, sample: np.ndarray) -> None:
        """Distance along a few orthogonal directions is a lower bound, and a tight one along the leading ones."""
        rows = self.packed(x, sample)[0]
        if np.abs(rows).max() > 1e6:
            return
        scatter = (rows.T @ rows).astype(np.float64)
        if np.sqrt(x.shape[1] / 3) * np.linalg.norm(scatter) < KEPT_VARIANCE * scatter.trace():
            return  # by Cauchy-Schwarz, no third of the directions holds enough
        # Two steps of subspace iteration come close enough, at a fraction of the cost of eigh.
        basis = scatter[:, np.argsort(-scatter.diagonal())[: x.shape[1] // 3]]
        basis = np.linalg.qr(scatter @ basis)[0]
        variances, turn = np.linalg.eigh(basis.T @ scatter @ basis)
        enough = np.cumsum(variances[::-1]) > KEPT_VARIANCE * scatter.trace()
        if enough.any():
            width = -(-(int(enough.argmax()) + 1) // 16) * 16
            self._basis = np.ascontiguousarray((basis @ turn[:, ::-1])[:, :width], np.float32)
            self._slack *= 2 * np.sqrt(width) + 2


def _filled_up(rows: np.ndarray, multiple: int) -> np.ndarray:
    """With the last one repeated, up to a length that is a multiple."""
    return np.pad(rows, (0, -len(rows) % multiple), "edge")


def _aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Empty, and starting on a cache line: loads that straddle two are half as quick."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + 64, np.uint8)
    return room[-room.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


@compiled
def _centre(
    x: np.ndarray,
    which: np.ndarray,
    columns: np.ndarray,
    centre: np.ndarray,
    scale: float,
    gathered: np.ndarray,
    out: np.ndarray,
    squares: np.ndarray,
) -> None:
    for i in range(len(which)):
        row, total = x[which[i]], np.float32(0)
        if len(columns) < len(row):
            for j in range(len(columns)):
                gathered[j] = row[np.uint64(columns[j])]
            row = gathered
        for j in range(len(row)):
            # Clipping only shortens distances, and keeps the squares finite.
            value = np.float32(min(max((row[j] - centre[j]) * scale, -1e15), 1e15))
            out[i, j] = value
            total += value * value
        squares[i] = total


@compiled
def _limits(bars: np.ndarray, terms: np.ndarray, p: float, scale: float, norm: float, out: np.ndarray) -> None:
    """The bars in the screen's units, rounded up, less the queries' terms. Under p = 2 a bar is already squared."""
    for i in range(len(bars)):
        scaled = bars[i] * scale * scale if p == 2 else (bars[i] * scale) ** 2 if norm == 2 else bars[i] * scale
        out[i] = scaled * (1 + 1e-6) + 1e-30 - terms[i]
