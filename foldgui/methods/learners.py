"""The shape of every model: a learner is fitted on training rows, and gives a model that predicts."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.registry import Named, Registry
from foldgui.base.settings import Settings
from foldgui.base.text import tr
from foldgui.methods.steps import Training


class Block(NamedTuple):
    span: slice  # of the rows that were asked about
    predicted: np.ndarray  # (rows of the span, candidates)


class Model(ABC):
    @abstractmethod
    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """Class codes or numbers, (rows,), for `x` (rows, columns)."""

    @abstractmethod
    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(rows, classes): higher is likelier. A class that had no training row scores -inf, or no vote."""

    def blocks(self, x: np.ndarray, progress: Progress = silent) -> Iterator[Block]:
        """What `evaluate` asks for. A model that stands for several candidates at once gives a column for each."""
        yield Block(slice(0, len(x)), self.predict(x, progress)[:, None])


@dataclass(frozen=True, kw_only=True)
class Learner(Settings, Named, ABC):
    predicts_numbers: ClassVar[bool] = False  # as well as classes
    # Whether the parts of a validation get a core each. Not if it spreads its own work over the cores.
    fits_parts_in_parallel: ClassVar[bool] = False

    @property
    def n_candidates(self) -> int:
        return 1

    @property
    def label(self) -> str:
        """What a finding calls it."""
        return tr(self.title)

    def only(self, candidate: int) -> "Learner":
        """One whose model predicts as that candidate does."""
        return self

    @abstractmethod
    def fit(self, training: Training, progress: Progress = silent) -> Model: ...


LEARNERS = Registry[Learner]()


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """The class with the highest x @ weights.T + biases; of equal ones, the first."""

    weights: np.ndarray  # (classes, columns)
    biases: np.ndarray  # (classes,); -inf for a class that is never predicted

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return x @ self.weights.T + self.biases

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.decision_scores(x).argmax(axis=1)
