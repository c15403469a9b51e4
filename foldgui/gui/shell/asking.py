"""The window's questions about files, and its waiting for them to be written."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from foldgui.base.problem import Problem
from foldgui.base.text import tr
from foldgui.gui.state.jobs import Jobs
from foldgui.gui.widgets import basic
from foldgui.project.destination import destination, file_stem

_DIALOG_AFTER = 400  # milliseconds; a shorter wait needs no explaining


def ask_destination(
    parent: QWidget, title: str, kinds: Mapping[str, str], stem: str, inputs: Iterable[Path]
) -> Path | None:
    """Where to write a file of one of the `kinds`, which are names by suffix. None if the user gives up."""
    inputs = list(inputs)
    filters = ";;".join(f"{name} (*{suffix})" for suffix, name in kinds.items())
    while typed := basic.ask_path(parent, title, filters, file_stem(stem)):
        try:
            found = destination(typed, list(kinds), inputs)
        except Problem as refusal:
            basic.tell(parent, str(refusal))
            continue
        if found.question is None or basic.ask_to_replace(parent, str(found.question)):
            return found.path
    return None


def wait_while(parent: QWidget, jobs: Jobs, is_working: Callable[[], bool]) -> None:
    """The window stays painted, and takes no input but Stop."""
    if not is_working():
        return
    loop = QEventLoop(parent)
    poll = QTimer(loop, interval=5)
    poll.timeout.connect(loop.quit)
    poll.start()
    for _ in range(_DIALOG_AFTER // poll.interval()):
        if is_working():
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if is_working():
        dialog = QProgressDialog(tr("Finishing the work that is under way…"), tr("Stop"), 0, 0, parent)
        dialog.setWindowTitle("foldgui")
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.canceled.connect(jobs.stop)
        dialog.show()
        while is_working():
            loop.exec()
        dialog.hide()
        dialog.deleteLater()
    poll.stop()
    loop.deleteLater()
