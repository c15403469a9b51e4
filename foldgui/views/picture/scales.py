"""How values are shown: along an axis, or as a colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Colour = int | str  # a class's index in the palette, or "ink", "soft" or "accent"
Range = tuple[float, float]  # low and high

RAMP_STEPS = 256
PALETTE_SIZE = 10  # the colours of classes repeat after so many


@dataclass(frozen=True)
class Ramp:
    """A scale of colours for numeric values."""

    low: float
    high: float
    label: str = ""
    kind: str = "rising"  # or "signed", about the middle; or "pale", from the paper up
    form: str = ".3g"  # the format of the two ends in the legend

    def steps(self, values: np.ndarray) -> np.ndarray:
        """For values of any shape, each one's step from 0 to 255; -1 for a gap."""
        share = (values - self.low) / ((self.high - self.low) or 1)
        steps = np.clip(share, 0, 1) * (RAMP_STEPS - 1)
        return np.where(np.isfinite(share), steps, -1).astype(np.int16)


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: Range | None = None  # None fits the layers
    log: bool = False
    names: Sequence[str] = ()  # of the positions 0, 1, 2 ...
    whole: bool = False  # ticks only at whole numbers
    percent: bool = False
    flipped: bool = False


def extent(values: np.ndarray) -> Range:
    """The least and greatest finite value of an array of any shape; (inf, -inf) if there is none."""
    values = np.asarray(values, np.float64)
    low = float(np.min(values, initial=np.inf))
    high = float(np.max(values, initial=-np.inf))
    if len(values) and not np.isfinite([low, high]).all():
        return extent(values[np.isfinite(values)])
    return low, high
