"""Coarse columns, such as counts and ratings: their rows lie on a grid, and many are copies of each other."""

from typing import NamedTuple

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import row_spans
from foldgui.compute.neighbours.embedding import embedding_for
from foldgui.compute.neighbours.search import Distance, nearest
from foldgui.methods.space import Space

SEEN_ROWS = 2000  # a grid shows in a sample, and this one is sorted in milliseconds
PROBES = 101  # columns whose grain is measured; enough for a median


class Grid(NamedTuple):
    steps: np.ndarray  # (columns,) the median gap beside a value that repeats; 0 where most values are new ones
    n_levels: np.ndarray  # (columns,) how many values repeat

    @staticmethod
    def of(x: np.ndarray) -> "Grid":
        """Of `x` (rows, columns)."""
        gaps = np.diff(np.sort(x.T.astype(np.float64, order="C"), axis=1), axis=1)
        is_tie = gaps == 0
        padded = np.pad(is_tie, ((0, 0), (1, 1)))
        is_step = ~is_tie & (padded[:, :-2] | padded[:, 2:])
        n_steps = is_step.sum(axis=1)
        is_coarse = (n_steps > 0) & (2 * is_tie.sum(axis=1) >= gaps.shape[1])
        ordered = np.sort(np.where(is_step, gaps, np.inf)[is_coarse], axis=1)
        steps = np.zeros(x.shape[1])
        steps[is_coarse] = ordered[np.arange(len(ordered)), (n_steps[is_coarse] - 1) // 2]
        return Grid(steps, (is_tie & ~padded[:, :-2]).sum(axis=1))


def off_the_grid(space: Space, indices: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Some training rows, (indices, columns), with each coarse value moved at random by up to half a step."""
    x = space.unfolded.x[indices].astype(np.float64)
    for span in row_spans(x.T.shape):
        block = x[:, span]
        block += Grid.of(block).steps * rng.uniform(-0.5, 0.5, block.shape)
    return _folded(space, x)


def grain(space: Space, distance: Distance) -> float:
    """A distance that the grid alone may put between ordinary rows; 0 unless half the columns are coarse.

    In one column it is the geometric mean of a step and the range: 1.4 steps for yes or no, 2.2 for five ratings,
    and more for counts, whose tails skip values. The median over the columns that vary is multiplied by the share of
    them that are coarse, as the others fill the grid's gaps.
    """
    x = space.unfolded.x
    rng = np.random.default_rng(0)
    columns = rng.permutation(x.shape[1])[:PROBES]
    seen = x[np.ix_(rng.choice(len(x), min(len(x), SEEN_ROWS), replace=False), columns)]
    varies = (seen != seen[0]).any(axis=0)
    grid = Grid.of(seen[:, varies])
    if not grid.steps.any():
        return 0.0
    before = x[rng.integers(len(x), size=len(grid.steps))].astype(np.float64)
    after = before.copy()
    after[np.arange(len(after)), columns[varies]] += grid.steps * np.sqrt(np.maximum(grid.n_levels, 2))
    embedding = embedding_for(distance.metric, space.x)
    moves = embedding.of_rows(_folded(space, after)) - embedding.of_rows(_folded(space, before))
    unit = float(np.abs(moves).max()) or 1.0  # keeps high powers finite
    lengths = unit * np.linalg.norm(moves / unit, distance.power, axis=1)
    return float(np.median(embedding.original_distances(lengths)) * np.mean(grid.steps > 0))


def _folded(space: Space, x: np.ndarray) -> np.ndarray:
    """Rows of the unfolded space, (rows, its columns), in `space`."""
    return space.transform.transform(_folded(space.parent, x)) if space.fold and space.parent else x


def distances_past_copies(
    x: np.ndarray, has_copy: np.ndarray, asked: np.ndarray, distance: Distance, progress: Progress
) -> np.ndarray:
    """(asked,): from some rows of `x` (rows, columns) to the nearest row that is no copy of them, or 0 if none is.

    `has_copy` (rows,) marks the rows that occur more than once, and `asked` holds the indices of some of those.
    """
    embedding = embedding_for(distance.metric, x)
    embedded = embedding.of_rows(x)
    copies = np.ascontiguousarray(embedded[has_copy] + 0)  # adding 0 turns -0.0 into 0.0
    as_bytes = copies.view(f"V{copies.itemsize * copies.shape[1]}").ravel()
    _, first, kinds = np.unique(as_bytes, return_index=True, return_inverse=True)
    distinct = np.concatenate([copies[first], embedded[~has_copy]])
    if len(distinct) < 2:
        return np.zeros(len(asked))
    asked_kinds, inverse = np.unique(kinds[np.cumsum(has_copy)[asked] - 1], return_inverse=True)
    plain = Distance("minkowski", distance.power, distance.device)
    _, found = nearest(distinct, distinct[asked_kinds], 2, plain, progress)
    return embedding.original_distances(found[inverse, 1])
