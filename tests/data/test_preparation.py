import numpy as np
import pytest
from helpers import blobs, notes, problem, split

import foldgui as fg
from foldgui.data import painting


def prepare(data, scale):
    return fg.KMeans(scale=scale).space(data)


def test_scaling_and_filling_come_from_the_training_rows_alone():
    x, y = blobs(0, 60, 3)
    x[:20:2, 0] = x[45:, 1] = np.nan
    x[40:] += 100
    prepared = prepare(split(x, y, 40), "auto")
    filled = np.where(np.isnan(x), np.nanmean(x[:40], axis=0), x)
    expected = (filled - filled[:40].mean(axis=0)) / filled[:40].std(axis=0, ddof=1)
    np.testing.assert_allclose(np.vstack([prepared.x, prepared.test_x]), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("gaps", "rule", "rows", "note"),
    [
        (10, "auto", 90, "gaps_dropped"),
        (11, "auto", 100, "gaps_filled"),
        (11, "drop", 89, "gaps_dropped"),
        (1, "fill", 100, "gaps_filled"),
    ],
)
def test_gaps_never_gut_a_table(gaps, rule, rows, note):
    x = blobs(0, 100, 3)[0]
    x[:gaps, 0] = x[:60, 2] = np.nan
    prepared = prepare(fg.Dataset.from_arrays(x).with_gap_rule(rule), "auto")
    assert prepared.x.shape == (rows, 2)
    assert {note, "empty_columns"} <= set(notes(prepared))


def test_infinities_and_constants_are_handled_and_reported():
    x = blobs(0, 50, 3)[0]
    x[3, 0], x[:, 1] = np.inf, 0.1
    prepared = prepare(fg.Dataset.from_arrays(x), "auto")
    assert {"infinite_values", "constant_columns"} <= set(notes(prepared))
    assert 3 not in prepared.rows
    assert not prepared.x[:, 1].any()


def test_one_hot_and_logs_and_the_way_back(sample):
    data = sample("penguins").with_features(["island", "body_mass_g"]).with_log(["body_mass_g"])
    prepared = prepare(data, "none")
    assert prepared.names == ("island=Biscoe", "island=Dream", "island=Torgersen", "log10(body_mass_g)")
    np.testing.assert_allclose(prepared.x[0], [0, 0, 1, np.log10(3750)])
    back = prepared.as_dataset("back", prepared.x[:1], None)
    assert (back.column("island").text(0), back.column("body_mass_g").values[0]) == ("Torgersen", pytest.approx(3750))


def test_a_split_is_seeded_and_stratified(sample):
    iris = sample("iris")
    assert not iris.test.any()
    test = iris.with_split(0.2, seed=1).test
    assert np.bincount(iris.target.values[test]).tolist() == [10, 10, 10]
    assert np.array_equal(test, iris.with_split(0.2, seed=1).test)
    assert not np.array_equal(test, iris.with_split(0.2, seed=2).test)


def test_a_test_file_is_matched_by_name():
    train = fg.load(b"a,b,class\n1.5,10,p\n2.5,20,q\n3.5,35,p\n")
    joined = train.with_test(fg.load(b"class,b,a\nz,45.5,4.5\nq,50,5.5\n"))
    np.testing.assert_array_equal(prepare(joined, "none").test_x, [[4.5, 45.5], [5.5, 50]])
    assert [joined.target.text(row) for row in range(5)] == list("pqpzq")
    with problem("missing_columns"):
        train.with_test(fg.load(b"a,class\n4.5,p\n5.5,q\n"))


def test_a_dataset_is_frozen_and_bytes_stay_bytes(sample):
    x = np.ones((3, 2))
    data = fg.Dataset.from_arrays(x)
    x[0, 0] = 7
    assert data.features[0].values[0] == 1
    assert prepare(sample("mnist"), "auto").x.base.nbytes == 70_000 * 784


def test_painting():
    data = painting.with_point(painting.with_point(painting.blank(), (1, 2), "B"), (3, 4), "C")
    data = painting.with_moved(data, 1, (5, 6))
    assert [(*(c.values[row] for c in data.features), data.target.text(row)) for row in range(2)] == [
        (1, 2, "B"),
        (5, 6, "C"),
    ]
    assert painting.erased(data, np.array([0])).target.text(0) == "C"


def test_a_drawn_digit_is_sized_and_centred_as_mnist_is():
    image = painting.digit([[(0.1, 0.9), (0.3, 0.9), (0.15, 0.6)]]).astype(float)
    assert 19 <= np.count_nonzero(image.any(axis=1)) <= 22
    centre = [np.arange(28) @ image.sum(axis=side) / image.sum() for side in (0, 1)]
    np.testing.assert_allclose(centre, 14, atol=0.51)


@pytest.mark.parametrize("labels", [["1", "2"], [1, 2], [0.5, 1.5], [False, True], ["a", "b"]])
def test_predictions_come_back_as_the_labels_were_given(labels):
    x, y = blobs(0, 40, 2, classes=2, spread=9)
    given = [labels[code] for code in y]
    data = fg.Dataset.from_arrays(x, given)
    assert fg.Svm().run(data.with_kind(["y"], "category")).predict(x).tolist() == given


def test_misuse_is_a_problem():
    data = fg.Dataset.from_arrays([[1, 2], [3, 4], [5, 7]], ["a", float("nan"), "b"])
    assert data.target.levels == ("a", "b")
    for misuse in (
        lambda: data.leaving_out([100]),
        lambda: data.with_role(["x1"], "features"),
        lambda: data.with_test(np.zeros((2, 3))),
        lambda: fg.load("sample:iris", sep=","),
        lambda: fg.Dataset.from_arrays([[1], [2]], [[1, 2], [3]]),
    ):
        with pytest.raises(fg.Problem):
            misuse()
