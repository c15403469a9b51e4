"""Learned prototypes, against autograd, scikit-learn and tables whose truth is known."""

import numpy as np
import pytest
import torch
from calibration.prototype_cases import drawn_apart
from helpers import blobs, split
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

import foldgui as fg
from foldgui.compute import prototypes as descent
from foldgui.methods import contest
from foldgui.methods.prototypes import N_ROUNDS


def one_nn(rows, labels, queries):
    return KNeighborsClassifier(1).fit(rows, labels).predict(queries)


def test_the_descent_is_that_of_autograd_and_torchs_adam():
    x, y = blobs(0, 30, 4)
    x = x.astype(np.float32)
    rng = np.random.default_rng(1)
    start = descent.Parameters(rng.normal(size=(2, 4)), rng.normal(size=(6, 2)))
    codes = np.arange(6) // 2
    batches = rng.integers(0, 30, (25, 8))
    (ours,) = descent.descend(
        x, y, start, codes, batches=batches, pauses=np.array([25]), noise=0, seed=0, progress=lambda *_: None
    )
    weights, points = (torch.tensor(values, requires_grad=True) for values in start)
    groups = [{"params": [weights], "lr": descent.RATE / 2}, {"params": [points], "lr": descent.RATE}]
    adam = torch.optim.Adam(groups)
    decay = torch.optim.lr_scheduler.CosineAnnealingLR(adam, 25)
    for batch in batches:
        chances = (-(torch.cdist(torch.tensor(x[batch]).double() @ weights.T, points) ** 2) / 2).softmax(dim=1)
        adam.zero_grad()
        (-(chances * torch.tensor(y[batch, None] == codes)).sum(dim=1).log().sum()).backward()
        adam.step()
        decay.step()
    np.testing.assert_allclose(ours.weights, weights.detach(), atol=1e-4)
    np.testing.assert_allclose(ours.points, points.detach(), atol=1e-4)


@pytest.mark.parametrize("scale", ["auto", "none"])
def test_the_saved_numbers_are_all_that_plain_1nn_needs(scale):
    x, y = blobs(0, 300, 6, spread=0.7)
    x = x * [1, 10, 100, 1, 1, 0.1] + 500
    result = fg.Prototypes(components=3, per_class=4, scale=scale).run(split(x, y, 150))
    tables = result.tables()
    fold = np.column_stack([values for _, values in tables["fold"][1:]])
    points = np.column_stack([values for _, values in tables["prototypes"][1:]])
    assert result.numbers_stored == fold.size + points.size == 6 * 3 + 3 * 12
    theirs = one_nn(points, tables["prototypes"][0][1], x[150:] @ fold)
    np.testing.assert_array_equal(result.predict(fg.Dataset.from_arrays(x[150:])), theirs)
    assert result.performance.value == pytest.approx(np.mean(theirs.astype(int) == y[150:]))


def test_a_few_points_beat_all_the_digits_and_as_many_centres(sample):
    images = sample("mnist").images.reshape(-1, 784)[:7000]
    digits = sample("mnist").target.values[:7000]
    result = fg.Prototypes(components=15, per_class=5, scale="none").run(split(images, digits, 5000))
    x = images.astype(np.float32)
    centres = [KMeans(5, random_state=0).fit(x[:5000][digits[:5000] == digit]).cluster_centers_ for digit in range(10)]
    by_centres = one_nn(np.concatenate(centres), np.arange(50) // 5, x[5000:])
    by_all = one_nn(x[:5000], digits[:5000], x[5000:])
    assert result.performance.value > np.mean(by_all == digits[5000:]) > np.mean(by_centres == digits[5000:])


def test_a_rare_class_is_found():
    rng = np.random.default_rng(0)
    y = (np.arange(3000) % 20 == 0).astype(int)
    x = rng.normal(size=(3000, 3)) + y[:, None] * [1.5, 0, 0]  # the best balanced accuracy is 77.3%
    result = fg.Prototypes(per_class=1).run(split(x, y, 1000))
    assert result.is_balanced
    assert result.performance.value > 0.72


def test_one_prototype_is_shown_as_the_mean_of_its_class():
    x, y = blobs(0, 60, 4)
    result = fg.Prototypes(per_class=1).run(split(x * 7 + 3, y, 45))
    np.testing.assert_allclose(
        result.typical_rows(), [x[:45][y[:45] == code].mean(axis=0) * 7 + 3 for code in range(3)]
    )


@pytest.mark.parametrize("train", [None, 60])
def test_the_picture_parts_signal_but_not_noise(train):
    def picture(spread):
        x, y = blobs(0, 120, 300, classes=2, spread=spread)
        return drawn_apart(
            fg.Prototypes(components=2).run(split(x, y, train) if train else fg.Dataset.from_arrays(x, y))
        )

    assert picture(0) < 0.65
    assert picture(0.4) > 0.9


def test_it_streams_each_round_and_replays_it(sample):
    data = sample("iris").with_split(0.3, 0)
    partials = []
    whole = fg.Prototypes().run(data, lambda fraction, partial=None: partial and partials.append(partial))
    assert [partial.round for partial in partials] == list(range(N_ROUNDS + 1))
    replayed = fg.Prototypes(round=7).run(data)
    np.testing.assert_array_equal(replayed.frame.prototypes_xy, partials[7].frame.prototypes_xy)
    np.testing.assert_array_equal(replayed.points, whole.points)
    assert not np.allclose(fg.Prototypes(seed=1).run(data).points, whole.points)


def test_compare_tries_it_last_on_enough_rows_and_can_open_it(sample, monkeypatch):
    data = sample("iris")
    assert "Learned prototypes" not in [entry.method for entry in fg.Compare().run(data).ranking]
    monkeypatch.setattr(contest, "FEWEST_ROWS_FOR_PROTOTYPES", 150)
    result = fg.Compare(seed=3).run(data)
    (entry,) = (entry for entry in result.ranking if entry.attempt == result.tried[-1].attempt)
    assert entry.method == "Learned prototypes"
    alone = result.on_its_own(entry).run(data)
    np.testing.assert_array_equal(alone.validation().predicted, entry.validation.predicted)


def test_fold_and_merge_counts_and_scores_what_was_learned(sample):
    trial = fg.FoldMerge().run(sample("iris")).trials[-1]
    assert (trial.fold, trial.merge) == ("learned", "prototypes")
    assert trial.numbers == (4 + len(trial.kept)) * trial.kept.shape[1]
    tested = trial.space.test_x[np.isin(trial.space.test_rows, trial.test.rows)]
    np.testing.assert_array_equal(trial.test.predicted[:, 0], one_nn(trial.kept, trial.codes, tested))
