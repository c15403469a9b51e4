"""One moment of a run of k-means."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import FollowUp
from foldgui.analyses.kmeans import Assignment, KMeans, KMeansResult, KMeansSettings
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import played_setting
from foldgui.base.progress import Progress
from foldgui.base.text import mark, sentences, tr


@dataclass(frozen=True, kw_only=True)
class KMeansSteps(KMeansSettings, FollowUp[KMeansResult, "KMeansStepResult"]):
    """The search for the best start leaves nothing to watch, so in its place the run starts from random rows."""

    name = "kmeans-steps"

    step: int | None = played_setting(
        mark("Step"), mark("Rows are assigned at odd steps, and centres move at even ones.")
    )

    def basis(self) -> KMeans:
        return self.as_kind(KMeans, init="random" if self.searches else self.init)

    def read(self, result: KMeansResult, progress: Progress) -> "KMeansStepResult":
        last = 2 * len(result.history) - 1
        step = last if self.step is None else min(self.step, last)
        assignment = Assignment.of(result.space.x, result.history[(step - 1) // 2], progress) if step else None
        return KMeansStepResult(
            analysis=self, notes=result.notes, run=result, step=step, last_step=last, assignment=assignment
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KMeansStepResult(Result):
    analysis: KMeansSteps
    run: KMeansResult
    step: int
    last_step: int
    assignment: Assignment | None  # the latest; there is none at step 0

    @property
    def trail(self) -> np.ndarray:
        """(updates so far + 1, k, columns): the centres, from the start."""
        return self.run.history[: self.step // 2 + 1]

    @property
    def labels(self) -> np.ndarray:
        return self.assignment.labels if self.assignment else np.full(len(self.run.rows), -1)

    @property
    def inertia(self) -> float | None:
        """At the latest assignment."""
        return float(self.assignment.nearest.sum()) if self.assignment else None

    def finding(self) -> str:
        if self.step == 0:
            text = tr("The centres are placed. Drag them, or play.")
        elif self.step % 2 == 0:
            text = tr("Update {n}: each centre moves to the mean of its rows.", n=self.step // 2)
        elif self.step < self.last_step:
            text = tr(
                "Assign {n}: each row joins its nearest centre. The sum of squared errors is {sse:.6g}.",
                n=self.step // 2 + 1,
                sse=self.inertia,
            )
        else:
            text = sentences(tr("No row moves any more."), self.run.finding())
        return sentences(text, tr("This run starts from random rows.") if self.analysis.searches else "")

    def summary(self) -> dict[str, Any]:
        return {"step": self.step, "last_step": self.last_step, "inertia": self.inertia}

    def tables(self) -> dict[str, Table]:
        return {"clusters": [*row_columns(self.run.space.data, self.run.rows), (tr("Cluster"), self.labels + 1)]}
