"""The Lessons dock: one step of a lab at a time."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.docks.dock import Dock
from foldgui.gui.state.commands import Command
from foldgui.gui.state.jobs import READING, Jobs, Request
from foldgui.gui.state.marking import Marker
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, button, configured, empty, holding, label, literal
from foldgui.gui.widgets.prose import Prose, Typeset, typeset
from foldgui.labs.checking import Check
from foldgui.labs.lesson import Lab, LabStep, lab_text, parse
from foldgui.project.lab_progress import Answer, AnswerKey, Part, lab_key
from foldgui.project.work import Work


class Lessons(Dock):
    panel_wanted = Signal(str)
    manual = "labs"

    def __init__(self, workspace: Workspace, jobs: Jobs, marker: Marker) -> None:
        super().__init__("lessons", tr("Lessons"), workspace, jobs)
        self.lab: Lab | None = None
        self._marker = marker
        self._shown: tuple[object, ...] = ()
        self._is_prediction_locked = False
        self._hint: tuple[AnswerKey, Problem] | None = None  # until the answer changes or is checked again
        self._make_widgets()
        self._arrange_widgets()
        marker.hinted.connect(self._show_hint)
        workspace.look_changed.connect(self.refresh_in_sight)

    def _make_widgets(self) -> None:
        self.title = label("", "heading", wrap=True)
        self.place = label("", "soft")
        self.prose = Prose()
        who = tr("Your name and number")
        self.student = configured(QLineEdit(), placeholderText=who, accessibleName=who)
        self.student.textEdited.connect(self._take_name)
        self.predict_label = label(wrap=True)
        self.prediction = QLineEdit(placeholderText=tr("Your prediction"))
        self.prediction.textEdited.connect(self._take_prediction)
        self.set_up = button(tr("Set it up"), self._set_up, "main")
        self.question = label(wrap=True)
        self.answer = QLineEdit(placeholderText=tr("Your answer"))
        self.answer.textEdited.connect(self._take_answer)
        self.answer.returnPressed.connect(self._check)
        self.choices = QButtonGroup(self)
        self.choices.idClicked.connect(self._take_answer)
        self.check = button(tr("Check"), self._check)
        self.verdict = label(wrap=True)
        self.back = button(f"‹ {tr('Back')}", partial(self._turn, -1))
        self.forward = button(f"{tr('Next')} ›", partial(self._turn, 1))
        self.browse = button(tr("Choose a lab"), partial(self.workspace.ask_for, Command.LABS))

    def _arrange_widgets(self) -> None:
        self._choice_box = box(down=True, spacing=2)
        self.asking = holding(box(self.question, self._choice_box, box(self.answer, self.check, grow=0), down=True))
        turning = box(self.back, None, self.browse, self.forward)
        upper = box(self.title, self.student, down=True, margin=8, spacing=4)
        doing = (self.predict_label, self.prediction, self.set_up, self.asking, self.verdict, turning)
        lower = box(*doing, down=True, margin=8, spacing=5)
        self.set_contents(holding(box(upper, self.prose, lower, down=True, spacing=0, grow=1)), self.place)

    @property
    def step(self) -> LabStep:
        return self.lab.steps[self._index] if self.lab else LabStep("", 0)

    @property
    def _index(self) -> int:
        return self.lab.index_within(self.workspace.lab_progress.step) if self.lab else 0

    def _key(self, part: Part) -> AnswerKey:
        return AnswerKey(lab_key(self.workspace.lab_progress.lab), self._index + 1, part)

    def _given(self, part: Part) -> Answer:
        return self.workspace.lab_progress.answers.get(self._key(part), Answer())

    @property
    def _is_set_up(self) -> bool:
        return self.step.is_set_up(self._key("answer"), self.workspace.work)

    def refresh(self) -> None:
        progress = self.workspace.lab_progress
        now = (progress.lab, progress.step, self.workspace.look, self.workspace.document)
        if now != self._shown:
            self._shown = now
            self._show_step()
        is_set_up = self._is_set_up
        self.asking.setVisible(bool(self.step.ask and (is_set_up or self._given("answer").given)))
        self.asking.setEnabled(is_set_up)  # an answer is given only beside its own step's result
        self.prediction.setReadOnly(self._is_prediction_locked)
        self.set_up.setText(tr("Set it up again") if is_set_up else tr("Set it up"))
        self.set_up.setObjectName("" if is_set_up else "main")
        self.set_up.style().polish(self.set_up)
        self.verdict.setText(self._verdict_text())
        self.verdict.setVisible(bool(self.verdict.text()))

    def _verdict_text(self) -> str:
        key = self._key("answer")
        answer = self._given("answer")
        waiting = self.workspace.unmarked.get(key)
        if self._hint and self._hint[0] == key:
            return str(self._hint[1])
        if waiting and waiting.is_asked_for:
            return tr("Checking…")
        if not answer.checked:
            return ""
        return f"✓ {tr('Right.')}" if answer.right else f"✗ {tr('Not yet. Look at the result again.')}"

    def _show_step(self) -> None:
        progress = self.workspace.lab_progress
        self._hint = None
        try:
            self.lab = parse(lab_text(progress.lab)) if progress.lab else None
            text = f"### {self.step.title}\n\n{self.step.text}" if self.lab else tr("A lab takes 10 to 20 minutes.")
        except Problem as problem:
            self.lab = None
            text = str(problem)
        request = Request(work=lambda _: typeset(text), done=self._show_text, failed=self.workspace.refused.emit)
        self.jobs.submit(self, request)
        n_steps = len(self.lab.steps) if self.lab else 0
        is_first = self._index == 0
        is_last = self._index >= n_steps - 1
        self.title.setText(self.lab.title if self.lab else tr("Lessons"))
        self.place.setText(tr("Step {n} of {count}", n=self._index + 1, count=n_steps) if self.lab else "")
        self.student.setText(progress.student)
        self.student.setVisible(n_steps > 0 and (is_first or (is_last and not progress.student)))
        self.set_up.setVisible(self.step.has_set_up)
        self.back.setEnabled(not is_first)
        self.forward.setVisible(not is_last)
        self.browse.setVisible(is_last)
        self._show_prediction()
        self._show_question()

    def _show_prediction(self) -> None:
        self.predict_label.setText(self.step.predict)
        self.predict_label.setVisible(bool(self.step.predict))
        self.prediction.setText(self._given("prediction").given)
        self.prediction.setAccessibleName(self.step.predict)
        self.prediction.setVisible(bool(self.step.predict))
        self._is_prediction_locked = bool(self.prediction.text())  # it cannot be changed once the result has been seen

    def _show_question(self) -> None:
        answer = self._given("answer")
        self.question.setText(self.step.ask)
        self.answer.setText(answer.given)
        self.answer.setAccessibleName(self.step.ask)
        self.answer.setVisible(self.step.answer is not None)
        empty(self._choice_box)
        for old in self.choices.buttons():
            self.choices.removeButton(old)
        for index, choice in enumerate(self.step.choices):
            radio = QRadioButton(literal(choice.text))
            radio.setChecked(choice.text == self.step.worded(answer))
            self.choices.addButton(radio, index)
            self._choice_box.addWidget(radio)

    def _show_text(self, text: Typeset) -> None:
        self.prose.show_text(text, self.workspace.look)

    def _show_hint(self, key: AnswerKey, hint: Problem) -> None:
        self._hint = (key, hint)
        self.refresh_in_sight()

    def _turn(self, by: int) -> None:
        self._marker.settle()
        self.workspace.record(replace(self.workspace.lab_progress, step=self._index + by))

    def _set_up(self) -> None:
        done = partial(self._finish_set_up, self.step, self._key("answer"))
        failed = self.workspace.refused.emit
        self.jobs.submit(READING, Request(title=tr("Reading"), work=self.step.fresh_work, done=done, failed=failed))

    def _finish_set_up(self, step: LabStep, key: AnswerKey, fresh: Work | None) -> None:
        """`fresh` is the work on the step's sample, if it has one."""
        old = self.workspace.work
        if fresh and old.is_own:
            self.workspace.ask_for(Command.LAB_ELSEWHERE)
            return
        self._marker.settle()
        if key == self._key("answer"):
            self._is_prediction_locked = bool(self.prediction.text())
        work = step.set_up(key, fresh or old)
        if work.data.name == old.data.name:
            self.workspace.edit(lambda _: replace(work, notes=old.notes, titles=old.titles))
        else:
            self.workspace.start_over(work)
        if step.show:
            self.panel_wanted.emit(step.show.partition("/")[0])

    def _record(self, part: Part, answer: Answer) -> None:
        """What is typed is kept at once, so that Save and autosave have it."""
        assert self.lab is not None
        question = self.step.ask if part == "answer" else self.step.predict
        answer = replace(answer, title=self.lab.title, question=question, n_questions=self.lab.n_questions)
        self.workspace.record(self.workspace.lab_progress.with_answer(self._key(part), answer))

    def _take_name(self) -> None:
        self.workspace.record(replace(self.workspace.lab_progress, student=self.student.text().strip()))

    def _take_prediction(self) -> None:
        self._record("prediction", Answer(given=self.prediction.text().strip()))

    def _take_answer(self) -> None:
        old = self._given("answer")
        choice = self.choices.checkedId()
        given = self.step.choices[choice].text if choice >= 0 else self.answer.text().strip()
        if given == self.step.worded(old):
            return
        key = self._key("answer")
        self._hint = None
        self.workspace.unmarked.pop(key, None)
        self._record("answer", Answer(given=given, choice=choice, checks=old.checks))
        if given:
            self._marker.mark(Check(key, self.step, given, self.workspace.work))

    def _check(self) -> None:
        self._take_answer()
        key = self._key("answer")
        self._hint = None
        if given := self.step.worded(self._given("answer")):
            self._marker.mark(Check(key, self.step, given, self.workspace.work, is_asked_for=True))
        elif self.step.choices:
            self._hint = (key, Problem("no_answer", "Choose an answer first."))
        else:
            self._hint = (key, Problem("no_answer", "Type a number."))
        self.refresh()
