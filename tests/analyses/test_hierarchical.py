import numpy as np
import pytest
from helpers import blobs, notes, outside, split
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import foldgui as fg
from foldgui.base.progress import silent
from foldgui.methods import heat_map
from foldgui.methods import hierarchy as trees


def test_wards_three_clusters_of_european_capitals():
    data = fg.load(outside("jobs/temperature.csv"))
    data = data.with_features([column.name for column in data.features[:12]]).leaving_out(range(23, len(data)))
    result = fg.Hierarchical(k=3, linkage="ward").run(data)
    assert result.sizes.tolist() == [13, 6, 4]
    assert {data.row_name(row) for row in result.rows[result.labels == 2]} == {"Athens", "Lisbon", "Madrid", "Rome"}


@pytest.mark.parametrize("linkage", ["ward", "average", "complete"])
@pytest.mark.parametrize("seed", range(4))
def test_cuts_and_the_leaves_order_are_scipys(linkage, seed):
    x, y = blobs(seed, 60, 4)
    k = 1 + 19 * seed
    result = fg.Hierarchical(k=k, linkage=linkage, scale="none").run(fg.Dataset.from_arrays(x, y))
    expected = hierarchy.linkage(x, linkage)
    np.testing.assert_allclose(result.tree, expected)
    assert adjusted_rand_score(result.labels, hierarchy.fcluster(expected, result.cut_height, "distance")) == 1
    assert len(set(result.labels)) == result.hierarchy.clusters_at(result.cut_height) == k
    assert result.agreement() == pytest.approx(adjusted_rand_score(y, result.labels))
    order = hierarchy.leaves_list(expected)
    np.testing.assert_array_equal(result.hierarchy.order, order)
    joins = hierarchy.distance.squareform(hierarchy.cophenet(expected))[order[:-1], order[1:]]
    np.testing.assert_allclose(dict(result.leaf_table())["Joins the leaf above at"][1:], joins)


def test_another_cut_repeats_nothing_and_keeps_no_old_note():
    basis = fg.Hierarchical(k=2).basis().run(fg.Dataset.from_arrays([[0.0], [1.0]]))
    assert notes(basis).count("clipped") == 1
    result = fg.Hierarchical(k=2).read(basis, silent)
    assert result.tree is basis.tree
    assert result.heat_map() is basis.heat_map()
    assert "clipped" not in notes(result)


def test_a_cut_between_equal_merges_is_noted():
    data = fg.Dataset.from_arrays([[0.0], [1.0], [10.0], [11.0]])
    assert ["tied_cut" in notes(fg.Hierarchical(k=k, scale="none").run(data)) for k in (2, 3)] == [False, True]


def test_test_rows_go_to_the_nearest_mean():
    x, y = blobs(0, 90, 3)
    result = fg.Hierarchical(k=4, scale="none").run(split(x, y, 60))
    means = [x[:60][result.labels == cluster].mean(axis=0) for cluster in range(4)]
    np.testing.assert_allclose(result.centres, means)
    np.testing.assert_array_equal(result.all_labels(), [*result.labels, *cdist(x[60:], means).argmin(axis=1)])


def test_a_large_table_gets_a_tree_of_weighted_centres(monkeypatch):
    monkeypatch.setattr(trees, "MOST_LEAVES", 500)
    monkeypatch.setattr(trees, "PLACING_ROWS", 300)
    monkeypatch.setattr(trees, "CENTRES", 40)
    x, y = blobs(0, 600, 4, spread=20)
    result = fg.Hierarchical(scale="none").run(fg.Dataset.from_arrays(x, y))
    assert "tree_of_centres" in notes(result)
    assert result.tree.shape == (39, 4)
    assert result.agreement() == 1
    # Ward's heights depend only on the means and sizes of what is merged.
    np.testing.assert_allclose(result.tree[-2:, 2], hierarchy.linkage(x, "ward")[-2:, 2])
    heat = result.heat_map()
    np.testing.assert_allclose(heat.means(np.array([0, 600]))[0], x.mean(axis=0)[heat.column_tree.order])
    assert sum(dict(result.leaf_table())["Rows"]) == 600


@pytest.mark.parametrize("seed", range(5))
def test_the_finding_tells_noise_from_clusters(seed):
    noise = np.random.default_rng(seed).normal(size=(200, 5))
    assert "may only divide one cloud" in fg.Hierarchical().run(fg.Dataset.from_arrays(noise)).finding()
    assert "too few rows" in fg.Hierarchical().run(fg.Dataset.from_arrays(noise[:12])).finding()
    assert (
        "A clear gap parts" in fg.Hierarchical().run(fg.Dataset.from_arrays(*blobs(seed, 200, 5, spread=6))).finding()
    )


def test_the_heat_map_follows_both_trees_and_averages_what_it_cannot_show(monkeypatch):
    monkeypatch.setattr(heat_map, "MOST_COLUMNS", 5)
    x, _ = blobs(0, 30, 9)
    result = fg.Hierarchical(scale="none", linkage="average").run(fg.Dataset.from_arrays(x))
    rows, columns = (hierarchy.leaves_list(hierarchy.linkage(side, "average")) for side in (x, x.T))
    expected = np.column_stack([x[rows][:, columns[start : start + 2]].mean(axis=1) for start in range(0, 9, 2)])
    heat = result.heat_map()
    np.testing.assert_allclose(heat.values, expected)
    np.testing.assert_allclose(heat.means(np.array([3, 4, 30])), [expected[3], expected[4:].mean(axis=0)])


def test_spectra_and_images_keep_the_order_of_their_columns():
    rng = np.random.default_rng(0)
    curves = rng.normal(size=(20, 60)).cumsum(axis=1)
    spectra = fg.Dataset.from_arrays(curves, names=[f"{900 + step} nm" for step in range(60)])
    for data in (spectra, fg.Dataset.from_arrays(rng.integers(0, 256, (20, 4, 4), np.uint8))):
        result = fg.Hierarchical().run(data)
        assert result.heat_map().names == result.space.names


def test_a_cluster_is_matched_only_to_a_class_that_it_nearly_is(sample):
    assert fg.Hierarchical().run(sample("penguins")).matched_classes().tolist() == [0, 2, 1]
    one_cluster = fg.Hierarchical(k=1).run(fg.Dataset.from_arrays(np.arange(10.0)[:, None], [0] * 6 + [1] * 4))
    assert one_cluster.matched_classes().tolist() == [-1]
