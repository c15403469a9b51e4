"""Starting polars so that it cannot end the process.

Its default runtime dies with an illegal instruction on a processor without AVX2. The `compat` one needs only SSE4.2
and reads a CSV up to 5% slower. An installation from source has both, and polars left to itself takes `compat`, so a
plain `import polars` is always safe. A bundle has `compat` alone, and polars falls back to it.
"""

import math
import os
from functools import cache

import numpy as np

from foldgui.base.threads import CORES
from foldgui.data import memory
from foldgui.data.limits import check_memory

# Address space for its library, its threads and its allocator. It aborts if it cannot have them.
_ADDRESSES = (450 + 16 * CORES) * 2**20


def has_avx2() -> bool:
    """Whether the processor is of level x86-64-v3: AVX2, FMA, BMI2 and the rest. numpy before 2.4 never says so."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    return "X86_V3" in extensions.get("found", ())


@cache
def start_polars() -> None:
    """Call this before importing polars. Raises the Problem "no_memory" if there is no room for it."""
    if has_avx2():
        os.environ.setdefault("POLARS_PREFER_PKG", "32")
    if memory.free_addresses() < math.inf:
        check_memory(_ADDRESSES)
        import polars as pl

        pl.read_csv(b"a\n1\n")  # its threads start now, so that later checks see what they have left
