"""Makes drawn rows into rows that the table could hold, and counts those that match real ones.

`members` are the indices of each class's rows. A drawn row is of the same class as the training row of its index.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldgui.base.threads import for_each, row_spans
from foldgui.data.dataset import Dataset
from foldgui.data.matrix import TableMatrix, n_encoded

FEW_VALUES = 12  # enough for ratings from 0 to 10, and for months
MOST_DECIMALS = 6  # a column with more is taken to be unrounded
FEWEST_FOR_STEP = 10  # distinct values; fewer may all be even, say, by chance
GLANCE = 200  # rows that settle most columns, which spares a pass over all


def is_few_valued(values: np.ndarray) -> bool:
    """Whether `values` (rows,) are only 0 and 1, or a few that repeat."""
    if len(set(values[: FEW_VALUES + 1].tolist())) > FEW_VALUES:  # settles an unrounded column in a microsecond
        return False
    if len(np.unique(values[:GLANCE])) > FEW_VALUES:
        return False
    distinct = np.unique(values)
    return len(distinct) <= min(FEW_VALUES, len(values) / 2) or set(distinct) <= {0, 1}


def valid_features(table: TableMatrix, drawn: np.ndarray, members: Sequence[np.ndarray]) -> Dataset:
    """A table of the features `drawn` (training rows, columns), which are in the units of `table.x` and are used up."""
    features = table.data.features
    if _is_images(table):
        return table.as_dataset("", _pixels(drawn, table.x), None)
    is_logged = any(feature.log_shift is not None for feature in features)
    decoded = table.as_dataset("", drawn, None) if is_logged else None
    logged = []
    start = 0
    for feature in features:
        real = feature.values[table.rows]
        stop = start + n_encoded([feature])
        if feature.kind != "number":
            drawn[:, start:stop] = _indicators(drawn[:, start:stop], real, members)
        elif decoded is None or feature.log_shift is None:
            drawn[:, start] = valid_numbers(drawn[:, start], real, members)
        else:  # set afterwards, as a whole number does not come back whole from its logarithm
            values = valid_numbers(decoded.column(feature.name).values, real, members)
            logged.append(replace(feature, block=values[:, None], slot=0))
        start = stop
    made = table.as_dataset("", drawn, None)
    return made.with_columns(logged) if logged else made


def valid_numbers(drawn: np.ndarray, real: np.ndarray, members: Sequence[np.ndarray]) -> np.ndarray:
    """`drawn` as values that the column `real` could hold. Both are (rows,), and `real` may have gaps."""
    is_present = np.isfinite(real)
    present = real[is_present]
    if not len(present):
        return drawn

    def real_in(rows: np.ndarray) -> np.ndarray:
        return real[rows[is_present[rows]]] if is_present[rows].any() else present

    if is_few_valued(present):
        values = np.empty(len(drawn))
        for rows in members:
            values[rows[np.argsort(drawn[rows])]] = _sorted_sample(real_in(rows), len(rows))
        return values
    if present.min() < 0:
        return _rounded_like(drawn, present)
    # Negatives are mirrored: clipping would pile them up at 0. The lowest become 0 only as often as real values are.
    values = _rounded_like(np.abs(drawn), present)
    values[values == 0] = present[present > 0].min()
    if present.min() == 0:
        for rows in members:
            n_zeros = round(np.mean(real_in(rows) == 0) * len(rows))
            values[rows[np.argsort(drawn[rows])[:n_zeros]]] = 0
    return values


def n_shares(table: TableMatrix) -> int:
    """How many shares of values and of zeros `valid_features` must know for each class."""
    if _is_images(table):
        return 0
    return sum(
        n_shares_in(feature.values[table.rows]) if feature.kind == "number" else max(len(feature.levels) - 1, 0)
        for feature in table.data.features
    )


def n_shares_in(real: np.ndarray) -> int:
    """The same for `valid_numbers` on one column, (rows,)."""
    present = real[np.isfinite(real)]
    if not len(present):
        return 0
    return len(np.unique(present)) - 1 if is_few_valued(present) else int(present.min() == 0)


def n_copies(made: np.ndarray, made_y: np.ndarray | None, real: np.ndarray, real_y: np.ndarray | None) -> int:
    """How many rows of `made` (rows, columns) equal a row of `real`, in their targets (rows,) too."""
    dtype = real.dtype if real.dtype.kind == "f" else np.result_type(made, real)
    if not np.isin(made[:, 0].astype(dtype), real[:, 0].astype(dtype)).any():  # which settles unrounded tables
        return 0

    def hashes(x: np.ndarray, y: np.ndarray | None) -> list[int]:
        found: list[int] = []
        for span in row_spans(x.shape):
            block = np.ascontiguousarray(x[span], dtype) + dtype.type(0)  # the sum turns -0 into 0
            cells = block.view(f"V{block.shape[1] * block.itemsize}").ravel().tolist()
            found += map(hash, cells if y is None else zip(cells, y[span].tolist()))
        return found

    return sum(map(set(hashes(real, real_y)).__contains__, hashes(made, made_y)))


def _is_images(table: TableMatrix) -> bool:
    """Whether the features are plain pixels, and nothing else."""
    features = table.data.features
    are_alike = all(one.block is features[0].block and one.log_shift is None for one in features)
    return table.data.image_shape is not None and features[0].kind == "number" and are_alike


def _sorted_sample(real: np.ndarray, size: int) -> np.ndarray:
    """So many of `real` (rows,), rising, each value in its share."""
    return np.sort(real)[((np.arange(size) + 0.5) * len(real) / size).astype(int)]


def _indicators(drawn: np.ndarray, codes: np.ndarray, members: Sequence[np.ndarray]) -> np.ndarray:
    """One-hot rows from `drawn` (rows, levels), with each level as often in a class as it is in `codes` (rows,).

    From the rarest on, a level takes the free rows that score highest for it.
    """
    one_hot = np.zeros(drawn.shape)
    for rows in members:
        real = codes[rows] if (codes[rows] >= 0).any() else codes
        if not (real >= 0).any():
            return drawn
        counts = np.bincount(_sorted_sample(real[real >= 0], len(rows)))
        free = rows
        for level in np.argsort(counts, kind="stable")[np.count_nonzero(counts == 0) :]:
            order = np.argpartition(-drawn[free, level], counts[level] - 1)
            one_hot[free[order[: counts[level]]], level] = 1
            free = free[order[counts[level] :]]
    return one_hot


def _rounded_like(drawn: np.ndarray, real: np.ndarray) -> np.ndarray:
    """`drawn` (rows,) on the grid that `real` (rows,) is on, if any: whole numbers, tenths, multiples of 25."""

    def has_decimals(values: np.ndarray, decimals: int) -> bool:
        return np.array_equal(values.astype(np.float64).round(decimals).astype(values.dtype), values)

    if real.dtype.type(round(float(real[0]), MOST_DECIMALS)) != real[0]:  # which settles most unrounded columns
        return drawn.copy()
    for decimals in range(MOST_DECIMALS + 1):
        if has_decimals(real[:GLANCE], decimals) and has_decimals(real, decimals):
            unit = 10.0**decimals
            ticks = np.unique(np.rint(real.astype(np.float64) * unit))
            is_exact = np.abs(ticks).max() < 2**53
            step = np.gcd.reduce(ticks.astype(np.int64)) if is_exact and len(ticks) >= FEWEST_FOR_STEP else 1
            return np.rint(drawn * unit / step) * step / unit + 0.0  # the sum turns -0 into 0
    return drawn.copy()


def _pixels(drawn: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Both are (rows, pixels). All pixels have one range, at whose ends real ones pile up too."""
    is_bytes = real.dtype == np.uint8
    low, high = (real.min(), real.max()) if is_bytes else (np.nanmin(real), np.nanmax(real))
    is_whole = is_bytes or not any(np.any(np.floor(real[span]) < real[span]) for span in row_spans(real.shape))
    pixels = np.empty(drawn.shape, np.uint8) if is_bytes else drawn

    def settle(span: slice) -> None:
        block = drawn[span].clip(low, high)
        pixels[span] = np.rint(block) if is_whole else block

    for_each(settle, row_spans(drawn.shape))
    return pixels
