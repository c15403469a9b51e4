"""A table in the order of the trees of its rows and of its columns."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from foldgui.base.progress import Progress
from foldgui.base.threads import ceil_div, row_spans
from foldgui.compute.group_means import group_means
from foldgui.methods.hierarchy import Tree, grown
from foldgui.methods.space import Space

MOST_COLUMNS = 400  # about the pixels that the map has across; more are averaged with their neighbours
# The tree of the columns looks at a seeded sample of the rows.
COLUMN_WORK = 1e10  # columns² × rows, which takes about a second
LEAST_ROWS = 100  # however wide the table: correlations are then good to about 0.1
RANGE_CELLS = 200_000  # enough to find the usual range
TAIL = 0.01  # the share of the cells beyond each end of that range; a few extremes would leave all others pale
CENTRED = 1e-3  # of the usual range: columns whose means are all nearer to 0 have been centred


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatMap:
    """It has a line for each leaf of the rows' tree, and a strip for each column or run of neighbouring columns."""

    values: np.ndarray  # (lines, strips)
    row_edges: np.ndarray  # (lines + 1,) in places on the rows' tree
    column_edges: np.ndarray  # (strips + 1,) likewise
    sums: np.ndarray  # (lines + 1, strips) over all rows before each edge
    names: tuple[str, ...]  # of the strips
    column_tree: Tree | None  # None where the columns keep their order
    rows_seen: int  # by that tree
    usual_range: tuple[float, float]
    is_centred: bool

    def means(self, edges: np.ndarray) -> np.ndarray:
        """(bands, strips): of the rows between rising `edges` (bands + 1,)."""
        lines = np.minimum(np.searchsorted(self.row_edges, edges, side="right") - 1, len(self.values) - 1)
        sums = self.sums[lines] + (edges - self.row_edges[lines])[:, None] * self.values[lines]
        return np.diff(sums, axis=0) / np.diff(edges)[:, None]


def heat_map(space: Space, tree: Tree, method: str, progress: Progress) -> HeatMap:
    """Of the training rows, whose tree is `tree`. Spectra and images keep the order of their columns."""
    x = space.x
    n_rows, n_columns = x.shape
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(n_rows)
    seen = np.sort(shuffled[: max(int(COLUMN_WORK / n_columns**2), LEAST_ROWS)])
    keeps_order = n_columns == 1 or space.data.image_shape is not None or space.data.positions is not None
    column_tree = None if keeps_order else grown(x[seen].T, method, progress)
    columns = np.arange(n_columns) if column_tree is None else column_tree.order
    column_edges = np.append(np.arange(0, n_columns, ceil_div(n_columns, MOST_COLUMNS)), n_columns)
    by_leaf = group_means(x, tree.leaves, tree.n_leaves) if tree.is_of_centres else x
    values = np.empty((tree.n_leaves, len(column_edges) - 1))
    for span in row_spans(by_leaf.shape):
        progress(1.0, None)
        block = by_leaf[tree.leaf_order[span]][:, columns].astype(np.float64)
        values[span] = np.add.reduceat(block, column_edges[:-1], axis=1) / np.diff(column_edges)
    row_edges = np.append(tree.starts[tree.leaf_order], n_rows)
    sums = np.zeros((len(row_edges), values.shape[1]))
    np.cumsum(values * np.diff(row_edges)[:, None], axis=0, out=sums[1:])
    low, high = np.quantile(values[:: ceil_div(values.size, RANGE_CELLS)], [TAIL, 1 - TAIL])
    if low == high:
        low, high = values.min(), values.max()
    names = [space.names[column] for column in columns]
    return HeatMap(
        values=values,
        row_edges=row_edges,
        column_edges=column_edges,
        sums=sums,
        names=tuple(_name_of_run(names[start:stop]) for start, stop in pairwise(column_edges)),
        column_tree=column_tree,
        rows_seen=len(seen),
        usual_range=(float(low), float(high)),
        is_centred=bool(np.abs(sums[-1] / n_rows).max() < CENTRED * (high - low)),
    )


def _name_of_run(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} … {names[-1]}"
