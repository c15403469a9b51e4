"""Every analysis on every awkward table: a sound result or a Problem."""

import json

import numpy as np
import pytest
from helpers import blobs, split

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
VARIANTS = [
    *(ANALYSES[name]() for name in ANALYSES if name not in ("refit-chain", "cover", "crowding", "chain")),
    fg.NoiseChain(runs=10),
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


@pytest.mark.parametrize("scale", ["auto", "none"])
@pytest.mark.parametrize("analysis", VARIANTS, ids=named)
def test_awkward_tables(analysis, scale):
    analysis, results = type(analysis)(**analysis.values() | {"scale": scale}), 0
    for case, (x, y) in AWKWARD_TABLES.items():
        try:
            result = analysis.run(fg.Dataset.from_arrays(x, y))
            text, summary, tables = result.finding(), result.summary(), result.tables()
        except fg.Problem:
            continue
        except Exception as error:
            raise AssertionError(case) from error
        results += 1
        assert not {"NaN", "Infinity"} & set(
            json.dumps(summary).replace(",", " ").replace("]", " ").replace("[", " ").replace("}", " ").split()
        ), case
        assert "nan" not in text.split(), case
        assert all(len({len(values) for _, values in table}) == 1 for table in tables.values()), case
    assert results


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
    first = analysis.run(sample("iris"), lambda fraction, partial=None: fractions.append(fraction)).summary()
    assert first == analysis.run(fg.load("sample:iris")).summary()
    assert all(0 <= fraction <= 1 for fraction in fractions)

    def cancel(fraction, partial=None):
        raise fg.Cancelled

    with pytest.raises(fg.Cancelled):
        analysis.run(fg.load("sample:iris"), cancel)
