"""foldgui must run on any x86-64 processor with SSE4.2. docs/deploy.md has the command for the whole self-test."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib

import pytest
from helpers import ROOT

from foldgui.data import polars_runtime

QEMU = shutil.which("qemu-x86_64-static")
READ_AND_WRITE = """
import sys
from pathlib import Path
import foldgui as fg
from foldgui.project.tables import data_table, write_table

write_table(data_table(fg.load(b"a,b\\n" + b"1.5,2.5\\n" * 40_000)), Path(sys.argv[1]))
print(*(name for name in ("32", "compat") if f"_polars_runtime_{name}._polars_runtime" in sys.modules))
"""


def runtime_used(tmp_path, *emulator):
    """Reads and writes a CSV through polars in a new process, and gives the name of the runtime that it loaded."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("OPENBLAS_", "POLARS_"))}
    command = [*emulator, sys.executable, "-c", READ_AND_WRITE, tmp_path / "out.csv"]
    runtime = subprocess.check_output(command, cwd=ROOT, env=variables, text=True).strip()
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == "a,b\n" + "1.5,2.5\n" * 40_000
    return runtime


@pytest.mark.skipif(not QEMU or platform.machine() != "x86_64", reason="needs Debian's qemu-user-static, on x86-64")
def test_csv_is_read_and_written_without_avx2(tmp_path):
    assert runtime_used(tmp_path, QEMU, "-cpu", "Nehalem") == "compat"


def test_the_quicker_runtime_is_taken_only_where_it_can_run(tmp_path):
    assert runtime_used(tmp_path) == ("32" if polars_runtime.has_avx2() else "compat")


def test_every_way_to_install_brings_the_runtime_for_old_processors():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert any(name.startswith("polars[rtcompat]") for name in dependencies)
    pins = (ROOT / "packaging" / "requirements.txt").read_text("utf-8").splitlines()
    assert [pin.partition("==")[0] for pin in pins if pin.startswith("polars-runtime")] == ["polars-runtime-compat"]
