"""The one block product under neighbours and kernels."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.threads import in_worker, serial_blas

WORTH_TORCH = 6e11  # multiplications from which int8 wins back the second that importing torch takes
WORTH_LOADED_TORCH = 1e9  # the same once torch is loaded, when only the probe is left to pay for
EXACT_IN_FLOAT32 = 1024  # so many products of two signed bytes, each up to 2¹⁴, add up without rounding
INT8_COLUMNS = range(16, 2**16)  # so many add up to less than 2³⁰, which an int32 holds
LEAST_INT8_GAIN = 1.3  # times float32's speed
ALLOW_INT8 = True  # benchmarks turn it off to time the path that most lab PCs take


def product(a: np.ndarray, b: np.ndarray, device: str = "cpu") -> np.ndarray:
    """`a @ b.T` (m, n) for `a` (m, columns) and `b` (n, columns); in int32 for int8 rows."""
    if a.dtype != np.int8 and device == "cpu":
        return a @ b.T
    import torch

    # torch warns of read-only arrays.
    left = torch.from_numpy(np.require(a, requirements="W"))
    right = torch.from_numpy(np.require(b, requirements="W"))
    if a.dtype != np.int8:
        return (left.to(device) @ right.to(device).T).cpu().numpy()
    if in_worker() and torch.get_num_threads() > 1:
        _openmp().limit(limits=1)  # for this thread alone, unlike torch.set_num_threads
    return torch._int_mm(left, right.T).numpy()


@contextmanager
def serial_torch() -> Iterator[None]:
    """Keep torch to this thread. Small steps gain nothing from more, and one order of sums gives one answer."""
    import torch

    torch.get_num_threads()  # a thread's first call sets its own number, which would undo the limit
    with _openmp().limit(limits=1):
        yield


def byte_type(columns: int, work: float, device: str = "cpu") -> type:
    """The quickest type in which products of signed bytes are exact. `work` counts multiplications."""
    worth_it = work > WORTH_TORCH or ("torch" in sys.modules and work > WORTH_LOADED_TORCH)
    if ALLOW_INT8 and device == "cpu" and worth_it and columns in INT8_COLUMNS and int8_is_exact_and_fast():
        return np.int8
    return np.float32 if columns <= EXACT_IN_FLOAT32 else np.float64


def signed(x: np.ndarray, dtype: type) -> np.ndarray:
    """Bytes of any shape, less 128."""
    return (x ^ np.uint8(128)).view(np.int8).astype(dtype, copy=False)


def require_device(device: str) -> None:
    """Refuse CUDA where there is none."""
    if device != "cpu":
        import torch

        if not torch.cuda.is_available():
            raise Problem("no_cuda", "This computer, or this build of torch, has no CUDA. Choose the CPU.")


@cache
def int8_is_exact_and_fast() -> bool:
    """Try torch's private int8 product: without VNNI it can be 40 times slower than float32, or wrong."""
    rows = np.random.default_rng(0).integers(-128, 128, (256, 784), dtype=np.int8)
    # These give the sums that saturate where the processor lacks the instruction.
    rows[:8] = 127
    rows[8:16] = -128
    floats = rows.astype(np.float32)
    try:
        if not np.array_equal(product(rows, rows), product(floats, floats)):
            return False
    except (AttributeError, RuntimeError):
        return False
    with serial_blas(), _openmp().limit(limits=1):
        return LEAST_INT8_GAIN * _best_seconds(rows) < _best_seconds(floats)


def _best_seconds(x: np.ndarray) -> float:
    """The least time, of five, that a product of rows like `x` takes."""
    other = x.copy()  # numpy halves the work of an array times its own transpose
    times = []
    for _ in range(5):
        start = time.perf_counter()
        product(x, other)
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def _openmp() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")
