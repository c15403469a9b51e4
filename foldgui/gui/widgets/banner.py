"""A strip under the toolbar for messages that should be seen but must not block."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar

from foldgui.base.text import tr
from foldgui.gui.widgets.basic import box, button, empty, holding, label, tool

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does

RESERVED_WIDTH = 100  # pixels, for the margins and the button that dismisses
OFFER_DIGITS = 16  # a guess at the width of an offer's button


class Banner(QToolBar):
    def __init__(self) -> None:
        super().__init__(movable=False)
        self.setObjectName("banner")
        self.toggleViewAction().setVisible(False)
        self.text = label(wrap=True)
        self._offers = box()
        dismiss = tool("close", tr("Dismiss"), self.hide)
        body = holding(box(self.text, self._offers, dismiss, grow=0))
        body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(body)

    def say(self, text: str, offers: Sequence[Offer] = (), warning: bool = True) -> None:
        self.text.setText(text)
        empty(self._offers)
        for name, act in offers:
            self._offers.addWidget(button(name, partial(self._take, act)))
        self.fit()
        self.setProperty("warning", warning)
        self.style().polish(self)
        self.show()

    def fit(self) -> None:
        """A toolbar does not ask a wrapped label how tall it is at its real width."""
        metrics = self.text.fontMetrics()
        offers_width = metrics.horizontalAdvance("0" * OFFER_DIGITS) * self._offers.count()
        room = self.window().width() - RESERVED_WIDTH - offers_width
        wrapped = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, self.text.text())
        self.text.setFixedHeight(wrapped.height())

    def _take(self, act: Callable[[], object]) -> None:
        self.hide()
        act()
