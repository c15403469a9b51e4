"""Roles come from evidence, and a guess that is not sure is put as a question."""

import numpy as np
import pytest
from calibration.tables import as_file
from helpers import notes, outside

import foldgui as fg
from foldgui.data.describe import describe

N = 60


def drawn(header, seed=0):
    """A table from a header such as "id:count age:amount"."""
    rng = np.random.default_rng(seed)
    draws = {
        "amount": lambda: rng.normal(50, 10, N).round(2),
        "whole": lambda: rng.integers(100, 900, N),
        "count": lambda: np.arange(1, N + 1),
        "bit": lambda: rng.permutation(N) % 2,
        "code": lambda: rng.permutation(N) % 3 + 1,
        "likert": lambda: rng.permutation(N) % 5 + 1,
        "months": lambda: rng.choice([11, 12], N),
        "word": lambda: rng.choice([f"w{rng.integers(99)}{end}" for end in "abc"], N),
        "yes": lambda: rng.choice(["yes", "no"], N),
        "year": lambda: rng.integers(2015, 2021, N),
        "subject": lambda: [f"A{row // 3}" for row in range(N)],
    }
    return as_file({name.replace("~", " "): draws[kind]() for name, kind in (one.split(":") for one in header.split())})


def names(columns):
    return " ".join(column.name for column in columns)


def answered(data, index):
    reply = data.questions[0].replies[index]
    return getattr(data, reply.edit)(*reply.arguments)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("header", "target", "features"),
    [
        ("GuestId:count Churned:bit tenure:amount spend:amount plan:word", "Churned", "tenure spend"),
        ("Id:count plot:amount rooms:amount heating:word AskingPrice:whole", "AskingPrice", "plot rooms"),
        ("Targets:bit a:amount b:amount site:word", "Targets", "a b"),
        ("Protein:amount nm900:amount nm902:amount nm904:amount", "Protein", "nm900 nm902 nm904"),
        ("BREED:bit height:amount girth:amount", "BREED", "height girth"),
        ("CLIENT_ID:count balance:amount spend:amount months:months", None, "balance spend months"),
        ("产妇代码:subject 甲:amount 乙:amount 是否患病:yes", "是否患病", "甲 乙"),
        ("Idx:count Year:year Batch:code Assessor:code sweet:amount sour:amount Group:word", "Group", "sweet sour"),
        ("class~size:whole body~mass~index:whole runs:whole", None, "class size body mass index runs"),
        ("tea:likert coffee:likert juice:likert milk:likert", None, "tea coffee juice milk"),
        ("age:amount diet:word smokes:yes outcome:yes", "outcome", "age diet smokes"),
        ("Year:year rainfall:amount", None, "Year rainfall"),
        (
            "Progress:whole Duration~(in~seconds):whole Finished:bit LocationLatitude:amount Q1:likert Q2:likert",
            None,
            "Q1 Q2",
        ),
        ("duration:whole latitude:amount longitude:amount", None, "duration latitude longitude"),
    ],
)
def test_a_clear_file_gets_its_roles_and_no_question(header, target, features, seed):
    data = drawn(header, seed)
    assert (data.target and data.target.name, names(data.features)) == (target, features)
    assert describe(data)["questions"] == []


def test_an_unclear_target_is_asked_about_beside_every_score():
    data = drawn("length:amount habitat:word width:amount diet:word mass:amount")
    (question,) = describe(data)["questions"]
    assert (question["name"], question["answers"]) == ("ask_target", ["diet", "habitat", "mass", "None"])
    doubtful = drawn("length:amount habitat:word width:amount")
    assert doubtful.target.name == "habitat"
    assert "ask_target" in notes(fg.KnnSweep().run(doubtful))
    for index, target in ((0, "habitat"), (-1, None)):
        settled = answered(doubtful, index)
        assert (settled.target and settled.target.name, settled.questions) == (target, ())


def test_a_wrong_guess_of_numbers_goes_back_among_the_features():
    data = drawn("smoker:bit a:amount b:amount treated:bit")
    assert (data.target.name, len(data.questions)) == ("treated", 1)
    for settled in (data.with_role(["smoker"], "target"), fg.load(data.source.origin, target="smoker")):
        assert (names(settled.features), settled.questions) == ("a b treated", ())


def test_the_outside_files_hardly_ask():
    paths = [path for path in outside("").glob("*/*") if path.suffix != ".json"]
    assert len(paths) > 30
    assert len([path.name for path in paths if describe(fg.load(path))["questions"]]) <= 3


def test_rows_that_wait_for_a_class_are_none():
    data = as_file({"m": np.random.default_rng(0).normal(size=(20, 2)), "组别": [1, 2] * 8 + ["待判"] * 4})
    assert (data.target.levels, data.target.gaps.sum()) == (("1", "2"), 4)
    assert "placeholder_class" in notes(data)


@pytest.mark.parametrize(("others", "n_gaps"), [(["EU", "AS"], 0), (["CA", "TX"], 10), (["low", "high"], 10)])
def test_na_is_a_region_beside_other_regions(others, n_gaps):
    data = as_file({"m": np.random.default_rng(0).normal(size=(30, 2)), "class": ["NA", *others] * 10})
    assert data.target.gaps.sum() == n_gaps


@pytest.mark.parametrize("code", [9999, -999, 99])
def test_a_code_far_from_the_other_values_is_asked_about(code):
    x = np.random.default_rng(0).normal(10, 2, (40, 2)).round(1)
    x[[3, 9], 0] = code
    data = as_file({"m": x})
    assert str(data.questions[0]) == f"Does {code} mean “missing” in m1?"
    yes, no = answered(data, 0), answered(data, 1)
    assert (yes.column("m1").gaps.sum(), no.column("m1").gaps.sum()) == (2, 0)
    assert yes.questions == no.questions == ()


def test_99_among_percentages_is_a_value():
    assert as_file({"m": np.arange(20.0, 100).reshape(40, 2)}).questions == ()


@pytest.mark.parametrize("typed", ["Clean", "clean.", "ｃｌｅａｎ"])
def test_a_misspelt_class_is_asked_about(typed):
    data = as_file({"m": np.random.default_rng(0).normal(size=(20, 2)), "class": ["clean", "dirty"] * 9 + [typed] * 2})
    assert answered(data, 0).target.levels == ("clean", "dirty")
    assert answered(data, 0).questions == answered(data, 1).questions == ()


def test_genotypes_are_not_misspelt():
    assert as_file({"m": np.arange(60.5, 120).reshape(30, 2), "class": ["AA", "Aa", "aa"] * 10}).questions == ()


def test_blanks_in_one_whole_class_may_mean_absent():
    rng = np.random.default_rng(0)
    marker = rng.uniform(400, 900, 10).round(1)
    data = as_file({"Class": ["a"] * 10 + ["b"] * 10, "m": rng.normal(size=(20, 2)), "marker": [*[""] * 10, *marker]})
    assert data.questions[0].name == "ask_blanks"
    for index, fill in enumerate([marker.min() / 2, 0, marker.mean()]):
        settled = answered(data, index)
        assert fg.Pca(scale="none").run(settled).space.x[0, 2] == pytest.approx(fill)
        assert settled.questions == ()
    assert fg.Svm().run(answered(data, 1)).performance.value > 0.9
    logged = answered(data, 1).with_log(["marker"])
    assert fg.Pca(scale="none").run(logged).space.x[0, 2] == pytest.approx(np.log10(marker.min() / 2))


def test_unused_columns_are_counted_and_one_reply_uses_all_that_give_nothing_away():
    data = drawn("a:amount b:amount diet:word smokes:yes class:code")
    data = data.with_added("spelt", np.arange(N), data.target.values, "category")
    note = next(note for note in fg.Svm().run(data).notes if note.name == "unused_columns")
    assert str(note) == "3 columns not used: diet, smokes, spelt."
    (reply,) = note.replies
    assert names(getattr(data, reply.edit)(*reply.arguments).features) == "a b diet smokes"


def test_names_in_single_quotes_and_unquoted_phrases_are_read():
    assert names(fg.load(b"'a','b'\n1.5,2\n3,4.5\n").columns) == "a b"
    arff = b"@relation r\n@attribute a numeric\n@attribute c {Ill Defined,Skin}\n@data\n1,Ill Defined\n2, Skin\n"
    assert fg.load(arff).target.labels(np.arange(2)).tolist() == ["Ill Defined", "Skin"]
