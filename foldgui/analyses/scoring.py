"""Scores of predictions, and how sure they are."""

from typing import Any

import numpy as np

from foldgui.analyses.result import Table, row_columns
from foldgui.analyses.space import Space
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import listing, tr
from foldgui.compute.neighbours.search import nearest
from foldgui.compute.neighbours.votes import running_winners
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset

Z = 1.959964  # every interval is a 95% one
MOST_CLASSES = 1000


def wilson(share: Any, rows: float) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval for a share of so many rows."""
    middle = (share + Z**2 / (2 * rows)) / (1 + Z**2 / rows)
    half = Z * np.sqrt(np.maximum(share * (1 - share), 0) / rows + Z**2 / (4 * rows**2)) / (1 + Z**2 / rows)
    return middle - half, middle + half


def with_interval(score: float, low: Any, high: Any) -> str:
    return tr("{score:.2%} (95% interval {low:.1%} to {high:.1%})", score=score, low=low, high=high)


def class_notes(space: Space) -> list[Problem]:
    """Refuses a target that cannot be classified, and notes the classes that cannot be scored fairly."""
    target = space.target
    if target.kind != "category":
        raise Problem(
            "needs_classes",
            "This needs classes, but the target “{name}” holds amounts. Make its kind Category, or choose another.",
            name=target.name,
        )
    sizes = np.bincount(target.values[space.rows], minlength=len(target.levels))
    if (n := np.count_nonzero(sizes)) < 2:
        raise Problem("one_class", "All training rows are of one class, so there is nothing to tell apart.")
    if n > MOST_CLASSES:
        raise Problem(
            "too_many_classes", "The target has {n:,} classes; the limit is {most:,}.", n=n, most=MOST_CLASSES
        )
    notes = []
    tested = np.bincount(target.values[space.test_rows], minlength=len(sizes))
    if len(unseen := np.flatnonzero((tested > 0) & (sizes == 0))):
        names = listing(target.levels[code] for code in unseen)
        notes.append(Problem("unseen_classes", "Never seen in training, so always wrong: {names}.", names=names))
    if len(lone := np.flatnonzero(sizes == 1)):
        names = listing(target.levels[code] for code in lone)
        notes.append(Problem("lone_classes", "Only one training row, so wrong in validation: {names}.", names=names))
    return notes


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts, (true class, predicted class)."""
    pairs = truth.astype(np.int64) * classes + predicted
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def class_table(counts: np.ndarray, levels: tuple[str, ...]) -> Table:
    right, real, called = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        shares = [(tr("Recall"), right / real), (tr("Precision"), right / called), ("F1", 2 * right / (real + called))]
    return [(tr("Class"), levels), (tr("Rows"), real), *shares]


def prediction_table(target: Column, data: Dataset, rows: np.ndarray, predicted: np.ndarray) -> Table:
    """`predicted` holds class codes of `target`, or amounts."""
    values = np.array(target.levels, dtype=object)[predicted] if target.kind == "category" else predicted
    return [*row_columns(data, rows), (tr("Predicted {name}", name=target.name), values)]


def knn_predictions(x: np.ndarray, y: np.ndarray, queries: np.ndarray, k: int, progress: Progress) -> np.ndarray:
    """Plain KNN, as the judge of other things. Whole-numbered `y` holds class codes."""
    labels = y[nearest(x, queries, min(k, len(x)), progress=progress)[0]]
    if y.dtype.kind == "f":
        return labels.mean(axis=1)
    return running_winners(labels.astype(np.int32), np.ones(labels.shape), int(y.max()) + 1)[:, -1]


def score_of(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Accuracy for class codes, R² for amounts."""
    if truth.dtype.kind != "f":
        return float(np.mean(truth == predicted))
    spread = float(truth.var())
    return 1 - float(np.mean((truth - predicted) ** 2)) / spread if spread > 0 else float("nan")
