"""The one kind of message: raised when work cannot go on, carried in `notes` when it can."""

from typing import Any, NamedTuple

from foldgui.base.text import brief, tr


class Reply(NamedTuple):
    """What one click can do about a message: a method of `Dataset`, with its arguments."""

    label: str  # marked for translation; it may hold {name}
    edit: str
    arguments: tuple[Any, ...]
    name: str = ""

    def __str__(self) -> str:
        return tr(self.label, name=brief(self.name, 24))


class Problem(Exception):
    """A named, translatable message. Programs test `name`; people read `str(problem)`."""

    def __init__(self, name: str, source: str, /, **values: object) -> None:
        super().__init__(name, source)
        self.name = name
        self.source = source
        self.values = values
        self.replies: tuple[Reply, ...] = ()
        self.is_question = False

    def offering(self, *replies: Reply) -> "Problem":
        self.replies = replies
        return self

    def asking(self, *replies: Reply) -> "Problem":
        """A question stands above the picture until it is answered."""
        self.is_question = True
        return self.offering(*replies)

    def __str__(self) -> str:
        return tr(self.source, **self.values)


Notes = tuple[Problem, ...]


def out_of_memory() -> Problem:
    return Problem("no_memory", "There is not enough memory for this. Try fewer rows or columns.")
