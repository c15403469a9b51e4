"""How much more memory this process can have."""

import ctypes
import math
import sys
from contextlib import suppress
from pathlib import Path

from foldgui.base.threads import CORES

# Address space that a read reserves and hardly uses: each worker's stack (8 MB) and BLAS buffer (32 MB), and the
# buffer of the thread that reads. OpenBLAS ends the process if it cannot have its buffer.
_RESERVED_ADDRESSES = (64 + 40 * CORES) * 2**20
_GROUPS = Path("/sys/fs/cgroup")
_OWN_GROUP = Path("/proc/self/cgroup")
_M_ARENA_MAX = -8  # from glibc's malloc.h


def free_bytes() -> int:
    """The least that the machine, the process's limits and its control groups leave."""
    return int(max(min(_free_in_machine(), free_addresses(), _free_in_groups()), 0))


def _free_in_machine() -> int:
    """Swap counts: the system makes room by moving idle programs there."""
    import psutil

    free = psutil.virtual_memory().available
    with suppress(OSError, RuntimeError):  # on Windows it needs performance counters, which can be turned off
        free += psutil.swap_memory().free
    return int(free)


def free_addresses() -> float:
    """The bytes that `ulimit -v` and `ulimit -d` leave; infinite where neither is set."""
    if sys.platform != "linux":
        return math.inf
    import resource

    import psutil

    usage = psutil.Process().memory_info()
    free = math.inf
    for kind, used in ((resource.RLIMIT_AS, usage.vms), (resource.RLIMIT_DATA, usage.data)):
        limit, _ = resource.getrlimit(kind)
        if limit != resource.RLIM_INFINITY:
            free = min(free, limit - used - _RESERVED_ADDRESSES)
    return free


def spare_addresses() -> None:
    """Where addresses are limited, keep glibc from reserving 64 MB of them for each new thread's own heap."""
    if free_addresses() < math.inf:
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _free_in_groups() -> float:
    """What a container or a systemd slice leaves, by cgroup v2. Cached files are not counted, as they give way."""
    try:
        own = _OWN_GROUP.read_text("utf-8").partition("0::/")[2].strip()
    except OSError:
        return math.inf
    free = math.inf
    for group in (Path(own), *Path(own).parents):
        with suppress(OSError, ValueError):  # a group without a limit has no such file, or the word "max" in it
            limit = int((_GROUPS / group / "memory.max").read_text("ascii"))
            statistics = (_GROUPS / group / "memory.stat").read_text("ascii").split()
            used = int(statistics[statistics.index("anon") + 1])
            free = min(free, limit - used)
    return free
