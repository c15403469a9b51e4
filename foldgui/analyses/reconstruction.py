"""What is lost when rows are rebuilt from their components."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import FollowUp
from foldgui.analyses.pca import Pca, PcaResult, PcaSettings
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.base.progress import Progress
from foldgui.base.text import sentences, tr
from foldgui.base.threads import in_parallel, row_spans
from foldgui.methods import control_limits
from foldgui.methods.folds import ROUNDING
from foldgui.methods.steps import Transform

SLOW_CELLS = 10**6  # beyond this, a partial result comes before the errors


@dataclass(frozen=True, kw_only=True)
class Reconstruction(PcaSettings, FollowUp[PcaResult, "ReconstructionResult"]):
    name = "reconstruction"

    def basis(self) -> Pca:
        return self.as_kind(Pca)

    def read(self, result: PcaResult, progress: Progress) -> "ReconstructionResult":
        partial = ReconstructionResult(analysis=self, notes=result.notes, pca=result, errors=np.zeros(0))
        if result.space.x.size > SLOW_CELLS:
            progress(0.0, partial)
        training = _errors(result.fold, result.space.x, result.scores, progress)
        test = _errors(result.fold, result.space.test_x, result.test_scores, progress)
        errors = np.concatenate([training, test])
        return replace(partial, errors=np.where(errors > ROUNDING * result.fold.total_variance, errors, 0))


def _errors(fold: Transform, x: np.ndarray, scores: np.ndarray, progress: Progress) -> np.ndarray:
    def of_block(span: slice) -> np.ndarray:
        rest = x[span] - fold.inverse(scores[span])
        return np.einsum("ij,ij->i", rest, rest)

    return np.concatenate([np.zeros(0), *in_parallel(of_block, row_spans(x.shape), progress)])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ReconstructionResult(Result):
    analysis: Reconstruction
    pca: PcaResult
    errors: np.ndarray  # each row's squared distance from its reconstruction, as scaled: training rows, then test rows

    @property
    def worst_row(self) -> int:
        return int(self.pca.space.all_rows[self.errors.argmax()])

    @property
    def t2(self) -> np.ndarray:
        """Hotelling's: each row's squared distance from the centre within the fold, in the components' spreads."""
        variances = self.pca.variances
        weights = 1 / np.where(variances > variances[0] * ROUNDING, variances, np.inf)
        return np.concatenate([scores**2 @ weights for scores in (self.pca.scores, self.pca.test_scores)])

    @property
    def t2_limit(self) -> float:
        return control_limits.t2_limit(*self.pca.scores.shape)

    @property
    def q_limit(self) -> float:
        """For `errors`, which are the residuals Q."""
        return control_limits.q_limit(self.errors[: len(self.pca.rows)])

    def of_features(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A few features of the training rows, real and rebuilt: each (rows, features), in the table's units."""
        space = self.pca.space
        fold = self.pca.linear_fold
        real = space.filled.x[:, features].astype(np.float64)
        # The way back is linear, so it is known from where the mean and the ends of the directions go.
        mean, *ends = space.to_units(np.vstack([fold.mean, fold.mean + fold.directions]))[:, features]
        return real, self.pca.scores @ (np.array(ends) - mean) + mean

    def finding(self) -> str:
        if not len(self.errors):
            return self.pca.finding()
        name = self.pca.space.data.row_name(self.worst_row)
        beyond = tr(
            "Of {rows:,} rows, {far:,} lie beyond the 95% limit of T², and {off:,} beyond that of Q.",
            rows=len(self.errors),
            far=int(np.sum(self.t2 > self.t2_limit)),
            off=int(np.sum(self.errors > self.q_limit)),
        )
        return sentences(self.pca.finding(), beyond, tr("Row {name} is rebuilt worst.", name=name))

    def summary(self) -> dict[str, Any]:
        return {
            "mean_error": float(self.errors.mean()),
            "worst_row": self.worst_row + 1,
            "t2_limit": self.t2_limit if np.isfinite(self.t2_limit) else None,
            "q_limit": self.q_limit,
        }

    def tables(self) -> dict[str, Table]:
        space = self.pca.space
        return {
            "errors": [*row_columns(space.data, space.all_rows), (tr("Squared error"), self.errors), ("T²", self.t2)]
        }
