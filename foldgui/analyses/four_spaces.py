"""The same rows clustered in four spaces: changing the space changes what is easy to cluster."""

from dataclasses import dataclass, replace
from typing import Any

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.kmeans import KMeans, KMeansResult, Starting, k_setting
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import OnData
from foldgui.base.progress import Progress, stage
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.space import Space

SPACES = {
    "raw": mark("Raw"),
    "standard": mark("Standardised"),
    "whiten": mark("Whitened"),
    "kernel": mark("Kernel-folded"),
}
MOST_WHITENED = 50  # components; later ones are mostly noise, which whitening would blow up
FEWEST_KERNEL_COMPONENTS = 3  # two rings come apart only in the third


@dataclass(frozen=True, kw_only=True)
class FourSpaces(Starting, Analysis["FourSpacesResult"]):
    name = "four-spaces"

    k: int = k_setting()

    def compute(self, data: Dataset, progress: Progress) -> "FourSpacesResult":
        """A partial result follows each space."""
        scale = "auto" if data.image_shape else "standard"
        space = OnData(scale=scale).space(data, stage(progress, 0, 0))
        kmeans = self.as_kind(KMeans, scale=scale)
        ways = {
            "raw": replace(kmeans, scale="none"),
            "standard": replace(kmeans, scale="standard"),
            "whiten": replace(kmeans, fold=min(*space.x.shape, MOST_WHITENED), fold_kind="whiten"),
            "kernel": replace(kmeans, fold=max(self.k, FEWEST_KERNEL_COMPONENTS), fold_kind="kernel"),
        }
        result = FourSpacesResult(analysis=self, notes=space.filled.notes, space=space, clusterings={})
        for done, (name, analysis) in enumerate(ways.items()):
            clusters = analysis.run(data, stage(progress, done / len(ways), (done + 1) / len(ways)))
            result = replace(result, clusterings={**result.clusterings, name: clusters})
            progress((done + 1) / len(ways), result)
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FourSpacesResult(Result):
    analysis: FourSpaces
    space: Space  # to draw them all in
    clusterings: dict[str, KMeansResult]  # by the keys of SPACES

    @property
    def agreements(self) -> dict[str, float]:
        """With the classes, if there are any."""
        found = {name: clusters.agreement() for name, clusters in self.clusterings.items()}
        return {name: agreement for name, agreement in found.items() if agreement is not None}

    def finding(self) -> str:
        text = tr("One method in four spaces: changing the space changes what is easy to cluster.")
        agreements = self.agreements
        if len(agreements) < len(SPACES):
            return text
        closest = tr(SPACES[max(agreements, key=agreements.__getitem__)])
        return sentences(
            text, tr("Each number is the agreement with the classes; the closest is {space}.", space=closest)
        )

    def summary(self) -> dict[str, Any]:
        return {"agreements": self.agreements}

    def tables(self) -> dict[str, Table]:
        labels = [(tr(SPACES[name]), clusters.labels + 1) for name, clusters in self.clusterings.items()]
        return {"clusters": [*row_columns(self.space.data, self.space.rows), *labels]}
