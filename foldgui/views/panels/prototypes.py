"""The view of learned prototypes: how they learn, and what each stands for."""

from dataclasses import replace

import numpy as np

from foldgui.analyses.kmeans import Assignment
from foldgui.analyses.prototypes import Prototypes, PrototypesResult
from foldgui.analyses.prototypes_film import Frame
from foldgui.base.settings import Settings
from foldgui.base.text import brief, mark, sentences, tr
from foldgui.methods.prototypes import N_ROUNDS
from foldgui.views import style
from foldgui.views.effects import Change, Save
from foldgui.views.panels import curves, parts
from foldgui.views.panels.maps import Mesh
from foldgui.views.picture import Axis, Button, Chart, Gallery, Layer, Picture, Points
from foldgui.views.scene import Scene, View

MESH_SIZE = 160
MOST_BOLD = 40  # prototypes up to which each has a large marker
MOST_IMAGES = 100
MOST_CURVES = 60
MAP_SHARE = 0.55  # of the width
STRAY_SHARE = 0.002  # of the rows, at each end of an axis, that may lie outside the window
MOST_BEYOND = 0.1  # of the rows' range, that it widens for prototypes; one that no row needs may drift far off


def _window(frames: tuple[Frame, ...]) -> np.ndarray:
    """(points, 2) that one window must hold, so that it stands still while the rounds are played."""
    rows = np.concatenate([frame.rows_xy for frame in frames])
    ends = np.quantile(rows, [STRAY_SHARE, 1 - STRAY_SHARE], axis=0)
    margin = MOST_BEYOND * (ends[1] - ends[0])
    prototypes = np.concatenate([frame.prototypes_xy for frame in frames])
    return np.concatenate([ends, prototypes.clip(ends[0] - margin, ends[1] + margin)])


def _cells(mesh: Mesh, frame: Frame) -> list[Layer]:
    """Each class's cells, joined: prototypes often coincide, and the line between two such would only flicker."""
    codes = np.unique(frame.model.codes)
    own = [frame.prototypes_xy[frame.model.codes == code] for code in codes]
    squares = np.column_stack([Assignment.of(mesh.points, points).nearest for points in own])
    nearest, second = np.partition(squares, 1, axis=1)[:, :2].T
    return mesh.regions(squares.argmin(axis=1), second - nearest, codes)


def _map(scene: Scene[PrototypesResult, Settings]) -> Chart:
    result = scene.result
    frame = result.frame
    target = result.space.target
    mesh = Mesh.over(_window(result.frames), scene.aspect * MAP_SHARE, MESH_SIZE)
    layers = _cells(mesh, frame) if result.components <= 2 else []
    layers.append(parts.coloured(frame.rows_xy, frame.rows, target, size=style.SMALL))
    size = style.SMALL if len(frame.prototypes_xy) <= MOST_BOLD else style.SMALL / 2
    layers.append(Points(frame.prototypes_xy, frame.model.codes, marker="centre", size=size))
    across, up = (*frame.model.fold.names, "")[:2] if result.components <= 2 else ("PC1", "PC2")
    x_span, y_span = mesh.spans
    return Chart(layers, Axis(across, x_span), Axis(up, y_span), weight=MAP_SHARE)


def _first_of_each(codes: np.ndarray, most: int) -> np.ndarray:
    """The indices of at most so many prototypes, shared among the classes. `codes` rise."""
    ranks = np.arange(len(codes)) - np.searchsorted(codes, codes)
    per_class = max(most // len(np.unique(codes)), 1)
    return np.flatnonzero(ranks < per_class)[:most]


def _typical_chart(scene: Scene[PrototypesResult, Settings]) -> Chart | None:
    """Images or curves; None for a table that is neither."""
    result = scene.result
    space = result.space
    if scene.data.images is None and scene.data.positions is None:
        return None
    typical = result.typical_rows(scene.progress)
    codes = result.frame.model.codes
    shown = _first_of_each(codes, MOST_CURVES if scene.data.images is None else MOST_IMAGES)
    title = tr("{n:,} of {all:,} prototypes", n=len(shown), all=len(codes))
    images = parts.as_images(scene.data, typical[shown])
    if images is not None:
        captions = [brief(space.target.levels[code]) for code in codes[shown]]
        return parts.gallery_chart(Gallery(parts.like_pixels(scene.data, images), captions), title)
    if scene.data.positions is None:
        return None
    lines = [curves.line(space, typical[index], int(codes[index])) for index in shown]
    return curves.chart(space, [replace(line, width=style.THIN) for line in lines], title=title)


def _buttons(result: PrototypesResult) -> list[Button]:
    buttons = []
    if result.is_finished:
        buttons.append(parts.predict_button(result))
        buttons.append(Button(tr("Save the prototypes…"), Save("prototypes", result.prototype_table)))
        buttons.append(Button(tr("Save the fold…"), Save("fold", result.fold_table)))
    if result.components > 2:
        buttons.append(Button(tr("Watch it in two components"), Change({"components": 2, "round": None})))
    return buttons


def learning(scene: Scene[PrototypesResult, Settings]) -> Picture:
    result = scene.result
    charts = [_map(scene)]
    table = None
    if typical := _typical_chart(scene):
        charts.append(replace(typical, weight=1 - MAP_SHARE))
    else:
        table = result.typical_table(scene.progress)
    sentence = sentences(
        tr("Each row is placed by a fold that never saw it."),
        tr("The plane is that in which the prototypes spread most.") if result.components > 2 else "",
        tr("Beside it, a prototype is shown as the mean of the rows that it stands for."),
    )
    automatic = {"components": result.components, "per_class": result.learner.per_class or 1, "round": result.round}
    return Picture(
        charts, sentence, table=table, buttons=_buttons(result), tops={"round": N_ROUNDS}, automatic=automatic
    )


VIEW = View(
    name="prototypes",
    title=mark("Learned prototypes"),
    analysis=Prototypes,
    draw=learning,
    sight=("round", "components", "per_class", "scale"),
)
