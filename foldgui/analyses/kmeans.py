"""k-means: the toy model of folding and merging."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldgui.analyses.result import Result, Table, clipped, row_columns
from foldgui.analyses.space import AfterFold, Space
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import row_spans, serial_blas
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd, two_nearest
from foldgui.data.dataset import Dataset

KEPT_STEPS = 200  # of the history
SILHOUETTE_ROWS = 2000  # it needs every distance among them


@dataclass(frozen=True, kw_only=True)
class KMeans(AfterFold):
    k: int = setting(3, mark("Clusters k"), mark("How many clusters."), low=1, high=1000, slider=(1, 20))
    init: str = setting(
        "best",
        mark("Start"),
        mark("Best searches for the lowest error. The other two can end in a poor clustering."),
        choices={"best": mark("Best"), "plus": mark("k-means++"), "random": mark("Random rows")},
    )
    seed: int = seed_setting()
    # Centres in the table's units, (k, features). They take the place of `k` and `init`.
    start: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.start is not None:
            try:
                start = np.array(self.start, np.float64)
            except (TypeError, ValueError):
                start = np.zeros(0)
            if start.ndim != 2 or start.size == 0 or not np.isfinite(start).all():
                raise Problem("bad_start", "The start must be a table of finite numbers, one row for each centre.")
            object.__setattr__(self, "start", tuple(map(tuple, start.tolist())))

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "KMeansResult":
        space = self.space(data, stage(progress, 0, 0.1))
        notes = list(space.notes)
        lloyd = Lloyd(space.x, self._first_centres(space, notes, stage(progress, 0.1, 0.6)), stage(progress, 0.6, 0.6))
        history = [lloyd.centres]

        def on_step(state: Lloyd) -> None:
            progress(0.6 + 0.4 * state.steps / (state.steps + 30), None)
            if len(history) < KEPT_STEPS and len(history) * state.centres.size < 2**22:
                history.append(state.centres)

        lloyd.run(on_step=on_step)
        if history[-1] is not lloyd.centres:
            history.append(lloyd.centres)
        order = np.arange(len(lloyd.centres))
        if self.start is None and self.init == "best":  # by falling size, then by first row
            first = np.full(len(order), len(space.x))
            first[lloyd.labels[::-1]] = np.arange(len(space.x))[::-1]
            order = np.lexsort((first, -lloyd.sizes))
        if not lloyd.converged:
            notes.append(Problem("not_converged", "Rows were still moving after {n:,} steps.", n=lloyd.steps))
        if empty := int((lloyd.sizes == 0).sum()):
            notes.append(
                Problem("empty_clusters", "{n} {n:cluster is|clusters are} empty: too few distinct rows.", n=empty)
            )
        labels, inertia = np.argsort(order)[lloyd.labels], float(lloyd.errors().sum())
        return KMeansResult(tuple(notes), space, labels, inertia, np.array(history)[:, order], lloyd.steps)

    def _first_centres(self, space: Space, notes: list[Problem], progress: Progress) -> np.ndarray:
        if self.start is not None:
            if len(self.start[0]) != len(space.prepared.names) or len(self.start) > len(space.x):
                raise Problem(
                    "bad_start",
                    "The start needs {columns} values for each centre, and no more centres than rows.",
                    columns=len(space.prepared.names),
                )
            return space.from_units(np.array(self.start))
        k, rng = clipped(self.k, len(space.x), "k", notes), np.random.default_rng(self.seed)
        if self.init == "random":
            return starts.random_rows(space.x, k, rng)
        return (starts.searched if self.init == "best" else starts.plus_plus)(space.x, k, rng, progress)

    def over_k(self, data: Dataset, most: int, progress: Progress = silent) -> np.ndarray:
        """Rows of (k, inertia, silhouette) for k up to `most`. Partial results are the rows so far."""
        space = self.space(data, stage(progress, 0, 0))
        ks = np.unique(np.linspace(1, min(most, len(space.x)), 30).round().astype(int))
        found = []
        for done, k in enumerate(ks):
            result = replace(self, k=int(k), start=None).run(
                data, stage(progress, done / len(ks), (done + 1) / len(ks))
            )
            found.append((k, result.inertia, result.silhouette()))
            progress((done + 1) / len(ks), np.array(found))
        return np.array(found)


@dataclass(frozen=True, eq=False, repr=False)
class KMeansResult(Result):
    space: Space
    labels: np.ndarray  # of the training rows, from 0
    inertia: float  # the sum of squared distances to the centres, in the scaled space
    history: np.ndarray  # (steps, k, columns): the centres in that space, from the start to the end
    steps: int

    @property
    def rows(self) -> np.ndarray:
        return self.space.rows

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=self.history.shape[1])

    @property
    def names(self) -> list[str]:
        return [tr("Cluster {n}", n=n + 1) for n in range(self.history.shape[1])]

    @property
    def centres(self) -> np.ndarray:
        """(k, features), in the table's units. After a fold, the means of each cluster's rows."""
        prepared = self.space.prepared
        if self.space.fold is None:
            return self.space.to_units(self.history[-1])
        sums = np.zeros((len(self.sizes), prepared.x.shape[1]))
        for span in row_spans(prepared.x.shape):
            sums += (self.labels[span] == np.arange(len(sums))[:, None]) @ prepared.x[span].astype(np.float64)
        return prepared.scaling.undo(sums / np.maximum(self.sizes, 1)[:, None])

    def all_labels(self) -> np.ndarray:
        """The clusters of the training rows, then those whose centres are nearest to the test rows."""
        test = two_nearest(self.space.test_x, self.history[-1])[0] if len(self.space.test_x) else self.labels[:0]
        return np.concatenate([self.labels, test])

    def predict(self, data: Dataset) -> np.ndarray:
        return two_nearest(self.space.matrix_of(data), self.history[-1])[0]

    def silhouette(self) -> float:
        """The mean silhouette, among a seeded sample if the rows are many. NaN for one cluster."""
        some = np.sort(np.random.default_rng(0).permutation(len(self.labels))[:SILHOUETTE_ROWS])
        labels = np.unique(self.labels[some], return_inverse=True)[1]
        if not 1 < labels.max() + 1 < len(some):
            return float("nan")
        x = self.space.x[some] - self.space.x[some].mean(axis=0, dtype=np.float64)
        norms = np.einsum("ij,ij->i", x, x)
        distances = np.sqrt(np.maximum(norms + norms[:, None] - 2 * (x @ x.T), 0))
        np.fill_diagonal(distances, 0)
        member, sizes = labels[:, None] == np.arange(labels.max() + 1), np.bincount(labels)
        sums = distances @ member
        within = sums[member] / np.maximum(sizes[labels] - 1, 1)
        between = np.where(member, np.inf, sums / sizes).min(axis=1)
        widest = np.maximum(within, between)
        return float(np.mean((between - within) / np.where(widest > 0, widest, 1) * (sizes[labels] > 1)))

    def against_classes(self) -> np.ndarray | None:
        """How many training rows each cluster holds of each class, (k, classes)."""
        target = self.space.data.target
        if target is None or target.kind != "category":
            return None
        codes, shape = target.values[self.rows], (len(self.sizes), len(target.levels))
        pairs = self.labels[codes >= 0].astype(np.int64) * shape[1] + codes[codes >= 0]
        return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)

    def agreement(self) -> float | None:
        """The adjusted Rand index between clusters and classes: 1 if they match, about 0 by chance."""
        if (counts := self.against_classes()) is None or counts.sum() < 2:
            return None
        both, ours, theirs, every = (
            float(np.sum(n * (n - 1.0) / 2)) for n in (counts, counts.sum(1), counts.sum(0), counts.sum())
        )
        chance, best = ours * theirs / every, (ours + theirs) / 2
        return (both - chance) / (best - chance) if best != chance else 1.0

    def finding(self) -> str:
        sizes = self.sizes
        text = tr(
            "{k} {k:cluster|clusters} of {least:,} to {most:,} rows leave a sum of squared errors of {sse:.6g}.",
            k=len(sizes),
            least=sizes.min(),
            most=sizes.max(),
            sse=self.inertia,
        )
        if (agreement := self.agreement()) is not None:
            text += " " + tr("Agreement with the classes (adjusted Rand index): {value:.2f}.", value=agreement)
        return text

    def summary(self) -> dict[str, Any]:
        return {
            "k": len(self.sizes),
            "inertia": self.inertia,
            "sizes": self.sizes.tolist(),
            "steps": self.steps,
            "agreement": self.agreement(),
        }

    def centre_table(self) -> Table:
        head: Table = [(tr("Cluster"), np.arange(len(self.sizes)) + 1), (tr("Rows"), self.sizes)]
        return [*head, *zip(self.space.prepared.names, self.centres.T)]

    def tables(self) -> dict[str, Table]:
        rows = row_columns(self.space.data, self.space.all_rows)
        return {"clusters": [*rows, (tr("Cluster"), self.all_labels() + 1)], "centres": self.centre_table()}
