"""Starting Qt."""

import os
import sys
from types import TracebackType

from PySide6.QtWidgets import QApplication

from foldgui.gui.shell.system import Collector, log_error, preferred_language, use_language
from foldgui.gui.shell.window import Window


def application(language: str) -> QApplication:
    app = QApplication.instance() or QApplication(["foldgui"])
    assert isinstance(app, QApplication)
    if not app.findChild(Collector):
        Collector(app)
        app.setDesktopFileName("foldgui")
        app.setStyle("Fusion")
        # Painting gives up the interpreter hundreds of times, and waits this long for it while a worker runs Python.
        sys.setswitchinterval(0.0001)
    use_language(language)
    return app


def start_offscreen(language: str) -> QApplication:
    """For drawing without a window. Windows needs no display, and its offscreen platform finds no fonts."""
    if sys.platform != "win32":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return application(language)


def _unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if Window.open_windows:
        Window.open_windows[-1].report_error(error)
    else:
        log_error(error)
        sys.__excepthook__(kind, error, trace)


def run_window(source: str | None) -> int:
    app = application(preferred_language())
    sys.excepthook = _unexpected
    Window().begin(source)
    return app.exec()
