"""Turns the app's folder into the files that a technician carries."""

import os
import platform
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from environment import HERE, Environment


def label(system: str) -> str:
    return f"{system}-{'x86_64' if system == 'windows' else platform.machine()}"


def pack(environment: Environment, app: Path, stem: Path, version: str, icon: Path) -> None:
    """Each file's name is `stem` and an ending."""
    if environment.system == "linux":
        options = ("--owner=0", "--group=0", "--mode=u+w,go-w,a+rX", "--use-compress-program=xz -4 --threads=0")
        subprocess.check_call(["tar", "--create", *options, "--file", f"{stem}.tar.xz", app.name], cwd=app.parent)
    elif environment.system == "macos":  # ditto keeps the links and signatures inside an .app
        subprocess.check_call(["ditto", "-c", "-k", "--keepParent", app, f"{stem}.zip"])
    else:
        with ThreadPoolExecutor() as pool:
            portable = pool.submit(shutil.make_archive, str(stem), "zip", app.parent, app.name)
            _installer(environment, {"APP": app, "OUT": f"{stem}-setup.exe", "VERSION": version, "ICON": icon})
            portable.result()


def _installer(environment: Environment, names: dict[str, object]) -> None:
    makensis = shutil.which("makensis") or Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    # 64-bit Wine runs a 32-bit installer without error or effect; NSIS for Windows makes no other kind.
    target = "amd64-unicode" if environment.runner else "x86-unicode"
    defines = [f"-D{name}={value}" for name, value in (names | {"TARGET": target}).items()]
    subprocess.check_call([makensis, "-V2", "-INPUTCHARSET", "UTF8", *defines, HERE / "windows" / "installer.nsi"])
