"""The views of Merge, in the Fold & merge panel."""

import numpy as np

from foldgui.analyses.merge import REGRESSIONS, Merge, MergeResult
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.methods.merging.journey import LAST_FRAME
from foldgui.methods.merging.residuals import against_normal, normal_shares
from foldgui.views import style
from foldgui.views.effects import Open, Save
from foldgui.views.panels import merge_steps, parts
from foldgui.views.picture import Axis, Button, Chart, Picture, Points, Rule
from foldgui.views.scene import Scene, View

MOST_RESIDUALS = 20_000  # that are drawn
N_BARS = 40
BARS_SPAN = (-5.0, 5.0)


def _buttons(result: MergeResult) -> list[Button]:
    return [
        Button(tr("Open them as the data"), Open(result.generated)),
        Button(tr("Save generated rows…"), Save("generated", lambda: result.tables()["generated"])),
    ]


def beside(scene: Scene[MergeResult, Settings]) -> Picture:
    result = scene.result
    last = {"frame": LAST_FRAME}
    return Picture(
        merge_steps.charts(scene),
        result.steps_text(),
        columns=2 if result.model in REGRESSIONS else 0,  # which puts any images below the curves
        buttons=_buttons(result),
        tops=last,
        automatic=last,
    )


def residuals(scene: Scene[MergeResult, Settings]) -> Picture:
    result = scene.result
    has_noise = result.residuals.any(axis=0)
    if not has_noise.any():
        raise Problem("no_residuals", "F reproduces every row, so nothing is left over. Make F smaller.")
    noise = result.residuals[:, has_noise].ravel()
    label = tr("Residual, in noise spreads")
    bars = parts.histogram(noise, N_BARS, BARS_SPAN, share=True, name=tr("Residuals"))
    bell = parts.reference(bars.places, normal_shares(np.linspace(*BARS_SPAN, N_BARS + 1)), "N(0, 1)")
    quantiles = against_normal(noise)
    diagonal = parts.reference(quantiles[:, 0], quantiles[:, 0], decor=True)
    charts = [
        Chart([bars, bell], Axis(label), Axis(tr("Share"), percent=True)),
        Chart(
            [diagonal, Points(quantiles, size=style.SMALL)], Axis(tr("Normal quantile")), Axis(tr("Residual quantile"))
        ),
    ]
    some = np.random.default_rng(0).permutation(len(noise))[:MOST_RESIDUALS]
    fitted = result.fitted[:, has_noise].ravel()[some]
    if np.ptp(fitted) > 1e-9 * np.abs(result.x[:100]).max():  # unless all rows have the same fit
        points = Points(np.column_stack([fitted, noise[some]]), size=style.SMALL)
        charts.append(Chart([points, Rule(0, level=True, colour=style.INK)], Axis(tr("Fit")), Axis(label)))
    return Picture(charts, columns=2, buttons=_buttons(result))


_MAIN = ("model", "size", "seed")
VIEWS = (
    View(name="generated", title=mark("Real and generated"), analysis=Merge, draw=beside, sight=("frame", *_MAIN)),
    View(name="residuals", title=mark("Residuals"), analysis=Merge, draw=residuals, sight=_MAIN),
)
