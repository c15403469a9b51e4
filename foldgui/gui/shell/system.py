"""What is set once for the whole process: the language, the error log and the garbage collector."""

import datetime
import gc
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTimer, QTranslator

from foldgui.base import VERSION
from foldgui.base.language import set_language
from foldgui.base.places import writable_folder
from foldgui.gui.state import preferences

MOST_LOG_BYTES = 2**20


def preferred_language() -> str:
    chosen = preferences.LANGUAGE.get()
    chinese = any(name.startswith("zh") for name in QLocale.system().uiLanguages()[:1])
    return chosen or ("zh_CN" if chinese else "en")


def use_language(code: str) -> None:
    """foldgui's own text, and that of Qt's dialogs."""
    set_language(code)
    app = QCoreApplication.instance()
    assert app is not None
    translator = app.findChild(QTranslator) or QTranslator(app)
    app.removeTranslator(translator)
    if code != "en" and translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)


def log_error(error: BaseException) -> Path:
    path = writable_folder("logs") / "errors.log"
    trace = "".join(traceback.format_exception(error))
    entry = f"\n{datetime.datetime.now():%Y-%m-%d %H:%M:%S} foldgui {VERSION} on {sys.platform}\n{trace}"
    with suppress(OSError):
        full = path.exists() and path.stat().st_size > MOST_LOG_BYTES
        with path.open("w" if full else "a", encoding="utf-8", errors="replace") as log:
            log.write(entry)
    return path


class Collector(QObject):
    """Collects garbage on the window's thread only.

    A Qt object that is collected on a worker crashes the process, and collecting in the middle of
    importing torch or compiling stalls the window for a third of a second.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = 0
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self.collect)
        timer.start()

    def collect(self) -> None:
        if len(sys.modules) != self._modules:  # what imports made stays for good, so never walk it again
            self._modules = len(sys.modules)
            gc.freeze()
        elif gc.get_count()[0] > 200:
            gc.collect(2 if gc.get_count()[2] >= 10 else 1)
