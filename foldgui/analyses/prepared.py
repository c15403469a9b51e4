"""The rows before and after their preparation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import OnData
from foldgui.base.progress import Progress
from foldgui.base.text import tr
from foldgui.data.dataset import Dataset
from foldgui.methods.space import Space


@dataclass(frozen=True, kw_only=True)
class Prepared(OnData, Analysis["PreparedResult"]):
    name = family = "prepared"

    def compute(self, data: Dataset, progress: Progress) -> "PreparedResult":
        space = self.space(data, progress)
        return PreparedResult(analysis=self, notes=space.notes, space=space)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PreparedResult(Result):
    analysis: Prepared
    space: Space

    @property
    def rows(self) -> np.ndarray:
        return self.space.rows

    @property
    def values(self) -> np.ndarray:
        """(training rows, features) after the steps, and before the scaling."""
        return self.space.filled.x

    @property
    def scaled(self) -> np.ndarray:
        return self.space.x

    def raw(self, indices: np.ndarray) -> np.ndarray:
        """Some training rows before the steps, with NaN for gaps."""
        return self.space.table.unprepared(self.space.data.taken(self.rows[indices]))

    def finding(self) -> str:
        n_steps = len(self.space.data.preprocessing)
        if not n_steps:
            return tr("There are no steps yet. Those that you add hold for every panel, and for rows to predict.")
        return tr("Every panel, and every row to predict, goes through {n} {n:step|steps}.", n=n_steps)

    def summary(self) -> dict[str, Any]:
        return {
            "steps": [step.described_for_scripts() for step in self.space.data.preprocessing],
            "rows": len(self.rows),
        }

    def tables(self) -> dict[str, Table]:
        filled = self.space.filled
        values = np.concatenate([filled.x, filled.test_x])
        return {"prepared": [*row_columns(filled.data, filled.all_rows), *zip(filled.names, values.T)]}
