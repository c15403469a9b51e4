"""From settings to a picture, in two jobs: the analysis, then its view.

They are apart so that moving an option, such as K, never restarts the analysis.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from foldgui.analyses import WITHOUT_DATA
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import tr
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.project.work import Work
from foldgui.views.picture import Picture
from foldgui.views.scene import Inputs, PanelPlan, View


class Runner(QObject):
    drew = Signal(object, object)  # the inputs, and their picture
    failed = Signal(object)

    def __init__(self, parent: QObject, plan: PanelPlan, jobs: Jobs) -> None:
        super().__init__(parent)
        self._plan, self._jobs = plan, jobs
        self._run_job, self._view_job = (self, "run"), (self, "view")
        self.wanted: Inputs | None = None
        self.result: Any = None
        self.aspect = 1.0
        self._work: Work | None = None
        self._key: Hashable = None  # the data and analysis that the wanted picture needs
        self._result_key: Hashable = None
        self._whole = False  # whether `result` is finished
        self._memo: dict[Hashable, Any] = {}

    @property
    def busy(self) -> bool:
        return self._jobs.has(self._run_job) or self._jobs.has(self._view_job)

    def request(self, view: View, work: Work, aspect: float) -> None:
        if self._work is None or self._work.data is not work.data:
            self._memo = {}
        self.wanted, self._work, self.aspect = self._plan.inputs(view, work), work, aspect
        analysis, last = work.analysis(view.analysis) if view.runs else None, self._key
        key = self._key = analysis and (None if view.analysis in WITHOUT_DATA else work.data, analysis)
        if key is None or (key == self._result_key and self._whole):
            self._jobs.cancel(self._run_job)
            self._draw(view, work, self.result if key else None)
        elif key != last or not self._jobs.has(self._run_job):
            run, take = partial(view.run, analysis, work.data), partial(self._take, key, view, work)
            request = Request(
                title=tr(self._plan.title),
                work=run,
                done=partial(take, True),
                failed=self._fail,
                partial=partial(take, False),
                live=True,
            )
            self._jobs.submit(self._run_job, request)
        elif key == self._result_key:
            self._draw(view, work, self.result)

    def _take(self, key: Hashable, view: View, work: Work, whole: bool, result: Any) -> None:
        self.result, self._result_key, self._whole = result, key, whole
        if self.wanted is None or self._work is None:
            return
        if key == self._key:
            view, work = self.wanted.view, self._work
            if whole:
                self._jobs.cancel(self._run_job)  # the same may be waiting again, after a slider went there and back
        if view is self.wanted.view:  # even if superseded, it is worth showing while a slider is dragged
            self._draw(view, work, result, patient=not whole)

    def _draw(self, view: View, work: Work, result: Any, patient: bool = False) -> None:
        inputs = self._plan.inputs(view, work)
        draw, show = (
            partial(self._plan.picture, view, work, result, self.aspect, self._memo),
            partial(self.drew.emit, inputs),
        )

        def failed(problem: Problem) -> None:
            if inputs == self.wanted:
                self._fail(problem)

        self._jobs.submit(
            self._view_job,
            Request(
                title=tr(self._plan.title),
                work=draw,
                done=show,
                failed=failed,
                partial=show,
                live=True,
                patient=patient,
            ),
        )

    def _fail(self, problem: Problem) -> None:
        self._cancel()
        self.failed.emit(problem)

    def _cancel(self) -> None:
        self._jobs.cancel(self._run_job)
        self._jobs.cancel(self._view_job)

    def drawing(self, aspect: float) -> Callable[[Progress], Picture]:
        """Work for a job: the wanted picture again, in another shape."""
        assert self.wanted is not None and self._work is not None
        result = self.result if self._key else None
        return partial(self._plan.picture, self.wanted.view, self._work, result, aspect, dict(self._memo))

    def pause(self) -> None:
        """Unfinished work is given up, and will be asked for again."""
        if self.busy:
            self._cancel()
            self.wanted = None

    def forget(self) -> None:
        self._cancel()
        self.wanted = self.result = self._work = self._key = self._result_key = None
        self._memo = {}
