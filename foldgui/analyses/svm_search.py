"""Tuning the SVM: its cross-validated accuracy, or R², over a grid of C and gamma."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import Predictor, headline
from foldgui.analyses.result import Table
from foldgui.analyses.svm import Svm, SvmSettings
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.estimates import Estimate
from foldgui.methods.predictions import Predictions
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.svm import SvmLearner, SvmModel, SvrModel
from foldgui.methods.svm_grid import CS, Cell, SvmGrid, searched
from foldgui.methods.validation import on_test_rows, target_notes


@dataclass(frozen=True, kw_only=True)
class SvmSearch(SvmSettings, Analysis["SvmSearchResult"]):
    """On the training rows. `c` and `gamma` only mark a cell."""

    name = "svm-search"

    def basis(self) -> "SvmSearch":
        return replace(self, c=1.0, gamma=None, tuned=None)

    def compute(self, data: Dataset, progress: Progress) -> "SvmSearchResult":
        """A partial result follows each cell; those still to come are NaN."""
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        notes = (*space.notes, *target_notes(space), *split_notes(space))
        for grid in searched(space, self.learner(), CrossValidation(seed=self.seed), progress):
            result = SvmSearchResult(analysis=self, notes=notes, space=space, search=grid)
            progress(len(grid.cells) / grid.scores.size, result)
        result.judged(stage(progress, 1, 1))
        space.once(self.tuning, grid.estimate)  # which the SVM will need if a cell is taken
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SvmSearchResult(Predictor):
    analysis: SvmSearch
    search: SvmGrid

    @property
    def cs(self) -> np.ndarray:
        return CS

    @property
    def gammas(self) -> np.ndarray:
        return self.search.gammas

    @property
    def grid(self) -> np.ndarray:
        """(gammas, cs)"""
        return self.search.scores

    @property
    def best(self) -> Svm:
        """The analysis with the best cell's settings."""
        return self.analysis.as_kind(Svm, tuned=True, **self.settings_at(self.search.best))

    def settings_at(self, cell: Cell) -> dict[str, float]:
        gamma = {} if self.analysis.kernel == "linear" else {"gamma": float(self.gammas[cell.row])}
        return {"c": float(self.cs[cell.column]), **gamma}

    @property
    def learner(self) -> SvmLearner:
        return self.best.learner()

    @property
    def splitter(self) -> CrossValidation:
        return CrossValidation(seed=self.analysis.seed)

    @property
    def is_balanced(self) -> bool:
        return self.search.balanced

    def final_model(self, progress: Progress = silent) -> SvmModel | SvrModel:
        return self._once("model", lambda: self.learner.fit(self.space.training, progress))

    def judged(self, progress: Progress = silent) -> Predictions:
        if self.is_tested:
            return self._once("test", lambda: on_test_rows(self.final_model(progress), self.space, progress))
        return self.search.cells[self.search.best]

    @property
    def performance(self) -> Estimate:
        if self.is_tested:
            return Estimate.of(self.judged().without_related(), balanced=self.search.balanced)
        return self.space.once(self.analysis.tuning, self.search.estimate)

    def finding(self) -> str:
        best = self.best
        setting = f"C = {best.c:g}" if best.kernel == "linear" else f"C = {best.c:g}, γ = {best.gamma:g}"
        score = self.grid[self.search.best]
        if self.space.target.levels:
            peak = tr("The grid peaks at {setting}, with {score:.1%}.", setting=setting, score=score)
        else:
            peak = tr(
                "The grid peaks at {setting}, with R² {score}.", setting=setting, score=f"{score:.3f}".replace("-", "−")
            )
        if not self.search.is_complete:
            return sentences(tr("Searching."), peak)
        is_on_edge = self.search.is_best_on_edge and self.performance.beats_guessing
        edge = tr("That is on its edge, so a better setting may lie outside.") if is_on_edge else ""
        return sentences(headline(self.performance, self.judged(), is_corrected=True), peak, edge)

    def summary(self) -> dict[str, Any]:
        return {
            "performance": self.performance.summary(),
            "best": self.settings_at(self.search.best),
            "best_score": float(self.grid[self.search.best]),
            "cs": self.cs.tolist(),
            "gammas": self.gammas.tolist(),
            "grid": self.grid.tolist(),
        }

    def tables(self) -> dict[str, Table]:
        gammas, cs = np.meshgrid(self.gammas, self.cs, indexing="ij")
        return {"grid": [("C", cs.ravel()), (tr("Gamma"), gammas.ravel()), (tr("Validation"), self.grid.ravel())]}
