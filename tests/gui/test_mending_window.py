"""Mending a table in the window."""

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from foldgui.gui.docks.data import ROLE
from foldgui.gui.figure.legend import Entry, Legend
from foldgui.gui.figure.look import Look
from foldgui.gui.widgets.mending import GapCodeDialog, NameClassesDialog, SelectionClassDialog

NAMES = [f"{kind}_{n}" for kind in ("KO", "WT") for n in range(1, 7)]


@pytest.fixture
def table(ui, tmp_path):
    rows = [f"{name},{n}.5,{9999 if n == 3 else n % 5 + 0.25},{n % 3}.75" for n, name in enumerate(NAMES)]
    path = tmp_path / "t.csv"
    path.write_text("\n".join(["id,gene a,gene b,mass", *rows]))
    ui.open(path)
    return path


def choose(dock, text):
    next(action for action in dock.menu().actions() if action.text() == text).trigger()


def type_into(ui, position, column, text):
    grid = ui.window.docks["table"].grid
    index = grid.cells.index(position, column)
    grid.setCurrentIndex(index)
    QTest.keyClick(grid, Qt.Key.Key_F2)
    editor = grid.indexWidget(index)
    if text is not None:
        QTest.keyClick(editor, Qt.Key.Key_Delete)
        QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    ui.settle()
    return grid.indexWidget(index)


def test_a_joined_file_is_told_undone_and_never_overwritten(ui, table, tmp_path):
    second = tmp_path / "groups.csv"
    second.write_text(text := "\n".join(["sample,group", *(f"{name},{name[:2]}" for name in NAMES[1:])]))
    ui.press("Join a file…", second)
    assert "1 row found no match: KO_1. group is now the target." in ui.banner
    ui.replaces.append(True)
    ui.command("export-data", second)
    assert second.read_text() == text
    ui.command("undo")
    assert not ui.workspace.data.has("group")


def test_two_selections_make_two_classes_and_a_third_the_test_rows(ui, table):
    for rows, name in (([0, 1, 2], "<b>"), ([7, 8], "")):
        ui.workspace.select(np.array(rows))
        ui.press("Make a class…")
        dialog = ui.window.findChild(SelectionClassDialog)
        dialog.name.setText(name)
        dialog.accept()
        if not name:
            assert dialog.isVisible() and "needs a name" in dialog.remark.text()
            dialog.name.setText("far")
            dialog.accept()
        ui.settle()
    assert (ui.workspace.data.target.levels, ui.selected) == (("<b>", "far"), [])
    ui.workspace.select(np.array([1, 8]))
    ui.window.docks["data"].test.activated.emit(6)
    assert np.flatnonzero(ui.workspace.data.test).tolist() == [1, 8]


def test_classes_from_names_are_previewed(ui, table):
    ui.command("name-classes")
    dialog = ui.window.findChild(NameClassesDialog)
    assert dialog.remark.text() == "2 classes: KO (6), WT (6)."
    dialog.part.setCurrentIndex(1)
    assert dialog.preview.cells.sheet.cell(1, 0) == "1"
    dialog.part.setCurrentIndex(0)
    dialog.accept()
    assert ui.workspace.data.target.levels == ("KO", "WT")


def test_a_cell_of_a_sorted_table_is_edited_and_bad_input_stays_to_be_mended(ui, table):
    ui.command("show:table")
    grid = ui.window.docks["table"].grid
    for _ in range(2):
        grid.horizontalHeader().sectionClicked.emit(1)
        ui.settle()
    type_into(ui, 0, 1, None)
    assert not ui.workspace.can_undo
    type_into(ui, 0, 1, "-2,5")
    type_into(ui, 1, 1, "")
    np.testing.assert_array_equal(ui.workspace.data.column("gene a").values[9:], [9.5, np.nan, -2.5])
    editor = type_into(ui, 2, 1, "9..5")
    assert editor.text() == "9..5" and "is not a number" in ui.window.statusBar().currentMessage()
    QTest.keyClick(editor, Qt.Key.Key_Escape)
    ui.command("undo")
    assert [grid.cells.text(position, 1) for position in range(3)] == ["-2.5", "10.5", "9.5"]


def test_found_columns_are_changed_together_by_a_click_on_one_role(ui, table):
    dock = ui.window.docks["data"]
    ui.command("find-column")
    QTest.keyClicks(dock.search, "GENE")
    QTest.keyClick(dock.search, Qt.Key.Key_Return)
    QTest.mouseClick(dock.view.viewport(), LEFT, pos=dock.view.visualRect(dock.model.index(1, ROLE)).center())
    dock.findChild(QMenu).close()
    choose(dock, "Ignored")
    assert [column.name for column in ui.workspace.data.features] == ["mass"]
    ui.open("sample:iris")
    assert dock.model.rowCount() == 5


def test_all_columns_take_a_code_for_gaps_and_the_logarithm(ui, table):
    dock = ui.window.docks["data"]
    dock.view.selectAll()
    choose(dock, "Declare a code for gaps…")
    dialog = dock.findChild(GapCodeDialog)
    dialog.code.setText("9999")
    ui.settle()
    assert dialog.remark.text().startswith("1 cell of")
    dialog.accept()
    choose(dock, "Take the logarithm")
    assert [(c.log_shift, c.gaps.sum()) for c in ui.workspace.data.columns] == [(None, 0), (0, 0), (0, 1), (0, 0)]


def test_no_row_stays_faded_after_leaving_some_out(ui):
    ui.workspace.select(np.array([1, 2]))
    ui.press("Leave out")
    assert (ui.workspace.data.left_out.sum(), ui.selected) == (2, [])


def test_chinese_classes_are_shown_by_pinyin_and_keep_their_codes(ui):
    cities = ["上海", "北京", "广州"]
    data = ui.open("\n".join(["a,b,类别", *(f"{n}.5,1.{n},{cities[n % 3]}" for n in range(9))]).encode())
    assert list(data.target.levels) == cities
    legend = Legend([Entry(name, "class", code) for code, name in enumerate(cities)], 500, Look())
    assert [(entry.text, entry.colour) for entry, _ in legend._placed] == [("北京", 1), ("广州", 2), ("上海", 0)]
    ui.command("show:table")
    grid = ui.window.docks["table"].grid
    grid.horizontalHeader().sectionClicked.emit(2)
    ui.settle()
    assert [grid.cells.text(position, 2).strip() for position in (0, 3, 6)] == ["北京", "广州", "上海"]
