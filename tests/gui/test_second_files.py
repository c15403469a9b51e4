"""Files that come after the first: the same one again, test rows, and rows to predict."""

import csv

import numpy as np

import foldgui as fg
from foldgui.gui.widgets.dialogs import ImportDialog, RenameDialog

ROWS = [f"S{n}\t{n % 2 * 2 + n / 100:.2f}\t{n % 7},5\t{('low', 'high')[n % 2]}".replace(".", ",") for n in range(30)]


def written(path, rows, header="id\tsize\tother\tclass"):
    path.write_text("\n".join([header, *rows, ""]), "utf-8")
    return path


def test_left_out_rows_are_found_again_after_the_file_changes(ui, tmp_path):
    ui.open(path := written(tmp_path / "t.tsv", ROWS))
    ui.workspace.select(np.array([3, 4, 5]))
    ui.command("leave-out")
    written(path, ["S4\t9,99\t1,5\tlow", *(row for row in ROWS[::-1] if row[:3] not in ("S4\t", "S5\t"))])
    ui.command("reload")
    data = ui.workspace.data
    assert [data.row_name(row) for row in np.flatnonzero(data.left_out)] == ["S4", "S3"]
    assert ui.window.banner.text.text().startswith("1 of the rows")


def test_new_rows_are_read_like_the_first_and_doubts_are_told(ui, tmp_path):
    ui.open(written(tmp_path / "t.tsv", ROWS))
    ui.view("svm/scores")
    new = written(tmp_path / "n.tsv", ["a\t2,250\t3", "b\t2,125\t", "c\t\t"], "id\tsize\tother")
    ui.press("Predict a file…", new)
    ui.press("Save the predictions…", tmp_path / "out.csv")
    _, a, b, c = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert a[:2] + a[3:] == ["a", "high", "", "2.25", "3.0"]
    assert (b[1], b[3]) == ("high", "Gaps were filled: other.")
    assert c[1:4] == ["", "", "Nothing to predict from."]
    assert "2 rows have gaps" in ui.view("compare/predictions").picture.sentence


def test_a_misspelt_class_is_merged_in_test_rows_scripts_and_projects_too(ui, tmp_path):
    rows = [*ROWS, "T1\t2,1\t1,5\thihg"]
    ui.open(written(tmp_path / "t.tsv", rows))
    dock = ui.window.docks["data"]
    dock.view.selectRow(3)
    dock.menu().actions()[-1].trigger()
    dialog = dock.findChild(RenameDialog)
    dialog.table.item(1, 0).setText("high")
    dialog.accept()
    ui.command("test-file", written(tmp_path / "u.tsv", rows[-3:]))
    ui.command("save", tmp_path / "p.foldgui")
    ui.command("reload")
    for data in (ui.workspace.data, fg.load(tmp_path / "p.foldgui")):
        assert data.target.levels == ("high", "low")
        assert data.target.labels(np.arange(30, 34)).tolist() == ["high", "low", "high", "high"]


def test_leaving_the_outliers_out_spares_the_test_rows(ui):
    ui.open("sample:breast-cancer")
    ui.workspace.edit(lambda work: work.edited("with_split", 0.5, 0))
    ui.view("outliers/scatter")
    ui.set(method="label")
    ui.press("Leave out training outliers")
    data = ui.workspace.data
    assert data.left_out.any()
    assert not (data.left_out & data.test).any()


def in_columns(path, corner="Sample", labelled=True, count=12):
    values = np.random.default_rng(0).normal(50, 1, (15, count)).round(2) + np.arange(count) % 2 * 9
    labels = ["\t".join(["Label", *["low", "high"] * (count // 2)])] if labelled else []
    rows = ["\t".join([f"m{n}", *map(str, row)]) for n, row in enumerate(values)]
    return written(path, [*labels, *rows], "\t".join([corner, *(f"S{n}" for n in range(count))]))


def test_a_turned_table_predicts_and_tests_files_in_columns(ui, tmp_path):
    ui.open(in_columns(tmp_path / "t.tsv"))
    ui.view("svm/scores")
    ui.press("Predict a file…", in_columns(tmp_path / "n.tsv", labelled=False, count=2))
    ui.press("Save the predictions…", tmp_path / "out.csv")
    _, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row[0], row[1]) for row in rows] == [("S0", "low"), ("S1", "high")]
    ui.command("test-file", in_columns(tmp_path / "u.tsv", count=2))
    ui.command("reload")
    assert (len(ui.workspace.data), ui.workspace.data.test.sum(), ui.banner) == (14, 2, "")


def test_an_unusable_file_is_refused_at_once(ui, tmp_path):
    ui.open(written(tmp_path / "t.tsv", ROWS))
    ui.view("svm/scores")
    ui.press("Predict a file…", written(tmp_path / "n.tsv", ["a\t2,5", "b\t3,5"], "id\tsize"))
    assert "lacks this feature: other" in ui.banner
    assert ui.workspace.work.new_rows is None


def test_yes_turns_the_table_and_import_options_turn_it_back(ui, tmp_path):
    ui.open(in_columns(tmp_path / "t.tsv", "gene", labelled=False))
    ui.view("pca/scores")
    ui.press("Yes, turn it")
    assert (len(ui.workspace.data), ui.workspace.data.questions) == (12, ())
    ui.open(in_columns(tmp_path / "u.tsv"))
    ui.command("import-options")
    dialog = ui.window.findChild(ImportDialog)
    combo = dialog.form.fields["transpose"].combo
    assert combo.currentText() == "Automatic (Yes)"
    combo.setCurrentText("No")
    ui.settle()
    dialog.accept()
    ui.settle()
    assert len(ui.workspace.data) == 16
