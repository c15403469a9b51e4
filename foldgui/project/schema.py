"""A project's parts as JSON, and back. docs/projects.md has the format.

Reading trusts nothing: whatever does not fit raises one of `DAMAGE`.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from foldgui.analyses import ANALYSES
from foldgui.analyses.settings import Folding
from foldgui.base.problem import Problem
from foldgui.base.settings import specs
from foldgui.data.column import KINDS, ROLES, Column
from foldgui.data.dataset import GAP_RULES, SCALES, Dataset, Defaults
from foldgui.data.doubts import Doubt
from foldgui.data.options import ImportOptions, Source
from foldgui.data.preparation import preparations_of
from foldgui.data.relations import Grouping
from foldgui.project.lab_progress import Answer, AnswerKey, LabProgress
from foldgui.project.migrations import Json
from foldgui.project.recipe import CELL_EDITS, EDITS, FILE_EDITS, DataEdit, Load, Recipe
from foldgui.project.work import Titles, Work

DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError)
_CHECKED_EDITS = (
    *FILE_EDITS,
    *CELL_EDITS,
    "without_target",
    "with_gap_code",
    "with_class_from_names",
    "with_test_rows",
)


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def texts(values: Iterable[Any]) -> tuple[str, ...]:
    found = tuple(values)
    require(all(isinstance(value, str) for value in found))
    return found


def _text_by_name(saved: Json) -> dict[str, str]:
    texts(saved.values())
    return saved


def blocks_of(data: Dataset) -> dict[int, np.ndarray]:
    """The arrays that hold the columns, each once, by their `id`."""
    return {id(column.block): column.block for column in data.columns}


def work_as_json(work: Work) -> Json:
    # Analyses are saved with every setting, so that a later default cannot change their numbers.
    settings: dict[str, Json] = {}
    for kind in ANALYSES.values():
        values = work.analysis(kind).values()
        elsewhere = (*specs(Folding), "of")  # the shared fold, and a model that is looked into
        settings.setdefault(kind.family, {}).update({name: values[name] for name in values if name not in elsewhere})
    return {
        "data": _data_as_json(work.data),
        "recipe": {
            "load": work.recipe.load and asdict(work.recipe.load),
            "edits": [vars(edit) for edit in work.recipe.edits],
        },
        "settings": settings,
        "fold": work.fold.values(),
        "options": work.options,
        "titles": {view: titles.values() for view, titles in work.titles.items()},
        "notes": work.notes,
        "chosen_views": work.chosen_views,
        "shown": work.shown,
        "set_up_for": work.set_up_for,
    }


def work_from_json(saved: Json, arrays: Mapping[str, np.ndarray]) -> Work:
    work = Work(
        data=_data_from_json(saved["data"], arrays),
        recipe=_recipe_from_json(saved["recipe"]),
        settings={name: dict(values) for name, values in saved["settings"].items()},
        fold=Folding(**saved["fold"]),
        options={panel: dict(values) for panel, values in saved["options"].items()},
        titles={view: Titles(**values) for view, values in saved["titles"].items()},
        notes=_text_by_name(saved["notes"]),
        chosen_views=_text_by_name(saved["chosen_views"]),
        shown=texts(saved["shown"]),
        set_up_for=texts([saved["set_up_for"]])[0],
    )
    for name in ANALYSES:
        work.analysis(name)  # refuses a bad setting
    return work


def _recipe_from_json(saved: Json) -> Recipe:
    load = None
    if saved["load"] is not None:
        load = Load(texts([saved["load"]["source"]])[0], dict(saved["load"]["options"]))
    return Recipe(load, tuple(map(_edit_from_json, saved["edits"])))


def _edit_from_json(saved: Json) -> DataEdit:
    edit = DataEdit(saved["name"], tuple(saved["arguments"]), tuple(saved["memo"]))
    require(edit.name in EDITS)  # a script names it as a method
    match edit.name, edit.arguments:
        case ("with_test", (str(), dict())) | ("without_target", ()):
            pass
        case "with_annotations", (str(), dict(), None | str() | [str(), str()]):
            texts(edit.memo)
        case "with_gap_code", (list(names), str() | int() | float()):
            texts(names)
        case "with_class_from_names", () | (str() | int(),) | (str() | int(), str()):
            pass
        case "with_test_rows", (list(rows),):
            _require_rows(rows)
        case ("with_cell", (int(), str(), None | str() | int() | float())) | (
            "with_class",
            (list(), str()) | (list(), str(), str()),
        ):
            rows, _ = edit.cells
            _require_rows(rows)
            require(len(edit.memo) in (0, len(rows)))
            require(all(cell is None or isinstance(cell, str | int | float) for cell in edit.memo))
        case _:
            require(edit.name not in _CHECKED_EDITS)
    return edit


def _require_rows(rows: Iterable[Any]) -> None:
    require(all(type(row) is int and row >= 0 for row in rows))


def progress_as_json(progress: LabProgress) -> Json:
    return {
        "lab": progress.lab,
        "step": progress.step,
        "student": progress.student,
        "answers": [key._asdict() | asdict(answer) for key, answer in progress.answers.items()],
        "shelved_notes": progress.shelved_notes,
    }


def progress_from_json(saved: Json) -> LabProgress:
    answers = {}
    for item in saved["answers"]:
        key = AnswerKey(item["lab"], item["step"], item["part"])
        answer = Answer(**{name: value for name, value in item.items() if name not in AnswerKey._fields})
        texts([key.lab, answer.title, answer.question, answer.given])
        require(key.part in ("answer", "prediction"))
        require(all(type(count) is int for count in (key.step, answer.n_questions, answer.checks, answer.choice)))
        require(answer.right in (True, False, None) and answer.checked in (True, False))
        answers[key] = answer
    lab, student = texts([saved["lab"], saved["student"]])
    shelved = {name: _text_by_name(notes) for name, notes in saved["shelved_notes"].items()}
    return LabProgress(lab, int(saved["step"]), student, answers, shelved)


def _data_as_json(data: Dataset) -> Json:
    block_numbers = {key: number for number, key in enumerate(blocks_of(data))}
    columns = [
        {
            "name": column.name,
            "kind": column.kind,
            "role": column.role,
            "block": block_numbers[id(column.block)],
            "slot": column.slot,
            "levels": column.levels,
            "log_shift": column.log_shift,
        }
        for column in data.columns
    ]
    return {
        "name": data.name,
        "columns": columns,
        "image_shape": data.image_shape,
        "gap_rule": data.gap_rule,
        "preprocessing": [(step.name, step.values()) for step in data.preprocessing],
        "grouping": data.grouping._asdict(),
        "dismissed_ids": data.dismissed_ids,
        "found_columns": data.found_columns,
        "odd_rows": data.odd_rows,
        "doubted_rows": data.doubted_rows,
        "notes": [[note.name, str(note)] for note in data.notes],
        "doubts": [doubt._asdict() for doubt in data.doubts],
        "defaults": data.defaults._asdict(),
        "renamed_classes": data.renamed_classes,
        "gap_codes": data.gap_codes,
        "is_sample": data.is_sample,
        "is_painted": data.is_painted,
        "is_derived": data.is_derived,
        "omits_zeros": data.omits_zeros,
        "credit": data.credit,
        "source": data.source and _source_as_json(data.source),
    }


def _data_from_json(saved: Json, arrays: Mapping[str, np.ndarray]) -> Dataset:
    test, left_out, _ = (np.array(marks, bool) for marks in arrays["rows"].T)
    columns = tuple(_column_from_json(item, arrays, len(test)) for item in saved["columns"])
    require(len(set(texts(column.name for column in columns))) == len(columns) > 0)
    name, credit = texts([saved["name"], saved["credit"]])
    shape = tuple(map(int, saved["image_shape"])) if saved["image_shape"] else None
    require(shape is None or (min(shape) > 0 and len(shape) > 1 and shape[2:] in ((), (3,))))
    defaults = Defaults(**saved["defaults"])
    require(defaults.scale in (None, *SCALES))
    require(defaults.gamma is None or defaults.gamma > 0)
    texts(text for names in saved["renamed_classes"].values() for text in names.values())
    data = Dataset(
        name=name,
        columns=columns,
        test=test,
        left_out=left_out,
        image_shape=shape,
        preprocessing=preparations_of(saved["preprocessing"]),
        gap_rule=saved["gap_rule"],
        dismissed_ids=texts(saved["dismissed_ids"]),
        found_columns=texts(saved["found_columns"]),
        odd_rows=_rows_among(saved["odd_rows"], left_out),
        doubted_rows=_rows_among(saved["doubted_rows"], left_out),
        notes=tuple(Problem(kind, "{text}", text=text) for kind, text in map(texts, saved["notes"])),
        doubts=tuple(map(_doubt_from_json, saved["doubts"])),
        defaults=defaults,
        renamed_classes=saved["renamed_classes"],
        gap_codes={name: _numbers(codes) for name, codes in saved["gap_codes"].items()},
        is_sample=bool(saved["is_sample"]),
        is_painted=bool(saved["is_painted"]),
        is_derived=bool(saved["is_derived"]),
        omits_zeros=bool(saved["omits_zeros"]),
        credit=credit,
        source=_source_from_json(saved["source"]) if saved["source"] else None,
    )
    grouping = Grouping(**saved["grouping"])
    require(not grouping.column or data.has(grouping.column))
    require(data.gap_rule in GAP_RULES)
    return data.with_grouping(*grouping)


def _numbers(values: Iterable[Any]) -> tuple[float, ...]:
    found = tuple(values)
    require(all(type(value) in (int, float) and math.isfinite(value) for value in found))
    return tuple(map(float, found))


def _doubt_from_json(saved: Json) -> Doubt:
    doubt = Doubt(saved["kind"], texts(saved["columns"]), texts(saved["values"]))
    doubt.question()  # which fails unless it has what its kind needs
    return doubt


def _rows_among(saved: Iterable[Any], mask: np.ndarray) -> tuple[int, ...]:
    rows = tuple(saved)
    require(all(type(row) is int and row >= 0 and mask[row] for row in rows))
    return rows


def _column_from_json(saved: Json, arrays: Mapping[str, np.ndarray], n_rows: int) -> Column:
    column = Column(
        name=saved["name"],
        kind=saved["kind"],
        block=arrays[f"block{saved['block']}"],
        slot=saved["slot"],
        levels=texts(saved["levels"]),
        role=saved["role"],
        log_shift=None if saved["log_shift"] is None else float(saved["log_shift"]),
    )
    require(column.kind in KINDS and column.role in ROLES)
    require(type(column.slot) is int and column.slot >= 0 and column.values.shape == (n_rows,))
    if column.kind == "number":
        require(column.block.dtype != np.int32 and not column.levels)
    else:
        require(column.block.dtype == np.int32)
        require(np.all((column.values >= -1) & (column.values < len(column.levels))))
    return column


def _source_as_json(source: Source) -> Json:
    origin = {"pasted": source.origin.decode()} if isinstance(source.origin, bytes) else {"path": str(source.origin)}
    return origin | {"asked": source.asked.values(), "used": source.used.values(), "sheets": source.sheets}


def _source_from_json(saved: Json) -> Source:
    origin = Path(saved["path"]) if "path" in saved else saved["pasted"].encode()
    return Source(origin, ImportOptions(**saved["asked"]), ImportOptions(**saved["used"]), texts(saved["sheets"]))
