"""How well a model's scores rank one class against the rest, on held-out rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from foldgui.analyses.of_model import OfModel
from foldgui.analyses.predicting import Predictor, where_scored
from foldgui.analyses.result import Result, Table, row_columns
from foldgui.analyses.settings import class_choices, has_classes
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.settings import setting
from foldgui.base.text import brief, mark, sentences, tr
from foldgui.methods.estimates import VALIDATION_VARIANCE, wilson
from foldgui.methods.metrics import Confusion
from foldgui.methods.predictions import Predictions
from foldgui.methods.roc import Curve, area_per_accuracy, effective_rows, leads, rarest_class
from foldgui.methods.validation import class_notes


class Scored(NamedTuple):
    held_out: Predictions
    leads: np.ndarray  # (its rows, classes)


class Area(NamedTuple):
    """Under the ROC curve, corrected for choosing, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Roc(OfModel["RocResult"]):
    name = "roc"

    positive: str | None = setting(
        None,
        mark("Class to find"),
        mark("It is scored against all the others. Automatic is the rarest."),
        offer=class_choices,
        needs=has_classes,
        resets=("threshold",),
    )
    threshold: float | None = setting(
        None,
        mark("Threshold"),
        mark("Rows with a higher score are called that class. Automatic is 0, where the model itself decides."),
        low=-1e300,
        high=1e300,
        needs=has_classes,
    )

    def look_into(self, predictor: Predictor, progress: Progress) -> "RocResult":
        space = predictor.space
        class_notes(space)
        predictor.complete(stage(progress, 0, 0.5))
        key = (Scored, predictor.learner, predictor.splitter)
        scored = space.once(key, lambda: _scored(predictor, stage(progress, 0.5, 1)))
        present = {space.target.levels[code]: int(code) for code in np.unique(scored.held_out.truth)}
        if len(present) < 2:
            raise Problem("one_test_class", "The test rows are all of one class, so there is no curve.")
        if self.positive is not None and self.positive not in present:
            raise Problem("no_such_class", "No held-out row is of the class “{name}”.", name=self.positive)
        code = rarest_class(scored.held_out.truth) if self.positive is None else present[self.positive]
        curves = {
            each: space.once((key, each), lambda: _curve(scored, each))  # noqa: B023
            for each in present.values()
        }
        return RocResult(
            analysis=self, notes=predictor.notes, predictor=predictor, scored=scored, code=code, curves=curves
        )


def _scored(predictor: Predictor, progress: Progress) -> Scored:
    rows = []
    tables = []
    for space, model, indices in predictor.held_out_models(progress):
        rows.append(space.test_rows[indices])
        tables.append(model.decision_scores(space.test_x[indices], stage(progress, 1, 1)))
    order = np.argsort(np.concatenate(rows))
    table = np.concatenate(tables)[order]
    return Scored(Predictions.of(predictor.space, np.concatenate(rows)[order], table.argmax(axis=1)), leads(table))


def _curve(scored: Scored, code: int) -> Curve:
    return Curve.of(scored.leads[:, code], scored.held_out.truth == code)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RocResult(Result):
    analysis: Roc
    predictor: Predictor
    scored: Scored
    code: int  # of the class to find
    curves: dict[int, Curve]  # of every class that has held-out rows

    @property
    def positive(self) -> str:
        return self.predictor.space.target.levels[self.code]

    @property
    def rows(self) -> np.ndarray:
        return self.scored.held_out.rows

    @property
    def scores(self) -> np.ndarray:
        """(rows,) for the class to find. They rank the rows, and are not probabilities."""
        return self.scored.leads[:, self.code]

    @property
    def is_positive(self) -> np.ndarray:
        return self.scored.held_out.truth == self.code

    @property
    def curve(self) -> Curve:
        return self.curves[self.code]

    @property
    def threshold(self) -> float:
        return self.analysis.threshold or 0.0

    @property
    def confusion(self) -> Confusion:
        return self.curve.confusion(self.threshold)

    @property
    def auc(self) -> Area:
        return self._once(Area, self._auc)

    def _auc(self) -> Area:
        plain = self.curve.roc_area
        value = max(plain - self.predictor.optimism * area_per_accuracy(plain), 0.0)
        held_out = self.scored.held_out
        n_positive, n_negative = (
            len(np.unique(held_out.units[side])) for side in (self.is_positive, ~self.is_positive)
        )
        n_rows = effective_rows(value, n_positive, n_negative) / (1 if held_out.is_test else VALIDATION_VARIANCE)
        low, high = wilson(np.array(value), n_rows)
        return Area(value, float(low), float(high))

    def finding(self) -> str:
        auc = self.auc
        area = tr(
            "ROC-AUC for {target} = {name}: {value:.3f} {where} (95% interval {low:.3f} to {high:.3f}); "
            "guessing gets 0.5.",
            target=brief(self.predictor.space.target.name),
            name=brief(self.positive),
            where=where_scored(self.scored.held_out, is_corrected=self.predictor.optimism > 0),
            **auc._asdict(),
        )
        (found, missed), (false_alarms, _) = self.confusion.counts.tolist()
        at_threshold = tr(
            "Above {threshold:.3g}, it finds {found:,} of {n:,}, with {wrong:,} false {wrong:alarm|alarms}.",
            threshold=self.threshold,
            found=found,
            n=found + missed,
            wrong=false_alarms,
        )
        return sentences(
            area, "" if auc.low > 0.5 else tr("That is not measurably better than guessing."), at_threshold
        )

    def summary(self) -> dict[str, Any]:
        levels = self.predictor.space.target.levels
        return {
            "positive": self.positive,
            "auc": self.auc._asdict(),
            "roc_areas": {levels[code]: curve.roc_area for code, curve in self.curves.items()},
            "average_precision": self.curve.average_precision,
            "confusion": self.confusion.counts.tolist(),
        }

    def tables(self) -> dict[str, Table]:
        curve = self.curve
        points: Table = [
            (tr("Threshold"), curve.thresholds),
            (tr("False positive rate"), curve.false_positive_rates),
            (tr("Recall"), curve.recalls),
            (tr("Precision"), curve.precisions),
        ]
        scores = (tr("Score for {name}", name=self.positive), self.scores)
        return {"curve": points, "scores": [*row_columns(self.predictor.space.data, self.rows), scores]}
