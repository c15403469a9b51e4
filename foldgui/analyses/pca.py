"""Principal component analysis: the linear fold, and its kernel form."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import OnData, fold_step, gamma_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import setting
from foldgui.base.text import mark, tr
from foldgui.compute.scatter import scatter_matrix
from foldgui.data.dataset import Dataset
from foldgui.methods import supplementary
from foldgui.methods.folds import KernelComponents, KernelPcaFold, PcaFold, PrincipalComponents
from foldgui.methods.scaling import Standardise, StandardiseMixed
from foldgui.methods.space import Space
from foldgui.methods.steps import Step
from foldgui.methods.supplementary import Placed

MOST_IN_SUMMARY = 1000  # entries of the directions


@dataclass(frozen=True, kw_only=True)
class PcaSettings(OnData):
    family = "pca"

    components: int = setting(
        2, mark("Components"), mark("How many components to keep."), low=1, high=1000, slider=(1, 10)
    )
    kernel: str = setting(
        "linear",
        mark("Fold"),
        mark("Kernel PCA is the non-linear fold: it can straighten rings and curves."),
        choices={"linear": mark("Linear PCA"), "rbf": mark("Kernel PCA (RBF)")},
    )
    gamma: float | None = gamma_setting(lambda self: self.kernel == "rbf")

    def steps(self, data: Dataset) -> tuple[Step, ...]:
        steps = super().steps(data)
        is_mixed = steps == (Standardise(),) and any(column.levels for column in data.features)
        return (StandardiseMixed(),) if is_mixed else steps

    @property
    def fold_kind(self) -> str:
        return KernelPcaFold.name if self.kernel == "rbf" else PcaFold.name


@dataclass(frozen=True, kw_only=True)
class Pca(PcaSettings, Analysis["PcaResult"]):
    """Variances have the divisor n - 1. Each direction has unit length and its largest entry positive."""

    name = "pca"

    about: str | None = setting(
        None, mark("About"), mark("The components that the finding is about, such as 2,3."), readout=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.about is not None and not re.fullmatch(r"[1-9]\d{0,3}(,[1-9]\d{0,3})*", self.about):
            raise Problem("bad_setting", "Give the components like 2,3.")

    @property
    def numbers_about(self) -> list[int]:
        """From 1."""
        return [int(number) for number in self.about.split(",")] if self.about else []

    def basis(self) -> "Pca":
        return replace(self, about=None, components=max([self.components, *self.numbers_about]))

    def compute(self, data: Dataset, progress: Progress) -> "PcaResult":
        space = self.space(data, stage(progress, 0, 0.2))
        if len(space.x) < 2:
            raise Problem("too_few_rows", "PCA needs at least two rows.")
        folded = space.then(fold_step(self.fold_kind, self.components, data, self.gamma), stage(progress, 0.2, 1))
        result = PcaResult(analysis=self, notes=(*space.notes, *folded.transform.notes), space=space, folded=folded)
        if not result.fold.total_variance > 0:
            raise Problem("no_variance", "All rows are the same, so there is nothing to fold.")
        return result


@dataclass(frozen=True, eq=False)
class ColumnGroups:
    """The strongest features, each under the component that it follows most closely."""

    features: np.ndarray  # their indices, group by group
    components: np.ndarray  # (features,) the index of each one's component
    correlations: np.ndarray  # (features, features)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PcaResult(Result):
    analysis: Pca
    space: Space  # before the fold
    folded: Space

    @property
    def fold(self) -> PrincipalComponents | KernelComponents:
        assert isinstance(self.folded.transform, PrincipalComponents | KernelComponents)
        return self.folded.transform

    @property
    def linear_fold(self) -> PrincipalComponents:
        if not isinstance(self.fold, PrincipalComponents):
            raise Problem("no_directions", "Kernel PCA has no directions among the columns. Choose linear PCA.")
        return self.fold

    @property
    def names(self) -> tuple[str, ...]:
        """PC1, PC2, ..."""
        return self.folded.names

    @property
    def rows(self) -> np.ndarray:
        """The row number of each score."""
        return self.space.rows

    @property
    def scores(self) -> np.ndarray:
        """(training rows, components)"""
        return self.folded.x

    @property
    def test_scores(self) -> np.ndarray:
        """(test rows, components), projected with the training fit."""
        return self.folded.test_x

    @property
    def directions(self) -> np.ndarray:
        """(components, features)"""
        return self.linear_fold.directions

    @property
    def variances(self) -> np.ndarray:
        return self.fold.variances[: len(self.names)]

    @property
    def variance_ratio(self) -> np.ndarray:
        return self.variances / self.fold.total_variance

    @property
    def most_components(self) -> int:
        return len(self.fold.landmarks) if isinstance(self.fold, KernelComponents) else min(self.space.x.shape)

    @property
    def loadings(self) -> np.ndarray:
        """(components, features): the directions, each as long as its scores' standard deviation."""
        return self.directions * np.sqrt(self.variances)[:, None]

    @property
    def correlations(self) -> np.ndarray:
        """Between each component and each feature, (components, features); 0 for a constant feature."""
        spread = np.sqrt(self.linear_fold.column_variances)
        return self.loadings / np.where(spread > 0, spread, np.inf)

    def supplementary(self) -> Placed:
        """The numeric columns that took no part, each with its correlation with each component."""
        return self._once("columns", lambda: supplementary.correlations(self.space.data, self.rows, self.scores))

    def levels(self, of_features: bool = True) -> Placed:
        """Each level of the categories among the features, or else of the others, at the mean of its rows' scores."""
        data = self.space.data
        return self._once(
            ("levels", of_features), lambda: supplementary.levels(data, self.rows, self.scores, of_features)
        )

    def project(self, data: Dataset) -> np.ndarray:
        """The scores of every row of another table."""
        return self.folded.matrix_of(data)

    def reconstructed(self, scores: np.ndarray) -> np.ndarray:
        """The rows that some scores unfold to, in the table's units."""
        return self.folded.to_units(scores)

    def with_components(self, n_components: int, progress: Progress = silent) -> "PcaResult":
        """This result, or one with more components if it has fewer than the data allow."""
        if len(self.names) >= min(n_components, self.most_components):
            return self
        wider = self.analysis.as_kind(Pca, components=min(n_components, self.most_components))
        return self._once(wider, lambda: wider.run(self.space.data, progress))

    def column_groups(self, most: int, progress: Progress = silent) -> ColumnGroups:
        """PCA as a clustering of columns."""
        strength = np.abs(self.correlations)
        closest = strength.argmax(axis=0)
        features = np.argsort(-strength.max(axis=0), kind="stable")[:most]
        features = features[np.argsort(closest[features], kind="stable")]
        _, scatter = scatter_matrix(self.space.x[:, features], progress)
        spread = np.sqrt(np.where(scatter.diagonal() > 0, scatter.diagonal(), np.nan))
        return ColumnGroups(features, closest[features], scatter / spread / spread[:, None])

    def finding(self) -> str:
        return self.kept_by([number - 1 for number in self.analysis.numbers_about] or range(len(self.names)))

    def kept_by(self, indices: Iterable[int]) -> str:
        """The share of the variance in some components, in words. For those that the result lacks, its last."""
        real = sorted({min(index, len(self.names) - 1) for index in indices})
        names = [self.names[index] for index in real]
        share = float(self.variance_ratio[real].sum())
        if len(names) > 2:
            return tr("{n} components keep {share:.1%} of the variance.", n=len(names), share=share)
        if len(names) == 2:
            return tr("{a} and {b} keep {share:.1%} of the variance.", a=names[0], b=names[1], share=share)
        return tr("{a} keeps {share:.1%} of the variance.", a=names[0], share=share)

    def summary(self) -> dict[str, Any]:
        summary = {
            "rows": len(self.scores),
            "components": len(self.names),
            "variances": self.variances.tolist(),
            "variance_ratio": self.variance_ratio.tolist(),
            "kept_share": float(self.variance_ratio.sum()),
        }
        if isinstance(self.fold, PrincipalComponents) and self.directions.size <= MOST_IN_SUMMARY:
            summary |= {"features": list(self.space.names), "directions": self.directions.tolist()}
        return summary

    def variance_table(self) -> Table:
        return [
            (tr("Component"), self.names),
            (tr("Variance"), self.variances),
            (tr("Standard deviation"), np.sqrt(self.variances)),
            (tr("Share"), self.variance_ratio),
            (tr("Cumulative share"), self.variance_ratio.cumsum()),
        ]

    def feature_tables(self) -> dict[str, Table]:
        """Contributions are in percent."""
        matrices = {
            "directions": self.directions,
            "correlations": self.correlations,
            "contributions": 100 * self.directions**2,
            "cos2": self.correlations**2,
        }
        features = (tr("Feature"), self.space.names)
        return {name: [features, *zip(self.names, values)] for name, values in matrices.items()}

    def supplementary_table(self) -> Table:
        columns = self.supplementary()
        levels = self.levels(of_features=False)
        measures = [tr("Correlation")] * len(columns.names) + [tr("Mean score")] * len(levels.names)
        values = np.concatenate([columns.values, levels.values])
        return [(tr("Column"), [*columns.names, *levels.names]), (tr("Measure"), measures), *zip(self.names, values.T)]

    def score_table(self) -> Table:
        scores = np.concatenate([self.scores, self.test_scores])
        return [*row_columns(self.space.data, self.space.all_rows), *zip(self.names, scores.T)]

    def tables(self) -> dict[str, Table]:
        tables = {"scores": self.score_table(), "variances": self.variance_table()}
        if self.supplementary().names or self.levels(of_features=False).names:
            tables["supplementary"] = self.supplementary_table()
        return tables | self.feature_tables() if isinstance(self.fold, PrincipalComponents) else tables
