"""How small can the data get and still do their job? Folds and merges, tried together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.folds import LANDMARKS, scale_gamma
from foldgui.analyses.result import Result, Table
from foldgui.analyses.scoring import class_notes, knn_predictions, score_of
from foldgui.analyses.space import OnData, Space, with_test_rows
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import block_progress, in_parallel, serial_blas
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd
from foldgui.compute.neighbours.condense import condensed
from foldgui.compute.svm import machine
from foldgui.compute.svm.kernels import Kernel
from foldgui.data.dataset import Dataset

MERGES = {
    "none": mark("All rows"),
    "centres": mark("Centres"),
    "random": mark("Random rows"),
    "condensed": mark("Condensed rows"),
    "support": mark("Support vectors"),
}
FOR_EACH_CLASS = (1, 3, 10, 30, 100, 300)
MOST_VALIDATION_ROWS = 5000
SMALL = 5000  # rows up to which the dear folds and merges follow unasked
SUPPORT_C = 10.0


@dataclass(frozen=True, eq=False)
class Trial:
    """One fold with one merge."""

    fold: str  # none, pca or kernel
    space: Space
    merge: str
    kept: np.ndarray  # the rows that stand for all, in `space`
    codes: np.ndarray
    places: np.ndarray | None  # where they are real rows: their places among the rows that were fitted
    numbers: int  # stored, the fold's own included
    validation_score: float
    test_score: float

    def name(self) -> str:
        size = self.space.x.shape[1]
        fold = {"none": tr("No fold"), "pca": f"PCA {size}", "kernel": f"{tr('Kernel PCA')} {size}"}[self.fold]
        return tr("{fold} + {merge} ({n:,})", fold=fold, merge=tr(MERGES[self.merge]), n=len(self.kept))

    def dataset(self) -> Dataset:
        """What was kept, in the table's columns and units. Kernel centres have no way back, so they stay folded."""
        space, prepared = self.space, self.space.prepared
        if self.places is not None:
            return prepared.as_dataset(self.name(), prepared.x[self.places], self.codes)
        if self.fold == "kernel":
            data = Dataset.from_arrays(self.kept, names=space.names)
            return replace(data, name=self.name()).with_columns(
                [replace(space.target, block=self.codes[:, None], slot=0)]
            )
        return prepared.as_dataset(self.name(), space.fold.restore(self.kept) if space.fold else self.kept, self.codes)


@dataclass(frozen=True, kw_only=True)
class FoldMerge(OnData):
    """Each trial is scored by 1-NN on what it kept; support vectors, by their own RBF machine."""

    effort: str = setting(
        "auto",
        mark("Trials"),
        mark("The first pass tries PCA with centres and random rows. Automatic goes on if the data are small."),
        choices={"auto": mark("Automatic"), "first": mark("First pass"), "all": mark("All")},
    )
    seed: int = seed_setting()

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "FoldMergeResult":
        """A partial result follows each trial."""
        data, notes = with_test_rows(data, self.seed)
        whole = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(whole)
        # Validation rows are set aside as if they were test rows, so that nothing is fitted on them.
        share, aside = min(0.25, MOST_VALIDATION_ROWS / len(whole.x)), data.test.copy()
        aside[whole.rows] = whole.prepared.units.held_out(share, self.seed)
        unused = np.ones(len(data), bool)
        unused[whole.all_rows] = False
        plain = self.space(
            replace(data, test=aside, left_out=unused, gap_rule="fill"), stage(progress, 0, 0), needs_target=True
        )
        is_test = data.test[plain.test_rows]
        if is_test.all() or not is_test.any():
            raise Problem("too_few_rows", "There are too few rows to hold some out.")
        notes.append(
            Problem("validation_rows", "{n:,} training rows set aside for validation.", n=int((~is_test).sum()))
        )
        thorough = self.effort == "all" or (self.effort == "auto" and len(plain.x) <= SMALL)
        y, truth = (whole.target.values[rows] for rows in (whole.rows, whole.test_rows))
        score = score_of(truth, knn_predictions(whole.x, y, whole.test_x, 1, stage(progress, 0, 0)))
        plan = list(_plan(plain, thorough))
        result, spaces = (
            FoldMergeResult((*whole.notes, *notes), (), thorough, whole.x.size, score),
            {("none", 0): plain},
        )
        for done, (fold, size, merge, count) in enumerate(plan):
            here = stage(progress, done / len(plan), (done + 1) / len(plan))
            if (fold, size) not in spaces:
                spaces[fold, size] = plain.folded(size, fold, progress=here)
            result = replace(
                result, trials=(*result.trials, self._try(fold, spaces[fold, size], merge, count, is_test, here))
            )
            progress((done + 1) / len(plan), result)
        return result

    def _try(self, fold: str, space: Space, merge: str, count: int, is_test: np.ndarray, progress: Progress) -> Trial:
        x, y, rng = space.x, space.target.values[space.rows], np.random.default_rng(self.seed)
        classes, codes = np.unique(y, return_inverse=True)
        members = [np.flatnonzero(y == code) for code in classes]
        places, predicted, extra = None, None, 0
        if merge == "centres":

            def centres(group: int) -> np.ndarray:
                rows, report = x[members[group]], block_progress(progress)
                start = starts.plus_plus(rows, min(count, len(rows)), np.random.default_rng([self.seed, group]), report)
                settled = Lloyd(rows, start, report).run(0.001, lambda _: report(0.0, None))
                return settled.centres[settled.sizes > 0]

            parts = list(in_parallel(centres, range(len(classes)), progress))
            kept, labels = np.concatenate(parts), np.repeat(classes, [len(part) for part in parts])
        else:
            if merge == "random":
                places = np.sort(np.concatenate([rng.permutation(rows)[:count] for rows in members]))
            elif merge == "condensed":
                places = condensed(x, y, rng, progress)
            elif merge == "support":
                bounds, kernel = np.full(len(classes), SUPPORT_C), Kernel("rbf", scale_gamma(x))
                fitted = machine.fit(x, codes, bounds, kernel, progress=progress)
                places, predicted = np.sort(fitted.support), classes[fitted.predict(space.test_x, progress)]
                extra = int(np.count_nonzero(fitted.weights)) + len(classes) * (len(classes) - 1) // 2
            else:
                places = np.arange(len(x))
            kept, labels = (x, y) if merge == "none" else (x[places], y[places])
        if predicted is None:
            predicted = knn_predictions(kept, labels, space.test_x, 1, stage(progress, 1, 1))
        right = predicted == space.target.values[space.test_rows]
        numbers = int(kept.size + extra + (space.fold.numbers if space.fold else 0))
        return Trial(
            fold,
            space,
            merge,
            kept,
            labels,
            places,
            numbers,
            float(right[~is_test].mean()),
            float(right[is_test].mean()),
        )


def fold_sizes(space: Space) -> list[int]:
    most = min(50, space.x.shape[1] - 1, len(space.x) - 1)
    return sorted({size for size in (max(round(most / 5), 1), round(most / 2), most) if 0 < size <= most})


def _plan(space: Space, thorough: bool) -> Iterator[tuple[str, int, str, int]]:
    """Each trial's fold and its size, and its merge and that merge's rows for each class."""
    largest = np.bincount(space.target.values[space.rows]).max()
    counts = [count for count in FOR_EACH_CLASS if count == 1 or 2 * count <= largest]
    cheap = [(merge, count) for count in counts for merge in ("centres", "random")]
    linear = [("pca", size) for size in fold_sizes(space)]
    yield "none", 0, "none", 0
    yield from ((*fold, *merge) for fold in linear for merge in [*cheap, ("none", 0)])
    if thorough or not linear:
        yield from (("none", 0, *merge) for merge in cheap)
    if thorough:
        most = min(len(space.x), LANDMARKS) - 1
        bent = [("kernel", size) for size in sorted({min(max(size, 3), most) for size in [*fold_sizes(space), 10]})]
        yield from ((*fold, *merge) for fold in bent for merge in [*cheap, ("none", 0)])
        yield from ((*fold, merge, 0) for fold in [*linear, *bent, ("none", 0)] for merge in ("condensed", "support"))


@dataclass(frozen=True, eq=False, repr=False)
class FoldMergeResult(Result):
    trials: tuple[Trial, ...]  # the first has neither fold nor merge
    thorough: bool
    numbers: int  # in all the training rows, the validation rows among them
    test_score: float  # of 1-NN on all those

    def frontier(self) -> list[Trial]:
        """The trials that no smaller one beats in validation, smallest first."""
        found: list[Trial] = []
        for trial in sorted(self.trials, key=lambda trial: (trial.numbers, -trial.validation_score)):
            if not found or trial.validation_score > found[-1].validation_score:
                found.append(trial)
        return found

    def smallest(self, loss: float = 0.02) -> Trial:
        """The smallest trial whose validation accuracy is within `loss` of the whole data's."""
        least = self.trials[0].validation_score - loss - 1e-12
        return next(trial for trial in self.frontier() if trial.validation_score >= least)

    def finding(self, loss: float = 0.02) -> str:
        small = self.smallest(loss)
        return tr(
            "Smallest within {points:g} points in validation: {name}. It stores {n:,} numbers, 1/{ratio:,.0f} of "
            "the data, and gets {score:.2%} of the test rows right, against {whole:.2%} from all of them.",
            points=round(loss * 100, 6),
            name=small.name(),
            n=small.numbers,
            ratio=self.numbers / small.numbers,
            score=small.test_score,
            whole=self.test_score,
        )

    def summary(self) -> dict[str, Any]:
        def described(trial: Trial) -> dict[str, Any]:
            shape = {"fold": trial.fold, "columns": trial.kept.shape[1], "merge": trial.merge, "rows": len(trial.kept)}
            scores = {"validation_score": trial.validation_score, "test_score": trial.test_score}
            return shape | scores | {"numbers": trial.numbers, "shrinks_by": self.numbers / trial.numbers}

        trials = list(map(described, self.trials))
        return {"whole": trials[0], "smallest": described(self.smallest()), "trials": trials}

    def tables(self) -> dict[str, Table]:
        return {
            "trials": [
                (tr("Trial"), [trial.name() for trial in self.trials]),
                (tr("Numbers stored"), np.array([trial.numbers for trial in self.trials])),
                (tr("Validation"), np.array([trial.validation_score for trial in self.trials])),
                (tr("Test"), np.array([trial.test_score for trial in self.trials])),
            ]
        }
