"""Offering the work of crashed windows, one after another, in a banner of its own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from foldgui.base.text import tr
from foldgui.gui.shell.autosave import Orphan, claim_orphan
from foldgui.gui.widgets.banner import Banner


class Recovery(QObject):
    def __init__(self, parent: QObject, recover: Callable[[Orphan], object]) -> None:
        super().__init__(parent)
        self.banner = Banner()
        self.banner.setAccessibleName(tr("Unsaved work"))
        self._recover = recover
        self._claimed: list[Orphan] = []

    def offer(self) -> bool:
        orphan = claim_orphan()
        if orphan is None:
            return False
        self._claimed.append(orphan)
        offers = [
            (tr("Recover it"), partial(self._answer, self._recover, orphan)),
            (tr("Discard it"), partial(self._answer, Orphan.discard, orphan)),
        ]
        self.banner.say(
            tr("foldgui was not closed properly, and there is unsaved work: {name}.", name=orphan.title), offers
        )
        return True

    def close(self) -> None:
        """What was neither recovered nor discarded is offered again by the next window."""
        for orphan in self._claimed:
            orphan.lock.unlock()

    def _answer(self, act: Callable[[Orphan], object], orphan: Orphan) -> None:
        act(orphan)
        self.offer()
