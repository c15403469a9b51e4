"""Writing files so that a crash or a full disk never leaves half of one, and what to say when the system refuses."""

import os
import platform
import re
import secrets
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from foldgui.base.problem import Problem

_DRAFT = re.compile(r"\.foldgui-(?:(?P<computer>[0-9a-f]{8})-(?P<process>\d{1,9})-)?[0-9a-f]+\.part")
_ABANDONED_AFTER = 24 * 3600  # seconds; for the drafts of other computers, whose processes cannot be asked


def unreadable(path: Path, error: OSError) -> Problem:
    if isinstance(error, FileNotFoundError):
        return Problem("no_such_file", "There is no file {path}.", path=str(path))
    if isinstance(error, PermissionError):
        return Problem(
            "unreadable",
            "{path} cannot be read. It may be open in another program, or you may lack the permission.",
            path=str(path),
        )
    return Problem("unreadable", "{path} cannot be read: {why}.", path=str(path), why=error.strerror)


def unwritable(path: Path, error: OSError) -> Problem:
    return Problem("unwritable", "{path} cannot be written: {why}.", path=str(path), why=error.strerror)


def is_draft(path: Path) -> bool:
    return _DRAFT.fullmatch(path.name) is not None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once it is whole and on the disk."""
    path = path.resolve()
    remove_abandoned_drafts(path.parent)
    draft = path.with_name(f".foldgui-{_computer()}-{os.getpid()}-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(draft, path)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _put_in_place(draft: Path, path: Path) -> None:
    with suppress(OSError):  # there may be no old file, and some shares keep no modes
        draft.chmod(path.stat().st_mode)
    try:
        draft.replace(path)
    except PermissionError:  # the folder took the draft, so it is the old file that is held
        raise Problem(
            "in_use",
            "{name} cannot be replaced. It may be open in another program, such as Excel: "
            "close it there, or choose another name.",
            name=path.name,
        ) from None


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of processes that were killed in the middle of writing."""
    with suppress(OSError):
        for draft in folder.glob(".foldgui-*.part"):
            with suppress(OSError):
                if _is_abandoned(draft):
                    draft.unlink()


def _is_abandoned(draft: Path) -> bool:
    import psutil

    writer = _DRAFT.fullmatch(draft.name)
    if writer is None:
        return False
    if writer["computer"] == _computer() and not psutil.pid_exists(int(writer["process"])):
        return True
    return time.time() - draft.stat().st_mtime > _ABANDONED_AFTER


def _computer() -> str:
    return f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"
