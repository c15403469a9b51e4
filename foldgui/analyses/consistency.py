"""Is a fold consistent? As the rows grow, does a model after it catch up with one before it?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.fold_merge import fold_sizes
from foldgui.analyses.result import Result, Table
from foldgui.analyses.scoring import Z, class_notes, knn_predictions
from foldgui.analyses.space import FOLD_KINDS, OnData, with_test_rows
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import serial_blas
from foldgui.data.dataset import Dataset

STEPS = 7


@dataclass(frozen=True, kw_only=True)
class Consistency(OnData):
    """Learning curves of KNN, whose K grows as the fourth root of the rows so that it is consistent itself."""

    components: int | None = setting(
        None, mark("Components"), mark("How many components to keep."), low=1, high=1000, slider=(1, 50)
    )
    kind: str = setting("pca", mark("Kind of fold"), mark("The fold that is put to the test."), choices=FOLD_KINDS)
    seed: int = seed_setting()

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "ConsistencyResult":
        """A partial result follows each number of rows. Scaling and fold are fitted anew on each draw."""
        data, notes = with_test_rows(data, self.seed)
        whole = self.space(data, stage(progress, 0, 0), needs_target=True)
        class_notes(whole)
        if not len(whole.test_x):
            raise Problem("too_few_rows", "There are too few rows to hold some out.")
        rows, rng = len(whole.x), np.random.default_rng(self.seed)
        components = self.components or max(fold_sizes(whole), default=1)
        sizes = np.unique(np.geomspace(min(max(10, components + 1), rows), rows, STEPS).round().astype(int))
        truth = whole.target.values[whole.test_rows]
        result = ConsistencyResult((*whole.notes, *notes), components, sizes[:0], np.zeros((0, 2, len(truth))))
        for done, size in enumerate(sizes):
            here = stage(progress, done / len(sizes), (done + 1) / len(sizes))
            draws = 1 if size == rows else int(np.clip(3e7 / (whole.test_x.size + size * whole.x.shape[1]), 1, 10))
            right = np.zeros((1, 2, len(truth)))
            for _ in range(draws):
                out = np.ones(len(data), bool)
                out[whole.test_rows] = out[rng.permutation(whole.rows)[:size]] = False
                before = self.space(replace(data, left_out=out, gap_rule="fill"), here, needs_target=True)
                y = whole.target.values[before.rows]
                for side, space in enumerate((before, before.folded(components, self.kind, progress=here))):
                    right[0, side] += knn_predictions(space.x, y, space.test_x, round(size**0.25), here) == truth
            result = replace(result, sizes=sizes[: done + 1], right=np.concatenate([result.right, right / draws]))
            progress((done + 1) / len(sizes), result)
        return result


@dataclass(frozen=True, eq=False, repr=False)
class ConsistencyResult(Result):
    components: int
    sizes: np.ndarray  # training rows
    right: np.ndarray  # (sizes, before or after the fold, test rows): the share of draws that got each row right

    @property
    def scores(self) -> np.ndarray:
        """(sizes, before or after)"""
        return self.right.mean(axis=2)

    @property
    def gap(self) -> tuple[float, float]:
        """The accuracy lost to the fold at the most rows, and half its interval, paired by test row."""
        lost = self.right[-1, 0] - self.right[-1, 1]
        return float(lost.mean()), float(Z * lost.std() / np.sqrt(len(lost)))

    @property
    def consistent(self) -> bool:
        """Unless the fold loses measurably, and by more than half a point."""
        gap, half = self.gap
        return gap <= max(half, 0.005)

    def finding(self) -> str:
        before, after = self.scores[-1]
        text = tr(
            "From {rows:,} rows KNN gets {before:.1%} before the fold and {after:.1%} after a fold to {n}.",
            rows=self.sizes[-1],
            before=before,
            after=after,
            n=self.components,
        )
        if self.consistent:
            return f"{text} {tr('No loss can be measured: the fold looks consistent.')}"
        return f"{text} {tr('The fold is not consistent so far: it loses something that tells the classes apart.')}"

    def summary(self) -> dict[str, Any]:
        before, after = self.scores[-1].tolist()
        return {"components": self.components, "before": before, "after": after, "consistent": self.consistent}

    def tables(self) -> dict[str, Table]:
        before, after = self.scores.T
        return {"curves": [(tr("Rows"), self.sizes), (tr("Before the fold"), before), (tr("After the fold"), after)]}
