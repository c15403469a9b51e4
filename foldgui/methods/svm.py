"""The exact support vector machine as a learner, of classes or of numbers."""

from dataclasses import dataclass, replace

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.text import mark
from foldgui.compute.svm import machine, regression
from foldgui.compute.svm.kernels import Kernel
from foldgui.compute.svm.machine import Machine
from foldgui.compute.svm.regression import Regressor
from foldgui.methods.folds import scale_gamma
from foldgui.methods.learners import LEARNERS, Learner, Model
from foldgui.methods.steps import Training


@LEARNERS.add
@dataclass(frozen=True, kw_only=True)
class SvmLearner(Learner):
    """Kernels and defaults are scikit-learn's. More than two classes are separated one against one."""

    name = "svm"
    title = mark("SVM")
    predicts_numbers = True
    fits_parts_in_parallel = True

    kernel: str = "rbf"
    c: float = 1.0
    gamma: float | None = None  # None for `scale_gamma`
    degree: int = 3
    coef0: float = 0.0
    balanced: bool = False  # whether each class's C is in inverse proportion to its size
    epsilon: float = 0.1  # half the width of a regression's tube
    scales_target: bool = True  # whether a numeric target is standardised, so that C and epsilon suit any unit
    device: str = "cpu"

    def kernel_for(self, x: np.ndarray) -> Kernel:
        if self.kernel == "linear":
            return Kernel("linear")
        return Kernel(self.kernel, self.gamma or scale_gamma(x), self.degree, self.coef0)

    def fit(self, training: Training, progress: Progress = silent) -> "SvmModel | SvrModel":
        return self._classifier(training, progress) if training.n_classes else self._regression(training, progress)

    def _regression(self, training: Training, progress: Progress) -> "SvrModel":
        y = training.target
        centre = 0.0
        unit = 1.0
        if self.scales_target:
            centre = float(y.mean())
            unit = float(y.std() if np.ptp(y) else 0) or 1.0  # the deviation of a constant is only rounding
        kernel = self.kernel_for(training.x)
        fitted = regression.fit(training.x, (y - centre) / unit, self.c, self.epsilon, kernel, self.device, progress)
        return SvrModel(training, centre, unit, self.c, self.epsilon, fitted)

    def _classifier(self, training: Training, progress: Progress) -> "SvmModel":
        classes, codes = np.unique(training.target, return_inverse=True)
        sizes = np.bincount(codes)
        bounds = self.c * (len(codes) / (len(sizes) * sizes) if self.balanced else np.ones(len(sizes)))
        fitted = machine.fit(training.x, codes, bounds, self.kernel_for(training.x), self.device, progress)
        return SvmModel(training, classes, codes, bounds, fitted)


@dataclass(frozen=True, eq=False)
class SvmModel(Model):
    """The machine knows only the classes that have training rows, and numbers them from 0."""

    training: Training
    classes: np.ndarray  # the target's code for each class of the machine
    codes: np.ndarray  # (training rows,) in the machine's numbering
    bounds: np.ndarray  # each such class's C
    machine: Machine

    @property
    def support(self) -> np.ndarray:
        """The indices of the support vectors among the training rows, ascending."""
        return np.sort(self.machine.support)

    @property
    def alphas(self) -> np.ndarray:
        """Each training row's largest α in any pair of classes."""
        alphas = np.zeros(len(self.codes))
        alphas[self.machine.support] = np.abs(self.machine.weights).max(axis=1)
        return alphas

    @property
    def n_at_bound(self) -> int:
        return int(np.sum(self.alphas >= self.bounds[self.codes]))

    @property
    def n_coefficients(self) -> int:
        """What is stored beside the support vectors: their weights, and a bias for each pair of classes."""
        return int(np.count_nonzero(self.machine.weights)) + len(self.classes) * (len(self.classes) - 1) // 2

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.classes[self.machine.predict(x, progress)]

    def predict_with_margin(self, x: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class, and its least decision value in that class's favour, which is 1 on the margin."""
        winners, margins = self.machine.predict_with_margin(x, progress)
        return self.classes[winners], margins

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        scores = np.full((len(x), self.training.n_classes), -np.inf)
        scores[:, self.classes] = self.machine.decision_scores(x, progress)
        return scores

    def refitted_on_support(self, progress: Progress = silent) -> "SvmModel":
        """Fitted again on the support vectors alone, with the kernel and each class's C frozen."""
        kept = self.machine.support
        training = Training(self.training.x[kept], self.training.target[kept], self.training.n_classes)
        codes = self.codes[kept]
        fitted = machine.fit(training.x, codes, self.bounds, self.machine.kernel, self.machine.device, progress)
        return SvmModel(training, self.classes, codes, self.bounds, fitted)


@dataclass(frozen=True, eq=False)
class SvrModel(Model):
    """The machine knows the target as (y - centre) / unit. C, epsilon and the weights are in those terms."""

    training: Training
    centre: float
    unit: float
    c: float
    epsilon: float
    machine: Regressor

    @property
    def support(self) -> np.ndarray:
        """The indices of the training rows on or outside the tube, ascending."""
        return self.machine.support

    @property
    def alphas(self) -> np.ndarray:
        """Each training row's α - α*: positive above the curve, and negative below."""
        alphas = np.zeros(len(self.training.x))
        alphas[self.support] = self.machine.weights[:, 0]
        return alphas

    @property
    def half_width(self) -> float:
        """Of the tube, in the target's units."""
        return self.epsilon * self.unit

    @property
    def n_at_bound(self) -> int:
        return int(np.sum(np.abs(self.machine.weights) >= self.c))

    @property
    def n_coefficients(self) -> int:
        """What is stored beside the support vectors: their weights, and the bias."""
        return len(self.support) + 1

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.machine.predict(x, progress) * self.unit + self.centre

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        raise Problem("needs_classes", "A numeric target has no decision scores.")

    def refitted_on_support(self, progress: Progress = silent) -> "SvrModel":
        """Fitted again on the support vectors alone, with the kernel and the target's scaling frozen."""
        if not len(self.support):
            raise no_support()
        training = Training(self.training.x[self.support], self.training.target[self.support])
        y = (training.target - self.centre) / self.unit
        fitted = regression.fit(training.x, y, self.c, self.epsilon, self.machine.kernel, self.machine.device, progress)
        return replace(self, training=training, machine=fitted)


def no_support() -> Problem:
    return Problem("no_support", "The tube holds every row, so there are no support vectors. Lower epsilon.")
