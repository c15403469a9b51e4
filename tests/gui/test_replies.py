"""Questions above the picture, and the buttons that take a guess back."""

import numpy as np
from calibration import tables

from foldgui.project.script import script


def opened(ui, tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data.source.origin)
    return ui.open(tmp_path / "t.csv")


def test_one_click_splits_replicates_and_undo_joins_them_again(ui, tmp_path):
    opened(ui, tmp_path, tables.subjects(0))
    ui.view("svm/scores")
    assert "same Plant stay together" in ui.sentence
    ui.press("Split row by row")
    assert "Accuracy for class: 100.00%" in ui.sentence
    ui.command("undo")
    assert "not measurably better than guessing" in ui.sentence


def test_an_answer_deals_the_test_rows_anew_and_is_saved_and_scripted(ui, tmp_path):
    opened(ui, tmp_path, tables.speakers())
    ui.workspace.edit(lambda work: work.edited("with_split", 0.2, 0))
    ui.view("knn/sweep")
    assert "new Speaker?" in ui.panel.stage.question.text.text()
    ui.press("Yes, keep them together")
    data = ui.workspace.data
    assert len(np.unique(data.column("Speaker").values[data.test])) == 3
    assert not ui.panel.stage.question.isVisible()
    names = {}
    exec(script(ui.workspace.work, ui.workspace.work.analysis("knn"), data), names)
    assert names["result"].finding() in ui.sentence
    ui.command("save-as", tmp_path / "p.foldgui")
    assert ui.open(tmp_path / "p.foldgui").grouping == ("column", "Speaker")


def test_a_cell_taken_from_tune_stays_corrected_until_c_is_moved(ui, tmp_path):
    opened(ui, tmp_path, tables.counter(0))
    ui.view("svm/search")
    headline = ui.sentence.partition(";")[0]
    ui.press("Take the best")
    ui.view("svm/scores")
    assert ui.sentence.startswith(headline)
    ui.set(c=3)
    assert "corrected" not in ui.sentence


def test_cleaned_rows_show_in_every_view_of_knn(ui, tmp_path):
    opened(ui, tmp_path, tables.counter(0))
    ui.view("outliers/scatter")
    ui.set(method="label")
    ui.press("Leave the outliers out")
    assert ui.workspace.data.doubted_rows
    for view in ("sweep", "mistakes", "neighbours", "map"):
        assert ui.view(f"knn/{view}").problem is None
        assert "still scored" in ui.sentence
