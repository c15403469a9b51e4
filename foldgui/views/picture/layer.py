"""What every kind of layer can say about itself without being drawn."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from foldgui.analyses.result import Table
from foldgui.views.picture.scales import Axis, Range

MARGIN = 0.045  # of the data's range, left free at each end of an axis


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """The rectangle that a layer needs in sight, in the chart's units. Ends that are not finite ask for nothing."""

    x: Range
    y: Range


@dataclass(frozen=True, eq=False, kw_only=True)
class Numbers:
    """A layer's part of the numbers behind a plot. Each array is (points,)."""

    series: np.ndarray | str  # a name for each point, or one for all
    x: np.ndarray
    y: np.ndarray
    values: np.ndarray | None = None  # what is shown as colour
    rows: np.ndarray | None = None  # row numbers in the data set


class Layer(ABC):
    """One thing in a chart. Each kind is a dataclass, and has a `Drawing` in gui/figure/layers."""

    fills_chart: ClassVar[bool] = False  # if so, the chart has neither margins nor grid lines

    @abstractmethod
    def bounds(self) -> Bounds | None:
        """None if it has no say in the chart's range."""

    @abstractmethod
    def numbers(self, x: Axis, y: Axis) -> Numbers | None:
        """None if it has none worth saving."""

    def own_table(self, x: Axis, y: Axis) -> Table | None:
        """A better layout than one point to a row, for a picture with a single chart."""
        return None

    def margin(self) -> float:
        """The room that it wants beyond the chart's bounds, as a share of their range."""
        return MARGIN
