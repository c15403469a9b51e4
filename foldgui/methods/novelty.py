"""Whether a new row is unlike all the training rows."""

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.compute.neighbours.search import nearest
from foldgui.methods.space import Space, space_of
from foldgui.methods.splitters import Splitter

MOST_MEASURED = 400  # held-out rows of each part
FAR_QUANTILE = 0.99  # and not the greatest distance, which one odd row would set
MARGIN = 1.5  # as a few rows cannot show how far the farthest of their kind lies


def strangeness(space: Space, x: np.ndarray, splitter: Splitter, progress: Progress) -> np.ndarray:
    """(rows,) the distance of each row of `x` from its nearest training row, over the limit: above 1 is unlike them."""
    limit = space.once((strangeness, splitter), lambda: _limit(space, splitter, stage(progress, 0, 0.5)))
    return _distances(space, x, stage(progress, 0.5, 1)) / limit


def _distances(space: Space, x: np.ndarray, progress: Progress) -> np.ndarray:
    return nearest(space.x, x, 1, progress=progress)[1][:, 0]


def _limit(space: Space, splitter: Splitter, progress: Progress) -> float:
    """From held-out rows, as a training row may have its replicates or copies right beside it."""
    quiet = stage(progress, 0, 0)
    if space.data.is_derived:
        parts = iter([space])
    else:
        splits = splitter.split(space, quiet)
        parts = (space_of(part.data, space.steps, quiet, needs_target=True) for part in splits.parts)
    distances = [_distances(own, own.test_x[:: len(own.test_x) // MOST_MEASURED + 1], quiet) for own in parts]
    far = float(np.quantile(np.concatenate(distances), FAR_QUANTILE))
    # Where rows repeat, as answers on a scale do, a new one may differ by the spread of one column.
    spread = float(np.sqrt(space.x[:: len(space.x) // 1000 + 1].var(axis=0).mean()))
    return max(MARGIN * far, spread) or 1.0
