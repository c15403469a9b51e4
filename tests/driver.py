"""Drives the real window through its widgets."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from foldgui.gui.shell.self_test import settle
from foldgui.gui.shell.window import Window
from foldgui.gui.widgets import form
from foldgui.views.picture import Points

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self):
        self.paths = []  # answers for the file dialogs; without one, they are cancelled
        self.saves = []  # for the save prompt; without one, the work is discarded
        self.replaces = []  # for the question whether to replace a file; without one, it is not replaced
        self.proposed = []  # the names that file dialogs offered
        self.messages = []  # what message boxes said
        self.crashes = []
        self.watch(Window())
        self.window.resize(1366, 768)
        self.panel = self.window.panels["pca"]

    def ask_path(self, parent, title, kinds="", save_as="", folder=False):
        self.proposed.append(save_as)
        return self.paths.pop(0) if self.paths else None

    def ask_to_save(self, parent):
        self.messages.append("Save your work first?")
        return self.saves.pop(0) if self.saves else False

    def ask_to_replace(self, parent, question):
        self.messages.append(question)
        return self.replaces.pop(0) if self.replaces else False

    def tell(self, parent, text):
        self.messages.append(text)

    @property
    def banner(self):
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""

    def watch(self, window):
        self.window, self.workspace = window, window.workspace
        window.jobs.crashed.connect(self.crashes.append)

    def settle(self):
        settle(self.window, 120)
        if self.crashes:
            raise self.crashes.pop()

    def open(self, source):
        self.window.documents.open(source)
        self.settle()
        return self.workspace.data

    def command(self, name, *paths):
        self.paths += paths
        self.window.commands.trigger(name)
        if self.window not in Window.open_windows and Window.open_windows:
            self.watch(Window.open_windows[-1])
        self.settle()

    def view(self, name):
        panel, view = name.split("/")
        self.command(f"show:{panel}")
        self.panel = self.window.panels[panel]
        self.panel.tabs.setCurrentIndex([one.name for one in self.panel.plan.views].index(view))
        self.settle()
        return self.panel

    def set(self, wait=True, **values):
        for name, value in values.items():
            field = self.panel.side.fields[name]
            if isinstance(field, form.Choice):
                field.combo.setCurrentIndex(list(field.choices).index(value))
            elif isinstance(field, form.Switch):
                field.check.click()
            else:
                field.edit.setText(str(value))
                QTest.keyClick(field.edit, Qt.Key.Key_Return)
        if wait:
            self.settle()

    def press(self, text, *paths, within=None):
        self.paths += paths
        buttons = (within or self.window).findChildren(QAbstractButton)
        next(b for b in buttons if b.text() == text and not b.visibleRegion().isEmpty()).click()
        self.settle()

    @property
    def sentence(self):
        return self.panel.stage.sentence.text()

    def layers(self, kind=Points, chart=0):
        return [layer for layer in self.panel.picture.charts[chart].layers if isinstance(layer, kind)]

    def at(self, x, y, chart=0):
        """The place in the figure of a chart's own x and y."""
        plot = self.panel.figure.plots[chart]
        return QPointF(*map(float, plot.frame.pixels(np.array(x), np.array(y)))) - plot.local(QPointF())

    def drag(self, *places, wait=True):
        """Press at the first place, and let go at the last."""
        viewport, none = self.panel.figure.viewport(), Qt.MouseButton.NoButton
        steps = [(QEvent.Type.MouseButtonPress, places[0], LEFT, LEFT)]
        steps += [(QEvent.Type.MouseMove, place, none, LEFT) for place in places[1:]]
        for kind, place, button, held in [*steps, (QEvent.Type.MouseButtonRelease, places[-1], LEFT, none)]:
            event = QMouseEvent(kind, place, viewport.mapToGlobal(place), button, held, Qt.KeyboardModifier.NoModifier)
            QApplication.sendEvent(viewport, event)
            if wait:
                self.settle()

    @property
    def selected(self):
        selection = self.workspace.selection
        return [] if selection is None else np.flatnonzero(selection).tolist()
