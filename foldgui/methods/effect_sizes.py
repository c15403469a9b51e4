"""How far each group lies from all the others. Hedges' g and Cohen's h share a scale: 0.2 is small, and 0.8 large."""

import numpy as np

from foldgui.methods.group_moments import ROUNDING, Moments


@np.errstate(divide="ignore", invalid="ignore")
def hedges_g(moments: Moments) -> np.ndarray:
    """(groups, columns): the group's mean less that of the rest, in pooled standard deviations. Hedges, 1981.

    It is infinite where the two differ and neither varies, and NaN where there are fewer than four values.
    """
    counts = moments.counts
    total = counts.sum(axis=0)
    rest = total - counts
    offsets = moments.means - (counts * moments.means).sum(axis=0) / total
    differences = offsets * total / rest
    within = np.empty_like(counts)
    for group, difference in enumerate(differences):
        # Summed afresh, as taking the group's part from the total would cancel where it stands far out.
        others = np.arange(len(counts)) != group
        about_rest = moments.means[others] - (moments.means[group] - difference)
        within[group] = (counts[others] * about_rest**2).sum(axis=0)
    within[within < ROUNDING * total] = 0
    within += moments.squares.sum(axis=0)
    freedom = total - 2
    g = differences / np.sqrt(within / freedom) * (1 - 3 / (4 * freedom - 1))
    g[differences**2 < ROUNDING] = 0
    return np.where((counts > 0) & (rest > 0) & (freedom > 1), g, np.nan)


@np.errstate(invalid="ignore")
def shares_of(counts: np.ndarray) -> np.ndarray:
    """(groups, levels): each level's share of its group; NaN for an empty group."""
    return counts / counts.sum(axis=1, keepdims=True)


def cohens_h(counts: np.ndarray) -> np.ndarray:
    """(groups, levels): each level's share in the group less that in the rest, as angles. Cohen, 1988."""
    rest = counts.sum(axis=0) - counts
    return 2 * (np.arcsin(np.sqrt(shares_of(counts))) - np.arcsin(np.sqrt(shares_of(rest))))
