"""Every model on the same splits: a ranking, and the winner with a score that allows for the choosing."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.knn import KnnSweep
from foldgui.analyses.lda import Lda
from foldgui.analyses.pls import Pls
from foldgui.analyses.predicting import Predictor, headline, prediction_table
from foldgui.analyses.prototypes import Prototypes
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import OnData
from foldgui.analyses.svm import Svm
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import listing, mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.contest import MOST_ROWS_FOR_SVM, Attempt, Validated, attempts_for, validated
from foldgui.methods.discriminants import LdaForEverySize
from foldgui.methods.estimates import Estimate, is_measurably_worse
from foldgui.methods.guessing import Guess
from foldgui.methods.knn import Knn
from foldgui.methods.learners import Learner, Model
from foldgui.methods.metrics import scores
from foldgui.methods.pls import PlsForEverySize
from foldgui.methods.predictions import Predictions
from foldgui.methods.prototypes import PrototypeLearner
from foldgui.methods.space import space_of
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.svm import SvmLearner
from foldgui.methods.validation import on_test_rows, target_notes


@dataclass(frozen=True, kw_only=True)
class Compare(OnData, Analysis["CompareResult"]):
    name = family = "compare"

    effort: str = setting(
        "auto",
        mark("Trials"),
        mark("Automatic tries fewer settings on a large table. All also tries every kind of fold."),
        choices={"auto": mark("Automatic"), "all": mark("All")},
    )
    seed: int = seed_setting()

    def compute(self, data: Dataset, progress: Progress) -> "CompareResult":
        """A partial result follows each validation, from the first real model on."""
        quiet = stage(progress, 0, 0)
        space = self.space(data, quiet, needs_target=True)
        notes = [*target_notes(space), *split_notes(space)]
        splitter = CrossValidation(seed=self.seed)
        splits = splitter.split(space, quiet)
        svm = Svm(scale=self.scale, class_weight="balanced" if space.is_imbalanced else "equal").learner()
        attempts = attempts_for(splits, svm, try_all=self.effort == "all", seed=self.seed)
        if not any(isinstance(attempt.learner, SvmLearner) for attempt in attempts):
            notes.append(Problem("no_svm", "With over {n:,} rows, SVMs are left out.", n=MOST_ROWS_FOR_SVM))
        result = CompareResult(analysis=self, notes=(*space.notes, *notes), space=space, splitter=splitter, tried=())
        for one in validated(splits, attempts, stage(progress, 0, 0.95)):
            if isinstance(one, Validated):
                result = replace(result, tried=(*result.tried, one))
            elif str(one) not in map(str, result.notes):
                result = replace(result, notes=(*result.notes, one))
            if len(result.tried) > 1:
                progress(0.95 * len(result.tried) / len(attempts), result)
        winner = result.ranking[0].attempt
        own = space_of(winner.prepared(data), winner.steps(space.steps), stage(progress, 0.95, 0.95), needs_target=True)
        # The finding names the winner's preparation and fold, so the notes need not.
        result = replace(result, space=own, finished=True)
        if result.is_tested:
            result.judged(stage(progress, 0.95, 1))
        return result


@dataclass(frozen=True, eq=False, kw_only=True)
class Entry:
    """A method at the best of the settings that were tried."""

    attempt: Attempt  # whose learner is that one candidate
    n_tried: int
    validation: Predictions
    score: Estimate  # the plain one, which that choice flatters
    is_as_good: bool  # whether it cannot be told from the best

    @property
    def method(self) -> str:
        return self.attempt.method

    @property
    def settings(self) -> str:
        """In words."""
        words = [step.label for step in self.attempt.preparation]
        if fold := self.attempt.fold:
            words.append(f"{tr(fold.title)} {fold.components}")
        match self.attempt.learner:
            case Knn(k=k):
                words.append(f"K = {k}")
            case SvmLearner(c=c):
                words.append(f"C = {c:g}")
            case PlsForEverySize(components=size) | PrototypeLearner(components=size):
                words.append(tr("{n} {n:component|components}", n=size))
            case LdaForEverySize(sizes=(size,)) if size < self.validation.space.x.shape[1]:
                words.append(f"PCA {size}")
        return tr("; ").join(words)

    @property
    def described(self) -> str:
        return tr("{method} ({settings})", method=self.method, settings=self.settings) if self.settings else self.method


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CompareResult(Predictor):
    """It predicts as its winner does. Once it is finished, `space` is the winner's."""

    analysis: Compare
    splitter: CrossValidation
    tried: tuple[Validated, ...]
    finished: bool = False

    @property
    def ranking(self) -> list[Entry]:
        """From the best validation score; of equal ones, the cheaper first. Test rows have no say."""
        return self._once(("ranking", len(self.tried)), self._ranked)

    def _ranked(self) -> list[Entry]:
        methods: dict[str, list[Validated]] = {}
        for one in self.tried:
            methods.setdefault(one.attempt.method, []).append(one)
        entries = [self._once(tuple(tried), lambda: self._best_of(tried)) for tried in methods.values()]  # noqa: B023
        entries.sort(key=lambda entry: -round(entry.score.value, 12))
        best = entries[0].validation
        return [
            replace(entry, is_as_good=not is_measurably_worse(entry.validation, best, self.is_balanced))
            for entry in entries
        ]

    def _best_of(self, tried: list[Validated]) -> Entry:
        values = [scores(one.predictions, self.is_balanced) for one in tried]
        best = int(np.argmax([each.max() for each in values]))
        candidate = int(values[best].argmax())
        attempt, predictions = tried[best]
        validation = predictions.of_candidate(candidate)
        return Entry(
            attempt=replace(attempt, learner=attempt.learner.only(candidate)),
            n_tried=sum(map(len, values)),
            validation=validation,
            score=Estimate.of(validation, balanced=self.is_balanced),
            is_as_good=True,
        )

    @property
    def n_candidates(self) -> int:
        return sum(entry.n_tried for entry in self.ranking)

    @property
    def learner(self) -> Learner:
        return self.ranking[0].attempt.learner

    def final_model(self, progress: Progress = silent) -> Model:
        return self._once("model", lambda: self.learner.fit(self.space.training, progress))

    def judged(self, progress: Progress = silent) -> Predictions:
        if not self.is_tested:
            return self.ranking[0].validation
        return self._once("test", lambda: on_test_rows(self.final_model(progress), self.space, progress))

    @property
    def performance(self) -> Estimate:
        if self.is_tested:
            return Estimate.of(self.judged().without_related(), balanced=self.is_balanced)

        def corrected() -> Estimate:
            every = Predictions.side_by_side([one.predictions for one in self.tried])
            return Estimate.of_best(every, self.is_balanced)

        return self._once(("best", len(self.tried)), corrected)

    def on_its_own(self, entry: Entry) -> Analysis[Result] | None:
        """The analysis of that model alone, for data with the entry's preparation; None if it has none."""
        fold = entry.attempt.fold
        shared: dict[str, Any] = {"scale": self.analysis.scale, "seed": self.analysis.seed}
        folded: dict[str, Any] = shared | ({"fold": fold.components, "fold_kind": fold.name} if fold else {})
        match entry.attempt.learner:
            case Knn(k=k):
                return KnnSweep(k=k, validation="folds", **folded)
            case SvmLearner(kernel=kernel, c=c, balanced=balanced):
                weights = "balanced" if balanced else "equal"
                return Svm(kernel=kernel, c=c, class_weight=weights, tuned=entry.n_tried > 1 or None, **folded)
            case PlsForEverySize(components=size):
                return Pls(components=size, **shared)
            case LdaForEverySize(sizes=(size,)):
                return Lda(components=size, **shared)
            case PrototypeLearner():
                return Prototypes(**shared)
        return None

    def finding(self) -> str:
        winner, *others = self.ranking
        if not self.finished:
            return tr("Comparing; {model} leads so far.", model=winner.method)
        score = headline(self.performance, self.judged(), is_corrected=True)
        if isinstance(self.learner, Guess):
            return sentences(score, tr("None of {n:,} candidates does better.", n=self.n_candidates - 1))
        won = tr("The best of {n:,} candidates is {model}.", n=self.n_candidates, model=winner.described)
        alike = [entry.method for entry in others if entry.is_as_good]
        if not alike:
            return sentences(score, won, tr("Every other method is measurably worse."))
        return sentences(score, won, tr("It cannot be told from: {names}.", names=listing(alike, len(alike))))

    def summary(self) -> dict[str, Any]:
        ranking = [
            {"method": entry.method, "settings": entry.settings, **entry.score.summary(), "as_good": entry.is_as_good}
            for entry in self.ranking
        ]
        return {"performance": self.performance.summary(), "candidates": self.n_candidates, "ranking": ranking}

    def ranking_table(self) -> Table:
        ranking = self.ranking
        return [
            (tr("Method"), [entry.method for entry in ranking]),
            (tr("Settings"), [entry.settings for entry in ranking]),
            (ranking[0].score.measure, [entry.score.value for entry in ranking]),
            (tr("Low"), [entry.score.low for entry in ranking]),
            (tr("High"), [entry.score.high for entry in ranking]),
            (tr("As good as the best"), [tr("Yes") if entry.is_as_good else tr("No") for entry in ranking]),
        ]

    def tables(self) -> dict[str, Table]:
        return {"ranking": self.ranking_table(), "predictions": prediction_table(self.space, self.judged())}
