"""Merging: a model plus noise in place of the rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgui.analyses import generators, residuals
from foldgui.analyses.generators import Generator
from foldgui.analyses.result import Result, Table
from foldgui.analyses.scoring import class_notes, knn_predictions, score_of
from foldgui.analyses.space import OnData, Space, with_test_rows
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import seed_setting, setting
from foldgui.base.text import mark, tr
from foldgui.base.threads import row_spans, serial_blas
from foldgui.data.dataset import Dataset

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
SIZES = {"polynomial": 2, "knn": 10, "kmeans": 5, "pca": 20}
JUDGE_K = 5
KEPT_CELLS = 2**21  # of residuals, for the verdict and the pictures
MOST_COLUMNS = 5000


@dataclass(frozen=True, kw_only=True)
class Merge(OnData):
    model: str = setting(
        "auto",
        mark("Model F"),
        mark("Automatic fits a line to amounts, components to images, and else a Gaussian for each class."),
        choices=MODELS,
    )
    size: int | None = setting(
        None,
        mark("Size of F"),
        mark("The degree, K, or the centres or components for each class."),
        low=1,
        high=1000,
        slider=(1, 50),
        when=lambda self: self.model in SIZES,
    )
    seed: int = seed_setting()

    @serial_blas()
    def run(self, data: Dataset, progress: Progress = silent) -> "MergeResult":
        data, notes = with_test_rows(data, self.seed) if data.target else (data, [])
        space = self.space(data, stage(progress, 0, 0), needs_target=data.target is not None)
        amounts = data.target is not None and data.target.kind == "number"
        model = self.model
        if model == "auto":
            model = "linear" if amounts else "pca" if data.image_shape else "gaussian"
        self._check(model, space, amounts)
        size = self.size or (
            min(SIZES["pca"], max(space.x.shape[1] // 2, 1)) if model == "pca" else SIZES.get(model, 1)
        )
        y = None if data.target is None else data.target.values[space.rows]
        z, groups, middle, unit = space.x, np.zeros(len(space.x), np.int64), 0.0, 1.0
        if y is not None and amounts:  # the target joins the features, as one more column of their size
            middle, unit = float(y.mean()), float(y.std() / (z.std(axis=0).mean() or 1)) or 1.0
            z = np.column_stack([z, (y - middle) / unit])
        elif y is not None:
            groups = np.unique(y, return_inverse=True)[1]
        rng, sizes = np.random.default_rng(self.seed), np.bincount(groups)
        made, fitted, noise, numbers = np.empty(z.shape), [], [], 0
        for group, generator in enumerate(self._generators(model, size, z, groups, rng, stage(progress, 0, 0.6))):
            places = np.flatnonzero(groups == group)
            for span in row_spans((len(places), z.shape[1]), 2**21):
                progress(0.6 * (group + 1) / len(sizes), None)
                made[places[span]] = generator.draw(len(places[span]), rng)
            some = slice(None, None, -(-len(z) * generator.fitted.shape[1] // KEPT_CELLS))
            fitted.append(generator.fitted[some].copy())
            noise.append(generator.residuals[some].copy())
            numbers += generator.numbers
        made_y = made[:, -1] * unit + middle if amounts else y
        made_x = made[:, : space.x.shape[1]]
        scores = None
        if y is not None and made_y is not None and len(space.test_x):
            y, truth = (
                values.astype(float if amounts else int) for values in (y, space.target.values[space.test_rows])
            )
            real = knn_predictions(space.x, y, space.test_x, JUDGE_K, stage(progress, 0.6, 0.8))
            generated = knn_predictions(made_x, made_y, space.test_x, JUDGE_K, stage(progress, 0.8, 1))
            scores = (score_of(truth, real), score_of(truth, generated))
        fits, noises = np.concatenate(fitted), np.concatenate(noise)
        features = space.x[some] if model in REGRESSIONS else None
        faults = residuals.faults(fits, noises, features, generator.linked)
        fits = fits * unit + middle if features is not None else fits
        return MergeResult(
            (*space.notes, *notes), space, model, made_x, made_y, fits, noises, faults, z.size, numbers, scores
        )

    @staticmethod
    def _check(model: str, space: Space, amounts: bool) -> None:
        if len(space.x) < 2:
            raise Problem("too_few_rows", "Merging needs at least two rows.")
        if space.x.shape[1] > MOST_COLUMNS:
            raise Problem("too_large", "Merging takes at most {most:,} columns.", most=MOST_COLUMNS)
        if model in REGRESSIONS and not amounts:
            raise Problem("needs_amounts", "Regression needs a target of numbers. Choose another model or target.")
        if model == "support":
            if space.data.target is None:
                raise Problem("no_target", "There is nothing to predict. Give one column the role Target.")
            class_notes(space)

    @staticmethod
    def _generators(
        model: str, size: int, z: np.ndarray, groups: np.ndarray, rng: np.random.Generator, progress: Progress
    ) -> Iterable[Generator]:
        if model in REGRESSIONS:
            return [generators.regression(z, model, min(size, 12) if model == "polynomial" else size, progress)]
        if model == "support":
            return generators.support_vectors(z, groups, progress)
        fit = {"gaussian": generators.gaussian, "kmeans": generators.centres, "pca": generators.components}[model]
        count = groups.max() + 1

        def one(group: int) -> Generator:
            return fit(z[groups == group], size, rng, stage(progress, group / count, (group + 1) / count))

        return map(one, range(count))


@dataclass(frozen=True, eq=False, repr=False)
class MergeResult(Result):
    space: Space
    model: str
    x: np.ndarray  # generated rows, as scaled: one for each training row, and of its class
    y: np.ndarray | None
    fitted: np.ndarray
    residuals: np.ndarray  # over the noise's spread
    faults: list[str] | None  # see `residuals.faults`
    numbers_before: int
    numbers_after: int
    scores: tuple[float, float] | None  # on real test rows, of 5-NN trained on the real and on the generated rows

    def generated(self) -> Dataset:
        """The generated rows, in the table's units."""
        return self.space.prepared.as_dataset(tr("Generated from {name}", name=self.space.data.name), self.x, self.y)

    def verdict(self) -> str:
        if self.faults is None:
            return tr("There is too little left over to judge.")
        if not self.faults:
            return tr("The residuals pass for Gaussian noise, so F plus noise can stand in for the rows.")
        faults = tr("; ").join(tr(residuals.FAULTS[fault]) for fault in self.faults)
        return tr("The residuals still hold something that belongs in F: {faults}.", faults=faults)

    def finding(self) -> str:
        text = tr(
            "{model}: {after:,} numbers in place of {before:,}.",
            model=tr(MODELS[self.model]),
            after=self.numbers_after,
            before=self.numbers_before,
        )
        if self.scores:
            style = ".1%" if self.space.target.levels else ".3f"
            real, made = (("" if self.space.target.levels else "R² ") + format(score, style) for score in self.scores)
            text += " " + tr(
                "On real test rows, 5-NN scores {made} from generated rows and {real} from real ones.",
                made=made,
                real=real,
            )
        return f"{text} {self.verdict()}"

    def summary(self) -> dict[str, Any]:
        real, made = self.scores or (None, None)
        return {
            "model": self.model,
            "numbers_before": self.numbers_before,
            "numbers_after": self.numbers_after,
            "real_score": real,
            "generated_score": made,
            "faults": self.faults,
            "gaussian": self.faults == [],
        }

    def tables(self) -> dict[str, Table]:
        data = self.generated()
        return {"generated": [(column.name, column.labels(np.arange(len(data)))) for column in data.columns]}
