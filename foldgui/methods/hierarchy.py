"""A tree of merges: growing it, laying it out, and cutting it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.compute.group_means import group_means
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd, two_nearest
from foldgui.compute.linkage import linkage

MOST_LEAVES = 10_000  # the distances among them take 400 MB
CENTRES = 1000  # that stand in for more rows than that: as many as clusters can be asked for
PLACING_ROWS = 10_000  # of a seeded sample, on which k-means places them; every row then goes to its nearest
HEADROOM = 1.08  # times the root's height: room for a cut above it


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered as in scipy: the leaves, then the merges from the lowest up.

    The rows lie in a line on which no branches cross, and those of a node take the places `starts` to `stops`.
    """

    matrix: np.ndarray  # (leaves - 1, 4) scipy's linkage matrix
    leaves: np.ndarray  # (rows,) each row's leaf: its own, or its k-means centre
    starts: np.ndarray  # (nodes,)
    stops: np.ndarray
    places: np.ndarray  # (nodes,) where its branch is drawn: amid a leaf's rows, or halfway between two children

    @staticmethod
    def of(matrix: np.ndarray, leaves: np.ndarray) -> "Tree":
        children = matrix[:, :2].astype(int).tolist()
        n_leaves = len(matrix) + 1
        sizes = np.bincount(leaves).tolist()
        for first, second in children:
            sizes.append(sizes[first] + sizes[second])
        begins = [0] * len(sizes)
        for node, (first, second) in reversed(list(enumerate(children, n_leaves))):
            begins[first] = begins[node]
            begins[second] = begins[node] + sizes[first]
        places = [begins[leaf] + sizes[leaf] / 2 for leaf in range(n_leaves)]
        for first, second in children:
            places.append((places[first] + places[second]) / 2)
        return Tree(matrix, leaves, starts=np.array(begins), stops=np.add(begins, sizes), places=np.array(places))

    @property
    def n_leaves(self) -> int:
        return len(self.matrix) + 1

    @property
    def is_of_centres(self) -> bool:
        return self.n_leaves < len(self.leaves)

    @cached_property
    def children(self) -> np.ndarray:
        """(merges, 2)"""
        return self.matrix[:, :2].astype(int)

    @cached_property
    def heights(self) -> np.ndarray:
        """(nodes,); 0 for a leaf."""
        return np.concatenate([np.zeros(self.n_leaves), self.matrix[:, 2]])

    @property
    def top(self) -> float:
        """A height above the root."""
        return float(self.heights[-1] * HEADROOM) or 1.0

    @cached_property
    def order(self) -> np.ndarray:
        """(rows,) the row at each place."""
        return np.argsort(self.starts[self.leaves], kind="stable")

    @cached_property
    def leaf_order(self) -> np.ndarray:
        """(leaves,) as they lie along the line."""
        return np.argsort(self.starts[: self.n_leaves])

    def joining_heights(self) -> np.ndarray:
        """(leaves,) in `leaf_order`: the height at which each joins the one before it; NaN for the first."""
        by_place = np.argsort(self.starts[self.children[:, 1]])
        return np.concatenate([[np.nan], self.matrix[by_place, 2]])

    def cut(self, k: int) -> np.ndarray:
        """(rows,) each row's cluster, numbered along the line, once the k - 1 highest merges are undone."""
        borders = np.sort(self.starts[self.children[self.n_leaves - k :, 1]])
        return np.searchsorted(borders, self.starts[self.leaves], side="right")

    def cut_range(self, k: int) -> tuple[float, float]:
        """The heights between which a cut leaves k clusters. They are equal where merges tie."""
        levels = np.concatenate([[0], self.matrix[:, 2], [self.top]])
        return float(levels[-k - 1]), float(levels[-k])

    def clusters_at(self, height: float) -> int:
        return 1 + int(np.count_nonzero(self.matrix[:, 2] > height))


def grown(x: np.ndarray, method: str, progress: Progress = silent) -> Tree:
    """The tree of `x` (rows, columns); if the rows are too many, of k-means centres that weigh as their rows do."""
    if len(x) <= MOST_LEAVES:
        return Tree.of(linkage(x, method, progress=progress), np.arange(len(x)))
    leaves = _nearest_centres(x, stage(progress, 0, 0.95))
    sizes = np.bincount(leaves)
    return Tree.of(linkage(group_means(x, leaves, len(sizes)), method, sizes, stage(progress, 0.95, 1)), leaves)


def _nearest_centres(x: np.ndarray, progress: Progress) -> np.ndarray:
    """(rows,) for `x` (rows, columns), numbered so that no centre is without rows."""
    rng = np.random.default_rng(0)
    sample = x[np.sort(rng.permutation(len(x))[:PLACING_ROWS])]
    start = starts.plus_plus(sample, CENTRES, rng, stage(progress, 0, 0.5))
    lloyd = Lloyd(sample, start, stage(progress, 0.5, 0.6)).run(starts.PATIENCE, lambda _: progress(0.6, None))
    nearest, _ = two_nearest(x, lloyd.centres, stage(progress, 0.6, 1))
    return np.unique(nearest, return_inverse=True)[1]
