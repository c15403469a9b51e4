import errno
import tempfile
import zipfile

import numpy as np
import pytest
from helpers import problem
from xlsxwriter.worksheet import Worksheet

import foldgui as fg
from foldgui.project.tables import write_table

TABLE = [("a", np.arange(2000) / 4), ("b", np.arange(2000) / 8)]


def test_a_sheet_past_the_size_of_a_plain_zip_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 50_000)  # for 2 GB, which takes 51 million cells
    write_table(TABLE, tmp_path / "large.xlsx")
    np.testing.assert_array_equal(fg.load(tmp_path / "large.xlsx").column("b").values, TABLE[1][1])


@pytest.mark.parametrize(
    ("owner", "name"),
    [(tempfile, "mkdtemp"), (Worksheet, "_write_single_row"), (Worksheet, "_assemble_xml_file")],
    ids=["at the start", "among the rows", "while packing"],
)
def test_a_full_temporary_disk_is_a_problem_that_names_it(owner, name, tmp_path, monkeypatch):
    def full(*arguments, **keywords):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(owner, name, full)
    with problem("unwritable") as caught:
        write_table(TABLE, tmp_path / "table.xlsx")
    assert caught.value.values == {"path": tempfile.gettempdir(), "why": "No space left on device"}
    assert not list(tmp_path.iterdir())
