"""Support vector regression: the flattest curve whose tube, ε to each side, holds the rows or pays for them."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.progress import Progress, silent
from foldgui.base.threads import serial_blas
from foldgui.compute.svm import dual
from foldgui.compute.svm.expansion import Expansion, centred, entry_type
from foldgui.compute.svm.kernels import Gram, Kernel


@dataclass(frozen=True, eq=False)
class Regressor(Expansion):
    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """The curve (rows,) at `x` (rows, columns). It is level if the tube held every training row."""
        if len(x) == 0 or len(self.support) == 0:
            return np.full(len(x), self.biases[0, 0])
        return np.concatenate(self._decide_in_blocks(x, lambda sums, biases: sums[:, 0, 0] + biases[0, 0], progress))


@serial_blas()
def fit(
    x: np.ndarray,
    y: np.ndarray,
    c: float,
    epsilon: float,
    kernel: Kernel,
    device: str = "cpu",
    progress: Progress = silent,
) -> Regressor:
    """Train on `x` (rows, columns) and `y` (rows,). `c`, `epsilon` and the solver's tolerance are in the units of y."""
    x, origin = centred(x, kernel)
    level = np.median(y)  # taking it off moves only the bias, and leaves less to cancel
    gram = Gram(kernel, x, entry_type(kernel, c, len(x)), work=x.size * len(x), device=device)
    solution = dual.solve(gram, gram.rows, dual.Dual.of_numbers(y - level, c, epsilon), progress)
    support = np.flatnonzero(solution.weights)
    return Regressor(
        kernel=kernel,
        support=support,
        vectors=x[support],
        origin=origin,
        starts=np.array([0, len(support)]),
        weights=solution.weights[support, None],
        biases=np.array([[solution.bias + level]]),
        objective=solution.objective,
        converged=solution.converged,
        device=device,
    )
