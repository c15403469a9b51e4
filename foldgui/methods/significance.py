"""Tests of whether groups differ, for all columns at once. A p-value is NaN where there is too little to test."""

from typing import NamedTuple

import numpy as np

from foldgui.methods.group_moments import Moments

SKEW_ERRORS = 3.0  # standard errors by which a column's skewness must differ from 0: one normal column in 500 does
# Welch's test takes the means as normal. In the tails that matter among many columns, that holds up to this skewness.
MOST_SKEW_OF_MEANS = 0.05
# A smaller group beside one of over twice its size is too unsure of its variance: by Welch's test alone, noise in 50
# columns of 5 and 30 rows has a q below 0.05 in 17% of runs.
FEW_ROWS = 10
# Cochran's rule for χ²: no cell expects under 1, and at most a fifth of them expect under 5.
LEAST_EXPECTED = 1
SMALL_EXPECTED = 5
MOST_SMALL_CELLS = 0.2
EXACT_CELLS = 6  # of a sparse table, the most surprising, that are tested; passing over the others can only raise p


class MeanTests(NamedTuple):
    p_values: np.ndarray  # (columns,)
    is_guarded: np.ndarray  # (columns,) where Welch's p was too small to trust


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def compare_means(moments: Moments) -> MeanTests:
    """Welch's ANOVA, which for two groups is his t-test. A group takes part in the columns where it has two values.

    In a skewed column, a small group that misses the long tail has both a shifted mean and a small variance, which
    Welch's test takes for a finding. The test with one pooled variance errs only on the opposite draw. So the larger
    of the two p-values is given there, and also where a group does not vary or is dwarfed by another.
    """
    counts = np.where(moments.counts > 1, moments.counts, 0)
    welch = _welch(counts, moments)
    pooled = _pooled(counts, moments)
    has_flat_group = ((counts > 0) & (moments.squares == 0)).any(axis=0)
    is_dwarfed = ((counts > 0) & (counts < FEW_ROWS) & (2 * counts < counts.max(axis=0))).any(axis=0)
    is_guarded = (
        (has_flat_group | is_dwarfed | _is_too_skewed(counts, moments)) & ~(welch >= pooled) & ~np.isnan(pooled)
    )
    p_values = np.where(is_guarded, pooled, welch)
    is_testable = (counts > 0).sum(axis=0) > 1
    return MeanTests(np.where(is_testable, p_values, np.nan), is_guarded & is_testable)


def _welch(counts: np.ndarray, moments: Moments) -> np.ndarray:
    """(columns,). Welch, 1951. With a group that does not vary it is defined only for two groups."""
    from scipy.special import fdtrc

    is_used = counts > 0
    k = is_used.sum(axis=0)
    errors = np.where(is_used, moments.squares / (counts - 1) / counts, 0)  # the variances of the means
    weights = np.where(is_used, 1 / errors, 0)
    shares = weights / weights.sum(axis=0)
    between = (weights * (moments.means - (shares * moments.means).sum(axis=0)) ** 2).sum(axis=0) / (k - 1)
    spread = np.sum((1 - shares) ** 2 / (counts - 1), axis=0, where=is_used) / (k**2 - 1)
    of_many = fdtrc(k - 1, 1 / (3 * spread), between / (1 + 2 * (k - 2) * spread))

    highest = np.max(moments.means, axis=0, where=is_used, initial=-np.inf)
    lowest = np.min(moments.means, axis=0, where=is_used, initial=np.inf)
    error = errors.sum(axis=0)
    freedom = error**2 / (errors**2 / (counts - 1)).sum(axis=0)
    return np.where(k == 2, fdtrc(1, freedom, (highest - lowest) ** 2 / error), of_many)


def _pooled(counts: np.ndarray, moments: Moments) -> np.ndarray:
    """(columns,) the plain ANOVA. If no group varies, F is infinite however few the rows, and (n - 1) η² is used."""
    from scipy.special import chdtrc, fdtrc

    k = (counts > 0).sum(axis=0)
    n = counts.sum(axis=0)
    between = (counts * (moments.means - (counts * moments.means).sum(axis=0) / n) ** 2).sum(axis=0)
    within = moments.squares.sum(axis=0)
    of_flat = np.where(between > np.finfo(float).eps, chdtrc(k - 1, n - 1), np.nan)
    return np.where(within > 0, fdtrc(k - 1, n - k, between / (k - 1) / (within / (n - k))), of_flat)


def _is_too_skewed(counts: np.ndarray, moments: Moments) -> np.ndarray:
    """(columns,) whether the values are surely skewed within the groups, and the groups too small to even that out."""
    n = counts.sum(axis=0)
    of_groups = np.sqrt(counts) * moments.cubes / moments.squares**1.5
    skewness = np.abs(np.sum(counts * of_groups, axis=0, where=moments.squares > 0)) / n
    least = np.min(counts, axis=0, where=counts > 0, initial=np.inf)
    most = counts.max(axis=0)
    # In the difference of two means the skewness cancels, as far as the groups are of one size.
    of_two = (least**-2 - most**-2) / (1 / least + 1 / most) ** 1.5
    of_means = skewness * np.where((counts > 0).sum(axis=0) == 2, of_two, least**-0.5)
    variances = 6 * (counts - 2) / ((counts + 1) * (counts + 3))  # of each group's skewness, if it is normal
    error = np.sqrt((counts**2 * variances).sum(axis=0)) / n
    return (skewness > SKEW_ERRORS * error) & (of_means > MOST_SKEW_OF_MEANS)


@np.errstate(divide="ignore", invalid="ignore")
def paired_t_test(differences: Moments) -> np.ndarray:
    """(columns,), from the moments of each pair's difference, taken as one group."""
    from scipy.special import fdtrc

    n = differences.counts[0]
    squares = differences.squares[0]
    mean = differences.means_in_units[0] / differences.unit
    return np.where(squares > 0, fdtrc(1, n - 1, mean**2 * n * (n - 1) / squares), np.nan)


class ShareTest(NamedTuple):
    p_value: float
    is_exact: bool = False


def compare_shares(counts: np.ndarray) -> ShareTest:
    """Pearson's χ² of `counts` (groups, levels).

    A table that is too sparse for it gets Fisher's exact test of each cell against the rest, with Bonferroni's bound.
    """
    from scipy.special import chdtrc

    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return ShareTest(np.nan)
    n = int(counts.sum())
    sizes = counts.sum(axis=1)
    totals = counts.sum(axis=0)
    expected = np.outer(sizes / n, totals)
    surprises = (counts - expected) ** 2 / expected
    if expected.min() >= LEAST_EXPECTED and np.mean(expected < SMALL_EXPECTED) <= MOST_SMALL_CELLS:
        return ShareTest(float(chdtrc((len(sizes) - 1) * (len(totals) - 1), surprises.sum())))
    surprises /= np.outer(1 - sizes / n, 1 - totals / n)
    surprises = surprises[: 1 if len(sizes) == 2 else None, : 1 if len(totals) == 2 else None]  # the rest mirror these
    cells = zip(*np.unravel_index(np.argsort(-surprises, axis=None)[:EXACT_CELLS], surprises.shape))
    least = min(_fisher(counts[group, level], sizes[group], totals[level], n) for group, level in cells)
    return ShareTest(min(least * surprises.size, 1.0), is_exact=True)


def _fisher(count: int, size: int, total: int, n: int) -> float:
    """Two-sided, for `count` rows that are both among `size` and among `total` of `n`."""
    from scipy.special import gammaln

    possible = np.arange(max(0, size + total - n), min(size, total) + 1)
    cells = np.array([possible, size - possible, total - possible, n - size - total + possible])
    logs = -gammaln(cells + 1).sum(axis=0)
    chances = np.exp(logs - logs.max())
    is_as_rare = logs <= logs[count - possible[0]] + 1e-7  # equal chances may differ by rounding
    return float(chances[is_as_rare].sum() / chances.sum())


def benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    """The q-values (tests,). NaN stays, and does not count as a test. Benjamini and Hochberg, 1995."""
    n = int(np.sum(~np.isnan(p_values)))
    order = np.argsort(p_values)[:n]
    q_values = np.full(len(p_values), np.nan)
    q_values[order] = np.minimum.accumulate((p_values[order] * n / np.arange(1, n + 1))[::-1])[::-1]
    return q_values
