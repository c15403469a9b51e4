"""A panel's dock. It runs the analysis, has the view drawn, and carries out what the picture asks for."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QTabBar

from foldgui.analyses import WITHOUT_DATA
from foldgui.analyses.space import Folding
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.settings import specs
from foldgui.base.text import mark, sentences, tr
from foldgui.gui.docks import Dock
from foldgui.gui.effects import Change, Edit, Effect, Select
from foldgui.gui.figure.figure import Figure
from foldgui.gui.grid import Grid, Sheet
from foldgui.gui.jobs import Jobs, Request
from foldgui.gui.picture import Picture
from foldgui.gui.side import Side
from foldgui.gui.view import PanelPlan, View
from foldgui.gui.widgets import box, button, configured, holding, label, literal, one_shot, tip, tool
from foldgui.gui.workspace import Workspace
from foldgui.project.work import FOLD, Work

# The next step that is offered for a Problem or a note, as a label and a command of the window.
REMEDIES = {
    "gaps_dropped": (mark("Fill the gaps instead"), "fill-gaps"),
    "gaps_filled": (mark("Leave those rows out instead"), "drop-gaps"),
    "folded": (mark("Remove the fold"), "unfold"),
    "needs_mnist": (mark("Open MNIST"), "sample:mnist-5k"),
    "not_paintable": (mark("Paint new data"), "paint"),
    "stopped": (mark("Run again"), "again"),
}
OTHERWISE = (mark("Undo the last change"), "undo")


class Panel(Dock):
    delegated = Signal(object)  # an effect that needs a file or new data

    def __init__(self, plan: PanelPlan, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(plan.name, tr(plan.title), workspace, jobs)
        self.plan, self.manual = plan, plan.manual
        self.picture = Picture()
        self.problem: Problem | None = None
        self.commands: list[QAction] = []  # of the window, for its menu
        self.result: Any = None
        self._result_for: tuple[Any, ...] | None = None  # the data and settings of `result`
        self._running_for: tuple[Any, ...] | None = None
        self._wanted: tuple[Any, ...] | None = None  # the inputs of the picture that should be on show
        self._drawn: tuple[Any, ...] | None = None  # and of the one that is
        self._memo: dict[Hashable, Any] = {}
        self._aspect, self._remedy, self._built = 0.0, "", False
        workspace.changed.connect(self._let_go)

    def _build(self) -> None:
        """Left until the panel is first seen, so that the window opens sooner."""
        self._built, workspace = True, self.workspace
        self.tabs = configured(QTabBar(), objectName="views", expanding=False, accessibleName=tr("Views"))
        for view in self.plan.views:
            self.tabs.addTab(literal(tr(view.title)))
        self.tabs.currentChanged.connect(self._switch)
        self.pages, self.grid, self.side = QStackedWidget(), Grid(workspace, self.jobs), Side(self.plan, workspace)
        self.figure = Figure(self.pages)
        self.figure.setAccessibleName(tr("Picture"))
        self.message = label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.rescue, self.remedy = button("", self._take_remedy), button("", self._take_remedy)
        self.pages.addWidget(holding(box(self.figure, self.grid, spacing=0), "paper"))
        self.pages.addWidget(
            holding(
                box(None, self.message, box(None, self.rescue, None), None, down=True, margin=40, spacing=12), "paper"
            )
        )
        self.grid.hide()
        self.badge = label("", "badge")
        self.badge.setParent(self.pages)
        self.badge.hide()
        self.sentence = label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.remedy.hide()
        share = tool("export", tr("Copy or export"), lambda: self._pop_up(share.mapToGlobal(share.rect().bottomLeft())))
        share.setText(tr("Export"))
        share.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        foot = box(self.sentence, self.remedy, grow=0)
        foot.setContentsMargins(10, 5, 10, 3)
        self.furnish(
            holding(box(box(self.pages, self.side, spacing=0, grow=0), foot, down=True, spacing=0, grow=0)),
            self.tabs,
            share,
        )
        self._late = one_shot(self, self._mark_stale, 200)
        self._resized = one_shot(self, self._reshape, 150)
        for source in (self.figure, self.side):
            source.asked.connect(self.carry_out)
        self.figure.released.connect(workspace.seal)
        self.figure.menu_wanted.connect(self._pop_up)
        self.side.brushes.chosen.connect(self._take_brush)
        self.side.brushes.tools["select" if self.plan.views[0].analysis else "add"].setChecked(True)
        self.grid.picked.connect(self._pick_row)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.look_changed.connect(self._dress)
        self._dress()

    @property
    def view(self) -> View:
        return self.plan.view(self.workspace.work.settings.get(self.plan.group, {}).get("view"))

    @property
    def is_busy(self) -> bool:
        return self.jobs.has((self, "run")) or self.jobs.has((self, "view"))

    @property
    def is_complete(self) -> bool:
        """Whether what is on show is finished, and belongs to the present data and settings."""
        return not self.is_busy and self._drawn == self.plan.inputs(self.view, self.workspace.work)

    def drawing(self, aspect: float) -> Callable[[Progress], Picture]:
        """Work for a job: the present view again, in another shape."""
        result = self.result if self.view.runs else None
        return partial(self.plan.picture, self.view, self.workspace.work, result, aspect, dict(self._memo))

    def _seen(self, visible: bool) -> None:
        if visible and not self._built:
            self._build()
        super()._seen(visible)

    def _switch(self, place: int) -> None:
        self.show_view(self.plan.views[place].name)

    def show_view(self, name: str) -> None:
        self.workspace.amend(lambda work: work.with_settings(self.plan.group, {"view": name}))

    def refresh(self) -> None:
        work, view = self.workspace.work, self.view
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(self.plan.views.index(view))
        if (inputs := self.plan.inputs(view, work)) != self._wanted:
            if self._wanted is None or self._wanted[0] is not work.data:
                self._memo = {}
            self._wanted = inputs
            if not self._late.isActive():
                self._late.start()
            self._start(view, work)
        self._show_side()

    def _run_key(self, view: View, work: Work) -> tuple[Any, ...]:
        return None if view.analysis in WITHOUT_DATA else work.data, work.analysis(view.analysis)

    def _start(self, view: View, work: Work) -> None:
        key = self._run_key(view, work) if view.runs else None
        if key != self._running_for and key in (None, self._result_for):
            self.jobs.cancel((self, "run"))
            self._running_for = None
        if key in (None, self._result_for):
            self._draw(view, work, self.result if key else None)
        if key is not None and key not in (self._result_for, self._running_for):
            self._running_for = key
            take = partial(self._take_result, key, view, work)
            run = partial(view.run, key[1], work.data)
            self.jobs.submit(
                (self, "run"),
                Request(tr(self.plan.title), run, partial(take, True), self._fail, partial(take, False), live=True),
            )

    def _take_result(self, key: tuple[Any, ...], view: View, work: Work, whole: bool, result: Any) -> None:
        self.result, self._result_for = result, key
        if self.view.runs and key == self._run_key(self.view, self.workspace.work):
            view, work = self.view, self.workspace.work
            self._running_for = None if whole else key
        elif view is not self.view:
            self._result_for = None if not whole else key
            return
        else:  # superseded, but worth showing while a slider is dragged
            self._result_for = key if whole else None
        self._draw(view, work, result, patient=not whole)

    def _draw(self, view: View, work: Work, result: Any, patient: bool = False) -> None:
        inputs, self._aspect = self.plan.inputs(view, work), self._shape()
        draw = partial(self.plan.picture, view, work, result, self._aspect, self._memo)
        show = partial(self._show, inputs)
        self.jobs.submit((self, "view"), Request(tr(self.plan.title), draw, show, self._fail, show, True, patient))

    def _shape(self) -> float:
        """The aspect of the area inside the axes."""
        zoom = self.workspace.look.zoom
        return round(max(self.pages.width() - 80 * zoom, 50) / max(self.pages.height() - 76 * zoom, 50), 2)

    def _show(self, inputs: tuple[Any, ...], picture: Picture) -> None:
        self.picture, self.problem, self._drawn = picture, None, inputs
        self.pages.setCurrentIndex(0)
        self.figure.setVisible(bool(picture.charts) or not picture.table)
        self.grid.setVisible(bool(picture.table))
        if picture.table or self.grid.cells.sheet.length:
            self.grid.show_sheet(Sheet.of_table(picture.table or [], picture.table_rows))
        self.figure.show_picture(picture, hold=self.figure.is_dragging and any(chart.paint for chart in picture.charts))
        self._follow_selection()
        self._say(sentences(picture.sentence, *picture.notes))
        self._offer(
            self.remedy, next((REMEDIES[note.name] for note in picture.notes[::-1] if note.name in REMEDIES), None)
        )
        if inputs == self._wanted:
            self._late.stop()
            self.badge.hide()
            if (name := f"{self.plan.name}/{inputs[1]}") not in self.workspace.work.shown:
                self.workspace.amend(lambda work: replace(work, shown=(*work.shown, name)), quietly=True)
        self._show_side()
        self._resized.start()

    def _fail(self, problem: Problem) -> None:
        if self._running_for is not None and self._running_for == self._result_for:
            self.result = self._result_for = None  # only a partial one
        self._running_for, self.problem = None, problem
        self.jobs.cancel((self, "view"))
        self._late.stop()
        if problem.name == "stopped" and self._drawn and self._drawn[:2] == (self._wanted or ())[:2]:
            self._drawn = None
            self._mark_stale()
            self._say(str(problem))
            self._offer(self.remedy, REMEDIES["stopped"])
            return
        self._clear()
        self._drawn = self._wanted
        self.message.setText(str(problem))
        self._offer(self.rescue, REMEDIES.get(problem.name, OTHERWISE if self.workspace.can_undo else None))
        self.pages.setCurrentIndex(1)
        self._show_side()

    def _clear(self) -> None:
        self.picture, self._drawn = Picture(), None
        self.figure.show_picture(self.picture)
        self.grid.show_sheet(Sheet.of_table([]))
        self.badge.hide()
        self.remedy.hide()
        self._say("")

    def _say(self, text: str) -> None:
        self.sentence.setText(text)
        self.sentence.setToolTip(tip(text))
        self.figure.setAccessibleDescription(text)
        # It only ever grows within a view, or the picture would jump as a slider is dragged.
        line = self.fontMetrics().lineSpacing()
        needed = (
            self.sentence.fontMetrics()
            .boundingRect(0, 0, max(self.width() - 230, 200), 0, Qt.TextFlag.TextWordWrap, text)
            .height()
        )
        self.sentence.setFixedHeight(
            min(max(needed, 2 * line, self.sentence.minimumHeight() * self.figure.is_dragging), 5 * line) + 2
        )

    def _offer(self, where: Any, remedy: tuple[str, str] | None) -> None:
        where.setVisible(remedy is not None)
        if remedy:
            where.setText(tr(remedy[0]))
            self._remedy = remedy[1]

    def _take_remedy(self) -> None:
        if self._remedy == "again":
            self._wanted = None
            self.refresh()
        else:
            self.workspace.wanted.emit(self._remedy)

    def _mark_stale(self) -> None:
        stopped = self.problem is not None and self.problem.name == "stopped" and not self.jobs.has((self, "run"))
        self.badge.setText(
            tr("Stopped: not complete") if stopped else tr("Out of date: working…") if self._drawn else tr("Working…")
        )
        self.badge.adjustSize()
        self.badge.move(self.pages.width() - self.badge.width() - 12, 8)
        self.badge.show()
        self.badge.raise_()

    def _show_side(self) -> None:
        work, view = self.workspace.work, self.view
        groups = [
            work.options(self.plan.group, self.plan.options),
            *([work.analysis(view.analysis)] if view.analysis else []),
        ]
        same_view = self._drawn is not None and self._drawn[1] == view.name
        self.side.show_state(
            view,
            groups,
            self.picture if same_view else Picture(),
            self._drawn == self._wanted and not self._running_for,
        )

    def rest(self) -> None:
        if self.is_busy:
            self.jobs.cancel((self, "run"))
            self.jobs.cancel((self, "view"))
            if self._running_for == self._result_for:
                self.result = self._result_for = None
            self._running_for = self._wanted = None

    def _let_go(self) -> None:
        """A hidden panel keeps nothing of data that are gone."""
        if not self.in_sight and self.picture.data not in (None, self.workspace.data):
            self._clear()
            self.result, self._result_for, self._wanted, self._memo = None, None, None, {}

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._built:
            self._resized.start()

    def _reshape(self) -> None:
        """Maps are computed for the shape of their chart."""
        mapped = any(chart.x.span and chart.y.span and not chart.equal for chart in self.picture.charts)
        if (
            self.in_sight
            and mapped
            and not self.is_busy
            and not self.problem
            and abs(self._shape() / self._aspect - 1) > 0.06
        ):
            self._start(self.view, self.workspace.work)

    def _dress(self) -> None:
        self.figure.set_look(self.workspace.look)
        self.side.rebuild()
        self._refresh_in_sight()

    def _follow_selection(self) -> None:
        self.figure.set_selection(self.workspace.selection)

    def _take_brush(self, tool: str, label: str) -> None:
        self.figure.tool, self.figure.label = tool, label

    def _pick_row(self, place: int) -> None:
        if self.picture.table_pick:
            self.carry_out(self.picture.table_pick(place))

    def _pop_up(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.commands)
        self.figure.setFocus()  # the commands act on the panel that was last in focus
        menu.popup(at)

    def carry_out(self, effect: Effect, ongoing: bool = False) -> None:
        shown, data = self.picture.data, self.workspace.data
        if isinstance(effect, Change):
            self.workspace.edit(partial(self._changed, effect), ongoing)
        elif shown is None or shown.name != data.name or (isinstance(effect, Select) and len(shown) != len(data)):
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
            group = FOLD if key in specs(Folding) else name if key in own else self.plan.group
            work = work.with_settings(group, {key: value})
        if change.view:
            work = work.with_settings(self.plan.group, {"view": change.view})
        if name:
            work.analysis(name)  # refuses a bad value before it is kept
        return before if work.settings == before.settings else work
