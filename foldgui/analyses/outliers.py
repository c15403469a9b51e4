"""Rows that lie far from their neighbours, or disagree with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis, FollowUp
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import ByNeighbours
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import setting
from foldgui.base.text import listing, mark, tr
from foldgui.compute.neighbours.search import Neighbours
from foldgui.data.dataset import Dataset
from foldgui.methods import fences, wrong_labels
from foldgui.methods.coarseness import grain
from foldgui.methods.local_outlier_factor import k_distances, local_outlier_factors
from foldgui.methods.space import Space
from foldgui.methods.steps import clipped

METHODS = {
    "distance": mark("K-th distance"),
    "lof": mark("Local outlier factor"),
    "label": mark("Wrong label"),
}
ORDINARY, LONE, IN_ISLAND = range(3)  # the kinds of row
FAR_FENCE = 3  # Tukey's, in interquartile ranges


@dataclass(frozen=True, kw_only=True)
class OutlierSettings(ByNeighbours):
    family = "outliers"

    method: str = setting(
        "distance",
        mark("Method"),
        mark("How far the K-th neighbour is; that, allowing for dense and sparse regions; or how the neighbours vote."),
        choices=METHODS,
    )
    k: int = setting(
        5, mark("Neighbours K"), mark("An island of up to K rows still counts as odd."), low=1, high=200, slider=(1, 50)
    )
    # Each method has its own scale, so the threshold is given as the share of rows above it.
    share: float | None = setting(
        None,
        mark("Outliers (%)"),
        mark("Or drag the threshold. Automatic flags only the rows that lie far beyond the rest."),
        low=0,
        high=100,
        slider=(0, 20),
        readout=True,
    )


@dataclass(frozen=True, kw_only=True)
class Outliers(OutlierSettings, Analysis["OutliersResult"]):
    name = "outliers"

    def compute(self, data: Dataset, progress: Progress) -> "OutliersResult":
        space = self.space(data, stage(progress, 0, 0), needs_target=self.method == "label")
        notes = list(space.notes)
        n_training = len(space.x)
        n_rows = len(space.all_rows)
        if n_training < 2:
            raise Problem("too_few_rows", "Finding outliers needs at least two rows.")
        k = clipped(self.k, n_training - 1, "K", notes)
        search = Neighbours(space.x, k, n_rows, self.distance, stage(progress, 0, 0))
        of_training = search.of(None, stage(progress, 0, n_training / n_rows))
        of_test = search.of(space.test_x, stage(progress, n_training / n_rows, 1))
        indices, distances = (np.concatenate(pair) for pair in zip(of_training, of_test))
        score_grain = 0.0
        spared = np.zeros(0, int)
        if self.method == "distance":
            scores = distances[:, -1].copy()
            score_grain = grain(space, self.distance)
        elif self.method == "lof":
            reach = k_distances(space.x, distances[:n_training], self.distance, stage(progress, 1, 1))
            scores = local_outlier_factors(indices, distances, reach)
            score_grain = grain(space, self.distance) / (float(np.median(reach)) or np.inf)
        else:
            scores = wrong_labels.disagreement(
                space.truth(space.all_rows), space.training.n_classes, indices, distances
            )
            if space.target.levels:
                spared = wrong_labels.overlapping_classes(
                    space.training.target, scores[:n_training], space.training.n_classes
                )
        if len(spared):
            names = listing(space.target.levels[code] for code in spared)
            notes.append(
                Problem("overlapping", "Many rows of {names} lie among other classes, so none is flagged.", names=names)
            )
        return OutliersResult(
            analysis=self,
            notes=tuple(notes),
            space=space,
            all_scores=scores,
            all_neighbours=indices,
            all_distances=distances,
            grain=score_grain,
            spared=spared,
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OutliersResult(Result):
    """Arrays named `all_…` cover the training rows, then the test rows. Neighbours are training rows."""

    analysis: Outliers
    space: Space
    all_scores: np.ndarray  # higher is stranger
    all_neighbours: np.ndarray  # (rows, K) indices among the training rows
    all_distances: np.ndarray
    grain: float  # the score that coarse columns alone may give a row
    spared: np.ndarray  # the codes of the classes whose labels are not doubted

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
        share = self.analysis.share
        if share is None:
            return self._once("fence", self._fence)
        order = self.ranking()
        return float(self.all_scores[order[min(round(share / 100 * len(order)), len(order) - 1)]])

    @property
    def has_too_few_rows(self) -> bool:
        """For the automatic threshold, which then flags none."""
        return self.analysis.share is None and self.analysis.method != "label" and len(self.rows) < fences.LEAST_ROWS

    def _fence(self) -> float:
        """From the training scores. For wrong classes it is half the vote, and for wrong amounts Tukey's far fence."""
        if self.has_too_few_rows:
            return float(self.all_scores.max())
        if self.analysis.method != "label":
            fence = fences.LOF_FENCE if self.analysis.method == "lof" else fences.DISTANCE_FENCE
            return fence.over(self.scores, self.grain)
        if self.space.target.levels:
            return wrong_labels.OUTVOTED
        low, high = np.percentile(self.scores, [25, 75])
        return float(high + FAR_FENCE * (high - low)) * (1 + fences.ROUNDING)

    def ranking(self) -> np.ndarray:
        """Indices, strangest first. Of equal scores, the row with the closer neighbours is the surer case."""

        def rank() -> np.ndarray:
            scores = self.all_scores.round(9) if self.analysis.method == "label" else self.all_scores
            return np.lexsort((self.all_distances.mean(axis=1), -scores))

        return self._once("ranking", rank)

    @property
    def is_flagged(self) -> np.ndarray:
        """A mask of all rows."""
        is_above = self.all_scores > self.threshold
        if len(self.spared):
            is_above &= ~np.isin(self.space.truth(self.space.all_rows), self.spared)
        return is_above

    @property
    def cleaning(self) -> tuple[list[int], bool]:
        """The arguments of `Dataset.setting_aside` for the flagged training rows."""
        return self.rows[self.is_flagged[: len(self.rows)]].tolist(), self.analysis.method == "label"

    def cleaned(self) -> Dataset:
        return self.space.data.setting_aside(*self.cleaning)

    def kinds(self) -> np.ndarray:
        """ORDINARY, LONE, or IN_ISLAND for an outlier whose nearest row is one too, at half the K-th distance."""
        is_outlier = self.is_flagged
        is_close = self.all_distances[:, 0] <= 0.5 * self.all_distances[:, -1]
        in_island = is_outlier[self.all_neighbours[:, 0]] & is_close
        return np.where(is_outlier, np.where(in_island, IN_ISLAND, LONE), ORDINARY)

    def share_above(self, threshold: float) -> float:
        """In percent, as the setting is."""
        return 100 * float(np.mean(self.all_scores > threshold))

    def differences(self, index: int) -> np.ndarray:
        """A row less the mean of its neighbours, (columns,)."""
        return self.space.vectors(np.array([index]))[0] - self.space.x[self.all_neighbours[index]].mean(axis=0)

    def finding(self) -> str:
        strangest = self.space.data.row_name(self.space.all_rows[self.ranking()[0]])
        if self.has_too_few_rows:
            return tr("There are too few rows to tell which are outliers. The strangest is row {name}.", name=strangest)
        counts = np.bincount(self.kinds(), minlength=3)
        return tr(
            "{n:,} of {rows:,} rows score above {threshold:.3g}: {lone:,} alone and {island:,} in small islands. "
            "The strangest is row {name}.",
            n=counts[LONE] + counts[IN_ISLAND],
            rows=len(self.all_scores),
            threshold=self.threshold,
            lone=counts[LONE],
            island=counts[IN_ISLAND],
            name=strangest,
        )

    def summary(self) -> dict[str, Any]:
        counts = np.bincount(self.kinds(), minlength=3).tolist()
        top = self.ranking()[:10]
        return {
            "threshold": self.threshold,
            "outliers": counts[LONE] + counts[IN_ISLAND],
            "lone": counts[LONE],
            "in_islands": counts[IN_ISLAND],
            "strangest_rows": (self.space.all_rows[top] + 1).tolist(),
            "strangest_scores": self.all_scores[top].tolist(),
        }

    def ranked_table(self, order: np.ndarray) -> Table:
        words = np.array(["", tr("lone"), tr("island")], dtype=object)
        return [
            *row_columns(self.space.data, self.space.all_rows[order]),
            (tr("Score"), self.all_scores[order]),
            (tr("Outlier"), words[self.kinds()[order]]),
        ]

    def tables(self) -> dict[str, Table]:
        return {"outliers": self.ranked_table(self.ranking())}


@dataclass(frozen=True, kw_only=True)
class OutlierReason(OutlierSettings, FollowUp[OutliersResult, "OutlierReasonResult"]):
    """Why one row is odd."""

    name = "outlier-reason"

    row: int | None = setting(
        None,
        mark("Row"),
        mark("Or click a row of the ranked list."),
        low=1,
        high=10**9,
        unset=mark("Strangest"),
        readout=True,
    )

    def basis(self) -> Outliers:
        return self.as_kind(Outliers, share=None)

    def read(self, result: OutliersResult, progress: Progress) -> "OutlierReasonResult":
        index = result.space.index_of(self.row - 1) if self.row else int(result.ranking()[0])
        outliers = self.as_kind(Outliers).read(result, progress)
        return OutlierReasonResult(analysis=self, notes=result.notes, outliers=outliers, index=index)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OutlierReasonResult(Result):
    analysis: OutlierReason
    outliers: OutliersResult
    index: int  # of the row, in the arrays of `outliers`

    @property
    def row(self) -> int:
        return int(self.outliers.space.all_rows[self.index])

    @property
    def score(self) -> float:
        return float(self.outliers.all_scores[self.index])

    @property
    def rank(self) -> int:
        return int(np.flatnonzero(self.outliers.ranking() == self.index)[0]) + 1

    @property
    def neighbours(self) -> np.ndarray:
        """Their row numbers."""
        return self.outliers.rows[self.outliers.all_neighbours[self.index]]

    @property
    def differences(self) -> np.ndarray:
        return self.outliers.differences(self.index)

    def finding(self) -> str:
        data = self.outliers.space.data
        return tr(
            "Row {name} scores {score:.4g}, number {rank:,} of {rows:,}. Its neighbours are the rows {names}.",
            name=data.row_name(self.row),
            score=self.score,
            rank=self.rank,
            rows=len(self.outliers.all_scores),
            names=listing(map(data.row_name, self.neighbours), 8),
        )

    def summary(self) -> dict[str, Any]:
        return {
            "row": self.row + 1,
            "score": self.score,
            "rank": self.rank,
            "neighbours": (self.neighbours + 1).tolist(),
        }

    def tables(self) -> dict[str, Table]:
        return {
            "differences": [
                (tr("Feature"), self.outliers.space.names),
                (tr("Less its neighbours' mean"), self.differences),
            ]
        }
