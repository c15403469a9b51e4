"""The .foldgui file: a zip of one JSON document and plain arrays. docs/projects.md has the format."""

import json
import math
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from foldgui.analyses import ANALYSES
from foldgui.analyses.space import Folding
from foldgui.base.files import replacing, unreadable
from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.threads import row_spans
from foldgui.data.column import KINDS, ROLES, Column
from foldgui.data.dataset import Dataset
from foldgui.data.limits import MAX_BYTES, check_bytes
from foldgui.data.options import ImportOptions, Source
from foldgui.project.work import EDITS, FOLD, Answer, Work

VERSION = 2
SUFFIX = ".foldgui"
DOCUMENT = "project.json"
_TYPES = ("uint8", "int32", "float32", "float64", "bool")


@dataclass(frozen=True, eq=False)
class Project:
    work: Work
    selection: np.ndarray  # (rows,) bool
    layout: str = ""  # of the docks, in Qt's own form


def is_project(path: Path) -> bool:
    """By its suffix, or by the name of its first member."""
    try:
        with path.open("rb") as file:
            return path.suffix.lower() == SUFFIX or file.read(42)[30:] == DOCUMENT.encode()
    except OSError:
        return False


def save(project: Project, path: Path, progress: Progress = silent) -> None:
    work, data = project.work, project.work.data
    blocks = list({id(column.block): column.block for column in data.columns}.values())
    place = {id(block): number for number, block in enumerate(blocks)}
    # Analyses are saved with every setting, so that a later default cannot change their numbers.
    settings = {
        **work.settings,
        **{name: kind(**work.settings.get(name, {})).values() for name, kind in ANALYSES.items()},
    }
    document = {
        "format": "foldgui",
        "version": VERSION,
        "data": {
            "name": data.name,
            "columns": [
                {"name": c.name, "kind": c.kind, "role": c.role, "block": place[id(c.block)], "slot": c.slot}
                | {"levels": c.levels, "log_shift": c.log_shift}
                for c in data.columns
            ],
            "image_shape": data.image_shape,
            "gap_rule": data.gap_rule,
            "notes": [[note.name, str(note)] for note in data.notes],
            "hints": dict(data.hints),
            "credit": data.credit,
            "source": data.source and _source_document(data.source),
        },
        "recipe": work.recipe,
        "settings": settings,
        "notes": work.notes,
        "shown": work.shown,
        "lab": work.lab,
        "lab_step": work.lab_step,
        "answers": {key: asdict(answer) for key, answer in work.answers.items()},
        "student": work.student,
        "layout": project.layout,
    }
    arrays = {f"block{number}": block for number, block in enumerate(blocks)}
    arrays["rows"] = np.column_stack([data.test, data.left_out, project.selection])
    total, done = sum(array.size for array in arrays.values()) or 1, 0
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, json.dumps(document))
        for name, array in arrays.items():
            # Measured floats hardly shrink, and deflating them is ten times slower than the disk.
            archive.compression = (
                zipfile.ZIP_STORED if array.dtype.kind == "f" and array.size > 10**5 else zipfile.ZIP_DEFLATED
            )
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = np.lib.format.header_data_from_array_1_0(array)
                np.lib.format.write_array_header_1_0(member, header)
                ordered = array.T if header["fortran_order"] else array
                for span in row_spans(ordered.shape, 2**20):
                    progress(done / total, None)
                    member.write(np.ascontiguousarray(ordered[span]).data.cast("B"))
                    done += ordered[span].size


def _source_document(source: Source) -> dict[str, Any]:
    origin = {"pasted": source.origin.decode()} if isinstance(source.origin, bytes) else {"path": str(source.origin)}
    return origin | {"asked": source.asked.values(), "used": source.used.values(), "sheets": source.sheets}


def open_project(path: Path, progress: Progress = silent) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            # Twice the limit on files: the same cells take more room as float64 than as text.
            check_bytes(sum(member.file_size for member in archive.infolist()) // 2)
            document = json.loads(archive.read(DOCUMENT))
            _require(document["format"] == "foldgui")
            if document["version"] > VERSION:
                raise Problem("newer_project", "This project was saved by a newer foldgui. Update foldgui to open it.")
            names, arrays = [name for name in archive.namelist() if name.endswith(".npy")], {}
            for done, name in enumerate(names):
                progress(done / len(names), None)
                arrays[name[:-4]] = _array(archive, name)
        return _project(document, arrays)
    except (FileNotFoundError, PermissionError) as error:
        raise unreadable(path, error) from None
    except Problem as problem:
        if problem.name != "bad_setting":
            raise
    except (
        OSError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
    ):
        pass
    raise Problem("damaged_project", "{name} is damaged, or is not a foldgui project.", name=path.name)


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        _require(np.lib.format.read_magic(member) == (1, 0))
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        _require(dtype.name in _TYPES and len(shape) == 2)
        _require(math.prod(shape) * dtype.itemsize <= min(archive.getinfo(name).file_size, 2 * MAX_BYTES))
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        member.read()  # reaching the end checks the CRC
    array.flags.writeable = False
    return array


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _texts(values: Any) -> tuple[str, ...]:
    _require(all(isinstance(value, str) for value in values))
    return tuple(values)


def _project(document: dict[str, Any], arrays: dict[str, np.ndarray]) -> Project:
    test, left_out, selection = (np.array(marks, bool) for marks in arrays["rows"].T)
    recipe = document["recipe"] and tuple((name, list(arguments)) for name, arguments in document["recipe"])
    _require(not recipe or (recipe[0][0] == "load" and all(name in EDITS for name, _ in recipe[1:])))
    answers = {key: Answer(**answer) for key, answer in document["answers"].items()}
    student = document["student"] if document["version"] > 1 else ""
    _texts([document["lab"], student, document["layout"], *document["notes"].values()])
    _texts([text for answer in answers.values() for text in (answer.lab, answer.question, answer.given)])
    for answer in answers.values():
        _require(set(map(type, (answer.step, answer.questions, answer.tries, answer.choice))) == {int})
        _require(answer.right in (True, False, None))
    work = Work(
        _dataset(document["data"], arrays, test, left_out),
        recipe or None,
        {group: dict(values) for group, values in document["settings"].items()},
        document["notes"],
        _texts(document["shown"]),
        document["lab"],
        int(document["lab_step"]),
        answers,
        student,
    )
    Folding(**work.settings.get(FOLD, {}))
    for name in ANALYSES:
        work.analysis(name)
    return Project(work, selection, document["layout"])


def _dataset(saved: dict[str, Any], arrays: dict[str, np.ndarray], test: np.ndarray, left_out: np.ndarray) -> Dataset:
    columns = []
    for item in saved["columns"]:
        shift = None if item["log_shift"] is None else float(item["log_shift"])
        block = arrays[f"block{item['block']}"]
        column = Column(item["name"], item["kind"], block, item["slot"], _texts(item["levels"]), item["role"], shift)
        _require(column.kind in KINDS and column.role in ROLES and type(column.slot) is int and column.slot >= 0)
        _require(column.values.shape == test.shape and (column.kind == "number") == (block.dtype != np.int32))
        if column.kind != "number":
            _require(np.all((column.values >= -1) & (column.values < len(column.levels))))
        _require(not (column.kind == "number" and column.levels))
        columns.append(column)
    _require(len(set(_texts([column.name for column in columns]))) == len(columns) > 0)
    _texts([saved["name"], saved["credit"]])
    shape, hints, source = saved["image_shape"] and tuple(map(int, saved["image_shape"])), dict(saved["hints"]), None
    _require(not shape or (min(shape) > 0 and len(shape) > 1 and shape[2:] in ((), (3,))))
    _require(hints.get("scale", "none") in ("none", "standard", "range") and hints.get("gamma", 1) > 0)
    _texts([text for names in hints.get("renamed", {}).values() for text in names.values()])
    if read := saved["source"]:
        origin = Path(read["path"]) if "path" in read else read["pasted"].encode()
        source = Source(origin, ImportOptions(**read["asked"]), ImportOptions(**read["used"]), _texts(read["sheets"]))
    notes = tuple(Problem(name, "{text}", text=text) for name, text in map(_texts, saved["notes"]))
    data = Dataset(
        saved["name"], tuple(columns), test, left_out, shape or None, "auto", notes, hints, saved["credit"], source
    )
    return data.with_gap_rule(saved["gap_rule"])
