"""Learned prototypes: fold and merge at once, and classify by the nearest of a few points."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import Classifier, prediction_table
from foldgui.analyses.prototypes_film import Frame, frames
from foldgui.analyses.result import Table
from foldgui.analyses.settings import OnData, played_setting
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.prototypes import N_ROUNDS, PrototypeLearner, PrototypeModel
from foldgui.methods.scaling import Scaled
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.validation import class_notes


@dataclass(frozen=True, kw_only=True)
class Prototypes(OnData, Analysis["PrototypesResult"]):
    """Learns a linear fold and labelled points in it, such that 1-NN on those points is right."""

    name = family = "prototypes"

    components: int | None = setting(
        None,
        mark("Components"),
        mark("The size of the learned fold. With two, each class's cells can be drawn."),
        low=1,
        high=200,
        slider=(1, 40),
    )
    per_class: int | None = setting(
        None,
        mark("Prototypes per class"),
        mark("Automatic takes more for a larger table, up to 30."),
        low=1,
        high=300,
        slider=(1, 50),
    )
    seed: int = seed_setting()
    round: int | None = played_setting(mark("Round"), mark("Play through the training."), slider_end=N_ROUNDS)

    def compute(self, data: Dataset, progress: Progress) -> "PrototypesResult":
        """A partial result follows each round."""
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        notes = (*space.notes, *class_notes(space), *split_notes(space))
        learner = self.as_kind(PrototypeLearner).sized_for(space.training)
        splitter = CrossValidation(seed=self.seed)
        result = PrototypesResult(
            analysis=self, notes=notes, space=space, learner=learner, splitter=splitter, frames=()
        )
        for frame in frames(learner, space, splitter, progress):
            result = replace(result, frames=(*result.frames, frame), notes=(*notes, *frame.model.notes))
            progress(result.round / N_ROUNDS, result)
        return result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PrototypesResult(Classifier):
    """It predicts, and is scored, as after the last round, whichever is looked at."""

    analysis: Prototypes
    learner: PrototypeLearner
    frames: tuple[Frame, ...]  # at the start, and after each round so far

    @property
    def round(self) -> int:
        """The one that is looked at."""
        last = len(self.frames) - 1
        return last if self.analysis.round is None else min(self.analysis.round, last)

    @property
    def frame(self) -> Frame:
        return self.frames[self.round]

    @property
    def is_finished(self) -> bool:
        return len(self.frames) > N_ROUNDS

    def final_model(self, progress: Progress = silent) -> PrototypeModel:
        return self.frames[-1].model

    @property
    def components(self) -> int:
        return self.final_model().points.shape[1]

    @property
    def numbers_stored(self) -> int:
        """Those of `directions` and `points`, which hold the scaling and the mean too."""
        return self.final_model().numbers_stored

    @property
    def directions(self) -> np.ndarray:
        """(components, features): a row in the table's units, times their transpose, is folded."""
        scaling = self.space.transform
        directions = self.final_model().fold.directions
        return directions / scaling.spread if isinstance(scaling, Scaled) else directions

    @property
    def points(self) -> np.ndarray:
        """(prototypes, components), among rows that are folded by `directions`."""
        model = self.final_model()
        return model.points + self.directions @ self.space.to_units(model.fold.mean[None])[0]

    @property
    def labels(self) -> np.ndarray:
        """(prototypes,) their classes."""
        return self._named(self.final_model().codes)

    def typical_rows(self, progress: Progress = silent) -> np.ndarray:
        """(prototypes, features) in the table's units, at that round: the mean of the rows that each stands for."""
        return self.space.to_units(self.frame.model.typical_rows(self.space.training, progress))

    def provisional_finding(self) -> str | None:
        return self._size() if self.round == N_ROUNDS and not self.is_scored else None

    def finding(self) -> str:
        if self.round < N_ROUNDS:
            return tr("Learning: round {round} of {n}.", round=self.round, n=N_ROUNDS)
        return sentences(self.score_sentence(), self._size())

    def _size(self) -> str:
        return tr(
            "{n:,} prototypes in {size} {size:component|components} store {numbers:,} numbers, with the fold; "
            "the training rows hold {whole:,}.",
            n=len(self.final_model().points),
            size=self.components,
            numbers=self.numbers_stored,
            whole=self.space.x.size,
        )

    def summary(self) -> dict[str, Any]:
        return {
            "components": self.components,
            "prototypes": len(self.final_model().points),
            "numbers_stored": self.numbers_stored,
            **self.score_summary(),
        }

    def typical_table(self, progress: Progress = silent) -> Table:
        return [(self.space.target.name, self.labels), *zip(self.space.names, self.typical_rows(progress).T)]

    def prototype_table(self) -> Table:
        return [(self.space.target.name, self.labels), *zip(self.final_model().fold.names, self.points.T)]

    def fold_table(self) -> Table:
        return [(tr("Feature"), self.space.names), *zip(self.final_model().fold.names, self.directions)]

    def tables(self) -> dict[str, Table]:
        return {
            "prototypes": self.prototype_table(),
            "fold": self.fold_table(),
            "typical-rows": self.typical_table(),
            "predictions": prediction_table(self.space, self.judged()),
        }
