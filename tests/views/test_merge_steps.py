"""The three steps of a merge: where the rows stand at each, and how F is drawn."""

from itertools import pairwise

import numpy as np
import pytest

import foldgui as fg
from foldgui.analyses import merge
from foldgui.base.progress import silent
from foldgui.methods.merging.journey import FRAMES_IN_STEP, LAST_FRAME
from foldgui.methods.merging.valid_rows import is_few_valued
from foldgui.project.work import work_on
from foldgui.views.panels import VIEWS
from foldgui.views.picture import Area, Gallery, Line, Points

PLAN, VIEW = VIEWS["fold-merge/generated"]
COLLAPSED = FRAMES_IN_STEP
DRAWN = 2 * FRAMES_IN_STEP


def player(data, **settings):
    """The result, and a function from a frame to its picture. Unscaled, the charts are in the table's units."""
    work = work_on(data, "").with_settings("merge", {"scale": "none", **settings})
    result = PLAN.query(VIEW, work).basis().analysis.run(data)
    memo = {}
    return result, lambda frame: PLAN.picture(VIEW, work.with_settings("merge", {"frame": frame}), result, 1.0, memo)


def layers(picture, kind, chart=-1):
    return [layer for layer in picture.charts[chart].layers if isinstance(layer, kind)]


def rows_of(picture, chart=-1):
    return layers(picture, Points, chart)[0].xy


def two_classes():
    codes = np.arange(120) % 2
    x = np.random.default_rng(0).normal(size=(120, 2)) @ [[2, 1], [0, 1]] + 9 * codes[:, None]
    return fg.Dataset.from_arrays(x, np.array(["a", "b"])[codes])


def line(n_features=1):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(120, n_features))
    return fg.Dataset.from_arrays(x, 50 + 7 * x.sum(axis=1) + rng.normal(size=120))


def in_order(xy):
    return xy[np.argsort(xy[:, 0])]


@pytest.mark.parametrize(
    ("data", "model"),
    [(two_classes, model) for model in ("gaussian", "kmeans", "pca", "support")]
    + [(line, model) for model in ("linear", "polynomial", "knn", "gaussian", "kmeans", "pca")],
)
def test_rows_go_from_real_to_generated_on_still_axes(data, model):
    result, at = player(data(), model=model)
    real = result.space.training
    first, last = at(0), at(None)
    assert rows_of(first) == pytest.approx(np.column_stack([real.x, real.y])[:, :2])
    assert rows_of(last, 0) == pytest.approx(rows_of(first))
    assert in_order(rows_of(last)) == pytest.approx(in_order(np.column_stack([result.x, result.y])[:, :2]))
    assert (last.charts[1].title, layers(last, Points)[0].rows) == ("Generated rows", None)
    for picture in map(at, range(0, LAST_FRAME + 1, 15)):
        assert picture.sentence == last.sentence
        assert {(chart.x, chart.y) for chart in picture.charts} == {(last.charts[0].x, last.charts[0].y)}
        low, high = np.transpose([picture.charts[1].x.span, picture.charts[1].y.span])
        assert np.all((low < rows_of(picture)) & (rows_of(picture) < high))


def test_rows_collapse_onto_the_least_squares_line_and_stay_on_it_until_the_noise():
    result, at = player(line())
    real = result.space.training
    weights, (squares,), *_ = np.polyfit(real.x[:, 0], real.y, 1, full=True)
    for frame in (COLLAPSED, COLLAPSED + 20, DRAWN):
        x, y = rows_of(at(frame)).T
        assert y == pytest.approx(np.polyval(weights, x))
    (curve,) = layers(at(None), Line)
    assert curve.y == pytest.approx(np.polyval(weights, curve.x))
    x, y = layers(at(None), Area)[0].outlines[0].T
    assert np.abs(y - np.polyval(weights, x)) == pytest.approx(1.96 * np.sqrt(squares / (len(real.y) - 2)))


def test_several_features_are_drawn_by_their_prediction():
    result, at = player(line(3))
    real = result.space.training
    weights = np.linalg.lstsq(np.column_stack([real.x, np.ones(len(real.x))]), real.y)[0]
    assert rows_of(at(0))[:, 0] == pytest.approx(real.x @ weights[:3] + weights[3])
    made = np.column_stack([result.x @ weights[:3] + weights[3], result.y])
    assert in_order(rows_of(at(None))) == pytest.approx(in_order(made))


def test_a_gaussian_is_its_mean_and_its_95_percent_ellipse():
    result, at = player(two_classes())
    real = result.space.training
    for code, area in enumerate(layers(at(None), Area)):
        own = real.x[real.y == code]
        assert np.allclose(rows_of(at(COLLAPSED))[real.y == code], own.mean(axis=0))
        offsets = area.outlines[0] - own.mean(axis=0)
        assert np.sum(offsets @ np.linalg.inv(np.cov(own.T)) * offsets, axis=1) == pytest.approx(5.991465)
    assert code == 1


def test_rows_collapse_into_the_nearest_centre_and_grow_from_their_own():
    x = np.random.default_rng(2).normal(size=(90, 2)) + 100 * (np.arange(90) % 3)[:, None]
    _, at = player(fg.Dataset.from_arrays(x), model="kmeans", size=3)
    means = np.array([x[start::3].mean(axis=0) for start in range(3)])
    assert in_order(layers(at(None), Points)[1].xy) == pytest.approx(means)
    assert rows_of(at(COLLAPSED)) == pytest.approx(np.tile(means, (30, 1)))
    assert 0.8 < np.std(rows_of(at(None)) - rows_of(at(DRAWN))) < 1.2


def test_rows_are_projected_on_their_component_and_never_jump():
    result, at = player(two_classes(), model="pca", size=1)
    real = result.space.training
    own = real.x[real.y == 0]
    direction = np.linalg.eigh(np.cov(own.T)).eigenvectors[:, -1]
    projected = own.mean(axis=0) + np.outer((own - own.mean(axis=0)) @ direction, direction)
    assert rows_of(at(COLLAPSED))[real.y == 0] == pytest.approx(projected)
    frames = [rows_of(at(frame)) for frame in range(LAST_FRAME + 1)]
    assert max(np.abs(after - before).max() for before, after in pairwise(frames)) < 0.15


def test_an_image_becomes_its_fit_and_then_a_generated_image(sample):
    result, at = player(sample("digits"), model="kmeans", size=1)
    real = result.space.training

    def pixels(frame, chart=-1):
        return layers(at(frame), Gallery, chart)[0].images.reshape(merge.FIRST_ROWS, -1)

    means = [real.x[real.y == code].mean(axis=0) for code in real.y[: merge.FIRST_ROWS]]
    assert np.allclose(pixels(0), real.x[: merge.FIRST_ROWS])
    assert np.allclose(pixels(COLLAPSED), means, atol=1e-4)
    assert np.allclose(pixels(None, 2), means, atol=1e-4)
    assert np.allclose(pixels(None), result.x[: merge.FIRST_ROWS])


def test_a_large_table_is_shown_before_it_is_judged(monkeypatch):
    reports = []
    quick = fg.Merge().run(two_classes(), lambda _, partial=None: reports.append(partial))
    assert not any(reports)
    monkeypatch.setattr(merge, "SLOW_TO_SCORE", 0)
    result = fg.Merge().run(two_classes(), lambda _, partial=None: reports.append(partial))
    (early,) = filter(None, reports)
    assert early.finding().endswith("still being tested and scored.")
    assert early.journey(silent) is result.journey(silent)
    assert result.finding() == quick.finding()


@pytest.mark.parametrize(("n_values", "is_few"), [(12, True), (13, False)])
def test_twelve_values_are_few(n_values, is_few):
    assert is_few_valued(np.arange(100.0) % n_values) == is_few
