"""What a trained machine is: weighted sums of the kernel over its support vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import checkpoint, in_parallel, spans
from foldgui.compute.svm.kernels import FloatType, Gram, Kernel

R = TypeVar("R")

VECTORS_AT_A_TIME = 1024  # between which Stop is heard
# Times float32's rounding of 6e-8 this is 1.5e-4, a seventh of the solver's tolerance.
MOST_WEIGHT_IN_FLOAT32 = 2500


@dataclass(frozen=True, eq=False)
class Expansion:
    """The rows of a regression count as one class, which has one sum."""

    kernel: Kernel
    support: np.ndarray  # (support,) indices of training rows, class by class
    vectors: np.ndarray  # (support, columns) those rows, less `origin`
    origin: np.ndarray | None  # (columns,) the linear kernel is centred, which moves only the bias
    starts: np.ndarray  # (classes + 1,) where each class begins in `support`
    weights: np.ndarray  # (support, classes) y·α of each vector against each other class; or α - α*
    biases: np.ndarray  # (classes, classes), symmetric
    objective: float  # of the dual, summed over the pairs
    converged: bool
    device: str = "cpu"

    @property
    def classes(self) -> int:
        return len(self.biases)

    def _decide_in_blocks(
        self, x: np.ndarray, decide: Callable[[np.ndarray, np.ndarray], R], progress: Progress
    ) -> list[R]:
        """`decide(sums, biases)`, as in `duels`, for one block of the rows of `x` after another."""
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

    def _class_spans(self) -> list[slice]:
        """Each class's part of `support`."""
        return [slice(start, stop) for start, stop in pairwise(self.starts)]

    def _entry_type(self) -> FloatType:
        return entry_type(self.kernel, np.abs(self.weights).max(), len(self.support))


def centred(x: np.ndarray, kernel: Kernel) -> tuple[np.ndarray, np.ndarray | None]:
    """The rows to train on, like `x` (rows, columns), and the `origin` of their expansion."""
    origin = None
    if kernel.name == "linear":
        origin = x.mean(axis=0, dtype=np.float64)
        x = x - origin
    kernel.check_range(x)
    return x, origin


def entry_type(kernel: Kernel, largest_weight: float, rows: int) -> FloatType:
    """float32 where its rounding, summed over the rows, stays far below the solver's tolerance."""
    if kernel.shift_free and largest_weight * np.sqrt(rows) < MOST_WEIGHT_IN_FLOAT32:
        return np.float32
    return np.float64
