"""How small can the data get and still do their job? Folds and merges, tried together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import headline
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import OnData, WithLearner, fold_step
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.registry import Choices
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods import derived
from foldgui.methods.estimates import Estimate, Loss
from foldgui.methods.folds import FOLDS, Fold
from foldgui.methods.knn import Knn
from foldgui.methods.metrics import scores
from foldgui.methods.predictions import Predictions
from foldgui.methods.prototypes import LearnedAxes, LearnedFold, PrototypeLearner
from foldgui.methods.reducers import REDUCERS, AllRows, Reduced, Reducer, SizedReducer
from foldgui.methods.space import Space
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import cleaned, require_held_out, with_only, with_test_rows
from foldgui.methods.validation import class_notes, on_test_rows

FOR_EACH_CLASS = (1, 3, 10, 30, 100, 300)
VALIDATION_SHARE = 0.25
MOST_VALIDATION_ROWS = 5000  # enough to tell half a point
SMALL = 5000  # rows up to which the dear folds and merges follow unasked
LEARNED_SHARES = ((0.5, 0.1), (0.5, 0.33), (1, 1))  # of the automatic components, and prototypes of a class
MERGES = Choices(REDUCERS, {PrototypeLearner.name: mark("Prototypes")})


class Plan(NamedTuple):
    fold: Fold | None
    reducer: Reducer | PrototypeLearner  # the latter goes with a learned fold

    def reduced(self, space: Space, progress: Progress) -> Reduced:
        """`space` is after the fold."""
        if isinstance(self.reducer, Reducer):
            return self.reducer.reduce(space.training, progress)
        assert isinstance(space.transform, LearnedAxes)
        prototypes = space.transform.prototypes
        return Reduced(prototypes, model=Knn(k=1).fit(prototypes))


@dataclass(frozen=True, eq=False, kw_only=True)
class Trial:
    """One fold with one merge."""

    space: Space
    reducer: Reducer | PrototypeLearner
    reduced: Reduced
    validation: Predictions
    test: Predictions

    @property
    def validation_score(self) -> float:
        return float(scores(self.validation)[0])

    @property
    def test_score(self) -> float:
        return float(scores(self.test)[0])

    @property
    def is_balanced(self) -> bool:
        return self.test.space.is_imbalanced

    @cached_property
    def merit(self) -> float:
        """The validation score that trials are chosen by: balanced, if the classes are not."""
        return float(scores(self.validation, self.is_balanced)[0])

    @property
    def performance(self) -> Estimate:
        return Estimate.of(self.test, balanced=self.is_balanced)

    @property
    def fold(self) -> str:
        return self.space.fold.name if self.space.fold else "none"

    @property
    def merge(self) -> str:
        return self.reducer.name

    @property
    def kept(self) -> np.ndarray:
        """The rows that stand for all, in `space`."""
        return self.reduced.training.x

    @property
    def codes(self) -> np.ndarray:
        return self.reduced.training.target

    @property
    def numbers(self) -> int:
        """How many are stored, the fold's own included."""
        return self.reduced.numbers_stored + (self.space.transform.numbers_stored if self.space.fold else 0)

    def name(self) -> str:
        fold = f"{tr(self.space.fold.title)} {self.space.x.shape[1]}" if self.space.fold else tr("No fold")
        return tr("{fold} + {merge} ({n:,})", fold=fold, merge=tr(MERGES[self.merge]), n=len(self.kept))

    def described(self) -> str:
        return tr(
            "{name} stores {n:,} numbers: {validation:.2%} in validation, {test:.2%} on the test rows.",
            name=self.name(),
            n=self.numbers,
            validation=self.merit,
            test=scores(self.test, self.is_balanced)[0],
        )

    def dataset(self) -> Dataset:
        """What was kept, in the table's columns and units, and below it the real test rows.

        Made-up rows with no way back stay folded, and the test rows are then folded too.
        """
        real = self.space.data
        test_rows = self.test.rows
        if self.reduced.indices is not None:
            return derived.picked(self.name(), real, self.space.rows[self.reduced.indices], test_rows)
        if self.space.is_invertible:
            return derived.made(self.space.as_dataset(self.name(), self.kept, self.codes), self.space.baked, test_rows)
        folded = self._folded(self.space.test_x[np.isin(self.space.test_rows, test_rows)], self.test.truth)
        names = [column.name for column in derived.identifying(real)]
        folded = folded.with_columns(map(real.taken(test_rows).column, names))
        if real.relations.column and folded.has(real.relations.column.name):
            folded = folded.with_grouping(real.relations.how, real.relations.column.name)
        return derived.made(self._folded(self.kept, self.codes), folded, np.arange(len(folded)))

    def kept_rows(self) -> Dataset:
        """Without the test rows."""
        return self.dataset().taken(np.arange(len(self.kept)))

    def _folded(self, x: np.ndarray, codes: np.ndarray) -> Dataset:
        data = replace(Dataset.from_arrays(x, names=self.space.names), name=self.name())
        return data.with_columns([replace(self.space.target, block=codes[:, None], slot=0)])


@dataclass(frozen=True, kw_only=True)
class FoldMergeSettings(WithLearner, OnData):
    family = "fold-merge"

    effort: str = setting(
        "auto",
        mark("Trials"),
        mark("The first pass tries PCA with centres and random rows. Automatic goes on if the data are small."),
        choices={"auto": mark("Automatic"), "first": mark("First pass"), "all": mark("All")},
    )
    seed: int = seed_setting()
    allowed_loss: float = setting(
        2.0,
        mark("Allowed loss (points)"),
        mark("How much validation accuracy may be given up."),
        low=0,
        high=100,
        slider=(0, 10),
        readout=True,
    )


@dataclass(frozen=True, kw_only=True)
class FoldMerge(FoldMergeSettings, Analysis["FoldMergeResult"]):
    """By default each trial is scored by 1-NN on what it kept; support vectors and prototypes, in their own way."""

    name = "fold-merge"

    def compute(self, data: Dataset, progress: Progress) -> "FoldMergeResult":
        """A partial result follows each trial."""
        data, notes = with_test_rows(data, self.seed)
        whole = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(whole)
        # Validation rows are set aside as if they were test rows, so that nothing is fitted on them.
        data.require_real_rows()
        rows = whole.table.validated_rows
        share = min(VALIDATION_SHARE, MOST_VALIDATION_ROWS / len(rows))
        is_aside = whole.table.groups.held_out(share, self.seed)
        require_held_out(is_aside.any() and len(whole.test_rows))
        judged = np.concatenate([rows[is_aside], whole.test_rows])
        fitted = cleaned(whole, rows[~is_aside], stage(progress, 0, 0))
        space = self.space(with_only(data, fitted, judged), stage(progress, 0, 0), needs_target=True)
        aside = Problem("validation_rows", "{n:,} training rows set aside for validation.", n=int(is_aside.sum()))
        is_thorough = self.effort == "all" or (self.effort == "auto" and len(space.x) <= SMALL)
        model = self.learner_with(k=1).fit(whole.training, stage(progress, 0, 0))
        result = FoldMergeResult(
            analysis=self,
            notes=(*whole.notes, *split_notes(whole), *notes, aside),
            trials=(),
            thorough=is_thorough,
            numbers=whole.x.size,
            whole=on_test_rows(model, whole, stage(progress, 0, 0)),
        )
        plans = list(self._plans(space, is_thorough))
        for done, plan in enumerate(plans):
            trial = self._try(plan, space, whole, stage(progress, done / len(plans), (done + 1) / len(plans)))
            result = replace(result, trials=(*result.trials, trial))
            progress((done + 1) / len(plans), result)
        return result

    def _try(self, plan: Plan, space: Space, whole: Space, progress: Progress) -> Trial:
        """The test rows of `space` are those of `whole`, and the validation rows."""
        space = space.then(plan.fold, progress) if plan.fold else space
        reduced = plan.reduced(space, progress)
        model = reduced.model or self.learner_with(k=1).fit(reduced.training, stage(progress, 1, 1))
        predicted = model.predict(space.test_x, stage(progress, 1, 1))
        is_test = whole.data.test[space.test_rows]
        validation, test = (
            Predictions.of(whole, space.test_rows[side], predicted[side]) for side in (~is_test, is_test)
        )
        return Trial(
            space=space,
            reducer=plan.reducer,
            reduced=reduced,
            validation=validation,
            test=test,
        )

    def _plans(self, space: Space, is_thorough: bool) -> Iterator[Plan]:
        """The quick ones first."""
        all_rows = AllRows()
        quick = self._reducers(space, is_quick=True)
        first = _folds(space, "first")
        yield Plan(None, all_rows)
        yield from (Plan(fold, reducer) for fold in first for reducer in [*quick, all_rows])
        if is_thorough or not first:
            yield from (Plan(None, reducer) for reducer in quick)
        if is_thorough:
            later = _folds(space, "thorough")
            dear = self._reducers(space, is_quick=False)
            others = [Plan(fold, reducer) for fold in later for reducer in [*quick, all_rows]]
            others += [Plan(fold, reducer) for fold in [*first, *later, None] for reducer in dear]
            learned = self._learned_plans(space)
            # On a small table, importing torch takes longer than all the others.
            yield from others + learned if len(space.x) <= SMALL else learned + others

    def _learned_plans(self, space: Space) -> list[Plan]:
        """Each learns a fold and its prototypes together."""
        most = PrototypeLearner(seed=self.seed).sized_for(space.training)
        assert most.components and most.per_class
        learners = [
            replace(most, components=ceil(of_components * most.components), per_class=ceil(of_class * most.per_class))
            for of_components, of_class in LEARNED_SHARES
        ]
        return [Plan(learner.as_kind(LearnedFold), learner) for learner in dict.fromkeys(learners)]

    def _reducers(self, space: Space, is_quick: bool) -> list[Reducer]:
        largest_class = np.bincount(space.training.target).max()
        sizes = [size for size in FOR_EACH_CLASS if size == 1 or 2 * size <= largest_class]
        kinds = [kind for kind in REDUCERS.kinds() if kind.is_quick == is_quick and kind is not AllRows]
        sized = [kind for kind in kinds if issubclass(kind, SizedReducer)]
        return [
            *(kind(per_class=size, seed=self.seed) for size in sizes for kind in sized),
            *(kind(seed=self.seed) for kind in kinds if kind not in sized),
        ]


def _folds(space: Space, tried_in: str) -> list[Fold]:
    kinds = [kind for kind in FOLDS.kinds() if kind.tried_in == tried_in]
    return [fold_step(kind.name, size, space.data) for kind in kinds for size in kind.sizes_to_try(space.training)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FoldMergeResult(Result):
    analysis: FoldMerge
    trials: tuple[Trial, ...]  # the first has neither fold nor merge
    thorough: bool
    numbers: int  # in all the training rows, the validation rows among them
    whole: Predictions  # of the test rows, by the learner on all those

    @property
    def test_score(self) -> float:
        return float(scores(self.whole)[0])

    @property
    def performance(self) -> Estimate:
        """Of the smallest trial within the allowed loss, on test rows that had no say in picking it."""
        return self.smallest().performance

    def shrinking(self, trial: Trial) -> float:
        """How many times smaller it is than the rows that it was made from."""
        return self.trials[0].numbers / trial.numbers

    @property
    def loss(self) -> Loss:
        """Of that trial on the test rows, against those rows."""
        smallest = self.smallest()
        return Loss.of(self.trials[0].test, smallest.test, smallest.is_balanced)

    @property
    def is_within_loss(self) -> bool | None:
        """Whether the test rows bear the pick out; None if they are too few to tell."""
        allowed = self.analysis.allowed_loss / 100
        if self.smallest() is self.trials[0] or self.loss.high <= allowed:
            return True
        return False if self.loss.low > allowed else None

    def frontier(self) -> list[Trial]:
        """The trials that no smaller one beats in validation, smallest first."""
        found: list[Trial] = []
        for trial in sorted(self.trials, key=lambda trial: (trial.numbers, -trial.merit)):
            if not found or trial.merit > found[-1].merit:
                found.append(trial)
        return found

    def least_score(self, loss: float | None = None) -> float:
        """The validation accuracy that is `loss` below the whole data's: a share, or None for `allowed_loss`."""
        return self.trials[0].merit - (self.analysis.allowed_loss / 100 if loss is None else loss)

    def smallest(self, loss: float | None = None) -> Trial:
        """The smallest trial that reaches `least_score`."""
        least = self.least_score(loss) - 1e-12
        return next(trial for trial in self.frontier() if trial.merit >= least)

    def finding(self) -> str:
        small = self.smallest()
        ratio = self.shrinking(small)
        pick = tr(
            "Smallest within {points:g} points in validation: {name}. It stores {n:,} numbers, 1/{ratio} of "
            "the rows that it was made from.",
            points=self.analysis.allowed_loss,
            name=small.name(),
            n=small.numbers,
            ratio=format(ratio, ",.0f" if ratio >= 10 else ".2g"),
        )
        whole = tr("All the training rows get {score:.1%}.", score=scores(self.whole, small.is_balanced)[0])
        verdicts = {
            True: mark("The test rows confirm that the loss is within the limit."),
            False: mark("On the test rows it loses more than is allowed: {value:.1f} points."),
            None: mark(
                "There are too few test rows to tell if the loss is within the limit: it may be {high:.1f} points."
            ),
        }
        loss = self.loss
        verdict = tr(verdicts[self.is_within_loss], value=100 * loss.value, high=100 * loss.high)
        return sentences(pick, headline(self.performance, small.test), whole, verdict)

    def summary_of(self, trial: Trial) -> dict[str, Any]:
        return {
            "fold": trial.fold,
            "columns": trial.kept.shape[1],
            "merge": trial.merge,
            "rows": len(trial.kept),
            "validation_score": trial.validation_score,
            "test_score": trial.test_score,
            "numbers": trial.numbers,
            "shrinks_by": self.shrinking(trial),
        }

    def summary(self) -> dict[str, Any]:
        trials = list(map(self.summary_of, self.trials))
        return {
            "performance": self.performance.summary(),
            "whole": trials[0],
            "smallest": self.summary_of(self.smallest()),
            "within_loss": self.is_within_loss,
            "trials": trials,
        }

    def tables(self) -> dict[str, Table]:
        return {
            "trials": [
                (tr("Trial"), [trial.name() for trial in self.trials]),
                (tr("Numbers stored"), np.array([trial.numbers for trial in self.trials])),
                (tr("Validation"), np.array([trial.validation_score for trial in self.trials])),
                (tr("Test"), np.array([trial.test_score for trial in self.trials])),
            ]
        }
