"""Is what a model leaves only Gaussian noise?

A fault must be significant at 1% over all the columns, and large enough to matter, or else any big table would fail.
"""

from statistics import NormalDist

import numpy as np

from foldgui.base.text import mark

FAULTS = {
    "shape": mark("they are not bell-shaped"),
    "trend": mark("their mean bends with the fit"),
    "spread": mark("their spread changes with the fit"),
    "linked": mark("they are correlated between columns"),
}
BINS = 5
FEWEST_ROWS = 50
FEWEST_IN_BIN = 4
MOST_COLUMNS = 100  # that are looked at, evenly spaced
MOST_FEATURES = 50
TAIL = 0.002  # for each of the five kinds of test, which makes 1% in all
# The least that matters: a skewness, an excess kurtosis, a shift in noise spreads, and a correlation.
SKEW = 0.3
KURTOSIS = 0.6
SHIFT = 0.15
CORRELATION = 0.3


def faults(
    fitted: np.ndarray, residuals: np.ndarray, features: np.ndarray | None = None, may_be_correlated: bool = False
) -> list[str] | None:
    """The keys of `FAULTS` that apply, or None if there is too little to judge by.

    `fitted` and `residuals` are (rows, outputs). The mean and spread are compared between fifths of the fit, and of
    each of `features` (rows, columns).
    """
    live = np.flatnonzero(residuals.any(axis=0))
    live = live[np.linspace(0, len(live) - 1, min(len(live), MOST_COLUMNS)).astype(int)]
    n_rows = len(residuals)
    if n_rows < FEWEST_ROWS or not len(live):
        return None
    noise = residuals[:, live] - residuals[:, live].mean(axis=0)
    noise /= np.where(noise.std(axis=0) > 0, noise.std(axis=0), 1)
    pairs = [(fitted[:, column], noise[:, index]) for index, column in enumerate(live)]
    if features is not None:
        pairs += [(column, noise[:, 0]) for column in features.T[:MOST_FEATURES]]
    found = {"shape"} if _is_misshapen(noise) else set()
    for along, values in pairs:
        found |= _faults_along(along, values, BINS * len(pairs))
    correlations = np.triu(noise.T @ noise / n_rows, 1)
    if not may_be_correlated and _beyond(correlations, 1 / np.sqrt(n_rows), CORRELATION, len(live) ** 2):
        found.add("linked")
    return [fault for fault in FAULTS if fault in found]


def _beyond(values: np.ndarray, standard_error: float | np.ndarray, matters: float, n_tests: int) -> bool:
    significant = NormalDist().inv_cdf(1 - TAIL / n_tests) * standard_error
    return bool(np.any(np.abs(values) > np.maximum(significant, matters)))


def _is_misshapen(noise: np.ndarray) -> bool:
    """`noise` is (rows, columns), standardised."""
    n_rows, n_columns = noise.shape
    squares = noise * noise
    skew = (squares * noise).mean(axis=0)
    kurtosis = (squares * squares).mean(axis=0) - 3
    # Sample kurtosis has a long upper tail, hence the wider limit.
    kurtosis_error = 1.4 * np.sqrt(24 / n_rows)
    return _beyond(skew, np.sqrt(6 / n_rows), SKEW, n_columns) or _beyond(kurtosis, kurtosis_error, KURTOSIS, n_columns)


def _faults_along(along: np.ndarray, noise: np.ndarray, n_tests: int) -> set[str]:
    """Both are (rows,)."""
    found: set[str] = set()
    if np.ptp(along) == 0:
        return found
    bins = np.searchsorted(np.quantile(along, np.arange(1, BINS) / BINS), along)
    sizes = np.bincount(bins)
    full = sizes >= FEWEST_IN_BIN
    means = np.bincount(bins, noise)[full] / sizes[full]
    variances = np.bincount(bins, noise**2)[full] / sizes[full] - means**2
    if _beyond(means, 1 / np.sqrt(sizes[full]), SHIFT, n_tests):
        found.add("trend")
    ratios = np.cbrt(np.maximum(variances, 0) / max(variances.mean(), 1e-300)) - 1  # near normal (Wilson-Hilferty)
    if _beyond(ratios, np.sqrt(2 / (9 * (sizes[full] - 1))), SHIFT, n_tests):
        found.add("spread")
    return found


def against_normal(noise: np.ndarray, most: int = 400) -> np.ndarray:
    """The points of a Q-Q plot, (at most `most`, 2): quantiles of N(0, 1), and those of `noise`."""
    n_points = min(len(noise), most)
    levels = (np.arange(n_points) + 0.5) / n_points
    return np.column_stack([list(map(NormalDist().inv_cdf, levels)), np.quantile(noise, levels)])


def normal_shares(edges: np.ndarray) -> np.ndarray:
    """The share of N(0, 1) between each two edges."""
    return np.diff(list(map(NormalDist().cdf, edges)))
