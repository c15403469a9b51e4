import numpy as np
import pytest
from calibration import merge_cases
from helpers import blobs, notes, problem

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


@pytest.mark.parametrize(
    "case",
    [
        merge_cases.checkerboard,
        merge_cases.bell_checkerboard,
        merge_cases.checkerboard_among_noise,
        merge_cases.checkerboard_without_target,
        merge_cases.xor,
        merge_cases.parity,
        merge_cases.rings_without_target,
        merge_cases.moons,
        merge_cases.zeros_and_ones,
        merge_cases.ratings,
        merge_cases.few_rows,
    ],
)
def test_a_wrong_model_does_not_pass(case):
    assert not any(map(case, range(5)))


@pytest.mark.parametrize(
    "case", [merge_cases.gaussian_classes, merge_cases.gaussian_without_target, merge_cases.plane_of_mixed_features]
)
def test_a_right_model_passes(case):
    assert sum(map(case, range(20))) >= 18


@pytest.mark.parametrize(
    "case",
    [
        merge_cases.survey_with_classes,
        merge_cases.survey_with_amounts,
        merge_cases.line_without_walls,
        merge_cases.wide_support_vectors,
        merge_cases.lone_rows,
    ],
)
def test_generated_rows_are_valid_and_new(case):
    assert all(map(case, range(4)))


def test_too_few_rows_neither_pass_nor_hide_a_plain_fault():
    x, y = blobs(0, 100, 2, classes=2)
    result = fg.Merge().run(fg.Dataset.from_arrays(x, y))
    assert result.faults is None
    assert not result.summary()["gaussian"]
    assert "too few rows to tell" in result.finding()
    assert "coarse" in fg.Merge().run(fg.Dataset.from_arrays(1.0 * (x[:50] > 0), y[:50])).faults


def test_a_clearly_worse_score_is_a_fault():
    x = np.random.default_rng(0).normal(size=(4000, 2))
    assert "score" in fg.Merge().run(fg.Dataset.from_arrays(x, np.floor(4 * x).astype(int).sum(axis=1) % 2)).faults


def test_matches_with_real_rows_are_counted_and_lent_noise_is_noted():
    answers = np.random.default_rng(0).integers(0, 2, (200, 3)).astype(float)
    result = fg.Merge().run(fg.Dataset.from_arrays(answers))
    assert [note.values["n"] for note in result.notes if note.name == "copied_rows"] == [200]
    x, y = blobs(0, 200, 3)
    assert not {"copied_rows", "lent_noise"} & set(notes(fg.Merge().run(fg.Dataset.from_arrays(x, y))))
    assert "lent_noise" in notes(fg.Merge(model="kmeans", size=10).run(fg.Dataset.from_arrays(x[:8])))


@pytest.mark.parametrize("name", ["penguins", "digits", "diabetes"])
def test_the_rows_that_are_scored_and_drawn_are_those_that_users_get(sample, name):
    result = fg.Merge().run(sample(name))
    made = result.rows
    np.testing.assert_array_equal(result.space.matrix_of(made), result.x)
    np.testing.assert_array_equal(made.target.values, result.y)
    for column in made.features:
        assert np.any(column.values % 1) == np.any(sample(name).column(column.name).values[result.space.rows] % 1)


def test_a_regression_keeps_totals_and_the_correlation_of_yes_and_no():
    rng = np.random.default_rng(0)
    parts = rng.lognormal(0, 0.5, (1000, 2))
    answer = rng.random(1000) < 0.4
    x = np.column_stack([parts, parts.sum(axis=1), answer, answer ^ (rng.random(1000) < 0.1)]).round(2)
    y = 3 * x[:, 0] + rng.normal(size=1000)
    *features, target = (column.values for column in fg.Merge().run(fg.Dataset.from_arrays(x, y)).rows.columns)
    assert np.std(features[0] + features[1] - features[2]) < 0.03
    assert set(features[3]) == {0, 1}
    assert np.corrcoef(features[3:])[0, 1] == pytest.approx(np.corrcoef(x.T[3:])[0, 1], abs=0.06)
    assert target.std() == pytest.approx(y.std(), rel=0.15)


@pytest.mark.parametrize("model", ["gaussian", "kmeans", "pca", "support"])
def test_generated_rows_are_in_the_tables_units(sample, model):
    result = fg.Merge(model=model).run(sample("penguins"))
    made = result.rows
    gentoo = made.column("body_mass_g").values[made.target.values == 2]
    assert gentoo.mean() == pytest.approx(5076, rel=0.08)
    assert result.scores[1] > 0.9
    assert result.numbers_after < result.numbers_before == 256 * 4


def test_a_line_is_recovered_from_generated_rows(sample):
    made = fg.Merge().run(sample("noisy-line")).rows
    assert np.polyfit(made.column("x").values, made.column("y").values, 1) == pytest.approx([0.8, 1], abs=0.15)
    with problem("needs_amounts"):
        fg.Merge(model="linear").run(sample("iris"))


def test_mnist_in_a_five_hundredth(sample):
    result = fg.FoldMerge().run(sample("mnist"))
    trial = next(t for t in result.trials if (t.merge, t.kept.shape) == ("centres", (1000, 50)))
    assert trial.numbers == 89_984 <= 47_040_000 / 500
    assert trial.test_score >= 0.955
    assert not result.thorough
    assert trial.kept_rows().images.shape == (1000, 28, 28)


def test_the_choice_is_made_without_the_test_rows(sample):
    data = sample("wine").with_split(0.3)
    x = np.array([column.values for column in data.features]).T
    x[data.test] = x[data.test][::-1]
    shuffled = data.with_columns(fg.Dataset.from_arrays(x, names=[c.name for c in data.features]).columns)
    honest, other = fg.FoldMerge().run(data), fg.FoldMerge().run(shuffled)
    assert [t.validation_score for t in honest.trials] == [t.validation_score for t in other.trials]
    assert honest.smallest().test_score > 0.85 > other.smallest().test_score
    merges = {"none", "centres", "random", "condensed", "support", "prototypes"}
    assert {trial.merge for trial in honest.trials} == merges


def test_pca_is_seen_to_fail_on_thin_classes(sample):
    assert not fg.Consistency().run(sample("thin-classes")).consistent
    assert fg.Consistency(components=1).run(sample("two-blobs")).consistent
