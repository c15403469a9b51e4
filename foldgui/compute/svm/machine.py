"""A support vector machine for any number of classes, by one-vs-one."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import block_progress, checkpoint, in_parallel, in_turn, serial_blas, spans
from foldgui.compute.jit import compiled
from foldgui.compute.svm import dual
from foldgui.compute.svm.kernels import FloatType, Gram, Kernel


@dataclass(frozen=True, eq=False)
class Machine:
    """For classes a < b, the decision value is positive on b's side, as scikit-learn's is for two classes."""

    kernel: Kernel
    support: np.ndarray  # places among the training rows, class by class
    vectors: np.ndarray  # those rows, less `origin`
    origin: np.ndarray | None  # the linear kernel is centred, which moves only the bias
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
        return self.judge(x, progress)[0]

    def judge(self, x: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class, and its least decision value in that class's favour: 1 on the margin."""
        if len(x) == 0:
            return np.zeros(0, np.int64), np.zeros(0)
        if self.origin is not None:
            normals = np.concatenate([self.weights[own].T @ self.vectors[own] for own in self._by_class()])

            def shares(rows: np.ndarray) -> np.ndarray:
                return ((rows - self.origin) @ normals.T).reshape(len(rows), self.classes, self.classes)
        else:
            dtype = _entry_type(self.kernel, np.abs(self.weights).max(), len(self.support))
            gram = Gram(self.kernel, self.vectors, dtype, x.size * len(self.vectors), self.device)
            weights = self.weights.astype(dtype)

            def shares(rows: np.ndarray) -> np.ndarray:
                packed, out = gram.pack(rows), np.zeros((len(rows), self.classes, self.classes))
                for code, own in enumerate(self._by_class()):
                    for part in spans(own.stop - own.start, 1024):
                        checkpoint()
                        out[:, code] += gram.between(packed, gram.rows[own][part]) @ weights[own][part]
                return out

        size = min(max(2**18 // len(self.support), 256), max(2**20 // self.classes**2, 1))
        parts = in_parallel(lambda span: self._elect(shares(x[span])), spans(len(x), size), progress)
        winners, margins = map(np.concatenate, zip(*parts))
        return winners, margins

    def judge_grid(self, xs: np.ndarray, ys: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """`judge` on a grid in the plane; each result has the shape (len(ys), len(xs))."""
        if not self.kernel.shift_free or self.classes > 8:
            winners, margins = self.judge(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2), progress)
            return winners.reshape(len(ys), -1), margins.reshape(len(ys), -1)
        # These kernels are a product over the axes, so the whole grid is one small matrix product.
        dtype = _entry_type(self.kernel, np.abs(self.weights).max(), len(self.support))
        sides = []
        for axis, ticks in enumerate((xs, ys)):
            gram = Gram(self.kernel, self.vectors[:, [axis]].astype(np.float64), dtype, 0)
            side = gram.between(gram.pack(ticks[:, None]), gram.rows)
            sides.append(np.maximum(side, 1e-15, out=side))  # or their products would be denormal
        across, up = sides
        weights = self.weights.astype(dtype)
        if self.classes == 2:
            up *= weights.sum(axis=1)
            value = up @ across.T
            value += dtype(self.biases[0, 1])
            return (value >= 0).view(np.uint8), np.abs(value, out=value)
        shares = np.zeros((len(ys), len(xs), self.classes, self.classes), dtype)
        for code, own in enumerate(self._by_class()):
            progress(code / self.classes, None)
            for other in set(range(self.classes)) - {code}:
                shares[:, :, code, other] = (up[:, own] * weights[own, other]) @ across[:, own].T
        winners, margins = self._elect(shares.reshape(-1, self.classes, self.classes))
        return winners.reshape(len(ys), -1), margins.reshape(len(ys), -1)

    def _by_class(self) -> list[slice]:
        return [slice(a, b) for a, b in zip(self.starts[:-1], self.starts[1:])]

    def _elect(self, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`shares[:, a, b]` is what a's vectors add to the decision between a and b."""
        if self.classes == 2:
            value = shares[:, 0, 1] + shares[:, 1, 0] + self.biases[0, 1]
            return (value >= 0).astype(np.int64), np.abs(value)
        winners, margins = np.empty(len(shares), np.int64), np.empty(len(shares))
        _vote(shares, self.biases, winners, margins)
        return winners, margins


@serial_blas()
def fit(
    x: np.ndarray, codes: np.ndarray, c: np.ndarray, kernel: Kernel, device: str = "cpu", progress: Progress = silent
) -> Machine:
    """`codes` run from 0, none unused. `c` holds each class's bound on α."""
    origin = x.mean(axis=0, dtype=np.float64) if kernel.name == "linear" else None
    if origin is not None:
        x = x - origin
    kernel.check_range(x)
    classes = len(c)
    members = [np.flatnonzero(codes == code) for code in range(classes)]
    dtype = _entry_type(kernel, c.max(), 2 * len(x) // classes)
    gram = Gram(kernel, x, dtype, x.size * len(x) / 4, device)

    def work(pair: tuple[int, int]) -> tuple[np.ndarray, dual.Solution]:
        rows = np.concatenate([members[code] for code in pair])
        y = np.where(codes[rows] == pair[1], 1.0, -1.0)
        report = block_progress(progress if classes == 2 else stage(progress, 0, 0))
        report(0.0, None)
        return rows, dual.solve(gram, gram.rows[rows], y, c[codes[rows]], report)

    pairs = list(combinations(range(classes), 2))
    weights, biases = np.zeros((len(x), classes)), np.zeros((classes, classes))
    objective, converged = 0.0, True
    # Tiny pairs are mostly Python, which a second thread only slows.
    each = in_parallel if 2 * len(x) > dual.NEWCOMERS * classes or x.shape[1] > 200 else in_turn
    for (rows, solution), (a, b) in zip(each(work, pairs, progress), pairs):
        weights[rows, a + b - codes[rows]] = solution.weights
        biases[a, b] = biases[b, a] = solution.bias
        objective, converged = objective + solution.objective, converged and solution.converged
    order = np.concatenate(members)
    support = order[weights[order].any(axis=1)]
    starts = np.searchsorted(codes[support], np.arange(classes + 1))
    return Machine(kernel, support, x[support], origin, starts, weights[support], biases, objective, converged, device)


def _entry_type(kernel: Kernel, largest_weight: float, rows: int) -> FloatType:
    """float32 where its rounding, summed over the rows, stays far below the solver's tolerance."""
    return np.float32 if kernel.shift_free and largest_weight * np.sqrt(rows) < 2500 else np.float64


@compiled
def _vote(shares: np.ndarray, biases: np.ndarray, winners: np.ndarray, margins: np.ndarray) -> None:
    """Most duels won; a tie goes to the class that sorts first, as in LIBSVM."""
    for i in range(len(shares)):
        most = -1
        for a in range(len(biases)):
            won, least = 0, np.inf
            for b in range(len(biases)):
                if b != a:
                    value = shares[i, a, b] + shares[i, b, a] + biases[a, b]
                    won += (value >= 0) == (a > b)
                    least = min(least, value if a > b else -value)
            if won > most:
                most, winners[i], margins[i] = won, a, least
