"""Learning, round by round, as it can be drawn: in a plane, and with only rows that their fold never saw."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress
from foldgui.methods.folds import PcaFold
from foldgui.methods.held_out_positions import ENOUGH_TO_DRAW, turned
from foldgui.methods.prototypes import N_ROUNDS, PrototypeLearner, PrototypeModel
from foldgui.methods.space import Space, space_of
from foldgui.methods.splitters import CrossValidation, has_fair_test_rows
from foldgui.methods.steps import Training

MOST_DRAWN = 3000  # rows of one part; more only hide the prototypes
MOST_ANCHORS = 300  # training rows by which one fold is turned onto another


class Frame(NamedTuple):
    model: PrototypeModel  # of all training rows
    rows: np.ndarray  # the numbers of the rows that are drawn
    rows_xy: np.ndarray  # (rows, 2)
    prototypes_xy: np.ndarray  # (prototypes, 2)


def frames(learner: PrototypeLearner, space: Space, splitter: CrossValidation, progress: Progress) -> Iterator[Frame]:
    """The start, and each round. Without fair test rows, parts of the validation learn in step, to place theirs."""
    done: list[Frame] = []

    def waiting(fraction: float, partial: object = None, /) -> None:
        progress(max(len(done) - 1, 0) / N_ROUNDS, None)

    is_tested = has_fair_test_rows(space.data, space.test_rows)
    parts = [] if is_tested else _enough_parts(space, splitter, waiting)
    runs = [learner.rounds(own.training, waiting) for own in [space, *parts]]
    for model, *of_parts in zip(*runs):
        if is_tested:
            placed = [_test_rows(space, model)]
        else:
            placed = [_part_rows(part, own, space, model) for part, own in zip(parts, of_parts)]
        rows, folded = map(np.concatenate, zip(*placed))
        before = done[-1].prototypes_xy if done else None
        done.append(Frame(model, rows, *_in_plane(folded, model.points, before)))
        yield done[-1]


def _enough_parts(space: Space, splitter: CrossValidation, progress: Progress) -> list[Space]:
    """As many as hold out enough rows for a picture."""
    parts: list[Space] = []
    for part in splitter.split(space, progress).parts:
        if sum(len(own.test_rows) for own in parts) < ENOUGH_TO_DRAW:
            parts.append(space_of(part.data, space.steps, progress, needs_target=True))
    return parts


def _spread(indices: np.ndarray, most: int) -> np.ndarray:
    """At most so many of them, from all over."""
    return indices[np.linspace(0, len(indices) - 1, min(len(indices), most)).astype(int)]


def _test_rows(space: Space, model: PrototypeModel) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of those that no training row gives away, and their positions (rows, components)."""
    drawn = _spread(space.fair_test_indices, MOST_DRAWN)
    return space.test_rows[drawn], model.fold.transform(space.test_x[drawn])


def _part_rows(part: Space, own: PrototypeModel, space: Space, model: PrototypeModel) -> tuple[np.ndarray, np.ndarray]:
    """The same for the rows that a part holds out: placed by its `own` fold, which is then turned onto the model's."""
    _, in_part, in_space = np.intersect1d(part.rows, space.rows, assume_unique=True, return_indices=True)
    start = own.fold.transform(part.x[_spread(in_part, MOST_ANCHORS)])
    end = model.fold.transform(space.x[_spread(in_space, MOST_ANCHORS)])
    drawn = _spread(np.arange(len(part.test_rows)), MOST_DRAWN)
    return part.test_rows[drawn], turned(own.fold.transform(part.test_x[drawn]), start, end)


def _in_plane(rows: np.ndarray, points: np.ndarray, before: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Both, from (any, components) to (any, 2). `before` has the points' last positions, so that no frame flips.

    The scale is that of the rows' spread. It changes nobody's nearest prototype, and lets one window fit every round.
    """
    both = np.concatenate([rows, points])
    is_flat = points.shape[1] <= 2
    if not is_flat:
        # Two points span only a line, and then the rows must give the plane.
        both = PcaFold(components=2).fit(Training(points if len(points) > 2 else both)).transform(both)
    both = np.pad(both, ((0, 0), (0, 2 - both.shape[1])))
    both /= np.sqrt(both.var(axis=0).sum()) or 1.0
    if before is not None and not is_flat:
        both = turned(both, both[len(rows) :], before)
    return both[: len(rows)], both[len(rows) :]
