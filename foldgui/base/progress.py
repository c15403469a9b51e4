"""How long work reports on itself and learns that it should stop."""

from typing import Any, Protocol


class Cancelled(Exception):
    """Raised by a progress callable to end the work that called it."""


class Progress(Protocol):
    """Takes the fraction done and perhaps a partial result. Raises to cancel."""

    def __call__(self, fraction: float, partial: Any = None, /) -> None: ...


def silent(fraction: float, partial: Any = None, /) -> None:
    """The progress of work that nobody watches."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that fills `start` to `end` of the whole. Its partial results stay inside."""

    def report(fraction: float, partial: Any = None, /) -> None:
        progress(start + (end - start) * fraction, None)

    return report
