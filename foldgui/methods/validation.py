"""The one way in which a learner is put to the test."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import listing
from foldgui.base.threads import block_progress, in_parallel, serial_blas
from foldgui.methods.guessing import Guess
from foldgui.methods.learners import Block, Learner, Model
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space, space_of
from foldgui.methods.splitters import Part, Splits
from foldgui.methods.steps import Step

MOST_CLASSES = 1000  # an SVM has a machine for every pair


class HeldOutModel(NamedTuple):
    space: Space  # whose training rows it was fitted on
    model: Model
    indices: np.ndarray  # of the space's test rows that it may be judged by


@serial_blas()
def evaluate(steps: Sequence[Step], learner: Learner, splits: Splits, progress: Progress = silent) -> Predictions:
    """Fits the steps and the learner anew on the training rows of each part. Partial results are the rows so far."""
    predictions = Predictions.empty(splits.space, splits.rows, learner.n_candidates)

    def waiting(fraction: float, partial: object = None, /) -> None:
        progress(predictions.n_rows / len(splits.rows), None)

    def blocks_at_once(part: Part) -> list[Block]:
        return list(_blocks(steps, learner, part, block_progress(waiting)))

    progress(0.0, None)
    each_part: Generator[Iterable[Block], None, None]
    if learner.fits_parts_in_parallel:
        each_part = in_parallel(blocks_at_once, splits.parts, waiting)
    else:
        each_part = (_blocks(steps, learner, part, waiting) for part in splits.parts)
    with closing(each_part):  # so that Stop ends the parts that are under way
        for blocks, part in zip(each_part, splits.parts):
            for block in blocks:
                predictions = predictions.plus(part.indices[block.span], block.predicted)
                progress(predictions.n_rows / len(splits.rows), predictions)
    return predictions


def _blocks(steps: Sequence[Step], learner: Learner, part: Part, progress: Progress) -> Iterator[Block]:
    space, model, _ = _fitted(steps, learner, part, progress)
    for span, predicted in model.blocks(space.test_x, progress):
        yield Block(span, np.broadcast_to(predicted, (len(predicted), learner.n_candidates)))


def _fitted(steps: Sequence[Step], learner: Learner, part: Part, progress: Progress) -> HeldOutModel:
    space = space_of(part.data, steps, progress, needs_target=True)
    training = space.training
    if training.n_classes and np.ptp(training.target) == 0:  # there is nothing to learn
        learner = Guess.of(training)
    return HeldOutModel(space, learner.fit(training, progress), np.arange(len(space.test_rows)))


def fitted_parts(steps: Sequence[Step], learner: Learner, splits: Splits, progress: Progress) -> Iterator[HeldOutModel]:
    """For what needs more of each part's model than its predictions."""
    for done, part in enumerate(splits.parts):
        yield _fitted(steps, learner, part, stage(progress, done / len(splits.parts), (done + 1) / len(splits.parts)))


def on_test_rows(model: Model, space: Space, progress: Progress = silent) -> Predictions:
    """What `evaluate` gives for the test rows, from a model that is fitted already."""
    return Predictions.of(space, space.test_rows, model.predict(space.test_x, progress))


def target_notes(space: Space) -> list[Problem]:
    """As `class_notes`, where a numeric target will do too."""
    if space.target.levels:
        return class_notes(space)
    if len(space.x) > 1 and np.ptp(space.training.target) == 0:
        raise Problem("constant_target", "The target has one value, so there is nothing to predict.")
    return []


def class_notes(space: Space) -> list[Problem]:
    """Refuses a target that cannot be classified, and notes the classes that cannot be scored fairly."""
    target = space.target
    if target.kind != "category":
        raise Problem(
            "needs_classes",
            "This needs classes, but the target “{name}” is numeric. Make its kind Category, or choose another.",
            name=target.name,
        )
    sizes = np.bincount(target.values[space.rows], minlength=len(target.levels))
    n_classes = np.count_nonzero(sizes)
    if n_classes < 2:
        raise Problem("one_class", "All training rows are of one class, so there is nothing to tell apart.")
    if n_classes > MOST_CLASSES:
        raise Problem(
            "too_many_classes", "The target has {n:,} classes; the limit is {most:,}.", n=n_classes, most=MOST_CLASSES
        )
    notes = []
    test_sizes = np.bincount(target.values[space.test_rows], minlength=len(sizes))
    if unseen := [target.levels[code] for code in np.flatnonzero((test_sizes > 0) & (sizes == 0))]:
        notes.append(
            Problem("unseen_classes", "Never seen in training, so always wrong: {names}.", names=listing(unseen))
        )
    if lone := [target.levels[code] for code in np.flatnonzero(sizes == 1)]:
        notes.append(
            Problem("lone_classes", "Only one training row, so wrong in validation: {names}.", names=listing(lone))
        )
    return notes
