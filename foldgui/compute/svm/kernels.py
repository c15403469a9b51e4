"""Kernel functions, a block at a time."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.problem import Problem
from foldgui.compute.jit import compiled, frozen
from foldgui.compute.products import byte_type, product, signed

FloatType = type[np.float32] | type[np.float64]


@dataclass(frozen=True)
class Kernel:
    """κ(x, z), with scikit-learn's names and formulas."""

    name: str  # linear, poly, rbf, laplacian or sigmoid
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    @property
    def shift_free(self) -> bool:
        """Whether κ depends on x - z alone."""
        return self.name in ("rbf", "laplacian")

    def of_products(self, dots: np.ndarray) -> np.ndarray:
        """κ from x·z, in place, for the kernels that are not shift free."""
        if self.name == "linear":
            return dots
        dots *= self.gamma
        dots += self.coef0
        if self.name == "sigmoid":
            return np.tanh(dots, out=dots)
        base = dots.copy()
        with np.errstate(over="ignore"):
            for _ in range(self.degree - 1):  # numpy's power is ten times slower
                dots *= base
        return dots

    def check_range(self, x: np.ndarray) -> None:
        """Refuse rows on which the kernel's sums would overflow."""
        if self.name in ("linear", "poly"):
            longest = np.einsum("ij,ij->i", x, x, dtype=np.float64).max(keepdims=True)
            if not abs(self.of_products(longest)[0]) < 1e100:
                raise Problem("kernel_too_large", "The kernel's values are too large. Scale the data, or lower gamma.")

    def matrix(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """κ between all rows of `a` and `b`, in float64."""
        gram = Gram(self, b, np.float64, work=a.size * len(b))
        return gram.between(gram.pack(a), gram.rows)


@dataclass(frozen=True, eq=False)
class Packed:
    """Rows in the form that the block product wants, and the term that each adds to it."""

    values: np.ndarray
    terms: np.ndarray

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, which: np.ndarray | slice) -> "Packed":
        return Packed(self.values[which], self.terms[which])


class Gram:
    """Blocks of κ among the rows of `x`, and rows like them, as `dtype`.

    `work` is about how many multiplications will be asked for. Bytes are multiplied exactly, in int8
    or float32. All else is in float64, and centred if the kernel allows it.
    """

    def __init__(self, kernel: Kernel, x: np.ndarray, dtype: FloatType, work: float, device: str = "cpu") -> None:
        self.kernel, self.dtype, self._device = kernel, dtype, device
        self._bytes = byte_type(x.shape[1], work, device) if x.dtype == np.uint8 else None
        self._origin: float | np.ndarray = 0.0
        if self._bytes is None and kernel.shift_free:
            self._origin = np.median(x[:: max(len(x) // 64, 1)], axis=0).astype(np.float64)
        self.rows = self.pack(x)

    def pack(self, x: np.ndarray) -> Packed:
        if self._bytes and x.dtype == np.uint8:
            values = signed(x, self._bytes)
        else:
            values = np.subtract(x, 128.0 if self._bytes else self._origin, dtype=np.float64, order="C")
        terms = np.zeros(len(x))
        if self.kernel.name == "rbf":
            _half_squares(values, terms)
        elif self._bytes:  # x·z from the product of x - 128 and z - 128
            terms = 128.0 * (values.sum(axis=1, dtype=np.float64) + 64 * x.shape[1])
        return Packed(values, terms)

    def between(self, a: Packed, b: Packed, out: np.ndarray | None = None) -> np.ndarray:
        left, right = a.values, b.values
        if left.dtype != right.dtype:
            left, right = left.astype(np.float64, copy=False), right.astype(np.float64, copy=False)
        out = np.empty((len(a), len(b)), self.dtype) if out is None else out
        if self.kernel.name == "laplacian":
            _absolute_gaps(frozen(left), frozen(right), -self.kernel.gamma, out)
        elif self.kernel.name == "rbf" and left.shape[1] <= 4 and not self._bytes:
            _squared_gaps(frozen(left), frozen(right.T), -self.kernel.gamma, out)
        else:
            rbf = self.kernel.name == "rbf"
            factor = 2 * self.kernel.gamma if rbf else 1.0
            _add_terms(product(left, right, self._device), a.terms, b.terms, factor, rbf, out)
        return np.exp(out, out=out) if self.kernel.shift_free else self.kernel.of_products(out)


LEAST_EXPONENT = -80.0  # below it exp nears the denormal numbers, which are a hundred times slower


@compiled
def _half_squares(x: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(x)):
        total = 0.0
        for c in range(x.shape[1]):
            total += np.float64(x[i, c]) ** 2
        out[i] = -total / 2


@compiled
def _add_terms(dots: np.ndarray, a: np.ndarray, b: np.ndarray, factor: float, clip: bool, out: np.ndarray) -> None:
    low, high = (LEAST_EXPONENT, 0.0) if clip else (-np.inf, np.inf)
    for i in range(len(a)):
        term = a[i]
        for j in range(len(b)):
            value = (dots[i, j] + term + b[j]) * factor
            value = value if value > low else low
            out[i, j] = value if value < high else high


@compiled
def _squared_gaps(a: np.ndarray, columns: np.ndarray, factor: float, out: np.ndarray) -> None:
    """For four columns at most, where a block product is all overhead."""
    last = len(columns) - 1
    c1, c2, c3 = min(1, last), min(2, last), min(3, last)
    w1, w2, w3 = np.float64(last >= 1), np.float64(last >= 2), np.float64(last >= 3)
    for i in range(len(a)):
        q0, q1, q2, q3 = a[i, 0], a[i, c1], a[i, c2], a[i, c3]
        for j in range(columns.shape[1]):
            total = (columns[0, j] - q0) ** 2 + w1 * (columns[c1, j] - q1) ** 2
            value = (total + w2 * (columns[c2, j] - q2) ** 2 + w3 * (columns[c3, j] - q3) ** 2) * factor
            out[i, j] = value if value > LEAST_EXPONENT else LEAST_EXPONENT


@compiled
def _absolute_gaps(a: np.ndarray, b: np.ndarray, factor: float, out: np.ndarray) -> None:
    for start in range(0, len(b), 64):  # so many rows of b stay in the cache
        for i in range(len(a)):
            for j in range(start, min(start + 64, len(b))):
                total = a[i, 0] - a[i, 0] + np.float32(0)
                for c in range(a.shape[1]):
                    total += abs(a[i, c] - b[j, c])
                out[i, j] = max(total * factor, LEAST_EXPONENT)
