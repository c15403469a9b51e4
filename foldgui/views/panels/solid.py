"""Three dimensions drawn on a flat chart, with no OpenGL."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark
from foldgui.views import style
from foldgui.views.effects import Change, Effect
from foldgui.views.picture import Chart, Labels, Layer, Line

PIXELS_PER_DEGREE = 3
PROPORTIONS = (1, 1, 0.7)  # of a box whose axes have no common unit; a screen is wider than tall

_CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
# For each axis, its four edges as pairs of corners: (3, 4, 2). Corners that differ along one axis are a bit apart.
_EDGES = np.array([[(corner, corner - bit) for corner in range(8) if corner & bit] for bit in (4, 2, 1)])


@dataclass(frozen=True, kw_only=True)
class TurnOptions(Settings):
    yaw: float = setting(30.0, mark("Turn"), mark("Or drag the picture."), low=-180, high=180, slider=(-180, 180))
    pitch: float = setting(18.0, mark("Tilt"), mark("Or drag the picture."), low=-90, high=90, slider=(-90, 90))


class Solid:
    """A box from `low` to `high`, seen from an angle. With `true_shape` its sides keep their proportions."""

    def __init__(self, low: np.ndarray, high: np.ndarray, options: TurnOptions, true_shape: bool = False) -> None:
        self._options = options
        self._middle = (low + high) / 2
        self._half = np.where(high > low, (high - low) / 2, 1e-9 * (high - low).max() or 1)
        self._unit = np.full(3, self._half.max()) if true_shape else self._half / PROPORTIONS
        yaw = np.radians(options.yaw)
        pitch = np.radians(options.pitch)
        right = np.array([np.cos(yaw), np.sin(yaw), 0])
        up = np.array([-np.sin(yaw) * np.sin(pitch), np.cos(yaw) * np.sin(pitch), np.cos(pitch)])
        self._view = np.column_stack([right, up]) / self._unit[:, None]

    def flat(self, xyz: np.ndarray) -> np.ndarray:
        """(points, 3) to (points, 2)"""
        return xyz @ self._view - self._middle @ self._view

    def chart(self, layers: Sequence[Layer], names: Sequence[str]) -> Chart:
        edges = self.flat(self._middle + _CORNERS * self._half)[_EDGES]
        box = Line.through(edges.reshape(-1, 2, 2), style.SOFT, width=style.THIN, opacity=style.FADED)
        across, deep, upright = edges.mean(axis=2)
        # The two level axes are named on their lowest edges, and the upright one on its rightmost.
        named = [across[across[:, 1].argmin()], deep[deep[:, 1].argmin()], upright[upright[:, 0].argmax()]]
        return Chart(
            [self._room(), box, *layers, Labels(np.array(named), names)], equal=True, bare=True, turn=self._turn
        )

    def _room(self) -> Line:
        """Unseen, it holds room for the box at any turn, so that the picture does not pump as it is dragged."""
        sides = self._half / self._unit
        pitch = np.radians(self._options.pitch)
        wide = np.hypot(*sides[:2])
        tall = wide * abs(np.sin(pitch)) + sides[2] * np.cos(pitch)
        return Line(np.array([-wide, np.nan, wide]), np.array([-tall, np.nan, tall]), opacity=0)

    def _turn(self, across: float, down: float) -> Effect:
        yaw = (self._options.yaw - across / PIXELS_PER_DEGREE + 180) % 360 - 180
        pitch = float(np.clip(self._options.pitch + down / PIXELS_PER_DEGREE, -90, 90))
        return Change({"yaw": round(yaw, 1), "pitch": round(pitch, 1)})
