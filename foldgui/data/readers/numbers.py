"""Numbers as people write them. Nothing here depends on the machine's locale."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_SPELLINGS = r"na n/a n.a. n.a nan -nan null \n <na> ? - -- --- . .. ... … – — —— / 缺失"
_SPREADSHEET_ERRORS = "#n/a #na #div/0! #value! #ref! #name? #num! #null! #error!"
GAPS = frozenset(["", *_SPELLINGS.split(), *_SPREADSHEET_ERRORS.split()])
ND = frozenset(["nd", "n.d.", "n.d", "n/d"])  # not detected, or no data
_UNDER = [sign + limit for sign in ("<", "< ") for limit in ("lod", "dl", "loq", "mdl")]
UNDETECTED = frozenset(["bdl", "b.d.l.", "bql", "not detected", "未检出", *_UNDER])
# In a column of numbers these are not stray words either; among words they may be classes.
NUMBER_GAPS = GAPS | {"none", "nil", "missing", "unknown", "*", "x", "无", "空", *ND, *UNDETECTED}

_CURRENCY = r"[$€£¥₹₩]|US\$|USD|EUR|GBP|CNY|RMB|CHF"
UNITS = (
    r"[%‰°]|°[CF]|[kcmμunp]?(?:m|g|l|L|s|mol|Hz|Pa|V|W|J)[23]?(?:/[a-zA-Zμ]{1,3}[23]?)?|kcal|cal|min|h|hrs?|"
    r"days?|years?|yrs?|lbs?|oz|ft|in|mi|ppm|ppb|pcs|[kKMG]B|mmHg|bpm|"
    r"万?元|亿元|岁|克|千克|公斤|米|厘米|毫米|公里|分|秒|天|人|个|次|件|度"
)
_WRITTEN = re.compile(
    rf"(?P<limit>[<>≤≥]=?)? ?(?P<open>\()?(?P<sign>[-+])?(?P<before>{_CURRENCY})? ?(?P<inner>-)?"
    rf"(?P<digits>\d[\d.,' ]*?|[.,]\d+)(?P<power>[eE][-+]?\d+)? ?(?P<after>{_CURRENCY}|{UNITS})?"
    r"(?P<close>\))?(?P<minus>-)?",
    re.ASCII,
)


def _written_with(mark: str, group: str) -> re.Pattern[str]:
    """Digits with the decimal `mark`, perhaps grouped: 1,234,567, or 12,34,567 as in India."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:{grouped}|\d*)(?:[{mark}]\d*)?")


_POINT = _written_with(".", ",")
_COMMA = _written_with(",", ".")
_PLAIN = re.compile(r"-?[0-9]{1,20}\.(?:[0-9]{1,2}|[0-9]{4,20})")  # three decimals could be a group of thousands
_INFINITE = re.compile(r"([-+]?)(?:inf|infinity|∞)", re.IGNORECASE)


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; None where it cannot be."""

    point: float | None
    comma: float | None
    limit: str = ""  # "<" or ">"
    unit: str = ""


@lru_cache(maxsize=2**14)
def parse(cell: str) -> Number | None:
    """None if the cell is no number."""
    if _PLAIN.fullmatch(cell):  # most cells, at a third of the cost
        return Number(float(cell), None)
    text = cell.strip() if cell.isascii() else unicodedata.normalize("NFKC", cell).strip()
    text = text.replace("−", "-").replace("–", "-").replace("’", "'")
    if len(text) > 60:
        return None
    if infinite := _INFINITE.fullmatch(text):
        infinity = float(infinite[1] + "inf")
        return Number(infinity, infinity)
    found = _WRITTEN.fullmatch(text)
    if not found or bool(found["open"]) != bool(found["close"]):
        return None
    digits = found["digits"].strip()
    power = found["power"] or ""
    is_negative = found["sign"] == "-" or found["inner"] or found["open"] or found["minus"]  # -5, $-5, (5) or 5-
    sign = -1 if is_negative else 1
    bare = digits.replace("'", "").replace(" ", "")
    point = sign * float(bare.replace(",", "") + power) if _POINT.fullmatch(digits) else None
    comma = sign * float(bare.replace(".", "").replace(",", ".") + power) if _COMMA.fullmatch(digits) else None
    if point is None and comma is None:
        return None
    limit = {"<": "<", "≤": "<", ">": ">", "≥": ">"}[found["limit"][0]] if found["limit"] else ""
    return Number(point, comma, limit, found["before"] or found["after"] or "")


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in NUMBER_GAPS


def decimal_mark(numbers: Iterable[Number | None]) -> str | None:
    """The mark that most of the telling cells use, such as 0,435 or 12.5; None if no cell tells."""
    points = 0
    commas = 0
    for number in numbers:
        if number and number.comma is None:
            points += 1
        elif number and number.point is None:
            commas += 1
    if not points and not commas:
        return None
    return "point" if points >= commas else "comma"
