"""Markdown with formulas, for lessons and the manual."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QRectF, Qt, QUrl
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QTextCharFormat, QTextCursor, QTextDocument, QTextTable
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTextBrowser

from foldgui.gui.figure.look import Look

_FORMULA = re.compile(r"```.*?```|`[^`\n]*`|\$\$(.+?)\$\$|\$(?=\S)([^$`\n]+?)(?<=\S)\$(?!\d)", re.DOTALL)
Typeset = tuple[str, list[bytes]]


@lru_cache(maxsize=500)
def _svg(formula: str, inline: bool) -> bytes | None:
    import ziamath

    ziamath.config.svg2 = False  # Qt does not read <symbol>
    try:
        return str(ziamath.Latex(formula, size=16, inline=inline, color="#010203").svg()).encode()
    except Exception:  # a teacher's slip shows as the formula's source; the parser has no error type of its own
        return None


def typeset(markdown: str) -> Typeset:
    """The text with an image link for each formula, and those as SVG. Slow at first, so call it in a job."""
    formulas: list[bytes] = []

    def link(found: re.Match[str]) -> str:
        if not (found[1] or found[2]) or (svg := _svg(found[1] or found[2], not found[1])) is None:
            return found[0]
        formulas.append(svg)
        return f"![formula](formula:{len(formulas) - 1})"

    return _FORMULA.sub(link, markdown), formulas


class Prose(QTextBrowser):
    """It loads nothing but its formulas and the pictures in `folder`, whatever the text links to."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.folder: Path | None = None
        self._formulas: list[bytes] = []
        self._look = Look()
        self.document().setDocumentMargin(10)

    def show_text(self, text: Typeset, look: Look) -> None:
        self._formulas, self._look = text[1], look
        document, features = self.document(), QTextDocument.MarkdownFeature
        document.clear()
        document.setMarkdown(text[0], features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        block = document.begin()
        while block.isValid():
            cursor, shape = QTextCursor(block), block.blockFormat()
            if not cursor.currentTable() and not shape.hasProperty(QTextCharFormat.Property.BlockCodeFence):
                shape.setTopMargin(14 if shape.headingLevel() and block.position() else 2)
                shape.setBottomMargin(2 if block.textList() else 7)
                shape.setAlignment(
                    Qt.AlignmentFlag.AlignHCenter if block.text() == "\ufffc" else Qt.AlignmentFlag.AlignLeft
                )
                cursor.setBlockFormat(shape)
            block = block.next()
        middle, cursor = QTextCharFormat(), document.find("\ufffc")
        middle.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        while not cursor.isNull():
            cursor.mergeCharFormat(middle)
            cursor = document.find("\ufffc", cursor)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setCellPadding(4)
                form.setBorderCollapse(True)
                form.setBorderBrush(look.colour(-1))
                table.setFormat(form)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        url, room = QUrl(name), self.viewport().width() - 24
        if url.scheme() == "formula" and url.path().isdecimal() and int(url.path()) < len(self._formulas):
            return self._drawn(self._formulas[int(url.path())], room)
        image = (
            QImage(str(self.folder / url.path())) if self.folder and url.isRelative() and not url.host() else QImage()
        )
        if image.isNull():  # a null answer would send Qt off to load it by itself
            image = QImage(1, 1, QImage.Format.Format_ARGB32)
            image.fill(0)
        elif image.width() > room:
            image = image.scaledToWidth(
                int(room * self.devicePixelRatioF()), Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(self.devicePixelRatioF())
        return image

    def _drawn(self, svg: bytes, room: float) -> QImage:
        renderer = QSvgRenderer(QByteArray(svg.replace(b"#010203", self._look.colour("ink").name().encode())))
        box, density = renderer.viewBoxF(), self.devicePixelRatioF()
        scale = min(0.92 * self._look.zoom, max(room, 100) / max(box.width(), 1))
        # Qt centres an inline image on half the x-height, so pad it until its baseline meets the text's.
        middle = -QFontMetrics(self.font()).xHeight() / 2 / scale
        half = max(middle - box.top(), box.bottom() - middle)
        image = QImage(
            int(box.width() * scale * density) + 1,
            int(2 * half * scale * density) + 1,
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        image.fill(0)
        image.setDevicePixelRatio(density)
        with QPainter(image) as painter:
            renderer.render(
                painter, QRectF(0, (box.top() - middle + half) * scale, box.width() * scale, box.height() * scale)
            )
        return image
