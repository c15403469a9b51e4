"""Blocks of work on every core.

Each block runs serial code that releases the GIL. numba's own `parallel=True` is no option: on its
workqueue layer it aborts the process when two threads call it.
"""

import os
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

from foldgui.base.progress import Cancelled, Progress, silent

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_worker = threading.local()
_lock = threading.Lock()
_users = 0
_held = ExitStack()


_idle: defaultdict[int, list[ThreadPoolExecutor]] = defaultdict(list)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


@contextmanager
def _borrowed(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A pool for one job alone. Pools are kept: new threads share one core for their first milliseconds."""
    try:
        pool = _idle[threads].pop()
    except IndexError:
        pool = ThreadPoolExecutor(threads, "foldgui")
    try:
        yield pool
    finally:
        _idle[threads].append(pool)


@cache
def _blas(with_scipy: bool) -> Any:
    """scipy brings a BLAS of its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread a call. The limit is global, so overlapping jobs share it.

    BLAS threads wait by spinning. One threaded call thus takes a core from the blocks that follow it, and
    solvers that make many small calls are twenty times slower while another program holds a core.
    """
    global _users
    with _lock:
        if _users == 0:
            # threadpoolctl lets only the thread that set a limit lift it, and the last job out is seldom the first in.
            holder = _held.enter_context(_borrowed(1))
            limit = holder.submit(_blas("scipy.linalg" in sys.modules).limit, limits=1).result()
            _held.callback(lambda: holder.submit(limit.restore_original_limits).result())
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _held.close()


def spans(total: int, size: int) -> list[slice]:
    """`range(total)` cut into slices of at most `size`."""
    size = max(size, 1)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def row_spans(shape: tuple[int, ...], cells: int = 1 << 18) -> list[slice]:
    """The rows of a matrix in blocks that stay in the cache."""
    return spans(shape[0], cells // max(shape[1], 1))


def in_worker() -> bool:
    """Whether this thread runs a block for `in_parallel`."""
    return hasattr(_worker, "abandoned")


def checkpoint(fraction: float = 0.0, partial: Any = None, /) -> None:
    """The progress of a long block: it raises once nobody waits for the block any more."""
    if in_worker() and _worker.abandoned.is_set():
        raise Cancelled


def block_progress(progress: Progress) -> Progress:
    """What a block should report to: `progress` itself if the block runs alone, on the caller's thread."""
    return checkpoint if in_worker() else progress


def in_turn(work: Callable[[T], R], items: Sequence[T], progress: Progress = silent) -> Iterator[R]:
    """`work` of each item, on the caller's thread."""
    for done, item in enumerate(items):
        checkpoint()
        progress(done / len(items), None)
        yield work(item)


def in_parallel(work: Callable[[T], R], items: Sequence[T], progress: Progress = silent) -> Iterator[R]:
    """`work` of each item, in order. Only a few results wait at a time, so memory stays bounded.

    Inside another block it runs serially, so the outermost loop gets the cores.
    """
    if len(items) <= 1 or in_worker():
        yield from in_turn(work, items, progress)
        return
    waiting: deque[Future[R]] = deque()
    abandoned = threading.Event()

    def block(item: T) -> R:
        _worker.abandoned = abandoned
        checkpoint()
        return work(item)

    with serial_blas(), _borrowed(CORES) as pool:
        try:
            for done in range(len(items)):
                for item in items[done + len(waiting) : done + 2 * CORES]:
                    waiting.append(pool.submit(block, item))
                progress(done / len(items), None)
                while not wait([waiting[0]], timeout=0.01).done:
                    progress(done / len(items), None)
                yield waiting.popleft().result()
        finally:
            abandoned.set()
            wait(waiting)


def for_each(work: Callable[[T], object], items: Sequence[T], progress: Progress = silent) -> None:
    """Run `work`, which stores its own results, on every item."""
    deque(in_parallel(work, items, progress), maxlen=0)
