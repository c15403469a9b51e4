"""Horn's parallel analysis: the variances that components have by chance, found by shuffling every feature."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import row_spans
from foldgui.compute.pca import principal_axes

QUANTILE = 0.99  # at the customary 0.95, pure noise would get a component in one run of twenty
SHUFFLED_CELLS = 5e6  # in all, unless the first component is in doubt
MOST_SHUFFLES = 200
SHUFFLES_IN_DOUBT = 50  # noise beats them all in one run of 51, whatever its distribution
ROUNDING = 1e-9  # shuffling a lone feature changes its variance by less than this share

# Two ways for the first component to be beyond doubt.
CLEAR_RATIO = 2  # to the shuffled ones: extreme values of two columns that meet in a row by chance give no more
CLEAR_RANGES = 60  # above the shuffled ones, in their range: very skewed noise gets this far in about 1% of runs
LEAST_FOR_RANGE = 3  # shuffles; two are too often nearly equal

LEAST_ROLLED_ROWS = 2000  # fewer give too few different offsets, and shuffle about as fast


def chance_variances(x: np.ndarray, widths: Sequence[int], variances: np.ndarray, progress: Progress) -> np.ndarray:
    """(components,): what each of the `variances` (components,) of `x` (rows, columns) must exceed to beat chance.

    `widths` tells how many columns each feature takes. A large table gets one shuffle, and more for as long as its
    first component has beaten them all, but narrowly: the sequential test of Besag and Clifford.
    """
    n_planned = int(np.clip(SHUFFLED_CELLS / x.size, 1, MOST_SHUFFLES))
    n_asked = len(variances) if len(variances) < min(x.shape) else 1  # then all the variances come free
    found: list[np.ndarray] = []
    columns = np.array(x.T, order="C")
    edges = np.cumsum([0, *widths])
    rng = np.random.default_rng(0)
    while len(found) < n_planned or _is_in_doubt(variances[0], np.array(found)[:, 0]):
        here = stage(progress, min(len(found) / n_planned, 1), min((len(found) + 1) / n_planned, 1))
        mix = _roll if found and len(x) >= LEAST_ROLLED_ROWS else _shuffle
        mix(columns, edges, rng, here)
        found.append(principal_axes(columns.T, n_asked, here).variances[: len(variances)] * (1 + ROUNDING))
    return np.quantile(found, QUANTILE, axis=0, method="higher")


def _is_in_doubt(first: float, by_chance: np.ndarray) -> bool:
    """Whether more shuffles might yet beat the `first` variance, given its values `by_chance` (shuffles,) so far."""
    highest = by_chance.max()
    if len(by_chance) >= SHUFFLES_IN_DOUBT or not highest < first < CLEAR_RATIO * highest:
        return False
    return len(by_chance) < LEAST_FOR_RANGE or first < highest + CLEAR_RANGES * np.ptp(by_chance)


def _shuffle(columns: np.ndarray, edges: np.ndarray, rng: np.random.Generator, progress: Progress) -> None:
    """Shuffle each feature of `columns` (columns, rows) in place. Features start and end at `edges`."""
    # A category's indicators move together: apart, they would lose the correlation that they have in any table.
    categories = [slice(edges[index], edges[index + 1]) for index in np.flatnonzero(np.diff(edges) > 1)]
    start = 0
    for category in [*categories, slice(len(columns), None)]:
        numbers = columns[start : category.start]
        for span in row_spans(numbers.shape, 2**21):
            progress(0.0, None)
            rng.permuted(numbers[span], axis=1, out=numbers[span])
        if category.stop:
            progress(0.0, None)
            columns[category] = columns[category][:, rng.permutation(columns.shape[1])]
        start = category.stop


def _roll(columns: np.ndarray, edges: np.ndarray, rng: np.random.Generator, progress: Progress) -> None:
    """Move each feature round by a random offset. Once shuffled, that pairs the values anew at the cost of a copy."""
    for start, stop in pairwise(edges):
        progress(0.0, None)
        columns[start:stop] = np.roll(columns[start:stop], rng.integers(columns.shape[1]), axis=1)
