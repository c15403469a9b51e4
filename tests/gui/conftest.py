import pytest
from driver import Driver
from PySide6.QtCore import QCoreApplication, QEvent, QThread

from foldgui.gui.shell.app import application
from foldgui.gui.shell.window import Window
from foldgui.gui.widgets import basic


@pytest.fixture
def ui(qtbot, monkeypatch):
    """The window on its first sample. pytest-qt fails the test on any exception in a slot."""
    application("en")
    driver = Driver()
    for name in ("ask_path", "ask_to_save", "ask_to_replace", "tell"):
        monkeypatch.setattr(basic, name, getattr(driver, name))
    driver.window.begin()
    driver.settle()
    driver.window.banner.hide()
    yield driver
    driver.saves.clear()
    for window in list(Window.open_windows):
        assert window.close()
        assert not [thread for thread in window.findChildren(QThread) if thread.isRunning()], "a thread leaked"
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not driver.crashes
