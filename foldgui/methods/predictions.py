"""What some candidates predicted for held-out rows. Every score, curve and confusion matrix is a function of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldgui.methods.space import Space

MOST_KEPT = 2**25  # predicted numbers that are kept for pictures; the sums count every row


@dataclass(frozen=True, eq=False, kw_only=True)
class Predictions:
    """It grows block by block, so that a curve can be drawn while the work goes on."""

    space: Space  # whose rows they are
    rows: np.ndarray  # the numbers of all the rows to come
    truth: np.ndarray  # (rows,) class codes or numbers
    n_classes: int  # 0 for a numeric target
    is_test: bool  # whether they are test rows, and not training rows in validation
    predicted: np.ndarray  # (the first rows, candidates); all stages share it, and it fills as blocks arrive
    n_done: np.ndarray  # (classes,) rows so far; for a numeric target, (1,)
    n_right: np.ndarray  # (classes, candidates)
    # For a numeric target, (candidates,): the sums of the squared errors, over its variance, and of their squares.
    errors: np.ndarray
    error_squares: np.ndarray
    deviation: float  # of a numeric target over all the rows; 1 if it has none

    @staticmethod
    def empty(space: Space, rows: np.ndarray, n_candidates: int = 1, keep: bool = True) -> "Predictions":
        """For `rows` of the space's table. Without `keep` there are only the sums."""
        truth = space.truth(rows)
        n_classes = space.training.n_classes
        n_kept = len(rows) if n_classes else min(len(rows), MOST_KEPT // n_candidates)
        dtype = np.min_scalar_type(n_classes) if n_classes else np.float64
        return Predictions(
            space=space,
            rows=rows,
            truth=truth,
            n_classes=n_classes,
            is_test=bool(space.data.test[rows[:1]].any()),
            predicted=np.zeros((n_kept if keep else 0, n_candidates), dtype),
            n_done=np.zeros(n_classes or 1),
            n_right=np.zeros((n_classes, n_candidates)),
            errors=np.zeros(n_candidates),
            error_squares=np.zeros(n_candidates),
            deviation=1.0 if n_classes else float(truth.std()) or 1.0,
        )

    @staticmethod
    def of(space: Space, rows: np.ndarray, predicted: np.ndarray) -> "Predictions":
        """Of one candidate, all at once. `predicted` is (rows,)."""
        return Predictions.empty(space, rows).plus(np.arange(len(rows)), predicted[:, None])

    @staticmethod
    def side_by_side(each: Sequence["Predictions"]) -> "Predictions":
        """The candidates of several that are complete, and are of the same rows."""
        n_kept = min(len(one.predicted) for one in each)
        return replace(
            each[0],
            predicted=np.concatenate([one.predicted[:n_kept] for one in each], axis=1),
            n_right=np.concatenate([one.n_right for one in each], axis=1),
            errors=np.concatenate([one.errors for one in each]),
            error_squares=np.concatenate([one.error_squares for one in each]),
        )

    def of_candidate(self, candidate: int) -> "Predictions":
        return replace(
            self,
            predicted=self.predicted[:, [candidate]],
            n_right=self.n_right[:, [candidate]],
            errors=self.errors[[candidate]],
            error_squares=self.error_squares[[candidate]],
        )

    def without_related(self, candidate: int = 0) -> "Predictions":
        """Of one candidate, on the test rows that no training row gives away."""
        related = np.concatenate(self.space.data.related_test_rows)
        if not len(related):
            return self.of_candidate(candidate)
        is_fair = ~np.isin(self.kept_rows, related)
        return Predictions.of(self.space, self.kept_rows[is_fair], self.predicted[is_fair, candidate])

    @property
    def is_complete(self) -> bool:
        return self.n_rows == len(self.rows) and len(self.predicted) > 0

    @property
    def is_grouped(self) -> bool:
        table = self.space.table
        return not (table.test_groups if self.is_test else table.groups).are_single_rows

    @cached_property
    def units(self) -> np.ndarray:
        """(rows,) equal for the rows that belong together."""
        table = self.space.table
        rows, groups = (table.test_rows, table.test_groups) if self.is_test else (table.validated_rows, table.groups)
        return groups.of_rows[np.searchsorted(rows, self.rows)]

    @property
    def n_rows(self) -> int:
        """So far."""
        return int(self.n_done.sum())

    @property
    def kept_rows(self) -> np.ndarray:
        """The row numbers of `predicted`."""
        return self.rows[: len(self.predicted)]

    def plus(self, indices: np.ndarray, predicted: np.ndarray) -> "Predictions":
        """With the rows at `indices` done. `predicted` is (indices, candidates)."""
        is_kept = indices < len(self.predicted)
        self.predicted[indices[is_kept]] = predicted if is_kept.all() else predicted[is_kept]
        truth = self.truth[indices]
        if not self.n_classes:
            errors = ((predicted - truth[:, None]) / self.deviation) ** 2
            return replace(
                self,
                n_done=self.n_done + len(indices),
                errors=self.errors + errors.sum(axis=0),
                error_squares=self.error_squares + (errors**2).sum(axis=0),
            )
        n_done = np.bincount(truth, minlength=self.n_classes)
        n_right = self.n_right.copy()
        is_right = predicted == truth[:, None]
        for code in np.flatnonzero(n_done):
            n_right[code] += is_right[truth == code].view(np.uint8).sum(axis=0, dtype=np.int32)
        return replace(self, n_done=self.n_done + n_done, n_right=n_right)
