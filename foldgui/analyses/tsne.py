"""t-SNE: a map of the rows that keeps neighbours together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.picture_of_rows import PictureOfRows
from foldgui.analyses.settings import OnData
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.tsne import TsneLayout


def perplexity_setting(when: Callable[[Any], bool] | None = None) -> Any:
    return setting(
        30.0,
        mark("Perplexity"),
        mark("About how many neighbours each row tries to keep near it."),
        low=1,
        high=100,  # three times as many neighbours are kept for each row
        slider=(5, 100),
        log=True,
        when=when,
    )


@dataclass(frozen=True, kw_only=True)
class Tsne(OnData, Analysis["TsneResult"]):
    """Test rows are mapped too, as it neither knows the target nor predicts."""

    name = family = "tsne"

    perplexity: float = perplexity_setting()
    seed: int = seed_setting()

    def compute(self, data: Dataset, progress: Progress) -> "TsneResult":
        """Partial results are the map as it forms."""
        space = self.space(data, stage(progress, 0, 0))
        layout = TsneLayout(self.perplexity, self.seed)

        def result_at(scores: np.ndarray) -> TsneResult:
            return TsneResult(
                analysis=self,
                notes=(*space.notes, *layout.notes(space)),
                space=space,
                title="t-SNE",
                rows=space.all_rows,
                scores=scores,
                names=("t-SNE 1", "t-SNE 2"),
            )

        def forming(fraction: float, partial: np.ndarray | None = None, /) -> None:
            progress(0.95 * fraction, None if partial is None else result_at(partial))

        result = result_at(layout.of(space, forming))
        return replace(result, kept=result.measured(stage(progress, 0.95, 1)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TsneResult(PictureOfRows):
    def finding(self) -> str:
        return sentences(super().finding(), tr("The sizes of islands and the gaps between them mean little."))
