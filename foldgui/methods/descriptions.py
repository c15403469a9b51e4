"""A group in plain words, from its effect sizes against the rest."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from foldgui.base.text import brief, mark, tr
from foldgui.data.column import Column

NOTABLE = 0.5  # Cohen's medium effect; a smaller one is no part of a description
MOST_TRAITS = 3  # as a description must be read at a glance
HIGH = mark("high in {names}")
LOW = mark("low in {names}")
OFTEN = mark("more often {names}")


class Trait(NamedTuple):
    phrase: str  # HIGH, LOW or OFTEN
    name: str


def traits_of(effects: np.ndarray, features: Sequence[Column], starts: np.ndarray) -> list[Trait]:
    """The strongest first. `effects` is (columns,), and `starts` (features + 1,) has each feature's first column.

    A category is told by the level that the group has more of.
    """
    effects = np.nan_to_num(effects)
    peaks = np.maximum.reduceat(effects, starts[:-1])
    traits = []
    for index in np.argsort(-np.abs(peaks), kind="stable")[:MOST_TRAITS]:
        feature = features[index]
        if abs(peaks[index]) < NOTABLE:
            break
        if feature.levels:
            level = feature.levels[effects[starts[index] : starts[index + 1]].argmax()]
            traits.append(Trait(OFTEN, f"{feature.name}={level}"))
        else:
            traits.append(Trait(HIGH if peaks[index] > 0 else LOW, feature.name))
    return traits


def described(traits: Sequence[Trait]) -> str:
    """Such as "high in a and b, low in c"."""
    named = {phrase: [trait.name for trait in traits if trait.phrase == phrase] for phrase in (HIGH, LOW, OFTEN)}
    phrases = [tr(phrase, names=joined(names)) for phrase, names in named.items() if names]
    if not phrases:
        return tr("much like the rest")
    return reduce(lambda first, second: tr("{first}, {second}", first=first, second=second), phrases)


def joined(names: Iterable[str]) -> str:
    """One name or more, such as "a, b and c"."""
    *first, last = map(brief, names)
    return tr("{names} and {last}", names=tr(", ").join(first), last=last) if first else last
