"""What a view shows, as plain values.

Views make pictures on worker threads. The screen, exported figures and reports all draw the same one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from foldgui.analyses.result import Table
from foldgui.base.problem import Notes
from foldgui.data.dataset import Dataset
from foldgui.views.effects import Effect

Colour = int | str  # a class's place in the palette, or "ink", "soft" or "accent"
MANY_POINTS = 4000  # beyond this they are drawn as one raster


@dataclass(frozen=True)
class Ramp:
    """A scale of colours for amounts."""

    low: float
    high: float
    label: str = ""
    kind: str = "rising"  # or "signed", about the middle; or "pale", from the paper up
    form: str = ".3g"

    def steps(self, values: np.ndarray) -> np.ndarray:
        """0 to 255; -1 for a gap."""
        share = (values - self.low) / ((self.high - self.low) or 1)
        return np.where(np.isfinite(share), np.clip(share, 0, 1) * 255, -1).astype(np.int16)


@dataclass(eq=False)
class Points:
    xy: np.ndarray
    colours: np.ndarray | Colour = 0  # for each point a class, or -1 for none; with a ramp, an amount
    names: Sequence[str] = ()  # of the classes; for one colour, one name
    rows: np.ndarray | None = None  # row numbers, which tie the points to the selection
    ramp: Ramp | None = None
    marker: str = "class"  # or "ring" or "centre"
    size: float = 1.0
    faint: bool = False
    hover: Callable[[int], str] | None = None
    pick: Callable[[int], Effect] | None = None
    move: Callable[[int, float, float], Effect] | None = None

    def __post_init__(self) -> None:
        self.codes = np.full(len(self.xy), self.colours if isinstance(self.colours, int) else 0)
        if isinstance(self.colours, np.ndarray):
            self.codes = self.ramp.steps(self.colours) if self.ramp else self.colours
        # Points are drawn in a mixed order, or the last class would hide the rest.
        self.order = _mixed(len(self.xy))
        self.x, self.y = self.xy[:, 0][self.order], self.xy[:, 1][self.order]
        self.codes = self.codes[self.order]
        self.extent = (extent(self.x), extent(self.y))
        self.used = np.flatnonzero(np.bincount(self.codes + 1, minlength=1)[1:])


@dataclass(eq=False)
class Line:
    x: np.ndarray  # NaN breaks the line
    y: np.ndarray
    colour: Colour = "ink"
    name: str = ""
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1.0
    dots: bool = False
    decor: bool = False  # neither sets the range nor counts among the numbers behind the plot

    @staticmethod
    def through(paths: Sequence[np.ndarray] | np.ndarray, colour: Colour = "ink", **style: Any) -> "Line":
        """Several (points, 2) paths as one layer."""
        gap = np.full((1, 2), np.nan)
        joined = np.concatenate([gap, *(part for path in paths for part in (path, gap))])
        return Line(joined[:, 0], joined[:, 1], colour, **{"decor": True, **style})


@dataclass(eq=False)
class Area:
    outlines: Sequence[np.ndarray]  # closed paths; one inside another is a hole
    colour: Colour
    opacity: float = 0.18
    name: str = ""
    decor: bool = True

    @staticmethod
    def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: Colour, **style: Any) -> "Area":
        outline = np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])
        return Area([outline[np.isfinite(outline).all(axis=1)]], colour, **style)


@dataclass(eq=False)
class Bars:
    places: np.ndarray
    lengths: np.ndarray
    width: float = 0.8
    colours: np.ndarray | Colour = 0
    name: str = ""
    sideways: bool = False


@dataclass(eq=False)
class Heat:
    """Cell (row, column) lies at x = column, y = row."""

    values: np.ndarray
    ramp: Ramp
    form: str = ""  # how to print the values in their cells, where there is room
    marked: tuple[int, int] | None = None
    pick: Callable[[int, int], Effect] | None = None


@dataclass(eq=False)
class Labels:
    """Texts beside points, moved so that none overlaps another. The first have the best places."""

    xy: np.ndarray
    texts: Sequence[str]
    colours: Sequence[Colour] | None = None
    arrows: bool = False  # from the origin
    gap: int = 5  # pixels between a point and its text


@dataclass(eq=False)
class Rule:
    """A line across the chart at one x, or at one y if `level`."""

    at: float
    label: str = ""
    level: bool = False
    colour: Colour = "soft"
    move: Callable[[float], Effect] | None = None


@dataclass(eq=False)
class Span:
    low: float
    high: float
    colour: Colour
    name: str = ""


@dataclass(eq=False)
class Gallery:
    images: np.ndarray  # (count, height, width[, 3])
    captions: Sequence[str] = ()
    rows: np.ndarray | None = None
    ramp: Ramp | None = None  # without one, grey from the least value to the greatest
    pick: Callable[[int], Effect] | None = None
    columns: int = 0  # 0 fits the space
    marked: int | None = None


Layer = Points | Line | Area | Bars | Heat | Labels | Rule | Span | Gallery


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: tuple[float, float] | None = None
    log: bool = False
    names: Sequence[str] = ()  # of the places 0, 1, 2 ...
    whole: bool = False
    percent: bool = False
    flipped: bool = False


@dataclass(eq=False)
class Chart:
    layers: Sequence[Layer]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    equal: bool = False  # one unit is as long across as up
    bare: bool = False  # no axes
    weight: float = 1.0  # its share of the width
    turn: Callable[[float, float], Effect] | None = None  # a drag, in pixels from where it began
    stroke: Callable[[np.ndarray], Effect] | None = None  # a drawn path
    paint: Callable[[float, float], Sequence[float]] | None = None  # the features' values at a place


@dataclass(frozen=True)
class Button:
    label: str
    effect: Effect


@dataclass(eq=False)
class Picture:
    charts: Sequence[Chart] = ()
    sentence: str = ""
    notes: Notes = ()
    table: Table | None = None  # shown beside the charts
    table_rows: np.ndarray | None = None  # the row number behind each of its rows
    table_pick: Callable[[int], Effect] | None = None
    hint: str = ""  # what the pointer can do; for the screen alone
    columns: int = 0  # charts in a row; 0 for all
    buttons: Sequence[Button] = ()
    tops: Mapping[str, float] = field(default_factory=dict)  # where sliders end for these data
    automatic: Mapping[str, float] = field(default_factory=dict)  # what unset settings came to
    data: Dataset | None = None  # that `rows` refer to; the panel fills it in


@lru_cache(maxsize=4)
def _mixed(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count)


def extent(values: np.ndarray) -> tuple[float, float]:
    """The least and greatest finite value; infinities the wrong way round if there is none."""
    values = np.asarray(values, np.float64)
    low, high = float(np.min(values, initial=np.inf)), float(np.max(values, initial=-np.inf))
    return (low, high) if not len(values) or np.isfinite([low, high]).all() else extent(values[np.isfinite(values)])
