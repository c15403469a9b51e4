"""Names get their extension, nothing is overwritten unasked, and a crash or a damaged settings file costs no work."""

import socket
import subprocess
import sys

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

import foldgui as fg
from foldgui.base.places import writable_folder
from foldgui.gui.shell.window import Window
from foldgui.gui.widgets import basic
from foldgui.gui.widgets.basic import ask_path

TABLE = "a,b\n1.5,2\n3,4.5\n5,1\n2,7.5\n"


def leave_out(ui, row):
    ui.workspace.edit(lambda work: work.edited("leaving_out", [row]))


@pytest.mark.parametrize(
    ("command", "name"),
    [("save", "pH7.4.foldgui"), ("report", "pH7.4.html"), ("export-data", "pH7.4-foldgui.csv")],
)
def test_a_proposed_name_with_a_dot_gets_its_extension(ui, tmp_path, monkeypatch, command, name):
    (tmp_path / "pH7.4.csv").write_text(TABLE)
    ui.open(tmp_path / "pH7.4.csv")
    QSettings(str(writable_folder("settings") / "foldgui.ini"), QSettings.Format.IniFormat).setValue(
        "folder", str(tmp_path)
    )
    monkeypatch.setattr(basic, "ask_path", ask_path)
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: dialog.show() or dialog.hide() or 1)
    ui.command(command)
    assert {file.name for file in tmp_path.iterdir()} == {"pH7.4.csv", name}


def test_a_read_only_project_is_saved_under_another_name(ui, tmp_path):
    ui.command("save", path := tmp_path / "p.foldgui")
    path.chmod(0o444)
    leave_out(ui, 0)
    ui.command("save", tmp_path / "q.foldgui")
    assert not fg.load(path).left_out.any()
    assert fg.load(tmp_path / "q.foldgui").left_out[0]
    assert ui.messages == ["p.foldgui is read-only. Choose another name."]


def test_the_second_of_two_windows_on_one_project_is_asked(ui, tmp_path):
    ui.command("save", path := tmp_path / "p.foldgui")
    first = ui.window
    ui.watch(first.open_another())
    ui.open(path)
    leave_out(ui, 1)
    ui.command("save")
    ui.watch(first)
    leave_out(ui, 2)
    ui.command("save")
    assert fg.load(path).left_out[:3].tolist() == [False, True, False]
    assert "changed by another window" in ui.messages[-1]
    ui.replaces.append(True)
    ui.command("save")
    assert fg.load(path).left_out[:3].tolist() == [False, False, True]


def test_an_export_never_replaces_the_source_the_test_rows_or_the_rows_to_predict(ui, tmp_path):
    text = "a,b,class\n" + "".join(f"{n / 3},{n * n % 7}.5,{'xy'[n % 2]}\n" for n in range(20))
    source, test, new = paths = [tmp_path / f"{name}.csv" for name in ("source", "test", "new")]
    for path in paths:
        path.write_text(text)
    ui.open(source)
    ui.command("test-file", test)
    ui.replaces += [True] * 3
    ui.command("export-data", source, test)
    ui.view("svm/scores")
    ui.press("Predict a file…", new)
    ui.press("Save the predictions…", new)
    assert [path.read_text() for path in paths] == [text] * 3
    assert ["this work reads" in message for message in ui.messages] == [True] * 3


CRASH = """
import os, sys
from pathlib import Path
from foldgui.gui.shell import documents
from foldgui.gui.shell.app import Window, start_offscreen
from foldgui.gui.shell.self_test import settle
start_offscreen("en")
for row, source in enumerate(sys.argv[1:]):
    window = Window()
    window.begin(source)
    settle(window)
    window.workspace.edit(lambda work: work.edited("leaving_out", [row]))
    {save}
    settle(window)
os._exit(9)
"""
BY_THE_CLOCK = "window.autosave.save()"
BY_A_READER = (
    "documents.load = lambda *_, **__: os._exit(9); documents.basic.ask_to_save = lambda _: False; "
    "window.documents.open('huge.csv')"
)


def crash(*sources, save=BY_THE_CLOCK):
    assert subprocess.call([sys.executable, "-c", CRASH.format(save=save), *sources]) == 9


def relaunched(ui, source=None):
    ui.window.close()
    ui.watch(Window())
    ui.window.begin(source)
    ui.settle()


def is_offering(window):
    return any(one.text() == "Recover it" and one.isVisible() for one in window.findChildren(QAbstractButton))


def test_every_crashed_window_is_offered_and_keeps_its_file(ui, tmp_path):
    ui.command("save", path := tmp_path / "p.foldgui")
    crash(path, "sample:six-points")
    relaunched(ui)
    ui.press("Recover it")
    assert ui.workspace.data.left_out.tolist() == [0, 1, 0, 0, 0, 0]
    ui.press("Recover it")
    assert not is_offering(ui.window)
    ui.watch(Window.open_windows[1])
    ui.settle()
    ui.command("save")
    assert fg.load(path).left_out[0]
    for window in list(Window.open_windows):
        window.close()
    assert not list(writable_folder("autosave").iterdir())


def test_an_import_notice_leaves_the_offer_and_a_living_windows_autosave_is_left_alone(ui, tmp_path):
    (tmp_path / "t.csv").write_text("x,g\n2.5,Yes\nND,Yes\n9,No\n0.5,Yes\n")
    crash("sample:six-points")
    relaunched(ui, str(tmp_path / "t.csv"))
    assert ("as if it meant no data" in ui.banner, is_offering(ui.window)) == (True, True)
    ui.press("Discard it")
    leave_out(ui, 0)
    ui.window.autosave.save()
    ui.settle()
    assert not is_offering(ui.window.open_another())


@pytest.mark.parametrize("lock", ["", f"1\nfoldgui\nnot-{socket.gethostname()}\nanother-machine\nanother-boot\n"])
def test_an_autosave_whose_lock_is_empty_or_from_another_pc_is_offered(ui, tmp_path, lock):
    ui.command("save", tmp_path / "p.foldgui")
    (tmp_path / "p.foldgui").rename(writable_folder("autosave") / "lost.foldgui")
    (writable_folder("autosave") / "lost.lock").write_text(lock)
    relaunched(ui)
    assert is_offering(ui.window)


def test_a_reader_that_takes_the_process_with_it_costs_no_edit(ui):
    crash("sample:six-points", save=BY_A_READER)
    relaunched(ui)
    ui.press("Recover it")
    assert ui.workspace.data.left_out.tolist() == [1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    "line",
    [
        b'recent="[\\"/home/a.cs',
        b"recent=[1], 2",
        b'paper="{\\"width\\": 1',
        b'paper="{\\"width\\": -4}"',
        b"geometry=@ByteArray(\\x1\\xd9\\xd0",
        b"geometry=@ByteArray(\\x1\\xd9,\\xd0",
        b"geometry=",
        b"layout=AAAA/wAAAAD9AAAA",
        b"theme=a, b\nlanguage=c, d\nfolder=@Variant(\\0\\0",
        bytes(range(256)),
    ],
)
def test_a_damaged_settings_file_mends_itself(ui, tmp_path, monkeypatch, line):
    ui.window.close()
    monkeypatch.setenv("FOLDGUI_HOME", str(tmp_path))
    (writable_folder("settings") / "foldgui.ini").write_bytes(b"[General]\n" + line)
    (tmp_path / "t.csv").write_text(TABLE)
    relaunched(ui, str(tmp_path / "t.csv"))
    QApplication.clipboard().clear()
    ui.command("copy-figure")
    assert (ui.workspace.data.name, QApplication.clipboard().image().isNull()) == ("t.csv", False)
    assert [name for name, dock in ui.window.docks.items() if dock.in_sight] == ["data", "selection", "pca"]
    assert "t.csv" in (writable_folder("settings") / "foldgui.ini").read_text(errors="replace")
