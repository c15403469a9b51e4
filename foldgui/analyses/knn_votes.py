"""How the neighbours of one row vote: a row of the table, or a digit that was drawn by hand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis, FollowUp
from foldgui.analyses.knn import USUAL_K, KnnResult, KnnSettings, KnnSweep, Voting
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import setting
from foldgui.base.text import brief, mark, tr
from foldgui.data import painting
from foldgui.data.dataset import Dataset
from foldgui.methods.knn import KnnModel
from foldgui.methods.space import Space

DIGIT_SHAPE = (28, 28)


@dataclass(frozen=True, eq=False, kw_only=True)
class Vote:
    indices: np.ndarray  # (K,) of the neighbours among the training rows, from the nearest
    rows: np.ndarray  # their row numbers
    distances: np.ndarray
    shares: np.ndarray | None  # (classes,); None for a numeric target
    outcome: float  # a class code, or the weighted mean
    worded: str

    @staticmethod
    def of(space: Space, model: KnnModel, indices: np.ndarray, distances: np.ndarray) -> "Vote":
        levels = space.target.levels
        outcome = model.running_votes(indices[None], distances[None])[0, -1]
        return Vote(
            indices=indices,
            rows=space.rows[indices],
            distances=distances,
            shares=model.vote_shares(indices[None], distances[None])[0] if levels else None,
            outcome=float(outcome),
            worded=brief(levels[outcome]) if levels else f"{outcome:.5g}",
        )

    def summary(self) -> dict[str, Any]:
        return {"neighbours": (self.rows + 1).tolist(), "distances": self.distances.tolist(), "outcome": self.worded}

    def table(self, data: Dataset) -> Table:
        return [*row_columns(data, self.rows), (tr("Distance"), self.distances)]


@dataclass(frozen=True, kw_only=True)
class KnnVote(KnnSettings, FollowUp[KnnResult, "KnnVoteResult"]):
    name = "knn-vote"

    row: int | None = setting(
        None, mark("Row"), mark("Or click a mistake."), low=1, high=10**9, unset=mark("First mistake"), readout=True
    )

    def basis(self) -> Analysis[KnnResult]:
        return self.as_kind(KnnSweep, k=None, balanced=False)

    def read(self, result: KnnResult, progress: Progress) -> "KnnVoteResult":
        sweep = self.as_kind(KnnSweep).read(result, progress)
        space = sweep.space
        row = self.row - 1 if self.row else _first_mistake(sweep)
        index = space.index_of(row)
        model = sweep.model(sweep.k + 1)  # a training row finds itself too
        (indices,), (distances,) = model.neighbours(space.vectors(np.array([index])), progress)
        others = np.flatnonzero(indices != index)[: sweep.k]
        vote = Vote.of(space, model, indices[others], distances[others])
        return KnnVoteResult(analysis=self, notes=sweep.notes, sweep=sweep, row=row, vote=vote)


def _first_mistake(sweep: KnnResult) -> int:
    """For a numeric target, the row with the largest error."""
    held_out = sweep.held_out
    errors = np.abs(held_out.predicted[:, sweep.k - 1] - held_out.truth[: len(held_out.predicted)])
    errors = (errors > 0 if held_out.n_classes else errors) + 1.0
    errors[sweep.space.data.left_out[held_out.kept_rows]] = 0  # rows that are set aside have no place in the picture
    return int(held_out.rows[errors.argmax()])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KnnVoteResult(Result):
    analysis: KnnVote
    sweep: KnnResult
    row: int
    vote: Vote

    def finding(self) -> str:
        space = self.sweep.space
        return tr(
            "Row {name} is {truth}; its {k} nearest {k:neighbour says|neighbours say} {outcome}.",
            name=space.data.row_name(self.row),
            truth=brief(space.target.text(self.row)),
            k=len(self.vote.rows),
            outcome=self.vote.worded,
        )

    def summary(self) -> dict[str, Any]:
        return {"row": self.row + 1, **self.vote.summary()}

    def tables(self) -> dict[str, Table]:
        return {"neighbours": self.vote.table(self.sweep.space.data)}


@dataclass(frozen=True, kw_only=True)
class KnnDigit(Voting, Analysis["KnnDigitResult"]):
    name = "knn-digit"

    strokes: Any = ()  # each a sequence of points (x, y), with y upwards

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            strokes = tuple(tuple((float(x), float(y)) for x, y in stroke) for stroke in self.strokes if len(stroke))
        except (TypeError, ValueError):
            raise Problem("bad_setting", "The strokes must be sequences of points (x, y).") from None
        object.__setattr__(self, "strokes", strokes)

    def basis(self) -> "KnnDigit":
        return self  # there is no sweep to read K from

    def compute(self, data: Dataset, progress: Progress) -> "KnnDigitResult":
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        if data.images is None or data.images.shape[1:] != DIGIT_SHAPE or len(space.table.names) != data.images[0].size:
            raise Problem("needs_mnist", "Drawing needs images of 28 × 28, such as the MNIST samples.")
        if not self.strokes:
            return KnnDigitResult(analysis=self, notes=space.notes, space=space, image=None, vote=None)
        image = painting.digit(self.strokes)
        if data.images[:50].max() <= 1:
            image = image / 255
        model = self.learner(self.k or USUAL_K).fit(space.training)
        (indices,), (distances,) = model.neighbours(
            space.from_units(space.table.prepare(image.reshape(1, -1))), progress
        )
        vote = Vote.of(space, model, indices, distances)
        return KnnDigitResult(analysis=self, notes=space.notes, space=space, image=image, vote=vote)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KnnDigitResult(Result):
    analysis: KnnDigit
    space: Space
    image: np.ndarray | None  # both None before the first stroke
    vote: Vote | None

    def finding(self) -> str:
        if self.vote is None:
            return tr("Draw a digit with the mouse. It will be centred and sized as MNIST's are.")
        k = len(self.vote.rows)
        return tr("Its {k} nearest {k:neighbour says|neighbours say} {outcome}.", k=k, outcome=self.vote.worded)

    def summary(self) -> dict[str, Any]:
        return self.vote.summary() if self.vote else {}

    def tables(self) -> dict[str, Table]:
        return {"neighbours": self.vote.table(self.space.data)} if self.vote else {}
