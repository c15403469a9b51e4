"""Why high dimensions hurt KNN: the nearest row is hardly nearer than the farthest."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Simulation
from foldgui.analyses.result import Result, Table
from foldgui.base.progress import Progress
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr

QUERIES = 50  # whose distances are averaged
N_SIZES = 25


@dataclass(frozen=True, kw_only=True)
class Crowding(Simulation["CrowdingResult"]):
    """Rows are spread evenly through a cube."""

    name = family = "crowding"

    rows: int = setting(
        500, mark("Rows"), mark("The size of the sample."), low=2, high=10**4, slider=(10, 5000), log=True
    )
    dimensions: int = setting(
        1000, mark("Dimensions"), mark("The most that are tried."), low=2, high=5000, slider=(10, 5000), log=True
    )
    seed: int = seed_setting()

    def compute(self, data: object, progress: Progress) -> "CrowdingResult":
        rng = np.random.default_rng(self.seed)
        dimensions = np.unique(np.geomspace(1, self.dimensions, N_SIZES).round().astype(int))
        squares = np.zeros((QUERIES, self.rows))
        nearest = np.empty(len(dimensions))
        farthest = np.empty(len(dimensions))
        for index, n_added in enumerate(np.diff(dimensions, prepend=0)):
            progress(index / len(dimensions), None)
            queries = rng.random((QUERIES, n_added))
            rows = rng.random((self.rows, n_added))
            squares += (queries**2).sum(axis=1)[:, None] + (rows**2).sum(axis=1) - 2 * queries @ rows.T
            distances = np.sqrt(np.maximum(squares, 0))
            distances /= distances.mean(axis=1, keepdims=True)
            nearest[index] = distances.min(axis=1).mean()
            farthest[index] = distances.max(axis=1).mean()
        return CrowdingResult(analysis=self, notes=(), dimensions=dimensions, nearest=nearest, farthest=farthest)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CrowdingResult(Result):
    analysis: Crowding
    dimensions: np.ndarray
    nearest: np.ndarray  # over the mean distance
    farthest: np.ndarray

    def finding(self) -> str:
        ratios = self.farthest / self.nearest
        return tr(
            "The farthest row is {low:,.0f} times as far as the nearest in 2 dimensions, "
            "and {high:.2f} times in {d:,}.",
            low=ratios[1],
            high=ratios[-1],
            d=self.dimensions[-1],
        )

    def summary(self) -> dict[str, Any]:
        return {"final_ratio": float(self.farthest[-1] / self.nearest[-1])}

    def tables(self) -> dict[str, Table]:
        return {
            "distances": [
                (tr("Dimensions"), self.dimensions),
                (tr("Nearest"), self.nearest),
                (tr("Farthest"), self.farthest),
            ]
        }
