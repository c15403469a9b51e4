"""Each document has its own history, notes and file, and Reload keeps or names every edit."""

import threading

import numpy as np
import pytest
import xlsxwriter
from PySide6.QtWidgets import QDialog

import foldgui as fg
from foldgui.gui.shell import documents

ROWS = [f"S{n},{1 + n / 7:.3f},{2 + n * n % 11}.5,{n % 5 + 0.25},{('low', 'high')[n % 2]}" for n in range(30)]


def written(path, rows=ROWS, header="id,a,b,c,class"):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([header, *rows, ""]), "utf-8")
    return path


def edit(ui, *how):
    ui.workspace.edit(lambda work: work.edited(*how))


def names(ui, mask):
    return sorted(map(ui.workspace.data.row_name, np.flatnonzero(mask)))


@pytest.fixture
def gate(monkeypatch):
    """Files are read only once it is set."""
    opened = threading.Event()

    def held(real):
        def read(*arguments, **options):
            progress = options.get("progress") or arguments[-1]
            while not opened.wait(0.005):
                progress(0.1, None)
            return real(*arguments, **options)

        return read

    for name in ("load", "read"):
        monkeypatch.setattr(documents, name, held(getattr(documents, name)))
    yield opened
    opened.set()


def test_undo_never_puts_another_files_rows_into_a_project(ui, tmp_path):
    ui.open(written(tmp_path / "mon" / "data.csv", ROWS[:20]))
    ui.open(written(tmp_path / "tue" / "data.csv"))
    for command in ("save", "undo", "save"):
        ui.command(command, tmp_path / "p.foldgui")
        ui.paths.clear()
    assert len(fg.load(tmp_path / "p.foldgui")) == 30


def test_one_column_that_refuses_costs_the_others_nothing_on_reload(ui, tmp_path):
    ui.open(path := written(tmp_path / "t.csv"))
    edit(ui, "with_log", ["a", "b"], True)
    written(path, [*ROWS, "S30,-1.5,3.5,1.25,low"])
    ui.command("reload")
    assert [column.log_shift for column in ui.workspace.data.features] == [None, 0, None]
    assert "the logarithm of a." in ui.banner


def test_a_renamed_column_is_named_and_the_other_keeps_its_role(ui, tmp_path):
    ui.open(path := written(tmp_path / "t.csv"))
    edit(ui, "with_role", ["a", "b"], "ignored")
    written(path, header="id,a,beta,c,class")
    ui.command("reload")
    assert [column.name for column in ui.workspace.data.features] == ["beta", "c"]
    assert "the role of b." in ui.banner


def test_test_rows_outlast_their_file(ui, tmp_path):
    ui.open(written(tmp_path / "t.csv", ROWS[:20]))
    ui.command("test-file", test := written(tmp_path / "u.csv", ROWS[20:]))
    edit(ui, "with_renamed", "class", {"low": "high", "high": "low"})
    edit(ui, "leaving_out", [3, 25])
    before = ui.workspace.data
    test.unlink()
    for _ in range(2):
        ui.command("reload")
        data = ui.workspace.data
        assert (data is not before, data.test.sum(), names(ui, data.left_out)) == (True, 10, ["S25", "S3"])
        assert data.target.labels(np.arange(30)).tolist() == before.target.labels(np.arange(30)).tolist()
        assert "u.csv could not be read again" in ui.banner


def test_the_selection_and_added_columns_follow_their_rows_and_undo_brings_both_back(ui, tmp_path):
    ui.open(path := written(tmp_path / "t.csv"))
    edit(ui, "with_log", ["c"], True)
    ui.settle()
    ui.press("Add scores to the table")
    scores = ui.workspace.data.column("PC1").values
    ui.workspace.select(np.array([0, 7]))
    written(path, ROWS[::-1])
    ui.command("reload")
    assert names(ui, ui.workspace.selection) == ["S0", "S7"]
    np.testing.assert_array_equal(ui.workspace.data.column("PC1").values, scores[::-1])
    assert (ui.workspace.data.column("c").log_shift, ui.banner) == (0, "")
    ui.command("undo")
    assert ui.selected == [0, 7]


def test_pasted_cells_keep_their_edits_under_other_import_options(ui):
    ui.open("\n".join(["id,a,b,c,class", *ROWS, "S30,1.5,2.5,3.5,Low"]).encode())
    edit(ui, "with_role", ["b"], "ignored")
    ui.window.documents.reload(merge_case=True)
    ui.settle()
    assert (ui.workspace.data.target.levels, ui.workspace.data.column("b").role) == (("high", "low"), "ignored")


def test_a_note_written_while_a_file_loads_is_asked_about(ui, tmp_path, gate):
    ui.window.documents.open(written(tmp_path / "t.csv"))
    ui.panel.side.notes.setPlainText("meanwhile")
    ui.saves.append(None)
    gate.set()
    ui.settle()
    assert (ui.workspace.data.name, ui.workspace.work.notes) == ("penguins", {"pca": "meanwhile"})


def test_an_edit_made_during_reload_is_kept(ui, tmp_path, gate):
    gate.set()
    ui.open(path := written(tmp_path / "t.csv", ROWS[:20]))
    gate.clear()
    written(path)
    ui.window.commands.trigger("reload")
    edit(ui, "with_role", ["a"], "ignored")
    gate.set()
    ui.settle()
    assert (len(ui.workspace.data), ui.workspace.data.column("a").role) == (30, "ignored")


def test_a_change_of_language_lets_the_file_finish_loading(ui, tmp_path, gate):
    ui.window.documents.open(written(tmp_path / "t.csv"))
    threading.Timer(0.7, gate.set).start()
    ui.command("language:zh_CN")
    assert ui.workspace.data.name == "t.csv"


def test_data_that_arrive_behind_the_save_dialog_are_not_what_is_saved(ui, tmp_path, gate, monkeypatch, qtbot):
    def slow_user(*_):
        gate.set()
        qtbot.wait(500)
        return tmp_path / "p.foldgui"

    monkeypatch.setattr("foldgui.gui.widgets.basic.ask_path", slow_user)
    ui.window.documents.open(written(tmp_path / "t.csv"))
    ui.command("save")
    assert (len(fg.load(tmp_path / "p.foldgui")), ui.workspace.data.name) == (344, "t.csv")


def test_another_sheet_is_another_document(ui, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        for name, n_rows in (("one", 12), ("two", 20)):
            sheet = book.add_worksheet(name)
            for row, cells in enumerate([("a", "b"), *((n / 3, n * n / 7) for n in range(n_rows))]):
                sheet.write_row(row, 0, cells)
    ui.open(tmp_path / "b.xlsx")
    ui.panel.side.notes.setPlainText("about the first")
    ui.command("save", tmp_path / "p.foldgui")
    ui.command("import-options")
    dialog = ui.window.findChild(QDialog)
    dialog.form.fields["sheet"].combo.setCurrentIndex(2)
    ui.settle()
    dialog.accept()
    ui.settle()
    ui.command("save")
    assert (len(ui.workspace.data), ui.workspace.work.notes, len(fg.load(tmp_path / "p.foldgui"))) == (20, {}, 12)


def test_a_note_stays_with_its_data_through_a_lab(ui, tmp_path):
    ui.command("lab:2-pca")
    ui.press("Set it up")
    ui.panel.side.notes.setPlainText("six in a row")
    for text in ("Next ›", "Next ›", "Set it up"):
        ui.press(text)
    assert ui.panel.side.notes.toPlainText() == ""
    ui.command("report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.index("Notes on six-points") < page.index("six in a row") < page.index("<h2>Data")
    for text in ("‹ Back", "Set it up"):
        ui.press(text)
    assert ui.panel.side.notes.toPlainText() == "six in a row"


def test_closing_finishes_the_report(ui, tmp_path):
    ui.view("kmeans/clusters")
    ui.paths.append(tmp_path / "r.html")
    ui.window.commands.trigger("report")
    assert ui.window.close()
    assert (tmp_path / "r.html").read_text("utf-8").count("<img") == 2


def test_closing_stays_to_say_that_an_export_failed(ui, tmp_path):
    ui.paths.append(tmp_path / "gone" / "r.csv")
    ui.window.commands.trigger("export-data")
    assert not ui.window.close()
    assert "cannot be written" in ui.banner
