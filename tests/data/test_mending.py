"""Joining annotations, making classes, choosing test rows, editing cells and declaring codes for gaps."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import blobs, notes, problem

import foldgui as fg
from foldgui.data.column import number_matrix
from foldgui.data.doubts import Doubt
from foldgui.data.name_parts import part_of, parts_offered


def table(header, rows):
    return fg.load("\n".join([header, *rows, ""]).encode())


def measured(names, header="id"):
    return table(f"{header},a,b", [f"{name},{n}.5,{n * n % 7}.25" for n, name in enumerate(names)])


def cells(data, name):
    return [data.column(name).text(row) for row in range(len(data))]


NAMES = [f"{kind}_{n}" for kind in ("KO", "WT") for n in range(1, 5)]


def test_annotations_follow_the_id_and_name_the_rows_without_one():
    other = table("sample,group", [f"{name.lower()} ,{name[:2]}" for name in NAMES[:0:-1]] + ["X_1,other"])
    data = measured(NAMES).with_annotations(other)
    assert cells(data, "group") == ["", "KO", "KO", "KO", "WT", "WT", "WT", "WT"]
    assert (data.target.name, data.target.levels) == ("group", ("KO", "WT"))
    assert [column.name for column in data.columns] == ["id", "a", "b", "group"]
    assert str(data.notes[1]) == "1 row found no match: KO_1."


def test_numbers_match_texts_but_keys_that_a_table_tells_apart_stay_apart():
    other = table("code,dose", [f"{n:03},{n}.5" for n in range(8, 0, -1)])
    assert cells(measured(range(1, 9)).with_annotations(other), "dose") == [f"{n}.5" for n in range(1, 9)]
    other = table("id,dose", ["a1,1.5", "A1,2.5", "B1,3.5"])
    assert cells(measured(["A1", "a1", "b1"]).with_annotations(other), "dose") == ["2.5", "1.5", "3.5"]


def test_names_are_preferred_to_row_numbers_and_a_key_can_be_given():
    ours = table("No,name,a,b", [f"{n},{name},{n}.5,1.{n}" for n, name in enumerate(NAMES, 1)])
    other = table("No,who,dose", [f"{n},{name},{name[-1]}.5" for n, name in enumerate(NAMES[:1:-1], 1)])
    assert cells(ours.with_annotations(other), "dose")[:4] == ["", "", "3.5", "4.5"]
    assert cells(ours.with_annotations(other, "who"), "dose")[:4] == ["", "", "3.5", "4.5"]
    assert cells(ours.with_annotations(other, ("No", "No")), "dose")[:2] == ["4.5", "3.5"]
    with problem("no_such_column"):
        ours.with_annotations(other, "nothing")


def test_repeated_keys_clashes_and_no_match_are_told():
    data = measured(NAMES)
    rows = [f"{name},{n}.5,9.5,{name[:2]}" for n, name in enumerate(NAMES)]
    joined = data.with_annotations(table("id,a,b,group", [*rows, rows[0]]))
    assert notes(joined)[:4] == ["annotated", "repeated_rows", "renamed_columns", "known_columns"]
    assert (cells(joined, "b"), cells(joined, "b (2)")) == (cells(data, "b"), ["9.5"] * 8)
    assert [column.name for column in joined.features] == ["a", "b"]
    with problem("repeated_keys") as caught:
        data.with_annotations(table("id,a,b,group", [*rows, "WT_2,1.5,1.5,KO"]))
    assert "WT_2" in str(caught.value)
    with problem("no_match") as caught:
        data.with_annotations(table("id,group", [f"S{n},{'xy'[n % 2]}" for n in range(8)]))
    assert "KO_1" in str(caught.value) and "S0" in str(caught.value)
    with problem("nothing_to_join"):
        data.with_annotations(data)


def test_joining_again_after_an_id_is_mended_fills_the_gaps():
    other = table("id,group", [f"{name},{name[:2]}" for name in NAMES])
    data = measured(["K0_1", *NAMES[1:]]).with_annotations(other).with_cell(0, "id", "KO_1").with_annotations(other)
    assert cells(data, data.target.name) == ["KO"] * 4 + ["WT"] * 4
    assert "filled_columns" in notes(data) and "unmatched_rows" not in notes(data)


def test_a_target_is_not_replaced_and_a_table_of_classes_is_looked_up(sample):
    other = table("species,family", ["Adelie,x", "Gentoo,y", "Chinstrap,x"])
    data = sample("penguins").with_annotations(other)
    assert data.target.name == "species"
    assert cells(data, "family") == ["y" if name == "Gentoo" else "x" for name in cells(data, "species")]


def test_classes_are_added_to_one_column():
    data = measured(NAMES).with_class([0, 1], "z").with_class([1, 2], "y")
    assert cells(data, data.target.name) == ["z", "y", "y", "", "", "", "", ""]
    assert data.with_class([0], "y").target.levels == ("y",)
    assert data.with_class([5], "k", "second").target.name == data.target.name
    with problem("not_classes"):
        data.with_class([0], "x", "a")
    with problem("bad_setting"):
        data.with_class([0], " ")


@pytest.mark.parametrize("form", ["{k}_{n}", "{k}{n}", "{n}-{k}", "S{n}_{k}", "{k} ({n})", "{k}{n}b"])
def test_the_likeliest_part_of_the_names_is_the_class(form):
    kinds = ["KO", "野生"] * 4
    names = [form.format(k=kind, n=n) for n, kind in enumerate(kinds)]
    part = parts_offered(names)[0]
    assert [part_of(name, part) for name in names] == kinds
    assert cells(measured(names).with_class_from_names(part, "kind"), "kind") == kinds


def test_chosen_test_rows_treat_rows_set_aside_as_a_split_does():
    data = fg.Dataset.from_arrays(*blobs(0, 30, 2)).leaving_out([0]).setting_aside([1, 2]).setting_aside([3, 4], True)
    held = data.with_test_rows([0, 1, 3, 9])
    assert (np.flatnonzero(held.test).tolist(), np.flatnonzero(held.left_out).tolist()) == ([1, 3, 9], [0, 2])
    assert (held.odd_rows, held.doubted_rows) == ((2,), ())
    with problem("derived_rows"):
        replace(data, is_derived=True).with_test_rows([9])
    with problem("no_rows"):
        data.with_test_rows(np.ones(30, bool))


@pytest.mark.parametrize("kind", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("value", [7, 300, -1, 0.1, 16_777_217, 1e100, None])
def test_a_cell_holds_what_it_was_given_and_no_other_changes(kind, value):
    x = (np.arange(120).reshape(3, 40) % 100).astype(kind)
    data = fg.Dataset.from_arrays(x)
    edited = data.with_cell(1, "x20", value)
    assert edited.column("x20").text(1) == ("" if value is None else format(value, ".15g"))
    assert np.argwhere(number_matrix(edited.features) != x).tolist() == [[1, 19]]
    assert np.array_equal(number_matrix(data.features), x)
    assert edited.column("x1").block is data.column("x1").block


def test_a_pixel_changes_its_image_and_bad_values_are_refused():
    data = fg.Dataset.from_arrays(np.zeros((4, 16, 16), np.uint8))
    edited = data.with_cell(2, "pixel18", 200)
    assert (edited.images.dtype, np.argwhere(edited.images).tolist(), data.images.any()) == (np.uint8, [[2, 1, 1]], 0)
    for value in (256, 0.5, None):
        with problem("bad_pixel"):
            data.with_cell(0, "pixel1", value)
    data = measured(NAMES).with_log(["a"])
    for name, arguments in {
        "not_a_number": (0, "b", "abc"),
        "too_large": (0, "b", "inf"),
        "cannot_log": (0, "a", -1),
        "no_such_row": (8, "a", 1),
    }.items():
        with problem(name):
            data.with_cell(*arguments)


def test_a_mended_class_is_gone_and_a_new_one_takes_its_place_in_order():
    data = fg.Dataset.from_arrays(np.eye(4), ["b", "bb", "c", "c"])
    assert data.with_cell(1, "y", "b").target.levels == ("b", "c")
    edited = data.with_cell(2, "y", "a").with_cell(0, "y", "")
    assert (edited.target.levels, cells(edited, "y")) == (("a", "bb", "c"), ["", "bb", "a", "c"])


def test_codes_for_gaps_hold_for_test_rows_and_rows_to_predict():
    x, y = blobs(0, 30, 2, classes=2)
    x[0] = 9999
    labels = np.array(["p", "q"], object)[y]
    labels[1] = "unsure"
    raw = fg.Dataset.from_arrays(x, labels)
    data = raw.with_gap_code(["x1"], 9999).with_gap_code(["y"], "unsure")
    both = data.with_test(raw)
    assert [np.flatnonzero(column.gaps).tolist() for column in both.columns] == [[0, 30], [], [1, 31]]
    assert np.isnan(data.matched(np.array([[9999, 9999]])).column("x1").values[0])
    with problem("not_a_number"):
        raw.with_gap_code(["x1"], "unsure")
    small = fg.Dataset.from_arrays([[1, 99], [99, 2], [3, 4]]).with_gap_code(["x1", "x2"], 99)
    np.testing.assert_array_equal(number_matrix(small.features), [[1, np.nan], [np.nan, 2], [3, 4]])


def test_edits_settle_their_doubts_and_no_others():
    doubts = {
        "target": Doubt("target", ("y", "x1")),
        "code": Doubt("gap_code", ("x1",), ("9999",)),
        "other code": Doubt("gap_code", ("x1",), ("-1",)),
        "spellings": Doubt("spellings", ("y",), ("B", "b")),
        "blanks": Doubt("blanks", ("x1",), ("b",)),
    }
    data = replace(fg.Dataset.from_arrays(np.eye(4), ["b", "B", "c", "c"]), doubts=tuple(doubts.values()))

    def settled(edited):
        return [name for name, doubt in doubts.items() if doubt not in edited.doubts]

    for edited in (data.without_target(), data.with_role(["y"], "target"), data.with_role(["y"], "ignored")):
        assert settled(edited) == ["target"]
    assert settled(data.with_role(["x1"], "ignored")) == []
    assert settled(data.with_gap_code(["x1", "y"], 9999.0)) == ["code"]
    assert settled(data.with_renamed("y", {"B": "b"})) == settled(data.with_cell(1, "y", "b")) == ["spellings"]
    assert settled(data.with_gap_rule("zero")) == ["blanks"]


def test_without_a_target_its_numbers_are_features_again():
    numbers = fg.Dataset.from_arrays(np.eye(4), [1, 1, 2, 2]).without_target()
    words = fg.Dataset.from_arrays(np.eye(4), list("aabb")).without_target()
    assert (numbers.column("y").role, numbers.column("y").kind) == ("feature", "number")
    assert (words.column("y").role, words.target, words.without_target().target) == ("ignored", None, None)
