import json
import re
import shlex
import subprocess
import sys

import pytest
from helpers import ROOT

import foldgui as fg
from foldgui.analyses import ANALYSES
from foldgui.base.settings import specs
from foldgui.cli import main

SCRIPTS = (ROOT / "docs" / "scripts.md").read_text("utf-8")


def printed(capsys, *words):
    assert main([str(word) for word in words]) == 0
    return json.loads(capsys.readouterr().out)


def test_describe(capsys):
    found = printed(capsys, "describe", ROOT / "resources" / "samples" / "penguins.csv")
    assert found["rows"] == 344
    assert found["columns"][0] == {"name": "species", "kind": "category", "role": "target", "missing": 0, "mean": None}
    assert (found["columns"][5]["missing"], found["columns"][5]["mean"]) == (2, pytest.approx(4201.754386))


def test_run_takes_settings_as_flags_and_writes_tables(capsys, tmp_path):
    found = printed(capsys, "run", "pca", "sample:six-points", "--components", 1, "--out", tmp_path / "new")
    assert found["variance_ratio"] == [pytest.approx(0.95864607)]
    assert fg.load(tmp_path / "new" / "scores.csv").column("PC1").values[0] == pytest.approx(-0.50917706)
    assert printed(capsys, "run", "chain", "--orders", 3)["mean_squared_steps"] == pytest.approx([1, 2, 3], rel=0.05)


@pytest.mark.parametrize(
    "words",
    [
        "describe nothing.csv",
        "run pca sample:iris --components 0",
        "run knn sample:six-points",
        "run nonsense",
        "run pca sample:iris --target no",
    ],
)
def test_a_problem_is_one_line_and_exit_2(capsys, words):
    assert main(words.split()) == 2
    out, error = capsys.readouterr()
    assert (out, len(error.splitlines())) == ("", 1)


def test_the_self_test_passes():
    assert subprocess.call([sys.executable, "-m", "foldgui", "self-test"]) == 0


def test_the_manuals_scripts_and_commands_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "penguins.csv").write_bytes((ROOT / "resources" / "samples" / "penguins.csv").read_bytes())
    names = {}
    for code in re.findall(r"```python\n(.*?)```", SCRIPTS, re.DOTALL):
        exec(code, names)
    commands = re.findall(r"^foldgui ((?:describe|run) [^#\n]*)", SCRIPTS, re.MULTILINE)
    assert [main(shlex.split(command)) for command in commands] == [0] * max(len(commands), 1)


def test_the_manual_lists_every_analysis_and_setting():
    listed = {}
    for name, kind in ANALYSES.items():
        row = next(line for line in SCRIPTS.splitlines() if line.startswith(f"| `{kind.__name__}`, `{name}`"))
        cell = row.split(" | ")[1]
        listed[kind.__name__] = set(re.findall(r"`(\w+)=", cell))
        if other := re.match(r"As `(\w+)`", cell):
            listed[kind.__name__] |= listed[other[1]]
        shared = {"scale", "fold", "fold_kind", "fold_gamma"}
        assert specs(kind).keys() - shared <= listed[kind.__name__], name
        assert ("*" in row.split(" | ")[0]) == ("fold" in specs(kind)), name
