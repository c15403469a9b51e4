"""Writing files so that a crash or a full disk never leaves half of one, and what to say when the system refuses."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from foldgui.base.problem import Problem


def unreadable(path: Path, error: OSError) -> Problem:
    if isinstance(error, FileNotFoundError):
        return Problem("no_such_file", "There is no file {path}.", path=str(path))
    return Problem("unreadable", "{path} cannot be read: {why}.", path=str(path), why=error.strerror)


def unwritable(path: Path, error: OSError) -> Problem:
    return Problem("unwritable", "{path} cannot be written: {why}.", path=str(path), why=error.strerror)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once it is whole and on the disk."""
    path = path.resolve()
    draft = path.with_name(f".foldgui-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()
