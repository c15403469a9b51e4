"""The kinds of one thing, such as the folds, by name."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Generic, TypeVar

from foldgui.base.problem import Problem
from foldgui.base.text import listing


class Named:
    name: ClassVar[str]  # in scripts, projects and labs
    title: ClassVar[str]  # in menus; marked for translation


T = TypeVar("T", bound=Named)
K = TypeVar("K", bound=type[Named])


class Registry(Mapping[str, str], Generic[T]):
    """As a mapping it gives each name's title, so as a setting's `choices` it puts a new kind in every menu."""

    def __init__(self) -> None:
        self._kinds: dict[str, type[T]] = {}

    def add(self, kind: K) -> K:
        """A decorator for the class."""
        self._kinds[kind.name] = kind  # type: ignore[assignment]
        return kind

    def kind(self, name: str) -> type[T]:
        if name not in self._kinds:
            raise Problem("bad_setting", "“{name}” is not one of {names}.", name=name, names=listing(self, 20))
        return self._kinds[name]

    def kinds(self) -> list[type[T]]:
        return list(self._kinds.values())

    def __getitem__(self, name: str) -> str:
        return self._kinds[name].title

    def __iter__(self) -> Iterator[str]:
        return iter(self._kinds)

    def __len__(self) -> int:
        return len(self._kinds)


class Choices(Mapping[str, str]):
    """Several mappings of titles, one after another. It follows a registry that grows later."""

    def __init__(self, *parts: Mapping[str, str]) -> None:
        self._parts = parts

    def __getitem__(self, name: str) -> str:
        for part in self._parts:
            if name in part:
                return part[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for part in self._parts for name in part)

    def __len__(self) -> int:
        return sum(map(len, self._parts))
