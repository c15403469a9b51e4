"""A change of space is a movement: on screen, rows travel from where they were."""

import time

from PySide6.QtCore import QObject, Qt, QTimer

from foldgui.gui.figure.board import Board
from foldgui.views.picture import Chart, Journey, Picture

SECONDS = 0.9  # long enough for the eye to follow a group of points
FRAME_MILLISECONDS = 16  # a screen's 60 frames a second; a slow frame is skipped, and the journey takes no longer


class Travel(QObject):
    """The clock of a board's journey. The board's `picture` is the destination all along, so exports never move."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.journey: Journey | None = None
        self._board = board
        self._began = 0.0
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def head_for(self, picture: Picture) -> None:
        """To be called before the board takes `picture`."""
        shown = self._board.picture
        before = shown.charts[0] if shown.charts else None
        after = picture.charts[0] if picture.charts else None
        if not (before and after and before.space and after.space and shown.data is picture.data):
            self.journey = None
        elif before.space != after.space:
            self.journey = Journey(self._board.plots[0].chart, after)
            self._began = time.monotonic()
            self._timer.start()
        elif self.journey:  # the destination has moved, as it does while t-SNE forms
            self.journey = Journey(self.journey.start, after)

    def now(self, chart: Chart) -> Chart:
        """What stands for `chart` at this moment."""
        if self.journey is None or self.journey.end is not chart:
            return chart
        share = self._share_of_time()
        return self.journey.at(share * share * (3 - 2 * share))  # it sets off and arrives gently

    def _share_of_time(self) -> float:
        return min((time.monotonic() - self._began) / SECONDS, 1)

    def _tick(self) -> None:
        if self.journey is None or self._share_of_time() == 1:
            self.journey = None
            self._timer.stop()
        self._board.arrange()
