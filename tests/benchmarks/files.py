"""Every reader and writer, on a table and on ten times its rows, beside the plain call of the library underneath.

python tests/benchmarks/files.py [WORD ...]
"""

import gzip
import sys
import tempfile
from functools import partial
from pathlib import Path

import arff
import numpy as np
import polars as pl
import pyreadstat
import xlsxwriter
from measure import best, dataset, shown, table
from PIL import Image
from python_calamine import CalamineWorkbook
from scipy.io import loadmat, savemat
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import foldgui as fg
from foldgui.project.file import Project, save
from foldgui.project.tables import data_table, write_table
from foldgui.project.work import Work

SIZES, COLUMNS = (2000, 20_000), 30


def frame_of(x, y):
    return pl.DataFrame(x).with_columns(label=pl.Series(np.array(["甲", "乙", "丙"])[y]))


def write_xlsx(x, y, path):
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet, frame = book.add_worksheet(), frame_of(x, y)
        for place, row in enumerate([frame.columns, *frame.rows()]):
            sheet.write_row(place, 0, row)


def read_xlsx(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


def write_arff(x, y, path):
    head = "".join(f"@attribute a{place} real\n" for place in range(COLUMNS))
    rows = pl.DataFrame(x).with_columns(label=y).write_csv(include_header=False)
    path.write_text(f"@relation r\n{head}@attribute class {{0,1,2}}\n@data\n{rows}")


def pixels(x):
    return np.random.default_rng(0).integers(0, 256, (len(x), 28, 28), np.uint8)


def write_pictures(x, y, root):
    for place, (image, code) in enumerate(zip(pixels(x), y)):
        (root / str(code)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(root / str(code) / f"{place}.png")


def write_project(x, y, path):
    save(Project(Work(dataset(x, y)), np.zeros(len(x), bool)), path)


# Each: a file's name, how to write it, and the plain call that reads it.
READERS = {
    "CSV": ("t.csv", lambda x, y, path: frame_of(x, y).write_csv(path), pl.read_csv),
    "CSV, GBK with decimal commas": (
        "g.csv",
        lambda x, y, path: path.write_text(frame_of(x, y).write_csv(separator=";", decimal_comma=True), "gb18030"),
        partial(pl.read_csv, separator=";", decimal_comma=True, encoding="gb18030"),
    ),
    "CSV, gzipped": (
        "t.csv.gz",
        lambda x, y, path: path.write_bytes(gzip.compress(frame_of(x, y).write_csv().encode(), 1)),
        pl.read_csv,
    ),
    "Aligned text": ("t.txt", lambda x, y, path: np.savetxt(path, x, "%11.6f"), np.loadtxt),
    "xlsx": ("t.xlsx", write_xlsx, read_xlsx),
    "ARFF": ("t.arff", write_arff, lambda path: arff.loads(path.read_text())),
    "LIBSVM": ("t.libsvm", lambda x, y, path: dump_svmlight_file(x, y, str(path)), load_svmlight_file),
    "SPSS": (
        "t.sav",
        lambda x, y, path: pyreadstat.write_sav(frame_of(x, y), path),
        partial(pyreadstat.read_sav, output_format="dict"),
    ),
    "MATLAB": ("t.mat", lambda x, y, path: savemat(path, {"x": x, "y": y}), loadmat),
    "npz": ("t.npz", lambda x, y, path: np.savez(path, x=x, y=y), lambda path: dict(np.load(path))),
    "IDX, 28 × 28": (
        "t.idx",
        lambda x, y, path: path.write_bytes(np.array([0x803, len(x), 28, 28], ">u4").tobytes() + pixels(x).tobytes()),
        partial(np.fromfile, dtype=np.uint8, offset=16),
    ),
    "A folder of PNG, 28 × 28": (
        "pictures",
        write_pictures,
        lambda root: [np.asarray(Image.open(path)) for path in root.glob("*/*")],
    ),
    "A project": ("t.foldgui", write_project, lambda path: dict(np.load(path))),
}


def ours(x, y, path):
    write_table(data_table(dataset(x, y)), path)


WRITERS = {
    "CSV": ("w.csv", ours, READERS["CSV"][1]),
    "xlsx": ("w.xlsx", ours, write_xlsx),
    "A project": ("w.foldgui", write_project, READERS["npz"][1]),
}


def works(verb, name, rows, folder):
    x, y = table(rows, COLUMNS)
    x = x.round(6)
    if verb == "Write":
        file, write, plain = WRITERS[name]
        return partial(write, x, y, folder / file), partial(plain, x, y, folder / f"plain-{file}")
    file, write, plain = READERS[name]
    write(x, y, path := folder / file)
    assert len(fg.load(path)) == rows
    return partial(fg.load, path), partial(plain, path)


if __name__ == "__main__":
    print(f"| File | {' | '.join(f'{rows:,} rows' for rows in SIZES)} |\n|---|---|---|")
    for verb, name in [*(("Read", name) for name in READERS), *(("Write", name) for name in WRITERS)]:
        if not sys.argv[1:] or any(word in f"{verb} {name}" for word in sys.argv[1:]):
            cells = []
            for rows in SIZES:
                with tempfile.TemporaryDirectory() as folder:
                    cells.append(
                        " / ".join(shown(best(work, 0.5)[0]) for work in works(verb, name, rows, Path(folder)))
                    )
            print(f"| {verb}: {name} | {' | '.join(cells)} |", flush=True)
