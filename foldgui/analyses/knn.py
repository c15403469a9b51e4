"""K nearest neighbours, for every K from one search."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import Predictor, headline, prediction_table
from foldgui.analyses.result import Table
from foldgui.analyses.settings import ByNeighbours
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.compute.neighbours.search import Neighbours
from foldgui.data.dataset import Dataset
from foldgui.methods import metrics
from foldgui.methods.estimates import Estimate, Interval, intervals
from foldgui.methods.knn import EveryKModel, Knn, KnnForEveryK, KnnModel
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import DEFAULT_PARTS, CrossValidation, has_fair_test_rows
from foldgui.methods.steps import clipped
from foldgui.methods.validation import evaluate, target_notes

USUAL_K = 5  # where validation has not chosen one


@dataclass(frozen=True, kw_only=True)
class Voting(ByNeighbours):
    family = "knn"
    predicts = True

    weights: str = setting(
        "uniform",
        mark("Vote"),
        mark("By distance, each neighbour's vote weighs 1 / distance."),
        choices={"uniform": mark("Majority"), "distance": mark("By distance")},
    )
    k: int | None = setting(
        None,
        mark("Neighbours K"),
        mark("Moving K needs no new search. Automatic is the choice of validation."),
        low=1,
        high=2000,
        slider=(1, 200),
        readout=True,
    )

    def learner(self, k: int) -> Knn:
        return Knn(k=k, distance=self.distance, by_distance=self.weights == "distance")


@dataclass(frozen=True, kw_only=True)
class KnnSettings(Voting):
    k_max: int = setting(200, mark("Largest K"), mark("Every K up to this is scored."), low=1, high=2000)
    validation: str = setting(
        "loo",
        mark("Validation"),
        mark("K is chosen on the training rows, never on the test rows."),
        choices={"loo": mark("Leave one out"), "folds": mark("Cross-validation"), "none": mark("None")},
    )
    folds: int = setting(
        DEFAULT_PARTS,
        mark("Parts"),
        mark("Each part holds the same share of every class."),
        low=2,
        high=50,
        when=lambda self: self.validation == "folds" or (self.validation == "loo" and self.fold is not None),
    )
    seed: int = seed_setting()
    balanced: bool = setting(
        False,
        mark("Balanced accuracy"),
        mark("Give every class the same weight, even if their sizes are alike."),
        readout=True,
    )


@dataclass(frozen=True, kw_only=True)
class KnnSweep(KnnSettings, Analysis["KnnResult"]):
    name = "knn"

    def compute(self, data: Dataset, progress: Progress) -> "KnnResult":
        """Partial results have curves over the rows searched so far; the test curve comes first."""
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        result = self._without_curves(space, stage(progress, 0, 0))
        validation = self._validation_in(space)
        learner = self.learner(result.k_max).as_kind(KnnForEveryK)
        model = learner.fit(space.training)
        n_queries = len(space.test_x) + len(space.x) * {"none": 0, "loo": 1, "folds": 2}[validation]

        def share_done() -> float:
            curves = [result.test, result.training, result.validation if validation == "folds" else None]
            return sum(curve.n_rows for curve in curves if curve) / n_queries

        def waiting(fraction: float, partial: object = None, /) -> None:
            progress(share_done(), None)

        def publish(**curves: Any) -> None:
            nonlocal result
            result = replace(result, **curves)
            progress(share_done(), result)

        def validating(fraction: float, partial: Predictions | None = None, /) -> None:
            if partial:
                publish(validation=partial)
            else:
                waiting(fraction)

        search = model.search(n_queries, waiting, spare=int(validation != "none"))
        for test in _test_curves(space, model, search, waiting):
            publish(test=test)
        if validation == "folds":
            evaluate(space.steps, learner, self.splitter.split(space), validating)
        if validation != "none":
            for training, left_out in _own_curves(space, model, search, validation == "loo", waiting):
                publish(training=training, validation=left_out or result.validation)
        return replace(result, finished=True)

    @property
    def splitter(self) -> CrossValidation:
        return CrossValidation(self.folds, self.seed)

    def _validation_in(self, space: Space) -> str:
        is_tested = has_fair_test_rows(space.data, space.test_rows)
        if is_tested and (self.validation == "none" or space.data.is_derived):
            return "none"
        space.data.require_real_rows()
        # A row that is left out would still have helped to fit the fold or to clean, and would find its replicates.
        is_cleaned = len(space.table.validated_rows) > len(space.rows)
        would_flatter = space.fold or is_cleaned or not space.table.groups.are_single_rows
        return "folds" if self.validation == "folds" or would_flatter else "loo"

    def _without_curves(self, space: Space, progress: Progress) -> "KnnResult":
        validation = self._validation_in(space)
        notes = [*space.notes, *target_notes(space), *split_notes(space)]
        if self.validation == "none" and validation != "none":
            notes.append(Problem("no_test_rows", "There are no test rows, so validation stays on."))
        if self.validation != "folds" and validation == "folds":
            notes.append(
                Problem("by_folds", "Cross-validated in {n} parts, as leaving one row out would flatter.", n=self.folds)
            )
        n_fitted = len(space.x) - (validation == "loo")
        if validation == "folds":
            n_fitted = self.splitter.split(space, progress).fewest_fitted
        if n_fitted < 1:
            raise Problem("too_few_rows", "Validation needs at least two training rows.")
        k_max = clipped(self.k_max, n_fitted, tr("Largest K"), notes)
        return KnnResult(analysis=self, notes=tuple(notes), space=space, k_max=k_max)


def _test_curves(space: Space, model: EveryKModel, search: Neighbours, progress: Progress) -> Iterator[Predictions]:
    if not len(space.test_rows):
        return
    test = Predictions.empty(space, space.test_rows, model.k)
    for block in model.blocks(space.test_x, progress, search):
        test = test.plus(np.r_[block.span], block.predicted)
        yield test


def _own_curves(
    space: Space, model: EveryKModel, search: Neighbours, leave_out: bool, progress: Progress
) -> Iterator[tuple[Predictions, Predictions | None]]:
    """Of the training rows: with each among its own neighbours and, with `leave_out`, without."""
    training = Predictions.empty(space, space.rows, model.k, keep=False)
    left_out = Predictions.empty(space, space.rows, model.k) if leave_out else None
    for block in model.own_blocks(search, leave_out, progress):
        training = training.plus(np.r_[block.span], block.with_self)
        if left_out and block.left_out is not None:
            left_out = left_out.plus(np.r_[block.span], block.left_out)
        yield training, left_out


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KnnResult(Predictor):
    """Scores are accuracies, or R² for a numeric target. Each is indexed by K - 1."""

    analysis: KnnSweep
    k_max: int
    test: Predictions | None = None
    validation: Predictions | None = None
    training: Predictions | None = None  # each row is among its own neighbours, so this overestimates
    finished: bool = False

    @property
    def test_scores(self) -> np.ndarray | None:
        return metrics.scores(self.test) if self.test else None

    @property
    def validation_scores(self) -> np.ndarray | None:
        return metrics.scores(self.validation) if self.validation else None

    @property
    def is_balanced(self) -> bool:
        return self.space.is_imbalanced or (self.analysis.balanced and bool(self.space.target.levels))

    @property
    def best_k(self) -> int | None:
        """The least K with the best validation score. None without validation: test rows never choose."""
        if self.validation is None or not self.finished:
            return None
        return int(metrics.scores(self.validation, self.is_balanced).argmax()) + 1

    @property
    def k(self) -> int:
        """The one that is in use."""
        return min(self.analysis.k or self.best_k or USUAL_K, self.k_max)

    @property
    def held_out(self) -> Predictions:
        """Of the test rows, or else of the validation."""
        predictions = self.test if self.is_tested else self.validation or self.test
        assert predictions is not None
        return predictions

    @property
    def learner(self) -> Knn:
        return self.analysis.learner(self.k)

    @property
    def splitter(self) -> CrossValidation:
        return self.analysis.splitter

    def judged(self, progress: Progress = silent) -> Predictions:
        return self.held_out.of_candidate(self.k - 1)

    @property
    def performance(self) -> Estimate:
        """At the K in use. Without test rows, one that was set by hand can claim no more than validation's choice."""
        if self.is_tested:
            return Estimate.of(self.held_out.without_related(self.k - 1), balanced=self.is_balanced)
        best = self._once(("best", self.is_balanced), lambda: Estimate.of_best(self.held_out, self.is_balanced))
        return best.or_lower(self.held_out, self.k - 1, self.is_balanced)

    def band(self, curve: Predictions, balanced: bool) -> Interval:
        """The 95% intervals around one of the curves."""
        if not self.finished:
            return intervals(curve, balanced)
        return self._once((curve, balanced), lambda: intervals(curve, balanced))

    def good_ks(self) -> np.ndarray | None:
        """Those that are not measurably worse than the best, in validation; ascending."""
        best = self.best_k
        validation = self.validation
        if best is None or validation is None:
            return None
        is_good = self._once(
            ("good", self.is_balanced), lambda: metrics.as_good_as(validation, best - 1, self.is_balanced)
        )
        return np.flatnonzero(is_good) + 1

    def model(self, k: int) -> KnnModel:
        return self.analysis.learner(k).fit(self.space.training)

    def final_model(self, progress: Progress = silent) -> KnnModel:
        return self.model(self.k)

    def predict(self, data: Dataset, k: int | None = None) -> np.ndarray:
        """The class, or the number, of every row of `data`: at `k`, or else the setting `k`, or else `best_k`."""
        k = k or self.analysis.k or self.best_k or (self.k if self.space.data.is_derived else None)
        if k is None or k < 1:
            raise Problem("no_k", "Give K, or run with validation so that it can be chosen.")
        return self._named(self.model(k).predict(self.space.matrix_of(data)))

    def finding(self) -> str:
        if not self.finished:
            return tr("Searching; the curves firm up as rows come in.")
        score = headline(self.performance, self.held_out, self.k - 1, is_corrected=self.k_max > 1)
        curves = [(tr("validation"), self.validation), (tr("test"), self.test)]
        readings = tr(", ").join(f"{name} {self._plain(curve, self.k)}" for name, curve in curves if curve)
        if self.k == self.best_k:
            at_k = tr("Validation picks K = {k}, where the curves read: {readings}.", k=self.k, readings=readings)
            return sentences(score, at_k)
        at_k = tr("That is at K = {k}, where the curves read: {readings}.", k=self.k, readings=readings)
        if self.best_k:
            return sentences(score, at_k, tr("Validation picks K = {k}.", k=self.best_k))
        k = int(np.nan_to_num(metrics.scores(self.held_out)).argmax()) + 1
        peak = tr(
            "The test curve peaks at K = {k}: {score}. Choosing K by this peak would flatter.",
            k=k,
            score=self._plain(self.held_out, k),
        )
        return sentences(score, at_k, peak)

    def _plain(self, curve: Predictions, k: int) -> str:
        score = metrics.scores(curve)[k - 1]
        return f"{score:.2%}" if curve.n_classes else f"{score:.3f}"

    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {
            "performance": self.performance.summary(),
            "score": metrics.metric_of(self.held_out, balanced=False),
            "k_max": self.k_max,
            "best_k": self.best_k,
        }
        for name, scores in (("validation", self.validation_scores), ("test", self.test_scores)):
            summary[f"{name}_score"] = float(scores[self.best_k - 1]) if scores is not None and self.best_k else None
            summary[f"{name}_scores"] = None if scores is None else scores.tolist()
        for name, curve in (("validation", self.validation), ("test", self.test)):
            if curve and self.best_k and self.is_balanced:
                summary[f"balanced_{name}_score"] = float(metrics.scores(curve, balanced=True)[self.best_k - 1])
        return summary

    def tables(self) -> dict[str, Table]:
        sweep: Table = [("K", np.arange(self.k_max) + 1)]
        curves = {tr("Training"): self.training, tr("Validation"): self.validation, tr("Test"): self.test}
        for name, curve in curves.items():
            if curve is None:
                continue
            sweep.append((name, metrics.scores(curve)))
            if curve.n_classes:
                sweep.append((tr("{part}, balanced", part=name), metrics.scores(curve, balanced=True)))
            else:
                sweep.append((f"{name} RMSE", metrics.root_mean_squared_errors(curve)))
        if not (self.best_k or self.analysis.k):
            return {"sweep": sweep}
        return {"sweep": sweep, "predictions": prediction_table(self.space, self.held_out, self.k - 1)}
