"""What the results that predict have in common."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from foldgui.analyses.result import Result, Table, row_columns
from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.text import listing, sentences, tr
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.methods.learners import Learner, Model
from foldgui.methods.metrics import Estimate
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.validation import evaluate, on_test_rows

NEAR_BASELINE = 0.15  # a score this close to guessing is told beside it


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Predictor(Result):
    space: Space

    @abstractmethod
    def final_model(self, progress: Progress = silent) -> Model:
        """Fitted on all training rows, in `space`."""

    def predict(self, data: Dataset) -> np.ndarray:
        """The class, or the number, of every row of `data`."""
        return self._named(self.final_model().predict(self.space.matrix_of(data)))

    def decision_scores(self, data: Dataset) -> np.ndarray:
        """(rows, classes), in the order of the target's levels: higher is likelier."""
        if not self.space.target.levels:
            raise Problem("needs_classes", "A numeric target has no decision scores.")
        return self.final_model().decision_scores(self.space.matrix_of(data))

    def predicted_table(self, other: Dataset, progress: Progress = silent) -> tuple[Table, Notes]:
        """Another table with its predictions, and a remark on each row that the model could not see whole."""
        target = self.space.target
        codes = self.final_model(progress).predict(self.space.matrix_of(other), progress)
        name, values = predicted_column(target, codes)
        predicted = np.array(values)
        names = np.array([column.name for column in self.space.data.features], object)
        gaps, unseen = _unusable_cells(self.space, other)
        doubtful = np.flatnonzero((gaps | unseen).any(axis=1))
        remarks = np.full(len(other), "", object)
        for row in doubtful:
            if (gaps[row] | unseen[row]).all():
                predicted[row] = "" if target.levels else np.nan
                remarks[row] = tr("Nothing to predict from.")
            else:
                remarks[row] = _remark(names[gaps[row]], names[unseen[row]])
        shown = [column for column in other.columns if column.role != "feature" or other.images is None]
        table: Table = [(column.name, column.labels(np.arange(len(other)))) for column in shown]
        table.append((name, predicted))
        if not len(doubtful):
            return table, ()
        note = Problem(
            "doubtful_rows", "{n:,} {n:row has|rows have} gaps or unknown values; see the last column.", n=len(doubtful)
        )
        return [*table, (tr("Remark"), remarks)], (note,)

    def _named(self, predicted: np.ndarray) -> np.ndarray:
        return self.space.target.named(predicted) if self.space.target.levels else predicted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Classifier(Predictor):
    """Of one learner. It is scored on the test rows if there are any, and else by a validation, when first asked."""

    learner: Learner
    splitter: CrossValidation

    def validation(self, progress: Progress = silent) -> Predictions:
        def validate() -> Predictions:
            return evaluate(self.space.steps, self.learner, self.splitter.split(self.space), progress)

        return self._once("validation", validate)

    def held_out(self, progress: Progress = silent) -> Predictions:
        if len(self.space.test_rows):
            return self._once("test", lambda: on_test_rows(self.final_model(), self.space, progress))
        return self.validation(progress)

    @property
    def is_scored(self) -> bool:
        return ("test" if len(self.space.test_rows) else "validation") in self._later

    def complete(self, progress: Progress) -> None:
        self.held_out(progress)

    @property
    def test_score(self) -> float | None:
        """None without test rows."""
        return Estimate.of(self.held_out()).value if len(self.space.test_rows) else None

    @property
    def validation_score(self) -> float:
        return Estimate.of(self.validation()).value

    def score_summary(self) -> dict[str, float | None]:
        test_score = self.test_score
        return {"test_score": test_score, "validation_score": self.validation_score if test_score is None else None}

    def score_sentence(self) -> str:
        predictions = self.held_out()
        estimate = Estimate.of(predictions)
        if predictions.is_test:
            score = tr("Test accuracy: {score}.", score=estimate.worded())
        else:
            score = tr("Five-fold validation accuracy: {score}.", score=estimate.worded())
        if estimate.baseline > estimate.value - NEAR_BASELINE:
            return sentences(score, tr("Guessing gets {score:.1%}.", score=estimate.baseline))
        return score


def predicted_column(target: Column, predicted: np.ndarray) -> tuple[str, np.ndarray]:
    """`predicted` holds class codes of `target`, or numbers."""
    values = np.array(target.levels, dtype=object)[predicted] if target.kind == "category" else predicted
    return tr("Predicted {name}", name=target.name), values


def prediction_table(space: Space, predictions: Predictions, candidate: int = 0) -> Table:
    column = predicted_column(space.target, predictions.predicted[:, candidate])
    return [*row_columns(space.data, predictions.kept_rows), column]


def _remark(filled: np.ndarray, unseen: np.ndarray) -> str:
    """Both hold the names of features."""
    return sentences(
        tr("Filled with the training mean: {names}.", names=listing(filled)) if len(filled) else "",
        tr("A value never seen in training: {names}.", names=listing(unseen)) if len(unseen) else "",
    )


def _unusable_cells(space: Space, other: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Masks (rows, features) of the gaps in `other`, and of its classes that no training row has."""
    other = space.data.matched(other)
    gaps = np.zeros((len(other), len(space.data.features)), bool)
    unseen = np.zeros_like(gaps)
    for index, feature in enumerate(space.data.features):
        column = other.column(feature.name).as_kind(feature.kind)
        gaps[:, index] = column.gaps
        if feature.kind != "number":
            unseen[:, index] = ~np.isin(column.codes_in(feature.levels), feature.values[space.rows]) & ~column.gaps
        elif feature.log_shift is not None:
            gaps[:, index] |= column.values <= -feature.log_shift
    return gaps, unseen
