"""Reducers: a few labelled rows that stand in for all."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.registry import Named, Registry
from foldgui.base.settings import Settings
from foldgui.base.text import mark
from foldgui.base.threads import block_progress, in_parallel
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd
from foldgui.compute.neighbours.condense import condensed
from foldgui.methods.learners import Model
from foldgui.methods.steps import Training
from foldgui.methods.svm import SvmLearner

QUICK_PATIENCE = 0.001  # the share of rows that may still be moving when a quick k-means stops


@dataclass(frozen=True, eq=False)
class Reduced:
    training: Training  # the rows that stand for all
    indices: np.ndarray | None = None  # where they are real rows: their indices among those that were reduced
    model: Model | None = None  # their own, where they mean nothing without it
    n_model_numbers: int = 0

    @staticmethod
    def of_rows(whole: Training, indices: np.ndarray, model: Model | None = None, n_numbers: int = 0) -> "Reduced":
        training = Training(whole.x[indices], whole.target[indices], whole.n_classes, whole.names)
        return Reduced(training, indices, model, n_numbers)

    @property
    def numbers_stored(self) -> int:
        return self.training.x.size + self.n_model_numbers


@dataclass(frozen=True, kw_only=True)
class Reducer(Settings, Named, ABC):
    seed: int = 0

    is_quick: ClassVar[bool] = False  # on all of MNIST; Fold & merge tries the others in its thorough pass

    @abstractmethod
    def reduce(self, training: Training, progress: Progress = silent) -> Reduced: ...


@dataclass(frozen=True, kw_only=True)
class SizedReducer(Reducer):
    per_class: int = 10


REDUCERS = Registry[Reducer]()


@REDUCERS.add
@dataclass(frozen=True, kw_only=True)
class AllRows(Reducer):
    name = "none"
    title = mark("All rows")
    is_quick = True

    def reduce(self, training: Training, progress: Progress = silent) -> Reduced:
        return Reduced(training, np.arange(len(training.x)))


@REDUCERS.add
@dataclass(frozen=True, kw_only=True)
class Centres(SizedReducer):
    name = "centres"
    title = mark("Centres")
    is_quick = True

    def reduce(self, training: Training, progress: Progress = silent) -> Reduced:
        classes = np.unique(training.target)

        def centres(index: int) -> np.ndarray:
            x = training.x[training.target == classes[index]]
            rng = np.random.default_rng([self.seed, index])
            clusters = clustered(x, self.per_class, rng, block_progress(progress), quick=True)
            return clusters.centres[clusters.sizes > 0]

        parts = list(in_parallel(centres, range(len(classes)), progress))
        labels = np.repeat(classes, [len(part) for part in parts])
        return Reduced(Training(np.concatenate(parts), labels, training.n_classes, training.names))


@REDUCERS.add
@dataclass(frozen=True, kw_only=True)
class RandomRows(SizedReducer):
    name = "random"
    title = mark("Random rows")
    is_quick = True

    def reduce(self, training: Training, progress: Progress = silent) -> Reduced:
        rng = np.random.default_rng(self.seed)
        members = [np.flatnonzero(training.target == code) for code in np.unique(training.target)]
        chosen = np.concatenate([rng.permutation(rows)[: self.per_class] for rows in members])
        return Reduced.of_rows(training, np.sort(chosen))


@REDUCERS.add
@dataclass(frozen=True, kw_only=True)
class CondensedRows(Reducer):
    name = "condensed"
    title = mark("Condensed rows")

    def reduce(self, training: Training, progress: Progress = silent) -> Reduced:
        rng = np.random.default_rng(self.seed)
        return Reduced.of_rows(training, condensed(training.x, training.target, rng, progress))


@REDUCERS.add
@dataclass(frozen=True, kw_only=True)
class SupportVectors(Reducer):
    """Of an RBF machine."""

    name = "support"
    title = mark("Support vectors")

    c: float = 10.0  # above the usual 1: a narrow margin holds fewer rows

    def reduce(self, training: Training, progress: Progress = silent) -> Reduced:
        model = SvmLearner(c=self.c).fit(training, progress)
        return Reduced.of_rows(training, model.support, model, model.n_coefficients)


def clustered(x: np.ndarray, k: int, rng: np.random.Generator, progress: Progress, quick: bool = False) -> Lloyd:
    """k-means on `x` (rows, columns). `quick` takes one k-means++ start and stops early, where many are needed."""
    k = min(k, len(x))
    start = Lloyd(x, starts.plus_plus(x, k, rng, progress), progress) if quick else starts.searched(x, k, rng, progress)
    return start.run(QUICK_PATIENCE if quick else 0.0, lambda _: progress(1.0, None))
