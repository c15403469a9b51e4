"""A whole run of t-SNE. A large table is first laid out by a sample, which settles where the islands lie."""

import numpy as np

from foldgui.base.progress import Progress, silent, stage
from foldgui.compute.neighbours.search import nearest
from foldgui.compute.tsne.affinities import affinities
from foldgui.compute.tsne.descent import Phase, descend

START_SPREAD = 1e-2  # so small that the first steps feel every pair as near
START_NOISE = 0.01  # of that spread; it parts copies of a row
USUAL = (Phase(250, 12.0), Phase(500, 1.0))
MOST_AT_ONCE = 20_000  # rows; more begin with a sample
SAMPLE_ROWS = 5000  # enough to find the islands, in under a second
OF_SAMPLE = (Phase(150, 12.0), Phase(100, 1.0))
# The first lets misplaced rows cross to their neighbours. A large map then mostly has to swell, which more momentum
# hastens: on MNIST, 300 steps at 0.9 keep as many neighbours as 450 at 0.8.
AFTER_SAMPLE = (Phase(30, 4.0), Phase(330, 1.0, momentum=0.9))
LEADER_NOISE = 0.3  # in the map's units; it parts the rows that follow one row of the sample
STRIP_WIDTH = 4.0  # in the map's units: about the reach of a row's neighbours
SHOWN_EVERY = 4  # steps; a screen shows no more


def layout(x: np.ndarray, start: np.ndarray, perplexity: float, seed: int, progress: Progress = silent) -> np.ndarray:
    """The map (rows, 2) of `x` (rows, columns), grown from `start` (rows, 2). Partial results are the map so far."""
    rng = np.random.default_rng(seed)
    xy = start - start.mean(axis=0)
    xy /= xy[:, 0].std() or 1
    xy += rng.normal(0, START_NOISE, xy.shape)
    xy *= START_SPREAD
    progress(0.0, xy)
    if len(x) <= MOST_AT_ONCE:
        return _settled(x, xy, perplexity, USUAL, progress)

    sample = rng.choice(len(x), SAMPLE_ROWS, replace=False)
    leaders = nearest(x[sample], x, 1, progress=stage(progress, 0, 0.03))[0][:, 0]

    def of_sample(fraction: float, partial: np.ndarray | None = None, /) -> None:
        progress(0.03 + 0.07 * fraction, None if partial is None else partial.take(leaders, axis=0))

    def of_all(fraction: float, partial: np.ndarray | None = None, /) -> None:
        progress(0.1 + 0.9 * fraction, partial)

    xy = _settled(x[sample], xy[sample], perplexity, OF_SAMPLE, of_sample)[leaders]
    xy += rng.normal(0, LEADER_NOISE, xy.shape)
    of_all(0.0, xy)
    return _settled(x, xy, perplexity, AFTER_SAMPLE, of_all)


def _settled(
    x: np.ndarray, start: np.ndarray, perplexity: float, phases: tuple[Phase, ...], progress: Progress
) -> np.ndarray:
    """The map (rows, 2) after those phases."""
    # The rows are renumbered strip by strip, so that neighbours in the map lie together in memory.
    order = np.lexsort((start[:, 1], start[:, 0] // STRIP_WIDTH))
    back = np.argsort(order)
    pairs = affinities(x, perplexity, order, stage(progress, 0, 0.4))
    xy = start[order].astype(np.float32)
    progress(0.4, None)
    for step, fraction in enumerate(descend(pairs, xy, phases)):
        progress(0.4 + 0.6 * fraction, None if step % SHOWN_EVERY else xy.take(back, axis=0))
    return xy[back].astype(np.float64)
