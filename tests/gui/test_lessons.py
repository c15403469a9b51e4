import re

import pytest
from helpers import ROOT
from PySide6.QtWidgets import QDialog

from foldgui.gui.prose import typeset
from foldgui.gui.window import Window
from foldgui.project.file import open_project
from foldgui.project.lesson import LiveValues, built_in


def right_and_wrong(step, work):
    live = LiveValues(work, 0, lambda *_: None)
    if step.choices:
        holding = [bool(condition) and live.holds(condition) for _, condition in step.choices]
        right = holding.index(True) if any(holding) else [condition for _, condition in step.choices].index("")
        return right, 1 - right
    value = live.value(step.answer.split()[0]) * (100 if "as percent" in step.answer else 1)
    return f"{value:.4f}" if value % 1 else f"{value:,.0f}", str(value * 1.5 + 7)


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
        right, wrong = right_and_wrong(step, ui.workspace.work)
        assert answer(ui, wrong) + answer(ui, right) == "✗✓", step.title
        dock.forward.click()
        ui.settle()
    assert len(ui.workspace.work.answers) == len(dock.lab.steps)


def test_both_languages_ask_the_same():
    def commands(path):
        return re.findall(
            r"^##|^@(?:data|set|show|answer) .*|^@\w+|\|.*[<=>].*$|^\$\$.*", path.read_text("utf-8"), re.MULTILINE
        )

    english = sorted((ROOT / "resources" / "lessons" / "en").iterdir())
    assert len(english) == 8
    for path in english:
        assert commands(path) == commands(path.parent.parent / "zh_CN" / path.name)


def test_an_answer_is_checked_against_the_live_result(ui):
    ui.command("lab:2-pca")
    dock = ui.window.docks["lessons"]
    dock.answer.setText("95.9")
    ui.press("Check")
    assert "Set it up" in dock.verdict.text()
    ui.press("Set it up")
    dock.forward.click()
    dock.answer.setText("0.85")
    ui.press("Check")
    assert "Set it up" in dock.verdict.text()
    dock.back.click()
    assert answer(ui, "95,9 %") == "✓"
    ui.workspace.edit(lambda work: work.edited("leaving_out", [0]))
    assert answer(ui, "95.9") == "✗"


def test_the_manuals_own_lab_opens_beside_the_users_work_and_is_kept(ui, tmp_path):
    own = ui.open(b"a,b\n1.5,2\n3,4.5\n5,1\n")
    text = re.search(r"```\n(.*?)```", (ROOT / "docs" / "labs.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "lab.txt").write_text(text.replace("@show pca/scree", "@show pca/scream"), "utf-8")
    ui.command("open-lab", tmp_path / "lab.txt")
    assert "Line 8" in ui.window.banner.text.text()
    (tmp_path / "lab.txt").write_text(text, "utf-16")
    ui.command("open-lab", tmp_path / "lab.txt")
    assert ui.workspace.data is own
    ui.watch(Window.open_windows[-1])
    ui.settle()
    dock = ui.window.docks["lessons"]
    dock.prediction.setText("most")
    dock.prediction.editingFinished.emit()
    ui.press("Set it up")
    assert answer(ui, "88.2") == "✓"
    ui.command("save", tmp_path / "p.foldgui")
    work = open_project(tmp_path / "p.foldgui").work
    assert (work.lab, [(one.given, one.right) for one in work.answers.values()]) == (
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
    assert len(Window.open_windows) == 2


def test_prose_loads_nothing_that_a_text_links_to(ui):
    ui.command("about")
    prose = ui.window.findChild(QDialog).prose
    assert prose.loadResource(2, (ROOT / "resources" / "icons" / "foldgui.svg").as_uri()).width() == 1
    assert typeset("costs $5 or $6, and `$x$`") == ("costs $5 or $6, and `$x$`", [])
