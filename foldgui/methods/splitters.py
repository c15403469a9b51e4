"""Splitters: which rows a model is fitted on, and which it is judged by. Groups of rows always stay together."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldgui.base.problem import Notes, Problem
from foldgui.data.dataset import Dataset
from foldgui.methods.space import Space

DEFAULT_PARTS = 5


@dataclass(frozen=True, eq=False)
class Part:
    data: Dataset  # whose test rows are to be predicted from its training rows
    indices: np.ndarray  # of those test rows in `Splits.rows`


@dataclass(frozen=True, eq=False)
class Splits:
    space: Space  # that was split
    rows: np.ndarray  # the numbers of the rows that get a prediction
    parts: Sequence[Part]


class Splitter(ABC):
    @abstractmethod
    def split(self, space: Space) -> Splits: ...


@dataclass(frozen=True, eq=False)
class OnTestRowsFrom(Splitter):
    """Fitted on these training rows: all of them, or a few for a learning curve."""

    rows: np.ndarray

    def split(self, space: Space) -> Splits:
        data = with_only(space.data, self.rows, space.test_rows)
        return Splits(space, space.test_rows, [Part(data, np.arange(len(space.test_rows)))])


@dataclass(frozen=True)
class CrossValidation(Splitter):
    """Of the training rows, with the same share of every class in each part."""

    n_parts: int = DEFAULT_PARTS
    seed: int = 0

    def part_numbers(self, space: Space) -> np.ndarray:
        return space.table.groups.part_numbers(self.n_parts, self.seed)

    def split(self, space: Space) -> Splits:
        numbers = self.part_numbers(space)
        parts = []
        for number in range(numbers.max() + 1):
            is_held = numbers == number
            data = with_only(space.data, space.rows[~is_held], space.rows[is_held])
            parts.append(Part(data, np.flatnonzero(is_held)))
        return Splits(space, space.rows, parts)


def with_only(data: Dataset, training_rows: np.ndarray, test_rows: np.ndarray) -> Dataset:
    """Just these rows take part, and every one does: which rows gaps cost was settled on the whole table."""
    test = np.zeros(len(data), bool)
    test[test_rows] = True
    left_out = ~test
    left_out[training_rows] = False
    return replace(data, test=test, left_out=left_out, gap_rule="fill")


def with_test_rows(data: Dataset, seed: int, share: float = 0.25) -> tuple[Dataset, Notes]:
    """For analyses that need real rows to judge by: the data's own test rows, or else a seeded share."""
    if (data.test & ~data.left_out).any():
        return data, ()
    data = data.with_split(share, seed)
    require_held_out(data.test.any())
    return data, (Problem("held_out", "{n:,} {n:row|rows} held out for testing.", n=int(data.test.sum())),)


def require_held_out(condition: object) -> None:
    if not condition:
        raise Problem("too_few_rows", "There are too few rows to hold some out.")
