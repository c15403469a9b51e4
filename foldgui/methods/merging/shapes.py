"""F itself, without its noise, and where rows lie on it.

A place on F is far smaller than a row, so a result can keep one for every real and every generated row.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress
from foldgui.compute.pca import Axes


@dataclass(frozen=True, eq=False)
class Centres:
    """A few points: k-means centres, support vectors, or a Gaussian's mean. A place is the index of one."""

    points: np.ndarray  # (points, columns)

    def locate(self, places: np.ndarray) -> np.ndarray:
        """(rows,) to (rows, columns)"""
        return self.points[places]


@dataclass(frozen=True, eq=False)
class Flat:
    """The line, plane or higher flat that some principal components span. A place is the scores along them."""

    axes: Axes

    def locate(self, places: np.ndarray) -> np.ndarray:
        """(rows, components) to (rows, columns)"""
        return self.axes.restore(places)


@dataclass(frozen=True, eq=False)
class Curve:
    """A regression. A place is the target that it predicts."""

    predict: Callable[[np.ndarray, Progress], np.ndarray]  # (rows, features) to (rows,)
    spread: float  # of the noise about it


Shape = Centres | Flat | Curve


@dataclass(frozen=True, eq=False, kw_only=True)
class Placed:
    """One class's F, and the places of its rows."""

    indices: np.ndarray  # (rows,) among the training rows, and equally among the generated ones
    shape: Shape
    real: np.ndarray  # where each real row falls on F
    drawn: np.ndarray  # where each generated row was before its noise


class TargetScale(NamedTuple):
    """A numeric target joins the features as one more column of their size: (y - mean) / unit."""

    mean: float
    unit: float

    def restored(self, scaled: np.ndarray) -> np.ndarray:
        """Values of any shape, back in the target's own units."""
        return scaled * self.unit + self.mean
