"""All that a user has done, as one frozen value. Undo keeps earlier ones; a project file holds one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from foldgui.analyses import ANALYSES
from foldgui.analyses.space import AfterFold
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings
from foldgui.data.dataset import Dataset

S = TypeVar("S", bound=Settings)

FOLD = "fold"  # the group of the one fold that all panels share
EDITS = (
    "with_role",
    "with_kind",
    "with_log",
    "with_renamed",
    "with_gap_rule",
    "with_split",
    "leaving_out",
    "with_test",
)

# A step is a name and its arguments: first "load", with a source and import options, then some of `EDITS`.
# The arguments of "with_test" are those of a "load".
Step = tuple[str, list[Any]]


@dataclass(frozen=True)
class Answer:
    """What a student gave at one step of a lab."""

    lab: str
    question: str
    given: str
    right: bool | None  # None for a prediction, or an answer that was never checked
    step: int = 0  # from 1
    questions: int = 0  # that the whole lab asks
    tries: int = 0  # how often it was checked
    choice: int = -1  # the place of `given` among the choices, which holds in every language


@dataclass(frozen=True, eq=False)
class Work:
    data: Dataset
    recipe: tuple[Step, ...] | None = None  # how a script gets `data`; None if only a project file can give it
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by group, such as an analysis's name
    notes: Mapping[str, str] = field(default_factory=dict)  # the user's own, by panel
    shown: tuple[str, ...] = ()  # the views that were looked at, as "panel/view"; the report has these
    lab: str = ""  # the open lab: a built-in one's name, or else its text
    lab_step: int = 0
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by "lab/step/answer" or "lab/step/prediction"
    student: str = ""

    def analysis(self, name: str) -> Any:
        """The analysis of that name, as it is set up."""
        kind, values = ANALYSES[name], self.settings.get(name, {})
        return kind(**{**values, **self.settings.get(FOLD, {})} if issubclass(kind, AfterFold) else values)

    def options(self, group: str, kind: type[S]) -> S:
        """How something is shown. No number depends on it, so what makes no sense falls back to the defaults."""
        known = {item.name for item in fields(kind)}
        try:
            return kind(**{name: value for name, value in self.settings.get(group, {}).items() if name in known})
        except Problem:
            return kind()

    def with_settings(self, group: str, values: Mapping[str, Any]) -> "Work":
        return replace(self, settings={**self.settings, group: {**self.settings.get(group, {}), **values}})

    def edited(self, name: str, *arguments: Any) -> "Work":
        """After the data set's method of that name, which the recipe records."""
        recipe = None if self.recipe is None else (*self.recipe, (name, list(arguments)))
        return replace(self, data=getattr(self.data, name)(*arguments), recipe=recipe)

    def with_test(self, other: "Work") -> "Work":
        recipe = (*self.recipe, ("with_test", other.recipe[0][1])) if self.recipe and other.recipe else None
        return replace(
            self,
            data=self.data.with_test(other.data),
            recipe=recipe if other.recipe and len(other.recipe) == 1 else None,
        )

    def split_again(self) -> "Work":
        """Rows that were held out by a share are dealt anew, such as after the IDs have changed."""
        last = [step for step in self.recipe or () if step[0] in ("with_split", "with_test")][-1:]
        return self.edited("with_split", *last[0][1]) if last and last[0][0] == "with_split" else self

    def with_lab_of(self, other: "Work") -> "Work":
        return replace(self, lab=other.lab, lab_step=other.lab_step, answers=other.answers, student=other.student)

    def with_data(self, data: Dataset) -> "Work":
        """After a change that no script can repeat."""
        return replace(self, data=data, recipe=None)


def work_on(data: Dataset, source: str | Path | bytes) -> Work:
    """Fresh work on data that were just loaded from `source`."""
    if isinstance(source, bytes):
        return Work(data)
    if data.source is None:
        return Work(data, (("load", [str(source), {}]),))
    return Work(data, (("load", [str(data.source.origin), data.source.asked.changed()]),))
