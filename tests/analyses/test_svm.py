import numpy as np
import pytest
from helpers import blobs, notes, outside, problem, split
from sklearn.metrics.pairwise import laplacian_kernel, pairwise_kernels
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC

import foldgui as fg
from foldgui.compute.svm import dual
from foldgui.data.splits import part_numbers

OPTIMUM = 0.0111853


def test_the_two_blobs_optimum(sample):
    result = fg.GradientSvm().run(sample("two-blobs"))
    plane = result.optimum()
    np.testing.assert_allclose([*plane.w, plane.b], [0.42876, -1.25662, 0.73325], atol=2e-3)
    assert plane.objective == pytest.approx(OPTIMUM, rel=1e-3)
    assert len(fg.Svm(kernel="linear", c=0.2).run(sample("two-blobs")).support) == 11


@pytest.mark.parametrize("seed", range(5))
def test_gradient_descent_comes_within_five_percent(sample, seed):
    result = fg.GradientSvm(seed=seed).run(sample("two-blobs"))
    margins = (2 * result.space.target.values - 1) * (result.space.x @ result.weights + result.bias)
    assert result.objective == pytest.approx(
        np.maximum(1 - margins, 0).mean() + 0.005 * result.weights @ result.weights
    )
    assert OPTIMUM * 0.9999 < result.objective < OPTIMUM * 1.05
    assert result.objective == fg.GradientSvm(seed=seed).run(sample("two-blobs")).objective


def test_gradient_descent_takes_a_pair_of_classes_in_any_number_of_columns(sample):
    result = fg.GradientSvm(negative="virginica", positive="setosa").run(sample("iris"))
    assert set(result.predict(sample("iris"))[:50]) == {"setosa"}
    assert (len(result.space.x), len(result.weights), result.summary()["validation_score"]) == (100, 4, 1)
    with problem("no_such_class"):
        fg.GradientSvm(positive="rose").run(sample("iris"))


def test_gradient_descent_settles_on_raw_pixels(sample):
    result = fg.GradientSvm().run(sample("mnist-5k"))
    assert result.objective < 0.01
    assert result.summary()["test_score"] > 0.97


def test_heart_scale_as_libsvm_prints_it():
    data = fg.load(outside("published/heart_scale"))
    result = fg.Svm(gamma=1 / 13, scale="none").run(data)
    assert (len(result.support), result.model.n_at_bound) == (132, 107)
    assert result.objective == pytest.approx(-100.8773, abs=1e-3)
    assert np.sum(result.predict(data) == data.target.named(data.target.values)) == 234


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "laplacian"])
def test_objective_and_predictions_agree_with_scikit_learn(kernel, seed):
    x, y = blobs(seed, 900, [2, 3, 6, 20][seed], classes=2, spread=0.6)
    y[::7] = 0
    c, weights = [0.1, 1, 10, 3][seed], ["equal", "balanced"][seed % 2]
    result = fg.Svm(kernel=kernel, c=c, gamma=0.2, coef0=1, class_weight=weights, scale="none").run(split(x, y, 700))
    own = (lambda a, b: laplacian_kernel(a, b, 0.2)) if kernel == "laplacian" else kernel
    peer = SVC(kernel=own, C=c, gamma=0.2, coef0=1, class_weight={"balanced": "balanced"}.get(weights), tol=1e-6).fit(
        x[:700], y[:700]
    )
    gram = pairwise_kernels(x[peer.support_], metric=kernel, filter_params=True, gamma=0.2, coef0=1, degree=3)
    w = peer.dual_coef_[0]
    assert result.converged
    assert result.objective == pytest.approx(w @ gram @ w / 2 - np.abs(w).sum(), rel=1e-4)
    clear = np.abs(peer.decision_function(x[700:])) > 0.01
    np.testing.assert_array_equal(result.predict(fg.Dataset.from_arrays(x[700:]))[clear], peer.predict(x[700:])[clear])


def test_many_classes_and_the_defaults_are_scikit_learns():
    x, y = blobs(0, 700, 4, classes=6)
    result = fg.Svm(scale="none").run(split(x, y, 500))
    peer = SVC().fit(x[:500], y[:500])
    assert result.gamma == pytest.approx(peer._gamma)
    assert result.test_score == pytest.approx(peer.score(x[500:], y[500:]))
    assert len(set(result.support) ^ set(peer.support_)) <= 2
    folds = PredefinedSplit(part_numbers(y[:500], 5, 0))
    assert result.validation_score == pytest.approx(
        cross_val_score(SVC(), x[:500], y[:500], cv=folds).mean(), abs=0.003
    )


def test_a_tiny_cache_and_working_set_change_nothing(monkeypatch):
    data = fg.Dataset.from_arrays(*blobs(0, 2500, 8, classes=2, spread=0.3))
    roomy = fg.Svm(gamma=1, c=10).run(data)
    monkeypatch.setattr(dual, "CACHE_BYTES", 0)
    monkeypatch.setattr(dual, "MOST_WORKING", 700)
    tight = fg.Svm(gamma=1, c=10).run(data)
    assert tight.converged
    assert tight.objective == pytest.approx(roomy.objective, rel=1e-5)


def test_a_huge_c_on_overlapping_classes_converges(sample):
    result = fg.Svm(kernel="linear", c=1e6).run(sample("moons"))
    machine, signs = result.model.machine, 2 * result.space.target.values - 1
    w = machine.weights.sum(axis=1) @ machine.vectors
    hinge = np.maximum(1 - signs * ((result.space.x - machine.origin) @ w + machine.biases[0, 1]), 0)
    assert result.converged
    assert w @ w / 2 + 1e6 * hinge.sum() == pytest.approx(-result.objective, rel=1e-4)  # no duality gap


def test_failing_to_converge_is_said(sample, monkeypatch):
    monkeypatch.setattr(dual, "TOLERANCE", 1e-30)
    monkeypatch.setattr(dual, "IDLE_ROUNDS", 2)
    result = fg.Svm().run(sample("moons"))
    assert not result.converged
    assert "not_converged" in notes(result)


@pytest.mark.parametrize("name", ["moons", "iris"])
def test_the_support_vectors_alone_give_the_same_boundary(sample, name):
    result = fg.Svm(c=10, class_weight="balanced", fold=2).run(sample(name))
    ticks = np.linspace(-2, 2, 40)
    winners, margins = result.model.machine.predict_grid(ticks, ticks / 2)
    one_by_one = result.model.machine.predict_with_margin(
        np.stack(np.meshgrid(ticks, ticks / 2), axis=-1).reshape(-1, 2)
    )
    np.testing.assert_allclose(margins.ravel(), one_by_one[1], atol=1e-3)
    assert np.mean(result.model.refitted_on_support().machine.predict_grid(ticks, ticks / 2)[0] == winners) > 0.998
    assert result.test_score is None


def test_all_of_mnist(sample):
    result = fg.Svm(c=10).run(sample("mnist"))
    assert result.test_score == pytest.approx(0.9837, abs=0.0005)
    assert len(result.support) == pytest.approx(11_700, abs=100)
    assert "not_converged" not in notes(result)


def test_covers_theorem():
    result = fg.Cover(points=12, runs=1000).run()
    assert result.expected[[4, 5]] == pytest.approx([0.27441, 0.5], abs=1e-5)
    assert np.all(
        np.abs(result.shares - result.expected) <= 4 * np.sqrt(result.expected * (1 - result.expected) / 1000) + 0.002
    )
