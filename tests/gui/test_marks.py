"""No answer is lost or left unmarked, and no hand-in is overwritten."""

import csv
import threading

import pytest
from PySide6.QtTest import QTest

from foldgui.analyses.pca import Pca
from foldgui.cli import main


def marks(*paths):
    """The student and the number of right answers of each row of the sheet."""
    sheet = paths[0].with_name("sheet.csv")
    assert main(["marks", *map(str, paths), "--out", str(sheet)]) == 0
    rows = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    return [(row["Student"], float(row["Answers right"] or 0)) for row in rows]


def begin(ui, name):
    """The first step of the PCA lab, whose answer is 95.9."""
    ui.command("lab:2-pca")
    QTest.keyClicks(ui.window.lessons.student, name)
    ui.press("Set it up")


def type_answer(ui, text):
    ui.window.lessons.answer.clear()
    QTest.keyClicks(ui.window.lessons.answer, text)


@pytest.fixture
def runs(monkeypatch):
    """The runs of PCA. Each waits until `runs.gate` is set."""

    class Runs(list):
        gate = threading.Event()

    made, run = Runs(), Pca.compute

    def counted(self, data, progress):
        made.append(self)
        while not made.gate.wait(0.005):
            progress(0.5, None)
        return run(self, data, progress)

    made.gate.set()
    monkeypatch.setattr(Pca, "compute", counted)
    yield made
    made.gate.set()


def test_undo_and_a_slider_leave_the_name_and_the_prediction(ui, tmp_path):
    ui.open("sample:iris")
    ui.command("lab:1-kmeans")
    QTest.keyClicks(ui.window.lessons.student, "A1")
    QTest.keyClicks(ui.window.lessons.prediction, "never")
    ui.press("Set it up")
    ui.command("undo")
    ui.command("undo")
    ui.view("kmeans/clusters")
    ui.set(k=4)
    ui.command("report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<p>A1</p>" in page
    assert "<td>never</td>" in page


def test_the_next_student_cannot_undo_into_the_last_ones_hand_in(ui, tmp_path):
    begin(ui, "A1")
    type_answer(ui, "95.9")
    ui.press("Check")
    ui.command("save", tmp_path / "a.foldgui")
    first = (tmp_path / "a.foldgui").read_bytes()
    ui.command("clear-answers")
    QTest.keyClicks(ui.window.lessons.student, "B2")
    ui.command("undo")
    ui.press("Set it up")
    ui.command("save", tmp_path / "b.foldgui")
    assert (tmp_path / "a.foldgui").read_bytes() == first
    assert marks(tmp_path / "a.foldgui", tmp_path / "b.foldgui") == [("A1", 1), ("B2", 0)]


def test_another_name_is_never_saved_over_the_last_ones_hand_in(ui, tmp_path):
    begin(ui, "A1")
    ui.command("save", tmp_path / "a.foldgui")
    ui.window.lessons.student.clear()
    QTest.keyClicks(ui.window.lessons.student, "B2")
    ui.command("save", tmp_path / "a.foldgui")
    assert marks(tmp_path / "a.foldgui") == [("A1", 0)]
    assert ui.messages == ["a.foldgui holds the answers of A1. Replace it?"]


def test_an_answer_is_checked_against_the_result_on_show_without_another_run(ui, runs):
    begin(ui, "A1")
    runs.clear()
    type_answer(ui, "95.9")
    ui.press("Check")
    assert (ui.window.lessons.verdict.text(), runs) == ("✓ Right.", [])


@pytest.mark.parametrize("checked", [True, False])
@pytest.mark.parametrize("then", ["save", "next", "set up the next", "close", "stop", "language"])
def test_a_right_answer_is_marked_whatever_comes_before_its_result(ui, tmp_path, runs, qtbot, checked, then):
    ui.command("lab:2-pca")
    lessons, path = ui.window.lessons, tmp_path / "a.foldgui"
    runs.gate.clear()
    lessons.set_up.click()
    qtbot.waitUntil(lessons.check.isVisible)
    type_answer(ui, "95.9")
    if checked:
        lessons.check.click()
    if then in ("next", "set up the next"):
        lessons.forward.click()
        lessons.forward.click()
    if then == "set up the next":
        lessons.set_up.click()
        qtbot.waitUntil(lambda: ui.workspace.data.name == "penguins")
    if then == "stop":
        ui.window.commands.trigger("stop")
    threading.Timer(0.1, runs.gate.set).start()
    if then == "language":
        ui.command("language:zh_CN")
        ui.command("language:en")
    ui.paths.append(path)
    ui.saves.append(True)
    if then == "close":
        assert ui.window.close()
    else:
        ui.command("save")
    assert [right for _, right in marks(path)] == [1]


def test_an_answer_typed_before_the_task_was_done_counts_once_it_is(ui, tmp_path):
    ui.command("lab:2-pca")
    for text in ("Next ›", "Next ›", "Set it up"):
        ui.press(text)
    type_answer(ui, "68.8")
    ui.set(scale="standard")
    assert ui.window.lessons.verdict.text() == "", "the verdict is shown only on request"
    ui.command("save", tmp_path / "a.foldgui")
    assert marks(tmp_path / "a.foldgui") == [("", 1)]


def test_the_checker_wants_the_number_in_the_caption(ui, tmp_path):
    lab = "# Lab\n## Step\n@data sample:penguins\n@show svm/boundary\n@ask How many?\n@answer svm.support_vectors\n"
    (tmp_path / "lab.txt").write_text(lab)
    ui.command("open-lab", tmp_path / "lab.txt")
    ui.press("Set it up")
    caption = ui.window.panels["svm"].stage.sentence.text()
    type_answer(ui, caption.partition(" of 342 training rows")[0].split()[-1])
    ui.press("Check")
    assert ui.window.lessons.verdict.text() == "✓ Right."


def test_the_first_save_of_a_handout_asks_for_a_new_name(ui, tmp_path):
    begin(ui, "")
    ui.command("save", handout := tmp_path / "handout.foldgui")
    handed_out = handout.read_bytes()
    ui.open(handout)
    QTest.keyClicks(ui.window.lessons.student, "A1")
    ui.command("save", tmp_path / "mine.foldgui")
    type_answer(ui, "95.9")
    ui.command("save")
    assert (handout.read_bytes(), ui.proposed[1:]) == (handed_out, ["A1-2-pca"])
    assert marks(tmp_path / "mine.foldgui") == [("A1", 1)]


def test_a_step_never_replaces_a_sample_that_the_user_has_worked_on(ui, tmp_path):
    begin(ui, "A1")
    ui.open("sample:iris")
    ui.workspace.edit(lambda work: work.edited("leaving_out", [4]))
    ui.command("save", tmp_path / "iris.foldgui")
    ui.press("Set it up")
    assert ui.workspace.data.name == "iris"


def test_the_mark_sheet_finds_hand_ins_by_content_and_lists_what_it_skipped(ui, tmp_path):
    (folder := tmp_path / "class").mkdir()
    begin(ui, "A1")
    ui.command("save", folder / "a.foldgui")
    (folder / "a.foldgui").rename(folder / "no suffix.4")
    (folder / "essay.docx").write_text("words")
    ui.command("marks", folder, tmp_path / "marks.csv")
    hand_in, essay = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (hand_in["Student"], essay["Remark"]) == ("A1", "Skipped: essay.docx is not a foldgui project.")
    assert "Skipped essay.docx" in ui.banner
