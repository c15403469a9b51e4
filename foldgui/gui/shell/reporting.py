"""The report's pictures, and its PDF form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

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
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent, stage
from foldgui.base.settings import specs
from foldgui.base.text import sentences, tr
from foldgui.gui.figure.export import Paper, as_raster, encoded
from foldgui.project.file import Project
from foldgui.project.lab_progress import LabProgress
from foldgui.project.report import Exhibit, Section, report_html
from foldgui.project.work import Work
from foldgui.views.panels import PANELS, VIEWS
from foldgui.views.picture import Picture
from foldgui.views.scene import PanelPlan, View

PAPER = Paper(width=200, height=112, dpi=200)
PDF_WIDTH = 560  # of a figure, so that two fit on a page


@dataclass(frozen=True)
class Shown:
    plan: PanelPlan
    view: View
    picture: Picture
    image: QImage | None = None


def aspect_of(paper: Paper) -> float:
    """Of the area inside the axes."""
    return (paper.width - 21) / (paper.size.height() - 20)


def pictures(work: Work, progress: Progress = silent) -> list[Shown]:
    """Of the views that were looked at, computed afresh. Any thread may call this."""
    wanted = [pair for name, pair in VIEWS.items() if name in (work.shown or ("pca/scores",))]
    found, results, memo = [], dict[str, Any](), dict[Any, Any]()
    for done, (plan, view) in enumerate(wanted):
        here = stage(progress, done / len(wanted), (done + 1) / len(wanted))
        try:
            if view.runs and view.analysis not in results:
                results[view.analysis] = view.run(work.analysis(view.analysis), work.data, here)
            picture = plan.picture(
                view, work, results[view.analysis] if view.runs else None, aspect_of(PAPER), memo, here
            )
        except Problem as problem:
            picture = Picture(sentence=str(problem))
        found.append(Shown(plan, view, picture))
    return found


def drawn(shown: Shown) -> Shown:
    """Only the window's thread may draw."""
    return replace(shown, image=as_raster(shown.picture, PAPER)) if shown.picture.charts else shown


def _exhibit(shown: Shown, work: Work) -> Exhibit:
    picture, view = shown.picture, shown.view
    png = None if shown.image is None else encoded(shown.image, "png")
    settings = []
    if query := shown.plan.query(view, work):
        analysis = query.analysis
        hidden = {tr(specs(type(analysis))[name].label) for name in view.hides}
        settings = [(label, value) for label, value in analysis.described() if label not in hidden]
    return Exhibit(tr(view.title), png, picture.table, sentences(picture.sentence, *picture.notes), settings)


def write(work: Work, lab_progress: LabProgress, title: str, views: Sequence[Shown], path: Path) -> None:
    """PDF if the path ends so, and else HTML. Any thread may call this."""
    sections = [
        Section(tr(plan.title), [_exhibit(one, work) for one in views if one.plan is plan], work.notes.get(name, ""))
        for name, plan in PANELS.items()
    ]
    paged = path.suffix.lower() == ".pdf"
    html = report_html(
        title, work, lab_progress, [one for one in sections if one.exhibits or one.note], PDF_WIDTH if paged else 720
    )
    content = _pdf(html, title) if paged else html.encode(errors="replace")
    with replacing(path) as file:
        file.write(content)


def write_report(project: Project, title: str, path: Path) -> None:
    write(project.work, project.lab_progress, title, list(map(drawn, pictures(project.work))), path)


def _pdf(html: str, title: str) -> bytes:
    out = QBuffer()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(out)
    writer.setTitle(title)
    writer.setCreator("foldgui")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 14, 16, 14), QPageLayout.Unit.Millimeter)
    document, font = QTextDocument(), QFont()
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
    page, block = document.pageSize().height(), document.begin()
    while block.isValid():
        shape, top = block.blockFormat(), document.documentLayout().blockBoundingRect(block).top()
        leading = shape.headingLevel() > 1 and block.previous().blockFormat().headingLevel() != 2
        if leading and page - top % page < PDF_WIDTH * PAPER.size.height() / PAPER.width + 130:
            shape.setPageBreakPolicy(QTextBlockFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(shape)
            # Laid out only from the change onwards, blocks lie over each other and are lost.
            document.markContentsDirty(0, document.characterCount())
        block = block.next()
