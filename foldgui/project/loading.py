"""The one way in for files, folders, samples and projects."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import specs
from foldgui.base.text import brief, listing
from foldgui.data.dataset import Dataset
from foldgui.data.naming import respellings
from foldgui.data.options import ImportOptions
from foldgui.data.readers import read
from foldgui.data.readers.roles import with_subjects_as_ids
from foldgui.data.readers.vocabulary import is_target_name
from foldgui.data.samples import sample
from foldgui.project.file import is_project, open_project

SAMPLE = "sample:"
_LAYOUT = ("encoding", "separator", "skip_top", "header_rows")  # what a second file may share with the first


def load(
    source: str | PathLike[str] | bytes,
    target: str | None = None,
    features: Iterable[str] | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Dataset:
    """Read a file, a folder of pictures, a project's data, "sample:NAME", or the bytes of a file.

    Roles that are not given are guessed. `options` are those of `ImportOptions`. No rows are held out,
    unless the sample or project brings its own test rows.
    """
    if unknown := options.keys() - specs(ImportOptions):
        raise Problem(
            "bad_setting", "“{name}” is not one of {names}.", name=min(unknown), names=listing(specs(ImportOptions), 20)
        )
    asked = ImportOptions(**options)
    is_read = False
    if isinstance(source, str) and source.startswith(SAMPLE):
        data = sample(source.removeprefix(SAMPLE))
    elif not isinstance(source, bytes) and is_project(Path(source)):
        data = open_project(Path(source), progress).work.data
    else:
        data = read(source if isinstance(source, bytes) else Path(source), asked, progress)
        is_read = True
    data = with_given_roles(data, target, features)
    return with_subjects_as_ids(data, may_take_feature=features is None) if is_read and target else data


def with_given_roles(data: Dataset, target: str | None, features: Iterable[str] | None) -> Dataset:
    """In place of those that were guessed."""
    if features is not None:
        names = [features] if isinstance(features, str) else features
        data = data.with_features(name for name in names if name != target)
    if target is not None:
        guessed = data.target
        data = data.with_role([target], "target")
        # Numbers that were only taken for the target by their place go back among the features.
        spare = guessed and guessed.name != target and not is_target_name(guessed.name) and not data.image_shape
        if features is None and guessed and spare and data.column(guessed.name).kind == "number":
            data = data.with_role([guessed.name], "feature")
    return data


def load_like(source: str | Path, like: Dataset, progress: Progress = silent, **options: Any) -> Dataset:
    """Test or new rows, read as `like` was and under its names. If that lacks features, other layouts are tried."""
    used = like.source.used if like.source else ImportOptions()
    asked = like.source.asked if like.source else ImportOptions()
    options.setdefault("below_limit", used.below_limit)
    options.setdefault("nd_is_low", used.nd_is_low)
    if used.transpose or asked.transpose is not None:
        options.setdefault("transpose", used.transpose)
    attempts = [options]
    if layout := {name: value for name, value in asked.changed().items() if name in _LAYOUT and name not in options}:
        attempts.append(options | layout)

    failures: list[Dataset | Problem] = []
    for attempt in attempts:
        try:
            data = _named_like(_load_with_mark(source, used, progress, attempt), like)
        except Problem as problem:
            failures.append(problem)
            continue
        if all(data.has(column.name) for column in like.features):
            return data
        failures.append(data)
        if attempt is options and data.source and data.source.used.transpose is not None:
            attempts.append(options | {"transpose": not data.source.used.transpose})
    # The nearest miss, so that the refusal names only the features that are truly absent.
    tables = [failure for failure in failures if isinstance(failure, Dataset)]
    if not tables:
        raise next(failure for failure in failures if isinstance(failure, Problem))
    return max(tables, key=lambda table: sum(table.has(column.name) for column in like.features))


def _named_like(data: Dataset, like: Dataset) -> Dataset:
    names = respellings([column.name for column in like.columns], [column.name for column in data.columns])
    if not names:
        return data
    theirs, ours = next(iter(names.items()))
    note = Problem(
        "respelt",
        "Matched {n:,} {n:column|columns} by a similar name, such as “{theirs}” for “{ours}”. No unit was converted.",
        n=len(names),
        theirs=brief(theirs),
        ours=brief(ours),
    )
    columns = tuple(replace(c, name=names[c.name]) if c.name in names else c for c in data.columns)
    return replace(data, columns=columns, notes=(*data.notes, note))


def _load_with_mark(source: str | Path, used: ImportOptions, progress: Progress, options: dict[str, Any]) -> Dataset:
    """With the decimal mark of `used`, if none of the file's own cells tells."""
    data = load(source, progress=progress, **options)
    if used.decimal and data.source and data.source.used.encoding and not data.source.used.decimal:
        return load(source, progress=progress, **options | {"decimal": used.decimal})
    return data


def notes_from(data: Dataset) -> Notes:
    """What reading a second file found, under its name."""
    return tuple(Problem("second_file", "{name}: {note}", name=data.name, note=str(note)) for note in data.notes)
