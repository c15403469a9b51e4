"""The steps of preparation, against scipy and closed forms."""

import numpy as np
import pytest
from helpers import blobs, outside, problem, split
from scipy import stats
from scipy.signal import savgol_filter

import foldgui as fg
from foldgui.project.file import Project, open_project, save
from foldgui.project.work import Work

X = np.random.default_rng(0).uniform(1, 9, (30, 40))
Y = np.arange(30) % 2


def prepared(steps, x=X):
    return fg.Prepared().run(fg.Dataset.from_arrays(x).with_preprocessing(steps)).values


@pytest.mark.parametrize("seed", range(12))
def test_smoothing_and_derivatives_are_scipys(seed):
    rng = np.random.default_rng(seed)
    window, order = int(2 * rng.integers(3, 20) + 1), seed % 4
    degree = int(rng.integers(order, 6))
    parameters = {"window": window, "degree": degree}
    step = ("derivative", parameters | {"order": order}) if order else ("smooth", parameters)
    np.testing.assert_allclose(prepared([step]), savgol_filter(X, window, degree, order), atol=1e-7)


def test_the_steps_along_a_row_and_their_order():
    np.testing.assert_allclose(prepared(["sum"]).sum(axis=1), 1)
    np.testing.assert_allclose(np.median(prepared(["median"]), axis=1), 1)
    np.testing.assert_allclose(prepared(["log", "snv"]), stats.zscore(np.log10(X), axis=1, ddof=1))
    with problem("negative_log"):
        prepared(["snv", "log"])


def test_pqn_undoes_dilution_by_the_training_rows_alone():
    dilutions = np.random.default_rng(1).uniform(0.2, 5, (30, 1))
    x = X[0] * dilutions
    x[:, 3] *= np.where(Y, 50, 1)  # one true difference, which the row's sum would spread over all
    space = fg.Prepared().run(split(x, Y, 20).with_preprocessing(["pqn"])).space.filled
    np.testing.assert_allclose(np.vstack([space.x, space.test_x])[:, 0], np.median(x[:20, 0]))


def test_rows_to_predict_go_through_the_same_steps_after_their_gaps_are_filled():
    x, y = blobs(0, 60, 30)
    x = np.exp(x)
    x[55, 4] = np.nan
    steps = ["log", "snv", ("smooth", {"window": 5})]
    space = fg.Svm().run(fg.Dataset.from_arrays(x[:50], y[:50]).with_preprocessing(steps)).space
    x_filled = np.where(np.isnan(x), x[:50].mean(axis=0), x)
    by_hand = savgol_filter(stats.zscore(np.log10(x_filled), axis=1, ddof=1), 5, 2)
    expected = (by_hand[50:] - by_hand[:50].mean(axis=0)) / by_hand[:50].std(axis=0, ddof=1)
    np.testing.assert_allclose(space.matrix_of(x[50:]), expected, atol=1e-9)


def test_pareto_scaling_can_be_chosen_once_for_all():
    data = fg.Dataset.from_arrays(X)
    expected = (X - X.mean(axis=0)) / np.sqrt(X.std(axis=0, ddof=1))
    np.testing.assert_allclose(fg.Pca(scale="pareto").run(data).space.x, expected)
    np.testing.assert_allclose(fg.KMeans().run(data.with_scaling("pareto")).space.x, expected)


def test_made_rows_and_their_real_test_rows_are_in_the_same_units(sample):
    data = sample("spectra").with_preprocessing(["derivative", "snv"])
    trial = next(one for one in fg.FoldMerge(effort="first").run(data).trials if one.merge == "centres")
    for opened in (fg.Merge().run(data).generated(), trial.dataset()):
        x = np.array([column.values for column in opened.features]).T
        np.testing.assert_allclose(x[opened.test], fg.Prepared().run(data).values[data.with_split().test])
        assert np.abs(x[~opened.test].mean(axis=0) - x[opened.test].mean(axis=0)).max() < 0.3


@pytest.mark.parametrize(
    "steps", [["sharpen"], [("smooth", {"width": 5})], [("smooth", {"window": 1})], [5], ["sum"] * 13]
)
def test_a_bad_step_is_refused(steps):
    with problem("bad_setting"):
        fg.Dataset.from_arrays(X).with_preprocessing(steps)


def test_a_window_must_fit():
    with problem("bad_window"):
        prepared(["smooth"], X[:, :4])


def test_steps_are_saved(tmp_path):
    work = Work(fg.Dataset.from_arrays(X)).with_steps(["sum"]).with_steps(["snv", ("derivative", {"order": 2})])
    save(Project(work.edited("with_scaling", "pareto")), tmp_path / "p.foldgui")
    opened = open_project(tmp_path / "p.foldgui").work
    assert (opened.data.preprocessing, opened.data.scale) == (work.data.preprocessing, "pareto")
    assert len(opened.recipe.edits) == 2


def test_spectra_are_known_by_their_names_and_their_smoothness(sample):
    assert sample("spectra").positions[[0, -1]].tolist() == [1100, 1698]
    for data in (fg.Dataset.from_arrays(X), sample("digits"), sample("breast-cancer")):
        assert data.positions is None
    assert fg.load(outside("jobs/peach.csv")).positions is not None
