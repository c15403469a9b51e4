"""Is a fold consistent? As the rows grow, does a model after it catch up with one before it?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import OnData, WithLearner, fold_step
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import brief, mark, sentences, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.estimates import Estimate, Interval, Loss, wilson
from foldgui.methods.folds import FOLDS, Fold
from foldgui.methods.learners import LEARNERS
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space, space_of
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import OnTestRowsFrom, require_held_out, with_test_rows
from foldgui.methods.validation import class_notes, evaluate

N_SIZES = 7
FEWEST_ROWS = 10  # at the start of the curve
MOST_DRAWS = 10  # of each size
CELLS_FOR_DRAWS = 3e7  # that the draws of one size may take in all
NEGLIGIBLE = 0.005  # a loss of accuracy that does not count, however sure it is
MOST_HIDDEN = 0.05  # the largest loss that a pass may leave possible; ruling it out takes some 60 test rows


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
        components = self.components or max(Fold.sizes_to_try(space.training), default=1)
        fold = fold_step(self.kind, components, data)
        least = min(max(FEWEST_ROWS, components + 1), n_rows)
        sizes = np.unique(np.geomspace(least, n_rows, N_SIZES).round().astype(int))
        rng = np.random.default_rng(self.seed)
        right = []
        for done, size in enumerate(sizes):
            here = stage(progress, done / len(sizes), (done + 1) / len(sizes))
            affordable = CELLS_FOR_DRAWS / (space.test_x.size + size * space.x.shape[1])
            n_draws = 1 if size == n_rows else int(np.clip(affordable, 1, MOST_DRAWS))
            draws = [self._sides(space, rng.permutation(space.rows)[:size], fold, here) for _ in range(n_draws)]
            right.append(np.mean([[side.predicted[:, 0] == side.truth for side in draw] for draw in draws], axis=0))
            result = ConsistencyResult(
                analysis=self,
                notes=(*space.notes, *split_notes(space), *notes),
                components=components,
                sizes=sizes[: done + 1],
                right=np.array(right),
                before=draws[-1][0],
                after=draws[-1][1],
            )
            progress((done + 1) / len(sizes), result)
        return result

    def _sides(self, space: Space, rows: np.ndarray, fold: Fold, progress: Progress) -> list[Predictions]:
        """What a model of `rows` makes of the test rows, before and after the fold."""
        splits = OnTestRowsFrom(rows).split(space)
        learner = self.learner_with(k=round(len(rows) ** 0.25))
        before = space_of(splits.parts[0].data, space.steps, progress, needs_target=True)  # held, to serve both sides
        return [evaluate(steps, learner, splits, progress) for steps in (before.steps, (*before.steps, fold))]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConsistencyResult(Result):
    analysis: Consistency
    components: int
    sizes: np.ndarray  # training rows
    right: np.ndarray  # (sizes, before or after the fold, test rows): the share of draws that got each row right
    before: Predictions  # of the last draw
    after: Predictions

    @property
    def scores(self) -> np.ndarray:
        """(sizes, before or after)"""
        return self.right.mean(axis=2)

    @property
    def intervals(self) -> Interval:
        """Around `scores`."""
        return wilson(self.scores, len(np.unique(self.before.units)))

    @property
    def performance(self) -> Estimate:
        """After the fold, at the most rows."""
        return Estimate.of(self.after, balanced=self.after.space.is_imbalanced)

    @property
    def loss(self) -> Loss:
        return Loss.of(self.before, self.after, self.after.space.is_imbalanced)

    @property
    def consistent(self) -> bool | None:
        """False if the fold loses measurably, True if a large loss is ruled out, and None if the rows are too few."""
        loss = self.loss
        if loss.low > 0 and loss.value > NEGLIGIBLE:
            return False
        return True if loss.high <= MOST_HIDDEN else None

    def finding(self) -> str:
        after = self.performance
        text = tr(
            "{measure} for {target} from {rows:,} rows: {model} gets {before:.1%} before the fold, "
            "and {after:.1%} after a fold to {n}; guessing gets {baseline:.1%}.",
            measure=after.measure,
            target=brief(self.after.space.target.name),
            rows=self.sizes[-1],
            model=tr(LEARNERS[self.analysis.learner]),
            before=after.value + self.loss.value,
            after=after.value,
            n=self.components,
            baseline=after.baseline,
        )
        verdicts = {
            True: mark("The fold looks consistent: it loses at most {points:.1f} points."),
            False: mark("The fold is not consistent so far: it loses something that tells the classes apart."),
            None: mark("There are too few rows to tell: the fold may lose up to {points:.0f} points."),
        }
        return sentences(text, tr(verdicts[self.consistent], points=100 * max(self.loss.high, 0)))

    def summary(self) -> dict[str, Any]:
        before, after = self.scores[-1].tolist()
        return {
            "performance": self.performance.summary(),
            "components": self.components,
            "before": before,
            "after": after,
            "consistent": self.consistent,
        }

    def tables(self) -> dict[str, Table]:
        before, after = self.scores.T
        return {"curves": [(tr("Rows"), self.sizes), (tr("Before the fold"), before), (tr("After the fold"), after)]}
