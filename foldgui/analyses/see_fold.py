"""The same rows under any fold, and under the one that they came from."""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.picture_of_rows import PictureOfRows
from foldgui.analyses.result import Result, Table
from foldgui.analyses.settings import OnData, fold_step, gamma_setting, takes_gamma
from foldgui.analyses.tsne import Tsne, perplexity_setting
from foldgui.base.language import language
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.registry import Choices
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.data.dataset import Dataset
from foldgui.methods.folds import FOLDS
from foldgui.methods.held_out_positions import held_out_positions
from foldgui.methods.neighbourhoods import leading_components
from foldgui.methods.space import Space
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.validation import target_notes

NO_FOLD = "none"
KINDS = Choices({NO_FOLD: mark("No fold")}, FOLDS, {Tsne.name: mark("t-SNE")})
WHOLE_WAY = 100  # percent
AMPLE_VARIANCE = 0.5  # of the largest; with no fold, the first columns that have so much are drawn, not an image's rim


@dataclass(frozen=True, eq=False)
class Album:
    """The last picture of each kind in one space, so that going to and fro repeats nothing."""

    space: Space
    pictures: dict[str, tuple[object, PictureOfRows]]  # by kind: the settings that it depends on, and the picture


_albums: WeakValueDictionary[Space, Album] = WeakValueDictionary()  # each lives while a result holds it


@dataclass(frozen=True, kw_only=True)
class SeeFold(OnData, Analysis["SeeFoldResult"]):
    name = family = "see-fold"

    kind: str = setting(
        "pca",
        mark("Kind of fold"),
        mark("Choose another, and each row travels to its new place."),
        choices=KINDS,
        resets=("way",),
        former="origin",
    )
    origin: str = setting(
        NO_FOLD, mark("Coming from"), mark("The fold at the start of the slider."), choices=KINDS, readout=True
    )
    way: int | None = setting(
        None,
        mark("Way travelled, %"),
        mark("Moves the rows between the two folds."),
        low=0,
        high=WHOLE_WAY,
        slider=(0, WHOLE_WAY),
        play=True,
        readout=True,
    )
    perplexity: float = perplexity_setting(lambda self: self.kind == Tsne.name)
    gamma: float | None = gamma_setting(lambda self: self.kind in FOLDS and takes_gamma(self.kind))
    seed: int = seed_setting()

    def compute(self, data: Dataset, progress: Progress) -> "SeeFoldResult":
        """Partial results are t-SNE's map as it forms."""
        space = self.space(data, stage(progress, 0, 0))
        album = _albums.setdefault(space, Album(space, {}))

        def result_of(picture: PictureOfRows) -> SeeFoldResult:
            return SeeFoldResult(analysis=self, notes=picture.notes, album=album, end=picture)

        def forming(fraction: float, partial: PictureOfRows | None = None, /) -> None:
            progress(fraction, partial and result_of(partial))

        return result_of(self._picture(self.kind, album, forming))

    def read(self, result: "SeeFoldResult", progress: Progress) -> "SeeFoldResult":
        if self.way in (None, WHOLE_WAY) or self.origin == self.kind:
            return replace(result, analysis=self)
        return replace(result, analysis=self, start=self._picture(self.origin, result.album, stage(progress, 0, 1)))

    def _picture(self, kind: str, album: Album, progress: Progress) -> PictureOfRows:
        gamma = self.gamma if kind in FOLDS and takes_gamma(kind) else None
        perplexity = self.perplexity if kind == Tsne.name else None
        key = (gamma, perplexity, self.seed, language())
        known_key, picture = album.pictures.get(kind, (None, None))
        if picture is None or known_key != key:
            picture = self._new_picture(kind, album.space, progress)
            album.pictures[kind] = (key, picture)
        return picture

    def _new_picture(self, kind: str, space: Space, progress: Progress) -> PictureOfRows:
        if kind == Tsne.name:
            return self.as_kind(Tsne).run(space.data, progress)
        leading_components(space, progress)  # refuses too few rows before a fold can trip over them
        here = stage(progress, 0, 0.8)
        picture = self._two_columns(space) if kind == NO_FOLD else self._folded(kind, space.data, here)
        return replace(picture, kept=picture.measured(stage(progress, 0.8, 1)))

    def _two_columns(self, space: Space) -> PictureOfRows:
        variances = space.training.axes(1).column_variances
        shares = np.minimum(variances / (variances.max() or 1), AMPLE_VARIANCE)
        columns = np.sort(np.argsort(-shares, kind="stable")[:2])
        note = Problem("two_columns", "With no fold, only two of the {n:,} columns can be drawn.", n=len(variances))
        return PictureOfRows(
            analysis=self,
            notes=(*space.notes, note) if len(variances) > 2 else space.notes,
            space=space,
            title=tr("This picture"),
            rows=space.all_rows,
            scores=np.concatenate([space.x[:, columns], space.test_x[:, columns]], dtype=np.float64),
            names=tuple(space.names[column] for column in columns),
        )

    def _folded(self, kind: str, data: Dataset, progress: Progress) -> PictureOfRows:
        step = fold_step(kind, 2, data, self.gamma)
        space = self.space(data, stage(progress, 0, 0), needs_target=step.needs_target)
        notes = [*space.notes, *(target_notes(space) if step.needs_target else ())]
        fold = step.fit(space.training, stage(progress, 0, 0.3))
        rest = stage(progress, 0.3, 1)
        if step.needs_target:
            rows, scores = held_out_positions(space, fold, step.fit, CrossValidation(seed=self.seed), rest)
            notes.append(Problem("held_out_positions", "Each row is placed by a fold that never saw it."))
        else:
            rows = space.all_rows
            scores = np.concatenate([fold.transform(space.x, rest), fold.transform(space.test_x, stage(rest, 1, 1))])
        if len(rows) < len(space.all_rows):
            notes.append(Problem("only_test_rows", "Only the {n:,} test rows are drawn and counted.", n=len(rows)))
        return PictureOfRows(
            analysis=self,
            notes=(*notes, *(note for note in fold.notes if note.name != "clipped")),  # nobody asked for two axes
            space=space,
            title=tr(step.title),
            rows=rows,
            scores=_facing_as_pca(scores, leading_components(space, stage(progress, 1, 1))[space.indices_of(rows)]),
            names=fold.names,
        )


def _facing_as_pca(scores: np.ndarray, components: np.ndarray) -> np.ndarray:
    """`scores` (rows, axes), each axis with the sign that agrees with its like among `components` (rows, any).

    A sign means nothing, but between opposite ones all rows would travel through the middle.
    """
    n_shared = min(scores.shape[1], components.shape[1])
    agreements = np.zeros(scores.shape[1])
    agreements[:n_shared] = np.sum((scores - scores.mean(axis=0))[:, :n_shared] * components[:, :n_shared], axis=0)
    return np.where(agreements < 0, -scores, scores)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SeeFoldResult(Result):
    analysis: SeeFold
    album: Album
    end: PictureOfRows  # under the chosen fold
    start: PictureOfRows | None = None  # under the fold that the rows come from, while they are on the way

    @property
    def rows(self) -> np.ndarray:
        return self.end.rows

    @property
    def scores(self) -> np.ndarray:
        """(rows, axes) under the chosen fold."""
        return self.end.scores

    def finding(self) -> str:
        return self.end.finding()

    def summary(self) -> dict[str, Any]:
        return self.end.summary()

    def tables(self) -> dict[str, Table]:
        return self.end.tables()
