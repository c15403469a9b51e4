"""Every analysis on every awkward table: a sound result, or the one Problem that is right."""

import json
import re

import numpy as np
import pytest
from helpers import blobs, problem, rightful_refusal, split

import foldgui as fg
from foldgui.analyses import ANALYSES

X, Y = blobs(0, 40, 3, classes=2)
AWKWARD_TABLES = {
    "one row": (X[:1], Y[:1]),
    "two rows": (X[:2], Y[:2]),
    "five rows": (X[:5], Y[:5]),
    "one column": (X[:, :1], Y),
    "two columns": (X[:, :2], Y),
    "one class": (X, Y * 0),
    "a lone class": (X, np.arange(40) // 39),
    "no target": (X, None),
    "amounts": (X, X[:, 0] ** 2),
    "a constant column": (X * [1, 0, 1], Y),
    "all constant": (X * 0 + 0.1, Y),
    "all gaps": (X * np.nan, Y),
    "many gaps": (np.where(np.arange(120).reshape(40, 3) % 4 == 0, np.nan, X), Y),
    "duplicates": (np.tile(X[:3], (13, 1)), Y[:39]),
    "huge": (X * 1e150, Y),
    "tiny": (X * 1e-150, Y),
    "wide": blobs(0, 8, 60, classes=2),
    "bytes": (np.random.default_rng(0).integers(0, 256, (40, 16, 16), np.uint8), Y),
}
OF_A_MODEL = (fg.Roc, fg.Importance, fg.Predict)
VARIANTS = [
    *(kind() for kind in ANALYSES.values() if kind().takes_data and kind not in (fg.KnnDigit, *OF_A_MODEL)),
    fg.NoiseChain(runs=10),
    fg.Truer(truth="data", runs=10),
    fg.Pca(kernel="rbf"),
    fg.KMeans(fold=2, fold_kind="whiten", init="plus"),
    fg.KnnSweep(metric="mahalanobis", weights="distance", validation="folds"),
    fg.KnnSweep(metric="cosine", fold=2, fold_kind="kernel"),
    *(fg.Outliers(method=method, metric="minkowski") for method in ("lof", "label")),
    *(fg.Svm(kernel=kernel) for kernel in ("linear", "poly", "sigmoid", "laplacian")),
    *(fg.Merge(model=model) for model in ("polynomial", "knn", "kmeans", "pca", "support")),
]


def named(analysis):
    return f"{type(analysis).__name__}{analysis.changed() or ''}"


def assert_sound_or_refused(analysis, data, refusal, case):
    if refusal:
        with problem(refusal):
            analysis.run(data).finding()
        return
    result = analysis.run(data)
    assert json.dumps(result.summary(), allow_nan=False) != "{}", case
    assert result.finding(), case
    assert not re.search(r"\bnan\b", result.finding()), case
    assert all(len({len(values) for _, values in table}) == 1 for table in result.tables().values()), case


@pytest.mark.parametrize("scale", ["auto", "none"])
@pytest.mark.parametrize("analysis", VARIANTS, ids=named)
def test_awkward_tables(analysis, scale):
    analysis = analysis.as_kind(type(analysis), scale=scale)
    for case, (x, y) in AWKWARD_TABLES.items():
        data = fg.Dataset.from_arrays(x, y)
        refusal = rightful_refusal(analysis, x, y)
        if case == "huge" and analysis == fg.Svm(kernel="linear", scale="none"):
            refusal = "kernel_too_large"
        assert_sound_or_refused(analysis, data, refusal, case)


@pytest.mark.parametrize("model", ["compare", "knn", "svm", "pls"])
@pytest.mark.parametrize("kind", OF_A_MODEL)
def test_awkward_tables_through_a_model(kind, model):
    for case, (x, y) in AWKWARD_TABLES.items():
        data = fg.Dataset.from_arrays(x, y)
        analysis = kind(model=model, rows=data) if kind is fg.Predict else kind(model=model)
        assert_sound_or_refused(analysis, data, rightful_refusal(analysis, x, y), case)


@pytest.mark.parametrize("unit", [1e150, 1e-150])
@pytest.mark.parametrize("scale", ["auto", "none"])
def test_the_unit_does_not_change_the_answer(unit, scale):
    plain, scaled = split(X, Y, 30), split(X * unit, Y, 30)
    for analysis, answer in (
        (fg.Pca, lambda result: result.variance_ratio),
        (fg.KMeans, lambda result: result.labels),
        (fg.KnnSweep, lambda result: result.validation_scores),
        (fg.Outliers, lambda result: result.ranking()),
        (fg.Svm, lambda result: result.support),
    ):
        np.testing.assert_allclose(answer(analysis(scale=scale).run(scaled)), answer(analysis(scale=scale).run(plain)))


@pytest.mark.parametrize("name", ANALYSES)
def test_one_seed_gives_one_answer_and_progress_can_stop_it(name, sample):
    analysis, fractions = ANALYSES[name](), []
    assert analysis.name == name
    assert getattr(fg, type(analysis).__name__) is type(analysis)
    source = "iris"
    if name == "knn-digit":
        analysis, source = fg.KnnDigit(strokes=[[(0.5, 0.2), (0.5, 0.8)]]), "mnist-5k"
    if name == "predict":
        analysis = fg.Predict(rows=sample(source))
    first = analysis.run(sample(source), lambda fraction, partial=None: fractions.append(fraction)).summary()
    assert first == analysis.run(fg.load(f"sample:{source}")).summary()
    assert all(0 <= fraction <= 1 for fraction in fractions)

    def cancel(fraction, partial=None):
        raise fg.Cancelled

    with pytest.raises(fg.Cancelled):
        analysis.run(fg.load(f"sample:{source}"), cancel)
