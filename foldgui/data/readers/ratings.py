"""Whether the labels of a code are the steps of a scale, such as 1 never ... 5 always."""

import re

_NO_ANSWER = re.compile(
    r"\b(?:do(?:n.?t| not) know|can.?t (?:say|choose)|no answer|not (?:applicable|answered|asked)|refus\w+|missing"
    r"|n/?a|dk)\b|不知道|不适用|不適用|拒绝|拒絕|缺失|未回答",
    re.IGNORECASE,
)
_DEGREE = re.compile(
    r"\b(?:(?:dis)?agree|(?:dis|un)?satisfied|(?:un)?likely|(?:un)?important|never|rarely|seldom|sometimes|often|always"
    r"|very|strongly|somewhat|slightly|extremely|moderate(?:ly)?|not at all|a little|a lot|neutral|poor|fair|good"
    r"|excellent|low|medium|high|mild|severe)\b|^\d+$"
    r"|同意|[满滿]意|符合|重要|非常|比[较較]|一般|[从從]不|偶[尔爾]|有[时時]|[经經]常|[总總]是|很|完全",
    re.IGNORECASE,
)
_STEPS = range(3, 12)  # from low, medium, high to 0 ... 10
_FEWEST_IN_BATTERY = 3  # two variables often share names, as father's and mother's trade do


def non_answers(labels: dict[float, str]) -> list[float]:
    """The codes of "don't know" and the like."""
    return [code for code, label in labels.items() if _NO_ANSWER.search(label)]


def is_scale(labels: dict[float, str], sharers: int) -> bool:
    """Its codes count up, and are worded as degrees or label a battery of questions: `sharers` in all."""
    codes = sorted(set(labels) - set(non_answers(labels)))
    if len(codes) not in _STEPS or codes != [codes[0] + step for step in range(len(codes))]:
        return False
    degrees = sum(_DEGREE.search(labels[code]) is not None for code in codes)
    return 2 * degrees > len(codes) or (sharers >= _FEWEST_IN_BATTERY and len(codes) > _STEPS.start)
