"""A seeded random user. FOLDGUI_STRESS=5000 makes it a long run."""

import gc
import os
import random

import numpy as np
from helpers import awkward_csv
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from foldgui.gui.shell.window import Window
from foldgui.gui.widgets import form
from foldgui.gui.widgets.dialogs import RenameDialog
from foldgui.views.panels import VIEWS

ACTIONS = int(os.environ.get("FOLDGUI_STRESS", "400"))
SAMPLES = ["penguins", "iris", "moons", "six-points", "diabetes", "digits", "noisy-curve", "islands"]
COMMANDS = "undo undo undo redo stop leave-out bring-back invert deselect "
COMMANDS += "reset-layout split copy copy-script paint reload unfold"


class RandomUser:
    def __init__(self, ui, folder, seed):
        self.ui, self.folder, self.rng = ui, folder, random.Random(seed)

    def load(self):
        sources = [*(f"sample:{name}" for name in SAMPLES), awkward_csv(), self.folder / "saved.foldgui"]
        self.ui.window.documents.open(self.rng.choice(sources))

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

    def command(self):
        self.ui.window.commands.trigger(self.rng.choice(COMMANDS.split()))

    def dock(self):
        dock = self.rng.choice(list(self.ui.window.docks.values()))
        self.rng.choice([dock.close, dock.bring_forward, lambda: dock.setFloating(not dock.isFloating())])()

    def save(self):
        self.ui.paths[:] = [self.folder / "saved.foldgui"]
        self.ui.window.commands.trigger("save-as")
        self.ui.paths.clear()

    def rebuild(self):
        choice = self.rng.choice(["language:en", "language:zh_CN", "theme:dark", "theme:light", "projector", "close"])
        self.ui.window.commands.trigger(choice)
        if not Window.open_windows:
            Window().begin()
        if self.ui.window not in Window.open_windows:
            self.ui.watch(Window.open_windows[-1])

    def act(self):
        weights = {self.load: 4, self.look: 20, self.change: 28, self.gesture: 14, self.press: 7, self.edit: 7}
        weights |= {self.command: 12, self.dock: 4, self.save: 2, self.rebuild: 1}
        if (panel := self.ui.window.active_panel()) is None:
            return self.look()
        self.ui.panel = panel
        return self.rng.choices(list(weights), list(weights.values()))[0]()


def test_a_random_user_breaks_nothing(ui, tmp_path):
    user, widgets = RandomUser(ui, tmp_path, int(os.environ.get("FOLDGUI_SEED", "0"))), []
    for done in range(1, ACTIONS + 1):
        user.act()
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
