"""The shape of the analyses that look further into any model: its curves, its columns, its predictions."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from foldgui.analyses import ANALYSES
from foldgui.analyses.analysis import Analysis, FollowUp
from foldgui.analyses.predicting import Predictor
from foldgui.analyses.result import Result
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import setting, specs
from foldgui.base.text import mark

R = TypeVar("R", bound=Result)

MODELS = {
    "compare": mark("The winner"),
    "knn": mark("KNN"),
    "svm": mark("SVM"),
    "lda": mark("LDA"),
    "pls": mark("PLS"),
    "prototypes": mark("Learned prototypes"),
    "gradient-svm": mark("Gradient descent"),
}


@dataclass(frozen=True, kw_only=True)
class OfModel(FollowUp[Result, R]):
    family = "model"

    model: str = setting(
        "compare",
        mark("Model"),
        mark("The winner of the ranking, or a model as it is set up in its own panel."),
        choices=MODELS,
        resets=("threshold",),
    )
    of: Analysis[Result] | None = None  # a model with settings of its own, in place of `model` on its defaults

    @staticmethod
    def linked(values: Mapping[str, Any], set_up: Callable[[str], Analysis[Result]]) -> dict[str, Any]:
        """In the window, the model is as its own panel has it, and rows to predict are no setting."""
        model = set_up(specs(OfModel)["model"].checked(values.get("model", "compare")))
        return {"of": model if model.changed() else None, "rows": None}

    @property
    def source(self) -> Analysis[Result]:
        if not isinstance(self.of, Analysis | None):
            raise _no_model()
        return self.of or ANALYSES[self.model]()

    def basis(self) -> Analysis[Result]:
        return self.source.basis()

    def read(self, result: Result, progress: Progress) -> R:
        predictor = self.source.read(result, stage(progress, 0, 0))
        if not isinstance(predictor, Predictor):
            raise _no_model()
        return self.look_into(predictor, stage(progress, 0, 1))

    @abstractmethod
    def look_into(self, predictor: Predictor, progress: Progress) -> R: ...


def _no_model() -> Problem:
    return Problem("bad_setting", "The setting “of” must be an analysis that predicts, such as Svm().")
