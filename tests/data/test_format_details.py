"""What each format's own documents allow is read."""

import datetime
import io
import struct

import numpy as np
import polars as pl
import pyreadstat
import pytest
from helpers import notes, problem
from PIL import Image
from scipy.io import savemat

import foldgui as fg
from foldgui.data import limits, memory

X = np.random.default_rng(0).uniform(size=(12, 2)).round(3)
WORDS = ["cat", "horse"] * 6


def matrix(data):
    return np.array([column.values for column in data.features]).T


def words(column):
    return column.labels(np.arange(len(column.values))).tolist()


@pytest.mark.parametrize(
    ("first", "classes", "row"),
    [
        ("a integer", "{cat,horse}", "{a},{b},{c}"),
        ("a INTEGER [0,9]", "{cat, horse}", "{a},{b},{c}"),
        ("a real % cm", "{cat,horse} % it's a pet", "{a},{b},{c} % seen, twice"),
        ("a\tnumeric", "{cat horse}", "{a}\t{b}\t{c}"),
        ("'a' real", "{'cat','horse'}", "{a} {b} '{c}'"),
        ("a real", "{cat,horse}", "{a},{b},{c},"),
        ("a real", "{cat,horse}", "{a},{b},{c},{{2}}"),
        ("a real", "{cat,horse}", "{{0 {a}, 1\t{b}, 2 {c}}}, {{2}}"),
    ],
)
def test_arff_as_weka_reads_it(first, classes, row):
    head = f"@relation pets % some\n@attribute {first}\n@attribute\tb real\n@attribute c {classes}\n@data\n"
    data = fg.load((head + "\n".join(row.format(a=a, b=b, c=c) for (a, b), c in zip(X, WORDS))).encode())
    np.testing.assert_array_equal(matrix(data), X)
    assert (words(data.target), notes(data)) == (WORDS, ["weights"] if "{{2}}" in row else [])


def test_arff_keeps_what_is_quoted():
    data = fg.load(
        b"@relation r\n@attribute a real\n@attribute c {'5% off, or so',b}\n@data\n1.5\t'5% off, or so'\n2,b"
    )
    assert words(data.target) == ["5% off, or so", "b"]


def test_a_relational_arff_is_not_damaged():
    with problem("unsupported"):
        fg.load(b"@relation r\n@attribute bag relational\n@attribute a real\n@end bag\n@data\n'1\\n2'\n")


@pytest.mark.parametrize("first", [b"8.9e-01 1:0.5 2:1\n", b"1\r\n", b"\n# none\n-1 \n"])
def test_libsvm_is_known_whatever_its_first_row(first):
    assert matrix(fg.load(first + b"0 1:0.25 2:3\n1 2:4\n"))[1:].tolist() == [[0.25, 3], [0, 4]]


def test_windows_big5():
    content = ("身高,體重,地區\n" + "1.5,2.5,恒春\n2.5,3.5,裏港\n" * 5).encode("cp950")
    assert fg.load(content).column("地區").levels == ("恒春", "裏港")


def test_orange_flags_in_one_header_row():
    rows = "".join(f"n{index}\t{index % 2}\t{a}\t{b}\t{a + b}\n" for index, (a, b) in enumerate(X))
    data = fg.load(f"mS#name\tcD#kind\tC#a\ti#b\tz\n{rows}".encode())
    assert (data.target.name, data.target.levels) == ("kind", ("0", "1"))
    assert [column.name for column in data.features] == ["a", "z"]
    assert fg.load(f"S#1\tS#2\tS#3\tS#4\tS#5\n{rows}".encode()).has("S#3")


def matlab(variables, **options):
    savemat(out := io.BytesIO(), variables, **options)
    return out.getvalue()


def element(kind, body):
    return struct.pack("<II", kind, len(body)) + body + bytes(-len(body) % 8)


def with_table(content):
    """As MATLAB saves a table: an opaque variable, and a long nameless one with its insides."""

    def array(kind, *fields):
        return element(14, element(6, struct.pack("<II", kind, 0)) + b"".join(fields))

    def numbers(count):
        return array(9, element(5, struct.pack("<ii", 1, count)), element(1, b""), element(2, bytes(count)))

    table = array(17, element(1, b"results"), element(1, b"MCOS"), element(1, b"table"), numbers(6))
    return content[:128] + table + content[128:] + numbers(1000)


CELLS = np.array(WORDS, object)[:, None]
MATLAB = {
    "cells": matlab({"x": X, "pet": CELLS}, do_compression=True),
    "characters": matlab({"x": X, "pet": WORDS, "title": "twelve signs"}),
    "struct": matlab({"data": {"x": X, "inner": {"y": CELLS}, "note": "text"}}),
    "version 4": matlab({"x": X, "pet": np.array([word.ljust(5) for word in WORDS])}, format="4"),
    "row names": matlab({"x": X, "names": np.array(list("abcdefghijkl"), object), "pet": CELLS}),
    "beside a table": with_table(matlab({"x": X, "pet": CELLS})),
}


@pytest.mark.parametrize("name", MATLAB)
def test_a_matlab_matrix_keeps_its_labels(name):
    data = fg.load(MATLAB[name])
    np.testing.assert_array_equal(matrix(data), X)
    assert (words(data.target), notes(data)) == (WORDS, ["matlab_objects"] if name == "beside a table" else [])


def test_a_matlab_table_alone_is_named():
    with problem("matlab_objects") as caught:
        fg.load(with_table(matlab({})))
    assert "results" in str(caught.value)


def test_a_struct_is_measured_before_it_is_unpacked(monkeypatch):
    content = matlab({"data": {"x": X, "zeros": {"z": np.zeros(10**6)}}}, do_compression=True)
    monkeypatch.setattr(limits, "SMALL_NEED", 0)
    monkeypatch.setattr(memory, "free_bytes", lambda: 1_000_000)
    monkeypatch.setattr("scipy.io.loadmat", lambda *_, **__: pytest.fail("it was unpacked"))
    with problem("no_memory"):
        fg.load(content)


def test_words_for_the_columns_name_them_and_labels_for_them_ask_to_turn():
    assert fg.load(matlab({"x": X, "names": np.array(["mass", "width"], object)})).has("width")
    assert [question.name for question in fg.load(matlab({"x": X.T, "y": CELLS})).questions] == ["ask_turned"]


@pytest.mark.parametrize("shape", [(12, 5, 7), (12, 5, 5), (12, 5, 7, 3)])
def test_matlab_counts_pictures_along_the_last_axis(shape):
    images = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    np.testing.assert_array_equal(fg.load(matlab({"x": np.moveaxis(images, 0, -1)})).images, images)
    np.testing.assert_array_equal(fg.load(matlab({"x": images, "y": CELLS})).images, images)


def test_pickled_labels_are_left_with_a_word():
    np.savez(out := io.BytesIO(), x=X, pets=CELLS)
    data = fg.load(out.getvalue())
    np.testing.assert_array_equal(matrix(data), X)
    assert notes(data) == ["pickled"]


def spss(folder, columns, **details):
    pyreadstat.write_sav(pl.DataFrame(columns), folder / "made.sav", **details)
    return (folder / "made.sav").read_bytes()


def coded(text):
    return dict(enumerate(text.split(","), 1))


def test_spss_scales_are_numbers_and_names_are_categories(tmp_path):
    labels = {
        "often": coded("never,rarely,sometimes,always,Don't know"),
        "满意度": coded("非常不满意,不满意,一般,满意,非常满意"),
        **dict.fromkeys(("q1", "q2", "q3"), coded("nie,selten,manchmal,oft,immer")),
        **dict.fromkeys(("father", "mother"), coded("farmer,clerk,nurse,smith,cook")),
    }
    codes = [1.0, 2, 3, 4, 5] * 3
    columns = dict.fromkeys(labels, np.array(codes))
    data = fg.load(spss(tmp_path, columns, variable_value_labels=labels, variable_measure={"often": "nominal"}))
    assert [column.kind for column in data.columns] == ["number"] * 5 + ["category"] * 2
    assert (data.column("often").gaps.sum(), notes(data)) == (3, ["non_answers"])


def test_spss_dates_may_start_late(tmp_path):
    dates = [None] * 150 + [datetime.date(2024, 5, 1)]
    assert fg.load(spss(tmp_path, {"x": np.arange(151) / 7, "day": dates})).column("day").levels == ("2024-05-01",)


def test_spss_obeys_the_encoding(tmp_path):
    content = spss(tmp_path, {"x": X[:, 0], "pet": WORDS}).replace(b"horse", "小马 ".encode("gbk"))
    with problem("wrong_encoding"):
        fg.load(content)
    assert fg.load(content, encoding="gb18030").column("pet").levels == ("cat", "小马")


@pytest.mark.parametrize(("dtype", "top"), [(np.uint16, 4095), (">u2", 4095), (np.int32, 255), (np.float32, 0.5)])
def test_deep_pictures_share_the_folders_range(dtype, top, tmp_path):
    for name, brightest in (("dim", top / 5), ("full", top)):
        Image.fromarray(np.array([[0, brightest]], dtype)).save(tmp_path / f"{name}.tif")
    data = fg.load(tmp_path)
    assert (data.images.tolist(), notes(data)) == ([[[0, 51]], [[0, 255]]], ["deep_images"])


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
def test_pictures_are_turned_upright_before_they_are_measured(suffix, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("L", (40, 30)).save(tmp_path / f"side.{suffix}", exif=exif)
    data = fg.load(tmp_path)
    assert (data.image_shape, notes(data)) == ((40, 30), [])


def test_what_a_folder_holds_beside_its_pictures_is_named(tmp_path):
    (tmp_path / "a" / "deeper").mkdir(parents=True)
    Image.new("L", (4, 4)).save(tmp_path / "a" / "0.tif", save_all=True, append_images=[Image.new("L", (4, 4))])
    for name in ("1.heic", "Thumbs.db", ".DS_Store"):
        (tmp_path / "a" / name).touch()
    data = fg.load(tmp_path)
    assert (notes(data), data.notes[0].values["names"]) == (["skipped_files", "frames"], "a/1.heic, a/deeper")
