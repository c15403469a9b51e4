"""Times a launch from outside, by watching an X display that shows nothing else.

xvfb-run -a -s "-screen 0 1366x768x24" .venv/bin/python packaging/time_launch.py dist/foldgui/foldgui
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np
from PIL import ImageGrab

RUNS = 7
PATIENCE = 60


def _screen() -> tuple[bool, bool]:
    """Whether the window is painted, and whether the middle of it holds coloured points."""
    pixels = np.asarray(ImageGrab.grab())[::4, ::4].astype(int)
    height, width, _ = pixels.shape
    middle = pixels[height // 3 : 2 * height // 3, width // 3 : 2 * width // 3]
    return bool((pixels.min(axis=2) > 200).mean() > 0.2), bool((np.ptp(middle, axis=2) > 100).sum() > 30)


def launch(command: list[str]) -> list[float]:
    """Seconds to the window and to the first picture, for a new user with an empty numba cache."""
    while _screen()[0]:
        time.sleep(0.1)
    with tempfile.TemporaryDirectory() as home:
        start, times = time.perf_counter(), list[float]()
        process = subprocess.Popen(command, env=os.environ | {"FOLDGUI_HOME": home}, stdin=subprocess.DEVNULL)
        try:
            while len(times) < 2:
                if process.poll() is not None or time.perf_counter() - start > PATIENCE:
                    sys.exit("No picture appeared.")
                if _screen()[len(times)]:
                    times.append(time.perf_counter() - start)
                else:
                    time.sleep(0.02)
        finally:
            process.kill()
            process.wait()
    return times


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    launch(sys.argv[1:])  # warms the disk cache
    runs = [launch(sys.argv[1:]) for _ in range(RUNS)]
    for name, times in zip(("window", "first picture"), zip(*runs)):
        print(f"{name}: median {statistics.median(times):.2f} s, from {min(times):.2f} to {max(times):.2f}")


if __name__ == "__main__":
    main()
