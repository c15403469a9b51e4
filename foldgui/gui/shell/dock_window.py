"""The main window as a frame: its docks and their layout, the banner and the status bar."""

from contextlib import ExitStack

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow, QProgressBar, QTabWidget, QToolBar, QWidget

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.docks.data import DataDock
from foldgui.gui.docks.dock import Dock
from foldgui.gui.docks.lessons import Lessons
from foldgui.gui.docks.panel import Panel
from foldgui.gui.docks.rows import SelectionDock, TableDock
from foldgui.gui.state import preferences
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.marking import Marker
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets import basic
from foldgui.gui.widgets.banner import Banner
from foldgui.gui.widgets.theme import apply_theme, preferred_look
from foldgui.views.effects import Visit
from foldgui.views.panels import PANELS

Area = Qt.DockWidgetArea

LARGEST_SIZE = QSize(1440, 860)  # of a new window
DATA_WIDTH = 290  # pixels, of the docks on the left
LAB_WIDTH = 340  # there, while a lab is open
PROGRESS_STEPS = 1000
MESSAGE_MILLISECONDS = 6000


class DockWindow(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.workspace.setParent(self)
        self.jobs = Jobs(self)
        self.marker = Marker(self, workspace, self.jobs)
        self.banner = Banner()
        self.follow_preferences()
        self.panels = {name: Panel(plan, workspace, self.jobs) for name, plan in PANELS.items()}
        self.lessons = Lessons(workspace, self.jobs, self.marker)
        docks = [
            DataDock(workspace, self.jobs),
            SelectionDock(workspace, self.jobs),
            self.lessons,
            TableDock(workspace, self.jobs),
            *self.panels.values(),
        ]
        self.docks: dict[str, Dock] = {dock.objectName(): dock for dock in docks}
        self.active_dock: Dock = self.panels["pca"]
        self.setDockOptions(QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks)
        self.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._set_up_status()

    def arrange(self, *bars: QToolBar) -> None:
        """Puts `bars` one under the other, and the docks as they were last time."""
        for bar in bars:
            self.addToolBar(bar)
            self.addToolBarBreak()
        self.resize(self.screen().availableSize().boundedTo(LARGEST_SIZE))
        self.restoreGeometry(preferences.GEOMETRY.get())
        self.reset_layout()
        for banner in self.findChildren(Banner):
            banner.hide()
        self.restore_layout(preferences.LAYOUT.get())
        self._connect_docks()

    def remember_arrangement(self) -> None:
        preferences.GEOMETRY.set(self.saveGeometry())
        preferences.LAYOUT.set(self.dock_layout())

    def dock_layout(self) -> str:
        return bytes(self.saveState().toBase64().data()).decode()

    def reset_layout(self) -> None:
        data = self.docks["data"]
        selection = self.docks["selection"]
        table = self.docks["table"]
        for dock in self.docks.values():
            dock.setFloating(False)  # first, as a dock that is removed while it floats cannot be placed again
            self.removeDockWidget(dock)
        self.addDockWidget(Area.LeftDockWidgetArea, data)
        self.splitDockWidget(data, table, Qt.Orientation.Horizontal)
        self.splitDockWidget(data, selection, Qt.Orientation.Vertical)
        self.tabifyDockWidget(data, self.lessons)
        for panel in self.panels.values():
            self.tabifyDockWidget(table, panel)
        for dock in self.docks.values():
            dock.setVisible(not dock.plan.hidden if isinstance(dock, Panel) else dock is not self.lessons)
        self.panels["pca"].bring_forward()
        self._size_left(DATA_WIDTH)
        self.resizeDocks([data, selection], [self.height() * 3 // 4, self.height() // 4], Qt.Orientation.Vertical)

    def restore_layout(self, layout: str) -> None:
        if layout in ("", self.dock_layout()):
            return
        hidden = {banner: banner.isHidden() for banner in self.findChildren(Banner)}  # to Qt they are part of it
        with ExitStack() as moving:
            for dock in self.docks.values():
                moving.enter_context(dock.being_moved())
            before = self.saveState()
            if not self.restoreState(QByteArray.fromBase64(layout.encode())):  # a cut-off one is applied in part
                self.restoreState(before)
        for banner, is_hidden in hidden.items():
            banner.setHidden(is_hidden)

    def show_dock(self, name: str, view: str = "") -> None:
        dock = self.active_dock = self.docks[name]
        if view and isinstance(dock, Panel):
            dock.show_view(view)
        dock.bring_forward()

    def visit(self, visit: Visit) -> None:
        self.workspace.edit(visit.change)
        self.show_dock(*visit.view.split("/"))

    def turn_to(self, name: str) -> None:
        """For the keyboard: the focus goes along."""
        self.show_dock(name)
        QTimer.singleShot(0, self.docks[name], self.docks[name].setFocus)

    def split(self, panel: Panel) -> None:
        self.addDockWidget(Area.LeftDockWidgetArea, panel, Qt.Orientation.Horizontal)
        self.show_dock(panel.plan.name)

    def show_lessons(self) -> None:
        self.banner.hide()
        self.docks["selection"].hide()
        if self.active_panel() is None:
            self.show_dock("pca")
        self.show_dock("lessons")
        self._size_left(LAB_WIDTH)

    def active_panel(self) -> Panel | None:
        """The panel in sight that was last raised or in focus."""
        for dock in (self.active_dock, *self.panels.values()):
            if isinstance(dock, Panel) and dock.in_sight:
                return dock
        return None

    def follow_preferences(self) -> None:
        look = preferred_look()
        apply_theme(look)
        is_zoomed = look.zoom != self.workspace.look.zoom and self.isVisible()
        self.workspace.set_look(look)
        if is_zoomed:
            self._size_left(DATA_WIDTH)
            for banner in self.findChildren(Banner):
                banner.fit()

    def tell(self, text: str) -> None:
        self.statusBar().showMessage(text, MESSAGE_MILLISECONDS)

    def _connect_docks(self) -> None:
        self.workspace.refused.connect(self._refuse)
        self.workspace.told.connect(self.tell)
        self.lessons.closed.connect(self.docks["selection"].show)  # which gave its room to the lab
        self.lessons.panel_wanted.connect(self.turn_to)
        for dock in self.docks.values():
            dock.visibilityChanged.connect(self._note_raised)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._note_focus)
        app.styleHints().colorSchemeChanged.connect(self.follow_preferences)

    def _set_up_status(self) -> None:
        self.job_title = basic.label()
        self.progress = QProgressBar(textVisible=False, maximum=PROGRESS_STEPS)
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
        self.progress.setMaximum(PROGRESS_STEPS if fraction else 0)  # 0 makes it a bar that only shows life
        self.progress.setValue(int(fraction * PROGRESS_STEPS))

    def _size_left(self, width: int) -> None:
        width = round(min(width * self.workspace.look.zoom, 0.3 * self.width()))
        docks = [self.docks["data"], self.active_panel() or self.docks["table"]]
        self.resizeDocks(docks, [width, self.width() - width], Qt.Orientation.Horizontal)

    def _refuse(self, problem: Problem) -> None:
        if problem.name == "stopped":
            self.tell(str(problem))
        else:
            self.banner.say(str(problem))

    def _note_raised(self, visible: bool) -> None:
        dock = self.sender()
        if visible and isinstance(dock, Panel | TableDock):
            self.active_dock = dock
        QTimer.singleShot(0, self, self._offer_panels)

    def _offer_panels(self) -> None:
        if self.isVisible() and all(dock.isHidden() for dock in self.docks.values()):
            self.banner.say(tr("All panels are closed."), [(tr("Reset the layout"), self.reset_layout)], warning=False)

    def _note_focus(self, _: QWidget | None, new: QWidget | None) -> None:
        for dock in self.docks.values():
            if new and dock.isAncestorOf(new):
                self.active_dock = dock
