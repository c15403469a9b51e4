"""Drawing a report's figures, and writing it as HTML or PDF."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import (
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)

from foldgui.base.files import replacing
from foldgui.gui.figure.export import Paper, as_raster, encoded
from foldgui.project.file import Project
from foldgui.project.report import report_html
from foldgui.views.report import Shown, pictures, sections

PAPER = Paper(width=200, height=112, dpi=200)
HTML_WIDTH = 720  # pixels, of a figure
PDF_WIDTH = 560  # so that two fit on a page
AROUND_FIGURE = 130  # pixels of a page for its headings and its sentence
AXES_MILLIMETRES = (21, 20)  # that the axes and the legend take of a figure's width and height


def aspect_of(paper: Paper) -> float:
    """Of the area inside the axes."""
    across, up = AXES_MILLIMETRES
    return (paper.width - across) / (paper.size.height() - up)


def drawn(shown: Shown) -> QImage | None:
    """Only the window's thread may draw."""
    return as_raster(shown.picture, PAPER) if shown.picture.charts else None


def write(project: Project, title: str, views: Sequence[Shown], images: Sequence[QImage | None], path: Path) -> None:
    """PDF if the path ends so, and else HTML. Any thread may call this."""
    is_pdf = path.suffix.lower() == ".pdf"
    found = sections(project.work, views, [None if image is None else encoded(image, "png") for image in images])
    html = report_html(title, project.work, project.lab_progress, found, PDF_WIDTH if is_pdf else HTML_WIDTH)
    content = _pdf(html, title) if is_pdf else html.encode(errors="replace")
    with replacing(path) as file:
        file.write(content)


def write_report(project: Project, title: str, path: Path) -> None:
    views = pictures(project.work, aspect_of(PAPER))
    write(project, title, views, list(map(drawn, views)), path)


def _pdf(html: str, title: str) -> bytes:
    out = QBuffer()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(out)
    writer.setTitle(title)
    writer.setCreator("foldgui")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 14, 16, 14), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    font = QFont()
    font.setPointSize(10)
    document.setDefaultFont(font)
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(html)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    _keep_headings_with_figures(document)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
                painter.translate(0, -writer.height())
            document.drawContents(painter, QRectF(0, page * writer.height(), writer.width(), writer.height()))
    return bytes(out.data().data())


def _keep_headings_with_figures(document: QTextDocument) -> None:
    """A heading starts a new page if no figure would fit below it."""
    page = document.pageSize().height()
    block = document.begin()
    while block.isValid():
        shape = block.blockFormat()
        top = document.documentLayout().blockBoundingRect(block).top()
        leading = shape.headingLevel() > 1 and block.previous().blockFormat().headingLevel() != 2
        if leading and page - top % page < PDF_WIDTH * PAPER.size.height() / PAPER.width + AROUND_FIGURE:
            shape.setPageBreakPolicy(QTextBlockFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(shape)
            # Laid out only from the change onwards, blocks lie over each other and are lost.
            document.markContentsDirty(0, document.characterCount())
        block = block.next()
