"""A panel's dock: it keeps its picture up to date, and carries out what the picture asks for."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QTabBar

from foldgui.analyses.space import Folding
from foldgui.base.problem import Problem
from foldgui.base.settings import specs
from foldgui.base.text import tr
from foldgui.gui.docks.dock import Dock
from foldgui.gui.docks.side import Side
from foldgui.gui.docks.stage import Stage
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.runner import Runner
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, configured, holding, literal, one_shot, tool
from foldgui.project.work import Work
from foldgui.views.effects import Change, Edit, Effect, Select
from foldgui.views.picture import Picture
from foldgui.views.scene import Inputs, PanelPlan, View


class Panel(Dock):
    delegated = Signal(object)  # an effect that needs a file or new data

    def __init__(self, plan: PanelPlan, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(plan.name, tr(plan.title), workspace, jobs)
        self.plan, self.manual, self.runner = plan, plan.manual, Runner(self, plan, jobs)
        self.commands: list[QAction] = []  # of the window, for the panel's menu
        self.picture = Picture()
        self.problem: Problem | None = None
        self._drawn: Inputs | None = None  # of the picture or the problem on show
        self._built = False
        self._late, self._resized = one_shot(self, self._mark_stale, 200), one_shot(self, self._reshape, 150)
        self.runner.drew.connect(self._show)
        self.runner.failed.connect(self._fail)
        workspace.changed.connect(self._let_go)

    def _build(self) -> None:
        """Left until the panel is first seen, so that the window opens sooner."""
        workspace, self._built = self.workspace, True
        self.tabs = configured(QTabBar(expanding=False), objectName="views", accessibleName=tr("Views"))
        for view in self.plan.views:
            self.tabs.addTab(literal(tr(view.title)))
        self.tabs.currentChanged.connect(self._switch)
        self.stage, self.side = Stage(workspace, self.jobs), Side(self.plan, workspace)
        self.figure = self.stage.figure
        for source in (self.figure, self.side):
            source.asked.connect(self.carry_out)
        self.figure.released.connect(workspace.seal)
        self.figure.menu_wanted.connect(self._pop_up)
        self.stage.grid.picked.connect(self._pick_row)
        self.stage.commanded.connect(self._command)
        self.side.brushes.chosen.connect(self._take_brush)
        self.side.brushes.tools["select" if self.plan.views[0].analysis else "add"].setChecked(True)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.look_changed.connect(self._dress)
        share = tool("export", tr("Copy or export"), lambda: self._pop_up(share.mapToGlobal(share.rect().bottomLeft())))
        share.setText(tr("Export"))
        share.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        body = box(box(self.stage, self.side, spacing=0, grow=0), self.stage.foot, down=True, spacing=0, grow=0)
        self.set_contents(holding(body), box(self.tabs, None), share)
        self.setFocusProxy(self.tabs)
        self._dress()

    def _seen(self, visible: bool) -> None:
        if visible and not self._built:
            self._build()
        super()._seen(visible)

    @property
    def view(self) -> View:
        return self.plan.chosen_view(self.workspace.work)

    @property
    def is_complete(self) -> bool:
        """Whether what is on show is finished, and belongs to the present data and settings."""
        return not self.runner.busy and self._drawn == self.plan.inputs(self.view, self.workspace.work)

    def _switch(self, place: int) -> None:
        self.show_view(self.plan.views[place].name)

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
            self.picture, self.problem, self._drawn = Picture(), None, None
            self.stage.show_picture(self.picture)
            self.side.show_buttons((), ready=False)

    def _show(self, inputs: Inputs, picture: Picture) -> None:
        self.picture, self.problem, self._drawn = picture, None, inputs
        self.stage.show_picture(picture)
        if inputs == self.runner.wanted:
            self._late.stop()
            self.stage.mark("")
            if (name := f"{self.plan.name}/{inputs.view.name}") not in self.workspace.work.shown:
                self.workspace.amend(lambda work: replace(work, shown=(*work.shown, name)), quietly=True)
        self._show_side()
        self._resized.start()

    def _fail(self, problem: Problem) -> None:
        self._late.stop()
        drawn, wanted, self.problem = self._drawn, self.runner.wanted, problem
        if problem.name == "stopped" and drawn and wanted and drawn[:2] == wanted[:2] and self.picture.charts:
            self._drawn = drawn._replace(settings=())
            self.stage.show_stopped(problem)
        else:
            self.picture, self._drawn = Picture(), wanted
            self.stage.show_problem(problem)
        self._show_side()

    def _mark_stale(self) -> None:
        self.stage.mark(tr("Out of date: working…") if self._drawn else tr("Working…"))

    def _show_side(self) -> None:
        work, view = self.workspace.work, self.view
        groups = [
            work.options_of(self.plan.name, self.plan.options),
            *([work.analysis(view.analysis)] if view.analysis else []),
        ]
        same_view = self._drawn is not None and self._drawn.view is view
        self.side.show_state(view, groups, self.picture if same_view else Picture(), self._drawn == self.runner.wanted)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def _reshape(self) -> None:
        """Maps are computed for the shape of their chart."""
        mapped = any(chart.x.span and chart.y.span and not chart.equal for chart in self.picture.charts)
        if mapped and self.in_sight and self.is_complete and abs(self.stage.aspect / self.runner.aspect - 1) > 0.06:
            self._request()

    def _dress(self) -> None:
        self.figure.set_look(self.workspace.look)
        self.side.rebuild()
        self.refresh_in_sight()

    def _follow_selection(self) -> None:
        self.figure.set_selection(self.workspace.selection)

    def _take_brush(self, tool: str, label: str) -> None:
        self.figure.tool, self.figure.label = tool, label

    def _pick_row(self, place: int) -> None:
        if self.picture.table_pick:
            self.carry_out(self.picture.table_pick(place))

    def _command(self, name: str) -> None:
        self._request() if name == "again" else self.workspace.command_wanted.emit(name)

    def _pop_up(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.commands)
        self.tabs.setFocus()  # the commands act on the panel that was last in focus
        menu.popup(at)

    def carry_out(self, effect: Effect, ongoing: bool = False) -> None:
        shown, data = self.picture.data, self.workspace.data
        if isinstance(effect, Change):
            self.workspace.edit(partial(self._changed, effect), ongoing)
        elif shown is None or (shown is not data and not (ongoing and self.workspace.dragging)):
            return  # the picture is of other rows
        elif isinstance(effect, Select):
            self.workspace.select(effect.rows, effect.add)
        elif isinstance(effect, Edit):
            self.workspace.edit(effect.change, ongoing)
        else:
            self.delegated.emit(effect)

    def _changed(self, change: Change, work: Work) -> Work:
        name, before = self.view.analysis, work
        own = work.analysis(name).values() if name else {}
        values = dict(change.values)
        if "start" in own and values.keys() & {"k", "init", "seed"}:  # or the dragged centres would overrule them
            values.setdefault("start", None)
        for key, value in values.items():
            is_setting = key in own or key in specs(Folding)
            work = (
                work.with_settings(name, {key: value})
                if is_setting
                else work.with_options(self.plan.name, {key: value})
            )
        if change.view:
            work = work.with_view(self.plan.name, change.view)
        if name:
            work.analysis(name)  # refuses a bad value before it is kept
        return before if vars(work) == vars(before) else work
