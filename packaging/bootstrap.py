"""Installs what foldgui needs into .venv, then opens the window or runs the tests.

python3 packaging/bootstrap.py run [FILE]
python3 packaging/bootstrap.py test [PYTEST ARGUMENTS]
"""

from __future__ import annotations  # an old Python must get as far as `check_python`

import ctypes.util
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
CPU_TORCH = "https://download.pytorch.org/whl/cpu"
OLDEST_PYTHON = (3, 11)  # polars and python-calamine ask for it
NEWEST_PYTHON = (3, 14)  # torch 2.13 has no wheel for a later one

# What Qt loads on Linux, and the Debian package that has it.
LIBRARIES = {
    "GL": "libgl1",
    "EGL": "libegl1",
    "glib-2.0": "libglib2.0-0",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "xkbcommon": "libxkbcommon0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "X11": "libx11-6",
    "X11-xcb": "libx11-xcb1",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-image": "libxcb-image0",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-render-util": "libxcb-render-util0",
    "xcb-shape": "libxcb-shape0",
    "xcb-xkb": "libxcb-xkb1",
}
FONTS = {"en": "fonts-dejavu-core", "zh-cn": "fonts-noto-cjk"}


def check_python() -> None:
    running = tuple(sys.version_info[:2])
    if OLDEST_PYTHON <= running <= NEWEST_PYTHON:
        return
    oldest, newest, this = (f"{major}.{minor}" for major, minor in (OLDEST_PYTHON, NEWEST_PYTHON, running))
    command = f"py -{newest}" if sys.platform == "win32" else f"python{newest}"
    sys.exit(
        f"foldgui needs Python {oldest} to {newest}, and this is {this}. Install one of those and run this script "
        f"with it, such as:\n\n    {command} packaging/bootstrap.py run\n\n"
        "The bundles in docs/deploy.md need no Python."
    )


def missing_packages() -> list[str]:
    missing = [package for library, package in LIBRARIES.items() if not ctypes.util.find_library(library)]
    if not shutil.which("fc-list"):
        return [*missing, "fontconfig", *FONTS.values()]
    fonts = (package for code, package in FONTS.items() if not subprocess.check_output(["fc-list", f":lang={code}"]))
    return [*missing, *fonts]


def install_system_packages() -> None:
    if sys.platform != "linux" or not (missing := missing_packages()):
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    allowed = not sudo or (shutil.which("sudo") and subprocess.call([*sudo, "true"], stderr=subprocess.DEVNULL) == 0)
    if shutil.which("apt-get") and allowed:
        quiet = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive"]
        subprocess.call([*quiet, "apt-get", "update", "-qq"])
        if subprocess.call([*quiet, *install, "-qq"], stdout=subprocess.DEVNULL) == 0:
            return
    print(f"Qt needs system packages. On Debian or Ubuntu, run:\n\n    sudo {shlex.join(install)}\n", file=sys.stderr)
    if set(missing) & set(LIBRARIES.values()):
        sys.exit(1)


def answers(url: str) -> bool:
    try:
        with urllib.request.urlopen(url, timeout=4):
            return True
    except OSError:
        return False


def install_python_packages(extras: str) -> None:
    """Skipped while pyproject.toml is as it was at the last install."""
    import tomllib  # new in 3.11, so not before `check_python`

    text = (ROOT / "pyproject.toml").read_text("utf-8")
    stamp = VENV / f"installed-{hashlib.sha256((text + extras).encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    if not PYTHON.exists():
        subprocess.check_call([sys.executable, "-m", "venv", VENV])
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    print("Installing foldgui's libraries. This takes a few minutes, once.", flush=True)
    # On Linux, PyPI's torch is a CUDA build of several gigabytes.
    if sys.platform == "linux" and answers(f"{CPU_TORCH}/torch/"):
        torch = next(name for name in tomllib.loads(text)["project"]["dependencies"] if name.startswith("torch"))
        subprocess.call([*pip, "--no-deps", "--index-url", CPU_TORCH, torch])
    subprocess.check_call([*pip, "--editable", f"{ROOT}{extras}"])
    stamp.touch()


def pytest_arguments(given: list[str]) -> list[str]:
    """The whole suite runs on every core, up to four: each worker loads its own torch, numba and Qt."""
    return given or ["-n", "auto", "--maxprocesses", "4"]


def main() -> int:
    check_python()
    command, *rest = sys.argv[1:] or [""]
    if command not in ("run", "test"):
        sys.exit(__doc__)
    install_system_packages()
    install_python_packages("[dev]" if command == "test" else "")
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *pytest_arguments(rest)], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "foldgui", *rest])


if __name__ == "__main__":
    sys.exit(main())
