import numpy as np
import pytest
from helpers import blobs, notes, outside, problem, split
from scipy.io import loadmat
from sklearn import metrics
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldgui as fg
from foldgui.analyses.settings import METRICS
from foldgui.data.splits import part_numbers
from foldgui.methods.metrics import root_mean_squared_errors, scores


def test_the_mnist_staircase(sample):
    result = fg.KnnSweep().run(sample("mnist-5k"))
    right = (result.test_scores * 202).round()
    assert right[[*range(10), 49, 99, 199]].tolist() == [
        186,
        186,
        190,
        189,
        192,
        190,
        190,
        192,
        191,
        190,
        183,
        178,
        165,
    ]
    assert (np.flatnonzero(right == 192) + 1).tolist() == [5, 8]
    assert (right.max(), right.min(), right.argmin() + 1) == (192, 163, 198)
    assert (result.validation_scores[[0, 4]] * 5000).round().tolist() == [4731, 4697]
    assert result.best_k == 1


def test_all_of_mnist(sample):
    result = fg.KnnSweep(k_max=10, validation="none").run(sample("mnist"))
    assert (result.test_scores * 10_000).round().tolist() == [
        9691,
        9627,
        9705,
        9682,
        9688,
        9677,
        9694,
        9670,
        9659,
        9665,
    ]
    assert result.best_k is None


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", METRICS)
def test_every_distance_and_vote_agrees_with_scikit_learn(metric, weights):
    x, y = blobs(len(metric), 260, 4, classes=4)
    amounts = x[:, 0] ** 2 + x[:, 1]
    peer = {"metric": metric, "weights": weights, "p": 3, "algorithm": "brute"}
    peer |= {"metric_params": {"VI": np.linalg.inv(np.cov(x[:200].T))}} if metric == "mahalanobis" else {}
    analysis = fg.KnnSweep(k_max=15, metric=metric, weights=weights, scale="none")
    classified, regressed = analysis.run(split(x, y, 200)), analysis.run(split(x, amounts, 200))
    for k in (1, 2, 6, 15):
        voted = KNeighborsClassifier(k, **peer).fit(x[:200], y[:200]).predict(x[200:])
        np.testing.assert_array_equal(classified.predict(fg.Dataset.from_arrays(x[200:]), k), voted)
        assert classified.test_scores[k - 1] == pytest.approx(np.mean(voted == y[200:]))
        assert scores(classified.test, balanced=True)[k - 1] == pytest.approx(
            metrics.balanced_accuracy_score(y[200:], voted)
        )
        averaged = KNeighborsRegressor(k, **peer).fit(x[:200], amounts[:200]).predict(x[200:])
        assert regressed.test_scores[k - 1] == pytest.approx(metrics.r2_score(amounts[200:], averaged), abs=1e-6)
        assert root_mean_squared_errors(regressed.test)[k - 1] == pytest.approx(
            metrics.root_mean_squared_error(amounts[200:], averaged)
        )


def test_validation_agrees_with_scikit_learn_and_refits_the_scaling():
    x, y = blobs(0, 60, 3, spread=0.7)
    x[:, 0] **= 5
    data, model = fg.Dataset.from_arrays(x, y), KNeighborsClassifier(4)
    alone = cross_val_predict(model, x, y, cv=LeaveOneOut())
    np.testing.assert_array_equal(fg.KnnSweep(scale="none").run(data).validation.predicted[:, 3], alone)
    folded = cross_val_predict(make_pipeline(StandardScaler(), model), x, y, cv=PredefinedSplit(part_numbers(y, 5, 0)))
    np.testing.assert_array_equal(fg.KnnSweep(validation="folds").run(data).validation.predicted[:, 3], folded)


def test_test_rows_have_no_say_in_k():
    x, y = blobs(0, 300, 3, spread=0.7)
    other = x.copy()
    other[200:] *= 50
    first, second = (fg.KnnSweep(fold=2).run(split(values, y, 200)) for values in (x, other))
    np.testing.assert_array_equal(first.validation_scores, second.validation_scores)


def test_noisy_moons_overfit_and_underfit(sample):
    result = fg.KnnSweep().run(sample("moons"))
    assert 1 < result.good_ks()[0] <= result.best_k <= result.good_ks()[-1] < 200
    assert scores(result.training)[0] == 1
    assert result.test_scores is None


def test_the_test_curve_streams_first(sample):
    partials = []
    fg.KnnSweep().run(sample("mnist-5k"), lambda fraction, partial=None: partial and partials.append(partial))
    assert partials[0].validation is None
    assert partials[0].test.n_rows > 0
    assert partials[-1].validation.n_rows == 5000


def test_edges():
    x = blobs(0, 12, 2)[0]
    result = fg.KnnSweep().run(split(x, np.array([0] * 5 + [1] * 4 + [2, 1, 3]), 10))
    assert {"clipped", "lone_classes", "unseen_classes"} <= set(notes(result))
    assert len(result.test_scores) == 9
    assert result.test_scores.max() <= 0.5
    with problem("one_class"):
        fg.KnnSweep().run(fg.Dataset.from_arrays(x, np.zeros(12, int)))
    with problem("no_target"):
        fg.KnnSweep().run(fg.Dataset.from_arrays(x))


def test_lof_agrees_with_scikit_learn():
    x, y = blobs(0, 200, 3)
    result = fg.Outliers(method="lof", k=10, scale="none").run(split(x, y, 150))
    peer = LocalOutlierFactor(10, novelty=True).fit(x[:150])
    np.testing.assert_allclose(result.scores, -peer.negative_outlier_factor_)
    np.testing.assert_allclose(result.test_scores, -peer.score_samples(x[150:]))


@pytest.mark.parametrize(("method", "k", "published"), [("distance", 5, 0.7236), ("lof", 20, 0.5736)])
def test_cardio_as_published(method, k, published):
    cardio, areas = loadmat(outside("published/cardio.mat")), []
    for seed in range(10):
        x, test, _, odd = train_test_split(
            cardio["X"], cardio["y"].ravel(), test_size=0.4, random_state=np.random.RandomState(seed)
        )
        result = fg.Outliers(method=method, k=k).run(fg.Dataset.from_arrays(x).with_test(fg.Dataset.from_arrays(test)))
        areas.append(metrics.roc_auc_score(odd, result.test_scores))
    assert np.mean(areas) == pytest.approx(published, abs=1e-4)


def test_islands_lone_points_and_swapped_labels_are_found(sample):
    result = fg.Outliers().run(sample("islands"))
    kinds = result.kinds()
    assert kinds[300:].tolist() == [2, 2, 2, 2, 1, 1, 1]
    assert np.count_nonzero(kinds[:300]) <= 2
    assert set(fg.Outliers(method="label").run(sample("islands")).ranking()[:2]) == {10, 200}


def test_known_mnist_label_errors_as_the_manual_says(sample):
    order = fg.Outliers(method="label").run(sample("mnist")).ranking()
    suspects = set(order[order >= 60_000][:100] - 60_000)
    assert len(suspects & {947, 1621, 1901, 2462, 2597, 3558, 5937, 6651, 6783, 9729}) == 5


def test_balanced_scores_are_called_so_and_are_in_the_summary():
    x, y = blobs(0, 200, 3, classes=4, spread=0.7)
    y = np.minimum(y, 1)
    result = fg.KnnSweep(balanced=True).run(split(x, y, 150))
    expected = metrics.balanced_accuracy_score(y[150:], result.predict(fg.Dataset.from_arrays(x[150:])))
    assert f"Balanced accuracy for y: {expected:.2%}" in result.finding()
    assert result.summary()["balanced_test_score"] == pytest.approx(expected)
