"""Light and dark, and the icons."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from foldgui.base.places import RESOURCES
from foldgui.gui.figure.look import Look
from foldgui.gui.state import preferences


@dataclass(frozen=True)
class Shades:
    window: str
    button: str
    line: str
    tint: str  # behind what is chosen
    warning: str


LIGHT = Shades("#f3f5f7", "#ffffff", "#d3d9df", "#dcebfa", "#fdeecb")
DARK = Shades("#25292f", "#31363e", "#414852", "#27425e", "#54421a")

_STYLE = """
QMainWindow::separator {{ background: {line}; width: 1px; height: 1px; margin: 1px; }}
QToolBar {{ border: none; spacing: 2px; padding: 2px 6px; }}
QToolBar#tools {{ border-bottom: 1px solid {line}; }}
QToolBar#banner {{ background: {tint}; spacing: 8px; padding: 5px 10px; }}
QToolBar#banner[warning="true"] {{ background: {warning}; }}
QToolButton {{ border: none; border-radius: 4px; padding: 3px 5px; }}
QToolButton:hover, QToolButton:checked {{ background: {tint}; }}
QToolButton:focus {{ background: {tint}; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton {{ background: {button}; border: 1px solid {line}; border-radius: 4px; padding: 4px 10px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:pressed, QPushButton:checked {{ background: {tint}; }}
QPushButton#main:enabled {{ background: {accent}; border-color: {accent}; color: {paper}; }}
QLineEdit, QPlainTextEdit {{ background: {paper}; border: 1px solid {line}; border-radius: 3px; padding: 1px 3px; }}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {accent}; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ background: transparent; color: {soft}; padding: 6px 13px; border-bottom: 2px solid transparent; }}
QTabBar::tab:hover {{ color: {ink}; }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QTabBar#views::tab {{ border: 1px solid transparent; border-radius: 10px; padding: 2px 9px; margin: 4px 1px; }}
QTabBar#views::tab:selected {{ background: {tint}; }}
QTabBar#views::tab:selected:focus {{ border-color: {accent}; }}
QTabBar QToolButton {{ background: {window}; }}
QTableView, QTextBrowser {{ border: none; gridline-color: {grid}; }}
QHeaderView::section {{ background: {window}; color: {soft}; border: none; padding: 2px 6px; }}
QHeaderView::section:horizontal {{ border-bottom: 1px solid {line}; }}
QTableCornerButton::section {{ background: {window}; border: none; }}
QRadioButton::indicator, QCheckBox::indicator {{ width: 12px; height: 12px; border: 1px solid {soft}; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QRadioButton::indicator:checked, QCheckBox::indicator:checked {{ background: {accent}; border-color: {ink}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QWidget#question {{ background: {warning}; }}
QLabel#soft {{ color: {soft}; }}
QPlainTextEdit#soft {{ color: {soft}; background: {window}; border: none; padding: 0; }}
QLabel#heading {{ font-weight: bold; }}
QLabel#badge {{ background: {warning}; border-radius: 4px; padding: 3px 8px; }}
QWidget#paper {{ background: {paper}; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: none; }}
"""


def preferred_look() -> Look:
    theme = preferences.THEME.get()
    dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark if theme == "system" else theme == "dark"
    larger = 1.35 if QApplication.primaryScreen().size().width() >= 1280 else 1.15  # few pixels are large ones already
    return Look(dark, larger if preferences.PROJECTOR.get() else 1.0)


def apply_theme(look: Look) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.property("look") == repr(look):
        return
    app.setProperty("look", repr(look))
    shades = DARK if look.dark else LIGHT
    role = QPalette.ColorRole
    inks = {name: look.colour(name).name() for name in ("paper", "ink", "soft", "grid", "accent")}
    palette = QPalette(QColor(shades.button), QColor(shades.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), inks["ink"]),
        ((role.Base, role.ToolTipBase, role.HighlightedText), inks["paper"]),
        ((role.Highlight, role.Link, role.Accent), inks["accent"]),
        ((role.PlaceholderText,), inks["soft"]),
        ((role.AlternateBase,), shades.tint),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, look.colour(-1))
    font = app.font()
    font.setPixelSize(round(13 * look.zoom))
    app.setStyleSheet("")  # widgets under a style sheet keep the palette and font that they were polished with
    app.setFont(font)
    app.setPalette(palette)
    app.setStyleSheet(_STYLE.format(**vars(shades), **inks))


@cache
def icon(name: str) -> QIcon:
    """In a grey that shows on light and on dark."""
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", b"#7d8893")
    pixmap = QPixmap(256, 256) if name == "foldgui" else QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(source)).render(painter)
    return QIcon(pixmap)
