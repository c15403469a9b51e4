"""A small file cannot take gigabytes or outlast Stop, and a file past a limit is called too large."""

import io
import re
import struct
import zipfile

import numpy as np
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from helpers import notes, problem
from PIL import Image
from scipy import sparse
from scipy.io import savemat

import foldgui as fg
from foldgui.base.progress import Cancelled
from foldgui.data import limits
from foldgui.data.readers import sheet_scans

TABLE = {(row, column): row + column / 4 + 0.5 * (row % 3) for row in range(12) for column in range(3)}


def xlsx(*sheets, formatted=None):
    """Each sheet is {(row, column): number}. The cell `formatted` has a format and no value."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for cells in sheets:
            sheet = book.add_worksheet()
            for (row, column), value in cells.items():
                sheet.write(row, column, value)
            if formatted:
                sheet.write_blank(*formatted, None, book.add_format({"bold": True}))
    return out.getvalue()


def with_sheet_edited(raw, pattern, replacement):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, re.sub(pattern, replacement, content) if "worksheets" in name else content)
    return out.getvalue()


def ods_row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def ods_cell(value=None, repeats=1):
    content = "" if value is None else f'office:value-type="float" office:value="{value}"'
    return f'<table:table-cell table:number-columns-repeated="{repeats}" {content}/>'


def ods(rows_below):
    rows = "".join(ods_row("".join(ods_cell(TABLE[row, column]) for column in range(3))) for row in range(12))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", '<manifest:manifest xmlns:manifest="manifest"/>')
        archive.writestr(
            "content.xml",
            '<office:document-content xmlns:office="office" xmlns:table="table"><office:body><office:spreadsheet>'
            f'<table:table table:name="Sheet1">{rows}{rows_below}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def xls(cells):
    """A workbook of one sheet of numbers, in a compound file of ten sectors: the FAT, the directory, the stream."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def start_of(part):
        return record(0x809, struct.pack("<HH12x", 0x600, part))

    def book(sheet_start):
        return start_of(5) + record(0x85, struct.pack("<IHBB", sheet_start, 0, 6, 0) + b"Sheet1") + record(0xA)

    def entry(name, kind, child, sector, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", encoded, len(encoded), kind, 1, -1, -1, child, sector, size)

    numbers = b"".join(record(0x203, struct.pack("<HHHd", *address, 0, value)) for address, value in cells.items())
    stream = book(len(book(0))) + start_of(0x10) + numbers + record(0xA)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x9i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    fat = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    sectors = (header.ljust(512, b"\xff"), fat.ljust(512, b"\xff"), directory.ljust(512, b"\0"))
    return b"".join(sectors) + stream.ljust(4096, b"\0")


STRAY_XLSX = xlsx(TABLE | {(2999, 999): 1})
STRAYS = {
    "xlsx": (STRAY_XLSX, "ALL3000"),
    "no dimension": (with_sheet_edited(STRAY_XLSX, rb"<dimension[^>]*>", b""), "ALL3000"),
    "a false dimension": (with_sheet_edited(STRAY_XLSX, rb'ref="A1:\w+"', b'ref="A1:C12"'), "ALL3000"),
    "single quotes": (with_sheet_edited(STRAY_XLSX, rb'r="(ALL3000|3000)"', rb"r='\1'"), "ALL3000"),
    "no address": (with_sheet_edited(STRAY_XLSX, rb'<c r="ALL3000"', b"<c/>" * 999 + b"<c"), "ALL3000"),
    "leading zeros": (with_sheet_edited(STRAY_XLSX, rb'row r="3000"', b'row r="0000003000"'), "ALL3000"),
    "far below": (xlsx(TABLE | {(999_999, 1): 1}), "B1000000"),
    "above the table": (xlsx({(0, 0): 1} | {(r + 3000, c + 999): v for (r, c), v in TABLE.items()}), "A1"),
    "ods": (ods(ods_row(ods_cell(repeats=1024), 2987) + ods_row(ods_cell(repeats=999) + ods_cell(1))), "ALL3000"),
    "xls": (xls(TABLE | {(11_999, 255): 1}), "IV12000"),
}


@pytest.mark.parametrize("piece", [7, 2**20], ids=["tags cut by pieces", "in one piece"])
@pytest.mark.parametrize("name", STRAYS)
def test_a_stray_cell_is_named(name, piece, monkeypatch):
    monkeypatch.setattr(sheet_scans, "_PIECE", piece)
    content, address = STRAYS[name]
    with problem("too_large") as caught:
        fg.load(content)
    assert f"Cell {address} of the sheet “Sheet1”" in str(caught.value)


HARMLESS = {
    "a far format": xlsx(TABLE, formatted=(20_000, 16_383)),
    "a stray cell in another sheet": xlsx(TABLE, {(0, 0): 1, (2**20 - 1, 16_383): 1}),
    "a false dimension": with_sheet_edited(xlsx(TABLE), rb'ref="A1:\w+"', b'ref="A1:XFD1048576"'),
    "no addresses": with_sheet_edited(xlsx(TABLE), rb' r="\w+"', b""),
    "empty rows to the end of an ods": ods(ods_row(ods_cell(repeats=16_384), 1_000_000)),
    "xls": xls(TABLE),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_is_far_but_harmless_opens(name):
    data = fg.load(HARMLESS[name])
    assert [column.values.tolist() for column in data.columns] == [[TABLE[r, c] for r in range(12)] for c in range(3)]


def test_a_sheet_that_is_mostly_gaps_has_no_stray_cell():
    cells = {(0, column): f"gene {column}" for column in range(1500)} | {(row + 1, row): 1.5 for row in range(1500)}
    assert len(fg.load(xlsx(cells), skip_bottom=0).columns) == 1500


def sparse_arff(rows, columns):
    attributes = "".join(f"@attribute a{index} real\n" for index in range(columns - 1))
    return f"@relation r\n{attributes}@attribute class {{p,q}}\n@data\n".encode() + b"{1 2.5}\n" * rows


def matlab(**variables):
    savemat(out := io.BytesIO(), variables, do_compression=True)
    return out.getvalue()


def npz(**arrays):
    np.savez_compressed(out := io.BytesIO(), **arrays)
    return out.getvalue()


def spss(folder, rows, columns):
    frame = pl.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)))
    pyreadstat.write_sav(frame, folder / "made.sav")
    return (folder / "made.sav").read_bytes()


def without_row_count(sav):
    return sav[:80] + struct.pack("<i", -1) + sav[84:]


PAST_THE_LIMITS = {
    "sparse ARFF": lambda: sparse_arff(20_000, 30_001),
    "LIBSVM": lambda: b"1 1:0.5 300000:1\n0 2:1\n",
    "LIBSVM past 32 bits": lambda: b"1 1:0.5 5000000000:1\n0 2:1\n",
    "LIBSVM past 64 bits": lambda: b"1 1:0.5 99999999999999999999999:1\n0 2:1\n",
    "sparse MATLAB": lambda: matlab(x=sparse.csc_matrix((100_000, 100_000))),
    "npz": lambda: npz(x=np.zeros((2, 300_000), np.uint8)),
    "a repeated cell of an ods": lambda: ods(ods_row(ods_cell(1, 16_384), 1_000_000)),
    "short rows under a wide header": lambda: ",".join(f"c{i}" for i in range(20_000)).encode() + b"\n1,2,3" * 20_000,
    "one long line": lambda: b"a,b\n" + b"1," * 1_000_000 + b"1\n",
}


@pytest.mark.parametrize("name", PAST_THE_LIMITS)
def test_a_file_past_a_limit_is_too_large_and_not_damaged(name):
    with problem("too_large"):
        fg.load(PAST_THE_LIMITS[name]())


def test_spss_without_a_row_count_is_counted_first(tmp_path, monkeypatch):
    content = without_row_count(spss(tmp_path, 50, 4))
    assert len(fg.load(content)) == 50
    monkeypatch.setattr(limits, "MAX_CELLS", 199)
    with problem("too_large"):
        fg.load(content)


def test_the_limits_apply_to_a_matrix_as_it_is_turned():
    assert len(fg.load(npz(x=np.ones((2, 300_000))), transpose=True)) == 300_000


def test_a_picture_of_too_many_pixels_is_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    Image.new("L", (20, 20)).save(tmp_path / "large.png")
    with problem("too_large"):
        fg.load(tmp_path)
    Image.new("L", (8, 8)).save(tmp_path / "small.png")
    assert notes(fg.load(tmp_path)) == ["too_large"]


def test_sparse_arff_omits_zeros_and_first_classes():
    data = fg.load(sparse_arff(1, 3) + b"% a comment\n{}\n{0 ?, 2 q}\n")
    np.testing.assert_array_equal([column.values for column in data.columns], [[0, 0, np.nan], [2.5, 0, 0], [0, 0, 1]])
    with problem("damaged") as caught:
        fg.load(sparse_arff(2, 3) + b"{2 r}\n")
    assert "line 8" in str(caught.value)


def noise(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns))


LONG_READS = {
    "ARFF": lambda _: b"@relation r\n@attribute a real\n@attribute b real\n@data\n" + b"1.25,2.125\n" * 100_000,
    "sparse ARFF": lambda _: sparse_arff(2000, 500),
    "LIBSVM": lambda _: b"1 1:0.25 2:0.125\n" * 100_000,
    "SPSS": lambda folder: spss(folder, 50_000, 4),
    "MATLAB": lambda _: matlab(x=noise(100_000, 4)),
    "npz": lambda _: npz(x=noise(100_000, 4)),
    "distinct words": lambda _: b"name,x\n" + b"".join(b"row %d,1.5\n" % row for row in range(200_000)),
}


@pytest.mark.parametrize("name", LONG_READS)
def test_a_long_read_can_be_stopped_all_the_way(name, tmp_path):
    content = LONG_READS[name](tmp_path)
    reports = []
    fg.load(content, progress=lambda fraction, _: reports.append(fraction))
    assert len(reports) >= 12
    for last in (len(reports) // 4, len(reports) // 2, len(reports) - 1):
        calls = []

        def stop(fraction, partial, calls=calls, last=last):
            calls.append(fraction)
            if len(calls) >= last:
                raise Cancelled

        with pytest.raises(Cancelled):
            fg.load(content, progress=stop)
        assert len(calls) <= last + 1
