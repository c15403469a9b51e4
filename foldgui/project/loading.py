"""The one way in for files, folders, samples and projects."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import specs
from foldgui.base.text import listing
from foldgui.data.dataset import Dataset
from foldgui.data.identity import same_rows
from foldgui.data.options import ImportOptions
from foldgui.data.readers import read
from foldgui.data.readers.roles import is_target_name
from foldgui.data.samples import sample
from foldgui.project.file import is_project, open_project
from foldgui.project.work import Step, Work, work_on

SAMPLE = "sample:"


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
    if isinstance(source, str) and source.startswith(SAMPLE):
        data = sample(source.removeprefix(SAMPLE))
    elif isinstance(source, bytes):
        data = read(source, asked, progress)
    elif is_project(Path(source)):
        data = open_project(Path(source), progress).work.data
    else:
        data = read(Path(source), asked, progress)
    if features is not None:
        data = data.with_features(
            name for name in ([features] if isinstance(features, str) else features) if name != target
        )
    if target is not None:
        guessed = data.target
        data = data.with_role([target], "target")
        # Numbers that were only taken for the target by their place go back among the features.
        spare = guessed and guessed.name != target and not is_target_name(guessed.name) and not data.image_shape
        if features is None and guessed and spare and data.column(guessed.name).kind == "number":
            data = data.with_role([guessed.name], "feature")
    return data


def load_like(source: str | Path, like: Dataset, progress: Progress = silent, **options: Any) -> Dataset:
    """Test or new rows, with their cells read as those of `like` were."""
    used = like.source.used if like.source else ImportOptions()
    options.setdefault("below_limit", used.below_limit)
    options.setdefault("nd_is_low", used.nd_is_low)
    data = load(source, progress=progress, **options)
    if used.decimal and data.source and data.source.used.encoding and not data.source.used.decimal:
        options["decimal"] = used.decimal  # none of its own cells tells
        return load(source, progress=progress, **options)
    return data


def notes_from(data: Dataset) -> Notes:
    """What reading a second file found, under its name."""
    return tuple(Problem("second_file", "{name}: {note}", name=data.name, note=str(note)) for note in data.notes)


def reread(work: Work, data: Dataset) -> Work:
    """The work on freshly read `data`, with its settings, and with the edits that still apply."""
    assert data.source is not None
    start, steps, notes = work_on(data, data.source.origin), (work.recipe or ())[1:], []
    fresh = _replayed(start, [step for step in steps if step[0] != "leaving_out"])
    if old := sorted({row for name, arguments in steps if name == "leaving_out" for row in arguments[0]}):
        moved = same_rows(work.data, old, fresh.data)
        steps = tuple(
            (name, [[moved[row] for row in arguments[0] if row in moved], *arguments[1:]])
            if name == "leaving_out"
            else (name, arguments)
            for name, arguments in steps
        )
        fresh = _replayed(start, steps)
        if n := sum(row not in moved for row in old if work.data.left_out[row]):
            notes.append(Problem("rows_lost", "{n:,} of the rows that were left out could not be found again.", n=n))
    if work.recipe is None and isinstance(data.source.origin, Path):
        notes.append(Problem("edits_lost", "The file was read afresh, without your edits. Undo brings them back."))
    return replace(work, data=replace(fresh.data, notes=(*notes, *fresh.data.notes)), recipe=fresh.recipe)


def _replayed(work: Work, steps: Iterable[Step]) -> Work:
    for name, arguments in steps:
        with suppress(Problem):
            if name == "with_test":
                work = work.with_test(work_on(load(arguments[0], **arguments[1]), arguments[0]))
            else:
                work = work.edited(name, *arguments)
    return work
