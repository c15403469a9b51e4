"""Analysts' jobs in the window, each from the file to an exported figure and table in at most 12 actions."""

import numpy as np
import pytest
from helpers import outside
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QDialog

import foldgui as fg

MOST_ACTIONS = 12


class Analyst:
    """Counts each click on a tab, choice from a menu and filled-in dialog."""

    def __init__(self, ui, folder):
        self.ui = ui
        self.folder = folder
        self.n_actions = 0

    def open(self, name):
        self.ui.open(outside(f"jobs/{name}.csv"))
        self.n_actions += 1

    def view(self, name):
        panel, view = name.split("/")
        self.n_actions += not self.ui.window.panels[panel].in_sight
        self.n_actions += self.ui.window.panels[panel].view.name != view
        self.ui.view(name)

    def add_step(self, name, **parameters):
        editor = self.ui.view("prepare/steps").side.steps
        editor.adder.activated.emit(editor.adder.findData(name))
        self.ui.settle()
        for key, value in parameters.items():
            editor.forms[-1].chosen.emit(key, value, False)
            self.ui.settle()
        self.n_actions += 2 + len(parameters)

    def ignore(self, first, last):
        dock = self.ui.window.docks["data"]
        ends = [dock.view.model().index(row, 0) for row in (first, last)]
        flags = QItemSelectionModel.SelectionFlag
        dock.view.selectionModel().select(QItemSelection(*ends), flags.ClearAndSelect | flags.Rows)
        next(action for action in dock.menu().actions() if action.text() == "Ignored").trigger()
        self.ui.settle()
        self.n_actions += 2

    def export(self):
        """Gives the exported table."""
        self.ui.command("export-figure")
        self.ui.paths.append(figure := self.folder / "figure.png")
        self.ui.window.findChildren(QDialog)[-1].accept()
        self.ui.settle()
        assert figure.stat().st_size > 10_000
        self.ui.command("export-numbers", table := self.folder / "table.csv")
        assert self.n_actions + 3 <= MOST_ACTIONS
        return fg.load(table)


@pytest.fixture
def analyst(ui, tmp_path):
    return Analyst(ui, tmp_path)


def test_coffees_are_told_apart(ui, analyst):
    analyst.open("coffee")
    analyst.view("folds/lda")
    assert ui.panel.runner.result.performance.value >= 0.95
    assert len(analyst.export()) >= 70


def test_the_sugar_of_peaches_is_calibrated(ui, analyst):
    analyst.open("peach")
    analyst.add_step("derivative", order=2, window=17)
    analyst.view("folds/predicted")
    assert ui.sentence.startswith("R² for Brix")
    assert 0.3 < ui.panel.runner.result.validation_scores.max() < 0.5
    assert len(analyst.export()) >= 50


def test_the_metabolites_that_differ_are_named(ui, analyst):
    analyst.open("metabolites")
    analyst.add_step("log")
    analyst.view("kmeans/differences")
    table = analyst.export()
    assert set(table.columns[0].labels(np.arange(3))) == {"adenosine-5-phosphate", "pyruvic acid", "pyrophosphate"}
    assert np.sum(table.column("q").values < 0.05) == 3


def test_cities_are_mapped_with_supplementary_rows_and_columns(ui, analyst):
    analyst.open("temperature")
    analyst.ignore(13, 16)
    ui.workspace.select(np.arange(23, 35))
    ui.command("test-selection")
    analyst.n_actions += 3  # the Table's tab, a drag over the rows, and the command
    analyst.view("pca/circle")
    assert ui.panel.runner.result.variance_ratio == pytest.approx([0.8290, 0.1540], abs=5e-5)
    analyst.export()
    assert "Latitude" in (analyst.folder / "table.csv").read_text("utf-8-sig")


def test_a_survey_gets_its_correspondence_analysis(ui, analyst):
    analyst.open("tea")
    analyst.ignore(18, 35)
    analyst.view("pca/biplot")
    assert ui.panel.runner.result.variance_ratio == pytest.approx([0.09885, 0.08103], abs=5e-6)
    assert len(analyst.export()) >= 300
