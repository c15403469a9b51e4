"""Linear discriminant analysis: the fold that parts the classes best, and the model that goes with it."""

from dataclasses import dataclass

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Table
from foldgui.analyses.settings import OnData
from foldgui.analyses.supervised import SupervisedFoldResult
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.discriminants import DiscriminantAxes, Discriminants, LdaForEverySize, sizes_for
from foldgui.methods.learners import LinearModel
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.steps import Training, clipped
from foldgui.methods.validation import class_notes


@dataclass(frozen=True, kw_only=True)
class Lda(OnData, Analysis["LdaResult"]):
    """The priors are the classes' shares, or equal where the score is balanced."""

    name = family = "lda"

    components: int | None = setting(
        None,
        mark("PCA first, to"),
        mark("LDA needs far more rows than columns. Where they are fewer, validation picks a number of components."),
        low=1,
        high=5000,
        slider=(1, 50),
    )
    seed: int = seed_setting()

    def compute(self, data: Dataset, progress: Progress) -> "LdaResult":
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        notes = [*space.notes, *class_notes(space), *split_notes(space)]
        sizes = sizes_for(space.training)
        if self.components:
            size = clipped(self.components, min(space.x.shape), tr("Components"), notes)
            sizes = tuple(sorted({*sizes, size})) if len(sizes) > 1 else (size,)
        learner = LdaForEverySize(sizes=sizes, equal_priors=space.is_imbalanced)
        result = LdaResult(
            analysis=self,
            notes=tuple(notes),
            space=space,
            splitter=CrossValidation(seed=self.seed),
            every_size=learner,
            sizes=sizes,
            discriminants=learner.fit(space.training, stage(progress, 0, 0.2)).discriminants,
        )
        if result.is_chosen:
            result.validation(stage(progress, 0.2, 1))
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LdaResult(SupervisedFoldResult):
    analysis: Lda
    discriminants: Discriminants

    @property
    def asked_size(self) -> int | None:
        return self.analysis.components

    @property
    def fold(self) -> DiscriminantAxes:
        return self._once("fold", lambda: self.discriminants.fold(self.components))

    def fold_of(self, training: Training, progress: Progress) -> DiscriminantAxes:
        return Discriminants.of(training, self.components, self.space.is_imbalanced, progress).fold(self.components)

    @property
    def scores(self) -> np.ndarray:
        """(training rows, classes - 1) as fitted, with a variance of 1 within the classes."""
        return self.fold.transform(self.space.x)

    @property
    def directions(self) -> np.ndarray:
        """(axes, features), for the scaled columns."""
        return self.fold.directions

    def final_model(self, progress: Progress = silent) -> LinearModel:
        return self.discriminants.model(self.components)

    def finding(self) -> str:
        if self.components >= self.space.x.shape[1]:
            return self.score_sentence()
        size = tr("LDA works on {n} principal {n:component|components}.", n=self.components)
        return sentences(self.score_sentence(), size)

    def tables(self) -> dict[str, Table]:
        directions: Table = [(tr("Feature"), self.space.names), *zip(self.fold.names, self.directions)]
        return super().tables() | {"directions": directions}
