"""Builds, tests and packs the offline bundle for this system, or for Windows under Wine, into dist/."""

import argparse
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import archives
from environment import BUILD, HERE, ROOT, Environment, native
from wine import under_wine

DIST = ROOT / "dist"
VERSION = runpy.run_path(str(ROOT / "foldgui" / "base" / "__init__.py"))["VERSION"]
CONSOLE = {"linux": "foldgui", "windows": "foldgui-cli.exe", "macos": "foldgui.app/Contents/MacOS/foldgui"}


def freeze(environment: Environment, work: Path, app: Path) -> None:
    shutil.rmtree(app, ignore_errors=True)
    places = ("--workpath", work, "--distpath", work / "frozen", HERE / "foldgui.spec")
    # Without --clean PyInstaller misses files that were added to resources/ since its last run.
    options = ("--noconfirm", "--clean", "--log-level", "WARN")
    environment.run(environment.python, "-m", "PyInstaller", *options, *places, PYINSTALLER_CONFIG_DIR=str(work))
    if environment.system == "macos":
        app.mkdir(parents=True)
        shutil.move(work / "frozen" / "foldgui.app", app)
    else:
        app.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(work / "frozen" / "foldgui", app)
    shutil.copytree(work / "foldgui" / "licences", app / "licences")
    shutil.copy(ROOT / "LICENSE", app / "LICENSE.txt")
    if environment.system == "linux":
        shutil.copy(ROOT / "resources" / "icons" / "foldgui.svg", app)
        shutil.copytree(HERE / "linux", app, dirs_exist_ok=True)
        _strip(app / "_internal")


def _strip(folder: Path) -> None:
    """Only where it saves much: strip can break a library that auditwheel has patched, such as OpenBLAS."""
    patterns = ["torch/lib/libtorch_[cp]*", "llvmlite/binding/*.so", "_polars*/*.so", "libpython*", "**/lib-dynload/*"]
    patterns += ["pyreadstat/*.so", "numba/*.so"]
    subprocess.check_call(["strip", "--strip-unneeded", *(path for each in patterns for path in folder.glob(each))])


def self_test(environment: Environment, app: Path) -> None:
    """From outside the checkout, on an awkward path, with an empty numba cache and no Python to be found."""
    with tempfile.TemporaryDirectory(prefix="foldgui 实验室 ", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        shutil.copytree(app, folder / "foldgui", symlinks=True)
        program = folder / "foldgui" / CONSOLE[environment.system]
        bare = {"WINEPATH": ""} if environment.runner else {"PATH": os.environ.get("SYSTEMROOT", "")}
        environment.run(program, "self-test", cwd=folder, NUMBA_CACHE_DIR=str(folder / "kernels"), **bare)


@contextmanager
def step(name: str) -> Iterator[None]:
    print(f"== {name}", flush=True)
    start = time.monotonic()
    try:
        yield
    except subprocess.CalledProcessError as error:
        sys.exit(f"{name} failed: {error}")
    print(f"== {name} took {time.monotonic() - start:.0f} s", flush=True)


def _megabytes(path: Path) -> float:
    return sum(file.lstat().st_size for file in (path, *path.rglob("*")) if not file.is_dir()) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wine", action="store_true", help="build for Windows, on Linux")
    parser.add_argument("--no-archives", action="store_true", help="stop after the self-test")
    given = parser.parse_args()
    if given.wine and not os.environ.get("DISPLAY"):
        parser.error("Wine needs a display. Put xvfb-run -a before the command.")
    with step("Environment"):
        environment = under_wine() if given.wine else native()
    work = BUILD / ("wine" if given.wine else environment.system) / "work"
    app = DIST / "wine" / "foldgui" if given.wine else DIST / "foldgui"
    stem = DIST / f"foldgui-{VERSION}-{archives.label(environment.system)}"
    for old in DIST.glob(f"{stem.name}*"):  # a failed build must not leave archives that look like its own
        old.unlink()
    with step("Freezing"):
        freeze(environment, work, app)
    with step("Self-test"):
        self_test(environment, app)
    if not given.no_archives:
        with step("Packing"):
            archives.pack(environment, app, stem, VERSION, icon=work / "foldgui" / "foldgui.ico")
    for path in (app, *sorted(DIST.glob(f"{stem.name}*"))):
        print(f"{_megabytes(path):6.0f} MB  {path}")


if __name__ == "__main__":
    main()
