"""t-SNE of a space. It cannot place a new row, so it is a picture and never a step."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent
from foldgui.compute.tsne.affinities import NEIGHBOURS_PER_PERPLEXITY
from foldgui.compute.tsne.layout import layout
from foldgui.methods.neighbourhoods import leading_components
from foldgui.methods.space import Space


@dataclass(frozen=True)
class TsneLayout:
    perplexity: float
    seed: int

    def perplexity_for(self, space: Space) -> float:
        """Lowered, if there are too few rows for so many neighbours."""
        return min(self.perplexity, max((len(space.all_rows) - 1) / NEIGHBOURS_PER_PERPLEXITY, 1))

    def notes(self, space: Space) -> Notes:
        used = self.perplexity_for(space)
        if used == self.perplexity:
            return ()
        return (Problem("clipped", "Perplexity lowered to {most:.3g}, the most that these data allow.", most=used),)

    def of(self, space: Space, progress: Progress = silent) -> np.ndarray:
        """(rows, 2) for the space's `all_rows`. Partial results are the map so far."""
        x = leading_components(space, progress)
        start = np.zeros((len(x), 2))
        start[:, : x.shape[1]] = x[:, :2]
        return layout(x, start, self.perplexity_for(space), self.seed, progress)
