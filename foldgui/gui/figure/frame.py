"""Between a chart's own units and pixels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from foldgui.views.picture import Area, Axis, Bars, Chart, Heat, Labels, Layer, Line, Points, Rule, extent

Range = tuple[float, float]


def along(axis: Axis, values: Any) -> Any:
    """Values in the units in which an axis is linear."""
    return np.log10(np.where(np.asarray(values) > 0, values, np.nan)) if axis.log else values


@dataclass(frozen=True)
class Scale:
    """pixel = (value - start) × factor"""

    axis: Axis
    start: float
    factor: float

    @staticmethod
    def of(axis: Axis, start: float, end: float, pixels: float) -> "Scale":
        return Scale(axis, start, pixels / ((end - start) or 1))

    def pixel(self, values: Any) -> Any:
        return (along(self.axis, values) - self.start) * self.factor

    def value(self, pixels: Any) -> Any:
        value = pixels / self.factor + self.start
        return 10.0 ** np.clip(value, -300, 300) if self.axis.log else value


@dataclass(frozen=True)
class Frame:
    x: Scale
    y: Scale
    width: float
    height: float

    def pixels(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Clipped far outside the frame, where Qt's painter would crawl or overflow."""
        return np.clip(self.x.pixel(x), -3e4, 3e4), np.clip(self.y.pixel(y), -3e4, 3e4)


def full_ranges(chart: Chart) -> tuple[Range, Range]:
    """What shows all of a chart, in linear units."""
    extents = [found for layer in chart.layers if (found := _extents(layer))]
    tight = any(isinstance(layer, Heat) for layer in chart.layers)
    labelled = any(isinstance(layer, Labels) and layer.arrows for layer in chart.layers)
    ranges = []
    for side, axis in enumerate((chart.x, chart.y)):
        ends = np.array(axis.span or [end for found in extents for end in found[side]], np.float64)
        low, high = extent(along(axis, ends))
        if not low <= high:
            low, high = 0.0, 1.0
        pad = 0 if axis.span or tight else (high - low) * (0.09 if labelled else 0.045)
        if high - low <= 1e-12 * abs(high):
            pad = abs(high) * 0.05 or 1
        ranges.append((low - pad, high + pad))
    return ranges[0], ranges[1]


def _extents(layer: Layer) -> tuple[Range, Range] | None:
    if isinstance(layer, Points):
        return layer.extent
    if isinstance(layer, Line) and not layer.decor:
        return extent(layer.x), extent(layer.y)
    if isinstance(layer, Labels):
        return extent(layer.xy[:, 0]), extent(layer.xy[:, 1])
    if isinstance(layer, Area) and not layer.decor:
        corners = np.concatenate(layer.outlines)
        return extent(corners[:, 0]), extent(corners[:, 1])
    if isinstance(layer, Bars):
        low, high = extent(layer.places)
        ranges = (low - layer.width / 2, high + layer.width / 2), extent(np.append(layer.lengths, 0))
        return ranges[::-1] if layer.sideways else ranges
    if isinstance(layer, Heat):
        return (-0.5, layer.values.shape[1] - 0.5), (-0.5, layer.values.shape[0] - 0.5)
    if isinstance(layer, Rule) and layer.move and not layer.level:
        return (layer.at, layer.at), (np.nan, np.nan)
    return None


def as_image(argb: np.ndarray) -> QImage:
    """An array of 0xAARRGGBB as an image that owns its memory."""
    argb = np.ascontiguousarray(argb, np.uint32)
    return QImage(
        argb.data, argb.shape[1], argb.shape[0], 4 * argb.shape[1], QImage.Format.Format_ARGB32_Premultiplied
    ).copy()
