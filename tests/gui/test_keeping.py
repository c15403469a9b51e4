import contextlib
import html
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import AWKWARD, awkward_csv
from PIL import Image
from PySide6.QtWidgets import QApplication, QDialog

import foldgui as fg
from foldgui.cli import main
from foldgui.gui.figure.export import Paper, as_vector, numbers_behind
from foldgui.gui.shell.window import Window
from foldgui.project.file import open_project
from foldgui.project.work import Work
from foldgui.views.report import pictures

SETTINGS = {
    "pca/scores": {"kernel": "rbf", "colour": "island"},
    "kmeans/steps": {"k": 4, "seed": 3},
    "knn/sweep": {"metric": "manhattan", "validation": "folds"},
    "outliers/scatter": {"method": "lof"},
    "svm/boundary": {"c": 3.5, "plane": "columns", "column_y": "body_mass_g"},
    "svm/gradient": {"epochs": 3},
    "fold-merge/generated": {"model": "kmeans", "seed": 2},
    "chain/squares": {"orders": 7},
    "chain/refit": {"mode": "mix"},
    "fold-merge/trade-offs": {"effort": "first"},
}


def work_through(ui):
    """Edits, and other settings in every panel. Returns each view's sentence."""
    ui.workspace.edit(lambda work: work.edited("with_log", ["body_mass_g"], True).edited("with_split", 0.3, 0))
    ui.workspace.select(np.arange(5, 15))
    ui.command("leave-out")
    ui.workspace.select(np.arange(5, 15))
    for view, values in SETTINGS.items():
        ui.view(view)
        ui.set(**values)
    return {view: ui.view(view).stage.sentence.text() for view in SETTINGS}


def test_a_project_gives_the_same_in_every_panel(ui, tmp_path):
    sentences = work_through(ui)
    ui.panel.side.notes.setPlainText("我的笔记")
    assert ui.window.isWindowModified()
    ui.command("save", tmp_path / "p.foldgui")
    assert not ui.window.isWindowModified()
    numbers = {view: numbers_behind(ui.view(view).picture) for view in SETTINGS}
    ui.window.close()
    ui.watch(Window())
    ui.window.begin(str(tmp_path / "p.foldgui"))
    ui.settle()
    assert ui.window.active_panel().side.notes.toPlainText() == "我的笔记"
    assert ui.selected == list(range(5, 15))
    for view in SETTINGS:
        assert ui.view(view).stage.sentence.text() == sentences[view]
        np.testing.assert_equal(numbers_behind(ui.panel.picture), numbers[view])


def printed_by(script):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(script, {})
    return out.getvalue().partition("\n")[0]


def test_copied_scripts_run_and_match(ui):
    for view, sentence in work_through(ui).items():
        ui.view(view)
        ui.command("copy-script")
        assert printed_by(QApplication.clipboard().text()) in sentence, view


def test_a_script_for_pasted_data_loads_the_project(ui, tmp_path):
    ui.open(awkward_csv())
    ui.command("copy-script")
    assert "Save the project" in ui.window.banner.text.text()
    ui.command("save", tmp_path / 'it\'s "类别".foldgui')
    ui.command("copy-script")
    assert printed_by(QApplication.clipboard().text()) in ui.sentence


def test_unsaved_work_is_asked_about_and_a_failed_save_keeps_the_window(ui, tmp_path):
    ui.workspace.edit(lambda work: work.edited("leaving_out", [0]))
    ui.saves += [None, True, True]
    assert ui.open("sample:iris").name == "penguins"
    ui.paths += [tmp_path / "no such folder" / "p.foldgui", tmp_path / "p.foldgui"]
    assert not ui.window.close()
    assert "cannot be written" in ui.window.banner.text.text()
    assert ui.window.close()
    assert open_project(tmp_path / "p.foldgui").work.data.left_out[0]


def export(ui, path, **paper):
    ui.command("export-figure")
    dialog = ui.window.findChildren(QDialog)[-1]
    dialog.settings = replace(dialog.settings, format=path.suffix[1:], **paper)
    ui.paths.append(path)
    dialog.accept()
    ui.settle()
    return path


def test_figures_are_white_sized_and_keep_awkward_names(ui, tmp_path):
    ui.open(awkward_csv())
    ui.command("theme:dark")
    ui.view("pca/biplot")
    ui.command("titles")
    dialog = ui.window.findChild(QDialog)
    dialog.form.fields["title"].chosen.emit("title", "<b>标题</b>", False)
    dialog.accept()
    ui.settle()
    with Image.open(export(ui, tmp_path / "f.png", width=127.0, height=101.6, dpi=200)) as png:
        assert (png.size, png.getpixel((0, 0))[:3], round(png.info["dpi"][0])) == ((1000, 800), (255, 255, 255), 200)
    with Image.open(export(ui, tmp_path / "f.tiff")) as tiff:
        assert tiff.size == (1000, 800)  # the size is remembered
    svg = ElementTree.parse(export(ui, tmp_path / "f.svg"))
    words = "".join(node.text for node in svg.iterfind(".//{*}text"))
    assert all(text in words for text in [*AWKWARD, "<b>标题</b>"])
    assert not svg.findall(".//{*}image")
    assert b"/Subtype /Image" not in export(ui, tmp_path / "f.pdf").read_bytes()
    ui.command("copy")
    assert QApplication.clipboard().image().width() == 1000
    ui.command("export-numbers", tmp_path / "n.xlsx")
    assert set(AWKWARD) <= set(fg.load(tmp_path / "n.xlsx").column("Series").levels)


def test_a_million_points_are_one_image_under_vector_axes(ui):
    data = fg.Dataset.from_arrays(np.random.default_rng(0).normal(size=(1_000_000, 2)))
    svg = ElementTree.fromstring(as_vector(pictures(Work(data))[0].picture, Paper(format="svg")))
    assert len(svg.findall(".//{*}image")) == 1
    assert len(list(svg.iter())) < 500
    assert any(node.text.startswith("PC1") for node in svg.iterfind(".//{*}text"))


@pytest.mark.parametrize("kind", ["html", "pdf"])
def test_reports_from_the_window_and_from_hand_ins(ui, tmp_path, kind, capsys):
    ui.open(awkward_csv())
    sentences = [
        ui.sentence,
        ui.view("kmeans/centres").stage.sentence.text(),
        ui.view("svm/scores").stage.sentence.text(),
    ]
    ui.panel.side.notes.setPlainText("<script>alert(1)</script>")
    ui.command("report", tmp_path / f"own.{kind}")
    ui.command("save", tmp_path / "a.foldgui")
    (tmp_path / "b.foldgui").write_text("not a project")
    assert (
        main(
            [
                "report",
                str(tmp_path / "b.foldgui"),
                str(tmp_path / "a.foldgui"),
                "--out",
                str(tmp_path),
                "--format",
                kind,
            ]
        )
        == 2
    )
    assert "b.foldgui is damaged" in capsys.readouterr().err
    for path in (tmp_path / f"own.{kind}", tmp_path / f"a.{kind}"):
        if kind == "pdf":
            assert len(re.findall(rb"/Subtype /Image", path.read_bytes())) >= 2
            continue
        page = path.read_text("utf-8")
        assert "<script>" not in page
        assert set(re.findall(r'(?:src|href)="(\w+):', page)) == {"data"}
        for text in [*sentences, "<5 mg", "=SUM(A1)", "类别", "<script>alert(1)</script>", fg.__version__, "Seed: 0"]:
            assert html.escape(text) in page


def test_a_long_pdf_report_loses_no_figure(ui, tmp_path):
    views = ["pca/biplot", "pca/scree", "kmeans/clusters", "knn/sweep", "knn/mistakes", "svm/boundary", "svm/scores"]
    for name in [*views, "pca/tables"]:
        ui.view(name)
    ui.command("report", tmp_path / "r.pdf")
    assert (tmp_path / "r.pdf").read_bytes().count(b"/Subtype /Image") == 1 + len(views)
