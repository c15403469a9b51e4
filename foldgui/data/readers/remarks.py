"""What there is to say about the cells of a file, gathered into one note for each kind of remark."""

from dataclasses import dataclass

from foldgui.base.problem import Problem
from foldgui.base.text import brief, listing

_WORDINGS = {
    problem.name: problem
    for problem in (
        Problem("stray_text", "In {names}, {n:,} {n:cell|cells} such as “{example}” held no number and became gaps."),
        Problem(
            "below_limit",
            "In {names}, {n:,} {n:value|values} such as “{example}” lay below a limit. Import options says what "
            "stands in for them; by default, half the limit.",
        ),
        Problem(
            "undetected",
            "In {names}, {n:,} {n:cell|cells} such as “{example}” lay below a limit, taken to be the column's least "
            "number. Import options says what stands in for them; by default, half the limit.",
        ),
        Problem(
            "nd_as_gap", "In {names}, {n:,} {n:cell|cells} such as “{example}” became gaps, as if it meant no data."
        ),
        Problem("above_limit", "In {names}, {n:,} {n:value|values} such as “{example}” were read as the limit."),
        Problem("units", "In {names}, a unit such as “{example}” was dropped from the numbers."),
        Problem("mixed_units", "{names} mixes units ({example}), so it was read as text."),
        Problem(
            "ambiguous_number",
            "In {names}, the mark could be a decimal mark or group thousands. It was read as in {example}; "
            "set the decimal mark in Import options if that is wrong.",
        ),
        Problem(
            "case_twins",
            "In {names}, some names differ only in case ({example}). They were kept apart; "
            "Import options can merge them.",
        ),
    )
}


@dataclass(frozen=True)
class _Remark:
    column: str
    example: str
    cells: int


class Remarks:
    def __init__(self) -> None:
        self._by_kind: dict[str, list[_Remark]] = {}

    def add(self, kind: str, column: str, example: str, cells: int = 1) -> None:
        self._by_kind.setdefault(kind, []).append(_Remark(column, example, cells))

    def notes(self) -> list[Problem]:
        return [
            Problem(
                kind,
                _WORDINGS[kind].source,
                names=listing(remark.column for remark in remarks),
                example=brief(remarks[0].example),
                n=sum(remark.cells for remark in remarks),
            )
            for kind, remarks in self._by_kind.items()
        ]
