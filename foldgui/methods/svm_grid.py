"""The SVM's cross-validated score over a grid of C and gamma."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.methods.estimates import Estimate
from foldgui.methods.folds import GAMMA_LIMITS, scale_gamma
from foldgui.methods.metrics import scores
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space, space_of
from foldgui.methods.splitters import Splitter
from foldgui.methods.svm import SvmLearner
from foldgui.methods.validation import evaluate

CS = 10.0 ** np.arange(-2, 5)
GAMMA_FACTORS = 4.0 ** np.arange(-3, 4)  # times the automatic gamma
LIKELIEST_C = 2.5  # an index into CS: between C = 1 and C = 10
MOST_CELLS_HELD = 2**17  # of a table; above, a copy for each part costs memory, and the fits outweigh preparing


class Cell(NamedTuple):
    row: int  # an index into the gammas
    column: int  # and into the Cs


@dataclass(frozen=True, eq=False)
class SvmGrid:
    gammas: np.ndarray  # the linear kernel has one, which means nothing
    balanced: bool  # whether the scores are
    cells: Mapping[Cell, Predictions]  # those that are done

    @property
    def is_complete(self) -> bool:
        return len(self.cells) == len(self.gammas) * len(CS)

    @cached_property
    def scores(self) -> np.ndarray:
        """(gammas, Cs); NaN for the cells still to come."""
        grid = np.full((len(self.gammas), len(CS)), np.nan)
        for cell, predictions in self.cells.items():
            grid[cell] = scores(predictions, self.balanced)[0]
        return grid

    @property
    def _smoothest_first(self) -> list[Cell]:
        return sorted(self.cells, key=lambda cell: (cell.column, cell.row))

    @property
    def best(self) -> Cell:
        """Of equal scores, the lowest C and then the lowest gamma."""
        return max(self._smoothest_first, key=self.scores.__getitem__)

    @property
    def is_best_on_edge(self) -> bool:
        """Whether every inner cell is worse, so that a better one may lie outside the grid."""
        inner = self.scores[1:-1, 1:-1] if len(self.gammas) > 1 else self.scores[:, 1:-1]
        return bool(inner.max() < self.scores[self.best])

    def estimate(self) -> Estimate:
        """Of the best cell, corrected for choosing it."""
        candidates = Predictions.side_by_side([self.cells[cell] for cell in self._smoothest_first])
        return Estimate.of_best(candidates, self.balanced)


def is_balanced(space: Space, learner: SvmLearner) -> bool:
    """Whether scores are: if the learner's class weights are, or the classes are not. R² never is."""
    return bool(space.training.n_classes) and (learner.balanced or space.is_imbalanced)


def searched(space: Space, learner: SvmLearner, splitter: Splitter, progress: Progress) -> Iterator[SvmGrid]:
    """The grid after each cell."""
    automatic = scale_gamma(space.x)
    gammas = np.clip([float(f"{gamma:.2g}") for gamma in automatic * GAMMA_FACTORS], *GAMMA_LIMITS)
    grid = SvmGrid(np.array([1.0]) if learner.kernel == "linear" else gammas, is_balanced(space, learner), {})
    quiet = stage(progress, 0, 0)
    splits = splitter.split(space, quiet)
    is_small = space.x.size <= MOST_CELLS_HELD
    # While these are held, each part is scaled and folded once for the whole grid.
    _held = [space_of(part.data, space.steps, quiet, needs_target=True) for part in splits.parts if is_small]
    cells = [Cell(*index) for index in np.ndindex(grid.scores.shape)]
    # From the middle outwards, where the best cell usually is.
    cells.sort(key=lambda cell: abs(cell.row - len(grid.gammas) // 2) + abs(cell.column - LIKELIEST_C))
    for done, cell in enumerate(cells):
        candidate = replace(learner, c=float(CS[cell.column]), gamma=float(grid.gammas[cell.row]))
        here = stage(progress, done / len(cells), (done + 1) / len(cells))
        grid = replace(grid, cells={**grid.cells, cell: evaluate(space.steps, candidate, splits, here)})
        yield grid
