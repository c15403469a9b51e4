"""The result of any way to lay the rows flat: where they lie, and what that kept and lost."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from foldgui.analyses.result import Result, Table, row_columns
from foldgui.base.progress import Progress
from foldgui.base.text import sentences, tr
from foldgui.methods.neighbourhoods import MOST_COMPONENTS, Kept
from foldgui.methods.space import Space


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PictureOfRows(Result):
    space: Space  # before the fold
    title: str  # of the fold, translated
    rows: np.ndarray  # row numbers
    scores: np.ndarray  # (rows, axes): two, or one if the fold has no more
    names: tuple[str, ...]  # of the axes
    kept: Kept | None = None  # None while the picture still forms

    def measured(self, progress: Progress) -> Kept:
        return Kept.of(self.space, self.rows, self.scores, progress)

    def finding(self) -> str:
        kept = self.kept
        if kept is None:
            return tr("{fold} is still forming.", fold=self.title)
        texts = [
            tr(
                "{fold} keeps {kept:.0%} of each row's {k} nearest {k:neighbour|neighbours} and loses {lost:.0%}; "
                "chance would keep {chance:.2%}.",
                fold=self.title,
                kept=kept.neighbours,
                k=kept.k,
                lost=1 - round(kept.neighbours, 2),
                chance=kept.by_chance,
            ),
            tr("Its axes explain {share:.1%} of the variance.", share=kept.variance),
        ]
        if kept.same_class is not None and kept.same_class_before is not None:
            same_class = tr(
                "Neighbours share their {target} in {after:.0%} of cases here, and {before:.0%} in the full space.",
                target=self.space.target.name,
                after=kept.same_class,
                before=kept.same_class_before,
            )
            texts.append(same_class)
        if min(self.space.x.shape) > MOST_COMPONENTS:
            texts.append(tr("The true neighbours are those in the first {n} principal components.", n=MOST_COMPONENTS))
        return sentences(*texts)

    def summary(self) -> dict[str, Any]:
        return {"rows": len(self.rows), "kept": asdict(self.kept) if self.kept else None}

    def tables(self) -> dict[str, Table]:
        return {"scores": [*row_columns(self.space.data, self.rows), *zip(self.names, self.scores.T)]}
