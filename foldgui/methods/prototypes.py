"""Learned prototypes: a linear fold and a few labelled points, learned together so that the nearest gives the class."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import mark, tr
from foldgui.base.threads import row_spans
from foldgui.compute.prototypes import Parameters, descend
from foldgui.methods.discriminants import LinearMap
from foldgui.methods.folds import FOLDS, Fold, Pass, PcaFold, PrincipalComponents, numbered
from foldgui.methods.learners import LEARNERS, Learner, Model
from foldgui.methods.reducers import Centres
from foldgui.methods.steps import Training, clipped

N_ROUNDS = 40  # into which the steps are cut for watching
EVEN_STEPS = 10  # after about so many, each round is longer than the last by a fixed factor
MOST_AXES = 100  # principal components that the fold is made of, which bounds a step's time
MOST_COMPONENTS = 20  # these three bound the automatic sizes, at what all of MNIST needs
MOST_PER_CLASS = 30
MOST_PROTOTYPES = 600  # a step's time grows with them
MOST_ASKED = 3000  # prototypes, even if more are asked for; so that Stop is heard between steps
PER_COMPONENT = 1.5  # prototypes of a class in a narrow fold; more fit the mixed rows instead of parting them
BATCH = 256  # rows; with fewer, torch's time for a call outweighs the arithmetic
STEPS_FACTOR = 7  # steps are 7 × rows^0.6: 20 passes through MNIST, and the 100 or so that a small table needs
STEPS_POWER = 0.6
MOST_STEPS = 5000  # twice as many gain nothing on MNIST
ENOUGH_FOR_A_MEAN = 2000  # rows
MOST_AVERAGED = 600  # rows of a class behind its typical rows, which are found anew for each round that is drawn
# The next were chosen on held-out training rows, never on test rows; docs/prototypes.md names the tables.
NOISE = 0.4  # it keeps a large fold from fitting single rows; a small fold gets less, as it would only be blurred
SCARCITY_NOISE = 0.8  # more, times √(axes / rows), for a table that has few rows to pin the fold down
CROWDING_NOISE = 3.5  # times the scatter about the centres and √(centres / rows), or overlapping classes overfit
FIRST_REACH = 1.3  # from a row to its nearest centre at the start, so that a few centres share its chances
DROPPED_SHARE = 0.3  # of what the first fold drops, added to that: a poor start must be soft, or the points stay mixed
LEAST_SQUARED_REACH = 0.05  # so that centres which sit on the rows do not blow the space up
LEAST_DEVIATION = 1e-3  # as a share of the first component's; so that rounding is not blown up either


@dataclass(frozen=True, eq=False, kw_only=True)
class LearnedAxes(LinearMap):
    """A fold, with the prototypes that were learned in it."""

    prototypes: Training

    @property
    def numbers_stored(self) -> int:
        """The mean need not be kept: a shift of all rows and prototypes changes no distance."""
        return self.directions.size


@dataclass(frozen=True, eq=False, kw_only=True)
class PrototypeModel(Model):
    """The class of the nearest prototype, after the fold."""

    axes: PrincipalComponents  # that the fold combines, so that a round of a wide table is small to keep
    parameters: Parameters
    codes: np.ndarray  # (prototypes,) their classes, rising
    n_classes: int
    notes: Notes

    @property
    def points(self) -> np.ndarray:
        """(prototypes, components)"""
        return self.parameters.points

    @property
    def fold(self) -> LearnedAxes:
        names = numbered("L", self.points.shape[1])
        return LearnedAxes(
            names=names,
            notes=self.notes,
            mean=self.axes.mean,
            directions=self.parameters.weights / self.axes.spread @ self.axes.directions,
            prototypes=Training(self.points, self.codes, self.n_classes, names),
        )

    @property
    def numbers_stored(self) -> int:
        return self.fold.numbers_stored + self.points.size

    def typical_rows(self, training: Training, progress: Progress = silent) -> np.ndarray:
        """(prototypes, columns): for each, the mean of the rows of its class that have no nearer prototype there.

        A fold has no way back, so this is how a prototype is shown. One that no row picks takes its nearest row.
        """
        fold = self.fold
        means = []
        for code in np.unique(self.codes):
            progress(1.0, None)
            members = np.flatnonzero(training.target == code)
            x = training.x[members[:: len(members) // MOST_AVERAGED + 1]].astype(np.float64)
            folded = fold.transform(x)
            points = self.points[self.codes == code]
            picks = nearness(folded, points).argmax(axis=1)
            nearest_rows = nearness(points, folded).argmax(axis=1)
            for index, row in enumerate(nearest_rows):
                means.append(x[picks == index].mean(axis=0) if index in picks else x[row])
        return np.array(means)

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """For each class, half of how much nearer its nearest prototype is, in squares, than the average class's."""
        folded = self.fold.transform(x, progress)
        present, firsts = np.unique(self.codes, return_index=True)
        scores = np.full((len(x), self.n_classes), -np.inf)
        for span in row_spans((len(x), len(self.points))):
            progress(1.0, None)
            best = np.maximum.reduceat(nearness(folded[span], self.points), firsts, axis=1)
            scores[span, present] = best - best.mean(axis=1, keepdims=True)
        return scores

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.decision_scores(x, progress).argmax(axis=1)


def nearness(rows: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(rows, points): -distance² / 2, but for a constant in each row."""
    return rows @ points.T - np.sum(points**2, axis=1) / 2


@LEARNERS.add
@dataclass(frozen=True, kw_only=True)
class PrototypeLearner(Learner):
    name = "prototypes"
    title = mark("Learned prototypes")

    components: int | None = None  # None for a size that suits the table
    per_class: int | None = None
    seed: int = 0

    def sized_for(self, training: Training) -> "PrototypeLearner":
        """With the automatic sizes filled in."""
        if not training.n_classes:
            raise Problem("needs_classes", "Learned prototypes need classes. For a numeric target, use PLS.")
        n_classes = len(np.unique(training.target))
        roomy = min(MOST_COMPONENTS, 2 * n_classes, *training.x.shape)
        components = self.components or roomy
        # As with the bins of a histogram, the root gives more prototypes and more rows for each at the same pace.
        per_class = min(round(math.sqrt(len(training.x) / n_classes)), MOST_PER_CLASS, MOST_PROTOTYPES // n_classes)
        if components < roomy:
            per_class = min(per_class, round(PER_COMPONENT * components))
        return replace(self, components=components, per_class=self.per_class or max(per_class, 1))

    def fit(self, training: Training, progress: Progress = silent) -> PrototypeModel:
        (last,) = deque(self.rounds(training, progress), maxlen=1)
        return last

    def rounds(self, training: Training, progress: Progress = silent) -> Iterator[PrototypeModel]:
        """The model at the start, which is PCA with each class's k-means centres, and after each of `N_ROUNDS`."""
        sized = self.sized_for(training)
        assert sized.components and sized.per_class
        notes: list[Problem] = []
        components = clipped(sized.components, min(training.x.shape), tr("Components"), notes)
        most_per_class = MOST_ASKED // len(np.unique(training.target))
        per_class = clipped(sized.per_class, max(most_per_class, 1), tr("Prototypes per class"), notes)
        axes, x = _principal_scores(training, max(components, MOST_AXES), stage(progress, 0, 0.1))
        centres = Centres(per_class=per_class, seed=self.seed)
        leading = Training(x[:, :components].astype(np.float64), training.target, training.n_classes)
        first = centres.reduce(leading, stage(progress, 0.1, 0.2)).training
        misfit = _Misfit.of(x, first.x)
        batches = _batches(training, np.random.default_rng(self.seed))
        # Most of the movement is early, so the first rounds are the shortest.
        pauses = np.geomspace(EVEN_STEPS, EVEN_STEPS + len(batches), N_ROUNDS + 1).round().astype(int) - EVEN_STEPS
        for parameters in descend(
            x,
            training.target,
            Parameters(misfit.stretch * np.eye(components, x.shape[1]), misfit.stretch * first.x),
            first.target,
            batches=batches,
            pauses=pauses,
            noise=_noise(training, x.shape[1], first, misfit),
            seed=self.seed,
            progress=stage(progress, 0.2, 1),
        ):
            yield PrototypeModel(
                axes=axes, parameters=parameters, codes=first.target, n_classes=training.n_classes, notes=tuple(notes)
            )


def _principal_scores(training: Training, most: int, progress: Progress) -> tuple[PrincipalComponents, np.ndarray]:
    """Axes, and the scores (rows, axes) in float32. Their mean variance is 1, so that one rate suits every table.

    They are whitened half way. Without that the noise drowns the small components, where spectra differ; with all
    of it the start is poor, as the smallest count for as much as the largest.
    """
    axes = PcaFold(components=min(most, *training.x.shape)).fit(training, stage(progress, 0, 0.7))
    deviations = np.sqrt(np.maximum(axes.variances[: len(axes.names)], 0))
    largest = deviations[0] or 1.0
    shares = np.maximum(deviations / largest, LEAST_DEVIATION)
    axes = replace(axes, spread=largest * np.sqrt(shares * shares.mean()))
    return axes, axes.transform(training.x, stage(progress, 0.7, 1)).astype(np.float32)


class _Misfit(NamedTuple):
    """The mean squared distance from a row to its nearest centre at the start, in two parts."""

    kept: float  # within the fold
    dropped: float  # on the axes that the fold drops

    @staticmethod
    def of(x: np.ndarray, centres: np.ndarray) -> "_Misfit":
        """`x` is (rows, axes), and `centres` lie on the first few of those."""
        some = x[:: len(x) // ENOUGH_FOR_A_MEAN + 1].astype(np.float64)
        kept, dropped = np.split(some, [centres.shape[1]], axis=1)
        squares = np.sum(kept**2, axis=1) - 2 * nearness(kept, centres).max(axis=1)
        return _Misfit(max(squares.mean(), 0), np.sum(dropped**2) / len(some))

    @property
    def stretch(self) -> float:
        """The factor after which a row is typically `FIRST_REACH` from its nearest centre."""
        return FIRST_REACH / math.sqrt(self.kept + DROPPED_SHARE * self.dropped + LEAST_SQUARED_REACH)


def _noise(training: Training, n_axes: int, centres: Training, misfit: _Misfit) -> float:
    """The standard deviation of what is added to each score: enough that neither the fold nor the points overfit."""
    share_of_weights = min(n_axes * centres.x.shape[1] / (MOST_AXES * MOST_COMPONENTS), 1)
    for_the_fold = NOISE * math.sqrt(share_of_weights) + SCARCITY_NOISE * math.sqrt(n_axes / len(training.x))
    classes, n_centres = np.unique(centres.target, return_counts=True)
    centres_per_row = np.mean(n_centres / np.bincount(training.target)[classes])
    for_the_points = CROWDING_NOISE * math.sqrt(centres_per_row * sum(misfit) / n_axes)
    return max(for_the_fold, for_the_points)


def _batches(training: Training, rng: np.random.Generator) -> np.ndarray:
    """(steps, BATCH) indices of rows. Where the score is balanced, every class is drawn equally often."""
    y = training.target
    n_steps = min(math.ceil(STEPS_FACTOR * len(y) ** STEPS_POWER), MOST_STEPS)
    members = [np.flatnonzero(y == code) for code in np.unique(y)]
    is_imbalanced = training.is_imbalanced
    drawn = []
    for rows in members:
        share = 1 / len(members) if is_imbalanced else len(rows) / len(y)
        drawn.append(np.resize(rng.permutation(rows), math.ceil(share * n_steps * BATCH)))
    return rng.permutation(np.concatenate(drawn))[: n_steps * BATCH].reshape(n_steps, BATCH)


@FOLDS.add
@dataclass(frozen=True, kw_only=True)
class LearnedFold(Fold):
    name = "learned"
    title = mark("Learned fold")
    needs_target = True
    is_invertible = False
    tried_in: ClassVar[Pass] = "none"  # it is tried with its own prototypes, and with no other merge

    per_class: int | None = None
    seed: int = 0

    def fit(self, training: Training, progress: Progress = silent) -> LearnedAxes:
        return self.as_kind(PrototypeLearner).fit(training, progress).fold
