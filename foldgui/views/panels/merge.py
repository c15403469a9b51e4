"""The Merge panel."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from foldgui.analyses.merge import MergeResult
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.views.effects import Open, Save
from foldgui.views.panels import parts
from foldgui.views.picture import Axis, Button, Chart, Gallery, Line, Picture, Points, Ramp, Rule, extent
from foldgui.views.scene import PanelPlan, Scene, View

MOST_RESIDUALS = 20_000  # that are drawn


def _buttons(result: MergeResult) -> list[Button]:
    return [
        Button(tr("Open them as the data"), Open(result.generated)),
        Button(tr("Save generated rows…"), Save("generated", lambda: result.tables()["generated"])),
    ]


def beside(scene: Scene) -> Picture:
    result: MergeResult = scene.result
    space, data, target = result.space, scene.data, scene.data.target
    titles = tr("Real rows"), tr("Generated rows")
    if (made := parts.as_images(data, space.to_units(result.x[:30]))) is not None:
        captions = [target.text(row) for row in space.rows[:30]] if target else ()
        generated = Chart([Gallery(parts.like_pixels(data, made), captions)], title=titles[1], bare=True)
        return Picture(
            [parts.row_gallery(data, space.rows[:30], captions, titles[0]), generated],
            result.finding(),
            buttons=_buttons(result),
        )
    plane = space.plane(scene.quiet)
    real, fake = plane.xy[: len(space.x)], plane.of(result.x)
    chart = parts.plane_chart(space, [])
    if target and result.y is not None and target.kind == "number" and space.x.shape[1] == 1:
        sides = [
            Points(np.column_stack([real[:, 0], target.values[space.rows]]), rows=space.rows),
            Points(np.column_stack([fake[:, 0], result.y]), 1),
        ]
        chart = replace(chart, y=Axis(target.name), equal=False)
    else:
        first = parts.coloured(real, space.rows, target)
        ramp = Ramp(*extent(target.values), target.name) if target and first.ramp else None
        sides = [first, Points(fake, 1 if result.y is None else result.y, first.names, ramp=ramp)]
    both = np.concatenate([points.xy for points in sides])
    x, y = (
        replace(axis, span=(low - (high - low) / 20 - 1e-9, high + (high - low) / 20 + 1e-9))
        for axis, (low, high) in zip((chart.x, chart.y), map(extent, both.T))
    )
    charts = [
        replace(chart, layers=[points], x=x, y=y, title=title, equal=False) for points, title in zip(sides, titles)
    ]
    return Picture(charts, result.finding(), buttons=_buttons(result))


def residuals(scene: Scene) -> Picture:
    result: MergeResult = scene.result
    live = result.residuals.any(axis=0)
    if not live.any():
        raise Problem("no_residuals", "F reproduces every row, so nothing is left over. Make F smaller.")
    every = result.residuals[:, live].ravel()
    some = np.random.default_rng(0).permutation(len(every))[:MOST_RESIDUALS]
    noise, fitted = every[some], result.fitted[:, live].ravel()[some]
    bars, label = (
        parts.histogram(every, 40, (-5, 5), share=True, name=tr("Residuals")),
        tr("Residual, in noise spreads"),
    )
    bell = Line(
        bars.places, np.exp(-(bars.places**2) / 2) / np.sqrt(2 * np.pi) * 0.25, "ink", "N(0, 1)", 1.5, dashed=True
    )
    levels = (np.arange(count := min(len(every), 400)) + 0.5) / count
    expected = np.array([*map(NormalDist().inv_cdf, levels)])
    quantiles = Points(np.column_stack([expected, np.quantile(every, levels)]), size=0.7)
    charts = [
        Chart([bars, bell], Axis(label), Axis(tr("Share"), percent=True)),
        Chart(
            [Line(expected, expected, width=1.5, dashed=True, decor=True), quantiles],
            Axis(tr("Normal quantile")),
            Axis(tr("Residual quantile")),
        ),
        Chart(
            [Points(np.column_stack([fitted, noise]), size=0.8), Rule(0, level=True, colour="ink")],
            Axis(tr("Fit")),
            Axis(label),
        ),
    ]
    charts = charts if np.ptp(fitted) > 1e-9 * np.abs(result.x[:100]).max() else charts[:2]  # one fit for all rows
    return Picture(charts, result.verdict(), columns=2, buttons=_buttons(result))


_MAIN = ("model", "size", "seed")
PANEL = PanelPlan(
    "merge",
    mark("Merge"),
    Settings,
    (
        View("beside", mark("Real and generated"), "merge", beside, _MAIN),
        View("residuals", mark("Residuals"), "merge", residuals, _MAIN),
    ),
    "merge",
)
