"""t-SNE's affinities and gradient, against scikit-learn's exact ones."""

import numpy as np
import pytest
from helpers import blobs
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from sklearn.manifold._t_sne import _joint_probabilities_nn, _kl_divergence
from sklearn.neighbors import kneighbors_graph

from foldgui.compute.tsne import descent, repulsion
from foldgui.compute.tsne.affinities import affinities

X, _ = blobs(0, 600, 6)
ORDER = np.random.default_rng(0).permutation(len(X))


def dense(pairs):
    return csr_array((pairs.weights, pairs.others, pairs.starts), shape=(len(X), len(X))).toarray()


def test_affinities_are_scikit_learns():
    squares = kneighbors_graph(X[ORDER], 60, mode="distance").power(2)
    theirs = _joint_probabilities_nn(squares, 20, 0).toarray()
    assert np.abs(dense(affinities(X, 20, ORDER)) - theirs).sum() < 0.002


@pytest.mark.parametrize("spread", [0.01, 1, 8])
@pytest.mark.parametrize(("most_exact", "tolerance"), [(len(X), 1e-4), (0, 0.03)], ids=["all pairs", "grid"])
def test_the_gradient_is_the_exact_one(spread, most_exact, tolerance, monkeypatch):
    monkeypatch.setattr(repulsion, "MOST_EXACT", most_exact)
    monkeypatch.setattr(descent, "FEWEST_SHARED", most_exact + 1)
    pairs = affinities(X, 20, ORDER)
    xy = np.ascontiguousarray(X[ORDER, :2] * spread, np.float32)
    _, exact = _kl_divergence(xy.ravel().astype(float), squareform(dense(pairs)).astype(float), 1, len(X), 2)
    ours = 4 * descent.gradient(pairs, xy).ravel()
    assert np.linalg.norm(ours - exact) < tolerance * np.linalg.norm(exact)
