"""The Compare panel, by hand."""

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from foldgui.views.picture import Heat


def test_a_click_opens_a_candidate_with_its_settings_and_undo_takes_them_back(ui):
    ui.open("sample:spectra")
    ranking = ui.view("compare/ranking").runner.result.ranking
    place = [entry.method for entry in ranking].index("KNN after a fold")
    entry = ranking[place]
    ui.drag(ui.at(entry.score.value, place))
    panel = ui.window.active_panel()
    assert panel.plan.name == "knn"
    assert ui.workspace.data.preprocessing == entry.attempt.preparation
    np.testing.assert_allclose(panel.runner.result.validation_scores[entry.attempt.learner.k - 1], entry.score.value)
    ui.command("undo")
    assert (ui.workspace.data.preprocessing, ui.workspace.work.fold.fold) == ((), None)


def test_the_confusion_matrix_follows_the_threshold_and_selects_its_rows(ui):
    ui.open("sample:breast-cancer")
    result = ui.view("compare/scores").runner.result
    (found, missed), _ = ui.layers(Heat, 3)[0].values
    _, high = ui.panel.picture.charts[2].layers[1].bounds().x
    ui.drag(ui.at(0, 0.05, chart=2), ui.at(high / 2, 0.05, chart=2))
    assert ui.panel.runner.result is result  # nothing was compared again
    (fewer, more), _ = ui.layers(Heat, 3)[0].values
    assert fewer < found
    assert fewer + more == found + missed
    assert f"finds {fewer} of {found + missed}" in ui.sentence
    ui.drag(ui.at(1, 0, chart=3))
    assert len(ui.selected) == more
    ui.set(model="knn")
    assert "Above 0," in ui.sentence


def test_a_file_dropped_on_predictions_is_predicted_and_its_script_agrees(ui, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text(
        "id,body_mass_g,bill_length_mm,bill_depth_mm,flipper_length_mm\nbig,5600,50,15,222\nodd,30000,80,20,400\n"
    )
    assert ui.view("compare/predictions").problem.name == "nothing_to_predict"
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(new))])
    ui.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    ui.settle()
    assert len(ui.workspace.data) == 344
    assert ui.sentence.startswith("species is predicted for 2 rows. 1 is unlike all the training rows")
    _, placed, ringed = ui.layers()
    np.testing.assert_array_equal(ringed.xy, placed.xy[1:])
    ui.window.exports.copy_script(ui.panel)
    exec(QApplication.clipboard().text(), {})
    assert ui.sentence.startswith(capsys.readouterr().out.splitlines()[0])
