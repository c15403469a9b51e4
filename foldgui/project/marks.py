"""A student's marks, and a class's mark sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foldgui.analyses.result import Table
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import tr
from foldgui.project.file import open_project
from foldgui.project.work import Answer, Work


@dataclass(frozen=True)
class Marks:
    """Of one lab."""

    title: str
    answers: list[Answer]
    predictions: list[Answer]

    @property
    def questions(self) -> int:
        return [*self.answers, *self.predictions][0].questions

    @property
    def right(self) -> int:
        return sum(answer.right is True for answer in self.answers)

    @property
    def right_at_once(self) -> int:
        return sum(answer.right is True and answer.tries == 1 for answer in self.answers)


def marks_of(work: Work) -> list[Marks]:
    """A lab is known by its key, as its title follows the language."""
    labs: dict[str, Marks] = {}
    for key, answer in sorted(work.answers.items(), key=lambda item: item[1].step):
        marks = labs.setdefault(key.partition("/")[0], Marks(answer.lab, [], []))
        (marks.predictions if key.endswith("/prediction") else marks.answers).append(answer)
    return [labs[key] for key in sorted(labs)]


def mark_sheet(paths: Sequence[Path], progress: Progress = silent) -> Table:
    """A row for each lab in each hand-in. One that holds no answers, or cannot be opened, gets a row that says so."""
    if not paths:
        raise Problem("no_hand_ins", "The folder holds no foldgui projects.")
    rows = []
    for done, path in enumerate(paths):
        try:
            work = open_project(path, stage(progress, done / len(paths), (done + 1) / len(paths))).work
        except Problem as problem:
            rows.append(("", str(problem), np.nan, np.nan, np.nan, str(path)))
            continue
        rows += [
            (work.student, lab.title, lab.right, lab.right_at_once, lab.questions, str(path)) for lab in marks_of(work)
        ] or [(work.student, tr("No answers"), np.nan, np.nan, np.nan, str(path))]
    students, labs, right, at_once, questions, files = zip(*rows)
    return [
        (tr("Student"), students),
        (tr("Lab"), labs),
        (tr("Answers right"), np.array(right)),
        (tr("Right at the first try"), np.array(at_once)),
        (tr("Questions"), np.array(questions)),
        (tr("File"), files),
    ]
