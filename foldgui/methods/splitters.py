"""Splitters: which rows a model is fitted on, and which it is judged by. Groups of rows always stay together."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent
from foldgui.data.dataset import Dataset
from foldgui.data.matrix import LOW_RULES
from foldgui.methods.space import Space, space_of
from foldgui.methods.split_notes import related_notes
from foldgui.methods.wrong_labels import most_doubtful

DEFAULT_PARTS = 5
FEWEST_FAIR_ROWS = 10  # among test rows that are otherwise given away; validation says more than fewer would


@dataclass(frozen=True, eq=False)
class Part:
    data: Dataset  # whose test rows are to be predicted from its training rows
    indices: np.ndarray  # of those test rows in `Splits.rows`


@dataclass(frozen=True, eq=False)
class Splits:
    space: Space  # that was split
    rows: np.ndarray  # the numbers of the rows that get a prediction
    parts: Sequence[Part]

    @property
    def fewest_fitted(self) -> int:
        """The training rows of the smallest part."""
        return min(int(np.sum(~part.data.left_out & ~part.data.test)) for part in self.parts)


class Splitter(ABC):
    @abstractmethod
    def split(self, space: Space, progress: Progress = silent) -> Splits: ...


@dataclass(frozen=True, eq=False)
class OnTestRowsFrom(Splitter):
    """Fitted on these training rows: all of them, or a few for a learning curve."""

    rows: np.ndarray

    def split(self, space: Space, progress: Progress = silent) -> Splits:
        data = with_only(space.data, self.rows, space.test_rows)
        return Splits(space, space.test_rows, [Part(data, np.arange(len(space.test_rows)))])


@dataclass(frozen=True)
class CrossValidation(Splitter):
    """Of the training rows, with the same share of every class in each part."""

    n_parts: int = DEFAULT_PARTS
    seed: int = 0

    def split(self, space: Space, progress: Progress = silent) -> Splits:
        space.data.require_real_rows()
        return Splits(space, space.table.validated_rows, space.once(self, lambda: self._parts(space, progress)))

    def _parts(self, space: Space, progress: Progress) -> list[Part]:
        rows = space.table.validated_rows
        numbers = space.table.groups.part_numbers(self.n_parts, self.seed)
        require_held_out(numbers.any())
        parts = []
        for number in range(numbers.max() + 1):
            is_held = numbers == number
            fitted = cleaned(space, rows[space.table.groups.apart_from(is_held)], progress)
            data = with_only(space.data, fitted, rows[is_held])
            parts.append(Part(data, np.flatnonzero(is_held)))
        return parts


def cleaned(space: Space, rows: np.ndarray, progress: Progress) -> np.ndarray:
    """Of some training rows, those to fit on. Wrong labels are sought anew, or held-out rows would have a say."""
    data = space.data
    rows = rows[~np.isin(rows, data.odd_rows)]
    if not data.doubted_rows:
        return rows
    share = len(data.doubted_rows) / (len(data.doubted_rows) + len(space.rows))
    own = space_of(with_only(data, rows, rows[:0]), space.unfolded.steps, progress, needs_target=True)
    return np.delete(rows, most_doubtful(own.training, share, progress))


def with_only(data: Dataset, training_rows: np.ndarray, test_rows: np.ndarray) -> Dataset:
    """Just these rows take part, and every one does: which rows gaps cost was settled on the whole table."""
    test = np.zeros(len(data), bool)
    test[test_rows] = True
    left_out = ~test
    left_out[training_rows] = False
    gap_rule = data.gap_rule if data.gap_rule in LOW_RULES else "fill"
    return replace(data, test=test, left_out=left_out, gap_rule=gap_rule, odd_rows=(), doubted_rows=())


def has_fair_test_rows(data: Dataset, test_rows: np.ndarray) -> bool:
    """Whether enough of them are unrelated to the training rows to judge by."""
    n_fair = np.count_nonzero(~np.isin(test_rows, np.concatenate(data.related_test_rows)))
    return bool(n_fair >= FEWEST_FAIR_ROWS or n_fair == len(test_rows) > 0)


def with_test_rows(data: Dataset, seed: int, share: float = 0.25) -> tuple[Dataset, Notes]:
    """For analyses that need real rows to judge by: the data's own fair test rows, or else a seeded share."""
    test_rows = np.flatnonzero(data.test & ~data.left_out)
    if len(test_rows):
        related = np.concatenate(data.related_test_rows)
        notes = related_notes(data)
        if has_fair_test_rows(data, test_rows):
            return data.leaving_out(related) if len(related) else data, notes
        data = data.leaving_out(test_rows)
    else:
        notes = ()
    data = data.with_split(share, seed)
    require_held_out(data.test.any())
    return data, (*notes, Problem("held_out", "{n:,} {n:row|rows} held out for testing.", n=int(data.test.sum())))


def require_held_out(condition: object) -> None:
    if not condition:
        raise Problem("too_few_rows", "There are too few rows to hold some out.")
