"""The headline score, and the buttons that make or clean rows."""

import numpy as np
import pytest
from calibration import tables
from helpers import blobs, notes, problem, split
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler

import foldgui as fg
from foldgui.methods.estimates import Estimate, Loss
from foldgui.methods.predictions import Predictions


@pytest.mark.parametrize("table", [tables.noise, tables.signal, tables.subjects])
def test_the_correction_is_the_published_bootstrap(table):
    result = fg.KnnSweep(k_max=40).run(table(1))
    right = result.validation.predicted == result.validation.truth[:, None]
    right = right.reshape(len(np.unique(result.validation.units)), -1, 40).mean(axis=1)  # units lie in runs
    rng = np.random.default_rng(5)
    out_of_bag = []
    for _ in range(3000):
        drawn = rng.integers(0, len(right), len(right))
        out_of_bag.append(np.delete(right[:, right[drawn].mean(axis=0).argmax()], drawn).mean())
    assert not result.is_balanced
    assert result.performance.value == pytest.approx(np.mean(out_of_bag), abs=0.01)
    assert result.performance.value < result.validation_scores.max() == result.summary()["validation_score"]


def test_with_one_candidate_or_test_rows_there_is_nothing_to_correct():
    assert fg.KnnSweep(k_max=1).run(tables.noise(0)).performance.value == pytest.approx(
        fg.KnnSweep().run(tables.noise(0)).validation_scores[0]
    )
    result = fg.KnnSweep().run(tables.signal(0).with_split())
    assert result.performance.value == result.test_scores[result.best_k - 1]


def test_no_k_and_no_cell_that_is_picked_by_hand_claims_more_than_the_corrected_best():
    data = tables.noise(3, rows=40)
    sweep = fg.KnnSweep().run(data)
    assert max(fg.KnnSweep(k=k).run(data).performance.value for k in range(1, 40)) == sweep.performance.value
    search = fg.SvmSearch().run(data)
    taken = search.best.run(tables.noise(3, rows=40))
    assert taken.performance == search.performance
    assert taken.performance.value < taken.validation_score == search.grid.max()
    assert "corrected for the choosing" in taken.finding()


def test_a_best_cell_on_the_edge_is_remarked():
    x = np.random.default_rng(0).uniform(0, 16, (1500, 2))
    assert "on its edge" in fg.SvmSearch().run(fg.Dataset.from_arrays(x, x.astype(int).sum(axis=1) % 2)).finding()
    assert "on its edge" not in fg.SvmSearch().run(fg.Dataset.from_arrays(*blobs(0, 60, 3, spread=5))).finding()


def test_replicates_make_an_interval_no_narrower():
    x, y = blobs(0, 80, 3, classes=2, spread=0.5)
    jitter = np.random.default_rng(0).normal(0, 1e-4, (800, 3))
    plants = tables.as_file({"Plant": np.arange(800) // 10, "m": x.repeat(10, axis=0) + jitter, "class": y.repeat(10)})
    once, tenfold = (fg.KnnSweep(k_max=1).run(data).performance for data in (fg.Dataset.from_arrays(x, y), plants))
    assert tenfold.high - tenfold.low == pytest.approx(once.high - once.low, abs=0.02)


def test_unequal_classes_are_scored_and_chosen_by_balanced_accuracy():
    rng = np.random.default_rng(0)
    y = np.where(np.arange(600) % 12, "well", "ill")
    data = fg.Dataset.from_arrays(rng.normal(size=(600, 3)) + 0.7 * (y == "ill")[:, None], y)
    result = fg.KnnSweep().run(data)
    balanced = [balanced_accuracy_score(data.target.values, called) for called in result.validation.predicted.T[:30]]
    assert result.best_k == np.argmax(balanced) + 1 != result.validation_scores.argmax() + 1
    assert (result.performance.metric, result.performance.baseline) == ("balanced_accuracy", 0.5)
    assert "Never found: ill." in fg.KnnSweep(k=150).run(data).finding()
    weighted = fg.Svm(class_weight="balanced").run(data)
    assert weighted.performance.beats_guessing
    assert weighted.validation_score < 11 / 12


@pytest.mark.parametrize(("larger", "metric"), [(60, "accuracy"), (61, "balanced_accuracy")])
def test_the_limit_is_one_and_a_half(larger, metric):
    x = np.random.default_rng(0).normal(size=(40 + larger, 2))
    assert fg.Svm().run(fg.Dataset.from_arrays(x, np.arange(len(x)) < 40)).performance.metric == metric


def test_no_k_outside_the_band_scores_above_one_inside(sample):
    result = fg.KnnSweep().run(sample("mnist-5k"))
    good = result.good_ks() - 1
    assert result.validation_scores[good].min() > np.delete(result.validation_scores, good).max()


def test_the_order_of_a_file_changes_no_score():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 2, (2000, 2))
    y = np.where(rng.random(2000) < 0.8, x[:, 0], 1 - x[:, 0])
    for order in (np.argsort(y), np.argsort(-y), np.arange(2000)):
        assert fg.KnnSweep().run(fg.Dataset.from_arrays(x[order], y[order])).performance.value > 0.77


def test_a_paired_loss_is_mcnemars():
    x, y = blobs(0, 1200, 2, classes=2)
    space = fg.Svm().run(split(x, y, 200)).space
    truth = y[200:]
    before, after = truth.copy(), truth.copy()
    before[:30] ^= 1
    after[30:110] ^= 1
    loss = Loss.of(*(Predictions.of(space, space.test_rows, called) for called in (before, after)))
    assert loss.value == pytest.approx(0.05)
    assert loss.error == pytest.approx(np.sqrt(110 - 50**2 / 1000) / 1000, rel=0.08)
    assert Estimate.of(Predictions.of(space, space.test_rows, after)).value == 0.92


def test_consistency_says_when_the_rows_are_too_few(sample):
    few = fg.Consistency().run(tables.signal(0, rows=100))
    assert few.consistent is None
    assert "too few rows to tell" in few.finding()
    assert fg.Consistency().run(sample("thin-classes")).consistent is False


def test_fold_and_merge_credits_uncompressed_data_with_nothing_and_vouches_only_with_enough_rows(sample):
    result = fg.FoldMerge(effort="first").run(sample("iris"))
    assert result.summary()["whole"]["shrinks_by"] == 1
    assert result.is_within_loss is None
    assert fg.FoldMerge(effort="first").run(fg.Dataset.from_arrays(*blobs(0, 2000, 6, spread=9))).is_within_loss


def test_derived_rows_are_scored_only_on_real_ones():
    real = tables.subjects(0)
    trials = fg.FoldMerge().run(real).trials
    kinds = {(trial.merge, trial.fold): trial for trial in trials}
    opened = [kinds[key].dataset() for key in [("condensed", "none"), ("centres", "pca"), ("centres", "kernel")]]
    for data in [*opened, fg.Merge().run(real).generated(), fg.SupportOnly().run(real).dataset()]:
        tested = data.column("Plant").labels(np.flatnonzero(data.test))
        assert sorted(tested) == sorted(real.column("Plant").labels(np.flatnonzero(real.with_split().test)))
        result = fg.KnnSweep().run(data)
        assert len(np.unique(result.test.units)) == len(set(tested))
        assert result.validation_scores is None
        assert fg.Svm().run(data).validation_score is None
        assert len(result.predict(data)) == len(data)
        for refused in (data.with_split, lambda data=data: fg.SvmSearch().run(data)):
            with problem("derived_rows"):
                refused()
    with problem("derived_rows"):
        fg.KnnSweep().run(opened[0].leaving_out(opened[0].test))


def test_outliers_leave_the_fitting_and_are_still_scored():
    data = tables.cleaned(0, "distance", 10)
    result = fg.Svm().run(data)
    assert (len(result.space.rows), len(result.validation().rows)) == (180, 200)
    assert "rows_set_aside" in notes(result)
    assert len(fg.Svm().run(data.leaving_out(list(data.odd_rows))).validation().rows) == 180
    again = data.with_split(0.5)
    assert again.test.sum() == 100
    assert set(again.odd_rows) == set(data.odd_rows) - set(np.flatnonzero(again.test)) != set(data.odd_rows)


def test_cleaning_wrong_labels_helps_where_they_are_wrong_and_spares_a_rare_class():
    rng = np.random.default_rng(0)
    x, y = blobs(0, 600, 4, classes=2, spread=2)
    data = fg.Dataset.from_arrays(x, y ^ (rng.random(600) < 0.15))
    cleaned = fg.Outliers(method="label").run(data).cleaned()
    before, after = (fg.KnnSweep(k_max=1).run(one).performance.value for one in (data, cleaned))
    assert before + 0.04 < after < 0.88
    assert not cleaned.with_split().left_out.any()
    rare = fg.Outliers(method="label").run(tables.rare_class(0))
    assert "overlapping" in notes(rare)
    assert not rare.cleaned().left_out[rare.space.target.values == 1].any()


def test_a_zero_leaves_the_logarithm_a_logarithm():
    lead = 10 ** np.random.default_rng(0).normal(-2, 0.5, 50)
    lead[0] = 0
    lead[49] = 1e-9
    data = split(np.column_stack([lead, lead[::-1] + 1]), np.arange(50) % 2, 40).with_log(["x1"])
    space = fg.Svm(scale="none").run(data).space
    floor = np.log10(lead[1:40].min() / 2)
    np.testing.assert_allclose(space.x[:, 0], [floor, *np.log10(lead[1:40])])
    assert space.matrix_of(np.array([[0.0, 1.0]]))[0, 0] == pytest.approx(floor)
    shifted = fg.Svm(scale="none").run(data.with_log(["x1"], shift=1)).space
    np.testing.assert_allclose(shifted.x[:, 0], np.log10(lead[:40] + 1))


def test_a_category_weighs_as_one_column():
    rng = np.random.default_rng(0)
    x, y = blobs(0, 300, 3)
    yes = rng.random(300) < 0.3
    columns = {"m": x, "smokes": np.where(yes, "yes", "no"), "town": [f"t{n}" for n in rng.integers(0, 15, 300)]}
    data = tables.as_file(columns | {"class": y})
    assert fg.Svm().run(data.with_role(["smokes", "town"], "feature")).space.x.var(
        axis=0, ddof=1
    ).sum() == pytest.approx(5)
    as_number = np.linalg.eigvalsh(np.corrcoef(StandardScaler().fit_transform(np.column_stack([x, yes])).T))[::-1]
    np.testing.assert_allclose(
        fg.Pca(components=4).run(data.with_role(["smokes"], "feature")).variances, as_number, 1e-4
    )


def test_the_lift_counts_the_rows_that_its_plane_does_not_part(sample):
    square = fg.Svm(kernel="poly", degree=2)
    assert square.run(sample("circles")).lift().n_astray == 0
    assert square.run(tables.noise(0, 200, 2)).lift().n_astray > 60
