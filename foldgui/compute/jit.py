"""Loops that numba compiles when they are first called, so that importing foldgui stays quick.

A loop may use loops and constants from its own file and from this package, and from nowhere else: that is
the source on which its cached code is keyed.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

_PACKAGE = Path(__file__).parent


def _digest(paths: list[Path]) -> str | None:
    """Of the content of these files, or None if one of them cannot be read."""
    digest = hashlib.sha256()
    try:
        for path in paths:
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    except OSError:
        return None
    return digest.hexdigest()


def digest_of_compute() -> str | None:
    """Of this package's source as it is on disk now, or None in a bundle that has left the source out."""
    paths = sorted(path for path in _PACKAGE.rglob("*.py") if path.stem.isidentifier())  # not an editor's lock files
    if _PACKAGE / "jit.py" not in paths:
        return None
    return _digest(paths)


# Taken at import, not at the first call: an upgrade in between must not file old code under the new digest.
_COMPUTE_DIGEST = digest_of_compute()


class Compiled:
    """A serial loop that releases the GIL. Sums may be reordered, which lets them use SIMD.

    It cannot make arrays: without them numba counts no references, and calls between loops are free.
    """

    def __init__(self, loop: Callable[..., Any]) -> None:
        self._loop = loop
        self._file = Path(inspect.getfile(loop))
        self._own_digest = _digest([self._file])

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        from foldgui.compute.cache import LoopCache

        dispatcher = numba.njit(
            self._loop,
            nogil=True,
            error_model="numpy",
            fastmath={"reassoc", "contract", "nsz"},
            forceinline=True,
            _nrt=False,
        )
        # A nested function has no name of its own, and may hold values that are not in the source.
        at_top_level = self._loop.__qualname__.isidentifier()
        if at_top_level and _COMPUTE_DIGEST and self._own_digest:
            name = f"{self._file.parent.name}.{self._file.stem}.{self._loop.__name__}"
            dispatcher._cache = LoopCache(name, _COMPUTE_DIGEST, self._own_digest, self._source_is_current)
        return dispatcher

    def _source_is_current(self) -> bool:
        return digest_of_compute() == _COMPUTE_DIGEST and _digest([self._file]) == self._own_digest

    @property
    def _numba_type_(self) -> Any:
        """Lets one compiled loop call another."""
        return self._dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)


def compiled(loop: Callable[..., Any]) -> Compiled:
    """The decorator that makes a function a `Compiled` loop."""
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
