"""A linear SVM for two classes, trained by gradient descent and watched epoch by epoch."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import Classifier
from foldgui.analyses.result import Table
from foldgui.analyses.settings import AfterFold, class_choices, device_setting, played_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.compute.products import require_device
from foldgui.data.dataset import Dataset
from foldgui.methods.folds import Projection
from foldgui.methods.gradient_svm import GradientSvmLearner, Hyperplane
from foldgui.methods.learners import LinearModel
from foldgui.methods.space import Space
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.validation import class_notes

MOST_TERMS = 3  # of an equation that is written out


@dataclass(frozen=True, kw_only=True)
class GradientSvm(AfterFold, Analysis["GradientResult"]):
    """Minimises mean(max(0, 1 - y(w·x + b))) + penalty · ‖w‖² / 2."""

    name = family = "gradient-svm"
    predicts = True

    penalty: float = setting(
        0.01,
        mark("Penalty λ"),
        mark("The weight of ‖w‖² / 2. The exact solver's C is 1 / (λ × rows)."),
        low=1e-9,
        high=1e3,
        slider=(1e-4, 1),
        log=True,
    )
    learning_rate: float = setting(
        0.1, mark("Learning rate"), mark("The length of each step."), low=1e-12, high=1e3, slider=(1e-4, 1), log=True
    )
    batch: int = setting(5, mark("Batch"), mark("Rows in each step."), low=1, high=10**6, slider=(1, 100))
    epochs: int = setting(10, mark("Epochs"), mark("Passes through the rows."), low=1, high=10**4, slider=(1, 100))
    negative: str | None = setting(
        None, mark("Class −1"), mark("Automatic takes the first two classes."), offer=class_choices
    )
    positive: str | None = setting(
        None, mark("Class +1"), mark("Automatic takes the first two classes."), offer=class_choices
    )
    device: str = device_setting()
    seed: int = seed_setting()
    epoch: int | None = played_setting(mark("Epoch"), mark("Play through the training."))
    exact: bool = setting(
        False, mark("Show the exact solution"), mark("What the exact solver finds for the same problem."), readout=True
    )

    def compute(self, data: Dataset, progress: Progress) -> "GradientResult":
        """A partial result follows each epoch."""
        require_device(self.device)
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(space)
        notes = space.notes
        negative, positive = self._pair(space)
        is_other = ~np.isin(space.target.values, (negative, positive))
        if is_other[space.all_rows].any():
            space = self.space(data.leaving_out(is_other), stage(progress, 0, 0), needs_target=True)
            names = {"a": space.target.levels[negative], "b": space.target.levels[positive]}
            notes = (*notes, Problem("two_classes", "Only the classes {a} and {b} take part.", **names))
        notes = (*notes, *split_notes(space))
        learner = self.as_kind(GradientSvmLearner, negative=negative, positive=positive)
        splitter = CrossValidation(seed=self.seed)
        result = GradientResult(analysis=self, notes=notes, space=space, learner=learner, splitter=splitter, planes=())
        for epoch, plane in enumerate(learner.descend(space.training, progress)):
            result = replace(result, planes=(*result.planes, plane))
            progress(epoch / self.epochs, result)
        if not result.objective <= 1:  # what w = 0 achieves
            note = Problem("not_settled", "It has not settled: lower the learning rate, or scale the data.")
            result = replace(result, notes=(*notes, note))
        return result

    def read(self, result: "GradientResult", progress: Progress) -> "GradientResult":
        if self.exact:
            result.optimum(progress)
        return super().read(result, progress)

    def _pair(self, space: Space) -> tuple[int, int]:
        """The codes of the classes -1 and +1."""
        present = {space.target.levels[code]: int(code) for code in np.unique(space.training.target)}
        for name in (self.negative, self.positive):
            if name is not None and name not in present:
                raise Problem("no_such_class", "No training row is of the class “{name}”.", name=name)
        if self.negative is not None and self.negative == self.positive:
            raise Problem("same_class", "Choose two different classes.")
        spare = (name for name in present if name not in (self.negative, self.positive))
        return present[self.negative or next(spare)], present[self.positive or next(spare)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GradientResult(Classifier):
    """Weights are for the scaled columns."""

    analysis: GradientSvm
    learner: GradientSvmLearner
    planes: tuple[Hyperplane, ...]  # at the start, and after each epoch so far

    @property
    def weights(self) -> np.ndarray:
        return self.planes[-1].w

    @property
    def bias(self) -> float:
        return self.planes[-1].b

    @property
    def objective(self) -> float:
        return self.planes[-1].objective

    @property
    def objectives(self) -> np.ndarray:
        return np.array([plane.objective for plane in self.planes])

    @property
    def epoch(self) -> int:
        """The one that is looked at."""
        last = len(self.planes) - 1
        return last if self.analysis.epoch is None else min(self.analysis.epoch, last)

    @property
    def plane(self) -> Hyperplane:
        return self.planes[self.epoch]

    @property
    def inside_margin(self) -> np.ndarray:
        """A mask of the training rows on or inside it, at that epoch."""
        return self.learner.signs(self.space.training) * self.plane.values(self.space.x) <= 1

    def final_model(self, progress: Progress = silent) -> LinearModel:
        return self.learner.model_of(self.planes[-1], self.space.training.n_classes)

    def optimum(self, progress: Progress = silent) -> Hyperplane:
        return self._once("optimum", lambda: self.learner.optimum(self.space.training, progress))

    def along_w(self, progress: Progress = silent) -> Projection:
        """A plane in which every row's true margin shows: across, the direction of w; up, the widest direction left."""
        axes = self.space.training.axes(2, progress)
        across = self.plane.w / (np.linalg.norm(self.plane.w) or 1)
        up = max((direction - (direction @ across) * across for direction in axes.directions[:2]), key=np.linalg.norm)
        names = (tr("Along w"), tr("The widest direction beside w"))
        return Projection(names=names, mean=axes.mean, directions=np.array([across, up / (np.linalg.norm(up) or 1)]))

    def equation(self) -> str:
        plane = self.plane
        if len(plane.w) > MOST_TERMS:
            return f"w·x {plane.b:+.4f} = 0, ‖w‖ = {np.linalg.norm(plane.w):.4g}".replace("-", "−")
        factors = [*(f" {name}" for name in self.space.names), ""]
        terms = [
            f"{'−' if value < 0 else '+'} {abs(value):.4f}{factor}"
            for value, factor in zip([*plane.w, plane.b], factors)
        ]
        return f"{' '.join(terms).removeprefix('+ ')} = 0"

    def provisional_finding(self) -> str | None:
        return self._state() if self._is_at_end and not self.is_scored else None

    def finding(self) -> str:
        return sentences(self._state(), self.score_sentence() if self._is_at_end else "")

    @property
    def _is_at_end(self) -> bool:
        return self.epoch == self.analysis.epochs

    def _state(self) -> str:
        text = tr(
            "After {epoch} {epoch:epoch|epochs} the plane is {equation}; the objective is {objective:.6g}, "
            "with {n:,} {n:row|rows} on or inside the margin.",
            epoch=self.epoch,
            equation=self.equation(),
            objective=self.plane.objective,
            n=int(self.inside_margin.sum()),
        )
        if not self.analysis.exact:
            return text
        least = self.optimum().objective
        gap = self.plane.objective / least - 1
        return sentences(text, tr("That is {gap:.2%} above the optimum, {least:.6g}.", gap=gap, least=least))

    def summary(self) -> dict[str, Any]:
        return {
            "weights": self.weights.tolist(),
            "bias": self.bias,
            "objective": self.objective,
            **self.score_summary(),
        }

    def tables(self) -> dict[str, Table]:
        names = [*self.space.names, tr("Bias")]
        return {
            "weights": [(tr("Feature"), names), (tr("Weight"), np.append(self.weights, self.bias))],
            "loss": [(tr("Epoch"), np.arange(len(self.planes))), (tr("Objective"), self.objectives)],
        }
