"""Fewer dimensions for the screen.

Euclidean distance along some orthogonal directions is a lower bound, and a tight one if they hold most of
the variance. Each function takes centred `rows` (rows, columns), and returns None where it would not pay.
"""

import numpy as np

from foldgui.base.threads import ceil_div, serial_blas

KEPT_VARIANCE = 0.91  # measured best on MNIST and Fashion-MNIST: fewer directions mean more rechecks
KEPT_COLUMN_VARIANCE = 0.95  # the same, for plain columns
WIDTH_STEP = 16  # float32 in a cache line


def varying_columns(rows: np.ndarray) -> np.ndarray | None:
    """The ascending indices of the columns that hold nearly all the variance, as an image does without its rim."""
    variances = np.einsum("ij,ij->j", rows, rows)
    order = np.argsort(-variances)
    enough = int(np.searchsorted(np.cumsum(variances[order]), KEPT_COLUMN_VARIANCE * variances.sum())) + 1
    if WIDTH_STEP < enough < 0.6 * len(order):
        return np.sort(order[:enough])
    return None


@serial_blas()
def leading_basis(rows: np.ndarray) -> np.ndarray | None:
    """Roughly the leading principal directions (columns, width) in float32, if a third of them hold enough."""
    if np.abs(rows).max() > 1e6:  # rows come in units of their spread, so this one is wild
        return None
    columns = rows.shape[1]
    scatter = (rows.T @ rows).astype(np.float64)
    needed = KEPT_VARIANCE * scatter.trace()
    if np.sqrt(columns / 3) * np.linalg.norm(scatter) < needed:
        return None  # by Cauchy-Schwarz, no third of the directions holds enough
    # Two steps of subspace iteration come close enough, at a fraction of the cost of eigh.
    basis = scatter[:, np.argsort(-scatter.diagonal())[: columns // 3]]
    basis = np.linalg.qr(scatter @ basis).Q
    variances, rotation = np.linalg.eigh(basis.T @ scatter @ basis)
    enough = np.cumsum(variances[::-1]) > needed
    if not enough.any():
        return None
    width = ceil_div(int(enough.argmax()) + 1, WIDTH_STEP) * WIDTH_STEP
    return np.ascontiguousarray((basis @ rotation[:, ::-1])[:, :width], np.float32)
