"""The non-central χ² distribution, in a time that does not grow with its non-centrality."""

import numpy as np

# scipy sums a series whose length grows with the non-centrality, and holds the GIL meanwhile. Beyond this the
# approximation below is within 2e-4 of its shares.
MOST_EXACT = 1000.0


def quantiles(share: float, degrees: np.ndarray, noncentrality: np.ndarray) -> np.ndarray:
    """The values below which `share` of the distribution lies. All arrays have one shape."""
    from scipy.special import chdtri, chndtrix, ndtri

    if not noncentrality.any():
        return chdtri(degrees, 1 - share)
    mean, deviation, skew = _moments(degrees, noncentrality)
    normal = ndtri(share)
    values = mean + deviation * (normal + skew * (normal**2 - 1) / 6)  # Cornish-Fisher
    exact = noncentrality <= MOST_EXACT
    values[exact] = chndtrix(share, degrees[exact], noncentrality[exact])
    return values


def shares_below(limits: np.ndarray, degrees: float, noncentrality: float) -> np.ndarray:
    """The distribution function at `limits`."""
    from scipy.special import chndtr, ndtr

    if noncentrality <= MOST_EXACT:
        return chndtr(limits, degrees, noncentrality)
    mean, deviation, skew = _moments(np.array(degrees), np.array(noncentrality))
    standard = np.clip((limits - mean) / deviation, -9, 9)
    return ndtr(standard - skew * (standard**2 - 1) / 6)


def _moments(degrees: np.ndarray, noncentrality: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, the standard deviation and the skewness."""
    deviation = np.sqrt(2 * (degrees + 2 * noncentrality))
    return degrees + noncentrality, deviation, 8 * (degrees + 3 * noncentrality) / deviation**3
