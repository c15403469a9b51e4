"""Mended tables in scripts, in projects and after Reload."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from helpers import notes, problem

import foldgui as fg
from foldgui.data.doubts import Doubt
from foldgui.project.file import Project, open_project, save
from foldgui.project.reloading import reloaded
from foldgui.project.script import script
from foldgui.project.work import Work, load_of, work_on

ROWS = [f"{('KO', 'WT')[n % 2]}_{n},{n}.5,{9999 if n == 4 else n * n % 7 + 0.25}" for n in range(20)]


def written(path, header, rows):
    path.write_text("\n".join([header, *rows, ""]), "utf-8")
    return path


def opened(path):
    return work_on(fg.load(path), path)


def contents(data):
    """In no order of rows."""
    rows = [(*(c.text(row) for c in data.columns), bool(data.test[row])) for row in range(len(data))]
    return [(c.name, c.kind, c.role, c.levels) for c in data.columns], sorted(rows), data.gap_codes


@pytest.fixture
def mended(tmp_path):
    path = written(tmp_path / "t.csv", "id,a,b", ROWS)
    second = written(tmp_path / "s.csv", "id,group", [f"{row.split(',')[0]},{row[0]}'" for row in ROWS[1:]])
    work = opened(path).with_annotations(other := fg.load(second), load_of(other, second))
    work = work.edited("with_cell", 2, "a", 0.125).edited("with_cell", 2, "id", "KO_22")
    work = work.edited("with_cell", 3, "group", "").edited("with_gap_code", ["b"], 9999.0).edited("without_target")
    work = work.edited("with_class", [0, 1], "x", "own").edited("with_class", [5], "y", "own")
    return work.edited("with_class_from_names", "stem", "kind").edited("with_test_rows", [2, 7])


def test_a_script_and_a_project_give_the_same_data(mended, tmp_path):
    names = {}
    exec(script(mended, fg.Pca(), mended.data), names)
    save(Project(mended), tmp_path / "p.foldgui")
    work = open_project(tmp_path / "p.foldgui").work
    assert contents(names["data"]) == contents(work.data) == contents(mended.data)
    assert work.recipe == mended.recipe
    assert tmp_path / "s.csv" in work.input_files()
    assert work.recipe.test_rows_edit.name == "with_test_rows"


def test_every_edit_follows_its_rows_through_two_reloads(mended, tmp_path):
    work = mended
    for rows in (ROWS[::-1], ROWS[7:] + ROWS[:7]):
        fresh = reloaded(work, fg.load(written(tmp_path / "t.csv", "id,a,b", rows)))
        work = fresh.work
        assert (contents(work.data), fresh.losses) == (contents(mended.data), ())


def test_what_cannot_be_kept_is_named(mended, tmp_path):
    (tmp_path / "s.csv").unlink()
    fresh = reloaded(mended, fg.load(written(tmp_path / "t.csv", "id,a,b", ROWS[3:])))
    said = " ".join(map(str, fresh.losses))
    for words in ("s.csv could not be joined", "a for KO_22", "own for KO_0, WT_1", "1 of the test rows"):
        assert words in said
    assert fresh.work.data.column("group").labels(np.arange(3)).tolist() == ["", "K'", "W'"]
    assert tmp_path / "s.csv" in fresh.work.input_files()


def test_edited_rows_are_found_without_an_id(tmp_path):
    rows = [f"{n}.5,{n % 3}.25,{'pq'[n % 2]}" for n in range(12)]
    path = written(tmp_path / "t.csv", "a,b,class", rows)
    work = opened(path).edited("with_cell", 1, "a", 7.5).edited("with_cell", 2, "b", None)
    work = work.edited("with_class", [2, 3], "r", "class").edited("with_renamed", "class", {"p": "P"})
    work = work.edited("with_cell", 5, "a", 50.5).edited("with_cell", 1, "a", 7.5)
    rows[5] = "50.5,2.25,q"
    fresh = reloaded(work, fg.load(written(path, "a,b,class", rows[::-1])))
    assert fresh.moves.tolist() == list(range(11, -1, -1))
    assert contents(fresh.work.data) == contents(work.data)


def test_changed_annotations_lose_no_row(tmp_path):
    path = written(tmp_path / "t.csv", "a,b,class", [f"{n}.5,{n % 3}.25,{'pq'[n % 2]}" for n in range(12)])
    second = written(tmp_path / "s.csv", "class,dose", ["p,1.5", "q,2.5"])
    work = opened(path).with_annotations(other := fg.load(second), load_of(other, second))
    written(second, "class,dose", ["p,3.5", "q,2.5"])
    fresh = reloaded(work, fg.load(path))
    assert (fresh.moves.tolist(), fresh.work.data.column("dose").values[0]) == (list(range(12)), 3.5)


def test_edits_of_test_rows_outlast_their_file(tmp_path):
    path = written(tmp_path / "t.csv", "id,a,b", ROWS[:15])
    second = written(tmp_path / "u.csv", "id,a,b", ROWS[15:])
    work = opened(path).with_test(other := fg.load(second), load_of(other, second))
    work = work.edited("with_cell", 16, "a", 0.125).edited("with_class", [1, 17], "x", "own")
    second.unlink()
    kept = reloaded(work, fg.load(path)).work
    assert notes(kept.data)[0] == "old_test_rows"
    written(second, "id,a,b", ROWS[15:])
    assert contents(kept.data) == contents(reloaded(kept, fg.load(path)).work.data) == contents(work.data)


def test_opening_a_project_settles_no_doubt(tmp_path):
    data = replace(fg.Dataset.from_arrays(np.eye(3)), doubts=(Doubt("blanks", ("x1",), ("b",)),))
    save(Project(Work(data)), tmp_path / "p.foldgui")
    assert fg.load(tmp_path / "p.foldgui").doubts == data.doubts


@pytest.mark.parametrize(
    "damage",
    [
        {"name": "with_cell", "arguments": [-1, "a", 1]},
        {"name": "with_cell", "arguments": [1, "a", [1]]},
        {"name": "with_cell", "arguments": [1, "a", 1], "memo": [{}]},
        {"name": "with_class", "arguments": [["1"], "x", "own"]},
        {"name": "with_test_rows", "arguments": [3]},
        {"name": "with_annotations", "arguments": [3, {}, None]},
        {"name": "with_gap_code", "arguments": [[1], 9]},
        {"b": ["9999"]},
    ],
)
def test_damaged_edits_are_refused(mended, tmp_path, damage):
    save(Project(mended), tmp_path / "p.foldgui")
    with zipfile.ZipFile(tmp_path / "p.foldgui") as old, zipfile.ZipFile(tmp_path / "q.foldgui", "w") as new:
        document = json.loads(old.read("project.json"))
        if "name" in damage:
            document["recipe"]["edits"].append({"memo": [], **damage})
        else:
            document["data"]["gap_codes"] = damage
        for name in old.namelist():
            new.writestr(name, json.dumps(document) if name == "project.json" else old.read(name))
    with problem("damaged_project"):
        open_project(tmp_path / "q.foldgui")
