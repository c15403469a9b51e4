"""Is a fold consistent? As the rows grow, does a model after it catch up with one before it?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import OnData, WithLearner, fold_step
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.folds import FOLDS, Fold
from foldgui.methods.learners import LEARNERS
from foldgui.methods.metrics import Interval, Z, wilson
from foldgui.methods.space import Space, space_of
from foldgui.methods.splitters import OnTestRowsFrom, require_held_out, with_test_rows
from foldgui.methods.validation import class_notes, evaluate

N_SIZES = 7
FEWEST_ROWS = 10  # at the start of the curve
MOST_DRAWS = 10  # of each size
CELLS_FOR_DRAWS = 3e7  # that the draws of one size may take in all
NEGLIGIBLE = 0.005  # a loss of accuracy


@dataclass(frozen=True, kw_only=True)
class Consistency(WithLearner, OnData, Analysis["ConsistencyResult"]):
    """Learning curves. KNN's K grows as the fourth root of the rows, so that it is consistent itself."""

    name = family = "consistency"

    components: int | None = setting(
        None, mark("Components"), mark("How many components to keep."), low=1, high=1000, slider=(1, 50)
    )
    kind: str = setting("pca", mark("Kind of fold"), mark("The fold that is put to the test."), choices=FOLDS)
    seed: int = seed_setting()

    def compute(self, data: Dataset, progress: Progress) -> "ConsistencyResult":
        """A partial result follows each number of rows. Scaling and fold are fitted anew on each draw."""
        data, notes = with_test_rows(data, self.seed)
        space = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(space)
        require_held_out(len(space.test_rows))
        n_rows = len(space.x)
        components = self.components or max(Fold.sizes_to_try(*space.x.shape), default=1)
        fold = fold_step(self.kind, components, data)
        least = min(max(FEWEST_ROWS, components + 1), n_rows)
        sizes = np.unique(np.geomspace(least, n_rows, N_SIZES).round().astype(int))
        rng = np.random.default_rng(self.seed)
        result = ConsistencyResult(
            analysis=self,
            notes=(*space.notes, *notes),
            components=components,
            sizes=sizes[:0],
            right=np.zeros((0, 2, len(space.test_rows))),
        )
        for done, size in enumerate(sizes):
            here = stage(progress, done / len(sizes), (done + 1) / len(sizes))
            affordable = CELLS_FOR_DRAWS / (space.test_x.size + size * space.x.shape[1])
            n_draws = 1 if size == n_rows else int(np.clip(affordable, 1, MOST_DRAWS))
            draws = [self._right_from(space, rng.permutation(space.rows)[:size], fold, here) for _ in range(n_draws)]
            right = np.concatenate([result.right, [np.mean(draws, axis=0)]])
            result = replace(result, sizes=sizes[: done + 1], right=right)
            progress((done + 1) / len(sizes), result)
        return result

    def _right_from(self, space: Space, rows: np.ndarray, fold: Fold, progress: Progress) -> np.ndarray:
        """Which test rows a model of `rows` gets right: (before or after the fold, test rows)."""
        splits = OnTestRowsFrom(rows).split(space)
        learner = self.learner_with(k=round(len(rows) ** 0.25))
        before = space_of(splits.parts[0].data, space.steps, progress, needs_target=True)  # held, to serve both sides
        sides = [evaluate(steps, learner, splits, progress) for steps in (before.steps, (*before.steps, fold))]
        return np.array([side.predicted[:, 0] == side.truth for side in sides])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConsistencyResult(Result):
    analysis: Consistency
    components: int
    sizes: np.ndarray  # training rows
    right: np.ndarray  # (sizes, before or after the fold, test rows): the share of draws that got each row right

    @property
    def scores(self) -> np.ndarray:
        """(sizes, before or after)"""
        return self.right.mean(axis=2)

    @property
    def intervals(self) -> Interval:
        """Around `scores`."""
        return wilson(self.scores, self.right.shape[2])

    @property
    def consistent(self) -> bool:
        """Unless the fold loses measurably at the most rows, paired by test row, and by enough to matter."""
        before, after = self.right[-1]
        lost = before - after
        return bool(lost.mean() <= max(Z * lost.std() / np.sqrt(len(lost)), NEGLIGIBLE))

    def finding(self) -> str:
        before, after = self.scores[-1]
        text = tr(
            "From {rows:,} rows {model} gets {before:.1%} before the fold and {after:.1%} after a fold to {n}.",
            rows=self.sizes[-1],
            model=tr(LEARNERS[self.analysis.learner]),
            before=before,
            after=after,
            n=self.components,
        )
        if self.consistent:
            return sentences(text, tr("No loss can be measured: the fold looks consistent."))
        return sentences(
            text, tr("The fold is not consistent so far: it loses something that tells the classes apart.")
        )

    def summary(self) -> dict[str, Any]:
        before, after = self.scores[-1].tolist()
        return {"components": self.components, "before": before, "after": after, "consistent": self.consistent}

    def tables(self) -> dict[str, Table]:
        before, after = self.scores.T
        return {"curves": [(tr("Rows"), self.sizes), (tr("Before the fold"), before), (tr("After the fold"), after)]}
