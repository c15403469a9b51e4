"""K nearest neighbours, for every K from one search."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.curve import Curve
from foldgui.analyses.result import Result, Table, clipped
from foldgui.analyses.scoring import class_notes, prediction_table, with_interval
from foldgui.analyses.space import AfterFold, Space, device_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import serial_blas
from foldgui.compute.neighbours.search import Distance, Neighbours, nearest, without_self
from foldgui.compute.neighbours.votes import running_means, running_winners, vote_weights
from foldgui.compute.products import require_device
from foldgui.data.dataset import Dataset

METRICS = {
    "euclidean": mark("Euclidean"),
    "manhattan": mark("Manhattan"),
    "cosine": mark("Cosine"),
    "chebyshev": mark("Chebyshev"),
    "minkowski": mark("Minkowski"),
    "mahalanobis": mark("Mahalanobis"),
}


@dataclass(frozen=True, kw_only=True)
class ByNeighbours(AfterFold):
    """An analysis that looks for nearest neighbours."""

    metric: str = setting("euclidean", mark("Distance"), mark("How nearness is measured."), choices=METRICS)
    p: float = setting(
        3.0,
        mark("Power p"),
        mark("1 is the Manhattan distance and 2 the Euclidean."),
        low=1,
        high=50,
        slider=(1, 10),
        when=lambda self: self.metric == "minkowski",
    )
    device: str = device_setting()

    @property
    def distance(self) -> Distance:
        require_device(self.device)
        return Distance(self.metric, self.p, self.device)


@dataclass(frozen=True, kw_only=True)
class KnnSweep(ByNeighbours):
    weights: str = setting(
        "uniform",
        mark("Vote"),
        mark("By distance, each neighbour's vote weighs 1 / distance."),
        choices={"uniform": mark("Majority"), "distance": mark("By distance")},
    )
    k_max: int = setting(200, mark("Largest K"), mark("Every K up to this is scored."), low=1, high=2000)
    validation: str = setting(
        "loo",
        mark("Validation"),
        mark("K is chosen on the training rows, never on the test rows."),
        choices={"loo": mark("Leave one out"), "folds": mark("Folds"), "none": mark("None")},
    )
    folds: int = setting(
        5,
        mark("Folds"),
        mark("Each fold holds the same share of every class."),
        low=2,
        high=50,
        when=lambda self: self.validation == "folds" or (self.validation == "loo" and self.fold is not None),
    )
    seed: int = seed_setting()

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "KnnResult":
        """Partial results have curves over the rows searched so far; the test curve comes first."""
        result = self._checked(self.space(data, stage(progress, 0, 0), needs_target=True))
        space, validation, done = result.space, self._validation_in(result.space), 0.0
        total = len(space.test_x) + len(space.x) * {"none": 0, "loo": 1, "folds": 2}[validation]

        def waiting(fraction: float, partial: Any = None, /) -> None:
            progress(done, None)

        search = Neighbours(space.x, result.k_max + (validation != "none"), total, self.distance, waiting)
        for rows, curves in self._curves(space, result.k_max, search, waiting):
            result, done = replace(result, **curves), done + rows / total
            progress(min(done, 1), result)
        return replace(result, finished=True)

    def _validation_in(self, space: Space) -> str:
        if self.validation == "none" and len(space.test_x):  # without test rows there is nothing else to report
            return "none"
        # A row that is left out would still have helped to fit the fold, and would find its replicates.
        return "folds" if self.validation == "folds" or space.fold or space.prepared.units.name else "loo"

    def _checked(self, space: Space) -> "KnnResult":
        """A result with its notes and its largest K, but no curves yet."""
        rows, validation = len(space.x), self._validation_in(space)
        notes = [*space.notes, *(class_notes(space) if space.target.levels else ())]
        most = rows - (validation == "loo")
        if self.validation == "none" != validation:
            notes.append(Problem("no_test_rows", "There are no test rows, so validation stays on."))
        if validation == "folds":
            most -= int(np.bincount(space.prepared.units.fold_numbers(self.folds, self.seed)).max())
        if validation == "folds" != self.validation:
            notes.append(
                Problem("by_folds", "Validated in {n} folds, as leaving one row out would flatter.", n=self.folds)
            )
        if most < 1:
            raise Problem("too_few_rows", "Validation needs at least two training rows.")
        if not space.target.levels and np.ptp(_truth(space, space.rows)) == 0:
            raise Problem("constant_target", "The target has one value, so there is nothing to predict.")
        k_max = clipped(self.k_max, most, tr("Largest K"), notes)
        return KnnResult(tuple(notes), self, space, k_max)

    def _curves(
        self, space: Space, k: int, search: Neighbours, progress: Progress
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """For each block of queries: its size, and the curves that it made grow, by their names in the result."""
        classes, y, validation = len(space.target.levels), _truth(space, space.rows), self._validation_in(space)

        def predicted(search: Neighbours, y: np.ndarray, x: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
            return search.each_block(
                x, lambda span, found, far: (span, self.votes(y[found[:, :k]], far[:, :k], classes)), progress
            )

        if len(space.test_x):
            test = Curve.empty(_truth(space, space.test_rows), classes, k)
            for span, votes in predicted(search, y, space.test_x):
                yield len(votes), {"test": (test := test.plus(np.r_[span], votes))}
        if validation == "none":
            return
        held, own = Curve.empty(y, classes, k), Curve.empty(y, classes, k, keep=False)
        for places, part in space.splits(self.folds, self.seed) if validation == "folds" else ():
            inner = self.space(part, progress, needs_target=True)
            others = Neighbours(inner.x, k, len(places), self.distance, progress)
            for span, votes in predicted(others, _truth(inner, inner.rows), inner.test_x):
                yield len(votes), {"validation": (held := held.plus(places[span], votes))}

        def with_and_without(span: slice, found: np.ndarray, far: np.ndarray) -> tuple[slice, list[np.ndarray]]:
            lists = [(found[:, :k], far[:, :k])]
            lists += [without_self(np.r_[span], found, far)] if validation == "loo" else []
            return span, [self.votes(y[rows], distances, classes) for rows, distances in lists]

        for span, (votes, *left_out) in search.each_block(space.x, with_and_without, progress):
            own = own.plus(np.r_[span], votes)
            held = held.plus(np.r_[span], *left_out) if left_out else held
            yield len(votes), {"training": own, "validation": held}

    def votes(self, labels: np.ndarray, distances: np.ndarray, classes: int) -> np.ndarray:
        """What the first 1, 2, ... neighbours predict."""
        weights = vote_weights(distances, self.weights == "distance")
        return running_winners(labels, weights, classes) if classes else running_means(labels, weights)


def _truth(space: Space, rows: np.ndarray) -> np.ndarray:
    return space.target.values[rows].astype(np.int32 if space.target.levels else np.float64)


@dataclass(frozen=True, eq=False, repr=False)
class KnnResult(Result):
    """Scores are accuracies, or R² for a target of amounts. Each is indexed by K - 1."""

    analysis: KnnSweep
    space: Space
    k_max: int
    test: Curve | None = None
    validation: Curve | None = None
    training: Curve | None = None  # each row is among its own neighbours, so this flatters
    finished: bool = False

    @property
    def test_scores(self) -> np.ndarray | None:
        return self.test.scores() if self.test else None

    @property
    def validation_scores(self) -> np.ndarray | None:
        return self.validation.scores() if self.validation else None

    @property
    def best_k(self) -> int | None:
        """The least K with the best validation score. None without validation: test rows never choose."""
        return self.chosen_k()

    def chosen_k(self, balanced: bool = False) -> int | None:
        if self.validation is None or not self.finished:
            return None
        return int(self.validation.scores(balanced).argmax()) + 1

    @property
    def classes(self) -> int:
        return len(self.space.target.levels)

    def judged(self) -> tuple[Curve, np.ndarray]:
        """The test curve, or else the validation curve; and the rows whose predictions it has kept."""
        curve = self.test or self.validation
        assert curve is not None
        return curve, (self.space.test_rows if self.test else self.space.rows)[: len(curve.predictions)]

    def guessing(self, balanced: bool = False) -> float:
        """The score of always naming the commonest training class, or the training mean."""
        truth = self.space.target.values[self.space.test_rows if self.test else self.space.rows]
        if not self.classes:
            return 0.0
        right = truth == np.bincount(self.space.target.values[self.space.rows]).argmax()
        return right.any() / len(np.unique(truth)) if balanced else float(right.mean())

    def neighbours(self, queries: np.ndarray, k: int, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
        """The places among the training rows of each query's neighbours, and their distances."""
        return nearest(self.space.x, queries, min(k, len(self.space.x)), self.analysis.distance, progress)

    def codes_for(self, queries: np.ndarray, k: int, progress: Progress = silent) -> np.ndarray:
        """Class codes, or amounts, for rows of the space."""
        y = _truth(self.space, self.space.rows)
        search = Neighbours(self.space.x, min(k, len(y)), len(queries), self.analysis.distance, stage(progress, 0, 0))
        blocks = search.each_block(
            queries, lambda _, found, far: self.analysis.votes(y[found], far, self.classes)[:, -1], progress
        )
        return np.concatenate(list(blocks))

    def predict(self, data: Dataset, k: int | None = None) -> np.ndarray:
        """The class, or amount, of every row of `data`, at `k` or else `best_k`."""
        if (k := k or self.best_k) is None or k < 1:
            raise Problem("no_k", "Give K, or run with validation so that it can be chosen.")
        codes = self.codes_for(self.space.matrix_of(data), k)
        return self.space.target.named(codes) if self.classes else codes

    def worded(self, curve: Curve, k: int, balanced: bool = False) -> str:
        score, (low, high) = curve.scores(balanced)[k - 1], (end[k - 1] for end in curve.interval(balanced))
        if not self.classes:
            return tr("R² {score:.3f}, RMSE {rmse:.4g}", score=score, rmse=curve.rmse[k - 1])
        return with_interval(score, low, high)

    def finding(self, balanced: bool = False) -> str:
        if not self.finished:
            return tr("Searching; the curves firm up as rows come in.")
        if (k := self.chosen_k(balanced)) and self.validation:
            text = tr("Validation picks K = {k}: {score}.", k=k, score=self.worded(self.validation, k, balanced))
            if self.test:
                text += " " + tr("On the test rows it gets {score}.", score=self.worded(self.test, k, balanced))
            return text
        assert self.test is not None
        k = int(np.nan_to_num(self.test.scores(balanced)).argmax()) + 1
        score = self.worded(self.test, k, balanced)
        return tr(
            "The test curve peaks at K = {k}: {score}. Choose K by validation, not by this peak.", k=k, score=score
        )

    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {
            "score": "accuracy" if self.classes else "r2",
            "k_max": self.k_max,
            "best_k": self.best_k,
        }
        for name, curve in (("validation", self.validation), ("test", self.test)):
            scores = curve.scores() if curve else None
            summary[f"{name}_score"] = float(scores[self.best_k - 1]) if scores is not None and self.best_k else None
            summary[f"{name}_scores"] = None if scores is None else scores.tolist()
        return summary

    def tables(self) -> dict[str, Table]:
        sweep: Table = [("K", np.arange(self.k_max) + 1)]
        named = [(tr("Training"), self.training), (tr("Validation"), self.validation), (tr("Test"), self.test)]
        for name, curve in named:
            if curve:
                other = (tr("{part}, balanced", part=name), curve.scores(True)) if self.classes else None
                sweep += [(name, curve.scores()), other or (f"{name} RMSE", curve.rmse)]
        tables = {"sweep": sweep}
        if self.best_k:
            curve, rows = self.judged()
            predicted = curve.predictions[:, self.best_k - 1]
            tables["predictions"] = prediction_table(self.space.target, self.space.data, rows, predicted)
        return tables
