"""Merging: a model plus noise in place of the rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.predicting import headline
from foldgui.analyses.result import Result, Table, dataset_table
from foldgui.analyses.settings import OnData, WithLearner, played_setting
from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import listing, mark, sentences, tr
from foldgui.base.threads import row_spans
from foldgui.data.dataset import Dataset
from foldgui.methods import derived
from foldgui.methods.estimates import Estimate
from foldgui.methods.merging import generators, likeness, normality, residuals, valid_rows, verdict
from foldgui.methods.merging.generators import Generator
from foldgui.methods.merging.journey import DRAWN, LAST_FRAME, ON_F, Journey, Moment, along_curve, in_plane, in_units
from foldgui.methods.merging.shapes import Centres, Curve, Placed, TargetScale
from foldgui.methods.metrics import scores
from foldgui.methods.predictions import Predictions
from foldgui.methods.space import Space
from foldgui.methods.split_notes import split_notes
from foldgui.methods.splitters import with_test_rows
from foldgui.methods.steps import Training
from foldgui.methods.validation import class_notes, on_test_rows

MODELS = {
    "auto": mark("Automatic"),
    "linear": mark("Linear regression"),
    "polynomial": mark("Polynomial regression"),
    "knn": mark("KNN regression"),
    "gaussian": mark("A Gaussian for each class"),
    "kmeans": mark("k-means centres"),
    "pca": mark("Principal components"),
    "support": mark("Support vectors"),
}
REGRESSIONS = ("linear", "polynomial", "knn")
FOR_EACH_CLASS = {"gaussian": generators.gaussian, "kmeans": generators.centres, "pca": generators.components}
WHOLLY_GAUSSIAN = ("gaussian", "pca")  # for a class's rows, and not only for their residuals
USUAL_SIZES = {"polynomial": 2, "knn": 10, "kmeans": 5, "pca": 20}
MOST_DEGREE = 12  # higher powers are too nearly alike for least squares
SCORING_K = 5
MOST_NAMED = 4  # faults in the verdict; more make a sentence that nobody reads
KEPT_CELLS = 2**21  # of residuals, for the verdict and the pictures
MOST_COLUMNS = 5000  # a covariance matrix grows with their square
SLOW_TO_SCORE = 5 * 10**9  # training cells × test rows; from here, scoring takes about a tenth of a second
FIRST_ROWS = 30  # that are followed as images

_ON_CURVE = mark("Play the steps: 1. rows drop onto F; 2. new places on F are drawn; 3. noise is added to the target.")
STEP_TEXTS = dict.fromkeys(REGRESSIONS, _ON_CURVE) | {
    "gaussian": mark(
        "Play the steps: 1. rows collapse into their mean; 2. only means and covariances are kept; "
        "3. noise of that covariance makes new rows."
    ),
    "kmeans": mark(
        "Play the steps: 1. rows collapse into their centres; 2. only the centres are kept; "
        "3. noise about them makes new rows."
    ),
    "pca": mark(
        "Play the steps: 1. rows collapse onto their components; 2. new scores are drawn along those; "
        "3. noise is added."
    ),
    "support": mark(
        "Play the steps: 1. rows collapse into their nearest support vectors; 2. only those are kept; "
        "3. noise about them makes new rows."
    ),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Drawn:
    rows: np.ndarray  # like z; for a regression, only its features
    placed: list[Placed]  # for each class
    kept: np.ndarray  # the indices of the rows that the next two are for, class by class
    fitted: np.ndarray
    residuals: np.ndarray
    numbers_stored: int
    has_correlated_noise: bool
    lent_noise: list[int]  # the first row of each class that had no noise of its own


class _Valid(NamedTuple):
    """The rows that users get."""

    table: Dataset
    in_space: Training
    placed: list[Placed]  # now with a regression's places too
    n_copies: int  # that equal a real row


@dataclass(frozen=True, kw_only=True)
class Merge(WithLearner, OnData, Analysis["MergeResult"]):
    name = family = "merge"

    model: str = setting(
        "auto",
        mark("Model F"),
        mark("Automatic fits a line to a numeric target, components to images, and else a Gaussian for each class."),
        choices=MODELS,
    )
    size: int | None = setting(
        None,
        mark("Size of F"),
        mark("The degree, K, or the centres or components for each class."),
        low=1,
        high=1000,
        slider=(1, 50),
        when=lambda self: self.model in USUAL_SIZES,
    )
    seed: int = seed_setting()
    frame: int | None = played_setting(
        mark("Frame"), mark("Play to watch the rows collapse into F and grow again."), slider_end=LAST_FRAME
    )

    def compute(self, data: Dataset, progress: Progress) -> "MergeResult":
        data, notes = with_test_rows(data, self.seed) if data.target else (data, ())
        space = self.space(data, stage(progress, 0, 0), needs_target=data.target is not None)
        if data.preprocessing:  # which has no way back, so the rows are generated as prepared
            notes = (*notes, *(note for note in space.notes if note.name == "prepared"))
            space = self.space(space.baked, stage(progress, 0, 0), needs_target=data.target is not None)
        real = space.training
        model = self._model_for(space)
        z = real.x
        scale = None
        if real.y is not None and not real.n_classes:
            scale = TargetScale(float(real.y.mean()), float(real.y.std() / (z.std(axis=0).mean() or 1)) or 1.0)
            z = np.column_stack([z, (real.y - scale.mean) / scale.unit])
        members = _members(real.target) if real.n_classes else [np.arange(len(z))]
        rng = np.random.default_rng(self.seed)
        drawn = self._draw(model, z, real, members, rng, stage(progress, 0, 0.55))
        valid = _made_valid(drawn, space, members, scale, rng, stage(progress, 0.55, 0.55))
        made = valid.in_space
        is_scored = real.y is not None and len(space.test_rows) > 0
        if is_scored:
            notes = (*split_notes(space), *notes)
        n_shares = valid_rows.n_shares(space.table) + (valid_rows.n_shares_in(real.target) if scale else 0)
        unjudged = MergeResult(
            analysis=self,
            notes=(*space.notes, *notes, *_copy_notes(space, drawn.lent_noise, valid.n_copies)),
            space=space,
            model=model,
            rows=valid.table,
            x=made.x,
            y=made.y,
            placed=valid.placed,
            target_scale=scale,
            fitted=scale.restored(drawn.fitted) if scale and model in REGRESSIONS else drawn.fitted,
            residuals=drawn.residuals,
            numbers_before=z.size,
            numbers_after=drawn.numbers_stored + n_shares * len(members),
        )
        if is_scored and z.size * len(space.test_rows) > SLOW_TO_SCORE:
            progress(0.55, unjudged)
        found = _evidence(model, drawn, z, real, made, members, rng, stage(progress, 0.55, 0.6))
        predictions = None
        if is_scored:
            from_real = self._predictions(real, space, stage(progress, 0.6, 0.8))
            predictions = (from_real, self._predictions(made, space, stage(progress, 0.8, 1)))
            found.append({"score": likeness.chance_of_worse_score(*predictions)})
        sizes = [len(indices) for indices in members] if drawn.residuals.any() else []
        faults = verdict.faults(found, sizes, z.shape[1])
        return replace(unjudged, is_judged=True, faults=faults, predictions=predictions)

    def _model_for(self, space: Space) -> str:
        target = space.data.target
        is_numeric = target is not None and target.kind == "number"
        if len(space.x) < 2:
            raise Problem("too_few_rows", "Merging needs at least two rows.")
        if space.x.shape[1] > MOST_COLUMNS:
            raise Problem("too_large", "Merging takes at most {most:,} columns.", most=MOST_COLUMNS)
        if self.model in REGRESSIONS and not is_numeric:
            raise Problem("needs_amounts", "Regression needs a target of numbers. Choose another model or target.")
        if self.model == "support" and target is None:
            raise Problem("no_target", "There is nothing to predict. Give one column the role Target.")
        if self.model == "support" or (is_numeric and not self.learner_with(SCORING_K).predicts_numbers):
            class_notes(space)
        if self.model != "auto":
            return self.model
        if is_numeric:
            return "linear"
        return "pca" if space.data.image_shape else "gaussian"

    def _draw(
        self,
        model: str,
        z: np.ndarray,
        real: Training,
        members: list[np.ndarray],
        rng: np.random.Generator,
        progress: Progress,
    ) -> _Drawn:
        """One generated row for each row of `z`, and of its class."""
        n_columns = real.x.shape[1] if model in REGRESSIONS else z.shape[1]
        rows = np.empty((len(z), n_columns))
        placed = []
        kept = []
        fitted: list[np.ndarray] = []
        noise = []
        repeating = []
        numbers_stored = 0
        for indices, generator in zip(members, self._generators(model, z, real, members, rng, progress)):
            places = []
            for span in row_spans((len(indices), z.shape[1]), 2**21):
                progress(len(fitted) / len(members), None)
                new = generator.draw(len(indices[span]), rng)
                rows[indices[span]] = new.rows
                places.append(new.places)
            placed.append(
                Placed(indices=indices, shape=generator.shape, real=generator.places, drawn=np.concatenate(places))
            )
            if generator.only_repeats or all(np.array_equal(z[index], z[indices[0]]) for index in indices):
                repeating.append(indices)
            stride = -(-len(z) * generator.fitted.shape[1] // KEPT_CELLS)
            kept.append(indices[::stride])
            fitted.append(generator.fitted[::stride].copy())
            noise.append(generator.residuals[::stride].copy())
            numbers_stored += generator.numbers_stored
        lent_noise = []
        if repeating and np.ptp(z, axis=0).any():
            spread = generators.spread_within(z, members)[:n_columns]
            numbers_stored += len(spread)
            for indices in repeating:
                rows[indices] += rng.standard_normal((len(indices), len(spread))) * spread
                lent_noise.append(int(indices[0]))
        return _Drawn(
            rows=rows,
            placed=placed,
            kept=np.concatenate(kept),
            fitted=np.concatenate(fitted),
            residuals=np.concatenate(noise),
            numbers_stored=numbers_stored,
            has_correlated_noise=generator.has_correlated_noise,
            lent_noise=lent_noise,
        )

    def _generators(
        self,
        model: str,
        z: np.ndarray,
        real: Training,
        members: list[np.ndarray],
        rng: np.random.Generator,
        progress: Progress,
    ) -> Iterator[Generator]:
        """One for each of `members`, made as it is needed: each holds arrays as large as its class."""
        size = self.size or USUAL_SIZES.get(model, 1)
        if model == "pca" and self.size is None:
            size = min(size, max(real.x.shape[1] // 2, 1))
        if model == "knn":
            yield generators.knn_regression(z, size, progress)
        elif model in REGRESSIONS:
            yield generators.polynomial_regression(z, 1 if model == "linear" else min(size, MOST_DEGREE), progress)
        elif model == "support":
            yield from generators.support_vectors(real, progress)
        else:
            for done, indices in enumerate(members):
                here = stage(progress, done / len(members), (done + 1) / len(members))
                yield FOR_EACH_CLASS[model](z[indices], size, rng, here)

    def _predictions(self, training: Training, space: Space, progress: Progress) -> Predictions:
        """Always on the real test rows."""
        model = self.learner_with(SCORING_K).fit(training, stage(progress, 0, 0))
        return on_test_rows(model, space, progress)


def _members(codes: np.ndarray) -> list[np.ndarray]:
    """The indices of each class's rows."""
    return [np.flatnonzero(codes == code) for code in np.unique(codes)]


def _made_valid(
    drawn: _Drawn,
    space: Space,
    members: list[np.ndarray],
    scale: TargetScale | None,
    rng: np.random.Generator,
    progress: Progress,
) -> _Valid:
    real = space.training
    rows = valid_rows.valid_features(space.table, space.to_units(drawn.rows[:, : real.x.shape[1]]), members)
    encoded = space.table.encoded(rows)
    x = space.from_units(encoded)
    y = real.y
    placed = drawn.placed
    if scale:
        scaled = drawn.rows[:, -1]
        if isinstance(curve := placed[0].shape, Curve):
            # A regression's target follows the features as they are after rounding.
            predicted = curve.predict(x, progress)
            placed = [replace(placed[0], drawn=predicted)]
            scaled = predicted + rng.standard_normal(len(x)) * curve.spread
        y = valid_rows.valid_numbers(scale.restored(scaled), real.target, members)
    if y is not None:
        rows = replace(rows, columns=(*rows.columns, replace(space.target, block=y[:, None], slot=0)))
    n_copies = valid_rows.n_copies(encoded, y, space.table.x, real.y)
    return _Valid(rows, Training(x, y, real.n_classes), placed, n_copies)


def _evidence(
    model: str,
    drawn: _Drawn,
    z: np.ndarray,
    real: Training,
    made: Training,
    members: list[np.ndarray],
    rng: np.random.Generator,
    progress: Progress,
) -> list[verdict.Evidence]:
    """Of every test on the training rows."""
    if len(drawn.kept) < verdict.FEWEST_TESTED:
        return []
    is_regression = model in REGRESSIONS
    found = [likeness.evidence(real, made, rng, progress)]
    if residuals.is_coarse(z[:, -1:] if is_regression else z, members):
        found.append({"coarse": 0.0})
    if not drawn.residuals.any():
        return found
    features = real.x[drawn.kept] if is_regression else None
    found.append(residuals.evidence(drawn.fitted, drawn.residuals, features, drawn.has_correlated_noise))
    if model in WHOLLY_GAUSSIAN:
        return [*found, normality.evidence(z, members, rng)]
    kept_members = _members(real.target[drawn.kept]) if real.n_classes else [np.arange(len(drawn.kept))]
    found.append(normality.evidence(drawn.residuals, kept_members, rng))
    if features is not None:
        found.append(normality.copula_evidence(features, drawn.residuals, rng))
    return found


def _copy_notes(space: Space, lent_noise: list[int], n_copies: int) -> Notes:
    notes = []
    if lent_noise and space.training.n_classes:
        notes.append(
            Problem(
                "lent_noise",
                "F leaves no noise in {names}, so the spread within all classes is added.",
                names=listing(space.target.text(space.rows[index]) for index in lent_noise),
            )
        )
    elif lent_noise:
        notes.append(Problem("lent_noise", "F leaves no noise, so the spread of the columns is added."))
    if n_copies:
        notes.append(
            Problem(
                "copied_rows",
                "{n:,} generated {n:row equals|rows equal} a training row by chance, as the columns are coarse.",
                n=n_copies,
            )
        )
    return tuple(notes)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MergeResult(Result):
    analysis: Merge
    space: Space
    model: str
    rows: Dataset  # generated: one for each training row, and of its class
    x: np.ndarray  # the same, as scaled
    y: np.ndarray | None
    placed: list[Placed]  # F, class by class
    target_scale: TargetScale | None  # for a numeric target
    fitted: np.ndarray
    residuals: np.ndarray  # over the noise's spread
    numbers_before: int
    numbers_after: int
    is_judged: bool = False  # a large table's rows are shown before the next two are known
    faults: list[str] | None = None  # see `verdict.faults`
    # On the real test rows, of the learner trained on the real and on the generated rows.
    predictions: tuple[Predictions, Predictions] | None = None

    @property
    def performance(self) -> Estimate | None:
        """Of the learner trained on the generated rows; None without a target."""
        return self.predictions and self._estimate(self.predictions[1])

    def _estimate(self, predictions: Predictions) -> Estimate:
        """Kept, as every frame of the steps states it."""
        return self._once(predictions, lambda: Estimate.of(predictions, balanced=self.space.is_imbalanced))

    @property
    def scores(self) -> tuple[float, float] | None:
        """The plain scores from the real and from the generated rows."""
        return self.predictions and (float(scores(self.predictions[0])[0]), float(scores(self.predictions[1])[0]))

    def generated(self) -> Dataset:
        """The generated rows in the table's units, and below them the real test rows."""
        rows = replace(self.rows, name=tr("Generated from {name}", name=self.space.data.name))
        return derived.made(rows, self.space.data, self.space.test_rows)

    @property
    def moment(self) -> Moment:
        frame = self.analysis.frame
        return Moment.of(LAST_FRAME if frame is None else frame)

    def journey(self, progress: Progress) -> Journey:
        """All rows in a plane, at each station from the real rows to the generated ones."""

        def make() -> Journey:
            made = Training(self.x, self.y)
            scale = self.target_scale
            if scale and self.model in REGRESSIONS:
                return along_curve(self.space.training, made, self.placed[0], scale, progress)
            return in_plane(self.space, made, self.placed, scale, self.model == "gaussian", progress)

        return self._once(Journey, make)

    def first_rows(self) -> np.ndarray:
        """(stations, a few rows, features), in the table's units."""
        return self._once(in_units, lambda: in_units(self.space, self.x, self.placed, FIRST_ROWS))

    def step_title(self) -> str:
        step, share = self.moment
        if step == ON_F:
            return tr("1. Rows collapse into F")
        if step == DRAWN:
            has_centres = isinstance(self.placed[0].shape, Centres)
            return tr("2. Only F is kept") if has_centres else tr("2. New places on F are drawn")
        return tr("3. New rows grow from F plus noise") if share < 1 else tr("Generated rows")

    def steps_text(self) -> str:
        return tr(STEP_TEXTS[self.model])

    def verdict(self) -> str:
        if not self.is_judged:
            return tr("The generated rows are still being tested and scored.")
        if self.faults is None and not self.residuals.any():
            return tr("There is too little left over to judge.")
        if self.faults is None:
            return tr("There are too few rows to tell whether F plus noise can stand in for them.")
        if not self.faults:
            return tr("The residuals pass for Gaussian noise, so F plus noise can stand in for the rows.")
        faults = tr("; ").join(tr(verdict.FAULTS[fault]) for fault in self.faults[:MOST_NAMED])
        if len(self.faults) > MOST_NAMED:
            faults = tr("{faults}; and {n} more", faults=faults, n=len(self.faults) - MOST_NAMED)
        return tr("The residuals still hold something that belongs in F: {faults}.", faults=faults)

    def finding(self) -> str:
        size = tr(
            "{model}: {after:,} numbers in place of {before:,}.",
            model=tr(MODELS[self.model]),
            after=self.numbers_after,
            before=self.numbers_before,
        )
        if self.predictions is None or self.performance is None:
            return sentences(size, self.verdict())
        real, generated = self.predictions
        trained = tr(
            "That is {model} trained on the generated rows; trained on the real ones, it gets {real}.",
            model=self.analysis.learner_with(SCORING_K).label,
            real=self._estimate(real).brief(),
        )
        return sentences(size, self.verdict(), headline(self.performance, generated), trained)

    def summary(self) -> dict[str, Any]:
        real, generated = self.scores or (None, None)
        return {
            "performance": self.performance and self.performance.summary(),
            "model": self.model,
            "numbers_before": self.numbers_before,
            "numbers_after": self.numbers_after,
            "real_score": real,
            "generated_score": generated,
            "faults": self.faults,
            "gaussian": self.faults == [],
        }

    def tables(self) -> dict[str, Table]:
        return {"generated": dataset_table(self.rows)}
