"""The generator chain's panel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.scoring import Z
from foldgui.analyses.sharing import shared_result
from foldgui.analyses.simulations.noise_chain import ChainResult, fitted_against_rows, whole_distances
from foldgui.analyses.simulations.refit_chain import RefitResult
from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, setting
from foldgui.base.text import mark, tr
from foldgui.data.dataset import Dataset
from foldgui.views.effects import Change
from foldgui.views.panels import parts
from foldgui.views.picture import Area, Axis, Chart, Gallery, Layer, Line, Picture, Points, Rule, extent
from foldgui.views.scene import PanelPlan, Scene, View

DRAWN_RUNS = 30
DRIFTING_CELLS = 100_000


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    order: int | None = setting(
        None,
        mark("Order"),
        mark("Play through the chain."),
        low=0,
        high=10**4,
        slider=(0, 50),
        play=True,
        unset=mark("Last"),
    )
    sample_rows: int = setting(
        50, mark("Rows"), mark("The size of the sample."), low=2, high=10**4, slider=(2, 1000), log=True
    )
    truth: str = setting(
        "normal",
        mark("Population"),
        mark("For real data the truth is unknown, so held-out rows stand in for it."),
        choices={"normal": mark("Known: N(0, 1)"), "data": mark("The open data")},
    )


def _order(scene: Scene) -> int:
    return (
        scene.analysis.orders
        if scene.options.order is None
        else int(np.clip(scene.options.order, 1, scene.analysis.orders))
    )


def _picture(scene: Scene, charts: list[Chart], sentence: str, **rest: Any) -> Picture:
    return Picture(
        charts, sentence, tops={"order": scene.analysis.orders}, automatic={"order": scene.analysis.orders}, **rest
    )


def _runs_chart(scene: Scene, runs: np.ndarray, mean: np.ndarray, theory: np.ndarray, band: Area, label: str) -> Chart:
    orders, order = scene.result.orders, _order(scene)
    step = max(len(orders) // 400, 1)
    paths = np.stack(np.broadcast_arrays(orders[::step, None], runs[::step, :DRAWN_RUNS]), axis=-1).transpose(1, 0, 2)
    rule = Rule(order, f"N = {order}", move=lambda at: Change({"order": int(np.clip(round(at), 1, len(orders)))}))
    lines = [
        Line(orders, mean, 1, tr("Mean of the runs"), 3),
        Line(orders, theory, "ink", tr("Theory"), 1.4, dashed=True),
    ]
    return Chart(
        [band, Line.through(paths, 0, width=0.8, opacity=0.4, name=tr("Runs")), *lines, rule],
        Axis(tr("Order"), whole=True),
        Axis(label),
    )


def _against(values: np.ndarray, span: Any, shares: Any, name: str, label: str) -> Chart:
    """A histogram under the curve that `shares`, a distribution function, predicts for it."""
    bars = parts.histogram(values, 36, span, share=True, name=tr("Runs"))
    curve = Line(bars.places, np.diff(shares(np.linspace(span[0], span[1], 37))), "ink", name, 1.6, dashed=True)
    return Chart([bars, curve], Axis(label), Axis(tr("Share of the runs"), percent=True), weight=0.7)


def squares(scene: Scene) -> Picture:
    result: ChainResult = scene.result
    chain, order = scene.analysis, _order(scene)
    some = np.unique(np.geomspace(1, chain.orders, 30).round())
    low, high = (result.square_quantiles(share, some) for share in (0.025, 0.975))
    band = Area.band(
        some,
        low,
        high,
        0,
        opacity=0.1,
        name=tr("95% of χ²"),
        decor=False,
    )
    theory = result.orders * (chain.noise_mean**2 + chain.noise_spread**2)
    span = [float(result.square_quantiles(share, np.array([order]))[0]) for share in (0.0005, 0.9995)]
    name = ("" if chain.noise_spread == 1 else "σ²·") + (
        tr("non-central χ²({n})", n=order) if chain.noise_mean else f"χ²({order})"
    )
    charts = [
        _runs_chart(scene, result.squares, result.mean_squared_steps, theory, band, "Σe²"),
        _against(
            result.squares[order - 1],
            span,
            lambda limits: result.square_shares(limits, order),
            name,
            tr("Σe² at order {n}", n=order),
        ),
    ]
    return _picture(scene, charts, result.finding(order))


def sums(scene: Scene) -> Picture:
    from scipy.special import ndtr

    result: ChainResult = scene.result
    chain, order, orders = scene.analysis, _order(scene), result.orders
    middle, spread = orders * chain.noise_mean, np.sqrt(orders) * chain.noise_spread
    band = Area.band(
        orders, middle - Z * spread, middle + Z * spread, 0, opacity=0.1, name=tr("95% of the normal"), decor=False
    )
    mean, deviation = middle[order - 1], spread[order - 1]
    span, name = (mean - 3.6 * deviation, mean + 3.6 * deviation), f"N({mean:.4g}, {deviation**2:.4g})"
    charts = [
        _runs_chart(scene, result.sums, result.mean_sums, middle, band, "Σe"),
        _against(
            result.sums[order - 1],
            span,
            lambda limits: ndtr((limits - mean) / deviation),
            name,
            tr("Σe at order {n}", n=order),
        ),
    ]
    sentence = tr(
        "At order {n}, Σe has mean {mean:.3g} and variance {variance:.4g}. It is normal, not χ²: only Σe² is that.",
        n=order,
        mean=result.mean_sums[order - 1],
        variance=result.sum_variances[order - 1],
    )
    return _picture(scene, charts, sentence)


def drift(scene: Scene) -> Picture:
    """The open data as the orders go by, and F estimated back from them."""
    chain, data = scene.analysis, scene.data
    order = 1 if scene.options.order is None else min(scene.options.order, chain.orders)
    space = scene.once(chain.scale, lambda: chain.standardised(data, scene.quiet))
    count = int(np.clip(DRIFTING_CELLS // space.x.shape[1], 30, 3000))
    some = np.sort(np.random.default_rng(0).permutation(len(space.x))[:count])
    rows, x = space.rows[some], space.x[some].astype(np.float64)
    target, titles = data.target, (tr("The sample"), tr("Order {n}", n=order))
    if (
        regression := target is not None
        and target.kind == "number"
        and not target.gaps[rows].any()
        and target.values[rows].std() > 0
    ):
        assert target is not None
        x = np.column_stack([x, (target.values[rows] - target.values[rows].mean()) / target.values[rows].std()])
    now = chain.generation(x, order)
    added = order * chain.noise_spread**2
    if (images := parts.as_images(data, space.to_units(now[:20, : space.x.shape[1]]))) is not None:
        charts = [
            parts.row_gallery(data, rows[:20], title=titles[0]),
            Chart([Gallery(parts.like_pixels(data, images), rows=rows[:20])], title=titles[1], bare=True),
        ]
    else:
        plane = space.plane(scene.quiet)
        flat = [plane.of(side[:, : space.x.shape[1]]) for side in (x, now)]
        layers: list[Layer] = []
        chart = parts.plane_chart(space, layers, title=titles[1])
        if regression and target:
            flat = [np.column_stack([xy[:, 0], side[:, -1]]) for xy, side in zip(flat, (x, now))]
            chart = replace(chart, y=Axis(tr("{name} (scaled)", name=target.name)), equal=False)
        ends = extent(np.concatenate(flat)[:, 0])
        layers += [
            Points(flat[0], "soft", [titles[0]], faint=True, size=0.7),
            parts.coloured(flat[1], rows, None if regression else target),
        ]
        if regression:
            shift = plane.of(x[:1, :-1] + order * chain.noise_mean)[0, 0] - flat[0][0, 0], order * chain.noise_mean
            layers += [
                _line(flat[0], ends, 0.0, (0, 0), "ink", tr("F, from the sample")),
                _line(flat[1], ends, 0.0, (0, 0), 2, tr("Fitted at this order")),
                _line(flat[1], ends, added, shift, 1, tr("Less the known noise")),
            ]
        charts = [chart]
    sentence = tr(
        "Order {n} has mean {mean:z.2f} and variance {variance:.3g}. Less the known noise that is {mean_back:z.2f} and "
        "{variance_back:.3g}; the sample has {mean_first:z.2f} and {variance_first:.3g}.",
        n=order,
        mean=now.mean(),
        variance=now.var(axis=0).mean(),
        mean_back=now.mean() - order * chain.noise_mean,
        variance_back=now.var(axis=0).mean() - added,
        mean_first=x.mean(),
        variance_first=x.var(axis=0).mean(),
    )
    shown = [Problem("some_rows", "{n:,} random rows are used.", n=count)] if count < len(space.x) else []
    return Picture(charts, sentence, (*space.notes, *shown), tops={"order": chain.orders}, automatic={"order": 1})


def _line(xy: np.ndarray, ends: tuple[float, float], noise: float, shift: Any, colour: int | str, name: str) -> Line:
    """The least-squares line, after taking known noise out of the variance of x and a known shift out of the means."""
    (x, y), spread = xy.mean(axis=0) - shift, xy[:, 0].var() - noise
    slope = np.mean((xy[:, 0] - xy[:, 0].mean()) * xy[:, 1]) / spread if spread > 0 else np.nan
    return Line(np.array(ends), y + slope * (np.array(ends) - x), colour, name, 2.2, dashed=noise > 0, decor=True)


def _against_truth(scene: Scene) -> tuple[Any, Dataset | None]:
    return scene.analysis, scene.data if scene.options.truth == "data" else None


def truer(scene: Scene) -> Picture:
    chain, data = _against_truth(scene)
    result: ChainResult = scene.once((chain, data), lambda: shared_result(chain, data, scene.quiet))
    orders, (some, distances, runs) = result.orders, whole_distances(result, scene.quiet)
    x, own = Axis(tr("Order"), whole=True), tr("The sample")
    from_zero = np.append(0, orders)
    errors: list[Layer] = [
        Line(from_zero, np.append(result.sample_error, result.errors), 0, tr("Simulated"), 2.5),
        Line(orders, result.expected_errors(), "ink", tr("Theory"), 1.3, dashed=True),
        Rule(result.sample_error, own, level=True),
    ]
    if 0 < (ideal := result.expected_best_order()) <= chain.orders:
        errors.append(Rule(ideal, f"i* = {ideal:.3g}"))
    closer: list[Layer] = [Line(orders, result.closer_share, 0, tr("Simulated"), 2.5)]
    if (expected := result.expected_closer_share()) is not None:
        closer.append(Line(orders, expected, "ink", tr("Theory"), 1.3, dashed=True))
    whole: list[Layer] = [
        Line(some, distances, 1, tr("From {n:,} {n:run|runs}", n=runs), 2.5),
        Rule(distances[0], own, level=True),
    ]
    charts = [
        Chart(errors, x, Axis(tr("Squared error")), tr("The mean, from the truth")),
        Chart(whole, x, Axis("Wasserstein-1"), tr("The whole distribution, from the truth")),
        Chart(
            closer,
            x,
            Axis(tr("Share of the runs"), (0, 1.02), percent=True),
            tr("Runs whose mean is closer than the sample's"),
        ),
    ]
    return Picture(charts, _truer_sentence(result, distances), result.notes, columns=2)


def _truer_sentence(result: ChainResult, distances: np.ndarray) -> str:
    if best := result.best_order:
        words = [
            tr(
                "The mean is closest at order {n}: squared error {least:.3g}, against the sample's {own:.3g}.",
                n=best,
                least=result.errors.min(),
                own=result.sample_error,
            )
        ]
    else:
        words = [tr("On average, no order's mean is closer than the sample's.")]
    words.append(
        tr("The whole distribution comes closer too.")
        if distances.argmin()
        else tr("The whole distribution only moves away.")
    )
    if result.ever_closer_share is None:
        words.append(tr("The truth is unknown here: distances are to the held-out rows."))
    else:
        words.append(
            tr(
                "Some order is closer in {share:.0%} of the runs, but without the truth nobody can tell which.",
                share=result.ever_closer_share,
            )
        )
    return " ".join(words)


def fitted(scene: Scene) -> Picture:
    """Merging itself can help."""
    chain = scene.analysis
    rows = scene.options.sample_rows
    runs = min(chain.runs, 500_000 // rows)
    of_rows, of_fit = fitted_against_rows(rows, runs, chain.seed)
    top = np.array([0, of_rows.max()])
    layers: list[Layer] = [
        Points(np.column_stack([of_rows, of_fit]), names=[tr("Runs")], faint=True),
        Line(top, top, "ink", tr("Equally close"), 1.3, dashed=True),
    ]
    sentence = tr(
        "With {rows} rows, the fitted normal is closer to the population than the rows in {share:.0%} "
        "of {runs:,} runs: {fit:.3f} against {own:.3f}. That needs the right family of models.",
        rows=rows,
        share=np.mean(of_fit < of_rows),
        runs=runs,
        fit=of_fit.mean(),
        own=of_rows.mean(),
    )
    return Picture(
        [Chart(layers, Axis(tr("Wasserstein-1 of the rows")), Axis(tr("Wasserstein-1 of the fitted normal")))], sentence
    )


def refit(scene: Scene) -> Picture:
    result: RefitResult = scene.result
    fits, charts = np.arange(len(result.errors)) + 1, []
    curves = [(tr("Excess test error"), result.errors)]
    if result.variances is not None:
        curves = [(tr("Squared error of the mean"), result.errors), (tr("Fitted variance"), result.variances)]
    for (label, values), errors in zip(curves, result.standard_errors):
        layers: list[Layer] = [
            Area.band(fits, values - Z * errors, values + Z * errors, 0),
            Line(fits, values, 0, tr("Simulated"), 2.5, dots=len(fits) <= 20),
        ]
        if (expected := result.expected()) is not None and label == curves[-1][0]:
            layers.append(Line(fits, expected, "ink", tr("Theory"), 1.4, dashed=True))
        charts.append(Chart(layers, Axis(tr("Order"), whole=True), Axis(label, (0, values.max() * 1.12))))
    return Picture(charts, result.finding())


_NOISE = ("noise_mean", "noise_spread")
_ONE_VALUE = ("bias", "rows", "scale")
PANEL = PanelPlan(
    "chain",
    mark("Chain"),
    Options,
    (
        View(
            "squares", mark("Growing error"), "chain", squares, ("order", "orders", "runs", *_NOISE), hides=_ONE_VALUE
        ),
        View("sums", mark("Summed noise"), "chain", sums, ("order", "orders", "runs", *_NOISE), hides=_ONE_VALUE),
        View(
            "drift",
            mark("Watch the data drift"),
            "chain",
            drift,
            ("order", "orders", *_NOISE),
            hides=("runs", "bias", "rows"),
            runs=False,
        ),
        View(
            "truer",
            mark("Truer than the sample?"),
            "chain",
            truer,
            ("truth", "bias", *_NOISE, "rows"),
            runs=False,
            shows=_against_truth,
        ),
        View(
            "fitted",
            mark("A fit can be truer"),
            "chain",
            fitted,
            ("sample_rows", "runs"),
            hides=("orders", *_NOISE, *_ONE_VALUE),
            runs=False,
        ),
        View(
            "refit",
            mark("Refit at each order"),
            "refit-chain",
            refit,
            ("model", "mode", "real_share", "orders", "rows"),
        ),
    ),
    "chain",
)
