"""How many components to keep: their variances, beside those of chance."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import FollowUp
from foldgui.analyses.pca import Pca, PcaResult, PcaSettings
from foldgui.analyses.result import Result, Table
from foldgui.base.progress import Progress, stage
from foldgui.base.text import sentences, tr
from foldgui.base.threads import row_spans
from foldgui.compute.pca import principal_axes

PAGE = 50  # components are shown so many at a time, so that the chart holds still under the slider
SHUFFLED_CELLS = 5e6  # in all; the more rows, the less one shuffle differs from the next
MOST_SHUFFLES = 200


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
            return chance_variances(result.space.x, len(fold.variances), stage(progress, 0, 1))

        return replace(scree, chance_shares=result.space.once(Scree, shuffled) / fold.total_variance)


def chance_variances(x: np.ndarray, n_components: int, progress: Progress) -> np.ndarray:
    """The 95th percentile of each component's variance when every column of `x` (rows, columns) is shuffled."""
    columns = np.array(x.T, order="C")
    rng = np.random.default_rng(0)
    n_shuffles = int(np.clip(SHUFFLED_CELLS / columns.size, 1, MOST_SHUFFLES))
    n_asked = n_components if n_components < min(columns.shape) else 1  # then all the variances come free
    found = []
    for done in range(n_shuffles):
        here = stage(progress, done / n_shuffles, (done + 1) / n_shuffles)
        for span in row_spans(columns.shape, 2**21):
            here(0.0, None)
            rng.permuted(columns[span], axis=1, out=columns[span])
        found.append(principal_axes(columns.T, n_asked, here).variances[:n_components])
    return np.percentile(found, 95, axis=0)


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
        """How many leading components have more variance than chance gives them."""
        if self.chance_shares is None:
            return None
        n_known = min(len(self.chance_shares), len(self.all_shares))
        return int(np.append(self.all_shares[:n_known] > self.chance_shares[:n_known], False).argmin())

    def finding(self) -> str:
        if self.suggested is None:
            return self.pca.finding()
        return sentences(self.pca.finding(), tr("Parallel analysis suggests {n}.", n=self.suggested))

    def summary(self) -> dict[str, Any]:
        return {"shares": self.shares.tolist(), "suggested": self.suggested}

    def tables(self) -> dict[str, Table]:
        table: Table = [(tr("Component"), np.arange(self.n_shown) + 1), (tr("Share"), self.shares)]
        if self.chance_shares is not None and len(self.chance_shares) >= self.n_shown:
            table.append((tr("By chance"), self.chance_shares[: self.n_shown]))
        return {"scree": table}
