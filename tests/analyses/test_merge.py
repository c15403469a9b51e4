import numpy as np
import pytest
from helpers import problem

import foldgui as fg


@pytest.mark.parametrize(
    ("name", "model", "gaussian"),
    [
        ("noisy-line", "linear", True),
        ("noisy-curve", "linear", False),
        ("noisy-curve", "polynomial", True),
        ("two-blobs", "gaussian", True),
        ("circles", "gaussian", False),
    ],
)
def test_the_verdict_on_the_residuals(sample, name, model, gaussian):
    assert fg.Merge(model=model).run(sample(name)).summary()["gaussian"] == gaussian


def test_true_gaussian_noise_is_seldom_accused_and_growing_spread_is_caught():
    verdicts = []
    for seed in range(60):
        x, noise = np.random.default_rng(seed).normal(size=(2, 200))
        verdicts.append(fg.Merge().run(fg.Dataset.from_arrays(x, 2 * x + noise)).faults)
    assert sum(map(bool, verdicts)) <= 3
    assert "spread" in fg.Merge().run(fg.Dataset.from_arrays(x, 9 * x + noise * np.exp(x))).faults


@pytest.mark.parametrize("model", ["gaussian", "kmeans", "pca", "support"])
def test_generated_rows_are_in_the_tables_units(sample, model):
    result = fg.Merge(model=model).run(sample("penguins"))
    made = result.generated()
    gentoo = made.column("body_mass_g").values[made.target.values == 2]
    assert gentoo.mean() == pytest.approx(5076, rel=0.08)
    assert result.scores[1] > 0.9
    assert result.numbers_after < result.numbers_before == 256 * 4


def test_a_line_is_recovered_from_generated_rows(sample):
    made = fg.Merge().run(sample("noisy-line")).generated()
    assert np.polyfit(made.column("x").values, made.column("y").values, 1) == pytest.approx([0.8, 1], abs=0.15)
    with problem("needs_amounts"):
        fg.Merge(model="linear").run(sample("iris"))


def test_mnist_in_a_five_hundredth(sample):
    result = fg.FoldMerge().run(sample("mnist"))
    trial = next(t for t in result.trials if (t.merge, t.kept.shape) == ("centres", (1000, 50)))
    assert trial.numbers == 89_984 <= 47_040_000 / 500
    assert trial.test_score >= 0.955
    assert not result.thorough
    assert trial.dataset().images.shape == (1000, 28, 28)


def test_the_choice_is_made_without_the_test_rows(sample):
    data = sample("wine").with_split(0.3)
    x = np.array([column.values for column in data.features]).T
    x[data.test] = x[data.test][::-1]
    shuffled = data.with_columns(fg.Dataset.from_arrays(x, names=[c.name for c in data.features]).columns)
    honest, other = fg.FoldMerge().run(data), fg.FoldMerge().run(shuffled)
    assert [t.validation_score for t in honest.trials] == [t.validation_score for t in other.trials]
    assert honest.smallest().test_score > 0.85 > other.smallest().test_score
    assert {trial.merge for trial in honest.trials} == {"none", "centres", "random", "condensed", "support"}


def test_pca_is_seen_to_fail_on_thin_classes(sample):
    assert not fg.Consistency().run(sample("thin-classes")).consistent
    assert fg.Consistency(components=1).run(sample("two-blobs")).consistent
