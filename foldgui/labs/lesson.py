"""Guided labs: plain text whose answers are checked against live results. docs/labs.md has the format."""

import json
import math
import operator
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from foldgui.analyses import ANALYSES, WITHOUT_DATA
from foldgui.analyses.space import Folding
from foldgui.base.language import language
from foldgui.base.places import RESOURCES
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import Spec, specs
from foldgui.base.text import brief, listing, tr
from foldgui.data.dataset import Dataset
from foldgui.data.readers.files import as_utf8, opened
from foldgui.data.samples import SAMPLES
from foldgui.project.loading import SAMPLE, load
from foldgui.project.work import FOLD, Work, work_on

MOST_BYTES = 2**20

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_VALUE = r"[a-z][\w-]*(?:\.\w+)+"
_ANSWER = re.compile(rf"(?P<value>{_VALUE})(?P<percent> as percent)?(?: within (?P<within>{_NUMBER})(?P<share>%)?)?")
_CONDITION = re.compile(rf"(?P<left>{_VALUE}) *(?P<sign>[<>]=?|=) *(?P<right>{_VALUE}|{_NUMBER})")
_SIGNS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge, "=": operator.eq}


@dataclass(frozen=True)
class Need:
    """A setting that the student must have made before an answer counts."""

    analysis: str
    spec: Spec
    sign: str
    value: Any

    def insist(self, work: Work) -> None:
        now = getattr(work.analysis(self.analysis), self.spec.name)
        if (now is None and self.sign != "=") or _SIGNS[self.sign](now, self.value):  # automatic is a choice too
            return
        words = {"name": tr(self.spec.label), "value": self.spec.worded(self.value)}
        if self.sign == "=":
            raise Problem("not_yet_done", "First set “{name}” to {value}.", **words)
        raise Problem("not_yet_done", "First make “{name}” {sign} {value}.", sign=self.sign, **words)


@dataclass
class Step:
    title: str
    line: int
    text: str = ""  # Markdown, with formulas between dollar signs
    data: str = ""  # a sample; "" keeps the open data
    show: str = ""  # "panel/view"
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    needs: list["Need"] = field(default_factory=list)
    predict: str = ""
    ask: str = ""
    answer: str = ""
    choices: list[tuple[str, str]] = field(default_factory=list)  # each with when it is right; "" for otherwise

    @property
    def has_set_up(self) -> bool:
        return bool(self.data or self.show or self.settings)

    def set_up(self, work: Work, progress: Progress = silent) -> Work:
        if self.data:
            fresh = work_on(load(self.data, progress=progress), self.data)
            work = replace(work, data=fresh.data, recipe=fresh.recipe, settings={}, shown=())
        for group, values in self.settings.items():
            work = work.with_settings(group, values)
        return work

    def is_right(self, given: str, work: Work, progress: Progress = silent) -> bool:
        """`given` is a number as typed, or the text of a choice."""
        for need in self.needs:
            need.insist(work)
        live = LiveValues(work, self.line, progress)
        if self.choices:
            holding = [text for text, condition in self.choices if condition and live.holds(condition)]
            return given in (holding or [text for text, condition in self.choices if not condition])
        rule = _ANSWER.fullmatch(self.answer)
        assert rule is not None  # checked by the parser
        typed, truth = _typed_number(given), live.value(rule["value"]) * (100 if rule["percent"] else 1)
        within = float(rule["within"] or 0) * (abs(truth) / 100 if rule["share"] else 1)
        if math.isclose(float(typed), truth, abs_tol=within):
            return True
        if rule["percent"] and math.isclose(100 * float(typed), truth, abs_tol=within):
            raise Problem("not_in_percent", "Give it in percent.")
        if len(typed.lstrip("-+0.")) > 1 and float(typed) == round(truth, len(typed.partition(".")[2])) != truth:
            raise Problem("too_rough", "That is close. Give more digits.")
        return False


def _typed_number(given: str) -> str:
    """From "K = 17", "95,9 %" or "1,234"."""
    typed = unicodedata.normalize("NFKC", given).replace("−", "-").replace("。", ".")
    typed = typed.rpartition("=")[2].strip().removesuffix("%").strip()
    typed = typed.replace(",", "" if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", typed) else ".")
    if not re.fullmatch(_NUMBER, typed):
        raise Problem("not_a_number", "Type a number.")
    return typed


@dataclass
class Lab:
    title: str
    steps: list[Step]


# By data and analysis, so that a second try at an answer is checked at once.
_summaries: WeakKeyDictionary[Dataset, dict[Any, Any]] = WeakKeyDictionary()


class LiveValues:
    """Numbers such as `knn.test_scores.5`, from the summaries of the analyses as they are set up now."""

    def __init__(self, work: Work, line: int, progress: Progress) -> None:
        self._work, self._line, self._progress = work, line, progress

    def value(self, path: str) -> float:
        name, *keys = path.split(".")
        if name not in ANALYSES:
            return float(path)
        analysis, known = self._work.analysis(name), _summaries.setdefault(self._work.data, {})
        if analysis not in known:
            known[analysis] = analysis.run(None if name in WITHOUT_DATA else self._work.data, self._progress).summary()
        value = known[analysis]
        try:
            for key in keys:
                value = value[int(key) - 1] if isinstance(value, list) else value[key]
            return float(value)
        except (LookupError, TypeError, ValueError):
            raise Problem(
                "no_such_value",
                "The step at line {line} asks for {path}, which this result does not have. Set the step up again.",
                line=self._line,
                path=path,
            ) from None

    def holds(self, condition: str) -> bool:
        parts = _CONDITION.fullmatch(condition)
        assert parts is not None  # checked by the parser
        return bool(_SIGNS[parts["sign"]](self.value(parts["left"]), self.value(parts["right"])))


def built_in() -> dict[str, str]:
    """The names and titles of the labs that ship with foldgui, in the current language."""
    paths = sorted((RESOURCES / "lessons" / language()).glob("*.txt"))
    return {path.stem: path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in paths}


def lab_text(lab: str) -> str:
    """Work holds a built-in lab by its name, so that it follows the language, and any other by its text."""
    return (RESOURCES / "lessons" / language() / f"{lab}.txt").read_text("utf-8") if lab in built_in() else lab


def lab_key(lab: str) -> str:
    """What its answers are filed under."""
    return lab.strip().partition("\n")[0].lstrip("# ").strip().replace("/", " ")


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


def parse(text: str, views: Collection[str]) -> Lab:
    """`views` are the names that @show may give."""
    lab = Lab("", [])
    for number, line in enumerate(text.splitlines(), 1):
        try:
            _take(line.rstrip(), number, lab, views)
        except Problem as problem:
            raise _at(number, str(problem)) from None
    if not lab.steps:
        raise _at(1, tr("A lab needs a title after “#” and at least one step after “##”."))
    for step in lab.steps:
        if bool(step.ask) != bool(step.answer or step.choices) or (step.answer and step.choices):
            raise _at(
                step.line,
                tr("A step with @ask needs either one @answer or some @choice lines, and the other way round."),
            )
        if step.choices and not any(condition for _, condition in step.choices):
            raise _at(step.line, tr("At least one @choice needs a condition after “|”."))
    return lab


def _at(line: int, why: str) -> Problem:
    return Problem("bad_lab", "Line {line} of the lab: {why}", line=line, why=why)


def _take(line: str, number: int, lab: Lab, views: Collection[str]) -> None:
    if line.startswith("## ") and lab.title:
        lab.steps.append(Step(line[3:].strip(), number))
    elif line.startswith("# ") and not lab.title:
        lab.title = line[2:].strip()
    elif not lab.steps:
        if line.strip():
            raise Problem("bad_lab", "A lab needs a title after “#” and at least one step after “##”.")
    elif line.startswith("@"):
        word, _, rest = line[1:].partition(" ")
        _command(word, rest.strip(), lab.steps[-1], views)
    else:
        lab.steps[-1].text += line + "\n"


def _command(word: str, rest: str, step: Step, views: Collection[str]) -> None:
    if word == "data":
        step.data = _one_of(rest, [SAMPLE + name for name in SAMPLES])
    elif word == "show":
        step.show = _one_of(rest, views)
    elif word == "set":
        path, _, text = (part.strip() for part in rest.partition("="))
        group, spec, value = _setting(path, text, [*ANALYSES, FOLD])
        step.settings.setdefault(FOLD if spec.name in specs(Folding) else group, {})[spec.name] = value
    elif word == "need":
        if not (need := re.fullmatch(r"([\w.-]+) *([<>]=?|=) *(.+)", rest)):
            raise Problem("bad_lab", "Write a need like “pca.scale = standard” or “svm.c < 1”.")
        group, spec, value = _setting(need[1], need[3], ANALYSES)
        step.needs.append(Need(group, spec, _one_of(need[2], "=" if value is None else _SIGNS), value))
    elif word == "answer":
        if not (rule := _ANSWER.fullmatch(rest)):
            raise Problem("bad_lab", "Write an answer like “pca.kept_share as percent within 0.1”.")
        _one_of(rule["value"].split(".")[0], ANALYSES)
        step.answer = rest
    elif word == "choice":
        text, _, condition = (part.strip() for part in rest.partition("|"))
        if not text or (condition and not _CONDITION.fullmatch(condition)):
            raise Problem("bad_lab", "Write a choice like “Yes | kmeans.agreement > 0.9”.")
        for path in re.findall(rf"(?<![\w.]){_VALUE}", condition):
            _one_of(path.split(".")[0], ANALYSES)
        step.choices.append((text, condition))
    else:
        setattr(step, _one_of(word, ("predict", "ask", "data", "show", "set", "need", "answer", "choice")), rest)


def _setting(path: str, text: str, groups: Collection[str]) -> tuple[str, Spec, Any]:
    group, _, name = path.partition(".")
    known = specs(Folding if _one_of(group, groups) == FOLD else ANALYSES[group])
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = text
    return group, known[_one_of(name, known)], known[name].checked(value)


def _one_of(name: str, known: Collection[str]) -> str:
    if name not in known:
        raise Problem("bad_lab", "“{name}” is not one of {names}.", name=brief(name), names=listing(known, 60))
    return name
