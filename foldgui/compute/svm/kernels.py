"""Kernel functions, a block at a time."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.problem import Problem
from foldgui.compute.jit import compiled, frozen
from foldgui.compute.products import byte_type, product, signed

FloatType = type[np.float32] | type[np.float64]

LEAST_EXPONENT = -80.0  # below it exp nears float32's denormal numbers, which are a hundred times slower
LARGEST_VALUE = 1e100  # of a kernel; the square of it is still a finite float64
FEW_COLUMNS = 4  # up to so many, a block product is all overhead
CACHED_ROWS = 64  # so many rows of one side stay in the cache while the other side passes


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
        """κ from x·z, in place and of any shape, for the kernels that are not shift free."""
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
        """Refuse `x` (rows, columns) if the kernel's sums would overflow on it."""
        if self.name in ("linear", "poly"):
            longest = np.einsum("ij,ij->i", x, x, dtype=np.float64).max(keepdims=True)
            if not abs(self.of_products(longest)[0]) < LARGEST_VALUE:
                raise Problem("kernel_too_large", "The kernel's values are too large. Scale the data, or lower gamma.")

    def matrix(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """κ (m, n) between the rows of `a` (m, columns) and `b` (n, columns), in float64."""
        gram = Gram(self, b, np.float64, work=a.size * len(b))
        return gram.between(gram.pack(a), gram.rows)


@dataclass(frozen=True, eq=False)
class Packed:
    """Rows in the form that the block product wants, and the term that each adds to it.

    The product of two rows plus both their terms is -‖x - z‖² / 2 under the RBF kernel, and else x·z.
    """

    values: np.ndarray  # (rows, columns)
    terms: np.ndarray  # (rows,)

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, which: np.ndarray | slice) -> "Packed":
        return Packed(self.values[which], self.terms[which])


class Gram:
    """Blocks of κ among the rows of `x` (rows, columns), and rows like them, as `dtype`.

    `work` is about how many multiplications will be asked for. Bytes are multiplied exactly, in int8
    or float32. All else is in float64, and centred if the kernel allows it.
    """

    def __init__(self, kernel: Kernel, x: np.ndarray, dtype: FloatType, work: float, device: str = "cpu") -> None:
        self.kernel = kernel
        self.dtype = dtype
        self._device = device
        self._byte_type = None
        self._origin: float | np.ndarray = 0.0
        if x.dtype == np.uint8:
            self._byte_type = byte_type(x.shape[1], work, device)
            self._origin = 128.0
        elif kernel.shift_free:
            sample = x[:: max(len(x) // 64, 1)]
            self._origin = np.median(sample, axis=0).astype(np.float64)  # a wild row would drag a mean away
        self.rows = self.pack(x)

    def pack(self, x: np.ndarray) -> Packed:
        """`x` (rows, columns), ready for `between`."""
        if self._byte_type and x.dtype == np.uint8:
            values = signed(x, self._byte_type)
        else:
            values = np.subtract(x, self._origin, dtype=np.float64, order="C")
        terms = np.zeros(len(x))
        if self.kernel.name == "rbf":
            _minus_half_squares(values, terms)
        elif self._byte_type:
            # For u = x - 128 and v = z - 128, x·z = u·v + 128 (Σu + 64 columns) + 128 (Σv + 64 columns).
            terms = 128.0 * (values.sum(axis=1, dtype=np.float64) + 64 * x.shape[1])
        return Packed(values, terms)

    def between(self, a: Packed, b: Packed, out: np.ndarray | None = None) -> np.ndarray:
        """κ (len(a), len(b)), written into `out` if that is given."""
        left = a.values
        right = b.values
        if left.dtype != right.dtype:
            left = left.astype(np.float64, copy=False)
            right = right.astype(np.float64, copy=False)
        if out is None:
            out = np.empty((len(a), len(b)), self.dtype)
        kernel = self.kernel
        if not kernel.shift_free:
            _add_terms(product(left, right, self._device), a.terms, b.terms, 1.0, False, out)
            return kernel.of_products(out)
        if kernel.name == "laplacian":
            _manhattan_exponents(frozen(left), frozen(right), -kernel.gamma, out)
        elif left.shape[1] <= FEW_COLUMNS and not self._byte_type:
            _squared_exponents(frozen(left), frozen(right.T), -kernel.gamma, out)
        else:
            _add_terms(product(left, right, self._device), a.terms, b.terms, 2.0 * kernel.gamma, True, out)
        return np.exp(out, out=out)


@compiled
def _minus_half_squares(x: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` (rows,) with -‖row‖² / 2 for `x` (rows, columns)."""
    for i in range(len(x)):
        total = 0.0
        for c in range(x.shape[1]):
            total += np.float64(x[i, c]) ** 2
        out[i] = -total / 2


@compiled
def _add_terms(
    dots: np.ndarray, a_terms: np.ndarray, b_terms: np.ndarray, factor: float, is_exponent: bool, out: np.ndarray
) -> None:
    """Fill `out` (m, n) with `factor` times the sum of `dots` (m, n), `a_terms` (m,) and `b_terms` (n,)."""
    low = LEAST_EXPONENT if is_exponent else -np.inf
    high = 0.0 if is_exponent else np.inf  # rounding can make a squared distance negative
    for i in range(len(a_terms)):
        term = a_terms[i]
        for j in range(len(b_terms)):
            value = (dots[i, j] + term + b_terms[j]) * factor
            value = value if value > low else low
            out[i, j] = value if value < high else high


@compiled
def _squared_exponents(a: np.ndarray, b_columns: np.ndarray, factor: float, out: np.ndarray) -> None:
    """Fill `out` (m, n) with `factor` times the squared distances from `a` (m, columns) to `b_columns` (columns, n).

    The loop is written out for four columns. One that is lacking repeats the last, with the weight 0.
    """
    last = len(b_columns) - 1
    column1 = min(1, last)
    column2 = min(2, last)
    column3 = min(3, last)
    weight1 = np.float64(last >= 1)
    weight2 = np.float64(last >= 2)
    weight3 = np.float64(last >= 3)
    for i in range(len(a)):
        a0 = a[i, 0]
        a1 = a[i, column1]
        a2 = a[i, column2]
        a3 = a[i, column3]
        for j in range(b_columns.shape[1]):
            total = (b_columns[0, j] - a0) ** 2
            total += weight1 * (b_columns[column1, j] - a1) ** 2
            total += weight2 * (b_columns[column2, j] - a2) ** 2
            total += weight3 * (b_columns[column3, j] - a3) ** 2
            value = total * factor
            out[i, j] = value if value > LEAST_EXPONENT else LEAST_EXPONENT


@compiled
def _manhattan_exponents(a: np.ndarray, b: np.ndarray, factor: float, out: np.ndarray) -> None:
    """Fill `out` (m, n) with `factor` times the Manhattan distances from `a` (m, columns) to `b` (n, columns)."""
    for start in range(0, len(b), CACHED_ROWS):
        for i in range(len(a)):
            for j in range(start, min(start + CACHED_ROWS, len(b))):
                total = a[i, 0] - a[i, 0] + np.float32(0)  # 0, as float32 for float32 rows and else as float64
                for c in range(a.shape[1]):
                    total += abs(a[i, c] - b[j, c])
                out[i, j] = max(total * factor, LEAST_EXPONENT)
