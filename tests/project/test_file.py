import errno
import json
import os
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from helpers import AWKWARD, ROOT, awkward_csv, problem

import foldgui as fg
from foldgui.data.describe import describe
from foldgui.project.file import Project, open_project, save
from foldgui.project.lab_progress import Answer
from foldgui.project.migrations import VERSION
from foldgui.project.recipe import DataEdit
from foldgui.project.script import script
from foldgui.project.work import Work, work_on


def saved(data, path):
    save(Project(Work(data), data.test), path)
    return path


def rewritten(path, change, to):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(to, "w") as new:
        document = json.loads(old.read("project.json"))
        change(document)
        for name in old.namelist():
            new.writestr(name, json.dumps(document) if name == "project.json" else old.read(name))
    return to


def test_the_frozen_version_1_file_opens_whole():
    project = open_project(ROOT / "tests" / "frozen" / "version-1.foldgui")
    work, data = project.work, project.work.data
    assert (len(data), data.test.sum(), data.left_out.sum(), project.selection.sum()) == (50, 10, 2, 3)
    assert set(data.target.levels) == set(AWKWARD)
    assert data.source.origin.startswith(b"id,")
    assert work.analysis("svm") == fg.Svm(c=3, kernel="linear", fold=2)
    assert work.analysis("kmeans").start == ((0, 0, 0), (1, 1, 1))
    assert (work.notes, project.lab_progress.lab, project.lab_progress.step) == ({"pca": "笔记"}, "2-pca", 1)
    assert [answer.right for answer in project.lab_progress.answers.values()] == [True]
    x = np.array([column.values for column in data.features]).T[~data.test & ~data.left_out]
    np.testing.assert_allclose(work.analysis("pca").run(data).variances, np.linalg.eigvalsh(np.corrcoef(x.T))[::-1])


def test_the_frozen_version_2_file_opens_whole():
    project = open_project(ROOT / "tests" / "frozen" / "version-2.foldgui")
    work, progress = project.work, project.lab_progress
    target = work.data.target
    assert (progress.student, [(one.tries, one.choice) for one in progress.answers.values()]) == ("学生 7", [(2, 1)])
    assert set(target.levels) == set(AWKWARD) - {"a&b"}
    assert work.recipe.edits[0] == DataEdit("with_renamed", (target.name, {"a&b": "类别"}))
    assert work.data.matched(fg.load(awkward_csv())).target.levels == target.levels


def test_options_of_version_2_that_findings_depend_on_become_settings(tmp_path):
    def as_0_2_0_saved_them(document):
        document["settings"]["view:knn"] = {"view": "mistakes", "k": 7, "measure": "above"}
        document["settings"]["view:svm"] = {"epoch": 3}
        document["settings"]["view:fold-merge"] = {"loss": 2.5}
        document["data"]["hints"].update(scale="none", gamma=2.0, painted=True)

    frozen = ROOT / "tests" / "frozen" / "version-2.foldgui"
    work = open_project(rewritten(frozen, as_0_2_0_saved_them, tmp_path / "p.foldgui")).work
    assert work.analysis("knn").k == 7
    assert work.analysis("gradient-svm").epoch == 3
    assert work.analysis("fold-merge").allowed_loss == 2.5
    assert (work.options["knn"], work.chosen_views["knn"]) == ({"measure": "above"}, "mistakes")
    assert (work.data.defaults, work.data.is_painted, work.data.is_sample) == (("none", 2.0), True, False)


def test_the_frozen_version_3_file_opens_whole():
    project = open_project(ROOT / "tests" / "frozen" / "version-3.foldgui")
    work, progress = project.work, project.lab_progress
    assert (len(work.data), work.data.test.sum(), work.data.left_out.sum(), project.selection.sum()) == (50, 10, 2, 3)
    assert [edit.name for edit in work.recipe.edits] == ["with_renamed", "with_split", "leaving_out"]
    assert work.data.matched(fg.load(awkward_csv())).target.levels == work.data.target.levels
    assert work.analysis("knn") == fg.KnnSweep(k=7, fold=2, fold_kind="kernel", fold_gamma=0.5)
    assert (work.options["knn"], work.chosen_views) == ({"measure": "above"}, {"knn": "mistakes"})
    assert (work.titles["knn/sweep"].title, work.notes, work.shown) == ("标题", {"knn": "笔记"}, ("knn/sweep",))
    assert (work.set_up_for, progress.lab, progress.step, progress.student) == ("2-pca/2", "2-pca", 1, "学生 7")
    assert progress.answers == {("2-pca", 2, "answer"): Answer("PCA", "How many?", "2", True, 4, 2, True, -1)}
    assert progress.shelved_notes == {"iris": {"pca": "kept"}}


def test_the_frozen_version_4_file_opens_whole():
    work = open_project(ROOT / "tests" / "frozen" / "version-4.foldgui").work
    data = work.data
    assert (data.grouping, data.dismissed_ids) == (("column", "id"), ("id",))
    assert (data.odd_rows, data.doubted_rows, data.left_out.sum()) == ((2, 4), (5,), 5)
    assert (work.analysis("svm").tuned, work.analysis("svm").c) == (True, 10)


def test_a_logarithm_that_was_saved_with_a_shift_keeps_it(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n0,1\n0.5,3\n2,2\n7,9\n")
    work = work_on(fg.load(tmp_path / "t.csv"), tmp_path / "t.csv").edited("with_log", ["a", "b"], True)
    save(Project(work), tmp_path / "p.foldgui")

    def as_version_3(document):
        document["version"] = 3
        document["data"]["columns"][0]["log_shift"] = 1.0

    work = open_project(rewritten(tmp_path / "p.foldgui", as_version_3, tmp_path / "q.foldgui")).work
    names = {}
    exec(script(work, fg.Pca(scale="none"), work.data), names)
    for space in (fg.Pca(scale="none").run(work.data).space, names["result"].space):
        np.testing.assert_allclose(space.x, np.log10([[1, 1], [1.5, 3], [3, 2], [8, 9]]))


def test_every_format_has_a_frozen_file():
    for version in range(1, VERSION + 1):
        with zipfile.ZipFile(ROOT / "tests" / "frozen" / f"version-{version}.foldgui") as archive:
            assert json.loads(archive.read("project.json"))["version"] == version


@pytest.mark.parametrize("name", ["penguins", "mnist-5k", "two-blobs"])
def test_data_come_back_the_same(sample, tmp_path, name):
    data = fg.load(saved(sample(name), tmp_path / "no suffix"))
    assert describe(data) == describe(sample(name))
    assert (data.defaults, data.image_shape) == (sample(name).defaults, sample(name).image_shape)
    np.testing.assert_array_equal(fg.Pca().run(data).scores, fg.Pca().run(sample(name)).scores)


def test_newer_and_damaged_files(sample, tmp_path):
    path = saved(sample("penguins"), tmp_path / "p.foldgui")
    with problem("newer_project"):
        open_project(rewritten(path, lambda document: document.update(version=VERSION + 1), tmp_path / "q.foldgui"))
    path.write_bytes(path.read_bytes()[:-100])
    with problem("damaged_project"):
        open_project(path)


def test_mangled_projects_open_soundly_or_are_refused(tmp_path):
    rng, path, refused = random.Random(0), saved(fg.load(awkward_csv()), tmp_path / "p.foldgui"), 0

    def mangle(node):
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.85:
            mangle(node[key])
        else:
            node[key] = rng.choice([None, -1, 7, 1e99, "", "x", [], {}, [1], {"a": 1}, True])

    for round_ in range(600):
        bad = rewritten(path, lambda saved: mangle(rng.choice([saved, saved["data"]])), tmp_path / "q.foldgui")
        if round_ % 4 == 0:
            content = bytearray(path.read_bytes())
            content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
            bad.write_bytes(content)
        try:
            work = open_project(bad).work
            assert work.analysis("pca").run(work.data).finding()
            saved(work.data, tmp_path / "again.foldgui")
        except fg.Problem:
            refused += 1
    assert 100 < refused < 600


KILLED = """
import os, pathlib, sys, foldgui
from foldgui.project.file import Project, Work, save
data = foldgui.load("sample:mnist-5k")
save(Project(Work(data), data.test), pathlib.Path(sys.argv[1]), lambda done, _: done > 0.4 and os._exit(9))
"""


def test_a_kill_or_a_full_disk_mid_save_leaves_the_old_file_whole(sample, tmp_path, monkeypatch):
    path = saved(sample("penguins"), tmp_path / "p.foldgui")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with problem("unwritable"):
        saved(sample("iris"), path)
    assert list(tmp_path.iterdir()) == [path]
    assert subprocess.call([sys.executable, "-c", KILLED, path]) == 9
    assert describe(fg.load(path)) == describe(sample("penguins"))
    assert len(list(tmp_path.iterdir())) == 2
    monkeypatch.undo()
    saved(sample("iris"), tmp_path / "q.foldgui")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["p.foldgui", "q.foldgui"], "a draft stayed behind"
