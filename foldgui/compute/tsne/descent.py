"""Gradient descent on t-SNE's divergence.

Each point's forces are summed by one thread, in one order, so the map does not depend on the threads' timing.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from foldgui.base.threads import CORES, ceil_div, for_each, spans
from foldgui.compute.jit import compiled
from foldgui.compute.tsne.affinities import Affinities, attract
from foldgui.compute.tsne.repulsion import repel

# A coordinate's rate rises while its gradient keeps its sign, and falls when that turns. These are the usual values.
GAIN_RISE = 0.2
GAIN_FALL = 0.8
LEAST_GAIN = 0.01
LONGEST_MOVE = 5.0  # in one step; a point that is flung far would stretch the grid for all
FEWEST_SHARED = 1000  # points; fewer are done before a thread has woken


class Phase(NamedTuple):
    steps: int
    exaggeration: float  # of the attraction
    momentum: float = 0.8  # the usual share of a move that carries over to the next


def gradient(pairs: Affinities, xy: np.ndarray, exaggeration: float = 1.0) -> np.ndarray:
    """(points, 2): a quarter of the divergence's gradient at `xy` (points, 2) float32."""
    pulls = np.empty_like(xy)
    pushes = np.empty_like(xy)

    def work(span: slice | None) -> None:
        if span is None:
            normaliser = repel(xy, pushes)
            np.divide(pushes, normaliser, out=pushes)
        else:
            attract(pairs, xy, span, pulls)

    if len(xy) < FEWEST_SHARED:
        work(None)
        work(slice(0, len(xy)))
    else:  # one core repels while the others attract; `for_each` starts 2 × CORES items at once
        for_each(work, [None, *spans(len(xy), ceil_div(len(xy), 2 * CORES - 1))])
    pulls *= exaggeration
    pulls -= pushes
    return pulls


def descend(pairs: Affinities, xy: np.ndarray, phases: Sequence[Phase]) -> Iterator[float]:
    """Moves `xy` (points, 2) float32 in place, and yields the share that is done after each step."""
    n_steps = sum(phase.steps for phase in phases)
    done = 0
    for phase in phases:
        moves = np.zeros_like(xy)
        gains = np.ones_like(xy)
        rate = len(xy) / phase.exaggeration  # the largest that is stable (Belkina et al., 2019)
        for _ in range(phase.steps):
            slopes = gradient(pairs, xy, phase.exaggeration)
            _move(xy.ravel(), slopes.ravel(), rate, phase.momentum, moves.ravel(), gains.ravel())
            done += 1
            yield done / n_steps


@compiled
def _move(
    positions: np.ndarray, slopes: np.ndarray, rate: float, momentum: float, moves: np.ndarray, gains: np.ndarray
) -> None:
    """One step with momentum. The arrays are (2 × points,)."""
    for i in range(len(positions)):
        is_still_downhill = slopes[i] * moves[i] < 0
        gains[i] = gains[i] + GAIN_RISE if is_still_downhill else max(gains[i] * GAIN_FALL, LEAST_GAIN)
        move = momentum * moves[i] - rate * gains[i] * slopes[i]
        moves[i] = min(max(move, -LONGEST_MOVE), LONGEST_MOVE)
        positions[i] += moves[i]
