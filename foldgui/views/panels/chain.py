"""The generator chain's panel."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldgui.analyses.drift import Drift, DriftResult
from foldgui.analyses.simulations.noise_chain import ChainResult, NoiseChain, SummedNoise, SummedNoiseResult
from foldgui.analyses.simulations.refit_chain import Moments, RefitChain, RefitResult
from foldgui.analyses.simulations.truer import FittedNormal, FittedNormalResult, Truer, TruerResult
from foldgui.base.settings import Settings
from foldgui.base.text import mark, tr
from foldgui.methods.metrics import Z
from foldgui.views import style
from foldgui.views.effects import Change
from foldgui.views.panels import parts
from foldgui.views.picture import Area, Axis, Chart, Gallery, Layer, Line, Picture, Points, Range, Rule, extent
from foldgui.views.scene import PanelPlan, Scene, View

DRAWN_RUNS = 30
MOST_POINTS = 400  # along one drawn run
N_BARS = 36
SHOWN_IMAGES = 20


def _order_axis() -> Axis:
    return Axis(tr("Order"), whole=True)


def _played(charts: list[Chart], result: ChainResult) -> Picture:
    last = {"order": result.analysis.orders}
    return Picture(charts, tops=last, automatic=last)


def _runs_chart(
    result: ChainResult, runs: np.ndarray, mean: np.ndarray, theory: np.ndarray, band: Area, label: str
) -> Chart:
    """`runs` is (orders, runs)."""
    orders = result.orders
    stride = max(len(orders) // MOST_POINTS, 1)
    paths = [np.column_stack([orders[::stride], run]) for run in runs[::stride, :DRAWN_RUNS].T]
    layers = [
        band,
        Line.through(paths, style.MAIN, width=style.HAIR, opacity=style.FADED, name=tr("Runs")),
        Line(orders, mean, style.SECOND, tr("Mean of the runs"), style.BOLD),
        parts.reference(orders, theory, tr("Theory")),
        Rule(
            result.order,
            f"N = {result.order}",
            move=lambda at: Change({"order": int(np.clip(round(at), 1, len(orders)))}),
        ),
    ]
    return Chart(layers, _order_axis(), Axis(label))


def _against(
    values: np.ndarray, span: Range, shares: Callable[[np.ndarray], np.ndarray], name: str, label: str
) -> Chart:
    """A histogram under the curve that `shares`, a distribution function, predicts for it."""
    bars = parts.histogram(values, N_BARS, span, share=True, name=tr("Runs"))
    curve = parts.reference(bars.places, np.diff(shares(np.linspace(*span, N_BARS + 1))), name)
    return Chart([bars, curve], Axis(label), Axis(tr("Share of the runs"), percent=True), weight=0.7)


def squares(scene: Scene[ChainResult, Settings]) -> Picture:
    result = scene.result
    chain = result.analysis
    order = result.order
    some = np.unique(np.geomspace(1, chain.orders, 30).round())
    low, high = (result.square_quantiles(share, some) for share in (0.025, 0.975))
    band = Area.band(some, low, high, style.MAIN, opacity=style.WASH, name=tr("95% of χ²"), decor=False)
    least, most = (float(result.square_quantiles(share, np.array([order]))[0]) for share in (0.0005, 0.9995))
    factor = "" if chain.noise_spread == 1 else "σ²·"
    name = factor + (tr("non-central χ²({n})", n=order) if chain.noise_mean else f"χ²({order})")
    runs = _runs_chart(result, result.squares, result.mean_squared_steps, result.expected_squared_steps, band, "Σe²")
    label = tr("Σe² at order {n}", n=order)
    spread = _against(
        result.squares[order - 1], (least, most), lambda limits: result.square_shares(limits, order), name, label
    )
    return _played([runs, spread], result)


def sums(scene: Scene[SummedNoiseResult, Settings]) -> Picture:
    result = scene.result
    chain = result.chain
    means = result.expected_means
    half = Z * result.expected_deviations
    band = Area.band(
        chain.orders,
        means - half,
        means + half,
        style.MAIN,
        opacity=style.WASH,
        name=tr("95% of the normal"),
        decor=False,
    )
    mean = means[chain.order - 1]
    deviation = result.expected_deviations[chain.order - 1]
    span = (mean - 3.6 * deviation, mean + 3.6 * deviation)
    name = f"N({mean:.4g}, {deviation**2:.4g})"
    spread = _against(
        chain.sums[chain.order - 1], span, result.shares_below, name, tr("Σe at order {n}", n=chain.order)
    )
    return _played([_runs_chart(chain, chain.sums, chain.mean_sums, means, band, "Σe"), spread], chain)


def drift(scene: Scene[DriftResult, Settings]) -> Picture:
    result = scene.result
    space = result.space
    data = scene.data
    titles = (tr("The sample"), tr("Order {n}", n=result.order))
    images = parts.as_images(data, space.to_units(result.generation[:SHOWN_IMAGES, : space.x.shape[1]]))
    if images is None:
        space.plane(scene.progress)
        charts = [_drift_chart(result, *titles)]
    else:
        rows = result.rows[:SHOWN_IMAGES]
        now = parts.gallery_chart(Gallery(parts.like_pixels(data, images), rows=rows), titles[1])
        charts = [parts.row_gallery(data, rows, title=titles[0]), now]
    return Picture(charts, tops={"order": result.analysis.orders}, automatic={"order": 1})


def _drift_chart(result: DriftResult, name_of_sample: str, title: str) -> Chart:
    space = result.space
    before = result.flat(result.sample)
    now = result.flat(result.generation)
    layers: list[Layer] = [
        Points(before, style.SOFT, [name_of_sample], faint=True, size=style.SMALL),
        parts.coloured(now, result.rows, None if result.has_target else space.data.target),
    ]
    if not result.has_target:
        return parts.plane_chart(space, layers, title=title)
    ends = np.array(extent(np.concatenate([before[:, 0], now[:, 0]])))
    lines = result.lines()
    for line, colour, name in (
        (lines.of_sample, style.INK, tr("F, from the sample")),
        (lines.of_generation, style.WARNING, tr("Fitted at this order")),
        (lines.less_noise, style.SECOND, tr("Less the known noise")),
    ):
        layers.append(Line(ends, line.at(ends), colour, name, style.BOLD, dashed=line is lines.less_noise, decor=True))
    chart = parts.plane_chart(space, layers, title=title)
    return replace(chart, y=Axis(tr("{name} (scaled)", name=space.target.name)), equal=False)


def truer(scene: Scene[TruerResult, Settings]) -> Picture:
    result = scene.result
    chain = result.chain
    orders = chain.orders
    errors: list[Layer] = [
        Line(
            np.append(0, orders), np.append(chain.sample_error, chain.errors), style.MAIN, tr("Simulated"), style.BOLD
        ),
        parts.reference(orders, chain.expected_errors(), tr("Theory")),
        Rule(chain.sample_error, tr("The sample"), level=True),
    ]
    if 0 < (ideal := chain.expected_best_order()) <= len(orders):
        errors.append(Rule(ideal, f"i* = {ideal:.3g}"))
    whole: list[Layer] = [
        Line(result.orders, result.distances, style.SECOND, tr("From {n:,} {n:run|runs}", n=result.n_runs), style.BOLD),
        Rule(result.distances[0], tr("The sample"), level=True),
    ]
    closer: list[Layer] = [Line(orders, chain.closer_share, style.MAIN, tr("Simulated"), style.BOLD)]
    if (expected := chain.expected_closer_share()) is not None:
        closer.append(parts.reference(orders, expected, tr("Theory")))
    shares = Axis(tr("Share of the runs"), (0, 1.02), percent=True)
    charts = [
        Chart(errors, _order_axis(), Axis(tr("Squared error")), tr("The mean, from the truth")),
        Chart(whole, _order_axis(), Axis("Wasserstein-1"), tr("The whole distribution, from the truth")),
        Chart(closer, _order_axis(), shares, tr("Runs whose mean is closer than the sample's")),
    ]
    return Picture(charts, columns=2)


def fitted(scene: Scene[FittedNormalResult, Settings]) -> Picture:
    result = scene.result
    ends = np.array([0, result.of_rows.max()])
    points = Points(np.column_stack([result.of_rows, result.of_fit]), names=[tr("Runs")], faint=True)
    x = Axis(tr("Wasserstein-1 of the rows"))
    y = Axis(tr("Wasserstein-1 of the fitted normal"))
    return Picture([Chart([points, parts.reference(ends, ends, tr("Equally close"))], x, y)])


def refit(scene: Scene[RefitResult, Settings]) -> Picture:
    result = scene.result
    if result.of_variances is None:
        return Picture([_refit_chart(result.of_errors, tr("Excess test error"), result.expected())])
    errors = _refit_chart(result.of_errors, tr("Squared error of the mean"), None)
    return Picture([errors, _refit_chart(result.of_variances, tr("Fitted variance"), result.expected())])


def _refit_chart(moments: Moments, label: str, expected: np.ndarray | None) -> Chart:
    fits = np.arange(len(moments.means)) + 1
    layers: list[Layer] = [
        Area.band(fits, *moments.interval, style.MAIN),
        Line(fits, moments.means, style.MAIN, tr("Simulated"), style.BOLD, dots=len(fits) <= 20),
    ]
    if expected is not None:
        layers.append(parts.reference(fits, expected, tr("Theory")))
    return Chart(layers, _order_axis(), Axis(label, (0, moments.means.max() * 1.12)))


_NOISE = ("noise_mean", "noise_spread")
_PLAYED = ("order", "orders", "runs", *_NOISE)
_OF_THE_MEAN = ("bias", "rows", "scale")
PANEL = PanelPlan(
    name="chain",
    title=mark("Chain"),
    options=Settings,
    manual="chain",
    views=(
        View(
            name="squares",
            title=mark("Growing error"),
            analysis=NoiseChain,
            draw=squares,
            sight=_PLAYED,
            hides=_OF_THE_MEAN,
        ),
        View(
            name="sums", title=mark("Summed noise"), analysis=SummedNoise, draw=sums, sight=_PLAYED, hides=_OF_THE_MEAN
        ),
        View(
            name="drift",
            title=mark("Watch the data drift"),
            analysis=Drift,
            draw=drift,
            sight=("order", "orders", *_NOISE),
        ),
        View(
            name="truer",
            title=mark("Truer than the sample?"),
            analysis=Truer,
            draw=truer,
            sight=("truth", "bias", *_NOISE, "rows"),
            streams=False,
        ),
        View(
            name="fitted",
            title=mark("A fit can be truer"),
            analysis=FittedNormal,
            draw=fitted,
            sight=("sample_rows", "runs"),
        ),
        View(
            name="refit",
            title=mark("Refit at each order"),
            analysis=RefitChain,
            draw=refit,
            sight=("model", "mode", "real_share", "orders", "rows"),
        ),
    ),
)
