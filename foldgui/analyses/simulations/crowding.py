"""Why high dimensions hurt KNN: the nearest row is hardly nearer than the farthest."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.result import Result, Table
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import Settings, seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import serial_blas
from foldgui.data.dataset import Dataset

QUERIES = 50


@dataclass(frozen=True, kw_only=True)
class Crowding(Settings):
    """Rows are spread evenly through a cube."""

    rows: int = setting(
        500, mark("Rows"), mark("The size of the sample."), low=2, high=10**4, slider=(10, 5000), log=True
    )
    dimensions: int = setting(
        1000, mark("Dimensions"), mark("The most that are tried."), low=2, high=5000, slider=(10, 5000), log=True
    )
    seed: int = seed_setting()

    @serial_blas()
    def run(self, data: Dataset | None = None, progress: Progress = silent) -> "CrowdingResult":
        """`data` is not used."""
        rng, squares = np.random.default_rng(self.seed), np.zeros((QUERIES, self.rows))
        dimensions, ends = np.unique(np.geomspace(1, self.dimensions, 25).round().astype(int)), []
        for done, added in enumerate(np.diff(dimensions, prepend=0)):
            progress(done / len(dimensions), None)
            queries, rows = rng.random((QUERIES, added)), rng.random((self.rows, added))
            squares += (queries**2).sum(axis=1)[:, None] + (rows**2).sum(axis=1) - 2 * queries @ rows.T
            distances = np.sqrt(np.maximum(squares, 0))
            distances /= distances.mean(axis=1, keepdims=True)
            ends.append((distances.min(axis=1).mean(), distances.max(axis=1).mean()))
        return CrowdingResult((), dimensions, *np.array(ends).T)


@dataclass(frozen=True, eq=False, repr=False)
class CrowdingResult(Result):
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
