"""Copy as Python: a short script on the public interface that gives a view's finding again."""

from pathlib import Path

from foldgui.base.problem import Problem
from foldgui.base.settings import Settings, specs
from foldgui.data.dataset import Dataset
from foldgui.data.options import ImportOptions
from foldgui.project.recipe import FILE_EDITS, DataEdit, Load, Recipe
from foldgui.project.work import Work


def script(work: Work, analysis: Settings, data: Dataset | None, project: Path | None = None) -> str:
    """`data` are the work's, perhaps with fewer features; or None for an analysis that takes none.

    `project` is a saved file that holds the data as they are now; data that were painted or pasted need one.
    Every value goes through `repr`, so that no name in a user's file can become code.
    """
    lines = ["import foldgui as fg", ""]
    if data is not None:
        lines += _data_lines(work.recipe, project)
        if data is not work.data:
            lines.append(f"data = data.with_features({[column.name for column in data.features]!r})")
    lines.append(f"result = {_written(analysis, work)}.run({'' if data is None else 'data'})")
    return "\n".join([*lines, "print(result.finding())", "print(result.summary())", ""])


def _written(value: object, work: Work) -> str:
    """An analysis, or the value of one of its settings."""
    if isinstance(value, Settings):
        settings = ", ".join(f"{name}={_written(each, work)}" for name, each in value.changed().items())
        return f"fg.{type(value).__name__}({settings})"
    return _call(work.new_rows.load) if work.new_rows and value is work.new_rows.data else repr(value)


def _data_lines(recipe: Recipe, project: Path | None) -> list[str]:
    if recipe.load and recipe.is_scriptable:
        return [f"data = {_call(recipe.load)}", *(f"data = data.{edit.name}({_given(edit)})" for edit in recipe.edits)]
    if project is None:
        raise Problem("save_first", "These data are in no file yet. Save the project, and the script will load it.")
    return [f"data = {_call(Load(str(project)))}"]


def _given(edit: DataEdit) -> str:
    if edit.name not in FILE_EDITS:
        return ", ".join(map(repr, edit.arguments))
    source, options, *rest = edit.arguments
    return ", ".join([_call(Load(source, options)), *(repr(value) for value in rest if value is not None)])


def _call(load: Load) -> str:
    options = [f"{name}={value!r}" for name, value in load.options.items() if name in specs(ImportOptions)]
    return f"fg.load({', '.join([repr(load.source), *options])})"
