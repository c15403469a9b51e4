import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import foldgui as fg
from foldgui.compute.linkage import METHODS, linkage

pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize("seed", range(20))
def test_trees_equal_scipys(method, seed):
    rng = np.random.default_rng(seed)
    x = rng.standard_t(3, size=(rng.integers(2, 300), rng.integers(1, 70))) + rng.choice([0, 1e6])
    x = x.astype(np.float32) if seed % 4 == 0 and x.max() < 1e5 else x
    np.testing.assert_allclose(linkage(x, method), hierarchy.linkage(x, method), rtol=1e-10)


def gap_by_definition(a, b, method):
    if method == "ward":
        return np.sqrt(2 * len(a) * len(b) / (len(a) + len(b))) * np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))
    return cdist(a, b).mean() if method == "average" else cdist(a, b).max()


@pytest.mark.parametrize("seed", range(5))
def test_where_distances_tie_every_merge_is_of_a_nearest_pair(method, seed):
    x = np.random.default_rng(seed).integers(0, 3, (25, 3), np.uint8)
    clusters = dict(enumerate(x[:, None].astype(float)))
    for node, (first, second, height, _) in enumerate(linkage(x, method), len(x)):
        assert height == pytest.approx(
            min(gap_by_definition(*pair, method) for pair in combinations(clusters.values(), 2))
        )
        pair = clusters.pop(first), clusters.pop(second)
        assert height == pytest.approx(gap_by_definition(*pair, method))
        clusters[node] = np.vstack(pair)


def test_a_weighted_row_merges_as_its_copies_do(method):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 3))
    weights = rng.integers(1, 9, 40)
    of_copies = hierarchy.linkage(np.repeat(x, weights, axis=0), method)
    weighted = linkage(x, method, weights)
    np.testing.assert_allclose(weighted[:, 2], of_copies[-39:, 2])
    assert hierarchy.is_valid_linkage(weighted)


@pytest.mark.parametrize("unit", [1e153, 1e-150])
def test_the_unit_changes_only_the_heights(method, unit):
    x = np.random.default_rng(0).uniform(size=(2000, 2))
    np.testing.assert_allclose(linkage(x * unit, method), linkage(x, method) * [1, 1, unit, 1])


def test_it_holds_one_triangle_and_can_be_stopped_while_it_merges(method):
    x = np.random.default_rng(0).normal(size=(2000, 5))
    linkage(x[:9], method)
    fractions = []
    tracemalloc.start()
    linkage(x, method, progress=lambda fraction, partial: fractions.append(fraction))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4.4 * len(x) ** 2
    assert np.diff(fractions).max() < 0.1

    def stop_late(fraction, partial):
        if fraction > 0.8:
            raise fg.Cancelled

    with pytest.raises(fg.Cancelled):
        linkage(x, method, progress=stop_late)
