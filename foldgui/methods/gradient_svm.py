"""A linear SVM for two classes, trained by minibatch gradient descent in torch."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.text import mark
from foldgui.methods.learners import Learner, LinearModel
from foldgui.methods.steps import Training
from foldgui.methods.svm import SvmLearner

LONG_ROW = 100  # a squared length. Steps along longer rows, such as raw pixels, would overshoot for ever.
FIRST_MARGIN = 0.1  # about the size of the decision values at the random start
BATCHES_AT_ONCE = 256  # gathered by one call, between two chances to stop


@dataclass(frozen=True, eq=False)
class Hyperplane:
    w: np.ndarray  # (columns,)
    b: float
    objective: float

    def values(self, x: np.ndarray) -> np.ndarray:
        return x @ self.w + self.b


@dataclass(frozen=True, kw_only=True)
class GradientSvmLearner(Learner):
    """Minimises mean(max(0, 1 - y(w·x + b))) + penalty · ‖w‖² / 2."""

    name = "gradient-svm"
    title = mark("Gradient descent")

    negative: int  # the code of the class -1
    positive: int
    penalty: float
    learning_rate: float
    batch: int
    epochs: int
    seed: int
    device: str

    def signs(self, training: Training) -> np.ndarray:
        return np.where(training.target == self.positive, 1.0, -1.0)

    def fit(self, training: Training, progress: Progress = silent) -> LinearModel:
        (last,) = deque(self.descend(training, progress), maxlen=1)
        return self.model_of(last, training.n_classes)

    def model_of(self, plane: Hyperplane, n_classes: int) -> LinearModel:
        weights = np.zeros((n_classes, len(plane.w)))
        biases = np.full(n_classes, -np.inf)
        for code, sign in ((self.negative, -1), (self.positive, 1)):
            weights[code] = sign * plane.w
            biases[code] = sign * plane.b
        return LinearModel(weights, biases)

    def descend(self, training: Training, progress: Progress = silent) -> Iterator[Hyperplane]:
        """The hyperplane at the start, and after each epoch."""
        import torch

        n_rows, n_columns = training.x.shape
        # With y multiplied into the rows and b appended to w, a row's margin is one product.
        signed = np.column_stack([training.x, np.ones(n_rows)]) * self.signs(training)[:, None]
        rows = torch.from_numpy(signed).to(self.device)
        rng = np.random.default_rng(self.seed)
        squared_length = float(rows.square().sum()) / n_rows
        plane = torch.from_numpy(np.append(rng.normal(size=n_columns), 0)).to(self.device)
        plane *= FIRST_MARGIN / squared_length**0.5
        rate = self.learning_rate / max(squared_length / LONG_ROW, 1)
        shrink = torch.full_like(plane, 1 - rate * self.penalty)
        shrink[-1] = 1  # the bias is not penalised

        def snapshot() -> Hyperplane:
            loss = (1 - rows @ plane).clamp(min=0).mean() + self.penalty * (plane[:-1] @ plane[:-1]) / 2
            if not np.isfinite(float(loss)):
                raise Problem("diverged", "The weights blew up. Lower the learning rate, or scale the data.")
            values = plane.cpu().numpy().copy()
            return Hyperplane(values[:-1], float(values[-1]), float(loss))

        yield snapshot()
        stride = BATCHES_AT_ONCE * self.batch
        for epoch in range(self.epochs):
            order = torch.from_numpy(rng.permutation(n_rows)).to(self.device)
            for start in range(0, n_rows, stride):
                progress((epoch + start / n_rows) / self.epochs, None)
                for batch in rows[order[start : start + stride]].split(self.batch):
                    inside_margin = torch.mv(batch, plane).lt_(1)
                    plane.mul_(shrink).addmv_(batch.T, inside_margin, alpha=rate / len(batch))
            yield snapshot()

    def optimum(self, training: Training, progress: Progress = silent) -> Hyperplane:
        """What the exact solver finds for the same problem."""
        signs = self.signs(training)
        exact = SvmLearner(kernel="linear", c=1 / (self.penalty * len(signs)))
        machine = exact.fit(Training(training.x, (signs > 0).astype(np.int32), 2), progress).machine
        w = machine.weights.sum(axis=1) @ machine.vectors
        b = machine.biases[0, 1] - w @ machine.origin
        hinge = np.maximum(1 - signs * (training.x @ w + b), 0).mean()
        return Hyperplane(w, float(b), float(hinge + self.penalty * (w @ w) / 2))
