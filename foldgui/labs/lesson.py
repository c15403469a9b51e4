"""A lab's text, and what it asks for. docs/labs.md has the format."""

import json
import operator
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from foldgui.analyses import ANALYSES
from foldgui.analyses.settings import Folding
from foldgui.base.language import language
from foldgui.base.places import RESOURCES
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import Spec, specs
from foldgui.base.text import brief, listing, tr
from foldgui.data.readers.files import as_utf8, opened
from foldgui.data.samples import SAMPLES
from foldgui.project.lab_progress import Answer, AnswerKey
from foldgui.project.loading import SAMPLE, load
from foldgui.project.migrations import MOVED_VIEWS
from foldgui.project.work import Work, work_on
from foldgui.views.panels import VIEWS

MOST_BYTES = 2**20
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
SIGNS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge, "=": operator.eq}

_FOLD = "fold"  # in `@set`, the name of the fold that all panels share
_VALUE = r"[a-z][\w-]*(?:\.\w+)+"
_ANSWER = re.compile(rf"(?P<value>{_VALUE})(?P<percent> as percent)?(?: within (?P<within>{NUMBER})(?P<share>%)?)?")
_CONDITION = re.compile(rf"(?P<left>{_VALUE}) *(?P<sign>[<>]=?|=) *(?:(?P<right>{_VALUE})|(?P<number>{NUMBER}))")
_COMMANDS = ("predict", "ask", "data", "show", "set", "need", "answer", "choice")


@dataclass(frozen=True)
class Need:
    """A setting that the student must have made before an answer counts."""

    analysis: str
    spec: Spec
    sign: str
    value: Any

    def insist(self, work: Work) -> None:
        now = getattr(work.analysis(self.analysis), self.spec.name)
        if (now is None and self.sign != "=") or SIGNS[self.sign](now, self.value):  # automatic is a choice too
            return
        words = {"name": tr(self.spec.label), "value": self.spec.worded(self.value)}
        if self.sign == "=":
            raise Problem("not_yet_done", "First set “{name}” to {value}.", **words)
        raise Problem("not_yet_done", "First make “{name}” {sign} {value}.", sign=self.sign, **words)


@dataclass(frozen=True, kw_only=True)
class NumberRule:
    path: str  # of the right value: an analysis, and the way into its summary
    in_percent: bool
    within: float
    within_is_relative: bool  # then `within` is in percent of the right value


@dataclass(frozen=True)
class Condition:
    left: str  # the path of a value
    sign: str
    right: str | float


@dataclass(frozen=True)
class Choice:
    text: str
    condition: Condition | None  # None: it is right when no other's holds


@dataclass
class LabStep:
    title: str
    line: int
    text: str = ""  # Markdown, with formulas between dollar signs
    data: str = ""  # a sample; "" keeps the open data
    show: str = ""  # "panel/view"
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    needs: list[Need] = field(default_factory=list)
    predict: str = ""
    ask: str = ""
    answer: NumberRule | None = None
    choices: list[Choice] = field(default_factory=list)

    @property
    def has_set_up(self) -> bool:
        return bool(self.data or self.show or self.settings)

    def fresh_work(self, progress: Progress = silent) -> Work | None:
        """On the step's sample, if it names one."""
        return work_on(load(self.data, progress=progress), self.data) if self.data else None

    def set_up(self, key: AnswerKey, work: Work) -> Work:
        """`work` with the step's settings and view. `key` is that of the step's answer."""
        for analysis, values in self.settings.items():
            work = work.with_settings(analysis, values)
        if self.show:
            work = work.with_view(*self.show.split("/"))
        return replace(work, set_up_for=f"{key.lab}/{key.step}")

    def is_set_up(self, key: AnswerKey, work: Work) -> bool:
        return not self.has_set_up or work.set_up_for == f"{key.lab}/{key.step}"

    def worded(self, answer: Answer) -> str:
        """What was given, with a choice in the lab's present language."""
        return self.choices[answer.choice].text if 0 <= answer.choice < len(self.choices) else answer.given


@dataclass
class Lab:
    title: str
    steps: list[LabStep]

    @property
    def n_questions(self) -> int:
        return sum(bool(step.ask) for step in self.steps)

    def index_within(self, index: int) -> int:
        return min(max(index, 0), len(self.steps) - 1)


def built_in() -> dict[str, str]:
    """The names and titles of the labs that ship with foldgui, in the current language."""
    paths = sorted((RESOURCES / "lessons" / language()).glob("*.txt"))
    return {path.stem: path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in paths}


def lab_text(lab: str) -> str:
    """A built-in lab is held by its name, so that it follows the language, and any other by its text."""
    return (RESOURCES / "lessons" / language() / f"{lab}.txt").read_text("utf-8") if lab in built_in() else lab


def is_lab(path: Path) -> bool:
    """Whether a file has a lab's title, steps and commands."""
    try:
        text = read_lab(path) if path.suffix.lower() in (".txt", ".md") else ""
    except Problem:
        return False
    return text.lstrip().startswith("# ") and "\n## " in text and "\n@" in text


def read_lab(path: Path) -> str:
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise Problem("too_large", "A lab file can be at most 1 MB.")
    with opened(path) as file:
        return as_utf8(file, None)[0].read().decode()


def parse(text: str) -> Lab:
    lab = Lab("", [])
    for number, line in enumerate(text.splitlines(), 1):
        try:
            _add_line(lab, line.rstrip(), number)
        except Problem as problem:
            raise _at(number, str(problem)) from None
    if not lab.steps:
        raise _at(1, tr("A lab needs a title after “#” and at least one step after “##”."))
    for step in lab.steps:
        n_rules = bool(step.answer) + bool(step.choices)
        if n_rules != bool(step.ask):
            why = tr("A step with @ask needs either one @answer or some @choice lines, and the other way round.")
            raise _at(step.line, why)
        if step.choices and not any(choice.condition for choice in step.choices):
            raise _at(step.line, tr("At least one @choice needs a condition after “|”."))
    return lab


def _at(line: int, why: str) -> Problem:
    return Problem("bad_lab", "Line {line} of the lab: {why}", line=line, why=why)


def _add_line(lab: Lab, line: str, number: int) -> None:
    if line.startswith("## ") and lab.title:
        lab.steps.append(LabStep(line[3:].strip(), number))
    elif line.startswith("# ") and not lab.title:
        lab.title = line[2:].strip()
    elif not lab.steps:
        if line.strip():
            raise Problem("bad_lab", "A lab needs a title after “#” and at least one step after “##”.")
    elif line.startswith("@"):
        command, _, rest = line[1:].partition(" ")
        _add_command(lab.steps[-1], _one_of(command, _COMMANDS), rest.strip())
    else:
        lab.steps[-1].text += line + "\n"


def _add_command(step: LabStep, command: str, rest: str) -> None:
    match command:
        case "predict":
            step.predict = rest
        case "ask":
            step.ask = rest
        case "data":
            step.data = _one_of(rest, [SAMPLE + name for name in SAMPLES])
        case "show":
            step.show = _one_of(MOVED_VIEWS.get(rest, rest), VIEWS)
        case "set":
            path, _, text = (part.strip() for part in rest.partition("="))
            analysis, spec, value = _setting(path, text, [*ANALYSES, _FOLD])
            step.settings.setdefault(analysis, {})[spec.name] = value
        case "need":
            step.needs.append(_need(rest))
        case "answer":
            step.answer = _number_rule(rest)
        case "choice":
            step.choices.append(_choice(rest))


def _need(text: str) -> Need:
    parts = re.fullmatch(r"(?P<path>[\w.-]+) *(?P<sign>[<>]=?|=) *(?P<value>.+)", text)
    if not parts:
        raise Problem("bad_lab", "Write a need like “pca.scale = standard” or “svm.c < 1”.")
    analysis, spec, value = _setting(parts["path"], parts["value"], ANALYSES)
    return Need(analysis, spec, _one_of(parts["sign"], ["="] if value is None else SIGNS), value)


def _number_rule(text: str) -> NumberRule:
    parts = _ANSWER.fullmatch(text)
    if not parts:
        raise Problem("bad_lab", "Write an answer like “pca.kept_share as percent within 0.1”.")
    return NumberRule(
        path=_value_path(parts["value"]),
        in_percent=bool(parts["percent"]),
        within=abs(float(parts["within"] or 0)),
        within_is_relative=bool(parts["share"]),
    )


def _choice(line: str) -> Choice:
    text, _, condition = (part.strip() for part in line.partition("|"))
    parts = _CONDITION.fullmatch(condition)
    if not text or (condition and not parts):
        raise Problem("bad_lab", "Write a choice like “Yes | kmeans.agreement > 0.9”.")
    if not parts:
        return Choice(text, None)
    right = _value_path(parts["right"]) if parts["right"] else float(parts["number"])
    return Choice(text, Condition(_value_path(parts["left"]), parts["sign"], right))


def _value_path(path: str) -> str:
    _one_of(path.partition(".")[0], ANALYSES)
    return path


def _setting(path: str, text: str, analyses: Collection[str]) -> tuple[str, Spec, Any]:
    """The analysis, the setting and its value, from "pca.components" and "2"."""
    analysis, _, name = path.partition(".")
    known = specs(Folding if _one_of(analysis, analyses) == _FOLD else ANALYSES[analysis])
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = text
    spec = known[_one_of(name, known)]
    return analysis, spec, spec.checked(value)


def _one_of(name: str, known: Collection[str]) -> str:
    if name not in known:
        raise Problem("bad_lab", "“{name}” is not one of {names}.", name=brief(name), names=listing(known, 60))
    return name
