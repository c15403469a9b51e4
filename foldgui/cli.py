"""The `foldgui` command: the window, or one of a few jobs without it."""

import argparse
import atexit
import gc
import glob
import io
import json
import math
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from foldgui.analyses import ANALYSES
from foldgui.analyses.analysis import Analysis
from foldgui.analyses.result import Result, Table
from foldgui.base import VERSION
from foldgui.base.files import unwritable
from foldgui.base.language import LANGUAGES
from foldgui.base.problem import Problem, out_of_memory
from foldgui.base.settings import Settings, specs
from foldgui.base.text import listing, tr
from foldgui.data.dataset import GAP_RULES, Dataset
from foldgui.data.describe import describe
from foldgui.data.options import ImportOptions
from foldgui.project.destination import TABLES, destination
from foldgui.project.file import is_project, open_project
from foldgui.project.loading import load, load_like, notes_from, with_given_roles
from foldgui.project.migrations import MOVED_VIEWS
from foldgui.project.tables import write_table
from foldgui.project.work import Work

COMMANDS = ("describe", "run", "predict", "report", "marks", "self-test")
OBJECTS_BETWEEN_COLLECTIONS = 100_000  # importing numba and scipy makes about as many


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Problem("bad_command", "{why}. See {command} --help.", why=message, command=self.prog)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):  # a windowed build has None for both
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if len(words) <= 1 and not any(word in COMMANDS or word.startswith("-") for word in words):
            gc.disable()  # imports make no garbage, and the window then collects on its own thread
            from foldgui.gui.shell.app import run_window

            return run_window(words[0] if words else None)
        if argv is None:  # the process is ours, and its collections would only walk through imported modules
            gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
            atexit.register(gc.freeze)
        given = vars(_parser(words).parse_args(words))
        status = int(given.pop("command")(given))
        if sys.stdout:
            sys.stdout.flush()  # a closed pipe must show here, and not as Python shuts down
        return status
    except Problem as problem:
        _complain(problem)
        return 2
    except MemoryError:
        _complain(out_of_memory())
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130


def _complain(problem: Problem | str) -> None:
    print(" ".join(f"foldgui: {problem}".splitlines()), file=sys.stderr)


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="foldgui", description=tr("With no command, foldgui [FILE] opens the window."))
    parser.add_argument("--version", action="version", version=f"foldgui {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(group: Any, name: str, help: str | None, **defaults: Any) -> argparse.ArgumentParser:
        made = group.add_parser(
            name, help=help, description=help, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        made.set_defaults(**defaults)
        return made

    _add_data(command(commands, "describe", tr("how a file was read, as JSON"), command=_describe), optional=False)
    analyses = command(commands, "run", tr("run an analysis; its summary as JSON")).add_subparsers(required=True)
    for name in ANALYSES:
        run = command(analyses, name, None, command=_run, analysis=name)
        if name not in words:  # it need not be imported
            continue
        kind = ANALYSES[name]
        _add_settings(run, kind)
        run.add_argument("--out", type=Path, metavar="DIR", help=tr("write its tables here, as CSV"))
        run.add_argument("--view", metavar="PANEL/VIEW", help=tr("with a project, start from what this view shows"))
        _add_data(run, optional=not kind().takes_data)
    predict = command(commands, "predict", tr("predict a file's rows with a project's model"), command=_predict)
    predict.add_argument("project", type=Path, metavar="PROJECT")
    predict.add_argument("file", type=Path, metavar="FILE")
    predict.add_argument("--out", type=Path, required=True, metavar="FILE", help=tr("CSV, or xlsx"))
    if "predict" in words:
        _add_settings(predict, ANALYSES["predict"])
    report = command(commands, "report", tr("write a report for each project"), command=_report)
    report.add_argument("projects", nargs="+", type=Path, metavar="PROJECT")
    report.add_argument("--out", type=Path, required=True, metavar="DIR")
    report.add_argument("--format", choices=("html", "pdf"), default="html")
    report.add_argument("--language", choices=LANGUAGES, default="en")
    marks = command(commands, "marks", tr("write one mark sheet for many projects"), command=_marks)
    marks.add_argument("projects", nargs="+", type=Path, metavar="PROJECT", help=tr("or a folder of them"))
    marks.add_argument("--out", type=Path, required=True, metavar="FILE", help=tr("CSV, or xlsx"))
    command(commands, "self-test", tr("try every panel, reader, export and language"), command=_self_test)
    return parser


def _add_settings(parser: Any, kind: type) -> None:
    for name, spec in specs(kind).items():
        form: dict[str, Any] = (
            {"action": "store_true"} if spec.kind is bool else {"type": spec.kind, "choices": spec.choices}
        )
        if spec.kind is bool and spec.optional:  # it is guessed, so it needs a flag for each answer
            form = {"action": argparse.BooleanOptionalAction}
        default = "" if spec.default in (None, False) else f" [{spec.default}]"
        parser.add_argument(f"--{name.replace('_', '-')}", help=(tr(spec.help) + default).replace("%", "%%"), **form)


def _add_data(parser: argparse.ArgumentParser, optional: bool) -> None:
    parser.add_argument("file", nargs="?" if optional else None, help=tr("a table, a folder, a project or sample:NAME"))
    group = parser.add_argument_group(tr("Data"))
    group.add_argument("--target", metavar="COLUMN")
    group.add_argument("--features", nargs="+", metavar="COLUMN")
    group.add_argument("--gaps", choices=GAP_RULES, help=tr("what to do with rows that have gaps"))
    test = group.add_mutually_exclusive_group()
    test.add_argument("--test", metavar="FILE", help=tr("test rows, matched by column name"))
    test.add_argument("--test-share", type=float, metavar="SHARE", help=tr("hold out this share of each class"))
    _add_settings(group, ImportOptions)


def _import_options(given: dict[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in specs(ImportOptions) if name in given}


def _data(given: dict[str, Any]) -> Dataset:
    return _edited(load(given["file"], **_import_options(given)), given)


def _edited(data: Dataset, given: dict[str, Any]) -> Dataset:
    data = with_given_roles(data, given.get("target"), given.get("features"))
    if "gaps" in given:
        data = data.with_gap_rule(given["gaps"])
    if "test" in given:
        return data.with_test(load_like(given["test"], data, **_import_options(given)))
    return data.with_split(given["test_share"], given.get("seed", 0)) if "test_share" in given else data


def _print(document: dict[str, Any]) -> None:
    def finite(value: Any) -> Any:
        if isinstance(value, Settings):
            return finite(value.values())
        if isinstance(value, dict):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(finite, value))
        return None if isinstance(value, float) and not math.isfinite(value) else value

    readable = (getattr(sys.stdout, "encoding", None) or "").lower() == "utf-8"
    print(json.dumps(finite(document), indent=2, ensure_ascii=not readable))


def _folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None
    return path


def _write_tables(tables: dict[str, Table], folder: Path, inputs: list[Path]) -> None:
    """None is written if one would replace an input."""
    paths = [destination(folder / f"{name}.csv", TABLES, inputs).path for name in tables]
    _folder(folder)
    for table, path in zip(tables.values(), paths):
        write_table(table, path)


def _expanded(patterns: list[Path]) -> list[Path]:
    """No shell on Windows expands `*.foldgui`."""
    paths = []
    for pattern in patterns:
        if pattern.exists() or not {"*", "?"} & set(str(pattern)):
            paths.append(pattern)
        elif found := sorted(glob.glob(str(pattern).replace("[", "[[]"))):  # noqa: PTH207
            paths += map(Path, found)
        else:
            raise Problem("no_such_file", "No file matches {pattern}.", pattern=str(pattern))
    return paths


def _describe(given: dict[str, Any]) -> int:
    _print(describe(_data(given)))
    return 0


def _run(given: dict[str, Any]) -> int:
    kind = ANALYSES[given["analysis"]]
    flags = {name: given[name] for name in specs(kind) if name in given}
    inputs = [Path(given[name]) for name in ("file", "test") if name in given]
    if "file" in given and is_project(Path(given["file"])):
        work = open_project(Path(given["file"])).work
        inputs += work.input_files()
        if "model" in flags:
            work = work.with_settings(kind.name, {"model": flags["model"]})
        saved, table = _shown(work, given["view"], kind) if "view" in given else (work.analysis(kind), work.data)
        analysis = replace(saved, **flags)
        data = _edited(work.data if table is None else table, given) if analysis.takes_data else None
    elif "view" in given:
        raise Problem("bad_command", "--view needs a project.")
    else:
        analysis = kind(**flags)
        data = _data(given) if "file" in given else None
    result = analysis.run(data)
    if "out" in given:
        _write_tables(result.tables(), given["out"], inputs)
    notes = [*(data.notes if data else ()), *result.notes]
    said = {"finding": result.finding(), "notes": list(map(str, notes))}
    _print({"analysis": kind.name, "settings": analysis.values(), **result.summary(), **said})
    return 0


def _predict(given: dict[str, Any]) -> int:
    """The model is fitted again, which gives the same one as in the window."""
    from foldgui.analyses.predict import Predict

    work = open_project(given["project"]).work
    if "model" in given:
        work = work.with_settings(Predict.name, {"model": given["model"]})
    out = destination(given["out"], TABLES, [given["project"], given["file"], *work.input_files()]).path
    rows = load_like(given["file"], work.data)
    work.data.matched(rows)  # a file that lacks features is refused before the dear work
    result = replace(work.analysis(Predict), rows=rows).run(work.data)
    write_table(result.table(), out)
    _print({**result.summary(), "finding": result.finding(), "notes": list(map(str, notes_from(rows) + result.notes))})
    return 0


def _shown(work: Work, name: str, kind: type[Analysis[Result]]) -> tuple[Analysis[Result], Dataset | None]:
    """What a view of the project runs, such as a model that is fitted anew in the plane that is drawn."""
    from foldgui.views.panels import VIEWS

    queries = {known: plan.query(view, work) for known, (plan, view) in VIEWS.items() if view.analysis is kind}
    if (query := queries.get(MOVED_VIEWS.get(name, name))) is None:
        raise Problem("bad_command", "“{name}” is not one of {names}.", name=name, names=listing(queries, 20))
    return query


def _report(given: dict[str, Any]) -> int:
    """One bad hand-in does not stop the others."""
    from foldgui.gui.shell.app import start_offscreen
    from foldgui.gui.shell.reporting import write_report

    start_offscreen(given["language"])
    taken: set[str] = set()
    status = 0
    for path in _expanded(given["projects"]):
        name = path.stem
        while name.casefold() in taken:  # hand-ins of one name, from different folders
            name += f"-{path.absolute().parent.name or 2}"
        taken.add(name.casefold())
        try:
            project = open_project(path)
            suffix = f".{given['format']}"
            out = destination(_folder(given["out"]) / f"{name}{suffix}", [suffix], project.work.input_files()).path
            write_report(project, path.stem, out)
            print(out)
        except Problem as problem:
            _complain(problem)
            status = 2
    return status


def _marks(given: dict[str, Any]) -> int:
    from foldgui.labs.marks import files_in, mark_sheet

    if {"*", "?"} & set(given["out"].name):  # meant for the projects, where the shell has not expanded it
        raise Problem("bad_command", "--out needs the name of one sheet, such as marks.csv.")
    out = destination(given["out"], TABLES).path
    sheet = mark_sheet(files_in(_expanded(given["projects"]), out))
    write_table(sheet.table(), out)
    for entry in sheet.skipped:
        _complain(entry.remark)
    return 0


def _self_test(given: dict[str, Any]) -> int:
    from foldgui.gui.shell.self_test import self_test

    return 0 if self_test() else 1
