from dataclasses import replace

import numpy as np
import pytest
from helpers import blobs
from PySide6.QtCore import QPointF

import foldgui as fg
from foldgui.gui.figure.branches import Branches
from foldgui.gui.figure.export import Paper, as_vector, numbers_behind
from foldgui.gui.figure.look import CLASS_COLOURS, Look
from foldgui.project.work import Work
from foldgui.views.picture import PALETTE_SIZE
from foldgui.views.report import pictures


@pytest.fixture
def tree(ui):
    return ui.view("kmeans/tree").runner.result.hierarchy


def drawing(ui):
    return ui.panel.figure.plots[0].drawings()[0]


def at(ui, across, place):
    """In the figure, so many pixels from the frame's left edge."""
    plot = ui.panel.figure.plots[0]
    return QPointF(across, plot.frame.y.pixel(float(place))) - plot.local(QPointF())


def on_tree(ui, height, place):
    return at(ui, drawing(ui).heights.pixel(float(height)), place)


def test_the_cut_is_dragged_without_a_new_tree_and_its_clusters_are_added(ui, tree):
    lower = np.mean(tree.cut_range(5))
    ui.drag(on_tree(ui, drawing(ui).layer.cut.at, 9), on_tree(ui, tree.top, 9), on_tree(ui, lower, 9))
    assert "into 5 clusters" in ui.sentence
    assert ui.panel.runner.result.hierarchy is tree
    ui.press("Add clusters to the table")
    assert ui.workspace.data.column("Cluster").levels == ("1", "2", "3", "4", "5")


def test_a_branch_a_leaf_and_a_lasso_select_their_rows(ui, tree):
    data = ui.workspace.data
    branch = on_tree(ui, tree.heights[-1] * 0.8, tree.places[tree.children[-1, 0]])
    assert "123 rows, merged at height" in ui.panel.figure.tip(branch)
    ui.drag(branch)
    assert {data.target.text(row) for row in ui.selected} == {"Gentoo"}
    assert len(ui.selected) == 123
    rows = drawing(ui).layer.rows
    across = drawing(ui).lanes.heat.left() + 5
    ui.drag(at(ui, across, 200.5))
    assert ui.selected == [rows[200]]
    assert "bill_depth_mm: " in ui.panel.figure.tip(at(ui, across, 200.5))
    ui.drag(at(ui, across, 10), at(ui, across + 40, 30))
    assert ui.selected == sorted(rows[10:30])


def test_one_selected_row_of_many_lights_up(ui):
    ui.open("sample:digits")
    ui.view("kmeans/tree")
    mark = at(ui, drawing(ui).lanes.marks.center().x(), 900).toPoint()

    def is_lit():
        image = ui.panel.figure.grab().toImage()
        return any(image.pixelColor(mark.x(), mark.y() + down) == Look().colour("ink") for down in range(-2, 3))

    assert not is_lit()
    ui.workspace.select(drawing(ui).layer.rows[[900]])
    assert is_lit()


def test_a_zoom_stays_within_the_rows_and_ends_with_other_data(ui, tree):
    plot = ui.panel.figure.plots[0]
    plot.zoom(0.05, QPointF(300, 100))
    assert drawing(ui).lanes.names.width() > 0
    plot.pan(QPointF(500, -1e5))
    assert plot.box.viewRange() == [[0, 1], pytest.approx([0, 0.05 * 342])]
    ui.workspace.edit(lambda work: work.edited("leaving_out", [0, 1]))
    ui.settle()
    assert plot.box.viewRange()[1] == [0, 340]
    assert drawing(ui).lanes.names.width() == 0


def test_branches_finer_than_a_pixel_are_not_drawn_one_by_one():
    tree = fg.Hierarchical().run(fg.Dataset.from_arrays(*blobs(0, 3000, 5))).hierarchy
    assert len(Branches.of(tree, 0, 3000, finest=1).nodes) == 3 * 2999 + 1
    coarse = Branches.of(tree, 0, 3000, finest=30)
    assert len(coarse.nodes) < 600
    tips = coarse.nodes[coarse.heights[:, 1] == 0]
    assert (tree.stops - tree.starts)[tips].sum() == 3000


def test_exports_name_the_leaves_and_columns(ui):
    x, y = blobs(0, 12, 3, spread=9)
    work = Work(fg.Dataset.from_arrays(x, y, names=["a<b", "c", "d"]), settings={"hierarchical": {"scale": "none"}})
    picture = pictures(replace(work, shown=("kmeans/tree",)))[0].picture
    svg = as_vector(picture, Paper(format="svg")).decode()
    assert all(f">{text}</text>" in svg for text in ("a&lt;b", "11", "k = 3", "Merge height"))
    table = dict(numbers_behind(picture))
    np.testing.assert_allclose(table["c"], x[table["Row"] - 1, 1])


def test_clusters_share_a_colour_only_with_their_own_class(ui, tree):
    assert len(CLASS_COLOURS) == PALETTE_SIZE
    assert drawing(ui).layer.clusters.colours.tolist() == [0, 2, 1]
    ui.set(k=1)
    assert drawing(ui).layer.clusters.colours.tolist() == [3]
