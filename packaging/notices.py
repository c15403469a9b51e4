"""Gathers the licences of all that a bundle holds, and the credits of its samples."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

from environment import HERE, pins
from prune import is_system_library

from foldgui.data.samples import SAMPLES

BUILD_ONLY = ("altgraph", "macholib", "pefile", "pywin32-ctypes", "setuptools")
# These wheels hold no licence file. The texts named are in licences/.
WITHOUT_TEXT = {
    "PySide6-Essentials": "Qt.txt",
    "shiboken6": "Qt.txt",
    "liac-arff": "MIT.txt",
    "latex2mathml": "MIT.txt",
}
_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def write_notices(folder: Path, libraries: list[str]) -> None:
    """`libraries` are the source paths of the bundle's binaries."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder)
    names = [name for pin in pins() if (name := pin.partition("==")[0]) not in BUILD_ONLY]
    lines = [_python(folder), *(_package(name, folder) for name in names)]
    lines += sorted({*_from_debian(libraries, folder), *_from_conda(libraries, folder)})
    head = "foldgui is under the MIT licence. It comes with the following; each one's terms are where it says.\n\n"
    (folder / "README.txt").write_text(head + "\n".join([*lines, "Fonts for formulas: fonts.txt\n"]), "utf-8")
    credits = "".join(f"{sample.title}: {sample.credit}\n" for sample in SAMPLES.values())
    (folder / "data.txt").write_text(f"The sample data sets, and whose they are.\n\n{credits}", "utf-8")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _python(folder: Path) -> str:
    places = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    _copy(next(path for place in places for path in place.glob("LICENSE*.txt")), folder / "Python.txt")
    return f"Python {sys.version.split()[0]}: Python.txt"


def _package(name: str, folder: Path) -> str:
    package = distribution(name)
    files = [file for file in package.files or () if _LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc")]
    if not files and name not in WITHOUT_TEXT:
        sys.exit(f"{name} holds no licence text. Add one to packaging/licences.")
    # One file a package: torch's own tree of licences is too deep for Windows' 260 characters.
    texts = [f"==== {file} ====\n\n{Path(file.locate()).read_text('utf-8', 'replace')}\n" for file in files]
    if texts:
        (folder / f"{name}.txt").write_text("\n".join(texts), "utf-8")
    return f"{name} {package.version}: {WITHOUT_TEXT.get(name, f'{name}.txt')}"


def _from_debian(libraries: list[str], folder: Path) -> list[str]:
    lines = []
    for library in filter(is_system_library, libraries):
        if not shutil.which("dpkg-query"):
            sys.exit(f"The licence of {library} cannot be found without dpkg. Build on Debian or Ubuntu.")
        owner = subprocess.check_output(["dpkg-query", "--search", f"*/{Path(library).name}"], text=True).split(":")[0]
        _copy(Path("/usr/share/doc", owner, "copyright"), folder / f"{owner}.txt")
        lines.append(f"{owner}: {owner}.txt")
    return lines


def _from_conda(libraries: list[str], folder: Path) -> list[str]:
    """The DLLs that conda-forge's Python brings, in a build under Wine."""
    prefix, lines = Path(sys.base_prefix), []
    names = {Path(library).name.lower() for library in libraries if "site-packages" not in library}
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        if package["name"] != "python" and names & {Path(file).name.lower() for file in package["files"]}:
            name, terms = package["name"], package["license"]
            if (texts := prefix / "licences" / name).is_dir():  # kept by wine.py; SQLite has none
                shutil.copytree(texts, folder / name)
                terms = f"{name}/"
            lines.append(f"{name} {package['version']}: {terms}")
    return lines
