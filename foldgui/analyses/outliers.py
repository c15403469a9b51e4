"""Rows that lie far from their neighbours, or disagree with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.knn import ByNeighbours
from foldgui.analyses.result import Result, Table, clipped, row_columns
from foldgui.analyses.space import Space
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import serial_blas
from foldgui.compute.neighbours.search import Neighbours
from foldgui.compute.neighbours.votes import running_winners, vote_weights
from foldgui.data.dataset import Dataset

METHODS = {
    "distance": mark("K-th distance"),
    "lof": mark("Local outlier factor"),
    "label": mark("Wrong label"),
}


@dataclass(frozen=True, kw_only=True)
class Outliers(ByNeighbours):
    method: str = setting(
        "distance",
        mark("Method"),
        mark("How far the K-th neighbour is; that, allowing for dense and sparse regions; or how the neighbours vote."),
        choices=METHODS,
    )
    k: int = setting(
        5,
        mark("Neighbours K"),
        mark("An island of up to K rows still counts as odd."),
        low=1,
        high=200,
        slider=(1, 50),
    )

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "OutliersResult":
        space = self.space(data, stage(progress, 0, 0), needs_target=self.method == "label")
        rows, tests, notes = len(space.x), len(space.test_x), list(space.notes)
        if rows < 2:
            raise Problem("too_few_rows", "Finding outliers needs at least two rows.")
        k, cut = clipped(self.k, rows - 1, "K", notes), rows / (rows + tests)
        search = Neighbours(space.x, k, rows + tests, self.distance, stage(progress, 0, 0))
        parts = search.of(None, stage(progress, 0, cut)), search.of(space.test_x, stage(progress, cut, 1))
        found, distances = (np.concatenate(side) for side in zip(*parts))
        if self.method == "distance":
            scores = distances[:, -1].copy()
        elif self.method == "lof":
            reach = np.maximum(distances, distances[:rows, -1][found]).mean(axis=1)
            # scikit-learn's guard against duplicates, shrunk for data in tiny units.
            density = 1 / (reach + 1e-10 * min(float(reach[:rows].mean()) or 1, 1))
            scores = density[:rows][found].mean(axis=1) / density
        else:
            scores = _disagreement(space, found, distances)
        return OutliersResult(tuple(notes), space, self.method, scores, found, distances)


def _disagreement(space: Space, found: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """The strongest other class's share of the vote less the row's own; for amounts, the miss."""
    own, weights = space.target.values[space.all_rows], vote_weights(distances, True)
    theirs, weights = own[found], weights / weights.sum(axis=1, keepdims=True)
    if space.target.kind == "number":
        return np.abs(own - (theirs * weights).sum(axis=1))
    others = weights * (theirs != own[:, None])
    rival = running_winners(theirs, others, len(space.target.levels))[:, -1:]
    return (others * (theirs == rival)).sum(axis=1) - (weights - others).sum(axis=1)


@dataclass(frozen=True, eq=False, repr=False)
class OutliersResult(Result):
    """Arrays named `all_…` cover the training rows, then the test rows. Neighbours are training rows."""

    space: Space
    method: str
    all_scores: np.ndarray  # higher is stranger
    all_neighbours: np.ndarray  # (rows, K) places among the training rows
    all_distances: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return self.space.rows

    @property
    def scores(self) -> np.ndarray:
        return self.all_scores[: len(self.rows)]

    @property
    def test_scores(self) -> np.ndarray:
        return self.all_scores[len(self.rows) :]

    @property
    def threshold(self) -> float:
        """Tukey's far fence over the training scores, which are skewed and so logged; for classes, half the vote."""
        if self.method == "label" and self.space.target.kind == "category":
            return 0.5
        low, high = np.percentile(self.scores, [25, 75])
        logged = self.method != "label" and low > 1e-3 * high
        return float(high * (high / low) ** 3 if logged else high + 3 * (high - low)) * (1 + 1e-9)

    def ranking(self) -> np.ndarray:
        """Places, strangest first. Of equal scores, the row with the closer neighbours is the surer case."""
        scores = self.all_scores.round(9) if self.method == "label" else self.all_scores
        return np.lexsort((self.all_distances.mean(axis=1), -scores))

    def kinds(self, threshold: float) -> np.ndarray:
        """0 for an ordinary row, 1 for a lone outlier, 2 for one with another outlier close by: an island."""
        odd = self.all_scores > threshold
        close = self.all_distances[:, 0] <= 0.5 * self.all_distances[:, -1]
        return odd * (1 + (odd[self.all_neighbours[:, 0]] & close))

    def differences(self, place: int) -> np.ndarray:
        """A row less the mean of its neighbours, in each column of the space."""
        return self.space.vectors(np.array([place]))[0] - self.space.x[self.all_neighbours[place]].mean(axis=0)

    def finding(self, threshold: float | None = None) -> str:
        threshold = self.threshold if threshold is None else threshold
        _, lone, island = np.bincount(self.kinds(threshold), minlength=3)
        return tr(
            "{n:,} of {rows:,} rows score above {threshold:.3g}: {lone:,} alone and {island:,} in small islands. "
            "The strangest is row {name}.",
            n=lone + island,
            rows=len(self.all_scores),
            threshold=threshold,
            lone=lone,
            island=island,
            name=self.space.data.row_name(self.space.all_rows[self.ranking()[0]]),
        )

    def summary(self) -> dict[str, Any]:
        _, lone, island = np.bincount(self.kinds(self.threshold), minlength=3).tolist()
        top = self.ranking()[:10]
        return {
            "threshold": self.threshold,
            "outliers": lone + island,
            "lone": lone,
            "in_islands": island,
            "strangest_rows": (self.space.all_rows[top] + 1).tolist(),
            "strangest_scores": self.all_scores[top].tolist(),
        }

    def ranked_table(self, order: np.ndarray, threshold: float) -> Table:
        words = np.array(["", tr("lone"), tr("island")], dtype=object)
        return [
            *row_columns(self.space.data, self.space.all_rows[order]),
            (tr("Score"), self.all_scores[order]),
            (tr("Outlier"), words[self.kinds(threshold)[order]]),
        ]

    def tables(self) -> dict[str, Table]:
        return {"outliers": self.ranked_table(self.ranking(), self.threshold)}
