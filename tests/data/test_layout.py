"""Tables that are not one header over one block of rows."""

import json

import numpy as np
import pytest
from helpers import notes, outside, problem

import foldgui as fg
from foldgui.cli import main
from foldgui.data.describe import describe
from foldgui.data.readers import delimited, table
from foldgui.project.loading import load_like

X = np.random.default_rng(0).lognormal(8, 0.5, (40, 6)).round(2)  # features by samples
SAMPLES = [f"S{n}" for n in range(6)]
CLASSES = ["KO", "KO", "KO", "WT", "WT", "WT"]
NAMES = [f"m{n}" for n in range(40)]


def text(*rows, mark=","):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows).encode()


def body(left=lambda n: [f"m{n}"], right=lambda n: []):
    return [[*left(n), *row, *right(n)] for n, row in enumerate(X)]


def cells(column):
    return column.labels(np.arange(len(column.values))).tolist()


def names(columns):
    return [column.name for column in columns]


def doubts(data):
    return [doubt.kind for doubt in data.doubts]


def mass(n):
    return 100.25 + n * 37 % 41


def minutes(n):
    return 1.5 + n * 5 % 13


@pytest.fixture(params=["small", "large"], autouse=True)
def _reader(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(delimited, "LARGE", 0)
        monkeypatch.setattr(delimited, "HEAD_ROWS", 36)


LABELLED = text(["Sample", *SAMPLES], ["Label", *CLASSES], *body())
LOCI = [f"ENSG{n:011}" for n in range(40)]
PEAKS = [f"{mass(n)}/{minutes(n)}" for n in range(40)]
TURNED = {
    "class row": (LABELLED, NAMES, "Label"),
    "class row on top": (text(["Group", *CLASSES], ["Sample", *SAMPLES], *body()), NAMES, "Group"),
    "class codes": (text(["Sample", *SAMPLES], ["Label", 0, 0, 0, 1, 1, 1], *body()), NAMES, "Label"),
    "any title": (text(["", *SAMPLES], ["Diet", *CLASSES], *body()), NAMES, "Diet"),
    "under a title": (text(["Serum, 2024"], [], ["Sample", *SAMPLES], ["Label", *CLASSES], *body()), NAMES, "Label"),
    "several rows": (
        text(["Sample", *SAMPLES], ["Class", *CLASSES], ["Weight", *X[0]], ["Sex", *"FMFMFM"], *body()),
        NAMES,
        "Class",
    ),
    "bins": (
        text(["Sample", *SAMPLES], ["Label", *CLASSES], *body(lambda n: [mass(n)])),
        [str(mass(n)) for n in range(40)],
        "Label",
    ),
    "numbered genes": (
        text(["#NAME", *SAMPLES], ["#CLASS:Diet", *CLASSES], ["Time", *"123123"], *body(lambda n: [n * 37 % 41])),
        [str(n * 37 % 41) for n in range(40)],
        "#CLASS:Diet",
    ),
    "annotated": (
        text(
            ["Name", "Pathway", "logP", *SAMPLES, "Mean", "p value"],
            ["Label", "", "", *CLASSES, "", ""],
            *body(lambda n: [f"m{n}", "sugars", n % 5 + 0.5], lambda n: [X[n].mean(), 0.5]),
        ),
        NAMES,
        "Label",
    ),
    "MZmine 2": (
        text(
            ["row ID", "row m/z", "row retention time", *(f"{name} Peak area" for name in SAMPLES), ""],
            *body(lambda n: [n + 1, mass(n), minutes(n)], lambda n: [""]),
        ),
        PEAKS,
        None,
    ),
    "MZmine 3": (
        text(
            ["id", "area", "rt", "mz", *(f"datafile:{name}:{what}" for what in ("area", "rt") for name in SAMPLES)],
            *body(lambda n: [n + 1, X[n].max(), minutes(n), mass(n)], lambda n: [minutes(n)] * 6),
        ),
        PEAKS,
        None,
    ),
    "XCMS": (
        text(
            ["name", "fold", "pvalue", "mzmed", "mzmin", "rtmed", "rtmax", "npeaks", "KO", "WT", *SAMPLES, "pcgroup"],
            *body(lambda n: [n + 1, f"m{n}", 1.5, 0.25, *[mass(n)] * 2, 3000.5, 3001.5, 5, 3, 2], lambda n: [n]),
        ),
        NAMES,
        None,
    ),
    "MS-DIAL": (
        text(
            [*[""] * 6, "Class", *CLASSES, "NA", "NA"],
            [*[""] * 6, "File type", *["Sample"] * 6, "NA", "NA"],
            [*[""] * 6, "Injection order", *range(1, 7), "NA", "NA"],
            [*[""] * 6, "Batch ID", *[1] * 6, "Average", "Stdev"],
            [
                *["Alignment ID", "Average Rt(min)", "Average Mz", "Metabolite name", "Fill %", "S/N average"],
                *["MS/MS spectrum", *SAMPLES, "KO", "KO"],
            ],
            *body(
                lambda n: [n, minutes(n), mass(n), "Unknown" if n else "urea", 1, 9.5, "50.1:20 61:5"],
                lambda n: X[n, :2],
            ),
            mark="\t",
        ),
        ["urea", *PEAKS[1:]],
        "Class",
    ),
    "featureCounts": (
        text(
            ["# Program:featureCounts"],
            ["Geneid", "Chr", "Start", "End", "Strand", "Length", *SAMPLES],
            *body(lambda n: [LOCI[n], 1, 1000 * n, 1000 * n + 900, "+", 901]),
            mark="\t",
        ),
        LOCI,
        None,
    ),
}


@pytest.mark.parametrize("kind", TURNED)
def test_samples_plainly_in_columns_are_turned(kind):
    content, features, target = TURNED[kind]
    data = fg.load(content)
    assert names(data.features) == features
    np.testing.assert_array_equal([column.values for column in data.features], X)
    assert [cells(column) for column in data.ids] == [SAMPLES]
    assert (data.target and data.target.name) == target
    assert "turned" in notes(data)
    assert "turned" not in doubts(data)
    assert data.source.used.transpose
    asked = fg.load(content, transpose=True)
    assert describe(asked)["columns"] == describe(data)["columns"]
    assert "turned" not in notes(asked)


def test_it_can_be_turned_back_and_says_what_was_set_aside():
    content = TURNED["XCMS"][0]
    assert "mzmed" in str(next(note for note in fg.load(content).notes if note.name == "set_aside"))
    upright = fg.load(content, transpose=False)
    assert (len(upright), "turned" in doubts(upright)) == (40, False)


def test_the_outside_metabolites_are_turned():
    data = fg.load(outside("jobs/metabolites.csv"))
    assert (len(data), len(data.features), data.target.name) == (86, 152, "Class")


SYMBOLS = [
    f"{first}{second}P{n % 3 or ''}" for n, (first, second) in enumerate((a, b) for a in "ABCDE" for b in "FGHIKLMN")
]
WAVES = [str(400 + 2 * n) for n in range(40)]


@pytest.mark.parametrize(
    ("content", "features"),
    [
        (text(["gene", *SAMPLES], *body()), NAMES),
        (text(SAMPLES, *body(lambda n: [LOCI[n]])), LOCI),
        (text(["", *SAMPLES], *body(lambda n: [SYMBOLS[n]])), SYMBOLS),
        (
            text(["Gene ID", "Description", "Length", *SAMPLES], *body(lambda n: [f"m{n}", f"does {n}", 2900 + n])),
            NAMES,
        ),
        (text(["Wavelength (nm)", *SAMPLES], *body(lambda n: [WAVES[n]])), WAVES),
        (text(*body(lambda n: [WAVES[n]])), WAVES),
        (text(["Label", *CLASSES], *body()), NAMES),
        (text(["", *SAMPLES], ["", *CLASSES], *body()), NAMES),
    ],
    ids=["genes", "accessions", "symbols", "lengths", "spectra", "bare spectra", "only classes", "untitled classes"],
)
def test_what_may_be_turned_stands_and_asks(content, features):
    data = fg.load(content)
    assert len(data) >= 40
    assert "turned" in doubts(data)
    assert "turned" not in doubts(fg.load(content, transpose=False))
    turned = fg.load(content, transpose=True)
    assert "turned" not in doubts(turned)
    assert names(turned.features) == features
    np.testing.assert_array_equal([column.values for column in turned.features], X)


@pytest.mark.parametrize(
    "top",
    [
        [["id", *SAMPLES]],
        [["id", *SAMPLES], ["unit", *["mg/kg"] * 3, *["ppm"] * 3]],
        [["id", *SAMPLES], ["type", *["int"] * 3, *["float"] * 3]],
        [["id", *SAMPLES], ["m", *["absent"] * 6]],
        [["id", *SAMPLES], ["m", *["BDL", "ND"] * 3]],
        [["site", *CLASSES], ["", *"abcabc"]],
        [["arm", *SAMPLES], ["Treatment", 1, 1, 1, 2, 2, 2]],
        [["country", *range(2001, 2007)]],
    ],
)
def test_ordinary_tables_neither_turn_nor_ask(top):
    data = fg.load(text(*top, *body()))
    assert (data.source.used.transpose, "turned" in doubts(data)) == (False, False)


def test_compounds_with_their_properties_are_samples():
    rows = ([f"c{n}", mass(n), minutes(n), n % 4 / 8 + 0.1, X[n, 0], n % 3 + 1] for n in range(40))
    data = fg.load(text(["compound", "MW", "RT", "logP", "volume", "rings"], *rows))
    assert (data.source.used.transpose, "turned" in doubts(data)) == (False, False)


def test_a_list_of_one_sample_s_peaks_stands():
    rows = ([mass(n), minutes(n), *X[n, :3]] for n in range(40))
    data = fg.load(text(["m/z", "RT", "Area", "Height", "Intensity"], *rows))
    assert (data.source.used.transpose, "turned" in doubts(data)) == (False, False)


def test_spectra_that_each_have_their_own_axis():
    header = [name for sample in SAMPLES for name in ("Wavelength", sample)]
    scaled = X * 10.0 ** np.arange(6)
    rows = ([cell for value in row for cell in (wave, value)] for wave, row in zip(WAVES, scaled))
    data = fg.load(text(header, *rows), transpose=True)
    assert (cells(data.ids[0]), names(data.features)) == (SAMPLES, WAVES)


def test_shared_names_are_told_apart_and_rare_counts_stay_features():
    rows = [[LOCI[n], "Y_RNA" if n < 2 else f"g{n}", *X[n].round()] for n in range(39)]
    data = fg.load(
        text(["gene_id", "gene_name", *SAMPLES], *rows, [LOCI[39], "last", 0, 1, 0, 1, 1, 0]), transpose=True
    )
    assert names(data.features)[1:3] == [f"Y_RNA ({LOCI[1]})", "g2"]
    assert (data.target, data.features[-1].name) == (None, "last")


def test_limits_are_those_of_each_feature():
    data = fg.load(LABELLED + text(["Pb", "BDL", 4, 6, "NA", 8, 10], ["Cd", 1, 2, 3, 4, 5, 6.5]))
    np.testing.assert_array_equal(cells(data.column("Pb")), [2, 4, 6, np.nan, 8, 10])


def test_a_large_turned_table_is_not_read_cell_by_cell(monkeypatch):
    monkeypatch.setattr(table, "from_rows", None)
    rows = ([f"g{n}", *X[n % 40]] for n in range(8000))
    data = fg.load(text(["Sample", *SAMPLES], ["Label", *CLASSES], *rows))
    assert (len(data), len(data.features)) == (6, 8000)


def test_stacked_blocks_lose_their_repeated_headers():
    def block(title):
        return [[title, "acid", "sugar", "hue"], ["", "g/L", "g/L", 1], *([f"w{n}", *X[n, :3]] for n in range(40))]

    data = fg.load(text(*block("red"), [""] * 4, *block("white"), ["Last year", "", "", ""], *block("rosé")))
    assert (len(data), names(data.features)) == (120, ["acid", "sugar", "hue"])
    assert "repeated_header" in notes(data)
    short = fg.load(text(*block("red")[:6], [], *block("white")))
    assert len(short) == 44


@pytest.mark.parametrize("corners", [("Sample/Wavenumber", "Sample/Wavelength"), ("oil", "nm"), ("", "")])
def test_two_header_rows_of_numbers(corners):
    numbers = [9100.25, 8950.5, 8800.75, 8650.12, 8500.33, 8350.41]
    rows = ([f"oil {n}", *(row / 1e4).round(4)] for n, row in enumerate(X))
    data = fg.load(text([corners[0], *numbers], [corners[1], *(round(1e7 / v, 1) for v in numbers)], *rows))
    assert (len(data), names(data.features)) == (40, list(map(str, numbers)))


@pytest.mark.parametrize(("upper", "lower"), [("site", ""), ("site", "site"), ("", "site")])
@pytest.mark.parametrize("groups", [["Spring", "Spring", "Autumn", "Autumn"], ["Spring", "", "Autumn", ""]])
def test_groups_above_names(upper, lower, groups):
    data = fg.load(text([upper, *groups], [lower, "pH", "N", "pH", "N"], *(row[:5] for row in body())))
    assert names(data.columns) == ["site", "Spring pH", "Spring N", "Autumn pH", "Autumn N"]


@pytest.mark.parametrize("answers", [(1, 2, 5), ("Agree", "Disagree", "Neither")])
def test_the_three_header_rows_of_qualtrics(answers):
    codes = [f'"{{""ImportId"":""{code}""}}"' for code in ("startDate", "QID1", "QID2")]
    rows = (["2024-03-01", answers[n % 3], answers[n % 2]] for n in range(40))
    data = fg.load(text(["StartDate", "Q1", "Q2"], ["Start Date", "I like tea", "I like milk"], codes, *rows))
    assert (len(data), names(data.columns)) == (40, ["StartDate", "Q1", "Q2"])


@pytest.mark.parametrize("ending", ["", ";;"])
def test_lines_that_are_quoted_whole(ending):
    plain = text(['""', '"g1"', '"g2"', '"type"'], *([f"s{n}", *X[n, :2], f'"{"AB"[n % 2]}"'] for n in range(40)))
    quoted = "".join('"' + line.replace('"', '""') + f'"{ending}\r\n' for line in plain.decode().splitlines())
    assert describe(fg.load(quoted.encode()))["columns"] == describe(fg.load(plain))["columns"]
    assert len(fg.load(b'"name"\n"Li, Wei"\n"Roe, Jo"\n"Doe, Al"\n').columns) == 1


@pytest.mark.parametrize(
    "content",
    [
        text(["Sample", "N1", "N2"], *(row[:3] for row in body())),
        text(["Sample", "N1", "N2"], ["Label", "", ""], *(row[:3] for row in body()[::-1])),
        text(["Name", "m/z", "N1", "N2"], *([f"M{n} (ppm)", mass(n), *X[n, :2]] for n in range(40))),
        text(["Sample", *NAMES], ["N1", *X[:, 0]], ["N2", *X[:, 1]]),
    ],
    ids=["no classes", "blank classes", "units", "in rows"],
)
def test_a_second_file_for_a_turned_table(content, tmp_path):
    (path := tmp_path / "new.csv").write_bytes(content)
    joined = fg.load(LABELLED).with_test(load_like(path, fg.load(LABELLED)))
    np.testing.assert_array_equal([column.values[6:] for column in joined.features], X[:, :2])
    assert joined.row_name(7) == "N2"


def test_one_new_sample_in_a_column_for_a_table_in_rows(tmp_path):
    first = fg.load(text(["Sample", *NAMES], *([name, *column] for name, column in zip(SAMPLES, X.T))))
    (path := tmp_path / "new.csv").write_bytes(text(["Sample", "N1"], *(row[:2] for row in body())))
    assert [load_like(path, first).column(name).values[0] for name in NAMES] == X[:, 0].tolist()


def test_units_may_be_added_or_left_out_but_not_changed(tmp_path):
    rows = [row[:4] for row in body()]
    first = fg.load(text(["id", "Cd", "Pb (mg/L)", "400"], *rows))
    (path := tmp_path / "new.csv").write_bytes(text(["id", "Cd [mg/L]", "pb", "400.0 nm"], *rows))
    other = load_like(path, first)
    assert names(other.columns) == names(first.columns)
    assert "respelt" in notes(other)
    for header in (["Cd", "Pb (ug/L)", "400"], ["Cd (total)", "Cd (free)", "400"]):
        path.write_bytes(text(["id", *header], *rows))
        with problem("missing_columns"):
            first.with_test(load_like(path, first))


def test_the_command_line(tmp_path, capsys):
    (first := tmp_path / "a.csv").write_bytes(LABELLED)
    (second := tmp_path / "b.csv").write_bytes(text(["Sample", "N1", "N2"], *(row[:3] for row in body())))
    for flags, rows in [([], 6), (["--transpose"], 6), (["--no-transpose"], 41), (["--test", str(second)], 8)]:
        assert main(["describe", str(first), *flags]) == 0
        assert json.loads(capsys.readouterr().out)["rows"] == rows
