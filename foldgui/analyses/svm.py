"""The exact support vector machine, and what becomes of it on its support vectors alone."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis, FollowUp
from foldgui.analyses.predicting import Classifier, prediction_table
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import AfterFold, device_setting, gamma_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.compute.products import require_device
from foldgui.data.dataset import Dataset
from foldgui.methods import derived
from foldgui.methods.estimates import Estimate
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import CrossValidation, with_test_rows
from foldgui.methods.svm import SvmLearner, SvmModel, SvrModel, no_support
from foldgui.methods.svm_grid import is_balanced, searched
from foldgui.methods.validation import target_notes

KERNELS = {
    "linear": mark("Linear"),
    "poly": mark("Polynomial"),
    "rbf": mark("RBF"),
    "laplacian": mark("Laplacian"),
    "sigmoid": mark("Sigmoid"),
}
SAME_NUMBER = 0.01  # of the target's standard deviation; ten times the solver's tolerance


def is_regression(data: Dataset) -> bool:
    return data.target is not None and data.target.kind == "number"


@dataclass(frozen=True, kw_only=True)
class KernelSettings(AfterFold):
    family = "svm"
    predicts = True

    kernel: str = setting("rbf", mark("Kernel"), mark("How the space is lifted."), choices=KERNELS, resets=("tuned",))
    gamma: float | None = gamma_setting(lambda self: self.kernel != "linear", resets=("tuned",))
    degree: int = setting(
        3, mark("Degree"), mark("The polynomial's degree."), low=1, high=10, when=lambda self: self.kernel == "poly"
    )
    coef0: float = setting(
        0.0,
        mark("Constant"),
        mark("Added to gamma × x·z inside the kernel."),
        low=-1e6,
        high=1e6,
        slider=(-2, 2),
        when=lambda self: self.kernel in ("poly", "sigmoid"),
    )
    seed: int = seed_setting()


@dataclass(frozen=True, kw_only=True)
class SvmSettings(KernelSettings):
    c: float = setting(
        1.0,
        mark("Cost C"),
        mark("What a row inside the margin, or outside the tube, costs. A high C follows the training rows closely."),
        low=1e-9,
        high=1e9,
        slider=(1e-2, 1e4),
        log=True,
        resets=("tuned",),
    )
    epsilon: float = setting(
        0.1,
        mark("Epsilon ε"),
        mark("Smaller errors cost nothing. It is in standard deviations of the target, unless Scaling is None."),
        low=0,
        high=1e12,
        slider=(0, 1),
        needs=is_regression,
    )
    class_weight: str = setting(
        "equal",
        mark("Class weights"),
        mark("Balanced makes a small class count as much as a large one."),
        choices={"equal": mark("Equal"), "balanced": mark("Balanced")},
        needs=lambda data: not is_regression(data),
    )
    tuned: bool | None = setting(
        None,
        mark("Taken from Tune"),
        mark("C and gamma were picked from the grid, so the validation score is corrected for that choice."),
        when=lambda self: bool(self.tuned),
    )
    device: str = device_setting()

    @property
    def tuning(self) -> Hashable:
        """What a search in some space depends on."""
        return replace(self.learner(), c=1.0, gamma=None), self.seed

    def learner(self) -> SvmLearner:
        require_device(self.device)
        return self.as_kind(SvmLearner, balanced=self.class_weight == "balanced", scales_target=self.scale != "none")


@dataclass(frozen=True, kw_only=True)
class Svm(SvmSettings, Analysis["SvmResult"]):
    """Kernels and defaults are scikit-learn's. More than two classes are separated one against one.

    A numeric target gives a regression. It is standardised on the training rows, unless `scale` is "none".
    """

    name = "svm"

    def compute(self, data: Dataset, progress: Progress) -> "SvmResult":
        learner = self.learner()
        space = self.space(data, stage(progress, 0, 0.05), needs_target=True)
        notes = [*space.notes, *target_notes(space), *split_notes(space)]
        model = learner.fit(space.training, stage(progress, 0.05, 0.9))
        if not model.machine.converged:
            notes.append(Problem("not_converged", "The solver could not converge. Scale the data, or lower C."))
        if not len(model.support):
            notes.append(no_support())
        splitter = CrossValidation(seed=self.seed)
        result = SvmResult(
            analysis=self, notes=tuple(notes), space=space, learner=learner, splitter=splitter, model=model
        )
        if len(space.test_rows):
            result.tested(stage(progress, 0.9, 1))
        return result


@dataclass(frozen=True, eq=False)
class Lift:
    """The training rows of a plane in three dimensions, where the flat plane normal·p + bias = 0 is the boundary."""

    xyz: np.ndarray  # (rows, 3)
    normal: np.ndarray
    bias: float
    upper_class: int  # the code of the class that belongs above the plane
    is_exact: bool  # whether it is the kernel's own space; if not, the height is the decision value
    n_astray: int  # rows on the wrong side of the plane


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SvmResult(Classifier):
    analysis: Svm
    model: SvmModel | SvrModel

    @property
    def support(self) -> np.ndarray:
        """The row numbers of the support vectors, ascending."""
        return self.space.rows[self.model.support]

    @property
    def objective(self) -> float:
        """The dual objective as LIBSVM prints it, summed over the pairs of classes."""
        return self.model.machine.objective

    @property
    def converged(self) -> bool:
        return self.model.machine.converged

    @property
    def gamma(self) -> float:
        return self.model.machine.kernel.gamma

    def final_model(self, progress: Progress = silent) -> SvmModel | SvrModel:
        return self.model

    @property
    def is_balanced(self) -> bool:
        return is_balanced(self.space, self.analysis.learner())

    def _estimate(self, progress: Progress) -> Estimate:
        """A cell that was picked from the grid can claim no more than the grid's best, once that is corrected."""
        own = super()._estimate(progress)
        if self.is_tested or not self.analysis.tuned:
            return own

        def search() -> Estimate:
            (grid,) = deque(searched(self.space, self.analysis.learner(), self.splitter, progress), maxlen=1)
            return grid.estimate()

        return min(own, self.space.once(self.analysis.tuning, search), key=lambda estimate: estimate.value)

    def lift(self, progress: Progress = silent) -> Lift:
        return self._once(Lift, lambda: self._lift(progress))

    def _lift(self, progress: Progress) -> Lift:
        if not isinstance(self.model, SvmModel):
            raise Problem("needs_classes", "Lift parts classes, and this target is numeric. Boundary shows its tube.")
        machine = self.model.machine
        kernel = machine.kernel
        xy = self.space.plane(progress).xy[: len(self.space.x)]
        winners, margins = self.model.predict_with_margin(self.space.x, progress)
        upper = int(self.model.classes[-1])
        is_above = winners == upper
        n_astray = int(np.sum(is_above != (self.space.training.target == upper)))
        is_quadratic = kernel.name == "poly" and kernel.degree == 2 and kernel.coef0 == 0
        if is_quadratic and self.space.x.shape[1] == 2 and machine.classes == 2:
            normal = kernel.gamma**2 * machine.weights.sum(axis=1) @ _quadratic(machine.vectors.astype(np.float64))
            return Lift(_quadratic(xy), normal, float(machine.biases[0, 1]), upper, is_exact=True, n_astray=n_astray)
        heights = np.where(is_above, margins, -margins)
        upwards = np.array([0, 0, 1.0])
        return Lift(np.column_stack([xy, heights]), upwards, 0.0, upper, is_exact=False, n_astray=n_astray)

    def provisional_finding(self) -> str | None:
        return None if self.is_scored else self._counted()

    def finding(self) -> str:
        score = self.score_sentence(is_corrected=bool(self.analysis.tuned))
        if isinstance(self.model, SvmModel):
            return sentences(score, self._counted())
        tube = tr("The tube reaches {width:.3g} to each side.", width=self.model.half_width)
        return sentences(score, self._counted(), tube)

    def _counted(self) -> str:
        return tr("{n:,} of {rows:,} training rows are support vectors.", n=len(self.support), rows=len(self.space.x))

    def summary(self) -> dict[str, Any]:
        return {
            **self.score_summary(),
            "support_vectors": len(self.support),
            "at_bound": self.model.n_at_bound,
            "objective": self.objective,
            "gamma": None if self.analysis.kernel == "linear" else self.gamma,
            "converged": self.converged,
            **({"half_width": self.model.half_width} if isinstance(self.model, SvrModel) else {}),
        }

    def tables(self) -> dict[str, Table]:
        weight = "α" if isinstance(self.model, SvmModel) else "α − α*"
        return {
            "support": [*row_columns(self.space.data, self.support), (weight, self.model.alphas[self.model.support])],
            "predictions": prediction_table(self.space, self.judged()),
        }


def _quadratic(xy: np.ndarray) -> np.ndarray:
    """(rows, 2) to (x₁², x₂², √2·x₁x₂), where the inner product is (x·z)²."""
    return np.column_stack([xy**2, np.sqrt(2) * xy.prod(axis=1)])


@dataclass(frozen=True, kw_only=True)
class SupportOnly(SvmSettings, FollowUp[SvmResult, "SupportOnlyResult"]):
    """Fits again on the support vectors alone, with the scaling, C, gamma, epsilon and class weights frozen."""

    name = "support-only"

    def basis(self) -> Svm:
        return self.as_kind(Svm)

    def read(self, result: SvmResult, progress: Progress) -> "SupportOnlyResult":
        refitted = result.model.refitted_on_support(stage(progress, 0, 0.5))
        before = result.model.predict(result.space.x, stage(progress, 0.5, 0.75))
        after = refitted.predict(result.space.x, stage(progress, 0.75, 1))
        space = result.space
        tolerance = 0 if space.target.levels else SAME_NUMBER * space.training.target.std()
        same_share = float(np.mean(np.abs(before - after) <= tolerance))
        return SupportOnlyResult(
            analysis=self, notes=result.notes, svm=result, refitted=refitted, same_share=same_share
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SupportOnlyResult(Result):
    analysis: SupportOnly
    svm: SvmResult
    refitted: SvmModel | SvrModel
    same_share: float  # of the training rows that get the same class from both, or numbers within `SAME_NUMBER`

    def dataset(self) -> Dataset:
        """The support vectors with real test rows. Where there are none, it holds some out and fits anew."""
        svm = self.svm
        data, _ = with_test_rows(svm.space.data, self.analysis.seed)
        if data is not svm.space.data:
            svm = svm.analysis.run(data)
        return derived.picked(tr("Support vectors"), data, svm.support, svm.space.test_rows)

    def finding(self) -> str:
        if self.svm.space.target.levels:
            text = mark(
                "Fitted again on {n:,} support vectors, {share:.1%} of the rows, "
                "it gives the same class for {same:.1%} of them."
            )
        else:
            text = mark(
                "Fitted again on {n:,} support vectors, {share:.1%} of the rows, "
                "it predicts the same for {same:.1%} of the rows, to a hundredth of a standard deviation."
            )
        n_vectors = len(self.svm.support)
        return tr(text, n=n_vectors, share=n_vectors / len(self.svm.space.x), same=self.same_share)

    def summary(self) -> dict[str, Any]:
        return {"support_vectors": len(self.svm.support), "same_share": self.same_share}

    def tables(self) -> dict[str, Table]:
        return {"support": row_columns(self.svm.space.data, self.svm.support)}
