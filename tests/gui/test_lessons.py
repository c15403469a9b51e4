import csv
import re
from operator import methodcaller

import pytest
from helpers import ROOT, right_and_wrong
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from foldgui.gui.shell.window import Window
from foldgui.gui.widgets.prose import typeset
from foldgui.labs.lesson import built_in
from foldgui.project.file import open_project


def answer(ui, given):
    dock = ui.window.docks["lessons"]
    dock.choices.button(given).click() if isinstance(given, int) else dock.answer.setText(given)
    dock.check.click()
    ui.settle()
    return dock.verdict.text()[0]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
@pytest.mark.parametrize("name", built_in())
def test_every_step_of_every_lab(ui, name, language):
    ui.command(f"language:{language}")
    ui.command(f"lab:{name}")
    dock = ui.window.docks["lessons"]
    for step in dock.lab.steps:
        assert dock.step.title == step.title
        assert "$" not in dock.prose.toPlainText(), "a formula was not set"
        dock.set_up.click()
        ui.settle()
        panel = ui.window.active_panel()
        assert (f"{panel.plan.name}/{panel.view.name}", panel.problem, panel.is_complete) == (step.show, None, True)
        for need in step.needs:
            better = {"<": 0.4, ">": 2}[need.sign] * (need.value or -1) if need.sign != "=" else need.value
            better = 0.1 if need.spec.name == "learning_rate" else better
            ui.workspace.edit(methodcaller("with_settings", need.analysis, {need.spec.name: better}))
        right, wrong = right_and_wrong(step, ui.workspace.work)
        assert answer(ui, wrong) + answer(ui, right) == "✗✓", step.title
        dock.forward.click()
        ui.settle()
    assert len(ui.workspace.lab_progress.answers) == len(dock.lab.steps)


def test_both_languages_ask_the_same():
    def commands(path):
        return re.findall(
            r"^##|^@(?:data|set|need|show|answer) .*|^@\w+|\|.*[<=>].*$|^\$\$.*", path.read_text("utf-8"), re.MULTILINE
        )

    english = sorted((ROOT / "resources" / "lessons" / "en").iterdir())
    assert len(english) == 8
    for path in english:
        assert commands(path) == commands(path.parent.parent / "zh_CN" / path.name)


def test_an_answer_is_checked_against_the_live_result(ui):
    ui.command("lab:2-pca")
    dock = ui.window.docks["lessons"]
    assert not dock.check.isVisible()
    ui.press("Set it up")
    dock.forward.click()
    assert not dock.check.isVisible()
    dock.back.click()
    for given, hint in (("0.959", "in percent"), ("96", "more digits"), ("much", "a number")):
        answer(ui, given)
        assert hint in dock.verdict.text()
    assert answer(ui, "PC1 = 95。9") + answer(ui, "95,9 %") == "✓✓"
    ui.workspace.edit(lambda work: work.edited("leaving_out", [0]))
    assert answer(ui, "95.9") == "✗"


def test_the_manuals_own_lab_opens_beside_the_users_work_and_is_kept(ui, tmp_path):
    own = ui.open(b"a,b\n1.5,2\n3,4.5\n5,1\n")
    text = re.search(r"```\n(.*?)```", (ROOT / "docs" / "labs.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "lab.txt").write_text(text.replace("@show pca/scree", "@show pca/scream"), "utf-8")
    ui.command("open-lab", tmp_path / "lab.txt")
    assert "Line 8" in ui.window.banner.text.text()
    (tmp_path / "lab.txt").write_text(text, "utf-16")
    assert ui.open(tmp_path / "lab.txt") is own  # as if dropped
    ui.watch(Window.open_windows[-1])
    ui.settle()
    dock = ui.window.docks["lessons"]
    QTest.keyClicks(dock.prediction, "most")
    ui.press("Set it up")
    QTest.keyClicks(dock.prediction, " too late")
    assert answer(ui, "88.2") == "✓"
    ui.command("save", tmp_path / "p.foldgui")
    saved = open_project(tmp_path / "p.foldgui").lab_progress
    assert (saved.lab, [(one.given, one.right) for one in saved.answers.values()]) == (
        text,
        [("most", None), ("88.2", True)],
    )
    ui.command("report", tmp_path / "r.html")
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "<td>88.2</td><td>right</td>" in report
    assert "1 of 2 questions right." in report


def test_setting_a_step_up_never_replaces_the_users_own_data(ui):
    ui.command("lab:1-kmeans")
    own = ui.open(b"a,b\n1.5,2\n3,4.5\n5,1\n")
    ui.press("Set it up")
    assert ui.workspace.data is own
    ui.watch(Window.open_windows[1])
    ui.settle()
    assert ui.window.lessons.check.isVisible()
    assert ui.window.active_panel().view.name == "steps"


def test_a_step_must_be_done_before_its_answer_counts(ui):
    ui.command("lab:2-pca")
    for _ in range(2):
        ui.press("Next ›")
    ui.press("Set it up")
    answer(ui, "99.99")
    assert ui.window.lessons.verdict.text() == "First set “Scaling” to Standardise."
    ui.set(scale="standard")
    ui.command("language:zh_CN")
    assert answer(ui, "68.8") == "✓"


def test_answers_outlast_undo_and_a_change_of_language_and_reach_the_mark_sheet(ui, tmp_path):
    ui.command("lab:2-pca")
    QTest.keyClicks(ui.window.lessons.student, "=7")
    ui.press("Set it up")
    assert answer(ui, "50") + answer(ui, "95.9") == "✗✓"
    ui.command("undo")
    ui.command("language:zh_CN")
    for given in ("0.855", None):
        ui.window.lessons.forward.click()
        ui.window.lessons.set_up.click()
        ui.settle()
        assert given is None or answer(ui, given) == "✓"
    QTest.keyClicks(ui.window.lessons.answer, "68")
    ui.command("language:en")
    assert ui.workspace.stem == "=7-2-pca"
    ui.command("save", tmp_path / "a.foldgui")
    answers = open_project(tmp_path / "a.foldgui").lab_progress.answers.values()
    assert [(one.given, one.right, one.tries) for one in answers] == [
        ("95.9", True, 2),
        ("0.855", True, 1),
        ("68", False, 1),
    ]
    ui.command("clear-answers")
    ui.command("save", tmp_path / "b.foldgui")
    (tmp_path / "c.foldgui").write_bytes(b"PK")
    ui.command("marks", tmp_path, tmp_path / "marks.csv")
    _, a, b, c = csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert [a[0], *map(float, a[2:5])] == ["'=7", 2, 1, 5]
    assert (b[0], b[-1], "damaged" in c[-1]) == ("", "No answers", True)


def test_prose_loads_nothing_that_a_text_links_to(ui):
    ui.command("about")
    prose = ui.window.findChild(QDialog).prose
    assert prose.loadResource(2, (ROOT / "resources" / "icons" / "foldgui.svg").as_uri()).width() == 1
    assert typeset("costs $5 or $6, and `$x$`") == ("costs $5 or $6, and `$x$`", [])


def test_closing_a_lab_gives_the_selection_its_room_back(ui):
    ui.command("lab:2-pca")
    assert not ui.window.docks["selection"].isVisible()
    ui.window.lessons.close()
    ui.settle()
    assert ui.window.docks["selection"].isVisible()
