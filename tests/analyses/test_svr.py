"""The SVM on a numeric target."""

import numpy as np
import pytest
from helpers import notes, problem, split
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import r2_score
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import foldgui as fg
from foldgui.compute.svm import dual


def surface(seed, rows, columns=3):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns))
    return x, np.sin(2 * x[:, 0]) + x[:, -1] / 2 + rng.normal(0, 0.3, rows)


def standardising(svr):
    return TransformedTargetRegressor(svr, transformer=StandardScaler(), check_inverse=False)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian", "sigmoid"])
def test_it_is_scikit_learns_svr_on_a_standardised_target(kernel, seed):
    rng = np.random.default_rng([seed, len(kernel)])
    rows = int(rng.choice([30, 200, 600]))
    columns = int(rng.integers(1, 9))
    c = 10 ** rng.uniform(-1, 1)
    epsilon = [0, 0.01, 0.1, 0.1, 0.3, 0.8][seed]
    gamma = 0.005 if kernel == "sigmoid" else rng.uniform(0.2, 1) / columns  # a steep sigmoid has several optima
    x, y = surface(seed, rows + 50, columns)
    y = (y + 20) * 10 ** rng.uniform(-6, 6)
    data = split(x, y, rows)
    result = fg.Svm(kernel=kernel, c=c, gamma=gamma, epsilon=epsilon, degree=2, coef0=0.2).run(data)

    scaled = (x - x[:rows].mean(axis=0)) / x[:rows].std(axis=0, ddof=1)
    function = (lambda a, b: laplacian_kernel(a, b, gamma)) if kernel == "laplacian" else kernel
    svr = SVR(kernel=function, C=c, gamma=gamma, epsilon=epsilon, degree=2, coef0=0.2, tol=1e-6)
    peer = standardising(svr).fit(scaled[:rows], y[:rows])
    assert result.converged
    np.testing.assert_allclose(result.predict(data), peer.predict(scaled), atol=0.01 * y.std(), rtol=0)
    assert result.test_score == pytest.approx(r2_score(y[rows:], peer.predict(scaled[rows:])), abs=0.003)
    assert len(set(result.support) ^ set(peer.regressor_.support_)) <= 2 + rows // 100


@pytest.mark.parametrize("columns", [1, 6])
def test_rows_beyond_one_working_set_and_the_cache(columns, monkeypatch):
    monkeypatch.setattr(dual, "CACHE_BYTES", 2**22)
    x, y = surface(0, 2600, columns)
    result = fg.Svm(scale="none", gamma=0.3).run(fg.Dataset.from_arrays(x, y))
    peer = SVR(gamma=0.3).fit(x, y)
    np.testing.assert_allclose(result.model.predict(x[:200]), peer.predict(x[:200]), atol=0.005)
    weights = peer.dual_coef_[0]
    objective = weights @ (peer.predict(x[peer.support_]) / 2 - y[peer.support_]) + 0.1 * np.abs(weights).sum()
    assert result.objective == pytest.approx(objective, rel=1e-4)


def test_without_scaling_it_is_plain_svr():
    x, y = surface(0, 200)
    y = 30 * y + 1000
    data = fg.Dataset.from_arrays(x, y)
    result = fg.Svm(scale="none", c=20, epsilon=4).run(data)
    np.testing.assert_allclose(result.predict(data), SVR(C=20, epsilon=4, tol=1e-6).fit(x, y).predict(x), atol=0.01)
    assert result.summary()["half_width"] == 4


@pytest.mark.parametrize("unit", [1e-6, 3e5])
@pytest.mark.parametrize("images", [False, True])
def test_the_unit_of_the_target_does_not_matter(unit, images):
    x, y = surface(0, 150, 4)
    x = (128 + 30 * x).astype(np.uint8).reshape(-1, 2, 2) if images else x
    plain, other = (fg.Svm().run(fg.Dataset.from_arrays(x, target)) for target in (y, (y + 7) * unit))
    assert other.performance.metric == "r2"
    assert other.validation_score == pytest.approx(plain.validation_score, abs=1e-3)
    assert other.performance.beats_guessing
    assert other.summary()["half_width"] == pytest.approx(0.1 * y.std() * unit)


def test_a_tube_that_holds_every_row_says_so():
    x, y = surface(0, 60)
    data = fg.Dataset.from_arrays(x, y)
    result = fg.Svm(epsilon=9).run(data)
    assert (len(result.support), notes(result)[-1]) == (0, "no_support")
    np.testing.assert_allclose(result.predict(data), (y.min() + y.max()) / 2)
    assert "0 of 60" in result.finding()
    with problem("no_support"):
        fg.SupportOnly(epsilon=9).run(data)
    with problem("constant_target"):
        fg.Svm().run(fg.Dataset.from_arrays(x, y * 0 + 0.1).with_kind([data.target.name], "number"))


def test_tune_chooses_by_r2_and_is_corrected_whatever_the_class_weights():
    data = fg.Dataset.from_arrays(*surface(0, 60))
    search = fg.SvmSearch(epsilon=0.2, class_weight="balanced").run(data)
    best = search.best.run(data)
    assert best.validation_score == pytest.approx(search.grid.max())
    assert best.performance == search.performance == fg.SvmSearch(epsilon=0.2).run(data).performance
    assert search.performance.value < search.grid.max()
    assert f"R² {search.grid.max():.3f}" in search.finding()
    assert "accuracy" not in best.finding()


def test_the_support_vectors_alone_give_the_same_curve():
    x, y = surface(0, 200)
    result = fg.SupportOnly(epsilon=0.5).run(fg.Dataset.from_arrays(x, 1e4 * y))
    assert len(result.refitted.training.x) < 100
    assert result.same_share == 1
    assert fg.Svm().run(result.dataset()).is_tested


def test_merge_can_be_scored_by_it(sample):
    assert fg.Merge(learner="svm").run(sample("diabetes")).performance.beats_guessing


def test_stop_is_heard_while_it_solves():
    data = fg.Dataset.from_arrays(*surface(0, 3000))

    def stop_midway(fraction, partial=None):
        if 0.2 < fraction < 0.9:
            raise fg.Cancelled

    with pytest.raises(fg.Cancelled):
        fg.Svm().run(data, stop_midway)
