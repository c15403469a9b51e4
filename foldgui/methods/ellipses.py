"""Ellipses of a normal that is fitted to points in a plane."""

from typing import Literal

import numpy as np

N_CORNERS = 80  # of an outline; enough to look round


def ellipse(xy: np.ndarray, kind: Literal["rows", "mean"]) -> np.ndarray:
    """The outline, (corners, 2), for at least three points `xy` (rows, 2).

    It holds 95% of their fitted normal, or is Hotelling's 95% region for their mean.
    """
    from scipy.special import fdtri

    n_rows = len(xy)
    squared_radius = -2 * np.log(0.05)  # the quantile of χ² with two degrees of freedom
    if kind == "mean":
        squared_radius = 2 * (n_rows - 1) / (n_rows - 2) * fdtri(2, n_rows - 2, 0.95) / n_rows
    variances, axes = np.linalg.eigh(np.cov(xy.T))
    angles = np.linspace(0, 2 * np.pi, N_CORNERS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return xy.mean(axis=0) + circle * np.sqrt(squared_radius * variances.clip(0)) @ axes.T
