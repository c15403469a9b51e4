"""PCA of categories and of mixed tables, supplementary columns and rows, and the limits of T² and Q."""

import numpy as np
import pytest
from calibration.tables import as_file
from helpers import notes, outside, split
from scipy import stats

import foldgui as fg


def test_the_tea_survey_by_correspondence_analysis():
    data = fg.load(outside("jobs/tea.csv"))
    result = fg.Pca().run(data.with_features(column.name for column in data.columns[:18]))
    assert result.variance_ratio == pytest.approx([0.09885, 0.08103], abs=1e-5)
    assert "scale_mca" in notes(result)


@pytest.mark.parametrize("seed", range(4))
def test_a_component_of_mixed_data_holds_the_squared_correlations_and_correlation_ratios(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(120, 3)) + rng.normal(size=(120, 1))
    codes = np.digitize(x[:, 0] + rng.normal(size=120), [-1, 0.5, 2])
    data = as_file({"m": x, "band": np.array(list("abcd"))[codes]}).with_features(["m1", "m2", "m3", "band"])
    result = fg.Pca(components=3).run(data)
    assert "scale_famd" in notes(result)
    for variance, scores in zip(result.variances, result.scores.T):
        means = np.array([scores[codes == code].mean() for code in codes])
        of_numbers = sum(stats.pearsonr(scores, column).statistic ** 2 for column in x.T)
        assert variance == pytest.approx(of_numbers + means.var() / scores.var(), rel=1e-4)
    assert result.levels().values[1] == pytest.approx(result.scores[codes == 1].mean(axis=0))


def test_the_temperatures_with_supplementary_columns_and_rows():
    data = fg.load(outside("jobs/temperature.csv"))
    data = data.with_features(column.name for column in data.columns[1:13])
    result = fg.Pca().run(data.taken(np.arange(23)).with_test(data.taken(np.arange(23, 35))))
    assert result.variance_ratio == pytest.approx([0.8290, 0.1540], abs=5e-5)
    correlations = dict(zip(*result.supplementary()))
    assert abs(correlations["Latitude"][0]) == pytest.approx(0.910, abs=5e-4)
    assert result.test_scores.shape == (12, 2)
    assert "Area=North" in result.tables()["supplementary"][0][1]


def test_t2_is_the_mahalanobis_distance_and_both_limits_hold_a_twentieth():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(8000, 3)) @ rng.normal(size=(3, 12)) + 0.3 * rng.normal(size=(8000, 12))
    result = fg.Reconstruction(components=3).run(split(x, np.zeros(8000), 2000))
    scores = result.pca.scores
    np.testing.assert_allclose(result.t2[:2000], np.sum(scores @ np.linalg.inv(np.cov(scores.T)) * scores, axis=1))
    assert result.t2_limit == pytest.approx(stats.chi2.ppf(0.95, 3), rel=0.01)
    assert np.mean(result.t2[2000:] > result.t2_limit) == pytest.approx(0.05, abs=0.015)
    assert np.mean(result.errors[2000:] > result.q_limit) == pytest.approx(0.05, abs=0.015)
