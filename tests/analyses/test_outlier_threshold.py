"""The automatic threshold: few false alarms on clean tables of any kind, and plain outliers found."""

import numpy as np
import pytest

import foldgui as fg

methods = pytest.mark.parametrize("method", ["distance", "lof"])


def flagged(x, method, **settings):
    result = fg.Outliers(method=method, **settings).run(fg.Dataset.from_arrays(x.astype(float)))
    return result.scores > result.threshold


def likert(rng, shape):
    return np.clip(np.round(rng.normal(3.4, 1, shape)), 1, 5)


@methods
@pytest.mark.parametrize("draw", [likert, lambda rng, shape: rng.poisson(0.5, shape)], ids=["likert", "counts"])
def test_clean_coarse_rows_are_not_flagged(method, draw):
    rng = np.random.default_rng(0)
    for shape in [(100, 1), (100, 2), (500, 3), (2000, 4), (500, 20)]:
        assert flagged(draw(rng, shape), method).mean() <= 0.01, shape


@methods
@pytest.mark.parametrize(
    "settings",
    [{"metric": "manhattan"}, {"metric": "mahalanobis"}, {"fold": 3, "fold_kind": "whiten"}, {"scale": "none"}],
    ids=str,
)
def test_a_mistyped_rating_is_the_only_outlier_under_any_distance(method, settings):
    x = likert(np.random.default_rng(0), (1000, 3))
    x[7, 0] = 33
    assert np.flatnonzero(flagged(x, method, **settings)).tolist() == [7]


@methods
def test_one_value_of_seven_deviations_is_found_and_little_else(method):
    x = np.random.default_rng(0).normal(size=(20, 150, 15))
    x[:, 0, 0] = 7
    found = np.array([flagged(table, method) for table in x])
    assert found[:, 0].mean() >= 0.8
    assert found[:, 1:].mean() <= 0.01


@methods
def test_scattered_rows_do_not_hide_each_other(method):
    x = np.random.default_rng(0).normal(size=(400, 30))
    x[:20] *= 2.3
    found = flagged(x, method)
    assert found[:20].mean() >= 0.9
    assert found[20:].mean() <= 0.01


def test_the_factor_stays_moderate_beside_a_pile_of_copies():
    x = np.random.default_rng(0).normal(size=(300, 4))
    x[:30] = 0
    data = fg.Dataset.from_arrays(x).with_test(fg.Dataset.from_arrays(x[:1]))
    result = fg.Outliers(method="lof").run(data)
    assert result.scores.max() < 5
    np.testing.assert_allclose([*result.scores[:30], *result.test_scores], 1)


@methods
def test_a_few_rows_get_no_verdict_unless_a_share_is_given(method):
    x = np.random.default_rng(0).normal(size=(12, 2))
    x[3] = 50
    data = fg.Dataset.from_arrays(x)
    result = fg.Outliers(method=method).run(data)
    assert result.finding() == "There are too few rows to tell which are outliers. The strangest is row 4."
    assert result.summary()["outliers"] == 0
    assert fg.Outliers(method=method, share=10).run(data).finding().startswith("1 of 12 rows")
