"""Decision maps: a mesh over the plane, its regions as outlines, and the model that is drawn on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result
from foldgui.analyses.settings import AfterFold
from foldgui.base.problem import Notes
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, tr
from foldgui.data.dataset import Dataset
from foldgui.data.matrix import n_encoded
from foldgui.project.work import Work
from foldgui.views import style
from foldgui.views.panels.parts import MOST_UNLIKE
from foldgui.views.picture import Area, Layer, Line, Points, Range, extent
from foldgui.views.scene import Query, Scene, number_columns

ROOM = 1.12  # a mesh is this much wider than its points
MOST_BOLD_RINGS = 150  # more would hide the points
LEAST_MARGIN = 1e-9  # so that a cell on the boundary still belongs to its winner


@dataclass(frozen=True, eq=False)
class Mesh:
    xs: np.ndarray
    ys: np.ndarray

    @staticmethod
    def over(xy: np.ndarray, aspect: float, size: int) -> "Mesh":
        """Around the points, with equal units across and up unless their spreads are too unlike."""
        ends = np.array([extent(xy[:, 0]), extent(xy[:, 1])])
        widths = ends[:, 1] - ends[:, 0]
        widths = np.where(widths > 0, widths, widths.max() or 1) * ROOM
        if widths.max() < MOST_UNLIKE * widths.min():
            widths = max(widths[0] / aspect, widths[1]) * np.array([aspect, 1])
        middles = ends.mean(axis=1)
        xs, ys = (np.linspace(middle - width / 2, middle + width / 2, size) for middle, width in zip(middles, widths))
        return Mesh(xs, ys)

    @property
    def spans(self) -> tuple[Range, Range]:
        return (self.xs[0], self.xs[-1]), (self.ys[0], self.ys[-1])

    @cached_property
    def _grids(self) -> tuple[np.ndarray, ...]:
        """Each cell's x, and its y: both (ys, xs)."""
        return tuple(np.meshgrid(self.xs, self.ys))

    @property
    def points(self) -> np.ndarray:
        """(cells, 2), row by row."""
        return np.stack(self._grids, axis=-1).reshape(-1, 2)

    def _contours(self, values: np.ndarray) -> Any:
        from contourpy import contour_generator

        xs, ys = self._grids
        heights = values.reshape(xs.shape)
        return contour_generator(xs, ys, heights, line_type="Separate", fill_type="OuterOffset")

    def level(self, values: np.ndarray, at: float = 0.0) -> list[np.ndarray]:
        return list(self._contours(values).lines(at))

    def regions(self, winners: np.ndarray, margins: np.ndarray, codes: np.ndarray, bands: bool = False) -> list[Layer]:
        """Each winner's region in the colour of its code, and the boundary, where the margin falls to 0.

        `winners` and `margins` have a value for each cell. With `bands`, what lies beyond a margin of 1 is darker,
        and that margin is drawn.
        """
        shades = {0: style.WASH, 1: style.BAND} if bands else {0: style.REGION}
        margins = np.maximum(margins, LEAST_MARGIN)
        present = np.flatnonzero(np.bincount(winners.ravel()))
        areas: list[Layer] = []
        edges: list[np.ndarray] = []
        rims: list[np.ndarray] = []
        for winner in present:
            contours = self._contours(np.where(winners == winner, margins, -margins))
            for at, opacity in shades.items():
                polygons = zip(*contours.filled(at, np.inf))
                outlines = [ring for points, cuts in polygons for ring in np.split(points, cuts[1:-1])]
                areas.append(Area(outlines, int(codes[winner]), opacity))
            if winner != present[-1]:  # whose edges are those of the others
                edges += contours.lines(0)
            if bands:
                rims += contours.lines(1)
        return [
            *areas,
            Line.through(rims, style.SOFT, width=style.THIN, dashed=True),
            Line.through(edges, width=style.MEDIUM if bands else style.THIN),
        ]


def support_rings(xy: np.ndarray, name: str) -> Points:
    return Points(xy, style.INK, [name], marker="ring", size=style.SMALL, faint=len(xy) > MOST_BOLD_RINGS)


@dataclass(frozen=True, kw_only=True)
class PlaneOptions(Settings):
    """Which plane to map when the data have more than two columns."""

    plane: str = setting(
        "components",
        mark("Above two columns"),
        mark("A model fitted anew in a plane can be drawn whole. A slice shows one cut through the full model."),
        choices={
            "components": mark("Fit on two components"),
            "columns": mark("Fit on two columns"),
            "slice": mark("Slice the full model"),
        },
        needs=lambda data: len(data.features) > 2,
    )
    column_x: str | None = setting(
        None,
        mark("Across"),
        mark("The column to use."),
        offer=number_columns,
        when=lambda self: self.plane == "columns",
    )
    column_y: str | None = setting(
        None, mark("Up"), mark("The column to use."), offer=number_columns, when=lambda self: self.plane == "columns"
    )


PLANE_OPTIONS = ("plane", "column_x", "column_y")
_REMARKS = {
    "whole": "",
    "slice": mark("The map is a slice through the full model, at the mean; points are projected onto it."),
    "components": mark("This model was fitted anew on the two components that are drawn."),
    "columns": mark("This model was fitted anew on the two columns that are drawn."),
}
# Each data set's last choice of columns, by family of analyses: results are shared by the identity of their data.
_narrowed: WeakKeyDictionary[Dataset, dict[str, Dataset]] = WeakKeyDictionary()


def _plane_kind(work: Work, options: PlaneOptions) -> str:
    """A key of `_REMARKS`."""
    n_columns = n_encoded(work.data.features)
    if min(n_columns, work.fold.fold or n_columns) <= 2:
        return "whole"
    if options.plane == "columns" and len(number_columns(work.data)) < 2:
        return "components"
    return options.plane


def drawn_query(analysis: Analysis[Result], work: Work, options: PlaneOptions) -> Query:
    """The model that can be drawn in the chosen plane."""
    assert isinstance(analysis, AfterFold)
    kind = _plane_kind(work, options)
    if kind == "components":
        return Query(analysis.as_kind(type(analysis), fold=2), work.data)
    if kind != "columns":
        return Query(analysis, work.data)
    offered = number_columns(work.data)
    names = list(dict.fromkeys(name for name in (options.column_x, options.column_y, *offered) if name in offered))[:2]
    return columns_query(analysis, work.data, list(map(str, names)))


def columns_query(analysis: Analysis[Result], data: Dataset, names: list[str]) -> Query:
    """The model on these features alone, with no fold."""
    by_family = _narrowed.setdefault(data, {})
    narrow = by_family.get(analysis.family)
    if narrow is None or [column.name for column in narrow.features] != names:
        narrow = by_family[analysis.family] = data.with_features(names)
    return Query(analysis.as_kind(type(analysis), fold=None), narrow)


def is_full_model(scene: Scene[Result, PlaneOptions]) -> bool:
    """If not, it was made for the picture, and nobody should predict with it."""
    return _plane_kind(scene.work, scene.options) in ("whole", "slice")


def drawn_remark(scene: Scene[Result, PlaneOptions]) -> str:
    remark = _REMARKS[_plane_kind(scene.work, scene.options)]
    return remark and tr(remark)


def drawn_notes(scene: Scene[Result, PlaneOptions]) -> Notes:
    """What was done only for the picture is told of in the remark, and is not the user's to undo."""
    if is_full_model(scene):
        return scene.result.notes
    done = "unused_columns" if _plane_kind(scene.work, scene.options) == "columns" else "folded"
    return tuple(note for note in scene.result.notes if note.name != done)
