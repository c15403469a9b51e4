"""Is what a model leaves only Gaussian noise?"""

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


def faults(
    fitted: np.ndarray, residuals: np.ndarray, features: np.ndarray | None = None, linked: bool = False
) -> list[str] | None:
    """The keys of `FAULTS` that apply, or None if there is too little to judge by.

    A fault must be significant at 1% over all the columns, and large enough to matter, or else any big
    table would fail. The mean and spread are compared between fifths of the fit, and of each of `features`.
    `linked` says that the noise may be correlated.
    """
    live = np.flatnonzero(residuals.any(axis=0))
    live = live[np.linspace(0, len(live) - 1, min(len(live), 100)).astype(int)]
    rows = len(residuals)
    if rows < FEWEST_ROWS or not len(live):
        return None
    noise = residuals[:, live] - residuals[:, live].mean(axis=0)
    noise /= np.where(noise.std(axis=0) > 0, noise.std(axis=0), 1)
    pairs = [(fitted[:, column], noise[:, place]) for place, column in enumerate(live)]
    if features is not None:
        pairs += [(column, noise[:, 0]) for column in features.T[:50]]

    def beyond(values: np.ndarray, error: float | np.ndarray, matters: float, tests: int) -> bool:
        return bool(np.any(np.abs(values) > np.maximum(NormalDist().inv_cdf(1 - 0.002 / tests) * error, matters)))

    found = set()
    squares = noise * noise
    skew, kurtosis = (squares * noise).mean(axis=0), (squares * squares).mean(axis=0) - 3
    # Sample kurtosis has a long upper tail, hence the wider limit.
    if beyond(skew, np.sqrt(6 / rows), 0.3, len(live)) or beyond(kurtosis, 1.4 * np.sqrt(24 / rows), 0.6, len(live)):
        found.add("shape")
    for along, values in pairs:
        if np.ptp(along) == 0:
            continue
        bins = np.searchsorted(np.quantile(along, np.arange(1, BINS) / BINS), along)
        sizes = np.bincount(bins)
        full = sizes >= 4
        means = np.bincount(bins, values)[full] / sizes[full]
        variances = np.bincount(bins, values**2)[full] / sizes[full] - means**2
        if beyond(means, 1 / np.sqrt(sizes[full]), 0.15, BINS * len(pairs)):
            found.add("trend")
        ratios = np.cbrt(np.maximum(variances, 0) / max(variances.mean(), 1e-300)) - 1  # near normal (Wilson-Hilferty)
        if beyond(ratios, np.sqrt(2 / (9 * (sizes[full] - 1))), 0.15, BINS * len(pairs)):
            found.add("spread")
    if not linked and beyond(np.triu(noise.T @ noise / rows, 1), 1 / np.sqrt(rows), 0.3, len(live) ** 2):
        found.add("linked")
    return [fault for fault in FAULTS if fault in found]
