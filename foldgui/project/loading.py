"""The one way in for files, folders, samples and projects."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from foldgui.base.problem import Notes, Problem
from foldgui.base.progress import Progress, silent
from foldgui.base.settings import specs
from foldgui.base.text import listing
from foldgui.data.dataset import Dataset
from foldgui.data.options import ImportOptions
from foldgui.data.readers import read
from foldgui.data.readers.roles import with_subjects_as_ids
from foldgui.data.readers.vocabulary import is_target_name
from foldgui.data.samples import sample
from foldgui.project.file import is_project, open_project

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
