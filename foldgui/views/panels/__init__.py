"""One file for each panel: its options, and its views as functions from a result to a picture."""

from typing import Any

from foldgui.views.panels import (
    chain,
    compare,
    experiments,
    fold_merge,
    folds,
    kmeans,
    knn,
    outliers,
    paint,
    pca,
    prepare,
    svm,
)
from foldgui.views.scene import PanelPlan

_ALL: list[PanelPlan[Any]] = [
    pca.PANEL,
    folds.PANEL,
    kmeans.PANEL,
    knn.PANEL,
    outliers.PANEL,
    svm.PANEL,
    compare.PANEL,
    fold_merge.PANEL,
    chain.PANEL,
    prepare.PANEL,
    paint.PANEL,
    experiments.PANEL,
]
PANELS = {plan.name: plan for plan in _ALL}
VIEWS = {plan.full_name(view): (plan, view) for plan in _ALL for view in plan.views}
