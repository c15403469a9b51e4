import numpy as np
import pytest
from scipy.linalg import cholesky as scipy_cholesky
from sklearn.datasets import make_blobs
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from foldgui.compute.svm import cholesky, duels, machine
from foldgui.compute.svm.kernels import Kernel


def blobs(rows, classes, columns=5):
    return make_blobs(rows, columns, centers=classes, center_box=(-1, 1), random_state=0)


def fit_both(x, y, name, c=1.0):
    ours = machine.fit(x, y, np.full(y.max() + 1, c), Kernel(name, gamma=0.3, degree=2, coef0=1.0))
    return ours, SVC(C=c, kernel=name, gamma=0.3, degree=2, coef0=1, tol=1e-5).fit(x, y)


@pytest.mark.parametrize("name", ["linear", "poly", "rbf", "laplacian", "sigmoid"])
@pytest.mark.parametrize(("columns", "dtype"), [(1, np.float64), (4, np.float64), (9, np.float64), (9, np.uint8)])
def test_kernels_are_scikit_learns(name, columns, dtype):
    x = (np.random.default_rng(0).random((100, columns)) * 256).astype(dtype)
    expected = pairwise_kernels(x[:30] / 1, x[30:] / 1, name, filter_params=True, gamma=1e-5, degree=3, coef0=0.5)
    np.testing.assert_allclose(Kernel(name, 1e-5, 3, 0.5).matrix(x[:30], x[30:]), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "rows", "c"), [("rbf", 200, 1.0), ("rbf", 900, 200.0), ("poly", 600, 1.0), ("linear", 200, 100.0)]
)
def test_two_classes_have_libsvms_decision_values(name, rows, c):
    x, y = blobs(rows, 2)
    ours, peer = fit_both(x, y, name, c)
    scores = ours.decision_scores(x)
    assert ours.converged
    np.testing.assert_allclose(scores[:, 1], peer.decision_function(x), atol=0.02)
    np.testing.assert_array_equal(scores[:, 0], -scores[:, 1])
    np.testing.assert_array_equal(scores.argmax(axis=1), ours.predict(x))
    np.testing.assert_array_equal(scores.max(axis=1), ours.predict_with_margin(x)[1])


@pytest.mark.parametrize("name", ["rbf", "linear"])
def test_scores_of_many_classes_are_scikit_learns_but_keep_the_tie_rule(name):
    x, y = blobs(1500, 6)
    ours, peer = fit_both(x[:400], y[:400], name)
    scores = ours.decision_scores(x)
    np.testing.assert_array_equal(scores.argmax(axis=1), ours.predict(x))

    expected = peer.decision_function(x)
    overturned = expected.argmax(axis=1) != peer.predict(x)
    clear = np.abs(peer.set_params(decision_function_shape="ovo").decision_function(x)).min(axis=1) > 0.01
    assert (clear & overturned).any()
    np.testing.assert_array_equal(ours.predict(x)[clear], peer.predict(x)[clear])
    np.testing.assert_allclose(scores[clear & ~overturned], expected[clear & ~overturned], atol=0.005)
    np.testing.assert_array_equal(scores[clear].round(), expected[clear].round())  # the duels won
    assert ours.decision_scores(x[:0]).shape == (0, 6)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_decision_value_of_zero_goes_to_the_later_class_in_scores_too(classes):
    sums = np.zeros((1, classes, classes))
    assert duels.winners_and_margins(sums, sums[0])[0][0] == classes - 1
    assert duels.scores(sums, sums[0]).argmax() == classes - 1


@pytest.mark.parametrize("classes", [2, 4])
def test_a_grid_is_predicted_as_its_points_are(classes):
    fitted = fit_both(*blobs(200, classes, columns=2), "rbf")[0]
    xs = np.linspace(-3, 3, 15)
    ys = np.linspace(-2, 1, 8)
    winners, margins = fitted.predict_with_margin(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    on_grid = fitted.predict_grid(xs, ys)
    np.testing.assert_array_equal(on_grid[0], winners.reshape(8, 15))
    np.testing.assert_allclose(on_grid[1], margins.reshape(8, 15), atol=1e-4)


def test_a_cholesky_factor_with_a_row_deleted_is_scipys():
    matrix = np.cov(np.random.default_rng(0).normal(size=(7, 30)))
    factor = np.zeros((7, 7))
    assert cholesky.factorise(matrix, np.arange(7), 0.0, factor)
    cholesky.delete_row(factor, 7, 2, np.empty(7))
    smaller = np.delete(np.delete(matrix, 2, axis=0), 2, axis=1)
    np.testing.assert_allclose(factor[:6, :6], scipy_cholesky(smaller, lower=True), atol=1e-12)
    assert not cholesky.factorise(-matrix, np.arange(7), 0.0, factor)
