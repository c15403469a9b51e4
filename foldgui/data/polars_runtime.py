"""Which of polars' compiled runtimes is loaded.

The default one dies with an illegal instruction on a processor without AVX2. The `compat` one needs only SSE4.2 and
reads a CSV up to 5% slower. An installation from source has both, and polars left to itself takes `compat`, so a
plain `import polars` is always safe. A bundle has `compat` alone, and polars falls back to it.
"""

import os
from functools import cache

import numpy as np


def has_avx2() -> bool:
    """Whether the processor is of level x86-64-v3: AVX2, FMA, BMI2 and the rest. numpy before 2.4 never says so."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    return "X86_V3" in extensions.get("found", ())


@cache
def choose_runtime() -> None:
    """Call this before importing polars."""
    if has_avx2():
        os.environ.setdefault("POLARS_PREFER_PKG", "32")
