"""What a flat picture of the rows keeps of their space: variance, neighbours and classes."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import in_parallel, row_spans
from foldgui.compute.neighbours.search import nearest, without_self
from foldgui.methods.folds import PcaFold
from foldgui.methods.space import Space

MOST_COMPONENTS = 50  # in which neighbours are sought; later ones are mostly noise, and slow the search
NEIGHBOURS = 10
MOST_ASKED = 5000  # rows whose neighbours are compared; a share is then right to about half a point
FEWEST_ROWS = 3  # with two, each is the other's neighbour in any picture
TIE = 1e-5  # two distances that differ by less than this share are equal, but for float32's rounding


def leading_components(space: Space, progress: Progress = silent) -> np.ndarray:
    """(rows, components) float32, for the space's `all_rows`, in a unit that makes the largest 1."""
    if len(space.all_rows) < FEWEST_ROWS:
        raise Problem("too_few_rows", "A map needs at least {n} rows.", n=FEWEST_ROWS)

    def project() -> np.ndarray:
        quiet = stage(progress, 0, 0)
        fold = PcaFold(components=MOST_COMPONENTS).fit(space.training, quiet)
        scores = np.concatenate([fold.transform(space.x, quiet), fold.transform(space.test_x, quiet)])
        return _in_unit_of_largest(scores).astype(np.float32)

    return space.once(leading_components, project)


def _in_unit_of_largest(x: np.ndarray) -> np.ndarray:
    return x / (np.abs(x).max() or 1)


@dataclass(frozen=True, kw_only=True)
class Kept:
    k: int  # the neighbours of a row that are looked at
    neighbours: float  # the share of those in the picture that are neighbours in the space too
    by_chance: float  # that share, for rows placed at random
    variance: float  # the share that a linear map back from the picture recovers
    same_class: float | None  # the share of neighbours in the picture that are of the row's class
    same_class_before: float | None  # and in the space

    @staticmethod
    def of(space: Space, rows: np.ndarray, positions: np.ndarray, progress: Progress = silent) -> "Kept":
        """Among those row numbers (rows,), drawn at `positions` (rows, axes)."""
        indices = space.indices_of(rows)
        x = leading_components(space, progress)[indices]
        positions = _in_unit_of_largest(positions - positions.mean(axis=0))
        k = max(min(NEIGHBOURS, (len(rows) - 1) // 2), 1)
        asked = np.random.default_rng(0).permutation(len(rows))[:MOST_ASKED]
        in_space, distances = without_self(asked, *nearest(x, x[asked], k + 1, progress=progress))
        in_picture, _ = without_self(asked, *nearest(positions, positions[asked], k + 1, progress=progress))
        # By distance and not by name, so that any of several equally near rows counts.
        is_kept = np.linalg.norm(x[in_picture] - x[asked, None], axis=2) <= distances[:, -1:] * (1 + TIE)
        return Kept(
            k=k,
            neighbours=float(is_kept.mean()),
            by_chance=k / (len(rows) - 1),
            variance=_recovered_variance(space, indices, positions, progress),
            same_class=_same_class(space, rows[asked], rows[in_picture]),
            same_class_before=_same_class(space, rows[asked], rows[in_space]),
        )


def _same_class(space: Space, rows: np.ndarray, neighbours: np.ndarray) -> float | None:
    """Of `neighbours` (rows, k), the share that are of their row's class. None without classes."""
    target = space.data.target
    if target is None or not target.levels:
        return None
    is_known = ~target.gaps[rows, None] & ~target.gaps[neighbours]
    is_same = target.values[rows, None] == target.values[neighbours]
    return float(is_same[is_known].mean()) if is_known.any() else None


def _recovered_variance(space: Space, indices: np.ndarray, positions: np.ndarray, progress: Progress) -> float:
    """The R² of all columns together, regressed on centred `positions` (rows, axes). For PCA it is the usual share."""
    basis, lengths, _ = np.linalg.svd(positions, full_matrices=False)
    basis = basis[:, lengths > TIE * lengths[0]]
    origin = space.vectors(indices[:1])  # any row will do to keep the squares from swamping the spread

    def moments(span: slice) -> tuple[np.ndarray, np.ndarray, float]:
        block = np.subtract(space.vectors(indices[span]), origin, dtype=np.float64)
        return basis[span].T @ block, block.sum(axis=0), float(np.vdot(block, block))

    products, sums, squares = zip(*in_parallel(moments, row_spans((len(indices), space.x.shape[1])), progress))
    total = sum(squares) - np.sum(sum(sums) ** 2) / len(indices)
    return float(min(np.sum(sum(products) ** 2) / total, 1)) if total > 0 else 1.0
