"""Between a chart's own units and pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from foldgui.views.picture import Axis, Bounds, Chart, Range, extent
from foldgui.views.picture.layer import MARGIN

Values = TypeVar("Values", float, np.ndarray)  # one value, or an array of any shape; the result is the same

FARTHEST_PIXEL = 3e4  # further out, Qt's painter would crawl or overflow
LARGEST_EXPONENT = 300  # of ten; a float overflows past 308
ROUNDING = 1e-12  # a range narrower than this share of its end is taken for a single value
SINGLE_VALUE_MARGIN = 0.05  # of that value


def linearised(axis: Axis, values: Values) -> Values:
    """Values in the units in which an axis is linear. On a log axis, those that are not positive become NaN."""
    if not axis.log:
        return values
    positive = np.where(np.asarray(values) > 0, values, np.nan)
    return np.log10(positive) if isinstance(values, np.ndarray) else float(np.log10(positive))


@dataclass(frozen=True)
class Scale:
    """pixel = (linearised value - start) × factor"""

    axis: Axis
    start: float
    factor: float

    @staticmethod
    def of(axis: Axis, start: float, end: float, pixels: float) -> "Scale":
        return Scale(axis, start, pixels / ((end - start) or 1))

    def pixel(self, values: Values) -> Values:
        return (linearised(self.axis, values) - self.start) * self.factor

    def linear(self, pixels: Values) -> Values:
        """The linearised value at each pixel."""
        return pixels / self.factor + self.start

    def value(self, pixels: Values) -> Values:
        linear = self.linear(pixels)
        return 10.0 ** np.clip(linear, -LARGEST_EXPONENT, LARGEST_EXPONENT) if self.axis.log else linear


@dataclass(frozen=True)
class Frame:
    """The area inside a chart's axes. Its pixels count from its top left corner."""

    x: Scale
    y: Scale
    width: float
    height: float
    outer: tuple[float, float] = (0.0, 0.0)  # the width and height of the whole chart

    def pixels(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pixels of `x` and of `y`, each in its own shape, clipped far outside the frame."""
        across = np.clip(self.x.pixel(x), -FARTHEST_PIXEL, FARTHEST_PIXEL)
        down = np.clip(self.y.pixel(y), -FARTHEST_PIXEL, FARTHEST_PIXEL)
        return across, down

    def values_inside(self, across: float, down: float) -> tuple[float, float]:
        """x and y in the chart's units, at the nearest pixel that is in the frame."""
        x = self.x.value(min(max(across, 0.0), self.width))
        y = self.y.value(min(max(down, 0.0), self.height))
        return float(x), float(y)


def full_view(chart: Chart) -> Bounds:
    """What shows all of a chart, in linearised units."""
    every = (layer.bounds() for layer in chart.layers)
    needed = [bounds for bounds in every if bounds is not None]
    margin = 0 if chart.is_filled else max((layer.margin() for layer in chart.layers), default=MARGIN)
    return Bounds(
        x=_full_range(chart.x, [bounds.x for bounds in needed], margin),
        y=_full_range(chart.y, [bounds.y for bounds in needed], margin),
    )


def _full_range(axis: Axis, needed: Sequence[Range], margin: float) -> Range:
    ends = np.array(axis.span or needed, np.float64).ravel()
    low, high = extent(linearised(axis, ends))
    if not low <= high:  # nothing to show
        low, high = 0.0, 1.0
    if high - low <= ROUNDING * abs(high):
        padding = abs(high) * SINGLE_VALUE_MARGIN or 1
    elif axis.span:
        padding = 0
    else:
        padding = (high - low) * margin
    return low - padding, high + padding
