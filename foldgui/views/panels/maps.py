"""Decision maps: a grid over the plane, and its regions as outlines."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.base.problem import Notes
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, tr
from foldgui.data.dataset import Dataset
from foldgui.views.picture import Area, Layer, Line, extent
from foldgui.views.scene import Scene, number_columns


@dataclass(frozen=True)
class Grid:
    xs: np.ndarray
    ys: np.ndarray

    @staticmethod
    def over(xy: np.ndarray, aspect: float, size: int) -> "Grid":
        """Around the points, with equal units across and up unless their spreads are too unlike."""
        ends = np.array([extent(xy[:, 0]), extent(xy[:, 1])])
        widths = ends[:, 1] - ends[:, 0]
        widths = np.where(widths > 0, widths, widths.max() or 1) * 1.12
        if widths.max() < 8 * widths.min():
            widths = max(widths[0] / aspect, widths[1]) * np.array([aspect, 1])
        return Grid(
            *(
                np.linspace(middle - width / 2, middle + width / 2, size)
                for middle, width in zip(ends.mean(axis=1), widths)
            )
        )

    @property
    def spans(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return (self.xs[0], self.xs[-1]), (self.ys[0], self.ys[-1])

    @property
    def points(self) -> np.ndarray:
        """(cells, 2), row by row."""
        return np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)

    def _contours(self, values: np.ndarray) -> Any:
        from contourpy import contour_generator

        return contour_generator(
            self.xs, self.ys, values.reshape(len(self.ys), -1), line_type="Separate", fill_type="OuterOffset"
        )

    def level(self, values: np.ndarray, at: float = 0.0) -> list[np.ndarray]:
        return list(self._contours(values).lines(at))

    def regions(self, winners: np.ndarray, margins: np.ndarray, codes: np.ndarray, bands: bool = False) -> list[Layer]:
        """Each winner's region in the colour of its code, and the boundary, where the margin falls to 0.

        With `bands`, what lies beyond a margin of 1 is darker, and that margin is drawn.
        """
        areas: list[Layer] = []
        edges, rims = list[np.ndarray](), list[np.ndarray]()
        present = np.flatnonzero(np.bincount(winners.ravel()))
        for winner in present:
            contours = self._contours(
                np.where(winners == winner, np.maximum(margins, 1e-9), -np.maximum(margins, 1e-9))
            )
            for at, opacity in ((0, 0.1), (1, 0.15)) if bands else ((0, 0.17),):
                outlines = [
                    ring for points, cuts in zip(*contours.filled(at, np.inf)) for ring in np.split(points, cuts[1:-1])
                ]
                areas.append(Area(outlines, int(codes[winner]), opacity))
            edges += contours.lines(0) if winner != present[-1] else []
            rims += contours.lines(1) if bands else []
        return [
            *areas,
            Line.through(rims, "soft", width=1, dashed=True),
            Line.through(edges, width=1.6 if bands else 1),
        ]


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


def drawn_model(scene: Scene) -> tuple[Any, Dataset]:
    return drawn_problem(scene)[:2]


def drawn_problem(scene: Scene) -> tuple[Any, Dataset, str]:
    """The analysis and data whose model is drawn, and a remark that says which they are."""
    analysis, data, options = scene.analysis, scene.data, scene.options
    columns = sum(max(len(column.levels), 1) for column in data.features)
    if min(columns, analysis.fold or columns) <= 2:
        return analysis, data, ""
    if options.plane == "slice":
        return (
            analysis,
            data,
            tr("The map is a slice through the full model, at the mean; points are projected onto it."),
        )
    names = list(number_columns(data))
    if options.plane == "components" or len(names) < 2:
        return replace(analysis, fold=2), data, tr("This model was fitted anew on the two components that are drawn.")
    x, y = list(dict.fromkeys(name for name in (options.column_x, options.column_y, *names) if name in names))[:2]
    pair = scene.once((x, y), lambda: data.with_features([x, y]))
    return replace(analysis, fold=None), pair, tr("This model was fitted anew on the two columns that are drawn.")


def notes_of(result: Any, remark: str) -> Notes:
    """A fold that was made only for the picture is told of in the remark, and is not the user's to remove."""
    return tuple(note for note in result.notes if note.name != "folded" or not remark)
