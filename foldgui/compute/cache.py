"""Compiled loops on disk. Whatever happens to these files, the worst result is that a loop is compiled again.

numba's own cache looks at the caller's file alone, although callees are compiled into it, and it never
recovers from a damaged index. This one has no index:

    <root>/foldgui-<digest of the source and the compiler>/<loop>-<digest of the types and the processor>.nbc

A file is a checksum and then numba's pickled result. The checksum also covers what the file is meant to
hold, so damaged, misplaced and outdated code are all just a miss. A file appears by an atomic rename, so
processes need no lock.

Importing this module imports numba.
"""

import hashlib
import os
import pickle
import re
import secrets
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, config, serialize

from foldgui.base.places import is_writable, writable_folder

VERSIONS_KEPT = 8  # several installations or checkouts may share one root
_VERSION_FOLDER = re.compile(r"foldgui-[0-9a-f]{16}")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class LoopCache(caching.NullCache):
    """The cache of one loop, with the methods that numba's dispatcher calls.

    The digests are those of the source as it was imported. `is_current` says whether it is still so on disk.
    """

    def __init__(self, name: str, compute_digest: str, own_digest: str, is_current: Callable[[], bool]) -> None:
        self._name = name
        self._own_digest = own_digest
        self._is_current = is_current
        versions = (compute_digest, sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        self._folder_name = f"foldgui-{_short_digest(versions)}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled loop for these argument types, or None."""
        context.refresh()
        try:
            path = self._path(signature, context.codegen())
            content = path.read_bytes()
        except OSError:
            return None
        payload = content[_CHECKSUM_BYTES:]
        if content[:_CHECKSUM_BYTES] != self._checksum(path, payload):
            return None
        with suppress(OSError):
            os.utime(path.parent)  # marks this version as in use
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        """Keep a loop that has just been compiled, if that can be done."""
        # Code with dynamic globals holds addresses that are valid only in this process.
        if result.library.has_dynamic_globals or not self._is_current():
            return
        payload = serialize.dumps(result._reduce())
        with suppress(OSError):
            path = self._path(signature, result.codegen)
            if not path.parent.is_dir():
                path.parent.mkdir(parents=True, exist_ok=True)
                _remove_old_versions(beside=path.parent)
            _write_atomically(path, self._checksum(path, payload) + payload)

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = (str(signature), codegen.magic_tuple(), int(config.OPT), config.BOUNDSCHECK)
        return _root() / self._folder_name / f"{self._name}-{_short_digest(variant)}.nbc"

    def _checksum(self, path: Path, payload: bytes) -> bytes:
        label = f"{self._folder_name}/{path.name}/{self._own_digest}"
        return hashlib.sha256(label.encode() + payload).digest()


@cache
def _root() -> Path:
    """NUMBA_CACHE_DIR is read but never set, so a script's own numba functions are cached where they would be."""
    given = os.environ.get("NUMBA_CACHE_DIR")
    if given and is_writable(Path(given)):
        return Path(given).absolute()
    return writable_folder("kernels")


def _short_digest(parts: tuple[object, ...]) -> str:
    """Short, as Windows limits the length of a path."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _write_atomically(path: Path, content: bytes) -> None:
    unfinished = path.with_name(f"{secrets.token_hex(8)}.part")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _remove_old_versions(beside: Path) -> None:
    """Keep the folder `beside` and the versions used last. The root may also hold other programs' files."""
    with suppress(OSError):  # another process may be removing them too
        others = [path for path in beside.parent.iterdir() if _VERSION_FOLDER.fullmatch(path.name) and path != beside]
        others.sort(key=lambda path: path.stat().st_mtime, reverse=True)
        for folder in others[VERSIONS_KEPT - 1 :]:
            shutil.rmtree(folder, ignore_errors=True)
