import numpy as np
import pytest
from helpers import blobs, notes, outside, problem
from sklearn import cluster, metrics

import foldgui as fg


@pytest.mark.parametrize(("rows", "columns", "k"), [(300, 2, 7), (2000, 5, 40), (1000, 60, 12), (70_000, 3, 4)])
def test_a_given_start_gives_scikit_learns_clusters(rows, columns, k):
    x = blobs(k, rows, columns, classes=5)[0]
    result = fg.KMeans(start=x[:k], scale="none").run(fg.Dataset.from_arrays(x))
    peer = cluster.KMeans(k, init=x[:k], n_init=1, tol=0, max_iter=2000).fit(x)
    np.testing.assert_array_equal(result.labels, peer.labels_)
    np.testing.assert_allclose(result.centres, peer.cluster_centers_, atol=1e-9)
    assert result.inertia == pytest.approx(peer.inertia_)


@pytest.mark.parametrize(("name", "k", "best"), [("s1", 15, 8.9176156e12), ("a3", 50, 2.8937415e10)])
def test_the_default_finds_the_best_clustering_for_every_seed(name, k, best):
    data = fg.load(outside(f"published/{name}.data"))
    assert max(fg.KMeans(k=k, seed=seed, scale="none").run(data).inertia for seed in range(20)) < best * 1.001


def test_clusters_have_a_fixed_order_and_centres_the_tables_units(sample):
    iris = sample("iris")
    first, second = (fg.KMeans(seed=seed).run(iris) for seed in (1, 2))
    np.testing.assert_array_equal(first.labels, second.labels)
    x = np.array([column.values for column in iris.features]).T
    for result in (first, fg.KMeans(fold=2).run(iris)):
        np.testing.assert_allclose(result.centres, [x[result.labels == label].mean(axis=0) for label in range(3)])
    assert first.silhouette() == pytest.approx(metrics.silhouette_score(first.space.x, first.labels))
    assert first.agreement() == pytest.approx(metrics.adjusted_rand_score(iris.target.values, first.labels))


def test_a_kernel_fold_parts_the_circles(sample):
    assert fg.KMeans(k=2).run(sample("circles")).agreement() < 0.1
    assert fg.KMeans(k=2, fold=3, fold_kind="kernel").run(sample("circles")).agreement() == 1


@pytest.mark.parametrize("init", ["best", "plus", "random"])
def test_more_clusters_than_distinct_rows_settle_at_once(init):
    x = np.tile(blobs(0, 17, 30)[0], (100, 1))
    result = fg.KMeans(k=300, init=init).run(fg.Dataset.from_arrays(x))
    assert result.steps < 5
    assert result.sizes[result.sizes > 0].tolist() == [100] * 17
    assert result.inertia == pytest.approx(0, abs=1e-18)


def test_edges():
    x = blobs(0, 3000, 2)[0]
    assert np.count_nonzero(fg.KMeans(k=1000).run(fg.Dataset.from_arrays(x)).sizes) == 1000
    far = fg.KMeans(start=[[0, 0], [1, 1], [1e3, 1e3]], scale="none").run(fg.Dataset.from_arrays(x))
    assert far.sizes.all()
    twice = fg.KMeans(k=9).run(fg.Dataset.from_arrays(np.tile(x[:2], (3, 1))))
    assert {"clipped", "empty_clusters"} <= set(notes(twice))
    with problem("bad_start"):
        fg.KMeans(start=[[0, 0, 0]]).run(fg.Dataset.from_arrays(x))


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.normal(size=(300, 2)),
        lambda rng: rng.normal(size=(300, 4)) + 5 * rng.normal(size=(300, 1)),
        lambda rng: rng.normal(size=(40, 200)),
        lambda rng: rng.random((1000, 2)),
        lambda rng: rng.integers(1, 6, (500, 2)).astype(float),
        lambda rng: rng.lognormal(size=(1000, 3)),
    ],
    ids=["round", "long", "wide", "uniform", "likert", "skewed"],
)
def test_one_cloud_has_no_clusters(draw):
    result = fg.ChooseK(most_k=4).run(fg.Dataset.from_arrays(draw(np.random.default_rng(0))))
    assert result.best_k == 1
    assert result.finding().startswith("No clusters are found")


@pytest.mark.parametrize(("name", "k"), [("iris", 2), ("penguins", 2), ("wine", 3), ("two-blobs", 2)])
def test_real_clusters_are_found(name, k, sample):
    assert fg.ChooseK(most_k=5).run(sample(name)).best_k == k


def test_the_fifteen_clusters_of_s1_are_counted():
    assert fg.ChooseK(most_k=20).run(fg.load(outside("published/s1.data"))).best_k == 15


def test_a_stray_row_does_not_join_two_clusters():
    x = np.random.default_rng(0).normal(size=(200, 2))
    x[:100, 0] += 10
    x[0] = (5, 1000)
    assert fg.ChooseK(scale="none").run(fg.Dataset.from_arrays(x)).has_clusters


def test_six_rows_are_too_few_to_choose_k(sample):
    result = fg.ChooseK().run(sample("six-points"))
    assert result.best_k is None
    assert result.finding().startswith("There are too few rows to tell")
