"""Features that lie in an order, as wavelengths do, so that a row is a curve."""

import re
from collections.abc import Sequence

import numpy as np

from foldgui.data.column import Column

FEWEST_POINTS = 16  # twelve months are still better told by their names
SMOOTH = 0.8  # the usual correlation between neighbouring columns
SAMPLE_ROWS = 200
SAMPLE_PAIRS = 200
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


def positions_of(features: Sequence[Column]) -> np.ndarray | None:
    """(features,) the number in each name, if these rise or fall throughout and neighbours are alike; else None."""
    if len(features) < FEWEST_POINTS or any(column.kind != "number" for column in features):
        return None
    found = [_NUMBER.search(column.name) for column in features]
    positions = np.array([float(match[0].replace(",", ".")) if match else np.nan for match in found])
    steps = np.diff(positions)
    is_ordered = np.all(steps > 0) or np.all(steps < 0)
    return positions if is_ordered and _is_smooth(features) else None


def _is_smooth(features: Sequence[Column]) -> bool:
    stride = max(len(features[0].values) // SAMPLE_ROWS, 1)
    starts = range(0, len(features) - 1, max(len(features) // SAMPLE_PAIRS, 1))
    x = np.array([[features[start + step].values[::stride] for start in starts] for step in (0, 1)], np.float64)
    x = np.ma.masked_invalid(x)  # (the column or its neighbour, pairs, rows)
    x = x / np.abs(x).max()  # so that squares cannot overflow
    scores = (x - x.mean(axis=2, keepdims=True)) / x.std(axis=2, keepdims=True)
    correlations = (scores[0] * scores[1]).mean(axis=1).compressed()
    return bool(len(correlations) and np.median(correlations) >= SMOOTH)
