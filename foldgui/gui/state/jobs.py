"""The only threading code of the window: work on QThreads, where the newest request for a key wins."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from foldgui.base.problem import Problem
from foldgui.base.progress import Cancelled, Progress
from foldgui.base.threads import serial_blas

GRACE = 0.12  # seconds that a superseded job may go on, or a dragged slider would never show a result
PARTIAL_PAUSE = 0.08


@dataclass(frozen=True)
class Request:
    """The callbacks run on the window's thread."""

    title: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Problem], None]
    partial: Callable[[Any], None] | None = None
    live: bool = False  # if it is superseded but quick, deliver it all the same
    patient: bool = False  # wait for the running job instead of cancelling it
    vital: bool = False  # it finishes even if the window closes


class Job(QThread):
    streamed = Signal()

    def __init__(self, key: Hashable, request: Request, parent: QObject) -> None:
        super().__init__(parent)
        self.key, self.request, self.began = key, request, time.monotonic()
        self.deadline, self.dropped = float("inf"), False
        self.fraction, self.unread, self._streamed_at = 0.0, list[Any](), 0.0
        self.result: Any = None
        self.error: BaseException | None = None

    def run(self) -> None:
        try:
            with serial_blas():
                self.result = self.request.work(self._progress)
        except BaseException as error:  # Rust libraries panic with a BaseException
            self.error = error

    def _progress(self, fraction: float, partial: Any = None, /) -> None:
        now, self.fraction = time.monotonic(), max(fraction, self.fraction)
        if partial is not None and self.request.partial:
            self.unread[:] = [partial]
            if now - self._streamed_at > PARTIAL_PAUSE:
                self._streamed_at = now
                self.streamed.emit()
        # Once a superseded job has shown something, its grace has served its purpose.
        if now > self.deadline or (self._streamed_at and self.deadline < float("inf")):
            raise Cancelled


class Jobs(QObject):
    busy = Signal(str, float)  # the title and fraction of the oldest job; "" when there is none
    crashed = Signal(object)  # an exception that is not a Problem

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: dict[Hashable, Job] = {}
        self._waiting: dict[Hashable, Request] = {}
        self._closed = False
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._tick)

    @property
    def idle(self) -> bool:
        return not self._running

    def has(self, key: Hashable) -> bool:
        return key in self._waiting or (key in self._running and not self._running[key].dropped)

    def submit(self, key: Hashable, request: Request) -> None:
        if self._closed:
            return
        if (job := self._running.get(key)) is None:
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
            job.deadline = min(job.deadline, job.began + GRACE)
        else:
            job.deadline, job.dropped = 0, True

    def cancel(self, key: Hashable) -> None:
        """Forget a key's work without a word."""
        self._waiting.pop(key, None)
        if job := self._running.get(key):
            job.deadline, job.dropped = 0, True

    def stop(self) -> None:
        """The user's Stop, for the work that has a title. Every request is told."""
        requests = {key: job.request for key, job in self._running.items() if not job.dropped} | self._waiting
        for key, request in requests.items():
            if request.title:
                self.cancel(key)
                request.failed(Problem("stopped", "Stopped before it was finished."))

    def finish_vital(self) -> None:
        """Block until work such as saving is done and delivered."""
        while job := next((job for job in self._running.values() if job.request.vital), None):
            job.wait()
            self._deliver(job)

    def close(self) -> None:
        """Dropping a running QThread aborts the process, so wait for each."""
        self.finish_vital()
        self._closed = True
        for key in list(self._running):
            self.cancel(key)
        for job in list(self._running.values()):
            job.wait()
            self._deliver(job)

    def _stream(self) -> None:
        for job in list(self._running.values()):
            if job.unread and not job.dropped and job.request.partial:
                job.request.partial(job.unread.pop())

    def _tick(self) -> None:
        self._stream()
        shown = [job for job in self._running.values() if job.request.title and time.monotonic() - job.began > 0.25]
        self.busy.emit(*((shown[0].request.title, shown[0].fraction) if shown else ("", 0.0)))
        if not self._running:
            self._timer.stop()

    def _reap(self) -> None:
        if isinstance(job := self.sender(), Job) and self._running.get(job.key) is job:
            job.wait()
            self._deliver(job)

    def _deliver(self, job: Job) -> None:
        del self._running[job.key]
        request, result, error, unread = job.request, job.result, job.error, job.unread
        job.result = job.error = None
        job.deleteLater()
        if (waiting := self._waiting.pop(job.key, None)) is not None:
            self.submit(job.key, waiting)
        if error is not None and not isinstance(error, Cancelled | Problem | MemoryError):
            self.crashed.emit(error)
            error = Problem("unexpected", "Something went wrong here. Try other settings or data.")
        if job.dropped:
            return
        if isinstance(error, MemoryError):
            error = Problem("no_memory", "There is not enough memory for this. Try fewer rows or columns.")
        if error is None:
            request.done(result)
        elif isinstance(error, Problem):
            if waiting is None:
                request.failed(error)
        elif unread and request.partial:
            request.partial(unread.pop())
