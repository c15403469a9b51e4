"""Where rows lie under a fold that never saw them. A fold that knows the target parts even noise on its own rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.methods.space import Space, space_of
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.steps import Training, Transform

ENOUGH_TO_DRAW = 1000  # test rows


class HeldOutScores(NamedTuple):
    rows: np.ndarray
    scores: np.ndarray  # (rows, axes)


def held_out_positions(
    space: Space,
    whole: Transform,
    fit: Callable[[Training, Progress], Transform],
    splitter: CrossValidation,
    progress: Progress,
) -> HeldOutScores:
    """Of every row; of the test rows alone, if these are enough for a picture.

    `whole` is the fold of all training rows, and `fit` makes the same of others. Each part of the validation has axes
    of its own, which are turned onto those of `whole` by the rows that both were fitted on.
    """
    if len(space.test_rows) >= ENOUGH_TO_DRAW or space.data.is_derived:
        return HeldOutScores(space.test_rows, whole.transform(space.test_x))
    parts = splitter.split(space, progress).parts
    fitted = np.full((len(space.data), len(whole.names)), np.nan)
    fitted[space.rows] = whole.transform(space.x)
    held_out = np.zeros_like(fitted)
    held_out[space.test_rows] = whole.transform(space.test_x)
    for done, part in enumerate(parts):
        here = stage(progress, done / len(parts), (done + 1) / len(parts))
        own = space_of(part.data, space.steps, here, needs_target=True)
        fold = fit(own.training, here)
        is_shared = ~np.isnan(fitted[own.rows, 0])
        held_out[own.test_rows] = turned(
            fold.transform(own.test_x), fold.transform(own.x)[is_shared], fitted[own.rows[is_shared]]
        )
    return HeldOutScores(space.all_rows, held_out[space.all_rows])


def turned(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """`points` (rows, a) after the rotation and shift that best take `start` (others, a) to `end` (others, b).

    It may not stretch, or the other rows' fit to their classes would find its way into the picture.
    """
    start_mean = start.mean(axis=0)
    end_mean = end.mean(axis=0)
    left, _, right = np.linalg.svd((start - start_mean).T @ (end - end_mean), full_matrices=False)
    return (points - start_mean) @ left @ right + end_mean
