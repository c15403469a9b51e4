"""A Windows Python under Wine, so that Linux can build and test the Windows bundle. Tried with Wine 8."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import BUILD, HERE, PIP_INSTALL, Environment, cached, pins

HOME = BUILD / "wine"
PYTHON = ("python=3.11.16", "ucrt=10.0.26100.0", "vc14_runtime=14.51.36247")
ICU = 78
MINGW = "x86_64-w64-mingw32"
TOOLS = ("wine", "wineserver", "micromamba", "makensis", f"{MINGW}-gcc", f"{MINGW}-objdump")
VARIABLES = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    # No offers to download Mono or Gecko, no debugger to wait on after a crash, and our DLLs before Wine's.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase,mscms=n,b",
    "KMP_AFFINITY": "disabled",  # torch's OpenMP asks for a processor layout that Wine cannot give
    "LC_ALL": "C.UTF-8",  # Wine spells file names in the locale's encoding
}


def under_wine() -> Environment:
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"Not on PATH: {', '.join(missing)}. See docs/deploy.md.")
    python = cached(HOME / "python", (PYTHON, pins()), _make_python)
    stand_ins = [path.read_text("utf-8") for path in sorted((HERE / "windows").glob("*.c"))]
    cached(HOME / "prefix", (PYTHON, pins(), ICU, stand_ins), _make_prefix)
    path = ";".join(f"Z:{folder}".replace("/", "\\") for folder in (python, python / "Library" / "bin"))
    return Environment("windows", python / "python.exe", ("wine",), VARIABLES | {"WINEPATH": path})


def _conda(folder: Path, *packages: str) -> None:
    source = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    subprocess.check_call(["micromamba", "create", "--quiet", "--yes", "--prefix", folder, *source, *packages])


def _keep_licences(folder: Path) -> None:
    """They lie only in micromamba's cache, which may be emptied before the next build."""
    for record in folder.glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        if (texts := Path(package["extracted_package_dir"], "info", "licenses")).is_dir():
            shutil.copytree(texts, folder / "licences" / package["name"])


def _make_python(folder: Path) -> None:
    _conda(folder, *PYTHON)
    _keep_licences(folder)
    shutil.rmtree(folder / "lib", ignore_errors=True)  # laid out for Linux, and Wine would take it for Lib
    target = ("--platform", "win_amd64", "--python-version", "3.11", "--target", folder / "Lib" / "site-packages")
    with tempfile.TemporaryDirectory() as wheels:
        # pip takes only wheels for another platform, and liac-arff, which is pure Python, publishes none.
        sources = [pin for pin in pins() if pin.startswith("liac-arff")]
        subprocess.check_call([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", wheels, *sources])
        subprocess.check_call([sys.executable, *PIP_INSTALL, *target, "--find-links", wheels, *pins()])


def _make_prefix(folder: Path) -> None:
    """Gives Wine what Windows 10 has and it lacks. None of this enters the bundle."""
    host = Environment("windows", Path(), (), VARIABLES)
    host.run("wine", "winecfg", "-v", "win10")
    host.run("wineserver", "--wait")
    system = folder / "drive_c" / "windows" / "system32"
    with tempfile.TemporaryDirectory() as temporary:
        made = Path(temporary)
        _conda(made / "icu", "--no-deps", f"icu={ICU}")
        (made / "icuuc.def").write_text(_icu_forwards(), "utf-8")
        for source in (made / "icuuc.def", *(HERE / "windows").glob("*.c")):
            subprocess.check_call([f"{MINGW}-gcc", "-shared", "-o", made / f"{source.stem}.dll", source])
        icu = (made / "icu" / "Library" / "bin" / f"icu{part}{ICU}.dll" for part in ("uc", "dt"))
        for library in (*made.glob("*.dll"), *icu, HOME / "python" / "ucrtbase.dll"):
            (system / library.name).unlink(missing_ok=True)  # it may be a link to Wine's own
            shutil.copy(library, system)


def _icu_forwards() -> str:
    """Qt calls Windows' ICU by plain names; conda-forge's has the version on the end of each."""
    core = HOME / "python" / "Lib" / "site-packages" / "PySide6" / "Qt6Core.dll"
    imports = subprocess.check_output([f"{MINGW}-objdump", "-p", core], text=True)
    names = sorted(set(re.findall(r"\b(?:ucnv|UCNV)_\w+", imports)))
    return "LIBRARY icuuc.dll\nEXPORTS\n" + "".join(f"{name} = icuuc{ICU}.{name}_{ICU}\n" for name in names)
