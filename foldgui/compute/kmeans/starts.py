"""Where k-means starts: at random rows, by k-means++, or at the best place that a search can find.

Each start takes `x` (rows, columns). The plain ones return centres (k, columns) in float64.
"""

import math
from functools import partial

import numpy as np

from foldgui.base.progress import Progress, stage
from foldgui.base.threads import for_each, spans
from foldgui.compute.distances import squared
from foldgui.compute.jit import compiled, frozen
from foldgui.compute.kmeans.lloyd import ROW_OVERHEAD, Lloyd, two_nearest
from foldgui.compute.kmeans.strays import with_centres_for_strays

BREATH = 5  # centres added and removed at first
NUDGE = 0.01  # of a typical error: how far from its twin an added centre starts
LEAST_GAIN = 1e-3  # the share of the error that a change must save, to count as progress
PATIENCE = 0.002  # a trial is judged once no more than this share of the rows moves
WIDE_PATIENCE = 0.005  # the same with the added centres, which are only ranked

# The search looks at a sample; k-means then runs on every row.
SEARCH_CELLS = 2_000_000
SEARCH_ROWS = 20_000
SEARCH_WORK = 6e9  # multiplications that its breaths may take, counted as if no distance were skipped
STEPS_IN_A_BREATH = 20  # assumed for that count
RESTART_WORK = 3e5  # cells × k × restarts: a small problem is cheap enough to try from fresh starts as well
MOST_RESTARTS = 20


def random_rows(x: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Any k rows."""
    return x[rng.choice(len(x), k, replace=False)].astype(np.float64)


def plus_plus(x: np.ndarray, k: int, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007).

    Each next centre is, of a few rows drawn by squared distance, the one that lowers the error most.
    """
    x = frozen(x)
    tries = 2 + int(math.log(k))  # as in scikit-learn
    errors = np.full(len(x), np.inf)
    scratch = np.empty((tries, len(x)))
    blocks = spans(len(x), 2**21 // (tries * (x.shape[1] + ROW_OVERHEAD)))
    chosen: list[int] = []
    candidates = np.array([rng.integers(len(x))])
    while True:
        lowered = scratch[: len(candidates)]
        report = stage(progress, len(chosen) / k, (len(chosen) + 1) / k)
        for_each(partial(_errors_with_each, x, frozen(x[candidates]), errors, lowered), blocks, report)
        best = int(lowered.sum(axis=1).argmin())
        chosen.append(candidates[best])
        if len(chosen) == k:
            return x[chosen].astype(np.float64)
        errors[:] = lowered[best]
        cumulative = np.cumsum(errors)
        candidates = np.searchsorted(cumulative, rng.random(tries) * cumulative[-1]).clip(max=len(x) - 1)


def searched(x: np.ndarray, k: int, rng: np.random.Generator, progress: Progress) -> Lloyd:
    """k-means, before its first step, at the best centres that a search finds, in a sample if the table is large."""
    # However many the centres, each has 40 to 100 rows of the sample.
    rows_by_cells = max(SEARCH_CELLS // x.shape[1], 40 * k)
    sample_size = min(rows_by_cells, max(SEARCH_ROWS, 100 * k))
    if len(x) <= sample_size:
        return Lloyd(x, _breathing(x, k, rng, progress).centres, stage(progress, 1, 1))
    sample = x[np.sort(rng.choice(len(x), sample_size, replace=False))]
    on_sample = _breathing(sample, k, rng, stage(progress, 0, 0.9))
    return with_centres_for_strays(x, on_sample, PATIENCE, LEAST_GAIN, stage(progress, 0.9, 1))


def _breathing(x: np.ndarray, k: int, rng: np.random.Generator, progress: Progress) -> Lloyd:
    """Breathing k-means (Fritzke, 2020): split the worst clusters, settle, and drop the centres missed least.

    A breath that gains too little makes the next one smaller, until none is left.
    """
    best = _settled(x, plus_plus(x, k, rng, stage(progress, 0, 0.2)), stage(progress, 0.2, 0.2))
    errors = best.errors()
    breath = min(BREATH, k, len(x) - k)
    restarts = min(int(RESTART_WORK / (x.size * k)), MOST_RESTARTS)
    affordable_breaths = int(SEARCH_WORK / (STEPS_IN_A_BREATH * x.size * k))
    trials = restarts + max(min(affordable_breaths, 30 + k), 1)
    for done in range(trials):
        if breath == 0 or k == 1 or not errors.any():
            break
        fraction = 0.2 + 0.8 * done / trials
        report = stage(progress, fraction, fraction)
        restarting = done < restarts
        start = plus_plus(x, k, rng, report) if restarting else _after_a_breath(best, errors, breath, rng, report)
        trial = _settled(x, start, report)
        trial_errors = trial.errors()
        if not restarting and trial_errors.sum() > errors.sum() * (1 - LEAST_GAIN):
            breath -= 1
        if trial_errors.sum() < errors.sum():
            best = trial
            errors = trial_errors
    return best


def _settled(x: np.ndarray, start: np.ndarray, progress: Progress) -> Lloyd:
    return Lloyd(x, start, progress).run(PATIENCE, lambda _: progress(0.0, None))


def _after_a_breath(
    fit: Lloyd, errors: np.ndarray, breath: int, rng: np.random.Generator, progress: Progress
) -> np.ndarray:
    """The centres of `fit`, whose rows have the `errors` (rows,), after `breath` are added and as many removed."""
    k, columns = fit.centres.shape
    worst = np.argsort(-np.bincount(fit.labels, errors, k))[:breath]
    nudges = rng.normal(size=(breath, columns)) * NUDGE * np.sqrt(errors.mean() / columns)
    wider = Lloyd(fit.x, np.vstack([fit.centres, fit.centres[worst] + nudges]), progress).run(WIDE_PATIENCE)
    return _without_least_missed(fit.x, wider.centres, breath, progress)


def _without_least_missed(x: np.ndarray, centres: np.ndarray, count: int, progress: Progress) -> np.ndarray:
    """`centres` less the `count` whose rows would lose least by going to their second nearest."""
    labels, distances = two_nearest(x, centres, progress)
    loss = np.bincount(labels, distances[:, 1] - distances[:, 0], len(centres))
    removed: list[int] = []
    for _ in range(count):
        removed.append(int(loss.argmin()))
        # Two close centres each look spare, but one of them has to stay.
        gaps = ((centres - centres[removed[-1]]) ** 2).sum(axis=1)
        gaps[removed] = np.inf
        loss[gaps.argmin()] = np.finfo(float).max
        loss[removed] = np.inf
    return np.delete(centres, removed, axis=0)


@compiled
def _errors_with_each(x: np.ndarray, candidates: np.ndarray, errors: np.ndarray, out: np.ndarray, span: slice) -> None:
    """Fill `out` (candidates, rows), within `span`, with what `errors` (rows,) would be with each as a centre."""
    for i in range(span.start, span.stop):
        for j in range(len(candidates)):
            out[j, i] = min(errors[i], squared(x, i, candidates, j))
