"""Classes that are written into the rows' names, such as KO in KO_1 or KO1."""

import re
from collections import Counter
from collections.abc import Sequence

from foldgui.base.problem import Problem
from foldgui.base.text import brief
from foldgui.data.column import Column

Part = str | int  # STEM, LETTERS, or the place of a piece: from 0, or from -1 at the end
STEM = "stem"  # all but the number at the end
LETTERS = "letters"  # the first run of them
MOST_PIECES = 6  # that are offered

_SEPARATORS = " \t\u3000_-–.,;:/\\|#()（）"
_PIECE = re.compile(f"[^{re.escape(_SEPARATORS)}]+")
_LETTERS = re.compile(r"[^\W\d_]+")


def part_of(name: str, part: Part) -> str:
    """Or "", if the name has no such part."""
    if part == STEM:
        return name.strip(_SEPARATORS).rstrip("0123456789０１２３４５６７８９").rstrip(_SEPARATORS)
    if part == LETTERS:
        found = _LETTERS.search(name)
        return found[0] if found else ""
    pieces = _PIECE.findall(name)
    return pieces[part] if isinstance(part, int) and -len(pieces) <= part < len(pieces) else ""


def classes_from(names: Column, part: Part) -> Column:
    if part not in (STEM, LETTERS) and type(part) is not int:
        raise Problem("bad_setting", "The part of a name must be “stem”, “letters” or a whole number.")
    names = names.as_kind("category")
    classes = names.renamed({name: part_of(name, part) for name in names.levels})
    if not classes.levels:
        raise Problem("no_such_part", "No name in {name} has such a part.", name=brief(names.name))
    return classes


def parts_offered(names: Sequence[str]) -> list[Part]:
    """Those that give different classes, with the likeliest first."""
    n_pieces = min(max((len(_PIECE.findall(name)) for name in names), default=0), MOST_PIECES)
    parts: list[Part] = [STEM, LETTERS, *range(n_pieces), -1]
    found: dict[tuple[str, ...], Part] = {}
    for part in parts:
        found.setdefault(tuple(part_of(name, part) for name in names), part)
    return [found[classes] for classes in sorted(found, key=_unlikeness) if any(classes)]


def _unlikeness(classes: Sequence[str]) -> tuple[bool, bool, bool]:
    """Classes are several and repeat, leave no row out, and are not the numbers of replicates."""
    sizes = Counter(filter(None, classes))
    return not 1 < len(sizes) <= len(classes) / 2, "" in classes, all(name.isdigit() for name in sizes)
