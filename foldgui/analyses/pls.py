"""Partial least squares: the fold whose components vary most with the target, for classes or for a number."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Table
from foldgui.analyses.settings import OnData
from foldgui.analyses.supervised import SupervisedFoldResult
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.discriminants import LinearMap
from foldgui.methods.learners import Model
from foldgui.methods.pls import MOST_TRIED, EverySizePls, PartialLeastSquares, PlsForEverySize
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.steps import Training, clipped
from foldgui.methods.validation import target_notes


@dataclass(frozen=True, kw_only=True)
class Pls(OnData, Analysis["PlsResult"]):
    name = family = "pls"

    components: int | None = setting(
        None,
        mark("Components"),
        mark("Automatic is the choice of validation."),
        low=1,
        high=200,
        slider=(1, MOST_TRIED),
        readout=True,
    )
    seed: int = seed_setting()

    def basis(self) -> "Pls":
        return self if (self.components or 0) > MOST_TRIED else replace(self, components=None)

    def compute(self, data: Dataset, progress: Progress) -> "PlsResult":
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        notes = (*space.notes, *target_notes(space), *split_notes(space))
        splitter = CrossValidation(seed=self.seed)
        n_fitted = len(space.x) if data.is_derived else splitter.split(space, stage(progress, 0, 0)).fewest_fitted
        most = min(self.components or MOST_TRIED, space.x.shape[1], max(n_fitted - 1, 1))
        learner = PlsForEverySize(components=most, equal_priors=space.is_imbalanced)
        return PlsResult(
            analysis=self,
            notes=notes,
            space=space,
            splitter=splitter,
            every_size=learner,
            sizes=range(1, most + 1),
            model=learner.fit(space.training, progress),
        )

    def read(self, result: "PlsResult", progress: Progress) -> "PlsResult":
        notes: list[Problem] = []
        clipped(self.components or 1, len(result.sizes), tr("Components"), notes)
        result = replace(result, analysis=self, notes=(*result.notes, *notes))
        if result.is_chosen:
            result.validation(progress)
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PlsResult(SupervisedFoldResult):
    analysis: Pls
    model: EverySizePls

    @property
    def asked_size(self) -> int | None:
        return self.analysis.components

    @property
    def _n_axes(self) -> int:
        """A picture has two, even if the model needs only one."""
        return min(max(self.components, 2), len(self.sizes))

    @property
    def fold(self) -> LinearMap:
        return self.model.pls.fold(self._n_axes)

    def fold_of(self, training: Training, progress: Progress) -> LinearMap:
        return PartialLeastSquares.of(training, self._n_axes, progress).fold(self._n_axes)

    @property
    def scores(self) -> np.ndarray:
        """(training rows, components) as fitted."""
        return self.model.pls.fold(self.components).transform(self.space.x)

    @property
    def vip(self) -> np.ndarray:
        """(features,) the variable importance in projection."""
        return self.model.pls.importances(self.components)

    @property
    def coefficients(self) -> np.ndarray:
        """(classes, features), or (1, features) for a number; for the scaled columns."""
        return self.model.pls.coefficients(self.components)

    def final_model(self, progress: Progress = silent) -> Model:
        return self.model.of_size(self.components)

    def finding(self) -> str:
        return sentences(self.score_sentence(), tr("PLS uses {n} {n:component|components}.", n=self.components))

    def summary(self) -> dict[str, Any]:
        top = np.argsort(-self.vip, kind="stable")[:10]
        return super().summary() | {
            "top_features": [self.space.names[i] for i in top],
            "top_vip": self.vip[top].tolist(),
        }

    def feature_table(self) -> Table:
        """From the most important."""
        order = np.argsort(-self.vip, kind="stable")
        titles = [tr("Coefficient: {name}", name=level) for level in self.space.target.levels] or [tr("Coefficient")]
        names = np.array(self.space.names, object)[order]
        return [(tr("Feature"), names), ("VIP", self.vip[order]), *zip(titles, self.coefficients[:, order])]

    def tables(self) -> dict[str, Table]:
        return super().tables() | {"features": self.feature_table()}
