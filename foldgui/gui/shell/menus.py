"""The window's commands, in its menus and toolbar."""

from collections.abc import Callable
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QCursor, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton

from foldgui.base.language import LANGUAGES, language
from foldgui.base.text import brief, tr
from foldgui.data.samples import SAMPLES
from foldgui.gui.docks.panel import Panel
from foldgui.gui.shell.documents import recent_files
from foldgui.gui.widgets.basic import configured, literal
from foldgui.gui.widgets.grid import Grid
from foldgui.gui.widgets.theme import icon, preferences
from foldgui.labs.lesson import built_in
from foldgui.project.loading import SAMPLE
from foldgui.project.work import FOLD

if TYPE_CHECKING:
    from foldgui.gui.shell.window import Window

Key = QKeySequence.StandardKey


class Commands(QObject):
    """Every command is an action with a name, by which panels and tests can trigger it."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self.named: dict[str, QAction] = {}
        bar = window.menuBar()
        self._file(bar.addMenu(tr("&File")))
        self._edit(bar.addMenu(tr("&Edit")))
        self._view(bar.addMenu(tr("&View")))
        self._lessons(bar.addMenu(tr("&Lessons")))
        self._help(bar.addMenu(tr("&Help")))
        self._toolbar()
        self._workspace.changed.connect(self._enable)
        self._workspace.wanted.connect(self.trigger)
        self._enable()

    def trigger(self, name: str) -> None:
        self.named[name].trigger()

    def _add(
        self, menu: QMenu | None, name: str, text: str, act: Callable[[], Any], keys: Any = None, picture: str = ""
    ) -> QAction:
        action = self.named[name] = QAction(text, self)
        action.triggered.connect(lambda: act())
        if keys is not None:
            action.setShortcuts(
                QKeySequence.keyBindings(keys) if isinstance(keys, Key) else [QKeySequence(key) for key in keys.split()]
            )
        if picture:
            action.setIcon(icon(picture))
        if menu:
            menu.addAction(action)
        return action

    def _on_panel(self, act: Callable[[Panel], Any]) -> Callable[[], Any]:
        return lambda: (panel := self._window.active_panel()) and act(panel)

    def _file(self, menu: QMenu) -> None:
        window, documents, exports = self._window, self._window.documents, self._window.exports
        self._add(menu, "open", tr("Open…"), documents.choose, "Ctrl+O", "open")
        self._add(menu, "open-folder", tr("Open a folder of images…"), partial(documents.choose, folder=True))
        self.recent, self.samples = menu.addMenu(tr("Recent files")), menu.addMenu(icon("sample"), tr("Samples"))
        self.recent.aboutToShow.connect(self._list_recent)
        for name, sample in SAMPLES.items():
            if name == "six-points":
                self.samples.addSeparator()
            self._add(self.samples, SAMPLE + name, tr(sample.title), partial(documents.open, SAMPLE + name))
        self._add(menu, "paint", tr("Paint new data"), lambda: window.show_dock("paint") if documents.paint() else None)
        self._add(menu, "reload", tr("Reload"), documents.reload, "F5")
        self._add(menu, "import-options", tr("Import options…"), documents.import_options)
        self._add(None, "test-file", "", documents.choose_test_file)
        menu.addSeparator()
        self._add(menu, "save", tr("Save"), documents.save, "Ctrl+S", "save")
        self._add(menu, "save-as", tr("Save as…"), partial(documents.save, ask=True), "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "report", tr("Report…"), exports.report, "Ctrl+R", "report")
        self._add(menu, "export-figure", tr("Export the figure…"), self._on_panel(exports.export_figure), "Ctrl+E")
        self._add(menu, "export-numbers", tr("Export its numbers…"), self._on_panel(exports.export_numbers))
        self._add(menu, "export-data", tr("Export the data…"), exports.export_data)
        menu.addSeparator()
        self._add(menu, "new-window", tr("New window"), window.open_another, "Ctrl+N")
        self._add(menu, "close", tr("Close the window"), window.close, "Ctrl+Q")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in map(Path, recent_files()):
            self.recent.addAction(
                literal(f"{brief(path.name)}  –  {brief(path.parent.name)}"), partial(self._window.documents.open, path)
            )
        if self.recent.isEmpty():
            self.recent.addAction(tr("None")).setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        workspace, exports = self._workspace, self._window.exports
        self._add(menu, "undo", tr("Undo"), workspace.undo, Key.Undo, "undo")
        self._add(menu, "redo", tr("Redo"), workspace.redo, "Ctrl+Y Ctrl+Shift+Z", "redo")
        menu.addSeparator()
        self._add(menu, "copy", tr("Copy"), self._copy, Key.Copy)
        self._add(menu, "copy-script", tr("Copy as Python"), self._on_panel(exports.copy_script), "Ctrl+Shift+C")
        self._add(menu, "paste", tr("Paste cells as data"), self._window.documents.paste, Key.Paste)
        self._add(menu, "titles", tr("Title and axis labels…"), self._on_panel(exports.edit_titles))
        menu.addSeparator()
        self._add(menu, "deselect", tr("Select nothing"), lambda: workspace.select(np.zeros(0, int)), "Ctrl+Shift+A")
        self._add(menu, "invert", tr("Invert the selection"), self._invert, "Ctrl+I")
        self._add(menu, "leave-out", tr("Leave the selected rows out"), partial(self._leave, True), "Del")
        self._add(menu, "bring-back", tr("Bring rows back"), partial(self._leave, False))
        menu.addSeparator()
        self._add(menu, "stop", tr("Stop"), self._window.jobs.stop, "Esc")
        for name, rule in (("fill-gaps", "fill"), ("drop-gaps", "drop")):
            self._add(None, name, "", partial(workspace.edit, methodcaller("edited", "with_gap_rule", rule)))
        self._add(None, "unfold", "", partial(workspace.edit, lambda work: work.with_settings(FOLD, {"fold": None})))
        self._add(None, "copy-figure", tr("Copy"), self._on_panel(exports.copy_figure))
        for panel in self._window.panels.values():
            panel.commands = [
                self.named[name] for name in ("copy-figure", "export-figure", "export-numbers", "copy-script", "titles")
            ]

    def _copy(self) -> None:
        focused = QApplication.focusWidget()
        focused.copy() if isinstance(focused, Grid) else self.trigger("copy-figure")

    def _invert(self) -> None:
        selection = self._workspace.selection
        self._workspace.select(
            np.arange(len(self._workspace.data)) if selection is None else np.flatnonzero(~selection)
        )

    def _leave(self, out: bool) -> None:
        """With nothing selected, all rows are brought back."""
        selection, left_out = self._workspace.selection, self._workspace.data.left_out
        rows = np.flatnonzero((left_out != out) & (not out if selection is None else selection)).tolist()
        if rows:
            self._workspace.edit(lambda work: work.edited("leaving_out", rows, out))

    def _view(self, menu: QMenu) -> None:
        window = self._window
        numbered = ["table", *window.panels][:9]
        for name, dock in window.docks.items():
            keys = f"Ctrl+{numbered.index(name) + 1}" if name in numbered else None
            self._add(menu, f"show:{name}", dock.windowTitle(), partial(window.turn_to, name), keys)
        menu.addSeparator()
        self._add(menu, "split", tr("Put this panel beside the others"), self._on_panel(window.split))
        self._add(menu, "reset-layout", tr("Reset the layout"), window.reset_layout)
        menu.addSeparator()
        themes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        self._one_of(
            menu.addMenu(tr("Theme")),
            "theme",
            themes,
            str(preferences().value("theme", "system")),
            partial(window.prefer, "theme"),
        )
        self._one_of(menu.addMenu("Language / 语言"), "language", LANGUAGES, language(), window.switch_language)
        projector = self._add(
            menu, "projector", tr("Projector mode"), lambda: window.prefer("projector", projector.isChecked()), "F11"
        )
        projector.setCheckable(True)
        projector.setChecked(self._workspace.look.zoom > 1)

    def _one_of(self, menu: QMenu, kind: str, choices: dict[str, str], current: str, act: Callable[[str], Any]) -> None:
        group = QActionGroup(self)
        for key, text in choices.items():
            action = group.addAction(self._add(menu, f"{kind}:{key}", text, partial(act, key)))
            action.setCheckable(True)
            action.setChecked(key == current)

    def _lessons(self, menu: QMenu) -> None:
        self.lessons, window = menu, self._window
        for number, (name, title) in enumerate(built_in().items(), 1):
            self._add(menu, f"lab:{name}", f"&{number}  {literal(title)}", partial(window.labs.start, name))
        self._add(menu, "open-lab", tr("Open a lab file…"), window.labs.choose)
        self._add(menu, "clear-answers", tr("Clear my name and answers"), window.labs.clear)
        self._add(menu, "marks", tr("Mark a folder of hand-ins…"), window.exports.mark_sheet)
        menu.addSeparator()
        experiments = window.panels["experiments"]
        for view in experiments.plan.views:
            self._add(
                menu, f"experiment:{view.name}", tr(view.title), partial(window.show_dock, "experiments", view.name)
            )
        self._add(None, "lab-elsewhere", "", window.labs.go_on_elsewhere)
        self._add(None, "labs", "", lambda: menu.popup(QCursor.pos()))
        self._add(None, "samples", "", lambda: self.samples.popup(QCursor.pos()))

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "help", tr("Help"), self._window.show_help, "F1", "help")
        self._add(menu, "about", tr("About, licences and credits"), partial(self._window.show_help, "credits"))

    def _toolbar(self) -> None:
        bar = configured(QToolBar(movable=False, iconSize=QSize(18, 18)), objectName="tools")
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.toggleViewAction().setVisible(False)

        def drop_down(picture: str, text: str, menu: QMenu) -> None:
            made = configured(QToolButton(toolButtonStyle=bar.toolButtonStyle()), text=text, icon=icon(picture))
            made.setMenu(menu)
            made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            bar.addWidget(made)

        bar.addAction(self.named["open"])
        drop_down("sample", tr("Samples"), self.samples)
        bar.addActions([self.named[name] for name in ("save", "undo", "redo", "report")])
        drop_down("lesson", tr("Lessons"), self.lessons)
        bar.addAction(self.named["help"])
        self._window.addToolBar(bar)

    def _enable(self) -> None:
        workspace = self._workspace
        from_file = workspace.data.source is not None
        states = {
            "undo": workspace.can_undo,
            "redo": workspace.can_redo,
            "reload": from_file,
            "import-options": from_file,
        }
        for name, on in (
            states | dict.fromkeys(("save", "save-as", "report", "export-data"), not workspace.is_empty)
        ).items():
            self.named[name].setEnabled(on)
