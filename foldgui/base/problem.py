"""The one kind of message: raised when work cannot go on, carried in `notes` when it can."""

from foldgui.base.text import tr


class Problem(Exception):
    """A named, translatable message. Programs test `name`; people read `str(problem)`."""

    def __init__(self, name: str, source: str, /, **values: object) -> None:
        super().__init__(name, source)
        self.name = name
        self.source = source
        self.values = values

    def __str__(self) -> str:
        return tr(self.source, **self.values)


Notes = tuple[Problem, ...]


def out_of_memory() -> Problem:
    return Problem("no_memory", "There is not enough memory for this. Try fewer rows or columns.")
