"""From the tests' evidence to Merge's verdict: faults, none, or too few rows to tell.

A test counts only what is large enough to matter, or else any big table would fail.
"""

from collections.abc import Iterable, Sequence
from math import erfc, sqrt

import numpy as np

from foldgui.base.text import mark

# For keys of `FAULTS`: the chance that F plus noise would show as much, over all that the test looked at.
Evidence = dict[str, float]

FAULTS = {  # the plainest first
    "score": mark("generated rows train a clearly worse model"),
    "coarse": mark("a column takes only a few values"),
    "shape": mark("they are not bell-shaped"),
    "trend": mark("their mean bends with the fit"),
    "spread": mark("their spread changes with the fit"),
    "linked": mark("they are correlated between columns"),
    "pattern": mark("columns form a pattern together"),
    "apart": mark("real rows can be told from generated ones"),
}
SURE = 0.001  # for each of about ten tests, which makes 1% in all
DOUBTFUL = 0.003  # too rare a chance to pass, and too common to accuse; 3% in all
FEWEST_TESTED = 30  # rows, below which the tests' approximations fail
FEWEST_TO_PASS = 180  # rows; with fewer, noisy moons and checkerboards often go unseen
MOST_UNTESTED = 0.1  # the share of rows that may be in classes too small to test


def faults(found: Iterable[Evidence], class_sizes: Sequence[int], n_columns: int) -> list[str] | None:
    """The keys of `FAULTS` that are shown to apply. If none is, [] for a pass, or None for too few rows to tell."""
    chances = [item for evidence in found for item in evidence.items()]
    if shown := {fault for fault, chance in chances if chance < SURE}:
        return [fault for fault in FAULTS if fault in shown]
    # With no more rows than columns, any class is as Gaussian as any other once it is whitened.
    n_tested = sum(size for size in class_sizes if size >= FEWEST_TESTED and size > n_columns)
    has_power = n_tested >= max(FEWEST_TO_PASS, (1 - MOST_UNTESTED) * sum(class_sizes))
    return [] if has_power and all(chance >= DOUBTFUL for _, chance in chances) else None


def chance_beyond(z: np.ndarray | float, n_tests: int = 1) -> float:
    """That the greatest of so many N(0, 1) values reaches the greatest of `z`, by Bonferroni's bound. 1 for no `z`."""
    return min(n_tests * erfc(np.max(z) / sqrt(2)) / 2, 1.0) if np.size(z) else 1.0
