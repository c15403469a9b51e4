import csv
import gc
import re
import weakref

import numpy as np
import pytest
from helpers import blobs, rightful_refusal
from PySide6.QtCore import QPointF

import foldgui as fg
from foldgui.gui.figure.export import Paper, as_raster, numbers_behind
from foldgui.gui.figure.layers import gallery_cells
from foldgui.project.work import Work
from foldgui.views.panels import VIEWS
from foldgui.views.picture import Area, Bars, Gallery, Heat, Line, Rule
from foldgui.views.report import pictures

X, Y = blobs(0, 24, 3, classes=2)
AWKWARD = {
    "one row": (X[:1], Y[:1]),
    "three rows": (X[:3], Y[:3]),
    "one column": (X[:, :1], Y),
    "no target": (X[:, :2], None),
    "amounts": (X, X[:, 0] ** 2),
    "a constant column": (X[:, :2] * [1, 0], Y),
    "all constant": (X * 0, Y),
    "duplicates": (np.tile(X[:2], (12, 1)), Y),
    "huge": (X[:, :2] * 1e150, Y),
    "wide": blobs(0, 8, 60, classes=2),
    "colour images": (np.random.default_rng(0).integers(0, 256, (24, 5, 4, 3), np.uint8), Y),
}
# Where the analysis has a result, and yet the view has nothing to show.
NOTHING_TO_DRAW = {
    "three rows": {"fold-merge/residuals": "no_residuals"},
    "no target": {"kmeans/classes": "no_target"},
    "amounts": {"kmeans/classes": "no_target", "svm/lift": "needs_classes"},
    "all constant": {"fold-merge/residuals": "no_residuals"},
    "colour images": {"fold-merge/residuals": "no_residuals"},
}


@pytest.mark.parametrize("case", AWKWARD)
def test_every_view_draws_awkward_data_or_says_why_not(ui, case):
    views = tuple(name for name in VIEWS if not name.startswith("experiments") and name != "svm/search")
    quick = {"chain": {"runs": 50}, "refit-chain": {"runs": 50}, "gradient-svm": {"epochs": 2}}
    x, y = AWKWARD[case]
    work = Work(fg.Dataset.from_arrays(x, y), settings=quick, shown=views)
    refusals = {}
    expected = {}
    for shown in pictures(work):
        name = shown.plan.full_name(shown.view)
        query = shown.plan.query(shown.view, work)
        refusals[name] = shown.problem and shown.problem.name
        expected[name] = rightful_refusal(query.analysis, x, y) if query and query.data else None
        assert shown.picture.sentence, name
        assert not re.search(r"\bnan\b", shown.picture.sentence), name
        if not shown.problem:
            assert shown.picture.charts or shown.picture.table, name
        if shown.picture.charts:
            assert not as_raster(shown.picture, Paper(dpi=72)).isNull()
    if x.shape[1:] != (2,):
        expected["paint/canvas"] = "not_paintable"
    expected["compare/predictions"] = "nothing_to_predict"
    assert refusals == expected | NOTHING_TO_DRAW.get(case, {})


@pytest.mark.parametrize("name", ["penguins", "digits", "diabetes"])
def test_every_view_in_the_window(ui, name):
    ui.open(f"sample:{name}")
    for view in VIEWS.keys() - {"svm/search", "knn/digit", "paint/canvas", "compare/predictions"}:
        panel = ui.view(view)
        assert panel.is_complete, view
        assert not panel.grab().isNull()
        if panel.problem:
            assert (name, panel.problem.name) in (("diabetes", "needs_classes"), ("diabetes", "no_target")), view
        else:
            assert len({len(values) for _, values in numbers_behind(panel.picture)}) == 1, view


def test_pca_cut_flip_ellipses_turn_and_added_scores(ui):
    before = ui.layers()[0].xy
    ui.set(flip_up=True, ellipses="rows")
    np.testing.assert_array_equal(ui.layers()[0].xy, before * [1, -1])
    assert len(ui.layers(Area)) == 3
    ui.view("pca/solid")
    ui.drag(QPointF(300, 300), QPointF(360, 300))
    assert ui.panel.side.fields["yaw"].edit.text() == "10"
    ui.view("pca/scree")
    ui.drag(ui.at(2.5, 0.5), ui.at(1.5, 0.5), ui.at(3.5, 0.5))
    assert ui.sentence.startswith("3 components keep 97.3% of the variance. Parallel analysis suggests 1.")
    ui.press("Add scores to the table")
    assert ui.workspace.data.column("PC3").role == "ignored"
    assert ui.workspace.data.column("PC1").values[0] == pytest.approx(before[0, 0])
    ui.press("Fold the other panels to 3")
    assert ui.view("knn/sweep").runner.result.space.names == ("PC1", "PC2", "PC3")


def test_kmeans_steps_and_dragged_centres(ui, qtbot):
    ui.open("sample:xor")
    ui.view("kmeans/steps")
    player = ui.panel.side.fields["step"]
    ui.set(k=4, step=0)
    assert set(ui.layers()[0].colours) == {-1}
    player.forward.click()
    ui.settle()
    assert ui.sentence.startswith("Assign 1")
    centre = ui.layers()[1].xy[0]
    ui.drag(ui.at(*centre), ui.at(0.1, 0.2))
    assert ui.layers()[1].xy[0] == pytest.approx([0.1, 0.2])
    player.play.click()
    qtbot.waitUntil(lambda: ui.sentence.startswith("No row moves any more"), timeout=30_000)
    ui.view("kmeans/clusters")
    ui.press("Add clusters to the table")
    assert ui.workspace.data.column("Cluster").levels == ("1", "2", "3", "4")


def test_knn_from_the_sweep_to_one_mistake(ui):
    ui.open("sample:mnist-5k")
    result = ui.view("knn/sweep").runner.result
    ui.press("Pin this curve")
    assert "Euclidean" in [line.name for line in ui.layers(Line)]
    ui.set(measure="above")
    assert ui.layers(Bars)[0].lengths[4] == pytest.approx(100 * 29 / 202)
    ui.view("knn/mistakes")
    ui.drag(ui.at(5, 5))
    assert ui.panel.runner.result is result  # no new search
    assert ui.layers(Heat, 1)[0].values.trace() == 192
    plot, gallery = ui.panel.figure.plots[2], ui.layers(Gallery, 2)[0]
    ui.drag(gallery_cells(gallery, plot.frame, plot.look)[3].center() - plot.local(QPointF()))
    assert ui.sentence.startswith(
        f"Row {gallery.rows[3] + 1} is {gallery.captions[3][0]}; its 5 nearest neighbours say {gallery.captions[3][-1]}"
    )
    ui.view("knn/digit")
    ui.drag(
        *(ui.at(0.5 + 0.2 * np.sin(turn), 0.5 + 0.3 * np.cos(turn)) for turn in np.linspace(0, 6.4, 20)), wait=False
    )
    ui.settle()
    assert "neighbours say 0." in ui.sentence


@pytest.mark.parametrize("view", ["knn/sweep", "svm/scores", "folds/lda", "compare/ranking"])
def test_predicting_a_new_file(ui, tmp_path, view):
    (tmp_path / "new.csv").write_text(
        "name,body_mass_g,bill_length_mm,bill_depth_mm,flipper_length_mm\nbig,5600,50,15,222\nsmall,3500,37,19,185\n"
    )
    ui.view(view)
    ui.press("Predict a file…", tmp_path / "new.csv")
    ui.press("Save the predictions…", tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["name"], row["Predicted species"]) for row in rows] == [("big", "Gentoo"), ("small", "Adelie")]


def test_outliers_threshold_and_leaving_out(ui):
    ui.open("sample:islands")
    scores = ui.view("outliers/scatter").runner.result.scores
    ui.drag(ui.at(1.6, 5, chart=1))
    assert ui.sentence.startswith(f"{np.sum(scores > 1.6)} of 307 rows")
    ui.press("Leave the outliers out")
    np.testing.assert_array_equal(ui.workspace.data.left_out, scores > 1.6)
    ui.command("undo")
    assert not ui.workspace.data.left_out.any()


def test_the_svm_boundary_follows_sliders_and_points(ui):
    ui.open("sample:two-blobs")
    ui.view("svm/boundary")
    ui.set(kernel="linear", c=0.2)
    assert len(ui.layers()[1].xy) == 11
    edge = ui.layers(Line)[-1]
    assert np.nanmax(np.abs(0.42876 * edge.x - 1.25662 * edge.y + 0.73325)) < 0.01  # lopsided, so x and y cannot swap
    assert "Weight α: 0.2" in " ".join(ui.panel.figure.tip(ui.at(*xy)) for xy in ui.layers()[1].xy)
    slider = ui.panel.side.fields["c"].slider
    slider.setSliderDown(True)
    for notch in (100, 130, 160):
        slider.setValue(notch)
    slider.setSliderDown(False)
    ui.settle()
    assert len(ui.layers()[1].xy) == 3
    ui.press("Add")
    ui.drag(ui.at(0.5, 0.2))
    assert len(ui.workspace.data) == len(ui.layers()[0].xy) == 501
    ui.command("undo")
    ui.command("undo")
    assert ui.workspace.work.analysis("svm").c == 0.2  # the drag was one step


def test_the_score_belongs_to_the_model_that_is_drawn(ui, sample):
    ui.view("svm/boundary")
    for plane, analysis, words in (("components", fg.Svm(fold=2), "fitted anew"), ("slice", fg.Svm(), "slice")):
        ui.set(plane=plane)
        assert f"{analysis.run(sample('penguins')).performance.value:.2%}" in ui.sentence
        assert words in ui.sentence


def test_tuning_gradient_descent_lift_and_mercer(ui):
    ui.open("sample:circles")
    ui.view("svm/search")
    ui.drag(ui.at(4, 2))
    assert (ui.workspace.work.analysis("svm").c, ui.layers(Heat)[0].marked) == (100, (2, 4))
    ui.view("svm/lift")
    ui.set(kernel="poly", degree=2)
    assert "√2·x₁x₂" in ui.sentence
    assert ui.layers(Area)
    ui.view("svm/mercer")
    assert "Mercer's condition holds" in ui.sentence
    ui.set(kernel="sigmoid")
    assert "Not a kernel" in ui.sentence
    ui.open("sample:two-blobs")
    ui.view("svm/gradient")
    ui.set(exact=True)
    assert "above the optimum, 0.01118" in ui.sentence
    ui.set(epoch=0)
    assert ui.sentence.startswith("After 0 epochs")


def test_the_chain_follows_its_settings(ui):
    ui.view("chain/squares")
    ui.set(orders=20, noise_spread=2)
    assert ui.sentence.endswith("at order 20; theory gives 80.")
    ui.view("chain/truer")
    ui.set(bias=10, noise_mean=-1, noise_spread=1)
    assert "i* = 9.5" in [rule.label for rule in ui.layers(Rule)]
    ui.set(truth="data")
    assert "held-out rows" in ui.sentence


def test_merged_and_folded_rows_open_as_the_data(ui):
    ui.view("fold-merge/trade-offs")
    points = ui.layers()[0]
    ui.drag(ui.at(*points.xy[points.xy[:, 1].argmin()]))
    kept = ui.panel.runner.result.trials[points.xy[:, 1].argmin()].kept
    ui.press("Open them as the data")
    assert (np.sum(~ui.workspace.data.test), ui.workspace.data.test.sum()) == (len(kept), 86)
    ui.press("Back to penguins")
    ui.view("fold-merge/generated")
    ui.press("Open them as the data")
    assert (ui.workspace.data.name, len(ui.workspace.data), ui.workspace.unsaved) == (
        "Generated from penguins",
        342,
        True,
    )


def test_turning_between_views_runs_nothing_again(ui):
    result = ui.view("kmeans/clusters").runner.result
    seen = weakref.ref(result)
    del result
    ui.view("kmeans/steps")
    gc.collect()
    assert ui.view("kmeans/centres").runner.result is seen()
