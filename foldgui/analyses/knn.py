"""K nearest neighbours, for every K from one search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.curve import Curve
from foldgui.analyses.result import Result, Table, clipped
from foldgui.analyses.scoring import class_notes, prediction_table
from foldgui.analyses.space import AfterFold, Space, device_setting
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.compute.neighbours import Distance, Neighbours, nearest, without_self
from foldgui.compute.products import require_device
from foldgui.compute.votes import running_means, running_winners, vote_weights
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
        when=lambda self: self.validation == "folds",
    )
    seed: int = seed_setting()

    def run(self, data: Dataset, progress: Progress = silent) -> "KnnResult":
        """Partial results have curves over the rows searched so far; the test curve comes first."""
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        classes, rows, tests = len(space.target.levels), len(space.x), len(space.test_x)
        notes = [*space.notes, *(class_notes(space) if classes else ())]
        # Without test rows there is nothing else to report, so validation stays on.
        validation = "loo" if self.validation == "none" and not tests else self.validation
        if validation != self.validation:
            notes.append(Problem("no_test_rows", "There are no test rows, so validation stays on."))
        most = {"none": rows, "loo": rows - 1, "folds": rows - -(-rows // self.folds)}[validation]
        if most < 1:
            raise Problem("too_few_rows", "Validation needs at least two training rows.")
        k = clipped(self.k_max, most, tr("Largest K"), notes)
        y = self._truth(space, space.rows)
        if not classes and y.min() == y.max():
            raise Problem("constant_target", "The target has one value, so there is nothing to predict.")
        total = tests + rows * {"none": 0, "loo": 1, "folds": 2}[validation]
        result = KnnResult(tuple(notes), self, space, k)
        search = Neighbours(space.x, k + (validation != "none"), total, self.distance, stage(progress, 0, 0))
        done = 0

        def waiting(fraction: float, partial: Any = None, /) -> None:
            progress(done / total, None)

        def score(name: str, curve: Curve, search: Neighbours, y: np.ndarray, x: np.ndarray, at: np.ndarray) -> Curve:
            nonlocal result, done

            def use(span: slice, found: np.ndarray, distances: np.ndarray) -> Any:
                return curve.block(at[span], self.votes(y[found[:, :k]], distances[:, :k], classes))

            grown = curve
            for share in search.each_block(x, use, waiting):
                grown, done = grown.plus(share), done + int(share[0].sum())
                result = replace(result, **{name: grown})  # type: ignore[arg-type]
                progress(done / total, result)
            return grown

        if tests:
            score(
                "test",
                Curve.empty(self._truth(space, space.test_rows), classes, k),
                search,
                y,
                space.test_x,
                np.arange(tests),
            )
        if validation == "none":
            return replace(result, finished=True)
        held, own = Curve.empty(y, classes, k), Curve.empty(y, classes, k, keep=False)
        if validation == "folds":
            for places, part in space.splits(self.folds, self.seed):
                inner = self.space(part, waiting, needs_target=True)
                inner_search = Neighbours(inner.x, k, len(places), self.distance)
                held = score("validation", held, inner_search, self._truth(inner, inner.rows), inner.test_x, places)

        def both(span: slice, found: np.ndarray, distances: np.ndarray) -> Any:
            places = np.arange(span.start, span.stop)
            shares = [own.block(places, self.votes(y[found[:, :k]], distances[:, :k], classes))]
            if validation == "loo":
                found, distances = without_self(places, found, distances)
                shares.append(held.block(places, self.votes(y[found], distances, classes)))
            return shares

        for own_share, *held_share in search.each_block(space.x, both, waiting):
            own, done = own.plus(own_share), done + int(own_share[0].sum())
            held = held.plus(*held_share) if held_share else held
            result = replace(result, training=own, validation=held)
            progress(done / total, result)
        return replace(result, finished=True)

    def votes(self, labels: np.ndarray, distances: np.ndarray, classes: int) -> np.ndarray:
        """What the first 1, 2, ... neighbours predict."""
        weights = vote_weights(distances, self.weights == "distance")
        return running_winners(labels, weights, classes) if classes else running_means(labels, weights)

    @staticmethod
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
        y = self.analysis._truth(self.space, self.space.rows)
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
        return tr("{score:.2%} (95% interval {low:.1%} to {high:.1%})", score=score, low=low, high=high)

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
        if self.best_k and (curve := self.test or self.validation):
            rows = (self.space.test_rows if self.test else self.space.rows)[: len(curve.predictions)]
            predicted = curve.predictions[:, self.best_k - 1]
            tables["predictions"] = prediction_table(self.space.target, self.space.data, rows, predicted)
        return tables
