"""The guesses about a file that are not sure, and the question that each one puts."""

from collections.abc import Callable
from typing import NamedTuple

from foldgui.base.problem import Problem, Reply
from foldgui.base.text import brief, listing, mark

REREAD = "reread"  # in place of an edit, for a reply whose arguments are an import option and its value


class Doubt(NamedTuple):
    """Plain texts, so that a project can keep it and word it in any language."""

    kind: str  # a key of QUESTIONS
    columns: tuple[str, ...] = ()  # for a target, the candidates from the likeliest
    values: tuple[str, ...] = ()  # of cells

    def question(self) -> Problem:
        return QUESTIONS[self.kind](self)

    def dismissal(self, label: str) -> Reply:
        return Reply(label, "dismissing", (self.kind,))


def _turned(doubt: Doubt) -> Problem:
    return Problem("ask_turned", "Are the samples in the columns of this table?").asking(
        Reply(mark("Yes, turn it"), REREAD, ("transpose", True)), doubt.dismissal(mark("No, in the rows"))
    )


def _target(doubt: Doubt) -> Problem:
    choices = [Reply(mark("{name}"), "with_role", ([name], "target"), name) for name in doubt.columns]
    return Problem("ask_target", "Which column is to be predicted?").asking(
        *choices, Reply(mark("None"), "without_target", ())
    )


def _gap_code(doubt: Doubt) -> Problem:
    (code,) = doubt.values
    question = Problem(
        "ask_gap_code", "Does {code} mean “missing” in {names}?", code=code, names=listing(doubt.columns)
    )
    return question.asking(
        Reply(mark("Yes, it is a gap"), "with_gap_code", (list(doubt.columns), float(code))),
        doubt.dismissal(mark("No, it is a value")),
    )


def _blanks(doubt: Doubt) -> Problem:
    question = Problem(
        "ask_blanks",
        "{names} is blank throughout the class {name}. Does a blank mean that nothing was found?",
        names=listing(doubt.columns),
        name=brief(doubt.values[0]),
    )
    return question.asking(
        Reply(mark("Yes: use half the least value"), "with_gap_rule", ("half-minimum",)),
        Reply(mark("Yes: use 0"), "with_gap_rule", ("zero",)),
        doubt.dismissal(mark("No, not measured")),
    )


def _spellings(doubt: Doubt) -> Problem:
    """Its values are pairs: a rare spelling, then the usual one."""
    (name,) = doubt.columns
    renamed = dict(zip(doubt.values[::2], doubt.values[1::2]))
    rare, usual = map(brief, doubt.values[:2])
    question = Problem(
        "ask_spellings", "In {name}, is “{rare}” the same as “{usual}”?", name=name, rare=rare, usual=usual
    )
    return question.asking(
        Reply(mark("Yes, merge them"), "with_renamed", (name, renamed)), doubt.dismissal(mark("No, keep them apart"))
    )


# In the order in which they are asked: the answer to one may settle those below it.
QUESTIONS: dict[str, Callable[[Doubt], Problem]] = {
    "turned": _turned,
    "target": _target,
    "gap_code": _gap_code,
    "spellings": _spellings,
    "blanks": _blanks,
}
