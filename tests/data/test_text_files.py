import csv
import gzip
import io
import json
import random

import numpy as np
import pytest
from helpers import notes, outside, problem

import foldgui as fg
from foldgui.data import limits
from foldgui.data.describe import describe
from foldgui.data.readers import bulk, delimited

BODY = "a,1.5,10\nb,2.5,20\na,3.5,30\nb,4.5,45\n"
CLEAN = "kind,x,y2\n" + BODY


def table(text, **options):
    return fg.load(text.encode(), **options)


def values(data, name):
    return data.column(name).labels(np.arange(len(data))).tolist()


def test_files_as_people_saved_them():
    for name, expected in json.loads(outside("files/expected.json").read_text("utf-8")).items():
        found = describe(fg.load(outside(f"files/{name}")))
        column = found["columns"][expected["mean"]["index"]]
        assert (found["rows"], len(found["columns"])) == (expected["rows"], expected["n_columns"]), name
        assert (column["name"], column["mean"]) == (
            expected["mean"]["column"],
            pytest.approx(expected["mean"]["value"]),
        )
        roles = {column["name"]: column["role"] for column in found["columns"]}
        assert all(roles.get(other) != "feature" for other in [expected["label"], *expected["id_columns"]]), name


@pytest.mark.parametrize(
    "text",
    [
        "A title\n\n" + CLEAN,
        "Made by,me\nYear,2024\n\n" + CLEAN,
        "# a comment\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "Total,12,105\n",
        CLEAN + ",12,105\n",
        CLEAN + "\nSource: a book\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.rstrip(),
        "kind,x,y2\n,(mm),(g)\n" + BODY,
        "kind,x,y2\n,-,-\n" + BODY,
        "kind,x,y2\n---,---,---\n" + BODY,
        CLEAN.replace("a,3.5", "kind,x,y2\na,3.5"),
        CLEAN.replace("1.5", "１.５"),
        "\ufeff" + CLEAN,
    ],
)
def test_a_messy_file_reads_as_the_clean_one(text):
    assert describe(table(text))["columns"] == describe(table(CLEAN))["columns"]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0,435", "1,234", "2"], [0.435, 1.234, 2]),
        (["1,234.5", "1,000", "12"], [1234.5, 1000, 12]),
        (["1.234,5", "1.000", "12"], [1234.5, 1000, 12]),
        (["1 234,5", "1\u00a0000", "−12"], [1234.5, 1000, -12]),
        (["12%", "7.5 %", "0%"], [12, 7.5, 0]),
        (["$5", "($1,200.50)", "3-"], [5, -1200.5, -3]),
        (["3 kg", "4.5kg", "1e3"], [3, 4.5, 1000]),
        (["<0.01", "0.5", "0.25"], [0.005, 0.5, 0.25]),
        (["NA", "#N/A", "2.5"], [np.nan, np.nan, 2.5]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    data = table("name\tv\n" + "".join(f"r{place}\t{cell}\n" for place, cell in enumerate(cells)))
    np.testing.assert_array_equal(values(data, "v"), numbers)


def test_what_is_ambiguous_is_said_and_can_be_settled():
    text = "a\tb\n1,234\t1\n2,345\t7\n"
    assert "ambiguous_number" in notes(table(text))
    assert values(table(text, decimal="comma"), "a") == [1.234, 2.345]
    assert "header_short" in notes(table("a,b\nr1,1,2\nr2,3,4\n"))
    assert table("v,w\n3 kg,1.5\n400 g,2.5\n5 kg,1\n").column("v").kind != "number"


def test_below_limit_values_are_counted_and_open_to_change():
    text = "a,b\n<0.01,1.5\n0.5,2\n<0.02,3\n"
    assert "2 values" in str(table(text).notes[0])
    assert values(table(text, below_limit="limit"), "a") == [0.01, 0.5, 0.02]


def test_class_names_lose_stray_spaces_but_keep_their_case_unless_asked():
    text = "x,g\n" + "".join(f"{n}.5,{g}\n" for n, g in enumerate(["AA", " AA ", "Aa", "aa", "AA", "aa"]))
    assert table(text).target.levels == ("AA", "Aa", "aa")
    assert "case_twins" in notes(table(text))
    assert table(text, merge_case=True).column("g").levels == ("AA",)


def test_names_ids_and_targets_never_become_features():
    data = table(
        "id,x,x,,zip,label\n" + "".join(f"{n},{n * n}.5,{n % 4}.1,{n % 3}.2,0{n}10,{n % 2}\n" for n in range(9))
    )
    assert [column.name for column in data.features] == ["x", "x (2)", "col4"]
    assert data.target.name == "label"
    assert values(data, "zip")[1] == "0110"


def test_years_can_be_names_and_samples_can_be_columns():
    assert [c.name for c in table("place,2020,2021\nA,1.5,2\nB,3,4\nC,5,9\n").features] == ["2020", "2021"]
    turned = table("gene,s1,s2,s3\ng1,1.5,2,3\ng2,4,5,6.5\n", transpose=True)
    assert (values(turned, "gene"), values(turned, "g2")) == (["s1", "s2", "s3"], [4, 5, 6.5])


def test_a_last_row_with_gaps_is_data_and_not_a_footnote():
    assert len(table(CLEAN + "a,,\n")) == len(table(CLEAN + "c,NA,NA\n")) == 5


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gb18030", "合格产品"),
        ("big5", "身高體重類別"),
        ("cp1252", "Crème brûlée"),
        ("utf_16", "类别"),
        ("utf_8", "−é"),
    ],
)
def test_letters_that_come_only_late(encoding, words):
    text = "x,name\n" + "1.5,a\n2.5,b\n" * 30_000 + f"3.5,{words}\n"
    assert words in fg.load(text.encode(encoding)).column("name").levels


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"", "empty_file"),
        (b"a,b\n", "no_rows"),
        (bytes(range(256)) * 9, "not_a_table"),
        (b"<html><table>", "not_a_table"),
        (CLEAN.encode()[:-6], "cut_off"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut_off"),
        (CLEAN.encode() + b'"a,1,2\nb,3,4\n', "open_quote"),
        (CLEAN.replace("20", "20,7").encode(), "ragged_row"),
        (b"PK\3\4 and no more", "damaged"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, name):
    (path := tmp_path / "数据.csv").write_bytes(content)
    with problem(name):
        fg.load(path)


def test_limits(tmp_path, monkeypatch):
    with problem("no_such_file"):
        fg.load(tmp_path / "nothing.csv")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"1,2\n" * 2**22) * 200)
    for name in ("huge.csv", "bomb.gz"):
        with problem("too_large"):
            fg.load(tmp_path / name)
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    with problem("too_large"):
        table(CLEAN)


def random_file(rng, rows):
    separator = rng.choice(",;\t|")
    comma, header = rng.random() < 0.4, rng.random() < 0.8
    encoding, classes = rng.choice(
        [
            ("utf_8", ["é", "b c"]),
            ("utf_8_sig", ["a,b", 'x"y']),
            ("gb18030", ["合格", "次品"]),
            ("utf_16", ["甲", "乙"]),
        ]
    )
    numbers = np.round(np.random.default_rng(rng.randrange(999)).normal(0, 50, (rows, rng.randint(2, 6))), 2)
    numbers[1:][np.random.default_rng(0).random(numbers[1:].shape) < 0.04] = np.nan
    labels, gap, out = (
        [classes[row % 2] for row in range(rows)],
        rng.choice(["", "NA", "?", "-", "#N/A"]),
        io.StringIO(),
    )
    ending, tail = rng.choice(["\n", "\r\n"]), [""] * (rng.random() < 0.2)
    writer = csv.writer(
        out, delimiter=separator, lineterminator=ending, quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    )
    writer.writerows([["Results of the trial"], []] if rng.random() < 0.3 else [])
    writer.writerows([[*(f"v{n}" for n in range(numbers.shape[1])), "class", *tail]] if header else [])
    for row, label in zip(numbers, labels):
        writer.writerow(
            [*(gap if np.isnan(v) else f"{v:.2f}".replace(".", "," if comma else ".") for v in row), label, *tail]
        )
        out.write(ending * (rng.random() < 0.02))
    writer.writerows([["Note: made up"]] if rng.random() < 0.3 else [])
    return out.getvalue().encode(encoding), numbers, labels


@pytest.mark.parametrize("seed", range(120))
def test_random_dialects_read_back_equal(seed, monkeypatch):
    rng, large = random.Random(seed), seed % 3 == 0
    if large:
        monkeypatch.setattr(delimited, "LARGE", 0)
        monkeypatch.setattr(bulk, "PIECE", 3000)
    content, numbers, labels = random_file(rng, 400 if large else rng.randint(6, 40))
    data = fg.load(content)
    np.testing.assert_array_equal(np.array([column.values for column in data.features]).T, numbers)
    assert values(data, data.target.name) == labels


@pytest.mark.parametrize(
    "odd", ["oops,2.5,b", "<0.01,2.5,b", "# note", "x,y2,kind", " 7.5 ,2.5,b", '1.5,2.5,5" x', "1.5"]
)
def test_both_readers_agree_on_an_odd_line_deep_in_a_file(odd, monkeypatch):
    half = "1.25,2.5,a\n3.5,4.75,b\n" * 200
    text = f"x,y2,kind\n{half}{odd}\n{half}"
    small = describe(table(text))
    monkeypatch.setattr(delimited, "LARGE", 0)
    assert describe(table(text))["columns"] == small["columns"]


def test_mangled_files_give_a_table_or_a_problem():
    rng, pieces = (
        random.Random(0),
        [b",", b";", b"\n", b'"', b"\t", b" ", b"#", b"-", b"\0", b"\xff", b"1e999", b"Total", b"\r"],
    )
    tables = 0
    for _ in range(1500):
        content = bytearray(random_file(rng, rng.randint(1, 8))[0])
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 3, 30])] = rng.choice(pieces) * rng.randint(0, 2)
        try:
            tables += describe(fg.load(bytes(content), transpose=rng.random() < 0.1))["rows"] > 0
        except fg.Problem as refused:
            assert str(refused)
    assert tables > 500


def lines(pattern, count=12):
    return "".join(pattern.format(n=n, a=n * 7 % 11 + 0.5, b=n * n % 13 + 0.25) + "\n" for n in range(count))


@pytest.mark.parametrize(
    ("text", "rows", "features"),
    [
        ("sample,Pb,Cd\nS,BDL,0.5\n" + lines("S{n},{a},{b}"), 13, ["Pb", "Cd"]),
        ("姓名,语文,数学\n张三,缺考,缺考\n" + lines("生{n},{a},{b}"), 13, ["语文", "数学"]),
        ("sample,0h,24h\n" + lines("S{n},{a},{b}"), 12, ["0h", "24h"]),
        ("dose,0.1,1\n" + lines("d{n},{a},{b}"), 12, ["0.1", "1"]),
        ("0,1\n" + lines("{a},{b}"), 12, ["0", "1"]),
        ("sample,Na\n" + lines("S{n},{a}"), 12, ["Na"]),
        ("x,y\n1,1\n1,2\n2,1\n8,8\n8,9\n9,8\n", 6, ["x", "y"]),
        ("120 340\n150 360\n170 380\n110 300\n", 4, ["col1", "col2"]),
        ("身高，体重\n170，60\n165，52\n181，77\n", 3, ["身高", "体重"]),
        ("# x y\n" + lines("{a} {b}"), 12, ["x", "y"]),
        ("Measurements of my plants\nx y\n" + lines("{a} {b}"), 12, ["x", "y"]),
        ("rating,a\n" + lines("Good,{a}", 200) + lines("Average,{b}", 50), 250, ["a"]),
        ("name,a\n" + lines("n{n},{a}") + "Average,3\nMax,9\n", 12, ["a"]),
        ("name,a\n" + lines("n{n},{a}") + "Max,9\n", 13, ["a"]),
        ("dose,signal\n0,0\n1,2\n2,4\n3,6\n4,8\n10,20\n", 6, ["dose", "signal"]),
        ("a,b\n" + "1.5,2.5\nNA,NA\n\n3.5,1\n" * 20_000, 60_000, ["a", "b"]),
        ("area,volume\n" + "".join(f"{500 + 37 * n},{n * n}.5\n" for n in range(30)), 30, ["area", "volume"]),
        ("a,target,species\n" + lines("{a},0,p") + lines("{b},1,q"), 24, ["a"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_tables_that_could_be_taken_for_something_else(text, rows, features):
    data = table(text)
    assert (len(data), [column.name for column in data.features]) == (rows, features)


@pytest.mark.parametrize(
    "classes", [("+", "-"), ("<=50", ">50"), ("0", "1", "2", "3", "4", "5", "A"), ("Mild", "None")]
)
def test_class_names_that_look_like_numbers_or_gaps(classes):
    assert table("a,class\n" + "".join(lines("{a}," + name, 3) for name in classes)).target.levels == classes


def test_a_wide_table_with_quoted_names_and_western_units():
    names = [f"gene {n}" for n in range(3000)]
    assert len(table(",".join(f'"{name}"' for name in names) + "\n" + lines(",".join(["{a}"] * 3000))).features) == 3000
    assert fg.load("Temp (°C),Größe\n1.5,2\n3,4.5\n".encode("cp1252")).features[1].name == "Größe"


def test_a_guessed_target_of_whole_numbers_goes_back_to_being_numbers():
    text = "size,rent,rooms\n" + lines("{a},{b},1") + lines("{b},{a},2")
    assert table(text).target.name == "rooms"
    for data in (table(text, target="rent"), table(text, features=["size", "rooms"])):
        assert [(column.name, column.kind) for column in data.features] == [("size", "number"), ("rooms", "number")]


@pytest.mark.parametrize("mark", [",", "   "])
def test_a_short_row_deep_in_a_large_file_is_never_filled_in_silence(mark):
    rows = [[f"{n / 7:.4f}", f"{n % 13}.5", f"{n % 7}.25"] for n in range(30_000)]

    def content():
        return "".join(mark.join(row) + "\n" for row in [["a", "b", "c"], *rows]).encode()

    np.testing.assert_array_equal([c.values for c in fg.load(content()).columns], np.array(rows, float).T)
    del rows[15_000][1]
    if mark == ",":
        assert [note.name for note in fg.load(content()).notes] == ["short_rows"]
    else:
        with problem("ragged_row"):
            fg.load(content())


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("price;count", lambda n: f"49,25;{n // 21}" if n < 20_000 else "49,25;1.399"),
        ("a, b, kind", lambda n: f'{n}.5, "{n % 9}", "cat"'),
        ("zip,size", lambda n: f"{30_000 - n:05},{n % 9}.5"),
        ("ticket,size", lambda n: f"{n + (10**17 if n > 300 else 0)},{n % 9}.5"),
        ("a,kind", lambda n: "\ufeffa,kind" if n == 15_000 else f"{n}.5,{'xy'[n % 2]}"),
    ],
)
def test_what_comes_late_in_a_large_file_is_read_as_in_a_small_one(header, line, monkeypatch):
    content = "\n".join([header, *map(line, range(30_000)), ""]).encode()
    monkeypatch.setattr(delimited, "LARGE", 0)
    large = describe(fg.load(content))
    monkeypatch.setattr(delimited, "LARGE", 10**9)
    assert large == describe(fg.load(content))


def test_values_that_were_not_detected():
    content = b"lead,zinc\n4,ND\nBDL,3\n<LOD,5\n8,7\n"
    data = fg.load(content)
    np.testing.assert_array_equal([c.values for c in data.columns], [[4, 2, 2, 8], [np.nan, 3, 5, 7]])
    assert [note.name for note in data.notes] == ["undetected", "nd_as_gap"]
    assert fg.load(content, nd_is_low=True, below_limit="limit").column("zinc").values[0] == 3
