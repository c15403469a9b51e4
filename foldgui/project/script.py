"""Copy as Python: a short script on the public interface that gives a panel's numbers again."""

from pathlib import Path
from typing import Any

from foldgui.analyses import WITHOUT_DATA
from foldgui.base.problem import Problem
from foldgui.data.options import ImportOptions
from foldgui.project.work import Work


def script(work: Work, name: str, project: Path | None = None, *, on_data: bool | None = None) -> str:
    """`project` is a saved file that holds the data as they are now; data that were painted or pasted need one.

    Every value goes through `repr`, so that no name in a user's file can become code.
    """
    analysis, lines = work.analysis(name), ["import foldgui as fg", ""]
    on_data = name not in WITHOUT_DATA if on_data is None else on_data
    if on_data and work.recipe:
        lines.append(f"data = {_load(*work.recipe[0][1])}")
        for step, arguments in work.recipe[1:]:
            given = _load(*arguments) if step == "with_test" else ", ".join(map(repr, arguments))
            lines.append(f"data = data.{step}({given})")
    elif on_data and project:
        lines.append(f"data = {_load(str(project), {})}")
    elif on_data:
        raise Problem("save_first", "These data are in no file yet. Save the project, and the script will load it.")
    settings = ", ".join(f"{key}={value!r}" for key, value in analysis.changed().items())
    lines.append(f"result = fg.{type(analysis).__name__}({settings}).run({'data' if on_data else ''})")
    return "\n".join([*lines, "print(result.finding())", "print(result.summary())", ""])


def _load(source: str, options: dict[str, Any]) -> str:
    known = {key: value for key, value in options.items() if key in ImportOptions().values()}
    return f"fg.load({', '.join([repr(source), *(f'{key}={value!r}' for key, value in known.items())])})"
