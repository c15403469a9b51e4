"""Compare, and what looks into a model: its curves, the columns that matter, and its predictions."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from calibration import tables
from helpers import blobs, notes, outside, problem, split
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import foldgui as fg
from foldgui.analyses.importance import pieces_of
from foldgui.cli import main
from foldgui.methods import contest
from foldgui.methods.roc import Curve, leads
from foldgui.project.file import Project, save
from foldgui.project.work import Work


def parts_of(result):
    return PredefinedSplit(result.space.table.groups.part_numbers(5, 0))


def test_every_line_of_the_ranking_is_what_scikit_learn_gets_on_the_same_splits():
    x, y = blobs(3, 150, 5, spread=0.7)
    result = fg.Compare().run(fg.Dataset.from_arrays(x, y))
    found = {entry.method: entry for entry in result.ranking}
    peers = {
        "LDA": [LinearDiscriminantAnalysis()],
        "KNN": [KNeighborsClassifier(k) for k in range(1, 31)],
        "Linear SVM": [SVC(kernel="linear", C=c) for c in (0.01, 0.1, 1)],
        "RBF SVM": [SVC(C=c) for c in (1, 10, 100)],
    }
    for method, models in peers.items():
        each = [cross_val_score(make_pipeline(StandardScaler(), m), x, y, cv=parts_of(result)).mean() for m in models]
        assert found[method].score.value == pytest.approx(max(each)), method
    values = [entry.score.value for entry in result.ranking]
    assert values == pytest.approx(sorted(values, reverse=True))
    assert found["Guessing"].score.value == result.performance.baseline == pytest.approx(1 / 3)
    assert not found["Guessing"].is_as_good
    assert result.performance.value < values[0]


def test_a_curved_boundary_goes_to_a_curved_model(sample):
    result = fg.Compare().run(sample("xor"))
    assert {entry.method for entry in result.ranking if entry.is_as_good} <= {"KNN", "RBF SVM"}


@pytest.mark.parametrize("source", ["wine", "diabetes", "spectra"])
def test_each_candidate_gets_its_score_again_on_its_own(source, sample):
    data = sample(source)
    result = fg.Compare(seed=2).run(data)
    for entry in result.ranking:
        analysis = result.on_its_own(entry)
        assert (analysis is None) == (entry.method == "Guessing")
        if analysis:
            alone = analysis.run(entry.attempt.prepared(data))
            np.testing.assert_allclose(alone.judged().predicted, entry.validation.predicted, err_msg=entry.method)


def test_test_rows_judge_the_winner_and_have_no_say_in_the_ranking():
    x, y = blobs(1, 200, 4, classes=2, spread=0.6)
    flipped = np.r_[y[:120], 1 - y[120:]]
    right, wrong = (fg.Compare().run(split(x, labels, 120)) for labels in (y, flipped))
    assert right.summary()["ranking"] == wrong.summary()["ranking"]
    assert right.performance.value == pytest.approx(1 - wrong.performance.value)
    new = fg.Dataset.from_arrays(x[120:])
    assert np.mean(right.predict(new).astype(int) == y[120:]) == right.performance.value
    assert (right.decision_scores(new).argmax(axis=1) == right.predict(new).astype(int)).all()


def test_the_ranking_streams_from_the_cheapest_and_says_what_it_leaves_out(monkeypatch, sample):
    monkeypatch.setattr(contest, "MOST_ROWS_FOR_SVM", 100)
    partials = []
    result = fg.Compare().run(sample("wine"), lambda fraction, partial=None: partials.append(partial))
    first = next(partial for partial in partials if partial)
    assert [entry.method for entry in first.ranking] == ["LDA", "Guessing"]
    assert first.finding().startswith("Comparing")
    assert not any("SVM" in entry.method for entry in result.ranking)
    assert "no_svm" in notes(result)
    assert "RBF SVM" in [entry.method for entry in fg.Compare(effort="all").run(sample("iris")).ranking]


def test_a_model_that_cannot_run_does_not_stop_the_others():
    x, y = blobs(0, 40, 3, classes=2)
    result = fg.Compare(scale="none").run(fg.Dataset.from_arrays(x * 1e150, y))
    assert "not_tried" in notes(result)
    assert result.performance.beats_guessing


@pytest.mark.parametrize("seed", range(20))
def test_curves_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    is_positive = np.r_[True, False, rng.random(rng.integers(0, 200)) < rng.random()]
    values = np.round(rng.normal(size=len(is_positive)) + is_positive, rng.integers(0, 3))  # with ties
    curve = Curve.of(values, is_positive)
    rates, recalls, thresholds = metrics.roc_curve(is_positive, values, drop_intermediate=False)
    np.testing.assert_allclose([curve.false_positive_rates, curve.recalls], [rates[1:], recalls[1:]])
    np.testing.assert_array_equal(curve.thresholds, thresholds[1:])
    np.testing.assert_allclose(curve.precisions, metrics.precision_recall_curve(is_positive, values)[0][-2::-1])
    assert curve.roc_area == pytest.approx(metrics.roc_auc_score(is_positive, values))
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(is_positive, values))
    for threshold in (-9, values[0], 0.25, 9):
        expected = metrics.confusion_matrix(is_positive, values > threshold, labels=[True, False])
        np.testing.assert_array_equal(curve.confusion(threshold).counts, expected)


def test_a_lead_is_over_the_best_other_class():
    table = np.array([[3, 1, 2], [5, 5, 0], [1, -np.inf, 0]])
    np.testing.assert_array_equal(leads(table), [[1, -2, -1], [0, 0, -5], [1, -2, -1]])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(fg.Lda(), LinearDiscriminantAnalysis()), (fg.Svm(c=3), SVC(C=3, tol=1e-5))],
    ids=["lda", "svm"],
)
def test_the_curve_is_of_rows_that_the_model_never_saw(ours, theirs):
    x, y = blobs(5, 160, 6, classes=2, spread=0.4)
    result = fg.Roc(of=ours).run(fg.Dataset.from_arrays(x, y))
    model = make_pipeline(StandardScaler(), theirs)
    values = cross_val_predict(model, x, y, cv=parts_of(result.predictor), method="decision_function")
    assert result.auc.value == pytest.approx(metrics.roc_auc_score(y, values), abs=1e-3)
    assert result.confusion.counts.trace() == np.sum((values > 0) == y)
    tested = fg.Roc(of=ours, positive="0").run(split(x, y, 100))
    values = model.fit(x[:100], y[:100]).decision_function(x[100:])
    assert tested.auc.value == pytest.approx(metrics.roc_auc_score(y[100:] == 0, -values), abs=2e-3)


def test_the_area_is_corrected_for_choosing():
    results = [fg.Roc().run(tables.noise(seed, rows=40)) for seed in range(10)]
    assert np.mean([result.curve.roc_area for result in results]) > 0.57
    assert np.mean([result.auc.value for result in results]) < 0.53


def test_bad_requests_are_refused(sample):
    with problem("no_such_class"):
        fg.Roc(model="lda", positive="rose").run(sample("iris"))
    with problem("bad_setting"):
        fg.Roc(of=fg.Pca()).run(sample("iris"))
    with problem("nothing_to_predict"):
        fg.Predict(model="lda").run(sample("iris"))


def test_a_shuffled_column_of_a_linear_model_costs_twice_its_share_of_the_variance():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2500, 4))
    weights = np.array([2, 1, 0, 0])
    data = fg.Dataset.from_arrays(x, x @ weights + rng.normal(size=2500))
    result = fg.Importance(model="pls").run(data)
    assert [loss.value for loss in result.losses] == pytest.approx(2 * weights**2 / 6, abs=0.04)
    assert result.mattering == [column.name for column in data.features[:2]]


def test_a_category_a_band_and_a_patch_are_each_shuffled_whole(sample):
    penguins = sample("penguins").with_features(["island", "bill_length_mm"])
    assert set(fg.Importance(model="lda").run(penguins).mattering) == {"island", "bill_length_mm"}
    for source, count in (("spectra", 30), ("digits", 64), ("mnist-5k", 49)):
        pieces = pieces_of(sample(source))
        assert len(pieces) == count
        assert sorted(np.concatenate([piece.columns for piece in pieces])) == list(range(len(sample(source).features)))


def test_no_column_matters_to_a_model_of_noise():
    assert not any(fg.Importance().run(tables.noise(seed, rows=40)).mattering for seed in range(5))


def test_rows_with_a_blank_target_are_predicted(sample):
    iris = sample("iris")
    data = iris.with_cell(3, iris.target.name, None).with_cell(120, iris.target.name, None)
    table = fg.Predict().run(data).table()
    assert [name for name, _ in table[:3]] == ["Row", f"Predicted {iris.target.name}", "Lead"]
    assert list(table[0][1]) == [4, 121]
    assert list(table[1][1]) == list(iris.target.labels(np.array([3, 120])))


def test_a_row_is_flagged_even_where_a_fold_hides_it_and_new_subjects_are_not():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(203, 1)) + 0.05 * rng.normal(size=(203, 6))
    x[-1] += [1, -1, 1, -1, 1, -1]
    data = fg.Dataset.from_arrays(x[:200], x[:200, 0] > 0)
    result = fg.Predict(of=fg.Svm(fold=1), rows=fg.Dataset.from_arrays(x[200:])).run(data)
    assert list(result.remarks) == ["", "", "Unlike all the training rows."]
    assert fg.Predict(model="knn", rows=tables.subjects(1)).run(tables.subjects(0)).is_unlike.mean() < 0.05


def test_a_saved_project_predicts_from_the_command_line(tmp_path, capsys, sample):
    work = Work(sample("penguins")).with_settings("knn", {"k": 300}).with_settings("predict", {"model": "knn"})
    save(Project(work.with_settings("knn", {"k_max": 300})), project := tmp_path / "model.foldgui")
    (new := tmp_path / "new.csv").write_text(
        "name,body_mass_g,bill_length_mm,bill_depth_mm,flipper_length_mm\nchin,3700,50,19,196\nemperor,30000,80,20,400\n"
    )
    out = tmp_path / "out.csv"

    def predicted(*flags):
        assert main(["predict", str(project), str(new), "--out", str(out), *flags]) == 0
        assert json.loads(capsys.readouterr().out)["unlike"] == [2]
        return list(csv.reader(out.read_text("utf-8-sig").splitlines()))[1][:2]

    assert predicted() == ["chin", "Adelie"]  # 300 neighbours outvote a class of 68
    assert predicted("--model", "compare") == ["chin", "Chinstrap"]
    assert main(["predict", str(project), str(new), "--out", str(new)]) == 2
    assert new.read_text().startswith("name,")


def test_the_coffees_are_named_and_peaches_are_flagged():
    coffee = fg.load(outside("jobs/coffee.csv"))
    assert fg.Compare().run(coffee).performance.value >= 0.95
    held = np.flatnonzero(coffee.with_split(0.3, 0).test)
    training = coffee.leaving_out(held)
    result = fg.Predict(rows=coffee.taken(held)).run(training)
    assert not result.is_unlike.any()
    assert np.mean(result.predicted == coffee.target.labels(held)) >= 0.95
    peach = np.column_stack([column.values for column in fg.load(outside("jobs/peach.csv")).features])
    padded = np.pad(peach, ((0, 0), (0, len(coffee.features) - peach.shape[1])), "edge")
    rows = fg.Dataset.from_arrays(padded, names=[column.name for column in coffee.features])
    assert replace(result.analysis, rows=rows).run(training).is_unlike.all()


def test_the_buyers_of_caravan_policies_are_ranked():
    assert fg.Roc().run(fg.load(outside("jobs/caravan.csv.gz"))).auc.value >= 0.72
