"""Buttons that answer a question or take back a guess, and the line on which a question stands."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from foldgui.base.problem import Problem, Reply
from foldgui.gui.widgets.basic import box, button, empty, label


class Replies(QWidget):
    chosen = Signal(object)

    def __init__(self, down: bool = False) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        self._replies: Sequence[Reply] = ()
        self._box = box(down=down, spacing=4)
        self.setLayout(self._box)
        self.hide()

    def offer(self, replies: Sequence[Reply]) -> None:
        if replies == self._replies:
            return
        self._replies = replies
        empty(self._box)
        self.buttons = [button(str(reply), partial(self.chosen.emit, reply)) for reply in replies]
        for made in self.buttons:
            self._box.addWidget(made)
        self.setVisible(bool(replies))


class QuestionLine(QWidget):
    """It never blocks: the picture below is drawn on the best guess."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("question")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.text = label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.replies = Replies()
        row = box(self.text, self.replies, grow=0)
        row.setContentsMargins(10, 4, 10, 4)
        self.setLayout(row)
        self.hide()

    def ask(self, question: Problem | None) -> None:
        self.text.setText(str(question) if question else "")
        self.replies.offer(question.replies if question else ())
        self.setVisible(question is not None)
