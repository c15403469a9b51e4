"""Where a panel shows its picture, or says why there is none."""

from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStackedWidget

from foldgui.base.problem import Problem
from foldgui.base.text import mark, sentences, tr
from foldgui.gui.figure.figure import Figure
from foldgui.gui.state.commands import Command
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.state.workspace import Workspace
from foldgui.gui.widgets.basic import box, button, configured, holding, label, tip
from foldgui.gui.widgets.grid import Grid, Sheet
from foldgui.gui.widgets.replies import QuestionLine, Replies
from foldgui.views.picture import Picture


class Remedy(NamedTuple):
    """The next step that is offered for a Problem or a note."""

    label: str
    command: Command | None  # None runs the analysis again


REMEDIES = {
    "gaps_dropped": Remedy(mark("Fill the gaps instead"), Command.FILL_GAPS),
    "gaps_filled": Remedy(mark("Leave those rows out instead"), Command.DROP_GAPS),
    "folded": Remedy(mark("Remove the fold"), Command.UNFOLD),
    "needs_mnist": Remedy(mark("Open MNIST"), Command.OPEN_MNIST),
    "not_paintable": Remedy(mark("Paint new data"), Command.PAINT),
    "nothing_to_predict": Remedy(mark("Predict a file…"), Command.PREDICT_FILE),
    "stopped": Remedy(mark("Run again"), None),
}
OTHERWISE = Remedy(mark("Undo the last change"), Command.UNDO)
MOST_REPLIES = 2  # beside the sentence; the later notes are about the score
MOST_LINES = 7  # of the sentence; its tooltip has the rest
CENTRED = Qt.AlignmentFlag.AlignCenter


class Stage(QStackedWidget):
    """`question`, and `foot` with the sentence, are for the panel to place."""

    run_again = Signal()

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self._workspace = workspace
        self._command: Command | None = None
        self.figure = configured(Figure(self), accessibleName=tr("Picture"))
        self.grid = Grid(workspace, jobs)
        self.message = label(wrap=True)
        self.sentence = label(wrap=True)
        self.badge = label("", "badge")
        self.message.setAlignment(CENTRED)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.rescue = button("", self._apply_remedy)  # in place of the picture
        self.remedy = button("", self._apply_remedy)  # beside the sentence
        self.addWidget(holding(box(self.figure, self.grid, spacing=0), "paper"))
        self.rescues = Replies()
        refusal = box(
            None, self.message, box(None, self.rescues, self.rescue, None), None, down=True, margin=40, spacing=12
        )
        self.addWidget(holding(refusal, "paper"))
        self.badge.setParent(self)
        self.question = QuestionLine()
        self.replies = Replies(down=True)  # to the notes
        for replies in (self.question.replies, self.replies, self.rescues):
            replies.chosen.connect(workspace.reply)
        self.foot = box(self.sentence, box(self.replies, self.remedy, down=True, spacing=4), grow=0)
        self.foot.setContentsMargins(10, 5, 10, 3)
        self.show_picture(Picture())
        self.mark("")

    @property
    def aspect(self) -> float:
        """Of the area inside a chart's axes."""
        zoom = self._workspace.look.zoom
        return round(max(self.width() - 80 * zoom, 50) / max(self.height() - 76 * zoom, 50), 2)

    def show_picture(self, picture: Picture) -> None:
        self.setCurrentIndex(0)
        self.figure.setVisible(bool(picture.charts) or not picture.table)
        self.grid.setVisible(bool(picture.table))
        if picture.table or self.grid.cells.sheet.length:
            self.grid.show_sheet(Sheet.of_table(picture.table or [], picture.table_rows))
        self.figure.show_picture(picture, hold=self.figure.is_dragging and any(chart.paint for chart in picture.charts))
        self.figure.set_selection(self._workspace.selection)
        told = [note for note in picture.notes if not note.is_question]
        self._say(sentences(picture.sentence, picture.hint, *told))
        # Those about the data stand even where there is no picture, as their answer may bring one.
        questions = [*self._workspace.data.questions, *(note for note in picture.notes if note.is_question)]
        self.question.ask(questions[0] if questions else None)
        self.replies.offer([reply for note in told for reply in note.replies][-MOST_REPLIES:])
        self._offer(self.remedy, next((REMEDIES[n.name] for n in picture.notes[::-1] if n.name in REMEDIES), None))

    def show_problem(self, problem: Problem) -> None:
        self.show_picture(Picture())
        self.mark("")
        self.message.setText(str(problem))
        otherwise = OTHERWISE if self._workspace.can_undo else None
        data = self._workspace.data
        too_few = problem.name in ("no_rows", "too_few_rows", "one_class")
        if too_few and data.left_out.any():
            otherwise = Remedy(mark("Bring rows back"), Command.BRING_BACK)
        elif too_few and data.is_painted:
            self.message.setText(tr("There are too few points or classes for this."))
            otherwise = Remedy(mark("Paint more"), Command.SHOW_PAINT)
        self._offer(self.rescue, REMEDIES.get(problem.name, otherwise))
        self.rescues.offer(problem.replies)
        self.setCurrentIndex(1)

    def show_stopped(self, problem: Problem) -> None:
        """What had been drawn stays, marked."""
        self.mark(tr("Stopped: not complete"))
        self._say(str(problem))
        self._offer(self.remedy, REMEDIES[problem.name])

    def mark(self, text: str) -> None:
        self.badge.setVisible(bool(text))
        self.badge.setText(text)
        self.badge.adjustSize()
        self.badge.move(self.width() - self.badge.width() - 12, 8)
        self.badge.raise_()

    def _say(self, text: str) -> None:
        self.sentence.setText(text)
        self.sentence.setToolTip(tip(text))
        self.figure.setAccessibleDescription(text)
        self._fit_sentence()

    def _fit_sentence(self) -> None:
        metrics = self.sentence.fontMetrics()
        width = max(self.width() - 10, 200)
        needed = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, self.sentence.text()).height()
        # It never shrinks under the hand, or the picture would jump.
        held = self.sentence.minimumHeight() if self._workspace.dragging else 0
        self.sentence.setFixedHeight(
            max(min(needed, MOST_LINES * metrics.lineSpacing()), 2 * metrics.lineSpacing(), held)
        )

    def _offer(self, where: QPushButton, remedy: Remedy | None) -> None:
        where.setHidden(remedy is None)
        if remedy:
            where.setText(tr(remedy.label))
            self._command = remedy.command

    def _apply_remedy(self) -> None:
        if self._command:
            self._workspace.ask_for(self._command)
        else:
            self.run_again.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_sentence()
            self.mark(self.badge.text())
