"""Loops that numba compiles when they are first called, so that importing foldgui stays quick."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from foldgui.base.places import writable_folder


def load_numba() -> Any:
    # With cache=True numba raises if it finds no folder to write to.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(writable_folder("kernels")))
    import numba

    return numba


class Compiled:
    """A serial loop that releases the GIL. Sums may be reordered, which lets them use SIMD.

    It cannot make arrays: without them numba counts no references, and calls between loops are free.
    """

    def __init__(self, loop: Callable[..., Any]) -> None:
        self._loop = loop

    @cached_property
    def _dispatcher(self) -> Any:
        options = {
            "error_model": "numpy",
            "fastmath": {"reassoc", "contract", "nsz"},
            "_nrt": False,
            "forceinline": True,
        }
        return load_numba().njit(cache=True, nogil=True, **options)(self._loop)

    @property
    def _numba_type_(self) -> Any:
        """Lets one compiled loop call another."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)


def compiled(loop: Callable[..., Any]) -> Compiled:
    return Compiled(loop)


class Deferred:
    """Stands for the compiled loop that `find` returns, so that its module is imported only to compile a caller."""

    def __init__(self, find: Callable[[], Compiled]) -> None:
        self._find = find

    @property
    def _numba_type_(self) -> Any:
        return self._find()._numba_type_


def frozen(x: np.ndarray) -> np.ndarray:
    """A contiguous, read-only view. numba compiles again for each layout, so loops are given just this one."""
    view = np.ascontiguousarray(x).view()
    view.flags.writeable = False
    return view
