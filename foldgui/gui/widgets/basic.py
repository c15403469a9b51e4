"""Small pieces that the panels share. Users' text is always shown as plain text."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QFileDialog, QLabel, QLayout, QMessageBox, QPushButton, QToolButton, QWidget

from foldgui.base.text import tr
from foldgui.gui.state import preferences
from foldgui.gui.widgets.theme import icon
from foldgui.project.destination import with_extension

W = TypeVar("W", bound=QWidget)


def configured(widget: W, **properties: Any) -> W:
    """Sets Qt properties, inherited ones too, which the type stubs do not allow in constructors."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def one_shot(parent: QObject, act: Callable[[], Any], milliseconds: int = 0) -> QTimer:
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(act)
    return timer


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(style)
    made.setWordWrap(wrap)
    return made


def tip(text: str) -> str:
    """Tooltips are rich text, in which `<5 mg` would vanish."""
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """For menus, tabs and buttons, where & marks a shortcut."""
    return text.replace("&", "&&")


def button(text: str, act: Callable[[], Any], style: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setObjectName(style)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: act())
    return made


def tool(picture: str, name: str, act: Callable[[], Any] | None = None) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(picture))
    made.setToolTip(name)
    made.setAccessibleName(name)
    if act:
        made.clicked.connect(lambda: act())
    return made


def box(
    *items: QWidget | QLayout | None, down: bool = False, margin: int = 0, spacing: int = 6, grow: int = -1
) -> QBoxLayout:
    """A row, or a column. None is a stretch; the item at `grow` takes the spare room."""
    layout = QBoxLayout(QBoxLayout.Direction.TopToBottom if down else QBoxLayout.Direction.LeftToRight)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for place, item in enumerate(items):
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, place == grow)
        else:
            layout.addWidget(item, place == grow)
    return layout


def holding(layout: QLayout, style: str = "") -> QWidget:
    made = QWidget()
    made.setObjectName(style)
    made.setLayout(layout)
    return made


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def ask_path(parent: QWidget, title: str, kinds: str = "", save_as: str = "", folder: bool = False) -> Path | None:
    """`kinds` are name filters, such as "CSV (*.csv);;Excel (*.xlsx)". A name in `save_as` asks where to write.

    Whether that place may be written is for `project.destination` to say, once the name has its extension.
    """
    dialog = QFileDialog(parent, title, preferences.FOLDER.get() or str(Path.home()), kinds)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFile)
    is_chosen = dialog.exec()
    dialog.deleteLater()
    if not is_chosen:
        return None
    path = Path(dialog.selectedFiles()[0])
    preferences.FOLDER.set(str(path.parent))
    suffixes = re.findall(r"\*(\.\w+)", dialog.selectedNameFilter() + kinds)  # the chosen kind's comes first
    return with_extension(path, suffixes) if save_as else path


def tell(parent: QWidget, text: str) -> None:
    message = _message(parent, text, QMessageBox.StandardButton.Ok)
    message.exec()
    message.deleteLater()


def ask_to_replace(parent: QWidget, question: str) -> bool:
    """False to choose another name."""
    message = _message(parent, question, QMessageBox.StandardButton.NoButton)
    replace = message.addButton(tr("Replace it"), QMessageBox.ButtonRole.DestructiveRole)
    message.setDefaultButton(message.addButton(tr("Choose another name"), QMessageBox.ButtonRole.RejectRole))
    message.exec()
    message.deleteLater()
    return message.clickedButton() is replace


def _message(parent: QWidget, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
    message = QMessageBox(QMessageBox.Icon.Warning, "foldgui", text, buttons, parent)
    message.setTextFormat(Qt.TextFormat.PlainText)
    return message


def ask_to_save(parent: QWidget) -> bool | None:
    """True to save, False to go on without, None to stay."""
    choices = QMessageBox.StandardButton
    answer = QMessageBox.question(
        parent, "foldgui", tr("Save your work first?"), choices.Save | choices.Discard | choices.Cancel
    )
    return {choices.Save: True, choices.Discard: False}.get(answer)
