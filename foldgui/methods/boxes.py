"""The five numbers of a box plot."""

from typing import NamedTuple

import numpy as np

WHISKER = 1.5  # Tukey's reach beyond the box, in interquartile ranges


class Box(NamedTuple):
    low: float
    first_quartile: float
    median: float
    third_quartile: float
    high: float

    @staticmethod
    def of(values: np.ndarray) -> "Box":
        """`values` is (rows,), with at least one and no gaps."""
        first, median, third = np.quantile(values, [0.25, 0.5, 0.75])
        reach = WHISKER * (third - first)
        low = np.min(values, where=values >= first - reach, initial=first)
        high = np.max(values, where=values <= third + reach, initial=third)
        return Box(low, first, median, third, high)
