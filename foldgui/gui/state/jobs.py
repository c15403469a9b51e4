"""The only threading code of the window: work on QThreads, where the newest request for a key wins."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from foldgui.base.problem import Problem, out_of_memory
from foldgui.base.progress import Cancelled, Progress
from foldgui.base.threads import STACK_BYTES, serial_blas

T = TypeVar("T")

GRACE = 0.12  # seconds that a superseded job may go on, or a dragged slider would never show a result
PARTIAL_PAUSE = 0.08  # seconds between partial results, each of which the window must draw
SHOWN_AFTER = 0.25  # seconds; the progress of quicker jobs would only flicker
READING = "reading"  # the key of the jobs whose result changes the open data


@dataclass(frozen=True, kw_only=True)
class Request(Generic[T]):
    """The callbacks run on the window's thread."""

    work: Callable[[Progress], T]
    done: Callable[[T], object]
    failed: Callable[[Problem], object]
    title: str = ""  # without one it shows no progress, and Stop leaves it alone
    partial: Callable[[T], object] | None = None
    live: bool = False  # if it is superseded but quick, deliver it all the same
    patient: bool = False  # wait for the running job instead of cancelling it
    vital: bool = False  # it writes a file, and the window does not close before it ends


class Job(QThread):
    streamed = Signal()

    def __init__(self, key: Hashable, request: Request[Any], parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.key = key
        self.request = request
        self.began = time.monotonic()
        self.deadline = math.inf
        self.dropped = False
        self.fraction = 0.0
        self.unread: list[Any] = []  # the newest partial result, until it is shown
        self.result: Any = None
        self.error: BaseException | None = None
        self._streamed_at = 0.0

    def run(self) -> None:
        try:
            with serial_blas():
                self.result = self.request.work(self._progress)
        except BaseException as error:  # Rust libraries panic with a BaseException
            self.error = error

    def drop(self) -> None:
        self.deadline = 0
        self.dropped = True

    def _progress(self, fraction: float, partial: Any = None, /) -> None:
        now = time.monotonic()
        self.fraction = max(fraction, self.fraction)
        if partial is not None and self.request.partial:
            self.unread[:] = [partial]
            if now - self._streamed_at > PARTIAL_PAUSE:
                self._streamed_at = now
                self.streamed.emit()
        # Once a superseded job has shown something, its grace has served its purpose.
        if now > self.deadline or (self._streamed_at and self.deadline < math.inf):
            raise Cancelled


class Jobs(QObject):
    busy = Signal(str, float)  # the title and fraction of the oldest job; "" when there is none
    crashed = Signal(object)  # an exception that is not a Problem

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.n_vital_failures = 0
        self._running: dict[Hashable, Job] = {}
        self._waiting: dict[Hashable, Request[Any]] = {}
        self._closed = False
        self._n_holds = 0
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._tick)

    @property
    def idle(self) -> bool:
        return not self._running

    @property
    def has_vital(self) -> bool:
        return any(request.vital for request in self._requests().values())

    def has(self, key: Hashable) -> bool:
        return key in self._requests()

    def submit(self, key: Hashable, request: Request[T]) -> None:
        if self._closed:
            return
        job = self._running.get(key)
        if job is None:
            job = self._running[key] = Job(key, request, self)
            job.streamed.connect(self._stream)
            job.finished.connect(self._reap)
            job.start()
            self._timer.start()
            return
        self._waiting[key] = request
        if request.patient or job.request.vital:
            return
        if request.live and job.request.live:
            self.supersede(key)
        else:
            job.drop()

    def supersede(self, key: Hashable) -> None:
        """Newer work for a key will follow, so a live job ends as soon as it has shown something."""
        if (job := self._running.get(key)) and job.request.live:
            job.deadline = min(job.deadline, job.began + GRACE)

    def cancel(self, key: Hashable) -> None:
        """Forget a key's work without a word."""
        self._waiting.pop(key, None)
        if job := self._running.get(key):
            job.drop()

    def stop(self) -> None:
        """The user's Stop, for the work that has a title. Every request is told."""
        for key, request in self._requests().items():
            if request.title:
                self.cancel(key)
                self._fail(request, Problem("stopped", "Stopped before it was finished."))

    @contextmanager
    def holding_data(self) -> Iterator[None]:
        """While the user is asked about the open document, data that arrive must not take its place."""
        self._n_holds += 1
        try:
            yield
        finally:
            self._n_holds -= 1

    def close(self) -> None:
        """Dropping a running QThread aborts the process, so wait for each."""
        self._closed = True
        for key in list(self._running):
            self.cancel(key)
        for job in list(self._running.values()):
            job.wait()
            self._deliver(job)

    def _requests(self) -> dict[Hashable, Request[Any]]:
        return {key: job.request for key, job in self._running.items() if not job.dropped} | self._waiting

    def _stream(self) -> None:
        for job in list(self._running.values()):
            if job.unread and not job.dropped and job.request.partial:
                job.request.partial(job.unread.pop())

    def _tick(self) -> None:
        self._stream()
        if (held := self._running.get(READING)) and held.isFinished():
            self._collect(held)
        slow = [job for job in self._running.values() if time.monotonic() - job.began > SHOWN_AFTER]
        shown = next((job for job in slow if job.request.title and not job.isFinished()), None)
        if shown:
            self.busy.emit(shown.request.title, shown.fraction)
        else:
            self.busy.emit("", 0.0)
        if not self._running:
            self._timer.stop()

    def _reap(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and self._running.get(job.key) is job:
            self._collect(job)

    def _collect(self, job: Job) -> None:
        if job.key != READING or not self._n_holds:
            job.wait()
            self._deliver(job)

    def _deliver(self, job: Job) -> None:
        del self._running[job.key]
        request = job.request
        result = job.result
        error = job.error
        job.result = job.error = None
        job.deleteLater()
        waiting = self._waiting.pop(job.key, None)
        if waiting is not None:
            self.submit(job.key, waiting)
        if isinstance(error, MemoryError):
            error = out_of_memory()
        elif error is not None and not isinstance(error, Cancelled | Problem):
            self.crashed.emit(error)
            error = Problem("unexpected", "Something went wrong here. Try other settings or data.")
        if job.dropped:
            return
        if error is None:
            request.done(result)
        elif isinstance(error, Problem):
            if waiting is None or request.vital:
                self._fail(request, error)
        elif job.unread and request.partial:
            request.partial(job.unread.pop())

    def _fail(self, request: Request[Any], problem: Problem) -> None:
        self.n_vital_failures += request.vital
        request.failed(problem)
