"""What one trial of Fold & merge kept."""

from dataclasses import dataclass
from typing import Any

from foldgui.analyses.analysis import FollowUp
from foldgui.analyses.fold_merge import FoldMerge, FoldMergeResult, FoldMergeSettings, Trial
from foldgui.analyses.predicting import headline
from foldgui.analyses.result import Result, Table, dataset_table
from foldgui.base.progress import Progress
from foldgui.base.settings import setting
from foldgui.base.text import mark, sentences
from foldgui.methods.estimates import Estimate


@dataclass(frozen=True, kw_only=True)
class KeptRows(FoldMergeSettings, FollowUp[FoldMergeResult, "KeptRowsResult"]):
    """What one trial kept."""

    name = "kept-rows"

    trial: int | None = setting(
        None,
        mark("Trial"),
        mark("Or click a point of the chart."),
        low=1,
        high=1000,
        slider=(1, 50),
        unset=mark("Smallest"),
        readout=True,
    )

    def basis(self) -> FoldMerge:
        return self.as_kind(FoldMerge, allowed_loss=FoldMerge.allowed_loss)

    def read(self, result: FoldMergeResult, progress: Progress) -> "KeptRowsResult":
        trials = result.trials
        trial = trials[min(self.trial, len(trials)) - 1] if self.trial else result.smallest(self.allowed_loss / 100)
        return KeptRowsResult(analysis=self, notes=result.notes, all_trials=result, trial=trial)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KeptRowsResult(Result):
    analysis: KeptRows
    all_trials: FoldMergeResult
    trial: Trial

    @property
    def performance(self) -> Estimate:
        return self.trial.performance

    def finding(self) -> str:
        return sentences(self.trial.described(), headline(self.performance, self.trial.test))

    def summary(self) -> dict[str, Any]:
        return self.all_trials.summary_of(self.trial)

    def tables(self) -> dict[str, Table]:
        return {"kept": dataset_table(self.trial.kept_rows())}
