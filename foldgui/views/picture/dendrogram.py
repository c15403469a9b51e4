"""The layer of a tree and its heat map."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from foldgui.analyses.result import Table
from foldgui.methods.heat_map import HeatMap
from foldgui.methods.hierarchy import Tree
from foldgui.views.picture.layer import Bounds, Layer, Numbers
from foldgui.views.picture.layers import Rule
from foldgui.views.picture.scales import Axis, Ramp


@dataclass(frozen=True, eq=False)
class Groups:
    """Clusters or classes."""

    codes: np.ndarray  # (places,) -1 for none
    names: Sequence[str]
    colours: np.ndarray  # (groups,) indices in the palette


@dataclass(eq=False, kw_only=True)
class Dendrogram(Layer):
    """A tree on its side, its leaves' classes and names, and their heat map under the tree of the columns.

    The row at place p lies from y = p to p + 1. Across, the parts are laid out in pixels, so it needs a bare chart.
    """

    tree: Tree
    rows: np.ndarray  # (places,) row numbers
    name_of: Callable[[int], str]  # a row, by its number
    clusters: Groups
    classes: Groups | None
    cut: Rule  # at a height of the tree
    heat: HeatMap
    ramp: Ramp
    table: Callable[[], Table]  # the numbers behind it

    fills_chart: ClassVar[bool] = True

    def bounds(self) -> Bounds:
        return Bounds(x=(0, 1), y=(0, len(self.rows)))

    def numbers(self, x: Axis, y: Axis) -> Numbers:
        return Numbers(series="", x=self.tree.heights, y=self.tree.places)

    def own_table(self, x: Axis, y: Axis) -> Table:
        return self.table()
