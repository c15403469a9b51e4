"""`evaluate` with any steps and learner, against scikit-learn's pipelines."""

import numpy as np
import pytest
from helpers import blobs, problem, split
from scipy import stats
from sklearn.decomposition import PCA, KernelPCA
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

import foldgui as fg
from foldgui.methods.estimates import Estimate
from foldgui.methods.folds import FOLDS, KernelPcaFold, PcaFold, WhitenedPcaFold
from foldgui.methods.knn import Knn
from foldgui.methods.learners import LEARNERS
from foldgui.methods.scaling import ScaleToRange, Standardise
from foldgui.methods.space import space_of
from foldgui.methods.splitters import CrossValidation, OnTestRowsFrom
from foldgui.methods.svm import SvmLearner
from foldgui.methods.validation import evaluate

STEPS = {
    "standardised": ((Standardise(),), (StandardScaler(),)),
    "to range": ((ScaleToRange(),), (MinMaxScaler(),)),
    "pca": ((Standardise(), PcaFold(components=2)), (StandardScaler(), PCA(2))),
    "whitened": ((ScaleToRange(), WhitenedPcaFold(components=3)), (MinMaxScaler(), PCA(3, whiten=True))),
    "kernel": (
        (ScaleToRange(), KernelPcaFold(components=3, gamma=2)),
        (MinMaxScaler(), KernelPCA(3, kernel="rbf", gamma=2, eigen_solver="dense")),
    ),
}
MODELS = {"knn": (Knn(k=3), KNeighborsClassifier(3)), "svm": (SvmLearner(c=2), SVC(C=2, tol=1e-6))}


def with_long_tails(seed):
    """A scaling that is fitted on all rows is then far from one that is fitted on a part."""
    x, y = blobs(seed, 90, 6, classes=2, spread=0.6)
    x[:, :3] **= 5
    return x, y


@pytest.mark.parametrize("steps", STEPS)
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", range(2))
def test_every_part_gets_steps_and_a_model_of_its_own(steps, model, seed):
    x, y = with_long_tails(seed)
    our_steps, their_steps = STEPS[steps]
    learner, peer = MODELS[model]
    pipeline = make_pipeline(*their_steps, peer)

    space = space_of(fg.Dataset.from_arrays(x, y), our_steps)
    splitter = CrossValidation(4, seed)
    ours = evaluate(our_steps, learner, splitter.split(space))
    theirs = cross_val_predict(pipeline, x, y, cv=PredefinedSplit(space.table.groups.part_numbers(4, seed)))
    np.testing.assert_array_equal(ours.predicted[:, 0], theirs)

    space = space_of(split(x, y, 60), our_steps)
    ours = evaluate(our_steps, learner, OnTestRowsFrom(space.rows).split(space))
    np.testing.assert_array_equal(ours.predicted[:, 0], pipeline.fit(x[:60], y[:60]).predict(x[60:]))


def test_test_rows_and_rows_that_are_left_out_take_no_part_in_validation():
    x, y = with_long_tails(0)
    steps = (Standardise(),)

    def validated(data):
        return evaluate(steps, Knn(), CrossValidation().split(space_of(data, steps))).predicted

    among_others = split(x, y, 70).leaving_out(range(50, 70))
    np.testing.assert_array_equal(validated(among_others), validated(fg.Dataset.from_arrays(x[:50], y[:50])))


def test_the_parts_hold_each_row_once_and_each_class_evenly():
    y = np.repeat([0, 1, 2], [50, 25, 10])
    space = space_of(fg.Dataset.from_arrays(blobs(0, 85, 2)[0], y), ())
    parts = CrossValidation(5, seed=1).split(space).parts
    assert sorted(np.concatenate([part.indices for part in parts])) == list(range(85))
    for part in parts:
        assert np.bincount(y[part.data.test]).tolist() == [10, 5, 2]
    assert not np.array_equal(parts[0].indices, CrossValidation(5, seed=2).split(space).parts[0].indices)


def test_an_estimate_has_wilsons_interval_and_the_score_of_guessing():
    x = blobs(0, 100, 3)[0]
    y = (x[:, 0] > np.quantile(x[:, 0], 0.7)).astype(int)
    space = space_of(fg.Dataset.from_arrays(x + 0.3, y).with_test(fg.Dataset.from_arrays(x, y)), ())
    predictions = evaluate((), Knn(), OnTestRowsFrom(space.rows).split(space))
    n_right = int(np.sum(predictions.predicted[:, 0] == y))
    interval = stats.binomtest(n_right, 100).proportion_ci(method="wilson")
    estimate = Estimate.of(predictions)
    assert (estimate.value, estimate.baseline) == pytest.approx((n_right / 100, 0.7))
    assert (estimate.low, estimate.high) == pytest.approx((interval.low, interval.high), abs=1e-4)


@pytest.mark.parametrize("fold", FOLDS)
@pytest.mark.parametrize("learner", LEARNERS)
def test_on_noise_every_fold_and_learner_only_guesses(fold, learner):
    steps = (Standardise(), FOLDS.kind(fold)(components=5))
    scores = []
    for seed in range(6):
        data = fg.Dataset.from_arrays(np.random.default_rng(seed).normal(size=(100, 200)), np.arange(100) % 2)
        splits = CrossValidation().split(space_of(data, steps))
        scores.append(Estimate.of(evaluate(steps, LEARNERS.kind(learner)(), splits)).value)
    assert np.mean(scores) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("analysis", [fg.KnnSweep(k=1), fg.Svm(), fg.SvmSearch(kernel="linear")], ids=type)
def test_the_highest_decision_score_is_the_prediction(analysis, sample):
    iris = sample("iris")
    result = analysis.run(iris)
    likeliest = np.array(iris.target.levels)[result.decision_scores(iris).argmax(axis=1)]
    np.testing.assert_array_equal(likeliest, result.predict(iris))


def test_a_kernel_fold_takes_the_gamma_that_is_given():
    x, y = blobs(0, 50, 3)
    space = fg.KMeans(scale="none", fold=2, fold_kind="kernel", fold_gamma=0.7).space(fg.Dataset.from_arrays(x, y))
    np.testing.assert_allclose(
        np.abs(space.x), np.abs(KernelPCA(2, kernel="rbf", gamma=0.7).fit_transform(x)), atol=1e-6
    )


@pytest.mark.parametrize("settings", [{"fold": 2, "fold_kind": "pcaa"}, {"scale": "standrad"}])
def test_a_misspelt_step_is_refused(settings):
    with problem("bad_setting"):
        fg.Svm(**settings)
