"""One run for everyone who asks for the same result: a panel, a lab's checker and the report."""

import threading
from collections.abc import Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result
from foldgui.base.language import language
from foldgui.base.progress import Progress, silent, stage
from foldgui.data.dataset import Dataset

R = TypeVar("R", bound=Result)

_PAUSE = 0.02  # seconds between two chances to stop, while another thread does the work

_lock = threading.Lock()
_results: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()  # each lives while somebody holds it


class _Run:
    """One that is under way."""

    def __init__(self) -> None:
        self.fraction = 0.0
        self.partial: Any = None
        self.result: Any = None  # held for those who wait
        self.ended = threading.Event()


_runs: dict[Hashable, _Run] = {}


def shared_run(analysis: Analysis[R], data: Dataset | None, progress: Progress = silent) -> tuple[R, Result]:
    """`analysis.run(data)`; and the result of its basis, which is shared for as long as somebody holds that."""
    basis = shared_result(analysis.basis(), data, stage(progress, 0, 0.9))
    return analysis.read(basis, stage(progress, 0.9, 1)), basis


def shared_result(analysis: Analysis[R], data: Dataset | None, progress: Progress = silent) -> R:
    """`analysis.run(data)`, unless that result is still held somewhere or another thread is working on it.

    If the other thread gives up, this one starts the work again.
    """
    key = (analysis, data, language())  # notes hold translated words
    while True:
        with _lock:
            if (result := _results.get(key)) is not None:
                return result
            run = _runs.get(key)
            if run is None:
                run = _runs[key] = _Run()
                break
        while not run.ended.wait(_PAUSE):
            progress(run.fraction, run.partial)

    def report(fraction: float, partial: Any = None, /) -> None:
        run.fraction = fraction
        run.partial = run.partial if partial is None else partial
        progress(fraction, partial)

    try:
        run.result = _results[key] = analysis.run(data, report)
        return run.result
    finally:
        with _lock:
            del _runs[key]
        run.ended.set()
