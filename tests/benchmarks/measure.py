"""Inputs and clocks for the benchmarks."""

import gzip
import resource
import time
from functools import cache, partial
from pathlib import Path

import numpy as np

import foldgui as fg

FASHION = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist


def best(work, seconds=3.0, long=20):
    """The least time of at least two runs, and the last answer. A `long` run is not repeated."""
    times = []
    while len(times) < 2 or (sum(times) < seconds and len(times) < 15):
        answer = None
        time.sleep(0.05)  # lets the last library's threads stop spinning
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
        if times[-1] > long:
            break
    return min(times), answer


def both(module, name):
    """A class from scikit-learn and from intelex, imported only after foldgui has had its turn."""
    return {
        label: getattr(__import__(f"{root}.{module}", fromlist=[name]), name)
        for label, root in (("scikit-learn", "sklearn"), ("intelex", "sklearnex"))
    }


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def shown(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def frozen(*arrays):
    for array in arrays:
        array.flags.writeable = False
    return arrays


@cache
def mnist():
    data = fg.load("sample:mnist")
    return data.images.reshape(len(data), -1), data.target.values


@cache
def fashion():
    def part(kind, offset):
        files = (gzip.decompress((FASHION / f"{name}-{kind}-ubyte.gz").read_bytes()) for name in ("train", "t10k"))
        return np.concatenate([np.frombuffer(raw, np.uint8, offset=offset) for raw in files])

    return frozen(part("images-idx3", 16).reshape(-1, 784), part("labels-idx1", 8))


def table(rows, columns, classes=3):
    """Overlapping classes in independent columns, which leaves nothing for pruning to use."""
    rng = np.random.default_rng(rows + columns)
    x, y = rng.standard_normal((rows, columns)), rng.integers(0, classes, rows)
    x += (rng.normal(size=(classes, columns)) * 2.5 / np.sqrt(columns))[y]
    return frozen(x, y)


def dataset(x, y, train=None):
    data = fg.Dataset.from_arrays(x[:train], y[:train])
    return data if train is None else data.with_test(fg.Dataset.from_arrays(x[train:], y[train:]))


def duplicates():
    x, y = table(50, 30)
    return frozen(np.tile(x, (400, 1)), np.tile(y, 400))


INPUTS = {
    "150x4": partial(table, 150, 4),
    "20000x30": partial(table, 20_000, 30),
    "100-classes": partial(table, 20_000, 30, 100),
    "duplicates": duplicates,
    "fashion": fashion,
    "200x50000": partial(table, 200, 50_000),
    "1000000x50": partial(table, 1_000_000, 50),
}
