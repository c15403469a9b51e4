"""Mercer's condition, tried on some of the rows: a kernel's Gram matrix has no negative eigenvalue."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table
from foldgui.analyses.svm import KernelSettings
from foldgui.base.progress import Progress
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset
from foldgui.methods.svm import SvmLearner

GRAM_ROWS = 120  # as many as a picture of the matrix can show
ROUNDING = 1e-10  # an eigenvalue below this share of the largest counts as 0


@dataclass(frozen=True, kw_only=True)
class Mercer(KernelSettings, Analysis["MercerResult"]):
    name = "mercer"

    def compute(self, data: Dataset, progress: Progress) -> "MercerResult":
        space = self.space(data, progress)
        some = np.random.default_rng(self.seed).permutation(len(space.x))[:GRAM_ROWS]
        x = space.x[some[np.argsort(data.relations.strata(space.rows[some]), kind="stable")]]
        kernel = self.as_kind(SvmLearner).kernel_for(space.x)
        kernel.check_range(x)
        gram = kernel.matrix(x, x)
        eigenvalues = np.linalg.eigvalsh(gram)[::-1]
        return MercerResult(analysis=self, notes=space.notes, gamma=kernel.gamma, gram=gram, eigenvalues=eigenvalues)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MercerResult(Result):
    analysis: Mercer
    gamma: float
    gram: np.ndarray  # (rows, rows), class by class
    eigenvalues: np.ndarray  # falling

    @property
    def is_negative(self) -> np.ndarray:
        return self.eigenvalues < -ROUNDING * np.abs(self.eigenvalues).max()

    def finding(self) -> str:
        if not self.is_negative.any():
            return tr("No eigenvalue is negative: on these rows Mercer's condition holds.")
        return tr(
            "Not a kernel: {n} {n:eigenvalue is|eigenvalues are} negative, down to {least:.3g}, "
            "so the problem is not convex.",
            n=int(self.is_negative.sum()),
            least=self.eigenvalues[-1],
        )

    def summary(self) -> dict[str, Any]:
        return {"negative": int(self.is_negative.sum()), "least": float(self.eigenvalues[-1])}

    def tables(self) -> dict[str, Table]:
        return {"eigenvalues": [(tr("Rank"), np.arange(len(self.gram)) + 1), (tr("Eigenvalues"), self.eigenvalues)]}
