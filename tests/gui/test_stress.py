"""A seeded random user, with a ledger of what each file and the window must hold.

FOLDGUI_STRESS=5000 makes it a long run, and FOLDGUI_SEED another one.
"""

import gc
import os
import random
from dataclasses import dataclass, field, replace

import numpy as np
from helpers import awkward_csv, right_and_wrong
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPushButton

import foldgui as fg
from foldgui.gui.shell.window import Window
from foldgui.gui.widgets import form
from foldgui.gui.widgets.cell_editor import CellEditor
from foldgui.gui.widgets.dialogs import RenameDialog
from foldgui.gui.widgets.mending import MendingDialog
from foldgui.project.file import open_project
from foldgui.project.lab_progress import Answer
from foldgui.views.panels import VIEWS

ACTIONS = int(os.environ.get("FOLDGUI_STRESS", "400"))
SAMPLES = ["penguins", "iris", "moons", "six-points", "diabetes", "digits", "noisy-curve", "islands"]
COMMANDS = "undo undo undo redo stop leave-out bring-back invert deselect "
COMMANDS += "reset-layout split copy copy-script paint reload unfold test-selection find-column"


LABS = ["1-kmeans", "5-margin", "7-chain"]  # those without MNIST


@dataclass(frozen=True)
class Entries:
    """What a student has typed, kept apart from foldgui's own record."""

    student: str = ""
    given: dict = field(default_factory=dict)  # by lab, step and part
    right: frozenset = frozenset()  # the keys of the answers that were read off the screen

    def check(self, progress):
        assert progress.student == self.student
        assert {tuple(key): answer.given for key, answer in progress.answers.items()} == self.given


def origin_of(work):
    """Which document's data these are. The steps of a lab bring their samples into one hand-in."""
    own_table = [column.name for column in work.data.columns if column.name.startswith("from ")]
    return own_table or ("a lab's" if work.set_up_for else work.data.name)


class RandomUser:
    def __init__(self, ui, folder, seed):
        self.ui, self.folder, self.rng = ui, folder, random.Random(seed)
        self.entries = Entries()
        self.saved = {}  # for each project file, the entries that it must hold
        self.done = dict.fromkeys(["saves in place", "right answers saved", "students", "reloads"], 0)
        self.tables = [folder / day / "data.csv" for day in ("mon", "tue", "wed")]
        for path in self.tables:
            path.parent.mkdir()
            self.write_table(path)

    def write_table(self, path):
        rows = [f"r{n},{n % 7 + 0.5},{self.rng.choice([n, n, n, -n]) / 8},{'xy'[n % 2]}" for n in range(40)]
        second = self.rng.choice(["b", "b", "beta"])
        lines = [f"id,from {path.parent.name},{second},class", *self.rng.sample(rows, self.rng.randint(30, 40)), ""]
        path.write_text("\n".join(lines))

    def load(self):
        sources = [*(f"sample:{name}" for name in SAMPLES), awkward_csv(), *self.tables * 2]
        self.ui.window.documents.open(self.rng.choice(sources))

    def open_project(self):
        if self.saved:
            path = self.rng.choice(list(self.saved))
            self.ui.open(path)
            self.entries = self.saved[path]

    def reload(self):
        if not self.done["reloads"]:  # a short run may never chance on a table
            self.ui.open(self.tables[0])
        source = self.ui.workspace.data.source
        if source and source.origin in self.tables:
            self.ui.settle()
            self.write_table(source.origin)
            self.ui.window.commands.trigger("reload")
            self.done["reloads"] += 1

    def start_lab(self):
        self.ui.window.commands.trigger(f"lab:{self.rng.choice(LABS)}")
        self.follow_lab()

    def follow_lab(self):
        """It may have moved to a new window. The old one is then closed."""
        self.ui.settle()
        if len(Window.open_windows) > 1:
            old = self.ui.window
            self.ui.watch(Window.open_windows[-1])
            self.ui.settle()
            assert old.close()

    def lessons(self):
        if not self.ui.workspace.lab_progress.lab:
            self.start_lab()
        self.ui.window.show_lessons()
        self.ui.window.lessons.refresh()
        return self.ui.window.lessons

    def set_up_step(self):
        lessons = self.lessons()
        self.rng.choice([lessons.forward, lessons.forward, lessons.back]).click()
        lessons.refresh()
        lessons.set_up.click()
        self.follow_lab()

    def answer(self):
        if not self.lessons().asking.isEnabled():
            self.set_up_step()
        lessons = self.lessons()
        assert lessons.asking.isEnabled(), (self.ui.banner, self.ui.workspace.work.set_up_for, lessons.step.title)
        step, work, progress = lessons.step, self.ui.workspace.work, self.ui.workspace.lab_progress
        key = (progress.lab, lessons.lab.steps.index(step) + 1, "answer")
        try:
            for need in step.needs:
                need.insist(work)
            right, wrong = right_and_wrong(step, work)
        except fg.Problem:
            right, wrong = None, 0 if step.choices else "12345"
        given = wrong if right is None or self.rng.random() < 0.3 else right
        text = step.choices[given].text if step.choices else given
        if text == step.worded(progress.answers.get(key, Answer())):
            return
        if step.choices:
            lessons.choices.button(given).click()
        else:
            lessons.answer.clear()
            QTest.keyClicks(lessons.answer, given)
        marked_right = self.entries.right | {key} if given == right else self.entries.right - {key}
        self.entries = replace(self.entries, given=self.entries.given | {key: text}, right=marked_right)
        if self.rng.random() < 0.5:
            lessons.check.click()

    def change_student(self):
        if self.rng.random() < 0.7:
            self.ui.window.commands.trigger("clear-answers")
            self.entries = Entries()
        field = self.lessons().student
        field.setText(name := f"student {self.rng.randrange(1000)}")
        field.textEdited.emit(name)
        self.entries = replace(self.entries, student=name)
        self.done["students"] += 1

    def look(self):
        self.ui.window.show_dock(*self.rng.choice(list(VIEWS)).split("/"))

    def change(self):
        if not (fields := list(self.ui.panel.side.fields.values())):
            return
        field = self.rng.choice(fields)
        if isinstance(field, form.Slide):
            field.slider.setValue(self.rng.randint(field.slider.minimum(), field.slider.maximum()))
        elif isinstance(field, form.Choice):
            field.combo.setCurrentIndex(self.rng.randrange(field.combo.count()))
        else:
            self.ui.set(wait=False, **{field.spec.name: self.rng.choice(["", "2", "3", "-1", "x", "17"])})

    def gesture(self):
        figure = self.ui.panel.figure
        self.rng.choice(list(self.ui.panel.side.brushes.tools.values())).setChecked(True)
        places = [QPointF(self.rng.uniform(0, figure.width()), self.rng.uniform(0, figure.height())) for _ in range(4)]
        figure.tip(places[0])
        self.ui.drag(*places[: self.rng.choice([1, 4])], wait=False)

    def press(self):
        if buttons := [b for b in self.ui.panel.findChildren(QPushButton) if b.isVisible()]:
            self.rng.choice(buttons).click()

    def edit(self):
        dock = self.ui.window.docks["data"]
        dock.view.selectRow(self.rng.randrange(max(dock.model.rowCount(), 1)))
        if self.rng.random() < 0.3:
            dock.test.activated.emit(self.rng.randrange(5))
        elif menu := dock.menu():
            self.rng.choice(menu.actions()).trigger()
            menu.deleteLater()
            for dialog in dock.findChildren(RenameDialog):
                if item := dialog.table.item(0, 0):
                    item.setText(self.rng.choice(["", "1", "new"]))
                dialog.accept()
            self.fill_in_dialogs()

    def fill_in_dialogs(self):
        for dialog in self.ui.window.findChildren(MendingDialog):
            if dialog.isVisible():
                for line in dialog.findChildren(QLineEdit):
                    line.setText(self.rng.choice([line.text(), line.text(), "", "0", "0.5", "x", "class"]))
                dialog.accept()
                dialog.close()

    def make_classes(self):
        n_rows = len(self.ui.workspace.data)
        self.ui.workspace.select(np.array(self.rng.sample(range(n_rows), n_rows // 3), int))
        self.ui.window.commands.trigger(self.rng.choice(["make-class", "make-class", "name-classes"]))
        self.fill_in_dialogs()

    def join(self):
        rows = [f" r{n},{self.rng.choice(['wild', '敲除'])},{n % 5}.5" for n in self.rng.sample(range(45), 35)]
        path = self.folder / "annotations.csv"
        self.ui.settle()
        path.write_text("\n".join(["sample,group,b", *rows, *self.rng.choice([[], [], [], ["r1,other,1"]])]), "utf-8")
        self.ui.paths[:] = [path]
        self.ui.window.commands.trigger("join")
        self.ui.paths.clear()

    def type_in_cell(self):
        dock = self.ui.window.docks["table"]
        dock.bring_forward()
        cells = dock.grid.cells
        if dock.in_sight and cells.rowCount():
            index = cells.index(self.rng.randrange(cells.rowCount()), self.rng.randrange(cells.columnCount()))
            dock.grid.setCurrentIndex(index)
            dock.grid.edit(index)
            if isinstance(editor := dock.grid.indexWidget(index), CellEditor):
                editor.setText(self.rng.choice(["", "3", "-2,5", "300", "x", "1e999"]))
                QTest.keyClick(editor, Qt.Key.Key_Return)
                QTest.keyClick(editor, Qt.Key.Key_Escape)

    def search(self):
        search = self.ui.window.docks["data"].search
        search.setText(self.rng.choice(["", "", "a", "1 pix", "("]))
        search.returnPressed.emit()

    def command(self):
        self.ui.window.commands.trigger(self.rng.choice(COMMANDS.split()))

    def dock(self):
        dock = self.rng.choice(list(self.ui.window.docks.values()))
        self.rng.choice([dock.close, dock.bring_forward, lambda: dock.setFloating(not dock.isFloating())])()

    def save(self):
        """Where a name is asked for, it is always a new one, so no file may change hands."""
        ui, fresh = self.ui, self.folder / f"{len(self.saved)}.foldgui"
        if ui.workspace.is_empty:
            return
        before = {path: path.read_bytes() for path in self.saved}
        own = ui.workspace.path
        old = open_project(own) if own else None
        ui.paths[:] = [fresh]
        ui.window.commands.trigger(self.rng.choice(["save", "save", "save", "save-as"]))
        path = own if ui.paths else fresh
        ui.paths.clear()
        ui.settle()
        new = open_project(path)
        if path == own:
            self.done["saves in place"] += 1
            assert old.lab_progress.student in ("", new.lab_progress.student)
            was_bare_sample = old.work.data.is_sample and not old.work.recipe.edits and new.work.set_up_for
            assert origin_of(new.work) == origin_of(old.work) or was_bare_sample
        assert all(other.read_bytes() == content for other, content in before.items() if other != path)
        self.entries.check(new.lab_progress)
        assert all(answer.right is not None for answer in new.lab_progress.answers.values())
        assert all(new.lab_progress.answers[key].right for key in self.entries.right)
        self.done["right answers saved"] += len(self.entries.right)
        self.saved[path] = self.entries

    def rebuild(self):
        choice = self.rng.choice(["language:en", "language:zh_CN", "theme:dark", "theme:light", "projector", "close"])
        self.ui.window.commands.trigger(choice)
        if not Window.open_windows:
            Window().begin()
            self.entries = Entries()
        if self.ui.window not in Window.open_windows:
            self.ui.watch(Window.open_windows[-1])
            self.ui.settle()

    def act(self):
        weights = {self.load: 4, self.look: 16, self.change: 22, self.gesture: 11, self.press: 6, self.edit: 7}
        weights |= {self.command: 12, self.dock: 4, self.save: 6, self.rebuild: 1, self.open_project: 1.5}
        weights |= {self.reload: 6, self.start_lab: 1, self.set_up_step: 2, self.answer: 4, self.change_student: 1}
        weights |= {self.make_classes: 2, self.join: 2, self.type_in_cell: 3, self.search: 1}
        if (panel := self.ui.window.active_panel()) is None:
            return self.look()
        self.ui.panel = panel
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        print(action.__name__, end=" ")  # a failure shows the way to it
        return action()


def test_a_random_user_breaks_nothing(ui, tmp_path):
    user, widgets = RandomUser(ui, tmp_path, int(os.environ.get("FOLDGUI_SEED", "0"))), []
    for done in range(1, ACTIONS + 1):
        user.act()
        user.entries.check(ui.workspace.lab_progress)
        QTest.qWait(user.rng.choice([0, 0, 3, 15]))
        if done % 10 == 0:
            ui.settle()
            for panel in ui.window.panels.values():
                stopped = panel.problem and panel.problem.name == "stopped"
                if panel.in_sight and not stopped and not ui.workspace.is_empty:
                    assert panel.is_complete, f"a stale {panel.plan.name}/{panel.view.name} after {done} actions"
                    assert panel.problem or panel.picture.data is ui.workspace.data
            assert not ui.window.findChildren(QDialog)
            gc.collect()
            widgets.append(len(QApplication.allWidgets()))
    assert np.max(widgets) < 3000
    print(user.done)
    assert all(user.done.values()), user.done
