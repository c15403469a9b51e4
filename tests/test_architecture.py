"""The examples of docs/architecture.md, as files in a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT
from sklearn.datasets import load_iris
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from foldgui.data.splits import part_numbers

USE_THEM = """
import json
import foldgui as fg
from foldgui.methods.learners import LEARNERS
from foldgui.methods.splitters import CrossValidation
from foldgui.methods.validation import evaluate
from foldgui.project.work import Work
from foldgui.views.report import pictures

iris = fg.load("sample:iris")
knn = fg.KnnSweep(k_max=1, fold=2, fold_kind="random").run(iris)
by_means = evaluate(knn.space.steps, LEARNERS.kind("nearest-mean")(), CrossValidation().split(knn.space))
tried = fg.FoldMerge(learner="nearest-mean", effort="all").run(iris)
work = Work(iris, settings={"spread": {"scale": "none"}}, shown=("spread/widths",))
found = {
    "package": fg.__file__,
    "knn": knn.validation_scores[0],
    "by_means": by_means.predicted[:, 0].tolist(),
    "tried": str(tried.tables()),
    "merge": fg.Merge(learner="nearest-mean").run(iris).finding(),
    "view": pictures(work)[0].picture.sentence,
}
print(json.dumps(found))
"""


def add_entry(file, to, entry, imported=""):
    text = file.read_text("utf-8")
    file.write_text(re.sub(rf"(?m)^{to}\b.*", rf"{imported}\n\g<0>\n    {entry},", text), "utf-8")


@pytest.fixture
def copy(tmp_path):
    for name in ("foldgui", "resources"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    examples = re.findall(r"```python\n# (?:a line in )?(\S+)\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python")
    for name, code in examples:
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(code)
    package = tmp_path / "foldgui"
    add_entry(package / "analyses" / "__init__.py", "HOMES", '"spread": "spread:Spread"')
    add_entry(package / "views/panels/__init__.py", "_ALL", "spread.PANEL", "from foldgui.views.panels import spread")
    return tmp_path


def test_the_examples_work_as_the_page_says(copy):
    environment = os.environ | {"PYTHONPATH": str(copy), "NUMBA_CACHE_DIR": str(copy / "kernels")}
    found = json.loads(subprocess.check_output([sys.executable, "-c", USE_THEM], cwd=copy, env=environment))
    assert found["package"].startswith(str(copy))

    x, y = load_iris(return_X_y=True)
    directions = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 2))).Q

    def validated(model):
        pipeline = make_pipeline(StandardScaler(), FunctionTransformer(lambda rows: rows @ directions), model)
        return cross_val_predict(pipeline, x, y, cv=PredefinedSplit(part_numbers(y, 5, 0)))

    assert found["knn"] == pytest.approx(np.mean(validated(KNeighborsClassifier(1)) == y))
    assert found["by_means"] == validated(NearestCentroid()).tolist()
    assert "Random directions" in found["tried"]
    assert "That is Nearest mean trained" in found["merge"]
    assert found["view"] == "petal length (cm) is the widest."
