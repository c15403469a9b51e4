"""How many components to keep: their variances, beside those of chance."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import FollowUp
from foldgui.analyses.pca import Pca, PcaResult, PcaSettings
from foldgui.analyses.result import Result, Table
from foldgui.base.progress import Progress, stage
from foldgui.base.text import sentences, tr
from foldgui.data.matrix import n_encoded
from foldgui.methods.parallel_analysis import chance_variances

PAGE = 50  # components are shown so many at a time, so that the chart holds still under the slider
ROWS_TO_SAY_NONE = 20  # with fewer, even a correlation of 0.6 between two columns is often missed


@dataclass(frozen=True, kw_only=True)
class Scree(PcaSettings, FollowUp[PcaResult, "ScreeResult"]):
    """Linear PCA gets Horn's parallel analysis. A partial result comes before it."""

    name = "scree"

    def basis(self) -> Pca:
        return self.as_kind(Pca)

    def read(self, result: PcaResult, progress: Progress) -> "ScreeResult":
        # Every variance comes free, unless the table is both long and wide.
        has_enough = len(result.fold.variances) >= min(result.most_components, PAGE)
        fold = (result if has_enough else result.with_components(PAGE, stage(progress, 0, 0))).fold
        n_shown = min(result.most_components, -(-len(result.names) // PAGE) * PAGE)
        scree = ScreeResult(
            analysis=self,
            notes=result.notes,
            pca=result,
            all_shares=fold.variances / fold.total_variance,
            n_shown=min(n_shown, len(fold.variances)),
        )
        if self.kernel != "linear":
            return scree

        def shuffled() -> np.ndarray:
            progress(0.0, scree)
            widths = [n_encoded([feature]) for feature in result.space.data.features]
            return chance_variances(result.space.x, widths, fold.variances, stage(progress, 0, 1))

        return replace(scree, chance_shares=result.space.once(Scree, shuffled) / fold.total_variance)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ScreeResult(Result):
    analysis: Scree
    pca: PcaResult
    all_shares: np.ndarray  # of the variance, in as many components as are known
    n_shown: int
    chance_shares: np.ndarray | None = None

    @property
    def shares(self) -> np.ndarray:
        return self.all_shares[: self.n_shown]

    @property
    def suggested(self) -> int | None:
        """How many leading components have more variance than chance gives them.

        None without parallel analysis, and where it finds nothing in too few rows to tell.
        """
        if self.chance_shares is None:
            return None
        n_known = min(len(self.chance_shares), len(self.all_shares))
        n = int(np.append(self.all_shares[:n_known] > self.chance_shares[:n_known], False).argmin())
        return n if n or len(self.pca.space.x) >= ROWS_TO_SAY_NONE else None

    def finding(self) -> str:
        if self.chance_shares is None:
            return self.pca.finding()
        if self.suggested is None:
            verdict = tr("There are too few rows to tell whether any component beats chance.")
        elif self.suggested == 0:
            verdict = tr("Parallel analysis suggests none: the first component has no more variance than by chance.")
        else:
            verdict = tr("Parallel analysis suggests {n}.", n=self.suggested)
        return sentences(self.pca.finding(), verdict)

    def summary(self) -> dict[str, Any]:
        return {"shares": self.shares.tolist(), "suggested": self.suggested}

    def tables(self) -> dict[str, Table]:
        table: Table = [(tr("Component"), np.arange(self.n_shown) + 1), (tr("Share"), self.shares)]
        if self.chance_shares is not None and len(self.chance_shares) >= self.n_shown:
            table.append((tr("By chance"), self.chance_shares[: self.n_shown]))
        return {"scree": table}
