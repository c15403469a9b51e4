"""What cannot fit in memory is refused before it is read."""

import gzip
import io
import struct
import subprocess
import sys
import tracemalloc

import numpy as np
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from helpers import ROOT, problem
from PIL import Image
from scipy.io import savemat

import foldgui as fg
from foldgui.data import limits, memory

X = np.random.default_rng(0).normal(size=(20_000, 10)).round(4)
ROWS = pl.DataFrame(X).write_csv(include_header=False)


def write_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(X[:2000]):
            sheet.write_row(index, 0, row)


def write_pictures(path):
    path.mkdir()
    for index in range(40):
        Image.new("RGB", (64, 64), (index, 0, 0)).save(path / f"{index}.png")


ATTRIBUTES = "".join(f"@attribute a{index} real\n" for index in range(10))
WRITERS = {
    "bulk.csv": lambda path: path.write_text(ROWS),
    "odd.csv": lambda path: path.write_text(ROWS.replace(",", "，"), "utf-8"),
    "packed.csv.gz": lambda path: path.write_bytes(gzip.compress(ROWS.encode())),
    "utf16.csv": lambda path: path.write_text(ROWS, "utf-16"),
    "book.xlsx": write_xlsx,
    "weka.arff": lambda path: path.write_text(f"@relation r\n{ATTRIBUTES}@data\n{ROWS}"),
    "sparse.svm": lambda path: path.write_text("1 1:0.5 1000:2\n" * 500),
    "survey.sav": lambda path: pyreadstat.write_sav(pl.DataFrame(X), path),
    "matrix.mat": lambda path: savemat(path, {"x": X}),
    "array.npy": lambda path: np.save(path, X),
    "arrays.npz": lambda path: np.savez_compressed(path, x=X),
    "images.idx": lambda path: path.write_bytes(struct.pack(">4I", 0x803, 2000, 28, 28) + bytes(2000 * 784)),
    "pictures": write_pictures,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_reader_refuses_what_cannot_fit_and_reads_what_can(name, tmp_path, monkeypatch):
    WRITERS[name](tmp_path / name)
    monkeypatch.setattr(limits, "SMALL_NEED", 0)
    monkeypatch.setattr(memory, "free_bytes", lambda: 1_000_000)
    with problem("no_memory") as caught:
        fg.load(tmp_path / name)
    assert caught.value.values["free"] == 1
    assert caught.value.values["needed"] > 1
    monkeypatch.setattr(memory, "free_bytes", lambda: 30_000_000)
    assert len(fg.load(tmp_path / name)) >= 40


def test_a_small_file_does_not_ask_the_system(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: pytest.fail("it asked"))
    assert len(fg.load(b"a,b\n1.5,2\n2.5,3\n")) == 2


def test_the_tightest_control_group_counts(tmp_path, monkeypatch):
    for group, limit in (("lab", "5000"), ("lab/student", "max")):
        (tmp_path / group).mkdir()
        (tmp_path / group / "memory.max").write_text(f"{limit}\n")
        (tmp_path / group / "memory.stat").write_text("anon 1200\nfile 3000\n")
    (tmp_path / "own").write_text("0::/lab/student\n")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_GROUP", tmp_path / "own")
    assert memory.free_bytes() == 3800


def test_one_long_text_does_not_lend_its_size_to_every_row():
    content = io.BytesIO()
    content.write(b"@relation r\n@attribute a real\n@attribute note string\n@data\n")
    content.write(b"1.5," + b"x" * 10_000 + b"\n" + b"2.5,y\n" * 2000)
    fg.load(b"@relation r\n@attribute a real\n@data\n1.5\n")  # imports are not counted
    tracemalloc.start()
    try:
        data = fg.load(content.getvalue())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert data.column("note").levels == ("x" * 10_000, "y")
    assert peak < 20_000_000


UNDER_A_CAP = """
import resource, sys
import psutil
import foldgui as fg
from foldgui.base.threads import CORES

cap = psutil.Process().memory_info().vms + (int(sys.argv[2]) + 56 * CORES) * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    print(len(fg.load(sys.argv[1])))
except fg.Problem as refusal:
    print(refusal.name)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
@pytest.mark.parametrize(
    ("rows", "megabytes", "outcome"),
    [(4_000_000, 900, "no_memory"), (400_000, 900, "400000"), (10_000, 200, "10000")],
    ids=["too much", "fits", "no room for polars"],
)
def test_a_cap_on_the_process_never_aborts_it(rows, megabytes, outcome, tmp_path):
    (tmp_path / "digits.csv").write_bytes((b"1,2," * 14 + b"3,4\n") * rows)
    command = [sys.executable, "-c", UNDER_A_CAP, tmp_path / "digits.csv", str(megabytes)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout.strip()) == (0, outcome), done.stderr
