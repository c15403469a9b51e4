"""Two views of the SVM panel that explain the kernel: the lift, and Mercer's condition."""

from dataclasses import dataclass

import numpy as np

from foldgui.analyses.mercer import ROUNDING, MercerResult
from foldgui.analyses.svm import SvmResult
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.views import style
from foldgui.views.panels import maps, parts
from foldgui.views.panels.solid import Solid, TurnOptions
from foldgui.views.picture import Area, Axis, Bars, Chart, Heat, Layer, Line, Picture, Ramp, extent
from foldgui.views.scene import Scene

FULL_HEIGHT = 40  # frames of the rise


@dataclass(frozen=True, kw_only=True)
class LiftOptions(maps.PlaneOptions, TurnOptions):
    height: int = setting(
        FULL_HEIGHT,
        mark("Lift"),
        mark("Play to watch the points rise."),
        low=0,
        high=FULL_HEIGHT,
        slider=(0, FULL_HEIGHT),
        play=True,
    )


def lift(scene: Scene[SvmResult, LiftOptions]) -> Picture:
    result = scene.result
    space = result.space
    lifted = result.lift(scene.progress)
    if lifted.is_exact:
        names = ["x₁²", "x₂²", "√2·x₁x₂"]
        sentence = tr("The kernel (x·z)² is the inner product after the map (x₁², x₂², √2·x₁x₂).")
    else:
        names = [*space.plane().labels, tr("Decision value")]
        sentence = tr(
            "This kernel's own space cannot be drawn, so the height is the decision value for the class {name}; "
            "the plane is at 0.",
            name=space.target.levels[lifted.upper_class],
        )
    if lifted.n_astray:
        parting = tr("The plane leaves {n:,} of {rows:,} rows on the wrong side.", n=lifted.n_astray, rows=len(space.x))
    else:
        parting = tr("The flat plane has every training row on its right side.")
    risen = scene.options.height / FULL_HEIGHT
    flat = np.column_stack([space.plane().xy[: len(space.x)], np.zeros(len(space.x))])
    xyz = flat + (lifted.xyz - flat) * risen
    # The box has its full height from the start, so that the points are seen to rise in it.
    reach = np.vstack([xyz, np.column_stack([xyz[:, :2], lifted.xyz[:, 2]])]) if lifted.is_exact else lifted.xyz
    low = reach.min(axis=0)
    high = reach.max(axis=0)
    box = Solid(low, high, scene.options)
    layers: list[Layer] = []
    cut = _cut(low, high, lifted.normal, lifted.bias) if risen == 1 or not lifted.is_exact else None
    if cut is not None:
        outline = box.flat(np.vstack([cut, cut[:1]]))
        layers.append(Area([outline], style.ACCENT, style.REGION, tr("Separating plane")))
        layers.append(Line.through([outline], style.ACCENT, width=style.FINE))
    layers.append(parts.coloured(box.flat(xyz), space.rows, space.target))
    chart = box.chart(layers, names if cut is not None or risen == 1 else ["", "", ""])
    sentence = sentences(sentence, parting, maps.drawn_remark(scene))
    return Picture([chart], sentence, maps.drawn_notes(scene), automatic={"gamma": result.gamma})


def _cut(low: np.ndarray, high: np.ndarray, normal: np.ndarray, bias: float) -> np.ndarray | None:
    """The corners, (corners, 3) in order, of the plane normal·p + bias = 0 inside a box."""
    corners = []
    for axis in np.flatnonzero(normal):
        for sides in np.ndindex(2, 2):
            point = np.where(np.insert(sides, axis, 0), high, low)
            point[axis] -= (normal @ point + bias) / normal[axis]
            if low[axis] <= point[axis] <= high[axis]:
                corners.append(point)
    if len(corners) < 3:
        return None
    spokes = corners - np.mean(corners, axis=0)
    across, up = np.linalg.svd(spokes).Vh[:2] @ spokes.T
    return np.array(corners)[np.argsort(np.arctan2(up, across))]


def mercer(scene: Scene[MercerResult, Settings]) -> Picture:
    result = scene.result
    sizes = np.abs(result.eigenvalues)
    largest = sizes.max() or 1
    floor = largest * ROUNDING
    sides = (
        (~result.is_negative, style.MAIN, tr("Positive or zero")),
        (result.is_negative, style.WARNING, tr("Negative")),
    )
    bars = [
        Bars(np.flatnonzero(side) + 1, np.maximum(sizes[side], floor), 0.85, colour, name)
        for side, colour, name in sides
        if side.any()
    ]
    matrix = Chart(
        [Heat(result.gram, Ramp(*extent(result.gram), "κ"))],
        Axis(tr("Rows, class by class"), whole=True),
        Axis(whole=True, flipped=True),
        tr("Gram matrix of {n} rows", n=len(result.gram)),
    )
    spectrum = Chart(
        bars, Axis(tr("Rank"), whole=True), Axis(tr("Size"), (floor, 3 * largest), log=True), tr("Eigenvalues")
    )
    return Picture([matrix, spectrum], automatic={"gamma": result.gamma})
