"""How KNN does after folds of several sizes, beside the reason why many dimensions hurt it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.knn import USUAL_K, KnnSettings, KnnSweep
from foldgui.analyses.predicting import headline
from foldgui.analyses.result import Result, Table
from foldgui.analyses.simulations.crowding import Crowding, CrowdingResult
from foldgui.base.progress import Progress, stage
from foldgui.base.text import sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods import metrics
from foldgui.methods.estimates import Estimate
from foldgui.methods.predictions import Predictions
from foldgui.methods.split_notes import split_notes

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
        data.require_real_rows()
        sizes = np.unique(np.geomspace(1, min(*space.x.shape, MOST_COMPONENTS), N_SIZES).round().astype(int))
        crowding = Crowding().run(progress=stage(progress, 0, 0))
        candidates = []
        for done, size in enumerate(sizes):
            here = stage(progress, done / len(sizes), (done + 1) / len(sizes))
            folded = sweep.as_kind(KnnSweep, fold=int(size)).run(data, here)
            assert folded.validation is not None
            candidates.append(folded.validation.of_candidate(-1))
            result = KnnDimensionsResult(
                analysis=self,
                notes=(*space.notes, *split_notes(space)),
                crowding=crowding,
                k=k,
                is_balanced=folded.is_balanced,
                sizes=sizes,
                validation=Predictions.side_by_side(candidates),
            )
            progress((done + 1) / len(sizes), result)
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KnnDimensionsResult(Result):
    analysis: KnnDimensions
    crowding: CrowdingResult
    k: int
    is_balanced: bool
    sizes: np.ndarray  # all that are tried
    validation: Predictions  # with a candidate for each size so far

    @property
    def has_classes(self) -> bool:
        return self.validation.n_classes > 0

    @property
    def scores(self) -> np.ndarray:
        return metrics.scores(self.validation, self.is_balanced)

    @property
    def performance(self) -> Estimate:
        return Estimate.of_best(self.validation, self.is_balanced)

    @property
    def best_size(self) -> int:
        return int(self.sizes[self.scores.argmax()])

    def finding(self) -> str:
        best = tr("These data do best with {n} {n:component|components}.", n=self.best_size)
        performance = self.performance
        score = headline(performance, self.validation, int(self.scores.argmax()), is_corrected=True)
        return sentences(self.crowding.finding(), best if performance.beats_guessing else "", score)

    def summary(self) -> dict[str, Any]:
        return {
            "performance": self.performance.summary(),
            "best_size": self.best_size,
            "sizes": self.sizes.tolist(),
            "scores": self.scores.tolist(),
        }

    def tables(self) -> dict[str, Table]:
        return {"dimensions": [(tr("Components kept"), self.sizes), (tr("Validation"), self.scores)]}
