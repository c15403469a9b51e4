"""Hierarchical clustering: merging as a tree, and a cut through it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.choose_k import ROWS_TO_SAY_NONE
from foldgui.analyses.clustering import Clustering, by_falling_size
from foldgui.analyses.result import Table, row_columns
from foldgui.analyses.settings import AfterFold
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import setting
from foldgui.base.text import mark, sentences, tr
from foldgui.base.threads import serial_blas
from foldgui.compute.group_means import group_means
from foldgui.data.dataset import Dataset
from foldgui.methods.heat_map import HeatMap, heat_map
from foldgui.methods.hierarchy import Tree, grown
from foldgui.methods.steps import clipped
from foldgui.methods.valleys import has_valley

MOST_CLUSTERS = 1000  # as for k-means
LINKAGES = {"ward": mark("Ward"), "average": mark("Average"), "complete": mark("Complete")}


@dataclass(frozen=True, kw_only=True)
class Hierarchical(AfterFold, Analysis["HierarchicalResult"]):
    name = "hierarchical"
    family = "hierarchical"

    k: int = setting(
        3,
        mark("Clusters k"),
        mark("How many clusters the tree is cut into."),
        low=1,
        high=MOST_CLUSTERS,
        slider=(1, 20),
        readout=True,
    )
    linkage: str = setting(
        "ward",
        mark("Linkage"),
        mark(
            "Which two clusters merge next. Ward: those that add least to the squared errors. "
            "Average or complete: those whose rows are nearest on average, or at their farthest."
        ),
        choices=LINKAGES,
    )

    def compute(self, data: Dataset, progress: Progress) -> "HierarchicalResult":
        """The tree, uncut."""
        space = self.space(data, stage(progress, 0, 0.1))
        tree = grown(space.x, self.linkage, stage(progress, 0.1, 1))
        return HierarchicalResult(analysis=self, notes=space.notes, space=space, hierarchy=tree, labels=tree.cut(1))

    def read(self, result: "HierarchicalResult", progress: Progress) -> "HierarchicalResult":
        tree = result.hierarchy
        notes = list(result.space.notes)
        if tree.is_of_centres:
            notes.append(
                Problem(
                    "tree_of_centres",
                    "For {rows:,} rows, the tree is built from {n:,} k-means {n:centre|centres}, weighted by size.",
                    rows=len(tree.leaves),
                    n=tree.n_leaves,
                )
            )
        k = clipped(self.k, tree.n_leaves, "k", notes)
        low, high = tree.cut_range(k)
        if low == high:
            notes.append(Problem("tied_cut", "Merges tie at this cut, so other clusters would do as well."))
        along_the_line = tree.cut(k)
        labels = np.argsort(by_falling_size(along_the_line, k))[along_the_line]
        return replace(result, analysis=self, notes=tuple(notes), labels=labels)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HierarchicalResult(Clustering):
    """Clusters are numbered by falling size."""

    analysis: Hierarchical
    hierarchy: Tree

    @property
    def tree(self) -> np.ndarray:
        """scipy's linkage matrix, (leaves - 1, 4)."""
        return self.hierarchy.matrix

    @property
    def leaves(self) -> np.ndarray:
        """Each training row's leaf of `tree`: its own, or in a large table its k-means centre."""
        return self.hierarchy.leaves

    @property
    def k(self) -> int:
        return min(self.analysis.k, self.hierarchy.n_leaves)

    @cached_property
    def means(self) -> np.ndarray:
        return group_means(self.space.x, self.labels, self.k)

    @property
    def cut_height(self) -> float:
        """Halfway between the last merge that is made and the first that is not."""
        return sum(self.hierarchy.cut_range(self.k)) / 2

    def has_clusters(self, progress: Progress = silent) -> bool:
        """Whether a valley parts the rows anywhere. A tree cannot tell: noise has long branches too."""
        with serial_blas():
            return self._once(has_valley, lambda: has_valley(self.space, (), 0, progress))

    def heat_map(self, progress: Progress = silent) -> HeatMap:
        """Of the columns as they are before any fold."""
        return self._once(
            HeatMap, lambda: heat_map(self.space.unfolded, self.hierarchy, self.analysis.linkage, progress)
        )

    def complete(self, progress: Progress) -> None:
        self.has_clusters(progress)

    def provisional_finding(self) -> str | None:
        return None if has_valley in self._later else sentences(self._cut_sentence(), self._agreement_sentence())

    def finding(self) -> str:
        return sentences(self._cut_sentence(), self._verdict(), self._agreement_sentence())

    def _cut_sentence(self) -> str:
        sizes = self.sizes
        if self.k == 1:
            return tr("The tree is not cut: all rows are in one cluster.")
        return tr(
            "The tree is cut at height {height:.3g} into {k:,} clusters of {least:,} to {most:,} rows.",
            height=self.cut_height,
            k=self.k,
            least=sizes.min(),
            most=sizes.max(),
        )

    def _verdict(self) -> str:
        if self.has_clusters():
            return tr("A clear gap parts the rows, though not every cut follows one.")
        if len(self.labels) < ROWS_TO_SAY_NONE:
            return tr("There are too few rows to tell whether they form clusters.")
        return tr("No clear gap is found among the rows, so a cut may only divide one cloud.")

    def summary(self) -> dict[str, Any]:
        return {
            "k": self.k,
            "sizes": self.sizes.tolist(),
            "cut_height": self.cut_height,
            "has_clusters": self.has_clusters(),
            "agreement": self.agreement(),
        }

    def leaf_table(self) -> Table:
        """The leaves as they are drawn, with their lines of the heat map. The heights define the whole tree."""
        tree = self.hierarchy
        heat = self.heat_map()
        firsts = tree.order[heat.row_edges[:-1]]
        table = row_columns(self.space.data, self.rows[firsts])
        if tree.is_of_centres:
            table = [(tr("Leaf"), tree.leaf_order + 1), (tr("Rows"), np.diff(heat.row_edges))]
        table.append((tr("Cluster"), self.labels[firsts] + 1))
        table.append((tr("Joins the leaf above at"), tree.joining_heights()))
        return [*table, *zip(heat.names, heat.values.T)]

    def tables(self) -> dict[str, Table]:
        """Leaves and nodes count from 1 here, as rows and clusters do."""
        tree = self.hierarchy
        merges: Table = [
            (tr("Node"), np.arange(len(tree.matrix)) + tree.n_leaves + 1),
            (tr("First branch"), tree.children[:, 0] + 1),
            (tr("Second branch"), tree.children[:, 1] + 1),
            (tr("Merge height"), tree.matrix[:, 2]),
            (tr("Rows"), (tree.stops - tree.starts)[tree.n_leaves :]),
        ]
        leaves = [*row_columns(self.space.data, self.rows), (tr("Leaf"), self.leaves + 1)]
        return super().tables() | {"merges": merges, "leaves": leaves}
