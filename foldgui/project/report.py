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
from foldgui.project.marks import Marks, marks_of
from foldgui.project.tables import cell_text
from foldgui.project.work import Work

MOST_ROWS, MOST_COLUMNS = 30, 9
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


def report_html(title: str, work: Work, sections: Iterable[Section], figure_width: int) -> str:
    made = tr("Made with foldgui {version} on {date}.", version=VERSION, date=datetime.date.today())
    parts = [_tag("h1", title), _tag("p", work.student) if work.student else "", _tag("p", made, "small")]
    parts += [*map(_lab, marks_of(work)), _tag("h2", tr("Data")), _rows(_data_facts(work.data))]
    parts += [_tag("p", str(note), "small") for note in work.data.notes]
    for section in sections:
        parts.append(_tag("h2", section.title))
        for exhibit in section.exhibits:
            parts.append(_tag("h3", exhibit.title))
            if exhibit.png:
                source = base64.b64encode(exhibit.png).decode()
                sized = f'width="{figure_width}" alt="{escape(exhibit.title)}"'
                parts.append(f'<p><img {sized} src="data:image/png;base64,{source}"></p>')
            parts += [_table(exhibit.table) if exhibit.table else "", _tag("p", exhibit.sentence)]
            parts.append(_tag("p", " · ".join(f"{label}: {value}" for label, value in exhibit.settings), "small"))
        parts.append(_tag("p", section.note, "own") if section.note else "")
    head = f'<meta charset="utf-8">{_tag("title", title)}<style>{STYLE}</style>'
    body = "\n".join(filter(None, parts))
    tag = language().replace("_", "-")
    return f'<!DOCTYPE html>\n<html lang="{tag}"><head>{head}</head><body>\n{body}\n</body></html>\n'


def _lab(marks: Marks) -> str:
    words = {True: tr("right"), False: tr("wrong"), None: tr("not checked")}
    given = [(answer, tr("prediction")) for answer in marks.predictions]
    given += [(answer, words[answer.right]) for answer in marks.answers]
    rows = [
        (str(answer.step), answer.question, answer.given, word, str(answer.tries or ""))
        for answer, word in sorted(given, key=lambda pair: pair[0].step)
    ]
    total = tr("{n} of {count} questions right.", n=marks.right, count=marks.questions)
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
    lines = ["".join(_tag("th", cell) for cell in header), *("".join(_tag("td", cell) for cell in row) for row in rows)]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines if line) + "</table>"


def _table(table: Table) -> str:
    shown, rows = table[:MOST_COLUMNS], len(table[0][1])
    cells = zip(*([cell_text(value, 5) for value in values[:MOST_ROWS]] for _, values in shown))
    html = _rows(cells, [name for name, _ in shown])
    if rows > MOST_ROWS or len(table) > MOST_COLUMNS:
        html += _tag(
            "p",
            tr("The start of a table of {rows:,} rows and {columns:,} columns.", rows=rows, columns=len(table)),
            "small",
        )
    return html
