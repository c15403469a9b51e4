"""The neighbour search on bytes, with its int8 screen and without.

    python tests/benchmarks/int8_screen.py

Times are of the processor, summed over the cores: the best of five runs, taken in turn. torch is loaded beforehand.
"""

import sys
import time

import numpy as np

import foldgui as fg
from foldgui.compute import products
from foldgui.compute.neighbours.search import nearest


def compare(name, x, queries):
    times = {True: [], False: []}
    found = {}
    for _ in range(5):
        for allowed in times:
            products.ALLOW_INT8 = allowed
            start = time.process_time()
            found[allowed], _ = nearest(x[queries:], x[:queries], 5)
            times[allowed].append(time.process_time() - start)
    assert np.array_equal(found[True], found[False])
    int8 = min(times[True])
    float32 = min(times[False])
    shape = f"{len(x) - queries:,} × {queries:,}, {x.shape[1]:,} columns"
    print(f"| {name}, {shape} | {int8:.2f} s | {float32:.2f} s | {float32 / int8:.1f}× |", flush=True)


if __name__ == "__main__":
    if not products.int8_is_exact_and_fast():
        sys.exit("This processor has no quick and exact int8 product.")
    rng = np.random.default_rng(0)
    print("| 5 neighbours | int8 | float32 | Gain |\n|---|---|---|---|")
    compare("MNIST", fg.load("sample:mnist").images.reshape(-1, 784)[:61_500], 1500)
    compare("Random bytes", rng.integers(0, 256, (33_000, 784), np.uint8), 3000)
    compare("Random bytes", rng.integers(0, 256, (12_000, 3072), np.uint8), 2000)
