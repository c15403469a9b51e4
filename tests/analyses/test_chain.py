import numpy as np
import pytest
from scipy import stats

import foldgui as fg
from foldgui.analyses.simulations.truer import to_normal

RUNS = 40_000


def within_error(found, expected, spread):
    np.testing.assert_array_less(np.abs(found - expected), 4.5 * spread / np.sqrt(RUNS))


def test_added_noise_follows_its_closed_forms():
    result, orders = fg.NoiseChain(runs=RUNS).run(), np.arange(1, 51)
    within_error(result.mean_squared_steps, orders, np.sqrt(2 * orders))
    within_error(result.mean_sums, 0, np.sqrt(orders))
    within_error(result.sum_variances, orders, np.sqrt(2) * orders)
    within_error(result.closer_share[[0, 1, 4, 9]], np.array([0.3524, 0.3041, 0.2323, 0.1795]), 0.5)
    within_error(result.closer_share, result.expected_closer_share(), 0.5)
    assert result.ever_closer_share == pytest.approx(0.83, abs=0.012)
    assert stats.kstest(result.squares[-1], stats.chi2(50).cdf).pvalue > 0.001
    assert stats.kstest(result.sums[-1], stats.norm(0, np.sqrt(50)).cdf).pvalue > 0.001


def test_a_drift_makes_the_chi_square_non_central():
    result, law = fg.NoiseChain(orders=8, noise_mean=0.5, noise_spread=2).run(), stats.ncx2(8, 0.5, scale=4)
    assert stats.kstest(result.squares[-1], law.cdf).pvalue > 0.001
    assert result.square_quantiles(0.975, np.array(8)) == pytest.approx(law.ppf(0.975))


@pytest.mark.parametrize("rows", [1, 4])
def test_a_drift_against_the_bias_helps(rows):
    result, orders = fg.NoiseChain(orders=20, runs=RUNS, bias=10, noise_mean=-1, rows=rows).run(), np.arange(1, 21)
    expected = (10 - orders) ** 2 + orders / rows
    within_error(result.errors, expected, np.sqrt(2 * (orders / rows) ** 2 + 4 * (10 - orders) ** 2 * orders / rows))
    within_error(result.closer_share, result.expected_closer_share(), 0.5)
    np.testing.assert_allclose(result.expected_errors(), expected)
    assert (result.sample_error, result.expected_best_order()) == (100, 10 - 0.5 / rows)
    assert result.best_order in (9, 10)


def test_the_mean_can_come_closer_while_the_distribution_moves_away():
    result = fg.Truer(orders=10, rows=400, bias=0.3, noise_mean=-0.1, noise_spread=1.5).run()
    assert result.chain.best_order > 0
    assert result.distances.argmin() == 0


def test_on_data_the_truth_is_the_held_out_rows(sample):
    result = fg.NoiseChain(orders=5, runs=RUNS, noise_mean=0.02).run(sample("wine"))
    space = result.sample.space
    assert result.sample_error == pytest.approx(np.mean(space.test_x.mean(axis=0) ** 2))
    np.testing.assert_allclose(result.errors, result.expected_errors(), rtol=0.02)


def test_generations_are_steps_of_one_run():
    chain, x = fg.Drift(noise_mean=0.5, noise_spread=2), np.zeros((5000, 2))
    step = chain.generation(x, 7) - chain.generation(x, 6)
    assert (step.mean(), step.std()) == pytest.approx((0.5, 2), abs=0.06)
    assert chain.generation(x, 7).var() == pytest.approx(28, rel=0.05)
    assert not chain.generation(x, 0).any()


def test_a_fitted_normal_is_truer_than_its_rows():
    values = np.sort(np.random.default_rng(0).normal(size=7))
    grid = stats.norm.ppf((np.arange(200_000) + 0.5) / 200_000)
    assert to_normal(values) == pytest.approx(stats.wasserstein_distance(values, grid), abs=1e-4)
    result = fg.FittedNormal(sample_rows=50, runs=10_000).run()
    of_rows, of_fit = result.of_rows, result.of_fit
    assert (np.mean(of_fit < of_rows), of_fit.mean(), of_rows.mean()) == pytest.approx((0.98, 0.137, 0.180), abs=0.006)


@pytest.mark.parametrize(
    ("settings", "last"),
    [({}, 0.926), ({"mode": "accumulate"}, 0.1435), ({"model": "normal", "rows": 100, "orders": 50}, 0.605)],
)
def test_refitting_follows_its_closed_forms(settings, last):
    result = fg.RefitChain(runs=RUNS, **settings).run()
    assert result.expected()[-1] == pytest.approx(last, abs=5e-4)
    found = result.errors if result.variances is None else result.variances
    moments = result.of_variances or result.of_errors
    np.testing.assert_array_less(np.abs(found - result.expected()), 4.5 * moments.standard_errors[-1])


def test_mixing_in_real_rows_matches_a_plain_simulation():
    rng, errors = np.random.default_rng(0), []
    for _ in range(3000):
        x, y = rng.normal(size=(20, 3)), rng.normal(size=20)
        inverse = np.linalg.pinv(x)
        for _ in range(5):
            y[2:] = x[2:] @ (inverse @ y) + rng.normal(size=18)
        errors.append(np.sum((inverse @ y) ** 2))
    result = fg.RefitChain(mode="mix", real_share=0.1, rows=20, columns=3, orders=6, runs=RUNS).run()
    assert result.errors[-1] == pytest.approx(np.mean(errors), abs=4 * stats.sem(errors))
    assert result.expected() is None


@pytest.mark.parametrize("noncentrality", [0.0, 3.0, 1001.0, 1e5])
def test_the_non_central_chi_square_agrees_with_scipy(noncentrality):
    from scipy.stats import ncx2

    result = fg.NoiseChain(orders=5, runs=2, noise_mean=(noncentrality / 5) ** 0.5).run()
    for share in (0.0005, 0.025, 0.5, 0.975):
        quantile = result.square_quantiles(share, np.array([5]))
        assert ncx2.cdf(quantile, 5, noncentrality) == pytest.approx(share, abs=2e-4)
        assert result.square_shares(quantile, 5) == pytest.approx(share, abs=2e-4)


@pytest.mark.parametrize("settings", [{"noise_mean": 1, "noise_spread": 1e-6}, {"noise_mean": 1000, "orders": 10_000}])
def test_a_huge_non_centrality_never_reaches_scipys_series(settings, monkeypatch):
    """The series holds the GIL for up to minutes."""

    def short_series(values, degrees, noncentrality):
        assert np.all(noncentrality < 1e4)
        return degrees

    for name in ("chndtr", "chndtrix"):
        monkeypatch.setattr(f"scipy.special.{name}", short_series)
    chain = fg.NoiseChain(runs=2, **settings)
    result = chain.run()
    median = result.square_quantiles(0.5, np.array([chain.orders]))
    assert median == pytest.approx(chain.orders * (chain.noise_mean**2 + chain.noise_spread**2))
    assert result.square_shares(median, chain.orders) == pytest.approx(0.5, abs=0.01)


def test_a_gap_in_the_target_does_not_cost_the_drift_its_line():
    x = np.random.default_rng(0).normal(size=(50, 2))
    y = x[:, 0] * 2
    y[7] = np.nan
    result = fg.Drift().run(fg.Dataset.from_arrays(x, y))
    assert result.has_target
    assert 7 not in result.rows
