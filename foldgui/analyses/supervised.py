"""What LDA and PLS share: a size that validation chooses, and positions that are honest about it."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.predicting import Predictor, headline, prediction_table
from foldgui.analyses.result import Table, row_columns
from foldgui.base.progress import Progress, silent
from foldgui.methods.estimates import Estimate
from foldgui.methods.held_out_positions import HeldOutScores, held_out_positions
from foldgui.methods.learners import Learner
from foldgui.methods.metrics import scores
from foldgui.methods.predictions import Predictions
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.steps import Training, Transform
from foldgui.methods.validation import evaluate, on_test_rows

USUAL_SIZE = 10  # where the rows cannot be validated, as a model made them


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SupervisedFoldResult(Predictor):
    """It is validated only when that is needed: to choose the size, or for want of test rows."""

    splitter: CrossValidation
    every_size: Learner  # with a candidate for each
    sizes: Sequence[int]

    @property
    @abstractmethod
    def asked_size(self) -> int | None: ...

    @property
    @abstractmethod
    def fold(self) -> Transform:
        """Of all training rows, with at least the axes that are drawn."""

    @abstractmethod
    def fold_of(self, training: Training, progress: Progress) -> Transform:
        """The same, of other rows."""

    def validation(self, progress: Progress = silent) -> Predictions:
        def validate() -> Predictions:
            return evaluate(self.space.steps, self.every_size, self.splitter.split(self.space, progress), progress)

        return self._once("validation", validate)

    @property
    def is_chosen(self) -> bool:
        """Whether validation picks the size."""
        return self.asked_size is None and len(self.sizes) > 1 and not self.space.data.is_derived

    @property
    def validation_scores(self) -> np.ndarray:
        """Plain accuracies or R², for each size."""
        return scores(self.validation())

    @property
    def choosing_scores(self) -> np.ndarray:
        return scores(self.validation(), self.space.is_imbalanced)

    @property
    def candidate(self) -> int:
        if self.is_chosen:
            return int(self.choosing_scores.argmax())
        return min(int(np.searchsorted(self.sizes, self.asked_size or USUAL_SIZE)), len(self.sizes) - 1)

    @property
    def components(self) -> int:
        """The size that is in use."""
        return self.sizes[self.candidate]

    @property
    def learner(self) -> Learner:
        return self.every_size.only(self.candidate)

    def complete(self, progress: Progress) -> None:
        self.judged(progress)

    @property
    def rows(self) -> np.ndarray:
        return self.space.rows

    def judged(self, progress: Progress = silent) -> Predictions:
        if not self.is_tested:
            return self.validation(progress).of_candidate(self.candidate)
        return self._once(("test", self.candidate), lambda: on_test_rows(self.final_model(), self.space, progress))

    @property
    def performance(self) -> Estimate:
        balanced = self.space.is_imbalanced
        if self.is_tested:
            return Estimate.of(self.judged().without_related(), balanced=balanced)
        best = self._once("best", lambda: Estimate.of_best(self.validation(), balanced))
        return best.or_lower(self.validation(), self.candidate, balanced)

    def held_out_scores(self, progress: Progress = silent) -> HeldOutScores:
        """Each row as a fold that never saw it places it; only the test rows, if these are enough for a picture."""

        def place() -> HeldOutScores:
            return held_out_positions(self.space, self.fold, self.fold_of, self.splitter, progress)

        return self._once(("positions", self.candidate), place)

    def score_sentence(self) -> str:
        return headline(self.performance, self.judged(), is_corrected=len(self.sizes) > 1)

    def summary(self) -> dict[str, Any]:
        return {
            "performance": self.performance.summary(),
            "components": self.components,
            "sizes": list(self.sizes),
            "validation_scores": self.validation_scores.tolist() if self.is_chosen or not self.is_tested else None,
        }

    def tables(self) -> dict[str, Table]:
        rows, positions = self.held_out_scores()
        return {
            "predictions": prediction_table(self.space, self.judged()),
            "scores": [*row_columns(self.space.data, rows), *zip(self.fold.names, positions.T)],
        }
