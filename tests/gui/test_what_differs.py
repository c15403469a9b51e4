"""The view "What differs", through the real window."""

import numpy as np

import foldgui as fg
from foldgui.project.document import Document
from foldgui.project.work import Work
from foldgui.views.picture import Heat, Line


def test_from_a_selection_to_one_column(ui):
    ui.workspace.select(np.arange(160, 260))
    ui.settle()
    ui.press("What differs?")
    ui.panel = ui.window.active_panel()
    assert ui.panel.view.name == "differences"
    assert "Selected: high in" in ui.sentence
    assert "No p-values" in ui.sentence
    ui.drag(ui.at(*ui.layers()[0].xy[2]))
    assert ui.panel.picture.charts[1].x.label == ui.panel.picture.charts[0].y.names[2]
    assert len(ui.layers(chart=1)[0].rows) == 342
    ui.set(by="island")
    assert "differ by island (q < 0.05)" in ui.sentence
    ui.set(by="rows:selected")
    assert "Selected: high in" in ui.sentence


def test_it_follows_the_clusters_and_describes_them(ui):
    ui.view("kmeans/clusters")
    ui.set(k=5)
    ui.view("kmeans/differences")
    ui.set(by="clusters:kmeans")
    assert ui.layers(Heat)[0].values.shape == (4, 5)
    ui.set(listed="groups")
    assert len(ui.panel.picture.table_rows) == 15
    ui.view("kmeans/clusters")
    ui.press("Add clusters to the table")
    ui.view("kmeans/differences")
    ui.set(by="Cluster")
    assert "No p-values" in ui.sentence


def test_a_share_selects_its_rows(ui):
    ui.workspace.edit(lambda work: work.edited("with_role", ["island"], "feature"))
    ui.view("kmeans/differences")
    ui.set(feature="island")
    ui.drag(ui.at(0, 1, chart=1))
    data = ui.workspace.data
    assert {(data.target.text(row), data.column("island").text(row)) for row in ui.selected} == {("Adelie", "Dream")}


def test_the_centres_of_spectra_are_curves(ui):
    x = np.random.default_rng(0).normal(size=(30, 60)).cumsum(axis=1)
    ui.workspace.open(Document(Work(fg.Dataset.from_arrays(x, names=[str(400 + 2 * n) for n in range(60)]))))
    ui.view("kmeans/centres")
    assert [line.x[0] for line in ui.layers(Line)] == [400] * 3
    assert ui.panel.picture.table
