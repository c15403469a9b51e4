"""Merging: a model plus noise in place of the rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table, dataset_table
from foldgui.analyses.settings import OnData, WithLearner
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, sentences, tr
from foldgui.base.threads import row_spans
from foldgui.data.dataset import Dataset
from foldgui.methods import generators, residuals
from foldgui.methods.estimates import Estimate
from foldgui.methods.generators import Generator
from foldgui.methods.space import Space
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
USUAL_SIZES = {"polynomial": 2, "knn": 10, "kmeans": 5, "pca": 20}
MOST_DEGREE = 12  # higher powers are too nearly alike for least squares
SCORING_K = 5
KEPT_CELLS = 2**21  # of residuals, for the verdict and the pictures
MOST_COLUMNS = 5000  # a covariance matrix grows with their square


class TargetScale(NamedTuple):
    """A numeric target joins the features as one more column of their size: (y - mean) / unit."""

    mean: float
    unit: float


@dataclass(frozen=True, eq=False, kw_only=True)
class _Drawn:
    rows: np.ndarray  # like z
    fitted: np.ndarray  # for every `stride`-th row of each class
    residuals: np.ndarray
    stride: int
    numbers_stored: int
    has_correlated_noise: bool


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

    def compute(self, data: Dataset, progress: Progress) -> "MergeResult":
        data, notes = with_test_rows(data, self.seed) if data.target else (data, ())
        space = self.space(data, stage(progress, 0, 0), needs_target=data.target is not None)
        real = space.training
        model = self._model_for(space)
        z = real.x
        scale = None
        if real.y is not None and not real.n_classes:
            scale = TargetScale(float(real.y.mean()), float(real.y.std() / (z.std(axis=0).mean() or 1)) or 1.0)
            z = np.column_stack([z, (real.y - scale.mean) / scale.unit])
        drawn = self._draw(model, z, real, stage(progress, 0, 0.6))
        y = drawn.rows[:, -1] * scale.unit + scale.mean if scale else real.y
        generated = Training(drawn.rows[:, : real.x.shape[1]], y, real.n_classes)
        features = real.x[:: drawn.stride] if model in REGRESSIONS else None
        result = MergeResult(
            analysis=self,
            notes=(*space.notes, *notes),
            space=space,
            model=model,
            x=generated.x,
            y=generated.y,
            fitted=drawn.fitted * scale.unit + scale.mean if scale and model in REGRESSIONS else drawn.fitted,
            residuals=drawn.residuals,
            faults=residuals.faults(drawn.fitted, drawn.residuals, features, drawn.has_correlated_noise),
            numbers_before=z.size,
            numbers_after=drawn.numbers_stored,
        )
        if real.y is None or not len(space.test_rows):
            return result
        from_real = self._estimate(real, space, stage(progress, 0.6, 0.8))
        return replace(result, estimates=(from_real, self._estimate(generated, space, stage(progress, 0.8, 1))))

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

    def _draw(self, model: str, z: np.ndarray, real: Training, progress: Progress) -> _Drawn:
        """One generated row for each row of `z`, and of its class."""
        rng = np.random.default_rng(self.seed)
        members = [np.arange(len(z))]
        if real.n_classes:
            members = [np.flatnonzero(real.target == code) for code in np.unique(real.target)]
        rows = np.empty(z.shape)
        fitted: list[np.ndarray] = []
        noise = []
        numbers_stored = 0
        for indices, generator in zip(members, self._generators(model, z, real, members, rng, progress)):
            for span in row_spans((len(indices), z.shape[1]), 2**21):
                progress(len(fitted) / len(members), None)
                rows[indices[span]] = generator.draw(len(indices[span]), rng)
            stride = -(-len(z) * generator.fitted.shape[1] // KEPT_CELLS)
            fitted.append(generator.fitted[::stride].copy())
            noise.append(generator.residuals[::stride].copy())
            numbers_stored += generator.numbers_stored
        return _Drawn(
            rows=rows,
            fitted=np.concatenate(fitted),
            residuals=np.concatenate(noise),
            stride=stride,
            numbers_stored=numbers_stored,
            has_correlated_noise=generator.has_correlated_noise,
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

    def _estimate(self, training: Training, space: Space, progress: Progress) -> Estimate:
        """Always on the real test rows."""
        model = self.learner_with(SCORING_K).fit(training, stage(progress, 0, 0))
        return Estimate.of(on_test_rows(model, space, progress))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MergeResult(Result):
    analysis: Merge
    space: Space
    model: str
    x: np.ndarray  # generated rows, as scaled: one for each training row, and of its class
    y: np.ndarray | None
    fitted: np.ndarray
    residuals: np.ndarray  # over the noise's spread
    faults: list[str] | None  # see `residuals.faults`
    numbers_before: int
    numbers_after: int
    estimates: tuple[Estimate, Estimate] | None = None  # of the learner, trained on the real and on the generated rows

    @property
    def scores(self) -> tuple[float, float] | None:
        return self.estimates and (self.estimates[0].value, self.estimates[1].value)

    def generated(self) -> Dataset:
        """The generated rows, in the table's units."""
        return self.space.as_dataset(tr("Generated from {name}", name=self.space.data.name), self.x, self.y)

    def verdict(self) -> str:
        if self.faults is None:
            return tr("There is too little left over to judge.")
        if not self.faults:
            return tr("The residuals pass for Gaussian noise, so F plus noise can stand in for the rows.")
        faults = tr("; ").join(tr(residuals.FAULTS[fault]) for fault in self.faults)
        return tr("The residuals still hold something that belongs in F: {faults}.", faults=faults)

    def finding(self) -> str:
        size = tr(
            "{model}: {after:,} numbers in place of {before:,}.",
            model=tr(MODELS[self.model]),
            after=self.numbers_after,
            before=self.numbers_before,
        )
        if self.estimates is None:
            return sentences(size, self.verdict())
        real, generated = self.estimates
        scores = tr(
            "On real test rows, {model} scores {made} from generated rows and {real} from real ones.",
            model=self.analysis.learner_with(SCORING_K).label,
            made=generated.brief(),
            real=real.brief(),
        )
        return sentences(size, scores, self.verdict())

    def summary(self) -> dict[str, Any]:
        real, generated = self.scores or (None, None)
        return {
            "model": self.model,
            "numbers_before": self.numbers_before,
            "numbers_after": self.numbers_after,
            "real_score": real,
            "generated_score": generated,
            "faults": self.faults,
            "gaussian": self.faults == [],
        }

    def tables(self) -> dict[str, Table]:
        return {"generated": dataset_table(self.generated())}
