"""The one place that settles where a file goes, for the window and the command line.

A name gets its extension here. What must never be replaced is refused, and what may be replaced only on purpose comes
with a question.
"""

import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from foldgui.base.problem import Problem
from foldgui.base.text import brief
from foldgui.project.file import SUFFIX, Revision, is_project, read_lab_progress, revision_of

TABLES = (".csv", ".xlsx")
_FORBIDDEN_LETTERS = '\\/:*?"<>|'  # in a name on Windows
_OTHER_SPELLINGS = {".htm": ".html", ".tif": ".tiff"}


@dataclass(frozen=True)
class Destination:
    path: Path
    question: Problem | None = None  # what the window asks before it writes there


def destination(
    path: Path, suffixes: Sequence[str], inputs: Iterable[Path] = (), expected: Revision | None = None
) -> Destination:
    """Where a file that the user calls `path` is written, or a Problem that says why it cannot be.

    The name must end in one of `suffixes`, and else gets the first. `inputs` are the files that the work was read
    from. `expected` is the revision of the project that is being saved again: it is replaced without a question.
    """
    saving_project = SUFFIX in suffixes
    # As typed too, for `marks --out *.foldgui` would else lose its first hand-in from the sheet.
    if not saving_project and is_project(path):
        raise _holds_project(path)
    path = with_extension(path, suffixes)
    try:
        mode = path.stat().st_mode
    except OSError:  # there is nothing to replace; any other fault shows when the file is written
        return Destination(path)
    if any(_is_same_file(path, other) for other in inputs):
        raise Problem(
            "is_input",
            "{name} is a file that this work reads, so it is not replaced. Choose another name.",
            name=path.name,
        )
    if not saving_project and is_project(path):
        raise _holds_project(path)
    if not stat.S_ISREG(mode):
        raise Problem("not_a_file", "{name} is a folder or a device. Choose another name.", name=path.name)
    # The mode as well, because an administrator has access to everything.
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(path, os.W_OK):
        raise Problem("read_only", "{name} is read-only. Choose another name.", name=path.name)
    return Destination(path, _question(path, expected))


def with_extension(path: Path, suffixes: Sequence[str]) -> Path:
    """A dot inside the name, as in `pH7.4`, is no extension."""
    if not path.name or path.name == "..":
        raise Problem("not_a_file", "{name} is a folder or a device. Choose another name.", name=str(path))
    suffix = path.suffix.lower()
    if _OTHER_SPELLINGS.get(suffix, suffix) in suffixes:
        return path
    return path.with_name(path.name.removesuffix(".") + suffixes[0])


def file_stem(text: str) -> str:
    """Users' text as a name that every system allows."""
    return "".join("_" if letter in _FORBIDDEN_LETTERS or letter < " " else letter for letter in text)[:60]


def _holds_project(path: Path) -> Problem:
    return Problem(
        "is_project", "{name} is a foldgui project, so it is not replaced. Choose another name.", name=path.name
    )


def _is_same_file(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def _question(path: Path, expected: Revision | None) -> Problem | None:
    if expected is not None:
        if revision_of(path) == expected:
            return None
        return Problem(
            "changed_on_disk",
            "{name} was changed by another window or program since it was opened here. Replace those changes?",
            name=path.name,
        )
    with suppress(Problem):
        if is_project(path) and (student := read_lab_progress(path).student):
            return Problem(
                "is_hand_in",
                "{name} holds the answers of {student}. Replace it?",
                name=path.name,
                student=brief(student),
            )
    return Problem("exists", "{name} already exists. Replace it?", name=path.name)
