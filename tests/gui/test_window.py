import gzip
import threading
import time

import numpy as np
import pytest
from helpers import awkward_csv
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QDialog

from foldgui.analyses.pca import Pca
from foldgui.base.places import writable_folder
from foldgui.gui.shell.window import Window
from foldgui.gui.state import preferences
from foldgui.views.picture import Gallery, Labels


@pytest.fixture
def endless(monkeypatch):
    """PCA with seven components reports progress and never ends."""
    started, run = threading.Event(), Pca.compute

    def slow(self, data, progress):
        while self.components == 7:
            started.set()
            progress(0.5, None)
            time.sleep(0.002)
        return run(self, data, progress)

    monkeypatch.setattr(Pca, "compute", slow)
    return started


def test_it_opens_on_a_picture_and_hidden_panels_do_no_work(ui):
    assert ui.sentence == (
        "PC1 and PC2 keep 88.2% of the variance. Standardised. 3 columns not used: island, sex, year. "
        "2 rows with gaps left out."
    )
    assert len(ui.layers()[0].xy) == 342
    assert [name for name, panel in ui.window.panels.items() if panel.runner.result or panel.picture.charts] == ["pca"]


def test_a_dropped_file_is_one_click_from_a_biplot(ui, tmp_path):
    (path := tmp_path / "数据.csv").write_bytes(awkward_csv())
    ui.view("chain/squares")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    ui.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    ui.settle()
    ui.panel = ui.window.active_panel()
    ui.panel.tabs.setCurrentIndex(1)
    ui.settle()
    assert sorted(ui.layers(Labels)[0].texts) == ["<5 mg", "=SUM(A1)", "a&b"]
    assert preferences.RECENT.get() == (path,)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no file"),
        (b"", "empty"),
        (bytes(range(256)), "binary"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0)[:-9], "cut off"),
    ],
)
def test_a_bad_file_names_its_cause_and_the_data_stay(ui, tmp_path, content, cause):
    before, path = ui.workspace.data, tmp_path / "bad.csv"
    if content is not None:
        path.write_bytes(content)
    assert ui.open(path) is before
    assert ui.window.banner.isVisible()
    assert cause in ui.window.banner.text.text()


def test_one_selection_for_all(ui):
    points = ui.layers()[0]
    ui.drag(*(ui.at(x, y) for x, y in ((2.8, -2), (4.2, -2), (4.2, 2.5), (2.8, 2.5))))
    assert ui.selected == sorted(points.rows[points.xy[:, 0] > 2.8])
    assert ui.window.docks["selection"].grid.cells.rowCount() == len(ui.selected)
    assert ui.view("kmeans/clusters").figure.plots[0].selection is ui.workspace.selection
    ui.command("show:table")
    grid = ui.window.docks["table"].grid
    assert grid.cells.data(grid.cells.index(ui.selected[0], 0), Qt.ItemDataRole.BackgroundRole) is not None
    grid.selectRow(5)
    assert ui.selected == [5]


def test_seventy_thousand_points_can_be_clicked_and_show_as_images(ui):
    data = ui.open("sample:mnist")
    points = ui.layers()[0]
    farthest = int(points.xy[:, 0].argmax())
    assert "data:image/png" in ui.panel.figure.tip(ui.at(*points.xy[farthest]))
    ui.drag(ui.at(*points.xy[farthest]))
    assert ui.selected == [farthest]
    gallery = ui.window.docks["selection"].figure.picture.charts[0].layers[0]
    assert isinstance(gallery, Gallery)
    np.testing.assert_array_equal(gallery.images[0], data.images[farthest])


def test_stop_marks_the_old_picture_and_offers_to_run_again(ui, endless, qtbot):
    ui.view("pca/scree")
    ui.set(components=7, wait=False)
    qtbot.waitUntil(lambda: ui.window.stop.isVisible() and ui.panel.stage.badge.isVisible())
    assert ui.window.progress.value() == 500
    ui.press("Stop")
    assert (ui.panel.stage.badge.text(), ui.panel.stage.remedy.text(), ui.panel.is_complete) == (
        "Stopped: not complete",
        "Run again",
        False,
    )


def test_the_newest_request_wins_and_closing_mid_run_is_safe(ui, endless):
    ui.view("pca/scree")
    ui.set(components=7, wait=False)
    assert endless.wait(10)
    ui.set(components=3)
    assert ui.sentence.startswith("3 components keep")
    assert not ui.panel.stage.badge.isVisible()
    ui.set(components=7, wait=False)
    assert len(ui.open("sample:iris")) == len(ui.panel.picture.data) == 150
    ui.view("pca/scree")
    ui.set(components=7, wait=False)
    assert ui.window.close()


def test_an_unexpected_error_is_logged_and_the_app_lives_on(ui, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Pca, "compute", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            ui.set(scale="none")
    assert "ZeroDivisionError" in (writable_folder("logs") / "errors.log").read_text()
    assert "errors.log" in ui.window.banner.text.text()
    ui.press("Undo the last change")
    assert "88.2%" in ui.sentence


def test_a_bad_value_is_refused_by_its_label(ui):
    ui.set(across="many")
    assert "Component across must be a whole number" in ui.window.banner.text.text()
    assert not ui.workspace.can_undo


def test_roles_gaps_and_test_rows_in_the_data_panel(ui):
    dock = ui.window.docks["data"]
    dock.view.selectRow(1)
    next(action for action in dock.menu().actions() if action.text() == "Feature (one-hot)").trigger()
    ui.settle()
    assert len(ui.panel.runner.result.space.names) == 7
    ui.press("Fill the gaps instead")
    assert "Gaps in 2 rows filled" in ui.sentence
    dock.test.activated.emit(2)
    ui.settle()
    assert len(ui.panel.runner.result.test_scores) == 86
    ui.workspace.select(np.arange(10))
    ui.press("Leave out")
    assert "10 rows left out" in ui.sentence
    ui.press("Bring all back")
    assert not ui.workspace.data.left_out.any()


def test_import_options_preview_and_reload_keep_the_edits(ui, tmp_path):
    (path := tmp_path / "t.csv").write_text("a\tb\tc\n1,234\t5.5\t1.5\n2,345\t7\t2.5\n3,456\t1\t9\n")
    assert ui.open(path).column("a").values[0] == 1234
    ui.workspace.edit(lambda work: work.edited("with_role", ["c"], "ignored"))
    ui.command("import-options")
    dialog = ui.window.findChild(QDialog)
    dialog.form.fields["decimal"].combo.setCurrentIndex(2)
    ui.settle()
    assert dialog.grid.cells.data(dialog.grid.cells.index(0, 0)) == "1.234"
    dialog.accept()
    ui.settle()
    path.write_text(path.read_text() + "4,567\t2\t3\n")
    ui.command("reload")
    assert ui.workspace.data.column("a").values.tolist() == [1.234, 2.345, 3.456, 4.567]
    assert ui.workspace.data.column("c").role == "ignored"


def test_pasted_cells_sort_and_copy(ui):
    QApplication.clipboard().setText("x\tg\n2.5\tYes\n1.5\tyes\n9\t=1+1\n0.5\tYes\n")
    ui.command("paste")
    ui.press("Yes, merge them")
    ui.command("show:table")
    grid = ui.window.docks["table"].grid
    grid.horizontalHeader().sectionClicked.emit(0)
    ui.settle()
    grid.copy()
    ui.settle()
    assert QApplication.clipboard().text() == "x\tg\n0.5\tYes\n1.5\tYes\n2.5\tYes\n9\t'=1+1\n"


def test_painted_points_are_a_data_set_like_any_other(ui):
    ui.command("paint")
    ui.view("paint/canvas")
    for place, y in enumerate((-2, 2)):
        ui.panel.side.brushes.classes.setCurrentIndex(place)
        ui.drag(*(ui.at(x, y) for x in range(-3, 4)))
    assert np.bincount(ui.workspace.data.target.values).tolist() == [7, 7]
    ui.press("Erase")
    ui.drag(ui.at(0, 2))
    assert len(ui.workspace.data) == 13
    ui.view("svm/boundary")
    assert "Accuracy for class: 100.00%" in ui.sentence
    ui.command("undo")
    ui.command("undo")
    assert len(ui.workspace.data) == 7  # a stroke is one step


def test_the_layout_is_remembered_and_can_be_reset(ui):
    ui.view("knn/sweep")
    ui.command("split")
    ui.window.docks["selection"].close()
    ui.window.close()
    ui.watch(Window())
    ui.window.begin()
    ui.settle()
    assert sum(panel.in_sight for panel in ui.window.panels.values()) == 2
    assert not ui.window.docks["selection"].isVisible()
    ui.command("reset-layout")
    assert [name for name, dock in ui.window.docks.items() if dock.in_sight] == ["data", "selection", "pca"]


def test_themes_projector_and_language_keep_the_work(ui):
    ui.set(across=3)
    ui.command("theme:dark")
    assert ui.panel.figure.grab().toImage().pixelColor(2, 2).lightness() < 60
    ui.command("projector")
    assert ui.panel.figure.look.zoom > 1
    ui.command("language:zh_CN")
    assert ui.window.panels["pca"].stage.sentence.text().startswith("PC2 和 PC3 保留了")
    assert ui.workspace.unsaved
    assert ui.workspace.can_undo


def test_f1_opens_the_panels_page(ui):
    ui.view("outliers/scatter")
    ui.command("help")
    assert ui.window.findChild(QDialog).prose.toPlainText().startswith("Outliers")


def test_the_tab_key_stays_among_what_is_in_sight(ui):
    ui.view("knn/sweep")
    reached = set()
    for _ in range(60):
        ui.window.focusNextChild()
        reached |= {name for name, dock in ui.window.docks.items() if dock.isAncestorOf(ui.window.focusWidget())}
    assert {"data", "knn"} <= reached <= {"data", "selection", "knn"}


@pytest.mark.parametrize("name", ["data", "table", "lessons", "pca"])
def test_resetting_the_layout_takes_a_floating_dock_back(ui, name):
    ui.window.docks[name].setFloating(True)
    ui.command("reset-layout")
    areas = {ui.window.dockWidgetArea(dock) for dock in ui.window.docks.values()}
    assert areas == {Qt.DockWidgetArea.LeftDockWidgetArea}
    ui.window.show_lessons()
    ui.settle()
    assert ui.window.lessons.in_sight
