"""A view's finding is the one that its script, the command line and a lab's checker get."""

import json
from dataclasses import replace

import pytest

import foldgui as fg
from foldgui.cli import main
from foldgui.labs.checking import ShownValues
from foldgui.project.file import Project, save
from foldgui.project.script import script
from foldgui.project.work import work_on
from foldgui.views.panels import VIEWS
from foldgui.views.report import pictures

WITH_FINDINGS = [name for name, (_, view) in VIEWS.items() if view.analysis and view.has_finding]
SEVEN = [[(0.3, 0.25), (0.7, 0.25), (0.45, 0.8)]]
SETTINGS = {
    "pca": {"components": 3, "scale": "range"},
    "lda": {"components": 1, "scale": "pareto"},
    "pls": {"components": 1, "scale": "range"},
    "see-fold": {"kind": "tsne", "perplexity": 12, "seed": 2, "origin": "lda", "way": 40},
    "prototypes": {"components": 2, "per_class": 2, "seed": 1},
    "kmeans": {"k": 4, "init": "random", "seed": 3, "step": 2, "most_k": 5, "scale": "range"},
    "hierarchical": {"k": 5, "linkage": "complete", "scale": "range"},
    "differences": {"by": "clusters:kmeans"},
    "knn": {"k": 9, "k_max": 20, "metric": "manhattan", "weights": "distance", "row": 12, "strokes": SEVEN},
    "outliers": {"method": "lof", "k": 7, "share": 5, "row": 30},
    "svm": {"kernel": "poly", "degree": 2, "c": 3, "gamma": 0.4, "coef0": 1, "class_weight": "balanced"},
    "gradient-svm": {"epochs": 3, "epoch": 1, "exact": True, "penalty": 0.1, "positive": "Gentoo"},
    "compare": {"scale": "range", "seed": 3},
    "roc": {"model": "svm", "positive": "Adelie", "threshold": 0.4},
    "merge": {"model": "kmeans", "size": 4, "learner": "svm", "seed": 2},
    "chain": {"orders": 9, "order": 4, "runs": 300, "noise_mean": 0.2, "sample_rows": 12, "truth": "data"},
    "refit-chain": {"mode": "accumulate", "runs": 100, "orders": 4},
    "fold-merge": {"allowed_loss": 6, "seed": 1, "trial": 3},
    "consistency": {"components": 1, "kind": "whiten"},
    "cover": {"points": 6, "runs": 40},
    "crowding": {"rows": 40, "dimensions": 30},
}
OPTIONS = {
    "pca": {"across": 2, "up": 4},
    "knn": {"measure": "balanced", "plane": "columns", "column_x": "body_mass_g"},
    "svm": {"plane": "columns", "column_y": "flipper_length_mm"},
}


def usual_work(view):
    source = "sample:" + {"knn/digit": "mnist-5k", "knn/dimensions": "wine"}.get(view, "penguins")
    work = work_on(fg.load(source), source).edited("with_split", 0.3, 5).edited("leaving_out", [0, 1])
    return work.edited("with_cell", 7, "species", None) if view == "compare/predictions" else work


def changed_work(view):
    work = usual_work(view)
    for analysis, values in SETTINGS.items():
        work = work.with_settings(analysis, values)
    for panel, values in OPTIONS.items():
        work = work.with_options(panel, values)
    if view == "prepare/steps":
        return work.with_steps(["log", ("smooth", {"window": 3, "degree": 1})]).edited("with_scaling", "pareto")
    if view == "svm/mercer":  # every true kernel has the same finding
        return work.with_settings("svm", {"kernel": "sigmoid"})
    return work


def sentence_of(view, work):
    (shown,) = pictures(replace(work, shown=(view,)))
    assert shown.problem is None
    return shown.picture.sentence


@pytest.mark.parametrize("name", WITH_FINDINGS)
def test_scripts_commands_and_labs_get_what_the_view_shows(name, tmp_path, capsys):
    plan, view = VIEWS[name]
    work = changed_work(name)
    query = plan.query(view, work)
    names = {}
    exec(script(work, query.analysis, query.data), names)
    finding = capsys.readouterr().out.splitlines()[0]
    assert finding
    assert sentence_of(name, work).startswith(finding)
    assert not sentence_of(name, usual_work(name)).startswith(finding), "the settings made no difference"

    save(Project(work), tmp_path / "work.foldgui")
    assert main(["run", view.analysis.name, str(tmp_path / "work.foldgui"), "--view", name]) == 0
    assert json.loads(capsys.readouterr().out)["finding"] == finding

    checker = ShownValues(work, name)
    for key, value in names["result"].summary().items():
        if isinstance(value, float):
            assert checker.value(f"{view.analysis.name}.{key}") == value


def test_two_maps_on_other_columns_each_keep_their_result():
    work = changed_work("knn/map")
    knn, knn_map = VIEWS["knn/map"]
    svm, boundary = VIEWS["svm/boundary"]
    before = knn.query(knn_map, work)
    assert svm.query(boundary, work).data is not before.data
    assert knn.query(knn_map, work) == before
