"""Which columns matter to a model: what its score on held-out rows loses when one is shuffled."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.of_model import OfModel
from foldgui.analyses.predicting import Predictor
from foldgui.analyses.result import Result, Table
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import brief, listing, sentences, tr
from foldgui.base.threads import serial_blas
from foldgui.data.dataset import Dataset
from foldgui.data.matrix import n_encoded
from foldgui.methods.estimates import Loss
from foldgui.methods.predictions import Predictions

MOST_FEATURES = 5000  # that are shuffled one by one; each takes a prediction of every held-out row
MOST_ROWS = 3000  # held-out ones, beyond which a sample of them is used
MOST_SHUFFLES = 10
PREDICTIONS_WANTED = 100_000  # in all; a small table is shuffled several times to get near it
N_BANDS = 30  # of a spectrum
N_PATCHES = 7  # along each side of an image
MOST_SINGLE_PIXELS = 10  # along a side that is too short to gain from patches


class Piece(NamedTuple):
    """Columns that are shuffled together: alone, a wavelength or a pixel is made up for by its neighbours."""

    name: str
    columns: np.ndarray  # of the table's matrix


def patch_grid(data: Dataset) -> tuple[int, int] | None:
    """How many patches lie down and across, if the features are the pixels of images."""
    if not data.image_shape or np.prod(data.image_shape) != n_encoded(data.features):
        return None
    down, across = (side if side <= MOST_SINGLE_PIXELS else N_PATCHES for side in data.image_shape[:2])
    return down, across


def pieces_of(data: Dataset) -> list[Piece]:
    features = data.features
    if grid := patch_grid(data):
        strips = np.array_split(np.arange(len(features)).reshape(data.image_shape or ()), grid[0])
        return [_span(data, patch.ravel()) for strip in strips for patch in np.array_split(strip, grid[1], axis=1)]
    if data.positions is not None and len(features) > N_BANDS:
        return [_span(data, band) for band in np.array_split(np.arange(len(features)), N_BANDS)]
    if len(features) > MOST_FEATURES:
        raise Problem(
            "too_many_features", "Up to {n:,} features can be shuffled. Use the VIP of PLS for more.", n=MOST_FEATURES
        )
    ends = np.cumsum([n_encoded([feature]) for feature in features])
    return [Piece(feature.name, columns) for feature, columns in zip(features, np.split(np.arange(ends[-1]), ends))]


def _span(data: Dataset, columns: np.ndarray) -> Piece:
    first, last = data.features[columns[0]].name, data.features[columns[-1]].name
    return Piece(first if first == last else f"{first} – {last}", columns)


@dataclass(frozen=True, kw_only=True)
class Importance(OfModel["ImportanceResult"]):
    name = "importance"

    def look_into(self, predictor: Predictor, progress: Progress) -> "ImportanceResult":
        pieces = pieces_of(predictor.space.data)
        predictor.complete(stage(progress, 0, 0.1))
        key = (Importance, predictor.learner, predictor.splitter, predictor.is_balanced)
        n_rows, losses = predictor.space.once(key, lambda: _losses(predictor, pieces, stage(progress, 0.1, 1)))
        notes = predictor.notes
        if n_rows < len(predictor.judged().rows):
            notes = (*notes, Problem("sampled", "Measured on {n:,} of the held-out rows.", n=n_rows))
        return ImportanceResult(analysis=self, notes=notes, predictor=predictor, pieces=pieces, losses=losses)


@serial_blas()
def _losses(predictor: Predictor, pieces: list[Piece], progress: Progress) -> tuple[int, list[Loss]]:
    """The number of rows used, and each piece's loss. A held-out row gets the values of a random training row."""
    random = np.random.default_rng(predictor.splitter.seed)
    n_held_out = len(predictor.judged(stage(progress, 0, 0)).rows)
    share = min(MOST_ROWS / n_held_out, 1)
    n_shuffles = int(np.clip(PREDICTIONS_WANTED // (share * n_held_out * len(pieces)), 1, MOST_SHUFFLES))
    rows, intact, shuffled = [], [], []
    done = 0.0
    for space, model, indices in predictor.held_out_models(stage(progress, 0, 0)):
        indices = np.sort(random.permutation(indices)[: int(np.ceil(share * len(indices)))])
        values = np.tile(space.filled.test_x[indices], (n_shuffles, 1))
        donors = space.filled.x[random.integers(len(space.x), size=len(values))]
        predicted = []
        for piece in pieces:
            done += len(indices) / (share * n_held_out * len(pieces))
            changed = values.copy()
            changed[:, piece.columns] = donors[:, piece.columns]
            predicted.append(model.predict(space.from_units(changed), stage(progress, min(done, 1), min(done, 1))))
            progress(min(done, 1), None)
        rows.append(space.test_rows[indices])
        intact.append(model.predict(space.test_x[indices]))
        shuffled.append(np.reshape(predicted, (len(pieces), n_shuffles, -1)))
    numbers = np.concatenate(rows)
    before = Predictions.of(predictor.space, numbers, np.concatenate(intact))
    losses = []
    for of_piece in np.concatenate(shuffled, axis=2):
        after = Predictions.empty(predictor.space, numbers, n_shuffles).plus(np.arange(len(numbers)), of_piece.T)
        loss = Loss.of(before, after, predictor.is_balanced)
        losses.append(loss if before.is_test else loss.in_validation())
    return len(numbers), losses


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ImportanceResult(Result):
    analysis: Importance
    predictor: Predictor
    pieces: list[Piece]
    losses: list[Loss]  # one for each

    @property
    def order(self) -> list[int]:
        """Of the pieces, from the greatest loss."""
        return sorted(range(len(self.pieces)), key=lambda index: -self.losses[index].value)

    @property
    def mattering(self) -> list[str]:
        """The pieces whose loss is measurable, from the greatest. A model that only guesses has none."""
        if not self.predictor.performance.beats_guessing:
            return []
        return [self.pieces[index].name for index in self.order if self.losses[index].low > 0]

    def finding(self) -> str:
        performance = self.predictor.performance
        if not performance.beats_guessing:
            return tr("This model is not measurably better than guessing, so no column can be said to matter.")
        if not self.mattering:
            return tr("No single column is measurably missed: the others make up for it, or the rows are too few.")
        first, *others = self.mattering
        loss = next(self.losses[index] for index in self.order if self.losses[index].low > 0)
        most = tr(
            "{name} matters most: shuffled, it lowers the {measure} for {target} by {value} "
            "(95% interval {low} to {high}).",
            name=brief(first),
            measure=performance.measure if performance.metric == "r2" else performance.measure.lower(),
            target=brief(self.predictor.space.target.name),
            value=performance.number(loss.value),
            low=performance.number(loss.low),
            high=performance.number(loss.high),
        )
        return sentences(most, tr("Measurably missed too: {names}.", names=listing(others)) if others else "")

    def summary(self) -> dict[str, Any]:
        return {
            "mattering": self.mattering,
            "losses": {self.pieces[index].name: self.losses[index].value for index in self.order},
        }

    def table(self) -> Table:
        losses = [self.losses[index] for index in self.order]
        return [
            (tr("Feature"), [self.pieces[index].name for index in self.order]),
            (tr("Loss when shuffled"), [loss.value for loss in losses]),
            (tr("Low"), [loss.low for loss in losses]),
            (tr("High"), [loss.high for loss in losses]),
        ]

    def tables(self) -> dict[str, Table]:
        return {"importance": self.table()}
