"""The clean Python that a bundle is frozen from."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = (ROOT / "build").resolve()
# -I, or pip would skip what it finds through PYTHONPATH.
PIP_INSTALL = ("-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")


@dataclass(frozen=True)
class Environment:
    system: str  # linux, windows or macos
    python: Path
    runner: tuple[str, ...] = ()  # what goes before a program of that system: nothing, or wine
    variables: dict[str, str] = field(default_factory=dict)

    def run(self, *command: str | Path, cwd: Path = ROOT, **variables: str) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        # Python under Wine cannot start when a stream is a file, so it always gets a pipe.
        with subprocess.Popen(
            [*self.runner, *command],
            cwd=cwd,
            env=inherited | self.variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            for line in process.stdout or ():
                sys.stdout.buffer.write(line)
                sys.stdout.flush()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, Path(command[0]).name)


def pins() -> list[str]:
    lines = (HERE / "requirements.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def cached(folder: Path, recipe: object, make: Callable[[Path], None]) -> Path:
    """Make the folder afresh, unless it was last made, to the end, from the same recipe."""
    stamp = folder / f"made-{hashlib.sha256(repr((folder, recipe)).encode()).hexdigest()[:16]}"
    if not stamp.exists():
        print(f"Making {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        make(folder)
        stamp.touch()
    return folder


def native() -> Environment:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    python = "Scripts/python.exe" if system == "windows" else "bin/python"
    # Only on Linux is the plain torch a CUDA build, of several gigabytes.
    wanted = [f"{pin}+cpu" if system == "linux" and pin.startswith("torch==") else pin for pin in pins()]

    def make(folder: Path) -> None:
        subprocess.check_call([sys.executable, "-m", "venv", folder])
        subprocess.check_call([folder / python, *PIP_INSTALL, *wanted])

    return Environment(system, cached(BUILD / system / "venv", (sys.version, wanted), make) / python)
