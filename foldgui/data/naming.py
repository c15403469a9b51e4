"""Finding a table's columns in a second table that spells their names a little differently."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

_BARE_UNIT = (
    r"%|wt ?%|°[CF]?|pp[mbt]|cm-1|[kmμun]?(?:g|mol)/\w{1,3}|[kcmμun]m|[kmμun]g|m[lL]|[mμun]M"  # without brackets
)
_UNIT = re.compile(
    r"(?P<name>.+?)(?: ?[(\[](?P<bracketed>[^()\[\]]*(?:[^\W\d]|[%‰°$€£¥])[^()\[\]]*)[)\]]|"
    rf"(?:(?:, ?| ?/ ?|[ _])|(?<=\d)(?=nm|cm))(?P<bare>{_BARE_UNIT}))"
)
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


class _Name(NamedTuple):
    stem: str
    unit: str


def _split(name: str) -> _Name:
    name = unicodedata.normalize("NFKC", name)
    found = _UNIT.fullmatch(name)
    unit = (found["bracketed"] or found["bare"]) if found else ""
    stem = found["name"] if found else name
    if _NUMBER.fullmatch(stem):
        return _Name(repr(float(stem.replace(",", "."))), unit)
    return _Name(re.sub(r"[ _.]+", " ", stem).strip().casefold(), unit.replace(" ", ""))


def _by_stem(names: Iterable[str]) -> dict[str, list[tuple[str, str]]]:
    found = defaultdict(list)
    for name in names:
        stem, unit = _split(name)
        found[stem].append((name, unit))
    return found


def respellings(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """Our name for each of theirs that differs only in case, spacing, or a unit that one side leaves out.

    Two different units never match, and nor does a name that could be either of two.
    """
    missing = _by_stem(set(ours) - set(theirs))
    spare = _by_stem(set(theirs) - set(ours)) if missing else {}
    found = {}
    for stem, wanted in missing.items():
        if len(wanted) == len(spare.get(stem, ())) == 1:
            ((name, unit),) = wanted
            ((other, other_unit),) = spare[stem]
            if unit == other_unit or not (unit and other_unit):
                found[other] = name
    return {name: found[name] for name in theirs if name in found}
