"""A support vector machine for any number of classes, by one-vs-one."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from typing import TypeVar

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import block_progress, checkpoint, in_parallel, in_turn, serial_blas, spans
from foldgui.compute.svm import dual, duels
from foldgui.compute.svm.kernels import FloatType, Gram, Kernel

R = TypeVar("R")

MOST_GRID_CLASSES = 8  # a grid is made whole, with classes² sums for each point
VECTORS_AT_A_TIME = 1024  # between which Stop is heard
LEAST_FACTOR = 1e-15  # the product of two is still far above float32's denormal numbers
# Times float32's rounding of 6e-8 this is 1.5e-4, a seventh of the solver's tolerance.
MOST_WEIGHT_IN_FLOAT32 = 2500


@dataclass(frozen=True, eq=False)
class Machine:
    """For classes a < b, the decision value is positive on b's side, as scikit-learn's is for two classes."""

    kernel: Kernel
    support: np.ndarray  # (support,) indices of training rows, class by class
    vectors: np.ndarray  # (support, columns) those rows, less `origin`
    origin: np.ndarray | None  # (columns,) the linear kernel is centred, which moves only the bias
    starts: np.ndarray  # (classes + 1,) where each class begins in `support`
    weights: np.ndarray  # (support, classes) y·α of each vector against each other class
    biases: np.ndarray  # (classes, classes), symmetric
    objective: float  # of the dual, summed over the pairs
    converged: bool
    device: str = "cpu"

    @property
    def classes(self) -> int:
        return len(self.biases)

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

    def _decide_in_blocks(
        self, x: np.ndarray, decide: Callable[[np.ndarray, np.ndarray], R], progress: Progress
    ) -> list[R]:
        """`decide(sums, biases)`, a function of `duels`, for one block of the rows of `x` after another."""
        sums_for = self._kernel_sums(work=x.size * len(self.vectors)) if self.origin is None else self._linear_sums()
        rows_for_kernel = max(2**18 // len(self.support), 256)  # about 2¹⁸ entries, which stay in the cache
        rows_for_sums = 2**20 // self.classes**2  # at most 8 MB
        blocks = spans(len(x), min(rows_for_kernel, rows_for_sums))
        return list(in_parallel(lambda span: decide(sums_for(x[span]), self.biases), blocks, progress))

    def _linear_sums(self) -> Callable[[np.ndarray], np.ndarray]:
        """A function from rows to the `sums` of `duels`. Under the linear kernel, vectors add up to normals."""
        normals = np.concatenate([self.weights[own].T @ self.vectors[own] for own in self._class_spans()])

        def sums_for(rows: np.ndarray) -> np.ndarray:
            return ((rows - self.origin) @ normals.T).reshape(len(rows), self.classes, self.classes)

        return sums_for

    def _kernel_sums(self, work: int) -> Callable[[np.ndarray], np.ndarray]:
        """The same under any kernel, for about `work` multiplications in all."""
        dtype = self._entry_type()
        gram = Gram(self.kernel, self.vectors, dtype, work, self.device)
        weights = self.weights.astype(dtype)

        def sums_for(rows: np.ndarray) -> np.ndarray:
            packed = gram.pack(rows)
            sums = np.zeros((len(rows), self.classes, self.classes))
            for code, own in enumerate(self._class_spans()):
                for part in spans(own.stop - own.start, VECTORS_AT_A_TIME):
                    checkpoint()
                    sums[:, code] += gram.between(packed, gram.rows[own][part]) @ weights[own][part]
            return sums

        return sums_for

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

    def _class_spans(self) -> list[slice]:
        """Each class's part of `support`."""
        return [slice(start, stop) for start, stop in pairwise(self.starts)]

    def _entry_type(self) -> FloatType:
        return _entry_type(self.kernel, np.abs(self.weights).max(), len(self.support))


@serial_blas()
def fit(
    x: np.ndarray, codes: np.ndarray, c: np.ndarray, kernel: Kernel, device: str = "cpu", progress: Progress = silent
) -> Machine:
    """Train on `x` (rows, columns). `codes` (rows,) run from 0, none unused. `c` (classes,) bounds each one's α."""
    origin = None
    if kernel.name == "linear":
        origin = x.mean(axis=0, dtype=np.float64)
        x = x - origin
    kernel.check_range(x)
    classes = len(c)
    members = [np.flatnonzero(codes == code) for code in range(classes)]
    rows_in_a_pair = 2 * len(x) / classes
    dtype = _entry_type(kernel, c.max(), int(rows_in_a_pair))
    gram = Gram(kernel, x, dtype, work=x.size * len(x) / 4, device=device)  # only some kernel rows are ever needed

    def solve_pair(pair: tuple[int, int]) -> tuple[np.ndarray, dual.Solution]:
        a, b = pair
        rows = np.concatenate([members[a], members[b]])
        y = np.where(codes[rows] == b, 1.0, -1.0)
        report = block_progress(progress if classes == 2 else stage(progress, 0, 0))
        report(0.0, None)
        return rows, dual.solve(gram, gram.rows[rows], y, c[codes[rows]], report)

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


def _entry_type(kernel: Kernel, largest_weight: float, rows: int) -> FloatType:
    """float32 where its rounding, summed over the rows, stays far below the solver's tolerance."""
    if kernel.shift_free and largest_weight * np.sqrt(rows) < MOST_WEIGHT_IN_FLOAT32:
        return np.float32
    return np.float64
