"""Layers make a chart, and charts make a picture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from foldgui.analyses.result import Table
from foldgui.base.problem import Notes
from foldgui.data.dataset import Dataset
from foldgui.views.effects import Effect
from foldgui.views.picture.layer import Layer
from foldgui.views.picture.scales import Axis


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
    stroke: Callable[[np.ndarray], Effect] | None = None  # a drawn (points, 2) path
    paint: Callable[[float, float], Sequence[float]] | None = None  # the features' values at x, y
    scrolls: bool = False  # it is a list: even if bare it zooms and pans, but only along y and within its ends
    space: str = ""  # names where its first layer's rows lie; on screen they travel when that changes

    @property
    def can_zoom(self) -> bool:
        return self.scrolls or not self.bare

    @property
    def is_filled(self) -> bool:
        return any(layer.fills_chart for layer in self.layers)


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
