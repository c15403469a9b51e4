"""From settings to a picture, in two jobs: the dear work of the analysis's basis, then its reading and the view.

They are apart so that moving a readout or an option, such as K, never restarts the dear work.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from foldgui.analyses.result import Result
from foldgui.analyses.sharing import shared_result
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import tr
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.project.work import Work
from foldgui.views.picture import Picture
from foldgui.views.scene import AnyView, Inputs, PanelPlan, Query


@dataclass(frozen=True)
class _Order:
    """One picture that was asked for."""

    view: AnyView
    work: Work
    inputs: Inputs
    basis: Query | None


class Runner(QObject):
    drew = Signal(object, object)  # the inputs, and their picture
    failed = Signal(object)

    def __init__(self, parent: QObject, plan: PanelPlan[Any], jobs: Jobs) -> None:
        super().__init__(parent)
        self.result: Result | None = None  # of a basis
        self.aspect = 1.0
        self._plan = plan
        self._jobs = jobs
        self._run_job = (self, "run")
        self._view_job = (self, "view")
        self._order: _Order | None = None
        self._result_of: Query | None = None
        self._is_whole = False  # whether `result` is finished
        self._memo: dict[Hashable, Any] = {}
        self._held: dict[str, Result] = {}  # of the views left since a setting changed, so that they stay shared

    @property
    def wanted(self) -> Inputs | None:
        return self._order.inputs if self._order else None

    @property
    def busy(self) -> bool:
        return self._jobs.has(self._run_job) or self._jobs.has(self._view_job)

    def request(self, view: AnyView, work: Work, aspect: float) -> None:
        last = self._order
        if last is None or last.work.data is not work.data:
            self._memo = {}
        if last is None or not _same_analyses(last.work, work):
            self._held = {}
        elif self.result is not None and self._is_whole:
            self._held[last.view.name] = self.result
        query = self._plan.query(view, work)
        order = self._order = _Order(view, work, self._plan.inputs(view, work), query and query.basis())
        self.aspect = aspect
        has_result = order.basis == self._result_of
        if order.basis is None or (has_result and self._is_whole):
            self._jobs.cancel(self._run_job)
            self._draw(order)
        elif last is None or order.basis != last.basis or not self._jobs.has(self._run_job):
            request = Request(
                title=tr(self._plan.title),
                work=partial(shared_result, order.basis.analysis, order.basis.data),
                done=partial(self._take, order, True),
                failed=self._fail,
                partial=partial(self._take, order, False),
                live=True,
            )
            self._jobs.supersede(self._view_job)  # or the next picture would wait for it
            self._jobs.submit(self._run_job, request)
        elif has_result and view.streams:
            self._draw(order)

    def drawing(self, aspect: float) -> Callable[[Progress], Picture]:
        """Work for a job: the wanted picture again, in another shape."""
        assert self._order is not None
        return partial(self._plan.picture, self._order.view, self._order.work, self.result, aspect, dict(self._memo))

    def pause(self) -> None:
        """Unfinished work is given up, and will be asked for again."""
        if self.busy:
            self._cancel()
            self._order = None

    def forget(self) -> None:
        self._cancel()
        self.result = self._order = self._result_of = None
        self._memo = {}
        self._held = {}

    def _take(self, order: _Order, is_whole: bool, result: Result) -> None:
        self.result = result
        self._result_of = order.basis
        self._is_whole = is_whole
        if self._order is None:
            return
        if order.basis == self._order.basis:
            order = self._order
            if is_whole:
                self._jobs.cancel(self._run_job)  # the same may be waiting again, after a slider went there and back
        # Even if it is superseded, it is worth showing while a slider is dragged.
        if order.view is self._order.view and (is_whole or order.view.streams):
            self._draw(order, patient=not is_whole)

    def _draw(self, order: _Order, patient: bool = False) -> None:
        def failed(problem: Problem) -> None:
            if order.inputs == self.wanted:
                self._fail(problem)

        show = partial(self.drew.emit, order.inputs)
        request = Request(
            title=tr(self._plan.title),
            work=partial(self._plan.picture, order.view, order.work, self.result, self.aspect, self._memo),
            done=show,
            failed=failed,
            partial=show,
            live=True,
            patient=patient,
        )
        self._jobs.submit(self._view_job, request)

    def _fail(self, problem: Problem) -> None:
        self._cancel()
        self.failed.emit(problem)

    def _cancel(self) -> None:
        self._jobs.cancel(self._run_job)
        self._jobs.cancel(self._view_job)


def _same_analyses(before: Work, after: Work) -> bool:
    return before.data is after.data and before.settings is after.settings and before.fold == after.fold
