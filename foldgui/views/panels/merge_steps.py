"""A merge in three steps. The real rows stay on the left, and on the right they turn into the generated ones."""

from dataclasses import replace

import numpy as np

from foldgui.analyses.merge import REGRESSIONS, MergeResult
from foldgui.base.settings import Settings
from foldgui.base.text import tr
from foldgui.methods.merging.journey import GENERATED, ON_F, REAL, Journey
from foldgui.views import style
from foldgui.views.panels import parts
from foldgui.views.panels.overlays import MOST_ELLIPSES
from foldgui.views.picture import Area, Axis, Chart, Gallery, Layer, Line, Points
from foldgui.views.scene import Scene

FEW_CENTRES = 30  # more at their full size would hide the rows
SMALL_CENTRE = 0.55  # of the usual size
SUPPORT_RING = 0.7  # of the usual size, as support vectors crowd together
GALLERY_GAP = 0.06  # of a gallery's width; with none, three galleries read as one
MARGIN = 0.05  # of an axis, at each end


def charts(scene: Scene[MergeResult, Settings]) -> list[Chart]:
    """At the result's moment."""
    galleries = _galleries(scene.result)
    if scene.result.model in REGRESSIONS:
        return [*_clouds(scene), *galleries]
    return galleries or _clouds(scene)


def _galleries(result: MergeResult) -> list[Chart]:
    """There are none unless the features are just the pixels."""
    data = result.space.data
    if parts.as_images(data, result.x[:1]) is None:
        return []
    stations = result.first_rows()
    rows = result.space.rows[: stations.shape[1]]
    has_classes = bool(result.space.training.n_classes)
    classes = [result.space.target.text(row) for row in rows] if has_classes else []

    def gallery(values: np.ndarray, title: str, are_real: bool = False) -> Chart:
        """`values` is (rows, pixels)."""
        images = parts.as_images(data, values)
        assert images is not None
        return parts.gallery_chart(Gallery(images, classes, rows if are_real else None), title)

    real = gallery(stations[REAL], tr("Real rows"), are_real=True)
    if result.model in REGRESSIONS:  # F is of the target, so no image collapses
        return [real, gallery(stations[GENERATED], tr("Generated rows"))]
    fitted = gallery(stations[ON_F], tr("What F makes of them"), are_real=True)
    moving = gallery(result.moment.between(stations), result.step_title())
    gap = Chart((), bare=True, weight=GALLERY_GAP)
    return [real, gap, fitted, gap, moving]


def _clouds(scene: Scene[MergeResult, Settings]) -> list[Chart]:
    result = scene.result
    journey = result.journey(scene.progress)
    left, real = scene.once(journey, lambda: _real_chart(result, journey))
    moment = result.moment
    now = journey.at(moment)
    are_real = moment.step == ON_F
    colours = real.colours
    if real.ramp:
        colours = now[:, 2]
    elif not are_real and not real.names:
        colours = style.SECOND
    moving = replace(real, xy=now[:, :2], colours=colours, rows=real.rows if are_real else None)
    layers = [moving if layer is real else layer for layer in left.layers]
    return [left, replace(left, layers=layers, title=result.step_title())]


def _real_chart(result: MergeResult, journey: Journey) -> tuple[Chart, Points]:
    """The real rows with F, on axes that hold every moment; and the layer of those rows."""
    space = result.space
    has_target_axis = result.target_scale is not None and journey.stations.shape[2] == 2
    points = parts.coloured(journey.stations[REAL, :, :2], space.rows, None if has_target_axis else space.data.target)
    if journey.curve is not None and space.x.shape[1] > 1:
        across = tr("Predicted {name}", name=space.target.name)
        up = space.target.name
    else:
        frame = parts.plane_chart(space, [])
        across = frame.x.label
        up = space.target.name if has_target_axis else frame.y.label
    in_sight = np.concatenate([*journey.stations[:, :, :2], *journey.ellipses.values()])
    x = Axis(across, parts.padded(in_sight[:, 0], MARGIN))
    y = Axis(up, parts.padded(in_sight[:, 1], MARGIN))
    below, above = _model_layers(result, journey)
    return Chart([*below, points, *above], x, y, tr("Real rows")), points


def _model_layers(result: MergeResult, journey: Journey) -> tuple[list[Layer], list[Layer]]:
    """F, as the layers below the rows and those above them."""
    below: list[Layer] = []
    above: list[Layer] = []
    has_classes = bool(result.space.training.n_classes)
    if journey.curve is not None:
        across, up = journey.curve.T
        low = up - journey.noise_reach
        high = up + journey.noise_reach
        below.append(Area.band(across, low, high, style.SOFT, opacity=style.BAND, name=tr("95% of the noise")))
        above.append(Line(across, up, style.INK, "F", style.MEDIUM))
    for code, outline in list(journey.ellipses.items())[:MOST_ELLIPSES]:
        below.append(Area([outline], code if has_classes else style.SOFT, style.WASH))
        # In ink, as a class's own colour is lost among its rows.
        above.append(Line.through([outline], style.INK, name=tr("F (95%)"), width=style.FINE))
    if journey.centres is not None and result.model == "support":
        above.append(Points(journey.centres, style.INK, [tr("Support vectors")], marker="ring", size=SUPPORT_RING))
    elif journey.centres is not None:
        colours = journey.centre_codes if has_classes and journey.centre_codes is not None else style.INK
        size = 1.0 if len(journey.centres) <= FEW_CENTRES else SMALL_CENTRE
        above.append(Points(journey.centres, colours, marker="centre", size=size))
    return below, above
