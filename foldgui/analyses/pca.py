"""Principal component analysis: the linear fold, and its kernel form."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.folds import Fold, LinearFold
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.space import OnData, Space, gamma_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import in_parallel, row_spans, serial_blas
from foldgui.compute.pca import Axes, principal_axes
from foldgui.data.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class Pca(OnData):
    """Variances have the divisor n - 1. Each direction has unit length and its largest entry positive."""

    components: int = setting(
        2,
        mark("Components"),
        mark("How many components to keep."),
        low=1,
        high=1000,
        slider=(1, 10),
    )
    kernel: str = setting(
        "linear",
        mark("Fold"),
        mark("Kernel PCA is the non-linear fold: it can straighten rings and curves."),
        choices={"linear": mark("Linear PCA"), "rbf": mark("Kernel PCA (RBF)")},
    )
    gamma: float | None = gamma_setting(lambda self: self.kernel == "rbf")

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "PcaResult":
        space = self.space(data, stage(progress, 0, 0.2))
        if len(space.x) < 2:
            raise Problem("too_few_rows", "PCA needs at least two rows.")
        kind = "kernel" if self.kernel == "rbf" else "pca"
        folded = space.folded(self.components, kind, self.gamma, stage(progress, 0.2, 1))
        assert folded.fold is not None
        if not folded.fold.total > 0:
            raise Problem("no_variance", "All rows are the same, so there is nothing to fold.")
        return PcaResult(folded.notes, space, folded.fold, folded.names, folded.x, folded.test_x)


@dataclass(frozen=True, eq=False, repr=False)
class PcaResult(Result):
    space: Space
    fold: Fold
    names: tuple[str, ...]  # PC1, PC2, ...
    scores: np.ndarray  # (training rows, components)
    test_scores: np.ndarray  # (test rows, components), projected with the training fit

    @property
    def rows(self) -> np.ndarray:
        """The row number of each score."""
        return self.space.rows

    @property
    def axes(self) -> Axes:
        if not isinstance(self.fold, LinearFold):
            raise Problem("no_directions", "Kernel PCA has no directions among the columns. Choose linear PCA.")
        return self.fold.axes

    @property
    def directions(self) -> np.ndarray:
        """(components, features)"""
        return self.axes.directions

    @property
    def variances(self) -> np.ndarray:
        return self.fold.variances[: len(self.names)]

    @property
    def variance_ratio(self) -> np.ndarray:
        return self.variances / self.fold.total

    @property
    def most_components(self) -> int:
        return min(self.space.x.shape) if isinstance(self.fold, LinearFold) else len(self.fold.landmarks)

    @property
    def correlations(self) -> np.ndarray:
        """Between each component and each feature, (components, features); 0 for a constant feature."""
        spread = np.sqrt(self.axes.column_variances)
        return self.directions * np.sqrt(self.variances)[:, None] / np.where(spread > 0, spread, np.inf)

    def project(self, data: Dataset) -> np.ndarray:
        """The scores of every row of another table."""
        return self.fold.project(self.space.matrix_of(data))

    def reconstructed(self, scores: np.ndarray) -> np.ndarray:
        """The rows that some scores unfold to, in the table's units."""
        return self.space.prepared.scaling.undo(self.fold.restore(scores))

    def errors(self, progress: Progress = silent) -> np.ndarray:
        """Each row's squared distance from its reconstruction, as scaled: training rows, then test rows."""
        parts = [np.zeros(0)]
        for x, scores in ((self.space.x, self.scores), (self.space.test_x, self.test_scores)):

            def work(span: slice, x: np.ndarray = x, scores: np.ndarray = scores) -> np.ndarray:
                rest = x[span] - self.fold.restore(scores[span])
                return np.einsum("ij,ij->i", rest, rest)

            parts += in_parallel(work, row_spans(x.shape), progress)
        return np.concatenate(parts)

    def chance_variances(self, progress: Progress = silent) -> np.ndarray:
        """Parallel analysis: the 95th percentile of each variance when every column is shuffled on its own."""
        columns, rng = np.array(self.space.x.T, order="C"), np.random.default_rng(0)
        # The more rows, the less one shuffle differs from the next.
        shuffles, count = int(np.clip(5e6 / columns.size, 1, 200)), len(self.axes.variances)
        found = []
        for done in range(shuffles):
            here = stage(progress, done / shuffles, (done + 1) / shuffles)
            for span in row_spans(columns.shape, 2**21):
                here(0.0, None)
                rng.permuted(columns[span], axis=1, out=columns[span])
            asked = count if count < min(columns.shape) else 1  # then all the variances come free
            found.append(principal_axes(columns.T, asked, here).variances[:count])
        return np.percentile(found, 95, axis=0)

    def suggested(self, chance: np.ndarray) -> int:
        """How many leading components have more variance than chance gives them."""
        return int(np.append(self.fold.variances[: len(chance)] > chance, False).argmin())

    def finding(self) -> str:
        return self.kept_by(range(len(self.names)))

    def kept_by(self, places: Iterable[int]) -> str:
        """The share of the variance in some components, in words. Those that the result lacks are passed over."""
        real = sorted({place for place in places if place < len(self.names)})
        names, share = [self.names[place] for place in real], float(self.variance_ratio[real].sum())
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
        if isinstance(self.fold, LinearFold) and self.directions.size <= 1000:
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

    def feature_table(self, which: str) -> Table:
        """`which` is directions, correlations, contributions (in percent) or cos2."""
        values = self.directions if which in ("directions", "contributions") else self.correlations
        values = {"contributions": 100 * values**2, "cos2": values**2}.get(which, values)
        return [(tr("Feature"), self.space.names), *zip(self.names, values)]

    def score_table(self) -> Table:
        scores = np.concatenate([self.scores, self.test_scores])
        return [*row_columns(self.space.data, self.space.all_rows), *zip(self.names, scores.T)]

    def tables(self) -> dict[str, Table]:
        tables = {"scores": self.score_table(), "variances": self.variance_table()}
        if isinstance(self.fold, LinearFold):
            for which in ("directions", "correlations", "contributions", "cos2"):
                tables[which] = self.feature_table(which)
        return tables
