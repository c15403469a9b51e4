"""k-means: the toy model of folding and merging."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import AfterFold
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import Settings, seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.base.threads import row_spans
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd, two_nearest
from foldgui.data.dataset import Dataset
from foldgui.methods.cluster_scores import adjusted_rand_index, mean_silhouette
from foldgui.methods.space import Space
from foldgui.methods.steps import clipped

KEPT_STEPS = 200  # of the history
KEPT_NUMBERS = 2**22  # likewise
HALFWAY_STEPS = 30  # at which the progress bar is half way; nobody knows how many there will be


def k_setting(readout: bool = False) -> Any:
    return setting(
        3,
        mark("Clusters k"),
        mark("How many clusters."),
        low=1,
        high=1000,
        slider=(1, 20),
        resets=("start",),
        readout=readout,
    )


@dataclass(frozen=True, kw_only=True)
class Starting(Settings):
    family = "kmeans"

    init: str = setting(
        "best",
        mark("Start"),
        mark("Best searches for the lowest error. The other two can end in a poor clustering."),
        choices={"best": mark("Best"), "plus": mark("k-means++"), "random": mark("Random rows")},
        resets=("start",),
    )
    seed: int = seed_setting(resets=("start",))


@dataclass(frozen=True, kw_only=True)
class KMeansSettings(Starting, AfterFold):
    k: int = k_setting()
    # Centres in the table's units, (k, features). They take the place of `k` and `init`.
    start: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.start is None:
            return
        try:
            start = np.array(self.start, np.float64)
        except (TypeError, ValueError):
            start = np.zeros(0)
        if start.ndim != 2 or start.size == 0 or not np.isfinite(start).all():
            raise Problem("bad_start", "The start must be a table of finite numbers, one row for each centre.")
        object.__setattr__(self, "start", tuple(map(tuple, start.tolist())))

    @property
    def searches(self) -> bool:
        return self.init == "best" and self.start is None


@dataclass(frozen=True, kw_only=True)
class KMeans(KMeansSettings, Analysis["KMeansResult"]):
    name = "kmeans"

    def compute(self, data: Dataset, progress: Progress) -> "KMeansResult":
        space = self.space(data, stage(progress, 0, 0.1))
        notes = list(space.notes)
        lloyd = self._started(space, notes, stage(progress, 0.1, 0.6))
        history = [lloyd.centres]

        def on_step(state: Lloyd) -> None:
            progress(0.6 + 0.4 * state.steps / (state.steps + HALFWAY_STEPS), None)
            if len(history) < KEPT_STEPS and len(history) * state.centres.size < KEPT_NUMBERS:
                history.append(state.centres)

        lloyd.run(on_step=on_step)
        if history[-1] is not lloyd.centres:
            history.append(lloyd.centres)
        if not lloyd.converged:
            notes.append(Problem("not_converged", "Rows were still moving after {n:,} steps.", n=lloyd.steps))
        if n_empty := int((lloyd.sizes == 0).sum()):
            notes.append(
                Problem("empty_clusters", "{n} {n:cluster is|clusters are} empty: too few distinct rows.", n=n_empty)
            )
        order = _by_falling_size(lloyd) if self.searches else np.arange(len(lloyd.centres))
        return KMeansResult(
            analysis=self,
            notes=tuple(notes),
            space=space,
            labels=np.argsort(order)[lloyd.labels],
            inertia=float(lloyd.errors().sum()),
            history=np.array(history)[:, order],
            steps=lloyd.steps,
        )

    def _started(self, space: Space, notes: list[Problem], progress: Progress) -> Lloyd:
        waiting = stage(progress, 1, 1)
        if self.start is not None:
            n_columns = len(space.table.names)
            if len(self.start[0]) != n_columns or len(self.start) > len(space.x):
                raise Problem(
                    "bad_start",
                    "The start needs {columns} values for each centre, and no more centres than rows.",
                    columns=n_columns,
                )
            return Lloyd(space.x, space.from_units(np.array(self.start)), waiting)
        k = clipped(self.k, len(space.x), "k", notes)
        rng = np.random.default_rng(self.seed)
        if self.init == "best":
            return starts.searched(space.x, k, rng, progress)
        if self.init == "random":
            return Lloyd(space.x, starts.random_rows(space.x, k, rng), waiting)
        return Lloyd(space.x, starts.plus_plus(space.x, k, rng, progress), waiting)


def _by_falling_size(lloyd: Lloyd) -> np.ndarray:
    """The clusters' order; of equal ones, that with the earlier first row."""
    n_rows = len(lloyd.labels)
    first_rows = np.full(len(lloyd.centres), n_rows)
    first_rows[lloyd.labels[::-1]] = np.arange(n_rows)[::-1]
    return np.lexsort((first_rows, -lloyd.sizes))


@dataclass(frozen=True, eq=False)
class Assignment:
    labels: np.ndarray  # (rows,) each row's nearest centre
    nearest: np.ndarray  # (rows,) its squared distance to that
    second: np.ndarray  # and to the next

    @staticmethod
    def of(x: np.ndarray, centres: np.ndarray, progress: Progress = silent) -> "Assignment":
        labels, squares = two_nearest(x, centres, progress)
        return Assignment(labels, squares[:, 0], squares[:, 1])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KMeansResult(Result):
    analysis: KMeans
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
        if self.space.fold is None:
            return self.space.to_units(self.history[-1])
        unfolded = self.space.unfolded
        clusters = np.arange(len(self.sizes))[:, None]
        sums = np.zeros((len(clusters), unfolded.x.shape[1]))
        for span in row_spans(unfolded.x.shape):
            sums += (self.labels[span] == clusters) @ unfolded.x[span].astype(np.float64)
        return unfolded.to_units(sums / np.maximum(self.sizes, 1)[:, None])

    def all_labels(self) -> np.ndarray:
        """The clusters of the training rows, then those whose centres are nearest to the test rows."""
        if not len(self.space.test_x):
            return self.labels
        return np.concatenate([self.labels, Assignment.of(self.space.test_x, self.history[-1]).labels])

    def predict(self, data: Dataset) -> np.ndarray:
        return Assignment.of(self.space.matrix_of(data), self.history[-1]).labels

    def silhouette(self) -> float:
        return mean_silhouette(self.space.x, self.labels)

    def against_classes(self) -> np.ndarray | None:
        """How many training rows each cluster holds of each class, (k, classes)."""
        target = self.space.data.target
        if target is None or target.kind != "category":
            return None
        codes = target.values[self.rows]
        known = codes >= 0
        shape = (len(self.sizes), len(target.levels))
        pairs = self.labels[known].astype(np.int64) * shape[1] + codes[known]
        return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)

    def agreement(self) -> float | None:
        """The adjusted Rand index between clusters and classes: 1 if they match, about 0 by chance."""
        counts = self.against_classes()
        return None if counts is None or counts.sum() < 2 else adjusted_rand_index(counts)

    def finding(self) -> str:
        sizes = self.sizes
        text = tr(
            "{k} {k:cluster|clusters} of {least:,} to {most:,} rows leave a sum of squared errors of {sse:.6g}.",
            k=len(sizes),
            least=sizes.min(),
            most=sizes.max(),
            sse=self.inertia,
        )
        if (agreement := self.agreement()) is None:
            return text
        return sentences(text, tr("Agreement with the classes (adjusted Rand index): {value:.2f}.", value=agreement))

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
        return [*head, *zip(self.space.table.names, self.centres.T)]

    def tables(self) -> dict[str, Table]:
        rows = row_columns(self.space.data, self.space.all_rows)
        return {"clusters": [*rows, (tr("Cluster"), self.all_labels() + 1)], "centres": self.centre_table()}
