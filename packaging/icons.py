"""The icon in the forms that Windows and macOS want, drawn from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer


def write_icons(svg: Path, folder: Path) -> None:
    image = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)
    picture = Image.frombytes("RGBA", (1024, 1024), bytes(image.constBits()))
    for kind in ("ico", "icns"):
        picture.save(folder / f"foldgui.{kind}")
