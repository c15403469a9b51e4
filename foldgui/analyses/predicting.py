"""What the results that predict have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from foldgui.analyses.result import Result, Table, row_columns
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.text import brief, listing, sentences, tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.methods.estimates import Estimate
from foldgui.methods.learners import Learner, Model
from foldgui.methods.metrics import never_found, scores
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space
from foldgui.methods.splitters import CrossValidation, has_fair_test_rows
from foldgui.methods.validation import HeldOutModel, evaluate, fitted_parts, on_test_rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Predictor(Result):
    space: Space

    if TYPE_CHECKING:  # each kind has them as fields or as properties

        @property
        def learner(self) -> Learner:
            """That gave the final model."""

        @property
        def splitter(self) -> CrossValidation: ...

    @abstractmethod
    def final_model(self, progress: Progress = silent) -> Model:
        """Fitted on all training rows, in `space`."""

    @property
    @abstractmethod
    def performance(self) -> Estimate:
        """The score to quote: from fair test rows if there are any, else from validation, corrected for choosing."""

    @abstractmethod
    def judged(self, progress: Progress = silent) -> Predictions:
        """What the one candidate in use predicted for the rows that give that score."""

    @property
    def is_balanced(self) -> bool:
        return self.space.is_imbalanced

    @property
    def optimism(self) -> float:
        """What choosing added to the plain score."""
        if self.is_tested:
            return 0.0
        return max(float(scores(self.judged(), self.is_balanced)[0]) - self.performance.value, 0.0)

    def held_out_models(self, progress: Progress = silent) -> Iterator[HeldOutModel]:
        """The final model with the fair test rows, or else that of each part of a validation."""
        space = self.space
        if self.is_tested:
            return iter([HeldOutModel(space, self.final_model(progress), space.fair_test_indices)])
        return fitted_parts(space.steps, self.learner, self.splitter.split(space, progress), progress)

    @property
    def is_tested(self) -> bool:
        """Whether test rows give that score."""
        return has_fair_test_rows(self.space.data, self.space.test_rows)

    def predict(self, data: Dataset) -> np.ndarray:
        """The class, or the number, of every row of `data`."""
        return self._named(self.final_model().predict(self.space.matrix_of(data)))

    def decision_scores(self, data: Dataset) -> np.ndarray:
        """(rows, classes), in the order of the target's levels: higher is likelier."""
        if not self.space.target.levels:
            raise Problem("needs_classes", "A numeric target has no decision scores.")
        return self.final_model().decision_scores(self.space.matrix_of(data))

    def _named(self, predicted: np.ndarray) -> np.ndarray:
        return self.space.target.named(predicted) if self.space.target.levels else predicted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Classifier(Predictor):
    """Of one learner. It is scored on the test rows if there are any, and else by a validation, when first asked."""

    learner: Learner
    splitter: CrossValidation

    def validation(self, progress: Progress = silent) -> Predictions:
        def validate() -> Predictions:
            return evaluate(self.space.steps, self.learner, self.splitter.split(self.space, progress), progress)

        return self._once("validation", validate)

    def tested(self, progress: Progress = silent) -> Predictions:
        return self._once("test", lambda: on_test_rows(self.final_model(), self.space, progress))

    def judged(self, progress: Progress = silent) -> Predictions:
        return self.tested(progress) if self.is_tested else self.validation(progress)

    @property
    def is_scored(self) -> bool:
        return "performance" in self._later

    def complete(self, progress: Progress) -> None:
        self._once("performance", lambda: self._estimate(progress))

    @property
    def performance(self) -> Estimate:
        return self._once("performance", lambda: self._estimate(silent))

    def _estimate(self, progress: Progress) -> Estimate:
        predictions = self.judged(progress)
        return Estimate.of(predictions.without_related() if self.is_tested else predictions, balanced=self.is_balanced)

    @property
    def test_score(self) -> float | None:
        """The plain accuracy, or R², on all test rows; None without any."""
        return float(scores(self.tested())[0]) if len(self.space.test_rows) else None

    @property
    def validation_score(self) -> float | None:
        """The plain accuracy, or R²; None for rows that a model made or picked."""
        return None if self.space.data.is_derived else float(scores(self.validation())[0])

    def score_sentence(self, is_corrected: bool = False) -> str:
        """The headline, and the plain score if that is another."""
        held_out = self.judged()
        plain = scores(held_out)[0]
        is_same = not held_out.n_classes or np.isclose(plain, self.performance.value)
        aside = "" if is_same else tr("The plain accuracy is {score:.2%}.", score=plain)
        return sentences(headline(self.performance, held_out, is_corrected=is_corrected), aside)

    def score_summary(self) -> dict[str, Any]:
        return {
            "performance": self.performance.summary(),
            "test_score": self.test_score,
            "validation_score": None if self.is_tested else self.validation_score,
        }


def headline(estimate: Estimate, held_out: Predictions, candidate: int = 0, is_corrected: bool = False) -> str:
    """The score to quote, with what it is of, how sure it is, and what it hides. Only validation is corrected."""
    target = held_out.space.target
    score = tr(
        "{measure} for {target}: {value} {where} (95% interval {low} to {high}); guessing gets {baseline}.",
        measure=estimate.measure,
        target=brief(target.name),
        where=where_scored(held_out, is_corrected),
        value=estimate.number(estimate.value, decimals=2),
        low=estimate.number(estimate.low),
        high=estimate.number(estimate.high),
        baseline=estimate.number(estimate.baseline),
    )
    missed = [target.levels[code] for code in never_found(held_out, candidate)]
    return sentences(
        score,
        "" if estimate.rmse is None else tr("The RMSE is {rmse:.4g}.", rmse=estimate.rmse),
        "" if estimate.beats_guessing else tr("That is not measurably better than guessing."),
        tr("Never found: {names}.", names=listing(missed)) if missed else "",
    )


def where_scored(held_out: Predictions, is_corrected: bool) -> str:
    if held_out.is_test:
        return tr("on the test rows")
    return tr("in validation, corrected for the choosing") if is_corrected else tr("in validation")


def predicted_column(target: Column, predicted: np.ndarray) -> tuple[str, np.ndarray]:
    """`predicted` holds class codes of `target`, or numbers."""
    values = np.array(target.levels, dtype=object)[predicted] if target.kind == "category" else predicted
    return tr("Predicted {name}", name=target.name), values


def prediction_table(space: Space, predictions: Predictions, candidate: int = 0) -> Table:
    column = predicted_column(space.target, predictions.predicted[:, candidate])
    return [*row_columns(space.data, predictions.kept_rows), column]
