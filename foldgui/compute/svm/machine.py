"""A support vector machine for any number of classes, by one-vs-one."""

from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import block_progress, in_parallel, in_turn, serial_blas
from foldgui.compute.svm import dual, duels
from foldgui.compute.svm.expansion import Expansion, centred, entry_type
from foldgui.compute.svm.kernels import FloatType, Gram, Kernel

MOST_GRID_CLASSES = 8  # a grid is made whole, with classes² sums for each point
LEAST_FACTOR = 1e-15  # the product of two is still far above float32's denormal numbers


@dataclass(frozen=True, eq=False)
class Machine(Expansion):
    """For classes a < b, the decision value is positive on b's side, as scikit-learn's is for two classes."""

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """The class (rows,) of each row of `x` (rows, columns)."""
        return self.predict_with_margin(x, progress)[0]

    def predict_with_margin(self, x: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """The class of each row of `x` (rows, columns), and its least decision value in that class's favour.

        Each has the shape (rows,). The value is 1 on the margin.
        """
        if len(x) == 0:
            return np.zeros(0, np.int64), np.zeros(0)
        winners, margins = zip(*self._decide_in_blocks(x, duels.winners_and_margins, progress))
        return np.concatenate(winners), np.concatenate(margins)

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """(rows, classes) for `x` (rows, columns): higher is likelier, and the argmax is what `predict` gives.

        `duels.scores` defines them.
        """
        if len(x) == 0:
            return np.zeros((0, self.classes))
        return np.concatenate(self._decide_in_blocks(x, duels.scores, progress))

    def predict_grid(
        self, xs: np.ndarray, ys: np.ndarray, progress: Progress = silent
    ) -> tuple[np.ndarray, np.ndarray]:
        """`predict_with_margin` on a grid in the plane; each result has the shape (len(ys), len(xs))."""
        if self.kernel.shift_free and self.classes <= MOST_GRID_CLASSES:
            winners, margins = self._on_separable_grid(xs, ys, progress)
        else:
            points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
            winners, margins = self.predict_with_margin(points, progress)
        return winners.reshape(len(ys), -1), margins.reshape(len(ys), -1)

    def _on_separable_grid(self, xs: np.ndarray, ys: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        """The shift-free kernels are a product over the axes, so the whole grid is one small matrix product."""
        dtype = self._entry_type()
        across = self._kernel_along(0, xs, dtype)
        up = self._kernel_along(1, ys, dtype)
        weights = self.weights.astype(dtype)
        if self.classes == 2:
            up *= weights.sum(axis=1)
            value = up @ across.T
            value += dtype(self.biases[0, 1])
            winners = (value >= 0).view(np.uint8)
            return winners, np.abs(value, out=value)
        sums = np.zeros((len(ys), len(xs), self.classes, self.classes), dtype)
        class_spans = self._class_spans()
        for code, other in permutations(range(self.classes), 2):
            progress(code / self.classes, None)
            own = class_spans[code]
            sums[:, :, code, other] = (up[:, own] * weights[own, other]) @ across[:, own].T
        return duels.winners_and_margins(sums.reshape(-1, self.classes, self.classes), self.biases)

    def _kernel_along(self, axis: int, ticks: np.ndarray, dtype: FloatType) -> np.ndarray:
        """The kernel's factor (ticks, support) for one column."""
        gram = Gram(self.kernel, self.vectors[:, [axis]].astype(np.float64), dtype, work=0)
        factors = gram.between(gram.pack(ticks[:, None]), gram.rows)
        return np.maximum(factors, LEAST_FACTOR, out=factors)


@serial_blas()
def fit(
    x: np.ndarray, codes: np.ndarray, c: np.ndarray, kernel: Kernel, device: str = "cpu", progress: Progress = silent
) -> Machine:
    """Train on `x` (rows, columns). `codes` (rows,) run from 0, none unused. `c` (classes,) bounds each one's α."""
    x, origin = centred(x, kernel)
    classes = len(c)
    members = [np.flatnonzero(codes == code) for code in range(classes)]
    rows_in_a_pair = 2 * len(x) / classes
    dtype = entry_type(kernel, c.max(), int(rows_in_a_pair))
    gram = Gram(kernel, x, dtype, work=x.size * len(x) / 4, device=device)  # only some kernel rows are ever needed

    def solve_pair(pair: tuple[int, int]) -> tuple[np.ndarray, dual.Solution]:
        a, b = pair
        rows = np.concatenate([members[a], members[b]])
        y = np.where(codes[rows] == b, 1.0, -1.0)
        report = block_progress(progress if classes == 2 else stage(progress, 0, 0))
        report(0.0, None)
        return rows, dual.solve(gram, gram.rows[rows], dual.Dual.of_classes(y, c[codes[rows]]), report)

    pairs = list(combinations(range(classes), 2))
    weights = np.zeros((len(x), classes))
    biases = np.zeros((classes, classes))
    objective = 0.0
    converged = True
    # Tiny pairs are mostly Python, which a second thread only slows.
    tiny = rows_in_a_pair <= dual.NEWCOMERS and x.shape[1] <= 200
    each = in_turn if tiny else in_parallel
    for (rows, solution), (a, b) in zip(each(solve_pair, pairs, progress), pairs):
        opponents = np.where(codes[rows] == a, b, a)
        weights[rows, opponents] = solution.weights
        biases[a, b] = solution.bias
        biases[b, a] = solution.bias
        objective += solution.objective
        converged = converged and solution.converged

    by_class = np.concatenate(members)
    support = by_class[weights[by_class].any(axis=1)]
    return Machine(
        kernel=kernel,
        support=support,
        vectors=x[support],
        origin=origin,
        starts=np.searchsorted(codes[support], np.arange(classes + 1)),
        weights=weights[support],
        biases=biases,
        objective=objective,
        converged=converged,
        device=device,
    )
