import numpy as np
import pytest
from scipy.linalg import qr, svd
from sklearn.decomposition import PCA

from foldgui.compute import pca

DAY = 86_400_000  # in milliseconds
TALL, WIDE = (30_000, 10), (120, 2500)


def table(shape):
    spreads = np.maximum(10 - np.arange(shape[1]), 0.1)
    return np.random.default_rng(0).normal(size=shape) * spreads


def timestamps(rows, days):
    return np.round(1.7e12 + np.random.default_rng(days).random(rows) * days * DAY)


def check(x, components):
    """Against the SVD after a pivoted QR, which keeps small singular values where columns differ in scale."""
    centred = x - x[0].astype(float)
    centred -= centred.mean(axis=0)
    triangle, _ = qr(centred, mode="r", pivoting=True)
    expected = svd(triangle[: min(x.shape)], compute_uv=False)[:components] ** 2 / (len(x) - 1)
    axes = pca.principal_axes(x, components)
    np.testing.assert_allclose(axes.variances[:components], expected, rtol=1e-6)
    np.testing.assert_allclose(axes.project(x).var(axis=0, ddof=1), expected, rtol=1e-4)
    np.testing.assert_allclose(axes.directions @ axes.directions.T, np.eye(components), atol=1e-9)


@pytest.mark.parametrize("shape", [(200, 6), TALL, WIDE])
def test_axes_are_scikit_learns(shape):
    x = table(shape) + 50
    axes = pca.principal_axes(x, 4)
    peer = PCA(4, svd_solver="full").fit(x)
    np.testing.assert_allclose(axes.variances[:4], peer.explained_variance_)
    np.testing.assert_allclose(axes.directions, peer.components_, atol=1e-8)
    np.testing.assert_allclose(axes.project(x), peer.transform(x), atol=1e-7)


@pytest.mark.parametrize("days", [3, 400, 4000])
@pytest.mark.parametrize("shape", [(500, 10), TALL, (4000, 60), WIDE])
def test_a_timestamp_does_not_swamp_the_other_columns(shape, days):
    x = table(shape)
    x[:, -1] = timestamps(len(x), days)
    check(x, 4)


@pytest.mark.parametrize("shape", [(3000, 70), (70, 3000), (500, 500)])
def test_nor_does_it_under_lanczos(shape, monkeypatch):
    monkeypatch.setattr(pca, "MOST_FOR_EIGH", 20)
    x = table(shape)
    x[:, -1] = timestamps(len(x), 400)
    check(x, 4)


def test_two_timestamps_that_differ_by_little_and_a_column_of_a_third_scale():
    x = table(TALL)
    x[:, 3] = timestamps(len(x), 400)
    x[:, 7] = x[:, 3] + np.random.default_rng(1).integers(0, 100, len(x))
    x[:, 5] *= 1e5
    check(x, 10)


def test_the_variances_beyond_the_components_are_right_too():
    x = table(TALL)
    x[:, -1] = timestamps(len(x), 400)
    np.testing.assert_allclose(pca.principal_axes(x, 1).variances[1:], np.arange(10, 1, -1) ** 2, rtol=0.04)


def test_directions_stay_orthonormal_where_the_rank_runs_out_beside_a_timestamp():
    x = table(TALL)
    x[:, 1:4] = x[:, :1]
    x[:, 4] = 7
    x[:, -1] = timestamps(len(x), 400)
    axes = pca.principal_axes(x, 10)
    np.testing.assert_allclose(axes.directions @ axes.directions.T, np.eye(10), atol=1e-9)
    np.testing.assert_allclose(axes.restore(axes.project(x)), x, atol=1e-2, rtol=0)
    assert axes.variances[6:].max() < 1e-9


def test_an_ordinary_table_is_read_once(monkeypatch, sample):
    monkeypatch.delattr(pca, "_scale_by_scale")
    x = table(TALL) * np.logspace(2, -1, 10)
    x[:, 3] = 5
    check(x, 3)
    check(sample("mnist-5k").images.reshape(-1, 784)[:1000], 3)
