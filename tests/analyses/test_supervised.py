"""LDA and PLS agree with scikit-learn, and neither their scores nor their pictures find anything in noise."""

import numpy as np
import pytest
from calibration import tables
from helpers import blobs, notes, outside, problem, split
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldgui as fg
from foldgui.data.splits import part_numbers
from foldgui.methods.metrics import scores
from foldgui.methods.pls import PlsForEverySize
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.validation import evaluate
from foldgui.project.work import Work


def shaped(seed):
    rng = np.random.default_rng(seed)
    rows, columns, classes = rng.integers(60, 200), rng.choice([3, 8, 40, 300]), rng.integers(2, 6)
    x, y = blobs(seed, rows, columns, classes, spread=0.6)
    return x @ (np.eye(columns) + rng.normal(size=(columns, columns)) / columns) * rng.uniform(1, 100, columns), y


@pytest.mark.parametrize("seed", range(10))
def test_lda_is_scikit_learns_after_the_same_pca(seed):
    x, y = shaped(seed)
    result = fg.Lda().run(split(x, y, 50))
    peer = make_pipeline(StandardScaler(), PCA(result.components, svd_solver="full"), LinearDiscriminantAnalysis())
    peer.fit(x[:50], y[:50])
    np.testing.assert_array_equal(result.predict(x[50:]), peer.predict(x[50:]))
    theirs = peer.transform(x[:50])
    for ours, axis in zip(result.scores.T, theirs.T, strict=True):
        assert abs(np.corrcoef(ours, axis)[0, 1]) == pytest.approx(1)
    np.testing.assert_allclose(result.fold.shares, peer[-1].explained_variance_ratio_, atol=1e-6)
    within = result.scores - np.array([result.scores[y[:50] == code].mean(axis=0) for code in y[:50]])
    np.testing.assert_allclose(within.T @ within / (50 - y.max() - 1), np.eye(theirs.shape[1]), atol=1e-5)


def test_lda_has_equal_priors_where_the_score_is_balanced():
    x, y = blobs(0, 400, 4, classes=5, spread=0.6)
    y = (y == 0).astype(int)
    ours = fg.Lda().run(fg.Dataset.from_arrays(x, y)).decision_scores(x)
    theirs = LinearDiscriminantAnalysis().fit(x, y).decision_function(x) - np.log(1 / 4)
    np.testing.assert_allclose(ours[:, 1] - ours[:, 0], theirs, rtol=0.01, atol=0.01)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("has_classes", [True, False])
def test_pls_is_scikit_learns(seed, has_classes):
    x, y = shaped(seed)
    targets = np.eye(y.max() + 1)[y] if has_classes else (y + x[:, 0] / x[:, 0].std())[:, None]
    size = min(1 + seed % 4, x.shape[1])
    result = fg.Pls(components=size).run(fg.Dataset.from_arrays(x, y if has_classes else targets))
    peer = PLSRegression(size, tol=1e-20, max_iter=100_000).fit(x, targets)
    np.testing.assert_allclose(result.scores, peer.x_scores_, atol=1e-5)
    np.testing.assert_allclose(result.coefficients, peer.coef_ * x.std(axis=0, ddof=1), atol=1e-6)
    expected = peer.predict(x)
    np.testing.assert_allclose(result.predict(x), expected.argmax(axis=1) if has_classes else expected[:, 0], atol=1e-6)
    explained = np.sum(peer.x_scores_**2, axis=0) * np.sum(peer.y_loadings_**2, axis=0)
    np.testing.assert_allclose(result.vip**2, x.shape[1] * peer.x_weights_**2 @ explained / explained.sum(), atol=1e-5)


def test_pls_is_validated_with_everything_fitted_anew():
    x, y = shaped(3)
    y = y + np.random.default_rng(0).normal(size=len(y))
    result = fg.Pls().run(fg.Dataset.from_arrays(x, y))
    parts = PredefinedSplit(part_numbers(np.zeros(len(y), int), 5, 0))
    theirs = cross_val_predict(PLSRegression(result.components), x, y, cv=parts)
    np.testing.assert_allclose(result.judged().predicted[:, 0], theirs.ravel())


@pytest.mark.parametrize("analysis", [fg.Lda(components=20), fg.Pls(components=2)])
def test_the_picture_parts_signal_and_not_noise(analysis):
    def parted(positions, data):
        return roc_auc_score(data.target.values, positions[:, 0])

    fitted, held_out = [], []
    for seed in range(10):
        data = tables.noise(seed, 40, 500)
        result = analysis.run(data)
        sign = np.sign(parted(result.scores, data) - 0.5)
        fitted.append(parted(sign * result.scores, data))
        held_out.append(parted(sign * result.held_out_scores().scores, data))
    assert np.mean(fitted) > 0.85
    assert np.mean(held_out) < 0.62
    data = fg.Dataset.from_arrays(*blobs(0, 40, 500, classes=2, spread=0.3))
    result = analysis.run(data)
    assert np.corrcoef(result.held_out_scores().scores[:, 0], result.scores[:, 0])[0, 1] > 0.95


def test_a_fold_that_knows_the_target_comes_before_models_only():
    x, y = blobs(0, 120, 6, spread=0.5)
    data = fg.Dataset.from_arrays(x, y)
    peer = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(), KNeighborsClassifier(3))
    expected = cross_val_predict(peer, x, y, cv=PredefinedSplit(part_numbers(y, 5, 0)))
    result = fg.KnnSweep(fold=2, fold_kind="lda").run(data)
    np.testing.assert_array_equal(result.validation.predicted[:, 2], expected)
    assert "supervised_fold" in notes(result)
    with problem("supervised_fold"):
        fg.KMeans(fold=2, fold_kind="pls").run(data)
    work = Work(data).with_settings("pls", {"fold": 2, "fold_kind": "pls"})
    assert (work.analysis("svm").fold, work.analysis("kmeans").fold) == (2, None)


def test_the_coffees_are_named():
    data = fg.load(outside("jobs/coffee.csv"))
    assert fg.Lda().run(data).performance.value >= 0.95
    assert fg.Lda(components=10).run(data).judged().n_right.sum() == 70


def test_the_peaches_brix():
    data = fg.load(outside("jobs/peach.csv")).with_preprocessing([("derivative", {"order": 2, "window": 17})])
    space = fg.Pls().run(data).space
    left_out = evaluate(space.steps, PlsForEverySize(components=10), CrossValidation(50).split(space))
    assert (scores(left_out)[1:].min(), scores(left_out).max()) == pytest.approx((0.31, 0.45), abs=0.006)


def test_the_metabolites_vip():
    result = fg.Pls(components=2).run(fg.load(outside("jobs/metabolites.csv")).with_preprocessing(["log"]))
    (_, names), (_, vip), *_ = result.feature_table()
    assert names[0] == "adenosine-5-phosphate"
    assert vip[:3] == pytest.approx([3.884, 3.649, 3.633], abs=0.001)
