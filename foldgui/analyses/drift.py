"""The open data as the orders of the chain go by, and what can be estimated back from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table
from foldgui.analyses.simulations.noise_chain import Noise
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset
from foldgui.methods.space import Space

CELLS = 100_000  # that drift, so that the chain can be played
LONGEST = 2**14  # a power of two beyond the most orders


@dataclass(frozen=True, kw_only=True)
class Drift(Noise, Analysis["DriftResult"]):
    """Without `order`, the first."""

    name = "drift"

    def compute(self, data: Dataset, progress: Progress) -> "DriftResult":
        has_numeric_target = data.target is not None and data.target.kind == "number"
        space = self.standardised(data, progress, needs_target=has_numeric_target)
        notes = space.notes
        n_rows = int(np.clip(CELLS // space.x.shape[1], 30, 3000))
        some = np.sort(np.random.default_rng(0).permutation(len(space.x))[:n_rows])
        if n_rows < len(space.x):
            notes = (*notes, Problem("some_rows", "{n:,} random rows are used.", n=n_rows))
        sample = space.x[some].astype(np.float64)
        y = space.training.y
        if y is not None and not space.training.n_classes and y[some].std() > 0:
            sample = np.column_stack([sample, (y[some] - y[some].mean()) / y[some].std()])
        return DriftResult(analysis=self, notes=notes, space=space, rows=space.rows[some], sample=sample)

    def generation(self, x: np.ndarray, order: int) -> np.ndarray:
        """Rows `x` after `order` steps of one seeded run."""
        # Halving the interval (a Brownian bridge) gives any order of the same run in a few draws.
        low = 0
        high = LONGEST
        at_low = np.zeros(x.shape)
        at_high = np.random.default_rng([self.seed, high]).standard_normal(x.shape) * np.sqrt(high)
        while order != low:
            middle = (low + high) // 2
            noise = np.random.default_rng([self.seed, middle]).standard_normal(x.shape)
            at_middle = (at_low + at_high) / 2 + noise * np.sqrt((high - low) / 4)
            if order < middle:
                high = middle
                at_high = at_middle
            else:
                low = middle
                at_low = at_middle
        return x + at_low * self.noise_spread + order * self.noise_mean


class StraightLine(NamedTuple):
    x: float  # a point on it
    y: float
    slope: float

    def at(self, x: np.ndarray) -> np.ndarray:
        return self.y + self.slope * (x - self.x)


class DriftLines(NamedTuple):
    """Least squares of the target on the first axis of the plane."""

    of_sample: StraightLine
    of_generation: StraightLine
    less_noise: StraightLine  # after the known noise is taken out of the variance and the means


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DriftResult(Result):
    analysis: Drift
    space: Space
    rows: np.ndarray
    sample: np.ndarray  # (rows, columns of the space), with a numeric target as one more, standardised

    @property
    def has_target(self) -> bool:
        return self.sample.shape[1] > self.space.x.shape[1]

    @property
    def order(self) -> int:
        return 1 if self.analysis.order is None else min(self.analysis.order, self.analysis.orders)

    @cached_property
    def generation(self) -> np.ndarray:
        """Like `sample`, at that order."""
        return self.analysis.generation(self.sample, self.order)

    def flat(self, rows: np.ndarray) -> np.ndarray:
        """Rows like `sample` as (rows, 2): in the space's plane, or the target against that plane's first axis."""
        xy = self.space.plane().of(rows[:, : self.space.x.shape[1]])
        return np.column_stack([xy[:, 0], rows[:, -1]]) if self.has_target else xy

    def lines(self) -> DriftLines:
        drift = self.order * self.analysis.noise_mean
        shift = self.flat(self.sample[:1] + drift)[0] - self.flat(self.sample[:1])[0]
        now = self.flat(self.generation)
        return DriftLines(
            _least_squares(self.flat(self.sample)),
            _least_squares(now),
            _least_squares(now - shift, self.order * self.analysis.noise_spread**2),
        )

    def finding(self) -> str:
        return tr(
            "Order {n} has mean {mean:z.2f} and variance {variance:.3g}. Less the known noise that is "
            "{mean_back:z.2f} and {variance_back:.3g}; the sample has {mean_first:z.2f} and {variance_first:.3g}.",
            n=self.order,
            **self.summary(),
        )

    def summary(self) -> dict[str, Any]:
        mean = float(self.generation.mean())
        variance = float(self.generation.var(axis=0).mean())
        return {
            "mean": mean,
            "variance": variance,
            "mean_back": mean - self.order * self.analysis.noise_mean,
            "variance_back": variance - self.order * self.analysis.noise_spread**2,
            "mean_first": float(self.sample.mean()),
            "variance_first": float(self.sample.var(axis=0).mean()),
        }

    def tables(self) -> dict[str, Table]:
        names = [*self.space.names, *([self.space.target.name] if self.has_target else [])]
        return {"generation": [(tr("Row"), self.rows + 1), *zip(names, self.generation.T)]}


def _least_squares(xy: np.ndarray, noise_variance: float = 0.0) -> StraightLine:
    """Through `xy` (rows, 2), whose x holds so much noise."""
    x, y = xy.T
    variance = x.var() - noise_variance
    return StraightLine(x.mean(), y.mean(), np.mean((x - x.mean()) * y) / variance if variance > 0 else np.nan)
