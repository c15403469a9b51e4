"""How many clusters: the error and the silhouette of k-means over a range of k."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.kmeans import KMeans, Starting, k_setting
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import AfterFold
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import setting
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.cluster_scores import SILHOUETTE_ROWS
from foldgui.methods.valleys import has_valley

MOST_TRIED = 30
ROWS_TO_SAY_NONE = 30  # with fewer, even two clouds six standard deviations apart are often missed


@dataclass(frozen=True, kw_only=True)
class ChooseK(Starting, AfterFold, Analysis["ChooseKResult"]):
    name = "choose-k"

    most_k: int = setting(
        10, mark("Largest k"), mark("At most 30 values up to this are tried."), low=2, high=1000, slider=(2, 50)
    )
    k: int = k_setting(readout=True)  # the one that is marked

    def compute(self, data: Dataset, progress: Progress) -> "ChooseKResult":
        """A partial result follows each k."""
        space = self.space(data, stage(progress, 0, 0))
        ks = np.unique(np.linspace(1, min(self.most_k, len(space.x)), MOST_TRIED).round().astype(int))
        inertias = []
        silhouettes = []
        for done, k in enumerate(ks):
            clusters = self.as_kind(KMeans, k=int(k)).run(data, stage(progress, done / len(ks), (done + 1) / len(ks)))
            inertias.append(clusters.inertia)
            silhouettes.append(clusters.silhouette())
            result = ChooseKResult(
                analysis=self,
                notes=space.notes,
                n_rows=len(space.x),
                ks=ks[: done + 1],
                inertias=np.array(inertias),
                silhouettes=np.array(silhouettes),
            )
            progress((done + 1) / len(ks), result)
        return replace(result, has_clusters=has_valley(space, ks.tolist(), self.seed, stage(progress, 1, 1)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ChooseKResult(Result):
    analysis: ChooseK
    n_rows: int
    ks: np.ndarray
    inertias: np.ndarray
    silhouettes: np.ndarray  # NaN for one cluster
    has_clusters: bool | None = None  # whether a valley parts the rows; None in a partial result

    @property
    def widest_k(self) -> int | None:
        """That with the widest silhouette, whether or not there are clusters."""
        return int(self.ks[np.nanargmax(self.silhouettes)]) if np.isfinite(self.silhouettes).any() else None

    @property
    def best_k(self) -> int | None:
        """`widest_k` if there are clusters, and 1 if none are found; None if the rows are too few to tell."""
        if self.has_clusters is None:
            return None
        if self.has_clusters:
            return self.widest_k
        return 1 if self.n_rows >= ROWS_TO_SAY_NONE else None

    def finding(self) -> str:
        if self.has_clusters is not False:
            parts = [tr("Look for the elbow, where the error stops falling steeply.")]
        elif self.best_k:
            parts = [tr("No clusters are found: no clear gap lies between the groups that k-means makes.")]
        else:
            parts = [tr("There are too few rows to tell whether they form clusters.")]
        if self.widest_k and self.best_k != 1:
            width = np.nanmax(self.silhouettes)
            parts.append(tr("The silhouette is widest at k = {k:g}: {width:.2f}.", k=self.widest_k, width=width))
        if self.n_rows > SILHOUETTE_ROWS:
            parts.append(tr("Silhouettes are from {n:,} random rows.", n=SILHOUETTE_ROWS))
        return sentences(*parts)

    def summary(self) -> dict[str, Any]:
        silhouettes = [None if np.isnan(width) else float(width) for width in self.silhouettes]
        return {
            "best_k": self.best_k,
            "ks": self.ks.tolist(),
            "inertias": self.inertias.tolist(),
            "silhouettes": silhouettes,
        }

    def tables(self) -> dict[str, Table]:
        return {
            "choose-k": [
                ("k", self.ks),
                (tr("Sum of squared errors"), self.inertias),
                (tr("Mean silhouette"), self.silhouettes),
            ]
        }
