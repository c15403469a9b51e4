import csv
import io
import random

import numpy as np
import pytest
from helpers import AWKWARD, problem
from python_calamine import CalamineWorkbook

import foldgui as fg
from foldgui.labs.lesson import lab_text, parse
from foldgui.project import tables
from foldgui.project.tables import write_table

TABLE = [("=name", [*AWKWARD, "-1", "@x"]), ("v", np.array([1 / 3, np.nan, -2, 1e-300, 5, 6, 7])), ("v", np.arange(7))]


def test_csv_opens_in_excel_and_runs_nothing(tmp_path):
    write_table(TABLE, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    names, numbers, _ = zip(*csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert names == ("'=name", "<5 mg", "a&b", '"x"', "'=SUM(A1)", "类别", "-1", "'@x")
    np.testing.assert_array_equal([float(cell or "nan") for cell in numbers[1:]], TABLE[1][1])


@pytest.mark.parametrize("strip", [1, 2])
def test_a_wide_table_is_written_in_strips_to_the_same_cells(strip, tmp_path, monkeypatch):
    table = [*TABLE, ("lines", ["a\r\nb", "", "c,d", "\n", "e", "f", "g"])]
    write_table(table, tmp_path / "whole.csv")
    monkeypatch.setattr(tables, "STRIP", strip)
    write_table(table, tmp_path / "strips.csv")
    whole, strips = (io.StringIO((tmp_path / name).read_bytes().decode(), "") for name in ("whole.csv", "strips.csv"))
    assert list(csv.reader(strips)) == list(csv.reader(whole))


def test_a_workbook_can_be_stopped_while_it_is_packed(tmp_path):
    def progress(fraction, partial=None):
        if fraction == 1:
            raise fg.Cancelled

    with pytest.raises(fg.Cancelled):
        write_table(TABLE, tmp_path / "t.xlsx", progress)
    assert not list(tmp_path.iterdir())


def test_xlsx_keeps_text_as_it_is(tmp_path):
    write_table(TABLE, tmp_path / "t.xlsx")
    names, numbers, _ = zip(
        *CalamineWorkbook.from_path(tmp_path / "t.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert list(names) == ["=name", *TABLE[0][1]]
    assert numbers[1:4] == (pytest.approx(1 / 3), "", -2)


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ("text first", 1),
        ("# T\n## S\n@data sample:nothing", 3),
        ("# T\n## S\n\n@set pca.components = 0", 4),
        ("# T\n## S\n@set pca.colour = 1", 3),
        ("# T\n## S\n@aks why", 3),
        ("# T\n## S\n@ask why\n@answer __import__('os')", 4),
        ("# T\n\n## S\n@ask why", 3),
    ],
)
def test_a_mistake_in_a_lab_is_reported_with_its_line(lines, place):
    with problem("bad_lab") as caught:
        parse(lines)
    assert str(caught.value).startswith(f"Line {place} ")


def test_mangled_labs_parse_or_are_refused():
    rng, text, refused = random.Random(0), lab_text("5-margin"), 0
    commands = [place for place, letter in enumerate(text) if letter in "@#|="]
    for _ in range(1500):
        at = rng.choice(commands) + rng.randint(0, 12)
        try:
            assert parse(
                text[:at]
                + rng.choice(["", "\n", "@", ".", "=", "[", "1e999", "|", " "])
                + text[at + rng.randint(0, 5) :],
            ).steps
        except fg.Problem as mistake:
            refused += mistake.name == "bad_lab"
    assert refused > 500
