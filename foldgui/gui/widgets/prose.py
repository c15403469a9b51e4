"""Markdown with formulas, for lessons and the manual."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF, Qt, QUrl
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QTextCharFormat, QTextCursor, QTextDocument, QTextTable
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTextBrowser

from foldgui.gui.figure.look import Look

_FORMULA = re.compile(
    r"""
    ```.*?``` | `[^`\n]*`                                # code, in which a dollar is only a dollar
    | \$\$(?P<display>.+?)\$\$
    | \$(?=\S)(?P<inline>[^$`\n]+?)(?<=\S)\$(?!\d)       # but not "costs $5 or $6"
    """,
    re.DOTALL | re.VERBOSE,
)
_STAND_IN_INK = "#010203"  # formulas are cached in this colour, and take the theme's when they are drawn
_IMAGE = "\ufffc"  # the character that stands for an image in a document's text

FORMULA_SIZE = 16
FORMULA_SCALE = 0.92

# In pixels.
PAGE_MARGIN = 10
SMALLEST_ROOM = 100  # a formula is shrunk to fit the page, but not below this width
ABOVE_HEADING = 14
BELOW_PARAGRAPH = 7
SMALL_GAP = 2
CELL_PADDING = 4


class Typeset(NamedTuple):
    markdown: str  # with an image link for each formula
    formulas: list[bytes]  # as SVG


@lru_cache(maxsize=500)
def _svg(formula: str, inline: bool) -> bytes | None:
    import ziamath

    ziamath.config.svg2 = False  # Qt does not read <symbol>
    try:
        return str(ziamath.Latex(formula, size=FORMULA_SIZE, inline=inline, color=_STAND_IN_INK).svg()).encode()
    except Exception:  # a teacher's slip shows as the formula's source; the parser has no error type of its own
        return None


def typeset(markdown: str) -> Typeset:
    """Slow at first, so call it in a job."""
    formulas: list[bytes] = []

    def link(found: re.Match[str]) -> str:
        source = found["display"] or found["inline"]
        svg = _svg(source, inline=not found["display"]) if source else None
        if svg is None:
            return found[0]
        formulas.append(svg)
        return f"![formula](formula:{len(formulas) - 1})"

    return Typeset(_FORMULA.sub(link, markdown), formulas)


class Prose(QTextBrowser):
    """It loads nothing but its formulas and the pictures in `folder`, whatever the text links to."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.folder: Path | None = None
        self._formulas: list[bytes] = []
        self._look = Look()
        self.document().setDocumentMargin(PAGE_MARGIN)

    def show_text(self, text: Typeset, look: Look) -> None:
        self._formulas = text.formulas
        self._look = look
        features = QTextDocument.MarkdownFeature
        self.document().clear()
        self.document().setMarkdown(text.markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        self._format_paragraphs()
        self._format_images()
        self._format_tables()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _format_paragraphs(self) -> None:
        """Spaces them, and centres an image that stands alone."""
        block = self.document().begin()
        while block.isValid():
            cursor = QTextCursor(block)
            style = block.blockFormat()
            if not cursor.currentTable() and not style.hasProperty(QTextCharFormat.Property.BlockCodeFence):
                style.setTopMargin(ABOVE_HEADING if style.headingLevel() and block.position() else SMALL_GAP)
                style.setBottomMargin(SMALL_GAP if block.textList() else BELOW_PARAGRAPH)
                lone_image = block.text() == _IMAGE
                style.setAlignment(Qt.AlignmentFlag.AlignHCenter if lone_image else Qt.AlignmentFlag.AlignLeft)
                cursor.setBlockFormat(style)
            block = block.next()

    def _format_images(self) -> None:
        style = QTextCharFormat()
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        cursor = self.document().find(_IMAGE)
        while not cursor.isNull():
            cursor.mergeCharFormat(style)
            cursor = self.document().find(_IMAGE, cursor)

    def _format_tables(self) -> None:
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setCellPadding(CELL_PADDING)
                style.setBorderCollapse(True)
                style.setBorderBrush(self._look.colour(-1))
                frame.setFormat(style)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        url = QUrl(name)
        room = self.viewport().width() - 2 * (PAGE_MARGIN + SMALL_GAP)
        if url.scheme() == "formula" and url.path().isdecimal() and int(url.path()) < len(self._formulas):
            return self._formula_image(self._formulas[int(url.path())], room)
        image = QImage()
        if self.folder and url.isRelative() and not url.host():
            image = QImage(str(self.folder / url.path()))
        if image.isNull():  # a null answer would send Qt off to load it by itself
            image = QImage(1, 1, QImage.Format.Format_ARGB32)
            image.fill(0)
        elif image.width() > room:
            density = self.devicePixelRatioF()
            image = image.scaledToWidth(int(room * density), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(density)
        return image

    def _formula_image(self, svg: bytes, room: float) -> QImage:
        ink = self._look.colour("ink").name()
        renderer = QSvgRenderer(QByteArray(svg.replace(_STAND_IN_INK.encode(), ink.encode())))
        box = renderer.viewBoxF()
        density = self.devicePixelRatioF()
        scale = min(FORMULA_SCALE * self._look.zoom, max(room, SMALLEST_ROOM) / max(box.width(), 1))
        # Qt centres an inline image on half the x-height, so pad it until its baseline meets the text's.
        middle = -QFontMetrics(self.font()).xHeight() / 2 / scale
        half_height = max(middle - box.top(), box.bottom() - middle)
        image = QImage(
            int(box.width() * scale * density) + 1,
            int(2 * half_height * scale * density) + 1,
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        image.fill(0)
        image.setDevicePixelRatio(density)
        top = (box.top() - middle + half_height) * scale
        with QPainter(image) as painter:
            renderer.render(painter, QRectF(0, top, box.width() * scale, box.height() * scale))
        return image
