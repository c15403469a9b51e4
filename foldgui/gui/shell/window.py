"""The main window: it holds the docks, and wires them to the workspace."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QProgressBar, QTabWidget, QWidget

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.docks.data import DataDock
from foldgui.gui.docks.dock import Dock, SelectionDock, TableDock
from foldgui.gui.docks.lessons import Lessons
from foldgui.gui.docks.panel import Panel
from foldgui.gui.shell.documents import Documents, layout_of
from foldgui.gui.shell.exports import Exports
from foldgui.gui.shell.labs import Labs
from foldgui.gui.shell.manual import Manual
from foldgui.gui.shell.menus import Commands
from foldgui.gui.shell.system import log_error, speak
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets import basic
from foldgui.gui.widgets.banner import Banner
from foldgui.gui.widgets.theme import apply_theme, icon, preferences, preferred_look
from foldgui.views.effects import Open, Predict, Save
from foldgui.views.panels import PANELS

FIRST_SAMPLE = "sample:penguins"
Area = Qt.DockWidgetArea


class Window(QMainWindow):
    open_windows: ClassVar[list["Window"]] = []

    def __init__(self, workspace: Workspace | None = None) -> None:
        """With a `workspace`, it takes over the work of another window."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.open_windows.append(self)
        self.workspace, self.jobs, self.banner = workspace or Workspace(None), Jobs(self), Banner()
        self.workspace.setParent(self)
        self._handed_over = False
        self._manual: Manual | None = None
        self._follow_preferences()
        self.documents = Documents(self, self.workspace, self.jobs, self.banner)
        self.exports = Exports(self, self.workspace, self.jobs)
        self.panels = {name: Panel(plan, self.workspace, self.jobs) for name, plan in PANELS.items()}
        self.lessons, self.labs = Lessons(self.workspace, self.jobs), Labs(self)
        data, selection, table = (kind(self.workspace, self.jobs) for kind in (DataDock, SelectionDock, TableDock))
        others = [data, selection, self.lessons, table]
        self.docks: dict[str, Dock] = {dock.objectName(): dock for dock in [*others, *self.panels.values()]}
        self._active: Dock = self.panels["pca"]
        self.commands = Commands(self)
        self.addToolBarBreak()
        self.addToolBar(self.banner)
        self._set_up_status()
        self.setWindowIcon(icon("foldgui"))
        self.setAcceptDrops(True)
        self.setDockOptions(QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks)
        self.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 860)))
        self.restoreGeometry(QByteArray(preferences().value("geometry", QByteArray())))  # type: ignore[call-overload]
        self.reset_layout()
        self.restore_layout(str(preferences().value("layout", "")))
        self.banner.hide()
        self._connect()
        self._retitle()

    def _connect(self) -> None:
        self.workspace.changed.connect(self._retitle)
        self.workspace.refused.connect(self._refuse)
        self.workspace.told.connect(self._tell)
        self.jobs.crashed.connect(self.report_error)
        self.documents.opened.connect(self._opened)
        self.lessons.closed.connect(self.docks["selection"].show)  # which gave its room to the lab
        for panel in self.panels.values():
            panel.delegated.connect(self._carry_out)
        for dock in self.docks.values():
            dock.visibilityChanged.connect(self._raised)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focused)
        app.styleHints().colorSchemeChanged.connect(self._follow_preferences)

    def _set_up_status(self) -> None:
        self.job_title, self.progress = basic.label(), QProgressBar(textVisible=False, maximum=1000)
        self.progress.setFixedSize(180, 10)
        self.stop = basic.button(tr("Stop"), self.jobs.stop)
        self.stop.setStyleSheet("padding: 0px 10px")
        self._working = basic.holding(basic.box(None, self.job_title, self.progress, self.stop))
        self.statusBar().addPermanentWidget(self._working)
        self.statusBar().setMinimumHeight(self._working.sizeHint().height() + 6)
        self._working.hide()
        self.jobs.busy.connect(self._show_progress)

    def _show_progress(self, title: str, fraction: float) -> None:
        self._working.setVisible(bool(title))
        self.job_title.setText(title)
        self.progress.setMaximum(1000 if fraction else 0)
        self.progress.setValue(int(fraction * 1000))

    def begin(self, source: str | None = None) -> None:
        """Show the window, on a file or else on a sample."""
        room = self.screen().availableSize()
        # Its frame would push the status bar off a small screen.
        crowded = self.height() + 40 > room.height() and not preferences().contains("geometry")
        self.showMaximized() if crowded and QApplication.platformName() != "offscreen" else self.show()
        self.setFocus()  # or the first toolbar button would take it, and look pressed
        self.documents.open(source or FIRST_SAMPLE)
        if not self.documents.offer_recovery() and not source and not preferences().value("welcomed", False, type=bool):
            ways = ((tr("Open a file"), "open"), (tr("Try a sample"), "samples"), (tr("Start a lab"), "labs"))
            welcome = tr("Welcome to foldgui. This is a sample; drop a table of your own anywhere on the window.")
            self.banner.say(welcome, [(text, self.commands.named[name].trigger) for text, name in ways], warning=False)
            preferences().setValue("welcomed", True)

    def open_another(self, source: str | None = None) -> "Window":
        other = Window()
        other.move(self.pos().x() + 24, self.pos().y() + 24)
        other.begin(source)
        return other

    def reset_layout(self) -> None:
        left, tabs = (
            [self.docks[name] for name in ("data", "selection", "lessons")],
            [self.docks["table"], *self.panels.values()],
        )
        for dock in self.docks.values():
            self.removeDockWidget(dock)
            dock.setFloating(False)
        self.addDockWidget(Area.LeftDockWidgetArea, left[0])
        self.splitDockWidget(left[0], tabs[0], Qt.Orientation.Horizontal)
        self.splitDockWidget(left[0], left[1], Qt.Orientation.Vertical)
        self.tabifyDockWidget(left[0], left[2])
        for dock in tabs[1:]:
            self.tabifyDockWidget(tabs[0], dock)
        for dock in self.docks.values():
            dock.setVisible(not dock.plan.hidden if isinstance(dock, Panel) else dock is not left[2])
        self.panels["pca"].bring_forward()
        self._size_left(290)
        self.resizeDocks(left[:2], [self.height() * 3 // 4, self.height() // 4], Qt.Orientation.Vertical)

    def _size_left(self, width: int) -> None:
        width = round(min(width * self.workspace.look.zoom, 0.3 * self.width()))
        docks = [self.docks["data"], self.active_panel() or self.docks["table"]]
        self.resizeDocks(docks, [width, self.width() - width], Qt.Orientation.Horizontal)

    def restore_layout(self, layout: str) -> None:
        if layout in ("", layout_of(self)):
            return
        shown = self.banner.isVisible()
        with ExitStack() as moving:
            for dock in self.docks.values():
                moving.enter_context(dock.being_moved())
            self.restoreState(QByteArray.fromBase64(layout.encode()))
        self.banner.setVisible(shown)

    def show_dock(self, name: str, view: str = "") -> None:
        dock = self._active = self.docks[name]
        if view and isinstance(dock, Panel):
            dock.show_view(view)
        dock.bring_forward()

    def turn_to(self, name: str) -> None:
        """For the keyboard: the focus goes along."""
        self.show_dock(name)
        QTimer.singleShot(0, self.docks[name], self.docks[name].setFocus)

    def split(self, panel: Panel) -> None:
        self.addDockWidget(Area.LeftDockWidgetArea, panel, Qt.Orientation.Horizontal)
        self.show_dock(panel.plan.name)

    def active_panel(self) -> Panel | None:
        """The panel in sight that was last raised or in focus."""
        return next(
            (dock for dock in (self._active, *self.panels.values()) if isinstance(dock, Panel) and dock.in_sight), None
        )

    def _raised(self, visible: bool) -> None:
        if visible and isinstance(dock := self.sender(), Panel | TableDock):
            self._active = dock
        QTimer.singleShot(0, self, self._offer_panels)

    def _offer_panels(self) -> None:
        if self.isVisible() and all(dock.isHidden() for dock in self.docks.values()):
            self.banner.say(tr("All panels are closed."), [(tr("Reset the layout"), self.reset_layout)], warning=False)

    def _focused(self, _: QWidget | None, new: QWidget | None) -> None:
        self._active = next((dock for dock in self.docks.values() if new and dock.isAncestorOf(new)), self._active)

    def _opened(self, layout: str) -> None:
        self.restore_layout(layout)
        panel = self.active_panel()
        # New data must give a picture of themselves with no further click.
        if not layout and (panel is None or panel.plan.hidden or panel.plan.name == "chain"):
            self.show_dock("pca")

    def _carry_out(self, effect: Open | Save | Predict) -> None:
        if isinstance(effect, Open):
            self.documents.open_made(effect.make)
        elif isinstance(effect, Save):
            self.exports.save_table(effect.name, lambda _: effect.make())
        else:
            self.exports.predict(effect)

    def show_lessons(self) -> None:
        self.banner.hide()
        self.docks["selection"].hide()
        if self.active_panel() is None:
            self.show_dock("pca")
        self.show_dock("lessons")
        self._size_left(340)

    def show_help(self, page: str = "") -> None:
        self._manual = self._manual or Manual(self, self.workspace, self.jobs)
        self._manual.show_page(page or self._active.manual)

    def prefer(self, key: str, value: Any) -> None:
        preferences().setValue(key, value)
        for window in self.open_windows:
            window._follow_preferences()

    def _follow_preferences(self) -> None:
        apply_theme(look := preferred_look())
        zoomed = look.zoom != self.workspace.look.zoom and self.isVisible()
        self.workspace.set_look(look)
        if zoomed:
            self._size_left(290)
            self.banner.fit()

    def switch_language(self, code: str) -> None:
        """Each window is built anew around its workspace."""
        preferences().setValue("language", code)
        speak(code)
        for old in list(self.open_windows):
            old._remember()
            old.jobs.close()
            new = Window(old.workspace)
            new.show()
            if new.workspace.is_empty:
                new.documents.open(FIRST_SAMPLE)
            QTimer.singleShot(0, new.documents, new.documents.autosave)
            old._handed_over = True
            old.close()

    def _retitle(self) -> None:
        path = self.workspace.now.path
        self.setWindowTitle(f"{path.name if path else self.workspace.data.name}[*] – foldgui".removeprefix("[*] – "))
        self.setWindowModified(self.workspace.unsaved)

    def _refuse(self, problem: Problem) -> None:
        self._tell(str(problem)) if problem.name == "stopped" else self.banner.say(str(problem))

    def _tell(self, text: str) -> None:
        self.statusBar().showMessage(text, 6000)

    def report_error(self, error: BaseException) -> None:
        self.banner.say(
            tr("Something went wrong, but your work is safe. The details are in {path}.", path=log_error(error))
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path, *rest = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        if rest:
            self._tell(tr("A window holds one file, so only {name} is opened.", name=path.name))
        QTimer.singleShot(0, self, lambda: self.documents.open(path))  # a prompt must not hold up the file manager

    def _remember(self) -> None:
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("layout", layout_of(self))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self not in self.open_windows:
            return
        if not self._handed_over and not self.documents.may_replace(closing=True):
            event.ignore()
            return
        self._remember()
        self.open_windows.remove(self)
        self.hide()
        self.jobs.close()
        self.documents.close()
