"""A sheet reads as it is shown, in each of the three kinds of workbook."""

import io
import struct
import zipfile

import numpy as np
import pytest
import xlsxwriter
from helpers import notes, problem

import foldgui as fg

X = np.random.default_rng(0).uniform(1, 9, (12, 2)).round(2).tolist()
TABLE = [["a", "b"], *X]
FAR = (11_999, 255)


def sheet(rows, *, formats=None, merged=(), hidden_rows=(), hidden=False, far=False, corner=(0, 0)):
    """`formats` gives a column's number format; each of `merged` is (top, left, bottom, right)."""
    top, left = corner
    cells = {(top + r, left + c): cell for r, row in enumerate(rows) for c, cell in enumerate(row) if cell is not None}
    return {
        "cells": cells | ({FAR: 1} if far else {}),
        "formats": {left + column: code for column, code in (formats or {}).items()},
        "merged": [(a + top, b + left, c + top, d + left) for a, b, c, d in merged],
        "hidden_rows": hidden_rows,
        "hidden": hidden,
    }


def xlsx(*sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for given in sheets:
            page = book.add_worksheet()
            formats = {column: book.add_format({"num_format": code}) for column, code in given["formats"].items()}
            for span in given["merged"]:
                page.merge_range(*span, "")
            for (row, column), value in given["cells"].items():
                page.write(row, column, value, formats.get(column))
            for row in given["hidden_rows"]:
                page.set_row(row, options={"hidden": True})
            if given["hidden"]:
                page.hide()
            else:
                page.activate()
    return out.getvalue()


def ods_cell(value, code, span):
    spans = f' table:number-rows-spanned="{span[0]}" table:number-columns-spanned="{span[1]}"' if span else ""
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"{spans}><text:p>{value}</text:p></table:table-cell>'
    if ":" in code:
        minutes, seconds = divmod(round(value * 86_400), 60)
        time = f"PT{minutes // 60:02}H{minutes % 60:02}M{seconds:02}S"
        return f'<table:table-cell office:value-type="time" office:time-value="{time}"/>'
    kind = "percentage" if code.endswith("%") else "float"
    return f'<table:table-cell office:value-type="{kind}" office:value="{value}"{spans}/>'


def ods_table(name, given):
    spans = {(a, b): (c - a + 1, d - b + 1) for a, b, c, d in given["merged"]}
    xml = f'<table:table table:name="{name}" table:style-name="{"off" if given["hidden"] else "on"}">'
    next_row = 0
    for row in sorted({row for row, _ in given["cells"]}):
        if row > next_row:
            xml += (
                f'<table:table-row table:number-rows-repeated="{row - next_row}"><table:table-cell/></table:table-row>'
            )
        next_row = row + 1
        xml += '<table:table-row table:visibility="filter">' if row in given["hidden_rows"] else "<table:table-row>"
        next_column = 0
        for column in sorted(c for r, c in given["cells"] if r == row):
            if column > next_column:
                xml += f'<table:covered-table-cell table:number-columns-repeated="{column - next_column}"/>'
            next_column = column + 1
            xml += ods_cell(given["cells"][row, column], given["formats"].get(column, ""), spans.get((row, column)))
        xml += "</table:table-row>"
    return xml + "</table:table>"


def ods(*sheets):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", '<manifest:manifest xmlns:manifest="manifest"/>')
        archive.writestr(
            "content.xml",
            '<office:document-content><office:automatic-styles><style:style style:name="off" style:family="table">'
            '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
            "<office:body><office:spreadsheet>"
            + "".join(ods_table(f"Sheet{number}", given) for number, given in enumerate(sheets, 1))
            + "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def record(kind, body=b""):
    return struct.pack("<HH", kind, len(body)) + body


def xls_sheet(given, codes):
    parts = [record(0x809, struct.pack("<HH12x", 0x600, 0x10))]
    parts += [record(0x208, struct.pack("<H10xI", row, 0x120)) for row in given["hidden_rows"]]
    for (row, column), value in given["cells"].items():
        place = struct.pack("<HHH", row, column, codes.index(given["formats"].get(column, "General")))
        if isinstance(value, str):
            parts.append(record(0x204, place + struct.pack("<HB", len(value), 1) + value.encode("utf-16-le")))
        elif isinstance(value, int):  # as a run of one
            parts.append(record(0xBD, place + struct.pack("<iH", value << 2 | 2, column)))
        else:
            parts.append(record(0x203, place + struct.pack("<d", value)))
    parts += [record(0xE5, struct.pack("<5H", 1, a, c, b, d)) for a, b, c, d in given["merged"]]
    return b"".join(parts) + record(0xA)


def xls(*sheets):
    codes = ["General", *(code for given in sheets for code in given["formats"].values())]
    bodies = [xls_sheet(given, codes) for given in sheets]

    def book(start):
        parts = [record(0x809, struct.pack("<HH12x", 0x600, 5))]
        for number, code in enumerate(codes, 164):
            parts.append(record(0x41E, struct.pack("<HHB", number, len(code), 0) + code.encode()))
        parts += [record(0xE0, struct.pack("<HH16x", 0, 164 + index)) for index in range(len(codes))]
        for number, (given, body) in enumerate(zip(sheets, bodies), 1):
            parts.append(record(0x85, struct.pack("<IHBB", start, given["hidden"], 6, 0) + b"Sheet%d" % number))
            start += len(body)
        return b"".join(parts) + record(0xA)

    return compound_file("Workbook", book(len(book(0))) + b"".join(bodies))


def compound_file(name, stream):
    """Of ten sectors: the FAT, the directory and one stream."""

    def entry(name, kind, child, sector, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", encoded, len(encoded), kind, 1, -1, -1, child, sector, size)

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x9i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    fat = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry(name, 2, -1, 2, 4096)
    sectors = (header.ljust(512, b"\xff"), fat.ljust(512, b"\xff"), directory.ljust(512, b"\0"))
    return b"".join(sectors) + stream.ljust(4096, b"\0")


@pytest.fixture(params=[xlsx, ods, xls])
def book(request):
    return request.param


def values(data, name):
    return data.column(name).labels(np.arange(len(data))).tolist()


def test_a_percentage_equals_that_of_a_csv(book):
    shown = [7, 12.345, 100, 29, 0.5, 57]
    rows = [["share", "plain"], *([1 if value == 100 else value / 100, value / 100] for value in shown)]
    data = fg.load(book(sheet(rows, formats={0: "0.0%", 1: '0.00"%"'}, corner=(2, 1))))
    assert values(data, "share") == values(fg.load(b"share\n7%\n12.345%\n100%\n29%\n0.5%\n57%\n"), "share") == shown
    assert (values(data, "plain"), notes(data)) == ([value / 100 for value in shown], ["percentages"])


def test_durations_are_seconds_and_times_of_day_are_not(book):
    rows = [["long", "lap", "clock"], *([step / 4, step * 45 / 86_400, step / 12] for step in range(1, 9))]
    data = fg.load(book(sheet(rows, formats={0: "[h]:mm:ss", 1: "mm:ss.0", 2: "h:mm"})))
    np.testing.assert_allclose(values(data, "long"), np.arange(1, 9) * 21_600)
    np.testing.assert_allclose(values(data, "lap"), np.arange(1, 9) * 45)
    assert (data.column("clock").kind, notes(data)) == ("date", ["durations"])


def test_merged_cells_fill_their_range_but_titles_and_footnotes_do_not(book):
    body = [[*row, "pqr"[index // 4] if index % 4 == 0 else None] for index, row in enumerate(X)]
    rows = [["Survey of 2024"], ["a", "b", "group"], *body, ["Measured by the lab"]]
    merged = [(0, 0, 0, 2), (2, 2, 5, 2), (6, 2, 9, 2), (10, 2, 13, 2), (14, 0, 14, 2)]
    data = fg.load(book(sheet(rows, merged=merged, corner=(1, 2))))
    assert values(data, "group") == list("ppppqqqqrrrr")
    assert values(data, "a") == [row[0] for row in X]


def test_a_merged_name_reaches_all_its_columns(book):
    rows = [["site", "Spring", None, "Autumn", None], [None, "pH", "N", "pH", "N"]]
    rows += [[f"s{index}", *row, *row] for index, row in enumerate(X)]
    data = fg.load(book(sheet(rows, merged=[(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 0, 4)])))
    assert [column.name.split()[0] for column in data.columns] == ["site", "Spring", "Spring", "Autumn", "Autumn"]


def test_tall_rows_are_not_doubled(book):
    rows = [["a", "b"], *(row for values in X for row in (values, []))]
    merged = [(row, column, row + 1, column) for row in range(1, 24, 2) for column in (0, 1)]
    assert len(fg.load(book(sheet(rows, merged=merged)))) == 12


def test_a_hidden_sheet_is_read_only_if_asked_for_or_alone(book):
    content = book(sheet(TABLE, hidden=True), sheet(TABLE[:6]))
    assert (len(fg.load(content)), len(fg.load(content, sheet="Sheet1"))) == (5, 12)
    assert len(fg.load(book(sheet(TABLE, hidden=True), sheet([])))) == 12


def test_hidden_rows_are_read_and_counted(book):
    data = fg.load(book(sheet(TABLE, hidden_rows=(2, 3, 7, 40))))
    assert (len(data), notes(data), data.notes[0].values["n"]) == (12, ["hidden_rows"], 3)


def test_a_stray_cell_refuses_only_its_own_sheet(book):
    cover = sheet([["About these data"]], far=True)
    for content, stray in ((book(sheet(TABLE), cover), "Sheet2"), (book(cover, sheet(TABLE)), "Sheet1")):
        assert values(fg.load(content), "a") == [row[0] for row in X]
        with problem("too_large") as caught:
            fg.load(content, sheet=stray)
        assert "IV12000" in str(caught.value)
    with problem("too_large"):
        fg.load(book(sheet([["About"], ["these data"]]), sheet(TABLE, far=True)))
    assert notes(fg.load(book(sheet(TABLE, far=True), sheet(TABLE)))) == ["sheet", "too_large"]


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        (b"><f>A2/B2</f><v /></c>", 12),
        (b'><f t="shared" si="0"/></c>', 12),
        (b"><f>A2/B2</f><v>0</v></c>", 12),
        (b"><f>A2/B2</f><v>0.5</v></c>", 0),
    ],
)
def test_formulas_without_a_result_are_counted(cell, count):
    out = io.BytesIO()
    plain = xlsx(sheet([["a", "b", "c"], *([*row, 77] for row in X)]))
    with zipfile.ZipFile(io.BytesIO(plain)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"><v>77</v></c>", cell))
    assert sum(note.values["n"] for note in fg.load(out.getvalue()).notes if note.name == "unworked_formulas") == count


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (compound_file("EncryptedPackage", b""), "locked"),
        (compound_file("Workbook", record(0x809, bytes(16)) + record(0x2F, bytes(6))), "locked"),
        (compound_file("WordDocument", b""), "not_a_table"),
        (b'<meta charset="utf-8"><table>\n<tr><td>1</td></tr>\n<tr><td>2</td></tr></table>', "not_a_table"),
        (b"MIME-Version: 1.0\nX-Document-Type: Workbook\n\n<html>\n", "not_a_table"),
    ],
    ids=["xlsx", "xls", "doc", "html", "mht"],
)
def test_a_refusal_names_its_cause(content, name):
    with problem(name):
        fg.load(content)
