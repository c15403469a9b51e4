"""Blocks of work on every core.

Each block runs serial code that releases the GIL. numba's own `parallel=True` is no option: on its
workqueue layer it aborts the process when two threads call it.
"""

import os
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

from foldgui.base.progress import Cancelled, Progress, silent

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# numba's compiler recurses deeply, and runs on whichever thread first calls a loop. This is twice the usual
# stack of a main thread on Linux.
STACK_BYTES = 16 * 2**20

_worker = threading.local()  # has `abandoned`, an event, on the threads that run blocks

_lock = threading.Lock()  # guards the next two
_users = 0  # jobs inside `serial_blas`
_held = ExitStack()  # what the last of them undoes

_stack_size_lock = threading.Lock()
_idle: defaultdict[int, list[ThreadPoolExecutor]] = defaultdict(list)  # pools, by their number of threads
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def _new_pool(threads: int) -> ThreadPoolExecutor:
    """A pool whose threads have all started. The stack size is a global setting, so it is put back at once."""
    pool = ThreadPoolExecutor(threads, "foldgui")
    all_started = threading.Event()
    with _stack_size_lock:
        previous_size = threading.stack_size(STACK_BYTES)
        try:
            for _ in range(threads):
                pool.submit(all_started.wait)  # a pool starts another thread only while the others are busy
        finally:
            all_started.set()
            threading.stack_size(previous_size)
    return pool


@contextmanager
def _borrowed(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A pool for one job alone. Pools are kept: new threads share one core for their first milliseconds."""
    try:
        pool = _idle[threads].pop()
    except IndexError:
        pool = _new_pool(threads)
    try:
        yield pool
    finally:
        _idle[threads].append(pool)


@cache
def _blas(with_scipy: bool) -> Any:
    """The BLAS libraries that are loaded. `with_scipy` only keys the cache: scipy brings a BLAS of its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _blas_limit() -> Iterator[None]:
    """A limit of one thread, which any thread may leave: the last job out is seldom the first in.

    threadpoolctl ignores all threads but the one that set a limit, until that one calls the limit's `__exit__`.
    So a thread of its own enters and leaves it.
    """
    blas = _blas("scipy.linalg" in sys.modules)
    limit = ExitStack()
    with _borrowed(1) as holder:
        try:
            holder.submit(lambda: limit.enter_context(blas.limit(limits=1))).result()
            yield
        finally:
            holder.submit(limit.close).result()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread a call. The limit is global, so overlapping jobs share it.

    BLAS threads wait by spinning. One threaded call thus takes a core from the blocks that follow it, and
    solvers that make many small calls are twenty times slower while another program holds a core.
    """
    global _users
    with _lock:
        if _users == 0:
            _held.enter_context(_blas_limit())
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


def ceil_div(count: int, size: int) -> int:
    """How many parts of `size` it takes to hold `count`."""
    return (count + size - 1) // size


def row_spans(shape: tuple[int, ...], cells: int = 1 << 18) -> list[slice]:
    """The rows of a matrix in blocks of about so many cells: by default 2 MB of float64, to stay in the cache."""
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


def in_parallel(work: Callable[[T], R], items: Sequence[T], progress: Progress = silent) -> Generator[R, None, None]:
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
                while not wait([waiting[0]], timeout=0.01).done:  # `progress` is where Stop is heard
                    progress(done / len(items), None)
                yield waiting.popleft().result()
        finally:
            abandoned.set()
            wait(waiting)


def for_each(work: Callable[[T], object], items: Sequence[T], progress: Progress = silent) -> None:
    """Run `work`, which stores its own results, on every item."""
    for _ in in_parallel(work, items, progress):
        pass
