import datetime
import gzip
import struct

import numpy as np
import xlsxwriter
from helpers import notes, problem
from PIL import Image
from scipy.io import savemat

import foldgui as fg

X = np.array([[1.234, 2.0], [2.5, 4.5], [3.5, 9.0], [4.5, 1.0], [0.5, 7.0], [6.5, 3.0]])
Y = np.array([0, 1, 0, 1, 0, 1])


def matrix(data):
    return np.array([column.values for column in data.features]).T


def test_a_workbook_with_a_cover_sheet_titles_and_dates(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("Read me").write(0, 0, "About these data")
        sheet = book.add_worksheet("数据")
        sheet.write(0, 1, "A title")
        sheet.write_row(2, 1, ["when", "a", 2020, "class"])
        for row, (values, code) in enumerate(zip(X, Y), 3):
            sheet.write_row(row, 1, [datetime.date(2024, 1, row), *values, "pq"[code]])
        book.add_worksheet("Other").write_column(0, 0, ["z", 1.5, 2.5])
    data = fg.load(tmp_path / "book.xlsx")
    np.testing.assert_array_equal(matrix(data), X)
    assert [column.name for column in data.columns] == ["when", "a", "2020", "class"]
    assert (data.column("when").kind, data.source.used.sheet) == ("date", "数据")
    assert len(fg.load(tmp_path / "book.xlsx", sheet="Other")) == 2
    with problem("no_such_sheet"):
        fg.load(tmp_path / "book.xlsx", sheet="None")


def test_one_far_cell_is_refused_before_it_fills_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(1_000_000, 16_000, 1)
    with problem("too_large"):
        fg.load(tmp_path / "far.xlsx")


def test_arrays_with_their_labels(tmp_path):
    savemat(tmp_path / "a.mat", {"X": X, "y": Y[:, None]})
    np.savez(tmp_path / "a.npz", X=X, labels=Y)
    (tmp_path / "a.svm").write_text("".join(f"{y} 1:{a} 2:{b}\n" for (a, b), y in zip(X, Y)))
    rows = "".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y))
    (tmp_path / "a.arff").write_text(
        f"% hi\n@relation r\n@attribute a real\n@attribute b real\n@attribute c {{0,1}}\n@data\n{rows}"
    )
    (tmp_path / "a.tab").write_text("a\tb\tk\nc\tc\td\n\t\tclass\n" + rows.replace(",", "\t"))
    for path in tmp_path.glob("a.*"):
        data = fg.load(path)
        np.testing.assert_array_equal(matrix(data), X, path.name)
        np.testing.assert_array_equal(data.target.values, Y, path.name)


def test_pickles_are_never_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{"a": 1}]), allow_pickle=True)
    with problem("pickled"):
        fg.load(tmp_path / "a.npy")


def test_idx_finds_its_labels(tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (6, 4, 5), np.uint8)
    content = struct.pack(">4I", 0x803, *images.shape) + images.tobytes()
    (tmp_path / "t-images-idx3-ubyte").write_bytes(content)
    (tmp_path / "t-labels-idx1-ubyte.gz").write_bytes(gzip.compress(struct.pack(">2I", 0x801, 6) + bytes(Y.tolist())))
    for path in list(tmp_path.iterdir()):
        data = fg.load(path)
        np.testing.assert_array_equal(data.images, images)
        np.testing.assert_array_equal(data.target.values, Y)
    with problem("cut_off"):
        fg.load(content[:-3])


def test_a_folder_of_images(tmp_path):
    for name, size, grey in (("猫/1.png", 8, 10), ("猫/2.png", 8, 20), ("dog/1.bmp", 16, 30)):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("L", (size, size), grey).save(tmp_path / name)
    (tmp_path / "dog" / "2.png").write_text("not a picture")
    data = fg.load(tmp_path)
    assert (data.images[:, 0, 0].tolist(), data.target.levels) == ([30, 10, 20], ("dog", "猫"))
    assert notes(data) == ["broken_images", "resized"]


def test_a_csv_of_pixels_is_seen_as_images(sample):
    mnist = sample("mnist-5k")
    pixels, labels = mnist.images[:60].reshape(60, -1), mnist.target.values[:60]
    for rows in (np.column_stack([labels, pixels]), np.column_stack([pixels, labels])):
        data = fg.load("\n".join(",".join(map(str, row)) for row in rows).encode())
        assert data.images.dtype == np.uint8
        np.testing.assert_array_equal(data.images, mnist.images[:60])
        np.testing.assert_array_equal(data.target.named(data.target.values), labels)
