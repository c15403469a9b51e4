import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest
from helpers import ROOT
from PIL import Image

BOOTSTRAP = ROOT / "packaging" / "bootstrap.py"
INSTALLER = ROOT / "packaging" / "windows" / "installer.nsi"


@pytest.mark.parametrize("minor", [10, 15])
def test_bootstrap_names_the_pythons_that_work(minor):
    # 3.10 has no tomllib, so the message must come before it is imported.
    code = (
        f"import runpy, sys; sys.version_info = (3, {minor}, 0); sys.modules['tomllib'] = None; "
        f"runpy.run_path({str(BOOTSTRAP)!r}, run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(f"foldgui needs Python 3.11 to 3.14, and this is 3.{minor}.")


def test_pip_and_bootstrap_accept_the_same_pythons():
    bootstrap = runpy.run_path(str(BOOTSTRAP))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["requires-python"] == f">=3.{bootstrap['OLDEST_PYTHON'][1]},<3.{bootstrap['NEWEST_PYTHON'][1] + 1}"


def test_the_whole_suite_runs_on_several_cores_and_a_chosen_part_as_asked():
    pytest_arguments = runpy.run_path(str(BOOTSTRAP))["pytest_arguments"]
    assert pytest_arguments([]) == ["-n", "auto", "--maxprocesses", "4"]
    assert pytest_arguments(["tests/data", "-x"]) == ["tests/data", "-x"]


def test_the_installer_parts_its_paths_by_backslashes():
    """makensis on Windows knows no other separator, while the one on Linux takes both."""
    paths = re.findall(r'^\s*File .*"(.*)"', INSTALLER.read_text("utf-8"), re.MULTILINE)
    assert paths == ["${APP}\\*"]


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_the_installer_packs_the_whole_folder(tmp_path):
    (tmp_path / "app" / "_internal").mkdir(parents=True)
    (tmp_path / "app" / "_internal" / "inner.dll").write_text("library")
    Image.new("RGB", (16, 16)).save(tmp_path / "icon.ico")
    names = {
        "APP": tmp_path / "app",
        "OUT": tmp_path / "setup.exe",
        "ICON": tmp_path / "icon.ico",
        "VERSION": "1.2.3",
        "TARGET": "x86-unicode",
    }
    defines = [f"-D{name}={value}" for name, value in names.items()]
    log = subprocess.check_output(["makensis", "-V4", "-INPUTCHARSET", "UTF8", *defines, INSTALLER])
    assert b'File: "inner.dll"' in log
