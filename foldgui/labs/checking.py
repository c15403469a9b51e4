"""Checking an answer against the result that is on show."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from foldgui.analyses.result import Result
from foldgui.analyses.sharing import shared_run
from foldgui.base.problem import Problem
from foldgui.base.progress import Cancelled, Progress, silent
from foldgui.labs.lesson import NUMBER, SIGNS, Condition, LabStep, NumberRule, lab_text, parse
from foldgui.project.lab_progress import Answer, AnswerKey, LabProgress, lab_key
from foldgui.project.work import Work
from foldgui.views.panels import VIEWS
from foldgui.views.scene import Query


@dataclass(frozen=True)
class Verdict:
    right: bool
    hint: Problem | None = None  # why an answer cannot count as it stands; it costs the student no try
    results: tuple[Result, ...] = ()  # that it rests on; while it is held, they are not computed again


@dataclass(frozen=True, eq=False)
class Check:
    """An answer to mark, with the work that it was given beside."""

    key: AnswerKey
    step: LabStep
    given: str  # a number as typed, or the text of a choice
    work: Work
    is_asked_for: bool = False  # whether the student pressed Check, and so sees the verdict

    def verdict(self, progress: Progress = silent) -> Verdict:
        """The answer may have been read off the view that the step turned to, or the one that its panel shows now."""
        hints = []
        results: list[Result] = []
        for view in views_to_read(self.step, self.work):
            shown = ShownValues(self.work, view, self.step.line, progress)
            try:
                for need in self.step.needs:
                    need.insist(self.work)
                if _is_right(self.step, self.given, shown):
                    return Verdict(True, results=tuple(shown.results))
            except Problem as hint:
                hints.append(hint)
            results += shown.results
        return Verdict(False, hints[0] if hints else None, tuple(results))

    def recorded_in(self, progress: LabProgress, verdict: Verdict) -> LabProgress:
        old = progress.answers[self.key]
        if self.is_asked_for and not verdict.hint:
            is_news = not old.checked or old.right != verdict.right
            answer = replace(old, right=verdict.right, checked=True, checks=old.checks + is_news)
        else:  # a verdict that the student does not see never takes a mark away
            answer = replace(old, right=verdict.right or bool(old.right))
        return progress.with_answer(self.key, answer)


@dataclass(frozen=True)
class Marked:
    progress: LabProgress
    verdicts: dict[Check, Verdict]


def marked(lab_progress: LabProgress, checks: Iterable[Check], progress: Progress = silent) -> Marked:
    """With the verdicts of the checks that are still under way, for a file that is written now."""
    verdicts = {}
    for check in checks:
        try:
            verdicts[check] = check.verdict(progress)
        except Cancelled:
            raise
        except Exception:  # its own job reports that; it must not keep the student from saving
            continue
        lab_progress = check.recorded_in(lab_progress, verdicts[check])
    return Marked(lab_progress, verdicts)


def unsettled_check(progress: LabProgress, work: Work) -> Check | None:
    """For the open step's answer, if it is unchecked and not yet right: the student may since have done the task."""
    try:
        lab = parse(lab_text(progress.lab))
    except Problem:
        return None
    index = lab.index_within(progress.step)
    step = lab.steps[index]
    key = AnswerKey(lab_key(progress.lab), index + 1, "answer")
    answer = progress.answers.get(key, Answer())
    if not step.ask or not answer.given or answer.checked or answer.right or not step.is_set_up(key, work):
        return None
    return Check(key, step, step.worded(answer), work)


def views_to_read(step: LabStep, work: Work) -> list[str]:
    if not step.show:
        return [""]
    plan, _ = VIEWS[step.show]
    return list(dict.fromkeys([plan.full_name(plan.chosen_view(work)), step.show]))


class ShownValues:
    """Numbers such as `knn.test_scores.5`, from the summaries of the analyses as `view` shows them."""

    def __init__(self, work: Work, view: str, line: int = 0, progress: Progress = silent) -> None:
        self._work = work
        self._view = view
        self._line = line
        self._progress = progress
        self.results: list[Result] = []
        self._summaries: dict[str, dict[str, Any]] = {}

    def value(self, path: str) -> float:
        name, *keys = path.split(".")
        if name not in self._summaries:
            query = self._query(name)
            result, basis = shared_run(query.analysis, query.data, self._progress)
            result.complete(self._progress)
            self.results.append(basis)
            self._summaries[name] = result.summary()
        value: Any = self._summaries[name]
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

    def holds(self, condition: Condition) -> bool:
        right = self.value(condition.right) if isinstance(condition.right, str) else condition.right
        return bool(SIGNS[condition.sign](self.value(condition.left), right))

    def _query(self, name: str) -> Query:
        """The view's own analysis, or the one that this reads; any other, as it is set up."""
        shown = None
        if self._view:
            plan, view = VIEWS[self._view]
            shown = plan.query(view, self._work)
        if shown and shown.analysis.name == name:
            return shown
        if shown and shown.analysis.basis().name == name:
            basis = shown.analysis.basis()
            readouts = {key: value for key, value in shown.analysis.values().items() if key in basis.readouts()}
            return Query(replace(basis, **readouts), shown.data)
        return Query.of(self._work.analysis(name), self._work)


def _is_right(step: LabStep, given: str, shown: ShownValues) -> bool:
    if step.answer:
        return _is_right_number(step.answer, given, shown)
    holding = [choice.text for choice in step.choices if choice.condition and shown.holds(choice.condition)]
    return given in (holding or [choice.text for choice in step.choices if choice.condition is None])


def _is_right_number(rule: NumberRule, given: str, shown: ShownValues) -> bool:
    typed = _typed_number(given)
    truth = shown.value(rule.path) * (100 if rule.in_percent else 1)
    tolerance = rule.within * (abs(truth) / 100 if rule.within_is_relative else 1)
    if math.isclose(float(typed), truth, abs_tol=tolerance):
        return True
    if rule.in_percent and math.isclose(100 * float(typed), truth, abs_tol=tolerance):
        raise Problem("not_in_percent", "Give it in percent.")
    n_digits = len(typed.lstrip("-+0."))
    n_decimals = len(typed.partition(".")[2])
    if n_digits > 1 and float(typed) == round(truth, n_decimals):
        raise Problem("too_rough", "That is close. Give more digits.")
    return False


def _typed_number(given: str) -> str:
    """From "K = 17", "95,9 %" or "1,234"."""
    typed = unicodedata.normalize("NFKC", given).replace("−", "-").replace("。", ".")
    typed = typed.rpartition("=")[2].strip().removesuffix("%").strip()
    has_thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", typed)
    typed = typed.replace(",", "" if has_thousands else ".")
    if not re.fullmatch(NUMBER, typed):
        raise Problem("not_a_number", "Type a number.")
    return typed
