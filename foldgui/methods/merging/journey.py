"""A merge as a movement in three steps, between four stations.

The stations are: the real rows; their places on F; new places on F; and those plus noise, the generated rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import row_spans, serial_blas
from foldgui.methods.ellipses import ellipse
from foldgui.methods.merging.shapes import Centres, Curve, Flat, Placed, TargetScale
from foldgui.methods.space import Space
from foldgui.methods.steps import Training

REAL, ON_F, DRAWN, GENERATED = range(4)  # the stations
FRAMES_IN_STEP = 50  # the player takes five seconds in all, so this makes 30 frames a second
LAST_FRAME = GENERATED * FRAMES_IN_STEP
MOVING_SHARE = 0.8  # of a step; the rows then rest, so that the eye can tell the steps apart
CURVE_POINTS = 600  # about one for each pixel across a chart
NOISE_REACH = 1.96  # spreads on each side of a curve, which hold 95% of its noise as an ellipse does of its rows
FEWEST_FOR_ELLIPSE = 3  # rows


class Moment(NamedTuple):
    step: int  # from 1 to 3, which is also the station that it leads to
    share: float  # of the way there

    @staticmethod
    def of(frame: int) -> "Moment":
        """The rows start and stop gently."""
        frame = min(frame, LAST_FRAME)
        step = max(-(-frame // FRAMES_IN_STEP), 1)
        time = min((frame / FRAMES_IN_STEP - (step - 1)) / MOVING_SHARE, 1.0)
        return Moment(step, time * time * (3 - 2 * time))

    def between(self, stations: np.ndarray) -> np.ndarray:
        """`stations` is (4, ...), and the answer is like one of them."""
        return (1 - self.share) * stations[self.step - 1] + self.share * stations[self.step]


@dataclass(frozen=True, eq=False, kw_only=True)
class Journey:
    """The rows and F in a plane."""

    stations: np.ndarray  # (4, rows, 2); a third coordinate is a numeric target that the plane has no axis for
    centres: np.ndarray | None = None  # (points, 2)
    centre_codes: np.ndarray | None = None  # (points,) their classes
    ellipses: dict[int, np.ndarray] = field(default_factory=dict)  # an outline (corners, 2) for each class's code
    curve: np.ndarray | None = None  # (points, 2)
    noise_reach: float = 0.0  # above and below the curve

    def at(self, moment: Moment) -> np.ndarray:
        """Like one station."""
        if moment.step == DRAWN and self.centres is not None:
            return self.stations[DRAWN]  # F has no way from one centre to another, so nothing travels
        return moment.between(self.stations)


@serial_blas()
def along_curve(real: Training, made: Training, placed: Placed, scale: TargetScale, progress: Progress) -> Journey:
    """For a regression. Up is the target. Across is the only feature, or with several, F's prediction."""
    assert isinstance(placed.shape, Curve)
    if real.x.shape[1] == 1:
        real_across = real.x[:, 0]
        made_across = made.x[:, 0]
    else:
        real_across = scale.restored(placed.real)
        made_across = scale.restored(placed.drawn)
    both = np.concatenate([real_across, made_across])
    across = np.linspace(both.min(), both.max(), CURVE_POINTS)
    up = scale.restored(placed.shape.predict(across[:, None], progress)) if real.x.shape[1] == 1 else across
    stations = np.array(
        [
            np.column_stack([real_across, real.target]),
            np.column_stack([real_across, np.interp(real_across, across, up)]),
            np.column_stack([made_across, np.interp(made_across, across, up)]),
            np.column_stack([made_across, made.target]),
        ]
    )
    _pair_by_rank(stations, placed.indices)
    noise_reach = NOISE_REACH * placed.shape.spread * scale.unit
    return Journey(stations=stations, curve=np.column_stack([across, up]), noise_reach=noise_reach)


@serial_blas()
def in_plane(
    space: Space,
    made: Training,
    classes: Sequence[Placed],
    scale: TargetScale | None,
    is_gaussian: bool,
    progress: Progress,
) -> Journey:
    """For centres and flats, in the space's plane. With one feature and a numeric target, up is that target."""
    real = space.training
    plane = space.plane(progress)
    n_features = real.x.shape[1]

    def flattened(x: np.ndarray, target: np.ndarray | None) -> np.ndarray:
        """`x` (rows, features) and `target` (rows,), like a station."""
        xy = plane.of(x)
        if scale is None or target is None:
            return xy
        return np.column_stack([xy[:, :n_features], target])

    def flattened_from_f(z: np.ndarray) -> np.ndarray:
        """`z` (rows, columns) ends with a numeric target, scaled, if there is one."""
        return flattened(z[:, :n_features], scale.restored(z[:, -1]) if scale else None)

    first = flattened(real.x, real.y)
    stations = np.empty((4, *first.shape))
    stations[REAL] = first
    stations[GENERATED] = flattened(made.x, made.y)
    centres = []
    centre_codes = []
    ellipses = {}
    for placed in classes:
        shape = placed.shape
        indices = placed.indices
        code = int(real.target[indices[0]]) if real.n_classes else 0
        if isinstance(shape, Centres):
            points = flattened_from_f(shape.points)
            stations[ON_F, indices] = points[placed.real]
            stations[DRAWN, indices] = points[placed.drawn]
            centres.append(points[:, :2])
            centre_codes.append(np.full(len(points), code))
        else:
            assert isinstance(shape, Flat)
            for span in row_spans((len(indices), n_features)):
                progress(0.0, None)
                stations[ON_F, indices[span]] = flattened_from_f(shape.locate(placed.real[span]))
                stations[DRAWN, indices[span]] = flattened_from_f(shape.locate(placed.drawn[span]))
            _pair_by_rank(stations, indices)
        if (is_gaussian or isinstance(shape, Flat)) and len(indices) >= FEWEST_FOR_ELLIPSE:
            # The shadow of a normal that is fitted to some rows is the normal that is fitted to their shadows.
            ellipses[code] = ellipse(stations[REAL if is_gaussian else ON_F, indices, :2], "rows")
    if not centres:
        return Journey(stations=stations, ellipses=ellipses)
    return Journey(
        stations=stations, centres=np.concatenate(centres), centre_codes=np.concatenate(centre_codes), ellipses=ellipses
    )


def in_units(space: Space, made_x: np.ndarray, classes: Sequence[Placed], count: int) -> np.ndarray:
    """The stations (4, rows, features) of the first `count` rows, in the table's units and within their range.

    `made_x` is like `space.x`. A regression leaves the features as they are.
    """
    real = space.x[:count]
    stations = np.array([real, real, made_x[:count], made_x[:count]], np.float64)
    for placed in classes:
        is_shown = placed.indices < count
        if not isinstance(placed.shape, Curve):
            for station, places in ((ON_F, placed.real), (DRAWN, placed.drawn)):
                stations[station, placed.indices[is_shown]] = placed.shape.locate(places[is_shown])[:, : real.shape[1]]
    stations = np.array([space.to_units(station) for station in stations])
    ends = stations[[REAL, GENERATED]]
    return stations.clip(ends.min(), ends.max())


def _pair_by_rank(stations: np.ndarray, indices: np.ndarray) -> None:
    """Reorders one class's generated rows in `stations`, so that the way to each along F is short.

    No generated row comes from a particular real one, so any pairing is as true as another.
    """
    real_order = indices[np.argsort(stations[ON_F, indices, 0])]
    drawn_order = indices[np.argsort(stations[DRAWN, indices, 0])]
    stations[DRAWN:, real_order] = stations[DRAWN:, drawn_order]
