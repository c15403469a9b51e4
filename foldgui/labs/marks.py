"""A class's mark sheet."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foldgui.analyses.result import Table
from foldgui.base.files import is_draft
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.text import tr
from foldgui.project.file import is_project, read_lab_progress


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One row of the sheet."""

    file: Path
    student: str = ""
    lab: str = ""
    n_right: float = math.nan
    n_right_at_once: float = math.nan
    n_questions: float = math.nan
    remark: str = ""
    is_skipped: bool = False


@dataclass(frozen=True)
class MarkSheet:
    entries: Sequence[Entry]

    @property
    def skipped(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_skipped]

    def table(self) -> Table:
        entries = sorted(self.entries, key=lambda entry: entry.is_skipped)
        return [
            (tr("Student"), [entry.student for entry in entries]),
            (tr("Lab"), [entry.lab for entry in entries]),
            (tr("Answers right"), np.array([entry.n_right for entry in entries])),
            (tr("Right at the first try"), np.array([entry.n_right_at_once for entry in entries])),
            (tr("Questions"), np.array([entry.n_questions for entry in entries])),
            (tr("File"), [str(entry.file) for entry in entries]),
            (tr("Remark"), [entry.remark for entry in entries]),
        ]


def files_in(paths: Iterable[Path], sheet: Path) -> list[Path]:
    """`paths`, with every file of each folder in its place, whatever its name. An earlier `sheet` is left out."""
    found = []
    for path in paths:
        inside = sorted(file for file in path.rglob("*") if not file.is_dir()) if path.is_dir() else [path]
        found += [file for file in inside if not is_draft(file) and file.absolute() != sheet.absolute()]
    return list(dict.fromkeys(found))


def mark_sheet(files: Sequence[Path], progress: Progress = silent) -> MarkSheet:
    """An entry for each lab in each hand-in, and one for every other file, which says why it has no marks."""
    entries: list[Entry] = []
    for done, file in enumerate(files):
        progress(done / len(files), None)
        entries += _entries(file)
    if all(entry.is_skipped for entry in entries):
        why = entries[0].remark if entries else ""
        raise Problem("no_hand_ins", "There is no foldgui project to mark. {why}", why=why)
    return MarkSheet(entries)


def _entries(file: Path) -> Iterator[Entry]:
    try:
        if file.is_file() and not is_project(file):
            file.open("rb").close()
            raise Problem("not_a_project", "{name} is not a foldgui project.", name=file.name)
        progress = read_lab_progress(file)
    except (Problem, OSError) as why:
        yield Entry(file=file, remark=tr("Skipped: {why}", why=str(why)), is_skipped=True)
        return
    if not progress.answers:
        yield Entry(file=file, student=progress.student, remark=tr("No answers"))
    for lab in progress.marks():
        unmarked = tr("{n} {n:answer was|answers were} never marked; see the report.", n=lab.n_unmarked)
        yield Entry(
            file=file,
            student=progress.student,
            lab=lab.title,
            n_right=lab.n_right,
            n_right_at_once=lab.n_right_at_once,
            n_questions=lab.n_questions,
            remark=unmarked if lab.n_unmarked else "",
        )
