"""The choices that outlive a run. The file may be cut off or edited by hand, so a bad value is dropped on reading."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QByteArray, QSettings

from foldgui.base.language import LANGUAGES
from foldgui.base.places import writable_folder
from foldgui.base.problem import Problem
from foldgui.gui.figure.export import Paper

T = TypeVar("T")

THEMES = ("system", "light", "dark")


class Preference(Generic[T]):
    """`read` turns what is stored into a value, or raises; `write` does the reverse."""

    def __init__(self, key: str, default: T, read: Callable[[Any], T], write: Callable[[T], object] = str) -> None:
        self._key = key
        self._default = default
        self._read = read
        self._write = write

    def get(self) -> T:
        stored = _file()
        if not stored.contains(self._key):
            return self._default
        try:
            return self._read(stored.value(self._key))
        except (TypeError, ValueError, RuntimeError, Problem):
            stored.remove(self._key)
            return self._default

    def set(self, value: T) -> None:
        _file().setValue(self._key, self._write(value))


def _file() -> QSettings:
    return QSettings(str(writable_folder("settings") / "foldgui.ini"), QSettings.Format.IniFormat)


def _of_type(kind: type[T], stored: object) -> T:
    if not isinstance(stored, kind):
        raise TypeError(stored)
    return stored


def _text(stored: object) -> str:
    return _of_type(str, stored)


def _one_of(choices: Collection[str], stored: object) -> str:
    if _text(stored) not in choices:
        raise ValueError(stored)
    return str(stored)


def _flag(stored: object) -> bool:
    """An INI file gives booleans back as text."""
    return _one_of(("true", "false"), str(stored).lower()) == "true"


def _paths(stored: object) -> tuple[Path, ...]:
    return tuple(map(Path, _of_type(list, json.loads(_text(stored)))))


LANGUAGE = Preference("language", "", lambda stored: _one_of(LANGUAGES, stored))  # "" follows the system
THEME = Preference("theme", "system", lambda stored: _one_of(THEMES, stored))
PROJECTOR = Preference("projector", False, _flag, bool)
WELCOMED = Preference("welcomed", False, _flag, bool)
FOLDER = Preference("folder", "", _text)  # of the last file dialog
LAYOUT = Preference("layout", "", _text)
GEOMETRY = Preference("geometry", QByteArray(), lambda stored: _of_type(QByteArray, stored), QByteArray)
RECENT = Preference[tuple[Path, ...]]("recent", (), _paths, lambda paths: json.dumps(list(map(str, paths))))
PAPER = Preference(
    "paper", Paper(), lambda stored: Paper(**json.loads(_text(stored))), lambda paper: json.dumps(paper.values())
)
