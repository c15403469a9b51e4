"""The limits that a row's Hotelling T² and residual Q stay below, if it is like the training rows."""

import numpy as np

CONFIDENCE = 0.95


def t2_limit(n_rows: int, n_components: int) -> float:
    """For a new row from a normal distribution. Infinite where no row is left to estimate the spread."""
    from scipy.special import fdtri

    freedom = n_rows - n_components
    if freedom < 1:
        return np.inf
    return float(n_components * (n_rows**2 - 1) / (n_rows * freedom) * fdtri(n_components, freedom, CONFIDENCE))


def q_limit(q: np.ndarray) -> float:
    """A scaled χ² with the mean and variance of the training rows' `q` (Box, 1954; Nomikos and MacGregor, 1995)."""
    from scipy.special import chdtri

    mean = float(q.mean())
    relative_variance = float(np.var(q / mean, ddof=1)) if mean > 0 else 0.0
    if relative_variance < 1e-12:
        return mean * (1 + 1e-6)  # so that rounding alone puts no row above it
    return float(mean * relative_variance / 2 * chdtri(2 / relative_variance, 1 - CONFIDENCE))
