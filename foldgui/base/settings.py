"""Settings declared once. Forms and command-line flags are both built from the declaration."""

import math
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from functools import cache
from inspect import get_annotations
from numbers import Integral, Real
from typing import Any, TypeVar, get_args, get_type_hints

from foldgui.base.problem import Problem
from foldgui.base.text import mark, tr

S = TypeVar("S", bound="Settings")


@dataclass(frozen=True)
class Spec:
    """What there is to know about one setting."""

    label: str
    help: str
    low: float = -math.inf
    high: float = math.inf
    choices: Mapping[Any, str] | None = None  # each allowed value and its label
    slider: tuple[float, float] | None = None  # the part of the range that a slider covers
    log: bool = False  # steps multiply instead of add
    unset: str = mark("Automatic")  # the label of None, where None is allowed
    when: Callable[[Any], bool] | None = None  # whether it matters, given the other settings
    offer: Callable[[Any], Mapping[str, str]] | None = None  # choices that depend on the open data set
    needs: Callable[[Any], bool] | None = None  # whether it matters, given the open data set
    play: bool = False  # a step in time, with buttons to play through it
    readout: bool = False  # it only says how the result is read, so moving it repeats no dear work
    resets: tuple[str, ...] = ()  # what would overrule it, and is therefore unset when the user changes it
    former: str = ""  # the setting that takes its last value when the user changes it
    # The rest is read from the dataclass field.
    name: str = ""
    kind: type = str
    optional: bool = False
    default: Any = None

    def worded(self, value: Any) -> str:
        if value is None:
            return tr(self.unset)
        if self.choices:
            return tr(self.choices[value])
        if self.kind is bool:
            return tr("Yes") if value else tr("No")
        return format(value, ".6g") if self.kind is float else str(value)

    def checked(self, value: Any, known_as: str = "") -> Any:
        """`value` as a plain Python value, or a Problem that says what is allowed."""
        if value is None and self.optional:
            return None
        if self.choices is not None:
            if isinstance(value, self.kind) and value in self.choices:
                return value
            allowed = tr("one of {choices}", choices=", ".join(map(str, self.choices)))
        elif self.kind in (int, float):
            number = isinstance(value, Integral if self.kind is int else Real) and not isinstance(value, bool)
            if number and self.low <= value <= self.high:
                return self.kind(value)
            span = {"low": self.low, "high": self.high}
            if self.kind is int:
                allowed = tr("a whole number from {low:,} to {high:,}", **span)
            else:
                allowed = tr("a number from {low:g} to {high:g}", **span)
        elif self.kind is str:
            return str(value)
        elif value in (True, False):
            return bool(value)
        else:
            allowed = tr("True or False")
        raise Problem(
            "bad_setting",
            "The setting {name} must be {allowed}, not {value!r}.",
            name=known_as or self.name,
            allowed=allowed,
            value=value,
        )


def setting(default: Any, label: str, help: str, **details: Any) -> Any:
    """Declare a dataclass field as a setting. `details` are fields of `Spec`."""
    return field(default=default, metadata={"spec": Spec(label, help, **details)})


def seed_setting(resets: tuple[str, ...] = ()) -> Any:
    return setting(
        0,
        mark("Seed"),
        mark("The same seed always gives the same random draws."),
        low=0,
        high=2**31 - 1,
        resets=resets,
    )


def specs(settings: type) -> dict[str, Spec]:
    """The declared settings of a class, its own before those that it inherits."""
    return _specs(settings)


@cache
def _specs(settings: Any) -> dict[str, Spec]:
    hints = get_type_hints(settings)
    found = {}

    def depth(item: Field[Any]) -> int:
        return next(index for index, base in enumerate(settings.__mro__) if item.name in get_annotations(base))

    for item in sorted(fields(settings), key=depth):
        if "spec" in item.metadata:
            kinds = get_args(hints[item.name]) or (hints[item.name],)
            found[item.name] = replace(
                item.metadata["spec"],
                name=item.name,
                kind=kinds[0],
                optional=type(None) in kinds,
                default=item.default,
            )
    return found


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A frozen group of settings, checked when it is made."""

    def __post_init__(self) -> None:
        for name, spec in specs(type(self)).items():
            object.__setattr__(self, name, spec.checked(getattr(self, name)))

    def values(self) -> dict[str, Any]:
        """Every field, such that `type(self)(**values)` gives these settings again."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def as_kind(self, kind: type[S], **changes: Any) -> S:
        """Settings of another class, with the fields that the two share, and then `changes`."""
        return taken_from(self.values() | changes, kind)

    def changed(self) -> dict[str, Any]:
        """The fields that are not at their defaults."""
        return {
            item.name: getattr(self, item.name) for item in fields(self) if getattr(self, item.name) != item.default
        }

    def described(self) -> list[tuple[str, str]]:
        """The label and the value of each setting that matters, in words."""
        return [
            (tr(spec.label), spec.worded(getattr(self, name)))
            for name, spec in specs(type(self)).items()
            if (spec.when is None or spec.when(self)) and not (spec.readout and getattr(self, name) == spec.default)
        ]


def taken_from(values: Mapping[str, Any], kind: type[S]) -> S:
    """Settings from those of `values` that the class has."""
    return kind(**{item.name: values[item.name] for item in fields(kind) if item.name in values})
