import numpy as np
import pytest
from helpers import blobs, notes, outside, split
from sklearn.decomposition import PCA, KernelPCA

import foldgui as fg
from foldgui.compute import pca
from foldgui.methods import parallel_analysis


def test_six_points(sample):
    result = fg.Pca().run(sample("six-points"))
    scores = [-0.50917706, -2.40151069, -3.7751606, 1.20075534, 2.05572155, 3.42937146]
    np.testing.assert_allclose(result.scores[:, 0], scores, atol=1e-8)
    np.testing.assert_allclose(result.directions[0], [0.8549662, 0.51868371], atol=1e-8)
    assert result.variance_ratio[0] == pytest.approx(0.95864607)


def test_penguins_as_published(sample):
    result = fg.Pca().run(sample("penguins"))
    assert len(result.scores) == 342
    np.testing.assert_allclose(result.directions[0], [0.4552503, -0.4003347, 0.5760133, 0.5483502], atol=1e-7)


def test_us_arrests_as_published():
    result = fg.Pca(components=4).run(fg.load(outside("published/USArrests.csv")))
    np.testing.assert_allclose(np.sqrt(result.variances), [1.5748783, 0.9948694, 0.5971291, 0.4164494], atol=1e-7)
    np.testing.assert_allclose(result.directions[0], [0.5358995, 0.5831836, 0.2781909, 0.5434321], atol=1e-7)


@pytest.mark.parametrize("krylov", [False, True])
@pytest.mark.parametrize(
    ("rows", "columns", "rank"),
    [(30, 5, 5), (8, 40, 7), (50, 9, 3), (5000, 60, 60), (5000, 60, 4), (70, 4000, 69), (70, 4000, 4), (600, 500, 500)],
)
def test_agrees_with_scikit_learn(rows, columns, rank, krylov, monkeypatch):
    if krylov:
        monkeypatch.setattr(pca, "MOST_FOR_EIGH", 20)
        monkeypatch.setattr("foldgui.methods.steps.MOST_FOR_EIGH", 20)
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows + 5, rank)) * 0.9 ** np.arange(rank) @ rng.normal(size=(rank, columns))
    result = fg.Pca(components=5, scale="none").run(split(x, np.arange(rows + 5) % 2, rows))
    peer, real = PCA(5, svd_solver="full").fit(x[:rows]), min(rank, 5)
    np.testing.assert_allclose(result.variances, peer.explained_variance_, atol=1e-9 * result.variances[0])
    np.testing.assert_allclose(result.variance_ratio, peer.explained_variance_ratio_, atol=1e-9)
    np.testing.assert_allclose(result.directions[:real], peer.components_[:real], atol=1e-7)
    np.testing.assert_allclose(result.test_scores[:, :real], peer.transform(x[rows:])[:, :real], atol=1e-6)
    np.testing.assert_allclose(result.directions @ result.directions.T, np.eye(5), atol=1e-9)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_no_precision_is_lost_far_from_the_origin(scale):
    x = np.round(blobs(0, 60_000, 5)[0] * 1024) / 1024  # so that the shifted values are exact
    near, far = (fg.Pca(scale=scale).run(fg.Dataset.from_arrays(x + shift)) for shift in (0, 2.0**32))
    np.testing.assert_allclose(far.variances, near.variances, rtol=1e-9)
    np.testing.assert_allclose(far.scores, near.scores, atol=1e-5)


def test_bytes_give_what_floats_give(sample):
    x = sample("mnist").images[:8000].reshape(8000, -1)
    of_bytes, of_floats = (
        fg.Pca(components=20, scale="none").run(fg.Dataset.from_arrays(v)) for v in (x, x.astype(float))
    )
    np.testing.assert_allclose(of_bytes.variances, of_floats.variances, rtol=1e-6)
    np.testing.assert_allclose(of_bytes.scores, of_floats.scores, atol=0.05)


def test_kernel_pca_agrees_with_scikit_learn():
    x, y = blobs(0, 130, 3)
    result = fg.Pca(components=3, kernel="rbf", gamma=0.2, scale="none").run(split(x, y, 100))
    peer = KernelPCA(3, kernel="rbf", gamma=0.2).fit(x[:100])
    np.testing.assert_allclose(np.vstack([result.scores, result.test_scores]), peer.transform(x), atol=1e-9)
    assert "landmarks" in notes(fg.Pca(kernel="rbf").run(fg.Dataset.from_arrays(blobs(0, 1200, 2)[0])))


def test_the_finding_may_be_about_later_components(sample):
    shares = np.linalg.eigvalsh(np.corrcoef([column.values for column in sample("iris").features]))[::-1] / 4
    assert fg.Pca(about="2,3").run(sample("iris")).finding().startswith(f"PC2 and PC3 keep {shares[1:3].sum():.1%}")


def test_tables_and_reconstruction(sample):
    wine = sample("wine")
    result = fg.Pca(components=3).run(wine)
    x = result.space.x
    np.testing.assert_allclose(result.correlations, np.corrcoef(result.scores.T, x.T)[:3, 3:], atol=1e-12)
    assert result.tables()["contributions"][1][1].sum() == pytest.approx(100)
    assert fg.Reconstruction(components=3).run(wine).errors.sum() / (len(x) - 1) == pytest.approx(
        13 - result.variances.sum()
    )
    assert fg.Scree().run(wine).suggested == 3
    whole = fg.Pca(components=99).run(wine)
    assert "clipped" in notes(whole)
    np.testing.assert_allclose(whole.reconstructed(whole.scores)[:, -1], wine.column("proline").values)


@pytest.fixture
def one_shuffle(monkeypatch):
    """As for a table of millions of cells."""
    monkeypatch.setattr(parallel_analysis, "SHUFFLED_CELLS", 1)


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_parallel_analysis_of_a_large_table_finds_nothing_in_noise(one_shuffle, scale):
    tables = np.random.default_rng(0).lognormal(size=(30, 2500, 6))
    results = [fg.Scree(scale=scale).run(fg.Dataset.from_arrays(x)) for x in tables]
    empty = [result for result in results if result.suggested == 0]
    assert len(empty) >= 28
    assert "suggests none" in empty[0].finding()


@pytest.mark.parametrize(("weight", "n_shuffles"), [(3, 1), (0.4, 3)])
def test_a_clear_component_needs_few_shuffles(one_shuffle, monkeypatch, weight, n_shuffles):
    calls = []
    monkeypatch.setattr(parallel_analysis, "principal_axes", lambda *args: calls.append(1) or pca.principal_axes(*args))
    rng = np.random.default_rng(0)
    x = rng.normal(size=(50_000, 6)) + weight * rng.normal(size=(50_000, 1))
    assert fg.Scree().run(fg.Dataset.from_arrays(x)).suggested == 1
    assert len(calls) == n_shuffles


@pytest.mark.parametrize(("shift", "suggested"), [(0, 0), (3, 1)])
def test_a_categorys_indicators_are_no_component_by_themselves(shift, suggested):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 3, (300, 2))
    numbers = rng.normal(size=(300, 2)) + shift * (codes[:, :1] == 0)
    lines = [f"{a:.3f},b{b},{c:.3f},d{d}" for (a, c), (b, d) in zip(numbers, codes)]
    data = fg.load("\n".join(["a,b,c,d", *lines]).encode()).with_role(list("abcd"), "feature")
    assert fg.Scree().run(data).suggested == suggested
    assert fg.Scree().run(data.with_features(["b"])).suggested == 0


def test_eight_rows_are_too_few_to_rule_components_out():
    result = fg.Scree().run(fg.Dataset.from_arrays(np.random.default_rng(0).normal(size=(8, 3))))
    assert result.suggested is None
    assert "too few rows to tell" in result.finding()
