"""The generator chain in which each order adds Gaussian noise to the one before."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.result import Result, Table
from foldgui.analyses.simulations import chi_square
from foldgui.analyses.space import OnData, Space, with_test_rows
from foldgui.base.problem import Notes
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import in_parallel, spans
from foldgui.data.dataset import Dataset

BLOCK_CELLS = 2**18
KEPT_CELLS = 2**21  # of whole runs, for pictures; the means count every run


@dataclass(frozen=True, kw_only=True)
class NoiseChain(OnData):
    """Without data the population is N(0, 1). With data, held-out rows stand in for the truth."""

    orders: int = setting(50, mark("Orders"), mark("How long the chain is."), low=1, high=10**4, slider=(1, 200))
    runs: int = setting(
        10_000, mark("Runs"), mark("How often it is simulated."), low=1, high=10**8, slider=(10, 10**5), log=True
    )
    noise_mean: float = setting(
        0.0, mark("Noise mean"), mark("The drift μ of each order."), low=-1e3, high=1e3, slider=(-2, 2)
    )
    noise_spread: float = setting(
        1.0, mark("Noise spread"), mark("The standard deviation σ of each order."), low=1e-6, high=1e3, slider=(0.01, 3)
    )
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
    seed: int = seed_setting()

    def run(self, data: Dataset | None = None, progress: Progress = silent) -> "ChainResult":
        """Partial results cover the runs so far."""
        sample = None if data is None else self._sample(data, stage(progress, 0, 0))
        size = max(BLOCK_CELLS // self.orders, 1)
        empty = np.zeros((self.orders, 0), np.float32)
        result = ChainResult(
            sample.space.notes + sample.notes if sample else (),
            self,
            sample,
            0,
            np.zeros((6, self.orders)),
            0,
            empty,
            empty,
        )
        blocks = range(-(-self.runs // size))

        def work(block: int) -> tuple[np.ndarray, int, np.ndarray, np.ndarray]:
            return self._simulate(block, min(size, self.runs - block * size), sample)

        kept: list[tuple[np.ndarray, np.ndarray]] = []
        for totals, ever_closer, sums, squares in in_parallel(work, blocks, progress):
            runs = result.runs + sums.shape[1]
            result = replace(
                result, runs=runs, totals=result.totals + totals, ever_closer=result.ever_closer + ever_closer
            )
            if len(kept) * BLOCK_CELLS < KEPT_CELLS:
                kept.append((sums, squares))
                if runs < self.runs and len(kept) * BLOCK_CELLS < KEPT_CELLS:
                    continue
                result = replace(result, sums=np.hstack([s for s, _ in kept]), squares=np.hstack([s for _, s in kept]))
            progress(runs / self.runs, result)
        return result

    def _simulate(
        self, block: int, runs: int, sample: "Sample | None"
    ) -> tuple[np.ndarray, int, np.ndarray, np.ndarray]:
        rng = np.random.default_rng([self.seed, block])
        order = np.arange(1, self.orders + 1, dtype=np.float32)[:, None]
        steps = rng.standard_normal((self.orders, runs), np.float32) * np.float32(self.noise_spread)
        walk = _running_sums(steps.copy())
        squares = _running_sums((steps + np.float32(self.noise_mean)) ** 2)
        sums = walk + order * np.float32(self.noise_mean)
        # The mean of m rows, each with its own noise, takes steps of variance σ² / m.
        if sample is None:
            start = rng.standard_normal(runs) / np.sqrt(self.rows) if self.bias is None else np.full(runs, self.bias)
            before = start**2
            drifted = (
                sums if self.rows == 1 else walk / np.float32(np.sqrt(self.rows)) + order * np.float32(self.noise_mean)
            )
            errors = (drifted + start.astype(np.float32)) ** 2
        else:
            # Only the part of the noise along the offset needs a sign; across it, just the length counts.
            columns, spread = len(sample.offset), self.noise_spread**2 / len(sample.space.x)
            reach = np.linalg.norm(sample.offset + order.astype(float) * self.noise_mean, axis=1, keepdims=True)
            across = order * spread * (rng.chisquare(columns - 1, runs) if columns > 1 else 0)
            errors = ((reach + walk / np.sqrt(len(sample.space.x))) ** 2 + across) / columns
            before = np.full(runs, np.mean(sample.offset**2))
        closer = errors < before.astype(errors.dtype)
        totals = [part.sum(axis=1, dtype=np.float64) for part in (squares, sums, sums * sums, errors)]
        totals += [np.count_nonzero(closer, axis=1), np.full(self.orders, before.sum())]
        return np.array(totals), int(closer.any(axis=0).sum()), sums, squares

    def _sample(self, data: Dataset, progress: Progress) -> "Sample":
        data, notes = with_test_rows(data, self.seed, 0.5)
        space = self.standardised(data, progress)
        offset = space.x.mean(axis=0) - (space.test_x if len(space.test_x) else space.x).mean(axis=0)
        return Sample(space, offset, tuple(notes))

    def standardised(self, data: Dataset, progress: Progress = silent) -> Space:
        """The noise is in standard deviations, so here even images are standardised unless told otherwise."""
        return OnData(scale="standard" if self.scale == "auto" else self.scale).space(data, progress)

    def generation(self, x: np.ndarray, order: int) -> np.ndarray:
        """Rows `x` after `order` steps of one seeded run."""
        # Halving the interval (a Brownian bridge) gives any order of the same run in a few draws.
        low, high, at_low = 0, 2**14, np.zeros(x.shape)
        at_high = np.random.default_rng([self.seed, high]).standard_normal(x.shape) * np.sqrt(high)
        while order != low:
            middle = (low + high) // 2
            noise = np.random.default_rng([self.seed, middle]).standard_normal(x.shape)
            at_middle = (at_low + at_high) / 2 + noise * np.sqrt((high - low) / 4)
            if order < middle:
                high, at_high = middle, at_middle
            else:
                low, at_low = middle, at_middle
        return x + at_low * self.noise_spread + order * self.noise_mean


def _running_sums(steps: np.ndarray) -> np.ndarray:
    """Down the rows, in place. Adding whole rows is several times quicker than cumsum's strided walk."""
    if steps.shape[1] < 200:
        return np.cumsum(steps, axis=0, out=steps)
    for row in range(1, len(steps)):
        steps[row] += steps[row - 1]
    return steps


@dataclass(frozen=True, eq=False)
class Sample:
    space: Space
    offset: np.ndarray  # the training rows' mean less the held-out rows'
    notes: Notes


@dataclass(frozen=True, eq=False, repr=False)
class ChainResult(Result):
    """Arrays are indexed by order - 1."""

    analysis: NoiseChain
    sample: Sample | None
    runs: int
    totals: np.ndarray
    ever_closer: int
    sums: np.ndarray  # (orders, the first runs) of Σe
    squares: np.ndarray  # and of Σe²

    @property
    def orders(self) -> np.ndarray:
        return np.arange(1, self.analysis.orders + 1)

    @property
    def mean_squared_steps(self) -> np.ndarray:
        """The mean of Σe²."""
        return self.totals[0] / self.runs

    @property
    def mean_sums(self) -> np.ndarray:
        return self.totals[1] / self.runs

    @property
    def sum_variances(self) -> np.ndarray:
        return self.totals[2] / self.runs - self.mean_sums**2

    @property
    def errors(self) -> np.ndarray:
        """The mean squared distance from the generation's mean to the truth."""
        return self.totals[3] / self.runs

    @property
    def closer_share(self) -> np.ndarray:
        """The share of runs in which the generation's mean is closer to the truth than the sample's."""
        return self.totals[4] / self.runs

    @property
    def sample_error(self) -> float:
        return float(self.totals[5, 0] / self.runs)

    @property
    def ever_closer_share(self) -> float | None:
        """The share of runs in which some order is closer. It is simulated for the known population only."""
        return None if self.sample else self.ever_closer / self.runs

    @property
    def best_order(self) -> int:
        """The order with the least mean squared error; 0 is the sample itself."""
        return int(np.argmin([self.sample_error, *self.errors]))

    def _terms(self) -> tuple[np.ndarray, float, float]:
        """The offset of each column, its variance between runs, and the variance of a step of the mean."""
        chain = self.analysis
        if self.sample:
            return self.sample.offset, 0.0, chain.noise_spread**2 / len(self.sample.space.x)
        return np.array([chain.bias or 0.0]), (chain.bias is None) / chain.rows, chain.noise_spread**2 / chain.rows

    def expected_errors(self) -> np.ndarray:
        offset, chance, step = self._terms()
        drift = self.orders * self.analysis.noise_mean
        return np.mean(offset**2) + 2 * offset.mean() * drift + drift**2 + chance + self.orders * step

    def expected_best_order(self) -> float:
        """i* = -b/μ - σ²/(2μ²), or 0 if the error never falls."""
        (offset, _, step), drift = self._terms(), self.analysis.noise_mean
        return max(-offset.mean() / drift - step / (2 * drift**2), 0.0) if abs(drift) > 1e-100 else 0.0

    def expected_closer_share(self) -> np.ndarray | None:
        """None where no closed form applies."""
        from scipy.special import ndtr

        chain = self.analysis
        if self.sample or (chain.bias is None and chain.noise_mean != 0):
            return None
        if chain.bias is None:
            return np.arctan(2 / (chain.noise_spread * np.sqrt(self.orders))) / np.pi
        middle, spread = chain.bias + self.orders * chain.noise_mean, np.sqrt(self.orders * self._terms()[2])
        return ndtr((abs(chain.bias) - middle) / spread) - ndtr((-abs(chain.bias) - middle) / spread)

    def square_quantiles(self, share: float, orders: np.ndarray) -> np.ndarray:
        """Of Σe², which is σ² times a χ², non-central if the noise has a mean."""
        mean = self.analysis.noise_mean
        spread = self.analysis.noise_spread
        orders = np.atleast_1d(orders).astype(np.float64)
        return spread**2 * chi_square.quantiles(share, orders, orders * (mean / spread) ** 2)

    def square_shares(self, limits: np.ndarray, order: int) -> np.ndarray:
        """The share of runs whose Σe² should lie below each limit."""
        mean = self.analysis.noise_mean
        spread = self.analysis.noise_spread
        return chi_square.shares_below(limits / spread**2, order, order * (mean / spread) ** 2)

    def finding(self, order: int | None = None) -> str:
        chain, order = self.analysis, order or self.analysis.orders
        return tr(
            "Over {runs:,} {runs:run|runs}, Σe² averages {mean:.4g} at order {n}; theory gives {theory:.4g}.",
            runs=self.runs,
            mean=self.mean_squared_steps[order - 1],
            n=order,
            theory=order * (chain.noise_mean**2 + chain.noise_spread**2),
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


def whole_distances(result: ChainResult, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray, int]:
    """Wasserstein-1 to the truth at some orders from 0: those orders, the mean distances, and the runs made.

    On data it is the mean over the columns, to the held-out rows. Sorting makes it dear, so the runs are few.
    """
    chain, rng = result.analysis, np.random.default_rng([result.analysis.seed, 1, 0])
    orders = np.unique(np.linspace(0, chain.orders, 26).round().astype(int))
    if result.sample:
        space = result.sample.space
        most = max(2**17 // space.x.shape[1], 50)
        rows = space.x[rng.permutation(len(space.x))[:most]].T.astype(np.float64)
        levels = (np.arange(rows.shape[1]) + 0.5) / rows.shape[1]
        held = np.sort(space.test_x[rng.permutation(len(space.test_x))[: 10 * most]], axis=0)
        truth = held[(levels * len(held)).astype(int)].T
        rows = np.tile(rows, (runs := int(np.clip(2**16 // rows.size, 1, chain.runs)), 1, 1))
    else:
        rows = rng.standard_normal((runs := int(np.clip(2**15 // chain.rows, 1, chain.runs)), chain.rows))
        if chain.bias is not None:
            rows += chain.bias - rows.mean(axis=1, keepdims=True)
    distances = []
    for done, steps in enumerate(np.diff(orders, prepend=0)):
        progress(done / len(orders), None)
        rows = rows + rng.standard_normal(rows.shape) * chain.noise_spread * np.sqrt(steps) + steps * chain.noise_mean
        ordered = np.sort(rows, axis=-1)
        distances.append(np.abs(ordered - truth).mean() if result.sample else to_normal(ordered).mean())
    return orders, np.array(distances), runs


def to_normal(ordered: np.ndarray) -> np.ndarray:
    """The exact Wasserstein-1 distance from sorted values (the last axis) to N(0, 1)."""
    from scipy.special import ndtr, ndtri

    def density(z: np.ndarray) -> np.ndarray:
        return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)

    levels = np.linspace(0, 1, ordered.shape[-1] + 1)
    edges = ndtri(levels)
    cut = np.clip(ordered, edges[:-1], edges[1:])  # each value answers for one slice of the normal
    mass = 2 * ndtr(cut) - levels[:-1] - levels[1:]
    return (ordered * mass + 2 * density(cut) - density(edges[:-1]) - density(edges[1:])).sum(axis=-1)


def fitted_against_rows(rows: int, runs: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """For samples from N(0, 1): the Wasserstein-1 distance to it from the rows, and from a normal fitted to them."""
    from scipy.special import erf

    rng, parts = np.random.default_rng(seed), []
    for span in spans(runs, max(BLOCK_CELLS // rows, 1)):
        sample = np.sort(rng.standard_normal((span.stop - span.start, rows)), axis=1)
        shift, stretch = sample.mean(axis=1), np.abs(sample.std(axis=1, ddof=1) - 1) + 1e-300
        ratio = np.clip(shift / stretch, -40, 40) / np.sqrt(2)  # the distance is the mean of a folded normal
        parts.append((to_normal(sample), stretch * np.sqrt(2 / np.pi) * np.exp(-(ratio**2)) + shift * erf(ratio)))
    of_rows, of_fit = map(np.concatenate, zip(*parts))
    return of_rows, of_fit
