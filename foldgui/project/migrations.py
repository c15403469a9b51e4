"""Older project formats, brought up to the present one a version at a time. docs/projects.md has the formats.

A migration takes the JSON document of one version and changes it into that of the next. It spells out every name,
and imports nothing of foldgui, so that it still means the same when the rest has changed.
"""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

# Where each view of an earlier release is now, as "panel/view". Lab files and the command line follow it too.
MOVED_VIEWS = {
    "merge/beside": "fold-merge/generated",
    "merge/residuals": "fold-merge/residuals",
    "kmeans/spaces": "folds/see",
}
MOVED_PANELS = {"merge": "fold-merge"}


def _from_1(document: Json) -> None:
    document["student"] = ""
    for answer in document["answers"].values():
        answer.setdefault("step", 0)
        answer.setdefault("questions", 0)
        answer.setdefault("tries", 0)
        answer.setdefault("choice", -1)


def _from_2(document: Json) -> None:
    _split_hints(document["data"])
    _list_all_edits(document)
    _sort_settings_by_kind(document)
    _make_options_settings(document)
    _gather_lab_progress(document)


def _split_hints(data: Json) -> None:
    hints = data.pop("hints")
    data["defaults"] = {"scale": hints.get("scale"), "gamma": hints.get("gamma")}
    data["renamed_classes"] = hints.get("renamed", {})
    data["is_sample"] = bool(data["credit"])
    data["is_painted"] = hints.get("painted", False)
    data["omits_zeros"] = hints.get("sparse", False)


def _list_all_edits(document: Json) -> None:
    steps = document["recipe"]
    if not steps:  # no script could repeat the edits, and so none was listed
        edits = [{"name": "unrecorded", "arguments": []}] if document["data"]["source"] else []
        document["recipe"] = {"load": None, "edits": edits}
        return
    (first, (source, options)), *rest = steps
    if first != "load":
        raise ValueError(first)
    edits = [{"name": name, "arguments": arguments} for name, arguments in rest]
    document["recipe"] = {"load": {"source": source, "options": options}, "edits": edits}


def _sort_settings_by_kind(document: Json) -> None:
    mixed = document["settings"]
    document["fold"] = mixed.pop("fold", {})
    document["set_up_for"] = mixed.pop("lab", {}).get("step", "").removesuffix("/")
    document.update(settings={}, options={}, titles={}, chosen_views={})
    for group, values in mixed.items():
        kind, _, name = group.rpartition(":")
        if kind == "titles":
            document["titles"][name] = values
        elif kind == "view":
            if "view" in values:
                document["chosen_views"][name] = values.pop("view")
            document["options"][name] = values
        else:
            document["settings"][name] = values
    # Each analysis was saved with a fold of its own, which the shared one overruled.
    for values in document["settings"].values():
        values.pop("fold", None)
        values.pop("fold_kind", None)


def _make_options_settings(document: Json) -> None:
    """Options on which a finding depends belong to the analyses, where scripts and labs can reach them."""
    moves = [  # the panel and its option, the family of analyses and its setting
        ("kmeans", "step", "kmeans", "step"),
        ("kmeans", "most_k", "kmeans", "most_k"),
        ("knn", "k", "knn", "k"),
        ("knn", "row", "knn", "row"),
        ("knn", "strokes", "knn", "strokes"),
        ("outliers", "share", "outliers", "share"),
        ("outliers", "row", "outliers", "row"),
        ("svm", "epoch", "gradient-svm", "epoch"),
        ("svm", "exact", "gradient-svm", "exact"),
        ("chain", "order", "chain", "order"),
        ("chain", "sample_rows", "chain", "sample_rows"),
        ("chain", "truth", "chain", "truth"),
        ("fold-merge", "loss", "fold-merge", "allowed_loss"),
        ("fold-merge", "trial", "fold-merge", "trial"),
    ]
    for panel, option, family, setting in moves:
        options = document["options"].get(panel, {})
        if option in options:
            document["settings"].setdefault(family, {})[setting] = options.pop(option)


def _gather_lab_progress(document: Json) -> None:
    answers = []
    for key, old in document.pop("answers").items():
        lab, step, part = key.split("/")
        answers.append(
            {
                "lab": lab,
                "step": int(step),
                "part": part,
                "title": old["lab"],
                "question": old["question"],
                "given": old["given"],
                "right": old["right"],
                "n_questions": old["questions"],
                "checks": old["tries"],
                "checked": old["right"] is not None,
                "choice": old["choice"],
            }
        )
    document["lab_progress"] = {
        "lab": document.pop("lab"),
        "step": document.pop("lab_step"),
        "student": document.pop("student"),
        "answers": answers,
        "shelved_notes": {},
    }


def _from_3(document: Json) -> None:
    data = document["data"]
    data.update(grouping={"how": "auto", "column": ""}, dismissed_ids=[])
    data["preprocessing"] = []
    data.update(odd_rows=[], doubted_rows=[], is_derived=False, doubts=[], gap_codes={})
    # The only categories that could be added were clusters.
    added = [edit["arguments"][0] for edit in document["recipe"]["edits"] if edit["name"] == "added_columns"]
    categories = [column["name"] for column in data["columns"] if column["kind"] == "category"]
    data["found_columns"] = [name for name in categories if any(name in names for names in added)]
    # A logarithm added 1 to a column with zeros unasked. Scripts and Reload must now ask for that.
    if shifted := [column["name"] for column in data["columns"] if column["log_shift"] == 1]:
        document["recipe"]["edits"].append({"name": "with_log", "arguments": [shifted, True, 1]})
    for edit in document["recipe"]["edits"]:
        edit["memo"] = []
    _follow_moved_views(document)


def _follow_moved_views(document: Json) -> None:
    document["shown"] = list(dict.fromkeys(MOVED_VIEWS.get(view, view) for view in document["shown"]))
    document["titles"] = {MOVED_VIEWS.get(view, view): titles for view, titles in document["titles"].items()}
    chosen = document["chosen_views"]
    for old, new in MOVED_VIEWS.items():
        panel, view = old.split("/")
        if chosen.get(panel) == view:
            del chosen[panel]
            chosen.setdefault(*new.split("/"))
    notes = document["notes"]
    for old, new in MOVED_PANELS.items():
        if text := notes.pop(old, ""):
            notes[new] = "\n\n".join(filter(None, [notes.get(new), text]))


# By the version that each one takes.
MIGRATIONS: dict[int, Callable[[Json], None]] = {1: _from_1, 2: _from_2, 3: _from_3}
VERSION = max(MIGRATIONS) + 1


def migrate(document: Json) -> None:
    """Brings the document up to `VERSION`, in place."""
    while document["version"] < VERSION:
        MIGRATIONS[document["version"]](document)
        document["version"] += 1
