"""The lab report, as one HTML file that needs nothing else."""

import base64
import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from foldgui.analyses.result import Table
from foldgui.base import VERSION
from foldgui.base.language import language
from foldgui.base.text import listing, tr
from foldgui.data.dataset import GAP_RULES, Dataset
from foldgui.data.samples import credit_of
from foldgui.project.lab_progress import LabMarks, LabProgress
from foldgui.project.tables import cell_text
from foldgui.project.work import Work

MOST_COLUMNS = 9
MOST_ROWS = 30
STYLE = """
body { font-family: 'Segoe UI', 'DejaVu Sans', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif; color: #1d2329;
       background: white; max-width: 720px; margin: 24px auto; }
h2 { color: #1f62a8; margin-top: 24px; }
table { border-collapse: collapse; margin-bottom: 8px; }
td, th { border: 1px solid #ccd2d8; padding: 2px 8px; text-align: left; }
.small { color: #5a646e; font-size: small; }
.own { background: #f3f5f7; white-space: pre-wrap; }
"""


@dataclass(frozen=True)
class Exhibit:
    """One view of a panel."""

    title: str
    png: bytes | None
    table: Table | None
    sentence: str
    settings: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Section:
    title: str
    exhibits: Sequence[Exhibit]
    note: str


def report_html(title: str, work: Work, progress: LabProgress, sections: Iterable[Section], figure_width: int) -> str:
    made = tr("Made with foldgui {version} on {date}.", version=VERSION, date=datetime.date.today())
    parts = [_tag("h1", title)]
    if progress.student:
        parts.append(_tag("p", progress.student))
    parts.append(_tag("p", made, "small"))
    parts += map(_lab, progress.marks())
    for name, notes in progress.shelved_notes.items():
        parts.append(_tag("h2", tr("Notes on {name}", name=name)))
        parts += [_tag("p", note, "own") for note in notes.values()]
    parts += [_tag("h2", tr("Data")), _rows(_data_facts(work.data))]
    parts += [_tag("p", str(note), "small") for note in work.data.notes]
    for section in sections:
        parts.append(_tag("h2", section.title))
        parts += [_exhibit(exhibit, figure_width) for exhibit in section.exhibits]
        if section.note:
            parts.append(_tag("p", section.note, "own"))
    head = f'<meta charset="utf-8">{_tag("title", title)}<style>{STYLE}</style>'
    body = "\n".join(parts)
    tag = language().replace("_", "-")
    return f'<!DOCTYPE html>\n<html lang="{tag}"><head>{head}</head><body>\n{body}\n</body></html>\n'


def _exhibit(exhibit: Exhibit, figure_width: int) -> str:
    parts = [_tag("h3", exhibit.title)]
    if exhibit.png:
        source = base64.b64encode(exhibit.png).decode()
        sized = f'width="{figure_width}" alt="{escape(exhibit.title)}"'
        parts.append(f'<p><img {sized} src="data:image/png;base64,{source}"></p>')
    if exhibit.table:
        parts.append(_table(exhibit.table))
    parts.append(_tag("p", exhibit.sentence))
    parts.append(_tag("p", " · ".join(f"{label}: {value}" for label, value in exhibit.settings), "small"))
    return "\n".join(parts)


def _lab(marks: LabMarks) -> str:
    words = {True: tr("right"), False: tr("wrong"), None: tr("not checked")}
    rows = []
    for step in sorted({*marks.predictions, *marks.answers}):
        if prediction := marks.predictions.get(step):
            rows.append((str(step), prediction.question, prediction.given, tr("prediction"), ""))
        if answer := marks.answers.get(step):
            rows.append((str(step), answer.question, answer.given, words[answer.right], str(answer.tries or "")))
    total = tr("{n} of {count} questions right.", n=marks.n_right, count=marks.n_questions)
    header = (tr("Step"), tr("Question"), tr("Answer"), tr("Mark"), tr("Tries"))
    return _tag("h2", marks.title) + _tag("p", total) + _rows(rows, header)


def _data_facts(data: Dataset) -> list[tuple[str, str]]:
    facts = {
        tr("Name"): data.name,
        tr("Credit"): credit_of(data),
        tr("Rows"): f"{len(data):,}",
        tr("Test rows"): f"{(data.test & ~data.left_out).sum():,}",
        tr("Rows left out"): listing(map(data.row_name, data.left_out.nonzero()[0].tolist()), 20),
        tr("Features"): listing((column.name for column in data.features), 30),
        tr("Logged"): listing((column.name for column in data.features if column.log_shift is not None), 30),
        tr("Target"): data.target.name if data.target else "",
        tr("Rows with gaps"): tr(GAP_RULES[data.gap_rule]),
    }
    if data.source:
        used = data.source.used
        described = zip(used.described(), used.values().values())
        facts[tr("Import options")] = " · ".join(f"{label}: {text}" for (label, text), value in described if value)
    return [(label, value) for label, value in facts.items() if value]


def _tag(name: str, text: str, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(text)}</{name}>"


def _rows(rows: Iterable[Iterable[str]], header: Sequence[str] = ()) -> str:
    lines = ["".join(_tag("th", cell) for cell in header)]
    lines += ["".join(_tag("td", cell) for cell in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines if line) + "</table>"


def _table(table: Table) -> str:
    shown = table[:MOST_COLUMNS]
    n_rows = len(table[0][1])
    columns = [[cell_text(value, 5) for value in values[:MOST_ROWS]] for _, values in shown]
    html = _rows(zip(*columns), [name for name, _ in shown])
    if n_rows > MOST_ROWS or len(table) > MOST_COLUMNS:
        remark = tr("The start of a table of {rows:,} rows and {columns:,} columns.", rows=n_rows, columns=len(table))
        html += _tag("p", remark, "small")
    return html
