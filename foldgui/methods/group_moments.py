"""The count, mean and central moments of every column within each group of rows. NaN is no observation."""

from dataclasses import dataclass

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.base.threads import in_parallel, row_spans, spans

BLOCK_COLUMNS = 2048  # so that a block of a wide table has many rows, and its sums stay small beside it
ROUNDING = 1e-24  # a variance below this share of the column's squared range is what rounding leaves of 0


@dataclass(frozen=True, eq=False)
class Moments:
    """Each column is measured from its least value in units of its range, so that no power of it overflows."""

    counts: np.ndarray  # (groups, columns), as are the next three
    means: np.ndarray  # 0 where the count is
    squares: np.ndarray  # the sums of squared deviations from those
    cubes: np.ndarray
    origin: np.ndarray  # (columns,)
    unit: np.ndarray

    @property
    def means_in_units(self) -> np.ndarray:
        return np.where(self.counts > 0, self.origin + self.means * self.unit, np.nan)


def group_sums(x: np.ndarray, codes: np.ndarray, n_groups: int) -> np.ndarray:
    """From `x` (rows, columns) and each row's group (rows,) to (groups, columns)."""
    from scipy.sparse import csc_array

    members = csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)), shape=(n_groups, len(codes)))
    return np.asarray(members @ x)


def group_means(x: np.ndarray, codes: np.ndarray, n_groups: int) -> np.ndarray:
    """(groups, columns), with NaN where a group has no value."""
    is_present = ~np.isnan(x)
    if is_present.all():
        counts = np.bincount(codes, minlength=n_groups)[:, None]
    else:
        counts = group_sums(is_present, codes, n_groups)
        x = np.where(is_present, x, 0)
    return group_sums(x, codes, n_groups) / np.where(counts > 0, counts, np.nan)


def moments_of(x: np.ndarray, codes: np.ndarray, n_groups: int, progress: Progress = silent) -> Moments:
    """`x` is (rows, columns), and `codes` (rows,) has each row's group from 0."""
    origin = np.nan_to_num(np.fmin.reduce(x, axis=0).astype(np.float64))
    unit = np.fmax.reduce(x, axis=0) - origin
    unit = np.where(unit > 0, unit, 1)
    counts, means, squares, cubes = np.zeros((4, n_groups, x.shape[1]))
    blocks = [
        (rows, columns)
        for columns in spans(x.shape[1], BLOCK_COLUMNS)
        for rows in row_spans((len(x), min(x.shape[1], BLOCK_COLUMNS)))
    ]

    def measured(rows: slice, columns: slice) -> np.ndarray:
        values = np.subtract(x[rows, columns], origin[columns], order="C")
        values /= unit[columns]
        return values

    def totals(block: tuple[slice, slice]) -> tuple[np.ndarray, np.ndarray]:
        values = measured(*block)
        own = codes[block[0]]
        is_gap = np.isnan(values)
        present = np.bincount(own, minlength=n_groups)[:, None]
        if is_gap.any():
            values[is_gap] = 0
            present = present - group_sums(is_gap, own, n_groups)
        return present, group_sums(values, own, n_groups)

    def powers(block: tuple[slice, slice]) -> tuple[np.ndarray, np.ndarray]:
        own = codes[block[0]]
        deviations = measured(*block)
        deviations -= means[own, block[1]]
        deviations[np.isnan(deviations)] = 0
        squared = deviations * deviations
        deviations *= squared
        return group_sums(squared, own, n_groups), group_sums(deviations, own, n_groups)

    for (count, total), (_, columns) in zip(in_parallel(totals, blocks, stage(progress, 0, 0.4)), blocks):
        counts[:, columns] += count
        means[:, columns] += total
    means /= np.maximum(counts, 1)
    for (second, third), (_, columns) in zip(in_parallel(powers, blocks, stage(progress, 0.4, 1)), blocks):
        squares[:, columns] += second
        cubes[:, columns] += third
    squares[squares < ROUNDING * counts] = 0
    return Moments(counts, means, squares, cubes, origin, unit)


def nearest_to_means(x: np.ndarray, codes: np.ndarray, n_groups: int, most: int) -> list[np.ndarray]:
    """For each group, the indices in `x` (rows, columns) of the `most` rows nearest to its mean, nearest first."""
    blocks = row_spans(x.shape)
    sizes = np.bincount(codes, minlength=n_groups)
    means = sum(group_sums(x[span], codes[span], n_groups) for span in blocks) / np.maximum(sizes, 1)[:, None]
    distances = np.concatenate([np.square(x[span] - means[codes[span]]).sum(axis=1) for span in blocks])
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
    return [rows[np.argsort(distances[rows], kind="stable")[:most]] for rows in members]
