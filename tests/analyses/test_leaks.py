"""Rows that are judged must have had no part in the model that judges them."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import foldgui as fg
from foldgui.data.splits import part_numbers


def replicates(name, wells=60):
    """The classes are drawn by lot, so only a row's own replicates can tell its class."""
    rng = np.random.default_rng(0)
    lines = [f"{name},Replicate,a,b,c,class"]
    for well, (centre, label) in enumerate(zip(rng.normal(size=(wells, 3)), rng.choice(["x", "y"], wells))):
        lines += [f"W{well},{n},{','.join(map(str, centre + rng.normal(0, 0.01, 3)))},{label}" for n in (1, 2, 3)]
    return fg.load("\n".join(lines).encode())


@pytest.mark.parametrize("name", ["Well", "patient_id", "样品编号"])
def test_replicates_stay_together(name):
    data = replicates(name)
    assert [column.name for column in data.features] == ["a", "b", "c"]
    knn, svm = fg.KnnSweep().run(data), fg.Svm(c=100, gamma=10).run(data)
    assert max(knn.validation_scores[0], svm.validation_score) < 0.7
    assert {"grouped", "by_folds"} <= {note.name for note in knn.notes}
    assert fg.KnnSweep().run(data.with_role([name], "ignored")).validation_scores[0] == 1
    test = data.with_split(0.25).test.reshape(-1, 3)
    assert (test.all(axis=1) == test.any(axis=1)).all()
    assert test.sum() == 45


def test_test_rows_that_share_an_id_with_training_rows_are_pointed_out():
    data = replicates("Well").with_role(["Well"], "ignored").with_split(0.25).with_role(["Well"], "id")
    assert "shared_groups" in {note.name for note in fg.Svm().run(data).notes}


def test_after_a_fold_knn_is_validated_with_the_fold_fitted_anew():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    x = rng.normal(size=(40, 1000)) + 0.2 * y[:, None]
    model = make_pipeline(StandardScaler(), PCA(2, svd_solver="full"), KNeighborsClassifier(3))
    expected = np.mean(cross_val_predict(model, x, y, cv=PredefinedSplit(part_numbers(y, 5, 0))) == y)
    assert fg.KnnSweep(fold=2).run(fg.Dataset.from_arrays(x, y)).validation_scores[2] == pytest.approx(expected)


def test_balanced_weights_are_tuned_by_balanced_accuracy():
    rng, y = np.random.default_rng(0), (np.arange(200) < 14).astype(int)
    x = rng.normal(size=(200, 2)) + y[:, None]
    found = fg.SvmSearch(kernel="linear", class_weight="balanced", scale="none").run(fg.Dataset.from_arrays(x, y))
    model = SVC(kernel="linear", class_weight="balanced", C=found.cs[2])
    predicted = cross_val_predict(model, x, y, cv=PredefinedSplit(part_numbers(y, 5, 0)))
    assert found.grid[0, 2] == pytest.approx(balanced_accuracy_score(y, predicted), abs=0.003)
    assert "guessing gets 50.0%" in fg.Svm().run(fg.Dataset.from_arrays(x, y)).finding()
