"""What several test files share."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import foldgui as fg
from foldgui.labs.checking import ShownValues

ROOT = Path(__file__).resolve().parents[1]
AWKWARD = ["<5 mg", "a&b", '"x"', "=SUM(A1)", "类别"]


def outside(name):
    """A file of other people's data, which is never part of the project."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the outside data are not here")
    return path


@contextmanager
def problem(name):
    with pytest.raises(fg.Problem) as caught:
        yield caught
    assert caught.value.name == name, str(caught.value)


def notes(thing):
    return [note.name for note in thing.notes]


def split(x, y, train):
    return fg.Dataset.from_arrays(x[:train], y[:train]).with_test(fg.Dataset.from_arrays(x[train:], y[train:]))


def blobs(seed, rows, columns, classes=3, spread=1.5):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    return rng.normal(size=(classes, columns))[y] * spread + rng.normal(size=(rows, columns)), y


def rightful_refusal(analysis, x, y):
    """The name of the Problem that the manual promises for a small table, or None where it promises a result."""
    model = getattr(analysis, "model", None) if analysis.family != "model" else None
    holds_rows_out = analysis.family in ("merge", "fold-merge", "consistency") or analysis.name in ("chain", "truer")
    only_classifies = analysis.family in ("gradient-svm", "fold-merge", "consistency", "lda") or model == "support"
    only_classifies = only_classifies or analysis.name == "prototypes"
    only_classifies = only_classifies or analysis.name == "roc" or (analysis.name == "differences" and not analysis.by)
    models = ("knn", "pls", "svm", "compare", "model")
    predicts = only_classifies or (analysis.family in models and analysis.name != "mercer")
    is_numeric = y is not None and y.dtype.kind == "f"
    least_rows = {"fold-merge": 4, "pca": 2, "outliers": 2, "tsne": 3, "see-fold": 3}.get(
        analysis.family, 3 if holds_rows_out else 1
    )
    reasons = {
        "no_features": np.isnan(x).all(),
        "no_target": y is None and (predicts or getattr(analysis, "method", None) == "label"),
        "needs_mnist": analysis.name == "knn-digit",
        "too_few_rows": len(x) < least_rows,
        "no_variance": analysis.family == "pca" and not np.ptp(x, axis=0).any(),
        "needs_classes": only_classifies and is_numeric,
        "one_class": predicts and y is not None and len(set(y)) == 1,
        "needs_amounts": model in ("polynomial", "knn") and not is_numeric,
        "nothing_to_predict": analysis.name == "predict" and analysis.rows is None,
    }
    return next((name for name, applies in reasons.items() if applies), None)


def awkward_csv():
    """Names and classes that HTML, spreadsheets and Python would each mangle."""
    x, y = blobs(0, 50, 3, classes=5)
    quoted = ['"' + name.replace('"', '""') + '"' for name in AWKWARD]
    lines = [f"id,{quoted[0]},{quoted[1]},{quoted[3]},类别"]
    lines += [f"r{i},{a:.3f},{b:.3f},{c:.3f},{quoted[code]}" for i, ((a, b, c), code) in enumerate(zip(x, y))]
    return "\n".join(lines).encode()


def right_and_wrong(step, work):
    """Two answers to a step of a lab: texts to type, or indices of choices."""
    shown = ShownValues(work, step.show)
    if step.choices:
        conditions = [choice.condition for choice in step.choices]
        holding = [condition is not None and shown.holds(condition) for condition in conditions]
        right = holding.index(True) if any(holding) else conditions.index(None)
        return right, 1 - right
    value = shown.value(step.answer.path) * (100 if step.answer.in_percent else 1)
    return f"{value:.4f}" if value % 1 else f"{value:,.0f}", str(value * 1.5 + 7)
