"""A student's way through the labs. It is kept apart from the work, so that Undo can never touch it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

Part = Literal["answer", "prediction"]


class AnswerKey(NamedTuple):
    lab: str  # see `lab_key`
    step: int  # from 1
    part: Part


@dataclass(frozen=True)
class Answer:
    """What a student gave at one step of a lab."""

    title: str = ""  # of the lab, in the language of the day
    question: str = ""
    given: str = ""
    right: bool | None = None  # None for a prediction, or while it is being marked
    n_questions: int = 0  # that the whole lab asks
    checks: int = 0  # how many verdicts the student has seen
    checked: bool = False  # whether the student has seen the verdict on `given`
    choice: int = -1  # the index of `given` among the choices, which holds in every language

    @property
    def tries(self) -> int:
        """An answer that is handed in unchecked is one more try."""
        return self.checks + (not self.checked and self.right is not None)


@dataclass(frozen=True)
class LabMarks:
    """One student's answers in one lab, by step."""

    title: str
    n_questions: int
    answers: dict[int, Answer]
    predictions: dict[int, Answer]

    @property
    def n_right(self) -> int:
        return sum(answer.right is True for answer in self.answers.values())

    @property
    def n_right_at_once(self) -> int:
        return sum(answer.right is True and answer.tries == 1 for answer in self.answers.values())

    @property
    def n_unmarked(self) -> int:
        return sum(answer.right is None and bool(answer.given) for answer in self.answers.values())


@dataclass(frozen=True)
class LabProgress:
    lab: str = ""  # the open lab: a built-in one's name, or else its text
    step: int = 0  # the index of the open step
    student: str = ""
    answers: Mapping[AnswerKey, Answer] = field(default_factory=dict)
    # Notes on the data of other steps, by the data's name and then by panel. They come back with their data.
    shelved_notes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def entries(self) -> tuple[object, ...]:
        """What the student has put in, as against which step is looked at."""
        return self.student, self.answers, self.shelved_notes

    @property
    def is_blank(self) -> bool:
        return not any(self.entries())

    def with_answer(self, key: AnswerKey, answer: Answer) -> "LabProgress":
        return replace(self, answers={**self.answers, key: answer})

    def marks(self) -> list[LabMarks]:
        labs: dict[str, LabMarks] = {}
        for key, answer in sorted(self.answers.items()):
            marks = labs.setdefault(key.lab, LabMarks(answer.title, answer.n_questions, {}, {}))
            part = marks.predictions if key.part == "prediction" else marks.answers
            part[key.step] = answer
        return list(labs.values())


def lab_key(lab: str) -> str:
    """What a lab's answers are filed under: a built-in one's name, or else the title."""
    return lab.strip().partition("\n")[0].lstrip("# ").strip().replace("/", " ")
