"""Can something generated be truer than the sample? A later order of the chain; or a normal fitted to the rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import FollowUp, Simulation
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import runs_setting
from foldgui.analyses.simulations.noise_chain import (
    BLOCK_CELLS,
    USUAL_RUNS,
    ChainResult,
    ChainSettings,
    NoiseChain,
    RealSample,
)
from foldgui.base.progress import Progress
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.base.threads import spans

N_ORDERS = 26  # at which the whole distribution is measured
# Sorting makes that dear, so it is measured on about this many values at each order.
SORTED_VALUES = 2**15
MOST_FITTED_VALUES = 500_000  # in all the runs of `FittedNormal`, so that a slider stays live


@dataclass(frozen=True, kw_only=True)
class Truer(ChainSettings, FollowUp[ChainResult, "TruerResult"]):
    name = "truer"

    truth: str = setting(
        "normal",
        mark("Population"),
        mark("For real data the truth is unknown, so held-out rows stand in for it."),
        choices={"normal": mark("Known: N(0, 1)"), "data": mark("The open data")},
    )

    @property
    def takes_data(self) -> bool:
        return self.truth == "data"

    def basis(self) -> NoiseChain:
        return self.as_kind(NoiseChain, order=None)

    def read(self, result: ChainResult, progress: Progress) -> "TruerResult":
        rng = np.random.default_rng([self.seed, 1, 0])
        orders = np.unique(np.linspace(0, self.orders, N_ORDERS).round().astype(int))
        values, truth = self._from_rows(result.sample, rng) if result.sample else (self._from_normal(rng), None)
        distances = []
        for done, n_steps in enumerate(np.diff(orders, prepend=0)):
            progress(done / len(orders), None)
            noise = rng.standard_normal(values.shape) * self.noise_spread * np.sqrt(n_steps)
            values = values + noise + n_steps * self.noise_mean
            ordered = np.sort(values, axis=-1)
            distances.append(to_normal(ordered).mean() if truth is None else np.abs(ordered - truth).mean())
        return TruerResult(
            analysis=self,
            notes=result.notes,
            chain=result,
            orders=orders,
            distances=np.array(distances),
            n_runs=len(values),
        )

    def _from_normal(self, rng: np.random.Generator) -> np.ndarray:
        """Samples, (runs, rows)."""
        values = rng.standard_normal((int(np.clip(SORTED_VALUES // self.rows, 1, self.runs)), self.rows))
        return values if self.bias is None else values + (self.bias - values.mean(axis=1, keepdims=True))

    def _from_rows(self, sample: RealSample, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Copies of the sample, (runs, columns, rows); and the held-out rows' quantiles to match, (columns, rows)."""
        space = sample.space
        most_rows = max(4 * SORTED_VALUES // space.x.shape[1], 50)
        columns = space.x[rng.permutation(len(space.x))[:most_rows]].T.astype(np.float64)
        levels = (np.arange(columns.shape[1]) + 0.5) / columns.shape[1]
        held_out = space.test_x if len(space.test_x) else space.x
        ordered = np.sort(held_out[rng.permutation(len(held_out))[: 10 * most_rows]], axis=0)
        n_runs = int(np.clip(2 * SORTED_VALUES // columns.size, 1, self.runs))
        return np.tile(columns, (n_runs, 1, 1)), ordered[(levels * len(ordered)).astype(int)].T


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TruerResult(Result):
    analysis: Truer
    chain: ChainResult
    orders: np.ndarray  # some, from 0
    distances: np.ndarray  # the mean Wasserstein-1 distance to the truth at those; on data, over the columns too
    n_runs: int  # behind the distances

    def finding(self) -> str:
        chain = self.chain
        of_mean = tr("On average, no order's mean is closer than the sample's.")
        if chain.best_order:
            of_mean = tr(
                "The mean is closest at order {n}: squared error {least:.3g}, against the sample's {own:.3g}.",
                n=chain.best_order,
                least=chain.errors.min(),
                own=chain.sample_error,
            )
        of_whole = tr("The whole distribution only moves away.")
        if self.distances.argmin():
            of_whole = tr("The whole distribution comes closer too.")
        caveat = tr("The truth is unknown here: distances are to the held-out rows.")
        if chain.ever_closer_share is not None:
            caveat = tr(
                "Some order is closer in {share:.0%} of the runs, but without the truth nobody can tell which.",
                share=chain.ever_closer_share,
            )
        return sentences(of_mean, of_whole, caveat)

    def summary(self) -> dict[str, Any]:
        return {
            "best_order": self.chain.best_order,
            "orders": self.orders.tolist(),
            "distances": self.distances.tolist(),
        }

    def tables(self) -> dict[str, Table]:
        return {"distances": [(tr("Order"), self.orders), ("Wasserstein-1", self.distances)], **self.chain.tables()}


def to_normal(ordered: np.ndarray) -> np.ndarray:
    """The exact Wasserstein-1 distance from sorted values, (..., rows), to N(0, 1)."""
    from scipy.special import ndtr, ndtri

    def density(z: np.ndarray) -> np.ndarray:
        return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)

    levels = np.linspace(0, 1, ordered.shape[-1] + 1)
    edges = ndtri(levels)
    cut = np.clip(ordered, edges[:-1], edges[1:])  # each value answers for one slice of the normal
    mass = 2 * ndtr(cut) - levels[:-1] - levels[1:]
    return (ordered * mass + 2 * density(cut) - density(edges[:-1]) - density(edges[1:])).sum(axis=-1)


@dataclass(frozen=True, kw_only=True)
class FittedNormal(Simulation["FittedNormalResult"]):
    """Merging itself can help: samples from N(0, 1), against the normals that are fitted to them."""

    name = "fitted-normal"
    family = "chain"

    sample_rows: int = setting(
        50, mark("Rows"), mark("The size of the sample."), low=2, high=10**4, slider=(2, 1000), log=True
    )
    runs: int = runs_setting(USUAL_RUNS)
    seed: int = seed_setting()

    def compute(self, data: object, progress: Progress) -> "FittedNormalResult":
        from scipy.special import erf

        rng = np.random.default_rng(self.seed)
        n_runs = min(self.runs, MOST_FITTED_VALUES // self.sample_rows)
        of_rows = np.empty(n_runs)
        of_fit = np.empty(n_runs)
        for span in spans(n_runs, BLOCK_CELLS // self.sample_rows):
            progress(span.start / n_runs, None)
            samples = np.sort(rng.standard_normal((span.stop - span.start, self.sample_rows)), axis=1)
            of_rows[span] = to_normal(samples)
            # Between two normals, the distance is the mean of the folded normal |shift + stretch · z|.
            shift = samples.mean(axis=1)
            stretch = np.abs(samples.std(axis=1, ddof=1) - 1) + 1e-300
            ratio = np.clip(shift / stretch, -40, 40) / np.sqrt(2)
            of_fit[span] = stretch * np.sqrt(2 / np.pi) * np.exp(-(ratio**2)) + shift * erf(ratio)
        return FittedNormalResult(analysis=self, notes=(), of_rows=of_rows, of_fit=of_fit)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FittedNormalResult(Result):
    analysis: FittedNormal
    of_rows: np.ndarray  # (runs,) the Wasserstein-1 distance to the population
    of_fit: np.ndarray

    @property
    def closer_share(self) -> float:
        return float(np.mean(self.of_fit < self.of_rows))

    def finding(self) -> str:
        return tr(
            "With {rows} rows, the fitted normal is closer to the population than the rows in {share:.0%} "
            "of {runs:,} runs: {fit:.3f} against {own:.3f}. That needs the right family of models.",
            rows=self.analysis.sample_rows,
            share=self.closer_share,
            runs=len(self.of_rows),
            fit=self.of_fit.mean(),
            own=self.of_rows.mean(),
        )

    def summary(self) -> dict[str, Any]:
        return {
            "closer_share": self.closer_share,
            "of_rows": float(self.of_rows.mean()),
            "of_fit": float(self.of_fit.mean()),
        }

    def tables(self) -> dict[str, Table]:
        return {
            "runs": [
                (tr("Wasserstein-1 of the rows"), self.of_rows),
                (tr("Wasserstein-1 of the fitted normal"), self.of_fit),
            ]
        }
