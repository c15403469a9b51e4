"""Tuning the SVM: its cross-validated accuracy over a grid of C and gamma."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import Predictor
from foldgui.analyses.result import Table
from foldgui.analyses.svm import Svm, SvmSettings
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import specs
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset
from foldgui.methods.folds import scale_gamma
from foldgui.methods.metrics import Estimate
from foldgui.methods.space import space_of
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.svm import SvmModel
from foldgui.methods.validation import class_notes, evaluate

CS = 10.0 ** np.arange(-2, 5)
GAMMA_FACTORS = 4.0 ** np.arange(-3, 4)  # times the automatic gamma
LIKELIEST_C = 2.5  # an index into CS: between C = 1 and C = 10
MOST_CELLS_HELD = 2**17  # of a table; above, a copy for each part costs memory, and the fits outweigh preparing


class Cell(NamedTuple):
    row: int  # an index into the gammas
    column: int  # and into the Cs


@dataclass(frozen=True, kw_only=True)
class SvmSearch(SvmSettings, Analysis["SvmSearchResult"]):
    """On the training rows; by balanced accuracy, if the weights are balanced. `c` and `gamma` only mark a cell."""

    name = "svm-search"

    def basis(self) -> "SvmSearch":
        return replace(self, c=1.0, gamma=None)

    def compute(self, data: Dataset, progress: Progress) -> "SvmSearchResult":
        """A partial result follows each cell; those still to come are NaN."""
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(space)
        gammas = np.array([1.0]) if self.kernel == "linear" else _gammas_around(scale_gamma(space.x))
        grid = np.full((len(gammas), len(CS)), np.nan)
        splits = CrossValidation(seed=self.seed).split(space)
        is_small = space.x.size <= MOST_CELLS_HELD
        quiet = stage(progress, 0, 0)
        # While these are held, each part is scaled and folded once for the whole grid.
        _held = [space_of(part.data, space.steps, quiet, needs_target=True) for part in splits.parts if is_small]
        learner = self.learner()
        cells = [Cell(*index) for index in np.ndindex(grid.shape)]
        # From the middle outwards, where the best cell usually is.
        cells.sort(key=lambda cell: abs(cell.row - len(gammas) // 2) + abs(cell.column - LIKELIEST_C))
        for done, cell in enumerate(cells):
            candidate = replace(learner, c=float(CS[cell.column]), gamma=float(gammas[cell.row]))
            here = stage(progress, done / len(cells), (done + 1) / len(cells))
            grid[cell] = Estimate.of(evaluate(space.steps, candidate, splits, here), balanced=learner.balanced).value
            result = SvmSearchResult(
                analysis=self, notes=space.notes, space=space, cs=CS, gammas=gammas, grid=grid.copy()
            )
            progress((done + 1) / len(cells), result)
        return result


def _gammas_around(automatic: float) -> np.ndarray:
    """To two digits, and within what the setting allows."""
    allowed = specs(Svm)["gamma"]
    return np.clip([float(f"{gamma:.2g}") for gamma in automatic * GAMMA_FACTORS], allowed.low, allowed.high)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SvmSearchResult(Predictor):
    analysis: SvmSearch
    cs: np.ndarray
    gammas: np.ndarray  # the linear kernel has one, which means nothing
    grid: np.ndarray  # (gammas, cs)

    @property
    def best_cell(self) -> Cell:
        """Of equal scores, the lowest C and then the lowest gamma: the smoothest boundary."""
        column, row = np.unravel_index(np.nanargmax(self.grid.T), self.grid.T.shape)
        return Cell(int(row), int(column))

    @property
    def best(self) -> Svm:
        """The analysis with the best cell's settings."""
        return self.analysis.as_kind(Svm, **self.settings_at(self.best_cell))

    def settings_at(self, cell: Cell) -> dict[str, float]:
        gamma = {} if self.analysis.kernel == "linear" else {"gamma": float(self.gammas[cell.row])}
        return {"c": float(self.cs[cell.column]), **gamma}

    def final_model(self, progress: Progress = silent) -> SvmModel:
        return self._once("model", lambda: self.best.learner().fit(self.space.training, progress))

    def finding(self) -> str:
        best = self.best
        setting = f"C = {best.c:g}" if best.kernel == "linear" else f"C = {best.c:g}, γ = {best.gamma:g}"
        return tr(
            "Five-fold validation is best at {setting}: {score:.1%}.", setting=setting, score=self.grid[self.best_cell]
        )

    def summary(self) -> dict[str, Any]:
        grid = {"cs": self.cs.tolist(), "gammas": self.gammas.tolist(), "grid": self.grid.tolist()}
        return {"best": self.settings_at(self.best_cell), "best_score": float(self.grid[self.best_cell]), **grid}

    def tables(self) -> dict[str, Table]:
        gammas, cs = np.meshgrid(self.gammas, self.cs, indexing="ij")
        return {"grid": [("C", cs.ravel()), (tr("Gamma"), gammas.ravel()), (tr("Validation"), self.grid.ravel())]}
