"""Cheap lower bounds on distances, which rule out most rows as neighbours.

A bound is `row_norm + query_norm - 2 * product`. Rounding is paid for by shrinking the norms, so a
bound never exceeds the true distance and the search stays exact.
"""

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import for_each, serial_blas, spans
from foldgui.compute.jit import compiled
from foldgui.compute.products import byte_type, product, signed

SAMPLE = 2048  # rows from which the centre and the leading directions are taken
KEPT_VARIANCE = 0.92  # measured best on MNIST and Fashion-MNIST: fewer directions mean more rechecks
ROUNDING = 2.0**-23


class Screen:
    """The rows `x[order]` in float32 or int8, for bounds on the Minkowski distance `p`.

    The bounds come from the nearest of the norms 1, 2 and infinity. For norm 2 they are squared.
    """

    def __init__(
        self, x: np.ndarray, order: np.ndarray, p: float, queries: int, device: str, progress: Progress
    ) -> None:
        columns = x.shape[1]
        self.norm = 1.0 if p < 2 else 2.0 if p < 6 else np.inf
        self._device = device
        few = x[order[:64]].astype(np.float64)
        self._centre = few.mean(axis=0)
        # A power of two near the data's spread, so that float32 neither overflows nor underflows.
        self._unit = float(np.ldexp(1.0, int(np.frexp(np.abs(few - self._centre).max())[1])))
        self._basis: np.ndarray | None = None
        self._int8 = False
        self._slack = (columns + 16) * ROUNDING
        if p == 2 and 96 <= columns <= 2048 and min(queries, len(order)) > 2 * columns and len(order) > 2 * SAMPLE:
            self._find_basis(x, order[:SAMPLE])
        if self._basis is None and x.dtype == np.uint8 and self.norm == 2:
            self._int8 = byte_type(columns, queries * len(order) * columns, device) is np.int8
            self._unit = 1.0 if self._int8 else self._unit
        # A distance times this is at least the screen's own, by Hölder's inequality.
        self.scale = columns ** max(1 / self.norm - 1 / p, 0) / self._unit
        width = columns if self._basis is None else self._basis.shape[1]
        self.rows = np.empty((len(order), width), np.int8 if self._int8 else np.float32)
        self.norms = np.empty(len(order), np.float32)

        def fill(span: slice) -> None:
            self.pack(x, order[span], self.rows[span], self.norms[span])

        for_each(fill, spans(len(order), max(2**19 // columns, 64)), progress)

    def pack(self, x: np.ndarray, which: np.ndarray, rows: np.ndarray, norms: np.ndarray) -> None:
        """Write `x[which]` into `rows`, and their shrunken squared norms into `norms`."""
        if self._int8:
            rows[:] = signed(x[which], np.int8)
            norms[:] = np.einsum("ij,ij->i", rows, rows, dtype=np.int32) * (1 - 16 * ROUNDING)
            return
        centred = rows if self._basis is None else np.empty((len(which), x.shape[1]), np.float32)
        _centre(x, which, self._centre, 1 / self._unit, centred, norms)
        if self.norm != 2:
            norms[:] = -self._slack * np.abs(rows).sum(axis=1)
        elif self._basis is None:
            norms *= 1 - self._slack
        else:
            np.matmul(centred, self._basis, out=rows)
            norms[:] = np.einsum("ij,ij->i", rows, rows) - self._slack * norms

    def products(self, queries: np.ndarray, tile: slice) -> np.ndarray:
        """The third term of the bounds between packed queries and a tile of rows."""
        if self.norm == 2:
            return product(queries, self.rows[tile], self._device)
        out = np.zeros((len(queries), tile.stop - tile.start), np.float32)
        _gaps(queries, np.ascontiguousarray(self.rows[tile].T), self.norm == 1, out)
        return out

    @serial_blas()
    def _find_basis(self, x: np.ndarray, sample: np.ndarray) -> None:
        """Distance along a few orthogonal directions is a lower bound, and a tight one along the leading ones."""
        rows = np.empty((len(sample), x.shape[1]), np.float32)
        self.pack(x, sample, rows, np.empty(len(sample), np.float32))
        if np.abs(rows).max() > 1e6:
            return
        scatter = (rows.T @ rows).astype(np.float64)
        # Two steps of subspace iteration come close enough, at a fraction of the cost of eigh.
        basis = scatter[:, np.argsort(-scatter.diagonal())[: x.shape[1] // 3]]
        basis = np.linalg.qr(scatter @ basis)[0]
        variances, turn = np.linalg.eigh(basis.T @ scatter @ basis)
        enough = np.cumsum(variances[::-1]) > KEPT_VARIANCE * scatter.trace()
        if enough.any():
            width = -(-(int(enough.argmax()) + 1) // 16) * 16
            self._basis = np.ascontiguousarray((basis @ turn[:, ::-1])[:, :width], np.float32)
            self._slack *= 2 * np.sqrt(width) + 2


@compiled
def _centre(
    x: np.ndarray, which: np.ndarray, centre: np.ndarray, scale: float, out: np.ndarray, norms: np.ndarray
) -> None:
    for i in range(len(which)):
        row, total = x[which[i]], np.float32(0)
        for j in range(len(row)):
            # Clipping only shortens distances, and keeps the squares finite.
            value = np.float32(min(max((row[j] - centre[j]) * scale, -1e15), 1e15))
            out[i, j] = value
            total += value * value
        norms[i] = total


@compiled
def _gaps(queries: np.ndarray, columns: np.ndarray, summed: bool, out: np.ndarray) -> None:
    """Minus half the sum, or the largest, of the absolute differences. SIMD runs across the rows."""
    last = len(columns) - 1
    for i in range(len(queries)):
        for c in range(0, len(columns), 4):
            c1, c2, c3 = min(c + 1, last), min(c + 2, last), min(c + 3, last)
            q0, q1, q2, q3 = queries[i, c], queries[i, c1], queries[i, c2], queries[i, c3]
            w1, w2, w3 = np.float32(c + 1 <= last), np.float32(c + 2 <= last), np.float32(c + 3 <= last)
            for j in range(columns.shape[1]):
                g0, g1 = abs(columns[c, j] - q0), abs(columns[c1, j] - q1)
                g2, g3 = abs(columns[c2, j] - q2), abs(columns[c3, j] - q3)
                if summed:
                    out[i, j] += g0 + w1 * g1 + w2 * g2 + w3 * g3
                else:
                    g0, g2 = g0 if g0 > g1 else g1, g2 if g2 > g3 else g3
                    g0 = g0 if g0 > g2 else g2
                    out[i, j] = g0 if g0 > out[i, j] else out[i, j]
        for j in range(columns.shape[1]):
            out[i, j] *= np.float32(-0.5)
