import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from foldgui.base.progress import silent
from foldgui.compute.kmeans import starts
from foldgui.compute.kmeans.lloyd import Lloyd, two_nearest


def searched(x, k, seed):
    return starts.searched(x, k, np.random.default_rng(seed), silent).run()


@pytest.mark.parametrize(("columns", "k"), [(2, 5), (2, 60), (30, 12), (200, 4)])
def test_lloyd_ends_where_scikit_learn_does(columns, k):
    x = make_blobs(1500, columns, centers=7, cluster_std=4, random_state=0)[0]
    lloyd = Lloyd(x, x[:k]).run()
    peer = KMeans(k, init=x[:k], n_init=1, tol=0).fit(x)
    assert lloyd.converged
    np.testing.assert_array_equal(lloyd.labels, peer.labels_)
    np.testing.assert_allclose(lloyd.centres, peer.cluster_centers_, atol=1e-9)
    assert lloyd.errors().sum() == pytest.approx(peer.inertia_)


def test_an_empty_cluster_takes_the_farthest_row():
    x = np.array([[0.0], [1], [2], [30]])
    assert Lloyd(x, np.array([[1.0], [-500]])).run().centres.tolist() == [[1], [30]]


def test_the_two_nearest_centres_are_scipys():
    x = np.random.default_rng(0).normal(size=(300, 9))
    labels, distances = two_nearest(x[8:], x[:8])
    expected = cdist(x[8:], x[:8], "sqeuclidean")
    np.testing.assert_array_equal(labels, expected.argmin(axis=1))
    np.testing.assert_allclose(distances, np.sort(expected)[:, :2])


@pytest.mark.parametrize(("columns", "k"), [(2, 60), (200, 4)])
def test_the_first_distances_are_exact(columns, k):
    x = np.random.default_rng(0).normal(size=(300, columns))
    np.testing.assert_allclose(Lloyd(x, x[:k]).first_distances(), cdist(x, x[:k]).min(axis=1))


def test_the_search_is_as_good_as_a_start_from_the_true_centres():
    x, _, truth = make_blobs(3000, 2, centers=25, cluster_std=0.2, random_state=1, return_centers=True)
    assert searched(x, 25, 0).errors().sum() <= KMeans(25, init=truth, n_init=1).fit(x).inertia_ * 1.001


@pytest.mark.parametrize(
    ("bulk", "rare"),
    [
        ([[0, 0], [6, 0], [0, 6]], [[900, 900]]),
        ([[0, 0], [6, 0]], [[900, 900], [-900, 0]]),
        ([[-900, 0], [900, 0]], [[0, 0]]),
    ],
    ids=["far", "two far", "in between"],
)
def test_five_rows_far_from_200_000_get_their_own_cluster(bulk, rare):
    sizes = [200_000 // len(bulk)] * len(bulk) + [5] * len(rare)
    x = make_blobs(sizes, centers=np.array(bulk + rare, float), random_state=0)[0]
    for seed in range(5):
        assert np.sum(searched(x, len(sizes), seed).sizes == 5) == len(rare)


def test_far_rows_that_are_not_worth_a_cluster_get_none():
    centres = np.array([[0.0, 0], [20, 0], [0, 20], [400, 400]])
    x = make_blobs([60_000, 60_000, 60_000, 5], centers=centres, random_state=0)[0]
    for seed in range(3):
        assert searched(x, 3, seed).sizes.min() == 60_000
