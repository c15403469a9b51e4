"""K nearest neighbours as a learner, and the fast path that scores every K from one search."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.text import mark
from foldgui.compute.neighbours.search import Distance, Neighbours, nearest, without_self
from foldgui.compute.neighbours.votes import running_means, running_winners, vote_weights
from foldgui.methods.learners import LEARNERS, Block, Learner, Model
from foldgui.methods.steps import Training


@LEARNERS.add
@dataclass(frozen=True, kw_only=True)
class Knn(Learner):
    name = "knn"
    title = mark("KNN")
    predicts_numbers = True

    k: int = 5
    distance: Distance = Distance()
    by_distance: bool = False  # whether a vote weighs 1 / distance

    @property
    def label(self) -> str:
        return f"{self.k}-NN"

    def fit(self, training: Training, progress: Progress = silent) -> "KnnModel":
        return KnnModel(self, training)


@dataclass(frozen=True, eq=False)
class KnnModel(Model):
    learner: Knn
    training: Training

    @property
    def k(self) -> int:
        return min(self.learner.k, len(self.training.x))

    def neighbours(self, x: np.ndarray, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """Their indices among the training rows, and their distances: each (rows, K), from the nearest."""
        return nearest(self.training.x, x, self.k, self.learner.distance, progress)

    def running_votes(self, indices: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """What the first 1, 2, ... of those neighbours predict, (rows, K)."""
        weights = vote_weights(distances, self.learner.by_distance)
        labels = self.training.target[indices]
        n_classes = self.training.n_classes
        return running_winners(labels, weights, n_classes) if n_classes else running_means(labels, weights)

    def vote_shares(self, indices: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """(rows, classes)"""
        weights = vote_weights(distances, self.learner.by_distance)
        n_classes = self.training.n_classes
        cells = np.arange(len(indices))[:, None] * n_classes + self.training.target[indices]
        votes = np.bincount(cells.ravel(), weights.ravel(), len(indices) * n_classes).reshape(-1, n_classes)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        def last_vote(span: slice, indices: np.ndarray, distances: np.ndarray) -> np.ndarray:
            return self.running_votes(indices, distances)[:, -1].copy()

        blocks = self.search(len(x), stage(progress, 0, 0)).each_block(x, last_vote, progress)
        return np.concatenate([self.training.target[:0], *blocks])

    def decision_scores(self, x: np.ndarray, progress: Progress = silent) -> np.ndarray:
        return self.vote_shares(*self.neighbours(x, progress))

    def search(self, n_queries: int, progress: Progress, spare: int = 0) -> Neighbours:
        """How it searches depends on how many rows will ask. It finds `spare` more neighbours than K."""
        return Neighbours(self.training.x, self.k + spare, n_queries, self.learner.distance, progress)


@dataclass(frozen=True, kw_only=True)
class KnnForEveryK(Knn):
    """The candidates K = 1 to `k`."""

    @property
    def n_candidates(self) -> int:
        return self.k

    def only(self, candidate: int) -> Knn:
        return self.as_kind(Knn, k=candidate + 1)

    def fit(self, training: Training, progress: Progress = silent) -> "EveryKModel":
        return EveryKModel(self, training)


class OwnBlock(NamedTuple):
    """Predictions for some of the training rows themselves, each (rows, K)."""

    span: slice
    with_self: np.ndarray
    left_out: np.ndarray | None


@dataclass(frozen=True, eq=False)
class EveryKModel(KnnModel):
    def blocks(self, x: np.ndarray, progress: Progress = silent, search: Neighbours | None = None) -> Iterator[Block]:
        """`search` may be one that is shared with `own_blocks`."""

        def votes(span: slice, indices: np.ndarray, distances: np.ndarray) -> Block:
            return Block(span, self.running_votes(indices[:, : self.k], distances[:, : self.k]))

        return (search or self.search(len(x), stage(progress, 0, 0))).each_block(x, votes, progress)

    def own_blocks(self, search: Neighbours, leave_out: bool, progress: Progress) -> Iterator[OwnBlock]:
        """Leave-one-out needs no new fit: a row is just struck from its own neighbours. `search` has one to spare."""

        def votes(span: slice, indices: np.ndarray, distances: np.ndarray) -> OwnBlock:
            with_self = self.running_votes(indices[:, : self.k], distances[:, : self.k])
            left_out = self.running_votes(*without_self(np.r_[span], indices, distances)) if leave_out else None
            return OwnBlock(span, with_self, left_out)

        return search.each_block(self.training.x, votes, progress)
