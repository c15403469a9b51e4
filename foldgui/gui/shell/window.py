"""The main window: it puts the frame, the files and the commands together, and begins and ends their life."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from foldgui.base.problem import out_of_memory
from foldgui.base.text import tr
from foldgui.gui.shell.asking import wait_while
from foldgui.gui.shell.autosave import Autosave, Orphan
from foldgui.gui.shell.dock_window import DockWindow
from foldgui.gui.shell.documents import FIRST_SAMPLE, Documents
from foldgui.gui.shell.exports import PREDICTIONS, Exports
from foldgui.gui.shell.labs import Labs
from foldgui.gui.shell.manual import Manual
from foldgui.gui.shell.menus import Menus, Parts
from foldgui.gui.shell.recovery import Recovery
from foldgui.gui.shell.saving import Saving
from foldgui.gui.shell.system import log_error, use_language
from foldgui.gui.state import preferences
from foldgui.gui.state.commands import Command
from foldgui.gui.state.jobs import READING
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.theme import icon
from foldgui.project.file import is_project
from foldgui.views.effects import Open, PredictFile, Save, Visit

FRAME_HEIGHT = 40  # pixels that the system's title bar may add
CASCADE = 24  # pixels by which another window is moved, so that it can be told from this one


class Window(DockWindow):
    open_windows: ClassVar[list["Window"]] = []

    def __init__(self, workspace: Workspace | None = None) -> None:
        """With a `workspace`, it takes over the work of another window."""
        super().__init__(workspace or Workspace(None))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowIcon(icon("foldgui"))
        self.setAcceptDrops(True)
        self.open_windows.append(self)
        self._is_handed_over = False
        self._manual: Manual | None = None
        self.saving = Saving(self, self.workspace, self.jobs, self.marker, self.dock_layout)
        self.autosave = Autosave(self, self.workspace, self.jobs, self.saving.project)
        self.recovery = Recovery(self, self._recover)
        self.documents = Documents(self, self.workspace, self.jobs, self.banner, self.saving, self.autosave)
        self.exports = Exports(self, self.autosave)
        self.labs = Labs(self, self.saving, self._open_for_lab)
        parts = Parts(
            documents=self.documents,
            saving=self.saving,
            exports=self.exports,
            labs=self.labs,
            open_another=self.open_another,
            switch_language=self.switch_language,
            follow_preferences=self._follow_preferences_everywhere,
            show_help=self.show_help,
        )
        self.commands = Menus(self, parts)
        self.arrange(self.commands.toolbar, self.recovery.banner, self.banner)
        self.workspace.changed.connect(self._retitle)
        self.jobs.crashed.connect(self.report_error)
        self.documents.opened.connect(self._show_opened)
        self.documents.lab_found.connect(self.labs.open)
        for panel in self.panels.values():
            panel.delegated.connect(self._carry_out)
        self._retitle()

    def begin(self, source: str | None = None) -> None:
        """Show the window, on a file or else on a sample."""
        self._appear()
        self.documents.open(source or FIRST_SAMPLE)
        if not self.recovery.offer() and not source and not preferences.WELCOMED.get():
            ways = {
                tr("Open a file"): Command.OPEN,
                tr("Try a sample"): Command.SAMPLES,
                tr("Start a lab"): Command.LABS,
            }
            offers = [(text, partial(self.workspace.ask_for, command)) for text, command in ways.items()]
            welcome = tr("Welcome to foldgui. This is a sample; drop a table of your own anywhere on the window.")
            self.banner.say(welcome, offers, warning=False)
            preferences.WELCOMED.set(True)

    def open_another(self) -> "Window":
        other = self._beside()
        other.begin()
        return other

    def show_help(self, page: str = "") -> None:
        self._manual = self._manual or Manual(self, self.workspace, self.jobs)
        self._manual.show_page(page or self.active_dock.manual)

    def switch_language(self, code: str) -> None:
        """Each window is built anew around its workspace, once its files are read and written."""
        windows = list(self.open_windows)
        for old in windows:
            wait_while(old, old.jobs, old._is_busy_with_files)
        preferences.LANGUAGE.set(code)
        use_language(code)
        for old in windows:
            old._hand_over()

    def report_error(self, error: BaseException) -> None:
        if isinstance(error, MemoryError):
            self.banner.say(str(out_of_memory()))
            return
        path = log_error(error)
        self.banner.say(tr("Something went wrong, but your work is safe. The details are in {path}.", path=path))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path, *rest = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        if rest:
            self.tell(tr("A window holds one file, so only {name} is opened.", name=path.name))
        QTimer.singleShot(0, self, lambda: self._take_dropped(path))  # a prompt must not hold up the file manager

    def _take_dropped(self, path: Path) -> None:
        panel = self.active_panel()
        if panel and panel.plan.full_name(panel.view) == PREDICTIONS and not is_project(path):
            self.exports.predict(PredictFile(), path)
        else:
            self.documents.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self not in self.open_windows:
            return
        if not self._is_handed_over and not self.saving.may_close():
            event.ignore()
            return
        self.remember_arrangement()
        self.open_windows.remove(self)
        self.hide()
        self.jobs.close()
        self.autosave.close()
        self.recovery.close()

    def _appear(self) -> None:
        # Its frame would push the status bar off a small screen.
        is_crowded = self.height() + FRAME_HEIGHT > self.screen().availableSize().height()
        if is_crowded and preferences.GEOMETRY.get().isEmpty() and QApplication.platformName() != "offscreen":
            self.showMaximized()
        else:
            self.show()
        self.setFocus()  # or the first toolbar button would take it, and look pressed

    def _beside(self) -> "Window":
        other = Window()
        other.move(self.pos().x() + CASCADE, self.pos().y() + CASCADE)
        return other

    def _open_for_lab(self, then: Callable[[Labs], None]) -> None:
        other = self.open_another()
        other.documents.opened.connect(lambda: then(other.labs), Qt.ConnectionType.SingleShotConnection)

    def _recover(self, orphan: Orphan) -> None:
        """Into this window if it holds only a sample, and else into one of its own."""
        workspace = self.workspace
        is_in_use = workspace.unsaved or workspace.path or workspace.work.is_own or self.jobs.has(READING)
        window = self._beside() if is_in_use else self
        window._appear()
        window.documents.recover(orphan)

    def _is_busy_with_files(self) -> bool:
        return self.jobs.has_vital or self.jobs.has(READING)

    def _hand_over(self) -> None:
        was_offering = self.recovery.banner.isVisible()
        self.remember_arrangement()
        self.jobs.close()
        new = Window(self.workspace)
        new.show()
        if new.workspace.is_empty:
            new.documents.open(FIRST_SAMPLE)
        new.marker.settle()
        new.autosave.save()
        self._is_handed_over = True
        self.close()
        if was_offering:
            new.recovery.offer()

    def _follow_preferences_everywhere(self) -> None:
        for window in self.open_windows:
            window.follow_preferences()

    def _show_opened(self, layout: str) -> None:
        self.restore_layout(layout)
        panel = self.active_panel()
        # New data must give a picture of themselves with no further click.
        if not layout and (panel is None or panel.plan.hidden or panel.plan.name == "chain"):
            self.show_dock("pca")

    def _carry_out(self, effect: Open | Save | Visit | PredictFile) -> None:
        match effect:
            case Open():
                self.documents.open_made(effect.make)
            case Save():
                self.exports.save_table(effect.name, lambda _: effect.make())
            case Visit():
                self.visit(effect)
            case PredictFile():
                self.exports.predict(effect)

    def _retitle(self) -> None:
        path = self.workspace.path
        name = path.name if path else self.workspace.data.name
        self.setWindowTitle(f"{name}[*] – foldgui" if name else "foldgui[*]")
        self.setWindowModified(self.workspace.unsaved)
