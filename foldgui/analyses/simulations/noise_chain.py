"""The generator chain in which each order adds Gaussian noise to the one before."""

from contextlib import closing
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis, FollowUp
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import OnData, played_setting, runs_setting
from foldgui.analyses.simulations import chi_square
from foldgui.base.problem import Notes
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import in_parallel
from foldgui.data.dataset import Dataset
from foldgui.methods.space import Space
from foldgui.methods.splitters import with_test_rows

BLOCK_CELLS = 2**18  # of the runs that are simulated at once, so that they stay in the cache
KEPT_BLOCKS = 8  # of whole runs, for pictures; the means count every run
USUAL_RUNS = 10_000


@dataclass(frozen=True, kw_only=True)
class Noise(OnData):
    family = "chain"

    orders: int = setting(50, mark("Orders"), mark("How long the chain is."), low=1, high=10**4, slider=(1, 200))
    noise_mean: float = setting(
        0.0, mark("Noise mean"), mark("The drift μ of each order."), low=-1e3, high=1e3, slider=(-2, 2)
    )
    noise_spread: float = setting(
        1.0, mark("Noise spread"), mark("The standard deviation σ of each order."), low=1e-6, high=1e3, slider=(0.01, 3)
    )
    seed: int = seed_setting()
    order: int | None = played_setting(mark("Order"), mark("Play through the chain."), slider_end=50)

    def standardised(self, data: Dataset, progress: Progress = silent, *, needs_target: bool = False) -> Space:
        """The noise is in standard deviations, so here even images are standardised unless told otherwise."""
        scaling = OnData(scale="standard" if self.scale == "auto" else self.scale)
        return scaling.space(data, progress, needs_target=needs_target)


@dataclass(frozen=True, kw_only=True)
class ChainSettings(Noise):
    runs: int = runs_setting(USUAL_RUNS)
    bias: float | None = setting(
        None,
        mark("Sampling bias"),
        mark("How far the sample's mean is off. By chance, it is off as a random sample would be."),
        low=-1e3,
        high=1e3,
        slider=(-10, 10),
        unset=mark("By chance"),
    )
    rows: int = setting(1, mark("Rows"), mark("The size of the sample."), low=1, high=10**4, slider=(1, 500), log=True)

    @property
    def takes_data(self) -> bool:
        return False


@dataclass(frozen=True, eq=False)
class RealSample:
    space: Space
    offset: np.ndarray  # (columns,) the training rows' mean less the held-out rows'
    notes: Notes


@dataclass(frozen=True, eq=False, kw_only=True)
class Totals:
    """Sums over some runs. Arrays are (orders,)."""

    n_runs: int
    squares: np.ndarray  # of Σe²
    sums: np.ndarray  # of Σe
    squared_sums: np.ndarray  # of (Σe)²
    errors: np.ndarray  # of the squared distance from the generation's mean to the truth
    sample_errors: float  # and from the sample's own mean
    n_closer: np.ndarray  # runs in which that order is the closer of the two
    n_ever_closer: int

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(**{item.name: getattr(self, item.name) + getattr(other, item.name) for item in fields(self)})


@dataclass(frozen=True, eq=False)
class _Block:
    totals: Totals
    sums: np.ndarray  # (orders, runs) of Σe
    squares: np.ndarray  # and of Σe²


@dataclass(frozen=True, kw_only=True)
class NoiseChain(ChainSettings, Analysis["ChainResult"]):
    """Without data the population is N(0, 1). With data, held-out rows stand in for the truth."""

    name = "chain"

    def compute(self, data: Dataset | None, progress: Progress) -> "ChainResult":
        """Partial results cover the runs so far."""
        sample = None if data is None else self._sample(data, stage(progress, 0, 0))
        block_runs = max(BLOCK_CELLS // self.orders, 1)
        n_blocks = -(-self.runs // block_runs)

        def simulate(number: int) -> _Block:
            rng = np.random.default_rng([self.seed, number])
            return self._simulate(min(block_runs, self.runs - number * block_runs), rng, sample)

        blocks = in_parallel(simulate, range(n_blocks), progress)
        kept = [next(blocks) for _ in range(min(n_blocks, KEPT_BLOCKS))]
        result = ChainResult(
            analysis=self,
            notes=(*sample.space.notes, *sample.notes) if sample else (),
            sample=sample,
            totals=sum((block.totals for block in kept[1:]), kept[0].totals),
            sums=np.hstack([block.sums for block in kept]),
            squares=np.hstack([block.squares for block in kept]),
        )
        with closing(blocks):
            for block in blocks:
                progress(result.runs / self.runs, result)
                result = replace(result, totals=result.totals + block.totals)
        return result

    def _simulate(self, n_runs: int, rng: np.random.Generator, sample: RealSample | None) -> _Block:
        """Every array of the runs is (orders, runs), in float32."""
        orders = np.arange(1, self.orders + 1, dtype=np.float32)[:, None]
        drift = orders * np.float32(self.noise_mean)
        steps = rng.standard_normal((self.orders, n_runs), np.float32) * np.float32(self.noise_spread)
        squares = _running_sums((steps + np.float32(self.noise_mean)) ** 2)
        walk = _running_sums(steps)
        sums = walk + drift
        # The mean of m rows, each with its own noise, takes steps of variance σ² / m.
        if sample is None:
            start = (
                rng.standard_normal(n_runs) / np.sqrt(self.rows) if self.bias is None else np.full(n_runs, self.bias)
            )
            sample_errors = start**2
            moved = sums if self.rows == 1 else walk / np.float32(np.sqrt(self.rows)) + drift
            errors = (moved + start.astype(np.float32)) ** 2
        else:
            sample_errors = np.full(n_runs, np.mean(sample.offset**2))
            errors = self._errors_on(sample, walk, rng)
        is_closer = errors < sample_errors.astype(errors.dtype)
        totals = Totals(
            n_runs=n_runs,
            squares=squares.sum(axis=1, dtype=np.float64),
            sums=sums.sum(axis=1, dtype=np.float64),
            squared_sums=(sums * sums).sum(axis=1, dtype=np.float64),
            errors=errors.sum(axis=1, dtype=np.float64),
            sample_errors=float(sample_errors.sum()),
            n_closer=np.count_nonzero(is_closer, axis=1),
            n_ever_closer=int(is_closer.any(axis=0).sum()),
        )
        return _Block(totals, sums, squares)

    def _errors_on(self, sample: RealSample, walk: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The mean over the columns. Only the noise along the offset needs a sign; across it, the length will do."""
        n_rows, n_columns = sample.space.x.shape
        orders = np.arange(1.0, self.orders + 1)[:, None]
        along = np.linalg.norm(sample.offset + orders * self.noise_mean, axis=1, keepdims=True) + walk / np.sqrt(n_rows)
        chi_squares = rng.chisquare(n_columns - 1, walk.shape[1]) if n_columns > 1 else 0
        across = orders * self.noise_spread**2 / n_rows * chi_squares
        return (along**2 + across) / n_columns

    def _sample(self, data: Dataset, progress: Progress) -> RealSample:
        data, notes = with_test_rows(data, self.seed, share=0.5)
        space = self.standardised(data, progress)
        truth = space.test_x if len(space.test_x) else space.x
        return RealSample(space, space.x.mean(axis=0) - truth.mean(axis=0), notes)


def _running_sums(steps: np.ndarray) -> np.ndarray:
    """Down the rows, in place. Adding long rows whole is several times quicker than cumsum's strided walk."""
    if steps.shape[1] < 200:
        return np.cumsum(steps, axis=0, out=steps)
    for row in range(1, len(steps)):
        steps[row] += steps[row - 1]
    return steps


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ChainResult(Result):
    """Arrays are indexed by order - 1."""

    analysis: NoiseChain
    sample: RealSample | None
    totals: Totals
    sums: np.ndarray  # (orders, the first runs) of Σe
    squares: np.ndarray  # and of Σe²

    @property
    def runs(self) -> int:
        return self.totals.n_runs

    @property
    def orders(self) -> np.ndarray:
        return np.arange(1, self.analysis.orders + 1)

    @property
    def order(self) -> int:
        """The one that is looked at."""
        chain = self.analysis
        return chain.orders if chain.order is None else int(np.clip(chain.order, 1, chain.orders))

    @property
    def mean_squared_steps(self) -> np.ndarray:
        """The mean of Σe²."""
        return self.totals.squares / self.runs

    @property
    def expected_squared_steps(self) -> np.ndarray:
        return self.orders * (self.analysis.noise_mean**2 + self.analysis.noise_spread**2)

    @property
    def mean_sums(self) -> np.ndarray:
        return self.totals.sums / self.runs

    @property
    def sum_variances(self) -> np.ndarray:
        return self.totals.squared_sums / self.runs - self.mean_sums**2

    @property
    def errors(self) -> np.ndarray:
        """The mean squared distance from the generation's mean to the truth."""
        return self.totals.errors / self.runs

    @property
    def closer_share(self) -> np.ndarray:
        """The share of runs in which the generation's mean is closer to the truth than the sample's."""
        return self.totals.n_closer / self.runs

    @property
    def sample_error(self) -> float:
        return self.totals.sample_errors / self.runs

    @property
    def ever_closer_share(self) -> float | None:
        """The share of runs in which some order is closer. It is simulated for the known population only."""
        return None if self.sample else self.totals.n_ever_closer / self.runs

    @property
    def best_order(self) -> int:
        """The order with the least mean squared error; 0 is the sample itself."""
        return int(np.argmin([self.sample_error, *self.errors]))

    @property
    def _offset(self) -> np.ndarray:
        """Of each column's mean from the truth, as far as it is fixed."""
        return self.sample.offset if self.sample else np.array([self.analysis.bias or 0.0])

    @property
    def _step_variance(self) -> float:
        """Of the mean, at each order."""
        return self.analysis.noise_spread**2 / (len(self.sample.space.x) if self.sample else self.analysis.rows)

    def expected_errors(self) -> np.ndarray:
        chain = self.analysis
        by_chance = 1 / chain.rows if chain.bias is None and self.sample is None else 0
        drift = self.orders * chain.noise_mean
        squared_bias = np.mean(self._offset**2) + 2 * self._offset.mean() * drift + drift**2
        return squared_bias + by_chance + self.orders * self._step_variance

    def expected_best_order(self) -> float:
        """i* = -b/μ - σ²/(2μ²), or 0 if the error never falls."""
        drift = self.analysis.noise_mean
        if abs(drift) < 1e-100:  # its square would be 0
            return 0.0
        return max(-self._offset.mean() / drift - self._step_variance / (2 * drift**2), 0.0)

    def expected_closer_share(self) -> np.ndarray | None:
        """None where no closed form applies."""
        from scipy.special import ndtr

        chain = self.analysis
        if self.sample or (chain.bias is None and chain.noise_mean != 0):
            return None
        if chain.bias is None:
            return np.arctan(2 / (chain.noise_spread * np.sqrt(self.orders))) / np.pi
        mean = chain.bias + self.orders * chain.noise_mean
        deviation = np.sqrt(self.orders * self._step_variance)
        return ndtr((abs(chain.bias) - mean) / deviation) - ndtr((-abs(chain.bias) - mean) / deviation)

    def square_quantiles(self, share: float, orders: np.ndarray) -> np.ndarray:
        """Of Σe², which is σ² times a χ², non-central if the noise has a mean."""
        spread = self.analysis.noise_spread
        orders = np.atleast_1d(orders).astype(np.float64)
        return spread**2 * chi_square.quantiles(share, orders, orders * (self.analysis.noise_mean / spread) ** 2)

    def square_shares(self, limits: np.ndarray, order: int) -> np.ndarray:
        """The share of runs whose Σe² should lie below each limit."""
        spread = self.analysis.noise_spread
        return chi_square.shares_below(limits / spread**2, order, order * (self.analysis.noise_mean / spread) ** 2)

    def finding(self) -> str:
        return tr(
            "Over {runs:,} {runs:run|runs}, Σe² averages {mean:.4g} at order {n}; theory gives {theory:.4g}.",
            runs=self.runs,
            mean=self.mean_squared_steps[self.order - 1],
            n=self.order,
            theory=self.expected_squared_steps[self.order - 1],
        )

    def summary(self) -> dict[str, Any]:
        return {
            "runs": self.runs,
            "final_mean_squared_steps": float(self.mean_squared_steps[-1]),
            "sample_error": self.sample_error,
            "best_order": self.best_order,
            "least_error": float(min(self.sample_error, self.errors.min())),
            "ever_closer_share": self.ever_closer_share,
            "mean_squared_steps": self.mean_squared_steps.tolist(),
            "closer_share": self.closer_share.tolist(),
        }

    def tables(self) -> dict[str, Table]:
        return {
            "orders": [
                (tr("Order"), self.orders),
                (tr("Mean of Σe²"), self.mean_squared_steps),
                (tr("Mean of Σe"), self.mean_sums),
                (tr("Variance of Σe"), self.sum_variances),
                (tr("Squared error of the mean"), self.errors),
                (tr("Share of runs that are closer"), self.closer_share),
            ]
        }


@dataclass(frozen=True, kw_only=True)
class SummedNoise(ChainSettings, FollowUp[ChainResult, "SummedNoiseResult"]):
    """Σe, which is often taken for χ² but is normal."""

    name = "summed-noise"

    def basis(self) -> NoiseChain:
        return self.as_kind(NoiseChain, order=None)

    def read(self, result: ChainResult, progress: Progress) -> "SummedNoiseResult":
        chain = self.as_kind(NoiseChain).read(result, progress)
        return SummedNoiseResult(analysis=self, notes=result.notes, chain=chain)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SummedNoiseResult(Result):
    analysis: SummedNoise
    chain: ChainResult

    @property
    def expected_means(self) -> np.ndarray:
        return self.chain.orders * self.analysis.noise_mean

    @property
    def expected_deviations(self) -> np.ndarray:
        return np.sqrt(self.chain.orders) * self.analysis.noise_spread

    def shares_below(self, limits: np.ndarray) -> np.ndarray:
        """The share of runs whose Σe should lie below each limit, at the order that is looked at."""
        from scipy.special import ndtr

        index = self.chain.order - 1
        return ndtr((limits - self.expected_means[index]) / self.expected_deviations[index])

    def finding(self) -> str:
        return tr(
            "At order {n}, Σe has mean {mean:.3g} and variance {variance:.4g}. It is normal, not χ²: only Σe² is that.",
            n=self.chain.order,
            **self.summary(),
        )

    def summary(self) -> dict[str, Any]:
        index = self.chain.order - 1
        return {"mean": float(self.chain.mean_sums[index]), "variance": float(self.chain.sum_variances[index])}

    def tables(self) -> dict[str, Table]:
        return self.chain.tables()
