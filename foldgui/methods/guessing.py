"""The model that looks at no column."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.text import mark
from foldgui.methods.learners import Learner, LinearModel, Model
from foldgui.methods.pls import LinearRegression
from foldgui.methods.steps import Training


@dataclass(frozen=True, kw_only=True)
class Guess(Learner):
    """Its answer is the same in every part of a validation, so that its score is the baseline."""

    name = "guess"
    title = mark("Guessing")
    predicts_numbers = True

    answer: float  # a class's code, or a number

    @staticmethod
    def of(training: Training) -> "Guess":
        """The commonest class, or the mean."""
        y = training.target
        return Guess(answer=float(np.bincount(y).argmax() if training.n_classes else y.mean()))

    def fit(self, training: Training, progress: Progress = silent) -> Model:
        n_columns = training.x.shape[1]
        if not training.n_classes:
            return LinearRegression(np.zeros(n_columns), self.answer)
        is_answer = np.arange(training.n_classes) == self.answer
        return LinearModel(np.zeros((training.n_classes, n_columns)), is_answer.astype(np.float64))
