"""Gradient descent, in torch, on a linear fold and on labelled points in the folded space.

A row picks a point with a chance in proportion to exp(-distance² / 2). The loss is minus the logarithm of the chance
that it picks one of its own class, as in stochastic neighbour compression (Kusner et al., 2014).
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from foldgui.base.progress import Progress
from foldgui.compute.products import serial_torch

if TYPE_CHECKING:
    from torch import Tensor

RATE = 0.04  # Adam's first step, for columns with a spread of about 1; 0.02 and 0.1 both did worse on MNIST
MOMENTUM = 0.9  # these three are Adam's usual ones
MEMORY = 0.999
TINY = 1e-8
STEPS_AT_ONCE = 20  # between two chances to stop


class Parameters(NamedTuple):
    weights: np.ndarray  # (components, columns)
    points: np.ndarray  # (points, components)


def descend(
    x: np.ndarray,
    y: np.ndarray,
    start: Parameters,
    codes: np.ndarray,
    *,
    batches: np.ndarray,
    pauses: np.ndarray,
    noise: float,
    seed: int,
    progress: Progress,
) -> Iterator[Parameters]:
    """The parameters after each of the numbers of steps in `pauses`, which do not fall.

    `x` is (rows, columns) in float32. `y` (rows,) and `codes` (points,) hold classes. `batches` (steps, rows of a
    batch) holds indices in `x`. Normal noise with the standard deviation `noise` is added to every row that is drawn.
    """
    import torch

    rows = torch.from_numpy(x)
    classes = torch.from_numpy(y.astype(np.int64))
    is_own = np.arange(y.max() + 1)[:, None] == codes
    bars = torch.from_numpy(np.where(is_own, 0, -np.inf).astype(np.float32))
    generator = torch.Generator().manual_seed(seed)
    weights = _Adam(torch.tensor(start.weights, dtype=torch.float32))
    points = _Adam(torch.tensor(start.points, dtype=torch.float32))
    # A weight meets every column, so the same step in each would move the rows much further than the points.
    weights_share = 1 / math.sqrt(x.shape[1])

    def step(number: int) -> None:
        indices = torch.from_numpy(batches[number])
        batch = rows.index_select(0, indices)
        batch.add_(torch.randn(batch.shape, generator=generator), alpha=noise)
        barred = bars.index_select(0, classes.index_select(0, indices))
        of_weights, of_points = gradients(batch, barred, weights.values, points.values)
        rate = RATE * (1 + math.cos(math.pi * number / len(batches))) / 2
        weights.step(of_weights, rate * weights_share)
        points.step(of_points, rate)

    done = 0
    for pause in pauses.tolist():
        for first in range(done, pause, STEPS_AT_ONCE):
            progress(first / len(batches), None)
            with serial_torch(), torch.inference_mode():
                for number in range(first, min(first + STEPS_AT_ONCE, pause)):
                    step(number)
        done = pause
        yield Parameters(weights.values.numpy().astype(np.float64), points.values.numpy().astype(np.float64))


def gradients(batch: "Tensor", barred: "Tensor", weights: "Tensor", points: "Tensor") -> tuple["Tensor", "Tensor"]:
    """Of the batch's summed loss, by the weights and by the points. Written out, as a small step's time is its calls.

    `batch` is (rows, columns). `barred` (rows, points) is 0 for a point of the row's class, and -inf for the others.
    """
    folded = batch @ weights.T
    # This is -distance² / 2 but for the row's own length, which no softmax notices.
    nearness = points.square().sum(dim=1).addmm(folded, points.T, beta=-0.5)
    of_nearness = nearness.softmax(dim=1)
    of_nearness -= nearness.add_(barred).softmax(dim=1)
    of_weights = (of_nearness @ points).T @ batch
    of_points = of_nearness.T @ folded - of_nearness.sum(dim=0)[:, None] * points
    return of_weights, of_points


class _Adam:
    """Kingma and Ba's method (2015). torch.optim has it too, but imports a compiler at its first step."""

    def __init__(self, values: "Tensor") -> None:
        self.values = values
        self._mean = values.new_zeros(values.shape)  # of the gradients
        self._mean_square = values.new_zeros(values.shape)
        self._n_steps = 0

    def step(self, gradient: "Tensor", rate: float) -> None:
        self._n_steps += 1
        self._mean.lerp_(gradient, 1 - MOMENTUM)
        self._mean_square.lerp_(gradient.square(), 1 - MEMORY)
        unbiasing = math.sqrt(1 - MEMORY**self._n_steps) / (1 - MOMENTUM**self._n_steps)
        self.values.addcdiv_(self._mean, self._mean_square.sqrt().add_(TINY), value=-rate * unbiasing)
