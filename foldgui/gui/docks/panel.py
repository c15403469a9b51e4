"""A panel's dock: it keeps its picture up to date, and carries out what the picture asks for."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QTabBar

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.docks.dock import Dock
from foldgui.gui.docks.side import Side
from foldgui.gui.docks.stage import Stage
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.runner import Runner
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, configured, holding, literal, one_shot, tool
from foldgui.views.effects import Change, Edit, Effect, Select
from foldgui.views.picture import Picture
from foldgui.views.scene import AnyView, Inputs, PanelPlan

STALE_AFTER = 200  # milliseconds; the mark would only flicker on a quicker picture
RESHAPE_AFTER = 150  # milliseconds without a resize, so that a dragged edge does not redraw the map at every pixel
MOST_STRETCH = 0.06  # of a map, before it is computed for its new shape


class Panel(Dock):
    delegated = Signal(object)  # an effect that needs a file or new data

    def __init__(self, plan: PanelPlan[Any], workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(plan.name, tr(plan.title), workspace, jobs)
        self.plan = plan
        self.manual = plan.manual
        self.runner = Runner(self, plan, jobs)
        self.commands: list[QAction] = []  # of the window, for the panel's menu
        self.picture = Picture()
        self.problem: Problem | None = None
        self._drawn: Inputs | None = None  # of the picture or the problem on show
        self._built = False
        self._late = one_shot(self, self._mark_stale, STALE_AFTER)
        self._resized = one_shot(self, self._reshape, RESHAPE_AFTER)
        self.runner.drew.connect(self._show)
        self.runner.failed.connect(self._fail)
        workspace.changed.connect(self._let_go)

    def _build(self) -> None:
        """Left until the panel is first seen, so that the window opens sooner."""
        workspace = self.workspace
        self._built = True
        self.tabs = configured(QTabBar(expanding=False), objectName="views", accessibleName=tr("Views"))
        for view in self.plan.views:
            self.tabs.addTab(literal(tr(view.title)))
        self.tabs.currentChanged.connect(self._switch)
        self.stage = Stage(workspace, self.jobs)
        self.side = Side(self.plan, workspace)
        self.figure = self.stage.figure
        for source in (self.figure, self.side):
            source.asked.connect(self.carry_out)
        self.figure.released.connect(workspace.seal)
        self.figure.menu_wanted.connect(self._pop_up)
        self.stage.grid.picked.connect(self._pick_row)
        self.stage.run_again.connect(self._request)
        self.side.brushes.chosen.connect(self._take_brush)
        self.side.brushes.tools["select" if self.plan.views[0].analysis else "add"].setChecked(True)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.look_changed.connect(self._follow_look)
        share = tool("export", tr("Copy or export"), lambda: self._pop_up(share.mapToGlobal(share.rect().bottomLeft())))
        share.setText(tr("Export"))
        share.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        middle = box(self.stage, self.side, spacing=0, grow=0)
        body = box(self.stage.question, middle, self.stage.foot, down=True, spacing=0, grow=1)
        self.set_contents(holding(body), box(self.tabs, None), share)
        self.setFocusProxy(self.tabs)
        self._follow_look()

    def _seen(self, visible: bool) -> None:
        if visible and not self._built:
            self._build()
        super()._seen(visible)

    @property
    def view(self) -> AnyView:
        return self.plan.chosen_view(self.workspace.work)

    @property
    def is_complete(self) -> bool:
        """Whether what is on show is finished, and belongs to the present data and settings."""
        return not self.runner.busy and self._drawn == self.plan.inputs(self.view, self.workspace.work)

    def _switch(self, index: int) -> None:
        self.show_view(self.plan.views[index].name)

    def show_view(self, name: str) -> None:
        self.workspace.amend(lambda work: work.with_view(self.plan.name, name))

    def refresh(self) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(self.plan.views.index(self.view))
        if self.plan.inputs(self.view, self.workspace.work) != self.runner.wanted:
            self._request()
        self._show_side()

    def _request(self) -> None:
        self.runner.request(self.view, self.workspace.work, self.stage.aspect)
        if not self._late.isActive():
            self._late.start()

    def rest(self) -> None:
        self.runner.pause()

    def _let_go(self) -> None:
        """A hidden panel keeps nothing of data that are gone."""
        if not self.in_sight and self._drawn and self._drawn.data is not self.workspace.data:
            self.runner.forget()
            self.picture = Picture()
            self.problem = None
            self._drawn = None
            self.stage.show_picture(self.picture)
            self.side.show_buttons((), ready=False)

    def _show(self, inputs: Inputs, picture: Picture) -> None:
        self.picture = picture
        self.problem = None
        self._drawn = inputs
        self.stage.show_picture(picture)
        if inputs == self.runner.wanted:
            self._late.stop()
            self.stage.mark("")
            if (name := self.plan.full_name(inputs.view)) not in self.workspace.work.shown:
                self.workspace.amend(lambda work: replace(work, shown=(*work.shown, name)), quietly=True)
        self._show_side()
        self._resized.start()

    def _fail(self, problem: Problem) -> None:
        self._late.stop()
        self.problem = problem
        drawn = self._drawn
        wanted = self.runner.wanted
        is_same_view = drawn and wanted and drawn.data is wanted.data and drawn.view is wanted.view
        if problem.name == "stopped" and drawn and is_same_view and self.picture.charts:
            self._drawn = drawn._replace(settings=())
            self.stage.show_stopped(problem)
        else:
            self.picture = Picture()
            self._drawn = wanted
            self.stage.show_problem(problem)
        self._show_side()

    def _mark_stale(self) -> None:
        self.stage.mark(tr("Out of date: working…") if self._drawn else tr("Working…"))

    def _show_side(self) -> None:
        view = self.view
        groups = self.plan.settings(view, self.workspace.work)
        same_view = self._drawn is not None and self._drawn.view is view
        self.side.show_state(view, groups, self.picture if same_view else Picture(), self._drawn == self.runner.wanted)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def _reshape(self) -> None:
        """Maps are computed for the shape of their chart."""
        mapped = any(chart.x.span and chart.y.span and not chart.equal for chart in self.picture.charts)
        if (
            mapped
            and self.in_sight
            and self.is_complete
            and abs(self.stage.aspect / self.runner.aspect - 1) > MOST_STRETCH
        ):
            self._request()

    def _follow_look(self) -> None:
        self.figure.set_look(self.workspace.look)
        self.side.rebuild()
        self.refresh_in_sight()

    def _follow_selection(self) -> None:
        self.figure.set_selection(self.workspace.selection)

    def _take_brush(self, tool: str, label: str) -> None:
        self.figure.tool = tool
        self.figure.label = label

    def _pick_row(self, index: int) -> None:
        if self.picture.table_pick:
            self.carry_out(self.picture.table_pick(index))

    def _pop_up(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.commands)
        self.tabs.setFocus()  # the commands act on the panel that was last in focus
        menu.popup(at)

    def carry_out(self, effect: Effect, ongoing: bool = False) -> None:
        shown = self.picture.data
        data = self.workspace.data
        if isinstance(effect, Change):
            self.workspace.edit(partial(self.plan.changed, self.view, effect), ongoing)
        elif isinstance(effect, Edit) and not effect.needs_rows:
            self.workspace.edit(effect.change, ongoing)
        elif shown is None or (shown is not data and not (ongoing and self.workspace.dragging)):
            return  # the picture is of other rows
        elif isinstance(effect, Select):
            self.workspace.select(effect.rows, effect.add)
        elif isinstance(effect, Edit):
            self.workspace.edit(effect.change, ongoing)
        else:
            self.delegated.emit(effect)
