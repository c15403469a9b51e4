"""Can generated rows be told from real ones? Tests by nearest neighbours, which assume no shape."""

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.neighbours.search import nearest
from foldgui.methods.estimates import Loss
from foldgui.methods.merging.verdict import Evidence, chance_beyond
from foldgui.methods.predictions import Predictions
from foldgui.methods.steps import Training

NEIGHBOURS = 5
MOST_ROWS = 1500  # of each kind; ample to see the least that matters
OWN_KIND = 0.55  # the least share of neighbours of a row's own kind, real or generated, that matters; chance gives half
LOSS = 0.03  # the least that matters, in accuracy or R²
# Rows are one another's neighbours, so their losses are not independent. This widening was found by simulation.
SHARED_NEIGHBOURS = 1.3


def evidence(real: Training, made: Training, rng: np.random.Generator, progress: Progress) -> Evidence:
    """Of "apart". Each row of `made` is of the class of the `real` row of its index."""
    rows = rng.permutation(len(real.x))[:MOST_ROWS]
    x = np.concatenate([real.x[rows], made.x[rows]], dtype=np.float64)
    x = _standardised(x)
    if real.y is None:
        return {"apart": _chance_of_keeping_apart(x, rng, progress)}
    y = np.concatenate([real.y[rows], made.target[rows]])
    if not real.n_classes:
        y = _standardised(y)
    apart = _chance_of_keeping_apart(x if real.n_classes else np.column_stack([x, y]), rng, stage(progress, 0, 0.6))
    return {"apart": 2 * min(apart, _chance_of_worse_neighbours(x, y, bool(real.n_classes), stage(progress, 0.6, 1)))}


def chance_of_worse_score(real: Predictions, made: Predictions) -> float:
    """A paired test on the same test rows, of a model that was trained on real rows and one on generated rows."""
    loss = Loss.of(real, made, real.space.is_imbalanced)
    return 1.0 if loss.value < LOSS else chance_beyond(loss.value / loss.error)


def _chance_of_loss(extra: np.ndarray, widening: float = 1.0) -> float:
    """`extra` (rows,) is each row's loss beyond the other model's. For 0 and ±1 this is McNemar's test."""
    if extra.mean() < LOSS:
        return 1.0
    return chance_beyond(extra.sum() / np.linalg.norm(extra) / widening)


def _standardised(x: np.ndarray) -> np.ndarray:
    spread = x.std(axis=0)
    return (x - x.mean(axis=0)) / np.where(spread > 0, spread, 1)


def _chance_of_keeping_apart(x: np.ndarray, rng: np.random.Generator, progress: Progress) -> float:
    """Schilling's two-sample test. `x` (2 × rows, columns) holds the real rows, then the generated ones."""
    order = rng.permutation(len(x))  # so that equal distances favour neither kind
    is_real = order < len(x) // 2
    indices, _ = nearest(x[order], None, NEIGHBOURS, progress=progress)
    share = np.mean(is_real[indices] == is_real[:, None])
    # The variance is at its greatest, 1 / (2 × pairs), when all neighbours are mutual.
    return chance_beyond((share - 0.5) * np.sqrt(2 * indices.size)) if share >= OWN_KIND else 1.0


def _chance_of_worse_neighbours(x: np.ndarray, y: np.ndarray, has_classes: bool, progress: Progress) -> float:
    """Whether a real row's target is further from its generated neighbours' than from its real neighbours'.

    `x` (2 × rows, columns) and `y` (2 × rows,) hold the real rows, then the generated ones.
    """
    n_rows = len(x) // 2
    among_real, _ = nearest(x[:n_rows], None, NEIGHBOURS, progress=stage(progress, 0, 0.5))
    among_made, _ = nearest(x[n_rows:], x[:n_rows], NEIGHBOURS, progress=stage(progress, 0.5, 1))

    def losses(indices: np.ndarray) -> np.ndarray:
        own = y[:n_rows, None]
        each = y[indices] != own if has_classes else (y[indices] - own) ** 2 / 2
        return np.average(each, axis=1, weights=1 / np.arange(1, NEIGHBOURS + 1))  # the nearest see the finest checks

    return _chance_of_loss(losses(among_made + n_rows) - losses(among_real), SHARED_NEIGHBOURS)
