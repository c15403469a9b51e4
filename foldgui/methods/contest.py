"""Which models Compare tries, and their validation on the same splits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset
from foldgui.data.preparation import Derivative, Preparation, StandardNormalVariate
from foldgui.methods.discriminants import LdaForEverySize, LdaLearner, sizes_for
from foldgui.methods.folds import FOLDS, Fold
from foldgui.methods.guessing import Guess
from foldgui.methods.knn import Knn, KnnForEveryK
from foldgui.methods.learners import LEARNERS, Learner
from foldgui.methods.pls import MOST_TRIED, PlsForEverySize
from foldgui.methods.predictions import Predictions
from foldgui.methods.prototypes import PrototypeLearner
from foldgui.methods.space import Space, space_of
from foldgui.methods.splitters import Part, Splits
from foldgui.methods.steps import Step, Training
from foldgui.methods.svm import SvmLearner
from foldgui.methods.validation import evaluate

MOST_K = 30
FEWEST_TO_FOLD = 8  # columns
# An SVM's time grows with the square of the rows. Up to here it gets several Cs, and every model every preparation.
MOST_ROWS_TUNED = 1000
MOST_ROWS_FOR_SVM = 20_000  # unless all is asked for
FEWEST_ROWS_FOR_PROTOTYPES = 1000  # below it, importing torch would take longer than all the other models
LINEAR_CS = (0.01, 0.1, 1.0)  # a large table gets the first, which is also the quickest
RBF_CS = (1.0, 10.0, 100.0)
MOST_CELLS_HELD = 2**20  # of a table whose parts are scaled once for all models, at 80 bytes a cell

Steps = tuple[Preparation, ...]


@dataclass(frozen=True)
class Attempt:
    """One validation. Its learner may stand for several candidates, such as every K."""

    preparation: Steps
    fold: Fold | None
    learner: Learner

    def steps(self, scaling: Sequence[Step]) -> tuple[Step, ...]:
        return (*scaling, self.fold) if self.fold else tuple(scaling)

    def prepared(self, data: Dataset) -> Dataset:
        return data if data.preprocessing == self.preparation else replace(data, preprocessing=self.preparation)

    @property
    def method(self) -> str:
        """Its line in the ranking."""
        name = tr(self.learner.title)
        if isinstance(self.learner, SvmLearner):
            name = tr("Linear SVM") if self.learner.kernel == "linear" else tr("RBF SVM")
        return tr("{model} after a fold", model=name) if self.fold else name


class Validated(NamedTuple):
    attempt: Attempt
    predictions: Predictions


def attempts_for(splits: Splits, svm: SvmLearner, try_all: bool, seed: int = 0) -> list[Attempt]:
    """From the cheapest, which is also the order in which ties are settled. `svm` has all but a kernel and a C."""
    data = splits.space.data
    training = splits.space.training
    is_tuned = try_all or len(training.x) <= MOST_ROWS_TUNED
    preparations = _preparations(data)
    attempts = [Attempt(data.preprocessing, None, Guess.of(training))]
    for learner in _linear_learners(training, splits.fewest_fitted):
        attempts += [Attempt(steps, None, learner) for steps in preparations]
    folds = _folds(training, try_all)
    for learners in _dear_learners(splits, svm, is_tuned, try_all):
        is_linear = isinstance(learners[0], SvmLearner) and learners[0].kernel == "linear"
        for fold in [None] if is_linear else [*folds, None]:  # a linear fold adds little to a linear model
            for steps in preparations if is_tuned else preparations[:1]:
                attempts += [Attempt(steps, fold, learner) for learner in learners]
    if training.n_classes and (try_all or len(training.x) >= FEWEST_ROWS_FOR_PROTOTYPES):
        prototypes = PrototypeLearner(seed=seed).sized_for(training)
        attempts.append(Attempt(data.preprocessing, None, prototypes))  # it has a fold of its own
    return attempts


def _preparations(data: Dataset) -> list[Steps]:
    """The data's own and, for spectra, the usual ones in their place."""
    if data.positions is None:
        return [data.preprocessing]
    window = min(len(data.positions) // 3 | 1, 17)
    usual: list[Steps] = [
        (),
        (StandardNormalVariate(),),
        (Derivative(window=window),),
        (Derivative(window=window, order=2),),
    ]
    return usual if data.preprocessing in usual else [data.preprocessing, *usual]


def _linear_learners(training: Training, n_fitted: int) -> list[Learner]:
    components = min(MOST_TRIED, training.x.shape[1], max(n_fitted - 1, 1))
    pls = PlsForEverySize(components=components, equal_priors=training.is_imbalanced)
    if not training.n_classes:
        return [pls]
    return [LdaForEverySize(sizes=sizes_for(training), equal_priors=training.is_imbalanced), pls]


def _dear_learners(splits: Splits, svm: SvmLearner, is_tuned: bool, try_all: bool) -> list[list[Learner]]:
    """For each method, its learners. One that is not known here takes part on its defaults."""
    training = splits.space.training
    methods: list[list[Learner]] = [[KnnForEveryK(k=min(MOST_K, splits.fewest_fitted))]]
    if try_all or len(training.x) <= MOST_ROWS_FOR_SVM:
        for kernel, cs in (("linear", LINEAR_CS), ("rbf", RBF_CS)):
            tried = cs if is_tuned else cs[:1]
            methods.append([replace(svm, kernel=kernel, c=c) for c in tried])
    methods += [[kind()] for kind in LEARNERS.kinds() if kind not in (Knn, SvmLearner, LdaLearner, PrototypeLearner)]
    return [learners for learners in methods if training.n_classes or learners[0].predicts_numbers]


def _folds(training: Training, try_all: bool) -> list[Fold]:
    """Each at the middle one of its sizes."""
    if training.x.shape[1] < FEWEST_TO_FOLD:
        return []
    passes = ("first", "thorough") if try_all else ("first",)
    folds = []
    for kind in FOLDS.kinds():
        if kind.tried_in in passes and (sizes := kind.sizes_to_try(training)):
            folds.append(kind(components=sizes[len(sizes) // 2]))
    return folds


def validated(splits: Splits, attempts: Sequence[Attempt], progress: Progress) -> Iterator[Validated | Problem]:
    """Each after the steps of the space that was split; or why it could not be, which does not stop the others."""
    space = splits.space
    prepared: dict[Steps, Splits] = {}
    held: set[Space] = set()  # so that a part is prepared, scaled and folded once for all models
    for done, attempt in enumerate(attempts):
        here = stage(progress, done / len(attempts), (done + 1) / len(attempts))
        if isinstance(attempt.learner, Guess):  # which needs no part to be prepared
            answers = attempt.learner.fit(space.training).predict(space.x[:1]).repeat(len(splits.rows))
            yield Validated(attempt, Predictions.of(space, splits.rows, answers))
            continue
        if attempt.preparation not in prepared:
            parts = [Part(attempt.prepared(part.data), part.indices) for part in splits.parts]
            prepared[attempt.preparation] = replace(splits, parts=parts)
        own = prepared[attempt.preparation]
        steps = attempt.steps(space.steps)
        try:
            if space.x.size <= MOST_CELLS_HELD:
                held.update(space_of(part.data, steps, stage(here, 0, 0), needs_target=True) for part in own.parts)
            yield Validated(attempt, evaluate(steps, attempt.learner, own, here))
        except Problem as problem:
            yield Problem("not_tried", "{model} failed: {why}", model=attempt.method, why=str(problem))
