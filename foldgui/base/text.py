"""Translatable text without Qt. Every string that users see goes through `tr`."""

from collections.abc import Callable, Iterable
from string import Formatter
from typing import Any

_translate: Callable[[str], str] = str


class _Plurals(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            one, many = format_spec.split("|")
            return one if value == 1 else many
        return format(value, format_spec)


def set_translator(translate: Callable[[str], str]) -> None:
    """Look up all text with `translate` from now on."""
    global _translate
    _translate = translate


def tr(source: str, /, **values: object) -> str:
    """Translate `source` and fill its fields. `{n:row|rows}` picks a word by the number `n`."""
    return _Plurals().format(_translate(source), **values)


def mark(source: str) -> str:
    """Mark text that is declared now and passed to `tr` when it is shown."""
    return source


def brief(text: str, most: int = 40) -> str:
    """Users' text on one line, short enough to quote in a message."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def listing(names: Iterable[object], most: int = 4) -> str:
    """The first few of `names`, and how many more there are."""
    items = list(names)
    shown = tr(", ").join(brief(str(name)) for name in items[:most])
    return shown if len(items) <= most else tr("{names} and {n:,} more", names=shown, n=len(items) - most)


def sentences(*parts: object) -> str:
    """Sentences in a row. Chinese ones take no space between them."""
    return " ".join(filter(None, (str(part).strip() for part in parts))).replace("。 ", "。")
