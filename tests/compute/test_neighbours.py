import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from foldgui.compute import lanes, products
from foldgui.compute.neighbours import tiles
from foldgui.compute.neighbours.condense import condensed
from foldgui.compute.neighbours.search import Distance, nearest, tie_order
from foldgui.compute.neighbours.tree import TreeSearch
from foldgui.compute.neighbours.votes import running_means, running_winners, vote_weights

SCIPY = {"manhattan": "cityblock"}


def brute(x, queries, k, metric="euclidean", **options):
    distances = cdist(queries.astype(float), x.astype(float), SCIPY.get(metric, metric), **options)
    order = tie_order(len(x))
    found = order[np.argsort(distances[:, order], axis=1, kind="stable")[:, :k]]
    return found, np.take_along_axis(distances, found, axis=1)


def check(x, queries, k, metric="euclidean", **options):
    found, distances = nearest(x, queries, k, Distance(metric, options.get("p", 2)))
    expected = brute(x, queries, k, metric, **options)
    np.testing.assert_array_equal(found, expected[0])
    np.testing.assert_allclose(distances, expected[1], rtol=1e-9, atol=1e-12 * expected[1].max())


def spy(monkeypatch, module, name):
    """The arguments of each call of a function, which still does its work."""
    calls = []
    function = getattr(module, name)

    def recorded(*arguments):
        calls.append(arguments)
        return function(*arguments)

    monkeypatch.setattr(module, name, recorded)
    return calls


@pytest.mark.parametrize("columns", [2, 7, 130])
@pytest.mark.parametrize(
    ("metric", "p"),
    [("euclidean", 0), ("manhattan", 0), ("chebyshev", 0), ("cosine", 0), *(("minkowski", p) for p in (1.5, 3, 8))],
)
def test_every_distance_is_exact(metric, p, columns):
    rng = np.random.default_rng(columns)
    check(rng.normal(size=(2500, columns)), rng.normal(size=(40, columns)), 25, metric, **({"p": p} if p else {}))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("columns", "levels"), [(3, 4), (200, 2), (1100, 256)])
def test_ties_among_bytes_go_by_the_shuffle(metric, columns, levels):
    x = np.random.default_rng(0).integers(0, levels, (1500, columns), np.uint8)
    check(x, x[:30], 12, metric)


@pytest.mark.parametrize(("offset", "unit"), [(1e9, 1), (0, 1e150), (0, 1e-150)])
def test_far_from_the_origin_and_in_any_unit(offset, unit):
    x = np.random.default_rng(0).normal(size=(1300, 5)) * unit + offset
    check(x[50:], x[:50], 7)


def test_a_wild_row_or_query_does_not_hide_the_others():
    x = np.random.default_rng(0).normal(size=(1300, 5))
    x[100], x[3, 0] = 1e60, 1e7
    check(x[50:], x[:50], 7)


def test_mahalanobis_does_not_depend_on_units():
    x = np.random.default_rng(0).normal(size=(300, 3)) * [5e4, 3e-3, 1]
    expected = brute(x[20:], x[:20], 5, "mahalanobis", VI=np.linalg.inv(np.cov(x[20:].T)))[0]
    np.testing.assert_array_equal(nearest(x[20:], x[:20], 5, Distance("mahalanobis"))[0], expected)


def test_pruning_by_columns_changes_nothing(sample):
    x = sample("mnist-5k").images.reshape(-1, 784)
    check(x[:1500], x[5000:5050], 20)


def test_pruning_by_components_changes_nothing(sample):
    x = sample("mnist").images.reshape(-1, 784)
    found, _ = nearest(x[:6000], x[60_000:61_700], 20)
    np.testing.assert_array_equal(found[:100], brute(x[:6000], x[60_000:60_100], 20)[0])


def test_int8_gives_the_same_neighbours(monkeypatch):
    if not products.int8_is_exact_and_fast():
        pytest.skip("this processor has no quick and exact int8 product")
    monkeypatch.setattr(products, "WORTH_TORCH", 0)
    calls = spy(monkeypatch, lanes, "pass_by_products")
    x = np.random.default_rng(0).integers(0, 256, (1500, 300), np.uint8)
    check(x[40:], x[:40], 9)
    assert {block.dtype.name for block, *_ in calls} == {"int32"}


def test_a_lost_bet_is_searched_again():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 12)) + 10
    x[np.random.default_rng(0).permutation(len(x))[:300]] -= 10  # all the neighbours are in the first tile
    search = tiles.TileSearch(x, np.arange(len(x)), 2, 5, "cpu", lambda *_: None)
    queries = rng.normal(size=(5, 12))
    np.testing.assert_array_equal(search.nearest(queries, 200)[0], brute(x, queries, 200)[0])


@pytest.mark.parametrize("levels", [5, 60, 10**6])
def test_the_tree_settles_ties_and_duplicates_alike(levels):
    x = np.random.default_rng(0).integers(0, levels, (6000, 2)).astype(float)
    assert TreeSearch.suits(x, 9, len(x), 2)
    np.testing.assert_array_equal(nearest(x, x, 9)[0][:300], brute(x, x[:300], 9)[0])


def test_leaving_one_out_drops_the_row_itself_and_not_its_copies():
    found, distances = nearest(np.array([[0.0], [0], [0], [0], [5]]), None, 2)
    copies = [row for row in tie_order(5) if row != 4]
    assert found.tolist() == [[other for other in copies if other != row][:2] for row in range(5)]
    assert distances[:4].max() == 0


@pytest.mark.parametrize("seed", range(4))
def test_condensed_rows_get_every_training_row_right(seed):
    rng = np.random.default_rng(seed)
    x = np.unique(rng.integers(0, 30, (500, 2)), axis=0).astype(float)
    y = (x.sum(axis=1) + rng.normal(0, 2, len(x)) > 30).astype(int)
    kept = condensed(x, y, rng, lambda *_: None)
    assert len(kept) < len(x) / 3
    np.testing.assert_array_equal(y[kept][brute(x[kept], x, 1)[0][:, 0]], y)


@pytest.mark.parametrize("queries", [1, 13, 37])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("wide_registers", "group_size"), [(False, 3), (True, 12)])
def test_both_shapes_of_tile_are_exact(monkeypatch, wide_registers, group_size, metric, queries):
    monkeypatch.setattr(lanes, "AVX512", wide_registers)
    calls = spy(monkeypatch, lanes, "pass_by_columns")
    x = np.random.default_rng(queries).normal(size=(1111, 33))
    check(x[queries:], x[:queries], 9, metric)
    assert {(groups.shape[2], len(members)) for groups, members, *_ in calls} == {(group_size, group_size)}


@pytest.mark.parametrize(("wide_registers", "way"), [(False, "pass_by_products"), (True, "pass_by_columns")])
def test_both_ways_to_screen_long_rows_are_exact(monkeypatch, wide_registers, way):
    monkeypatch.setattr(lanes, "AVX512", wide_registers)
    calls = spy(monkeypatch, lanes, way)
    x = np.random.default_rng(0).normal(size=(1111, 77))
    check(x[37:], x[:37], 9)
    assert calls


def test_a_row_of_zeros_is_at_right_angles_to_everything():
    x = np.array([[0.0, 0], [1, 0], [-1, 0]])
    np.testing.assert_allclose(nearest(x, x[:2], 3, Distance("cosine"))[1], [[1, 1, 1], [0, 1, 2]])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_running_votes_are_scikit_learns_at_every_k(weights):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 3))
    y = rng.integers(0, 4, 150)
    found, distances = nearest(x[:150], x[140:], 8)  # ten queries are rows themselves
    votes = vote_weights(distances, by_distance=weights == "distance")
    winners = running_winners(y[found], votes, 4)
    means = running_means(y[found], votes)
    for k in range(1, 9):
        classifier = KNeighborsClassifier(k, weights=weights).fit(x[:150], y)
        regressor = KNeighborsRegressor(k, weights=weights).fit(x[:150], y)
        np.testing.assert_array_equal(winners[:, k - 1], classifier.predict(x[140:]))
        np.testing.assert_allclose(means[:, k - 1], regressor.predict(x[140:]))
