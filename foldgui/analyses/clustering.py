"""What every division of the rows into clusters can say of itself."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from foldgui.analyses.result import Result, Table, row_columns
from foldgui.base.text import tr
from foldgui.compute.group_means import group_means
from foldgui.compute.kmeans.lloyd import two_nearest
from foldgui.data.dataset import Dataset
from foldgui.methods.cluster_scores import adjusted_rand_index, mean_silhouette
from foldgui.methods.space import Space

MATCH = 2 / 3  # of both a cluster and a class; a large cluster holds over half of a large class by chance


def by_falling_size(labels: np.ndarray, k: int) -> np.ndarray:
    """The order (k,) of the clusters in `labels` (rows,); of equal ones, that with the earlier first row."""
    n_rows = len(labels)
    first_rows = np.full(k, n_rows)
    first_rows[labels[::-1]] = np.arange(n_rows)[::-1]
    return np.lexsort((first_rows, -np.bincount(labels, minlength=k)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Clustering(Result):
    space: Space
    labels: np.ndarray  # of the training rows, from 0

    @property
    @abstractmethod
    def k(self) -> int:
        """How many clusters there are, with any empty ones."""

    @property
    @abstractmethod
    def means(self) -> np.ndarray:
        """(k, columns): the centres, in the space."""

    @property
    def rows(self) -> np.ndarray:
        return self.space.rows

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=self.k)

    @property
    def names(self) -> list[str]:
        return [tr("Cluster {n}", n=n + 1) for n in range(self.k)]

    @property
    def centres(self) -> np.ndarray:
        """(k, features), in the table's units. After a fold, the means of each cluster's rows."""
        if self.space.fold is None:
            return self.space.to_units(self.means)
        unfolded = self.space.unfolded
        return unfolded.to_units(group_means(unfolded.x, self.labels, self.k))

    def all_labels(self) -> np.ndarray:
        """The clusters of the training rows, then those whose centres are nearest to the test rows."""
        if not len(self.space.test_x):
            return self.labels
        return np.concatenate([self.labels, two_nearest(self.space.test_x, self.means)[0]])

    def predict(self, data: Dataset) -> np.ndarray:
        return two_nearest(self.space.matrix_of(data), self.means)[0]

    def silhouette(self) -> float:
        return mean_silhouette(self.space.x, self.labels)

    def against_classes(self) -> np.ndarray | None:
        """How many training rows each cluster holds of each class, (k, classes)."""
        target = self.space.data.target
        if target is None or target.kind != "category":
            return None
        codes = target.values[self.rows]
        known = codes >= 0
        shape = (self.k, len(target.levels))
        pairs = self.labels[known].astype(np.int64) * shape[1] + codes[known]
        return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)

    def matched_classes(self) -> np.ndarray:
        """(k,): for each cluster, the class with which it shares most of the rows of both; else -1."""
        matched = np.full(self.k, -1)
        if (counts := self.against_classes()) is not None:
            clusters, classes = np.nonzero(counts > MATCH * np.maximum(self.sizes[:, None], counts.sum(axis=0)))
            matched[clusters] = classes
        return matched

    def agreement(self) -> float | None:
        """The adjusted Rand index between clusters and classes: 1 if they match, about 0 by chance."""
        counts = self.against_classes()
        return None if counts is None or counts.sum() < 2 else adjusted_rand_index(counts)

    def _agreement_sentence(self) -> str:
        if (agreement := self.agreement()) is None:
            return ""
        rounded = round(agreement, 2) or 0.0  # never -0.00
        return tr("Agreement with the classes (adjusted Rand index): {value:.2f}.", value=rounded)

    def centre_table(self) -> Table:
        head: Table = [(tr("Cluster"), np.arange(self.k) + 1), (tr("Rows"), self.sizes)]
        return [*head, *zip(self.space.table.names, self.centres.T)]

    def tables(self) -> dict[str, Table]:
        rows = row_columns(self.space.data, self.space.all_rows)
        return {"clusters": [*rows, (tr("Cluster"), self.all_labels() + 1)], "centres": self.centre_table()}
