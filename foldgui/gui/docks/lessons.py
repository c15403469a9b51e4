"""The Lessons dock: one step of a lab at a time."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.docks.dock import Dock
from foldgui.gui.state.jobs import Jobs, Request
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, button, configured, empty, holding, label, literal
from foldgui.gui.widgets.prose import Prose, Typeset, typeset
from foldgui.labs.lesson import Lab, Step, lab_key, lab_text, parse
from foldgui.project.work import Answer, Work
from foldgui.views.panels import VIEWS

SET_UP = "lab"  # the group of settings that says which step the work is set up for


class Lessons(Dock):
    manual = "labs"

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__("lessons", tr("Lessons"), workspace, jobs)
        self.lab: Lab | None = None
        self._shown: tuple[Any, ...] = ()
        self._locked = False
        self.title, self.prose, self.place = label("", "heading", wrap=True), Prose(), label("", "soft")
        self.student = configured(QLineEdit(), placeholderText=(who := tr("Your name and number")), accessibleName=who)
        self.student.textEdited.connect(self._named)
        self.predict_label, self.prediction = label(wrap=True), QLineEdit(placeholderText=tr("Your prediction"))
        self.prediction.textEdited.connect(self._predicted)
        self.set_up = button(tr("Set it up"), self._set_up, "main")
        self.question, self.answer = label(wrap=True), QLineEdit(placeholderText=tr("Your answer"))
        self.answer.textEdited.connect(self._answered)
        self.answer.returnPressed.connect(self._check)
        self.choices, self._choice_box = QButtonGroup(self), box(down=True, spacing=2)
        self.choices.idClicked.connect(self._answered)
        self.check, self.verdict = button(tr("Check"), self._check), label(wrap=True)
        self.back = button(f"‹ {tr('Back')}", lambda: self._turn(-1))
        self.forward = button(f"{tr('Next')} ›", lambda: self._turn(1))
        self.browse = button(tr("Choose a lab"), lambda: workspace.wanted.emit("labs"))
        self.asking = holding(box(self.question, self._choice_box, box(self.answer, self.check, grow=0), down=True))
        turning = box(self.back, None, self.browse, self.forward)
        upper = box(self.title, self.student, down=True, margin=8, spacing=4)
        doing = (self.predict_label, self.prediction, self.set_up, self.asking, self.verdict, turning)
        lower = box(*doing, down=True, margin=8, spacing=5)
        self.furnish(holding(box(upper, self.prose, lower, down=True, spacing=0, grow=1)), self.place)
        workspace.look_changed.connect(self._refresh_in_sight)

    @property
    def step(self) -> Step:
        return self.lab.steps[self._number()] if self.lab else Step("", 0)

    def _number(self) -> int:
        return min(max(self.workspace.work.lab_step, 0), len(self.lab.steps) - 1) if self.lab else 0

    def _key(self, part: str) -> str:
        return f"{lab_key(self.workspace.work.lab)}/{self._number() + 1}/{part}"

    def _given(self, part: str) -> Answer:
        return self.workspace.work.answers.get(self._key(part)) or Answer("", "", "", None)

    @property
    def _is_set_up(self) -> bool:
        """An answer is checked only against its own step's result."""
        return not self.step.has_set_up or self.workspace.work.settings.get(SET_UP, {}).get("step") == self._key("")

    def refresh(self) -> None:
        work = self.workspace.work
        if (now := (work.lab, work.lab_step, self.workspace.look, self.workspace.now.opening)) != self._shown:
            self._shown, text = now, tr("A lab takes 10 to 20 minutes.")
            try:
                self.lab = parse(lab_text(work.lab), VIEWS) if work.lab else None
            except Problem as problem:
                self.lab, text = None, str(problem)
            self._lay_out_step(f"### {self.step.title}\n\n{self.step.text}" if self.lab else text)
        answer, ready = self._given("answer"), self._is_set_up
        self.asking.setVisible(bool(self.step.ask and (ready or answer.given)))
        self.prediction.setReadOnly(self._locked)
        self.set_up.setText(tr("Set it up again") if ready else tr("Set it up"))
        self.set_up.setObjectName("" if ready else "main")
        self.set_up.style().polish(self.set_up)
        verdicts = {True: f"✓ {tr('Right.')}", False: f"✗ {tr('Not yet. Look at the result again.')}", None: ""}
        self._say(verdicts[answer.right])

    def _lay_out_step(self, markdown: str) -> None:
        step, count, work = self.step, len(self.lab.steps) if self.lab else 0, self.workspace.work
        self.jobs.cancel((self, "check"))
        self.jobs.submit(
            (self, "text"), Request("", lambda _: typeset(markdown), self._show_text, self.workspace.refused.emit)
        )
        self.title.setText(self.lab.title if self.lab else tr("Lessons"))
        self.place.setText(tr("Step {n} of {count}", n=self._number() + 1, count=count) if self.lab else "")
        self.student.setText(work.student)
        self.back.setEnabled(self._number() > 0)
        self.predict_label.setText(step.predict)
        self.question.setText(step.ask)
        for edit, part, name in ((self.prediction, "prediction", step.predict), (self.answer, "answer", step.ask)):
            edit.setText(self._given(part).given)
            edit.setAccessibleName(name)
        self._locked = bool(self.prediction.text())  # a prediction cannot be changed once the result has been seen
        empty(self._choice_box)
        for old in self.choices.buttons():
            self.choices.removeButton(old)
        for place, (text, _) in enumerate(step.choices):
            choice = QRadioButton(literal(text))
            choice.setChecked(place == self._given("answer").choice or text == self.answer.text())
            self.choices.addButton(choice, place)
            self._choice_box.addWidget(choice)
        last = self._number() >= count - 1
        for widget, wanted in (
            (self.student, count and (self._number() == 0 or (last and not work.student))),
            (self.predict_label, step.predict),
            (self.prediction, step.predict),
            (self.set_up, step.has_set_up),
            (self.answer, step.answer),
            (self.browse, last),
            (self.forward, not last),
        ):
            widget.setVisible(bool(wanted))

    def _show_text(self, text: Typeset) -> None:
        self.prose.show_text(text, self.workspace.look)

    def _turn(self, by: int) -> None:
        number = self._number() + by
        self.workspace.amend(lambda work: replace(work, lab_step=number))

    def _set_up(self) -> None:
        step, old, key = self.step, self.workspace.work, self._key("")
        if step.data and not old.data.credit:  # the user has since opened data of their own
            self.workspace.wanted.emit("lab-elsewhere")
            return

        def done(fresh: Work) -> None:
            fresh, self._locked = fresh.with_settings(SET_UP, {"step": key}), bool(self.prediction.text())
            if step.show:
                plan, view = VIEWS[step.show]
                fresh = fresh.with_settings(plan.group, {"view": view.name})
            self.workspace.edit(lambda work: replace(fresh, notes=work.notes).with_lab_of(work))
            if step.show:
                self.workspace.wanted.emit(f"show:{step.show.partition('/')[0]}")

        self.jobs.submit("open", Request(tr("Reading"), partial(step.set_up, old), done, self.workspace.refused.emit))

    def _record(self, part: str, **changes: Any) -> None:
        """What is typed is kept at once, so that Save and autosave have it."""
        assert self.lab is not None
        key, question = self._key(part), self.step.ask if part == "answer" else self.step.predict
        about: dict[str, Any] = {
            "step": self._number() + 1,
            "questions": sum(bool(step.ask) for step in self.lab.steps),
        }
        answer = replace(self._given(part), lab=self.lab.title, question=question, **about | changes)
        self.workspace.record(lambda work: replace(work, answers={**work.answers, key: answer}))

    def _named(self) -> None:
        self.workspace.record(lambda work: replace(work, student=self.student.text().strip()))

    def _predicted(self) -> None:
        self._record("prediction", given=self.prediction.text().strip())

    def _answered(self) -> None:
        choice, old = self.choices.checkedId(), self._given("answer")
        given = self.step.choices[choice][0] if choice >= 0 else self.answer.text().strip()
        if given != old.given:
            self.jobs.cancel((self, "check"))
            self._record("answer", given=given, choice=choice, right=old.right if choice == old.choice >= 0 else None)

    def _check(self) -> None:
        def done(right: bool) -> None:
            if right != answer.right:
                self._record("answer", right=right, tries=answer.tries + 1)
            self.refresh()

        self._answered()
        answer = self._given("answer")
        if not self._is_set_up:
            self._say(tr("Press “Set it up” first."))
        elif self.step.choices and self.choices.checkedId() < 0:
            self._say(tr("Choose an answer first."))
        else:
            judge = partial(self.step.is_right, answer.given, self.workspace.work)
            self.jobs.submit((self, "check"), Request(tr("Checking"), judge, done, self._say))

    def _say(self, what: str | Problem) -> None:
        self.verdict.setText(str(what))
        self.verdict.setVisible(bool(what))
