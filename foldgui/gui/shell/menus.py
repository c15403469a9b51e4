"""The window's commands, in its menus and toolbar."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QCursor, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolBar, QToolButton

from foldgui.base.language import LANGUAGES, language
from foldgui.base.text import brief, tr
from foldgui.data.samples import SAMPLES
from foldgui.gui.docks.data import DataDock
from foldgui.gui.docks.panel import Panel
from foldgui.gui.shell.dock_window import DockWindow
from foldgui.gui.shell.documents import Documents
from foldgui.gui.shell.exports import Exports
from foldgui.gui.shell.labs import Labs
from foldgui.gui.shell.mending import Mending
from foldgui.gui.shell.saving import Saving
from foldgui.gui.state import preferences
from foldgui.gui.state.commands import Command
from foldgui.gui.widgets.basic import configured, literal
from foldgui.gui.widgets.grid import Grid
from foldgui.gui.widgets.theme import icon
from foldgui.labs.lesson import built_in
from foldgui.project.loading import SAMPLE
from foldgui.views.effects import PredictFile

Key = QKeySequence.StandardKey
Act = Callable[[], object]


@dataclass(frozen=True, kw_only=True)
class Parts:
    """What the commands act on, beside the docks."""

    documents: Documents
    saving: Saving
    exports: Exports
    labs: Labs
    open_another: Act
    switch_language: Callable[[str], object]
    follow_preferences: Act
    show_help: Callable[[str], object]  # takes a page, or "" for that of the active dock


class Menus(QObject):
    """Every command is an action with a name, by which docks and tests can trigger it."""

    def __init__(self, window: DockWindow, parts: Parts) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = window.workspace
        self._parts = parts
        self.named: dict[str, QAction] = {}
        bar = window.menuBar()
        self._fill_file(bar.addMenu(tr("&File")))
        self._fill_edit(bar.addMenu(tr("&Edit")))
        self._fill_view(bar.addMenu(tr("&View")))
        self._fill_lessons(bar.addMenu(tr("&Lessons")))
        self._fill_help(bar.addMenu(tr("&Help")))
        self._add_unlisted()
        self.toolbar = self._toolbar()
        self._workspace.changed.connect(self._enable)
        self._workspace.command_wanted.connect(self.trigger)
        self._enable()

    def trigger(self, name: str) -> None:
        self.named[name].trigger()

    def _add(
        self, menu: QMenu | None, name: str, text: str, act: Act, keys: Key | str = "", picture: str = ""
    ) -> QAction:
        action = self.named[name] = QAction(text, self)
        action.triggered.connect(lambda: act())
        if isinstance(keys, Key):
            action.setShortcuts(QKeySequence.keyBindings(keys))
        else:
            action.setShortcuts([QKeySequence(key) for key in keys.split()])
        if picture:
            action.setIcon(icon(picture))
        if menu:
            menu.addAction(action)
        return action

    def _on_panel(self, act: Callable[[Panel], object]) -> Act:
        def on_active() -> None:
            if panel := self._window.active_panel():
                act(panel)

        return on_active

    def _fill_file(self, menu: QMenu) -> None:
        documents = self._parts.documents
        exports = self._parts.exports
        self._add(menu, Command.OPEN, tr("Open…"), documents.choose, "Ctrl+O", "open")
        self._add(menu, "open-folder", tr("Open a folder of images…"), partial(documents.choose, folder=True))
        self.recent = menu.addMenu(tr("Recent files"))
        self.recent.aboutToShow.connect(self._list_recent)
        self.samples = menu.addMenu(icon("sample"), tr("Samples"))
        for name, sample in SAMPLES.items():
            if name == "six-points":  # the first of the made-up ones
                self.samples.addSeparator()
            self._add(self.samples, SAMPLE + name, tr(sample.title), partial(documents.open, SAMPLE + name))
        self._add(menu, Command.PAINT, tr("Paint new data"), self._paint)
        self._add(menu, "reload", tr("Reload"), documents.reload, "F5")
        self._add(menu, Command.IMPORT_OPTIONS, tr("Import options…"), documents.import_options)
        self._add(menu, Command.JOIN, tr("Join a file of annotations…"), documents.choose_annotations)
        menu.addSeparator()
        self._add(menu, "save", tr("Save"), self._parts.saving.save, "Ctrl+S", "save")
        self._add(menu, "save-as", tr("Save as…"), partial(self._parts.saving.save, ask=True), "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "report", tr("Report…"), exports.report, "Ctrl+R", "report")
        self._add(menu, "export-figure", tr("Export the figure…"), self._on_panel(exports.export_figure), "Ctrl+E")
        self._add(menu, "export-numbers", tr("Export its numbers…"), self._on_panel(exports.export_numbers))
        self._add(menu, "export-data", tr("Export the data…"), exports.export_data)
        menu.addSeparator()
        self._add(menu, "new-window", tr("New window"), self._parts.open_another, "Ctrl+N")
        self._add(menu, "close", tr("Close the window"), self._window.close, "Ctrl+Q")

    def _paint(self) -> None:
        if self._parts.documents.paint():
            self._window.show_dock("paint")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in preferences.RECENT.get():
            text = literal(f"{brief(path.name)}  –  {brief(path.parent.name)}")
            self.recent.addAction(text, partial(self._parts.documents.open, path))
        if self.recent.isEmpty():
            self.recent.addAction(tr("None")).setEnabled(False)

    def _fill_edit(self, menu: QMenu) -> None:
        workspace = self._workspace
        exports = self._parts.exports
        mending = Mending(self._window, workspace, self._window.jobs)
        self._add(menu, Command.UNDO, tr("Undo"), workspace.undo, Key.Undo, "undo")
        self._add(menu, "redo", tr("Redo"), workspace.redo, "Ctrl+Y Ctrl+Shift+Z", "redo")
        menu.addSeparator()
        self._add(menu, "copy", tr("Copy"), self._copy, Key.Copy)
        self._add(menu, "copy-script", tr("Copy as Python"), self._on_panel(exports.copy_script), "Ctrl+Shift+C")
        self._add(menu, "paste", tr("Paste cells as data"), self._parts.documents.paste, Key.Paste)
        self._add(menu, "titles", tr("Title and axis labels…"), self._on_panel(exports.edit_titles))
        menu.addSeparator()
        self._add(menu, "deselect", tr("Select nothing"), mending.deselect, "Ctrl+Shift+A")
        self._add(menu, "invert", tr("Invert the selection"), self._invert, "Ctrl+I")
        self._add(menu, Command.LEAVE_OUT, tr("Leave the selected rows out"), mending.leave_out, "Del")
        self._add(menu, Command.BRING_BACK, tr("Bring rows back"), mending.bring_back)
        self._add(menu, Command.TEST_SELECTION, tr("Make the selection the test rows"), mending.hold_out_selection)
        self._add(menu, Command.MAKE_CLASS, tr("Make a class from the selection") + "…", mending.make_class, "Ctrl+G")
        self._add(menu, Command.WHAT_DIFFERS, tr("What differs in the selection?"), self._compare_selection)
        menu.addSeparator()
        from_names = tr("Make classes from the row names") + "…"
        self._add(menu, Command.NAME_CLASSES, from_names, mending.make_classes_from_names)
        self._add(menu, "find-column", tr("Find columns"), self._find_column, "Ctrl+F")
        menu.addSeparator()
        self._add(menu, "stop", tr("Stop"), self._window.jobs.stop, "Esc")

    def _add_unlisted(self) -> None:
        """The commands of buttons and of the panels' own menu."""
        edit = self._workspace.edit
        unlisted: dict[Command, Act] = {
            Command.PREDICT_FILE: lambda: self._parts.exports.predict(PredictFile()),
            Command.TEST_FILE: self._parts.documents.choose_test_file,
            Command.FILL_GAPS: lambda: edit(lambda work: work.edited("with_gap_rule", "fill")),
            Command.DROP_GAPS: lambda: edit(lambda work: work.edited("with_gap_rule", "drop")),
            Command.UNFOLD: lambda: edit(lambda work: replace(work, fold=replace(work.fold, fold=None))),
            Command.LAB_ELSEWHERE: self._parts.labs.go_on_elsewhere,
            Command.LABS: lambda: self.lessons.popup(QCursor.pos()),
            Command.SAMPLES: lambda: self.samples.popup(QCursor.pos()),
        }
        for command, act in unlisted.items():
            self._add(None, command, "", act)
        self._add(None, "copy-figure", tr("Copy"), self._on_panel(self._parts.exports.copy_figure))
        of_panels = ("copy-figure", "export-figure", "export-numbers", "copy-script", "titles")
        for panel in self._window.panels.values():
            panel.commands = [self.named[name] for name in of_panels]

    def _copy(self) -> None:
        focused = QApplication.focusWidget()
        if isinstance(focused, Grid):
            focused.copy()
        else:
            self.trigger("copy-figure")

    def _invert(self) -> None:
        selection = self._workspace.selection
        self._workspace.select(
            np.arange(len(self._workspace.data)) if selection is None else np.flatnonzero(~selection)
        )

    def _compare_selection(self) -> None:
        selection = self._workspace.selection
        if selection is None:
            self._workspace.told.emit(tr("Select some rows first, in a picture or in the Table."))
        elif self._workspace.edit(lambda work: work.comparing(np.flatnonzero(selection).tolist())):
            self._window.show_dock("kmeans", "differences")

    def _find_column(self) -> None:
        dock = self._window.docks["data"]
        assert isinstance(dock, DataDock)
        dock.bring_forward()
        dock.begin_search()

    def _fill_view(self, menu: QMenu) -> None:
        window = self._window
        numbered = ["table", *window.panels][:10]
        for name, dock in window.docks.items():
            keys = f"Ctrl+{(numbered.index(name) + 1) % 10}" if name in numbered else ""
            self._add(menu, f"show:{name}", dock.windowTitle(), partial(window.turn_to, name), keys)
        menu.addSeparator()
        self._add(menu, "split", tr("Put this panel beside the others"), self._on_panel(window.split))
        self._add(menu, "reset-layout", tr("Reset the layout"), window.reset_layout)
        menu.addSeparator()
        themes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        self._one_of(menu.addMenu(tr("Theme")), "theme", themes, preferences.THEME.get(), self._choose_theme)
        self._one_of(menu.addMenu("Language / 语言"), "language", LANGUAGES, language(), self._parts.switch_language)
        projector = self._add(menu, "projector", tr("Projector mode"), self._switch_projector, "F11")
        projector.setCheckable(True)
        projector.setChecked(self._workspace.look.zoom > 1)

    def _choose_theme(self, theme: str) -> None:
        preferences.THEME.set(theme)
        self._parts.follow_preferences()

    def _switch_projector(self) -> None:
        preferences.PROJECTOR.set(self.named["projector"].isChecked())
        self._parts.follow_preferences()

    def _one_of(
        self, menu: QMenu, kind: str, choices: Mapping[str, str], current: str, act: Callable[[str], object]
    ) -> None:
        group = QActionGroup(self)
        for key, text in choices.items():
            action = group.addAction(self._add(menu, f"{kind}:{key}", text, partial(act, key)))
            action.setCheckable(True)
            action.setChecked(key == current)

    def _fill_lessons(self, menu: QMenu) -> None:
        self.lessons = menu
        labs = self._parts.labs
        for number, (name, title) in enumerate(built_in().items(), 1):
            self._add(menu, f"lab:{name}", f"&{number}  {literal(title)}", partial(labs.start, name))
        self._add(menu, "open-lab", tr("Open a lab file…"), labs.choose)
        self._add(menu, "clear-answers", tr("Clear my name and answers"), labs.clear)
        self._add(menu, "marks", tr("Mark a folder of hand-ins…"), self._parts.exports.mark_sheet)
        menu.addSeparator()
        for view in self._window.panels["experiments"].plan.views:
            show = partial(self._window.show_dock, "experiments", view.name)
            self._add(menu, f"experiment:{view.name}", tr(view.title), show)

    def _fill_help(self, menu: QMenu) -> None:
        self._add(menu, "help", tr("Help"), partial(self._parts.show_help, ""), "F1", "help")
        self._add(menu, "about", tr("About, licences and credits"), partial(self._parts.show_help, "credits"))

    def _toolbar(self) -> QToolBar:
        bar = configured(QToolBar(movable=False, iconSize=QSize(18, 18)), objectName="tools")
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.toggleViewAction().setVisible(False)

        def add_drop_down(picture: str, text: str, menu: QMenu) -> None:
            made = configured(QToolButton(toolButtonStyle=bar.toolButtonStyle()), text=text, icon=icon(picture))
            made.setMenu(menu)
            made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            bar.addWidget(made)

        bar.addAction(self.named[Command.OPEN])
        add_drop_down("sample", tr("Samples"), self.samples)
        bar.addActions([self.named[name] for name in ("save", Command.UNDO, "redo", "report")])
        add_drop_down("lesson", tr("Lessons"), self.lessons)
        bar.addAction(self.named["help"])
        return bar

    def _enable(self) -> None:
        workspace = self._workspace
        self.named[Command.UNDO].setEnabled(workspace.can_undo)
        self.named["redo"].setEnabled(workspace.can_redo)
        for name in ("reload", Command.IMPORT_OPTIONS):
            self.named[name].setEnabled(workspace.data.source is not None)
        for name in ("save", "save-as", "report", "export-data", Command.JOIN):
            self.named[name].setEnabled(not workspace.is_empty)
