"""How KNN does after folds of several sizes, beside the reason why many dimensions hurt it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.knn import USUAL_K, KnnSettings, KnnSweep
from foldgui.analyses.result import Result, Table
from foldgui.analyses.simulations.crowding import Crowding, CrowdingResult
from foldgui.base.progress import Progress, stage
from foldgui.base.text import sentences, tr
from foldgui.data.dataset import Dataset

N_SIZES = 9
MOST_COMPONENTS = 1000


@dataclass(frozen=True, kw_only=True)
class KnnDimensions(KnnSettings, Analysis["KnnDimensionsResult"]):
    name = "knn-dimensions"

    def basis(self) -> "KnnDimensions":
        return self  # each K needs its own validations

    def compute(self, data: Dataset, progress: Progress) -> "KnnDimensionsResult":
        """A partial result follows each size."""
        k = min(self.k_max, self.k or USUAL_K)
        # The finding recommends a fold, and test rows never choose.
        validation = "loo" if self.validation == "none" else self.validation
        sweep = self.as_kind(KnnSweep, fold=None, k=None, k_max=k, validation=validation)
        space = sweep.space(data, stage(progress, 0, 0), needs_target=True)
        sizes = np.unique(np.geomspace(1, min(*space.x.shape, MOST_COMPONENTS), N_SIZES).round().astype(int))
        crowding = Crowding().run(progress=stage(progress, 0, 0))
        scores = []
        for done, size in enumerate(sizes):
            here = stage(progress, done / len(sizes), (done + 1) / len(sizes))
            curve = sweep.as_kind(KnnSweep, fold=int(size)).run(data, here).validation_scores
            assert curve is not None
            scores.append(curve[-1])
            result = KnnDimensionsResult(
                analysis=self,
                notes=space.notes,
                crowding=crowding,
                k=k,
                has_classes=bool(space.target.levels),
                sizes=sizes,
                scores=np.array(scores),
            )
            progress((done + 1) / len(sizes), result)
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KnnDimensionsResult(Result):
    analysis: KnnDimensions
    crowding: CrowdingResult
    k: int
    has_classes: bool
    sizes: np.ndarray  # all that are tried
    scores: np.ndarray  # in validation, of the sizes so far

    @property
    def best_size(self) -> int:
        return int(self.sizes[self.scores.argmax()])

    def finding(self) -> str:
        best = tr("These data do best with {n} {n:component|components}.", n=self.best_size)
        return sentences(self.crowding.finding(), best)

    def summary(self) -> dict[str, Any]:
        return {"best_size": self.best_size, "sizes": self.sizes.tolist(), "scores": self.scores.tolist()}

    def tables(self) -> dict[str, Table]:
        return {"dimensions": [(tr("Components kept"), self.sizes), (tr("Validation"), self.scores)]}
