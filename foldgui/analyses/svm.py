"""The exact support vector machine."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from foldgui.analyses.folds import scale_gamma
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.scoring import class_notes, prediction_table, wilson, with_interval
from foldgui.analyses.space import AfterFold, Space, device_setting, gamma_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.base.threads import block_progress, in_parallel, serial_blas
from foldgui.compute.products import require_device
from foldgui.compute.svm import machine
from foldgui.compute.svm.kernels import Kernel
from foldgui.compute.svm.machine import Machine
from foldgui.data.dataset import Dataset

FOLDS = 5
KERNELS = {
    "linear": mark("Linear"),
    "poly": mark("Polynomial"),
    "rbf": mark("RBF"),
    "laplacian": mark("Laplacian"),
    "sigmoid": mark("Sigmoid"),
}


@dataclass(frozen=True, kw_only=True)
class Svm(AfterFold):
    """Kernels and defaults are scikit-learn's. More than two classes are parted one against one."""

    kernel: str = setting("rbf", mark("Kernel"), mark("How the space is lifted."), choices=KERNELS)
    c: float = setting(
        1.0,
        mark("Cost C"),
        mark("What a row inside the margin costs. A high C gives a narrow margin."),
        low=1e-9,
        high=1e9,
        slider=(1e-2, 1e4),
        log=True,
    )
    gamma: float | None = gamma_setting(lambda self: self.kernel != "linear")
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
    class_weight: str = setting(
        "equal",
        mark("Class weights"),
        mark("Balanced makes a small class count as much as a large one."),
        choices={"equal": mark("Equal"), "balanced": mark("Balanced")},
    )
    device: str = device_setting()
    seed: int = seed_setting()

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "SvmResult":
        require_device(self.device)
        space = self.space(data, stage(progress, 0, 0.05), needs_target=True)
        notes = [*space.notes, *class_notes(space)]
        classes, fitted = self.fit(space, stage(progress, 0.05, 0.9))
        if not fitted.converged:
            notes.append(Problem("not_converged", "The solver could not converge. Scale the data, or lower C."))
        predicted = classes[fitted.predict(space.test_x, stage(progress, 0.9, 1))]
        return SvmResult(tuple(notes), self, space, classes, fitted, predicted)

    def kernel_in(self, space: Space) -> Kernel:
        if self.kernel == "linear":
            return Kernel("linear")
        return Kernel(self.kernel, self.gamma or scale_gamma(space.x), self.degree, self.coef0)

    def bounds(self, codes: np.ndarray) -> np.ndarray:
        """Each class's own C."""
        sizes = np.bincount(codes)
        return self.c * (len(codes) / (len(sizes) * sizes) if self.class_weight == "balanced" else np.ones(len(sizes)))

    def fit(self, space: Space, progress: Progress) -> tuple[np.ndarray, Machine]:
        """The target's codes that occur in training, and the machine, whose classes are places among those."""
        classes, codes = np.unique(space.target.values[space.rows], return_inverse=True)
        return classes, machine.fit(space.x, codes, self.bounds(codes), self.kernel_in(space), self.device, progress)

    def cross_predicted(self, space: Space, progress: Progress = silent) -> np.ndarray:
        """Each training row's class, by a model that was scaled, folded and fitted without its fold."""

        def work(split: tuple[np.ndarray, Dataset]) -> np.ndarray:
            report = block_progress(progress)
            inner = self.space(split[1], report, needs_target=True)
            if len(only := np.unique(inner.target.values[inner.rows])) == 1:
                return only
            classes, fitted = self.fit(inner, report)
            return classes[fitted.predict(inner.test_x, report)]

        progress(0.0, None)
        splits, predicted = list(space.splits(FOLDS, self.seed)), np.zeros(len(space.x), np.int64)
        for codes, (places, _) in zip(in_parallel(work, splits, progress), splits):
            predicted[places] = codes
        return predicted

    def search(self, data: Dataset, progress: Progress = silent, so_far: "Search | None" = None) -> "Search":
        """Cross-validated accuracy over C and gamma, on the training rows; balanced, if the class weights are.

        Partial results have NaN cells.
        """
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(space)
        cs, gammas = 10.0 ** np.arange(-2, 5), np.array([1.0])
        if self.kernel != "linear":
            gammas = np.array([float(f"{g:.2g}") for g in scale_gamma(space.x) * 4.0 ** np.arange(-3, 4)])
        scores, truth = np.full((len(gammas), len(cs)), np.nan), space.target.values[space.rows]
        scores = so_far.scores.copy() if so_far else scores
        worth = 1 / np.bincount(truth)[truth] if self.class_weight == "balanced" else None
        # From the middle outwards, where the best cell usually is.
        cells = sorted(np.ndindex(scores.shape), key=lambda at: abs(at[0] - len(gammas) // 2) + abs(at[1] - 2.5))
        for done, (row, column) in enumerate(cells):
            if not np.isnan(scores[row, column]):
                continue
            trial = replace(self, c=float(cs[column]), gamma=float(np.clip(gammas[row], 1e-12, 1e12)))
            here = stage(progress, done / len(cells), (done + 1) / len(cells))
            scores[row, column] = np.average(trial.cross_predicted(space, here) == truth, weights=worth)
            progress((done + 1) / len(cells), Search(cs, gammas, scores.copy()))
        return Search(cs, gammas, scores)


@dataclass(frozen=True, eq=False)
class Search:
    cs: np.ndarray
    gammas: np.ndarray
    scores: np.ndarray  # (gammas, cs)


@dataclass(frozen=True, eq=False, repr=False)
class SvmResult(Result):
    analysis: Svm
    space: Space
    classes: np.ndarray  # the target's code for each class of the machine
    machine: Machine
    test_predictions: np.ndarray  # codes
    _validated: list[np.ndarray] = field(default_factory=list)

    @property
    def support(self) -> np.ndarray:
        """The row numbers of the support vectors, ascending."""
        return np.sort(self.space.rows[self.machine.support])

    @property
    def alphas(self) -> np.ndarray:
        """Each training row's largest α in any pair of classes."""
        alphas = np.zeros(len(self.space.x))
        alphas[self.machine.support] = np.abs(self.machine.weights).max(axis=1)
        return alphas

    @property
    def at_bound(self) -> int:
        """How many support vectors have α = C."""
        return int(np.sum(self.alphas >= self.analysis.bounds(self._codes)[self._codes]))

    @property
    def _codes(self) -> np.ndarray:
        return np.searchsorted(self.classes, self.space.target.values[self.space.rows])

    @property
    def objective(self) -> float:
        """The dual objective as LIBSVM prints it, summed over the pairs of classes."""
        return self.machine.objective

    @property
    def converged(self) -> bool:
        return self.machine.converged

    @property
    def gamma(self) -> float:
        return self.machine.kernel.gamma

    @property
    def test_score(self) -> float | None:
        """None without test rows."""
        truth = self.space.target.values[self.space.test_rows]
        return float(np.mean(self.test_predictions == truth)) if len(truth) else None

    @property
    def validation_score(self) -> float:
        """Five-fold accuracy on the training rows, computed when first asked for."""
        return float(np.mean(self.validated() == self.space.target.values[self.space.rows]))

    @property
    def is_scored(self) -> bool:
        return bool(len(self.test_predictions) or self._validated)

    def validated(self, progress: Progress = silent) -> np.ndarray:
        if not self._validated:
            self._validated.append(self.analysis.cross_predicted(self.space, progress))
        return self._validated[0]

    def held_out(self, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """Row numbers and predicted codes: of the test rows, or else of the training rows by validation."""
        if len(self.test_predictions):
            return self.space.test_rows, self.test_predictions
        return self.space.rows, self.validated(progress)

    def codes_for(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.classes[self.machine.predict(x, progress)]

    def predict(self, data: Dataset) -> np.ndarray:
        """The class of every row of `data`."""
        return self.space.target.named(self.codes_for(self.space.matrix_of(data)))

    def merged(self, progress: Progress = silent) -> Machine:
        """Fitted again on the support vectors alone, with the scaling, C, gamma and class weights frozen."""
        kept, codes = self.machine.support, self._codes
        bounds = self.analysis.bounds(codes)
        return machine.fit(self.space.x[kept], codes[kept], bounds, self.machine.kernel, self.machine.device, progress)

    def counted(self) -> str:
        kept, rows = len(self.machine.support), len(self.space.x)
        return tr("{n:,} of {rows:,} training rows are support vectors.", n=kept, rows=rows)

    def finding(self) -> str:
        return f"{scored(self.space, *self.held_out())} {self.counted()}"

    def summary(self) -> dict[str, Any]:
        return {
            "test_score": self.test_score,
            "validation_score": None if self.test_score is not None else self.validation_score,
            "support_vectors": len(self.machine.support),
            "at_bound": self.at_bound,
            "objective": self.objective,
            "gamma": None if self.analysis.kernel == "linear" else self.gamma,
            "converged": self.converged,
        }

    def tables(self) -> dict[str, Table]:
        data, kept = self.space.data, np.sort(self.machine.support)
        return {
            "support": [*row_columns(data, self.space.rows[kept]), ("α", self.alphas[kept])],
            "predictions": prediction_table(self.space.target, data, *self.held_out()),
        }


def scored(space: Space, rows: np.ndarray, predicted: np.ndarray) -> str:
    """The accuracy on test rows or in validation, in words."""
    score = float(np.mean(predicted == space.target.values[rows]))
    worded = with_interval(score, *wilson(score, len(rows)))
    guess = float(np.mean(space.target.values[rows] == np.bincount(space.target.values[space.rows]).argmax()))
    baseline = tr("Guessing gets {score:.1%}.", score=guess) if guess > score - 0.15 else ""
    if space.data.test[rows[0]]:
        return sentences(tr("Test accuracy: {score}.", score=worded), baseline)
    return sentences(tr("Five-fold validation accuracy: {score}.", score=worded), baseline)
