"""Where k-means starts: at random rows, by k-means++, or at the best place that a search can find."""

import math
from functools import partial

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import for_each, spans
from foldgui.compute.distances import squared
from foldgui.compute.jit import compiled, frozen
from foldgui.compute.kmeans.lloyd import Lloyd, two_nearest

BREATH = 5  # centres added and removed at first
SEARCH_CELLS = 2_000_000  # the search looks at a sample of about this size; k-means then runs on every row
SEARCH_WORK = 6e9  # multiplications that its breaths may take, counted as if no distance were skipped


def random_rows(x: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return x[rng.choice(len(x), k, replace=False)].astype(np.float64)


def plus_plus(x: np.ndarray, k: int, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    """Greedy k-means++: of a few rows drawn by squared distance, the one that lowers the error most."""
    x, tries = frozen(x), 2 + int(math.log(k))
    nearest, distances = np.full(len(x), np.inf), np.empty((tries, len(x)))
    blocks = spans(len(x), 2**21 // (tries * (x.shape[1] + 8)))
    chosen: list[int] = []
    tried = np.array([rng.integers(len(x))])
    while True:
        out, here = distances[: len(tried)], stage(progress, len(chosen) / k, (len(chosen) + 1) / k)
        for_each(partial(_nearer, x, frozen(x[tried]), nearest, out), blocks, here)
        best = int(out.sum(axis=1).argmin())
        chosen.append(tried[best])
        if len(chosen) == k:
            return x[chosen].astype(np.float64)
        nearest[:] = out[best]
        running = np.cumsum(nearest)
        tried = np.searchsorted(running, rng.random(tries) * running[-1]).clip(max=len(x) - 1)


@compiled
def _nearer(x: np.ndarray, tried: np.ndarray, nearest: np.ndarray, out: np.ndarray, span: slice) -> None:
    for i in range(span.start, span.stop):
        for j in range(len(tried)):
            out[j, i] = min(nearest[i], squared(x, i, tried, j))


def searched(x: np.ndarray, k: int, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    """Breathing k-means (Fritzke, 2020): split the worst clusters, settle, and drop the centres missed least."""
    most = min(max(SEARCH_CELLS // x.shape[1], 40 * k), max(20_000, 100 * k))
    if len(x) > most:
        x = x[np.sort(rng.choice(len(x), most, replace=False))]
    patience = 0.002
    best = Lloyd(x, plus_plus(x, k, rng, stage(progress, 0, 0.2))).run(patience, lambda _: progress(0.2, None))
    errors, breath = best.errors(), min(BREATH, k, len(x) - k)
    breaths = max(min(int(SEARCH_WORK / (20 * x.size * k)), 30 + k), 1)
    # A small problem is cheap enough to try from fresh starts as well.
    restarts = min(int(3e5 / (x.size * k)), 20) if k > 1 else 0
    for done in range(restarts + breaths):
        if breath == 0 or k == 1 or not errors.any():
            break
        here = stage(progress, *[0.2 + 0.8 * done / (restarts + breaths)] * 2)
        if done < restarts:
            start = plus_plus(x, k, rng, here)
        else:
            worst = np.argsort(-np.bincount(best.labels, errors, k))[:breath]
            nudge = rng.normal(size=(breath, x.shape[1])) * 0.01 * np.sqrt(errors.mean() / x.shape[1])
            wider = Lloyd(x, np.vstack([best.centres, best.centres[worst] + nudge]), here)
            start = _without_least_missed(x, wider.run(0.005).centres, breath, here)
        trial = Lloyd(x, start, here).run(patience, lambda _, here=here: here(0.0, None))  # type: ignore[misc]
        trial_errors = trial.errors()
        if done >= restarts and trial_errors.sum() > errors.sum() * (1 - 1e-3):
            breath -= 1
        if trial_errors.sum() < errors.sum():
            best, errors = trial, trial_errors
    return best.centres


def _without_least_missed(x: np.ndarray, centres: np.ndarray, count: int, progress: Progress) -> np.ndarray:
    labels, distances = two_nearest(x, centres, progress)
    loss = np.bincount(labels, distances[:, 1] - distances[:, 0], len(centres))
    gone: list[int] = []
    for _ in range(count):
        gone.append(int(loss.argmin()))
        # Two close centres each look spare, but one of them has to stay.
        gaps = ((centres - centres[gone[-1]]) ** 2).sum(axis=1)
        gaps[gone] = np.inf
        loss[gaps.argmin()] = np.finfo(float).max
        loss[gone] = np.inf
    return np.delete(centres, gone, axis=0)
