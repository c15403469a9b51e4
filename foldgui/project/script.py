"""Copy as Python: a short script on the public interface that gives a panel's numbers again."""

from pathlib import Path
from typing import Any

from foldgui.base.problem import Problem
from foldgui.base.settings import Settings
from foldgui.data.dataset import Dataset
from foldgui.data.options import ImportOptions
from foldgui.project.work import Work


def script(work: Work, analysis: Settings, data: Dataset | None, project: Path | None = None) -> str:
    """`data` are the work's, perhaps with fewer features; or None for an analysis that takes none.

    `project` is a saved file that holds the data as they are now; data that were painted or pasted need one.
    Every value goes through `repr`, so that no name in a user's file can become code.
    """
    lines, on_data = ["import foldgui as fg", ""], data is not None
    if on_data and work.recipe:
        lines.append(f"data = {_load(*work.recipe[0][1])}")
        for step, arguments in work.recipe[1:]:
            given = _load(*arguments) if step == "with_test" else ", ".join(map(repr, arguments))
            lines.append(f"data = data.{step}({given})")
    elif on_data and project:
        lines.append(f"data = {_load(str(project), {})}")
    elif on_data:
        raise Problem("save_first", "These data are in no file yet. Save the project, and the script will load it.")
    if data is not None and data is not work.data:
        lines.append(f"data = data.with_features({[column.name for column in data.features]!r})")
    settings = ", ".join(f"{key}={value!r}" for key, value in analysis.changed().items())
    lines.append(f"result = fg.{type(analysis).__name__}({settings}).run({'data' if on_data else ''})")
    return "\n".join([*lines, "print(result.finding())", "print(result.summary())", ""])


def _load(source: str, options: dict[str, Any]) -> str:
    known = {key: value for key, value in options.items() if key in ImportOptions().values()}
    return f"fg.load({', '.join([repr(source), *(f'{key}={value!r}' for key, value in known.items())])})"
