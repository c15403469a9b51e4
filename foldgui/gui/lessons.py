"""The Lessons dock: one step of a lab at a time."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.docks import Dock
from foldgui.gui.jobs import Jobs, Request
from foldgui.gui.panels import VIEWS
from foldgui.gui.prose import Prose, Typeset, typeset
from foldgui.gui.widgets import box, button, empty, holding, label, literal, tool
from foldgui.gui.workspace import Workspace
from foldgui.project.lesson import Lab, Step, lab_key, lab_text, parse
from foldgui.project.work import Answer, Work


class Lessons(Dock):
    manual = "labs"

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__("lessons", tr("Lessons"), workspace, jobs)
        self.lab: Lab | None = None
        self._shown: tuple[Any, ...] = ()
        self._set_up_for = ""  # an answer is checked only against its own step's result
        self.title, self.prose, self.place = label("", "heading", wrap=True), Prose(), label("", "soft")
        self.title.setMargin(8)
        self.predict_label, self.prediction = label(wrap=True), QLineEdit(placeholderText=tr("Your prediction"))
        self.prediction.editingFinished.connect(self._predicted)
        self.set_up = button(tr("Set it up"), self._set_up, "main")
        self.question, self.answer = label(wrap=True), QLineEdit(placeholderText=tr("Your answer"))
        self.answer.returnPressed.connect(self._check)
        self.choices, self._choice_box = QButtonGroup(self), box(down=True, spacing=2)
        self.check, self.verdict = button(tr("Check"), self._check), label(wrap=True)
        self.back, self.forward = (
            tool("back", tr("Previous step"), lambda: self._turn(-1)),
            tool("forward", tr("Next step"), lambda: self._turn(1)),
        )
        self.browse = button(tr("Choose a lab"), lambda: workspace.wanted.emit("labs"))
        asking = (self.question, self._choice_box, box(self.answer, self.check, grow=0), self.verdict)
        turning = box(self.back, None, self.browse, None, self.forward)
        lower = box(self.predict_label, self.prediction, self.set_up, *asking, turning, down=True, margin=8, spacing=5)
        self.furnish(holding(box(self.title, self.prose, lower, down=True, spacing=0, grow=1)), self.place)
        workspace.look_changed.connect(self._refresh_in_sight)

    @property
    def step(self) -> Step | None:
        return self.lab.steps[self._number()] if self.lab else None

    def _number(self) -> int:
        return min(max(self.workspace.work.lab_step, 0), len(self.lab.steps) - 1) if self.lab else 0

    def _key(self, part: str) -> str:
        return f"{lab_key(self.workspace.work.lab)}/{self._number() + 1}/{part}"

    def refresh(self) -> None:
        work = self.workspace.work
        if (now := (work.lab, work.lab_step, self.workspace.look)) != self._shown:
            self._shown = now
            try:
                self.lab, text = (
                    parse(lab_text(work.lab), VIEWS) if work.lab else None,
                    tr("A lab takes 10 to 20 minutes."),
                )
            except Problem as problem:
                self.lab, text = None, str(problem)
            self._lay_out_step(f"### {self.step.title}\n\n{self.step.text}" if self.step else text)
        answer = work.answers.get(self._key("answer"))
        verdicts = {True: f"✓ {tr('Right.')}", False: f"✗ {tr('Not yet. Look at the result again.')}", None: ""}
        self.verdict.setText(verdicts[answer.right if answer else None])
        self.verdict.setVisible(bool(self.verdict.text()))

    def _lay_out_step(self, markdown: str) -> None:
        step, answers = self.step or Step("", 0), self.workspace.work.answers
        self.jobs.cancel((self, "check"))
        self.jobs.submit(
            (self, "text"), Request("", lambda _: typeset(markdown), self._show_text, self.workspace.refused.emit)
        )
        self.title.setText(self.lab.title if self.lab else tr("Lessons"))
        count = len(self.lab.steps) if self.lab else 0
        self.place.setText(tr("Step {n} of {count}", n=self._number() + 1, count=count) if self.lab else "")
        self.browse.setVisible(self._number() >= count - 1)
        self.back.setEnabled(self._number() > 0)
        self.forward.setEnabled(self._number() < count - 1)
        self.predict_label.setText(step.predict)
        self.question.setText(step.ask)
        for edit, part, name in ((self.prediction, "prediction", step.predict), (self.answer, "answer", step.ask)):
            edit.setText(answers[self._key(part)].given if self._key(part) in answers else "")
            edit.setAccessibleName(name)
        empty(self._choice_box)
        for old in self.choices.buttons():
            self.choices.removeButton(old)
        for place, (text, _) in enumerate(step.choices):
            choice = QRadioButton(literal(text))
            choice.setChecked(text == self.answer.text())
            self.choices.addButton(choice, place)
            self._choice_box.addWidget(choice)
        shown = {
            self.predict_label: step.predict,
            self.prediction: step.predict,
            self.question: step.ask,
            self.check: step.ask,
        }
        for widget, wanted in (
            shown | {self.answer: step.answer, self.set_up: step.data or step.show or step.settings}
        ).items():
            widget.setVisible(bool(wanted))

    def _show_text(self, text: Typeset) -> None:
        self.prose.show_text(text, self.workspace.look)

    def _turn(self, by: int) -> None:
        number, key = self._number() + by, self._key("answer")
        if self.step and self.step.ask and (given := self._given()) and key not in self.workspace.work.answers:
            self._record(key, self.step.ask, given, None)  # typed, but never checked
        self.workspace.amend(lambda work: replace(work, lab_step=number))

    def _set_up(self) -> None:
        if not (step := self.step):
            return
        old, key = self.workspace.work, self._key("answer")
        if step.data and not old.data.credit:  # the user has since opened data of their own
            self.workspace.wanted.emit("lab-elsewhere")
            return

        def done(fresh: Work) -> None:
            if step.show:
                plan, view = VIEWS[step.show]
                fresh = fresh.with_settings(plan.group, {"view": view.name})
            self.workspace.edit(
                lambda work: replace(
                    work, data=fresh.data, recipe=fresh.recipe, settings=fresh.settings, shown=fresh.shown
                )
            )
            self._set_up_for = key
            if step.show:
                self.workspace.wanted.emit(f"show:{step.show.partition('/')[0]}")

        self.jobs.submit("open", Request(tr("Reading"), partial(step.set_up, old), done, self.workspace.refused.emit))

    def _given(self) -> str:
        if self.step and self.step.choices:
            return self.step.choices[self.choices.checkedId()][0] if self.choices.checkedId() >= 0 else ""
        return self.answer.text().strip()

    def _record(self, key: str, question: str, given: str, right: bool | None) -> None:
        assert self.lab is not None
        questions = sum(bool(step.ask) for step in self.lab.steps)
        answer = Answer(self.lab.title, question, given, right, self._number() + 1, questions)
        if self.workspace.work.answers.get(key) != answer:
            self.workspace.edit(lambda work: replace(work, answers={**work.answers, key: answer}))

    def _predicted(self) -> None:
        if self.lab and self.step and self.step.predict and (given := self.prediction.text().strip()):
            self._record(self._key("prediction"), self.step.predict, given, None)

    def _check(self) -> None:
        if not (step := self.step) or not self.lab or not step.ask:
            return
        work, key = self.workspace.work, self._key("answer")
        strayed = step.data and work.data.name != step.data.partition(":")[2]
        if strayed or ((step.data or step.settings) and self._set_up_for != key):
            self._hint(Problem("not_set_up", "Press “Set it up” first."))
        elif step.choices and self.choices.checkedId() < 0:
            self._hint(Problem("no_choice", "Choose an answer first."))
        else:
            given = self._given()

            def done(right: bool) -> None:
                self._record(key, step.ask, given, right)
                self.refresh()

            self.jobs.submit(
                (self, "check"), Request(tr("Checking"), partial(step.is_right, given, work), done, self._hint)
            )

    def _hint(self, problem: Problem) -> None:
        self.verdict.setText(str(problem))
        self.verdict.show()
