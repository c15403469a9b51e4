"""Is what a model leaves only Gaussian noise, column by column?"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from foldgui.methods.merging.valid_rows import is_few_valued
from foldgui.methods.merging.verdict import Evidence, chance_beyond

BINS = 5
FEWEST_IN_BIN = 4
MOST_COLUMNS = 100  # that are looked at, evenly spaced
MOST_FEATURES = 50
# The least that matters: a skewness, an excess kurtosis, a shift in noise spreads, and a correlation.
SKEW = 0.3
KURTOSIS = 0.6
SHIFT = 0.15
CORRELATION = 0.3


def evidence(
    fitted: np.ndarray, residuals: np.ndarray, features: np.ndarray | None = None, may_be_correlated: bool = False
) -> Evidence:
    """Of "shape", "trend", "spread" and "linked". `fitted` and `residuals` are (rows, outputs), not all 0.

    The mean and spread are compared between fifths of the fit, and of each of `features` (rows, columns).
    """
    live = np.flatnonzero(residuals.any(axis=0))
    live = live[np.linspace(0, len(live) - 1, min(len(live), MOST_COLUMNS)).astype(int)]
    n_rows = len(residuals)
    noise = residuals[:, live] - residuals[:, live].mean(axis=0)
    noise /= np.where(noise.std(axis=0) > 0, noise.std(axis=0), 1)
    pairs = [(fitted[:, column], noise[:, index]) for index, column in enumerate(live)]
    if features is not None:
        pairs += [(column, noise[:, 0]) for column in features.T[:MOST_FEATURES]]
    trend, spread = np.min([_chances_along(along, values, BINS * len(pairs)) for along, values in pairs], axis=0)
    found = {"shape": _chance_of_shape(noise), "trend": trend, "spread": spread}
    if not may_be_correlated:
        correlations = (noise.T @ noise / n_rows)[np.triu_indices(len(live), 1)]
        found["linked"] = _chance(correlations, 1 / np.sqrt(n_rows), CORRELATION, len(correlations))
    return found


def is_coarse(x: np.ndarray, members: Sequence[np.ndarray]) -> bool:
    """Whether a column of `x` (rows, columns) varies in a class among only a few values, as no Gaussian noise does."""
    return any(is_few_valued(column) and any(np.ptp(column[rows]) for rows in members) for column in x.T)


def _chance(values: np.ndarray, standard_error: float | np.ndarray, matters: float, n_tests: int) -> float:
    sizes = np.abs(values)
    return chance_beyond((sizes / standard_error)[sizes > matters], 2 * n_tests)


def _chance_of_shape(noise: np.ndarray) -> float:
    """`noise` is (rows, columns), standardised. Unlike the smooth test, this feels the far tails."""
    n_rows, n_columns = noise.shape
    squares = noise * noise
    skew = (squares * noise).mean(axis=0)
    kurtosis = (squares * squares).mean(axis=0) - 3
    # Sample kurtosis has a long upper tail, which its logarithm draws in.
    drawn_in = 1.5 * np.log1p(np.maximum(kurtosis, 0) / 1.5) + np.minimum(kurtosis, 0)
    is_large = np.abs(kurtosis) > KURTOSIS
    return min(
        _chance(np.arcsinh(skew), np.sqrt(6 / n_rows), SKEW, 2 * n_columns),
        _chance(drawn_in[is_large], 1.2 * np.sqrt(24 / n_rows), 0, 2 * n_columns),
    )


def _chances_along(along: np.ndarray, noise: np.ndarray, n_tests: int) -> tuple[float, float]:
    """Of a trend, and of a changing spread. Both arrays are (rows,)."""
    if np.ptp(along) == 0:
        return 1.0, 1.0
    bins = np.searchsorted(np.quantile(along, np.arange(1, BINS) / BINS), along)
    sizes = np.bincount(bins)
    full = sizes >= FEWEST_IN_BIN
    means = np.bincount(bins, noise)[full] / sizes[full]
    variances = np.bincount(bins, noise**2)[full] / sizes[full] - means**2
    ratios = np.cbrt(np.maximum(variances, 0) / max(variances.mean(), 1e-300)) - 1  # near normal (Wilson-Hilferty)
    return (
        _chance(means, 1 / np.sqrt(sizes[full]), SHIFT, n_tests),
        _chance(ratios, np.sqrt(2 / (9 * (sizes[full] - 1))), SHIFT, n_tests),
    )


def against_normal(noise: np.ndarray, most: int = 400) -> np.ndarray:
    """The points of a Q-Q plot, (at most `most`, 2): quantiles of N(0, 1), and those of `noise`."""
    n_points = min(len(noise), most)
    levels = (np.arange(n_points) + 0.5) / n_points
    return np.column_stack([list(map(NormalDist().inv_cdf, levels)), np.quantile(noise, levels)])


def normal_shares(edges: np.ndarray) -> np.ndarray:
    """The share of N(0, 1) between each two edges."""
    return np.diff(list(map(NormalDist().cdf, edges)))
