"""The SVM panel on a numeric target."""

import numpy as np
import pytest

import foldgui as fg
from foldgui.project.work import Work
from foldgui.views.picture import Area, Line
from foldgui.views.report import pictures


def in_sight(ui):
    return {name for name, field in ui.panel.side.fields.items() if not field.isHidden()}


def test_the_tube_follows_epsilon_and_rings_what_lies_outside(ui):
    ui.open("sample:noisy-curve")
    ui.view("svm/boundary")
    for epsilon in (0.1, 0.5):
        ui.set(epsilon=epsilon)
        points, rings = ui.layers()
        curve = ui.layers(Line)[-1]
        half_width = epsilon * points.xy[:, 1].std()
        assert ui.layers(Area)[0].outlines[0][0, 1] == pytest.approx(curve.y[0] - half_width)
        beyond = np.abs(points.xy[:, 1] - np.interp(points.xy[:, 0], curve.x, curve.y)) - half_width
        assert np.sum(beyond > 0.01) <= len(rings.xy) <= np.sum(beyond > -0.01)
    assert "fitted anew" not in ui.sentence


def test_one_of_several_columns_is_chosen_and_settings_suit_the_target(ui):
    ui.open("sample:diabetes")
    ui.view("svm/boundary")
    ui.set(column="bmi")
    data = ui.workspace.data
    np.testing.assert_allclose(ui.layers()[0].xy[:, 0], data.column("bmi").values)
    assert f"{fg.Svm().run(data.with_features(['bmi'])).performance.value:.3f}" in ui.sentence
    assert "fitted anew on the one column" in ui.sentence
    assert "unused_columns" not in [note.name for note in ui.panel.picture.notes]
    varying = {"epsilon", "column", "plane", "class_weight"}
    assert in_sight(ui) & varying == {"epsilon", "column"}
    ui.press("See the full model")
    assert [chart.y.label for chart in ui.panel.picture.charts] == ["Predicted progression", "Observed less predicted"]
    ui.open("sample:iris")
    ui.view("svm/boundary")
    assert in_sight(ui) & varying == {"plane", "class_weight"}


def test_images_are_drawn_over_a_component():
    images = np.random.default_rng(0).integers(0, 256, (40, 4, 4), np.uint8)
    (shown,) = pictures(Work(fg.Dataset.from_arrays(images, images.mean(axis=(1, 2))), shown=("svm/boundary",)))
    assert shown.picture.charts[0].x.label == "PC1"
    assert "one component" in shown.picture.sentence
