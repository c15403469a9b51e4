"""Three dimensions drawn on a flat chart, with no OpenGL."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark
from foldgui.views.effects import Change, Effect
from foldgui.views.picture import Chart, Labels, Layer, Line

_CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
_EDGES = [(a, b) for a in range(8) for b in range(a) if np.abs(_CORNERS[a] - _CORNERS[b]).sum() == 2]


@dataclass(frozen=True, kw_only=True)
class TurnOptions(Settings):
    yaw: float = setting(30.0, mark("Turn"), mark("Or drag the picture."), low=-180, high=180, slider=(-180, 180))
    pitch: float = setting(18.0, mark("Tilt"), mark("Or drag the picture."), low=-90, high=90, slider=(-90, 90))


class Solid:
    """A box from `low` to `high`, seen from an angle. With `true_shape` its sides keep their proportions."""

    def __init__(self, low: np.ndarray, high: np.ndarray, options: Any, true_shape: bool = False) -> None:
        self._middle, self._half = (
            (low + high) / 2,
            np.where(high > low, (high - low) / 2, 1e-9 * (high - low).max() or 1),
        )
        self._unit = np.full(3, self._half.max()) if true_shape else self._half / (1, 1, 0.7)
        self._yaw, self._pitch = options.yaw, options.pitch
        yaw, pitch = np.radians([options.yaw, options.pitch])
        right = np.array([np.cos(yaw), np.sin(yaw), 0])
        up = np.array([-np.sin(yaw) * np.sin(pitch), np.cos(yaw) * np.sin(pitch), np.cos(pitch)])
        self._view = np.column_stack([right, up]) / self._unit[:, None]

    def flat(self, xyz: np.ndarray) -> np.ndarray:
        return xyz @ self._view - self._middle @ self._view

    def chart(self, layers: Sequence[Layer], names: Sequence[str]) -> Chart:
        corners = self.flat(self._middle + _CORNERS * self._half)
        box = Line.through(corners[np.array(_EDGES)], "soft", width=1, opacity=0.4)
        middles = np.array([[(corners[a] + corners[b]) / 2 for a, b in _EDGES if a - b == step] for step in (4, 2, 1)])
        # The two level axes are named on their lowest edges, and the upright one on its rightmost.
        labels = Labels(middles[range(3), [*middles[:2, :, 1].argmin(axis=1), middles[2, :, 0].argmax()]], names)
        # Room for the box at any turn, so that it does not pump as it is dragged.
        sides = self._half / self._unit
        wide, pitch = np.hypot(*sides[:2]), np.radians(self._pitch)
        tall = wide * abs(np.sin(pitch)) + sides[2] * np.cos(pitch)
        room = Line(np.array([-wide, np.nan, wide]), np.array([-tall, np.nan, tall]), opacity=0)

        def turn(across: float, down: float) -> Effect:
            pitch = float(np.clip(self._pitch + down / 3, -90, 90))
            return Change({"yaw": round((self._yaw - across / 3 + 180) % 360 - 180, 1), "pitch": round(pitch, 1)})

        return Chart([room, box, *layers, labels], equal=True, bare=True, turn=turn)
