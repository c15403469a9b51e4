"""The kinds of layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from foldgui.analyses.result import Table
from foldgui.views.effects import Effect
from foldgui.views.picture.layer import MARGIN, Bounds, Layer, Numbers
from foldgui.views.picture.scales import Axis, Colour, Ramp, extent

MANY_POINTS = 4000  # beyond this they are drawn as one raster


@lru_cache(maxsize=4)
def _shuffled(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count)


def _bounds_of(xy: np.ndarray) -> Bounds:
    return Bounds(x=extent(xy[:, 0]), y=extent(xy[:, 1]))


@dataclass(eq=False)
class Points(Layer):
    """Drawn in a shuffled `order`, or the last class would hide the rest. `x`, `y` and `codes` are in that order."""

    xy: np.ndarray  # (points, 2)
    colours: np.ndarray | Colour = 0  # for each point a class, or -1 for none; with a ramp, a numeric value
    names: Sequence[str] = ()  # of the classes; for one colour, one name
    rows: np.ndarray | None = None  # row numbers, which tie the points to the selection
    ramp: Ramp | None = None
    marker: str = "class"  # or "ring" or "centre"
    size: float = 1.0
    faint: bool = False
    hover: Callable[[int], str] | None = None  # these three take an index in `xy`
    pick: Callable[[int], Effect] | None = None
    move: Callable[[int, float, float], Effect] | None = None

    def __post_init__(self) -> None:
        # All that reads every point is done here, on the view's worker, and not on the window's thread.
        self.order = _shuffled(len(self.xy))
        self.x = self.xy[:, 0][self.order]
        self.y = self.xy[:, 1][self.order]
        self.codes = self._colour_codes()[self.order]
        self.used = np.flatnonzero(np.bincount(self.codes + 1, minlength=1)[1:])  # the codes that occur, but -1
        self._bounds = Bounds(x=extent(self.x), y=extent(self.y))

    def _colour_codes(self) -> np.ndarray:
        """(points,): each point's class, or its step on the ramp."""
        if isinstance(self.colours, np.ndarray):
            return self.ramp.steps(self.colours) if self.ramp else self.colours
        return np.full(len(self.xy), self.colours if isinstance(self.colours, int) else 0)

    def bounds(self) -> Bounds:
        return self._bounds

    def numbers(self, x: Axis, y: Axis) -> Numbers:
        series: np.ndarray | str = self.names[0] if self.names else ""
        values = None
        if self.ramp:
            values = np.asarray(self.colours)
        elif self.names and isinstance(self.colours, np.ndarray):
            series = np.array([*self.names, ""], object)[self.colours]  # -1 takes the empty name
        return Numbers(series=series, x=self.xy[:, 0], y=self.xy[:, 1], values=values, rows=self.rows)


@dataclass(eq=False)
class Line(Layer):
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
    def through(
        paths: Sequence[np.ndarray] | np.ndarray,
        colour: Colour = "ink",
        *,
        name: str = "",
        width: float = 2.0,
        dashed: bool = False,
        opacity: float = 1.0,
        dots: bool = False,
        decor: bool = True,
    ) -> "Line":
        """Several (points, 2) paths as one layer."""
        gap = np.full((1, 2), np.nan)
        parts = [gap]
        for path in paths:
            parts += [path, gap]
        x, y = np.concatenate(parts).T
        return Line(x, y, colour, name=name, width=width, dashed=dashed, opacity=opacity, dots=dots, decor=decor)

    def bounds(self) -> Bounds | None:
        return None if self.decor else Bounds(x=extent(self.x), y=extent(self.y))

    def numbers(self, x: Axis, y: Axis) -> Numbers | None:
        return None if self.decor else Numbers(series=self.name, x=self.x, y=self.y)


@dataclass(eq=False)
class Area(Layer):
    outlines: Sequence[np.ndarray]  # closed (points, 2) paths; one inside another is a hole
    colour: Colour
    opacity: float = 0.18
    name: str = ""
    decor: bool = True  # does not set the range

    @staticmethod
    def band(
        x: np.ndarray,
        low: np.ndarray,
        high: np.ndarray,
        colour: Colour,
        *,
        opacity: float = 0.18,
        name: str = "",
        decor: bool = True,
    ) -> "Area":
        """The area between two curves over `x`. All three are (points,)."""
        outline = np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])
        finite = np.isfinite(outline).all(axis=1)
        return Area([outline[finite]], colour, opacity=opacity, name=name, decor=decor)

    def bounds(self) -> Bounds | None:
        return None if self.decor else _bounds_of(np.concatenate(self.outlines))

    def numbers(self, x: Axis, y: Axis) -> None:
        return None


@dataclass(eq=False)
class Bars(Layer):
    places: np.ndarray  # (bars,): the middle of each, along the axis that they stand on
    lengths: np.ndarray
    width: float = 0.8
    colours: np.ndarray | Colour = 0
    name: str = ""
    sideways: bool = False

    def bounds(self) -> Bounds:
        first, last = extent(self.places)
        breadth = (first - self.width / 2, last + self.width / 2)
        length = extent(np.append(self.lengths, 0))
        return Bounds(x=length, y=breadth) if self.sideways else Bounds(x=breadth, y=length)

    def numbers(self, x: Axis, y: Axis) -> Numbers:
        names = y.names if self.sideways else x.names
        return Numbers(series=np.array(names, object) if names else self.name, x=self.places, y=self.lengths)


@dataclass(eq=False)
class Heat(Layer):
    """Cell (row, column) lies at x = column, y = row."""

    values: np.ndarray  # (rows, columns)
    ramp: Ramp
    form: str = ""  # how to print the values in their cells, where there is room
    marked: tuple[int, int] | None = None
    pick: Callable[[int, int], Effect] | None = None

    fills_chart: ClassVar[bool] = True

    def bounds(self) -> Bounds:
        rows, columns = self.values.shape
        return Bounds(x=(-0.5, columns - 0.5), y=(-0.5, rows - 0.5))

    def numbers(self, x: Axis, y: Axis) -> Numbers:
        row, column = np.indices(self.values.shape).reshape(2, -1)
        series = np.array(y.names, object)[row] if y.names else ""
        return Numbers(series=series, x=column + 1, y=row + 1, values=self.values.ravel())

    def own_table(self, x: Axis, y: Axis) -> Table | None:
        if not x.names:
            return None
        return [(f"{y.label} \\ {x.label}", y.names), *zip(x.names, self.values.T)]


@dataclass(eq=False)
class Labels(Layer):
    """Texts beside points, moved so that none overlaps another. The first have the best positions."""

    xy: np.ndarray  # (texts, 2)
    texts: Sequence[str]
    colours: Sequence[Colour] | None = None
    arrows: bool = False  # from the origin
    gap: int = 5  # pixels between a point and its text

    def bounds(self) -> Bounds:
        return _bounds_of(self.xy)

    def numbers(self, x: Axis, y: Axis) -> Numbers:
        return Numbers(series=np.array(self.texts, object), x=self.xy[:, 0], y=self.xy[:, 1])

    def margin(self) -> float:
        return 2 * MARGIN if self.arrows else MARGIN  # an arrow's text lies beyond its tip


@dataclass(eq=False)
class Rule(Layer):
    """A line across the chart at one x, or at one y if `level`."""

    at: float
    label: str = ""
    level: bool = False
    colour: Colour = "soft"
    move: Callable[[float], Effect] | None = None

    def bounds(self) -> Bounds | None:
        """Only a rule that can be dragged is kept in sight."""
        if self.move and not self.level:
            return Bounds(x=(self.at, self.at), y=(np.nan, np.nan))
        return None

    def numbers(self, x: Axis, y: Axis) -> None:
        return None


@dataclass(eq=False)
class Span(Layer):
    """A shaded stretch of x, as high as the chart."""

    low: float
    high: float
    colour: Colour
    name: str = ""

    def bounds(self) -> None:
        return None

    def numbers(self, x: Axis, y: Axis) -> None:
        return None


@dataclass(eq=False)
class Gallery(Layer):
    """Images in rows. They are laid out in pixels, whatever the axes."""

    images: np.ndarray  # (count, height, width[, 3])
    captions: Sequence[str] = ()
    rows: np.ndarray | None = None
    ramp: Ramp | None = None  # without one, grey from the least value to the greatest
    pick: Callable[[int], Effect] | None = None
    columns: int = 0  # 0 fits the space
    marked: int | None = None

    def bounds(self) -> None:
        return None

    def numbers(self, x: Axis, y: Axis) -> Numbers:
        image, down, across = np.indices(self.images.shape).reshape(self.images.ndim, -1)[:3]
        return Numbers(
            series=np.array(self.captions, object)[image] if self.captions else image + 1,
            x=across + 1,
            y=down + 1,
            values=self.images.ravel(),
            rows=None if self.rows is None else self.rows[image],
        )
