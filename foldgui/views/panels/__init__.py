"""One file for each panel: its options, and its views as functions from a result to a picture."""

from foldgui.views.panels import chain, experiments, fold_merge, kmeans, knn, merge, outliers, paint, pca, svm

PANELS = {
    module.PANEL.name: module.PANEL
    for module in (pca, kmeans, knn, outliers, svm, merge, chain, fold_merge, paint, experiments)
}
VIEWS = {f"{plan.name}/{view.name}": (plan, view) for plan in PANELS.values() for view in plan.views}
