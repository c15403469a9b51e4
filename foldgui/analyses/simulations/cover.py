"""Cover's theorem: the more dimensions, the more labellings a plane can part."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Simulation
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import runs_setting
from foldgui.base.progress import Progress
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr


@dataclass(frozen=True, kw_only=True)
class Cover(Simulation["CoverResult"]):
    name = family = "cover"

    points: int = setting(12, mark("Points"), mark("Each gets a random label."), low=2, high=100, slider=(2, 60))
    runs: int = runs_setting(300, most=10**5, slider_end=10**4)
    seed: int = seed_setting()

    def compute(self, data: object, progress: Progress) -> "CoverResult":
        """A partial result follows each dimension."""
        from scipy.optimize import nnls

        rng = np.random.default_rng(self.seed)
        shares = np.zeros(self.points)
        for dimensions in range(1, self.points + 1):
            origin = np.append(np.zeros(dimensions), 1.0)
            for _ in range(self.runs):
                progress((dimensions - 1) / self.points, None)
                # A plane through the origin separates the labels just when the points y·x do not surround it.
                signed = rng.standard_normal((dimensions, self.points)) * rng.choice([-1, 1], self.points)
                _, distance = nnls(np.vstack([signed, np.ones(self.points)]), origin, maxiter=100 * self.points)
                shares[dimensions - 1] += (distance > 1e-9) / self.runs
            result = CoverResult(analysis=self, notes=(), points=self.points, shares=shares[:dimensions].copy())
            progress(dimensions / self.points, result)
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CoverResult(Result):
    analysis: Cover
    points: int
    shares: np.ndarray  # of separable labellings, indexed by dimensions - 1

    @property
    def expected(self) -> np.ndarray:
        return np.cumsum([math.comb(self.points - 1, k) / 2 ** (self.points - 1) for k in range(self.points)])

    def finding(self) -> str:
        dimensions = min(self.points // 2, len(self.shares))
        return tr(
            "In {d} {d:dimension|dimensions}, a plane through the origin parted {share:.1%} of the random "
            "labellings of {n} points; theory gives {theory:.1%}.",
            d=dimensions,
            n=self.points,
            share=self.shares[dimensions - 1],
            theory=self.expected[dimensions - 1],
        )

    def summary(self) -> dict[str, Any]:
        return {"shares": self.shares.tolist(), "expected": self.expected.tolist()}

    def tables(self) -> dict[str, Table]:
        dimensions = np.arange(self.points) + 1
        return {
            "cover": [(tr("Dimensions"), dimensions), (tr("Simulated"), self.shares), (tr("Theory"), self.expected)]
        }
