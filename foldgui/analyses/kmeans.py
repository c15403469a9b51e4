"""k-means: the toy model of folding and merging."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.clustering import Clustering, by_falling_size
from foldgui.analyses.settings import AfterFold
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import Settings, seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd, two_nearest
from foldgui.data.dataset import Dataset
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
        k = len(lloyd.centres)
        order = by_falling_size(lloyd.labels, k) if self.searches else np.arange(k)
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
class KMeansResult(Clustering):
    analysis: KMeans
    inertia: float  # the sum of squared distances to the centres, in the scaled space
    history: np.ndarray  # (steps, k, columns): the centres in that space, from the start to the end
    steps: int

    @property
    def k(self) -> int:
        return self.history.shape[1]

    @property
    def means(self) -> np.ndarray:
        return self.history[-1]

    def finding(self) -> str:
        sizes = self.sizes
        text = tr(
            "{k} {k:cluster|clusters} of {least:,} to {most:,} rows leave a sum of squared errors of {sse:.6g}.",
            k=len(sizes),
            least=sizes.min(),
            most=sizes.max(),
            sse=self.inertia,
        )
        return sentences(text, self._agreement_sentence())

    def summary(self) -> dict[str, Any]:
        return {
            "k": len(self.sizes),
            "inertia": self.inertia,
            "sizes": self.sizes.tolist(),
            "steps": self.steps,
            "agreement": self.agreement(),
        }
