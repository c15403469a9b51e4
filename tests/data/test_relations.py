"""Rows that belong together are found from the data, and ordinary tables are left alone."""

import numpy as np
import pytest
from calibration import tables
from helpers import notes, outside, problem
from sklearn.metrics import cohen_kappa_score

import foldgui as fg
from foldgui.data.agreement import agreement_within
from foldgui.data.column import Column
from foldgui.data.dates import times_of
from foldgui.data.splits import held_out


@pytest.mark.parametrize(("name", "prefix"), [("Rat", "r"), ("Plot", ""), ("地块", "地"), ("Subject", "")])
def test_replicates_are_found_under_any_name_and_one_edit_undoes_it(name, prefix):
    data = tables.subjects(0, name, prefix)
    assert [column.name for column in data.ids] == [name]
    result = fg.KnnSweep().run(data)
    assert result.performance.high < 0.8
    (reply,) = next(note for note in result.notes if note.name == "grouped").replies
    for undone in (getattr(data, reply.edit)(*reply.arguments), data.with_role([name], "ignored")):
        assert fg.KnnSweep().run(undone).validation_scores[0] == 1
    test = data.with_split(0.25).test.reshape(30, 10)
    assert (test.all(axis=1) == test.any(axis=1)).all()


def test_replicates_are_found_when_the_target_is_chosen_later():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20, 5)).repeat(8, axis=0) + rng.normal(0, 0.05, (160, 5))
    data = tables.as_file({"m": x, "Tray": np.arange(160) // 8}).with_role(["m5"], "target")
    assert data.relations.column.name == "Tray"
    assert fg.KnnSweep().run(data).performance.value < 0.5


@pytest.mark.parametrize("prefix", ["s", ""])
def test_where_the_target_varies_within_a_group_it_asks(prefix):
    data = tables.speakers(prefix=prefix)
    result = fg.KnnSweep().run(data)
    (question,) = [note for note in result.notes if note.is_question]
    yes, no = (fg.KnnSweep().run(getattr(data, reply.edit)(*reply.arguments)) for reply in question.replies)
    assert yes.performance.value < 0.8 < 0.95 < no.performance.value == result.performance.value
    assert not any(note.is_question for note in (*yes.notes, *no.notes))


@pytest.mark.parametrize(
    "name",
    [
        "published/penguins.csv",
        "files/olive.csv",
        "jobs/caravan.csv.gz",
        "files/Heart.csv",
        "files/wine.data",
        "files/glass.arff",
        "files/iris.sav",
        "jobs/coffee.csv",
        "jobs/tea.csv",
    ],
)
def test_ordinary_tables_are_split_row_by_row(name):
    data = fg.load(outside(name))
    assert (data.relations.column, data.relations.doubt) == (None, None)
    everything = np.arange(len(data))
    np.testing.assert_array_equal(data.with_split(0.25, 3).test, held_out(data.relations.strata(everything), 0.25, 3))


def test_a_measurement_in_whole_numbers_names_no_subjects(sample):
    iris = sample("iris")
    millimetres = np.array([column.values * 10 for column in iris.features]).T.round().astype(int)
    data = tables.as_file({"m": millimetres, "class": iris.target.labels(np.arange(150))})
    assert (len(data.features), data.relations.column, data.relations.doubt) == (4, None, None)


def test_the_name_of_a_class_is_no_group():
    rng = np.random.default_rng(0)
    y = np.arange(240) % 12
    x = 5 * rng.normal(size=(12, 4))[y] + rng.normal(size=(240, 4))
    data = tables.as_file({"spelt": [f"kind {code}" for code in y], "m": x, "class": y})
    assert fg.KnnSweep().run(data).performance.value > 0.9


def test_copies_stay_together_unless_the_columns_are_coarse():
    data = tables.twice(0)
    assert "copies" in notes(fg.Svm().run(data))
    x = np.array([column.values for column in data.features]).T
    test = data.with_split(0.3).test
    assert not set(x[test, 0]) & set(x[~test, 0])
    coarse = np.random.default_rng(0).integers(0, 3, (300, 3))
    result = fg.KnnSweep().run(fg.Dataset.from_arrays(coarse, coarse.sum(axis=1) > 3))
    assert "copies" not in notes(result)
    assert result.performance.value > 0.97


def test_copies_in_a_long_table_are_seen_in_its_sample():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(60_000, 3))
    x[rng.permutation(30_000)[:1500]] = x[-1500:]
    groups = fg.Dataset.from_arrays(x).relations.groups(np.arange(len(x)))
    assert len(groups.strata) == len(np.unique(x, axis=0))


def test_copies_join_the_groups_of_a_column():
    x = np.random.default_rng(0).normal(size=(60, 4))
    x[30:] = x[:30]
    data = tables.as_file({"Sample": [f"s{row // 3}" for row in range(60)], "m": x})
    assert data.relations.groups(np.arange(60)).of_rows.tolist() == [row % 30 // 3 for row in range(60)]


def test_test_rows_that_copy_training_rows_are_counted_and_do_not_count():
    training, new = tables.noise(0), tables.noise(1)
    x, y = ([np.array([c.values for c in side.features]).T for side in (training, new)], [training, new])
    labels = np.concatenate([side.target.labels(np.arange(100)) for side in y])
    data = training.with_test(fg.Dataset.from_arrays(np.concatenate(x)[60:160], labels[60:160]))
    result = fg.KnnSweep(k=1).run(data)
    assert str(next(note for note in result.notes if note.name == "copied_test_rows")).startswith("40 test rows")
    fair = np.mean(result.predict(x[1][:60]) == labels[100:160])
    assert result.performance.value == pytest.approx(fair)
    assert result.test_scores[0] == pytest.approx(0.4 + 0.6 * fair)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%Y年%m月%d日", "%d.%m.%Y %H:%M"])
def test_the_last_stretch_of_time_is_held_out_whatever_the_order_of_the_file(form):
    days = (np.datetime64("2019-11-20T05") + 24 * np.arange(400)).tolist()
    order = np.random.default_rng(0).permutation(400)
    data = tables.walks(0, [day.strftime(form) for day in days]).taken(order)
    np.testing.assert_array_equal(times_of(data.column("day")), order)
    np.testing.assert_array_equal(data.with_split(0.25).test, order >= 300)
    assert "by_time" in notes(fg.Svm().run(data))


def test_a_real_relation_in_time_is_still_found():
    assert fg.Svm().run(tables.walks(0, is_real=True)).performance.beats_guessing


def test_dates_on_independent_rows_change_nothing():
    rng = np.random.default_rng(0)
    y = np.arange(200) // 100
    days = np.datetime64("2020-01-01") + np.arange(200)
    data = tables.as_file({"date": days, "m": rng.normal(size=(200, 3)) + 3 * y[:, None], "class": y})
    assert (data.relations.column, data.relations.doubt) == (None, None)


def test_drift_along_a_counter_is_asked_about():
    walks = tables.walks(0)
    x = np.array([column.values for column in walks.features]).T
    data = tables.as_file({"n": np.arange(400), "m": x, "class": walks.target.values})
    assert data.relations.doubt == ("time", "n")


@pytest.mark.parametrize("numbers", [np.arange(11, 71), np.delete(np.arange(61), 7), np.arange(60)[::-1] * 1.0])
def test_a_counter_is_no_feature_unless_it_is_the_only_one(numbers):
    x = np.random.default_rng(0).normal(size=(60, 2))
    y = np.repeat(["a", "b"], 30)
    assert [c.name for c in tables.as_file({"m": x, "X": numbers, "class": y}).features] == ["m1", "m2"]
    assert [c.name for c in tables.as_file({"X": numbers, "class": y}).features] == ["X"]
    assert [c.name for c in tables.as_file({"X": numbers, "m": x[:, :1]}).features] == ["X", "m1"]
    assert len(fg.Dataset.from_arrays(np.column_stack([numbers, x]), y).features) == 3


def test_agreement_of_pairs_is_a_kappa():
    rng = np.random.default_rng(0)
    first = rng.integers(0, 3, 4000)
    second = np.where(rng.random(4000) < 0.6, first, rng.integers(0, 3, 4000))
    target = Column.of_codes("y", np.concatenate([first, second]), "abc")
    agreement = agreement_within(target, np.arange(8000), np.tile(np.arange(4000), 2))
    assert agreement == pytest.approx(cohen_kappa_score(first, second), abs=0.002)


def test_a_grouping_must_be_known():
    with problem("bad_setting"):
        tables.noise(0).with_grouping("plants")
    with problem("no_such_column"):
        tables.noise(0).with_grouping("column", "Plant")
