"""The command line replaces no input, needs no shell, and ends quietly where the machine fails it."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

import foldgui as fg
from foldgui import cli
from foldgui.cli import main

FROZEN = (ROOT / "tests" / "frozen" / "version-2.foldgui").read_bytes()


@pytest.fixture
def hand_ins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class [1]").mkdir()
    paths = [Path("class [1]", f"{name}.foldgui") for name in ("a", "b.2", "c")]
    for path in paths:
        path.write_bytes(FROZEN)
    return paths


def files_on(sheet):
    return [Path(row["File"]) for row in csv.DictReader(Path(sheet).read_text("utf-8-sig").splitlines())]


def test_a_sheet_never_takes_the_place_of_a_hand_in(hand_ins, capsys):
    assert main(["marks", "--out", *map(str, hand_ins)]) == 2
    assert "a.foldgui is a foldgui project" in capsys.readouterr().err
    assert [path.read_bytes() for path in sorted(hand_ins[0].parent.iterdir())] == [FROZEN] * 3


def test_no_table_is_written_if_one_would_replace_the_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("variances.csv").write_text(text := "a,b\n1.5,2\n3,4.5\n5,1\n")
    assert main(["run", "pca", "variances.csv", "--out", "."]) == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_a_read_only_sheet_is_refused_and_a_name_gets_its_extension(hand_ins):
    assert main(["marks", "class [1]", "--out", "week 1.2"]) == 0
    assert files_on("week 1.2.csv") == hand_ins
    Path("week 1.2.csv").chmod(0o444)
    assert main(["marks", str(hand_ins[0]), "--out", "week 1.2.csv"]) == 2
    assert files_on("week 1.2.csv") == hand_ins


def test_stars_work_where_the_shell_expands_none(hand_ins, capsys):
    pattern = str(Path("class [1]", "*.foldgui"))
    assert main(["marks", pattern, "--out", "marks.csv"]) == 0
    assert files_on("marks.csv") == hand_ins
    assert main(["report", pattern, "--out", "reports"]) == 0
    assert sorted(path.name for path in Path("reports").iterdir()) == ["a.html", "b.2.html", "c.html"]
    assert main(["marks", "*.foldgui", "--out", "none.csv"]) == 2
    assert "No file matches *.foldgui" in capsys.readouterr().err


def test_a_file_that_another_program_holds_is_called_so(hand_ins, monkeypatch, capsys):
    def denied(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", denied)
    assert main(["marks", str(hand_ins[0]), "--out", "marks.csv"]) == 2
    assert "open in another program" in capsys.readouterr().err


def test_running_out_of_memory_is_one_line(monkeypatch, capsys):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr(cli, "load", exhausted)
    assert main(["describe", "sample:iris"]) == 2
    assert capsys.readouterr().err.startswith("foldgui: There is not enough memory")


@pytest.mark.skipif(sys.platform == "win32", reason="it names a closed pipe otherwise")
def test_a_closed_pipe_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", fg.__name__, "describe", "sample:six-points"]
    ended = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert ended.stderr == b""
