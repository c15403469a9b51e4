"""The settings that several analyses share, and the steps that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.registry import Choices
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark
from foldgui.compute.neighbours.search import Distance
from foldgui.compute.products import require_device
from foldgui.data.dataset import Dataset
from foldgui.methods.folds import FOLDS, GAMMA_LIMITS, Fold
from foldgui.methods.knn import Knn
from foldgui.methods.learners import LEARNERS, Learner
from foldgui.methods.scaling import SCALINGS
from foldgui.methods.space import Space, space_of
from foldgui.methods.steps import Step

METRICS = {
    "euclidean": mark("Euclidean"),
    "manhattan": mark("Manhattan"),
    "cosine": mark("Cosine"),
    "chebyshev": mark("Chebyshev"),
    "minkowski": mark("Minkowski"),
    "mahalanobis": mark("Mahalanobis"),
}


def device_setting() -> Any:
    choices = {"cpu": mark("CPU"), "cuda": mark("CUDA")}
    return setting("cpu", mark("Device"), mark("CUDA needs an NVIDIA card and a CUDA build of torch."), choices=choices)


def gamma_setting(when: Callable[[Any], bool], label: str = mark("Gamma"), **details: Any) -> Any:
    return setting(
        None,
        label,
        mark("How quickly likeness falls with distance. Automatic is 1 / (columns × variance)."),
        low=GAMMA_LIMITS[0],
        high=GAMMA_LIMITS[1],
        slider=(1e-3, 1e2),
        log=True,
        when=when,
        **details,
    )


def runs_setting(default: int, least: int = 1, most: int = 10**8, slider_end: int = 10**5) -> Any:
    return setting(
        default,
        mark("Runs"),
        mark("How often it is simulated."),
        low=least,
        high=most,
        slider=(10, slider_end),
        log=True,
    )


def played_setting(label: str, help: str, slider_end: int = 10) -> Any:
    """Which moment of a finished run is looked at; unset, the last."""
    return setting(
        None, label, help, low=0, high=10**4, slider=(0, slider_end), play=True, unset=mark("Last"), readout=True
    )


def class_choices(data: Dataset) -> dict[str, str]:
    return {level: level for level in data.target.levels} if data.target else {}


def has_classes(data: Dataset) -> bool:
    return bool(data.target and data.target.levels)


def takes_gamma(kind: str) -> bool:
    return any(item.name == "gamma" for item in fields(FOLDS.kind(kind)))


def fold_step(kind: str, components: int, data: Dataset, gamma: float | None = None) -> Fold:
    """A sample may bring the gamma that suits it."""
    parameters: dict[str, Any] = {"gamma": gamma or data.defaults.gamma} if takes_gamma(kind) else {}
    return FOLDS.kind(kind)(components=components, **parameters)


@dataclass(frozen=True, kw_only=True)
class OnData(Settings):
    """For an analysis of a data set."""

    scale: str = setting(
        "auto",
        mark("Scaling"),
        mark("Automatic follows the Prepare panel: at first, it standardises tables and leaves images alone."),
        choices=Choices({"auto": mark("Automatic")}, SCALINGS),
    )

    def steps(self, data: Dataset) -> tuple[Step, ...]:
        return (SCALINGS.kind(data.scale if self.scale == "auto" else self.scale)(),)

    def space(self, data: Dataset, progress: Progress = silent, *, needs_target: bool = False) -> Space:
        return space_of(data, self.steps(data), progress, needs_target=needs_target)


@dataclass(frozen=True, kw_only=True)
class Folding(Settings):
    fold: int | None = setting(
        None,
        mark("After a fold to"),
        mark("Work on so many components instead of the columns. The fold is fitted on the training rows."),
        low=1,
        high=1000,
        unset=mark("No fold"),
    )
    fold_kind: str = setting(
        "pca",
        mark("Kind of fold"),
        mark("Whitening evens the variances, kernel PCA bends the space, and LDA and PLS know the target."),
        choices=FOLDS,
        when=lambda self: self.fold is not None,
    )
    fold_gamma: float | None = gamma_setting(
        lambda self: self.fold is not None and takes_gamma(self.fold_kind), mark("Gamma of the fold")
    )


@dataclass(frozen=True, kw_only=True)
class AfterFold(Folding, OnData):
    """For an analysis that can work after a fold."""

    # Only a score from held-out rows can show what a fold that was fitted to the target is worth.
    predicts: ClassVar[bool] = False

    def steps(self, data: Dataset) -> tuple[Step, ...]:
        if self.fold is None:
            return super().steps(data)
        if FOLDS.kind(self.fold_kind).needs_target and not self.predicts:
            raise Problem("supervised_fold", "A fold that knows the target can come only before KNN or an SVM.")
        return (*super().steps(data), fold_step(self.fold_kind, self.fold, data, self.fold_gamma))


@dataclass(frozen=True, kw_only=True)
class ByNeighbours(AfterFold):
    """For an analysis that looks for nearest neighbours."""

    metric: str = setting("euclidean", mark("Distance"), mark("How nearness is measured."), choices=METRICS)
    p: float = setting(
        3.0,
        mark("Power p"),
        mark("1 is the Manhattan distance and 2 the Euclidean."),
        low=1,
        high=50,
        slider=(1, 10),
        when=lambda self: self.metric == "minkowski",
    )
    device: str = device_setting()

    @property
    def distance(self) -> Distance:
        require_device(self.device)
        return Distance(self.metric, self.p, self.device)


@dataclass(frozen=True, kw_only=True)
class WithLearner(Settings):
    """For an analysis that judges other things by how well a model does on them."""

    learner: str = setting(
        "knn", mark("Scored by"), mark("The model that is trained and tested, on its defaults."), choices=LEARNERS
    )

    def learner_with(self, k: int) -> Learner:
        """`k` is what suits the analysis, if the learner is KNN."""
        return Knn(k=k) if self.learner == Knn.name else LEARNERS.kind(self.learner)()
