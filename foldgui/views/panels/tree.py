"""The view of hierarchical clustering: the tree with its cut, and the table in the tree's order."""

import numpy as np

from foldgui.analyses.clustering import Clustering
from foldgui.analyses.hierarchical import MOST_CLUSTERS, Hierarchical, HierarchicalResult
from foldgui.base.settings import Settings
from foldgui.base.text import mark, sentences, tr
from foldgui.methods.heat_map import HeatMap
from foldgui.methods.validation import MOST_CLASSES
from foldgui.project.work import Work
from foldgui.views.effects import Change, Edit
from foldgui.views.picture import PALETTE_SIZE, Axis, Button, Chart, Dendrogram, Groups, Picture, Ramp, Rule
from foldgui.views.scene import Scene, View

MANY_ROWS = 400  # about the pixels that the map has down; past them, rows share a line
MOST_ON_SLIDER = 20


def add_clusters_button(result: Clustering) -> Button:
    def with_clusters(work: Work) -> Work:
        data = work.data.with_added(tr("Cluster"), result.space.all_rows, result.all_labels() + 1, "category")
        return work.with_added_columns(data)

    return Button(tr("Add clusters to the table"), Edit(with_clusters))


def _classes(result: HierarchicalResult, rows: np.ndarray) -> Groups | None:
    target = result.space.data.target
    if target is None or not 0 < len(target.levels) <= MOST_CLASSES:
        return None
    return Groups(target.values[rows], target.levels, np.arange(len(target.levels)))


def _cluster_colours(result: Clustering, classes: Groups | None) -> np.ndarray:
    """(k,). A cluster that is matched to a class has its colour. The others take first those that no class has."""
    if classes is None:
        return np.arange(result.k)
    colours = result.matched_classes()
    taken = set(colours[colours >= 0] % PALETTE_SIZE)
    after_classes = (np.arange(PALETTE_SIZE) + len(classes.names)) % PALETTE_SIZE
    free = [colour for colour in after_classes if colour not in taken] or list(after_classes)
    colours[colours < 0] = np.resize(free, np.count_nonzero(colours < 0))
    return colours


def _ramp(heat: HeatMap, is_scaled: bool) -> Ramp:
    low, high = heat.usual_range
    label = tr("Scaled value") if is_scaled else tr("Value")
    if heat.is_centred:
        reach = max(-low, high)
        return Ramp(-reach, reach, label, "signed")
    return Ramp(low, high, label)


def _remarks(result: HierarchicalResult, heat: HeatMap) -> str:
    """Says where the picture is not just the table."""
    n_rows = len(result.rows)
    remarks = []
    if result.hierarchy.is_of_centres:
        remarks.append(tr("The heat map shows each row as its centre."))
    if n_rows > MANY_ROWS:
        remarks.append(tr("Rows that share a line of the heat map are averaged."))
    if (run := int(heat.column_edges[1])) > 1:
        remarks.append(tr("Neighbouring columns are averaged, {n:,} at a time.", n=run))
    if heat.column_tree is not None and heat.rows_seen < n_rows:
        remarks.append(tr("The tree of the columns is from {n:,} random rows.", n=heat.rows_seen))
    if len(result.space.test_rows):
        remarks.append(tr("Test rows are not in the tree; each goes to the nearest cluster mean."))
    return sentences(*remarks)


def tree(scene: Scene[HierarchicalResult, Settings]) -> Picture:
    result = scene.result
    hierarchy = result.hierarchy
    rows = result.rows[hierarchy.order]
    heat = result.heat_map(scene.progress)
    classes = _classes(result, rows)

    def cut_at(height: float) -> Change:
        return Change({"k": min(hierarchy.clusters_at(height), MOST_CLUSTERS)})

    layer = Dendrogram(
        tree=hierarchy,
        rows=rows,
        name_of=scene.data.row_name,
        clusters=Groups(result.labels[hierarchy.order], result.names, _cluster_colours(result, classes)),
        classes=classes,
        cut=Rule(result.cut_height, f"k = {result.k}", move=cut_at),
        heat=heat,
        ramp=_ramp(heat, result.space.unfolded.is_scaled),
        table=result.leaf_table,
    )
    return Picture(
        [Chart([layer], Axis(tr("Merge height")), Axis(flipped=True), bare=True, scrolls=True)],
        _remarks(result, heat),
        hint=tr("Drag the cut, click a branch, or zoom with the wheel."),
        buttons=[add_clusters_button(result)],
        tops={"k": min(max(hierarchy.n_leaves, 2), MOST_ON_SLIDER)},
    )


TREE = View(name="tree", title=mark("Tree"), analysis=Hierarchical, draw=tree, sight=("k", "linkage", "scale"))
