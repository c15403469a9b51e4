"""A model's answers for new rows, with a remark on each row that it should not be trusted on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from foldgui.analyses.of_model import OfModel
from foldgui.analyses.predicting import Predictor, predicted_column
from foldgui.analyses.result import Result, Table
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import brief, listing, sentences, tr
from foldgui.base.threads import serial_blas
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.methods.novelty import strangeness
from foldgui.methods.roc import leads, rarest_class
from foldgui.methods.space import Space


@dataclass(frozen=True, kw_only=True)
class Predict(OfModel["PredictResult"]):
    name = "predict"

    rows: Dataset | None = None  # to predict; None for those of the data whose target is blank

    @serial_blas()
    def look_into(self, predictor: Predictor, progress: Progress) -> "PredictResult":
        space = predictor.space
        new = self.rows
        numbers = np.flatnonzero(space.target.gaps & ~space.data.left_out)
        if new is None:
            if not len(numbers):
                raise Problem("nothing_to_predict", "No row has a blank target. Give a file of rows to predict.")
            new = space.data.taken(numbers)
        x = space.matrix_of(new)
        model = predictor.final_model(stage(progress, 0, 0.3))
        if space.target.levels:
            table = model.decision_scores(x, stage(progress, 0.3, 0.7))
            predicted = table.argmax(axis=1)
            scores = _scores(space, leads(table))
        else:
            predicted = model.predict(x, stage(progress, 0.3, 0.7))
            scores = None
        unfolded = space.unfolded  # a fold would hide what lies outside it
        before_fold = unfolded.matrix_of(new) if space.fold else x
        gaps, unseen = _unusable_cells(space, new)
        predictor.complete(stage(progress, 0.7, 0.7))
        return PredictResult(
            analysis=self,
            notes=predictor.notes,
            predictor=predictor,
            new=new,
            numbers=numbers if self.rows is None else np.arange(len(new)),
            x=x,
            codes=predicted,
            scores=scores,
            strangeness=strangeness(unfolded, before_fold, predictor.splitter, stage(progress, 0.7, 1)),
            gaps=gaps,
            unseen=unseen,
        )


def _scores(space: Space, table: np.ndarray) -> tuple[str, np.ndarray]:
    """From the leads, (rows, classes). Of two classes, the rarer one's ranks all rows in one order."""
    if len(np.unique(space.training.target)) > 2:
        return tr("Lead"), table.max(axis=1)
    rarer = rarest_class(space.training.target)
    return tr("Score for {name}", name=space.target.levels[rarer]), table[:, rarer]


def _unusable_cells(space: Space, other: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Masks (rows, features) of the gaps in `other`, and of its classes that no training row has."""
    other = space.data.matched(other)
    gaps = np.zeros((len(other), len(space.data.features)), bool)
    unseen = np.zeros_like(gaps)
    for index, feature in enumerate(space.data.features):
        column = other.column(feature.name).as_kind(feature.kind)
        gaps[:, index] = column.gaps
        if feature.kind != "number":
            unseen[:, index] = ~np.isin(column.codes_in(feature.levels), feature.values[space.rows]) & ~column.gaps
        elif feature.log_shift is not None:
            gaps[:, index] |= column.values < -feature.log_shift
    return gaps, unseen


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PredictResult(Result):
    """Each array has a row for each of `new`."""

    analysis: Predict
    predictor: Predictor
    new: Dataset
    numbers: np.ndarray  # of the rows, in the table that they come from
    x: np.ndarray  # in the model's space
    codes: np.ndarray  # of the predicted classes, or the predicted numbers
    scores: tuple[str, np.ndarray] | None  # with their name; they are not probabilities
    strangeness: np.ndarray  # above 1 for a row that is unlike all the training rows
    gaps: np.ndarray  # (rows, features)
    unseen: np.ndarray  # (rows, features)

    @property
    def is_blank(self) -> np.ndarray:
        """Such a row has no usable value, and gets no prediction."""
        return (self.gaps | self.unseen).all(axis=1)

    @property
    def is_unlike(self) -> np.ndarray:
        return (self.strangeness > 1) & ~self.is_blank

    @property
    def predicted(self) -> np.ndarray:
        """The names of classes, or numbers."""
        target = self.predictor.space.target
        values = np.array(predicted_column(target, self.codes)[1])
        values[self.is_blank] = "" if target.levels else np.nan
        return values

    @property
    def remarks(self) -> np.ndarray:
        names = np.array([column.name for column in self.predictor.space.data.features], object)
        is_unlike = self.is_unlike
        remarks = np.full(len(self.new), "", object)
        for row in np.flatnonzero((self.gaps | self.unseen).any(axis=1) | is_unlike):
            filled = names[self.gaps[row]]
            unseen = names[self.unseen[row]]
            remarks[row] = sentences(
                tr("Unlike all the training rows.") if is_unlike[row] else "",
                tr("Gaps were filled: {names}.", names=listing(filled)) if len(filled) else "",
                tr("A value never seen in training: {names}.", names=listing(unseen)) if len(unseen) else "",
            )
        remarks[self.is_blank] = tr("Nothing to predict from.")
        return remarks

    @cached_property
    def ids(self) -> list[Column]:
        """The columns that name the new rows. In a few rows, their own reading may not have recognised one."""
        known = self.predictor.space.data
        roles = {column.name: column.role for column in known.columns}
        ids = [column for column in self.new.columns if roles.get(column.name, column.role) == "id"]
        first = self.new.columns[0]
        return ids or ([first] if first.name not in roles and first.kind != "number" else [])

    def table(self) -> Table:
        """The IDs, the prediction, its score and any remark; then the other columns, as they were read."""
        new = self.new
        every = np.arange(len(new))
        ids = self.ids
        table: Table = [(column.name, column.labels(every)) for column in ids] or [(tr("Row"), self.numbers + 1)]
        table.append((tr("Predicted {name}", name=self.predictor.space.target.name), self.predicted))
        if self.scores:
            table.append((self.scores[0], np.where(self.is_blank, np.nan, self.scores[1])))
        if any(remarks := self.remarks):
            table.append((tr("Remark"), remarks))
        others = [column for column in new.columns if column.role != "feature" or new.images is None]
        return table + [(column.name, column.labels(every)) for column in others if column not in ids]

    def finding(self) -> str:
        predictor = self.predictor
        n_unlike = int(self.is_unlike.sum())
        n_doubtful = int((self.gaps | self.unseen).any(axis=1).sum())
        done = tr(
            "{target} is predicted for {n:,} {n:row|rows}.",
            target=brief(predictor.space.target.name),
            n=int(np.sum(~self.is_blank)),
        )
        unlike = tr("{n:,} {n:is|are} unlike all the training rows, so the model is no guide there.", n=n_unlike)
        doubtful = tr("{n:,} {n:row has|rows have} gaps or unknown values; see the remarks.", n=n_doubtful)
        return sentences(done, unlike if n_unlike else "", doubtful if n_doubtful else "", predictor.finding())

    def summary(self) -> dict[str, Any]:
        return {
            "rows": len(self.new),
            "unlike": (self.numbers[self.is_unlike] + 1).tolist(),
            "performance": self.predictor.performance.summary(),
        }

    def tables(self) -> dict[str, Table]:
        return {"predictions": self.table()}
