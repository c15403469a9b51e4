"""The exact support vector machine as a learner."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.text import mark
from foldgui.compute.svm import machine
from foldgui.compute.svm.kernels import Kernel
from foldgui.compute.svm.machine import Machine
from foldgui.methods.folds import scale_gamma
from foldgui.methods.learners import LEARNERS, Learner, Model
from foldgui.methods.steps import Training


@LEARNERS.add
@dataclass(frozen=True, kw_only=True)
class SvmLearner(Learner):
    """Kernels and defaults are scikit-learn's. More than two classes are separated one against one."""

    name = "svm"
    title = mark("SVM")
    fits_parts_in_parallel = True

    kernel: str = "rbf"
    c: float = 1.0
    gamma: float | None = None  # None for `scale_gamma`
    degree: int = 3
    coef0: float = 0.0
    balanced: bool = False  # whether each class's C is in inverse proportion to its size
    device: str = "cpu"

    def kernel_for(self, x: np.ndarray) -> Kernel:
        if self.kernel == "linear":
            return Kernel("linear")
        return Kernel(self.kernel, self.gamma or scale_gamma(x), self.degree, self.coef0)

    def fit(self, training: Training, progress: Progress = silent) -> "SvmModel":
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
