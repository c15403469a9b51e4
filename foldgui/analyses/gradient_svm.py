"""A linear SVM for two classes, trained by minibatch gradient descent in torch."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from foldgui.analyses.result import Result, Table
from foldgui.analyses.scoring import class_notes
from foldgui.analyses.space import AfterFold, Space, device_setting
from foldgui.analyses.svm import FOLDS, scored
from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import serial_blas
from foldgui.compute.products import require_device
from foldgui.compute.svm import machine
from foldgui.compute.svm.kernels import Kernel
from foldgui.data.dataset import Dataset

LONG_ROW = 100  # a squared length


def _classes(data: Dataset) -> dict[str, str]:
    return {level: level for level in data.target.levels} if data.target else {}


@dataclass(frozen=True, kw_only=True)
class GradientSvm(AfterFold):
    """Minimises mean(max(0, 1 - y(w·x + b))) + penalty · ‖w‖² / 2."""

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
        None, mark("Class −1"), mark("Automatic takes the first two classes."), offer=_classes
    )
    positive: str | None = setting(
        None, mark("Class +1"), mark("Automatic takes the first two classes."), offer=_classes
    )
    device: str = device_setting()
    seed: int = seed_setting()

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "GradientResult":
        """A partial result follows each epoch."""
        require_device(self.device)
        whole = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(whole)
        pair, notes = self._pair(whole), []
        others = ~np.isin(whole.target.values, pair)
        space = whole
        if others[whole.all_rows].any():
            space = self.space(data.leaving_out(others), stage(progress, 0, 0), needs_target=True)
            names = {"a": whole.target.levels[pair[0]], "b": whole.target.levels[pair[1]]}
            notes.append(Problem("two_classes", "Only the classes {a} and {b} take part.", **names))
        result = self._train(space, pair, (*whole.notes, *notes), progress)
        if not result.objective <= 1:  # what w = 0 achieves
            note = Problem("not_settled", "It has not settled: lower the learning rate, or scale the data.")
            result = replace(result, notes=(*result.notes, note))
        return result

    def _pair(self, space: Space) -> tuple[int, int]:
        present = {space.target.levels[code]: int(code) for code in np.unique(space.target.values[space.rows])}
        for name in (self.negative, self.positive):
            if name is not None and name not in present:
                raise Problem("no_such_class", "No training row is of the class “{name}”.", name=name)
        if self.negative is not None and self.negative == self.positive:
            raise Problem("same_class", "Choose two different classes.")
        spare = (name for name in present if name not in (self.negative, self.positive))
        return present[self.negative or next(spare)], present[self.positive or next(spare)]

    def _train(self, space: Space, pair: tuple[int, int], notes: Notes, progress: Progress) -> "GradientResult":
        import torch

        rows, columns = space.x.shape
        signs = np.where(space.target.values[space.rows] == pair[1], 1.0, -1.0)
        # With y folded into the rows and b into w, a row's margin is one product.
        signed = torch.from_numpy(np.column_stack([space.x, np.ones(rows)]) * signs[:, None]).to(self.device)
        rng, length = np.random.default_rng(self.seed), float(signed.square().sum()) / rows
        plane = torch.from_numpy(np.append(rng.normal(size=columns), 0)).to(self.device)
        plane *= 0.1 / length**0.5
        # Steps along rows as long as raw pixels would overshoot for ever, so those are shortened.
        rate = self.learning_rate / max(length / LONG_ROW, 1)
        shrink = torch.full_like(plane, 1 - rate * self.penalty)
        shrink[-1] = 1
        planes, objectives = np.zeros((self.epochs + 1, columns + 1)), np.zeros(self.epochs + 1)
        for epoch in range(self.epochs + 1):
            order = torch.from_numpy(rng.permutation(rows)).to(self.device) if epoch else None
            for start in range(0, rows if epoch else 0, 256 * self.batch):
                progress((epoch - 1 + start / rows) / self.epochs, None)
                assert order is not None
                for batch in signed[order[start : start + 256 * self.batch]].split(self.batch):
                    inside = torch.mv(batch, plane).lt_(1)
                    plane.mul_(shrink).addmv_(batch.T, inside, alpha=rate / len(batch))
            loss = (1 - signed @ plane).clamp(min=0).mean() + self.penalty * (plane[:-1] @ plane[:-1]) / 2
            planes[epoch], objectives[epoch] = plane.cpu().numpy(), float(loss)
            if not np.isfinite(objectives[epoch]):
                raise Problem("diverged", "The weights blew up. Lower the learning rate, or scale the data.")
            result = GradientResult(notes, self, space, pair, planes[: epoch + 1], objectives[: epoch + 1])
            progress(epoch / self.epochs, result)
        return result


@dataclass(frozen=True, eq=False, repr=False)
class GradientResult(Result):
    """Weights are for the scaled columns."""

    analysis: GradientSvm
    space: Space
    pair: tuple[int, int]  # the target's codes for -1 and +1
    planes: np.ndarray  # (epochs + 1, columns + 1): w and b at the start and after each epoch
    objectives: np.ndarray
    _validated: list[np.ndarray] = field(default_factory=list)

    @property
    def weights(self) -> np.ndarray:
        return self.planes[-1, :-1]

    @property
    def bias(self) -> float:
        return float(self.planes[-1, -1])

    @property
    def objective(self) -> float:
        return float(self.objectives[-1])

    @property
    def finished(self) -> bool:
        return len(self.planes) > self.analysis.epochs

    @property
    def signs(self) -> np.ndarray:
        return np.where(self.space.target.values[self.space.rows] == self.pair[1], 1.0, -1.0)

    def codes_for(self, x: np.ndarray) -> np.ndarray:
        return np.where(x @ self.weights + self.bias > 0, self.pair[1], self.pair[0])

    def predict(self, data: Dataset) -> np.ndarray:
        return self.space.target.named(self.codes_for(self.space.matrix_of(data)))

    def held_out(self, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """Row numbers and predicted codes: of the test rows, or else of the training rows by validation."""
        if len(self.space.test_x):
            return self.space.test_rows, self.codes_for(self.space.test_x)
        if not self._validated:
            predicted = np.zeros(len(self.space.x), np.int64)
            for done, (places, part) in enumerate(self.space.splits(FOLDS, self.analysis.seed)):
                here = stage(progress, done / FOLDS, (done + 1) / FOLDS)
                inner = self.analysis.space(part, here, needs_target=True)
                predicted[places] = self.analysis._train(inner, self.pair, (), here).codes_for(inner.test_x)
            self._validated.append(predicted)
        return self.space.rows, self._validated[0]

    def optimum(self, progress: Progress = silent) -> tuple[np.ndarray, float]:
        """The exact solver's w and b for the same problem, and their objective."""
        x, signs, penalty = self.space.x, self.signs, self.analysis.penalty
        bound = np.full(2, 1 / (penalty * len(x)))
        exact = machine.fit(x, (signs > 0).astype(np.int64), bound, Kernel("linear"), progress=progress)
        w = exact.weights.sum(axis=1) @ exact.vectors
        b = exact.biases[0, 1] - w @ exact.origin
        return np.append(w, b), float(np.maximum(1 - signs * (x @ w + b), 0).mean() + penalty * (w @ w) / 2)

    def equation(self, epoch: int = -1) -> str:
        *w, b = self.planes[epoch]
        if len(w) > 3:
            return f"w·x {b:+.4f} = 0, ‖w‖ = {np.linalg.norm(w):.4g}".replace("-", "−")
        terms = " ".join(
            f"{'−' if value < 0 else '+'} {abs(value):.4f}{name}"
            for value, name in zip([*w, b], [*(f" {n}" for n in self.space.names), ""])
        )
        return f"{terms.removeprefix('+ ')} = 0"

    def state(self, epoch: int) -> str:
        plane = self.planes[epoch]
        return tr(
            "After {epoch} {epoch:epoch|epochs} the plane is {equation}; the objective is {objective:.6g}, "
            "with {n:,} {n:row|rows} on or inside the margin.",
            epoch=epoch,
            equation=self.equation(epoch),
            objective=self.objectives[epoch],
            n=int(np.sum(self.signs * (self.space.x @ plane[:-1] + plane[-1]) <= 1)),
        )

    def finding(self) -> str:
        return f"{self.state(len(self.planes) - 1)} {scored(self.space, *self.held_out())}"

    def summary(self) -> dict[str, Any]:
        rows, predicted = self.held_out()
        score, tested = float(np.mean(predicted == self.space.target.values[rows])), len(self.space.test_x) > 0
        return {
            "weights": self.weights.tolist(),
            "bias": self.bias,
            "objective": self.objective,
            "test_score": score if tested else None,
            "validation_score": None if tested else score,
        }

    def tables(self) -> dict[str, Table]:
        return {
            "weights": [(tr("Feature"), [*self.space.names, tr("Bias")]), (tr("Weight"), self.planes[-1])],
            "loss": [(tr("Epoch"), np.arange(len(self.objectives))), (tr("Objective"), self.objectives)],
        }
